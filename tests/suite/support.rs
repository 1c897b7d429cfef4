//! What tests of several topics share.

use std::path::PathBuf;
use std::sync::LazyLock;

use tsl_runtime::{Error, Gpu};

/// The device that all tests share. Without an adapter they fail.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("the tests need a graphics adapter"));
    &GPU
}

/// Where a test may write a file of this name.
pub fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// The text of the line of this repository that `error` blames.
pub fn blamed_line(error: &Error) -> String {
    rust_line(error.location().expect("the error has no location"))
}

pub fn rust_line(at: &std::panic::Location) -> String {
    let source = std::fs::read_to_string(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(at.file())).unwrap();
    source.lines().nth(at.line() as usize - 1).unwrap().to_owned()
}

/// `scripts/test` runs this first, to know whether to install a driver.
#[test]
fn there_is_an_adapter() {
    Gpu::headless().unwrap();
}
