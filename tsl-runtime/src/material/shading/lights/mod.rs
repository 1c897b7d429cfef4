//! The light that arrives at a surface.

pub(crate) mod environment;
pub(super) mod indirect;
pub(crate) mod inputs;
pub(crate) mod shadow;

use crate::material::spaces::unit_or;
use crate::prelude::*;
use inputs::{LIGHTS, Lamp, LampKind, LightSetup, NO_SHADOW, SHADOW_PAGES};

/// What one direct light sends to a point.
#[shader_item]
pub(super) struct Beam {
    /// Of length one, to the light.
    pub direction: Vec3,
    /// After distance and cone, but before the cosine and the shadow.
    pub color: Vec3,
    /// The share that is not shadowed.
    pub shadow: f32,
    /// The light's place in the scene's list.
    pub index: u32,
}

/// The sum of `respond` over the direct lights. It is recorded once for each kind of them.
#[shader_item]
#[inline(always)]
pub(super) fn gather(respond: impl Fn(Beam) -> Vec3, at: Surface, #[host] setup: LightSetup) -> Vec3 {
    let (position, normal) = (at.position.to_vec3(), at.normal.to_vec3());
    let across = unit_or(cross(dpdx(position), dpdy(position)), normal);
    let facet = select(across, -across, dot(across, normal) < 0.0);
    let kinds = host!([LampKind::Directional, LampKind::Point, LampKind::Spot]);
    let mut sum = Vec3::ZERO;
    for kind in host!(kinds.into_iter().filter(|&kind| setup.has(kind))) {
        let (first, end) = span(kind);
        for place in first..end {
            let lamp = lamp(place, setup);
            let (direction, mut share) = if host!(kind == LampKind::Directional) {
                (lamp.backward, 1.0)
            } else {
                let offset = lamp.position - position;
                let reach = max(length(offset), 1e-6);
                (offset / reach, get_distance_attenuation(reach, lamp.range, lamp.decay))
            };
            if host!(kind == LampKind::Spot) {
                share *= smoothstep(lamp.cone.x, lamp.cone.y, dot(direction, lamp.backward));
            }
            let shadow = if host!(setup.shadowed[kind as usize]) {
                lit(lamp.shadow, shadow::ShadedPoint { position, normal, facet }, kind, setup)
            } else {
                1.0
            };
            sum += respond(Beam { direction, color: lamp.color * share, shadow, index: lamp.index });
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
        let lens = inputs.lenses[number];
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
