//! The fragment stage: each slot's own part, then its patches.

use super::inputs::INPUTS;
use super::reflectance::{self, Finish};
use super::tone::tone_map;
use super::vertex::Interpolated;
use super::{ColorPass, Encoding, Setup, blending, lights};
use crate::material::patch::Slot;
use crate::material::recipe::Recipe;
use crate::material::spaces::unit_or;
use crate::material::{Blending, Map, Model, PatchSet, Side};
use crate::prelude::*;

/// Less than this rounds to nothing in 8 bits.
const LEAST_VISIBLE_ALPHA: f32 = 0.5 / 255.0;

/// The fragment shader of colour passes.
#[shader_item]
#[inline(always)]
pub(super) fn shade(
    point: Interpolated,
    #[host] recipe: &Recipe,
    #[host] setup: &Setup,
    #[host] pass: &ColorPass,
) -> Vec4 {
    let output = all_slots(point, recipe, setup, host!(Some(pass)));
    let exposure = host!(&INPUTS.exposure);
    let shown = if host!(recipe.features.blending == Blending::Multiply) {
        saturate(output.rgb)
    } else {
        tone_map(output.rgb, exposure, pass.tone_mapping)
    };
    let stored = match host!(pass.encoding) {
        Encoding::Light => shown,
        Encoding::Clipped => saturate(shown),
        Encoding::Srgb => srgb_transfer_oetf(saturate(shown)),
    };
    blending::written(stored, output.a, recipe)
}

/// The fragment shader of shadow and depth passes, where any slot may make a hole.
#[shader_item]
#[inline(always)]
pub(super) fn cut(point: Interpolated, #[host] recipe: &Recipe, #[host] setup: &Setup) {
    let alpha = all_slots(point, recipe, setup, host!(None)).a;
    if host!(recipe.features.blend) {
        if alpha < LEAST_VISIBLE_ALPHA {
            discard();
        }
    }
}

