//! Between a depth buffer's 0..=1 and z in view space, where the camera looks along -z.

use crate::prelude::*;

/// The depth under an orthographic projection: 0 at `view_z` = `-near`, and 1 at `-far`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(view_z_to_orthographic_depth(-2.0, 1.0, 5.0), 0.25);
/// ```
#[shader_item]
#[doc(alias = "viewZToOrthographicDepth")]
pub fn view_z_to_orthographic_depth(view_z: f32, near: f32, far: f32) -> f32 {
    (-view_z - near) / (far - near)
}

/// Undoes [`view_z_to_orthographic_depth`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(orthographic_depth_to_view_z(0.25, 1.0, 5.0), -2.0);
/// ```
#[shader_item]
#[doc(alias = "orthographicDepthToViewZ")]
pub fn orthographic_depth_to_view_z(depth: f32, near: f32, far: f32) -> f32 {
    -mix(near, far, depth)
}

/// The depth under a perspective projection: 0 at `view_z` = `-near`, and 1 at `-far`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // A quarter of the way takes more than half of the range.
/// assert_eq!(view_z_to_perspective_depth(-2.0, 1.0, 5.0), 0.625);
/// ```
#[shader_item]
#[doc(alias = "viewZToPerspectiveDepth")]
pub fn view_z_to_perspective_depth(view_z: f32, near: f32, far: f32) -> f32 {
    (1.0 + near / view_z) * far / (far - near)
}

/// Undoes [`view_z_to_perspective_depth`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(perspective_depth_to_view_z(0.625, 1.0, 5.0), -2.0);
/// ```
#[shader_item]
#[doc(alias = "perspectiveDepthToViewZ")]
pub fn perspective_depth_to_view_z(depth: f32, near: f32, far: f32) -> f32 {
    -near * far / (far * (1.0 - depth) + near * depth)
}
