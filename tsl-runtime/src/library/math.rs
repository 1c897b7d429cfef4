//! Powers and ranges.

use self::operands::{Difference, Remap};
use crate::prelude::*;

/// `x` squared. Unlike `pow`, it takes a negative `x`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(pow2(vec2(-3.0, 0.5)), vec2(9.0, 0.25));
/// ```
#[shader_item]
#[inline(always)]
pub fn pow2<V: Float>(x: V) -> V {
    x * x
}

/// `x` cubed. Unlike `pow`, it takes a negative `x`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(pow3(vec2(-3.0, 0.5)), vec2(-27.0, 0.125));
/// ```
#[shader_item]
#[inline(always)]
pub fn pow3<V: Float>(x: V) -> V {
    x * x * x
}

/// `x` to the fourth power. Unlike `pow`, it takes a negative `x`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(pow4(vec2(-3.0, 0.5)), vec2(81.0, 0.0625));
/// ```
#[shader_item]
#[inline(always)]
pub fn pow4<V: Float>(x: V) -> V {
    pow2(pow2(x))
}

/// The cube root, with the sign of `x`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!(cbrt(vec2(-8.0, 27.0)).abs_diff_eq(vec2(-2.0, 3.0), 1e-6));
/// ```
#[shader_item]
pub fn cbrt<V: Float>(x: V) -> V {
    sign(x) * pow(abs(x), host!(1.0_f32 / 3.0))
}

/// `1 / x`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(reciprocal(vec2(4.0, -0.5)), vec2(0.25, -2.0));
/// ```
#[shader_item]
#[inline(always)]
pub fn reciprocal<V: Float>(x: V) -> V {
    x.recip()
}

/// `abs(a - b)`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(difference(vec2(1.0, 5.0), vec2(4.0, 3.0)), vec2(3.0, 2.0));
/// ```
#[shader_item]
#[inline(always)]
pub fn difference<V: Value, A: Value, B: Difference<A, V>>(a: A, b: B) -> V {
    B::difference(a, b)
}

/// `x` on the straight line that takes `in_low` to `out_low` and `in_high` to `out_high`.
///
/// Either range may run backwards, but `in_low` and `in_high` must differ. A vector can have scalar
/// ranges, and a scalar can go to a range of vectors, such as two colours.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let fahrenheit = shader!(|celsius: f32| remap(celsius, 0.0, 100.0, 32.0, 212.0));
/// assert_eq!(fahrenheit.eval(25.0)?, 77.0);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
pub fn remap<X, I, O, V>(x: X, in_low: I, in_high: I, out_low: O, out_high: O) -> V
where
    X: Value,
    I: Value,
    O: Remap<X, I, V>,
    V: Value,
{
    O::blend(out_low, out_high, O::progress(x, in_low, in_high))
}

/// As [`remap`], but never outside the output range.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let cold_to_hot = shader!(|celsius: f32| remap_clamp(celsius, 0.0, 100.0, Vec3::Z, Vec3::X));
/// assert_eq!(cold_to_hot.eval(25.0)?, vec3(0.25, 0.0, 0.75));
/// assert_eq!(cold_to_hot.eval(500.0)?, Vec3::X);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[doc(alias = "remapClamp")]
pub fn remap_clamp<X, I, O, V>(x: X, in_low: I, in_high: I, out_low: O, out_high: O) -> V
where
    X: Value,
    I: Value,
    O: Remap<X, I, V>,
    V: Value,
{
    O::blend(out_low, out_high, O::clamped(O::progress(x, in_low, in_high)))
}

/// The angle of a point, and 0 for the origin, where `atan2` is undefined.
#[shader_item]
pub(super) fn angle_of(point: Vec2) -> f32 {
    atan2(point.y, select(point.x, 1.0, all(point == 0.0)))
}

/// Each function's bounds as one trait of its last parameter, so that a wrong type is one error.
pub(super) mod operands {
    use crate::With;
    use crate::prelude::*;

    #[shader_item]
    #[diagnostic::on_unimplemented(
        message = "cannot take the difference of `{A}` and `{Self}`",
        label = "needs floats, or vectors of them of one size"
    )]
    pub trait Difference<A, V>: Value {
        fn difference(a: A, b: Self) -> V;
    }

    #[shader_item]
    #[diagnostic::do_not_recommend]
    impl<A: Widen<V>, B: With<A, Output = V> + Widen<V>, V: Float> Difference<A, V> for B {
        #[inline(always)]
        fn difference(a: A, b: B) -> V {
            abs(V::splat(a) - V::splat(b))
        }
    }

    #[shader_item]
    #[diagnostic::on_unimplemented(
        message = "cannot remap `{X}` from a range of `{I}` to a range of `{Self}`",
        label = "needs floats, or vectors of them of one size",
        note = "convert integers with `as`, or write `1.0` for a float",
        note = "`.to_vec3()` gives the `Vec3` of a `Position`, a `Direction` or a `Normal`, and their `new` takes one"
    )]
    pub trait Remap<X, I, V>: Value {
        fn progress(x: X, low: I, high: I) -> X;
        fn clamped(share: X) -> X;
        fn blend(low: Self, high: Self, share: X) -> V;
    }

    #[shader_item]
    #[diagnostic::do_not_recommend]
    impl<X, I, O, V> Remap<X, I, V> for O
    where
        X: Float + Widen<V>,
        I: Widen<X>,
        O: With<X, Output = V> + Widen<V>,
        V: Float,
    {
        #[inline(always)]
        fn progress(x: X, low: I, high: I) -> X {
            let (low, high) = (X::splat(low), X::splat(high));
            (x - low) / (high - low)
        }

        #[inline(always)]
        fn clamped(share: X) -> X {
            saturate(share)
        }

        #[inline(always)]
        fn blend(low: O, high: O, share: X) -> V {
            mix(V::splat(low), V::splat(high), V::splat(share))
        }
    }
}