/// The same where only `keep` may.
#[shader_item]
#[inline(always)]
pub(super) fn keep(point: Interpolated, #[host] recipe: &Recipe) {
    let geometry = surface(point, recipe);
    let alpha = if host!(recipe.tests_alpha()) {
        base_color(point.color, bumped(geometry, point.local.w, recipe), recipe).a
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
) -> Vec4 {
    let geometry = surface(point, recipe);
    let at = bumped(geometry, point.local.w, recipe);
    let base = base_color(point.color, at, recipe);
    if host!(recipe.uses_keep()) {
        if !kept(base.a, geometry, recipe) {
            discard();
        }
    }

    let dark = host!(ColorPass::default());
    let lit = if host!(recipe.patches.model != Model::Basic && recipe.patches.owns(Slot::Output)) {
        // The slots that lighting reads run in any pass, since they may discard.
        let rgb = light(base.rgb, geometry.normal, at, recipe, host!(pass.unwrap_or(&dark)));
        if host!(pass.is_some()) { base.setRGB(rgb) } else { base }
    } else {
        base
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
    output
}

#[shader_item]
#[inline(always)]
pub(super) fn patched<T: Value>(own: T, at: Surface, #[host] patches: &PatchSet, #[host] slot: Slot) -> T {
    if host!(patches.steps(slot).next().is_none()) {
        return own;
    }
    let mut value = own;
    for step in host!(patches.steps(slot).map(|(_, step)| step.code.shader::<fn(T, Surface) -> T>())) {
        value = step(value, at);
    }
    value
}

#[shader_item]
#[inline(always)]
pub(super) fn patched_normal(own: Normal<World>, at: Surface, #[host] patches: &PatchSet) -> Normal<World> {
    // Imported WGSL is only taken at its word that it returns unit length.
    Normal::<World>::of_unit(unit_or(patched(own, at, patches, Slot::Normal).to_vec3(), at.normal.to_vec3()))
}

/// White where the material has no such map.
#[shader_item]
#[inline(always)]
fn texel(at: Surface, #[host] recipe: &Recipe, #[host] map: Map) -> Vec4 {
    match host!(recipe.map(map)) {
        Some(bound) => bound.texture.sample(if host!(bound.on_uv1) { at.uv1 } else { at.uv }),
        None => Vec4::ONE,
    }
}

#[shader_item]
#[inline(always)]
fn surface(point: Interpolated, #[host] recipe: &Recipe) -> Surface {
    let camera = host!(&INPUTS.camera);
    let outward = if host!(recipe.features.side != Side::Front) {
        select(-point.normal, point.normal, front_facing)
    } else {
        point.normal
    };
    let view = normalize(camera.eye.xyz - point.position * camera.eye.w);
    Surface {
        position: Position::<World>::new(point.position),
        local: Position::<Local>::new(point.local.xyz),
        normal: Normal::<World>::of_unit(unit_or(outward, view)),
        view: Normal::<World>::of_unit(view),
        uv: point.uvs.xy,
        uv1: point.uvs.zw,
        instance: point.instance,
        is_front: front_facing,
    }
}

#[shader_item]
#[inline(always)]
fn kept(alpha: f32, at: Surface, #[host] recipe: &Recipe) -> bool {
    let own = if host!(recipe.tests_alpha()) { alpha >= recipe.values.alpha_test } else { true };
    patched(own, at, host!(&recipe.patches), Slot::Keep)
}

#[shader_item]
#[inline(always)]
fn bumped(at: Surface, uv_change: f32, #[host] recipe: &Recipe) -> Surface {
    let own = if let Some(bound) = host!(recipe.map(Map::Normal)) {
        let bump = 2.0 * texel(at, recipe, Map::Normal).xyz - 1.0;
        let tilt = bump.xy * recipe.values.normal_scale * select(-1.0, 1.0, at.is_front) * sign(uv_change);
        // The slopes of the uvs on screen suit any mesh, however it is displaced.
        let normal = at.normal.to_vec3();
        let frame =
            cotangent_frame(normal, at.position.to_vec3(), if host!(bound.on_uv1) { at.uv1 } else { at.uv });
        let (right, up) = if let Some(moved) = host!(bound.texture.transform()) {
            // The chain rule. Up in a picture is towards a lower v.
            (frame[0] * moved[0].x - frame[1] * moved[1].x, frame[1] * moved[1].y - frame[0] * moved[0].y)
        } else {
            (frame[0], frame[1])
        };
        let lean = unit_or(right, Vec3::ZERO) * tilt.x + unit_or(up, Vec3::ZERO) * tilt.y;
        Normal::<World>::of_unit(unit_or(lean + normal * bump.z, normal))
    } else {
        at.normal
    };
    if host!(recipe.patches.steps(Slot::Normal).next().is_some()) {
        Surface { normal: patched_normal(own, at, host!(&recipe.patches)), ..at }
    } else if host!(recipe.map(Map::Normal).is_some()) {
        Surface { normal: own, ..at }
    } else {
        at
    }
}

#[shader_item]
#[inline(always)]
fn base_color(tint: Vec4, at: Surface, #[host] recipe: &Recipe) -> Vec4 {
    let own = if host!(recipe.patches.owns(Slot::Color)) {
        vec4(recipe.values.color, recipe.values.opacity) * tint * texel(at, recipe, Map::Color)
    } else {
        Vec4::ONE
    };
    patched(own, at, host!(&recipe.patches), Slot::Color)
}

#[shader_item]
#[inline(always)]
fn finish(base: Vec3, geometric: Normal<World>, at: Surface, #[host] recipe: &Recipe) -> Finish {
    let values = host!(&recipe.values);
    let roughness = if host!(recipe.patches.owns(Slot::Roughness)) {
        values.roughness * texel(at, recipe, Map::Roughness).g
    } else {
        1.0
    };
    let metalness = if host!(recipe.patches.owns(Slot::Metalness)) {
        values.metalness * texel(at, recipe, Map::Metalness).b
    } else {
        0.0
    };

    // A highlight thinner than a pixel would flicker, so curvature on screen counts as roughness.
    let camera = host!(&INPUTS.camera);
    let seen = camera.to_view * geometric.to_vec3();
    let turn = max(abs(dpdx(seen)), abs(dpdy(seen)));
    Finish {
        base,
        roughness: patched(roughness, at, host!(&recipe.patches), Slot::Roughness),
        metalness: saturate(patched(metalness, at, host!(&recipe.patches), Slot::Metalness)),
        curvature: max(max(turn.x, turn.y), turn.z),
    }
}

/// The light that leaves the surface towards the camera.
#[shader_item]
#[inline(always)]
fn light(
    base: Vec3,
    geometric: Normal<World>,
    at: Surface,
    #[host] recipe: &Recipe,
    #[host] pass: &ColorPass,
) -> Vec3 {
    let values = host!(&recipe.values);
    let ambient = host!(&INPUTS.ambient);
    let own = if host!(recipe.patches.owns(Slot::Emissive)) {
        values.emissive * texel(at, recipe, Map::Emissive).rgb
    } else {
        Vec3::ZERO
    };
    let emissive = patched(own, at, host!(&recipe.patches), Slot::Emissive);
    let (normal, view) = (at.normal.to_vec3(), at.view.to_vec3());
    match host!(recipe.patches.model) {
        Model::Basic | Model::Lambert => {
            emissive + brdf_lambert(base) * (ambient + lights::gather(|_: Vec3| Vec3::ONE, at, pass))
        }
        Model::Phong => {
            let diffuse = brdf_lambert(base);
            let reflect = |to_light: Vec3| {
                diffuse + reflectance::blinn_phong(normal, view, to_light, values.specular, values.shininess)
            };
            emissive + diffuse * ambient + lights::gather(reflect, at, pass)
        }
        Model::Standard => {
            let layer = reflectance::Standard::new(
                normal,
                view,
                finish(base, geometric, at, recipe),
                vec3(0.04),
                1.0,
            );
            emissive
                + layer.ambient * ambient
                + lights::gather(|to_light: Vec3| layer.reflect(to_light), at, pass)
        }
        Model::Physical => {
            let layers =
                reflectance::Physical::new(normal, view, finish(base, geometric, at, recipe), values);
            let direct = lights::gather(|to_light: Vec3| layers.reflect(to_light), at, pass);
            emissive + layers.ambient() * ambient + direct
        }
    }
}
