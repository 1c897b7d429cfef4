//! Deferred shading: materials write their colours and normals, and one pass lights the picture with 64 lamps.
//!
//!     cargo run --example deferred [-- OUT.png]

use std::f32::consts::TAU;

use tsl_runtime::Result;
use tsl_runtime::material::{ExtraOutput, Shading};
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Instances, Mesh, Object, Renderer, Scene};
use tsl_runtime::viewer::{Frame, Viewer};

const LAMPS: u32 = 64;

fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let spot = |index: i32| vec3((index % 9 - 4) as f32, 0.0, (index / 9 - 4) as f32);
    let places = (0..81)
        .map(|index| (Mat4::from_translation(spot(index)) * Mat4::from_scale(Vec3::splat(0.3))).into());
    let floor = Mat4::from_translation(-20.3 * Vec3::Y) * Mat4::from_scale(Vec3::splat(20.0));
    let mut scene = Scene::new(Camera::perspective(0.7, 1.0, 0.1, 50.0));
    scene.objects = vec![
        Object::new(&Mesh::sphere(16)?, &Material::lambert().build()?)
            .instanced(&Instances::new(&Vec::from_iter(places))),
        Object::new(&Mesh::cube(1)?, &Material::lambert().color(Vec3::splat(0.4)).build()?).at(floor),
    ];

    let albedo = ExtraOutput::new("albedo", shader!(|_: Surface, own: Shading| own.color.rgb));
    let normals = ExtraOutput::normal();
    let mut renderer = Renderer::new(gpu).with_output(&albedo).with_output(&normals);
    let (depth, camera, time) =
        (renderer.depth(), Uniform::new(scene.camera.observer()?), Uniform::new(0.0_f32));
    let light = shader!(|uv: Vec2| {
        let point = camera.unproject(uv, depth.sample(uv)).to_vec3();
        let normal = host!(normals.texture()).sample(uv).xyz;
        let mut sum = Vec3::ZERO;
        for lamp in 0..LAMPS {
            let turn = TAU * hash(lamp) + 0.3 * time;
            let ring = 5.0 * sqrt(lamp as f32 / LAMPS as f32);
            let way = vec3(ring * cos(turn), 0.45, ring * sin(turn)) - point;
            let color = pow2(0.5 + 0.5 * cos(lamp as f32 + vec3(0.0, 2.0, 4.0)));
            sum += 0.2 * color * saturate(dot(normal, normalize(way))) / dot(way, way);
        }
        vec4(neutral_tone_mapping(sum * host!(albedo.texture()).sample(uv).rgb, 1.0), 1.0)
    });

    Ok(move |frame: Frame| {
        let lens = Camera::perspective(0.7, frame.aspect(), 0.1, 50.0);
        scene.camera = frame.orbit(lens.looking(vec3(3.0, 4.5, 7.0), Vec3::ZERO), Vec3::ZERO);
        camera.set(scene.camera.observer()?);
        time.set(frame.seconds);
        renderer.render_into(frame.encoder, &frame.target.view(frame.gpu)?, &scene)?;
        frame.gpu.fill(frame.encoder, frame.target, &light)
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
