//! A lamp in a cage throws shadows on all walls of a room.
//!
//!     cargo run --example point_shadow [-- OUT.png]

use std::f32::consts::PI;

use tsl_runtime::Result;
use tsl_runtime::material::Side;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Scene, Shadow, ToneMapping};

pub fn scene() -> Result<Scene> {
    let mut scene =
        Scene::new(Camera::perspective(1.1, 1.6, 0.1, 50.0).looking(vec3(2.0, 0.8, 3.8), Vec3::ZERO));
    scene.tone_mapping = ToneMapping::Neutral;
    scene.lights = vec![
        Light::point(vec3(0.1, 0.2, 0.15), vec3(30.0, 20.0, 10.0))
            .shadow(Shadow::default().near(0.1).radius(2.0)),
        Light::ambient(vec3(0.1, 0.15, 0.3)),
    ];

    let plaster = Material::lambert().color(Vec3::splat(0.7)).side(Side::Back).build()?;
    scene.objects.push(Object::new(&Mesh::cube(1)?, &plaster).at(Mat4::from_scale(vec3(4.0, 2.5, 4.0))));
    let (hoop, iron) = (Mesh::torus(48, 0.04)?, Material::standard().color(Vec3::splat(0.1)).build()?);
    for step in 0..5 {
        let turn = Mat4::from_rotation_z(0.4) * Mat4::from_rotation_y(PI * step as f32 / 5.0);
        scene.objects.push(Object::new(&hoop, &iron).at(turn * Mat4::from_rotation_x(1.1)));
    }
    Ok(scene)
}

fn main() -> Result<()> {
    tsl_runtime::viewer::show(scene()?)
}
