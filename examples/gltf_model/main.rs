//! A glTF model twice: as its file has it, and with snow and a wobble patched into each material.
//!
//!     cargo run --release --example gltf_model [-- [MODEL.gltf | MODEL.glb] [OUT.png]]
//!
//! `toadstools.glb` was made for this example.

pub mod import;

use std::error::Error;
use std::f32::consts::FRAC_PI_2;
use std::ffi::OsString;
use std::path::Path;

use import::{Model, import};
use tsl_runtime::Result;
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

pub fn scene(gpu: &Gpu, model: &Model) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    // Whatever its units, the model becomes at most 2 across and stands on the floor.
    let [low, high] = model.bounds;
    let fit = Mat4::from_scale(Vec3::splat((2.0 / (high - low).max_element()).min(2.9 / high.distance(low))))
        * Mat4::from_translation(-low.midpoint(high).with_y(low.y));
    let (time, lens) = (Uniform::new(0.0), |aspect| Camera::perspective(0.5, aspect, 0.5, 100.0));
    let patches = [wobble(&time), snow()];

    let mut scene = Scene::new(lens(1.0));
    for object in &model.objects {
        let moved =
            |x| Mat4::from_translation(x * Vec3::X) * Mat4::from_rotation_y(0.3) * fit * object.transform;
        let mut patched = object.clone().at(moved(1.2));
        patched.material = object.material.reconfigure().patches(patches.clone()).build()?;
        scene.objects.extend([object.clone().at(moved(-1.2)), patched]);
    }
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
        scene.camera = lens(frame.aspect()).looking(vec3(0.0, 2.6, 5.9), 0.7 * Vec3::Y);
        renderer.render_into(frame.encoder, &frame.target.view(frame.gpu)?, &scene)
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let is_model = |path: &OsString| {
        Path::new(path)
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("gltf") || end.eq_ignore_ascii_case("glb"))
    };
    let mut arguments = std::env::args_os().skip(1).peekable();
    let model = match arguments.next_if(is_model) {
        Some(path) => {
            let read = || import(&std::fs::read(&path)?, Path::new(&path).parent());
            read().map_err(|error| format!("{}: {error}", path.display()))?
        }
        None => import(TOADSTOOLS, None)?,
    };
    let viewer = Viewer::with_gpu(|gpu| scene(gpu, &model));
    match arguments.next() {
        Some(path) => Ok(viewer.save(path)?),
        None => Ok(viewer.open()?),
    }
}
