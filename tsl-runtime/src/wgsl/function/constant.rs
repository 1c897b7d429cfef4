//! Keeps WGSL compilers from refusing or changing an operation because its operands are constants.
//!
//! They evaluate what they can, dead code included, and an overflow or a division by zero is then an
//! error. naga also crashes on some constant expressions, and looks through `let`. So constants stay
//! in plain sight only where we know the outcome; elsewhere one is hidden behind a function call.

use super::super::literal::has_literal;
use super::plan::Plan;
use crate::graph::*;

impl Plan<'_> {
    /// Whether `value`, whose operands are constant expressions, can safely be one too.
    pub fn compilers_agree(&self, value: &ValueData) -> bool {
        let known = |operands: &[ValueId], test: fn(f32) -> bool| {
            operands.iter().all(|&operand| {
                let is_float = self.function[operand].ty.scalar() == Some(Scalar::F32);
                self.lanes(operand)
                    .is_some_and(|lanes| !is_float || lanes.iter().all(|&lane| test(f32::from_bits(lane))))
            })
        };
        let is_moderate = |x: f32| x == 0.0 || (1e-9..1e9).contains(&x.abs());
        match &value.expr {
            Expr::Construct(_) => true,
            Expr::Part(base, _) | Expr::Index(base, _) | Expr::Swizzle(base, _) => {
                matches!(self.function[*base].expr, Expr::Const(_))
            }
            Expr::Splat(_) => matches!(value.ty, Type::Vector(..)),
            Expr::Op(Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge, operands) => {
                known(operands, is_moderate)
            }
            Expr::Op(
                Op::Sin | Op::Cos | Op::Radians | Op::Abs | Op::Min | Op::Max | Op::Length,
                operands,
            ) => known(operands, is_moderate),
            Expr::Op(Op::Sqrt, operands) => known(operands, |x| x > 0.0),
            Expr::Op(Op::Normalize, operands) => {
                known(operands, is_moderate) && !known(operands, |x| x == 0.0)
            }
            _ => self.evaluate(value).is_some(),
        }
    }

    /// The components of a constant scalar or vector, if we know them.
    fn lanes(&self, value: ValueId) -> Option<Words> {
        self.tree(value).constant.then(|| self.evaluate(&self.function[value]))?
    }

    fn evaluate(&self, value: &ValueData) -> Option<Words> {
        let (Type::Scalar(scalar) | Type::Vector(scalar, _)) = value.ty else { return None };
        if scalar.feature().is_some() {
            return None;
        }
        let width = usize::from(value.ty.width());
        let lanes: Words = match &value.expr {
            Expr::Const(words) => words.clone(),
            Expr::Splat(operand) => Words::from_elem(self.lanes(*operand)?[0], width),
            Expr::Cast(operand) if scalar == Scalar::F32 => {
                let is_signed = self.function[*operand].ty.scalar() == Some(Scalar::I32);
                let convert = |lane: u32| if is_signed { lane.cast_signed() as f32 } else { lane as f32 };
                self.lanes(*operand)?.iter().map(|&lane| convert(lane).to_bits()).collect()
            }
            Expr::Op(op, operands) => {
                let (left, right) = (self.lanes(*operands.first()?)?, self.lanes(*operands.last()?)?);
                let pairs = left.iter().cycle().zip(right.iter().cycle()).take(width);
                pairs.map(|(&left, &right)| arithmetic(*op, scalar, left, right)).collect::<Option<_>>()?
            }
            _ => return None,
        };
        let is_plain = |&lane: &u32| has_literal(lane) && !f32::from_bits(lane).is_subnormal();
        (scalar != Scalar::F32 || lanes.iter().all(is_plain)).then_some(lanes)
    }

    /// Whether naga may know a component of `value`, and find that it is `bad`.
    pub fn may_show(&self, value: ValueId, bad: &impl Fn(u32) -> bool) -> bool {
        match &self.function[value].expr {
            Expr::Splat(operand) => self.may_show(*operand, bad),
            Expr::Construct(operands) => operands.iter().any(|&operand| self.may_show(operand, bad)),
            _ => {
                self.tree(value).constant && self.lanes(value).is_none_or(|lanes| lanes.into_iter().any(bad))
            }
        }
    }

    /// The position of an operand that compilers would refuse if they saw it, whatever the others are.
    #[inline]
    pub fn refused_operand(&self, value: &ValueData) -> Option<u8> {
        let Expr::Op(op, operands) = &value.expr else { return None };
        let refuses = |at: usize, bad| self.may_clash(operands[at], operands[at + 1], bad);
        let scalar = value.ty.scalar();
        let (position, is_refused) = match op.trap() {
            Some(Trap::ZeroDivisor)
                if scalar.is_some_and(Scalar::is_long)
                    && let Expr::Const(words) = &self.function[operands[1]].expr =>
            {
                (1, words.chunks(2).any(|halves| halves == [0, 0]))
            }
            Some(Trap::ZeroDivisor) => {
                (1, scalar.is_some_and(Scalar::is_integer) && self.may_show(operands[1], &|lane| lane == 0))
            }
            Some(Trap::WideShift) => {
                (1, self.may_show(operands[1], &|lane| lane >= scalar.map_or(32, Scalar::bits)))
            }
            Some(Trap::FarInvocation) => (1, self.may_show(operands[1], &|lane| lane >= LARGEST_SUBGROUP)),
            Some(Trap::HugeExponent) => (1, self.may_show(operands[1], &|lane| lane.cast_signed() > 127)),
            // A guard takes these out of sight.
            Some(Trap::ReversedBounds | Trap::EqualEdges) => (0, false),
            // Mesa turns a product of two transposes, scaled or not, into the transpose of a product, and
            // forgets to exchange the dimensions. It crashes unless they are equal.
            None if *op == Op::Mul
                && matches!(value.ty, Type::Matrix { columns, rows } if columns != rows) =>
            {
                let may_be_transposed = |&operand: &ValueId| {
                    let ValueData { ty, expr, .. } = &self.function[operand];
                    matches!((ty, expr), (Type::Matrix { .. }, Expr::Op(Op::Transpose | Op::Mul, _)))
                };
                (0, operands.iter().all(may_be_transposed))
            }
            Some(Trap::TooManyBits) => {
                let offset = operands.len() - 2;
                (offset as u8, refuses(offset, |offset, count| offset.saturating_add(count) > 32))
            }
            None => (0, false),
        };
        is_refused.then_some(position)
    }

    /// Whether compilers see both values, and may find a pair of components that is `bad`.
    fn may_clash(&self, first: ValueId, second: ValueId, bad: fn(u32, u32) -> bool) -> bool {
        let is_visible = |operand: ValueId| self.tree(operand).constant && self.tree(operand).deferred;
        let lanes = || self.lanes(first).zip(self.lanes(second));
        is_visible(first)
            && is_visible(second)
            && lanes().is_none_or(|(first, second)| first.iter().zip(second).any(|(&a, b)| bad(a, b)))
    }
}

/// One component of a basic operation, unless it overflows or divides by zero.
fn arithmetic(op: Op, scalar: Scalar, left: u32, right: u32) -> Option<u32> {
    if scalar == Scalar::F32 {
        let (left, right) = (f32::from_bits(left), f32::from_bits(right));
        let result = match op {
            Op::Neg => -left,
            Op::Add => left + right,
            Op::Sub => left - right,
            Op::Mul => left * right,
            Op::Div => left / right,
            _ => return None,
        };
        return Some(result.to_bits());
    }
    let widen = |lane: u32| if scalar == Scalar::I32 { lane.cast_signed().into() } else { i64::from(lane) };
    let (left, right) = (widen(left), widen(right));
    let result = match op {
        Op::Neg if scalar == Scalar::I32 => -left,
        Op::Add => left + right,
        Op::Sub => left - right,
        Op::Mul => left.checked_mul(right)?,
        Op::Div => left.checked_div(right)?,
        Op::Shl if (0..32).contains(&right) => left << right,
        Op::Or if scalar != Scalar::Bool => left | right,
        _ => return None,
    };
    (widen(result as u32) == result).then_some(result as u32)
}
