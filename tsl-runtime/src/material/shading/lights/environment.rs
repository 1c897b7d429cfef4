//! Reads a prefiltered environment.
//!
//! Level 0 of its cube is sharp. Each other holds, for each direction, the mean of the light under the GGX lobe of
//! a surface that is seen head on from there (Karis, "Real Shading in Unreal Engine 4", 2013). The last has
//! roughness 1, where that lobe is the cosine, and so it serves for diffuse light too.

use super::inputs::LIGHTS;
use crate::prelude::*;

pub const LAST_LEVEL: u32 = 5;
/// How much wider a lobe is than that of the level before.
const WIDENING: f32 = 3.0;
/// The alpha of level 1.
const LEAST_ALPHA: f32 = 1.0 / (WIDENING * WIDENING * WIDENING * WIDENING);
/// The alpha whose lobe fills a pixel, for each radian that the pixel spans.
const ALPHA_PER_RADIAN: f32 = 0.5;

/// The square of the roughness of a level after the first.
#[cfg(feature = "wgpu")]
pub fn alpha_of(level: u32) -> f32 {
    LEAST_ALPHA * WIDENING.powi(level as i32 - 1)
}

/// The inverse of `alpha_of`, between levels too.
#[shader_item]
pub fn level_of(alpha: f32) -> f32 {
    let width = alpha / LEAST_ALPHA;
    // The tail of a lobe, which is what shows around a sun, grows with the square of its width.
    pow2(min(width, 1.0)) + log2(max(width, 1.0)) * host!(1.0 / WIDENING.log2())
}

#[shader_item]
#[inline(always)]
fn sample(direction: Vec3, level: f32) -> Vec3 {
    let inputs = host!(&*LIGHTS);
    let lens = inputs.environment_lens;
    inputs.environment.sample_level(lens.turn * direction, level).rgb * lens.gain
}

/// The irradiance over pi.
#[shader_item]
#[inline(always)]
pub(super) fn diffuse(normal: Vec3) -> Vec3 {
    sample(normal, LAST_LEVEL as f32)
}

/// The mean of the light under a GGX lobe.
///
/// From the side, the true lobe has a narrower core than the one that was prefiltered, and a skirt that leans to
/// the normal and ends at the horizon. `matte`, the [`diffuse`] light, stands in for that skirt. The coefficients come from
/// fits to the exact integral.
#[shader_item]
#[inline(always)]
pub(super) fn glossy(normal: Vec3, view: Vec3, roughness: f32, matte: Vec3) -> Vec3 {
    let (mirrored, alpha) = (reflect(-view, normal), roughness * roughness);
    let peak = mix(mirrored, normal, 0.2 * alpha * (1.0 + alpha));
    let core = level_of(alpha * pow2(0.55 + 0.45 * saturate(dot(normal, view))));
    let mut light = sample(peak, core);

    // A sun that is smaller than what a pixel reflects would come and go as things move. A lobe as wide as the
    // pixel stops that, but its tail makes a mirror hazy. So it counts only where it finds quite another light.
    let (across, down) = (dpdx(mirrored), dpdy(mirrored));
    let pixel = level_of(ALPHA_PER_RADIAN * sqrt(max(dot(across, across), dot(down, down))));
    if pixel > core {
        let spread = sample(peak, pixel);
        let contrast = abs(spread - light).element_sum() / max((spread + light).element_sum(), 1e-20);
        light = mix(light, spread, pow2(min(1.5 * contrast, 1.0)));
    }
    mix(light, matte, alpha * mix(0.4, 1.0, alpha))
}
