//! The derivative of each [`Op`].
//!
//! Where a function has a kink, the rule takes one side's slope, and where its slope is infinite,
//! zero. So the derivative is finite wherever the value is: `length(max(q, 0))`, the heart of a box's
//! distance function, would otherwise have a gradient of NaN inside the box.

use std::f32::consts::LN_2;

use super::term::Term;
use crate::graph::Op;

/// One application of an operation, and how its operands change in one direction.
#[derive(Clone, Copy)]
pub struct Point<'b> {
    /// The operands, with zeros for those that the operation does not have.
    pub a: Term<'b>,
    pub b: Term<'b>,
    pub c: Term<'b>,
    /// The result.
    pub y: Term<'b>,
    pub da: Term<'b>,
    pub db: Term<'b>,
    pub dc: Term<'b>,
}

/// Gives the change of the result. It may be a scalar that stands for each component.
pub type Rule = for<'b> fn(Point<'b>) -> Term<'b>;

/// `None` for an operation whose result is flat wherever it is continuous.
pub fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        Add => |p| p.da + p.db,
        Sub => |p| p.da - p.db,
        Mul => |p| p.da * p.b + p.a * p.db,
        Div => |p| (p.da - p.y * p.db) / p.b,
        Rem => |p| p.da - (p.a / p.b).apply(Trunc) * p.db,
        Neg => |p| -p.da,
        Select => |p| p.c.choose(p.db, p.da),

        Abs => |p| p.da * p.a.apply(Sign),
        // Rounding to half precision is a float's ordinary error, only larger.
        Fract | QuantizeToF16 => |p| p.da,
        Saturate => |p| p.a.op(Eq, [p.y]).choose(p.da, p.da.zero()),
        Min => |p| p.a.op(Le, [p.b]).choose(p.da, p.db),
        Max => |p| p.a.op(Ge, [p.b]).choose(p.da, p.db),
        Clamp => |p| {
            let raised = p.a.op(Ge, [p.b]).choose(p.da, p.db);
            p.a.op(Max, [p.b]).op(Le, [p.c]).choose(raised, p.dc)
        },
        Mix => |p| p.da * (1.0 - p.c) + p.db * p.c + (p.b - p.a) * p.dc,
        Smoothstep => |p| {
            let scale = (p.b - p.a).finite_reciprocal();
            let t = ((p.c - p.a) * scale).apply(Saturate);
            (p.dc - p.da - t * (p.db - p.da)) * (6.0 * t * (1.0 - t) * scale)
        },
        Fma => |p| p.da * p.b + p.a * p.db + p.dc,

        Radians => |p| p.da.apply(Radians),
        Degrees => |p| p.da.apply(Degrees),
        Sin => |p| p.da * p.a.apply(Cos),
        Cos => |p| p.da * -p.a.apply(Sin),
        Tan => |p| p.da * (1.0 + p.y * p.y),
        Asin => |p| p.da * over_root(1.0 - p.a * p.a),
        Acos => |p| p.da * -over_root(1.0 - p.a * p.a),
        Atan => |p| p.da / (1.0 + p.a * p.a),
        Atan2 => |p| (p.b * p.da - p.a * p.db) * (p.a * p.a + p.b * p.b).finite_reciprocal(),
        Sinh => |p| p.da * p.a.apply(Cosh),
        Cosh => |p| p.da * p.a.apply(Sinh),
        Tanh => |p| p.da * (1.0 - p.y * p.y),
        Asinh => |p| p.da * (1.0 + p.a * p.a).apply(InverseSqrt),
        Acosh => |p| p.da * over_root(-1.0 + p.a * p.a),
        Atanh => |p| p.da / (1.0 - p.a * p.a),
        Exp => |p| p.da * p.y,
        Exp2 => |p| p.da * (LN_2 * p.y),
        Log => |p| p.da / p.a,
        Log2 => |p| p.da / (LN_2 * p.a),
        Pow => |p| {
            let regular = p.a.compare(Ne, 0.0);
            let base = regular.choose(p.a, p.a.number(1.0));
            let slope = regular.choose(p.b * base.op(Pow, [-1.0 + p.b]), p.b.compare(Eq, 1.0).to_float());
            p.da * slope + p.db * (p.y * base.apply(Log))
        },
        Sqrt => |p| p.da * (0.5 * p.y.finite_reciprocal()),
        InverseSqrt => |p| p.da * (-0.5 * p.y / p.a),
        Ldexp => |p| p.da.op(Ldexp, [p.b]),
        FrexpFraction => |p| p.da.op(Ldexp, [-p.a.apply(FrexpExponent)]),

        Length => |p| p.a.dot(p.da) * p.y.finite_reciprocal(),
        Distance => |p| (p.a - p.b).dot(p.da - p.db) * p.y.finite_reciprocal(),
        Dot => product_rule,
        Cross => |p| p.da.op(Cross, [p.b]) + p.a.op(Cross, [p.db]),
        Normalize => |p| (p.da - p.y * p.y.dot(p.da)) / p.a.apply(Length),
        Reflect => |p| p.da - 2.0 * (product_rule(p) * p.b + p.a.dot(p.b) * p.db),
        Refract => refract,
        FaceForward => |p| p.da.op(FaceForward, [p.b, p.c]),
        Transpose => |p| p.da.apply(Transpose),
        Determinant => determinant,

        Dpdx => |p| p.da.apply(Dpdx),
        DpdxCoarse => |p| p.da.apply(DpdxCoarse),
        DpdxFine => |p| p.da.apply(DpdxFine),
        Dpdy => |p| p.da.apply(Dpdy),
        DpdyCoarse => |p| p.da.apply(DpdyCoarse),
        DpdyFine => |p| p.da.apply(DpdyFine),
        Fwidth => |p| width(p, [Dpdx, Dpdy]),
        FwidthCoarse => |p| width(p, [DpdxCoarse, DpdyCoarse]),
        FwidthFine => |p| width(p, [DpdxFine, DpdyFine]),

        // Steps.
        Sign | Floor | Ceil | Round | Trunc | Step => return None,
        // From or to integers and bools.
        Not | And | Or | Xor | Shl | Shr | Eq | Ne | Lt | Le | Gt | Ge | All | Any | FrexpExponent => {
            return None;
        }
        CountOneBits | CountLeadingZeros | CountTrailingZeros | FirstLeadingBit | FirstTrailingBit => {
            return None;
        }
        ReverseBits | ExtractBits | InsertBits | Dot4I8Packed | Dot4U8Packed => return None,
        Pack4x8Snorm | Pack4x8Unorm | Pack2x16Snorm | Pack2x16Unorm | Pack2x16Float => return None,
        Unpack4x8Snorm | Unpack4x8Unorm | Unpack2x16Snorm | Unpack2x16Unorm | Unpack2x16Float => return None,
        Pack4xI8 | Pack4xU8 | Pack4xI8Clamp | Pack4xU8Clamp | Unpack4xI8 | Unpack4xU8 => return None,
        // No result.
        Discard | SetFragDepth | SetSampleMask | WorkgroupBarrier | StorageBarrier | TextureBarrier => {
            return None;
        }
    })
}

