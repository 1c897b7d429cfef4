//! Floats, and vectors of them.

use super::*;

const INFINITY: u32 = f32::INFINITY.to_bits();
const LEAST_NORMAL: u32 = f32::MIN_POSITIVE.to_bits();

/// The bits without the sign. A GPU may assume that a float is finite, so tests for that look at these.
#[shader_item]
#[inline(always)]
fn magnitude<V: Float>(x: V) -> V::Uints {
    x.to_bits() & 0x7fff_ffff_u32
}

/// Whether a vector with this squared length can be normalised.
#[shader_item]
#[inline(always)]
fn has_direction(squared: f32) -> bool {
    (squared >= f32::MIN_POSITIVE) & squared.is_finite()
}

methods! {
    impl[V: Float] V {
        is_nan_mask(x) -> V::Bools = magnitude(x) > INFINITY;
        is_finite_mask(x) -> V::Bools = magnitude(x) < INFINITY;
        round_ties_even(x) -> V = round(x);
        lerp_monotonic(from, to: V, share: f32) -> V = from + (to - from) * share;
        midpoint(a, b: V) -> V = a * 0.5 + b * 0.5;
        abs_diff_eq(a, b: V, tolerance: f32) -> bool = all(abs(a - b) <= tolerance);
        length_recip(v) -> f32 = 1.0 / length(v);
        is_normalized(v) -> bool = abs(length_squared(v) - 1.0) <= 2e-4;
        normalize_and_length(v) -> (V, f32) =
            if has_direction(length_squared(v)) { (normalize(v), length(v)) } else { (V::splat(0.0).with_x(1.0), 0.0) };
        try_normalize(v) -> Option<V> = if has_direction(length_squared(v)) { Some(normalize(v)) } else { None };
        reject_from(v, other: V) -> V = v - v.project_onto(other);
        project_onto_normalized(v, unit: V) -> V = unit * dot(v, unit);
        reject_from_normalized(v, unit: V) -> V = v - unit * dot(v, unit);
        clamp_length_min(v, least: f32) -> V = if length_squared(v) < least * least { normalize(v) * least } else { v };
        clamp_length(v, least: f32, most: f32) -> V = v.clamp_length_min(least).clamp_length_max(most);
        move_towards(from, to: V, stride: f32) -> V = {
            let gap = distance(from, to);
            // glam snaps a vector that is this near, and not a scalar.
            let near = const { if V::TYPE.width() == 1 { 0.0_f32 } else { 1e-4 } };
            if gap <= max(stride, near) { to } else { from + (to - from) / gap * stride }
        };
    }

    impl[] f32 {
        is_infinite(x) -> bool = magnitude(x) == INFINITY;
        is_normal(x) -> bool = (magnitude(x) >= LEAST_NORMAL) & x.is_finite();
        is_sign_negative(x) -> bool = bitcast::<i32>(x) < 0;
        is_sign_positive(x) -> bool = bitcast::<i32>(x) >= 0;
        inverse_lerp(from, to: f32, x: f32) -> f32 = (x - from) / (to - from);
        // Near 0 these two are their series, where the plain formulas would cancel.
        exp_m1(x) -> f32 =
            if abs(x) < 0.25 { x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5 * (1 + x / 6))))) } else { exp(x) - 1 };
        ln_1p(x) -> f32 = {
            if abs(x) >= 0.25 {
                return log(1 + x);
            }
            let ratio = x / (2 + x);
            let square = ratio * ratio;
            2 * ratio * (1 + square * (1.0 / 3.0 + square * (0.2 + square / 7)))
        };
    }

    impl[V: Signed] V {
        is_negative_mask(x) -> V::Bools = x.signum() < 0;
        is_negative_bitmask(x) -> u32 = x.is_negative_mask().bitmask();
    }

    impl[V: Numeric] V {
        div_euclid(x, divisor: V) -> V = {
            let exact = x / divisor;
            let whole = if host!(matches!(V::TYPE.scalar(), Some(Scalar::F32 | Scalar::F16))) { trunc(exact as V::Floats) as V } else { exact };
            select(whole, select(whole - 1, whole + 1, divisor < 0), x % divisor < 0)
        };
    }
}
