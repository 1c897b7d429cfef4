//! Shaders as diagrams.

use super::{Shader, Signature};
use crate::Result;

impl<F: Signature> Shader<F> {
    /// Its node graph in Graphviz's DOT language, for `dot -Tsvg`.
    ///
    /// Each function and each block is a box, and each node's tooltip is its Rust line.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// assert!(shader!(|x: f32| sin(x) + 1.0).graphviz()?.starts_with("digraph"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn graphviz(&self) -> Result<String> {
        Ok(crate::graph::graphviz(&*self.function()?))
    }
}
