//! Gradients and Jacobians.

mod flow;
mod library;
mod rules;
mod usage;
