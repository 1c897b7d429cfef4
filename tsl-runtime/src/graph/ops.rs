//! The one table of operations on values.
//!
//! A row has the operation's name in WGSL, its [operands](OperandRule), its [result](ResultRule), and any [`Trap`]. Its
//! section says what else it does. The builder, the verifier and every pass read that here.

use super::{Feature, OperandRule, Outcome, Properties, ResultRule, Scalar, Stage, Type, Varies};

/// Values of its operands for which an operation is an error, to a WGSL compiler that sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    /// The second operand is an integer, and zero.
    ZeroDivisor,
    /// The second operand is no less than the number of bits.
    WideShift,
    /// The second operand is beyond the exponents of floats.
    HugeExponent,
    /// The second operand exceeds the third.
    ReversedBounds,
    /// The first two operands are equal.
    EqualEdges,
    /// The last two operands add up to more than the number of bits.
    TooManyBits,
    /// The second operand is beyond the largest subgroup.
    FarInvocation,
}

struct Row {
    takes: &'static [OperandRule],
    gives: ResultRule,
    trap: Option<Trap>,
    properties: Properties,
}

macro_rules! operations {
    ($($properties:expr => {$(
        $(#[$doc:meta])* $name:ident $wgsl:literal ($($takes:expr),*) -> $gives:expr $(, $trap:ident)?;
    )*})*) => {
        /// An operator or builtin function, with WGSL's meaning and order of operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($($(#[$doc])* $name,)*)*
        }

        impl Op {
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];
        }

        static ROWS: &[Row] = {
            use {ResultRule::*, OperandRule::*};
            &[$($(Row {
                takes: &[$($takes),*],
                gives: $gives,
                trap: [$(Some(Trap::$trap),)? None][0],
                properties: Properties { name: $wgsl, ..$properties },
            },)*)*]
        };
    };
}

const VEC2: Type = Type::Vector(Scalar::F32, 2);
const VEC3: Type = Type::Vector(Scalar::F32, 3);
const VEC4: Type = Type::Vector(Scalar::F32, 4);
const IVEC4: Type = Type::Vector(Scalar::I32, 4);
const UVEC4: Type = Type::Vector(Scalar::U32, 4);
const ONE_F32: OperandRule = OperandRule::Exactly(Type::F32);
const ONE_U32: OperandRule = OperandRule::Exactly(Type::U32);

/// WGSL's bound on the size of a subgroup.
pub const LARGEST_SUBGROUP: u32 = 128;

