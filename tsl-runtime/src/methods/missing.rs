//! The methods of glam and `std` that a shader lacks. Each is only an error that says why.

use super::*;
use crate::lang::builtins::habits::not_methods;

not_methods! { [T] Library<T>:
    as_dvec2() as_dvec3() as_dvec4() as_dmat2() as_dmat3() as_dmat4() as_dquat()
    as_i8vec2() as_i8vec3() as_i8vec4() as_u8vec2() as_u8vec3() as_u8vec4()
    as_i16vec2() as_i16vec3() as_i16vec4() as_u16vec2() as_u16vec3() as_u16vec4()
    as_isizevec2() as_isizevec3() as_isizevec4() as_usizevec2() as_usizevec3() as_usizevec4()
        "a GPU has no such type; write `as` with a vector of `f32`, `i32` or `u32`";
    as_vec3a() to_vec3a() mul_vec3a(A) project_point3a(A) transform_point3a(A) transform_vector3a(A)
        "a shader has no `Vec3A`; use `Vec3`, and the method without the last `a`";
    to_le_bytes() to_be_bytes() to_ne_bytes() to_le() to_be()
        "a shader has no bytes; `unpack4xu8(n)` gives them as a `UVec4`, lowest first";
    col_mut(A) set_row(A, B) set(A, B) write_to_slice(A) write_cols_to_slice(A)
        "in a shader, assign to the parts, as in `m[i] = column`, `m[i][j] = x` or `mask[i] = true`";
    classify() is_subnormal() total_cmp(A) next_up() next_down()
        "a GPU need not keep NaNs, signed zeros or the least floats; compare with `<`, or work on `to_bits()`";
    to_euler(A)
        "Euler angles are ill-conditioned at a GPU's accuracy; keep the rotation, or use `to_axis_angle()`";
    overflowing_neg() overflowing_abs() overflowing_div(A) overflowing_rem(A) overflowing_shl(A) overflowing_shr(A)
    overflowing_div_euclid(A) overflowing_rem_euclid(A) wrapping_div_euclid(A) wrapping_rem_euclid(A)
    overflowing_add_signed(A) overflowing_add_unsigned(A) overflowing_sub_signed(A) overflowing_sub_unsigned(A)
    wrapping_sub_signed(A) saturating_sub_signed(A) saturating_div(A)
    checked_add_signed(A) checked_add_unsigned(A) checked_sub_signed(A) checked_sub_unsigned(A)
    checked_signed_diff(A) checked_div_euclid(A) checked_rem_euclid(A) checked_manhattan_distance(A)
    checked_ilog(A) checked_ilog10() checked_isqrt() checked_next_multiple_of(A) checked_next_power_of_two()
    carrying_add(A, B) borrowing_sub(A, B) carrying_mul(A, B) carrying_mul_add(A, B, C)
        "integers in a shader wrap, and its division never fails; write the plain operator, and compare where that matters";
    strict_add(A) strict_sub(A) strict_mul(A) strict_div(A) strict_rem(A) strict_neg() strict_abs()
    strict_shl(A) strict_shr(A) strict_pow(A) strict_div_euclid(A) strict_rem_euclid(A)
    strict_add_signed(A) strict_add_unsigned(A) strict_sub_signed(A) strict_sub_unsigned(A)
        "a shader cannot panic; write the plain operator, and `assert!` what `eval` should check";
}
