//! Reads shadow maps.
//!
//! Each is a tile of a 2D texture. A point light's is six faces: x, y and z in a row, and their negatives
//! below. Faces overlap by more than the filter's radius, so each lookup needs one alone.

use std::f32::consts::TAU;

use super::inputs::ShadowLens;
use crate::prelude::*;

const SHADOW_TAPS: i32 = 5;
/// A few steps of a 32-bit depth near 1.
const DEPTH_ROUNDING: f32 = 4e-7;

/// A point that a shadow may fall on.
#[shader_item]
pub(super) struct ShadedPoint {
    pub position: Vec3,
    pub normal: Vec3,
    /// The normal of its triangle.
    pub facet: Vec3,
}

/// One of a point light's six views.
#[shader_item]
pub(crate) struct CubeFace {
    /// From the world's axes to those of its camera.
    pub turn: Mat3,
    /// Its column and row.
    pub cell: Vec2,
}

#[shader_item]
impl CubeFace {
    /// The one that sees what is `offset` from the light.
    pub fn towards(offset: Vec3) -> Self {
        let size = abs(offset);
        let axis = select(select(Vec3::Z, Vec3::Y, size.y >= size.z), Vec3::X, size.x >= max(size.y, size.z));
        let is_negative = dot(axis, offset) < 0.0;
        let back = select(-axis, axis, is_negative);
        Self {
            turn: transpose(Mat3::from_cols(back.zxy, axis.yzx, back)),
            cell: vec2(axis.y + 2.0 * axis.z, select(0.0, 1.0, is_negative)),
        }
    }

    /// All of them, as [`towards`](Self::towards) finds them.
    #[host]
    pub fn all() -> impl Iterator<Item = Self> {
        (0..6).map(|index| {
            let (column, row) = (index % 3, index / 3);
            let [axis, right, up] = [0, 1, 2].map(|step| Vec3::AXES[(column + step) % 3]);
            let sign = [-1.0, 1.0][row];
            let turn = Mat3::from_cols(right * sign, up, axis * sign).transpose();
            Self { turn, cell: vec2(column as f32, row as f32) }
        })
    }
}

/// Where a page has this `point` of a face's clip space. It stays inside the face, as a sampler would clamp it.
#[shader_item]
#[inline(always)]
pub(crate) fn page_uv(lens: ShadowLens, cell: Vec2, point: Vec2) -> Vec2 {
    let edge = 1.0 - 0.5 * lens.texel;
    lens.tile.xy + (cell + 0.5 + clamp(point, -edge, edge) * vec2(0.5, -0.5)) * lens.tile.zw
}

/// Whether a map can have anything before this point of its clip space.
#[shader_item]
#[inline(always)]
pub(crate) fn is_covered(lens: ShadowLens, clip: Vec4) -> bool {
    let seen = clip.xyz / clip.w;
    !((clip.w <= 0.0) | any(abs(seen.xy) > 1.0) | (seen.z + lens.bias > 1.0))
}

/// The share of the light that arrives. It averages comparisons on a small disk, which each pixel turns by an
/// angle of its own.
#[shader_item]
pub(super) fn filtered(page: &DepthTexture, lens: ShadowLens, at: ShadedPoint, #[host] is_cube: bool) -> f32 {
    let (ShadedPoint { position, normal, facet }, cell) = if host!(is_cube) {
        let offset = at.position - lens.origin;
        let CubeFace { turn, cell } = CubeFace::towards(offset + at.normal * lens.normal_bias);
        (ShadedPoint { position: turn * offset, normal: turn * at.normal, facet: turn * at.facet }, cell)
    } else {
        (at, Vec2::ZERO)
    };
    let clip = lens.to_clip * vec4(position + normal * lens.normal_bias, 1.0);
    if !is_covered(lens, clip) {
        return 1.0;
    }

    // How the height over the triangle's plane changes with the map's x, y and depth.
    let slope = (vec4(facet, -dot(facet, position)) * lens.from_clip).xyz * clip.w;
    let height = lens.normal_bias * dot(normal, facet) + max(slope.z * lens.bias, 0.0);
    // A comparison reads texels up to one away on each axis. A point this high is above them all.
    let clearance = dot(abs(slope), vec3(vec2(1.25 * lens.texel), DEPTH_ROUNDING));
    let up = lens.to_clip * vec4(facet * lens.lift, 0.0);

    let turn = TAU * interleaved_gradient_noise(frag_coord.xy);
    let mut lit = 0.0;
    for tap in 0..SHADOW_TAPS {
        let offset = vogel_disk_sample(tap, SHADOW_TAPS, turn) * vec2(1.0, -1.0) * (lens.radius * lens.texel);
        // Only a tap that is too low rises, and no further than it must, so contact shadows stay.
        let lifted = clip + up * max(clearance - height - dot(slope.xy, offset), 0.0);
        let point = lifted.xyz / max(lifted.w, 1e-3 * clip.w);
        lit += page.sample_compare_level(page_uv(lens, cell, point.xy + offset), point.z + lens.bias);
    }
    mix(1.0, lit / SHADOW_TAPS as f32, lens.intensity)
}
