//! Gradients and Jacobians.

mod extremes;
mod flow;
mod library;
mod methods;
mod rules;
mod usage;
