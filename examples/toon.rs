//! Two looks that ship as ordinary patches: toon shading, with two tones or a ramp, and a matcap.
//!
//!     cargo run --example toon [-- OUT.png]

use tsl_runtime::material::patches::{Matcap, Toon};
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Scene};
use tsl_runtime::{Result, viewer};

fn main() -> Result<()> {
    let two_tones = Toon::default();
    two_tones.shade.set(0.25);
    let steps = Image::from_fn(5, 1, |x, _| Vec4::splat((x as f32 / 4.0).powi(3)))?;
    let ramp = Texture2d::from_linear(&steps).with_sampler(Sampler::NEAREST);
    // A matcap is a picture of a lit ball. This one is jade, with a window at the upper left.
    let jade = Image::from_fn(128, 128, |x, y| {
        let place = vec2(x as f32, y as f32) / 64.0 - 1.0;
        let window = (1.0 - 3.5 * place.distance(vec2(-0.35, -0.45))).max(0.0);
        (vec3(0.03, 0.3, 0.15) * (0.4 + 2.0 * place.length_squared().powi(2)) + window).extend(1.0)
    })?;
    let materials = [
        Material::lambert().color(vec3(0.9, 0.3, 0.1)).patch(two_tones.patch()),
        Material::lambert().color(vec3(0.2, 0.4, 0.9)).patch(Toon::with_ramp(&ramp).patch()),
        Material::basic().patch(Matcap::new(&Texture2d::from_linear(&jade)).patch()),
    ];

    let mut scene = Scene::new(Camera::perspective(0.6, 1.6, 0.1, 50.0).looking(8.0 * Vec3::Z, Vec3::ZERO));
    scene.background = vec4(0.75, 0.7, 0.6, 1.0);
    scene.lights.push(Light::directional(vec3(-2.0, 3.0, 3.0), Vec3::ZERO, Vec3::splat(2.6)));
    scene.lights.push(Light::ambient(Vec3::splat(0.4)));
    let ring = Mesh::torus(48, 0.38)?;
    for (material, x) in materials.into_iter().zip([-2.3, 0.0, 2.3]) {
        let place = Mat4::from_rotation_translation(Quat::from_rotation_x(0.8), x * Vec3::X);
        scene.objects.push(Object::new(&ring, &material.build()?).at(place));
    }
    viewer::show(&scene)
}
