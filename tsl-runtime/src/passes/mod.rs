//! Graph in, graph or errors out.

mod actions;
mod code;
pub mod derivative;
mod jumps;
pub mod limits;
mod prune;
mod stages;
mod uniformity;

pub use actions::Action;
pub use code::{Code, Routine, Stages, Usage};

use crate::Result;
use crate::graph::Entry;

/// Gathers what a GPU runs of `entry`, in the control flow that WGSL has, and checks every rule that
/// rustc cannot see.
pub fn prepare(entry: &Entry) -> Result<Code> {
    stages::check_signatures(entry)?;
    let code = Code::gather(entry)?;
    limits::check_program(&code)?;
    stages::check(&code)?;
    uniformity::check(&code)?;
    Ok(code)
}
