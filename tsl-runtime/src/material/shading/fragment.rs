//! The fragment stage: each slot's own part, then its patches.

use super::inputs::INPUTS;
use super::reflectance::{self, Finish};
use super::tone::tone_map;
use super::vertex::Interpolated;
use super::{ColorPass, lights};
use crate::material::patch::Slot;
use crate::material::recipe::Recipe;
use crate::material::{Map, Model};
use crate::prelude::*;

shader! {
    /// The fragment shader of colour passes.
    #[inline(always)]
    pub(super) fn shade(point: Interpolated, #[host] recipe: &Recipe, #[host] pass: &ColorPass) -> Vec4 {
        let geometry = surface(point, recipe);
        let at = bumped(geometry, recipe);
        let base = base_color(point.color, at, recipe);
        if host!(recipe.discards()) {
            if !kept(base.a, geometry, recipe) { discard(); }
        }

        let is_lit = host!(recipe.model != Model::Basic && recipe.owns(Slot::Output));
        let lit = if host!(is_lit) { base.setRGB(light(base.rgb, geometry.normal, at, recipe, pass)) } else { base };
        let output = patched(lit, at, recipe, Slot::Output);

        let exposure = host!(&INPUTS.exposure);
        let shown = tone_map(output.rgb, exposure, pass.tone_mapping);
        let stored = if host!(pass.encodes_srgb) { srgb_transfer_oetf(saturate(shown)) } else { shown };
        vec4(stored, if host!(recipe.features.blend) { saturate(output.a) } else { 1.0 })
    }

    /// The fragment shader of shadow and depth passes.
    #[inline(always)]
    pub(super) fn cut(point: Interpolated, #[host] recipe: &Recipe) {
        let geometry = surface(point, recipe);
        let alpha = if host!(recipe.tests_alpha()) { base_color(point.color, bumped(geometry, recipe), recipe).a } else { 1.0 };
        if !kept(alpha, geometry, recipe) { discard(); }
    }

    #[inline(always)]
    fn patched<T: Value>(own: T, at: Surface, #[host] recipe: &Recipe, #[host] slot: Slot) -> T {
        if host!(recipe.steps(slot).next().is_none()) { return own; }
        let mut value = own;
        for step in host!(recipe.steps(slot).map(|(_, step)| step.code.shader::<fn(T, Surface) -> T>())) {
            value = step(value, at);
        }
        value
    }

    /// White where the material has no such map.
    #[inline(always)]
    fn texel(at: Surface, #[host] recipe: &Recipe, #[host] map: Map) -> Vec4 {
        match host!(recipe.map(map)) {
            Some(bound) => bound.texture.sample(if host!(bound.on_uv1) { at.uv1 } else { at.uv }),
            None => Vec4::ONE,
        }
    }

    #[inline(always)]
    fn surface(point: Interpolated, #[host] recipe: &Recipe) -> Surface {
        let camera = host!(&INPUTS.camera);
        let outward = if host!(recipe.features.double_sided) { select(-point.normal, point.normal, front_facing) } else { point.normal };
        Surface {
            position: Position::<World>::new(point.position),
            local: Position::<Local>::new(point.local),
            normal: Normal::<World>::new(outward),
            view: Normal::<World>::new(camera.eye.xyz - point.position * camera.eye.w),
            uv: point.uvs.xy,
            uv1: point.uvs.zw,
            instance: point.instance,
            is_front: front_facing,
        }
    }

    #[inline(always)]
    fn kept(alpha: f32, at: Surface, #[host] recipe: &Recipe) -> bool {
        let own = if host!(recipe.tests_alpha()) { alpha >= recipe.values.alpha_test } else { true };
        patched(own, at, recipe, Slot::Keep)
    }

    #[inline(always)]
    fn bumped(at: Surface, #[host] recipe: &Recipe) -> Surface {
        let own = if let Some(bound) = host!(recipe.map(Map::Normal)) {
            let bump = 2.0 * texel(at, recipe, Map::Normal).xyz - 1.0;
            let tilt = bump.xy * recipe.values.normal_scale * select(-1.0, 1.0, at.is_front);
            from_tangent_space(vec3(tilt, bump.z), at, if host!(bound.on_uv1) { at.uv1 } else { at.uv })
        } else {
            at.normal
        };
        if host!(recipe.steps(Slot::Normal).next().is_some()) {
            // Imported WGSL is only taken at its word that it returns unit length.
            Surface { normal: Normal::<World>::new(patched(own, at, recipe, Slot::Normal).to_vec3()), ..at }
        } else if host!(recipe.map(Map::Normal).is_some()) {
            Surface { normal: own, ..at }
        } else {
            at
        }
    }

    /// Takes the tangents from the slopes of the uvs on screen, so that they suit any mesh, however it
    /// is displaced (Schüler, "Normal Mapping Without Precomputed Tangents").
    fn from_tangent_space(bump: Vec3, at: Surface, uv: Vec2) -> Normal<World> {
        let (normal, position) = (at.normal.to_vec3(), at.position.to_vec3());
        let (right, down) = (dpdx(position), dpdy(position));
        let duals = Mat2x3::from_cols(cross(down, normal), cross(normal, right)) * sign(dot(cross(right, down), normal));
        let along_u = duals * vec2(dpdx(uv.x), dpdy(uv.x));
        let along_v = duals * vec2(dpdx(uv.y), dpdy(uv.y));
        let unit = |v: Vec3| v * inverse_sqrt(max(dot(v, v), 1e-36));
        // Up in a picture is towards a lower v.
        Normal::<World>::new(unit(along_u) * bump.x - unit(along_v) * bump.y + normal * bump.z)
    }

    #[inline(always)]
    fn base_color(tint: Vec4, at: Surface, #[host] recipe: &Recipe) -> Vec4 {
        let own = if host!(recipe.owns(Slot::Color)) {
            vec4(recipe.values.color, recipe.values.opacity) * tint * texel(at, recipe, Map::Color)
        } else {
            Vec4::ONE
        };
        patched(own, at, recipe, Slot::Color)
    }

    #[inline(always)]
    fn finish(base: Vec3, geometric: Normal<World>, at: Surface, #[host] recipe: &Recipe) -> Finish {
        let values = host!(&recipe.values);
        let roughness = if host!(recipe.owns(Slot::Roughness)) { values.roughness * texel(at, recipe, Map::Roughness).g } else { 1.0 };
        let metalness = if host!(recipe.owns(Slot::Metalness)) { values.metalness * texel(at, recipe, Map::Metalness).b } else { 0.0 };

        // A highlight thinner than a pixel would flicker, so curvature on screen counts as roughness.
        let camera = host!(&INPUTS.camera);
        let seen = camera.to_view * geometric.to_vec3();
        let turn = max(abs(dpdx(seen)), abs(dpdy(seen)));
        Finish {
            base,
            roughness: patched(roughness, at, recipe, Slot::Roughness),
            metalness: saturate(patched(metalness, at, recipe, Slot::Metalness)),
            curvature: max(max(turn.x, turn.y), turn.z),
        }
    }

    /// The light that leaves the surface towards the camera.
    #[inline(always)]
    fn light(base: Vec3, geometric: Normal<World>, at: Surface, #[host] recipe: &Recipe, #[host] pass: &ColorPass) -> Vec3 {
        let values = host!(&recipe.values);
        let ambient = host!(&INPUTS.ambient);
        let own = if host!(recipe.owns(Slot::Emissive)) { values.emissive * texel(at, recipe, Map::Emissive).rgb } else { Vec3::ZERO };
        let emissive = patched(own, at, recipe, Slot::Emissive);
        let (normal, view) = (at.normal.to_vec3(), at.view.to_vec3());
        match host!(recipe.model) {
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
                let layer = reflectance::Standard::new(normal, view, finish(base, geometric, at, recipe), vec3(0.04), 1.0);
                emissive + layer.ambient * ambient + lights::gather(|to_light: Vec3| layer.reflect(to_light), at, pass)
            }
            Model::Physical => {
                let layers = reflectance::Physical::new(normal, view, finish(base, geometric, at, recipe), values);
                let direct = lights::gather(|to_light: Vec3| layers.reflect(to_light), at, pass);
                emissive + layers.ambient() * ambient + direct
            }
        }
    }
}
