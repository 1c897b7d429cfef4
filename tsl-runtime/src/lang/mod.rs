//! The thin typed layer that the expansion of `shader!` calls.

mod derivative;
mod handles;
pub mod texture;
mod value;

pub use derivative::*;
pub use handles::*;
pub use value::*;
