//! The methods of glam and `std`, each held against the same text as plain Rust.

use std::f32::consts::PI;

use tsl_runtime::glam::{EulerRot, FloatExt};

use super::*;

/// Checks each row of expressions, at each input for which Rust is defined.
macro_rules! table {
    ($inputs:expr, |$pattern:tt: $ty:ty| $([$($expr:expr),* $(,)?])*) => {{
        let inputs: Vec<$ty> = $inputs.into_iter().collect();
        $(
            #[allow(unused)]
            let (shader, rust) = (shader!(|$pattern: $ty| ($($expr,)*)), |$pattern: $ty| [$(format!("{:?}", $expr)),*]);
            let expected: Vec<_> = inputs.iter().map(|&input| rust(input).to_vec()).collect();
            for (device, results) in [("CPU", Cpu::new().map(&shader, &inputs)), ("GPU", gpu().map(&shader, &inputs))] {
                for ((input, expected), result) in inputs.iter().zip(&expected).zip(results.unwrap()) {
                    let at = format!("on the {device} at {input:?}");
                    compare(&[$(stringify!($expr)),*], expected, &format!("{result:?}"), &at);
                }
            }
        )*
    }};
}

/// Compares what `Debug` prints: floats within 0.0005 of the greater of 1 and their value, and the rest exactly.
#[track_caller]
fn compare(names: &[&str], expected: &[String], found: &str, at: &str) {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| " ,()[]{}".contains(c)).filter(|word| !word.is_empty())
    }
    let mut rest = words(found);
    for (name, expected) in names.iter().zip(expected) {
        let found: Vec<_> = rest.by_ref().take(words(expected).count()).collect();
        let is_close = |(a, b): (&str, &&str)| match (a.parse::<f32>(), b.parse::<f32>()) {
            (Ok(x), Ok(y)) if a.parse::<i64>().is_err() => x == y || (x - y).abs() <= 5e-4 * x.abs().max(1.0),
            _ => a == *b,
        };
        assert!(words(expected).zip(&found).all(is_close), "{name} {at} is {found:?}, and not {expected}");
    }
    assert_eq!(rest.next(), None);
}

/// Two vectors and a number: equal, opposite, parallel and at right angles, and then at random.
fn vectors() -> Vec<(Vec3, Vec3, f32)> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut number = move || random.f32() * 4.0 - 2.0;
    let special = [Vec3::X, Vec3::NEG_X, Vec3::Y, vec3(2.0, 0.0, 0.0)].map(|b| (Vec3::X, b, 0.25));
    let scattered = (0..40)
        .map(|_| (Vec3::from([(); 3].map(|()| number())), Vec3::from([(); 3].map(|()| number())), number()));
    special.into_iter().chain(scattered).collect()
}

fn rotations() -> Vec<(Quat, Quat, Vec3, f32)> {
    let turn = |(a, b, t): (Vec3, Vec3, f32)| {
        (Quat::from_scaled_axis(a * 2.0), Quat::from_scaled_axis(b * 2.1), a.lerp(b, 0.3), t)
    };
    let q = Quat::from_rotation_y(1.0);
    let special =
        [(q, q), (Quat::IDENTITY, Quat::IDENTITY), (Quat::IDENTITY, -q)].map(|(a, b)| (a, b, Vec3::Z, 0.5));
    vectors().into_iter().map(turn).chain(special).collect()
}

#[test]
#[rustfmt::skip]
fn vectors_have_the_methods_of_glam() {
    table!(vectors(), |(a, b, t): (Vec3, Vec3, f32)|
        [
            a.lerp_monotonic(b, t), a.midpoint(b), a.abs_diff_eq(b, 1.5), a.length_recip(), a.is_normalized(),
            a.normalize_and_length(), (a * 0.0).normalize_and_length(), a.reject_from(b), a.dot_into_vec(b),
            a.project_onto_normalized(b.normalize()), a.reject_from_normalized(b.normalize()), a.move_towards(b, t),
        ]
        [
            a.clamp_length(1.5, 2.0), a.clamp_length_min(2.0), a.div_euclid(b + 0.125), a.min_position(), a.max_position(),
            a.is_negative_mask(), a.is_negative_bitmask(), a.cmplt(b).bitmask(), a.cmplt(b).test(1), a.to_array(),
            Vec3::from_array(b.to_array()), Vec3::select(a.cmplt(b), a, b),
        ]
        [
            a.rotate_x(t), a.rotate_y(t), a.rotate_z(t), a.rotate_axis(b.normalize(), t), a.rotate_towards(b, t),
            a.slerp(b, t), a.angle_to(b, Vec3::Z), a.any_orthogonal_vector(), a.normalize().any_orthonormal_vector(),
            a.normalize().any_orthonormal_pair(), a.to_homogeneous(), Vec3::from_homogeneous(a.extend(t)),
        ]
    );
    table!(vectors().into_iter().map(|(a, b, t)| (a.truncate(), b.truncate(), t)), |(a, b, t): (Vec2, Vec2, f32)|
        [
            a.to_angle(), a.angle_to(b), a.rotate(b), a.rotate_angle(t), a.rotate_towards(b, t), a.max_position(),
            a.try_normalize(), (a * 0.0).try_normalize(),
        ]
        [
            a.map(|x| x * x + t), a.extend(t).extend(3.0).project(), a.extend(t).extend(0.5).min_position(), a.midpoint(b), a.to_array(),
        ]
    );
}

