//! Records draws and dispatches into the app's own passes.

mod attachments;
mod binder;
mod compute;
mod feed;
mod overrides;
mod render;
mod scope;

pub use attachments::Attachments;
pub use compute::{ComputeRecorder, Dispatch};
pub use feed::BufferSource;
pub use overrides::Override;
pub use render::{Draw, RenderRecorder};
