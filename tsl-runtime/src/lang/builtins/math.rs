//! Arithmetic, rounding, trigonometry and exponentials.

use super::example::example;
use crate::graph::Op;
use crate::lang::recorder::apply;
use crate::lang::*;

/// The type in which `A` and `B` combine.
type Both<A, B> = <B as With<A>>::Output;

unary! { Numeric:
    /// The absolute value. That of `i32::MIN` is itself.
    [abs(vec2(-2.0, 3.0)) => vec2(2.0, 3.0)]
    abs = Abs;
}

unary! { Signed:
    /// -1, 0 or 1. Unlike Rust's `signum`, it gives 0 for 0.
    [sign(vec3(-2.0, 0.0, 3.0)) => vec3(-1.0, 0.0, 1.0)]
    sign = Sign;
}

unary! { AnyFloat:
    /// The greatest whole number that is not above `x`.
    [floor(vec2(-1.5, 1.5)) => vec2(-2.0, 1.0)]
    floor = Floor;
    /// The least whole number that is not below `x`.
    [ceil(vec2(-1.5, 1.5)) => vec2(-1.0, 2.0)]
    ceil = Ceil;
    /// The nearest whole number. Unlike Rust's, it rounds a tie to the even one.
    [round(vec3(1.5, 2.5, 2.6)) => vec3(2.0, 2.0, 3.0)]
    round = Round;
    /// The whole part, towards zero.
    [trunc(vec2(-1.5, 1.5)) => vec2(-1.0, 1.0)]
    trunc = Trunc;
    /// `x - floor(x)`. Unlike Rust's, it is never negative.
    [fract(vec2(-1.25, 1.25)) => vec2(0.75, 0.25)]
    fract = Fract;
    /// `x` clamped to 0..=1.
    [saturate(vec3(-1.0, 0.5, 2.0)) => vec3(0.0, 0.5, 1.0)]
    saturate = Saturate;
    /// Degrees as radians.
    [radians(90.0) => about 1.5708]
    radians = Radians;
    /// Radians as degrees.
    [degrees(PI) => about 180.0]
    degrees = Degrees;
    /// The sine of an angle in radians.
    [sin(radians(30.0)) => about 0.5]
    sin = Sin;
    /// The cosine of an angle in radians.
    [cos(radians(60.0)) => about 0.5]
    cos = Cos;
    /// The tangent of an angle in radians.
    [tan(radians(45.0)) => about 1.0]
    tan = Tan;
    /// The angle with this sine.
    [degrees(asin(0.5)) => about 30.0]
    asin = Asin;
    /// The angle with this cosine.
    [degrees(acos(0.5)) => about 60.0]
    acos = Acos;
    /// The angle with this tangent.
    [degrees(atan(1.0)) => about 45.0]
    atan = Atan;
}

unary! { Float:
    /// The hyperbolic sine.
    [sinh(LN_2) => about 0.75]
    sinh = Sinh;
    /// The hyperbolic cosine.
    [cosh(LN_2) => about 1.25]
    cosh = Cosh;
    /// The hyperbolic tangent.
    [tanh(LN_2) => about 0.6]
    tanh = Tanh;
    /// The inverse of `sinh`.
    [exp(asinh(0.75)) => about 2.0]
    asinh = Asinh;
    /// The inverse of `cosh`.
    [exp(acosh(1.25)) => about 2.0]
    acosh = Acosh;
    /// The inverse of `tanh`.
    [exp(atanh(0.6)) => about 2.0]
    atanh = Atanh;
}

unary! { AnyFloat:
    /// e to the power of `x`.
    [exp(1.0) => about 2.7183]
    exp = Exp;
    /// 2 to the power of `x`.
    [exp2(vec2(3.0, -1.0)) => vec2(8.0, 0.5)]
    exp2 = Exp2;
    /// The natural logarithm.
    [log(E * E) => about 2.0]
    log = Log;
    /// The logarithm to base 2.
    [log2(vec2(8.0, 0.5)) => vec2(3.0, -1.0)]
    log2 = Log2;
    /// The square root.
    [sqrt(vec2(9.0, 0.25)) => vec2(3.0, 0.5)]
    sqrt = Sqrt;
    /// `1 / sqrt(x)`.
    #[doc(alias = "inverseSqrt")]
    [inverse_sqrt(vec2(16.0, 0.25)) => vec2(0.25, 2.0)]
    inverse_sqrt = InverseSqrt;
}

unary! { Float:
    /// `x` rounded to the precision of a 16-bit float.
    #[doc(alias = "quantizeToF16")]
    [quantize_to_f16(2048.25) => 2048.0]
    quantize_to_f16 = QuantizeToF16;
}

