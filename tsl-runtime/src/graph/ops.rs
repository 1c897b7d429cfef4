//! The one table of operations on values.

use super::{Scalar, Type};

/// What an operation takes and gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Two operands: of one type, or a scalar on either side, or the shapes of a matrix product.
    Arithmetic,
    /// Operands of one width, and a result of the first one's type. The builder widens scalars.
    Componentwise,
    /// As `Componentwise`, with a `bool` for each component.
    Comparison,
    /// A result of the first operand's type. The first `n` operands have that width, which the
    /// builder widens scalars to; the rest stay as they are.
    Leading(usize),
    /// Operands of one width, and one scalar of their component type as the result.
    Reduction,
    /// The first operand's width, with `i32` components.
    Exponent,
    Transpose,
    Returns(Type),
    /// Changes something outside the function, and gives `Unit`.
    Effect,
}

const VEC2: Type = Type::Vector(Scalar::F32, 2);
const VEC4: Type = Type::Vector(Scalar::F32, 4);

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident $wgsl:literal $rule:expr;)*) => {
        /// An operator or builtin function, with WGSL's meaning and order of operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $name,)*
        }

        impl Op {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The operator or the function's name in WGSL, where it has one.
            #[inline]
            pub const fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($wgsl),*];
                NAMES[self as usize]
            }

            #[inline]
            pub const fn rule(self) -> Rule {
                use Rule::*;
                const RULES: &[Rule] = &[$($rule),*];
                RULES[self as usize]
            }
        }
    };
}

operations! {
    Add "+" Arithmetic;
    Sub "-" Arithmetic;
    Mul "*" Arithmetic;
    Div "/" Arithmetic;
    Rem "%" Arithmetic;
    Neg "-" Componentwise;
    /// Logical on bools and bitwise on integers, like the next three.
    Not "!" Componentwise;
    And "&" Componentwise;
    Or "|" Componentwise;
    Xor "^" Componentwise;
    /// The count has `u32` components, as has that of `Shr`.
    Shl "<<" Componentwise;
    Shr ">>" Componentwise;
    Eq "==" Comparison;
    Ne "!=" Comparison;
    Lt "<" Comparison;
    Le "<=" Comparison;
    Gt ">" Comparison;
    Ge ">=" Comparison;
    /// `select(if_false, if_true, condition)` on scalars and vectors.
    Select "select" Leading(2);
    All "all" Reduction;
    Any "any" Reduction;

    Abs "abs" Componentwise;
    Sign "sign" Componentwise;
    Floor "floor" Componentwise;
    Ceil "ceil" Componentwise;
    Round "round" Componentwise;
    Trunc "trunc" Componentwise;
    Fract "fract" Componentwise;
    Saturate "saturate" Componentwise;
    Min "min" Componentwise;
    Max "max" Componentwise;
    Clamp "clamp" Componentwise;
    /// The third operand may be a scalar.
    Mix "mix" Leading(2);
    Step "step" Componentwise;
    Smoothstep "smoothstep" Componentwise;
    Fma "fma" Componentwise;

    Radians "radians" Componentwise;
    Degrees "degrees" Componentwise;
    Sin "sin" Componentwise;
    Cos "cos" Componentwise;
    Tan "tan" Componentwise;
    Asin "asin" Componentwise;
    Acos "acos" Componentwise;
    Atan "atan" Componentwise;
    Atan2 "atan2" Componentwise;
    Sinh "sinh" Componentwise;
    Cosh "cosh" Componentwise;
    Tanh "tanh" Componentwise;
    Asinh "asinh" Componentwise;
    Acosh "acosh" Componentwise;
    Atanh "atanh" Componentwise;
    Exp "exp" Componentwise;
    Exp2 "exp2" Componentwise;
    Log "log" Componentwise;
    Log2 "log2" Componentwise;
    Pow "pow" Componentwise;
    Sqrt "sqrt" Componentwise;
    InverseSqrt "inverseSqrt" Componentwise;
    /// The exponent has `i32` components.
    Ldexp "ldexp" Componentwise;
    /// `frexp(x).fract`.
    FrexpFraction "frexp" Componentwise;
    /// `frexp(x).exp`.
    FrexpExponent "frexp" Exponent;
    QuantizeToF16 "quantizeToF16" Componentwise;

    Length "length" Reduction;
    Distance "distance" Reduction;
    /// On vectors of floats or integers.
    Dot "dot" Reduction;
    Cross "cross" Componentwise;
    Normalize "normalize" Componentwise;
    Reflect "reflect" Componentwise;
    Refract "refract" Leading(2);
    FaceForward "faceForward" Componentwise;
    Transpose "transpose" Transpose;
    Determinant "determinant" Reduction;

    CountOneBits "countOneBits" Componentwise;
    CountLeadingZeros "countLeadingZeros" Componentwise;
    CountTrailingZeros "countTrailingZeros" Componentwise;
    FirstLeadingBit "firstLeadingBit" Componentwise;
    FirstTrailingBit "firstTrailingBit" Componentwise;
    ReverseBits "reverseBits" Componentwise;
    ExtractBits "extractBits" Leading(1);
    InsertBits "insertBits" Leading(2);

    Pack4x8Snorm "pack4x8snorm" Returns(Type::U32);
    Pack4x8Unorm "pack4x8unorm" Returns(Type::U32);
    Pack2x16Snorm "pack2x16snorm" Returns(Type::U32);
    Pack2x16Unorm "pack2x16unorm" Returns(Type::U32);
    Pack2x16Float "pack2x16float" Returns(Type::U32);
    Pack4xI8 "pack4xI8" Returns(Type::U32);
    Pack4xU8 "pack4xU8" Returns(Type::U32);
    Pack4xI8Clamp "pack4xI8Clamp" Returns(Type::U32);
    Pack4xU8Clamp "pack4xU8Clamp" Returns(Type::U32);
    Unpack4x8Snorm "unpack4x8snorm" Returns(VEC4);
    Unpack4x8Unorm "unpack4x8unorm" Returns(VEC4);
    Unpack2x16Snorm "unpack2x16snorm" Returns(VEC2);
    Unpack2x16Unorm "unpack2x16unorm" Returns(VEC2);
    Unpack2x16Float "unpack2x16float" Returns(VEC2);
    Unpack4xI8 "unpack4xI8" Returns(Type::Vector(Scalar::I32, 4));
    Unpack4xU8 "unpack4xU8" Returns(Type::Vector(Scalar::U32, 4));
    Dot4I8Packed "dot4I8Packed" Returns(Type::I32);
    Dot4U8Packed "dot4U8Packed" Returns(Type::U32);

    Dpdx "dpdx" Componentwise;
    DpdxCoarse "dpdxCoarse" Componentwise;
    DpdxFine "dpdxFine" Componentwise;
    Dpdy "dpdy" Componentwise;
    DpdyCoarse "dpdyCoarse" Componentwise;
    DpdyFine "dpdyFine" Componentwise;
    Fwidth "fwidth" Componentwise;
    FwidthCoarse "fwidthCoarse" Componentwise;
    FwidthFine "fwidthFine" Componentwise;

    /// Throws the fragment away. As in WGSL, the code after it still runs, and writes nothing.
    Discard "discard" Effect;
    /// Takes the `f32` that becomes `@builtin(frag_depth)`; without it the fragment keeps its own.
    SetFragDepth "frag_depth" Effect;
    /// Takes the `u32` that becomes `@builtin(sample_mask)`; without it all bits are set.
    SetSampleMask "sample_mask" Effect;
    WorkgroupBarrier "workgroupBarrier" Effect;
    StorageBarrier "storageBarrier" Effect;
    TextureBarrier "textureBarrier" Effect;
}

