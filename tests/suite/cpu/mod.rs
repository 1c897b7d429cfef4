//! The evaluator.

pub mod ops;
pub mod reference;
mod textures;
