//! Operators and builtin functions.

use super::Body;
use super::expr::Precedence;
use crate::graph::*;

impl Body<'_, '_> {
    pub fn operation(&mut self, id: ValueId, op: Op, operands: &[ValueId]) -> Precedence {
        let hidden = self.plan.hidden_operand(id);
        let Some(&first) = operands.first() else {
            self.push(op.name());
            self.push(if op == Op::Discard { "" } else { "()" });
            return Precedence::Primary;
        };
        if let Some((symbol, binding)) = self.infix(op, operands) {
            let is_chain = matches!(self.plan.deferred(first), Some(Expr::Op(inner, _)) if *inner == op);
            self.operand(first, hidden == Some(0), |left| match binding {
                Precedence::Sum | Precedence::Product => left >= binding,
                _ => left == binding && is_chain && matches!(op, Op::And | Op::Or) || binding.admits(left),
            });
            self.push(" ");
            self.push(symbol);
            self.push(" ");
            self.right_side(id, op, operands[1], |right| binding.admits(right));
            return binding;
        }

        match op {
            Op::Neg | Op::Not => {
                let is_bitwise = op == Op::Not && self.function[first].ty.scalar() != Some(Scalar::Bool);
                self.push(if is_bitwise { "~" } else { op.name() });
                self.operand(first, hidden.is_some(), |binding| binding == Precedence::Primary);
                return Precedence::Prefix;
            }
            Op::FrexpFraction | Op::FrexpExponent => {
                self.apply("frexp", operands, hidden);
                self.push(if op == Op::FrexpFraction { ".fract" } else { ".exp" });
            }
            Op::SetFragDepth | Op::SetSampleMask => {
                let bound = &self.module.bound;
                self.module.push_name(if op == Op::SetFragDepth {
                    bound.frag_depth
                } else {
                    bound.sample_mask
                });
                self.push(" = ");
                self.value(first);
            }
            Op::SetClipDistance => {
                self.module.push_name(self.module.bound.clip_distances);
                self.push("[");
                self.value(operands[1]);
                self.push("] = ");
                self.value(first);
            }
            _ => self.apply(op.name(), operands, hidden),
        }
        Precedence::Primary
    }

    /// The operator between the operands, unless `op` is a function.
    pub fn infix(&self, op: Op, operands: &[ValueId]) -> Option<(&'static str, Precedence)> {
        let &[left, right] = operands else { return None };
        let is_lazy = || self.plan.deferred(right).is_none() || !self.plan.tree(right).eager;
        let ty = self.function[left].ty;
        Some(match op {
            Op::Add | Op::Sub => (op.name(), Precedence::Sum),
            Op::Mul | Op::Div | Op::Rem => (op.name(), Precedence::Product),
            Op::And if ty == Type::BOOL && is_lazy() => ("&&", Precedence::Logical),
            Op::Or if ty == Type::BOOL && is_lazy() => ("||", Precedence::Logical),
            Op::Xor if ty.scalar() == Some(Scalar::Bool) => ("!=", Precedence::Comparison),
            Op::And | Op::Or | Op::Xor | Op::Shl | Op::Shr => (op.name(), Precedence::Bits),
            Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge => (op.name(), Precedence::Comparison),
            _ => return None,
        })
    }
}

impl Precedence {
    /// Whether an operator of this binding takes such an operand without parentheses, on either side.
    fn admits(self, operand: Self) -> bool {
        if self == Self::Bits { operand >= Self::Prefix } else { operand > self }
    }
}
