//! How a mesh's normals and uvs change along its surface.

use glam::{Mat2, Vec3, Vec4, vec2};

use super::inputs::{MeshVertex, Slopes};
use crate::Mat2x4;

pub fn triangles(indices: &[u32]) -> impl Iterator<Item = [usize; 3]> {
    indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(|index| index as usize))
}

/// The normal equations of a least-squares fit to the edges of one vertex.
#[derive(Clone)]
struct Fit {
    spread: Mat2,
    uvs: [Vec4; 2],
    normal: Mat2,
}

/// The slopes that best explain how each vertex's neighbours differ from it.
pub fn fit(vertices: &[MeshVertex], indices: &[u32]) -> Vec<Slopes> {
    let tangent = |vertex: &MeshVertex| vertex.normal.any_orthonormal_vector();
    let mut fits = vec![Fit { spread: Mat2::ZERO, uvs: [Vec4::ZERO; 2], normal: Mat2::ZERO }; vertices.len()];
    for (from, to) in
        triangles(indices).flat_map(|[a, b, c]| [(a, b), (a, c), (b, a), (b, c), (c, a), (c, b)])
    {
        let (fit, from, to) = (&mut fits[from], &vertices[from], &vertices[to]);
        let flatten =
            |offset: Vec3| vec2(offset.dot(tangent(from)), offset.dot(from.normal.cross(tangent(from))));
        let (edge, turn) =
            (flatten((to.position - from.position).truncate()), flatten(to.normal - from.normal));
        fit.spread += Mat2::from_cols(edge * edge.x, edge * edge.y);
        fit.normal += Mat2::from_cols(turn * edge.x, turn * edge.y);
        fit.uvs = [0, 1].map(|axis| fit.uvs[axis] + (to.uvs - from.uvs) * edge[axis]);
    }
    let solve = |(vertex, Fit { spread, uvs: [first, second], normal }): (&MeshVertex, Fit)| {
        // Scaled, so that the size of the triangles does not decide whether their edges span a plane.
        let size = spread.x_axis.x + spread.y_axis.y;
        let inverse =
            if (spread / size).determinant() > 1e-6 { (spread / size).inverse() / size } else { Mat2::ZERO };
        let [along, across] =
            [inverse.x_axis, inverse.y_axis].map(|weights| first * weights.x + second * weights.y);
        Slopes {
            tangent: tangent(vertex),
            uvs: Mat2x4::from_cols(along, across),
            normal: (normal * inverse).to_cols_array().into(),
        }
    };
    vertices.iter().zip(fits).map(solve).collect()
}
