//! Bits, and packing numbers into words.

use glam::{IVec4, UVec4, Vec2, Vec4};

use super::example::example;
use crate::graph::{Op, Scalar};
use crate::lang::operators::unsigned;
use crate::lang::recorder::{apply, mistake, record};
use crate::lang::*;

unary! { Integer:
    /// How many bits are set.
    #[doc(alias = "countOneBits")]
    [count_one_bits(0b1011_u32) => 3]
    count_one_bits = CountOneBits;
    /// How many zeros stand above the highest set bit.
    #[doc(alias = "countLeadingZeros")]
    [count_leading_zeros(0xff_u32) => 24]
    count_leading_zeros = CountLeadingZeros;
    /// How many zeros stand below the lowest set bit.
    #[doc(alias = "countTrailingZeros")]
    [count_trailing_zeros(0b1000_u32) => 3]
    count_trailing_zeros = CountTrailingZeros;
    /// The position of the highest set bit, or in an `i32` of the highest that differs from the
    /// sign. All bits are set if there is none.
    #[doc(alias = "firstLeadingBit")]
    [first_leading_bit(uvec2(0b0110, 0)) => uvec2(2, u32::MAX)]
    first_leading_bit = FirstLeadingBit;
    /// The position of the lowest set bit. All bits are set if there is none.
    #[doc(alias = "firstTrailingBit")]
    [first_trailing_bit(uvec2(0b0110, 0)) => uvec2(1, u32::MAX)]
    first_trailing_bit = FirstTrailingBit;
    /// The bits in the opposite order.
    #[doc(alias = "reverseBits")]
    [reverse_bits(0b11_u32) => 0xc000_0000]
    reverse_bits = ReverseBits;
}

