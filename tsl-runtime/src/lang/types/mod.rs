//! The types of shaders: `value` has those that a shader can hold, and `bounds` their families.

mod bounds;
mod value;

pub use bounds::*;
pub use value::*;
