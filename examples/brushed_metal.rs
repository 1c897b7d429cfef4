//! A reflection of your own: a highlight that stretches across the grooves of brushed metal.
//!
//!     cargo run --example brushed_metal [-- OUT.png]

use std::f32::consts::PI;

use tsl_runtime::material::{DirectLight, IndirectLight};
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Scene, ToneMapping};
use tsl_runtime::{Result, viewer};

fn main() -> Result<()> {
    // The roughness along the grooves, and across them.
    let spread = Uniform::new(vec2(0.08, 0.5));
    let brushed = Patch::new("brushed")
        // Gregory Ward, "Measuring and Modeling Anisotropic Reflection" (1992).
        .replace_light(shader!(|_: Vec3, at: Surface, light: DirectLight| {
            let half = normalize(light.direction + at.view);
            let slope = vec2(half.dot(at.tangent), half.dot(at.bitangent))
                / (spread * max(half.dot(at.normal), 1e-3));
            let lobe = exp(-dot(slope, slope)) / (4.0 * PI * spread.x * spread.y);
            let slant = sqrt(saturate(at.normal.dot(light.direction)) / max(at.normal.dot(at.view), 0.05));
            light.color * light.shadow * light.shading.color.rgb * lobe * slant
        }))
        // The grooves show in the light from all around.
        .indirect(shader!(|light: Vec3, at: Surface, _: IndirectLight| {
            light * (0.8 + 0.3 * mx_noise_float(vec2(0.5, 300.0 * at.uv.y)))
        }));
    let brass = Material::standard().color(vec3(0.9, 0.6, 0.25)).metalness(1.0).roughness(0.3);

    let mut scene =
        Scene::new(Camera::perspective(0.5, 1.6, 0.1, 50.0).looking(vec3(0.0, 1.5, 6.0), Vec3::ZERO));
    scene.tone_mapping = ToneMapping::Neutral;
    scene.lights.push(Light::directional(vec3(2.0, 2.0, 3.0), Vec3::ZERO, Vec3::splat(0.8)));
    scene.lights.push(Light::point(vec3(-3.0, 0.0, 2.0), vec3(2.0, 4.0, 9.0)));
    scene.lights.push(Light::ambient(Vec3::splat(0.4)));
    let ball = Mesh::sphere(48)?.with_tangents_from_uvs()?;
    for (material, x) in [(brass.clone(), -1.1), (brass.patch(brushed), 1.1)] {
        scene.objects.push(Object::new(&ball, &material.build()?).at(Mat4::from_translation(x * Vec3::X)));
    }
    viewer::show(&scene)
}
