//! Texture coordinates and simple patterns.

use std::f32::consts::{PI, TAU};

use super::TINY;
use super::math::angle_of;
use crate::prelude::*;

/// `uv` turned about `center` by `angle` radians, from u towards v.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!(rotate_uv(vec2(1.0, 0.5), 90_f32.to_radians(), Vec2::splat(0.5)).abs_diff_eq(vec2(0.5, 1.0), 1e-6));
/// ```
#[shader_item]
#[doc(alias = "rotateUV")]
pub fn rotate_uv(uv: Vec2, angle: f32, center: Vec2) -> Vec2 {
    center + rotate(uv - center, angle)
}

/// `uv` pushed away from `center` by `strength` times the fifth power of its distance, which
/// bulges a picture like a fisheye lens.
///
/// This is the Spherize node of Unity's Shader Graph.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // 8 * 0.5⁵ further out.
/// assert_eq!(spherize_uv(vec2(1.0, 0.5), 8.0, Vec2::splat(0.5)), vec2(1.25, 0.5));
/// ```
#[shader_item]
#[doc(alias = "spherizeUV")]
pub fn spherize_uv(uv: Vec2, strength: f32, center: Vec2) -> Vec2 {
    let offset = uv - center;
    uv + offset * (pow2(length_squared(offset)) * strength)
}

/// Where a direction of any length lies in an equirectangular panorama, whose middle is +x.
///
/// As in three.js, v is 1 straight up. Textures have their top row at v = 0, so sample an upright
/// picture at `equirect_uv(direction).flipT()`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(equirect_uv(Vec3::X), vec2(0.5, 0.5));
/// assert_eq!(equirect_uv(Vec3::Z), vec2(0.75, 0.5));
/// ```
#[shader_item]
#[doc(alias = "equirectUV")]
pub fn equirect_uv(direction: Vec3) -> Vec2 {
    let latitude = atan2(direction.y, max(length(direction.xz), TINY));
    0.5 + vec2(angle_of(direction.xz), latitude) / vec2(TAU, PI)
}

/// The unit direction that [`equirect_uv`] takes to `uv`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!(equirect_direction(vec2(0.75, 0.5)).abs_diff_eq(Vec3::Z, 1e-6));
/// ```
#[shader_item]
#[doc(alias = "equirectDirection")]
pub fn equirect_direction(uv: Vec2) -> Vec3 {
    let angles = (uv - 0.5) * vec2(TAU, PI);
    let (sines, cosines) = (sin(angles), cos(angles));
    vec3(cosines.x * cosines.y, sines.y, sines.x * cosines.y)
}

/// 0 or 1, in a chessboard with two squares to the unit, and 0 in the first.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!([0.25, 0.75, 1.25].map(|u| checker(vec2(u, 0.25))), [0.0, 1.0, 0.0]);
/// ```
#[shader_item]
pub fn checker(uv: Vec2) -> f32 {
    let halves = step(0.5, fract(uv));
    abs(halves.x - halves.y)
}

/// `uv` moved into one picture of a sheet with `grid` columns and rows. `frame` is rounded down,
/// and wraps.
///
/// As in three.js, frames go along u, in rows from v = 1 to v = 0. Textures have their top row at
/// v = 0, so for a sheet in reading order use `spritesheet_uv(grid, uv.flipT(), frame).flipT()`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // The middle of the second picture in the row at v = 1.
/// assert_eq!(spritesheet_uv(vec2(4.0, 2.0), Vec2::splat(0.5), 1.0), vec2(0.375, 0.75));
/// ```
#[shader_item]
#[doc(alias = "spritesheetUV")]
pub fn spritesheet_uv(grid: Vec2, uv: Vec2, frame: f32) -> Vec2 {
    // Halfway between whole numbers, an inexact division cannot choose the wrong picture.
    let middle = modulo(floor(frame) + 0.5, grid.x * grid.y);
    let row = floor(middle / grid.x);
    (uv + vec2(middle - 0.5 - row * grid.x, grid.y - 1.0 - row)) / grid
}

/// Point `index` of `count` that cover the unit disk evenly, all turned by `angle` radians.
///
/// From Helmut Vogel, "A Better Way to Construct the Sunflower Head" (1979).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // Over a disk, the mean of the squared radius is 1/2.
/// let sum: f32 = (0..16).map(|i| vogel_disk_sample(i, 16, 0.0).length_squared()).sum();
/// assert!((sum / 16.0 - 0.5).abs() < 1e-6);
/// ```
#[shader_item]
#[doc(alias = "vogelDiskSample")]
pub fn vogel_disk_sample(index: i32, count: i32, angle: f32) -> Vec2 {
    let golden_angle = host!(PI * (3.0 - 5.0_f32.sqrt()));
    let turned = index as f32 * golden_angle + angle;
    vec2(cos(turned), sin(turned)) * sqrt((index as f32 + 0.5) / count as f32)
}
