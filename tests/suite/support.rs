//! What tests of several topics share.

use std::path::PathBuf;
use std::sync::LazyLock;

use tsl_runtime::{Error, Gpu, wgpu};

/// The device that all tests share: WebGPU's default limits, and no features. Without an adapter
/// they fail.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| own_gpu(wgpu::Limits::default()));
    &GPU
}

/// The device for tests that are about an optional feature.
pub fn gpu_with_features() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("the tests need a graphics adapter"));
    &GPU
}

/// A device for one test alone, with no features.
pub fn own_gpu(required_limits: wgpu::Limits) -> Gpu {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
    let adapter = adapter.expect("the tests need a graphics adapter");
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Gpu::from_wgpu(&device, &queue)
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
    gpu_with_features();
}
