//! Write GPU shaders inline in Rust, in the manner of three.js's TSL, and run them on wgpu.

mod error;
mod graph;
mod wgsl;

pub use error::{Error, ErrorKind, Result};
pub use glam;
#[cfg(feature = "wgpu")]
pub use wgpu;

/// What `shader!` expands to. Not part of the public interface.
#[doc(hidden)]
pub mod __private {
    pub mod graph {
        pub use crate::graph::*;
    }
}
