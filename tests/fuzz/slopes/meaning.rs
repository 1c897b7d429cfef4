//! What each operation means, by the formulas of the WGSL specification.

use std::f64::consts::{FRAC_PI_2, LN_2, PI};

use tsl_runtime::__private::graph::{Op, Type};

use super::ball::Ball;
use super::jet::Jet;

/// A bool is 0 or 1, or a ball that holds both.
pub fn truth(condition: Jet) -> Option<bool> {
    (condition.value.radius == 0.0 && !condition.undefined).then_some(condition.value.middle == 1.0)
}

/// Vectors and matrices are their scalars, column after column.
pub fn apply(op: Op, operands: &[Vec<Jet>], types: &[Type]) -> Vec<Jet> {
    let (a, b) = (&operands[0][..], &operands[operands.len().min(2) - 1][..]);
    let each = |component: &dyn Fn(usize) -> Jet| Vec::from_iter((0..a.len()).map(component));
    let is_matrix = |ty: &Type| matches!(ty, Type::Matrix { .. });
    match op {
        Op::Mul if types.iter().any(is_matrix) && !types.contains(&Type::F32) => {
            let rows = rows(a, types[0]);
            b.chunks(rows[0].len()).flat_map(|column| rows.iter().map(|row| dot(row, column))).collect()
        }
        Op::Transpose => rows(a, types[0]).concat(),
        Op::Determinant => {
            // A minor that overflows may or may not meet a zero, as the terms are grouped.
            let jet = determinant(a);
            vec![jet.undefined_if(jet.first.iter().chain([&jet.value]).any(|ball| ball.overflowed))]
        }
        Op::Dot => vec![dot(a, b)],
        Op::Length => vec![root(dot(a, a))],
        Op::Distance => apply(Op::Length, &[each(&|k| sum(a[k], -b[k]))], types),
        Op::Normalize => {
            // A GPU may flush the squares, or multiply by the inverse root of an infinity.
            let square = dot(a, a);
            each(&|k| (a[k] / root(square)).undefined_if(square.value.middle < 1e-36))
        }
        Op::Cross => each(&|k| a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]),
        Op::Reflect => each(&|k| a[k] - Jet::from(2.0) * dot(a, b) * b[k]),
        Op::Refract => {
            let (one, cosine, eta) = (Jet::from(1.0), dot(a, b), operands[2][0]);
            let k = one - eta * eta * (one - cosine * cosine);
            let bent = |axis: usize| eta * a[axis] - (eta * cosine + root(k)) * b[axis];
            each(&|axis| by_order(k, 0.0.into(), 0.0.into(), bent(axis)).undefined_if(k.value.overflowed))
        }
        Op::FaceForward => each(&|k| by_order(dot(b, &operands[2]), 0.0.into(), a[k], -a[k])),
        _ => {
            let width = operands.iter().map(Vec::len).max().unwrap();
            let operand =
                |n: usize, k: usize| operands.get(n).map_or(Jet::default(), |all| all[k % all.len()]);
            (0..width).map(|k| scalar(op, [0, 1, 2].map(|n| operand(n, k)))).collect()
        }
    }
}