impl Op {
    /// Whether it compares neighbouring pixels.
    pub const fn is_screen_derivative(self) -> bool {
        use Op::*;
        matches!(
            self,
            Dpdx | DpdxCoarse | DpdxFine | Dpdy | DpdyCoarse | DpdyFine | Fwidth | FwidthCoarse | FwidthFine
        )
    }

    #[inline]
    pub const fn is_effect(self) -> bool {
        matches!(self.rule(), Rule::Effect)
    }

    pub const fn is_barrier(self) -> bool {
        matches!(self, Self::WorkgroupBarrier | Self::StorageBarrier | Self::TextureBarrier)
    }
}

impl Rule {
    /// The result's type, given the types of the first and the last operand.
    #[inline]
    pub(super) fn result(self, first: &Type, last: &Type) -> Type {
        use Type::{Matrix, Vector};
        match (self, first, last) {
            (Self::Arithmetic, &Matrix { rows, .. }, &Matrix { columns, .. }) => Matrix { columns, rows },
            (Self::Arithmetic, &Matrix { rows: width, .. }, Vector(..))
            | (Self::Arithmetic, Vector(..), &Matrix { columns: width, .. }) => Vector(Scalar::F32, width),
            (Self::Arithmetic, Type::Scalar(_), _) => *last,
            (Self::Comparison, ..) => Type::vector(Scalar::Bool, first.width()),
            (Self::Exponent, ..) => Type::vector(Scalar::I32, first.width()),
            (Self::Reduction, ..) => first.scalar().map_or(*first, Type::Scalar),
            (Self::Transpose, &Matrix { columns, rows }, _) => Matrix { columns: rows, rows: columns },
            (Self::Returns(ty), ..) => ty,
            (Self::Effect, ..) => Type::Unit,
            _ => *first,
        }
    }
}
