//! A narrow GGX lobe as a sum of Gaussians.
//!
//! Sampling a lobe at random turns a small sun into specks, and summing all texels under its long tail takes too
//! long. But GGX is a mixture of Gaussians of all widths, and one for each octave comes within a few percent of
//! it. Each of those is a small blur of one mip level.

use std::f32::consts::PI;

use crate::material::shading::lights::environment::alpha_of;
use crate::shader_item;

/// The side of the first level that is a mixture, and of the sharp picture in it.
pub(super) const MIXED_SIDE: u32 = 256;
/// The Gaussians, whose sides halve from half of [`MIXED_SIDE`].
pub(super) const BLURRED_LEVELS: usize = 5;
/// Their variance, in texels at the centre of a face.
pub(super) const WHOLE_VARIANCE: f32 = 0.9;
/// What comes of it from the texels: a quarter from making mip levels, and a third from reading by a spline.
pub(super) const TEXEL_VARIANCE: f32 = 0.25 + 1.0 / 3.0;
/// The first level that is summed whole. It also ends the others' tails at the horizon.
pub(super) const WIDE_LEVEL: u32 = 4;

/// They sum to 1.
#[shader_item]
#[derive(Default)]
pub(super) struct Weights {
    pub sharp: f32,
    pub wide: f32,
    pub blurred: [f32; BLURRED_LEVELS],
}

/// Those for a level before [`WIDE_LEVEL`], by expectation maximisation (Dempster, Laird and Rubin, 1977).
pub(super) fn weights(level: u32) -> Weights {
    const PARTS: usize = BLURRED_LEVELS + 2;
    const ANGLES: i32 = 120;

    // The share of a kernel in each of some rings, whose radii grow by a constant factor.
    let rings = |kernel: &dyn Fn(f32) -> f32| {
        let angles = (0..ANGLES).map(|ring| PI * 0.925_f32.powi(ring));
        let shares = Vec::from_iter(angles.map(|angle| kernel(angle) * angle.sin().abs() * angle));
        let whole: f32 = shares.iter().sum();
        Vec::from_iter(shares.iter().map(|share| share / whole))
    };
    let ggx = |alpha: f32| {
        rings(&|angle| {
            let (sine, cosine) = (0.5 * angle).sin_cos();
            angle.cos().max(0.0) / (sine * sine + (alpha * cosine).powi(2)).powi(2)
        })
    };
    // An average texel has pi / 6 of the area of one at a face's centre. A linear sample adds a sixth of that.
    let variance = |side: u32, in_texels: f32| in_texels * (2.0 / side as f32).powi(2);
    let when_read = variance(MIXED_SIDE >> (level - 1), PI / 6.0 / 6.0);
    let gaussian = |own: f32| rings(&|angle| (-0.5 * angle * angle / (own + when_read)).exp());
    let parts: [_; PARTS] = std::array::from_fn(|part| match part {
        0 => gaussian(variance(MIXED_SIDE, 0.25 * PI / 6.0)),
        1 => ggx(alpha_of(WIDE_LEVEL)),
        _ => gaussian(variance(MIXED_SIDE >> (part - 1), WHOLE_VARIANCE)),
    });

    // What is finer than the level's texels would be aliased.
    let finest = if level == 1 { 0 } else { level as usize };
    let mut weights: [f32; PARTS] = std::array::from_fn(|part| f32::from(part == 1 || part >= finest));
    let lobe = ggx(alpha_of(level));
    for _ in 0..60 {
        let mut next = [0.0; PARTS];
        for (ring, wanted) in lobe.iter().enumerate().filter(|(_, wanted)| **wanted > 0.0) {
            let given: [f32; PARTS] = std::array::from_fn(|part| weights[part] * parts[part][ring]);
            let factor = wanted / given.iter().sum::<f32>();
            next.iter_mut().zip(given).for_each(|(next, given)| *next += given * factor);
        }
        weights = next;
    }
    let [sharp, wide, blurred @ ..] = weights;
    Weights { sharp, wide, blurred }
}
