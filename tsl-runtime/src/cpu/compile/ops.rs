//! What each [`Op`] means: the definitions of the WGSL specification, scalar by scalar.

use half::f16;

use super::Compiler;
use super::numbers::*;
use crate::cpu::registers::{AsWord, Reg, Regs};
use crate::graph::{Location, Op, Scalar, Type};

impl Compiler {
    pub(super) fn op(&mut self, op: Op, x: &[Regs], types: &[Type], at: Location) -> Regs {
        let scalar = types.first().and_then(|ty| ty.scalar()).unwrap_or(Scalar::F32);

        macro_rules! float {
            ($compute:expr) => {
                self.each::<f32, _, _>(x, $compute)
            };
        }
        macro_rules! bits {
            ($compute:expr) => {
                self.each::<u32, _, _>(x, $compute)
            };
        }
        macro_rules! integer {
            ($compute:expr) => {
                if scalar == Scalar::I32 { self.each::<i32, _, _>(x, $compute) } else { bits!($compute) }
            };
        }
        macro_rules! number {
            ($compute:expr) => {
                number!($compute, $compute)
            };
            ($float:expr, $integer:expr) => {
                if scalar == Scalar::F32 { float!($float) } else { integer!($integer) }
            };
        }

        match op {
            Op::Add => number!(|[a, b]| a + b, |[a, b]| a.wrapping_add(b)),
            Op::Sub => number!(|[a, b]| a - b, |[a, b]| a.wrapping_sub(b)),
            Op::Mul => match self.matrix_product(x, types) {
                Some(product) => product,
                None => number!(|[a, b]| a * b, |[a, b]| a.wrapping_mul(b)),
            },
            Op::Div => number!(|[a, b]| a / b, |[a, b]| a.checked_div(b).unwrap_or(a)),
            Op::Rem => number!(|[a, b]| a - b * trunc(a / b), |[a, b]| a.checked_rem(b).unwrap_or(0)),
            Op::Neg => number!(|[a]| -a, |[a]| a.wrapping_neg()),
            Op::Not if scalar == Scalar::Bool => bits!(|[a]| a ^ 1),
            Op::Not => bits!(|[a]| !a),
            Op::And => bits!(|[a, b]| a & b),
            Op::Or => bits!(|[a, b]| a | b),
            Op::Xor => bits!(|[a, b]| a ^ b),
            Op::Shl => bits!(|[a, count]| a.wrapping_shl(count)),
            Op::Shr => integer!(|[a, count]| a.wrapping_shr(count.word())),
            Op::Eq => number!(|[a, b]| a == b),
            Op::Ne => number!(|[a, b]| a != b),
            Op::Lt => number!(|[a, b]| a < b),
            Op::Le => number!(|[a, b]| a <= b),
            Op::Gt => number!(|[a, b]| a > b),
            Op::Ge => number!(|[a, b]| a >= b),
            Op::Select => bits!(|[no, yes, condition]| if condition == 0 { no } else { yes }),
            Op::All => self.reduce(&x[0], |[a, b]| a & b),
            Op::Any => self.reduce(&x[0], |[a, b]| a | b),

            Op::Abs => number!(|[a]| a.abs(), |[a]| a.abs_diff(0)),
            Op::Sign => number!(|[a]| sign(a), |[a]| a.cmp(&0) as i32),
            Op::Floor => float!(|[a]| floor(a)),
            Op::Ceil => float!(|[a]| -floor(-a)),
            Op::Round => float!(|[a]| round(a)),
            Op::Trunc => float!(|[a]| trunc(a)),
            Op::Fract => float!(|[a]| a - floor(a)),
            Op::Saturate => float!(|[a]| saturate(a)),
            Op::Min => number!(|[a, b]| a.min(b)),
            Op::Max => number!(|[a, b]| a.max(b)),
            Op::Clamp => number!(|[a, low, high]| a.max(low).min(high)),
            Op::Mix => float!(|[a, b, t]| a * (1.0 - t) + b * t),
            Op::Step => float!(|[edge, a]| if edge <= a { 1.0_f32 } else { 0.0 }),
            Op::Smoothstep => float!(|[low, high, a]| {
                let t = saturate((a - low) / (high - low));
                t * t * (3.0 - 2.0 * t)
            }),
            Op::Fma => float!(|[a, b, c]| a * b + c),

            Op::Radians => float!(|[a]| a.to_radians()),
            Op::Degrees => float!(|[a]| a.to_degrees()),
            Op::Sin => self.costly(x, |a, _| a.sin()),
            Op::Cos => self.costly(x, |a, _| a.cos()),
            Op::Tan => self.costly(x, |a, _| a.tan()),
            Op::Asin => self.costly(x, |a, _| a.asin()),
            Op::Acos => self.costly(x, |a, _| a.acos()),
            Op::Atan => self.costly(x, |a, _| a.atan()),
            Op::Atan2 => self.costly(x, f32::atan2),
            Op::Sinh => self.costly(x, |a, _| a.sinh()),
            Op::Cosh => self.costly(x, |a, _| a.cosh()),
            Op::Tanh => self.costly(x, |a, _| a.tanh()),
            Op::Asinh => self.costly(x, |a, _| a.asinh()),
            Op::Acosh => self.costly(x, |a, _| a.acosh()),
            Op::Atanh => self.costly(x, |a, _| a.atanh()),
            Op::Exp => self.costly(x, |a, _| a.exp()),
            Op::Exp2 => self.costly(x, |a, _| a.exp2()),
            Op::Log => self.costly(x, |a, _| a.ln()),
            Op::Log2 => self.costly(x, |a, _| a.log2()),
            // WGSL's is `exp2(b * log2(a))`, which has no value for a negative base.
            Op::Pow => self.costly(x, |a, b| if a < 0.0 { f32::NAN } else { a.powf(b) }),
            Op::Sqrt => float!(|[a]| a.sqrt()),
            Op::InverseSqrt => float!(|[a]| 1.0 / a.sqrt()),
            Op::Ldexp => bits!(|[a, exponent]| ldexp(f32::from_bits(a), exponent as i32)),
            Op::FrexpFraction => float!(|[a]| frexp(a).0),
            Op::FrexpExponent => float!(|[a]| frexp(a).1),
            Op::QuantizeToF16 => float!(|[a]| f16::from_f32(a).to_f32()),

            Op::Length => [self.length(&x[0])].into(),
            Op::Distance => {
                let difference = self.op(Op::Sub, x, types, at);
                [self.length(&difference)].into()
            }
            Op::Dot if scalar == Scalar::F32 => [self.dot(&x[0], &x[1])].into(),
            Op::Dot => {
                let products = self.op(Op::Mul, x, types, at);
                self.reduce(&products, |[a, b]| a.wrapping_add(b))
            }
            Op::Cross => self.cross(&x[0], &x[1]),
            Op::Normalize => {
                let length = self.length(&x[0]);
                self.op(Op::Div, &[x[0].clone(), [length].into()], types, at)
            }
            Op::Reflect => self.reflect(&x[0], &x[1]),
            Op::Refract => self.refract(&x[0], &x[1], x[2][0]),
            Op::FaceForward => {
                let facing = [self.dot(&x[1], &x[2])].into();
                self.each(&[x[0].clone(), facing], |[a, facing]: [f32; 2]| if facing < 0.0 { a } else { -a })
            }
            Op::Transpose => super::geometry::rows(&x[0], types[0]).concat().into(),
            Op::Determinant => [self.determinant(&x[0])].into(),

            Op::CountOneBits => bits!(|[a]| a.count_ones()),
            Op::CountLeadingZeros => bits!(|[a]| a.leading_zeros()),
            Op::CountTrailingZeros => bits!(|[a]| a.trailing_zeros()),
            Op::FirstLeadingBit if scalar == Scalar::I32 => {
                bits!(|[a]| (a ^ (a as i32 >> 31) as u32).checked_ilog2().unwrap_or(u32::MAX))
            }
            Op::FirstLeadingBit => bits!(|[a]| a.checked_ilog2().unwrap_or(u32::MAX)),
            Op::FirstTrailingBit => bits!(|[a]| if a == 0 { u32::MAX } else { a.trailing_zeros() }),
            Op::ReverseBits => bits!(|[a]| a.reverse_bits()),
            Op::ExtractBits => integer!(|[a, offset, count]| {
                let (offset, count) = bit_field(offset.word(), count.word());
                a.unbounded_shl(32 - offset - count).wrapping_shr(32 - count)
                    & if count == 0 { 0 } else { !0 }
            }),
            Op::InsertBits => bits!(|[a, new, offset, count]| {
                let (offset, count) = bit_field(offset, count);
                let mask = u32::MAX.unbounded_shr(32 - count).unbounded_shl(offset);
                a & !mask | new.unbounded_shl(offset) & mask
            }),

            Op::Pack4x8Snorm => self.pack(x, |[a]| to_snorm(a, 127.0)),
            Op::Pack4x8Unorm => self.pack(x, |[a]| to_unorm(a, 255.0)),
            Op::Pack2x16Snorm => self.pack(x, |[a]| to_snorm(a, 32767.0)),
            Op::Pack2x16Unorm => self.pack(x, |[a]| to_unorm(a, 65535.0)),
            Op::Pack2x16Float => self.pack(x, |[a]| f16::from_f32(a).to_bits().into()),
            Op::Pack4xI8 | Op::Pack4xU8 => self.pack(x, |[a]| a),
            Op::Pack4xI8Clamp => self.pack(x, |[a]: [i32; 1]| a.clamp(-128, 127) as u32),
            Op::Pack4xU8Clamp => self.pack(x, |[a]: [u32; 1]| a.min(255)),
            Op::Unpack4x8Snorm => self.unpack(x[0][0], 4, |bits| (f32::from(bits as i8) / 127.0).max(-1.0)),
            Op::Unpack4x8Unorm => self.unpack(x[0][0], 4, |bits| f32::from(bits as u8) / 255.0),
            Op::Unpack2x16Snorm => {
                self.unpack(x[0][0], 2, |bits| (f32::from(bits as i16) / 32767.0).max(-1.0))
            }
            Op::Unpack2x16Unorm => self.unpack(x[0][0], 2, |bits| f32::from(bits as u16) / 65535.0),
            Op::Unpack2x16Float => self.unpack(x[0][0], 2, |bits| f16::from_bits(bits as u16).to_f32()),
            Op::Unpack4xI8 => self.unpack(x[0][0], 4, |bits| i32::from(bits as i8)),
            Op::Unpack4xU8 => self.unpack(x[0][0], 4, |bits| bits & 0xff),
            Op::Dot4I8Packed => bits!(|[a, b]| dot_bytes(a, b, |byte| (byte as i8).into())),
            Op::Dot4U8Packed => bits!(|[a, b]| dot_bytes(a, b, i32::from)),

            Op::Dpdx | Op::DpdxFine => self.across_quad(op, &x[0], at, |fine, _| fine[0]),
            Op::Dpdy | Op::DpdyFine => self.across_quad(op, &x[0], at, |fine, _| fine[1]),
            Op::Fwidth | Op::FwidthFine => self.across_quad(op, &x[0], at, |[x, y], _| x.abs() + y.abs()),
            Op::DpdxCoarse => self.across_quad(op, &x[0], at, |_, coarse| coarse[0]),
            Op::DpdyCoarse => self.across_quad(op, &x[0], at, |_, coarse| coarse[1]),
            Op::FwidthCoarse => self.across_quad(op, &x[0], at, |_, [x, y]| x.abs() + y.abs()),

            Op::SubgroupAll
            | Op::SubgroupAny
            | Op::SubgroupBallot
            | Op::SubgroupAnd
            | Op::SubgroupOr
            | Op::SubgroupXor
            | Op::SubgroupAdd
            | Op::SubgroupMul
            | Op::SubgroupMin
            | Op::SubgroupMax
            | Op::SubgroupBroadcast
            | Op::SubgroupBroadcastFirst
            | Op::SubgroupInclusiveAdd
            | Op::SubgroupInclusiveMul
            | Op::SubgroupExclusiveAdd
            | Op::SubgroupExclusiveMul
            | Op::SubgroupShuffle
            | Op::SubgroupShuffleXor
            | Op::SubgroupShuffleUp
            | Op::SubgroupShuffleDown
            | Op::QuadBroadcast
            | Op::QuadSwapX
            | Op::QuadSwapY
            | Op::QuadSwapDiagonal => self.across_subgroup(op, x, scalar, at),

            Op::Discard => self.discard(at),
            // An image has no triangles and no depth, and one sample that the mask can drop.
            Op::SetFragDepth | Op::SetClipDistance => Regs::default(),
            Op::SetSampleMask => self.set_sample_mask(x[0][0]),
            Op::WorkgroupBarrier | Op::StorageBarrier | Op::TextureBarrier => self.barrier(op.name(), at),
        }
    }

