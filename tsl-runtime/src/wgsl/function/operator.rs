//! Operators and builtin functions, including those that WGSL lacks for some types.

use super::super::printer::Generated;
use super::super::types::{spell_builtin, stem};
use super::Body;
use super::expr::Binding;
use crate::graph::*;

impl Body<'_, '_> {
    pub fn operation(&mut self, id: ValueId, op: Op, operands: &[ValueId]) -> Binding {
        let hidden = self.plan.hidden_operand(id);
        let Some(&first) = operands.first() else {
            self.push(op.name());
            self.push(if op == Op::Discard { "" } else { "()" });
            return Binding::Primary;
        };
        if let Some((symbol, binding)) = self.infix(op, operands) {
            let is_chain = matches!(self.plan.deferred(first), Some(Expr::Op(inner, _)) if *inner == op);
            self.operand(first, hidden == Some(0), |left| match binding {
                Binding::Sum | Binding::Product => left >= binding,
                _ => left == binding && is_chain && matches!(op, Op::And | Op::Or) || binding.admits(left),
            });
            self.module.out.string.extend([" ", symbol, " "]);
            self.operand(operands[1], hidden == Some(1), |right| binding.admits(right));
            return binding;
        }

        let ty = self.function[first].ty;
        let prefixed = |this: &mut Self, before: &str| {
            this.push(before);
            this.operand(first, hidden.is_some(), |binding| binding == Binding::Primary);
        };
        match (op, ty) {
            (Op::Neg, Type::Matrix { .. }) => {
                prefixed(self, "-1.0f * ");
                return Binding::Product;
            }
            (Op::Neg, _) if ty.scalar() == Some(Scalar::U32) => {
                prefixed(self, "0u - ");
                return Binding::Sum;
            }
            (Op::Neg | Op::Not, _) => {
                prefixed(
                    self,
                    if op == Op::Not && ty.scalar() != Some(Scalar::Bool) { "~" } else { op.name() },
                );
                return Binding::Prefix;
            }
            (Op::Lt | Op::Le | Op::Gt | Op::Ge, _) => {
                let numbers = spell_builtin(Type::vector(Scalar::U32, ty.width()));
                self.apply(numbers, &[first], hidden);
                self.module.out.string.extend([" ", op.name(), " "]);
                self.apply(numbers, &operands[1..], None);
                return Binding::Comparison;
            }
            (Op::Sign, _) if ty.scalar() == Some(Scalar::U32) => {
                self.push("min(");
                self.argument(first, hidden.is_some(), false);
                self.module.push_constant(ty, &[1; 4][..ty.words()]);
                self.push(")");
            }
            (Op::Normalize, Type::Scalar(_)) => self.apply("sign", operands, hidden),
            (Op::FrexpFraction | Op::FrexpExponent, _) => {
                self.apply("frexp", operands, hidden);
                self.push(if op == Op::FrexpFraction { ".fract" } else { ".exp" });
            }
            (Op::SetFragDepth | Op::SetSampleMask, _) => {
                let bound = &self.module.bound;
                self.module.push_name(if op == Op::SetFragDepth {
                    bound.frag_depth
                } else {
                    bound.sample_mask
                });
                self.push(" = ");
                self.value(first);
            }
            _ if op.rule() == Rule::Arithmetic => {
                let function = self.by_column(op, self.function[id].ty, ty, self.function[operands[1]].ty);
                self.apply(&function, operands, None);
            }
            _ => self.apply(op.name(), operands, hidden),
        }
        Binding::Primary
    }

    /// The operator between the operands, if WGSL has one.
    pub fn infix(&self, op: Op, operands: &[ValueId]) -> Option<(&'static str, Binding)> {
        let &[left, right] = operands else { return None };
        let is_lazy = self.plan.deferred(right).is_none() || !self.plan.tree(right).eager;
        let (left, right) = (self.function[left].ty, self.function[right].ty);
        let is_bool = left.scalar() == Some(Scalar::Bool);
        let has_matrix = matches!(left, Type::Matrix { .. }) || matches!(right, Type::Matrix { .. });
        Some(match op {
            Op::Add | Op::Sub if left == right || !has_matrix => (op.name(), Binding::Sum),
            Op::Div | Op::Rem if !has_matrix => (op.name(), Binding::Product),
            Op::Mul => ("*", Binding::Product),
            Op::Dot if left.width() == 1 => ("*", Binding::Product),
            Op::And if left == Type::BOOL && is_lazy => ("&&", Binding::Logical),
            Op::Or if left == Type::BOOL && is_lazy => ("||", Binding::Logical),
            Op::Xor if is_bool => ("!=", Binding::Comparison),
            Op::And | Op::Or | Op::Xor | Op::Shl | Op::Shr => (op.name(), Binding::Bits),
            Op::Eq | Op::Ne => (op.name(), Binding::Comparison),
            Op::Lt | Op::Le | Op::Gt | Op::Ge if !is_bool => (op.name(), Binding::Comparison),
            _ => return None,
        })
    }

    /// The function for arithmetic that WGSL has on vectors but not on matrices.
    fn by_column(&mut self, op: Op, result: Type, left: Type, right: Type) -> String {
        let wish = format!("{op:?}_{}_{}", stem(left), stem(right)).to_lowercase();
        self.module.generate(Generated::ByColumn(op, left, right), &wish, |module, name| {
            let [a, b] = module.scratch(["a", "b"]);
            let column =
                |name: &str, ty, index| if ty == result { format!("{name}[{index}]") } else { name.into() };
            let columns: Vec<_> = (0..result.parts())
                .map(|index| {
                    format!("{} {} {}", column(&a, left, index), op.name(), column(&b, right, index))
                })
                .collect();
            let [result, left, right] = [result, left, right].map(spell_builtin);
            let head = format!("fn {name}({a}: {left}, {b}: {right}) -> {result}");
            module
                .helpers
                .declare(None, &format!("{head} {{\n    return {result}({});\n}}\n", columns.join(", ")));
        })
    }
}

impl Binding {
    /// Whether an operator of this binding takes such an operand without parentheses, on either side.
    fn admits(self, operand: Self) -> bool {
        if self == Self::Bits { operand >= Self::Prefix } else { operand > self }
    }
}
