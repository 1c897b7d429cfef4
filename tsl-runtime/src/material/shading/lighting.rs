//! The material's own part of `output`: each model's reflection of the lights, through `light` and `indirect`.

use super::inputs::INPUTS;
use super::lights::gather;
use super::lights::indirect::{Around, irradiance, reaching};
use super::reflectance::{self, Finish};
use super::values::{interior, number, patched_light, shading, slot};
use super::{ColorPass, Shading, transmission};
use crate::material::recipe::Recipe;
use crate::material::{IndirectLight, Model, Slot};
use crate::prelude::*;

/// The light that leaves the surface towards the camera, and what the slots before it ended with. `geometric` is the
/// normal before the slot `normal`.
#[shader_item]
#[inline(always)]
pub(super) fn light(
    color: Vec4,
    geometric: Normal<World>,
    at: Surface,
    #[host] recipe: &Recipe,
    #[host] pass: &ColorPass,
) -> (Vec3, Shading) {
    let (roughness, metalness, emissive, occlusion, shading) = shading(color, at, recipe);
    let (normal, view) = (at.normal.to_vec3(), at.view.to_vec3());
    let patches = host!(&recipe.patches);
    let around = host!(Around::new(pass.lights, recipe));
    let (irradiance, matte) = irradiance(normal, around.setup);
    let (direct, scattered, mirrored) = match host!(patches.model) {
        Model::Basic | Model::Lambert | Model::Phong => {
            let diffuse = brdf_lambert(color.rgb);
            let direct = if host!(patches.model == Model::Phong) {
                let specular = slot(recipe.values.specular, vec3(0.04), at, recipe, Slot::Specular);
                let shininess = slot(recipe.values.shininess, 30.0, at, recipe, Slot::Shininess);
                let reflect = |to_light: Vec3| {
                    diffuse + reflectance::blinn_phong(normal, view, to_light, specular, shininess)
                };
                gather(reflect, at, shading, patches, pass.lights)
            } else {
                gather(|_: Vec3| diffuse, at, shading, patches, pass.lights)
            };
            (direct, reaching(diffuse * irradiance, occlusion, color.rgb, around), Vec3::ZERO)
        }
        Model::Standard => {
            let finish = Finish { base: color.rgb, roughness, metalness, curvature: curvature(geometric) };
            let layer = reflectance::Standard::new(normal, view, finish, vec3(0.04), 1.0);
            let (scattered, mirrored) = layer.indirect(irradiance, matte, occlusion, around);
            (
                gather(|to_light: Vec3| layer.reflect(to_light), at, shading, patches, pass.lights),
                scattered,
                mirrored,
            )
        }
        Model::Physical => {
            let finish = Finish { base: color.rgb, roughness, metalness, curvature: curvature(geometric) };
            let ior = slot(recipe.values.ior, 1.5, at, recipe, Slot::Ior);
            let solid = reflectance::Physical::new(finish, ior, at, recipe);
            let (layers, through) = if host!(recipe.transmits) {
                let share = saturate(number(recipe.values.transmission, 0.0, at, recipe, Map::Transmission));
                let behind = transmission::refracted(at, ior, solid.roughness(), interior(at, recipe));
                (
                    solid.clear_by(share),
                    behind * color.rgb * ((1.0 - metalness) * share) * solid.transmitted(),
                )
            } else {
                (solid, Vec3::ZERO)
            };
            let (scattered, mirrored) = layers.indirect(irradiance, matte, occlusion, around);
            let direct = gather(|to_light: Vec3| layers.reflect(to_light), at, shading, patches, pass.lights);
            (if host!(recipe.transmits) { direct + through } else { direct }, scattered, mirrored)
        }
    };
    let own = if host!(patches.model.has(Slot::Roughness)) { scattered + mirrored } else { scattered };
    let indirect = IndirectLight { irradiance, diffuse: scattered, specular: mirrored, shading };
    (emissive + direct + patched_light(own, at, indirect, patches, Slot::Indirect), shading)
}

/// How far the normal turns within a pixel. A highlight thinner than one would flicker, so that counts as roughness.
#[shader_item]
#[inline(always)]
fn curvature(geometric: Normal<World>) -> f32 {
    let camera = host!(&INPUTS.camera);
    let seen = camera.to_view * geometric.to_vec3();
    let turn = max(abs(dpdx(seen)), abs(dpdy(seen)));
    max(max(turn.x, turn.y), turn.z)
}
