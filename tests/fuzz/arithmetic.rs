//! What the WGSL specification says of each operation, where it allows one answer only.
//!
//! A GPU may round, fuse and reorder arithmetic on floats. So that has an answer here only if all
//! operands are eighths up to 256, whose sums and products are exact in any order. For `f16` they
//! must be halves up to 8.

use tsl_runtime::__private::graph::{Op, Scalar, Type};
use tsl_runtime::features::f16;

/// The bits of a scalar, or half of those of a 64-bit integer, or none where more than one answer is right.
pub type Word = Option<u32>;

#[derive(Clone)]
pub struct Data {
    pub ty: Type,
    pub words: Vec<Word>,
}

impl Data {
    /// One component of 32 bits or fewer. A scalar stands for a vector of it.
    pub fn at(&self, component: usize) -> Word {
        self.words[component % self.words.len()]
    }

    /// As [`Self::at`], for any width.
    fn bits(&self, component: usize) -> Option<u64> {
        let stride = Type::Scalar(self.scalar()).words();
        let words = &self.words[component * stride % self.words.len()..][..stride];
        words.iter().try_rfold(0, |bits, &word| Some(bits << 32 | u64::from(word?)))
    }

    /// A scalar or a vector from the `bits` of each component.
    fn from_bits(ty: Type, bits: impl Fn(usize) -> Option<u64>) -> Self {
        let stride = ty.part(0).words();
        let word = |at| Some((bits(at / stride)? >> (at % stride * 32)) as u32);
        Self { ty, words: (0..ty.words()).map(word).collect() }
    }

    pub fn pick(&self, mask: &[u8]) -> Self {
        Self::from_bits(Type::vector(self.scalar(), mask.len() as u8), |at| self.bits(mask[at].into()))
    }

    pub fn set(self, mask: &[u8], value: &Self) -> Self {
        let source = |at| mask.iter().position(|&to| usize::from(to) == at);
        Self::from_bits(self.ty, |at| source(at).map_or_else(|| self.bits(at), |from| value.bits(from)))
    }

    pub fn flip(self, mask: &[u8]) -> Self {
        let flipped = apply(Op::Sub, &[Self::float(1.0), self.pick(mask)], self.pick(mask).ty);
        self.set(mask, &flipped)
    }

    pub fn cast(&self, ty: Type) -> Self {
        let cast = |bits: u64| {
            let (from, to) = (self.scalar(), ty.scalar()?);
            let float = match from {
                _ if from == to => return Some(bits),
                Scalar::F32 | Scalar::F16 => float(from, bits as u32)?,
                _ if !matches!(to, Scalar::F32 | Scalar::F16) => return Some(whole(from, bits) as u64),
                _ => Some(whole(from, bits) as f32).filter(|&float| float as i128 == whole(from, bits))?,
            };
            Some(match to {
                Scalar::F32 => float.to_bits().into(),
                Scalar::F16 => {
                    let bits = f16::from_f32(float).to_bits();
                    (self::float(to, bits.into())? == float).then_some(bits)?.into()
                }
                Scalar::I32 => (float.min(2_147_483_520.0) as i32) as u64,
                Scalar::U32 => float.min(4_294_967_040.0) as u64,
                Scalar::I64 => (float.min((i64::MAX as f32).next_down()) as i64) as u64,
                _ => float.min((u64::MAX as f32).next_down()) as u64,
            })
        };
        Self::from_bits(ty, |at| cast(self.bits(at)?))
    }

    /// Zero may have either sign, and a GPU need not keep the bits of what is not a normal number.
    pub fn bitcast(&self, ty: Type) -> Self {
        let has_floats = [self.ty, ty].iter().any(|ty| ty.scalar() == Some(Scalar::F32));
        let is_kept = |&bits: &u32| !has_floats || f32::from_bits(bits).is_normal();
        Self { ty, words: self.words.iter().map(|word| word.filter(is_kept)).collect() }
    }

    fn float(value: f32) -> Self {
        Self { ty: Type::F32, words: vec![Some(value.to_bits())] }
    }

    fn scalar(&self) -> Scalar {
        self.ty.scalar().expect("a scalar, a vector or a matrix")
    }
}

pub fn integer(scalar: Scalar, bits: u32) -> i64 {
    if scalar == Scalar::I32 { bits.cast_signed().into() } else { bits.into() }
}

fn whole(scalar: Scalar, bits: u64) -> i128 {
    match scalar {
        Scalar::I64 => bits.cast_signed().into(),
        Scalar::U64 => bits.into(),
        _ => integer(scalar, bits as u32).into(),
    }
}

/// The value of an `f32` or an `f16` that is zero or normal.
pub fn float(scalar: Scalar, bits: u32) -> Option<f32> {
    let half = f16::from_bits(bits as u16);
    if scalar == Scalar::F16 {
        (half.is_normal() || half == f16::ZERO).then(|| half.to_f32())
    } else {
        ordinary(bits)
    }
}

