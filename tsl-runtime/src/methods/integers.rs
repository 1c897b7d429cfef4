//! Integers, and vectors of them.

use super::*;

/// The bits of the greatest component that a `V` can have.
const fn greatest<V: Value>() -> u32 {
    if matches!(V::TYPE.scalar(), Some(Scalar::I32)) { u32::MAX >> 1 } else { u32::MAX }
}

/// The end of the range on the side of `a * b`, and whether the product lies beyond it.
#[shader_item]
fn product_limit<V: Integer>(a: V, b: V) -> (V, V::Bools) {
    let room = ((a ^ b) < 0) as V::Uints + const { greatest::<V>() };
    (room as V, (a.unsigned_abs() > room / max(b.unsigned_abs(), 1)) & (b != 0))
}

#[shader_item]
#[inline(always)]
fn unless<V: Value>((value, has_failed): (V, bool)) -> Option<V> {
    if has_failed { None } else { Some(value) }
}

/// False for a divisor of 0, and for `i32::MIN / -1`.
#[shader_item]
#[inline(always)]
fn divides<V: Integer>(n: V, divisor: V) -> bool {
    !any((divisor == 0) | (abs(n) < 0) & (divisor + 1 == 0))
}

/// `base` to the power of `exponent`, wrapped, and whether it did wrap. By squaring.
#[shader_item]
fn power<N: Integer>(mut base: N, mut exponent: u32) -> (N, bool) {
    let (mut product, mut wrapped) = (base * 0 + 1, false);
    loop {
        if exponent & 1 != 0 {
            wrapped |= any(product_limit(product, base).1);
            product *= base;
        }
        exponent >>= 1;
        if exponent == 0 {
            return (product, wrapped);
        }
        wrapped |= any(product_limit(base, base).1);
        base *= base;
    }
}

