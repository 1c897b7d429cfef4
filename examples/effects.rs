//! A drawing in ink: outlines, a pass of our own that hatches the shade, and a line around one object.
//!
//! `cargo run --example effects`, or add `-- OUT.png` to save a frame.

use tsl_runtime::Result;
use tsl_runtime::effects::{EffectChain, Fxaa, MaskOutline, Outline};
use tsl_runtime::material::ExtraOutput;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Renderer, Scene, Shadow};
use tsl_runtime::viewer::{Frame, Viewer};

const PAPER: Vec3 = vec3(0.9, 0.85, 0.75);

pub fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let clay = Material::lambert().build()?;
    let mut scene = Scene::new(Camera::perspective(0.5, 1.0, 0.1, 50.0));
    scene.background = Vec4::ONE;
    scene.lights.push(
        Light::directional(vec3(-4.0, 6.0, 2.0), Vec3::ZERO, Vec3::splat(3.5)).shadow(Shadow::default()),
    );
    let slab = Mat4::from_translation(-1.2 * Vec3::Y) * Mat4::from_scale(vec3(4.4, 0.2, 2.0));
    for (mesh, place) in [
        (Mesh::cube(1)?, Mat4::from_rotation_translation(Quat::from_rotation_y(0.2), -2.7 * Vec3::X)),
        (Mesh::torus(32, 0.35)?, Mat4::from_rotation_x(1.4)),
        (Mesh::cone(32)?, Mat4::from_translation(2.7 * Vec3::X)),
        (Mesh::cube(1)?, slab),
    ] {
        scene.objects.push(Object::new(&mesh, &clay).at(place));
    }

    // The darker a pixel is, the wider the strokes.
    let hatching = shader!(|color: Vec4, _uv: Vec2| {
        let stroke = abs(fract((frag_coord.x + frag_coord.y) / 9.0) - 0.5);
        vec4(PAPER * mix(0.1, 1.0, smoothstep(0.0, 0.15, stroke + 0.55 * luminance(color.rgb) - 0.25)), 1.0)
    });
    let ink = Outline::default();
    ink.width.set(3.0);
    let mut effects = EffectChain::new(gpu).with(&hatching).with(&ink);
    let (ids, chosen) = (effects.output(&ExtraOutput::object_id()), Uniform::new(0_u32));
    let is_chosen = shader!(|_uv: Vec2| ids.load(frag_coord.xy as UVec2).x == chosen);
    let mut effects = effects.with(&MaskOutline::new(&is_chosen)).with(&Fxaa::default());

    let mut renderer = Renderer::new(gpu);
    Ok(move |frame: Frame| {
        chosen.set(1 + frame.seconds as u32 % 3);
        let camera =
            Camera::perspective(0.5, frame.aspect(), 0.1, 50.0).looking(vec3(5.0, 5.0, 12.0), -0.5 * Vec3::Y);
        scene.camera = frame.orbit(camera, Vec3::ZERO);
        effects.render_into(frame.encoder, &frame.target.view(frame.gpu)?, &mut renderer, &scene)
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