pub fn ordinary(bits: u32) -> Option<f32> {
    Some(f32::from_bits(bits)).filter(|value| value.is_normal() || *value == 0.0)
}

fn tame(value: f32) -> Option<f32> {
    (value.abs() <= 256.0 && (value * 8.0).fract() == 0.0).then_some(value)
}

/// `op` on `operands`, which gives a `ty`.
pub fn apply(op: Op, operands: &[Data], ty: Type) -> Data {
    let (a, b, scalar) = (&operands[0], &operands[operands.len() - 1], operands[0].scalar());
    match scalar {
        Scalar::F16 => return on_halves(op, operands, ty),
        Scalar::I64 | Scalar::U64 => return Data::from_bits(ty, |at| on_longs(op, operands, at)),
        _ => {}
    }
    let two = |op, a: Word, b: Word| component(op, scalar, &[a?, b?]);
    let dot = |count: usize, pair: &dyn Fn(usize) -> [usize; 2]| {
        let mut products = (0..count).map(pair).map(|[i, j]| two(Op::Mul, a.at(i), b.at(j)));
        products.try_fold(0, |sum, product| two(Op::Add, Some(sum), product))
    };
    let word = |at: usize| match (op, a.ty, b.ty) {
        (Op::Mul, Type::Matrix { columns, rows }, Type::Matrix { .. } | Type::Vector(..)) => {
            let (inner, rows) = (usize::from(columns), usize::from(rows));
            dot(inner, &|k| [k * rows + at % rows, at / rows * inner + k])
        }
        (Op::Mul, Type::Vector(..), Type::Matrix { .. }) => {
            dot(a.words.len(), &|k| [k, at * a.words.len() + k])
        }
        (Op::Transpose, Type::Matrix { columns, rows }, _) => {
            a.at(at % usize::from(columns) * usize::from(rows) + at / usize::from(columns))
        }
        (Op::Dot, ..) => dot(a.words.len(), &|k| [k, k]),
        (Op::Cross, ..) => two(Op::Sub, dot(1, &|_| [at + 1, at + 2]), dot(1, &|_| [at + 2, at + 1])),
        (Op::All, ..) => a.words.iter().try_fold(1, |all, &word| Some(all & word?)),
        (Op::Any, ..) => a.words.iter().try_fold(0, |any, &word| Some(any | word?)),
        (Op::Select, ..) => operands[b.at(at)? as usize].at(at),
        (Op::Pack4xI8 | Op::Pack4xU8, ..) => {
            a.words.iter().try_rfold(0, |packed, &word| Some(packed << 8 | word? & 0xff))
        }
        (Op::Dot4U8Packed | Op::Dot4I8Packed, ..) => {
            let byte =
                |byte: u8| if op == Op::Dot4I8Packed { byte.cast_signed().into() } else { i32::from(byte) };
            let [a, b] = [a.at(0)?, b.at(0)?].map(|word| word.to_le_bytes().map(byte));
            Some(a.iter().zip(b).map(|(a, b)| a * b).sum::<i32>().cast_unsigned())
        }
        (Op::Unpack4xU8, ..) => Some(a.at(0)?.to_le_bytes()[at].into()),
        (Op::Unpack4xI8, ..) => Some(a.at(0)?.to_le_bytes()[at].cast_signed() as u32),
        _ => {
            component(op, scalar, &operands.iter().map(|operand| operand.at(at)).collect::<Option<Vec<_>>>()?)
        }
    };
    Data { ty, words: (0..ty.words()).map(word).collect() }
}

/// As on `f32`s.
fn on_halves(op: Op, operands: &[Data], ty: Type) -> Data {
    let rounds = matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Fma | Op::Mix | Op::Fract | Op::Dot);
    let is_tame = |&bits: &u32| !rounds || tame(f32::from_bits(bits) * 32.0).is_some_and(|x| x % 16.0 == 0.0);
    let wide =
        |ty: Type| if ty.scalar() == Some(Scalar::F16) { Type::vector(Scalar::F32, ty.width()) } else { ty };
    let widen = |operand: &Data| {
        let Data { ty, words } = operand.cast(wide(operand.ty));
        Data { ty, words: words.into_iter().map(|word| word.filter(is_tame)).collect() }
    };
    apply(op, &Vec::from_iter(operands.iter().map(widen)), wide(ty)).cast(ty)
}

/// One component of `op` on 64-bit integers.
fn on_longs(op: Op, operands: &[Data], at: usize) -> Option<u64> {
    let number = |position: usize, at| Some(whole(operands[position].scalar(), operands[position].bits(at)?));
    if op == Op::Select {
        return operands[operands[2].at(at)? as usize].bits(at);
    }
    if op == Op::Dot {
        let add = |sum: i128, at| Some(sum.wrapping_add(number(0, at)?.wrapping_mul(number(1, at)?)));
        return Some((0..operands[0].ty.width().into()).try_fold(0, add)? as u64);
    }
    let [a, b, c] = [0, 1, 2].map(|position| number(position.min(operands.len() - 1), at));
    Some(on_any_width(op, 64, [a?, b?, c?])? as u64)
}

