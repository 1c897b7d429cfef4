//! The small nodes of MaterialX, from its specification of standard nodes (1.39), under three.js's names.

use crate::prelude::*;

/// `a + b`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_add(vec2(1.0, 2.0), 0.5_f32), vec2(1.5, 2.5));
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_add<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    a + V::splat(b)
}

/// `a - b`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_subtract(vec2(1.0, 2.0), 0.5_f32), vec2(0.5, 1.5));
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_subtract<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    a - V::splat(b)
}

/// `a * b`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_multiply(vec2(1.0, 2.0), 3.0_f32), vec2(3.0, 6.0));
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_multiply<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    a * V::splat(b)
}

/// `a / b`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_divide(vec2(1.0, 2.0), 4.0_f32), vec2(0.25, 0.5));
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_divide<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    a / V::splat(b)
}

/// `modulo(a, b)`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_modulo(vec2(5.0, -1.0), 4.0_f32), vec2(1.0, 3.0));
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_modulo<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    modulo(a, V::splat(b))
}

/// `pow(a, b)`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_power(vec2(2.0, 3.0), 2.0_f32), vec2(4.0, 9.0));
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_power<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    pow(a, V::splat(b))
}

/// `pow(abs(a), b)`, with the sign of `a`. It is 0 where `a` is.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_safepower(vec3(-2.0, 0.0, 3.0), 2.0_f32), vec3(-4.0, 0.0, 9.0));
/// ```
#[shader_item]
pub fn mx_safepower<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    sign(a) * pow(select(abs(a), V::splat(1.0), a == 0), V::splat(b))
}

/// `atan2(y, x)`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!((mx_atan2(1.0_f32, 1.0_f32).to_degrees() - 45.0).abs() < 1e-4);
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_atan2<V: Float, B: Widen<V>>(y: V, x: B) -> V {
    atan2(y, V::splat(x))
}

/// `amount - x`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_invert(vec2(0.25, 1.0), 1.0_f32), vec2(0.75, 0.0));
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_invert<V: Float, B: Widen<V>>(x: V, amount: B) -> V {
    V::splat(amount) - x
}

/// `x`, moved `amount` times as far from `pivot`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_contrast(vec3(0.25, 0.5, 0.75), 2.0, 0.5), vec3(0.0, 0.5, 1.0));
/// ```
#[shader_item]
pub fn mx_contrast<V: Float>(x: V, amount: f32, pivot: f32) -> V {
    (x - pivot) * amount + pivot
}

/// `smoothstep(low, high, x)`, and a step at `high` unless that is above `low`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_smoothstep(vec3(0.0, 2.0, 4.0), 1.0_f32, 3.0_f32), vec3(0.0, 0.5, 1.0));
/// ```
#[shader_item]
pub fn mx_smoothstep<V: Float, B: Widen<V>>(x: V, low: B, high: B) -> V {
    let (low, high) = (V::splat(low), V::splat(high));
    let is_ramp = low < high;
    select(step(high, x), smoothstep(low, select(low + 1 + abs(low), high, is_ramp), x), is_ramp)
}

/// `if_true` where `a > b`, and else `if_false`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_ifgreater(2.0, 1.0, Vec3::X, Vec3::Y), Vec3::X);
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_ifgreater<V: Vector>(a: f32, b: f32, if_true: V, if_false: V) -> V {
    select(if_false, if_true, a > b)
}

/// `if_true` where `a >= b`, and else `if_false`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_ifgreatereq(1.0, 1.0, Vec3::X, Vec3::Y), Vec3::X);
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_ifgreatereq<V: Vector>(a: f32, b: f32, if_true: V, if_false: V) -> V {
    select(if_false, if_true, a >= b)
}

/// `if_true` where `a == b`, and else `if_false`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_ifequal(2.0, 1.0, Vec3::X, Vec3::Y), Vec3::Y);
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_ifequal<V: Vector>(a: f32, b: f32, if_true: V, if_false: V) -> V {
    select(if_false, if_true, a == b)
}

/// From `left` at u = 0 to `right` at u = 1, and flat beyond.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_ramplr(Vec3::X, Vec3::Z, vec2(0.25, 0.0)), vec3(0.75, 0.0, 0.25));
/// ```
#[shader_item]
pub fn mx_ramplr<V: Float>(left: V, right: V, uv: Vec2) -> V {
    mix(left, right, saturate(uv.x))
}

/// From `bottom` at v = 0 to `top` at v = 1, and flat beyond.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_ramptb(Vec3::X, Vec3::Z, vec2(0.0, 0.25)), vec3(0.75, 0.0, 0.25));
/// ```
#[shader_item]
pub fn mx_ramptb<V: Float>(bottom: V, top: V, uv: Vec2) -> V {
    mix(bottom, top, saturate(uv.y))
}

