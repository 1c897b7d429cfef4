//! A cone that glows, a cylinder that filters and a torus that is seen through, inside a room of back faces.
//!
//!     cargo run --example blending [-- OUT.png]

use tsl_runtime::material::{Blending, Side};
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Scene};
use tsl_runtime::{Result, viewer};

pub fn scene() -> Result<Scene> {
    let tiles = Patch::new("tiles").color(shader!(|_: Vec4, at: Surface| {
        let tile = floor(8.0 * at.uv);
        vec4(vec3(0.15 + 0.6 * fract(0.5 * (tile.x + tile.y))), 1.0)
    }));
    let room = Material::lambert().side(Side::Back).patch(tiles).build()?;
    let glow = Material::basic().color(vec3(1.0, 0.3, 0.05)).blending(Blending::Additive).build()?;
    let filter = Material::basic().color(vec3(0.2, 0.6, 1.0)).blending(Blending::Multiply).build()?;
    let veil = Material::standard()
        .color(vec3(0.2, 0.8, 0.2))
        .opacity(0.3)
        .blend(true)
        .side(Side::Double)
        .build()?;

    let place = |x: f32| Mat4::from_translation(x * Vec3::X) * Mat4::from_rotation_x(0.6);
    let mut scene = Scene::new(Camera::perspective(0.7, 1.6, 0.1, 30.0).looking(7.5 * Vec3::Z, Vec3::ZERO));
    scene.objects = vec![
        Object::new(&Mesh::cube(1)?, &room).at(Mat4::from_scale(vec3(5.0, 3.0, 4.0))),
        Object::new(&Mesh::cone(32)?, &glow).at(place(-2.5)),
        Object::new(&Mesh::cylinder(32)?, &filter).at(place(0.0)),
        Object::new(&Mesh::torus(32, 0.3)?, &veil).at(place(2.5)),
    ];
    scene.lights = vec![Light::point(vec3(0.0, 1.5, 3.0), Vec3::splat(40.0)), Light::ambient(Vec3::ONE)];
    Ok(scene)
}

fn main() -> Result<()> {
    viewer::show(&scene()?)
}
