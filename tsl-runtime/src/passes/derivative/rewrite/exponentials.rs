//! Applies the chain rule late after an exponential.
//!
//! The slope of `exp(100 * x)` overflows before its value does, and no later division brings it back.
//! So the exponent counts as one more direction, in which the slope is no greater than the value, and
//! the 100 comes in last. That keeps `log(1 + exp(100 * x))` exact for as long as it is finite.

use smallvec::{SmallVec, smallvec};

use super::{PerDirection, Rewriter};
use crate::graph::*;
use crate::passes::derivative::term::Term;

/// The most exponents that one value keeps apart, so that code grows by a constant factor.
const MAX_EXPONENTS: usize = 4;

/// Beyond this every exponential is zero or infinite.
const EXPONENT_RANGE: f32 = 150.0;

/// A value's tangents, in two parts.
pub struct Split<'a> {
    /// Its slope along each exponent that it depends on.
    along: SmallVec<[(ValueId, Term<'a>); MAX_EXPONENTS]>,
    /// How it changes while those hold still.
    rest: PerDirection<Term<'a>>,
}

impl<'a> Rewriter<'a> {
    /// The tangents of `id`, whose copy is `result`, if it is an exponential or comes from one.
    pub(super) fn through_exponentials(
        &mut self,
        id: ValueId,
        result: ValueId,
    ) -> Option<PerDirection<Term<'a>>> {
        let split = self.split(id, result)?;
        let tangent = |(direction, &rest): (usize, &Term<'a>)| {
            split.along.iter().fold(rest, |sum, &(exponent, slope)| {
                let mut change = self.tangent(exponent, direction);
                if !change.is_constant() {
                    change = change.only_if(self.term(Some(self.value(exponent))).is_below(EXPONENT_RANGE));
                }
                // The clamp also keeps a compiler from moving `change` to the front of the product again.
                let is_first =
                    matches!(&self.old[id].expr, Expr::Op(_, operands) if operands[..] == [exponent]);
                sum + (if is_first { slope } else { slope.steep().saturated() } * change).steep()
            })
        };
        let tangents = split.rest.iter().enumerate().map(tangent).collect();
        self.splits.insert(id, split);
        Some(tangents)
    }

    fn split(&self, id: ValueId, result: ValueId) -> Option<Split<'a>> {
        use Op::*;
        let ValueData { expr: Expr::Op(op, ref operands), ty, .. } = self.old[id] else { return None };
        let is_exponential = matches!(op, Exp | Exp2 | Sinh | Cosh);
        if !is_exponential && !operands.iter().any(|operand| self.splits.contains_key(operand))
            || !self.flow.value(id)
        {
            return None;
        }
        let (zero, directions) = (self.term(None), self.directions(true));
        let change = |tangent: &dyn Fn(ValueId) -> Term<'a>| {
            self.by_rule((op, operands), result, tangent).map(|builder, change| builder.splat(ty, change))
        };
        if is_exponential {
            let along = smallvec![(operands[0], change(&|_| zero.number(1.0)))];
            return Some(Split { along, rest: directions.map(|_| zero).collect() });
        }
        // These keep components apart, and a huge operand matters to them. Any other takes whole tangents.
        let carries =
            matches!(op, Add | Sub | Neg | Mul | Div | Fma | Mix | Abs | Select | Min | Max | Clamp)
                || matches!(op, Log | Log2 | Sqrt | InverseSqrt | Pow | Atan | Atan2 | Asinh | Acosh);
        let splits = operands.iter().filter_map(|operand| self.splits.get(operand));
        let mut exponents: Vec<_> = splits.flat_map(|split| &split.along).map(|along| along.0).collect();
        exponents.sort_unstable();
        exponents.dedup();
        let has_matrix = operands.iter().any(|&operand| matches!(self.old[operand].ty, Type::Matrix { .. }));
        if !carries || has_matrix || exponents.len() > MAX_EXPONENTS {
            return None;
        }
        let along = |exponent, operand| {
            let mut slopes = self.splits.get(&operand).into_iter().flat_map(|split| &split.along);
            slopes.find(|along| along.0 == exponent).map_or(zero, |along| along.1)
        };
        let rest = |direction, operand| {
            self.splits.get(&operand).map_or(self.tangent(operand, direction), |split| split.rest[direction])
        };
        let slope = |exponent| (exponent, change(&|id| along(exponent, id)));
        Some(Split {
            along: exponents.into_iter().map(slope).collect(),
            rest: directions.map(|direction| change(&|id| rest(direction, id))).collect(),
        })
    }
}
