//! What tests of several topics share.

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use tsl_runtime::{Error, ErrorKind, Gpu, Result, wgpu};

/// The device that all tests share: WebGPU's default limits, and no features. Without an adapter
/// they fail.
pub fn gpu() -> &'static Gpu {
    static GPU: Shared = Shared::new(|| own_gpu(wgpu::Limits::default()));
    thread_local!(static LOAN: Loan = GPU.lend());
    LOAN.with(|loan| loan.gpu)
}

/// The device for tests that are about an optional feature.
pub fn gpu_with_features() -> &'static Gpu {
    static GPU: Shared = Shared::new(|| Gpu::headless().expect("the tests need a graphics adapter"));
    thread_local!(static LOAN: Loan = GPU.lend());
    LOAN.with(|loan| loan.gpu)
}

/// One device, or on OpenGL one for each running thread. There wgpu panics in a thread that has waited six
/// seconds for another to compile.
struct Shared {
    open: fn() -> Gpu,
    idle: Mutex<Vec<&'static Gpu>>,
}

struct Loan {
    gpu: &'static Gpu,
    lender: &'static Shared,
}

impl Shared {
    const fn new(open: fn() -> Gpu) -> Self {
        Self { open, idle: Mutex::new(Vec::new()) }
    }

    fn lend(&'static self) -> Loan {
        let mut idle = self.idle.lock().unwrap();
        let gpu = idle.pop().unwrap_or_else(|| Box::leak(Box::new((self.open)())));
        idle.extend((!is_opengl()).then_some(gpu));
        Loan { gpu, lender: self }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.lender.idle.lock().unwrap().extend(is_opengl().then_some(self.gpu));
    }
}

pub fn adapter() -> wgpu::Adapter {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&Default::default()))
        .expect("the tests need a graphics adapter")
}

pub fn is_opengl() -> bool {
    static BACKEND: LazyLock<wgpu::Backend> = LazyLock::new(|| adapter().get_info().backend);
    *BACKEND == wgpu::Backend::Gl
}

/// Checks that `result` is refused for want of `capability` if the device `lacks` that, and else unwraps it.
#[track_caller]
pub fn unless_lacking<T: Debug>(lacks: bool, capability: &str, result: Result<T>) -> Option<T> {
    if !lacks {
        return Some(result.unwrap());
    }
    let error = result.expect_err(capability);
    assert!(error.kind() == ErrorKind::Usage && error.message().contains(capability), "{error}");
    assert!(error.location().is_some_and(|at| !at.file().contains("tsl-runtime")), "{error}");
    None
}

/// A device for one test alone, with no features.
pub fn own_gpu(required_limits: wgpu::Limits) -> Gpu {
    let adapter = adapter();
    let required_limits =
        if is_opengl() { required_limits.or_worse_values_from(&adapter.limits()) } else { required_limits };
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
