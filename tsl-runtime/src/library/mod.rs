//! Shader functions for colour, noise, coordinates, lighting, sampling and distance fields.
//!
//! They are [shader code](macro@crate::shader_item) like your own, so they run on the CPU, have
//! derivatives, and add nothing to a shader that does not call them. The prelude has them all.
//! Those that three.js's TSL has give its values, and searching for its name finds ours.
//!
//! ```
//! use tsl_runtime::prelude::*;
//!
//! let embers = shader!(|uv: Vec2| {
//!     let heat = remap_clamp(mx_fractal_noise_float(uv * 4.0, 5, 2.0, 0.5, 1.0), -1.0, 1.0, 0.0, 2.0);
//!     vec4(agx_tone_mapping(pow4(heat) * vec3(1.0, 0.2, 0.05), 1.0), 1.0)
//! });
//! let color = embers.eval(vec2(0.3, 0.6))?;
//! assert!(color.x > color.y && color.y > color.z);
//! # Ok::<(), tsl_runtime::Error>(())
//! ```

// A trait that chooses between overloads is sealed by leaving it out of these exports.

mod blend;
mod brdf;
mod color;
mod curves;
mod depth;
mod distance;
mod dither;
mod inverse;
mod lattice;
mod materialx;
mod math;
mod noise;
mod noise_variants;
mod normals;
mod rotate;
mod sampling;
mod tone;
mod uv;

pub use blend::*;
pub use brdf::*;
pub use color::*;
pub use curves::*;
pub use depth::*;
pub use distance::*;
pub use dither::*;
pub(crate) use inverse::Invertible;
pub use inverse::inverse;
pub(crate) use lattice::Lattice;
pub use materialx::*;
pub(crate) use math::operands::{Difference, Remap};
pub use math::*;
pub use noise::*;
pub use noise_variants::*;
pub use normals::*;
pub use rotate::rotate;
pub use sampling::*;
pub use tone::*;
pub use uv::*;

/// Stands in for a divisor of zero. Its cube is still a normal float, so derivatives stay finite.
const TINY: f32 = 1e-12;
