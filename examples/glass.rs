//! Clear, frosted and coloured glass.
//!
//!     cargo run --example glass [-- OUT.png]

use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Scene, ToneMapping};
use tsl_runtime::{Result, viewer};

fn main() -> Result<()> {
    let glass = Material::physical().transmission(1.0).ior(1.5).thickness(1.0).roughness(0.05);
    let kinds = [
        glass.clone(),
        glass.clone().roughness(0.35),
        glass.attenuation_color(vec3(0.9, 0.35, 0.05)).attenuation_distance(1.0),
    ];
    let tiles = Patch::new("tiles").color(shader!(|_: Vec4, at: Surface| {
        vec4(mix(vec3(0.05, 0.15, 0.3), Vec3::splat(0.8), checker(24.0 * at.uv)), 1.0)
    }));

    let mut scene = Scene::new(Camera::perspective(0.6, 1.6, 0.1, 50.0).looking(8.0 * Vec3::Z, Vec3::ZERO));
    scene.tone_mapping = ToneMapping::Neutral;
    scene.lights.push(Light::directional(vec3(2.0, 3.0, 4.0), Vec3::ZERO, Vec3::splat(3.0)));
    let behind = Mat4::from_translation(-2.0 * Vec3::Z) * Mat4::from_scale(Vec3::splat(7.0));
    scene.objects.push(Object::new(&Mesh::plane(1)?, &Material::basic().patch(tiles).build()?).at(behind));
    let ball = Mesh::sphere(48)?;
    for (kind, x) in kinds.into_iter().zip([-2.3, 0.0, 2.3]) {
        scene.objects.push(Object::new(&ball, &kind.build()?).at(Mat4::from_translation(x * Vec3::X)));
    }
    viewer::show(&scene)
}