    pub(super) fn cast(&mut self, value: Regs, from: Type, to: Type) -> Regs {
        use Scalar::*;
        // The greatest floats that the integers can hold.
        const MAX_I32: f32 = 2_147_483_520.0;
        const MAX_U32: f32 = 4_294_967_040.0;

        let x = std::slice::from_ref(&value);
        match [from, to].map(|ty| ty.scalar().unwrap_or(F32)) {
            [F32, I32] => {
                self.each::<f32, _, _>(x, |[a]| if a.is_nan() { i32::MIN } else { a.min(MAX_I32) as i32 })
            }
            [F32, U32] => self.each::<f32, _, _>(x, |[a]| a.clamp(0.0, MAX_U32) as u32),
            [F32, Bool] => self.each::<f32, _, _>(x, |[a]| a != 0.0),
            [I32 | Bool, F32] => self.each::<i32, _, _>(x, |[a]| a as f32),
            [U32, F32] => self.each::<u32, _, _>(x, |[a]| a as f32),
            [I32 | U32, Bool] => self.each::<u32, _, _>(x, |[a]| a != 0),
            [I32 | U32 | Bool, I32 | U32] | [F32, F32] | [Bool, Bool] => value,
            [F16 | I64 | U64, _] | [_, F16 | I64 | U64] => self.resize(value, from, to),
        }
    }

