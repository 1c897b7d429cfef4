//! The process that has the edited code, and records it for the app.

mod encoding;
mod process;
mod remote;
mod serve;
mod wire;

pub use remote::Remote;
pub use serve::{Door, Entrance, serve};

use crate::graph::{Function, Location};
use crate::lang::trace::{HostPath, Obtained};

/// Starts each answer. No text has this byte, so what `host!` code prints does no harm.
const ANSWER_MARK: u8 = 0xff;

/// The float literals that are uniforms: the file, line, column and bits of each.
type NumberPlaces = Vec<(String, [u32; 3])>;

/// A capture's name and path, and then its type and what it gave.
type SentCapture = ((String, HostPath), (&'static str, Obtained));

/// What the app sends for one shader.
struct RecordingRequest {
    door: u32,
    captures: Vec<SentCapture>,
    paths: Vec<HostPath>,
}

enum RecordingAnswer {
    Recorded(std::sync::Arc<Function>),
    /// The error that the app would have had.
    Mistake(String),
    /// A clause about the shader.
    Lack(String),
}

/// A resource that the other side does not know yet.
enum Stranger {
    /// One of the app's, with its kind, its header, and whether it is a uniform buffer.
    Placeholder(crate::graph::ResourceKind, Option<crate::graph::Type>, bool),
    /// A position among the [`NumberPlaces`].
    Number(u32),
    /// One that the helper has made itself: each capture that gave it, and its position among what that gave.
    Static(crate::graph::ResourceKind, Vec<(Location, u32)>),
}

/// Each resource that the captures of `function` gave, and those of the shaders that it captured.
fn captured_resources<'a>(
    function: &'a Function,
    visit: &mut impl FnMut(&'a crate::graph::Resource, Location, u32),
) {
    let (mut open, mut seen) = (vec![function], std::collections::HashSet::new());
    while let Some(function) = open.pop() {
        for note in crate::lang::trace::Trace::of(function).iter().flat_map(|trace| &trace.captures) {
            match &note.given {
                Obtained::Shader(shader) => {
                    open.extend(seen.insert(std::sync::Arc::as_ptr(shader)).then_some(&**shader))
                }
                given => given
                    .resources()
                    .into_iter()
                    .zip(0..)
                    .for_each(|(resource, position)| visit(resource, note.at, position)),
            }
        }
    }
}
