//! Gradients and Jacobians.

mod flow;
mod rules;
mod usage;
