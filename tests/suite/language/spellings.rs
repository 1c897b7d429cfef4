//! What people who know Rust and glam write without thinking.

use super::*;

#[test]
fn float_methods_mean_what_they_do_in_rust() {
    as_in_rust!([(2.5, 2.0), (-2.5, 2.0), (0.0, -1.0), (-7.0, -4.0)], |pair: (f32, f32)| {
        let ((x, y), v) = (pair, vec2(pair.0, pair.1));
        (
            x.signum(),
            v.signum(),
            x.copysign(y),
            v.copysign(-v),
            x.rem_euclid(y),
            v.rem_euclid(Vec2::splat(2.0)),
            v.fract_gl(),
        )
    });
    let rounded = shader!(|x: f32| vec3(x.sin_cos().0, x.sin_cos().1, x.log10()));
    assert!(rounded.eval(2.0).unwrap().abs_diff_eq(vec3(2_f32.sin(), 2_f32.cos(), 2_f32.log10()), 1e-6));
    gives(&shader!(|x: f32| x.copysign(-1.0)).gradient(), &[(3.0, -1.0), (-3.0, 1.0)]);
}

#[test]
fn integer_methods_mean_what_they_do_in_rust() {
    as_in_rust!([(0, 0), (-7, 3), (i32::MIN, 32), (0x1234_5678, 37)], |pair: (i32, u32)| {
        let (i, n) = pair;
        let (turned, counts) =
            ((i as u32).rotate_left(n), [i.count_ones(), i.leading_zeros(), n.trailing_zeros()]);
        (turned, (i as u32).rotate_right(n), counts, i.signum(), i.rem_euclid(-5), n.rem_euclid(5))
    });
}

#[test]
fn vector_methods_mean_what_they_do_in_glam() {
    const MOVE: Mat4 = Mat4::from_cols(Vec4::Y, Vec4::Z, Vec4::X, vec4(1.0, 2.0, 3.0, 1.0));
    const SLIDE: Mat3 = Mat3::from_cols(Vec3::Y, Vec3::X, vec3(4.0, 5.0, 1.0));
    as_in_rust!([vec3(1.0, 2.0, 3.0)], |v: Vec3| {
        let two = Vec3::splat(2.0);
        let compared = [v.cmpeq(two), v.cmpne(two), v.cmplt(two), v.cmple(two), v.cmpgt(two), v.cmpge(two)];
        let flat = [SLIDE.transform_point2(v.truncate()), SLIDE.transform_vector2(v.truncate())];
        let built =
            (Vec4::from((v, 9.0)), Vec2::from([v.z, v.x]), Vec2::from_array([v.y, 0.0]), v.with_y(7.0));
        (compared, flat, MOVE.transform_point3(v), MOVE.transform_vector3(v), built)
    });
}

#[test]
fn matches_is_a_match() {
    as_in_rust!([0, 2, 5, 8], |n: u32| [
        matches!(n, 1 | 2),
        matches!((n, n + 1), (x @ 4.., 6) if x < 7,),
        matches!(n, _)
    ]);
}

#[test]
fn a_usize_constant_is_a_u32() {
    const TAPS: usize = 3;
    const WEIGHTS: [f32; TAPS] = [1.0, 2.0, 9.0];
    shader! {
        fn mean<const N: usize>(values: [f32; N]) -> f32 {
            let mut sum = 0.0;
            for i in 0..N { sum += values[i]; }
            sum / N as f32
        }
    }
    gives(&shader!(|i: u32| (mean(WEIGHTS), WEIGHTS[TAPS - 1], i < TAPS)), &[(2, (4.0, 9.0, true))]);
    fails(&shader!(|| usize::MAX), ErrorKind::Shader, "does not fit in a `u32`", "usize::MAX");
}

#[test]
fn a_macro_can_pass_types() {
    macro_rules! filled {
        ($vector:ty, $index:ty) => {
            shader!(|x: f32| <$vector>::splat(x) + <$vector>::new(1.0, [2.0, 3.0][x as $index]))
        };
    }
    gives(&filled!(Vec2, usize), &[(1.0, vec2(2.0, 4.0))]);
}

#[test]
fn reversed_and_strided_loops_print_as_people_write_them() {
    as_in_rust!([-3, 9, 20], |start: i32| {
        let mut logs = [0_i32; 5];
        for i in (start..10).step_by(4) {
            logs[0] = logs[0] * 16 + i;
        }
        for i in (start..=1).rev() {
            logs[1] = logs[1] * 16 + i;
        }
        for i in (2_147_483_640..2_147_483_647).step_by(4) {
            logs[2] += i & 7;
        }
        for i in (-7..=8).step_by(5) {
            logs[3] = logs[3] * 16 + i;
        }
        for i in (-2_147_483_648..2_147_483_647).step_by(1_500_000_000) {
            logs[4] ^= i;
        }
        for _ in (5..5).step_by(2) {
            logs[4] = 0;
        }
        logs
    });
    let both = shader!(|n: u32| {
        let mut sum = 0;
        for i in (0..n).rev() {
            sum += i;
        }
        for i in (0..9).step_by(3) {
            sum += i;
        }
        sum
    });
    let text = both.wgsl().unwrap();
    assert!(
        text.contains("while next > 0u") && text.contains("for (var") && !text.contains("loop"),
        "{text}"
    );
}

#[test]
fn a_step_of_zero_does_not_hang_the_gpu() {
    let count = shader!(|step: u32| {
        let mut turns = 0_u32;
        for _ in (0..4).step_by(step) {
            turns += 1;
        }
        turns
    });
    assert_eq!(gpu().map(&count, &[0, 1, 3]).unwrap(), [4, 4, 2]);
    assert!(count.eval(0).unwrap_err().message().contains("a step above zero"));
}

#[test]
fn an_assertion_formats_its_message() {
    let positional =
        shader!(|x: f32| assert!(x < 0.0, "{} < {x:.1} < {top}, {{{0}}}", x - 1.0, top = x + 1.0));
    assert_eq!(positional.eval(2.0).unwrap_err().message(), "1.0 < 2.0 < 3.0, {1.0}");
    let compared = shader!(|n: u32| assert_eq!(n % 2, 0, "{n} is odd"));
    assert_eq!(compared.eval(3).unwrap_err().message(), "3 is odd, with 1 and 0");
}
