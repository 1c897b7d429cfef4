//! Powers and ranges.

use crate::With;
use crate::prelude::*;

shader! {
    /// `x` squared. Unlike `pow`, it takes a negative `x`.
    #[inline(always)]
    pub fn pow2<V: Float>(x: V) -> V {
        x * x
    }

    /// `x` cubed. Unlike `pow`, it takes a negative `x`.
    #[inline(always)]
    pub fn pow3<V: Float>(x: V) -> V {
        x * x * x
    }

    /// `x` to the fourth power. Unlike `pow`, it takes a negative `x`.
    #[inline(always)]
    pub fn pow4<V: Float>(x: V) -> V {
        pow2(pow2(x))
    }

    /// The cube root, with the sign of `x`.
    pub fn cbrt<V: Float>(x: V) -> V {
        sign(x) * pow(abs(x), host!(1.0_f32 / 3.0))
    }

    /// `1 / x`.
    #[inline(always)]
    pub fn reciprocal<V: Float>(x: V) -> V {
        x.recip()
    }

    /// `abs(a - b)`.
    #[inline(always)]
    pub fn difference<V: Float, A: Widen<V>, B: With<A, Output = V> + Widen<V>>(a: A, b: B) -> V {
        abs(V::splat(a) - V::splat(b))
    }

    /// `x` on the straight line that takes `in_low` to `out_low` and `in_high` to `out_high`.
    ///
    /// Either range may run backwards, but `in_low` and `in_high` must differ. A vector can have scalar
    /// ranges, and a scalar can go to a range of vectors, such as two colours.
    pub fn remap<X, I, O, V>(x: X, in_low: I, in_high: I, out_low: O, out_high: O) -> V
    where X: Float + Widen<V>, I: Widen<X>, O: With<X, Output = V> + Widen<V>, V: Float {
        mix(V::splat(out_low), V::splat(out_high), V::splat(progress(x, X::splat(in_low), X::splat(in_high))))
    }

    /// As [`remap`], but never outside the output range.
    #[doc(alias = "remapClamp")]
    pub fn remap_clamp<X, I, O, V>(x: X, in_low: I, in_high: I, out_low: O, out_high: O) -> V
    where X: Float + Widen<V>, I: Widen<X>, O: With<X, Output = V> + Widen<V>, V: Float {
        let share = saturate(progress(x, X::splat(in_low), X::splat(in_high)));
        mix(V::splat(out_low), V::splat(out_high), V::splat(share))
    }

    #[inline(always)]
    fn progress<V: Float>(x: V, low: V, high: V) -> V {
        (x - low) / (high - low)
    }

    /// The angle of a point, and 0 for the origin, where `atan2` is undefined.
    pub(super) fn angle_of(point: Vec2) -> f32 {
        atan2(point.y, select(point.x, 1.0, all(point == 0.0)))
    }
}
