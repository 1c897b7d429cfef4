//! The light that arrives at a surface.

use std::f32::consts::TAU;

use super::inputs::{LIGHTS, ShadowLens};
use super::{Bias, ColorPass};
use crate::material::spaces::unit_or;
use crate::prelude::*;

const SHADOW_TAPS: i32 = 5;
/// A few steps of a 32-bit depth near 1.
const DEPTH_ROUNDING: f32 = 4e-7;

/// The sum over the direct lights of `each`, which takes the way to one, its colour here and its shadow.
#[shader_item]
#[inline(always)]
pub(super) fn gather(each: impl Fn(Vec3, Vec3, f32) -> Vec3, at: Surface, #[host] pass: &ColorPass) -> Vec3 {
    let (position, normal) = (at.position.to_vec3(), at.normal.to_vec3());
    let across = unit_or(cross(dpdx(position), dpdy(position)), normal);
    let facet = select(across, -across, dot(across, normal) < 0.0);
    let mut sum = Vec3::ZERO;
    for (shape, light) in host!(pass.lights.iter().zip(LIGHTS.iter().map(|light| &**light))) {
        let (to_light, falloff) = if host!(shape.is_near) {
            let offset = light.lamp.position - position;
            let reach = max(length(offset), 1e-6);
            (offset / reach, get_distance_attenuation(reach, light.lamp.range, light.lamp.decay))
        } else {
            (light.lamp.backward, 1.0)
        };
        let mut share = falloff;
        if host!(shape.has_cone) {
            share *= smoothstep(light.lamp.cone.x, light.lamp.cone.y, dot(to_light, light.lamp.backward));
        }
        let shadow = match host!(shape.shadow) {
            Some(bias) => unshadowed(light.shadow_map, light.shadow, position, normal, facet, bias),
            None => 1.0,
        };
        sum += each(to_light, light.lamp.color * share, shadow);
    }
    sum
}

/// Averages comparisons on a small disk, which each pixel turns by an angle of its own. `facet` is the
/// normal of the triangle.
#[shader_item]
fn unshadowed(
    map: &DepthTexture,
    lens: ShadowLens,
    position: Vec3,
    normal: Vec3,
    facet: Vec3,
    #[host] bias: Bias,
) -> f32 {
    let clip = lens.to_clip * vec4(position + normal * lens.normal_bias, 1.0);
    let seen = clip.xyz / clip.w;
    if clip.w <= 0.0 || any(abs(seen.xy) > 1.0) || seen.z + lens.bias > 1.0 {
        return 1.0;
    }

    // How the height over the triangle's plane changes with the map's x, y and depth.
    let slope = (vec4(facet, -dot(facet, position)) * lens.to_world).xyz * clip.w;
    let height = lens.normal_bias * dot(normal, facet) + max(slope.z * lens.bias, 0.0);
    // A comparison reads texels up to one away on each axis. A point this high is above them all.
    let clearance = dot(abs(slope), vec3(vec2(1.25 * lens.texel), DEPTH_ROUNDING));
    let up = lens.to_clip * vec4(facet, 0.0);

    let turn = TAU * interleaved_gradient_noise(frag_coord.xy);
    let mut lit = 0.0;
    for tap in 0..SHADOW_TAPS {
        let offset = vogel_disk_sample(tap, SHADOW_TAPS, turn) * vec2(1.0, -1.0) * (lens.radius * lens.texel);
        let point = if host!(bias == Bias::Automatic) {
            // Only a tap that is too low rises, and no further than it must, so contact shadows stay.
            let lifted = clip + up * max(clearance - height - dot(slope.xy, offset), 0.0);
            lifted.xyz / max(lifted.w, 1e-3 * clip.w)
        } else {
            seen
        };
        lit += map.sample_compare_level((point.xy + offset) * vec2(0.5, -0.5) + 0.5, point.z + lens.bias);
    }
    mix(1.0, lit / SHADOW_TAPS as f32, lens.intensity)
}
