//! Graph in, graph or errors out.

mod code;
pub mod derivative;
mod discard;
mod features;
mod jumps;
mod levels;
pub mod limits;
pub mod opengl;
pub mod privates;
mod prune;
mod stages;
mod uniformity;

pub use code::{Code, Routine, Stages, Usage};
pub use features::{FirstUse, needs};
pub use stages::check_workgroup_size;
pub use uniformity::check_subgroups_in;

use crate::Result;

/// Checks every rule that rustc cannot see.
pub fn check(code: &Code) -> Result<()> {
    limits::check_program(code)?;
    stages::check(code)?;
    uniformity::check(code)
}