/// The operators of integers that have so many `bits`. The caller cuts the result to that.
fn on_any_width(op: Op, bits: i128, [a, b, c]: [i128; 3]) -> Option<i128> {
    Some(match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a.wrapping_mul(b),
        Op::Div => a.checked_div(b).unwrap_or(a),
        Op::Rem => a.checked_rem(b).unwrap_or(0),
        Op::Neg => -a,
        Op::Not => !a,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a << (b & (bits - 1)),
        Op::Shr => a >> (b & (bits - 1)),
        Op::Abs => a.abs(),
        Op::Sign => a.signum(),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp => a.max(b).min(c),
        _ => compare(op, a, b)?.into(),
    })
}

/// What the library makes of several operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    RotateLeft,
    RotateRight,
    /// `all(a < b)`, and the next `any(a == b)`: generic code has no name for what is compared to.
    AllLess,
    AnyEqual,
}

pub fn call(method: Method, operands: &[Data], ty: Type) -> Data {
    let bools = Type::vector(Scalar::Bool, operands[0].ty.width());
    let rotate = |turn: fn(u32, u32) -> u32| {
        let words = operands[0].at(0).zip(operands[1].at(0));
        Data { ty, words: vec![words.map(|(bits, count)| turn(bits, count))] }
    };
    match method {
        Method::RotateLeft => rotate(u32::rotate_left),
        Method::RotateRight => rotate(u32::rotate_right),
        Method::AllLess => apply(Op::All, &[apply(Op::Lt, operands, bools)], ty),
        Method::AnyEqual => apply(Op::Any, &[apply(Op::Eq, operands, bools)], ty),
    }
}

fn component(op: Op, scalar: Scalar, operands: &[u32]) -> Word {
    let [a, b, c, d] = [0, 1, 2, 3].map(|position| operands.get(position).copied().unwrap_or(0));
    match (scalar, op) {
        (Scalar::F32, _) => on_floats(op, [ordinary(a)?, ordinary(b)?, ordinary(c)?]),
        (Scalar::Bool, Op::Not) => Some(a ^ 1),
        _ => on_integers(op, scalar, [a, b, c, d]),
    }
}

fn compare<T: PartialOrd>(op: Op, a: T, b: T) -> Word {
    let holds = match op {
        Op::Eq => a == b,
        Op::Ne => a != b,
        Op::Lt => a < b,
        Op::Le => a <= b,
        Op::Gt => a > b,
        Op::Ge => a >= b,
        _ => return None,
    };
    Some(holds.into())
}

fn on_floats(op: Op, [a, b, c]: [f32; 3]) -> Word {
    let result = match op {
        Op::Add => tame(a)? + tame(b)?,
        Op::Sub => tame(a)? - tame(b)?,
        Op::Mul => tame(a)? * tame(b)?,
        Op::Fma => tame(tame(a)? * tame(b)?)? + tame(c)?,
        Op::Mix => tame(tame(a)? * tame(1.0 - c)?)? + tame(tame(b)? * tame(c)?)?,
        Op::Fract => tame(a)? - a.floor(),
        Op::Neg => -a,
        Op::Abs => a.abs(),
        Op::Sign => f32::from(a > 0.0) - f32::from(a < 0.0),
        Op::Floor => a.floor(),
        Op::Ceil => a.ceil(),
        Op::Round => a.round_ties_even(),
        Op::Trunc => a.trunc(),
        Op::Saturate => a.clamp(0.0, 1.0),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp if b <= c => a.clamp(b, c),
        Op::Step => f32::from(a <= b),
        _ => return compare(op, a, b),
    };
    Some(result.to_bits())
}

fn on_integers(op: Op, scalar: Scalar, words: [u32; 4]) -> Word {
    let ([a, b, c, _], bits) = (words.map(|bits| integer(scalar, bits)), words[0]);
    let field = |offset: u32, count: u32| (offset.min(32), count.min(32 - offset.min(32)));
    let result = match op {
        Op::CountOneBits => bits.count_ones().into(),
        Op::CountLeadingZeros => bits.leading_zeros().into(),
        Op::CountTrailingZeros => bits.trailing_zeros().into(),
        Op::FirstLeadingBit => a.max(!a).checked_ilog2().map_or(-1, i64::from),
        Op::FirstTrailingBit if bits == 0 => -1,
        Op::FirstTrailingBit => bits.trailing_zeros().into(),
        Op::ReverseBits => bits.reverse_bits().into(),
        Op::ExtractBits => {
            let (offset, count) = field(words[1], words[2]);
            let taken = a >> offset & ((1 << count) - 1);
            if scalar == Scalar::I32 && taken << 1 >> count == 1 { taken - (1 << count) } else { taken }
        }
        Op::InsertBits => {
            let (offset, count) = field(words[2], words[3]);
            let mask = ((1 << count) - 1) << offset;
            a & !mask | b << offset & mask
        }
        _ => on_any_width(op, 32, [a, b, c].map(i128::from))? as i64,
    };
    Some(result as u32)
}
