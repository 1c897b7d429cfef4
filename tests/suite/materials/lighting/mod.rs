//! Lights as data, point shadows, light from all around, and fog.

mod environment;
mod fog;
mod many;
mod shadow_maps;

use super::*;
use crate::support::own_gpu;

/// The middle of each pixel of a [`facing`] scene, row by row.
fn points() -> impl Iterator<Item = Vec3> {
    let along = |step: u32| (step as f32 + 0.5) * 2.0 / SIZE as f32 - 1.0;
    (0..SIZE * SIZE).map(move |index| vec3(along(index % SIZE), -along(index / SIZE), 0.0))
}

/// The corners and the middles of the edges and faces of a cube.
fn all_ways() -> impl Iterator<Item = Vec3> {
    let grid = (0..27).map(|index| ivec3(index % 3, index / 3 % 3, index / 9).as_vec3() - 1.0);
    grid.filter_map(Vec3::try_normalize)
}

fn block(centre: Vec3, half: f32) -> Object {
    let transform = Mat4::from_translation(centre) * Mat4::from_scale(Vec3::splat(half));
    Object::new(&Mesh::cube(1).unwrap(), &Material::basic().build().unwrap()).at(transform)
}
