//! Vectors of one length, and arrays of their components.

use std::array::from_fn;

use super::*;
use crate::lang::{Boolean, InFn, Shape, assemble, handle, swizzle};
use crate::library::rotate;

/// 1, 2, 4 and 8, or as many of them as a `V` holds.
fn powers_of_two<V: Value>() -> V {
    V::read(&mut &[1, 2, 4, 8][..])
}

#[shader_item]
#[diagnostic::on_unimplemented(
    message = "cannot rotate a `Vec2` by `{Self}`",
    label = "expected an angle, or as in glam the `Vec2` that `Vec2::X` turns into"
)]
pub trait PlaneRotation: Value {
    fn applied(rotation: Self, v: Vec2) -> Vec2;
}

#[shader_item]
#[diagnostic::do_not_recommend]
impl PlaneRotation for f32 {
    #[inline(always)]
    fn applied(angle: f32, v: Vec2) -> Vec2 {
        rotate(v, angle)
    }
}

#[shader_item]
#[diagnostic::do_not_recommend]
impl PlaneRotation for Vec2 {
    #[inline(always)]
    fn applied(turned_x: Vec2, v: Vec2) -> Vec2 {
        v * turned_x.x + v.perp() * turned_x.y
    }
}

/// The unit axis that `from` turns about to reach `to`. Any will do if they lie on one line.
#[shader_item]
#[inline]
fn axis_between(from: Vec3, to: Vec3) -> Vec3 {
    // Rounding would make up a direction for the product of parallel vectors.
    let axis = cross(normalize(from), normalize(to));
    normalize(if length_squared(axis) > 1e-12 { axis } else { from.any_orthogonal_vector() })
}

methods! {
    impl[V: Numeric] V {
        dot_into_vec(a, b: V) -> V = V::splat(dot(a, b));
        min_position(v) -> u32 = (v == v.min_element()).bitmask().trailing_zeros();
        max_position(v) -> u32 = (v == v.max_element()).bitmask().trailing_zeros();
    }

    impl[V: Boolean] V {
        bitmask(mask) -> u32 = dot(mask as V::Uints, host!(powers_of_two::<<V as Shape>::Uints>()));
        test[N: Counter](mask, index: N) -> bool = (mask.bitmask() >> index) & 1 != 0;
    }

    impl[] Vec2 {
        to_angle(v) -> f32 = atan2(v.y, v.x);
        angle_to(from, to: Vec2) -> f32 = atan2(from.perp_dot(to), dot(from, to));
        rotate[R: PlaneRotation](v, rotation: R) -> Vec2 = R::applied(rotation, v);
        rotate_angle(v, angle: f32) -> Vec2 = rotate(v, angle);
        rotate_towards(from, to: Vec2, most: f32) -> Vec2 = {
            let angle = from.angle_to(to);
            rotate(from, clamp(most, abs(angle) - PI, abs(angle)) * angle.signum())
        };
    }

    impl[] IVec2 {
        perp(v) -> IVec2 = ivec2(-v.y, v.x);
        perp_dot(a, b: IVec2) -> i32 = a.x * b.y - a.y * b.x;
        rotate(v, turned_x: IVec2) -> IVec2 = v * turned_x.x + v.perp() * turned_x.y;
    }

    impl[] IVec3 {
        cross(a, b: IVec3) -> IVec3 = a.yzx * b.zxy - a.zxy * b.yzx;
    }

    impl[] UVec3 {
        cross(a, b: UVec3) -> UVec3 = a.yzx * b.zxy - a.zxy * b.yzx;
    }

    impl[] Vec3 {
        to_homogeneous(v) -> Vec4 = vec4(v, 1);
        angle_to(from, to: Vec3, axis: Vec3) -> f32 = atan2(dot(cross(from, to), axis), dot(from, to));
        rotate(v, angles: Vec3) -> Vec3 = crate::library::rotate(v, angles);
        rotate_x(v, angle: f32) -> Vec3 = vec3(v.x, rotate(v.yz, angle));
        rotate_y(v, angle: f32) -> Vec3 = vec3(rotate(v.zx, angle), v.y).yzx;
        rotate_z(v, angle: f32) -> Vec3 = vec3(rotate(v.xy, angle), v.z);
        // Rodrigues' formula.
        rotate_axis(v, axis: Vec3, angle: f32) -> Vec3 = {
            let along = axis * dot(v, axis);
            along + (v - along) * cos(angle) + cross(axis, v) * sin(angle)
        };
        rotate_towards(from, to: Vec3, most: f32) -> Vec3 = {
            let angle = from.angle_between(to);
            from.rotate_axis(axis_between(from, to), clamp(most, angle - PI, angle))
        };
        slerp(from, to: Vec3, share: f32) -> Vec3 = {
            let angle = from.angle_between(to);
            if angle < 1e-3 {
                return mix(from, to, share);
            }
            from.rotate_axis(axis_between(from, to), angle * share) * mix(1, length(to) / length(from), share)
        };
        any_orthogonal_vector(v) -> Vec3 = if abs(v.x) > abs(v.y) { vec3(-v.z, 0, v.x) } else { vec3(0, v.z, -v.y) };
        any_orthonormal_vector(unit) -> Vec3 = unit.any_orthonormal_pair().1;
        // Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
        any_orthonormal_pair(unit) -> (Vec3, Vec3) = {
            let side = unit.z.signum();
            let mirror = vec3(unit.xy / (unit.z + side), 1);
            (Vec3::X - mirror * (unit.x * side), Vec3::Y * side - mirror * unit.y)
        };
    }

    impl[] Vec4 {
        project(v) -> Vec3 = v.xyz / v.w;
    }
}

constructors! {
    impl Vec3 {
        from_homogeneous(v: Vec4) = v.project();
    }
}

macro_rules! arrays {
    ($($scalar:ident: $($vector:ident $mask:ident $width:literal),*;)*) => {$($(
        impl dyn Library<$vector> {
            #[must_use]
            #[track_caller]
            #[inline]
            pub fn to_array(&self) -> Node<[$scalar; $width]> {
                reshape(&self.__receiver())
            }

            #[must_use]
            #[track_caller]
            #[inline]
            pub fn map(&self, function: InFn<fn($scalar) -> $scalar>) -> Node<$vector> {
                let (v, function) = (self.__receiver(), function.callable());
                let mapped = from_fn::<_, $width, _>(|axis| returned(function(&swizzle::<_, $scalar>(v, &[axis as u8]))));
                assemble(<$vector>::TYPE, &mapped.map(handle)).retype()
            }
        }

        #[doc(hidden)]
        impl Node<$vector> {
            #[track_caller]
            #[inline]
            pub fn from_array(components: In<[$scalar; $width]>) -> Self {
                reshape(components)
            }

            #[track_caller]
            #[inline]
            pub fn from_mask(mask: In<$mask>, if_true: In<$vector>, if_false: In<$vector>) -> Self {
                select::<$vector, $vector, $mask>(if_false, if_true, mask)
            }
        }
    )*)*};
}

arrays! {
    f32: Vec2 BVec2 2, Vec3 BVec3 3, Vec4 BVec4 4;
    i32: IVec2 BVec2 2, IVec3 BVec3 3, IVec4 BVec4 4;
    u32: UVec2 BVec2 2, UVec3 BVec3 3, UVec4 BVec4 4;
    bool: BVec2 BVec2 2, BVec3 BVec3 3, BVec4 BVec4 4;
}
