//! Gives a mesh its slopes, once a material needs them to turn its normals.

use bevy::ecs::entity::EntityHashSet;
use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::render::render_resource::VertexFormat;
use tsl_runtime::material::{PatchSet, Vertex};
use tsl_runtime::{Error, ErrorKind, Result, glam};

use super::TslMaterial;
use crate::failure::Failures;

pub const SLOPES: [MeshVertexAttribute; 4] = {
    const fn part(name: &'static str, index: u64) -> MeshVertexAttribute {
        MeshVertexAttribute::new(name, 0x7473_6c5f_736c_6f70 + index, VertexFormat::Float32x4)
    }
    [part("Tsl_Slopes_0", 0), part("Tsl_Slopes_1", 1), part("Tsl_Slopes_2", 2), part("Tsl_Slopes_3", 3)]
};

#[derive(Resource, Default)]
pub struct Fitting {
    /// The meshes that are to have slopes.
    meshes: HashSet<AssetId<Mesh>>,
    /// Those that were fitted in this frame.
    fresh: HashSet<AssetId<Mesh>>,
    /// Objects whose mesh or material is still loading.
    waiting: EntityHashSet,
}

type Surfaced = MeshMaterial3d<TslMaterial>;
type IsNew = (With<Surfaced>, Or<(Changed<Mesh3d>, Changed<Surfaced>)>);

/// Runs before the frame's asset events, so that Bevy draws each mesh with its slopes from the start.
pub fn add(
    changed: Query<Entity, IsNew>,
    objects: Query<(&Mesh3d, &Surfaced)>,
    materials: Res<Assets<TslMaterial>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut fitting: ResMut<Fitting>,
    failures: Res<Failures>,
) {
    for entity in std::mem::take(&mut fitting.waiting).into_iter().chain(&changed) {
        let Ok((mesh, material)) = objects.get(entity) else { continue };
        let (id, stages) = (mesh.id(), materials.get(material.id()).map(|material| &material.stages));
        if stages.is_some_and(|stages| !stages.needs.slopes) || fitting.meshes.contains(&id) {
            continue;
        }
        let (Some(stages), Some(mesh)) = (stages, meshes.get(id)) else {
            fitting.waiting.insert(entity);
            continue;
        };
        if let Some(slopes) = failures.unless_repeated(fit(mesh), stages.program.at, &mut None) {
            meshes.get_mut(id).into_iter().for_each(|mut mesh| insert(&mut mesh, &slopes));
        }
        fitting.meshes.insert(id);
        fitting.fresh.insert(id);
    }
}

/// Runs after the asset events. Those make Bevy upload the mesh already, so it needs no further one.
pub fn refit(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut fitting: ResMut<Fitting>,
    failures: Res<Failures>,
) {
    for event in events.read() {
        match *event {
            // A clone of a mesh brings its slopes, and may have been changed since.
            AssetEvent::Added { id } | AssetEvent::Modified { id }
                if (fitting.meshes.contains(&id) || meshes.get(id).is_some_and(has_slopes))
                    && fitting.fresh.insert(id) =>
            {
                fitting.meshes.insert(id);
                let Some(mesh) = meshes.get_mut_untracked(id) else { continue };
                match fit(mesh) {
                    Ok(slopes) => insert(mesh, &slopes),
                    Err(error) => failures.report(error),
                }
            }
            AssetEvent::Unused { id } => _ = fitting.meshes.remove(&id),
            _ => {}
        }
    }
    fitting.fresh.clear();
}

fn has_slopes(mesh: &Mesh) -> bool {
    mesh.try_contains_attribute(SLOPES[0]).unwrap_or(false)
}

fn insert(mesh: &mut Mesh, slopes: &[[glam::Vec4; 4]]) {
    for (index, attribute) in SLOPES.into_iter().enumerate() {
        mesh.insert_attribute(attribute, Vec::from_iter(slopes.iter().map(|parts| parts[index].to_array())));
    }
}

fn fit(mesh: &Mesh) -> Result<Vec<[glam::Vec4; 4]>> {
    let Ok(VertexAttributeValues::Float32x3(positions)) = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION) else {
        let message = "normals cannot follow a displacement of a mesh whose positions are not in the main world: \
                       give it `RenderAssetUsages::MAIN_WORLD`, or the patch `keep_normals()`";
        return Err(Error::new(ErrorKind::Usage, message));
    };
    let mut vertices = vec![Vertex::default(); positions.len()];
    vertices
        .iter_mut()
        .zip(positions)
        .for_each(|(at, &position)| at.position = glam::Vec3::from(position).into());
    if let Some(VertexAttributeValues::Float32x3(normals)) = mesh.attribute(Mesh::ATTRIBUTE_NORMAL) {
        for (at, &normal) in vertices.iter_mut().zip(normals) {
            at.normal = glam::Vec3::from(normal).normalize_or(glam::Vec3::Z).into();
        }
    }
    if let Some(VertexAttributeValues::Float32x2(uvs)) = mesh.attribute(Mesh::ATTRIBUTE_UV_0) {
        vertices.iter_mut().zip(uvs).for_each(|(at, &uv)| at.uv = uv.into());
    }
    if let Some(VertexAttributeValues::Float32x2(uvs)) = mesh.attribute(Mesh::ATTRIBUTE_UV_1) {
        vertices.iter_mut().zip(uvs).for_each(|(at, &uv)| at.uv1 = uv.into());
    }
    PatchSet::slopes(&vertices, &triangles(mesh, positions.len() as u32))
}

/// In either winding, which slopes do not depend on.
fn triangles(mesh: &Mesh, vertices: u32) -> Vec<[u32; 3]> {
    let indices: Vec<u32> = match mesh.indices() {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..vertices).collect(),
    };
    match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        // An index past the last vertex starts a new strip.
        PrimitiveTopology::TriangleStrip => indices
            .array_windows()
            .filter(|corners| corners.iter().all(|&index| index < vertices))
            .copied()
            .collect(),
        _ => Vec::new(),
    }
}
