//! Skinning and morph targets.

use tsl_runtime::prelude::*;
use tsl_runtime::render::{Mesh, MorphTarget, Object, Pose};

use super::{Outcome, each, format, placement, vectors};

/// Adds the joints, the weights and the morph targets. An object may leave them unused.
pub(super) fn rigged(mesh: Mesh, source: &format::Mesh) -> Outcome<Mesh> {
    let mesh = match (&source.joints, &source.weights) {
        (Some(joints), Some(weights)) => {
            let narrow =
                |&joint: &u32| u16::try_from(joint).map_err(|_| format!("joint {joint} is over 65535"));
            let joints = joints.iter().map(narrow).collect::<Result<Vec<_>, _>>()?;
            mesh.with_skin(&vectors::<_, 4, _>("joints", &joints)?, &vectors("weights", weights)?)?
        }
        (None, None) => mesh,
        _ => return Err("it needs both `joints` and `weights`, or neither".into()),
    };
    let offsets = |key, numbers: &Option<Vec<f32>>| match numbers {
        Some(numbers) => vectors(key, numbers),
        None => Ok(vec![Vec3::ZERO; mesh.vertex_count()]),
    };
    let offsets = each("morph target", &source.morph_targets, |target| {
        Ok([offsets("positions", &target.positions)?, offsets("normals", &target.normals)?])
    })?;
    let targets = offsets.iter().map(|[positions, normals]| MorphTarget::new(positions).normals(normals));
    Ok(mesh.with_morph_targets(&Vec::from_iter(targets))?)
}

pub(super) fn posed(object: Object, source: &format::Object) -> Outcome<Object> {
    let joints = source.skin.as_ref().map(joint_matrices).transpose()?.unwrap_or_default();
    Ok(object.posed(&Pose::new(&joints, source.morph_weights.as_deref().unwrap_or_default())?))
}

fn joint_matrices(skin: &format::Skin) -> Outcome<Vec<Mat4>> {
    let matrices = |all: &Vec<format::Matrix>| Vec::from_iter(all.iter().map(Mat4::from_cols_array));
    match (&skin.bones, skin.inverse_bind_matrices.as_ref().map(matrices), &skin.joint_matrices) {
        (Some(bones), Some(inverses), _) if bones.len() != inverses.len() => {
            Err(format!("its skin has {} bones, but {} `inverseBindMatrices`", bones.len(), inverses.len())
                .into())
        }
        (Some(bones), Some(inverses), _) => inverses
            .iter()
            .enumerate()
            .map(|(index, inverse)| Ok(in_object(bones, index)? * *inverse))
            .collect(),
        (_, _, Some(given)) => Ok(matrices(given)),
        _ => Err("its skin needs `bones` and `inverseBindMatrices`, or `jointMatrices`".into()),
    }
}

/// From a bone's space to the object's.
fn in_object(bones: &[format::Bone], index: usize) -> Outcome<Mat4> {
    let (mut transform, mut at) = (Mat4::IDENTITY, index);
    for _ in bones {
        let bone = bones
            .get(at)
            .ok_or_else(|| format!("bone {index} descends from bone {at}, which is not there"))?;
        transform = placement(&bone.placement) * transform;
        match bone.parent {
            Some(parent) => at = parent,
            None => return Ok(transform),
        }
    }
    Err(format!("the parents of bone {index} never reach a root").into())
}
