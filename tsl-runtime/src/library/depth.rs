//! Between a depth buffer's 0..=1 and z in view space, where the camera looks along -z.

use crate::prelude::*;

/// The depth under an orthographic projection: 0 at `view_z` = `-near`, and 1 at `-far`.
#[shader_item]
#[doc(alias = "viewZToOrthographicDepth")]
pub fn view_z_to_orthographic_depth(view_z: f32, near: f32, far: f32) -> f32 {
    (-view_z - near) / (far - near)
}

/// Undoes [`view_z_to_orthographic_depth`].
#[shader_item]
#[doc(alias = "orthographicDepthToViewZ")]
pub fn orthographic_depth_to_view_z(depth: f32, near: f32, far: f32) -> f32 {
    -mix(near, far, depth)
}

/// The depth under a perspective projection: 0 at `view_z` = `-near`, and 1 at `-far`.
#[shader_item]
#[doc(alias = "viewZToPerspectiveDepth")]
pub fn view_z_to_perspective_depth(view_z: f32, near: f32, far: f32) -> f32 {
    (1.0 + near / view_z) * far / (far - near)
}

/// Undoes [`view_z_to_perspective_depth`].
#[shader_item]
#[doc(alias = "perspectiveDepthToViewZ")]
pub fn perspective_depth_to_view_z(depth: f32, near: f32, far: f32) -> f32 {
    -near * far / (far * (1.0 - depth) + near * depth)
}