methods! {
    impl[V: Integer] V {
        unsigned_abs(n) -> V::Uints = abs(n) as V::Uints;
        abs_diff(a, b: V) -> V::Uints = (max(a, b) - min(a, b)) as V::Uints;
        manhattan_distance(a, b: V) -> u32 = a.abs_diff(b).element_sum();
        chebyshev_distance(a, b: V) -> u32 = a.abs_diff(b).max_element();
        count_zeros(n) -> V::Uints = (!n).count_ones();
        leading_ones(n) -> V::Uints = (!n).leading_zeros();
        trailing_ones(n) -> V::Uints = (!n).trailing_zeros();
        wrapping_neg(n) -> V = 0 - n;
        wrapping_abs(n) -> V = abs(n);
        wrapping_div(n, divisor: V) -> V = n / divisor;
        wrapping_rem(n, divisor: V) -> V = n % divisor;
        wrapping_shl(n, count: u32) -> V = n << (count & 31);
        wrapping_shr(n, count: u32) -> V = n >> (count & 31);
        wrapping_add_signed(n, other: V::Ints) -> V = n + other as V;
        wrapping_add_unsigned(n, other: V::Uints) -> V = n + other as V;
        wrapping_sub_unsigned(n, other: V::Uints) -> V = n - other as V;
        overflowing_add(a, b: V) -> (V, bool) = (a + b, any((a + b < a) ^ (b < 0)));
        overflowing_sub(a, b: V) -> (V, bool) = (a - b, any((a - b > a) ^ (b < 0)));
        overflowing_mul(a, b: V) -> (V, bool) = (a * b, any(product_limit(a, b).1));
        checked_add(a, b: V) -> Option<V> = unless(a.overflowing_add(b));
        checked_sub(a, b: V) -> Option<V> = unless(a.overflowing_sub(b));
        checked_mul(a, b: V) -> Option<V> = unless(a.overflowing_mul(b));
        checked_div(n, divisor: V) -> Option<V> = if divides(n, divisor) { Some(n / divisor) } else { None };
        checked_rem(n, divisor: V) -> Option<V> = if divides(n, divisor) { Some(n % divisor) } else { None };
        checked_neg(n) -> Option<V> = (n * 0).checked_sub(n);
        checked_abs(n) -> Option<V> = unless((abs(n), any(abs(n) < 0)));
        checked_shl(n, count: u32) -> Option<V> = if count < 32 { Some(n << count) } else { None };
        checked_shr(n, count: u32) -> Option<V> = if count < 32 { Some(n >> count) } else { None };
        saturating_mul(a, b: V) -> V = {
            let (limit, is_beyond) = product_limit(a, b);
            select(a * b, limit, is_beyond)
        };
        saturating_add_signed(n, other: V::Ints) -> V = {
            let amount = abs(other) as V;
            select(n.saturating_add(amount), n.saturating_sub(amount), other < 0)
        };
        saturating_add_unsigned(n, other: V::Uints) -> V =
            (n as V::Uints + min(other, (n as V::Uints - const { greatest::<V>() }).wrapping_neg())) as V;
        saturating_sub_unsigned(n, other: V::Uints) -> V = !(!n).saturating_add_unsigned(other);
    }

    impl[] i32 {
        is_negative(n) -> bool = n < 0;
        is_positive(n) -> bool = n > 0;
        cast_unsigned(n) -> u32 = n as u32;
        saturating_neg(n) -> i32 = -max(n, -i32::MAX);
        saturating_abs(n) -> i32 = abs(max(n, -i32::MAX));
        rotate_left(n, count: u32) -> i32 = (n as u32).rotate_left(count) as i32;
        rotate_right(n, count: u32) -> i32 = (n as u32).rotate_right(count) as i32;
        swap_bytes(n) -> i32 = (n as u32).swap_bytes() as i32;
        isqrt(n) -> i32 = (n as u32).isqrt() as i32;
        ilog2(n) -> u32 = (n as u32).ilog2();
        midpoint(a, b: i32) -> i32 = {
            let below = (a & b) + ((a ^ b) >> 1);
            below + select(0, (a ^ b) & 1, below < 0)
        };
    }

    impl[] u64 {
        rotate_left(n, count: u32) -> u64 = n << (count & 63) | n >> (count.wrapping_neg() & 63);
        rotate_right(n, count: u32) -> u64 = n.rotate_left(count.wrapping_neg());
    }

    impl[] u32 {
        cast_signed(n) -> i32 = n as i32;
        is_power_of_two(n) -> bool = n.count_ones() == 1;
        next_power_of_two(n) -> u32 = select(2 << first_leading_bit(max(n, 2) - 1), 1, n < 2);
        is_multiple_of(n, factor: u32) -> bool = if factor == 0 { n == 0 } else { n % factor == 0 };
        next_multiple_of(n, factor: u32) -> u32 = n.div_ceil(factor) * factor;
        swap_bytes(n) -> u32 = (n & 0x00ff_00ff).rotate_right(8) | (n & 0xff00_ff00).rotate_left(8);
        ilog2(n) -> u32 = first_leading_bit(n);
        midpoint(a, b: u32) -> u32 = (a & b) + ((a ^ b) >> 1);
        isqrt(n) -> u32 = {
            // A float's root is off by less than one.
            let root = min(sqrt(max(n, 1) as f32) as u32, 0xfffe);
            root + ((root + 1) * (root + 1) <= n) as u32 - (root * root > n) as u32
        };
    }
}

/// Those that both scalars have, and no vector.
macro_rules! scalars {
    ($($ty:ident)*) => {$(methods! {
        impl[] $ty {
            pow(base, exponent: u32) -> $ty = power(base, exponent).0;
            wrapping_pow(base, exponent: u32) -> $ty = power(base, exponent).0;
            overflowing_pow(base, exponent: u32) -> ($ty, bool) = power(base, exponent);
            checked_pow(base, exponent: u32) -> Option<$ty> = unless(power(base, exponent));
            checked_ilog2(n) -> Option<u32> = if n > 0 { Some(n.ilog2()) } else { None };
            saturating_pow(base, exponent: u32) -> $ty = {
                let (product, wrapped) = power(base, exponent);
                select(product, select(<$ty>::MAX, <$ty>::MIN, (base < 0) & (exponent & 1 != 0)), wrapped)
            };
            unbounded_shl(n, count: u32) -> $ty = if count < 32 { n << count } else { 0 };
            unbounded_shr(n, count: u32) -> $ty = if count < 32 { n >> count } else { n >> 31 >> 1 };
            ilog10(n) -> u32 = n.ilog(10);
            ilog(n, base: $ty) -> u32 = {
                let (mut rest, mut digits) = (n, 0);
                while rest >= base && base > 1 {
                    rest /= base;
                    digits += 1;
                }
                digits
            };
        }
    })*};
}

scalars!(i32 u32);