fn scalar(op: Op, [a, b, c]: [Jet; 3]) -> Jet {
    let (x, n) = (a.value.middle, Jet::from);
    let inside = |low: f64, high: f64| (x - low).min(high - x);
    let periodic = |result: Jet| result.undefined_if(a.value.overflowed);
    match op {
        Op::Add => sum(a, b),
        Op::Sub => sum(a, -b),
        Op::Mul => a * b,
        Op::Div => a / b,
        Op::Rem => {
            (a - b * stairs(a / b, f64::trunc)).undefined_if((a / b).value.overflowed || b.value.overflowed)
        }
        Op::Neg => -a,
        Op::Lt => by_order(a, b, n(1.0), n(0.0)),
        Op::Select => Jet::choose(truth(c), b, a).undefined_if(c.undefined),
        Op::Abs => -least(a, -a),
        Op::Sign => stairs(a, |x| if x == 0.0 { 0.0 } else { x.signum() }),
        Op::Floor => stairs(a, f64::floor),
        Op::Ceil => stairs(a, f64::ceil),
        Op::Round => stairs(a, f64::round_ties_even),
        Op::Trunc => stairs(a, f64::trunc),
        Op::Fract => periodic(a - stairs(a, f64::floor)),
        Op::Saturate => clamp(a, n(0.0), n(1.0)),
        Op::Min => least(a, b),
        Op::Max => -least(-a, -b),
        Op::Clamp => clamp(a, b, c),
        // A GPU may use either formula.
        Op::Mix => Jet::choose(None, a * (n(1.0) - c) + b * c, a + (b - a) * c),
        Op::Step => by_order(b, a, n(0.0), n(1.0)),
        Op::Smoothstep => {
            let t = clamp((c - a) / (b - a), n(0.0), n(1.0));
            t * t * (n(3.0) - n(2.0) * t)
        }
        Op::Fma => a * b + c,
        Op::Radians => a * n(PI / 180.0),
        Op::Degrees => a * n(180.0 / PI),
        Op::Sin => periodic(wave(a, f64::sin)),
        Op::Cos => periodic(wave(a, f64::cos)),
        Op::Tan => scalar(Op::Sin, [a; 3]) / scalar(Op::Cos, [a; 3]),
        Op::Asin => within(a, f64::asin, inside(-1.0, 1.0), 5e-4),
        Op::Acos => within(a, f64::acos, inside(-1.0, 1.0), 5e-4),
        Op::Atan => atan(a),
        Op::Atan2 => angle(a, b),
        Op::Sinh => a.apply(f64::sinh, 1.0, 1e-6),
        Op::Cosh => a.apply(f64::cosh, 1.0, 1e-6),
        Op::Tanh => a.apply(f64::tanh, (x.abs() - 50.0).max(1.0), 1e-6 / x.cosh().powi(2)).with_error(1e-6),
        // A GPU may square the operand, and cancel.
        Op::Asinh => a.apply(f64::asinh, x.abs().max(1.0), 0.0).with_error(1e-6).undefined_if(x.abs() > 1e18),
        Op::Acosh => within(a, f64::acosh, x - 1.0, 1e-6 / (x - 1.0).sqrt().min(1.0)).undefined_if(x > 1e18),
        Op::Atanh => within(a, f64::atanh, inside(-1.0, 1.0), 1e-6).undefined_if(a.value.reach() >= 1.0),
        Op::Exp => exp(a),
        Op::Exp2 => exp(a * n(LN_2)),
        Op::Log => log(a),
        Op::Log2 => log(a) / n(LN_2),
        Op::Pow => power(a, b),
        Op::Sqrt => root(a).undefined_if(x < a.value.radius),
        Op::InverseSqrt => within(a, |x| x.sqrt().recip(), x, 0.0).undefined_if(x <= a.value.radius),
        Op::Ldexp => a * n(b.value.middle.exp2()),
        Op::FrexpFraction => {
            let exponent = stairs(a, |x| (x.abs().log2().floor() + 1.0).max(-200.0)).value;
            let fraction = a * n((-exponent.middle).exp2());
            let is_unsure = exponent.radius > 0.0 || x.abs() <= a.value.radius;
            periodic(if is_unsure { a.singular(Ball::UNKNOWN) } else { fraction })
        }
        Op::QuantizeToF16 => a.with_error(1e-3 * x.abs() + 7e-5).undefined_if(x.abs() + a.value.radius > 6e4),
        _ => unreachable!("{op:?} is not generated"),
    }
}

/// Exact for a number and its opposite, and for small eighths, so that programs land on kinks and poles.
fn sum(a: Jet, b: Jet) -> Jet {
    let (terms, total) = ([a.value, b.value], a.value.middle + b.value.middle);
    let is_short = |term: &Ball| term.middle.abs() <= 256.0 && term.middle % 0.125 == 0.0;
    let is_exact = terms.iter().all(|term| term.radius == 0.0 && (total == 0.0 || is_short(term)));
    let jet = a + b;
    if is_exact { Jet { value: Ball { radius: 0.0, ..jet.value }, ..jet } } else { jet }
}

/// `below` if `a < b`, and else `otherwise`.
fn by_order(a: Jet, b: Jet, below: Jet, otherwise: Jet) -> Jet {
    // An `f32` that has overflowed on the way may be anywhere.
    let is_below = a.value.is_below(b.value).filter(|_| !a.value.overflowed && !b.value.overflowed);
    Jet::choose(is_below, below, otherwise).undefined_if(a.undefined || b.undefined)
}

