//! The light that arrives at a surface.

pub(crate) mod environment;
pub(super) mod indirect;
pub(crate) mod inputs;
pub(crate) mod shadow;

use super::values::patched_light;
use crate::material::spaces::unit_or;
use crate::material::{DirectLight, PatchSet, Shading, Slot};
use crate::prelude::*;
use inputs::{LENSES_IN_BUFFER, LIGHTS, Lamp, LampKind, LightSetup, NO_SHADOW, SHADOW_PAGES};

/// The sum of the slot `light` over the direct lights. `reflect` is the model's reflectance for the way to one.
#[shader_item]
#[inline(always)]
pub(in crate::material) fn gather(
    reflect: impl Fn(Vec3) -> Vec3,
    at: Surface,
    shading: Shading,
    #[host] patches: &PatchSet,
    #[host] setup: LightSetup,
) -> Vec3 {
    let (position, normal) = (at.position.to_vec3(), at.normal.to_vec3());
    let across = unit_or(cross(dpdx(position), dpdy(position)), normal);
    let facet = select(across, -across, dot(across, normal) < 0.0);
    let kinds = host!([LampKind::Directional, LampKind::Point, LampKind::Spot]);
    let mut sum = Vec3::ZERO;
    for kind in host!(kinds.into_iter().filter(|&kind| setup.has(kind))) {
        let (first, end) = span(kind);
        for place in first..end {
            let lamp = lamp(place, setup);
            let (direction, color) = if host!(kind == LampKind::Directional) {
                (lamp.backward, lamp.color)
            } else {
                let offset = lamp.position - position;
                let reach = max(length(offset), 1e-6);
                let (way, falloff) =
                    (offset / reach, get_distance_attenuation(reach, lamp.range, lamp.decay));
                let in_cone = smoothstep(lamp.cone.x, lamp.cone.y, dot(way, lamp.backward));
                (way, lamp.color * if host!(kind == LampKind::Spot) { falloff * in_cone } else { falloff })
            };
            let cosine = saturate(dot(normal, direction));
            let (shadow, share) = if host!(setup.shadowed[kind as usize]) {
                let shadow = lit(lamp.shadow, shadow::ShadedPoint { position, normal, facet }, kind, setup);
                (shadow, shadow * cosine)
            } else {
                (1.0, cosine)
            };
            let light = DirectLight {
                direction: Normal::<World>::of_unit(direction),
                color,
                shadow,
                index: lamp.index,
                shading,
            };
            sum += patched_light(color * share * reflect(direction), at, light, patches, Slot::Light);
        }
    }
    sum
}

/// Where the lamps of `kind` start and end.
#[shader_item]
#[inline(always)]
fn span(#[host] kind: LampKind) -> (u32, u32) {
    let ends = host!(&LIGHTS.ends);
    match host!(kind) {
        LampKind::Directional => (0, ends.x),
        LampKind::Point => (ends.x, ends.y),
        LampKind::Spot => (ends.y, ends.z),
        LampKind::Hemisphere => (ends.z, ends.w),
    }
}

#[shader_item]
#[inline(always)]
fn lamp(place: u32, #[host] setup: LightSetup) -> Lamp {
    let inputs = host!(&*LIGHTS);
    if host!(setup.is_in_block) { inputs.lamps_in_block[place] } else { inputs.lamps[place] }
}

/// The share of a light that the shadow of this `number` lets through.
#[shader_item]
#[inline(always)]
fn lit(number: u32, at: shadow::ShadedPoint, #[host] kind: LampKind, #[host] setup: LightSetup) -> f32 {
    let inputs = host!(&*LIGHTS);
    let is_cube = host!(kind == LampKind::Point);
    let pages = host!((0_u32..).zip(SHADOW_PAGES[..setup.pages].iter().map(|page| &**page)));
    let mut share = 1.0;
    if host!(setup.is_in_block) {
        for (own, page) in host!(pages.clone()) {
            if number == own {
                share = shadow::filtered(page.depths, page.lens, at, is_cube);
            }
        }
    } else if number != NO_SHADOW {
        let lenses = host!(&inputs.lenses[0]);
        let more_lenses = host!(&inputs.lenses[1]);
        let lens = if host!(!setup.has_second_lenses) {
            lenses[number]
        } else if number < LENSES_IN_BUFFER {
            lenses[number]
        } else {
            more_lenses[number - LENSES_IN_BUFFER]
        };
        for (own, page) in host!(pages.clone()) {
            if host!(setup.pages == 1) {
                share = shadow::filtered(page.depths, lens, at, is_cube);
            } else if lens.page == own {
                share = shadow::filtered(page.depths, lens, at, is_cube);
            }
        }
    }
    share
}
