//! Functions on single numbers that Rust lacks, or has only as slow library calls.

/// From here up every `f32` is a whole number.
const WHOLE: f32 = (1 << 23) as f32;

/// Ties go to even. Unlike `round_ties_even` and `floor`, this becomes SIMD on every x86-64.
#[inline]
pub fn round(a: f32) -> f32 {
    if a.abs() < WHOLE { (a.abs() + WHOLE - WHOLE).copysign(a) } else { a }
}

#[inline]
pub fn floor(a: f32) -> f32 {
    let nearest = round(a);
    if nearest > a { nearest - 1.0 } else { nearest }
}

#[inline]
pub fn trunc(a: f32) -> f32 {
    floor(a.abs()).copysign(a)
}

#[inline]
pub fn sign(a: f32) -> f32 {
    if a == 0.0 { 0.0 } else { a.signum() }
}

/// Gives 0 for NaN, as GPUs do.
#[inline]
pub fn saturate(a: f32) -> f32 {
    if a > 0.0 { a.min(1.0) } else { 0.0 }
}

pub fn ldexp(a: f32, exponent: i32) -> f32 {
    // Beyond this the result is zero or infinite anyway, and within it an `f64` is exact.
    (f64::from(a) * 2_f64.powi(exponent.clamp(-300, 300))) as f32
}

pub fn frexp(a: f32) -> (f32, i32) {
    if a == 0.0 || !a.is_finite() {
        return (a, 0);
    }
    // As an `f64`, a subnormal `f32` is normal too.
    let exponent = (f64::from(a).to_bits() >> 52 & 0x7ff) as i32 - 1022;
    (ldexp(a, -exponent), exponent)
}

/// The offset and count of a field, cut to fit 32 bits.
pub fn bit_field(offset: u32, count: u32) -> (u32, u32) {
    let offset = offset.min(32);
    (offset, count.min(32 - offset))
}

pub fn to_unorm(a: f32, max: f32) -> u32 {
    (0.5 + max * saturate(a)) as u32
}

pub fn to_snorm(a: f32, max: f32) -> u32 {
    floor(0.5 + max * a.clamp(-1.0, 1.0)) as i32 as u32
}

pub fn dot_bytes(a: u32, b: u32, widen: fn(u8) -> i32) -> i32 {
    a.to_le_bytes().into_iter().zip(b.to_le_bytes()).map(|(a, b)| widen(a) * widen(b)).sum()
}
