//! Fog, by the depth along the camera's axis.

use std::sync::LazyLock;

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FogCurve {
    Smoothstep,
    Gaussian,
}

#[shader_item]
#[derive(Default)]
pub(crate) struct FogLens {
    pub color: Vec3,
    /// From a position in the world to the curve's argument.
    pub plane: Vec4,
}

pub(crate) static FOG: LazyLock<Uniform<FogLens>> = LazyLock::new(Uniform::default);

/// The share of what is seen at `position` that is fog.
#[shader_item]
#[inline(always)]
pub(super) fn amount(position: Vec3, #[host] curve: FogCurve) -> f32 {
    let depth = dot(FOG.plane, vec4(position, 1.0));
    match host!(curve) {
        FogCurve::Smoothstep => smoothstep(0.0, 1.0, depth),
        FogCurve::Gaussian => 1.0 - exp(-pow2(max(depth, 0.0))),
    }
}
