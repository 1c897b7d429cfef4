//! Builtin functions. Our operations have WGSL's meaning, so most are one of those.

use naga::{Expression, Handle, MathFunction};

use super::Translator;
use crate::graph::*;
use crate::import::fault::{Attempt, Fault};

impl Translator<'_> {
    pub(super) fn math(
        &mut self,
        function: MathFunction,
        operands: &[ValueId],
        handle: Handle<Expression>,
    ) -> Attempt<ValueId> {
        macro_rules! table {
            ($($same:ident)*; $($theirs:ident $ours:ident),*; $($other:ident => $made:expr,)*) => {
                match function {
                    $(MathFunction::$same => self.code.op(Op::$same, operands),)*
                    $(MathFunction::$theirs => self.code.op(Op::$ours, operands),)*
                    $(MathFunction::$other => $made,)*
                }
            };
        }
        Ok(table! {
            Abs Min Max Clamp Saturate Cos Cosh Sin Sinh Tan Tanh Acos Asin Atan Atan2 Asinh Acosh Atanh Radians Degrees
            Ceil Floor Round Fract Trunc Ldexp Exp Exp2 Log Log2 Pow Dot Dot4I8Packed Dot4U8Packed Cross Distance Length
            Normalize FaceForward Reflect Refract Sign Fma Mix Step Sqrt InverseSqrt Transpose Determinant QuantizeToF16
            CountTrailingZeros CountLeadingZeros CountOneBits ReverseBits ExtractBits InsertBits FirstTrailingBit
            FirstLeadingBit Pack4xI8 Pack4xU8 Pack4xI8Clamp Pack4xU8Clamp Unpack4xI8 Unpack4xU8;
            SmoothStep Smoothstep, Pack4x8snorm Pack4x8Snorm, Pack4x8unorm Pack4x8Unorm, Pack2x16snorm Pack2x16Snorm,
            Pack2x16unorm Pack2x16Unorm, Pack2x16float Pack2x16Float, Unpack4x8snorm Unpack4x8Snorm,
            Unpack4x8unorm Unpack4x8Unorm, Unpack2x16snorm Unpack2x16Snorm, Unpack2x16unorm Unpack2x16Unorm,
            Unpack2x16float Unpack2x16Float;
            Modf => {
                let whole = self.code.op(Op::Trunc, operands);
                let fraction = self.code.op(Op::Sub, &[operands[0], whole]);
                self.pair([fraction, whole], handle)?
            },
            Frexp => {
                let parts = [Op::FrexpFraction, Op::FrexpExponent].map(|op| self.code.op(op, operands));
                self.pair(parts, handle)?
            },
            // GLSL's is a function of ours, since naga gives it the wrong shape.
            Outer => return Err(Fault::lacking("this `outerProduct`")),
            Inverse => inverse(self.code, operands[0]),
        })
    }

    fn pair(&mut self, parts: [ValueId; 2], handle: Handle<Expression>) -> Attempt<ValueId> {
        let ty = self
            .aggregate_type(handle)?
            .ok_or_else(|| Fault::lacking("`modf` or `frexp` outside a function"))?;
        Ok(self.code.construct(ty, &parts))
    }
}

/// The adjugate over the determinant.
fn inverse(code: &mut Builder, matrix: ValueId) -> ValueId {
    let ty = code.ty(matrix);
    let size = ty.parts() as u8;
    let others = |left_out: u8| Vec::from_iter((0..size).filter(|&position| position != left_out));
    let cofactor = |code: &mut Builder, column: u8, row: u8| {
        let shortened = |other: u8| {
            let whole = code.part(matrix, other.into());
            code.swizzle(whole, &others(row))
        };
        let minor = match *Vec::from_iter(others(column).into_iter().map(shortened)) {
            [only] => only,
            ref columns => {
                let smaller = code.construct(Type::Matrix { columns: size - 1, rows: size - 1 }, columns);
                code.op(Op::Determinant, &[smaller])
            }
        };
        if (column + row).is_multiple_of(2) { minor } else { code.op(Op::Neg, &[minor]) }
    };
    let determinant = code.op(Op::Determinant, &[matrix]);
    let column = |row| {
        let cofactors = Vec::from_iter((0..size).map(|column| cofactor(code, column, row)));
        let cofactors = code.construct(ty.part(0), &cofactors);
        code.op(Op::Div, &[cofactors, determinant])
    };
    let columns = Vec::from_iter((0..size).map(column));
    code.construct(ty, &columns)
}
