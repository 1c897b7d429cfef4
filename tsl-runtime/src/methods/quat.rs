//! `Quat`, which is a `vec4f` in WGSL.

use super::*;
use crate::lang::operators::{Add, Div, IntegerLiteral, Mul, Neg, NegativeLiteral, Sub};
use crate::lang::{Mask, Members, Pick, Swizzles};

#[diagnostic::do_not_recommend]
impl<L> Members<L> for Quat {
    type View = L;
    type Kind = Swizzles;
}

impl<const N: usize, Last, O, Use> Pick<Quat, Swizzles, O, Use> for Mask<N, Last> where
    Self: Pick<Vec4, Swizzles, O, Use>
{
}

macro_rules! componentwise {
    ($($operator:ident $($right:ident)*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl $operator<Quat, Quat> for $right {}
    )*)*};
}

componentwise! {
    Add Quat;
    Sub Quat;
    Mul f32 IntegerLiteral NegativeLiteral;
    Div f32 IntegerLiteral NegativeLiteral;
}

#[diagnostic::do_not_recommend]
impl Neg<Quat> for Quat {}

#[diagnostic::do_not_recommend]
impl Mul<Quat, Quat> for Quat {
    #[inline]
    fn mul(left: In<Quat>, right: In<Quat>) -> Node<Quat> {
        left.node().mul_quat(right)
    }
}

#[diagnostic::do_not_recommend]
impl Mul<Quat, Vec3> for Vec3 {
    #[inline]
    fn mul(left: In<Quat>, right: In<Vec3>) -> Node<Vec3> {
        left.node().mul_vec3(right)
    }
}

#[inline]
fn as_quat(v: In<Vec4>) -> Node<Quat> {
    v.node().retype()
}

/// `to` or `-to`, whichever is nearer to `from`. They are the same rotation.
#[shader_item]
#[inline(always)]
fn nearer(from: Quat, to: Quat) -> Quat {
    to * select(1.0, -1.0, from.dot(to) < 0)
}

/// The angle between two points of the unit sphere in four dimensions, and the direction to go in.
/// `acos` is coarse on GPUs, and loses small angles.
#[shader_item]
#[inline]
fn arc(from: Quat, to: Quat) -> (f32, Vec4) {
    let across = to.xyzw - from.xyzw * from.dot(to);
    (atan2(length(across), from.dot(to)), across.normalize_or_zero())
}

methods! {
    impl[] Quat {
        to_array(q) -> [f32; 4] = reshape::<_, [f32; 4]>(q);
        conjugate(q) -> Quat = as_quat(vec4(-q.xyz, q.w));
        inverse(q) -> Quat = q.conjugate();
        dot(a, b: Quat) -> f32 = a.xyzw.dot(b.xyzw);
        length(q) -> f32 = q.xyzw.length();
        length_squared(q) -> f32 = q.xyzw.length_squared();
        length_recip(q) -> f32 = q.xyzw.length_recip();
        normalize(q) -> Quat = as_quat(q.xyzw.normalize());
        is_finite(q) -> bool = q.xyzw.is_finite();
        is_nan(q) -> bool = q.xyzw.is_nan();
        is_normalized(q) -> bool = q.xyzw.is_normalized();
        is_near_identity(q) -> bool = abs(q.w) > 0.999_999;
        abs_diff_eq(a, b: Quat, tolerance: f32) -> bool = a.xyzw.abs_diff_eq(b.xyzw, tolerance);
        mul_quat(a, b: Quat) -> Quat =
            as_quat(vec4(a.xyz * b.w + b.xyz * a.w + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz)));
        mul_vec3(q, v: Vec3) -> Vec3 =
            v * (q.w * q.w - length_squared(q.xyz)) + 2 * (q.xyz * dot(q.xyz, v) + cross(q.xyz, v) * q.w);
        to_axis_angle(q) -> (Vec3, f32) = {
            let sine = length(q.xyz);
            if sine < 1e-8 { (Vec3::X, 0.0) } else { (q.xyz / sine, 2 * atan2(sine, q.w)) }
        };
        to_scaled_axis(q) -> Vec3 = {
            let (axis, angle) = q.to_axis_angle();
            // At the identity the axis is made up, and would give no slope.
            if (angle < 1e-4) & (q.w > 0) { q.xyz * (2 / q.w) } else { axis * angle }
        };
        angle_between(a, b: Quat) -> f32 = 2 * arc(a, nearer(a, b)).0;
        lerp(from, to: Quat, share: f32) -> Quat = as_quat(normalize(mix(from.xyzw, nearer(from, to).xyzw, share)));
        slerp(from, to: Quat, share: f32) -> Quat = from.slerp_long(nearer(from, to), share);
        slerp_long(from, to: Quat, share: f32) -> Quat = {
            if abs(from.dot(to)) > 0.999_999 {
                return as_quat(normalize(mix(from.xyzw, to.xyzw, share)));
            }
            let (angle, direction) = arc(from, to);
            as_quat(from.xyzw * cos(angle * share) + direction * sin(angle * share))
        };
        rotate_towards(from, to: Quat, most: f32) -> Quat = {
            let (angle, direction) = arc(from, nearer(from, to));
            if angle <= 5e-5 {
                return to;
            }
            let turn = clamp(most / 2, angle - PI / 2, angle);
            as_quat(from.xyzw * cos(turn) + direction * sin(turn))
        };
    }
}

