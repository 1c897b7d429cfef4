//! Rotation in the plane and in space.

use crate::prelude::*;

/// `point` turned about the origin, in radians.
///
/// A `Vec2` takes one angle, and turns from x towards y. A `Vec3` takes a `Vec3` of Euler angles,
/// and turns about z, then y, then x, as glam's `EulerRot::XYZ` does.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use std::f32::consts::FRAC_PI_2;
/// assert!(rotate(Vec2::X, FRAC_PI_2).abs_diff_eq(Vec2::Y, 1e-6));
/// assert!(rotate(Vec3::Y, vec3(FRAC_PI_2, 0.0, 0.0)).abs_diff_eq(Vec3::Z, 1e-6));
/// ```
#[shader_item]
pub fn rotate<V: Rotatable<A>, A: Value>(point: V, angle: A) -> V {
    V::rotate(point, angle)
}

#[shader_item]
#[diagnostic::on_unimplemented(message = "`rotate` takes a `Vec2` or a `Vec3`, not `{Self}`")]
pub trait Rotatable<A>: Value {
    fn rotate(point: Self, angle: A) -> Self;
}

#[shader_item]
impl Rotatable<f32> for Vec2 {
    #[inline(always)]
    fn rotate(point: Vec2, angle: f32) -> Vec2 {
        turn(point, angle)
    }
}

#[shader_item]
impl Rotatable<Vec3> for Vec3 {
    #[inline(always)]
    fn rotate(point: Vec3, angle: Vec3) -> Vec3 {
        let about_z = vec3(turn(point.xy, angle.z), point.z);
        let about_y = vec3(turn(about_z.zx, angle.y), about_z.y).yzx;
        vec3(about_y.x, turn(about_y.yz, angle.x))
    }
}

#[shader_item]
#[inline(always)]
fn turn(point: Vec2, angle: f32) -> Vec2 {
    point * cos(angle) + vec2(-point.y, point.x) * sin(angle)
}
