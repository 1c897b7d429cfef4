//! Finds the object and the point under some pixels, from a target of ids and the depth buffer.
//!
//!     cargo run --example picking

use tsl_runtime::Result;
use tsl_runtime::material::ExtraOutput;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Mesh, Object, Renderer, Scene};

const SIZE: UVec2 = uvec2(320, 200);

fn main() -> Result<()> {
    let mut scene = Scene::new(Camera::perspective(0.6, 1.6, 0.1, 50.0).looking(8.0 * Vec3::Z, Vec3::ZERO));
    let (names, material) = (["nothing", "the ball", "the box"], Material::basic().build()?);
    for (mesh, x) in [(Mesh::sphere(32)?, -2.0), (Mesh::cube(1)?, 2.0)] {
        scene.objects.push(Object::new(&mesh, &material).at(Mat4::from_translation(x * Vec3::X)));
    }

    let (gpu, ids) = (Gpu::headless()?, ExtraOutput::object_id());
    let mut renderer = Renderer::new(&gpu).antialiased().with_output(&ids);
    let depth = renderer.depth();
    renderer.render(&scene, SIZE.x, SIZE.y)?;

    // Only the answers come back from the GPU.
    let (ids, camera) = (ids.texture(), Uniform::new(scene.camera.observer()?));
    let under = shader!(|pixel: UVec2| {
        let uv = (pixel as Vec2 + 0.5) / SIZE as Vec2;
        (ids.load(pixel).r, camera.unproject(uv, depth.load(pixel)).to_vec3())
    });
    let pixels = [uvec2(80, 100), uvec2(160, 100), uvec2(250, 90)];
    for (pixel, (id, point)) in pixels.iter().zip(gpu.map(&under, &pixels)?) {
        println!("{pixel} shows {} at {point:.2}", names[id as usize]);
    }
    Ok(())
}
