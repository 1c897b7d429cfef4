//! The thin typed layer that the expansion of `shader!` calls.
//!
//! Its traits hold the type rules, and their `on_unimplemented` texts are the compile errors. Its
//! generic functions only pass [`Handle`]s on to code that users' crates need not compile.

#[warn(missing_docs)]
mod atomic;
mod bounds;
#[warn(missing_docs)]
pub mod builtins;
mod call;
mod capture;
mod construct;
mod control;
mod debug;
mod derivative;
#[warn(missing_docs)]
mod handles;
mod index;
mod members;
mod methods;
mod node;
pub mod operators;
mod place;
mod recorder;
mod signature;
mod stage_input;
mod swizzle;
#[warn(missing_docs)]
pub mod texture;
mod value;

pub use atomic::*;
pub use bounds::*;
pub use builtins::bitcast;
pub use call::*;
pub use capture::*;
pub use construct::*;
pub use control::*;
pub use debug::*;
pub use derivative::*;
pub use handles::*;
pub use index::*;
pub use members::*;
pub use methods::*;
pub use node::*;
pub use operators::{Matrix, SquareMatrix};
pub use place::*;
pub use signature::*;
pub use stage_input::*;
pub use swizzle::*;
pub use value::*;
