//! A glTF model twice: as its file has it, and with snow and a wobble patched into each material. Its first
//! animation plays in a loop.
//!
//!     cargo run --release --example gltf_model [-- [MODEL.gltf | MODEL.glb] [OUT.png]]
//!
//! `toadstools.glb` was made for this example.

use std::f32::consts::FRAC_PI_2;
use std::ffi::OsString;
use std::path::Path;

use tsl_runtime::Result;
use tsl_runtime::gltf::Gltf;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Renderer, Scene, Shadow, ToneMapping};
use tsl_runtime::viewer::{Frame, Viewer};

pub const TOADSTOOLS: &[u8] = include_bytes!("toadstools.glb");

/// Settles on what faces up, over whatever maps the material has.
fn snow() -> Patch {
    let cover = shader!(|at: Surface| {
        let drift = mx_fractal_noise_float(7.0 * at.position.to_vec3(), 3, 2.5, 0.5, 0.2);
        smoothstep(0.68, 0.78, at.normal.to_vec3().y + drift)
    });
    Patch::new("snow")
        .color(shader!(|color: Vec4, at: Surface| color.setRGB(mix(
            color.rgb,
            vec3(0.85, 0.9, 1.0),
            cover(at)
        ))))
        .roughness(shader!(|roughness: f32, at: Surface| mix(roughness, 0.9, cover(at))))
        .metalness(shader!(|metalness: f32, at: Surface| metalness * (1.0 - cover(at))))
}

/// The snow finds the new top by itself, because normals follow.
fn wobble(time: &Uniform<f32>) -> Patch {
    Patch::new("wobble").displace_world(shader!(|p: Position<World>, _: Vertex| {
        let height = p.to_vec3().y;
        p + Direction::<World>::new(Vec3::X) * (0.13 * height * sin(3.0 * height - 2.0 * time))
    }))
}

pub fn scene(gpu: &Gpu, model: &Gltf) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    // Whatever its units, the model becomes at most 2 across and stands on the floor.
    let [low, high] = model.rest()?.bounds.unwrap_or([Vec3::ZERO, Vec3::ONE]);
    let size = (0.5 * (high - low).max_element()).max(high.distance(low) / 2.9).max(1e-6);
    let fit =
        Mat4::from_scale(Vec3::splat(1.0 / size)) * Mat4::from_translation(-low.midpoint(high).with_y(low.y));
    let (time, lens) = (Uniform::new(0.0), |aspect| Camera::perspective(0.5, aspect, 0.5, 100.0));
    let patches = [wobble(&time), snow()];
    let patched = model.with_materials(|material, _| {
        // An unlit material has no roughness for the snow.
        let fitting = patches.iter().filter(|patch| material.model().takes(patch));
        material.reconfigure().patches(fitting.cloned()).build()
    })?;
    let moved = |x| Mat4::from_translation(x * Vec3::X) * Mat4::from_rotation_y(0.3) * fit;
    let models = [model.placed(moved(-1.2)), patched.placed(moved(1.2))];

    let mut scene = Scene::new(lens(1.0));
    let floor = Material::lambert().color(vec3(0.16, 0.18, 0.22)).build()?;
    let flat = Mat4::from_scale_rotation_translation(
        Vec3::splat(60.0),
        Quat::from_rotation_x(-FRAC_PI_2),
        -0.01 * Vec3::Y,
    );
    scene.objects.push(Object::new(&Mesh::plane(1)?, &floor).at(flat));
    let shadow = Shadow::default().size(2048).width(7.0).far(16.0).radius(3.0);
    scene.lights = vec![
        Light::directional(vec3(-4.0, 5.0, 4.5), Vec3::ZERO, vec3(3.0, 2.7, 2.3)).shadow(shadow),
        Light::directional(vec3(4.0, 1.5, -2.0), Vec3::ZERO, vec3(0.5, 0.6, 0.9)),
        Light::ambient(vec3(0.7, 0.8, 1.0)),
    ];
    scene.tone_mapping = ToneMapping::Neutral;

    let mut renderer = Renderer::new(gpu).antialiased();
    Ok(move |frame: Frame| {
        time.set(frame.seconds);
        scene.objects.truncate(1);
        for model in &models {
            let moment = match model.animations().first() {
                Some(first) => model.at(0, first.looped(frame.seconds))?,
                None => model.rest()?,
            };
            scene.objects.extend(moment.objects);
        }
        let pivot = 0.7 * Vec3::Y;
        scene.camera = frame.orbit(lens(frame.aspect()).looking(vec3(0.0, 2.6, 5.9), pivot), pivot);
        renderer.render_into(frame.encoder, &frame.target.view(frame.gpu)?, &scene)
    })
}

fn main() -> Result<()> {
    let is_model = |path: &OsString| {
        Path::new(path)
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("gltf") || end.eq_ignore_ascii_case("glb"))
    };
    let mut arguments = std::env::args_os().skip(1).peekable();
    let model = match arguments.next_if(is_model) {
        Some(path) => Gltf::open(path)?,
        None => Gltf::decode(TOADSTOOLS)?,
    };
    model.left_out().iter().for_each(|what| eprintln!("left out: {what}"));
    let viewer = Viewer::with_gpu(|gpu| scene(gpu, &model));
    match arguments.next() {
        Some(path) => viewer.save(path),
        None => viewer.open(),
    }
}
