//! Write GPU shaders inline in Rust, in the manner of three.js's TSL, and run them on wgpu.

mod error;
mod graph;
mod image;
mod wgsl;

pub use error::{Error, ErrorKind, Result};
pub use glam;
pub use image::Image;
#[cfg(feature = "wgpu")]
pub use wgpu;

/// What `shader!` expands to. Not part of the public interface.
#[doc(hidden)]
pub mod __private {
    pub mod graph {
        pub use crate::graph::*;
    }
}
