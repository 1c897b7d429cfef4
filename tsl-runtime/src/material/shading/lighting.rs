//! The material's own part of `output`: each model's reflection of the lights, through `light` and `indirect`.

use super::inputs::INPUTS;
use super::lights::Beam;
use super::lights::indirect::{Around, irradiance, reaching};
use super::reflectance::{self, Finish};
use super::values::{interior, layers, patched_light, slot};
use super::{ColorPass, Shading, lights, transmission};
use crate::material::recipe::Recipe;
use crate::material::{DirectLight, IndirectLight, Model, Slot};
use crate::prelude::*;

/// The light that leaves the surface towards the camera. `geometric` is the normal before the slot `normal`.
#[shader_item]
#[inline(always)]
pub(super) fn light(
    geometric: Normal<World>,
    at: Surface,
    shading: Shading,
    #[host] recipe: &Recipe,
    #[host] pass: &ColorPass,
) -> Vec3 {
    let (normal, view) = (at.normal.to_vec3(), at.view.to_vec3());
    let diffuse = brdf_lambert(shading.color.rgb);
    let around = host!(Around::new(pass.lights, recipe));
    let irradiance = irradiance(normal, around.setup);
    let matte =
        || (diffuse * irradiance * reaching(shading.occlusion, shading.color.rgb, around), Vec3::ZERO);
    let reflected = match host!(recipe.patches.model) {
        Model::Basic | Model::Lambert => {
            direct(|_: Vec3| diffuse, at, shading, recipe, pass)
                + indirect(matte(), irradiance, at, shading, recipe)
        }
        Model::Phong => {
            let specular = slot(recipe.values.specular, vec3(0.04), at, recipe, Slot::Specular);
            let shininess = slot(recipe.values.shininess, 30.0, at, recipe, Slot::Shininess);
            let reflect = |to_light: Vec3| {
                diffuse + reflectance::blinn_phong(normal, view, to_light, specular, shininess)
            };
            direct(reflect, at, shading, recipe, pass) + indirect(matte(), irradiance, at, shading, recipe)
        }
        Model::Standard => {
            let layer = reflectance::Standard::new(normal, view, finish(shading, geometric), vec3(0.04), 1.0);
            direct(|to_light: Vec3| layer.reflect(to_light), at, shading, recipe, pass)
                + indirect(
                    layer.indirect(irradiance, shading.occlusion, around),
                    irradiance,
                    at,
                    shading,
                    recipe,
                )
        }
        Model::Physical => {
            let values = layers(at, recipe);
            let layers = reflectance::Physical::new(normal, view, finish(shading, geometric), values);
            let parts = layers.indirect(irradiance, shading.occlusion, around);
            let reflected = direct(|to_light: Vec3| layers.reflect(to_light), at, shading, recipe, pass)
                + indirect(parts, irradiance, at, shading, recipe);
            if host!(recipe.transmits) {
                let through =
                    transmission::refracted(at, values.ior, layers.roughness(), interior(at, recipe));
                reflected + layers.transmitted() * through
            } else {
                reflected
            }
        }
    };
    shading.emissive + reflected
}

/// The sum of the slot `light` over the direct lights. `reflect` is the model's reflectance for the way to one.
#[shader_item]
#[inline(always)]
fn direct(
    reflect: impl Fn(Vec3) -> Vec3,
    at: Surface,
    shading: Shading,
    #[host] recipe: &Recipe,
    #[host] pass: &ColorPass,
) -> Vec3 {
    let each = |beam: Beam| {
        let Beam { direction: to_light, color, shadow, index } = beam;
        let own = color * (shadow * saturate(dot(at.normal.to_vec3(), to_light))) * reflect(to_light);
        let light =
            DirectLight { direction: Normal::<World>::of_unit(to_light), color, shadow, index, shading };
        patched_light(own, at, light, host!(&recipe.patches), Slot::Light)
    };
    lights::gather(each, at, pass.lights)
}

/// The slot `indirect`, for a model that scatters and mirrors these `parts` of the light from all around.
#[shader_item]
#[inline(always)]
fn indirect(
    parts: (Vec3, Vec3),
    irradiance: Vec3,
    at: Surface,
    shading: Shading,
    #[host] recipe: &Recipe,
) -> Vec3 {
    let light = IndirectLight { irradiance, diffuse: parts.0, specular: parts.1, shading };
    patched_light(light.diffuse + light.specular, at, light, host!(&recipe.patches), Slot::Indirect)
}

#[shader_item]
#[inline(always)]
fn finish(shading: Shading, geometric: Normal<World>) -> Finish {
    // A highlight thinner than a pixel would flicker, so curvature on screen counts as roughness.
    let camera = host!(&INPUTS.camera);
    let seen = camera.to_view * geometric.to_vec3();
    let turn = max(abs(dpdx(seen)), abs(dpdy(seen)));
    Finish {
        base: shading.color.rgb,
        roughness: shading.roughness,
        metalness: shading.metalness,
        curvature: max(max(turn.x, turn.y), turn.z),
    }
}
