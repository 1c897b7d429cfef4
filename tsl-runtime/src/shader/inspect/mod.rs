//! Looks into a recorded shader for the viewer: at its uniforms, and at its locals.

mod knob;
mod leaves;
mod probe;
mod source;
mod tap;

pub(crate) use knob::Knob;
pub(crate) use leaves::{NumberKind, ValueLeaf};
pub use probe::{Probe, ProbedLocal};
