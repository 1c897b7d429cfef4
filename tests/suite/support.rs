//! What tests of several topics share.

use std::path::PathBuf;
use std::sync::LazyLock;

use tsl_runtime::Gpu;

/// The device that all tests share. Without an adapter they fail.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("the tests need a graphics adapter"));
    &GPU
}

/// Where a test may write a file of this name.
pub fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}
