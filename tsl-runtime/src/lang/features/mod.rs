//! What goes beyond the core of WebGPU: `use tsl_runtime::features::*;`.
//!
//! All of it runs on the CPU. A device that lacks a feature gives an [`Error`](crate::Error) that names it, and
//! [`Interface::features`](crate::reflect::Interface::features) lists those that a program needs.
//!
//! | For | See |
//! |---|---|
//! | 16-bit floats | [`f16`](struct@f16), [`F16Vec3`] |
//! | 64-bit integers | `i64`, `u64`, [`U64Vec3`] |
//! | Subgroups | [`subgroup_add`], [`subgroup_shuffle`], [`subgroup_size`] |
//! | Rasterizing | [`primitive_index`], [`set_clip_distance`], [`RenderProgram::dual_source`](crate::RenderProgram::dual_source) |
//! | A buffer with a header, which every device has | [`HeadedBuffer`] |
//!
//! ```
//! use tsl_runtime::{features::*, prelude::*, reflect::Feature};
//!
//! let double = shader!(|x: f32| (x as f16 * 2) as f32);
//! assert_eq!(double.eval(1.5)?, 3.0);
//! assert!(double.compile()?.interface().features.contains(&Feature::F16));
//! # Ok::<(), tsl_runtime::Error>(())
//! ```

mod halves;
mod headed;
mod raster;
mod subgroups;
mod texture_atomics;

#[doc(no_inline)]
pub use glam::{I64Vec2, I64Vec3, I64Vec4, U64Vec2, U64Vec3, U64Vec4};
#[doc(no_inline)]
pub use glam::{i64vec2, i64vec3, i64vec4, u64vec2, u64vec3, u64vec4};
#[doc(no_inline)]
pub use half::f16;
pub use halves::*;
pub use headed::*;
pub use raster::*;
pub use subgroups::*;

pub use super::types::{AnyFloat, AnyInteger};
