//! What a cast gives when either side is not 32 bits wide. The builder folds with it, and the CPU runs it.

use half::f16;

use super::{Scalar, Words};

impl Scalar {
    /// The bits of the scalar at the start of `words`.
    pub(crate) fn bits_in(self, words: &[u32]) -> u64 {
        u64::from(words[0]) | if self.is_long() { u64::from(words[1]) << 32 } else { 0 }
    }

    /// The reverse of [`Self::bits_in`].
    pub(crate) fn words_of(self, bits: u64) -> Words {
        Words::from_slice(&[bits as u32, (bits >> 32) as u32][..1 + usize::from(self.is_long())])
    }

    /// The number that `bits` stand for, in an integer or a `bool`.
    pub(crate) fn whole(self, bits: u64) -> i128 {
        match self {
            Self::I32 => (bits as i32).into(),
            Self::I64 => bits.cast_signed().into(),
            _ => bits.into(),
        }
    }

    /// As Rust's `as`, but a float that is too great stops at the greatest float that the integer holds.
    pub(crate) fn convert(self, bits: u64, to: Self) -> u64 {
        let float = match self {
            Self::F32 => f32::from_bits(bits as u32),
            Self::F16 => f16::from_bits(bits as u16).to_f32(),
            _ if to.is_integer() => return self.whole(bits) as u64 & u64::MAX >> (64 - to.bits()),
            _ => self.whole(bits) as f32,
        };
        let below = |limit: f32| if float >= limit { limit.next_down() } else { float };
        match to {
            Self::F32 => float.to_bits().into(),
            Self::F16 => f16::from_f32(float).to_bits().into(),
            Self::I32 => (below(i32::MAX as f32) as i32).cast_unsigned().into(),
            Self::U32 => (below(u32::MAX as f32) as u32).into(),
            Self::I64 => (below(i64::MAX as f32) as i64).cast_unsigned(),
            Self::U64 => below(u64::MAX as f32) as u64,
            Self::Bool => (float != 0.0).into(),
        }
    }
}