builtins! {
    /// `1 - x`.
    #[doc(alias = "oneMinus")]
    [one_minus(vec2(0.25, 1.0)) => vec2(0.75, 0.0)]
    fn + method(AnyFloat) one_minus[T](x: T) -> T where [T: AnyFloat] = { apply(Op::Sub, &[Handle::Literal(1), x]) };

    /// The lesser.
    [min(vec2(1.0, 3.0), 2.0) => vec2(1.0, 2.0)]
    fn + method(Numeric) min[T, B](a: T, b: B) -> Both<T, B> where [B: With<T, Output: Numeric>] = Min;

    /// The greater.
    [max(vec2(1.0, 3.0), 2.0) => vec2(2.0, 3.0)]
    fn + method(Numeric) max[T, B](a: T, b: B) -> Both<T, B> where [B: With<T, Output: Numeric>] = Max;

    /// `x` to the power of `exponent`. Unlike Rust's, it is undefined for a negative `x`.
    [pow(vec2(2.0, 3.0), 2.0) => vec2(4.0, 9.0)]
    fn + method(AnyFloat) pow[T, B](x: T, exponent: B) -> Both<T, B> where [B: With<T, Output: AnyFloat>] = Pow;

    /// The angle of the point (`x`, `y`), in -π..=π.
    [degrees(atan2(1.0, -1.0)) => about 135.0]
    fn + method(Float) atan2[T, B](y: T, x: B) -> Both<T, B> where [B: With<T, Output: Float>] = Atan2;

    /// `x - y * floor(x / y)`, which has the sign of `y`, where `x % y` has that of `x`.
    #[doc(alias = "mod")]
    [modulo(vec2(5.0, -1.0), 4.0) => vec2(1.0, 3.0)]
    fn + method(AnyFloat) modulo[T, B](x: T, y: B) -> Both<T, B> where [B: With<T, Output: AnyFloat>] = {
        let whole: Node<()> = apply(Op::Floor, &[apply::<()>(Op::Div, &[x, y]).handle]);
        apply(Op::Sub, &[x, apply::<()>(Op::Mul, &[y, whole.handle]).handle])
    };

    /// 0 where `x` is below `edge`, and else 1.
    [step(0.5, vec3(0.25, 0.5, 0.75)) => vec3(0.0, 1.0, 1.0)]
    fn step[A, B](edge: A, x: B) -> Both<A, B> where [B: With<A, Output: AnyFloat>] = Step;

    /// `min(max(x, low), high)`.
    [clamp(ivec3(-5, 1, 5), 0, 2) => ivec3(0, 1, 2)]
    fn + method(Numeric) clamp[T, B, C](x: T, low: B, high: C) -> C::Output
        where [B: With<T>, C: With<Both<T, B>, Output: Numeric>] = Clamp;

    /// `a` where `t` is 0 and `b` where it is 1, on a straight line. The method is `a.lerp(b, t)`.
    #[doc(alias = "lerp")]
    [mix(Vec3::X, Vec3::Z, 0.25) => vec3(0.75, 0.0, 0.25)]
    fn mix[A, B, C](a: A, b: B, t: C) -> C::Output where [B: With<A>, C: Mixes<Both<A, B>>] = Mix;

    /// 0 up to `low`, 1 from `high`, and a smooth curve between. The method is
    /// `x.smoothstep(low, high)`.
    [smoothstep(0.0, 4.0, vec3(1.0, 2.0, 5.0)) => vec3(0.15625, 0.5, 1.0)]
    fn smoothstep[A, B, C](low: A, high: B, x: C) -> C::Output
        where [B: With<A>, C: With<Both<A, B>, Output: AnyFloat>] = Smoothstep;

    /// `a * b + c`, perhaps with one rounding.
    [fma(2.0, 3.0, 4.0) => 10.0]
    fn + method(AnyFloat) fma[T, B, C](a: T, b: B, c: C) -> C::Output
        where [B: With<T>, C: With<Both<T, B>, Output: AnyFloat>] = Fma;

    /// `if_true` where `condition` holds, and else `if_false`. Unlike `if`, it evaluates both.
    [select(Vec2::ZERO, vec2(5.0, 7.0), bvec2(true, false)) => vec2(5.0, 0.0)]
    fn select[A, B, C](if_false: A, if_true: B, condition: C) -> Both<A, B>
        where [B: With<A, Output: Vector>, C: Selects<Both<A, B>>] = Select;

    /// `x` times 2 to the power of `exponent`.
    [ldexp(0.75, 4) => 12.0]
    fn + method(Float) ldexp[T, E](x: T, exponent: E) -> T where [T: Float, E: Widen<T::Ints>] = Ldexp;

    /// A fraction of magnitude 0.5..1, or zero, and the power of 2 that scales it to `x`.
    [frexp(12.0) => (0.75, 4)]
    fn + method(Float) frexp[T](x: T) -> (T, T::Ints) where [T: Float] = {
        tuple((apply::<T>(Op::FrexpFraction, &[x]), apply::<T::Ints>(Op::FrexpExponent, &[x])))
    };

    /// The fractional and the whole part, both with the sign of `x`.
    [modf(-2.25) => (-0.25, -2.0)]
    fn + method(Float) modf[T](x: T) -> (T, T) where [T: Float] = {
        let whole = apply::<T>(Op::Trunc, &[x]);
        tuple((apply::<T>(Op::Sub, &[x, whole.handle]), whole))
    };

    /// Whether every component is true.
    [all(vec2(1.0, -1.0) > 0.0) => false]
    fn + method(Boolean) all[T](x: T) -> bool where [T: Boolean] = {
        if T::TYPE.width() == 1 { Node::new(x) } else { apply(Op::All, &[x]) }
    };

    /// Whether some component is true.
    [any(vec2(1.0, -1.0) > 0.0) => true]
    fn + method(Boolean) any[T](x: T) -> bool where [T: Boolean] = {
        if T::TYPE.width() == 1 { Node::new(x) } else { apply(Op::Any, &[x]) }
    };
}
