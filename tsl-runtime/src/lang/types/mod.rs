//! The types of shaders: `value` has those that a shader can hold, `bounds` their families, and
//! `geometric` those with a length or a place.

mod bounds;
mod geometric;
mod value;

pub use bounds::*;
pub use geometric::*;
pub use value::*;
