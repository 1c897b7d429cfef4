//! The fragment shader of each kind of pass.

use super::inputs::INPUTS;
use super::lighting::light;
use super::surface::{bumped, surface};
use super::tone::{encoded, tone_map};
use super::values::{base_color, kept, patched, shading};
use super::vertex::Interpolated;
use super::{ColorPass, Setup, Shading, blending, fog};
use crate::material::recipe::Recipe;
use crate::material::{Blending, Model, Slot};
use crate::prelude::*;

/// Less than this rounds to nothing in 8 bits.
const LEAST_VISIBLE_ALPHA: f32 = 0.5 / 255.0;

/// In a colour pass, what goes to the colour target, and the context of the extra outputs.
#[shader_item]
#[inline(always)]
pub(super) fn shade(
    point: Interpolated,
    #[host] recipe: &Recipe,
    #[host] setup: &Setup,
    #[host] pass: &ColorPass,
) -> (Vec4, Surface, Shading) {
    let (output, at, shading) = all_slots(point, recipe, setup, host!(Some(pass)));
    let exposure = host!(&INPUTS.exposure);
    let seen = match host!(pass.fog.filter(|_| !recipe.features.ignores_fog)) {
        Some(curve) => {
            let color = blending::fog_color(fog::FOG.color, output.a, recipe);
            mix(output.rgb, color, fog::amount(at.position.to_vec3(), curve))
        }
        None => output.rgb,
    };
    let shown = if host!(recipe.features.blending == Blending::Multiply) {
        saturate(seen)
    } else {
        tone_map(seen, exposure, pass.tone_mapping)
    };
    (blending::written(encoded(shown, pass.encoding), output.a, recipe), at, shading)
}

/// The fragment shader of shadow and depth passes, where any slot may make a hole.
#[shader_item]
#[inline(always)]
pub(super) fn cut(point: Interpolated, #[host] recipe: &Recipe, #[host] setup: &Setup) {
    let alpha = all_slots(point, recipe, setup, host!(None)).0.a;
    if host!(recipe.features.blend) {
        if alpha < LEAST_VISIBLE_ALPHA {
            discard();
        }
    }
}

/// The same where only `keep` may.
#[shader_item]
#[inline(always)]
pub(super) fn keep(point: Interpolated, #[host] recipe: &Recipe, #[host] setup: &Setup) {
    let geometry = surface(point, recipe, setup);
    let alpha = if host!(recipe.tests_alpha()) {
        base_color(point.color, bumped(geometry, point.local.w, recipe, setup), recipe).a
    } else {
        1.0
    };
    if !kept(alpha, geometry, recipe) {
        discard();
    }
}

/// What `output` ends with. Without a colour pass there are no lights, so it starts from the base colour.
#[shader_item]
#[inline(always)]
fn all_slots(
    point: Interpolated,
    #[host] recipe: &Recipe,
    #[host] setup: &Setup,
    #[host] pass: Option<&ColorPass>,
) -> (Vec4, Surface, Shading) {
    let geometry = surface(point, recipe, setup);
    let at = bumped(geometry, point.local.w, recipe, setup);
    let base = base_color(point.color, at, recipe);
    if host!(recipe.uses_keep()) {
        if !kept(base.a, geometry, recipe) {
            discard();
        }
    }

    let dark = host!(ColorPass::default());
    let (lit, shading) = if host!(recipe.patches.model != Model::Basic && recipe.patches.owns(Slot::Output)) {
        // The slots that lighting reads run in any pass, since they may discard.
        let (rgb, shading) = light(base, geometry.normal, at, recipe, host!(pass.unwrap_or(&dark)));
        (if host!(pass.is_some()) { base.setRGB(rgb) } else { base }, shading)
    } else if host!(setup.outputs().is_empty()) {
        (base, Shading::default())
    } else {
        (base, shading(base, at, recipe).4)
    };
    let output = patched(lit, at, host!(&recipe.patches), Slot::Output);

    // The device's alpha to coverage would store that alpha too, and needs a colour target.
    if let Some(coverage) = host!(setup.coverage) {
        let covered = (saturate(output.a) * host!(coverage.samples as f32) + 0.5) as u32;
        if host!(coverage.by_mask) {
            set_sample_mask((1 << covered) - 1);
        } else if sample_index >= covered {
            discard();
        }
    }
    (output, at, shading)
}
