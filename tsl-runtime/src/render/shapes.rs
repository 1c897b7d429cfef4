//! A few meshes to try materials on.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Mesh, usage};
use crate::Result;

const MOST_SEGMENTS: u32 = 2048;

impl Mesh {
    /// A sphere of radius 1 with this many segments from pole to pole, and twice as many around.
    ///
    /// As in [`plane`](Self::plane) and [`cube`](Self::cube), both uv sets are the same, pictures are
    /// upright, and the segments must be from 1 to 2048.
    #[track_caller]
    pub fn sphere(segments: u32) -> Result<Self> {
        grids(1, segments, 2, |_, uv| {
            let (around, down) = (Vec2::from_angle(TAU * uv.x), Vec2::from_angle(PI * uv.y));
            let point = vec3(-around.y * down.y, down.x, -around.x * down.y);
            (point, point)
        })
    }

    /// A square from -1 to 1 in x and y that faces +z, with this many segments along each side.
    #[track_caller]
    pub fn plane(segments: u32) -> Result<Self> {
        grids(1, segments, 1, |_, uv| (on_face(Vec3::Z, uv) - Vec3::Z, Vec3::Z))
    }

    /// A cube from -1 to 1, with this many segments along each edge.
    #[track_caller]
    pub fn cube(segments: u32) -> Result<Self> {
        let normals = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
        grids(normals.len(), segments, 1, |face, uv| (on_face(normals[face], uv), normals[face]))
    }
}

fn on_face(normal: Vec3, uv: Vec2) -> Vec3 {
    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z };
    normal + up.cross(normal) * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y)
}

/// `count` grids of `rows` rows and `aspect` times as many columns, with the position and the normal
/// that `surface` gives for each grid and uv.
#[track_caller]
fn grids(
    count: usize,
    rows: u32,
    aspect: u32,
    surface: impl Fn(usize, Vec2) -> (Vec3, Vec3),
) -> Result<Mesh> {
    if !(1..=MOST_SEGMENTS).contains(&rows) {
        return Err(usage(format!("a shape has from 1 to {MOST_SEGMENTS} segments, not {rows}")).here());
    }
    let columns = rows * aspect;
    let (mut positions, mut normals, mut uvs, mut indices) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for grid in 0..count {
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (here, below) = (positions.len() as u32, positions.len() as u32 + columns + 1);
            if row < rows && column < columns {
                indices.extend([here, below, here + 1, below, below + 1, here + 1]);
            }
            let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, normal) = surface(grid, uv);
            positions.push(position);
            normals.push(normal);
            uvs.push(uv);
        }
    }
    Mesh::builder(&positions).indices(&indices).normals(&normals).uvs(&uvs).uvs1(&uvs).build()
}
