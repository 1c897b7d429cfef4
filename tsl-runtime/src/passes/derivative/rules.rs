//! The derivative of each [`Op`].
//!
//! A tangent is never NaN where its value is finite. So each rule holds to these:
//!
//! - At a kink it takes one side's slope, and where the slope is infinite, zero. `length(max(q, 0))`,
//!   the heart of a box's distance function, would otherwise have a gradient of NaN inside the box.
//! - Where an infinite operand gives a finite result, it *chooses* zero: a product would keep the NaN.
//! - A slope that can overflow before the value does is marked as [steep](Term::steep).
//! - It squares nothing that may be huge or tiny.
//! - It is differentiated in its turn, so it has no special case at a point where the function is
//!   smooth, and it tests for no NaN, which a GPU may assume away.

use std::f32::consts::{LN_2, LOG2_E};

use super::term::Term;
use crate::graph::Op;

/// A GPU can divide by any normal number up to this.
const MOST_DIVISOR: f32 = 8e37;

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
        Div => quotient,
        Rem => |p| p.da - (p.a / p.b).apply(Trunc) * p.db,
        Neg => |p| -p.da,
        Select => |p| p.c.choose(p.db, p.da),

        Abs => |p| p.da * p.a.apply(Sign),
        // Rounding to half precision is a float's ordinary error, only larger.
        Fract | QuantizeToF16 => |p| p.da,
        // An operand that is NaN equals nothing, and the result is then the other one.
        Saturate => |p| p.da.only_if(p.a.op(Eq, [p.y])),
        Min | Max => |p| p.a.op(Eq, [p.y]).choose(p.da, p.db),
        Clamp => |p| p.a.op(Eq, [p.y]).choose(p.da, p.b.op(Eq, [p.y]).choose(p.db, p.dc)),
        Mix => |p| p.da * (1.0 - p.c) + p.db * p.c + (p.b - p.a) * p.dc,
        Smoothstep => smoothstep,
        Fma => |p| p.da * p.b + p.a * p.db + p.dc,

        Radians => |p| p.da.apply(Radians),
        Degrees => |p| p.da.apply(Degrees),
        Sin => |p| p.da * p.a.apply(Cos),
        Cos => |p| p.da * -p.a.apply(Sin),
        Tan => |p| p.da * (1.0 + p.y * p.y),
        Asin => |p| p.da * cosine_from(p.a).finite_reciprocal(),
        Acos => |p| p.da * -cosine_from(p.a).finite_reciprocal(),
        Atan => |p| (p.da / hypotenuse(p.a) / hypotenuse(p.a)).while_finite(p.a),
        Atan2 => angle,
        Sinh => |p| p.da * p.a.apply(Cosh),
        Cosh => |p| p.da * p.a.apply(Sinh),
        // `1 - y * y` is all rounding error in the tails, which a steep operand would magnify.
        Tanh => |p| {
            let is_near = p.a.is_below(44.0);
            let cosh = p.a.only_if(is_near).apply(Cosh);
            (p.da / (cosh * cosh)).only_if(is_near)
        },
        Asinh => |p| p.da / hypotenuse(p.a),
        Acosh => |p| p.da.over((-1.0 + p.a).apply(Sqrt) * (1.0 + p.a).apply(Sqrt)),
        Atanh => |p| p.da / ((1.0 - p.a) * (1.0 + p.a)),
        Exp => |p| p.da * p.y,
        Exp2 => |p| p.da * (LN_2 * p.y),
        Log => |p| (p.da / p.a).steep(),
        Log2 => |p| LOG2_E * (p.da / p.a).steep(),
        Pow => |p| {
            let logarithm = p.a.is_zero().choose(p.a.number(1.0), p.a).apply(Log);
            (along_base(p) + (p.db * logarithm * p.y).steep()).while_finite(p.a).while_finite(p.b)
        },
        Sqrt => |p| p.da * (0.5 * p.y.finite_reciprocal()),
        InverseSqrt => |p| ((p.da / p.a) * (-0.5 * p.y)).steep().while_finite(p.a),
        Ldexp => |p| p.da.op(Ldexp, [p.b]).steep(),
        FrexpFraction => |p| p.da.op(Ldexp, [-p.a.apply(FrexpExponent)]).steep(),

        Length => |p| direction(p.a, p.y).dot(p.da),
        Distance => |p| direction(p.a - p.b, p.y).dot(p.da - p.db),
        Dot => product_rule,
        Cross => |p| p.da.product(Cross, p.b) + p.a.product(Cross, p.db),
        Normalize => |p| {
            let length = p.a.apply(Length);
            ((p.da - p.y * p.y.dot(p.da)) / length).while_finite(length)
        },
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

        SubgroupAdd => |p| p.da.apply(SubgroupAdd),
        SubgroupInclusiveAdd => |p| p.da.apply(SubgroupInclusiveAdd),
        SubgroupExclusiveAdd => |p| p.da.apply(SubgroupExclusiveAdd),
        SubgroupMul => |p| shared_product(p, SubgroupMul, SubgroupAdd),
        SubgroupInclusiveMul => |p| shared_product(p, SubgroupInclusiveMul, SubgroupInclusiveAdd),
        SubgroupExclusiveMul => |p| shared_product(p, SubgroupExclusiveMul, SubgroupExclusiveAdd),
        // That of the first invocation that has the result.
        SubgroupMin | SubgroupMax => |p| {
            let has_it = p.a.op(Eq, [p.y]);
            let is_first = has_it.to_float().apply(SubgroupExclusiveAdd).compare(Eq, 0.0);
            p.da.only_if(has_it.op(And, [is_first])).apply(SubgroupAdd)
        },
        SubgroupBroadcast => |p| p.da.op(SubgroupBroadcast, [p.b]),
        SubgroupBroadcastFirst => |p| p.da.apply(SubgroupBroadcastFirst),
        SubgroupShuffle => |p| p.da.op(SubgroupShuffle, [p.b]),
        SubgroupShuffleXor => |p| p.da.op(SubgroupShuffleXor, [p.b]),
        SubgroupShuffleUp => |p| p.da.op(SubgroupShuffleUp, [p.b]),
        SubgroupShuffleDown => |p| p.da.op(SubgroupShuffleDown, [p.b]),
        QuadBroadcast => |p| p.da.op(QuadBroadcast, [p.b]),
        QuadSwapX => |p| p.da.apply(QuadSwapX),
        QuadSwapY => |p| p.da.apply(QuadSwapY),
        QuadSwapDiagonal => |p| p.da.apply(QuadSwapDiagonal),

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
        SubgroupAll | SubgroupAny | SubgroupBallot | SubgroupAnd | SubgroupOr | SubgroupXor => return None,
        // No result.
        SetClipDistance => return None,
        Discard | SetFragDepth | SetSampleMask | WorkgroupBarrier | StorageBarrier | TextureBarrier => {
            return None;
        }
    })
}

