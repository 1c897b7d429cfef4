//! Gold and paint of five roughnesses, lit by an `.hdr` alone. The lower row has grooves in an occlusion map.
//!
//!     cargo run --example environment [-- OUT.png]

use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Environment, Mesh, Object, Scene, ToneMapping};
use tsl_runtime::viewer::Viewer;

pub fn scene(gpu: &Gpu) -> Result<Scene> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/lighting/sky.hdr");
    let sky = Environment::open(gpu, file)?.rotation(Quat::from_rotation_y(-0.6));

    let mut scene = Scene::new(Camera::perspective(0.6, 1.6, 0.1, 50.0).looking(13.0 * Vec3::Z, Vec3::ZERO));
    (scene.environment, scene.sky) = (Some(sky.clone()), Some(sky.intensity(0.5)));
    (scene.sky_blur, scene.tone_mapping) = (0.2, ToneMapping::Neutral);

    let grooves = Image::from_fn(1, 256, |_, y| Vec4::splat((y as f32 * 0.1).sin().abs().sqrt()))?;
    let gold = Material::standard().color(vec3(1.0, 0.77, 0.34)).metalness(1.0);
    let paint = Material::standard()
        .color(vec3(0.6, 0.05, 0.04))
        .map(Map::Occlusion, &Texture2d::from_linear(&grooves));
    let ball = Mesh::sphere(48)?;
    for (material, y) in [(gold, 1.2), (paint, -1.2)] {
        for step in [0.0, 1.0, 2.0, 3.0, 4.0] {
            let place = Mat4::from_translation(vec3(2.3 * (step - 2.0), y, 0.0));
            scene
                .objects
                .push(Object::new(&ball, &material.clone().roughness(0.2 * step).build()?).at(place));
        }
    }
    Ok(scene)
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
