//! Enums, which the graph knows only as a `u32` tag, or a struct that starts with one.
//!
//! `layout` describes one and lays it out, `words` takes it to and from the host, and `variants` builds and
//! reads it in a shader. `option` and `result` have std's own, and `question` has `?`.

mod layout;
mod option;
mod question;
mod result;
mod variants;
mod words;

pub use layout::*;
pub use option::*;
pub use question::*;
pub use variants::*;
pub use words::*;
