//! Morph targets, and then the skin. Their data is in textures, since WebGL2 has no storage buffers.

use super::inputs::Slopes;
use super::layout::{MorphChannels, OBJECT, ObjectLayout};
use super::vertex::rest_tangents;
use crate::material::spaces::{handedness, transform_normal, unit_or};
use crate::prelude::*;

/// A vertex in the mesh's space. Its directions have any length until [`posed`] ends.
#[shader_item]
pub struct PosedVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec4,
    /// What has become of its two rest tangents, if normals follow a displacement.
    pub steps: Mat2x3,
    /// How its joints turn and stretch it.
    pub skin: Mat3,
}

#[shader_item]
#[inline(always)]
pub(super) fn posed(
    rest: PosedVertex,
    #[host] layout: ObjectLayout,
    #[host] channels: MorphChannels,
) -> PosedVertex {
    let places = host!(&OBJECT.pose_layout);
    let first = instance_index * places.stride;
    let shaped = if host!(layout.is_morphed) { morphed(rest, first, layout, channels) } else { rest };
    let bent = if host!(layout.is_skinned) { skinned(shaped, first) } else { shaped };
    PosedVertex {
        normal: unit_or(bent.normal, rest.normal),
        tangent: vec4(unit_or(bent.tangent.xyz, Vec3::ZERO), bent.tangent.w),
        ..bent
    }
}

/// Row by row.
#[shader_item]
#[inline(always)]
fn nth(texture: &Texture2d, index: u32) -> Vec4 {
    let width = texture.size().x;
    texture.load(uvec2(index % width, index / width))
}

#[shader_item]
#[inline(always)]
fn morphed(
    rest: PosedVertex,
    first: u32,
    #[host] layout: ObjectLayout,
    #[host] channels: MorphChannels,
) -> PosedVertex {
    let places = host!(&OBJECT.pose_layout);
    let pose = host!(&OBJECT.pose);
    let targets = host!(&OBJECT.morph_targets);
    let vertex = if host!(layout.is_points) { vertex_index >> 2 } else { vertex_index };
    let (mut position, mut normal) = (rest.position, rest.normal);
    let (mut tangent, mut steps) = (rest.tangent, rest.steps);
    for morph in 0..places.morphs {
        let entry = nth(pose, first + places.first_morph + morph);
        let (at, weight) = ((entry.x as u32 * places.vertices + vertex) * host!(channels.count()), entry.y);
        position += weight * nth(targets, at).xyz;
        normal += weight * nth(targets, at + 1).xyz;
        if host!(channels.tangent) {
            tangent += weight * nth(targets, at + 2);
        }
        if host!(channels.slopes) {
            let last = at + host!(channels.count() - 1);
            steps += Mat2x3::from_cols(weight * nth(targets, last - 1).xyz, weight * nth(targets, last).xyz);
        }
    }
    PosedVertex { position, normal, tangent, steps, ..rest }
}

#[shader_item]
#[inline(always)]
fn skinned(rest: PosedVertex, first: u32) -> PosedVertex {
    let influences = host!(&OBJECT.influences);
    let pose = host!(&OBJECT.pose);
    let weights = (influences & 0xffff).as_vec4() / 65535.0;
    // The weights add up to one, or are all zero.
    let stays = select(0.0, 1.0, weights.element_sum() == 0.0);
    let mut linear = Mat3::from_diagonal(Vec3::splat(stays));
    let (mut shift, mut normal) = (Vec3::ZERO, rest.normal * stays);
    for lane in host!(0..4_u32) {
        let (at, weight) = (first + 3 * (influences[lane] >> 16), weights[lane]);
        let (x, y, z) = (nth(pose, at), nth(pose, at + 1), nth(pose, at + 2));
        let joint = transpose(mat3(x.xyz, y.xyz, z.xyz));
        linear += joint * weight;
        shift += vec3(x.w, y.w, z.w) * weight;
        // For rigid joints this is the usual `linear * normal`. Unlike that, it suits stretched ones too.
        normal += unit_or(transform_normal(joint, rest.normal), Vec3::ZERO) * weight;
    }
    PosedVertex {
        position: linear * rest.position + shift,
        normal,
        tangent: vec4(linear * rest.tangent.xyz, rest.tangent.w * handedness(linear)),
        steps: linear * rest.steps,
        skin: linear,
    }
}

/// The slopes along the posed surface, which the pose has turned and stretched.
#[shader_item]
pub(super) fn posed_slopes(rest: Slopes, normal: Vec3, steps: Mat2x3) -> Slopes {
    let tangent = unit_or(steps[0] - normal * dot(normal, steps[0]), normal.any_orthonormal_vector());
    let stretch = transpose(rest_tangents(normal, tangent)) * steps;
    let area = determinant(stretch);
    let back = if abs(area) > 1e-30 { inverse(stretch) } else { Mat2::ZERO };
    let turn = mat2(rest.normal.xy, rest.normal.zw) * back;
    let hand = vec2(1.0, sign(area));
    Slopes { tangent, uvs: rest.uvs * back, normal: vec4(turn[0] * hand, turn[1] * hand) }
}
