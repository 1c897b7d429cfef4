//! The builtins that GLSL ES 3.00 lacks, most of them functions of bits.

use super::super::guard::Guard;
use crate::graph::{Op, Scalar, Type};

macro_rules! guard {
    ($name:literal, $($body:expr),+) => {
        &Guard { name: $name, reason: "GLSL ES 3.00 lacks it.", body: concat!($($body),+) }
    };
}

/// Defines `top`, the position of the highest bit of `x` or -1, from the exponent of a float. With the next
/// bit cleared, rounding cannot carry into that.
macro_rules! top_of {
    ($x:literal) => {
        concat!(
            "let x = ",
            $x,
            ";\n",
            "let top = max($I(bitcast<$U>($F(x & ~(x >> $U(1u)))) >> $U(23u)) - 127i, $I(-1i));\n"
        )
    };
}

/// What stands in for `op`, if it gives a `result` and its `last` operand is of that type.
pub fn stand_in(op: Op, result: Type, last: Type) -> Option<&'static Guard> {
    let scalar = result.scalar()?;
    Some(match op {
        // naga does this by itself from version 31 on. Engines may have an older one.
        Op::Select if last.width() > 1 && scalar == Scalar::Bool => {
            guard!("select", "return (a & !c) | (b & c);")
        }
        Op::Select if last.width() > 1 && scalar.is_integer() => {
            guard!("select", "return a ^ ((a ^ b) & ($T(0) - $T(c)));")
        }
        Op::CountOneBits => guard!(
            "countOneBits",
            "let twos = $U(a) - (($U(a) >> $U(1u)) & $U(0x55555555u));\n",
            "let fours = (twos & $U(0x33333333u)) + ((twos >> $U(2u)) & $U(0x33333333u));\n",
            "return $T((((fours + (fours >> $U(4u))) & $U(0x0f0f0f0fu)) * 0x01010101u) >> $U(24u));"
        ),
        Op::CountLeadingZeros => guard!("countLeadingZeros", top_of!("$U(a)"), "return $T(31i - top);"),
        Op::CountTrailingZeros => {
            guard!(
                "countTrailingZeros",
                top_of!("$U(a) & (~$U(a) + 1u)"),
                "return $T(min($U(top), $U(32u)));"
            )
        }
        Op::FirstLeadingBit if scalar == Scalar::I32 => {
            guard!("firstLeadingBit", top_of!("$U(a ^ (a >> $U(31u)))"), "return top;")
        }
        Op::FirstLeadingBit => guard!("firstLeadingBit", top_of!("a"), "return $T(top);"),
        Op::FirstTrailingBit => {
            guard!("firstTrailingBit", top_of!("$U(a) & (~$U(a) + 1u)"), "return $T(top);")
        }
        Op::ReverseBits => guard!(
            "reverseBits",
            "var x = $U(a);\n",
            "x = ((x >> $U(1u)) & $U(0x55555555u)) | ((x & $U(0x55555555u)) << $U(1u));\n",
            "x = ((x >> $U(2u)) & $U(0x33333333u)) | ((x & $U(0x33333333u)) << $U(2u));\n",
            "x = ((x >> $U(4u)) & $U(0x0f0f0f0fu)) | ((x & $U(0x0f0f0f0fu)) << $U(4u));\n",
            "x = ((x >> $U(8u)) & $U(0x00ff00ffu)) | ((x & $U(0x00ff00ffu)) << $U(8u));\n",
            "return $T((x >> $U(16u)) | (x << $U(16u)));"
        ),
        Op::ExtractBits => guard!(
            "extractBits",
            "let count = min(c, 32u - min(b, 32u));\n",
            "if count == 0u { return $T(0); }\n",
            "return (a << $U(32u - b - count)) >> $U(32u - count);"
        ),
        Op::InsertBits => guard!(
            "insertBits",
            "let count = min(d, 32u - min(c, 32u));\n",
            "if count == 0u { return a; }\n",
            "let mask = $U((0xffffffffu >> (32u - count)) << c);\n",
            "return $T(($U(a) & ~mask) | (($U(b) << $U(c)) & mask));"
        ),
        // In two steps, since a float cannot hold every factor.
        Op::Ldexp => guard!(
            "ldexp",
            "let whole = clamp(b, $I(-254i), $I(254i));\n",
            "let first = whole >> $U(1u);\n",
            "return a * bitcast<$T>((first + 127i) << $U(23u)) * bitcast<$T>((whole - first + 127i) << $U(23u));"
        ),
        Op::FrexpFraction => guard!(
            "frexp_fraction",
            "let bits = bitcast<$U>(a);\n",
            "let fraction = bitcast<$T>((bits & $U(0x807fffffu)) | $U(0x3f000000u));\n",
            "return select(fraction, a, (bits & $U(0x7f800000u)) == $U(0u));"
        ),
        Op::FrexpExponent if last.feature().is_none() => guard!(
            "frexp_exponent",
            "let biased = $T((bitcast<$U>(a) >> $U(23u)) & $U(0xffu));\n",
            "return (biased - 126i) * min(biased, $T(1i));"
        ),
        Op::Pack4x8Unorm => guard!(
            "pack4x8unorm",
            "let bytes = vec4u(saturate(a) * 255.0f + 0.5f) << vec4u(0u, 8u, 16u, 24u);\n",
            "return bytes.x | bytes.y | bytes.z | bytes.w;"
        ),
        Op::Pack4x8Snorm => guard!(
            "pack4x8snorm",
            "let whole = vec4i(floor(clamp(a, vec4f(-1.0f), vec4f(1.0f)) * 127.0f + 0.5f));\n",
            "let bytes = (vec4u(whole) & vec4u(0xffu)) << vec4u(0u, 8u, 16u, 24u);\n",
            "return bytes.x | bytes.y | bytes.z | bytes.w;"
        ),
        Op::Unpack4xI8 | Op::Unpack4xU8 => {
            guard!("unpack", "return $T(vec4u(a) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u);")
        }
        Op::Dot4I8Packed | Op::Dot4U8Packed => guard!(
            "dot4",
            "let left = vec4<$T>(vec4u(a) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u);\n",
            "return dot(left, vec4<$T>(vec4u(b) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u));"
        ),
        _ => return None,
    })
}