fn quotient(p: Point<'_>) -> Term<'_> {
    if p.db.value.is_none() {
        return p.da / p.b;
    }
    // A large divisor shrinks the terms first, or `y * db` could overflow where the slope does not.
    let unit = p.b.apply(Op::Abs).op(Op::Clamp, [p.b.number(1.0), p.b.number(MOST_DIVISOR)]).held();
    ((p.da / unit - p.y * (p.db / unit)) / (p.b / unit)).steep().while_finite(p.b)
}

fn smoothstep(p: Point<'_>) -> Term<'_> {
    let width = p.a.as_number().zip(p.b.as_number()).map_or(p.b - p.a, |(low, high)| p.a.number(high - low));
    let share = (p.c - p.a).over(width);
    let t = share.apply(Op::Saturate);
    let change = ((p.dc - p.da - t * (p.db - p.da)) * (6.0 * t * (1.0 - t))).over(width);
    change.only_if(t.op(Op::Eq, [share])).while_finite(width)
}

/// `sqrt(1 - sine * sine)`, without the cancellation near 1.
fn cosine_from(sine: Term<'_>) -> Term<'_> {
    ((1.0 - sine) * (1.0 + sine)).apply(Op::Sqrt)
}

/// `sqrt(1 + side * side)`.
fn hypotenuse(side: Term<'_>) -> Term<'_> {
    let is_short = side.is_below(1e9);
    let short = side.only_if(is_short);
    is_short.choose((1.0 + short * short).apply(Op::Sqrt), side.apply(Op::Abs))
}

/// `(x * dy - y * dx) / (x * x + y * y)`, in units of the longer side.
fn angle(p: Point<'_>) -> Term<'_> {
    let longer = p.a.apply(Op::Abs).op(Op::Max, [p.b.apply(Op::Abs)]).held();
    let unit = longer.op(Op::Clamp, [p.a.number(f32::MIN_POSITIVE), p.a.number(MOST_DIVISOR)]);
    let (y, x) = (p.a / unit, p.b / unit);
    ((x * p.da - y * p.db).over(x * x + y * y) / unit).steep().while_finite(longer)
}

/// The change of `pow(a, b)` with its base, `b * pow(a, b - 1) * da`. That power is itself a `pow`
/// wherever it is finite, so that it has a slope at zero too. For a negative `b` it is `y / a`, and
/// would overflow first.
fn along_base(p: Point<'_>) -> Term<'_> {
    let one = p.a.number(1.0);
    let change = match p.b.as_number() {
        Some(0.0) => return p.a.zero(),
        Some(1.0) => return p.da,
        Some(2.0) => return 2.0 * (p.da * p.a),
        Some(b @ 1.0..) => p.da * p.a.op(Op::Pow, [p.b.number(b - 1.0)]),
        Some(0.0..) => p.da * p.y.over(p.a),
        Some(_) => (p.da / p.a).steep() * p.y,
        None => {
            let (is_zero, falls) = (p.a.is_zero(), p.b.compare(Op::Le, 0.0));
            let is_singular = |below| falls.op(Op::Or, [is_zero.op(Op::And, [p.b.compare(below, 1.0)])]);
            let power = is_singular(Op::Le).choose(one, p.a).op(Op::Pow, [-1.0 + p.b]);
            let divisor = is_zero.choose(one, falls.choose(p.a, one));
            (p.da / divisor).steep() * is_singular(Op::Lt).choose(p.y, power)
        }
    };
    change.steep() * p.b.as_number().map_or(p.b, |b| p.b.number(b))
}

/// `vector / length`, or zero at the origin. A short vector is magnified, or its squares would underflow.
fn direction<'b>(vector: Term<'b>, length: Term<'b>) -> Term<'b> {
    if vector.ty().width() == 1 {
        return vector.apply(Op::Sign);
    }
    let vector = vector * length.compare(Op::Lt, 1e-15).choose(length.number(1e24), length.number(1.0));
    vector.over(vector.apply(Op::Length))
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
        let matrix = p.da.part(changed).saturated().map(|builder, column| {
            columns[changed as usize] = column;
            builder.construct(ty, &columns)
        });
        sum + matrix.apply(Op::Determinant).as_steep_as([p.da])
    })
}

/// The change of a `product` over the invocations that `sum` adds up. A factor of zero cannot be divided
/// out, so those are set apart: one of them leaves the product of the rest, and two leave nothing.
fn shared_product(p: Point<'_>, product: Op, sum: Op) -> Term<'_> {
    let is_zero = p.a.is_zero();
    let others = is_zero.choose(p.a.number(1.0), p.a);
    let is_lone = is_zero.to_float().apply(sum).compare(Op::Eq, 1.0);
    let by_zero = (p.da.only_if(is_zero).apply(sum) * others.apply(product)).only_if(is_lone);
    p.da.over(p.a).steep().saturated().apply(sum).steep() * p.y + by_zero
}

fn width(p: Point<'_>, axes: [Op; 2]) -> Term<'_> {
    let [x, y] = axes.map(|axis| p.da.apply(axis) * p.a.apply(axis).apply(Op::Sign));
    x + y
}
