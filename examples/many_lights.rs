//! Fireflies come out one by one, up to 128. Lights are data, so no new one builds a pipeline.
//!
//!     cargo run --example many_lights [-- OUT.png]

use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Renderer, Scene, ToneMapping};
use tsl_runtime::viewer::{Frame, Viewer};

fn firefly(index: usize, seconds: f32) -> Light {
    let (angle, reach) = (2.4 * index as f32 + 0.2 * seconds, 0.5 * (index as f32 + 1.0).sqrt());
    let color = 0.25 + 0.25 * (angle + vec3(0.0, 2.1, 4.2)).cos();
    Light::point(vec3(reach * angle.cos(), 0.35, reach * angle.sin()), color).falloff(2.0, 2.0)
}

pub fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let (stone, mut renderer) = (Material::standard().roughness(0.35).build()?, Renderer::new(gpu));
    let mut scene = Scene::new(Camera::perspective(0.7, 1.0, 0.1, 50.0));
    scene.tone_mapping = ToneMapping::Neutral;
    scene.objects = vec![
        Object::new(&Mesh::cube(1)?, &stone).at(Mat4::from_scale(vec3(9.0, 0.01, 9.0))),
        Object::new(&Mesh::sphere(32)?, &stone).at(Mat4::from_translation(1.5 * Vec3::Y)),
    ];
    Ok(move |frame: Frame| {
        let camera =
            Camera::perspective(0.7, frame.aspect(), 0.1, 50.0).looking(vec3(0.0, 6.0, 11.0), Vec3::ZERO);
        let count = (40 + (8.0 * frame.seconds) as usize).min(128);
        scene.camera = frame.orbit(camera, Vec3::ZERO);
        scene.lights = (0..count).map(|index| firefly(index, frame.seconds)).collect();
        scene.lights.push(Light::ambient(vec3(0.1, 0.12, 0.2)));
        renderer.render_into(frame.encoder, &frame.target.view(frame.gpu)?, &scene)
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