/// What a shader reaches as `Quat::name(..)`.
#[shader_item]
pub trait QuatFunctions {
    fn from_vec4(v: Vec4) -> Quat {
        as_quat(v)
    }
    fn from_xyzw(x: f32, y: f32, z: f32, w: f32) -> Quat {
        as_quat(vec4(x, y, z, w))
    }
    fn from_array(components: [f32; 4]) -> Quat {
        as_quat(Vec4::from_array(components))
    }
    fn from_rotation_x(angle: f32) -> Quat {
        as_quat(vec4(sin(angle / 2), 0, 0, cos(angle / 2)))
    }
    fn from_rotation_y(angle: f32) -> Quat {
        as_quat(vec4(0, sin(angle / 2), 0, cos(angle / 2)))
    }
    fn from_rotation_z(angle: f32) -> Quat {
        as_quat(vec4(0, 0, sin(angle / 2), cos(angle / 2)))
    }
    fn from_axis_angle(axis: Vec3, angle: f32) -> Quat {
        as_quat(vec4(axis * sin(angle / 2), cos(angle / 2)))
    }
    fn from_mat3(m: Mat3) -> Quat {
        Quat::from_rotation_axes(m[0], m[1], m[2])
    }
    fn from_mat4(m: Mat4) -> Quat {
        Quat::from_rotation_axes(m[0].xyz, m[1].xyz, m[2].xyz)
    }

    fn from_scaled_axis(v: Vec3) -> Quat {
        if length_squared(v) < 1e-8 {
            as_quat(vec4(v / 2, 1 - length_squared(v) / 8))
        } else {
            Quat::from_axis_angle(normalize(v), length(v))
        }
    }

    fn from_euler(#[host] order: EulerRot, a: f32, b: f32, c: f32) -> Quat {
        let first = Quat::from_axis_angle(host!(euler_axis(order, 0)), a);
        let second = Quat::from_axis_angle(host!(euler_axis(order, 1)), b);
        let third = Quat::from_axis_angle(host!(euler_axis(order, 2)), c);
        // An extrinsic turn is about an axis that the earlier ones have not moved.
        if host!(format!("{order:?}").ends_with("Ex")) {
            third * second * first
        } else {
            first * second * third
        }
    }

    /// Each arm is the quaternion times one of its components. Mike Day's tests (2015) choose a large one.
    fn from_rotation_axes(x: Vec3, y: Vec3, z: Vec3) -> Quat {
        let (even, odd) = (vec3(y.z + z.y, z.x + x.z, x.y + y.x), vec3(y.z - z.y, z.x - x.z, x.y - y.x));
        as_quat(normalize(match (z.z <= 0, y.y <= select(-x.x, x.x, z.z <= 0)) {
            (true, true) => vec4(1 + x.x - y.y - z.z, even.zy, odd.x),
            (true, false) => vec4(even.z, 1 - x.x + y.y - z.z, even.x, odd.y),
            (false, true) => vec4(even.yx, 1 - x.x - y.y + z.z, odd.z),
            (false, false) => vec4(odd, 1 + x.x + y.y + z.z),
        }))
    }

    fn from_rotation_arc(from: Vec3, to: Vec3) -> Quat {
        if dot(from, to) < OPPOSITE {
            return as_quat(vec4(from.any_orthonormal_vector(), 0));
        }
        as_quat(normalize(vec4(cross(from, to), 1 + dot(from, to))))
    }

    fn from_rotation_arc_colinear(from: Vec3, to: Vec3) -> Quat {
        Quat::from_rotation_arc(from, select(to, -to, dot(from, to) < 0))
    }

    fn from_rotation_arc_2d(from: Vec2, to: Vec2) -> Quat {
        if dot(from, to) < OPPOSITE {
            return as_quat(Vec4::Z);
        }
        as_quat(vec4(0, 0, normalize(vec2(from.perp_dot(to), 1 + dot(from, to)))))
    }

    // The methods of two rotations, which people also write this way.
    #[inline(always)]
    fn dot(a: Quat, b: Quat) -> f32 {
        a.dot(b)
    }
    #[inline(always)]
    fn angle_between(a: Quat, b: Quat) -> f32 {
        a.angle_between(b)
    }
    #[inline(always)]
    fn lerp(from: Quat, to: Quat, share: f32) -> Quat {
        from.lerp(to, share)
    }
    #[inline(always)]
    fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
        from.slerp(to, share)
    }
}

#[shader_item]
impl QuatFunctions for Quat {}

/// The axis of one of the three turns, which is a letter in the name of `order`.
fn euler_axis(order: EulerRot, turn: usize) -> Vec3 {
    Vec3::AXES[usize::from(format!("{order:?}").as_bytes()[turn] - b'X')]
}

/// Below this dot product, glam takes two unit vectors as opposite.
const OPPOSITE: f32 = 2.0 * f32::EPSILON - 1.0;