#[test]
#[rustfmt::skip]
fn floats_have_the_methods_of_std() {
    table!(vectors().into_iter().map(|(a, b, t)| (a.x, b.y + 0.125, t)), |(a, b, t): (f32, f32, f32)|
        [
            a.exp_m1(), (a * 1e-6).exp_m1() * 1e6, (a * 0.4).ln_1p(), (a * 1e-6).ln_1p() * 1e6, a.cbrt(), a.div_euclid(b),
            (a * 2.5).round_ties_even(), a.midpoint(b), a.move_towards(b, t), a.remap(-1.0, 3.0, b, t),
            f32::inverse_lerp(a, b, t), a.lerp_monotonic(b, t),
        ]
    );
    let bits = [0.0, -0.0, 1.0, -1e-40, f32::MIN_POSITIVE, f32::MAX, f32::NEG_INFINITY, f32::NAN].map(f32::to_bits);
    table!(bits, |n: u32| [
        f32::from_bits(n).is_infinite(), f32::from_bits(n).is_normal(), f32::from_bits(n).is_sign_negative(),
        f32::from_bits(n).is_sign_positive(), vec2(f32::from_bits(n), 1.0).is_nan_mask(),
        vec2(1.0, f32::from_bits(n)).is_finite_mask(), Mat2::from_diagonal(vec2(1.0, f32::from_bits(n))).is_nan(),
        Mat2::from_diagonal(vec2(1.0, f32::from_bits(n))).is_finite(),
    ]);
}

/// Every pair of the numbers where something changes.
fn integers() -> Vec<(u32, u32)> {
    let small = [
        0,
        1,
        2,
        3,
        7,
        10,
        31,
        32,
        100,
        46_341,
        65_535,
        65_536,
        0x1234_5678,
        0xfffe_0001,
        0x7fff_ffff,
        1 << 31,
    ];
    let edges: Vec<u32> = small.into_iter().flat_map(|n: u32| [n, n.wrapping_neg()]).collect();
    edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))).collect()
}

#[test]
#[rustfmt::skip]
fn integers_have_the_methods_of_std() {
    macro_rules! of_both {
        ($ty:ident) => {
            let all = || integers().into_iter().map(|(a, b)| (a as $ty, b as $ty, b));
            table!(all(), |(a, b, n): ($ty, $ty, u32)|
                [
                    a.abs_diff(b), a.count_zeros(), a.leading_ones(), a.trailing_ones(), a.wrapping_neg(), a.swap_bytes(),
                    a.wrapping_shl(n), a.wrapping_shr(n), a.unbounded_shl(n), a.unbounded_shr(n), a.rotate_left(n), a.rotate_right(n),
                ]
                [
                    a.overflowing_add(b), a.overflowing_sub(b), a.overflowing_mul(b), a.saturating_mul(b), a.midpoint(b),
                    a.wrapping_pow(n), a.overflowing_pow(n), a.saturating_pow(n), (a % 9).pow(n % 10), a.max(0).isqrt(),
                ]
                [
                    a.checked_add(b), a.checked_sub(b), a.checked_mul(b), a.checked_div(b), a.checked_rem(b), a.checked_neg(),
                    a.checked_shl(n), a.checked_shr(n), a.checked_pow(n), a.checked_ilog2(), (a as i32).checked_abs(),
                ]
            );
            table!(all().filter(|&(a, b, _)| a.checked_div(b).is_some()), |(a, b, n): ($ty, $ty, u32)| [
                a.div_euclid(b), a.wrapping_div(b), a.wrapping_rem(b), a.max(1).ilog2(), a.max(1).ilog10(), a.max(1).ilog(b.max(2)),
            ]);
        };
    }
    of_both!(i32);
    of_both!(u32);
    table!(integers().into_iter().map(|(a, b)| (a as i32, a, b)), |(i, a, b): (i32, u32, u32)|
        [
            i.unsigned_abs(), i.wrapping_abs(), i.is_negative(), i.is_positive(), i.cast_unsigned(), i.saturating_neg(),
            i.saturating_abs(), i.wrapping_add_unsigned(b), i.wrapping_sub_unsigned(b), i.saturating_add_unsigned(b),
            i.saturating_sub_unsigned(b),
        ]
        [
            a.cast_signed(), a.is_power_of_two(), a.min(1 << 31).next_power_of_two(), a.is_multiple_of(b),
            (a / 2).next_multiple_of(b / 2 + 1), b.wrapping_add_signed(i), b.saturating_add_signed(i),
        ]
    );
    let small = vectors().into_iter().map(|(a, b, _)| ((a * 9.0).as_ivec3(), (b * 9.0).as_ivec3() | 1));
    table!(small, |(a, b): (IVec3, IVec3)| [
        a.cross(b), a.manhattan_distance(b), a.chebyshev_distance(b), a.div_euclid(b), a.truncate().perp(),
        a.truncate().perp_dot(b.truncate()), a.truncate().rotate(b.truncate()), (a << 20_u32).saturating_mul(b << 7_u32),
        a.is_negative_bitmask(), a.min_position(), a.abs().as_uvec3().cross(UVec3::ZERO), a.to_array(),
    ]);
}

