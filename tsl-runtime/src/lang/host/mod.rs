//! What enters a shader from outside it: literals, captured names and `host!` (`capture`, `length`),
//! those whose role is not known yet (`undecided`), and the inputs of a stage (`stage_input`).

mod capture;
mod length;
mod sizes;
mod stage_input;
mod undecided;
mod whole;

pub use capture::*;
pub use length::*;
pub use sizes::*;
pub use stage_input::*;
pub use undecided::*;
pub use whole::*;
