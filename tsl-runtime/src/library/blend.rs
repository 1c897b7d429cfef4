//! Blend modes and alpha.

use super::TINY;
use crate::prelude::*;

/// Darkens `base` where `layer` is dark. White in either changes nothing.
///
/// This is `color-burn` in the W3C's "Compositing and Blending".
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(blend_burn(vec3(0.25, 0.75, 1.0), Vec3::splat(0.5)), vec3(0.0, 0.5, 1.0));
/// ```
#[shader_item]
#[doc(alias = "blendBurn")]
pub fn blend_burn(base: Vec3, layer: Vec3) -> Vec3 {
    1.0 - blend_dodge(1.0 - base, 1.0 - layer)
}

/// Brightens `base`, up to 1, where `layer` is bright. Black in either changes nothing.
///
/// This is `color-dodge` in the W3C's "Compositing and Blending".
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(blend_dodge(vec3(0.0, 0.25, 0.75), Vec3::splat(0.5)), vec3(0.0, 0.5, 1.0));
/// ```
#[shader_item]
#[doc(alias = "blendDodge")]
pub fn blend_dodge(base: Vec3, layer: Vec3) -> Vec3 {
    select(min(base / max(1.0 - layer, TINY), 1.0), (base > 0.0) as Vec3, layer >= 1.0)
}

/// Brightens as two projectors on one screen do.
///
/// This is `screen` in the W3C's "Compositing and Blending".
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(blend_screen(vec3(0.0, 0.5, 1.0), Vec3::splat(0.5)), vec3(0.5, 0.75, 1.0));
/// ```
#[shader_item]
#[doc(alias = "blendScreen")]
pub fn blend_screen(base: Vec3, layer: Vec3) -> Vec3 {
    base + layer - base * layer
}

/// Multiplies where `base` is dark, and screens where it is bright.
///
/// This is `overlay` in the W3C's "Compositing and Blending".
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(blend_overlay(vec3(0.25, 0.5, 0.75), Vec3::splat(0.75)), vec3(0.375, 0.75, 0.875));
/// ```
#[shader_item]
#[doc(alias = "blendOverlay")]
pub fn blend_overlay(base: Vec3, layer: Vec3) -> Vec3 {
    select(blend_screen(2.0 * base - 1.0, layer), 2.0 * base * layer, base < 0.5)
}

/// `layer` in front of `base`, by Porter and Duff's "over" (1984). No alpha is premultiplied.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let (red, faint_blue) = (vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 0.0, 1.0, 0.25));
/// assert_eq!(blend_color(red, faint_blue), vec4(0.75, 0.0, 0.25, 1.0));
/// ```
#[shader_item]
#[doc(alias = "blendColor", alias = "over")]
pub fn blend_color(base: Vec4, layer: Vec4) -> Vec4 {
    unpremultiply_alpha(premultiply_alpha(layer) + premultiply_alpha(base) * (1.0 - layer.a))
}

/// The colour multiplied by its alpha.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(premultiply_alpha(vec4(1.0, 0.5, 0.0, 0.5)), vec4(0.5, 0.25, 0.0, 0.5));
/// ```
#[shader_item]
#[doc(alias = "premultiplyAlpha")]
pub fn premultiply_alpha(color: Vec4) -> Vec4 {
    vec4(color.rgb * color.a, color.a)
}

/// The colour divided by its alpha, or zero if that is zero.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(unpremultiply_alpha(vec4(0.5, 0.25, 0.0, 0.5)), vec4(1.0, 0.5, 0.0, 0.5));
/// ```
#[shader_item]
#[doc(alias = "unpremultiplyAlpha")]
pub fn unpremultiply_alpha(color: Vec4) -> Vec4 {
    if color.a == 0.0 { Vec4::ZERO } else { vec4(color.rgb / color.a, color.a) }
}
