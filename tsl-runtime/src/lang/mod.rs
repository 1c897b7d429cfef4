//! The thin typed layer that the expansion of `shader!` calls.

mod handles;
mod value;

pub use handles::*;
pub use value::*;
