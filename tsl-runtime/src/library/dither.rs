//! Dithering, which trades bands for fine grain.

use crate::prelude::*;

/// `color` rounded to a multiple of `1 / steps`, up or down as `threshold` in 0..1 decides, so that
/// its average stays. Take the threshold from [`bayer`] or [`interleaved_gradient_noise`].
///
/// For an 8-bit sRGB target, dither the encoded colour:
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let sky = shader!(|uv: Vec2| {
///     let encoded = srgb_transfer_oetf(vec3(0.01, 0.02, 0.05) * uv.y);
///     vec4(srgb_transfer_eotf(dither(encoded, 255.0, bayer(frag_coord.xy))), 1.0)
/// });
/// # sky.wgsl()?;
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
pub fn dither<V: Float>(color: V, steps: f32, threshold: f32) -> V {
    floor(color * steps + threshold) / steps
}

/// One of 64 evenly spaced thresholds in 0..1, in a pattern that repeats every 8 pixels.
///
/// From Bryce Bayer, "An Optimum Method for Two-Level Rendition of Continuous-Tone Pictures" (1973).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let ranks = [vec2(0.0, 0.0), vec2(1.0, 1.0), vec2(1.0, 0.0), vec2(0.0, 1.0)].map(|pixel| bayer(pixel) * 64.0);
/// assert_eq!(ranks, [0.5, 16.5, 32.5, 48.5]);
/// ```
#[shader_item]
pub fn bayer(pixel: Vec2) -> f32 {
    let cell = floor(pixel) as IVec2;
    // The rank has the low three bits of these two, reversed and interleaved.
    let bits = ivec2(cell.x ^ cell.y, cell.y);
    let spread = ((bits & 1) << 4) | ((bits & 2) << 1) | ((bits & 4) >> 2);
    ((2 * spread.x + spread.y) as f32 + 0.5) / 64.0
}

/// A threshold in 0..1 that differs widely between neighbouring pixels, with less of a pattern
/// than [`bayer`].
///
/// From Jorge Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare" (2014).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let sum: f32 = (0..100).map(|x| interleaved_gradient_noise(vec2(x as f32, 0.0))).sum();
/// assert!((sum / 100.0 - 0.5).abs() < 0.02);
/// ```
#[shader_item]
#[doc(alias = "interleavedGradientNoise")]
pub fn interleaved_gradient_noise(pixel: Vec2) -> f32 {
    fract(52.982918 * fract(dot(pixel, vec2(0.06711056, 0.00583715))))
}