/// A blend of four corners, with v = 1 at the top, and flat beyond them.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_ramp4(Vec4::X, Vec4::Y, Vec4::Z, Vec4::W, vec2(0.25, 1.0)), vec4(0.75, 0.25, 0.0, 0.0));
/// ```
#[shader_item]
pub fn mx_ramp4<V: Float>(top_left: V, top_right: V, bottom_left: V, bottom_right: V, uv: Vec2) -> V {
    mx_ramptb(mx_ramplr(bottom_left, bottom_right, uv), mx_ramplr(top_left, top_right, uv), uv)
}

/// `step(threshold, x)`, smoothed over about a pixel. It is for the fragment stage.
///
/// By Stefan Gustavson, in "OpenGL Insights" (2012).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let edge = Cpu::new().render(&shader!(|_uv: Vec2| vec4(mx_aastep(1.5, frag_coord.x))), 4, 2)?;
/// assert!(Vec3::from([0, 1, 2].map(|x| edge.pixel(x, 0).x)).abs_diff_eq(vec3(0.0, 0.5, 1.0), 1e-6));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
pub fn mx_aastep(threshold: f32, x: f32) -> f32 {
    let reach = length(vec2(dpdx(x), dpdy(x))) * std::f32::consts::FRAC_1_SQRT_2;
    mx_smoothstep(x, threshold - reach, threshold + reach)
}

/// `left` up to u = `center`, and then `right`, with the edge of [`mx_aastep`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let halves = Cpu::new().render(&shader!(|uv: Vec2| mx_splitlr(Vec4::X, Vec4::Z, 0.5, uv)), 4, 4)?;
/// assert_eq!([halves.pixel(0, 0), halves.pixel(3, 0)], [Vec4::X, Vec4::Z]);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
pub fn mx_splitlr<V: Float>(left: V, right: V, center: f32, uv: Vec2) -> V {
    mix(left, right, mx_aastep(center, uv.x))
}

/// `bottom` up to v = `center`, and then `top`, with the edge of [`mx_aastep`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let halves = Cpu::new().render(&shader!(|uv: Vec2| mx_splittb(Vec4::X, Vec4::Z, 0.5, uv)), 4, 4)?;
/// // An image has v = 0 in its first row.
/// assert_eq!([halves.pixel(0, 0), halves.pixel(0, 3)], [Vec4::X, Vec4::Z]);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
pub fn mx_splittb<V: Float>(bottom: V, top: V, center: f32, uv: Vec2) -> V {
    mix(bottom, top, mx_aastep(center, uv.y))
}

/// `uv * scale + offset`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(mx_transform_uv(vec2(2.0, 4.0), vec2(0.5, 0.0), vec2(0.5, 0.5)), vec2(1.5, 2.0));
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_transform_uv(scale: Vec2, offset: Vec2, uv: Vec2) -> Vec2 {
    uv * scale + offset
}

/// `point` turned about the origin, in degrees. As in three.js, it turns from y towards x.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!(mx_rotate2d(Vec2::Y, 90.0).abs_diff_eq(Vec2::X, 1e-6));
/// ```
#[shader_item]
pub fn mx_rotate2d(point: Vec2, degrees: f32) -> Vec2 {
    rotate(point, -radians(degrees))
}

/// `point` turned about `axis`, in degrees. As in three.js, it turns by the left-hand rule.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!(mx_rotate3d(Vec3::Y, 90.0, Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
/// ```
#[shader_item]
pub fn mx_rotate3d(point: Vec3, degrees: f32, axis: Vec3) -> Vec3 {
    point.rotate_axis(normalize(axis), -radians(degrees))
}

/// The `uv` that scales and turns a texture about `pivot`, and moves it by `offset`.
///
/// An `order` of 0 applies the scale, the turn and the offset to `uv` in that order, and 1 in the opposite one.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let (centre, twice) = (Vec2::splat(0.5), Vec2::splat(2.0));
/// assert_eq!(mx_place2d(vec2(1.0, 0.0), centre, twice, 0.0, Vec2::ZERO, 0), vec2(0.75, 0.25));
/// ```
#[shader_item]
pub fn mx_place2d(uv: Vec2, pivot: Vec2, scale: Vec2, degrees: f32, offset: Vec2, order: i32) -> Vec2 {
    pivot
        + match order {
            0 => mx_rotate2d((uv - pivot) / scale, degrees) - offset,
            _ => mx_rotate2d(uv - pivot - offset, degrees) / scale,
        }
}

/// [`srgb_transfer_eotf`], under MaterialX's name.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!(mx_srgb_texture_to_lin_rec709(Vec3::splat(0.5)).abs_diff_eq(Vec3::splat(0.214), 1e-4));
/// ```
#[shader_item]
#[inline(always)]
pub fn mx_srgb_texture_to_lin_rec709(encoded: Vec3) -> Vec3 {
    srgb_transfer_eotf(encoded)
}
