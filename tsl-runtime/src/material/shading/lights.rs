//! The light that arrives at a surface.

use std::f32::consts::TAU;

use super::ColorPass;
use super::inputs::{LIGHTS, ShadowLens};
use crate::prelude::*;

const SHADOW_TAPS: i32 = 5;

shader! {
    /// The sum over the direct lights of their irradiance, times `reflect` of the way to them.
    #[inline(always)]
    pub(super) fn gather(reflect: impl Fn(Vec3) -> Vec3, at: Surface, #[host] pass: &ColorPass) -> Vec3 {
        let (position, normal) = (at.position.to_vec3(), at.normal.to_vec3());
        let mut sum = Vec3::ZERO;
        for (shape, light) in host!(pass.lights.iter().zip(LIGHTS.iter().map(|light| &**light))) {
            let (to_light, falloff) = if host!(shape.is_near) {
                let offset = light.lamp.position - position;
                let reach = max(length(offset), 1e-6);
                (offset / reach, get_distance_attenuation(reach, light.lamp.range, light.lamp.decay))
            } else {
                (light.lamp.backward, 1.0)
            };
            let mut share = falloff * saturate(dot(normal, to_light));
            if host!(shape.has_cone) {
                share *= smoothstep(light.lamp.cone.x, light.lamp.cone.y, dot(to_light, light.lamp.backward));
            }
            if host!(shape.has_shadow) {
                share *= unshadowed(light.shadow_map, light.shadow, position, normal);
            }
            sum += light.lamp.color * share * reflect(to_light);
        }
        sum
    }

    /// Averages comparisons on a small disk, which each pixel turns by an angle of its own.
    fn unshadowed(map: &DepthTexture, lens: ShadowLens, position: Vec3, normal: Vec3) -> f32 {
        let clip = lens.to_clip * vec4(position + normal * lens.normal_bias, 1.0);
        let seen = clip.xyz / clip.w;
        let (uv, depth) = (seen.xy * vec2(0.5, -0.5) + 0.5, seen.z + lens.bias);
        if clip.w <= 0.0 || any(abs(seen.xy) > 1.0) || depth > 1.0 { return 1.0; }

        let turn = TAU * interleaved_gradient_noise(frag_coord.xy);
        let mut lit = 0.0;
        for tap in 0..SHADOW_TAPS {
            lit += map.sample_compare_level(uv + vogel_disk_sample(tap, SHADOW_TAPS, turn) * lens.radius, depth);
        }
        mix(1.0, lit / SHADOW_TAPS as f32, lens.intensity)
    }
}
