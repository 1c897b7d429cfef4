//! A knot as a line, with a round point on each of its vertices.
//!
//!     cargo run --example points_and_lines [-- OUT.png]

use std::f32::consts::TAU;

use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Mesh, Object, PointSize, Scene};
use tsl_runtime::{Result, viewer};

pub fn scene() -> Result<Scene> {
    let knot = Vec::from_iter((0..=150).map(|step| {
        let angle = TAU * step as f32 / 150.0;
        let across = Vec2::from_angle(5.0 * angle);
        ((2.0 + across.x) * Vec2::from_angle(2.0 * angle)).extend(across.y)
    }));
    let colors = Vec::from_iter(knot.iter().map(|&point| (0.5 + 0.5 * point.normalize()).extend(1.0)));
    let line = Mesh::builder(&knot).line_strip().build()?;
    let points = Mesh::builder(&knot).points(PointSize::World(0.18)).build()?.with_colors(&colors)?;

    // A point is a square, and its uv runs across that.
    let round = Patch::new("round").keep(shader!(|_: bool, at: Surface| distance(at.uv, vec2(0.5)) < 0.5));
    let beads = Material::basic().vertex_colors(true).patch(round).build()?;

    let mut scene =
        Scene::new(Camera::perspective(0.7, 1.6, 0.1, 30.0).looking(vec3(0.0, -4.0, 9.0), Vec3::ZERO));
    scene.objects = vec![Object::new(&line, &Material::basic().build()?), Object::new(&points, &beads)];
    Ok(scene)
}

fn main() -> Result<()> {
    viewer::show(&scene()?)
}
