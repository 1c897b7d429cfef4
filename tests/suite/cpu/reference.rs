//! What each operation means, written with Rust's and glam's own functions and from the WGSL
//! specification, with inputs to try it on.

use std::ops::Range;

use tsl_runtime::__private::graph::{Op, Scalar, Struct, Type, Words};
use tsl_runtime::glam::*;
use tsl_runtime::{Mat2x3, Mat3x2, Value};

/// One overload of an operation.
pub struct Case {
    pub op: Op,
    pub operands: Vec<Type>,
    pub result: Type,
    /// From the words of all operands to those of the result.
    pub expected: Box<Meaning>,
    /// Where its float operands come from.
    domain: Range<f32>,
}

type Meaning = dyn Fn(&[u32]) -> Words;

impl Case {
    pub fn all() -> Vec<Self> {
        Op::ALL.iter().flat_map(|&op| cases(op).into_iter().map(move |case| Self { op, ..case })).collect()
    }

    pub fn random_operands(&self, random: &mut fastrand::Rng) -> Vec<u32> {
        const EDGES: [u32; 9] = [0, 1, 31, 32, 33, 200, i32::MAX as u32, i32::MIN as u32, u32::MAX];
        let Range { start, end } = self.domain;
        let scalars = self.operands.iter().flat_map(|ty| vec![ty.scalar().unwrap(); ty.words()]);
        let word = |scalar| match (scalar, random.u8(..3)) {
            (Scalar::F32, _) => (start + (end - start) * random.f32()).to_bits(),
            (Scalar::Bool, _) => random.bool().into(),
            _ if self.op == Op::Ldexp => random.i32(-20..20) as u32,
            (_, 0) => EDGES[random.usize(..EDGES.len())],
            (_, 1) => random.u32(..24),
            // Mesa 22.3 changes integers whose bits would be a signalling NaN.
            _ => Some(random.u32(..)).filter(|&word| !f32::from_bits(word).is_nan()).unwrap_or(0),
        };
        scalars.map(word).collect()
    }
}

/// The operands are `I` or its fields.
fn one<I: Value, R: Value>(meaning: impl Fn(I) -> R + 'static) -> Vec<Case> {
    let operands = match I::TYPE {
        Type::Struct(Struct { fields, .. }) => fields.iter().map(|field| field.ty).collect(),
        ty => vec![ty],
    };
    let expected = Box::new(move |mut words: &[u32]| {
        let mut result = Words::new();
        meaning(I::read(&mut words)).write(&mut result);
        result
    });
    vec![Case { op: Op::Add, operands, result: R::TYPE, expected, domain: -3.0..3.0 }]
}

/// On scalars, and on each component of vectors.
fn each<I: Value, R: Value>(meaning: impl Fn(I) -> R + Copy + 'static) -> Vec<Case> {
    let scalar = one(meaning).remove(0);
    let widen = |ty: &Type| Type::Vector(ty.scalar().unwrap(), 3);
    let expected = Box::new(move |words: &[u32]| {
        let component = |k: usize| words[k..].iter().step_by(3).copied().collect::<Vec<_>>();
        (0..3).flat_map(|k| (scalar.expected)(&component(k))).collect()
    });
    let operands = scalar.operands.iter().map(widen).collect();
    let vector =
        Case { op: scalar.op, operands, result: widen(&scalar.result), expected, domain: scalar.domain };
    one(meaning).into_iter().chain([vector]).collect()
}

/// In double precision.
fn float(meaning: fn(f64) -> f64) -> Vec<Case> {
    each(move |a: f32| meaning(a.into()) as f32)
}

fn within(domain: Range<f32>, cases: Vec<Case>) -> Vec<Case> {
    cases.into_iter().map(|case| Case { domain: domain.clone(), ..case }).collect()
}

macro_rules! all {
    ($($cases:expr),* $(,)?) => { [$($cases),*].into_iter().flatten().collect::<Vec<_>>() };
}

