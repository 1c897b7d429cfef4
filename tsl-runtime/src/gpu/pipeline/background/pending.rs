//! A result that is on its way.

use std::fmt;
use std::panic::Location;
use std::pin::Pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Waker};

use crate::graph::lock;
use crate::{Error, ErrorKind, Result};

/// A pipeline that is being built in the background. Ask for it each frame, or await it.
///
/// Dropping it cancels the work, unless that has begun.
///
/// ```
/// use tsl_runtime::prelude::*;
/// use tsl_runtime::wgpu::TextureFormat;
///
/// let program = RenderProgram::fullscreen(&shader!(|uv: Vec2| vec4(uv, 0.0, 1.0)));
/// let mut pending = Gpu::headless()?.render_pipeline_async(&program, &RenderState::new(TextureFormat::Rgba8Unorm));
/// while pending.ready()?.is_none() {
///     // Draw a frame without it.
/// }
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[must_use = "dropping it cancels the work"]
pub struct Pending<T> {
    mailbox: Arc<Mutex<Mailbox<T>>>,
    result: Option<Result<T>>,
    at: &'static Location<'static>,
}

/// The last step of the work, which the one who waits takes.
type LastStep<T> = Box<dyn FnOnce() -> Result<T> + Send>;

struct Mailbox<T> {
    delivered: Option<LastStep<T>>,
    waker: Option<Waker>,
}

/// The other end of a [`Pending`]. If it is dropped unkept, as by a panic, that gets an error.
pub(super) struct Promise<T: Send + 'static>(Weak<Mutex<Mailbox<T>>>);

impl<T: Send + 'static> Pending<T> {
    pub(super) fn new(at: &'static Location<'static>) -> (Self, Promise<T>) {
        let mailbox = Arc::new(Mutex::new(Mailbox { delivered: None, waker: None }));
        let promise = Promise(Arc::downgrade(&mailbox));
        (Self { mailbox, result: None, at }, promise)
    }
}

impl<T> Pending<T> {
    /// The pipeline, once it has been built.
    ///
    /// # Errors
    /// From then on, if it could not be built.
    pub fn ready(&mut self) -> Result<Option<&T>> {
        if self.result.is_none() {
            let delivered = lock(&self.mailbox).delivered.take();
            self.result = delivered.map(|step| step().map_err(|error| error.or_at(self.at)));
        }
        self.result.as_ref().map(|result| result.as_ref().map_err(Error::clone)).transpose()
    }
}

impl<T: Clone + Unpin> Future for Pending<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        lock(&self.mailbox).waker = Some(context.waker().clone());
        self.ready().transpose().map_or(Poll::Pending, |result| Poll::Ready(result.cloned()))
    }
}

impl<T: Send + 'static> Promise<T> {
    pub fn is_wanted(&self) -> bool {
        self.0.strong_count() > 0
    }

    pub fn keep(mut self, result: Result<T>) {
        self.deliver(Box::new(|| result));
    }

    /// Leaves `step` to the thread that asks for the result.
    #[cfg(not(target_family = "wasm"))]
    pub fn hand_over(mut self, step: impl FnOnce() -> Result<T> + Send + 'static) {
        self.deliver(Box::new(step));
    }

    fn deliver(&mut self, step: LastStep<T>) {
        let Some(mailbox) = std::mem::take(&mut self.0).upgrade() else { return };
        let mut mailbox = lock(&mailbox);
        mailbox.delivered = Some(step);
        let waker = mailbox.waker.take();
        drop(mailbox);
        waker.into_iter().for_each(Waker::wake);
    }
}

impl<T: Send + 'static> Drop for Promise<T> {
    fn drop(&mut self) {
        self.deliver(Box::new(|| {
            Err(Error::new(ErrorKind::Internal, "building it in the background panicked"))
        }));
    }
}

impl<T> fmt::Debug for Pending<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending").field("at", &self.at).finish_non_exhaustive()
    }
}