fn over_root(square: Term<'_>) -> Term<'_> {
    square.apply(Op::Sqrt).finite_reciprocal()
}

/// The change of `dot(a, b)`.
fn product_rule(p: Point<'_>) -> Term<'_> {
    p.b.dot(p.da) + p.a.dot(p.db)
}

/// `refract(i, n, eta)` is `eta * i - (eta * cosine + sqrt(k)) * n`, or zero where `k` is negative.
fn refract(p: Point<'_>) -> Term<'_> {
    let Point { a: incident, b: normal, c: eta, da: d_incident, db: d_normal, dc: d_eta, .. } = p;
    let (cosine, d_cosine) = (incident.dot(normal), product_rule(p));
    let sine_squared = 1.0 - cosine * cosine;
    let k = 1.0 - eta * eta * sine_squared;
    let root = k.compare(Op::Max, 0.0).apply(Op::Sqrt);
    let d_root = (eta * cosine * d_cosine - sine_squared * d_eta) * (eta * root.finite_reciprocal());
    let d_along_normal = d_eta * cosine + eta * d_cosine + d_root;
    let change =
        d_eta * incident + eta * d_incident - d_along_normal * normal - (eta * cosine + root) * d_normal;
    k.compare(Op::Lt, 0.0).choose(change.zero(), change)
}

/// A determinant is linear in each column.
fn determinant(p: Point<'_>) -> Term<'_> {
    let ty = p.a.ty();
    (0..ty.parts()).fold(p.a.zero(), |sum, changed| {
        let mut columns: Vec<_> =
            (0..ty.parts()).map(|column| p.a.part(column).to_value(ty.part(0))).collect();
        let matrix = p.da.part(changed).map(|builder, column| {
            columns[changed as usize] = column;
            builder.construct(ty, &columns)
        });
        sum + matrix.apply(Op::Determinant)
    })
}

fn width(p: Point<'_>, axes: [Op; 2]) -> Term<'_> {
    let [x, y] = axes.map(|axis| p.da.apply(axis) * p.a.apply(axis).apply(Op::Sign));
    x + y
}