/// At a tie it has no slope, and any between the two will do.
fn least(a: Jet, b: Jet) -> Jet {
    if a.value.middle == b.value.middle { Jet::choose(None, a, b) } else { by_order(a, b, a, b) }
}

fn clamp(a: Jet, low: Jet, high: Jet) -> Jet {
    least(-least(-a, -low), high)
}

/// A function that is flat between its steps, and never falls as the magnitude grows.
fn stairs(a: Jet, function: impl Fn(f64) -> f64) -> Jet {
    let Ball { middle, radius, overflowed, .. } = a.value;
    let [low, high] = [middle - 2.0 * radius, middle + 2.0 * radius].map(|end| Ball::exact(function(end)));
    a.flat(Ball { overflowed, ..if radius.is_finite() { low.or(high) } else { Ball::UNKNOWN } })
}

/// A function whose domain ends `margin` from the operand, with an infinite slope.
fn within(a: Jet, function: fn(f64) -> f64, margin: f64, error: f64) -> Jet {
    let result = if margin > a.value.radius {
        a.apply(function, margin, error.min(1e-6))
    } else {
        a.singular(Ball::UNKNOWN)
    };
    result.with_error(error).undefined_if(margin < a.value.radius)
}

/// Within -1..=1 even where rounding leaves nothing of the phase.
fn wave(a: Jet, function: fn(f64) -> f64) -> Jet {
    let jet = a.apply(function, 1.0, 1e-6);
    if jet.value.radius.is_finite() {
        jet
    } else {
        Jet { value: Ball { middle: 0.0, radius: 1.0, ..jet.value }, ..jet }
    }
}

fn root(a: Jet) -> Jet {
    let Ball { middle, radius, overflowed, .. } = a.value;
    let least = Ball { middle: 0.0, radius: (middle.abs() + radius).sqrt(), overflowed, ..Ball::default() };
    if middle > radius { a.apply(f64::sqrt, middle, 0.0) } else { a.singular(least) }
}

fn exp(a: Jet) -> Jet {
    a.apply(f64::exp, (-a.value.middle - 750.0).max(1.0), 0.0)
}

fn log(a: Jet) -> Jet {
    within(a, f64::ln, a.value.middle, 1e-6).undefined_if(a.value.middle <= a.value.radius)
}

fn power(a: Jet, b: Jet) -> Jet {
    let exponent = b.value.middle;
    if !a.value.is_zero() || exponent <= b.value.radius {
        return exp(b * log(a));
    }
    match b.is_flat() && b.value.radius == 0.0 && [1.0, 2.0, 3.0].contains(&exponent) {
        true => (1..exponent as u32).fold(a, |product, _| product * a),
        false => a.singular(a.value) + b.singular(a.value),
    }
}

fn atan(a: Jet) -> Jet {
    a.apply(f64::atan, a.value.middle.abs().max(1.0), 0.0).with_error(1e-4)
}

fn angle(y: Jet, x: Jet) -> Jet {
    let turn = |angle: f64| Jet::from(angle.copysign(y.value.middle));
    if y.value.middle.abs() > x.value.middle.abs() {
        return turn(FRAC_PI_2) - atan(x / y);
    }
    let may_jump = y.value.middle.abs() <= y.value.radius;
    if x.value.middle > 0.0 {
        atan(y / x)
    } else {
        (turn(PI) + atan(y / x)).with_error(f64::from(may_jump) * 7.0)
    }
}

fn dot(a: &[Jet], b: &[Jet]) -> Jet {
    a.iter().zip(b).fold(Jet::default(), |sum, (&a, &b)| sum + a * b)
}

/// A vector is one row.
fn rows(matrix: &[Jet], ty: Type) -> Vec<Vec<Jet>> {
    let height = ty.part(0).words();
    (0..height).map(|row| matrix[row..].iter().step_by(height).copied().collect()).collect()
}

/// Of two or three columns. The terms are expanded, since a GPU may group them in any way.
fn determinant(m: &[Jet]) -> Jet {
    if let [a, b, c, d] = *m {
        return a * d - b * c;
    }
    let term = |row: usize, step: usize| {
        let [a, b, c] = [0, 1, 2].map(|column| m[3 * column + (row + column * step) % 3]);
        Jet::choose(None, Jet::choose(None, a * b * c, b * c * a), c * a * b)
    };
    (0..3).fold(Jet::default(), |sum, row| sum + term(row, 1) - term(row, 2))
}
