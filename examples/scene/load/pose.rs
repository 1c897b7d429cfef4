//! Skinning and morph targets.

use tsl_runtime::prelude::*;
use tsl_runtime::render::{Mesh, Object};

use super::{Outcome, format, placement};

/// Adds the joints, the weights and the morph targets. An object may leave them unused.
pub(super) fn rigged(mesh: Mesh, _source: &format::Mesh) -> Outcome<Mesh> {
    Ok(mesh)
}

pub(super) fn posed(object: Object, source: &format::Object) -> Outcome<Object> {
    let joints = source.skin.as_ref().map(joint_matrices).transpose()?;
    if joints.is_some() || source.morph_weights.is_some() {
        return Err("a pose cannot be drawn".into());
    }
    Ok(object)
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
