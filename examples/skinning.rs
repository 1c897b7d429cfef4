//! Tentacles: one skinned cone, in one draw, with a pose for each instance.
//!
//!     cargo run --example skinning [-- OUT.png]

use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Instances, Light, Mesh, Object, Pose, Renderer, Scene, Shadow};
use tsl_runtime::viewer::{Frame, Viewer};

const BONES: u16 = 12;
const TENTACLES: usize = 7;

/// Each bone turns all that lies above it.
fn waving(phase: f32) -> Result<Pose> {
    let mut so_far = Mat4::IDENTITY;
    let joints = (0..=BONES).map(|bone| {
        let along = f32::from(bone) / f32::from(BONES);
        let (pivot, turn) =
            ((2.0 * along - 1.0) * Vec3::Y, Quat::from_rotation_z(0.5 * along * (phase - 5.0 * along).sin()));
        so_far *= Mat4::from_rotation_translation(turn, pivot - turn * pivot);
        so_far * Mat4::from_scale(vec3(0.16, 1.0, 0.16))
    });
    Pose::new(&Vec::from_iter(joints), &[])
}

pub fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let cone = Mesh::cone(24)?;
    let between_two_bones = |position: Vec3| {
        let along = 0.5 * (position.y + 1.0) * f32::from(BONES);
        ([along as u16, along as u16 + 1, 0, 0], vec4(1.0 - along.fract(), along.fract(), 0.0, 0.0))
    };
    let (joints, weights): (Vec<_>, Vec<_>) = cone.positions()?.into_iter().map(between_two_bones).unzip();
    let ring = Vec::from_iter((0..TENTACLES).map(|nth| {
        (Mat4::from_rotation_y(0.9 * nth as f32) * Mat4::from_translation(vec3(0.7, 1.0, 0.0))).into()
    }));
    let skin = Material::standard().color(vec3(0.7, 0.12, 0.25)).roughness(0.35).build()?;
    let floor = Mat4::from_scale(vec3(2.5, 0.05, 2.5));

    let lens =
        |aspect| Camera::perspective(0.6, aspect, 0.1, 30.0).looking(vec3(0.0, 2.5, 5.0), 0.8 * Vec3::Y);
    let mut scene = Scene::new(lens(1.0));
    scene.objects = vec![
        Object::new(&cone.with_skin(&joints, &weights)?, &skin).instanced(&Instances::new(&ring)),
        Object::new(&Mesh::cylinder(32)?, &Material::lambert().color(Vec3::splat(0.4)).build()?).at(floor),
    ];
    let sun = Light::directional(vec3(3.0, 5.0, 3.0), Vec3::ZERO, Vec3::splat(3.0));
    scene.lights = vec![sun.shadow(Shadow::default().width(6.0)), Light::ambient(Vec3::splat(0.6))];

    let mut renderer = Renderer::new(gpu).antialiased();
    Ok(move |frame: Frame| {
        let poses = (0..TENTACLES).map(|nth| waving(2.0 * frame.seconds + nth as f32));
        scene.objects[0].pose = Some(Pose::per_instance(&poses.collect::<Result<Vec<_>>>()?)?);
        scene.camera = frame.orbit(lens(frame.aspect()), 0.8 * Vec3::Y);
        renderer.render_into(frame.encoder, &frame.target.view(frame.gpu)?, &scene)
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
