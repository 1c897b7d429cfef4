//! A dispatch that is too large for the device to take at once.
//!
//! It runs in parts, with a second pipeline that learns from [`PART`] where in the whole it is. One that
//! fits never makes that pipeline.

use std::ops::Range;
use std::sync::LazyLock;

use glam::UVec3;

use crate::lang::Uniform;
use crate::shader::Staged;

/// The handle behind [`Program::part`](crate::graph::Program::part). Each part overrides it.
pub(super) static PART: LazyLock<Uniform<[UVec3; 2]>> = LazyLock::new(Uniform::default);

impl Staged {
    pub(super) fn in_parts(mut self) -> Self {
        self.program.part = Some(PART.resource.clone());
        self
    }
}

/// Cuts `whole` into pieces of at most `most`.
pub(super) fn pieces(whole: Range<u32>, most: u32) -> impl Iterator<Item = Range<u32>> + Clone {
    whole.clone().step_by(most as usize).map(move |start| start..start + most.min(whole.end - start))
}
