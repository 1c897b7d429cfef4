//! What the WGSL specification says of each operation, where it allows one answer only.
//!
//! A GPU may round, fuse and reorder arithmetic on floats. So that has an answer here only if all
//! operands are eighths up to 256, whose sums and products are exact in any order.

use tsl_runtime::__private::graph::{Op, Scalar, Type};

/// The bits of a scalar, or none where more than one answer is right.
pub type Word = Option<u32>;

#[derive(Clone)]
pub struct Data {
    pub ty: Type,
    pub words: Vec<Word>,
}

impl Data {
    /// One component. A scalar stands for a vector of it.
    pub fn at(&self, component: usize) -> Word {
        self.words[component % self.words.len()]
    }

    pub fn pick(&self, mask: &[u8]) -> Self {
        let words = mask.iter().map(|&component| self.at(component.into())).collect();
        Self { ty: Type::vector(self.scalar(), mask.len() as u8), words }
    }

    pub fn set(mut self, mask: &[u8], value: &Self) -> Self {
        mask.iter().enumerate().for_each(|(from, &to)| self.words[usize::from(to)] = value.at(from));
        self
    }

    pub fn flip(self, mask: &[u8]) -> Self {
        let flipped = apply(Op::Sub, &[Self::float(1.0), self.pick(mask)], self.pick(mask).ty);
        self.set(mask, &flipped)
    }

    pub fn cast(&self, ty: Type) -> Self {
        let cast = |bits: u32| match (self.scalar(), ty.scalar()?) {
            (from, to) if from == to => Some(bits),
            (Scalar::F32, Scalar::I32) => Some((ordinary(bits)?.min(2_147_483_520.0) as i32).cast_unsigned()),
            (Scalar::F32, _) => Some(ordinary(bits)?.min(4_294_967_040.0) as u32),
            (from, Scalar::F32) => {
                let whole = integer(from, bits);
                (whole as f32 as i64 == whole).then_some((whole as f32).to_bits())
            }
            _ => Some(bits),
        };
        Self { ty, words: self.words.iter().map(|&word| cast(word?)).collect() }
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

pub fn ordinary(bits: u32) -> Option<f32> {
    Some(f32::from_bits(bits)).filter(|value| value.is_normal() || *value == 0.0)
}

fn tame(value: f32) -> Option<f32> {
    (value.abs() <= 256.0 && (value * 8.0).fract() == 0.0).then_some(value)
}

/// `op` on `operands`, which gives a `ty`.
pub fn apply(op: Op, operands: &[Data], ty: Type) -> Data {
    let (a, b, scalar) = (&operands[0], &operands[operands.len() - 1], operands[0].scalar());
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
        (Op::Unpack4xU8, ..) => Some(a.at(0)?.to_le_bytes()[at].into()),
        (Op::Unpack4xI8, ..) => Some(a.at(0)?.to_le_bytes()[at].cast_signed() as u32),
        _ => {
            component(op, scalar, &operands.iter().map(|operand| operand.at(at)).collect::<Option<Vec<_>>>()?)
        }
    };
    Data { ty, words: (0..ty.words()).map(word).collect() }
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
        Op::Shl => a << (words[1] % 32),
        Op::Shr => a >> (words[1] % 32),
        Op::Abs => a.abs(),
        Op::Sign => a.signum(),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp => a.max(b).min(c),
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
        _ => return compare(op, a, b),
    };
    Some(result as u32)
}
