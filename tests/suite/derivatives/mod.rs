//! Gradients and Jacobians.

mod extremes;
mod flow;
mod library;
mod rules;
mod usage;
