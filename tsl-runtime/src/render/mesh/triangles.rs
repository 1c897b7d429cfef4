//! What follows from a mesh's triangles.

use glam::{Vec2, Vec3, Vec4};

use crate::material::shading::inputs::MeshVertex;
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

/// For each vertex, the way that u grows across its triangles, with the handedness of the uvs in w.
pub fn tangents(vertices: &[MeshVertex], indices: &[u32]) -> Vec<Vec4> {
    let mut sums = vec![[Vec3::ZERO; 2]; vertices.len()];
    for corners in triangles(indices) {
        let [a, b, c] = corners.map(|index| &vertices[index]);
        let [(first, s), (second, t)] =
            [b, c].map(|to| ((to.position - a.position).truncate(), to.uvs - a.uvs));
        let (uv_area, area) = (s.x * t.y - s.y * t.x, first.cross(second).length());
        // Up in a picture is towards a lower v.
        let axes = [first * t.y - second * s.y, first * t.x - second * s.x];
        for (index, axis) in corners.into_iter().flat_map(|index| [(index, 0), (index, 1)]) {
            sums[index][axis] += (axes[axis] / uv_area).normalize_or_zero() * area;
        }
    }
    let tangent = |(&MeshVertex { normal, .. }, [right, up]): (&MeshVertex, [Vec3; 2])| {
        let right = right.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        right.extend(if normal.cross(right).dot(up) < 0.0 { -1.0 } else { 1.0 })
    };
    vertices.iter().zip(sums).map(tangent).collect()
}
