//! What each slot of the fragment stage ends with: the material's own part, then its patches.

use super::Shading;
use crate::material::observer::ENDLESS;
use crate::material::recipe::Recipe;
use crate::material::{Map, PatchSet, Slot};
use crate::prelude::*;

/// What the physical model has beyond the standard one.
#[shader_item]
pub struct Layers {
    pub ior: f32,
    pub specular_intensity: f32,
    pub specular_color: Vec3,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub sheen: Vec3,
    pub sheen_roughness: f32,
    pub transmission: f32,
}

/// What light meets inside a material that transmits it.
#[shader_item]
pub struct Interior {
    pub thickness: f32,
    pub attenuation_color: Vec3,
    pub attenuation_distance: f32,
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

/// The same for a slot with a second context.
#[shader_item]
#[inline(always)]
pub(super) fn patched_light<L: Value>(
    own: Vec3,
    at: Surface,
    light: L,
    #[host] patches: &PatchSet,
    #[host] slot: Slot,
) -> Vec3 {
    if host!(patches.steps(slot).next().is_none()) {
        return own;
    }
    let mut value = if host!(patches.owns(slot)) { own } else { Vec3::ZERO };
    for step in host!(patches.steps(slot).map(|(_, step)| step.code.shader::<fn(Vec3, Surface, L) -> Vec3>()))
    {
        value = step(value, at, light);
    }
    value
}

/// What a slot ends with. It starts from `neutral` if the model lacks it, or a patch replaces it.
#[shader_item]
#[inline(always)]
pub(super) fn slot<T: Value>(
    own: T,
    neutral: T,
    at: Surface,
    #[host] recipe: &Recipe,
    #[host] slot: Slot,
) -> T {
    let patches = host!(&recipe.patches);
    patched(if host!(recipe.uses(slot) && patches.owns(slot)) { own } else { neutral }, at, patches, slot)
}

/// White where the material has no such map.
#[shader_item]
#[inline(always)]
pub(super) fn texel(at: Surface, #[host] recipe: &Recipe, #[host] map: Map) -> Vec4 {
    match host!(recipe.map(map)) {
        Some(bound) => bound.texture.sample(if host!(bound.on_uv1) { at.uv1 } else { at.uv }),
        None => Vec4::ONE,
    }
}

#[shader_item]
#[inline(always)]
pub(super) fn kept(alpha: f32, at: Surface, #[host] recipe: &Recipe) -> bool {
    let own = if host!(recipe.tests_alpha()) { alpha >= recipe.values.alpha_test } else { true };
    patched(own, at, host!(&recipe.patches), Slot::Keep)
}

#[shader_item]
#[inline(always)]
pub(super) fn base_color(tint: Vec4, at: Surface, #[host] recipe: &Recipe) -> Vec4 {
    let own = vec4(recipe.values.color, recipe.values.opacity) * tint * texel(at, recipe, Map::Color);
    slot(own, Vec4::ONE, at, recipe, Slot::Color)
}

#[shader_item]
#[inline(always)]
pub(super) fn shading(color: Vec4, at: Surface, #[host] recipe: &Recipe) -> Shading {
    let values = host!(&recipe.values);
    let roughness = values.roughness * texel(at, recipe, Map::Roughness).g;
    let metalness = values.metalness * texel(at, recipe, Map::Metalness).b;
    let emissive = values.emissive * texel(at, recipe, Map::Emissive).rgb;
    let occlusion = mix(1.0, texel(at, recipe, Map::Occlusion).r, values.occlusion_strength);
    Shading {
        normal: at.normal,
        color,
        roughness: slot(roughness, 1.0, at, recipe, Slot::Roughness),
        metalness: saturate(slot(metalness, 0.0, at, recipe, Slot::Metalness)),
        emissive: slot(emissive, Vec3::ZERO, at, recipe, Slot::Emissive),
        alpha_test: if host!(recipe.tests_alpha()) { Some(values.alpha_test) } else { None },
        occlusion: saturate(slot(occlusion, 1.0, at, recipe, Slot::Occlusion)),
    }
}

#[shader_item]
#[inline(always)]
pub(super) fn layers(at: Surface, #[host] recipe: &Recipe) -> Layers {
    let values = host!(&recipe.values);
    let intensity = values.specular_intensity * texel(at, recipe, Map::SpecularIntensity).a;
    let tint = values.specular_color * texel(at, recipe, Map::SpecularColor).rgb;
    let coat = values.clearcoat * texel(at, recipe, Map::Clearcoat).r;
    let coat_roughness = values.clearcoat_roughness * texel(at, recipe, Map::ClearcoatRoughness).g;
    let sheen = values.sheen * texel(at, recipe, Map::Sheen).rgb;
    let sheen_roughness = values.sheen_roughness * texel(at, recipe, Map::SheenRoughness).a;
    let transmission = values.transmission * texel(at, recipe, Map::Transmission).r;
    Layers {
        ior: slot(values.ior, 1.5, at, recipe, Slot::Ior),
        specular_intensity: slot(intensity, 1.0, at, recipe, Slot::SpecularIntensity),
        specular_color: slot(tint, Vec3::ONE, at, recipe, Slot::SpecularColor),
        clearcoat: slot(coat, 0.0, at, recipe, Slot::Clearcoat),
        clearcoat_roughness: slot(coat_roughness, 0.0, at, recipe, Slot::ClearcoatRoughness),
        sheen: slot(sheen, Vec3::ZERO, at, recipe, Slot::Sheen),
        sheen_roughness: slot(sheen_roughness, 1.0, at, recipe, Slot::SheenRoughness),
        transmission: saturate(slot(transmission, 0.0, at, recipe, Slot::Transmission)),
    }
}

#[shader_item]
#[inline(always)]
pub(super) fn interior(at: Surface, #[host] recipe: &Recipe) -> Interior {
    let values = host!(&recipe.values);
    let thickness = values.thickness * texel(at, recipe, Map::Thickness).g;
    let distance = min(values.attenuation_distance, ENDLESS);
    Interior {
        thickness: slot(thickness, 0.0, at, recipe, Slot::Thickness),
        attenuation_color: slot(values.attenuation_color, Vec3::ONE, at, recipe, Slot::AttenuationColor),
        attenuation_distance: slot(distance, ENDLESS, at, recipe, Slot::AttenuationDistance),
    }
}
