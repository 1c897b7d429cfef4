//! Scalars that are not 32 bits wide. An `f16` is computed as an `f32` and then rounded, and a 64-bit
//! integer has two registers.

use super::Compiler;
use crate::cpu::code::Instr;
use crate::cpu::registers::Regs;
use crate::graph::{Location, Op, Scalar, Type};
use crate::{Error, ErrorKind, Result};

impl Compiler {
    /// `op` with its checks, on operands of any width.
    pub(super) fn checked_op(
        &mut self,
        op: Op,
        x: &[Regs],
        types: &[Type],
        ty: Type,
        at: Location,
    ) -> Result<Regs> {
        let result = match types.first().and_then(|ty| ty.scalar()) {
            Some(Scalar::F16) => return Ok(self.half_op(op, x, types, ty, at)),
            Some(Scalar::I64 | Scalar::U64) => self.long_op(op, x, types, ty).ok_or_else(|| {
                Error::new(ErrorKind::Internal, format!("there is no `{}` of 64 bits", op.name())).at(at)
            })?,
            _ => self.op(op, x, types, at),
        };
        self.check_op(op, x, types, (ty, &result), at);
        Ok(result)
    }

    fn half_op(&mut self, op: Op, x: &[Regs], types: &[Type], ty: Type, at: Location) -> Regs {
        let wide = |ty: Type| if ty.feature().is_some() { Type::vector(Scalar::F32, ty.width()) } else { ty };
        let x: Vec<_> = x.iter().zip(types).map(|(x, &ty)| self.cast(x.clone(), ty, wide(ty))).collect();
        let types: Vec<_> = types.iter().copied().map(wide).collect();
        let exact = self.op(op, &x, &types, at);
        let result = self.cast(exact, wide(ty), ty);
        if self.checks != super::Checks::None {
            let rounded = self.cast(result.clone(), ty, wide(ty));
            self.check_op(op, &x, &types, (wide(ty), &rounded), at);
        }
        result
    }

    fn long_op(&mut self, op: Op, x: &[Regs], types: &[Type], ty: Type) -> Option<Regs> {
        // On the numbers themselves. The result is then cut to its type, which is how it wraps.
        let compute: fn([i128; 3]) -> i128 = match op {
            Op::Add => |[a, b, _]| a + b,
            Op::Sub => |[a, b, _]| a - b,
            Op::Mul => |[a, b, _]| a.wrapping_mul(b),
            Op::Div => |[a, b, _]| a.checked_div(b).unwrap_or(a),
            Op::Rem => |[a, b, _]| a.checked_rem(b).unwrap_or(0),
            Op::Neg => |[a, ..]| -a,
            Op::Not => |[a, ..]| !a,
            Op::And => |[a, b, _]| a & b,
            Op::Or => |[a, b, _]| a | b,
            Op::Xor => |[a, b, _]| a ^ b,
            Op::Shl => |[a, count, _]| a << (count & 63),
            Op::Shr => |[a, count, _]| a >> (count & 63),
            Op::Eq => |[a, b, _]| (a == b).into(),
            Op::Ne => |[a, b, _]| (a != b).into(),
            Op::Lt => |[a, b, _]| (a < b).into(),
            Op::Le => |[a, b, _]| (a <= b).into(),
            Op::Gt => |[a, b, _]| (a > b).into(),
            Op::Ge => |[a, b, _]| (a >= b).into(),
            Op::Select => |[no, yes, condition]| if condition == 0 { no } else { yes },
            Op::Abs => |[a, ..]| a.abs(),
            Op::Sign => |[a, ..]| a.signum(),
            Op::Min => |[a, b, _]| a.min(b),
            Op::Max => |[a, b, _]| a.max(b),
            Op::Clamp => |[a, low, high]| a.max(low).min(high),
            Op::Dot => {
                let products = self.long_op(Op::Mul, x, types, types[0])?;
                let mut products = products.chunks(2).map(Regs::from);
                let first = products.next()?;
                return products
                    .try_fold(first, |sum, next| self.long_op(Op::Add, &[sum, next], &[ty; 2], ty));
            }
            _ => return None,
        };
        Some(self.each_of_any_width(x, types, ty, move |bits, scalars| {
            compute(std::array::from_fn(|n| scalars[n].whole(bits[n]))) as u64
        }))
    }

    pub(super) fn resize(&mut self, value: Regs, from: Type, to: Type) -> Regs {
        let scalar = to.scalar().unwrap_or(Scalar::F32);
        self.each_of_any_width(&[value], &[from], to, move |[bits, ..], [from, ..]| {
            from.convert(bits, scalar)
        })
    }

    /// As [`Self::each`], with the bits and the types of up to three operands.
    fn each_of_any_width(
        &mut self,
        x: &[Regs],
        types: &[Type],
        ty: Type,
        compute: impl Fn([u64; 3], [Scalar; 3]) -> u64 + Copy + Send + Sync + 'static,
    ) -> Regs {
        let (result, last) = (self.fresh(ty.words()), x.len() - 1);
        let scalars = std::array::from_fn(|n| types[n.min(last)].scalar().unwrap_or(Scalar::U32));
        for (component, out) in result.chunks(ty.part(0).words()).map(Regs::from).enumerate() {
            let operands: [Regs; 3] = std::array::from_fn(|n| {
                let (regs, ty) = (&x[n.min(last)], types[n.min(last)]);
                let words = ty.part(0).words();
                regs[component % usize::from(ty.width()) * words..][..words].into()
            });
            self.instrs.push(Instr::Compute(Box::new(move |registers| {
                for lane in 0..registers.lanes() {
                    let operand = |n: usize| Scalar::bits_in(scalars[n], &registers.read(&operands[n], lane));
                    let bits = compute(std::array::from_fn(operand), scalars);
                    registers.write(&out, lane, &[bits as u32, (bits >> 32) as u32]);
                }
            })));
        }
        result
    }
}
