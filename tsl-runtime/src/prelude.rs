//! Everything that shaders and the code around them commonly name: `use tsl_runtime::prelude::*;`.
//!
//! ```
//! use tsl_runtime::prelude::*;
//!
//! let brightness = shader!(|color: Vec3| saturate(luminance(color)));
//! assert_eq!(brightness.eval(Vec3::splat(2.0))?, 1.0);
//! # Ok::<(), tsl_runtime::Error>(())
//! ```

#[doc(no_inline)]
pub use glam::{BVec2, BVec3, BVec4, IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, Quat};
#[doc(no_inline)]
pub use glam::{UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
#[doc(no_inline)]
pub use glam::{bvec2, bvec3, bvec4, ivec2, ivec3, ivec4, mat2, mat3, mat4};
#[doc(no_inline)]
pub use glam::{uvec2, uvec3, uvec4, vec2, vec3, vec4};

#[doc(no_inline)]
pub use crate::builtins::*;
#[doc(no_inline)]
pub use crate::library::*;
#[doc(no_inline)]
pub use crate::material::{Direction, Local, Normal, Position, Transform, World};
#[doc(no_inline)]
pub use crate::material::{Map, Material, Patch, Surface, Vertex};
#[doc(no_inline)]
pub use crate::{Atomic, Attribute, Buffer, Uniform, Varying, Workgroup};
#[doc(no_inline)]
pub use crate::{Boolean, Broadcast, Float, Integer, Numeric, Signed, Value, Vector, Widen};
#[cfg(feature = "wgpu")]
#[doc(no_inline)]
pub use crate::{ComputePipeline, Gpu, RenderPipeline, RenderState};
#[doc(no_inline)]
pub use crate::{ComputeProgram, Cpu, Image, RenderProgram, Shader, host, shader, shader_item};
#[doc(no_inline)]
pub use crate::{
    DepthTexture, Sampler, StorageTexture, Texture, Texture2d, Texture2dArray, Texture3d, TextureCube, Wrap,
};
#[doc(no_inline)]
pub use crate::{Mat2x3, Mat2x4, Mat3x2, Mat3x4, Mat4x2, Mat4x3};