    /// A function of one or two floats that is a library call in each lane, and so is worth skipping
    /// in the lanes where nobody looks.
    fn costly(
        &mut self,
        x: &[Regs],
        compute: impl Fn(f32, f32) -> f32 + Copy + Send + Sync + 'static,
    ) -> Regs {
        let operands = [x[0].clone(), x[x.len() - 1].clone(), [self.observed()].into()];
        self.each(
            &operands,
            move |[a, b, observed]: [f32; 3]| {
                if observed.to_bits() == 0 { 0.0 } else { compute(a, b) }
            },
        )
    }

    fn reduce(
        &mut self,
        parts: &[Reg],
        combine: impl Fn([u32; 2]) -> u32 + Copy + Send + Sync + 'static,
    ) -> Regs {
        [parts[1..].iter().fold(parts[0], |all, &part| self.map([all, part], combine))].into()
    }

    /// Puts the low bits of what `encode` gives for each component side by side, the first lowest.
    fn pack<A: AsWord>(
        &mut self,
        x: &[Regs],
        encode: impl Fn([A; 1]) -> u32 + Copy + Send + Sync + 'static,
    ) -> Regs {
        let mut fields = self.each(x, encode).to_vec();
        let width = 32 / fields.len();
        fields.reverse();
        self.reduce(&fields, move |[high, low]| high << width | low & ((1 << width) - 1))
    }

    /// `decode` finds its field in the low bits.
    fn unpack<R: AsWord>(
        &mut self,
        packed: Reg,
        count: u32,
        decode: impl Fn(u32) -> R + Copy + Send + Sync + 'static,
    ) -> Regs {
        let shifts = (0..count).map(|field| field * 32 / count);
        shifts.map(|shift| self.map([packed], move |[bits]: [u32; 1]| decode(bits >> shift))).collect()
    }
}
