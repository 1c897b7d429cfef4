//! An avenue of columns in fog, under a hemisphere light.
//!
//!     cargo run --example fog [-- OUT.png]

use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Fog, Instances, Light, Mesh, Object, Scene};

pub fn scene() -> Result<Scene> {
    let mist = vec3(0.55, 0.62, 0.72);
    let mut scene =
        Scene::new(Camera::perspective(0.8, 1.6, 0.1, 99.0).looking(vec3(0.8, 1.7, 7.0), 1.5 * Vec3::Y));
    (scene.fog, scene.background) = (Some(Fog::exp2(mist, 0.05)), mist.extend(1.0));
    scene.lights.push(Light::hemisphere(vec3(0.6, 1.0, 0.2), vec3(2.4, 2.6, 3.0), vec3(0.2, 0.12, 0.05)));

    let column = |index: i32| {
        let place = vec3(if index % 2 == 0 { -2.5 } else { 2.5 }, 2.0, -4.0 * (index / 2) as f32);
        (Mat4::from_translation(place) * Mat4::from_scale(vec3(0.4, 2.0, 0.4))).into()
    };
    let stone = Material::standard().color(vec3(0.4, 0.3, 0.2)).build()?;
    scene.objects = vec![
        Object::new(&Mesh::cube(1)?, &stone).at(Mat4::from_scale(vec3(80.0, 0.01, 80.0))),
        Object::new(&Mesh::cylinder(32)?, &stone)
            .instanced(&Instances::new(&Vec::from_iter((0..30).map(column)))),
    ];
    Ok(scene)
}

fn main() -> Result<()> {
    tsl_runtime::viewer::show(scene()?)
}
