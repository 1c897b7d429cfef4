//! Brings data back from the device, blocking or not.

use std::future::poll_fn;
use std::panic::Location;
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use super::Gpu;
use super::failure::{Scopes, block_on};
use crate::graph::lock;
use crate::lang::{Value, check_tags};
use crate::wgsl::Layout;
use crate::{Error, ErrorKind, Result};

/// Large results come back in parts, because a buffer's size is limited.
const PART_BYTES: u64 = 64 << 20;

/// Submitted work, and how to make a `T` of the buffers that it fills.
pub(super) struct Readback<T> {
    pub parts: Vec<wgpu::Buffer>,
    pub decode: Box<dyn FnOnce(Vec<wgpu::BufferView>) -> Result<T> + Send>,
}

/// The answers to the requests to map.
#[derive(Default)]
struct Progress {
    answers: usize,
    waker: Option<Waker>,
}

/// Submits the work.
type Start<'a, T> = &'a dyn Fn() -> Result<Readback<T>>;

/// Has a blocking job run, here or on another thread.
type Drive = fn(Box<dyn FnOnce() + Send>);

impl Progress {
    fn advance(progress: &Mutex<Self>, answers: usize) {
        let waker = {
            let mut progress = lock(progress);
            progress.answers += answers;
            progress.waker.take()
        };
        waker.into_iter().for_each(Waker::wake);
    }
}

impl<T: Value> Readback<Vec<T>> {
    /// Reads `count` values in `layout`.
    pub fn values(parts: Vec<wgpu::Buffer>, layout: Layout, count: usize) -> Self {
        let decode = move |parts: Vec<wgpu::BufferView>| {
            let mut words = Vec::new();
            parts.into_iter().for_each(|part| layout.decode(&part, &mut words));
            check_tags::<T>(&words)?;
            let mut words = &words[..];
            Ok((0..count).map(|_| T::read(&mut words)).collect())
        };
        Self { parts, decode: Box::new(decode) }
    }
}

impl Gpu {
    pub(super) fn staging_buffer(&self, size: u64) -> Result<wgpu::Buffer> {
        self.create_buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)
    }

    /// How many items of `stride` bytes one part takes.
    pub(super) fn items_per_part(&self, stride: u64) -> u64 {
        (PART_BYTES.min(self.0.limits.max_buffer_size) / stride.max(1)).max(1)
    }

    /// Starts the work, and waits for its result.
    #[track_caller]
    pub(super) fn read_back<T>(&self, start: Start<'_, T>) -> Result<T> {
        block_on(self.read_back_with(start, |job| job()))
    }

    /// Starts the work at once, so that it sees the values that handles have now.
    #[track_caller]
    pub(super) fn read_back_async<T>(&self, start: Start<'_, T>) -> impl Future<Output = Result<T>> + use<T> {
        // A browser answers by itself. Elsewhere somebody has to wait, and it must not be the caller.
        self.read_back_with(start, |job| {
            if !cfg!(target_family = "wasm") {
                std::thread::spawn(job);
            }
        })
    }

    #[track_caller]
    fn read_back_with<T>(
        &self,
        start: Start<'_, T>,
        drive: Drive,
    ) -> impl Future<Output = Result<T>> + use<T> {
        let (gpu, at) = (self.clone(), Location::caller());
        let scopes = Scopes::push(&self.0.device);
        let readback = start();
        let outcome = scopes.pop();
        let result = async move {
            let readback = readback?;
            outcome.await?;
            gpu.map_parts(&readback.parts, drive).await?;
            let views: Result<Vec<_>, _> =
                readback.parts.into_iter().map(|part| part.get_mapped_range(..)).collect();
            gpu.check_usable()?;
            let views = views.map_err(|_| {
                Error::new(ErrorKind::Device, "the device failed before its results were read")
            })?;
            (readback.decode)(views)
        };
        async move { result.await.map_err(|error| error.or_at(at)) }
    }

    async fn map_parts(&self, parts: &[wgpu::Buffer], drive: Drive) -> Result<()> {
        let progress = Arc::new(Mutex::new(Progress::default()));
        self.checked(|_| {
            for part in parts {
                let progress = progress.clone();
                part.map_async(wgpu::MapMode::Read, .., move |_| Progress::advance(&progress, 1));
            }
        })?;
        let (device, waiting) = (self.0.device.clone(), progress.clone());
        drive(Box::new(move || {
            wait(&device);
            // A device that was lost meanwhile never answers.
            Progress::advance(&waiting, 0);
        }));
        poll_fn(|context| {
            #[cfg(all(target_family = "wasm", feature = "webgl"))]
            if let Some(device) = self.0.device.as_core() {
                _ = device.poll(wgpu::wgt::PollType::Poll);
                if lock(&progress).answers < parts.len() {
                    super::opengl::browser::wake_soon(context.waker().clone());
                }
            }
            let mut progress = lock(&progress);
            progress.waker = Some(context.waker().clone());
            match self.check_usable() {
                Ok(()) if progress.answers < parts.len() => Poll::Pending,
                alive => Poll::Ready(alive),
            }
        })
        .await
    }
}

/// Waits for all submitted work. `wgpu::Device::poll` would panic if the device is lost meanwhile.
fn wait(_device: &wgpu::Device) {
    #[cfg(not(target_family = "wasm"))]
    if let Some(device) = _device.as_core() {
        // OpenGL gives up after four seconds.
        while let Err(wgpu::wgc::device::WaitIdleError::Timeout) =
            device.poll(wgpu::wgt::PollType::wait_indefinitely())
        {}
    }
}
