//! The point that a fragment shades, and its normal.

use super::Setup;
use super::inputs::INPUTS;
use super::layout::TANGENT;
use super::values::{patched, texel};
use super::vertex::Interpolated;
use crate::material::recipe::Recipe;
use crate::material::spaces::unit_or;
use crate::material::{Map, PatchSet, Side, Slot};
use crate::prelude::*;

/// With the geometry's normal.
#[shader_item]
#[inline(always)]
pub(super) fn surface(point: Interpolated, #[host] recipe: &Recipe, #[host] setup: &Setup) -> Surface {
    let camera = host!(&INPUTS.camera);
    let outward = if host!(recipe.features.side != Side::Front) {
        select(-point.normal, point.normal, front_facing)
    } else {
        point.normal
    };
    let view = normalize(camera.eye.xyz - point.position * camera.eye.w);
    let normal = unit_or(outward, view);
    let at = Surface {
        position: Position::<World>::new(point.position),
        local: Position::<Local>::new(point.local.xyz),
        normal: Normal::<World>::of_unit(normal),
        view: Normal::<World>::of_unit(view),
        uv: point.uvs.xy,
        uv1: point.uvs.zw,
        instance: point.instance,
        is_front: front_facing,
        tangent: Normal::<World>::of_unit(Vec3::ZERO),
        bitangent: Normal::<World>::of_unit(Vec3::ZERO),
    };
    if host!(!setup.reads_tangents(recipe)) {
        return at;
    }
    let frame = uv_frame(normal, point.position, point.uvs.xy, setup);
    let tangent = unit_or(frame[0], normal.any_orthonormal_vector());
    let bitangent = unit_or(frame[1], cross(normal, tangent));
    Surface {
        tangent: Normal::<World>::of_unit(tangent),
        bitangent: Normal::<World>::of_unit(bitangent),
        ..at
    }
}

/// The ways to the right and up in a picture at `uv`, of any length. On a back face they are turned round.
#[shader_item]
#[inline(always)]
fn uv_frame(normal: Vec3, position: Vec3, uv: Vec2, #[host] setup: &Setup) -> Mat2x3 {
    let side = select(-1.0, 1.0, front_facing);
    if host!(setup.layout.has_tangents) {
        let given = host!(&*TANGENT);
        let frame = tangent_frame(normal, vec4(given.xyz * side, sign(given.w) * side));
        Mat2x3::from_cols(frame[0], frame[1])
    } else {
        // The slopes of the uvs on screen suit any mesh, however it is displaced.
        let frame = cotangent_frame(normal, position, uv);
        Mat2x3::from_cols(frame[0] * side, frame[1] * side)
    }
}

#[shader_item]
#[inline(always)]
pub(super) fn patched_normal(own: Normal<World>, at: Surface, #[host] patches: &PatchSet) -> Normal<World> {
    // Imported WGSL is only taken at its word that it returns unit length.
    Normal::<World>::of_unit(unit_or(patched(own, at, patches, Slot::Normal).to_vec3(), at.normal.to_vec3()))
}

/// The same point after the slot `normal`. `uv_change` is zero where the normal map's uvs are constant.
#[shader_item]
#[inline(always)]
pub(super) fn bumped(at: Surface, uv_change: f32, #[host] recipe: &Recipe, #[host] setup: &Setup) -> Surface {
    let own = if let Some(bound) = host!(recipe.map(Map::Normal)) {
        let bump = 2.0 * texel(at, recipe, Map::Normal).xyz - 1.0;
        let strength = if host!(setup.layout.has_tangents) { 1.0 } else { sign(uv_change) };
        let tilt = bump.xy * recipe.values.normal_scale * strength;
        let normal = at.normal.to_vec3();
        let frame =
            uv_frame(normal, at.position.to_vec3(), if host!(bound.on_uv1) { at.uv1 } else { at.uv }, setup);
        let (right, up) = if let Some(moved) = host!(bound.texture.transform()) {
            // The chain rule. Up in a picture is towards a lower v.
            (frame[0] * moved[0].x - frame[1] * moved[1].x, frame[1] * moved[1].y - frame[0] * moved[0].y)
        } else {
            (frame[0], frame[1])
        };
        let lean = unit_or(right, Vec3::ZERO) * tilt.x + unit_or(up, Vec3::ZERO) * tilt.y;
        Normal::<World>::of_unit(unit_or(lean + normal * bump.z, normal))
    } else {
        at.normal
    };
    if host!(recipe.patches.steps(Slot::Normal).next().is_some()) {
        Surface { normal: patched_normal(own, at, host!(&recipe.patches)), ..at }
    } else if host!(recipe.map(Map::Normal).is_some()) {
        Surface { normal: own, ..at }
    } else {
        at
    }
}
