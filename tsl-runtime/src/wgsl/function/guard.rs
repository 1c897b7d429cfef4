//! Gives WGSL's meaning to the operations that naga hands bare to a language where they mean less.
//!
//! Each guard is a small function, which drivers inline. An operation whose operands are known to be
//! safe goes without.

use super::super::Dialect;
use super::super::printer::Generated;
use super::super::types::{spell_builtin, stem};
use super::Body;
use super::expr::Precedence;
use crate::graph::*;

/// A function to call in place of an operation. Its parameters are `a`, `b` and `c`. In its body, `$T`
/// is the type of the result, `$A` that of `a`, and `$U` the unsigned type of that width.
pub struct Guard {
    name: &'static str,
    reason: &'static str,
    body: &'static str,
}

const CLAMP: Guard = Guard {
    name: "clamp",
    reason: "Vulkan and Metal leave `clamp` undefined for crossed bounds.",
    body: "return min(max(a, b), c);",
};
const SMOOTHSTEP: Guard = Guard {
    name: "smoothstep",
    reason: "Vulkan and Metal leave `smoothstep` undefined for reversed edges.",
    body: "let t = saturate((c - a) / (b - a));\nreturn t * t * (3.0f - 2.0f * t);",
};
// https://github.com/gpuweb/gpuweb/issues/4458
const TANH: Guard = Guard {
    name: "tanh",
    reason: "On Metal, `tanh` is NaN from 45 on. It is 1 from 10 on.",
    body: "return tanh(clamp(a, $T(-10.0f), $T(10.0f)));",
};
const ASINH: Guard = Guard {
    name: "asinh",
    reason: "WGSL allows `log(a + sqrt(a * a + 1))`, which cancels for a negative `a`.",
    body: "return sign(a) * asinh(abs(a));",
};
// https://github.com/gfx-rs/wgpu/issues/4319
const ATAN2: Guard = Guard {
    name: "atan2",
    reason: "WGSL and Metal promise nothing of `atan2` on the axes.",
    body: "let along = select($T(0.0f), $T(3.1415927f), b < $T(0.0f));\n\
           let angle = select($T(1.5707964f), along, a == $T(0.0f));\n\
           let on_axis = bitcast<$T>(bitcast<$U>(angle) | (bitcast<$U>(a) & $U(0x80000000u)));\n\
           return select(atan2(a, b), on_axis, (a == $T(0.0f)) | (b == $T(0.0f)));",
};
const SIGNED_DOT: Guard = Guard {
    name: "dot",
    reason: "On Metal, only unsigned integers wrap.",
    body: "return bitcast<$T>(dot(bitcast<$U>(a), bitcast<$U>(b)));",
};
const UNPACK_BYTES: Guard = Guard {
    name: "unpack4x8snorm",
    reason: "naga's HLSL unpacks the lowest integer to less than -1.",
    body: "return max(unpack4x8snorm(a), $T(-1.0f));",
};
const UNPACK_HALVES: Guard =
    Guard { name: "unpack2x16snorm", body: "return max(unpack2x16snorm(a), $T(-1.0f));", ..UNPACK_BYTES };

