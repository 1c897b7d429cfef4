//! What only GLSL needs: naga adds no guards of its own there, and older versions lack builtins.

mod bits;
mod control;
mod matrices;
mod textures;

use super::super::Dialect;
use super::Body;
use super::guard::Guard;
use crate::graph::*;

const UNSIGNED_DIV: Guard = Guard {
    name: "div",
    reason: "GLSL leaves a division by zero, or one that overflows, undefined.",
    body: "return a / max($T(b), $T(1u));",
};
const UNSIGNED_REM: Guard = Guard { name: "rem", body: "return a % max($T(b), $T(1u));", ..UNSIGNED_DIV };
// Not by `select`, which GLSL ES 3.00 lacks for vectors of integers.
const SIGNED_DIV: Guard = Guard {
    body: "let overflows = ($T(a) == $T(-2147483648)) & ($T(b) == $T(-1i));\n\
           return a / (b + $T(overflows | ($T(b) == $T(0i))) * (1i - b));",
    ..UNSIGNED_DIV
};
const SIGNED_REM: Guard = Guard {
    name: "rem",
    reason: "GLSL leaves a remainder by zero, or of a negative integer, undefined.",
    body: "let divisor = b + $T(($T(b) == $T(-1i)) | ($T(b) == $T(0i))) * (1i - b);\n\
           return a - a / divisor * divisor;",
};
const UNSIGNED_ABS: Guard =
    Guard { name: "abs", reason: "naga's GLSL takes the operand of `abs` as signed.", body: "return a;" };
const TO_UNSIGNED: Guard = Guard {
    name: "cast",
    reason: "GLSL leaves a float that the integer cannot hold undefined.",
    body: "return $T(clamp(a, $A(0.0f), $A(4294967040.0f)));",
};
const TO_SIGNED: Guard =
    Guard { body: "return $T(clamp(a, $A(-2147483648.0f), $A(2147483520.0f)));", ..TO_UNSIGNED };

impl Body<'_, '_> {
    /// As [`Self::guard`], for what other languages go without.
    pub fn glsl_guard(&self, id: ValueId) -> Option<&'static Guard> {
        let (ValueData { ty, expr, .. }, plan) = (&self.function[id], &self.plan);
        let (op, operands) = match (expr, ty.scalar()?) {
            (Expr::Op(op, operands), _) => (*op, operands),
            (Expr::Cast(source), _) if self.function[*source].ty.scalar() != Some(Scalar::F32) => {
                return None;
            }
            (Expr::Cast(_), Scalar::U32) => return Some(&TO_UNSIGNED),
            (Expr::Cast(_), Scalar::I32) => return Some(&TO_SIGNED),
            _ => return None,
        };
        let is_from = |position: usize, low| plan.is_within(operands[position], low, f64::INFINITY);
        match (op, ty.scalar()?) {
            (Op::Div, Scalar::U32) if !is_from(1, 1.0) => Some(&UNSIGNED_DIV),
            (Op::Rem, Scalar::U32) if !is_from(1, 1.0) => Some(&UNSIGNED_REM),
            (Op::Div, Scalar::I32) if !is_from(1, 1.0) => Some(&SIGNED_DIV),
            (Op::Rem, Scalar::I32) if !is_from(1, 1.0) || !is_from(0, 0.0) => Some(&SIGNED_REM),
            (Op::Abs, Scalar::U32) => Some(&UNSIGNED_ABS),
            _ if self.module.dialect == Dialect::WebGl2 && ty.feature().is_none() => {
                bits::stand_in(op, *ty, self.function[*operands.last()?].ty)
            }
            _ => None,
        }
    }
}
