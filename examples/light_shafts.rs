//! A patch marches through the sun's shadow map, and shows the dust that the sun reaches.
//!
//!     cargo run --example light_shafts [-- OUT.png]

use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Renderer, Scene, Shadow};
use tsl_runtime::viewer::{Frame, Viewer};

const STEPS: u32 = 24;

pub fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let (mut scene, mut renderer) =
        (Scene::new(Camera::perspective(0.9, 1.0, 0.1, 50.0)), Renderer::new(gpu));
    let (sunlight, shadow) = (vec3(3.0, 2.4, 1.6), Shadow::default().width(16.0));
    let sun = Light::directional(vec3(-6.0, 10.0, 0.0), Vec3::ZERO, sunlight).shadow(shadow);
    scene.lights = vec![sun, Light::ambient(vec3(0.05, 0.07, 0.12))];

    let map = renderer.shadow_map(&scene, 0)?;
    let dust = Patch::new("dust").output(shader!(|color: Vec4, at: Surface| {
        let (start, eye) = (at.position.to_vec3(), at.camera().position().to_vec3());
        let mut lit = 0.0;
        for step in 0..STEPS {
            lit += map.lit(mix(
                start,
                eye,
                (step as f32 + interleaved_gradient_noise(frag_coord.xy)) / STEPS as f32,
            ));
        }
        color + vec4(0.02 * sunlight * distance(start, eye) * lit / STEPS as f32, 0.0)
    }));
    let (cube, stone) = (Mesh::cube(1)?, Material::lambert().color(Vec3::splat(0.5)).patch(dust).build()?);
    let slab =
        |centre, half| Object::new(&cube, &stone).at(Mat4::from_translation(centre) * Mat4::from_scale(half));
    scene.objects =
        vec![slab(Vec3::ZERO, vec3(9.0, 0.1, 9.0)), slab(vec3(0.0, 2.0, -3.0), vec3(9.0, 2.0, 0.1))];
    scene
        .objects
        .extend((-4..=4).map(|plank| slab(vec3(2.0 * plank as f32, 4.0, 0.0), vec3(0.8, 0.05, 9.0))));

    Ok(move |frame: Frame| {
        let pivot = 1.5 * Vec3::Y;
        let camera = Camera::perspective(0.9, frame.aspect(), 0.1, 50.0).looking(vec3(0.5, 1.7, 5.0), pivot);
        scene.camera = frame.orbit(camera, pivot);
        renderer.render_into(frame.encoder, &frame.target.view(frame.gpu)?, &scene)
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
