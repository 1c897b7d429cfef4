//! Write GPU shaders inline in Rust, in the manner of three.js's TSL, and run them on wgpu.

mod cpu;
mod error;
#[cfg(feature = "wgpu")]
mod gpu;
mod graph;
mod image;
mod lang;
pub mod library;
mod macros;
mod passes;
pub mod prelude;
mod shader;
mod wgsl;

pub use error::{Error, ErrorKind, Result};
pub use glam;
#[cfg(feature = "wgpu")]
pub use gpu::*;
// Here, their paths are shortest in compile errors.
#[doc(no_inline)]
pub use glam::{
    BVec2, BVec3, BVec4, IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4,
};
pub use graph::Fingerprint;
pub use image::Image;
pub use lang::texture::{
    self, DepthTexture, Sampler, StorageTexture, Texture, Texture2d, Texture2dArray, Texture3d, TextureCube,
    Wrap,
};
pub use lang::{Atomic, Attribute, Buffer, Differentiable, Uniform, Value, Varying, Workgroup};
pub use lang::{Boolean, Broadcast, Float, Integer, Numeric, Shape, Signed, Vector, Widen};
pub use lang::{Host, In, InFn, InOut, Node, StageInput, builtins};
pub use lang::{Mat2x3, Mat2x4, Mat3x2, Mat3x4, Mat4x2, Mat4x3};
pub use shader::{ComputeProgram, FragmentSignature, RenderProgram, VertexOutput};
pub use shader::{Cpu, Shader, Signature};
#[cfg(feature = "wgpu")]
pub use wgpu;
pub use wgsl::Compiled;

/// What `shader!` expands to. Not part of the public interface.
#[doc(hidden)]
pub mod __private {
    pub use tsl_macros::expand;

    pub use crate::lang::*;
    pub use crate::shader::Parameters;

    /// Traits whose methods stand in where an inherent one of that name does not apply.
    pub mod fallbacks {
        pub use crate::lang::{
            BuiltinMethods as _, HostSubject as _, MutableReceiver as _, Parameter as _, Unchanging as _,
        };
    }

    /// What constructors such as `vec3` build.
    pub mod types {
        pub use glam::*;

        pub use crate::lang::{Mat2x3, Mat2x4, Mat3x2, Mat3x4, Mat4x2, Mat4x3};
    }

    pub mod graph {
        pub use crate::graph::*;
    }
}

/// Has the Rust in these pages compiled and run as doctests.
#[cfg(doctest)]
macro_rules! manual {
    ($($page:ident)*) => {$(
        #[doc = include_str!(concat!("../../docs/", stringify!($page), ".md"))]
        mod $page {}
    )*};
}

#[cfg(doctest)]
mod manual {
    manual! {
        debugging
        derivatives
        language
        resources
        swizzles
        wgpu
    }
}
