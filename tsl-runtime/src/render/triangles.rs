//! What follows from a mesh's triangles.

use glam::{Vec2, Vec3};

use crate::material::shading::slopes::triangles;

/// Each vertex's triangles' normals, weighted by area.
pub fn smooth_normals(positions: &[Vec3], indices: &[u32]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in triangles(indices) {
        let [a, b, c] = corners.map(|index| positions[index]);
        corners.into_iter().for_each(|index| sums[index] += (b - a).cross(c - a));
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Z)).collect()
}

/// For each vertex, a bit for each uv set that changes across one of its triangles.
pub fn changing_uvs(count: usize, sets: [Option<&[Vec2]>; 2], indices: &[u32]) -> Vec<u8> {
    let mut bits = vec![0; count];
    for (bit, uvs) in [1, 2].into_iter().zip(sets).filter_map(|(bit, uvs)| Some((bit, uvs?))) {
        let changing = triangles(indices).filter(|&[a, b, c]| uvs[a] != uvs[b] || uvs[a] != uvs[c]);
        changing.flatten().for_each(|index| bits[index] |= bit);
    }
    bits
}
