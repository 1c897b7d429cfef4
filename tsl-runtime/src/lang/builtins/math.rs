//! Arithmetic, rounding, trigonometry and exponentials.

use crate::graph::Op;
use crate::lang::recorder::apply;
use crate::lang::*;

/// The type in which `A` and `B` combine.
type Both<A, B> = <B as With<A>>::Output;

unary! { Numeric:
    /// The absolute value. That of `i32::MIN` is itself.
    abs = Abs;
}

unary! { Signed:
    /// -1, 0 or 1. Unlike Rust's `signum`, it gives 0 for 0.
    sign = Sign;
}

unary! { AnyFloat:
    /// The greatest whole number that is not above `x`.
    floor = Floor;
    /// The least whole number that is not below `x`.
    ceil = Ceil;
    /// The nearest whole number. Unlike Rust's, it rounds a tie to the even one.
    round = Round;
    /// The whole part, towards zero.
    trunc = Trunc;
    /// `x - floor(x)`. Unlike Rust's, it is never negative.
    fract = Fract;
    /// `x` clamped to 0..=1.
    saturate = Saturate;
    /// Degrees as radians.
    radians = Radians;
    /// Radians as degrees.
    degrees = Degrees;
    /// The sine of an angle in radians.
    sin = Sin;
    /// The cosine of an angle in radians.
    cos = Cos;
    /// The tangent of an angle in radians.
    tan = Tan;
    /// The angle with this sine.
    asin = Asin;
    /// The angle with this cosine.
    acos = Acos;
    /// The angle with this tangent.
    atan = Atan;
}

unary! { Float:
    /// The hyperbolic sine.
    sinh = Sinh;
    /// The hyperbolic cosine.
    cosh = Cosh;
    /// The hyperbolic tangent.
    tanh = Tanh;
    /// The inverse of `sinh`.
    asinh = Asinh;
    /// The inverse of `cosh`.
    acosh = Acosh;
    /// The inverse of `tanh`.
    atanh = Atanh;
}

unary! { AnyFloat:
    /// e to the power of `x`.
    exp = Exp;
    /// 2 to the power of `x`.
    exp2 = Exp2;
    /// The natural logarithm.
    log = Log;
    /// The logarithm to base 2.
    log2 = Log2;
    /// The square root.
    sqrt = Sqrt;
    /// `1 / sqrt(x)`.
    #[doc(alias = "inverseSqrt")]
    inverse_sqrt = InverseSqrt;
}

unary! { Float:
    /// `x` rounded to the precision of a 16-bit float.
    #[doc(alias = "quantizeToF16")]
    quantize_to_f16 = QuantizeToF16;
}

builtins! {
    /// `1 - x`.
    #[doc(alias = "oneMinus")]
    fn + method(AnyFloat) one_minus[T](x: T) -> T where [T: AnyFloat] = { apply(Op::Sub, &[Handle::Literal(1), x]) };

    /// The lesser.
    fn + method(Numeric) min[T, B](a: T, b: B) -> Both<T, B> where [B: With<T, Output: Numeric>] = Min;

    /// The greater.
    fn + method(Numeric) max[T, B](a: T, b: B) -> Both<T, B> where [B: With<T, Output: Numeric>] = Max;

    /// `x` to the power of `exponent`. Unlike Rust's, it is undefined for a negative `x`.
    fn + method(AnyFloat) pow[T, B](x: T, exponent: B) -> Both<T, B> where [B: With<T, Output: AnyFloat>] = Pow;

    /// The angle of the point (`x`, `y`), in -π..=π.
    fn + method(Float) atan2[T, B](y: T, x: B) -> Both<T, B> where [B: With<T, Output: Float>] = Atan2;

    /// `x - y * floor(x / y)`, which has the sign of `y`, where `x % y` has that of `x`.
    #[doc(alias = "mod")]
    fn + method(AnyFloat) modulo[T, B](x: T, y: B) -> Both<T, B> where [B: With<T, Output: AnyFloat>] = {
        let whole: Node<()> = apply(Op::Floor, &[apply::<()>(Op::Div, &[x, y]).handle]);
        apply(Op::Sub, &[x, apply::<()>(Op::Mul, &[y, whole.handle]).handle])
    };

    /// 0 where `x` is below `edge`, and else 1.
    fn step[A, B](edge: A, x: B) -> Both<A, B> where [B: With<A, Output: AnyFloat>] = Step;

    /// `min(max(x, low), high)`.
    fn + method(Numeric) clamp[T, B, C](x: T, low: B, high: C) -> C::Output
        where [B: With<T>, C: With<Both<T, B>, Output: Numeric>] = Clamp;

    /// `a` where `t` is 0 and `b` where it is 1, on a straight line. The method is `a.lerp(b, t)`.
    #[doc(alias = "lerp")]
    fn mix[A, B, C](a: A, b: B, t: C) -> C::Output where [B: With<A>, C: Mixes<Both<A, B>>] = Mix;

    /// 0 up to `low`, 1 from `high`, and a smooth curve between. The method is
    /// `x.smoothstep(low, high)`.
    fn smoothstep[A, B, C](low: A, high: B, x: C) -> C::Output
        where [B: With<A>, C: With<Both<A, B>, Output: AnyFloat>] = Smoothstep;

    /// `a * b + c`, perhaps with one rounding.
    fn + method(AnyFloat) fma[T, B, C](a: T, b: B, c: C) -> C::Output
        where [B: With<T>, C: With<Both<T, B>, Output: AnyFloat>] = Fma;

    /// `if_true` where `condition` holds, and else `if_false`. Unlike `if`, it evaluates both.
    fn select[A, B, C](if_false: A, if_true: B, condition: C) -> Both<A, B>
        where [B: With<A, Output: Vector>, C: Selects<Both<A, B>>] = Select;

    /// `x` times 2 to the power of `exponent`.
    fn + method(Float) ldexp[T, E](x: T, exponent: E) -> T where [T: Float, E: Widen<T::Ints>] = Ldexp;

    /// A fraction of magnitude 0.5..1, or zero, and the power of 2 that scales it to `x`.
    fn + method(Float) frexp[T](x: T) -> (T, T::Ints) where [T: Float] = {
        tuple((apply::<T>(Op::FrexpFraction, &[x]), apply::<T::Ints>(Op::FrexpExponent, &[x])))
    };

    /// The fractional and the whole part, both with the sign of `x`.
    fn + method(Float) modf[T](x: T) -> (T, T) where [T: Float] = {
        let whole = apply::<T>(Op::Trunc, &[x]);
        tuple((apply::<T>(Op::Sub, &[x, whole.handle]), whole))
    };

    /// Whether every component is true.
    fn + method(Boolean) all[T](x: T) -> bool where [T: Boolean] = {
        if T::TYPE.width() == 1 { Node::new(x) } else { apply(Op::All, &[x]) }
    };

    /// Whether some component is true.
    fn + method(Boolean) any[T](x: T) -> bool where [T: Boolean] = {
        if T::TYPE.width() == 1 { Node::new(x) } else { apply(Op::Any, &[x]) }
    };
}
