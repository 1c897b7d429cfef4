//! What goes beside `use bevy::prelude::*;`.
//!
//! It has all of [`tsl::prelude`]. Where Bevy's has the same name, that name stays Bevy's, and ours is
//! `tsl::Vec3`, `tsl::Shader` and so on. Inside [`shader!`] it is ours.

#[doc(no_inline)]
pub use tsl_runtime::prelude::*;

// A named import wins over a glob, and two globs that bring the same item do not collide.
#[doc(hidden)]
pub use bevy::prelude::{
    BVec2, BVec3, BVec4, IVec2, IVec3, IVec4, Image, Local, Mat2, Mat3, Mat4, Material, Quat, Shader,
    Transform, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4, World, bvec2, bvec3, bvec4, ivec2, ivec3, ivec4, mat2,
    mat3, mat4, uvec2, uvec3, uvec4, vec2, vec3, vec4,
};

#[doc(no_inline)]
pub use crate::{ComputeJob, Patchable, PostProcess, ToBevy, ToTsl, TslMaterial, TslPlugin, shader, tsl};
