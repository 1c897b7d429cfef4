//! Write GPU shaders inline in Rust, in the manner of three.js's TSL, and run them on wgpu.

mod cpu;
mod error;
#[cfg(feature = "wgpu")]
mod gpu;
mod graph;
mod image;
mod lang;
mod passes;
mod shader;
mod wgsl;

pub use error::{Error, ErrorKind, Result};
pub use glam;
#[cfg(feature = "wgpu")]
pub use gpu::*;
pub use image::Image;
pub use lang::texture::{
    self, DepthTexture, Sampler, StorageTexture, Texture, Texture2d, Texture2dArray, Texture3d, TextureCube,
    Wrap,
};
pub use lang::{Attribute, Buffer, Differentiable, Uniform, Value, Varying, Workgroup};
pub use lang::{Mat2x3, Mat2x4, Mat3x2, Mat3x4, Mat4x2, Mat4x3};
pub use shader::{ComputeProgram, FragmentSignature, RenderProgram, VertexOutput};
pub use shader::{Cpu, Shader, Signature};
#[cfg(feature = "wgpu")]
pub use wgpu;
pub use wgsl::Compiled;

/// What `shader!` expands to. Not part of the public interface.
#[doc(hidden)]
pub mod __private {
    pub mod graph {
        pub use crate::graph::*;
    }
}
