//! Squares of lengths, which are smooth where lengths are not.
//!
//! By way of `length`, the second derivative of a bell such as `exp(-r * r)` would be zero at its centre.

use super::{PerDirection, Rewriter};
use crate::graph::*;
use crate::passes::derivative::term::Term;

/// What multiplies a square.
#[derive(Clone, Copy)]
enum Factor {
    Number(f32),
    Value(ValueId),
}

impl<'a> Rewriter<'a> {
    /// The tangents of `id`, if it is the square of an `abs`, a `length` or a `distance`, times anything.
    pub(super) fn of_square(&self, id: ValueId) -> Option<PerDirection<Term<'a>>> {
        let (root, factor) = self.as_square(id)?;
        let Expr::Op(op @ (Op::Abs | Op::Length | Op::Distance), ref ends) = self.old[root].expr else {
            return None;
        };
        let value = |id| self.term(Some(self.value(id)));
        let between = |at: &dyn Fn(ValueId) -> Term<'a>| {
            at(ends[0]) - ends.get(1).map_or(self.term(None), |&end| at(end))
        };
        let tangent = |direction| {
            let (vector, change) = (between(&value), between(&|id| self.tangent(id, direction)));
            let half = if op == Op::Abs { vector * change } else { vector.dot(change) };
            match factor {
                Factor::Number(factor) => 2.0 * factor * half,
                Factor::Value(id) => {
                    2.0 * (half * value(id)) + self.tangent(id, direction) * value(root) * value(root)
                }
            }
        };
        Some(self.directions(self.flow.value(id)).map(tangent).collect())
    }

    /// Recognises `pow(r, 2.0)`, `r * r`, `-r * r`, `k * r * r` and `r * k * r`.
    fn as_square(&self, id: ValueId) -> Option<(ValueId, Factor)> {
        let Expr::Op(op @ (Op::Mul | Op::Pow), ref operands) = self.old[id].expr else { return None };
        let (left, right) = (operands[0], operands[1]);
        if op == Op::Pow {
            let is_square = self.term(Some(self.value(right))).as_number() == Some(2.0);
            return is_square.then_some((left, Factor::Number(1.0)));
        }
        let factor = match &self.old[left].expr {
            _ if left == right => Factor::Number(1.0),
            Expr::Op(Op::Neg, inner) if inner[0] == right => Factor::Number(-1.0),
            Expr::Op(Op::Mul, inner) if inner.contains(&right) => {
                let other = inner[usize::from(inner[0] == right)];
                (!matches!(self.old[other].ty, Type::Matrix { .. })).then_some(Factor::Value(other))?
            }
            _ => return None,
        };
        Some((right, factor))
    }
}