/// The same closure for each of several operand types.
macro_rules! typed {
    ($($ty:ty),+ => |$pattern:pat_param| $body:expr) => { all![$(each(|$pattern: $ty| $body)),+] };
}

macro_rules! integers {
    (|$a:ident, $b:ident| $body:expr) => { typed!((i32, i32), (u32, u32) => |($a, $b)| $body) };
}

macro_rules! numbers {
    (|$a:ident, $b:ident| $body:expr) => { typed!((f32, f32), (i32, i32), (u32, u32) => |($a, $b)| $body) };
}

fn bit(word: u32, position: u32) -> bool {
    position < 32 && word >> position & 1 == 1
}

fn from_bits(bit: impl Fn(u32) -> bool) -> u32 {
    (0..32).map(|position| u32::from(bit(position)) << position).sum()
}

fn extract(word: u32, offset: u32, count: u32, signed: bool) -> u32 {
    let count = count.min(32 - offset.min(32));
    from_bits(|k| {
        if k < count { bit(word, offset + k) } else { signed && count > 0 && bit(word, offset + count - 1) }
    })
}

fn insert(word: u32, new: u32, offset: u32, count: u32) -> u32 {
    from_bits(|k| if k >= offset && k - offset < count { bit(new, k - offset) } else { bit(word, k) })
}

fn highest(word: u32, wanted: bool) -> u32 {
    (0..32).rfind(|&position| bit(word, position) == wanted).unwrap_or(u32::MAX)
}

fn halves(word: u32) -> [u16; 2] {
    [word as u16, (word >> 16) as u16]
}

fn join_halves([low, high]: [u16; 2]) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

/// For numbers that are normal in half precision.
fn to_half(a: f32) -> u16 {
    let exponent = a.log2().floor();
    ((exponent + 14.0) * 1024.0 + (a / exponent.exp2() * 1024.0).round_ties_even()) as u16
}

fn from_half(bits: u16) -> f32 {
    let (exponent, fraction) = (f32::from(bits >> 10 & 31), f32::from(bits & 1023) / 1024.0);
    let size = match bits >> 10 & 31 {
        0 => fraction * (-14.0_f32).exp2(),
        31 => f32::INFINITY * if fraction == 0.0 { 1.0 } else { 0.0 },
        _ => (1.0 + fraction) * (exponent - 15.0).exp2(),
    };
    if bits >> 15 == 1 { -size } else { size }
}

fn exponent(a: f32) -> i32 {
    a.abs().log2().floor() as i32 + 1
}