operations! {
    Properties::PURE => {
        Add "+" (Arithmetic, Addend) -> Wider;
        Sub "-" (Arithmetic, Addend) -> Wider;
        Mul "*" (Arithmetic, Factor) -> Wider;
        Div "/" (Arithmetic, Divisor) -> Wider, ZeroDivisor;
        Rem "%" (Arithmetic, Divisor) -> Wider, ZeroDivisor;
        Neg "-" (Signed) -> First;
        /// Logical on bools and bitwise on integers, like the next three.
        Not "!" (Bits) -> First;
        And "&" (Bits, Same) -> First;
        Or "|" (Bits, Same) -> First;
        Xor "^" (Bits, Same) -> First;
        Shl "<<" (Integers, SameWidth(Scalar::U32)) -> First, WideShift;
        Shr ">>" (Integers, SameWidth(Scalar::U32)) -> First, WideShift;
        Eq "==" (Any, Same) -> Each(Scalar::Bool);
        Ne "!=" (Any, Same) -> Each(Scalar::Bool);
        Lt "<" (Numbers, Same) -> Each(Scalar::Bool);
        Le "<=" (Numbers, Same) -> Each(Scalar::Bool);
        Gt ">" (Numbers, Same) -> Each(Scalar::Bool);
        Ge ">=" (Numbers, Same) -> Each(Scalar::Bool);
        /// `select(if_false, if_true, condition)`.
        Select "select" (Any, Same, Condition) -> First;
        All "all" (Bools) -> Component;
        Any "any" (Bools) -> Component;

        Abs "abs" (Numbers) -> First;
        Sign "sign" (Signed) -> First;
        Floor "floor" (Floats) -> First;
        Ceil "ceil" (Floats) -> First;
        Round "round" (Floats) -> First;
        Trunc "trunc" (Floats) -> First;
        Fract "fract" (Floats) -> First;
        Saturate "saturate" (Floats) -> First;
        Min "min" (Numbers, Same) -> First;
        Max "max" (Numbers, Same) -> First;
        Clamp "clamp" (Numbers, Same, Same) -> First, ReversedBounds;
        Mix "mix" (Floats, Same, SameOrScalar) -> First;
        Step "step" (Floats, Same) -> First;
        Smoothstep "smoothstep" (Floats, Same, Same) -> First, EqualEdges;
        Fma "fma" (Floats, Same, Same) -> First;

        Radians "radians" (Floats) -> First;
        Degrees "degrees" (Floats) -> First;
        Sin "sin" (Floats) -> First;
        Cos "cos" (Floats) -> First;
        Tan "tan" (Floats) -> First;
        Asin "asin" (Floats) -> First;
        Acos "acos" (Floats) -> First;
        Atan "atan" (Floats) -> First;
        Atan2 "atan2" (Floats, Same) -> First;
        Sinh "sinh" (Floats) -> First;
        Cosh "cosh" (Floats) -> First;
        Tanh "tanh" (Floats) -> First;
        Asinh "asinh" (Floats) -> First;
        Acosh "acosh" (Floats) -> First;
        Atanh "atanh" (Floats) -> First;
        Exp "exp" (Floats) -> First;
        Exp2 "exp2" (Floats) -> First;
        Log "log" (Floats) -> First;
        Log2 "log2" (Floats) -> First;
        Pow "pow" (Floats, Same) -> First;
        Sqrt "sqrt" (Floats) -> First;
        InverseSqrt "inverseSqrt" (Floats) -> First;
        Ldexp "ldexp" (Floats, SameWidth(Scalar::I32)) -> First, HugeExponent;
        /// `frexp(x).fract`.
        FrexpFraction "frexp" (Floats) -> First;
        /// `frexp(x).exp`.
        FrexpExponent "frexp" (Floats) -> Each(Scalar::I32);
        QuantizeToF16 "quantizeToF16" (Floats) -> First;

        Length "length" (Floats) -> Component;
        Distance "distance" (Floats, Same) -> Component;
        Dot "dot" (NumberVector, Same) -> Component;
        Cross "cross" (Exactly(VEC3), Same) -> First;
        Normalize "normalize" (FloatVector) -> First;
        Reflect "reflect" (FloatVector, Same) -> First;
        Refract "refract" (FloatVector, Same, ItsScalar) -> First;
        FaceForward "faceForward" (FloatVector, Same, Same) -> First;
        Transpose "transpose" (Matrix) -> Transposed;
        Determinant "determinant" (SquareMatrix) -> Component;

        CountOneBits "countOneBits" (Integers) -> First;
        CountLeadingZeros "countLeadingZeros" (Integers) -> First;
        CountTrailingZeros "countTrailingZeros" (Integers) -> First;
        FirstLeadingBit "firstLeadingBit" (Integers) -> First;
        FirstTrailingBit "firstTrailingBit" (Integers) -> First;
        ReverseBits "reverseBits" (Integers) -> First;
        ExtractBits "extractBits" (Integers, ONE_U32, ONE_U32) -> First, TooManyBits;
        InsertBits "insertBits" (Integers, Same, ONE_U32, ONE_U32) -> First, TooManyBits;

        Pack4x8Snorm "pack4x8snorm" (Exactly(VEC4)) -> Just(Type::U32);
        Pack4x8Unorm "pack4x8unorm" (Exactly(VEC4)) -> Just(Type::U32);
        Pack2x16Snorm "pack2x16snorm" (Exactly(VEC2)) -> Just(Type::U32);
        Pack2x16Unorm "pack2x16unorm" (Exactly(VEC2)) -> Just(Type::U32);
        Pack2x16Float "pack2x16float" (Exactly(VEC2)) -> Just(Type::U32);
        Pack4xI8 "pack4xI8" (Exactly(IVEC4)) -> Just(Type::U32);
        Pack4xU8 "pack4xU8" (Exactly(UVEC4)) -> Just(Type::U32);
        Pack4xI8Clamp "pack4xI8Clamp" (Exactly(IVEC4)) -> Just(Type::U32);
        Pack4xU8Clamp "pack4xU8Clamp" (Exactly(UVEC4)) -> Just(Type::U32);
        Unpack4x8Snorm "unpack4x8snorm" (ONE_U32) -> Just(VEC4);
        Unpack4x8Unorm "unpack4x8unorm" (ONE_U32) -> Just(VEC4);
        Unpack2x16Snorm "unpack2x16snorm" (ONE_U32) -> Just(VEC2);
        Unpack2x16Unorm "unpack2x16unorm" (ONE_U32) -> Just(VEC2);
        Unpack2x16Float "unpack2x16float" (ONE_U32) -> Just(VEC2);
        Unpack4xI8 "unpack4xI8" (ONE_U32) -> Just(IVEC4);
        Unpack4xU8 "unpack4xU8" (ONE_U32) -> Just(UVEC4);
        Dot4I8Packed "dot4I8Packed" (ONE_U32, ONE_U32) -> Just(Type::I32);
        Dot4U8Packed "dot4U8Packed" (ONE_U32, ONE_U32) -> Just(Type::U32);
    }

    Properties::ACROSS_QUAD => {
        Dpdx "dpdx" (Floats) -> First;
        DpdxCoarse "dpdxCoarse" (Floats) -> First;
        DpdxFine "dpdxFine" (Floats) -> First;
        Dpdy "dpdy" (Floats) -> First;
        DpdyCoarse "dpdyCoarse" (Floats) -> First;
        DpdyFine "dpdyFine" (Floats) -> First;
        Fwidth "fwidth" (Floats) -> First;
        FwidthCoarse "fwidthCoarse" (Floats) -> First;
        FwidthFine "fwidthFine" (Floats) -> First;
    }

    Properties::deciding(Outcome::Discarded) => {
        /// Throws the fragment away. As in WGSL, the code after it still runs, and writes nothing.
        Discard "discard" () -> Just(Type::Unit);
    }
    Properties::deciding(Outcome::Depth) => {
        /// Takes what becomes `@builtin(frag_depth)`; without it the fragment keeps its own.
        SetFragDepth "set_frag_depth" (ONE_F32) -> Just(Type::Unit);
    }
    Properties::deciding(Outcome::SampleMask) => {
        /// Takes what becomes `@builtin(sample_mask)`; without it all bits are set.
        SetSampleMask "set_sample_mask" (ONE_U32) -> Just(Type::Unit);
    }

    Properties::BARRIER => {
        WorkgroupBarrier "workgroupBarrier" () -> Just(Type::Unit);
        StorageBarrier "storageBarrier" () -> Just(Type::Unit);
        TextureBarrier "textureBarrier" () -> Just(Type::Unit);
    }

    Properties { varies: Varies::BySubgroup, ..Properties::ACROSS_SUBGROUP } => {
        SubgroupAll "subgroupAll" (Exactly(Type::BOOL)) -> First;
        SubgroupAny "subgroupAny" (Exactly(Type::BOOL)) -> First;
        SubgroupBallot "subgroupBallot" (Exactly(Type::BOOL)) -> Just(UVEC4);
        SubgroupAdd "subgroupAdd" (Numbers) -> First;
        SubgroupMul "subgroupMul" (Numbers) -> First;
        SubgroupMin "subgroupMin" (Numbers) -> First;
        SubgroupMax "subgroupMax" (Numbers) -> First;
        SubgroupAnd "subgroupAnd" (Integers) -> First;
        SubgroupOr "subgroupOr" (Integers) -> First;
        SubgroupXor "subgroupXor" (Integers) -> First;
        /// The invocation is a constant, as it is for `QuadBroadcast`.
        SubgroupBroadcast "subgroupBroadcast" (Numbers, ONE_U32) -> First;
        SubgroupBroadcastFirst "subgroupBroadcastFirst" (Numbers) -> First;
    }
    Properties::ACROSS_SUBGROUP => {
        SubgroupInclusiveAdd "subgroupInclusiveAdd" (Numbers) -> First;
        SubgroupInclusiveMul "subgroupInclusiveMul" (Numbers) -> First;
        SubgroupExclusiveAdd "subgroupExclusiveAdd" (Numbers) -> First;
        SubgroupExclusiveMul "subgroupExclusiveMul" (Numbers) -> First;
        SubgroupShuffle "subgroupShuffle" (Numbers, ONE_U32) -> First, FarInvocation;
        /// The whole subgroup agrees on the second operand, as for the next two.
        SubgroupShuffleXor "subgroupShuffleXor" (Numbers, ONE_U32) -> First, FarInvocation;
        SubgroupShuffleUp "subgroupShuffleUp" (Numbers, ONE_U32) -> First, FarInvocation;
        SubgroupShuffleDown "subgroupShuffleDown" (Numbers, ONE_U32) -> First, FarInvocation;
        QuadBroadcast "quadBroadcast" (Numbers, ONE_U32) -> First;
        QuadSwapX "quadSwapX" (Numbers) -> First;
        QuadSwapY "quadSwapY" (Numbers) -> First;
        QuadSwapDiagonal "quadSwapDiagonal" (Numbers) -> First;
    }

    Properties {
        stage: Some(Stage::Vertex),
        needs: Some(Feature::ClipDistances),
        ..Properties::deciding(Outcome::Clipped)
    } => {
        /// Takes a distance, and as a constant its position in `@builtin(clip_distances)`. The others are zero.
        SetClipDistance "set_clip_distance" (ONE_F32, ONE_U32) -> Just(Type::Unit);
    }
}

impl Op {
    /// The operator or the function's name in WGSL, where it has one.
    #[inline]
    pub fn name(self) -> &'static str {
        self.properties().name
    }

    #[inline]
    pub fn takes(self) -> &'static [OperandRule] {
        ROWS[self as usize].takes
    }

    #[inline]
    pub fn gives(self) -> ResultRule {
        ROWS[self as usize].gives
    }

    #[inline]
    pub fn trap(self) -> Option<Trap> {
        ROWS[self as usize].trap
    }

    #[inline]
    pub fn properties(self) -> &'static Properties {
        &ROWS[self as usize].properties
    }
}
