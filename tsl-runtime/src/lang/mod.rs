//! The thin typed layer that the expansion of `shader!` calls.
//!
//! Its traits hold the type rules, and their `on_unimplemented` texts are the compile errors. Its
//! generic functions only pass [`Handle`]s on to code that users' crates need not compile.
//!
//! | Folder | Has |
//! |---|---|
//! | `recorder` | [`Node`], and the state of the recording that it belongs to |
//! | `types` | [`Value`], and the families of scalars and vectors |
//! | `enums` | The user's enums, `Option` and `Result` |
//! | `host` | What enters a shader from Rust: literals, captured names, `host!` |
//! | `handles`, `texture` | Uniforms, buffers, textures and their kin |
//! | `access` | Fields, swizzles, methods, indices, and assigning to them |
//! | `operators`, `builtins` | `a + b`; `sin(a)`, `a.sin()`, `vec3(..)` and `as` |
//! | `control`, `call` | Branches, loops and iterators; functions and closures |
//! | `trace` | All that the user's shaders take from Rust, for live editing |
//! | `features` | Subgroups, `f16` vectors and the rest that is not in the prelude |

mod access;
#[warn(missing_docs)]
pub mod builtins;
mod call;
mod control;
mod enums;
#[warn(missing_docs)]
pub mod features;
#[warn(missing_docs)]
mod handles;
mod host;
pub mod operators;
mod recorder;
#[warn(missing_docs)]
pub mod texture;
#[cfg(feature = "live")]
pub(crate) mod trace;
mod types;

pub use access::*;
pub use builtins::bitcast;
pub use builtins::construct::*;
pub use builtins::debug::*;
pub use builtins::derivative::*;
pub use call::*;
pub use control::*;
pub use enums::*;
pub use handles::*;
pub use host::*;
pub use operators::{AnyMatrix, SquareMatrix};
pub use recorder::node::*;
pub use types::*;
