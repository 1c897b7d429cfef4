//! A sphere that morphs into a cube and into a spindle. Its normals follow by themselves.
//!
//!     cargo run --example morph [-- OUT.png]

use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, MorphTarget, Object, Pose, Renderer, Scene};
use tsl_runtime::viewer::{Frame, Viewer};

pub fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let sphere = Mesh::sphere(64)?;
    let positions = sphere.positions()?;
    let offsets =
        |shape: fn(Vec3) -> Vec3| Vec::from_iter(positions.iter().map(|&point| shape(point) - point));
    let cube = offsets(|point| 0.8 * point / point.abs().powf(12.0).element_sum().powf(1.0 / 12.0));
    let spindle = offsets(|point| point * vec3(1.1 - point.y.abs(), 1.4, 1.1 - point.y.abs()));
    let mesh = sphere.with_morph_targets(&[MorphTarget::new(&cube), MorphTarget::new(&spindle)])?;

    let lens = |aspect| Camera::perspective(0.6, aspect, 0.1, 30.0).looking(vec3(3.0, 2.0, 4.0), Vec3::ZERO);
    let mut scene = Scene::new(lens(1.0));
    let jade = Material::standard().color(vec3(0.1, 0.55, 0.35)).roughness(0.3).build()?;
    scene.objects.push(Object::new(&mesh, &jade));
    scene.lights.push(Light::directional(vec3(1.0, 4.0, 3.0), Vec3::ZERO, Vec3::splat(3.0)));
    scene.lights.push(Light::ambient(Vec3::splat(0.5)));

    let mut renderer = Renderer::new(gpu).antialiased();
    Ok(move |frame: Frame| {
        let wave = frame.seconds.sin();
        scene.objects[0].pose = Some(Pose::new(&[], &[wave.max(0.0), (-wave).max(0.0)])?);
        scene.camera = frame.orbit(lens(frame.aspect()), Vec3::ZERO);
        renderer.render_into(frame.encoder, &frame.target.view(frame.gpu)?, &scene)
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
