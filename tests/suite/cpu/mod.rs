//! The evaluator.

mod checks;
mod control;
mod graphviz;
mod memory;
pub mod ops;
pub mod reference;
mod stages;
mod textures;