const UNSIGNED_DIV: Guard = Guard {
    name: "div",
    reason: "GLSL leaves a division by zero, or one that overflows, undefined.",
    body: "return a / max($T(b), $T(1u));",
};
const UNSIGNED_REM: Guard = Guard { name: "rem", body: "return a % max($T(b), $T(1u));", ..UNSIGNED_DIV };
const SIGNED_DIV: Guard = Guard {
    body: "let overflows = ($T(a) == $T(-2147483648)) & ($T(b) == $T(-1i));\n\
           return a / select($T(b), $T(1i), overflows | ($T(b) == $T(0i)));",
    ..UNSIGNED_DIV
};
const SIGNED_REM: Guard = Guard {
    body: "return a % select($T(b), $T(1i), ($T(b) == $T(-1i)) | ($T(b) == $T(0i)));",
    ..UNSIGNED_REM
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
    /// What must stand in for the operation or cast that defines `id`.
    #[inline]
    pub fn guard(&self, id: ValueId) -> Option<&'static Guard> {
        let ValueData { ty, expr, .. } = &self.function[id];
        let (plan, is_opengl) = (&self.plan, self.module.dialect == Dialect::OpenGl);
        let (op, operands) = match expr {
            Expr::Op(op, operands) => (*op, operands),
            Expr::Cast(source) if is_opengl && self.function[*source].ty.scalar() == Some(Scalar::F32) => {
                return match ty.scalar()? {
                    Scalar::U32 => Some(&TO_UNSIGNED),
                    Scalar::I32 => Some(&TO_SIGNED),
                    _ => None,
                };
            }
            _ => return None,
        };
        let pairs = |first: usize| plan.bounds(operands[first]).zip(plan.bounds(operands[first + 1]));
        let is_positive = |position: usize| plan.bounds(operands[position]).all(|bounds| bounds.low > 0.0);
        Some(match op {
            Op::Clamp if !pairs(1).all(|(low, high)| low.high <= high.low) => &CLAMP,
            Op::Smoothstep if !pairs(0).all(|(low, high)| low.high < high.low) => &SMOOTHSTEP,
            Op::Tanh if !plan.is_within(operands[0], -10.0, 10.0) => &TANH,
            Op::Asinh if !plan.is_within(operands[0], -1.0, f64::INFINITY) => &ASINH,
            Op::Atan2 if !pairs(0).all(|(y, x)| [y, x].iter().all(|a| a.low > 0.0 || a.high < 0.0)) => &ATAN2,
            Op::Dot if matches!(ty, Type::Scalar(Scalar::I32 | Scalar::I64)) => &SIGNED_DOT,
            Op::Unpack4x8Snorm => &UNPACK_BYTES,
            Op::Unpack2x16Snorm => &UNPACK_HALVES,
            _ if !is_opengl => return None,
            _ => match (op, ty.scalar()?) {
                (Op::Div | Op::Rem, _) if is_positive(1) => return None,
                (Op::Div, Scalar::U32) => &UNSIGNED_DIV,
                (Op::Rem, Scalar::U32) => &UNSIGNED_REM,
                (Op::Div, Scalar::I32) => &SIGNED_DIV,
                (Op::Rem, Scalar::I32) => &SIGNED_REM,
                (Op::Abs, Scalar::U32) => &UNSIGNED_ABS,
                _ => return None,
            },
        })
    }

    /// Prints a call of `guard` in place of `id`.
    #[cold]
    pub fn guarded(&mut self, id: ValueId, guard: &Guard, operands: &[ValueId]) {
        let result = self.function[id].ty;
        let types: Vec<_> = operands.iter().map(|&operand| self.function[operand].ty).collect();
        let what = Generated::Guard(guard.name, result, types.clone());
        let wish = format!("guarded_{}_{}", guard.name, stem(result));
        let name = self.module.generate(what, &wish, |module, name| {
            let params = ["a", "b", "c"].into_iter().zip(&types);
            let params: Vec<_> = params.map(|(name, &ty)| format!("{name}: {}", spell_builtin(ty))).collect();
            let function = format!(
                "// {}\nfn {name}({}) -> $T {{\n    {}\n}}\n",
                guard.reason,
                params.join(", "),
                guard.body.replace('\n', "\n    ")
            );
            let (function, unsigned) = match result.scalar() {
                Some(Scalar::F16) => (function.replace(".0f", ".0h"), Scalar::U32),
                Some(Scalar::I64) => (function, Scalar::U64),
                _ => (function, Scalar::U32),
            };
            let unsigned = Type::vector(unsigned, types[0].width());
            let spelled = [("$T", result), ("$A", types[0]), ("$U", unsigned)]
                .into_iter()
                .fold(function, |text, (sign, ty)| text.replace(sign, spell_builtin(ty)));
            module.helpers.declare(None, &spelled);
        });
        self.apply(&name, operands, None);
    }

    /// Prints the right side of the operator that defines `id`.
    ///
    /// WGSL takes the count of a shift modulo the number of bits. naga leaves that out, and a larger count is undefined
    /// in SPIR-V and GLSL.
    #[inline]
    pub fn right_side(&mut self, id: ValueId, op: Op, right: ValueId, fits: impl FnOnce(Precedence) -> bool) {
        let hidden = self.plan.hidden_operand(id) == Some(1);
        let function = self.function;
        let most = || function[id].ty.scalar().map_or(32, Scalar::bits) - 1;
        if !matches!(op, Op::Shl | Op::Shr) || self.plan.is_within(right, 0.0, most().into()) {
            return self.operand(right, hidden, fits);
        }
        let ty = self.function[right].ty;
        self.push("(");
        self.operand(right, hidden, |precedence| precedence >= Precedence::Prefix);
        self.push(" & ");
        self.module.push_constant(None, ty, &[most(); 4][..ty.words()]);
        self.push(")");
    }
}