fn cases(op: Op) -> Vec<Case> {
    use Op::*;
    match op {
        Add => all![
            each(|(a, b): (f32, f32)| a + b),
            integers!(|a, b| a.wrapping_add(b)),
            one(|(a, b): (Vec3, f32)| a + b),
            one(|(a, b): (Mat2, Mat2)| a + b),
        ],
        Sub => all![
            each(|(a, b): (f32, f32)| a - b),
            integers!(|a, b| a.wrapping_sub(b)),
            one(|(a, b): (f32, Vec2)| a - b),
            one(|(a, b): (Mat3, Mat3)| a - b),
        ],
        Mul => all![
            each(|(a, b): (f32, f32)| a * b),
            integers!(|a, b| a.wrapping_mul(b)),
            one(|(a, b): (f32, Vec4)| a * b),
            one(|(a, b): (Mat2, f32)| a * b),
            one(|(a, b): (f32, Mat3)| a * b),
            one(|(a, b): (Mat4, Vec4)| a * b),
            one(|(a, b): (Vec3, Mat3)| b.transpose() * a),
            one(|(a, b): (Mat3, Mat3)| a * b),
            one(|(a, b): (Mat2x3, Vec2)| a.x_axis * b.x + a.y_axis * b.y),
            one(|(a, b): (Vec3, Mat2x3)| vec2(a.dot(b.x_axis), a.dot(b.y_axis))),
            one(|(a, b): (Mat3x2, Mat2x3)| {
                let column = |c: Vec3| a.x_axis * c.x + a.y_axis * c.y + a.z_axis * c.z;
                mat2(column(b.x_axis), column(b.y_axis))
            }),
        ],
        Div => all![
            each(|(a, b): (f32, f32)| a / b),
            integers!(|a, b| if b == 0 { a } else { a.wrapping_div(b) }),
            one(|(a, b): (f32, Vec2)| a / b),
            one(|(a, b): (Vec2, f32)| a / b),
        ],
        Rem => all![
            each(|(a, b): (f32, f32)| a % b),
            integers!(|a, b| if b == 0 { 0 } else { a.wrapping_rem(b) }),
            one(|(a, b): (Vec2, f32)| a % b),
        ],
        Neg => all![float(|a| -a), each(i32::wrapping_neg)],
        Not => typed!(bool, i32, u32 => |a| !a),
        And => typed!((bool, bool), (i32, i32), (u32, u32) => |(a, b)| a & b),
        Or => typed!((bool, bool), (i32, i32), (u32, u32) => |(a, b)| a | b),
        Xor => typed!((bool, bool), (i32, i32), (u32, u32) => |(a, b)| a ^ b),
        Shl => typed!((i32, u32), (u32, u32) => |(a, count)| a << (count % 32)),
        Shr => typed!((i32, u32), (u32, u32) => |(a, count)| a >> (count % 32)),
        Eq => all![numbers!(|a, b| a == b), each(|(a, b): (bool, bool)| a == b)],
        Ne => all![numbers!(|a, b| a != b), each(|(a, b): (bool, bool)| a != b)],
        Lt => numbers!(|a, b| a < b),
        Le => numbers!(|a, b| a <= b),
        Gt => numbers!(|a, b| a > b),
        Ge => numbers!(|a, b| a >= b),
        Select => all![
            typed!((f32, f32, bool), (i32, i32, bool) => |(no, yes, c)| if c { yes } else { no }),
            one(|(no, yes, c): (Vec2, Vec2, bool)| if c { yes } else { no }),
        ],
        All => all![one(BVec3::all), one(|a: bool| a)],
        Any => all![one(BVec4::any), one(|a: bool| a)],

        Abs => all![float(f64::abs), each(i32::wrapping_abs), each(|a: u32| a)],
        Sign => all![float(f64::signum), each(i32::signum)],
        Floor => float(f64::floor),
        Ceil => float(f64::ceil),
        Round => float(f64::round_ties_even),
        Trunc => float(f64::trunc),
        Fract => float(|a| a.rem_euclid(1.0)),
        Saturate => float(|a| a.clamp(0.0, 1.0)),
        Min => numbers!(|a, b| if a < b { a } else { b }),
        Max => numbers!(|a, b| if a > b { a } else { b }),
        Clamp => typed!((f32, f32, f32), (i32, i32, i32), (u32, u32, u32) => |(a, low, high)| {
            if low > high { high } else { a.clamp(low, high) }
        }),
        Mix => all![
            each(|(a, b, t): (f32, f32, f32)| a + (b - a) * t),
            one(|(a, b, t): (Vec3, Vec3, f32)| a.lerp(b, t))
        ],
        Step => each(|(edge, a): (f32, f32)| f32::from(a >= edge)),
        Smoothstep => each(|(low, high, a): (f32, f32, f32)| {
            let t = ((a - low) / (high - low)).clamp(0.0, 1.0);
            3.0 * t.powi(2) - 2.0 * t.powi(3)
        }),
        Fma => each(|(a, b, c): (f32, f32, f32)| a.mul_add(b, c)),

        Radians => float(f64::to_radians),
        Degrees => float(f64::to_degrees),
        Sin => float(f64::sin),
        Cos => float(f64::cos),
        Tan => within(-1.4..1.4, float(f64::tan)),
        Asin => within(-1.0..1.0, float(f64::asin)),
        Acos => within(-1.0..1.0, float(f64::acos)),
        Atan => float(f64::atan),
        Atan2 => each(|(y, x): (f32, f32)| vec2(x, y).to_angle()),
        Sinh => float(f64::sinh),
        Cosh => float(f64::cosh),
        Tanh => float(f64::tanh),
        Asinh => float(f64::asinh),
        Acosh => within(1.0..5.0, float(f64::acosh)),
        Atanh => within(-0.95..0.95, float(f64::atanh)),
        Exp => float(f64::exp),
        Exp2 => float(f64::exp2),
        Log => within(0.1..9.0, float(f64::ln)),
        Log2 => within(0.1..9.0, float(f64::log2)),
        Pow => within(0.1..3.0, each(|(a, b): (f32, f32)| (b * a.ln()).exp())),
        Sqrt => within(0.1..9.0, float(f64::sqrt)),
        InverseSqrt => within(0.1..9.0, float(|a| a.powf(-0.5))),
        Ldexp => each(|(a, exponent): (f32, i32)| a * (exponent as f32).exp2()),
        FrexpFraction => each(|a: f32| a / (exponent(a) as f32).exp2()),
        FrexpExponent => each(exponent),
        QuantizeToF16 => within(0.01..3.0, each(|a: f32| from_half(to_half(a)))),

        Length => all![one(f32::abs), one(Vec2::length), one(Vec3::length), one(Vec4::length)],
        Distance => all![one(|(a, b): (f32, f32)| (a - b).abs()), one(|(a, b): (Vec3, Vec3)| a.distance(b))],
        Dot => all![
            one(|(a, b): (Vec2, Vec2)| a.dot(b)),
            one(|(a, b): (Vec4, Vec4)| a.dot(b)),
            one(|(a, b): (IVec2, IVec2)| a.x.wrapping_mul(b.x).wrapping_add(a.y.wrapping_mul(b.y))),
        ],
        Cross => one(|(a, b): (Vec3, Vec3)| a.cross(b)),
        Normalize => all![one(Vec2::normalize), one(Vec3::normalize)],
        Reflect => one(|(incident, normal): (Vec3, Vec3)| incident.reflect(normal)),
        Refract => {
            within(-1.0..1.5, one(|(incident, normal, eta): (Vec3, Vec3, f32)| incident.refract(normal, eta)))
        }
        FaceForward => {
            one(|(n, incident, reference): (Vec3, Vec3, Vec3)| n * -incident.dot(reference).signum())
        }
        Transpose => all![
            one(|a: Mat3| a.transpose()),
            one(|Mat2x3 { x_axis: x, y_axis: y }| Mat3x2 {
                x_axis: vec2(x.x, y.x),
                y_axis: vec2(x.y, y.y),
                z_axis: vec2(x.z, y.z)
            }),
        ],
        Determinant => all![
            one(|a: Mat2| a.determinant()),
            one(|a: Mat3| a.determinant()),
            one(|a: Mat4| a.determinant())
        ],

        CountOneBits => all![each(u32::count_ones), each(|a: i32| a.count_ones() as i32)],
        CountLeadingZeros => all![each(u32::leading_zeros), each(|a: i32| a.leading_zeros() as i32)],
        CountTrailingZeros => all![each(u32::trailing_zeros), each(|a: i32| a.trailing_zeros() as i32)],
        FirstLeadingBit => {
            all![each(|a: u32| highest(a, true)), each(|a: i32| highest(a as u32, a >= 0) as i32)]
        }
        FirstTrailingBit => each(|a: u32| (0..32).find(|&position| bit(a, position)).unwrap_or(u32::MAX)),
        ReverseBits => each(|a: u32| from_bits(|position| bit(a, 31 - position))),
        ExtractBits => all![
            one(|(a, offset, count): (UVec2, u32, u32)| a.map(|a| extract(a, offset, count, false))),
            one(|(a, offset, count): (i32, u32, u32)| extract(a as u32, offset, count, true) as i32),
        ],
        InsertBits => one(|(a, new, offset, count): (u32, u32, u32, u32)| insert(a, new, offset, count)),

        Pack4x8Snorm => one(|a: Vec4| {
            u32::from_le_bytes(a.to_array().map(|a| (a.clamp(-1.0, 1.0) * 127.0).round() as i8 as u8))
        }),
        Pack4x8Unorm => one(|a: Vec4| u32::from_le_bytes(a.to_array().map(|a| (a * 255.0).round() as u8))),
        Pack2x16Snorm => one(|a: Vec2| {
            join_halves(a.to_array().map(|a| (a.clamp(-1.0, 1.0) * 32767.0).round() as i16 as u16))
        }),
        Pack2x16Unorm => one(|a: Vec2| join_halves(a.to_array().map(|a| (a * 65535.0).round() as u16))),
        Pack2x16Float => within(0.01..3.0, one(|a: Vec2| join_halves(a.to_array().map(to_half)))),
        Pack4xI8 => one(|a: IVec4| u32::from_le_bytes(a.as_u8vec4().to_array())),
        Pack4xU8 => one(|a: UVec4| u32::from_le_bytes(a.as_u8vec4().to_array())),
        Pack4xI8Clamp => one(|a: IVec4| u32::from_le_bytes(a.to_array().map(|a| a as f32 as i8 as u8))),
        Pack4xU8Clamp => one(|a: UVec4| u32::from_le_bytes(a.to_array().map(|a| a as f32 as u8))),
        Unpack4x8Snorm => one(|a: u32| (signed_bytes(a).as_vec4() / 127.0).max(Vec4::NEG_ONE)),
        Unpack4x8Unorm => one(|a: u32| bytes(a).as_vec4() / 255.0),
        Unpack2x16Snorm => {
            one(|a: u32| (U16Vec2::from(halves(a)).as_i16vec2().as_vec2() / 32767.0).max(Vec2::NEG_ONE))
        }
        Unpack2x16Unorm => one(|a: u32| U16Vec2::from(halves(a)).as_vec2() / 65535.0),
        Unpack2x16Float => one(|a: u32| Vec2::from(halves(a).map(from_half))),
        Unpack4xI8 => one(signed_bytes),
        Unpack4xU8 => one(bytes),
        Dot4I8Packed => one(|(a, b): (u32, u32)| signed_bytes(a).dot(signed_bytes(b))),
        Dot4U8Packed => one(|(a, b): (u32, u32)| bytes(a).dot(bytes(b))),

        // These need pixels or workgroups, and have tests of their own.
        Dpdx | DpdxCoarse | DpdxFine | Dpdy | DpdyCoarse | DpdyFine | Fwidth | FwidthCoarse | FwidthFine => {
            Vec::new()
        }
        SubgroupAll
        | SubgroupAny
        | SubgroupBallot
        | SubgroupAdd
        | SubgroupMul
        | SubgroupMin
        | SubgroupMax
        | SubgroupAnd
        | SubgroupOr
        | SubgroupXor
        | SubgroupBroadcast
        | SubgroupBroadcastFirst
        | SubgroupInclusiveAdd
        | SubgroupInclusiveMul
        | SubgroupExclusiveAdd
        | SubgroupExclusiveMul
        | SubgroupShuffle
        | SubgroupShuffleXor
        | SubgroupShuffleUp
        | SubgroupShuffleDown
        | QuadBroadcast
        | QuadSwapX
        | QuadSwapY
        | QuadSwapDiagonal
        | SetClipDistance => Vec::new(),
        Discard | SetFragDepth | SetSampleMask | WorkgroupBarrier | StorageBarrier | TextureBarrier => {
            Vec::new()
        }
    }
}

fn bytes(word: u32) -> UVec4 {
    U8Vec4::from(word.to_le_bytes()).as_uvec4()
}

fn signed_bytes(word: u32) -> IVec4 {
    bytes(word).as_i8vec4().as_ivec4()
}
