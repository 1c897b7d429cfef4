//! Gradients and Jacobians.

mod rules;
