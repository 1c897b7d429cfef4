//! Chains of full-screen passes.
