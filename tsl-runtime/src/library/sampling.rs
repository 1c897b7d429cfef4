//! Texture lookups that take several samples.

use super::TINY;
use crate::prelude::*;

/// In the fragment stage, `texture` projected along each axis and blended by [`triplanar_weights`],
/// for a surface without texture coordinates.
///
/// It samples at `position.yz`, `.zx` and `.xy`, so give the texture a sampler that repeats. From
/// Ryan Geiss, "Generating Complex Procedural Terrains Using the GPU" (2007).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let stripes = Texture2d::from_texels([2, 1], &[Vec4::X, Vec4::Y])?;
/// stripes.set_sampler(Sampler::LINEAR.wrap(Wrap::Repeat));
/// let wall = shader!(|position: Vec3| triplanar_texture(&stripes, position, Vec3::Z, 8.0));
/// assert!(wall.eval(vec3(3.75, 0.0, 0.0))?.abs_diff_eq(Vec4::Y, 1e-6));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[doc(alias = "triplanarTexture", alias = "triplanarTextures")]
pub fn triplanar_texture(texture: &Texture2d, position: Vec3, normal: Vec3, sharpness: f32) -> Vec4 {
    let weights = triplanar_weights(normal, sharpness);
    texture.sample(position.yz) * weights.x
        + texture.sample(position.zx) * weights.y
        + texture.sample(position.xy) * weights.z
}

/// How much a surface faces along each axis, as three weights that sum to 1. A `sharpness` of 1
/// blends widely, and 8 leaves narrow seams.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!(triplanar_weights(vec3(0.6, 0.0, -0.8), 2.0).abs_diff_eq(vec3(0.36, 0.0, 0.64), 1e-6));
/// ```
#[shader_item]
pub fn triplanar_weights(normal: Vec3, sharpness: f32) -> Vec3 {
    let facing = max(abs(normal), TINY);
    // With the greatest at 1, no sharpness can make them all zero.
    let weights = pow(facing / facing.max_element(), sharpness);
    weights / weights.element_sum()
}

/// In any stage, the first level of `texture` through a cubic B-spline: smooth when magnified, and
/// a little soft. The texture needs a linear sampler, and no transform.
///
/// It takes four samples, after Sigg and Hadwiger, "Fast Third-Order Texture Filtering" (2005).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let spike = Texture2d::from_texels([5, 1], &[0.0, 0.0, 6.0, 0.0, 0.0].map(Vec4::splat))?;
/// // At a texel's centre the spline weighs it and its neighbours by 1/6, 4/6 and 1/6.
/// let smooth = shader!(|uv: Vec2| texture_bicubic(&spike, uv));
/// assert!(smooth.eval(vec2(0.5, 0.5))?.abs_diff_eq(Vec4::splat(4.0), 1e-5));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[doc(alias = "textureBicubic")]
pub fn texture_bicubic(texture: &Texture2d, uv: Vec2) -> Vec4 {
    b_spline(texture, uv, 0)
}

/// As [`texture_bicubic`] at a mip level, or between two, which makes a cheap and smooth blur.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let stripes = Texture2d::from_texels([2, 1], &[Vec4::ZERO, Vec4::ONE])?.with_mipmaps()?;
/// let blurred = shader!(|uv: Vec2| texture_bicubic_level(&stripes, uv, 1.0));
/// assert!(blurred.eval(Vec2::ZERO)?.abs_diff_eq(Vec4::splat(0.5), 1e-6));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[doc(alias = "textureBicubicLevel")]
pub fn texture_bicubic_level(texture: &Texture2d, uv: Vec2, level: f32) -> Vec4 {
    let level = clamp(level, 0.0, (texture.levels() - 1) as f32);
    mix(b_spline(texture, uv, level as u32), b_spline(texture, uv, ceil(level) as u32), fract(level))
}

/// In any stage, the first level of `texture` through Catmull and Rom's spline (1974): smooth and
/// sharp, with a little overshoot at edges. The texture must have no transform.
///
/// It samples the centres of sixteen texels. Nine samples could give its value, but not its slope at
/// a centre.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let spike = Texture2d::from_texels([5, 1], &[0.0, 0.0, 6.0, 0.0, 0.0].map(Vec4::splat))?;
/// // The spline passes through each texel.
/// let smooth = shader!(|uv: Vec2| texture_catmull_rom(&spike, uv));
/// assert!(smooth.eval(vec2(0.5, 0.5))?.abs_diff_eq(Vec4::splat(6.0), 1e-5));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
pub fn texture_catmull_rom(texture: &Texture2d, uv: Vec2) -> Vec4 {
    let size = texture.size() as Vec2;
    let (first, t) = nearest_texels(uv, size);
    let (before, after) = (-0.5 * t * pow2(1.0 - t), -0.5 * pow2(t) * (1.0 - t));
    let second = t * (0.5 + t * (2.0 - 1.5 * t));
    let weights = [before, 1.0 - before - second - after, second, after];
    let mut sum = Vec4::ZERO;
    for y in host!(0..4_u32) {
        for x in host!(0..4_u32) {
            let place = (first + host!(vec2(x as f32, y as f32) - 1.0)) / size;
            sum += texture.sample_level(place, 0.0) * (weights[x].x * weights[y].y);
        }
    }
    sum
}

#[shader_item]
pub(crate) fn b_spline(texture: &Texture2d, uv: Vec2, level: u32) -> Vec4 {
    // Mesa's software driver gives neighbouring pixels one `level_size`, even for different levels.
    let size = max(texture.size() >> level, 1) as Vec2;
    let (first, t) = nearest_texels(uv, size);
    // Of four texels on an axis, each pair is one linear sample placed by their weights.
    let (outer_low, outer_high) = (pow3(1.0 - t) / 6.0, pow3(t) / 6.0);
    let high_share = (1.0 + t * (3.0 + t * (3.0 - 2.0 * t))) / 6.0;
    let low = (first - outer_low / (1.0 - high_share)) / size;
    let high = (first + 1.0 + outer_high / high_share) / size;
    let top = across(texture, level, low, high.x, high_share.x);
    let bottom = across(texture, level, vec2(low.x, high.y), high.x, high_share.x);
    mix(top, bottom, high_share.y)
}

/// A blend of the sample at `left` and the one beside it at u = `right`.
#[shader_item]
#[inline(always)]
fn across(texture: &Texture2d, level: u32, left: Vec2, right: f32, share: f32) -> Vec4 {
    // These samples move with the weights, which a central difference would get wrong.
    let texture = texture.exact_slopes();
    let level = level as f32;
    mix(texture.sample_level(left, level), texture.sample_level(left.setX(right), level), share)
}

/// In texels, the last centre before `uv`, and how far past it `uv` is.
#[shader_item]
#[inline(always)]
fn nearest_texels(uv: Vec2, size: Vec2) -> (Vec2, Vec2) {
    let texel = uv * size - 0.5;
    (floor(texel) + 0.5, fract(texel))
}