#[test]
#[rustfmt::skip]
fn matrices_have_the_methods_of_glam() {
    let placed = |(a, b, v, t): (Quat, Quat, Vec3, f32)| {
        (Mat4::from_scale_rotation_translation(vec3(t.signum(), 2.0, 0.5), a, v), Mat3::from_quat(b) * 1.5, v, t)
    };
    table!(rotations().into_iter().map(placed), |(big, m, v, t): (Mat4, Mat3, Vec3, f32)|
        [
            m.mul_vec3(v), m.transpose_mul_vec3(v), m.mul_mat3(&m), m.add_mat3(&m), m.sub_mat3(&m.transpose()), m.mul_scalar(t),
            m.div_scalar(t), m.mul_diagonal_scale(v), m.abs(), m.diagonal(), m.abs_diff_eq(m.transpose(), 1.0), m.inverse(),
        ]
        [
            big.inverse_or_zero(), (m * 0.0).inverse_or_zero(), m.to_cols_array(), m.to_cols_array_2d(), big.to_rows_array(),
            Mat3::from_rows(v, m.x_axis, -v), Mat3::from_cols_array(&m.to_rows_array()), Mat4::from_rows_array(&big.to_cols_array()),
            Mat2::from_cols_array_2d(&[[t, 1.0], [2.0, v.x]]), mat2(vec2(t, 1.0), vec2(2.0, 4.0)).recip(), big.to_scale_rotation_translation(),
        ]
        [
            Mat2::from_mat3(m), Mat2::from_scale_angle(v.truncate(), t), Mat3::from_mat2(Mat2::from_angle(t)),
            Mat3::from_axis_angle(v.normalize(), t), Mat4::from_axis_angle(v.normalize(), t), Mat4::from_mat3(m),
            Mat3::from_scale_angle_translation(v.truncate(), t, m.y_axis.truncate()), Mat4::from_mat3_translation(m, v),
            m.try_inverse(), (m * 0.0).try_inverse(), Mat3::from_euler(EulerRot::YXZ, v.x, v.y, t), Mat4::from_euler(EulerRot::ZXZEx, v.x, v.y, t),
        ]
    );
}

