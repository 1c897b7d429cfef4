//! What can be told about a number before the shader runs, so that a safe operand needs no guard.

use super::plan::Plan;
use crate::graph::*;

/// How far back from an operand we look. Values are shared, so the work could double at each step.
const DEPTH: u32 = 4;

/// The least and the greatest that a number can be. An `f64` holds each of 32 bits exactly, and of the others
/// nothing is told.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl Bounds {
    fn of_type(scalar: Option<Scalar>) -> Self {
        match scalar {
            Some(Scalar::I32) => Self { low: i32::MIN.into(), high: i32::MAX.into() },
            Some(Scalar::U32) => Self { low: 0.0, high: u32::MAX.into() },
            _ => Self { low: f64::NEG_INFINITY, high: f64::INFINITY },
        }
    }

    /// False if either end is a NaN.
    fn is_within(self, low: f64, high: f64) -> bool {
        low <= self.low && self.high <= high
    }

    fn max(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }

    fn min(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.min(other.high) }
    }
}

impl Plan<'_> {
    /// Whether each component of `value` is sure to lie in `low..=high`.
    pub fn is_within(&self, value: ValueId, low: f64, high: f64) -> bool {
        self.bounds(value).all(|bounds| bounds.is_within(low, high))
    }

    /// Those of each component of a scalar or a vector.
    pub fn bounds(&self, value: ValueId) -> impl Iterator<Item = Bounds> {
        (0..self.function[value].ty.width().into()).map(move |lane| self.lane_bounds(value, lane, DEPTH))
    }

    fn lane_bounds(&self, id: ValueId, lane: usize, depth: u32) -> Bounds {
        let ValueData { ty, expr, .. } = &self.function[id];
        let (scalar, width) = (ty.scalar(), usize::from(ty.width()));
        let any = Bounds::of_type(scalar);
        if depth == 0 || ty.feature().is_some() || !matches!(ty, Type::Scalar(_) | Type::Vector(..)) {
            return any;
        }
        // A scalar stands for each component.
        let lane = lane.min(width - 1);
        let of = |operand: ValueId| self.lane_bounds(operand, lane, depth - 1);
        let found = match expr {
            Expr::Const(words) => {
                let number = match scalar {
                    Some(Scalar::F32) => f32::from_bits(words[lane]).into(),
                    Some(Scalar::I32) => words[lane].cast_signed().into(),
                    _ => words[lane].into(),
                };
                Some(Bounds { low: number, high: number })
            }
            Expr::Splat(operand) => Some(of(*operand)),
            Expr::Construct(parts) if parts.len() == width => Some(of(parts[lane])),
            Expr::Cast(operand) | Expr::Bitcast(operand) => {
                let is_integer = |scalar: Option<Scalar>| scalar.is_some_and(Scalar::is_integer);
                (is_integer(scalar) && is_integer(self.function[*operand].ty.scalar())).then(|| of(*operand))
            }
            Expr::Counter => self
                .counters
                .get(&id)
                .map(|range| Bounds { low: of(range.start).low, high: of(range.end).high - 1.0 }),
            Expr::Op(op, operands) => operation(*op, scalar == Some(Scalar::F32), |at| of(operands[at])),
            _ => None,
        };
        // An integer that leaves its type wraps.
        found.filter(|found| found.is_within(any.low, any.high)).unwrap_or(any)
    }
}

fn operation(op: Op, is_float: bool, operand: impl Fn(usize) -> Bounds) -> Option<Bounds> {
    let natural = |position| Some(operand(position)).filter(|bounds| bounds.low >= 0.0);
    let round = |number: f64| if is_float { (number as f32).into() } else { number };
    let between = |low, high| Some(Bounds { low: round(low), high: round(high) });
    match op {
        Op::Saturate | Op::Fract | Op::Step | Op::Smoothstep => between(0.0, 1.0),
        Op::Sin | Op::Cos => between(-1.0, 1.0),
        Op::Min => Some(operand(0).min(operand(1))),
        Op::Max => Some(operand(0).max(operand(1))),
        Op::Clamp => Some(operand(0).max(operand(1)).min(operand(2))),
        Op::Abs | Op::Length | Op::Distance if is_float => between(0.0, f64::INFINITY),
        Op::Neg => Some(operand(0)).and_then(|a| between(-a.high, -a.low)),
        Op::Add => Some((operand(0), operand(1))).and_then(|(a, b)| between(a.low + b.low, a.high + b.high)),
        Op::Sub => Some((operand(0), operand(1))).and_then(|(a, b)| between(a.low - b.high, a.high - b.low)),
        Op::Mul => natural(0).zip(natural(1)).and_then(|(a, b)| between(a.low * b.low, a.high * b.high)),
        Op::And => between(0.0, [natural(0), natural(1)].iter().flatten().map(|a| a.high).reduce(f64::min)?),
        // `x % 0` is 0.
        Op::Rem if !is_float => natural(0).and(natural(1)).and_then(|b| between(0.0, b.high.max(1.0) - 1.0)),
        Op::Shr => {
            let (a, count) = (natural(0)?, operand(1));
            let least = if count.high < 32.0 { count.low } else { 0.0 };
            between(0.0, (a.high / least.exp2()).floor())
        }
        _ => None,
    }
}
