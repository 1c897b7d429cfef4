//! The small nodes of MaterialX, from its specification of standard nodes (1.39), under three.js's names.

use crate::prelude::*;

/// `a + b`.
#[shader_item]
#[inline(always)]
pub fn mx_add<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    a + V::splat(b)
}

/// `a - b`.
#[shader_item]
#[inline(always)]
pub fn mx_subtract<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    a - V::splat(b)
}

/// `a * b`.
#[shader_item]
#[inline(always)]
pub fn mx_multiply<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    a * V::splat(b)
}

/// `a / b`.
#[shader_item]
#[inline(always)]
pub fn mx_divide<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    a / V::splat(b)
}

/// `modulo(a, b)`.
#[shader_item]
#[inline(always)]
pub fn mx_modulo<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    modulo(a, V::splat(b))
}

/// `pow(a, b)`.
#[shader_item]
#[inline(always)]
pub fn mx_power<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    pow(a, V::splat(b))
}

/// `pow(abs(a), b)`, with the sign of `a`. It is 0 where `a` is.
#[shader_item]
pub fn mx_safepower<V: Float, B: Widen<V>>(a: V, b: B) -> V {
    sign(a) * pow(select(abs(a), V::splat(1.0), a == 0), V::splat(b))
}

/// `atan2(y, x)`.
#[shader_item]
#[inline(always)]
pub fn mx_atan2<V: Float, B: Widen<V>>(y: V, x: B) -> V {
    atan2(y, V::splat(x))
}

/// `amount - x`.
#[shader_item]
#[inline(always)]
pub fn mx_invert<V: Float, B: Widen<V>>(x: V, amount: B) -> V {
    V::splat(amount) - x
}

/// `x`, moved `amount` times as far from `pivot`.
#[shader_item]
pub fn mx_contrast<V: Float>(x: V, amount: f32, pivot: f32) -> V {
    (x - pivot) * amount + pivot
}

/// `smoothstep(low, high, x)`, and a step at `high` unless that is above `low`.
#[shader_item]
pub fn mx_smoothstep<V: Float, B: Widen<V>>(x: V, low: B, high: B) -> V {
    let (low, high) = (V::splat(low), V::splat(high));
    let is_ramp = low < high;
    select(step(high, x), smoothstep(low, select(low + 1 + abs(low), high, is_ramp), x), is_ramp)
}

/// `if_true` where `a > b`, and else `if_false`.
#[shader_item]
#[inline(always)]
pub fn mx_ifgreater<V: Vector>(a: f32, b: f32, if_true: V, if_false: V) -> V {
    select(if_false, if_true, a > b)
}

/// `if_true` where `a >= b`, and else `if_false`.
#[shader_item]
#[inline(always)]
pub fn mx_ifgreatereq<V: Vector>(a: f32, b: f32, if_true: V, if_false: V) -> V {
    select(if_false, if_true, a >= b)
}

/// `if_true` where `a == b`, and else `if_false`.
#[shader_item]
#[inline(always)]
pub fn mx_ifequal<V: Vector>(a: f32, b: f32, if_true: V, if_false: V) -> V {
    select(if_false, if_true, a == b)
}

/// From `left` at u = 0 to `right` at u = 1, and flat beyond.
#[shader_item]
pub fn mx_ramplr<V: Float>(left: V, right: V, uv: Vec2) -> V {
    mix(left, right, saturate(uv.x))
}

/// From `bottom` at v = 0 to `top` at v = 1, and flat beyond.
#[shader_item]
pub fn mx_ramptb<V: Float>(bottom: V, top: V, uv: Vec2) -> V {
    mix(bottom, top, saturate(uv.y))
}

/// A blend of four corners, with v = 1 at the top, and flat beyond them.
#[shader_item]
pub fn mx_ramp4<V: Float>(top_left: V, top_right: V, bottom_left: V, bottom_right: V, uv: Vec2) -> V {
    mx_ramptb(mx_ramplr(bottom_left, bottom_right, uv), mx_ramplr(top_left, top_right, uv), uv)
}

/// `step(threshold, x)`, smoothed over about a pixel. It is for the fragment stage.
///
/// By Stefan Gustavson, in "OpenGL Insights" (2012).
#[shader_item]
pub fn mx_aastep(threshold: f32, x: f32) -> f32 {
    let reach = length(vec2(dpdx(x), dpdy(x))) * std::f32::consts::FRAC_1_SQRT_2;
    mx_smoothstep(x, threshold - reach, threshold + reach)
}

/// `left` up to u = `center`, and then `right`, with the edge of [`mx_aastep`].
#[shader_item]
pub fn mx_splitlr<V: Float>(left: V, right: V, center: f32, uv: Vec2) -> V {
    mix(left, right, mx_aastep(center, uv.x))
}

/// `bottom` up to v = `center`, and then `top`, with the edge of [`mx_aastep`].
#[shader_item]
pub fn mx_splittb<V: Float>(bottom: V, top: V, center: f32, uv: Vec2) -> V {
    mix(bottom, top, mx_aastep(center, uv.y))
}

/// `uv * scale + offset`.
#[shader_item]
#[inline(always)]
pub fn mx_transform_uv(scale: Vec2, offset: Vec2, uv: Vec2) -> Vec2 {
    uv * scale + offset
}

/// `point` turned about the origin, in degrees. As in three.js, it turns from y towards x.
#[shader_item]
pub fn mx_rotate2d(point: Vec2, degrees: f32) -> Vec2 {
    rotate(point, -radians(degrees))
}

/// `point` turned about `axis`, in degrees. As in three.js, it turns by the left-hand rule.
#[shader_item]
pub fn mx_rotate3d(point: Vec3, degrees: f32, axis: Vec3) -> Vec3 {
    point.rotate_axis(normalize(axis), -radians(degrees))
}

/// The `uv` that scales and turns a texture about `pivot`, and moves it by `offset`.
///
/// An `order` of 0 applies the scale, the turn and the offset to `uv` in that order, and 1 in the opposite one.
#[shader_item]
pub fn mx_place2d(uv: Vec2, pivot: Vec2, scale: Vec2, degrees: f32, offset: Vec2, order: i32) -> Vec2 {
    pivot
        + match order {
            0 => mx_rotate2d((uv - pivot) / scale, degrees) - offset,
            _ => mx_rotate2d(uv - pivot - offset, degrees) / scale,
        }
}

/// [`srgb_transfer_eotf`], under MaterialX's name.
#[shader_item]
#[inline(always)]
pub fn mx_srgb_texture_to_lin_rec709(encoded: Vec3) -> Vec3 {
    srgb_transfer_eotf(encoded)
}