builtins! {
    /// `count` bits from `offset` on, extended by their sign in an `i32`.
    #[doc(alias = "extractBits")]
    [extract_bits(0xabcd_u32, 4, 8) => 0xbc]
    fn + method(Integer) extract_bits[T, O, C](x: T, offset: O, count: C) -> T where [T: Integer, O: Counter, C: Counter] = {
        apply(Op::ExtractBits, &[x, unsigned(offset), unsigned(count)])
    };

    /// `x` with `count` bits from `offset` on replaced by the lowest of `bits`.
    #[doc(alias = "insertBits")]
    [insert_bits(0xabcd_u32, 0x12_u32, 4, 8) => 0xa12d]
    fn + method(Integer) insert_bits[T, O, C](x: T, bits: T, offset: O, count: C) -> T
        where [T: Integer, O: Counter, C: Counter] = {
        apply(Op::InsertBits, &[x, bits, unsigned(offset), unsigned(count)])
    };

    /// Four numbers in -1..=1 as signed bytes, x lowest.
    [pack4x8snorm(vec4(1.0, -1.0, 0.0, 0.0)) => 0x0000_817f]
    fn + method pack4x8snorm[](v: Vec4) -> u32 = Pack4x8Snorm;
    /// Four numbers in 0..=1 as bytes, x lowest.
    [pack4x8unorm(vec4(1.0, 0.2, 0.0, 0.0)) => 0x0000_33ff]
    fn + method pack4x8unorm[](v: Vec4) -> u32 = Pack4x8Unorm;
    /// Two numbers in -1..=1 as signed 16-bit integers, x lowest.
    [pack2x16snorm(vec2(1.0, -1.0)) => 0x8001_7fff]
    fn + method pack2x16snorm[](v: Vec2) -> u32 = Pack2x16Snorm;
    /// Two numbers in 0..=1 as 16-bit integers, x lowest.
    [pack2x16unorm(vec2(1.0, 0.2)) => 0x3333_ffff]
    fn + method pack2x16unorm[](v: Vec2) -> u32 = Pack2x16Unorm;
    /// Two numbers as 16-bit floats, x lowest.
    [pack2x16float(vec2(1.0, -2.0)) => 0xc000_3c00]
    fn + method pack2x16float[](v: Vec2) -> u32 = Pack2x16Float;
    /// The lowest byte of each component, x lowest.
    #[doc(alias = "pack4xI8")]
    [pack4xi8(ivec4(1, 2, -1, 0x104)) => 0x04ff_0201]
    fn + method pack4xi8[](v: IVec4) -> u32 = Pack4xI8;
    /// The lowest byte of each component, x lowest.
    #[doc(alias = "pack4xU8")]
    [pack4xu8(uvec4(1, 2, 3, 0x104)) => 0x0403_0201]
    fn + method pack4xu8[](v: UVec4) -> u32 = Pack4xU8;
    /// Each component clamped to a signed byte, x lowest.
    #[doc(alias = "pack4xI8Clamp")]
    [pack4xi8_clamp(ivec4(1, 2, -500, 500)) => 0x7f80_0201]
    fn + method pack4xi8_clamp[](v: IVec4) -> u32 = Pack4xI8Clamp;
    /// Each component clamped to a byte, x lowest.
    #[doc(alias = "pack4xU8Clamp")]
    [pack4xu8_clamp(uvec4(1, 2, 3, 500)) => 0xff03_0201]
    fn + method pack4xu8_clamp[](v: UVec4) -> u32 = Pack4xU8Clamp;
    /// Undoes `pack4x8snorm`.
    [unpack4x8snorm(0x0000_817f) => vec4(1.0, -1.0, 0.0, 0.0)]
    fn + method unpack4x8snorm[](word: u32) -> Vec4 = Unpack4x8Snorm;
    /// Undoes `pack4x8unorm`.
    [unpack4x8unorm(0x0000_33ff) => vec4(1.0, 0.2, 0.0, 0.0)]
    fn + method unpack4x8unorm[](word: u32) -> Vec4 = Unpack4x8Unorm;
    /// Undoes `pack2x16snorm`.
    [unpack2x16snorm(0x8001_7fff) => vec2(1.0, -1.0)]
    fn + method unpack2x16snorm[](word: u32) -> Vec2 = Unpack2x16Snorm;
    /// Undoes `pack2x16unorm`.
    [unpack2x16unorm(0x3333_ffff) => vec2(1.0, 0.2)]
    fn + method unpack2x16unorm[](word: u32) -> Vec2 = Unpack2x16Unorm;
    /// Undoes `pack2x16float`.
    [unpack2x16float(0xc000_3c00) => vec2(1.0, -2.0)]
    fn + method unpack2x16float[](word: u32) -> Vec2 = Unpack2x16Float;
    /// Four signed bytes, x lowest.
    #[doc(alias = "unpack4xI8")]
    [unpack4xi8(0x04ff_0201) => ivec4(1, 2, -1, 4)]
    fn + method unpack4xi8[](word: u32) -> IVec4 = Unpack4xI8;
    /// Four bytes, x lowest.
    #[doc(alias = "unpack4xU8")]
    [unpack4xu8(0x04ff_0201) => uvec4(1, 2, 255, 4)]
    fn + method unpack4xu8[](word: u32) -> UVec4 = Unpack4xU8;
    /// The dot product of two words of four signed bytes.
    #[doc(alias = "dot4I8Packed")]
    [dot4i8_packed(0x0000_ff02, 0x0000_0403) => 2 * 3 - 4]
    fn + method dot4i8_packed[](a: u32, b: u32) -> i32 = Dot4I8Packed;
    /// The dot product of two words of four bytes.
    #[doc(alias = "dot4U8Packed")]
    [dot4u8_packed(0x0000_ff02, 0x0000_0403) => 2 * 3 + 255 * 4]
    fn + method dot4u8_packed[](a: u32, b: u32) -> u32 = Dot4U8Packed;
}

/// The same bits as another type with as many components: `bitcast::<u32>(x)`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(shader!(|x: f32| bitcast::<u32>(x)).eval(1.0)?, 0x3f80_0000);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[track_caller]
pub fn bitcast<T: Numeric>(x: In<impl Numeric + SameWidth<T>>) -> Node<T> {
    let x = x.node().handle;
    record(|recorder| {
        let (x, scalar) = (recorder.value(x)?, T::TYPE.scalar().unwrap_or(Scalar::U32));
        match recorder.ty(x) {
            from if from.scalar().map(Scalar::bits) == Some(scalar.bits()) => Ok(recorder.bitcast(x, scalar)),
            from => Err(mistake(format!(
                "`{from}` and `{}` differ in their number of bits: convert with `as`",
                T::TYPE
            ))),
        }
    })
}
