//! The evaluator.

mod budget;
mod checks;
mod control;
mod formats;
mod graphviz;
mod memory;
pub mod ops;
pub mod reference;
mod stages;
mod textures;
