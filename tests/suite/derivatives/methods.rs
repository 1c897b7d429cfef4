//! Derivatives through the methods of glam and std, and through `Quat`. The random programs have those that are exact.

use tsl_runtime::glam::EulerRot;
use tsl_runtime::prelude::*;

use super::flow::check;
use crate::language::gives;

shader! {
    fn turn(p: Vec3) -> Quat { Quat::from_scaled_axis(p * 0.7) }
    fn columns(m: Mat3) -> Vec3 { m * vec3(1, -0.5, 0.25) }
}

#[test]
fn of_floats() {
    check(&shader!(|p: Vec3| vec3(p.x.exp_m1(), (p.y * 0.4).ln_1p(), (p.z + 3).log10() + p.z.powi(3))));
    check(&shader!(|p: Vec3| vec3((p.x - 3).cbrt(), p.y.hypot(p.z), p.z.inverse_lerp(p.x + 5, p.y))));
    check(&shader!(|p: Vec3| vec3(
        p.x.rem_euclid(p.y + 3),
        p.y.copysign(p.x),
        p.z.move_towards(p.x, p.y + 2)
    )));
    check(&shader!(|p: Vec3| p.fract_gl()
        + (p + 3).recip()
        + p.lerp_monotonic(p.yzx, p.x)
        + p.x.sin_cos().1));
}

#[test]
fn of_vectors() {
    check(&shader!(|p: Vec3| p.clamp_length(1.5, 2.2) + p.project_onto(p.yzx) + p.length_recip()));
    check(&shader!(
        |p: Vec3| p.try_normalize().unwrap() * p.yzx.normalize_and_length().1 + p.zxy.normalize_or_zero()
    ));
    check(&shader!(|p: Vec3| p.move_towards(p.zxy, 1.5) + Vec3::from_homogeneous(vec4(p, p.x + 4))));
    check(&shader!(|p: Vec3| p.rotate_x(p.y).rotate_y(p.z).rotate_z(p.x).rotate_axis(normalize(p + 3), p.x)));
    check(&shader!(
        |p: Vec3| p.slerp(p.yzx + 1, 0.3 + 0.1 * p.x) + p.rotate_towards(Vec3::Y + p.zxy, 1 + 0.1 * p.y)
    ));
    check(&shader!(|p: Vec3| normalize(p).any_orthonormal_vector()
        + p.any_orthogonal_vector()
        + p.angle_between(p.yzx)));
    check(&shader!(|p: Vec3| vec3(
        p.xy.rotate_towards(p.yz, 1) + Vec2::from_angle(p.z),
        p.xy.angle_to(p.zx)
    )));
}

#[test]
fn of_matrices() {
    check(&shader!(|p: Vec3| columns(
        Mat3::from_quat(turn(p)) + Mat3::from_euler(EulerRot::YXZ, p.x, p.y, p.z)
    )));
    check(&shader!(|p: Vec3| columns(
        (Mat3::from_diagonal(p + 3) * Mat3::from_rotation_x(p.y)).try_inverse().unwrap()
    )));
    check(&shader!(|p: Vec3| columns(Mat3::from_cols_array(
        &mat3(p, p.yzx * p, p.zxy).abs().to_rows_array()
    ))));
    check(&shader!(|p: Vec3| {
        let whole = Mat4::from_scale_rotation_translation(p + 3, turn(p), p.zxy);
        let (scale, rotation, offset) = whole.to_scale_rotation_translation();
        rotation * scale + offset - whole.transform_point3(p) * 0.25
    }));
}

#[test]
fn of_rotations() {
    check(&shader!(|p: Vec3| (turn(p) * turn(p.yzx).inverse()) * p));
    check(&shader!(|p: Vec3| turn(p).slerp(turn(p.zxy), 0.4 + 0.1 * p.x).to_scaled_axis()));
    check(&shader!(|p: Vec3| turn(p).lerp(turn(p.zxy), 0.4).xyz() + turn(p).angle_between(turn(p.yzx))));
    check(&shader!(|p: Vec3| turn(p).rotate_towards(turn(p.zxy), 1.5 + 0.1 * p.y) * Vec3::X));
    check(&shader!(|p: Vec3| Quat::from_rotation_arc(normalize(p + 3), normalize(p.yzx + Vec3::X * 3)) * p));
}

/// There the formulas divide zero by zero, and it is where an optimiser starts.
#[test]
fn of_rotations_at_the_identity() {
    let there_and_back = shader!(|v: Vec3| Quat::from_scaled_axis(v).to_scaled_axis());
    gives(&there_and_back.jacobian(), &[(Vec3::ZERO, Mat3::IDENTITY)]);
    let halfway = shader!(|v: Vec3| Quat::IDENTITY.slerp(Quat::from_scaled_axis(v), 0.5).xyz());
    gives(&halfway.jacobian(), &[(Vec3::ZERO, Mat3::IDENTITY * 0.25)]);
    // It is `cos(|v| / 2)`.
    let cosine = shader!(|v: Vec3| Quat::from_scaled_axis(v).w);
    gives(&cosine.gradient().jacobian(), &[(Vec3::ZERO, Mat3::IDENTITY * -0.25)]);
}
