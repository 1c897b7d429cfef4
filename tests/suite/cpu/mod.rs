//! The evaluator.

mod checks;
mod control;
mod graphviz;
pub mod ops;
pub mod reference;
mod stages;
mod textures;