#[test]
#[rustfmt::skip]
fn a_quat_has_the_operators_and_methods_of_glam() {
    table!(rotations(), |(a, b, v, t): (Quat, Quat, Vec3, f32)|
        [a * b, a * v, (a * t) * v, a + b, a - b, -a, a / t, a.w, a.xyz(), a.to_array(), a.inverse(), a.conjugate()]
        [
            a.dot(b), (a * t).length(), (a * t).length_squared(), (a * t).length_recip(), (a * t).normalize(), a.is_finite(),
            a.is_nan(), (a * t).is_normalized(), a.is_near_identity(), a.abs_diff_eq(b, 0.8), a.to_axis_angle(), a.to_scaled_axis(),
        ]
        [a.lerp(b, t), a.slerp(b, t), a.slerp_long(b, t), a.rotate_towards(b, t), a.angle_between(b * Quat::from_rotation_x(0.5))]
        [
            Quat::from_xyzw(v.x, v.y, v.z, t), Quat::from_vec4(v.extend(t)), Quat::from_array(b.to_array()), Quat::IDENTITY * a,
            Quat::from_axis_angle(v.normalize(), t), Quat::from_scaled_axis(v), Quat::from_scaled_axis(v * 0.0),
            Quat::from_rotation_y(t), Quat::from_rotation_z(t * PI), Quat::from_euler(EulerRot::XYZ, v.x, v.y, t), Quat::slerp(a, b, 0.5),
        ]
        [
            Mat3::from_quat(a), Mat4::from_quat(a), Mat4::from_rotation_translation(a, v), Mat4::from_scale_rotation_translation(v, a, -v),
            Quat::from_mat3(&Mat3::from_quat(a)), Quat::from_mat4(&Mat4::from_quat(b)),
        ]
    );
    table!(vectors().into_iter().map(|(a, b, _)| (a.normalize(), b.normalize())), |(a, b): (Vec3, Vec3)| [
        Quat::from_rotation_arc(a, b), Quat::from_rotation_arc_colinear(a, b),
        Quat::from_rotation_arc_2d(a.truncate().normalize(), b.truncate().normalize()),
    ]);
}

#[test]
fn a_quat_is_a_value_like_any_other() {
    shader! {
        struct Pose { scale: f32, turn: Quat }
    }
    let (q, quarter) = (Quat::from_xyzw(0.0, 0.0, 1.0, 0.0), Quat::from_xyzw(0.5, 0.5, 0.5, 0.5));
    let (uniform, poses) = (Uniform::new(q), Buffer::new(&[Pose { scale: 2.0, turn: quarter }]));
    let moved = shader!(|v: Vec3| {
        let mut turn = uniform;
        turn *= poses[0].turn;
        turn.w += 0.0;
        turn * v * poses[0].scale
    });
    gives(&moved, &[(vec3(1.0, 2.0, 3.0), q * quarter * vec3(2.0, 4.0, 6.0))]);
}

#[test]
fn a_struct_called_quat_keeps_its_own_functions() {
    shader! {
        struct Quat { angle: f32 }

        impl Quat {
            fn from_rotation_x(angle: f32) -> Self { Self { angle } }
        }
    }
    gives(&shader!(|x: f32| Quat::from_rotation_x(x).angle), &[(3.0, 3.0)]);
}

#[test]
fn slopes_pass_through_them() {
    shader! {
        fn turned(t: f32) -> Vec3 {
            let q = Quat::from_scaled_axis(vec3(t, 0, t * t)).slerp(Quat::from_rotation_y(t), 0.25);
            Mat3::from_quat(q) * (q * Vec3::ONE).slerp(Vec3::X, t).reject_from(Vec3::Y) * t.exp_m1()
        }
    }
    let (value, slope) = (shader!(|t: f32| turned(t)), shader!(|t: f32| jacobian(turned, t)));
    for t in [0.0, 0.2, -0.7, 1.3] {
        let difference = (value.eval(t + 0.004).unwrap() - value.eval(t - 0.004).unwrap()) / 0.008;
        assert!(slope.eval(t).unwrap().abs_diff_eq(difference, 5e-3), "{t}");
    }
}

#[test]
fn library_functions_are_methods() {
    let methods = shader!(|c: Vec3| {
        (
            c.x.remap(0, 1, c, -c),
            c.luminance(),
            c.xy.rotate(1),
            c.rotate(c),
            c.pow2().saturation(2),
            c.difference(c.x),
            c.mx_noise_float(),
        )
    });
    let functions = shader!(|c: Vec3| {
        (
            remap(c.x, 0, 1, c, -c),
            luminance(c),
            rotate(c.xy, 1),
            rotate(c, c),
            saturation(pow2(c), 2),
            difference(c, c.x),
            mx_noise_float(c),
        )
    });
    let color = vec3(0.2, 0.7, 0.4);
    assert_eq!(methods.eval(color).unwrap(), functions.eval(color).unwrap());
}

#[test]
fn a_trait_comes_before_a_method_of_the_library() {
    trait Own: Sized {
        fn luminance(self) -> Self {
            self
        }
        fn remap(&self) -> Self
        where
            Self: Copy,
        {
            *self
        }
    }

    impl Own for tsl_runtime::Node<Vec3> {}

    gives(&shader!(|color: Vec3| color.luminance().remap()), &[(Vec3::X, Vec3::X)]);
}
