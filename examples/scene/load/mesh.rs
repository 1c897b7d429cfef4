//! Meshes.

use tsl_runtime::prelude::*;
use tsl_runtime::render::Mesh;

use super::{Outcome, format, pose, vectors};

pub(super) fn mesh(source: &format::Mesh) -> Outcome<Mesh> {
    let positions = vectors("positions", &source.positions)?;
    let normals = source.normals.as_ref().map(|numbers| vectors("normals", numbers)).transpose()?;
    let uvs = source.uvs.as_ref().map(|numbers| vectors("uvs", numbers)).transpose()?;
    let mut mesh = Mesh::builder(&positions);
    mesh = normals.iter().fold(mesh, |mesh, normals| mesh.normals(normals));
    mesh = uvs.iter().fold(mesh, |mesh, uvs| mesh.uvs(uvs));
    mesh = source.indices.iter().fold(mesh, |mesh, indices| mesh.indices(indices));
    // three.js draws a mesh without colours as if they were white.
    let colors = match &source.colors {
        Some(numbers) => vectors("colors", numbers)?.into_iter().map(|rgb: Vec3| rgb.extend(1.0)).collect(),
        None => vec![Vec4::ONE; positions.len()],
    };
    pose::rigged(mesh.build()?.with_colors(&colors)?, source)
}
