//! What people who know Rust and glam write without thinking.

use super::*;

/// As `as_in_rust!`, for floats, which each may be off by a millionth, or by that share.
macro_rules! close_to_rust {
    ($inputs:expr, |$name:ident: $ty:ty| $($body:tt)*) => {{
        let (inputs, rust, shader) = ($inputs, |$name: $ty| $($body)*, shader!(|$name: $ty| $($body)*));
        for (input, on_gpu) in inputs.into_iter().zip(gpu().map(&shader, &inputs).unwrap()) {
            for (found, device) in [(shader.eval(input).unwrap(), "CPU"), (on_gpu, "GPU")] {
                let (found, expected) = (floats(found), floats(rust(input)));
                let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-6 * b.abs().max(1.0);
                assert!(found.iter().zip(&expected).all(is_close), "{device}: {found:?} for {expected:?}");
            }
        }
    }};
}

fn floats(value: impl Value) -> Vec<f32> {
    let mut words = Default::default();
    value.write(&mut words);
    words.into_iter().map(f32::from_bits).collect()
}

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
    close_to_rust!([2.0, 0.5], |x: f32| [x.sin_cos().0, x.sin_cos().1, x.log10()]);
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
fn integers_saturate_and_round_up_as_in_rust() {
    let edges = [i32::MIN, i32::MIN + 1, -8, -1, 0, 1, 7, 8, i32::MAX - 1, i32::MAX];
    let pairs = edges.into_iter().flat_map(|a| edges.map(|b| ivec2(a, b)));
    as_in_rust!(pairs, |i: IVec2| {
        let (u, j) = (i.as_uvec2(), ivec2(i.y, 1));
        let signed =
            (i.x.saturating_add(i.y), i.x.saturating_sub(i.y), i.saturating_add(j), i.saturating_sub(j));
        let unsigned = [u.x.saturating_add(u.y), u.x.saturating_sub(u.y), u.x.div_ceil(u.y.max(1))];
        let literals = (u.x.saturating_sub(1), i.x.saturating_add(-8), 7_i32.saturating_sub(i32::MIN));
        (signed, unsigned, literals, u.saturating_add(j.as_uvec2()), u.saturating_sub(j.as_uvec2()))
    });
}

#[test]
fn hypot_neither_overflows_nor_underflows() {
    let sizes = [1.0, 2_f32.powi(-120), 2_f32.powi(-70), 2_f32.powi(70), 2_f32.powi(125)];
    close_to_rust!(sizes, |size: f32| {
        let (x, y) = (3.0 * size, -4.0 * size);
        [x.hypot(y) / size, y.hypot(0.0) / size, (x * 0.0).hypot(0.0)]
    });
    let slope = shader!(|p: Vec2| p.x.hypot(p.y)).gradient();
    assert!(slope.eval(vec2(2.0, -2.0)).unwrap().abs_diff_eq(vec2(1.0, -1.0).normalize(), 1e-6));
}

#[test]
fn lengths_and_angles_mean_what_they_do_in_glam() {
    let (a, b) = (vec3(1.0, 2.0, -3.0), vec3(-0.5, 0.25, 0.125));
    close_to_rust!([(a, b), (b, a), (Vec3::ZERO, a)], |pair: (Vec3, Vec3)| {
        let (a, b) = pair;
        let flat = (a.truncate().perp_dot(b.truncate()), a.truncate().project_onto(b.truncate()));
        (a.clamp_length_max(2.0), a.clamp_length_max(0.0), a.normalize_or(b), a.project_onto(b), flat)
    });
    close_to_rust!([(a, b), (Vec3::X, Vec3::X * 3.0), (Vec3::Y, Vec3::NEG_Y)], |pair: (Vec3, Vec3)| pair
        .0
        .angle_between(pair.1));
}

#[test]
fn a_vector_without_a_direction_normalises_to_the_fallback() {
    let inputs =
        [Vec3::ZERO, Vec3::INFINITY, Vec3::NAN, Vec3::splat(1e30), Vec3::splat(1e-30), Vec3::Z * 4.0];
    let both = shader!(|v: Vec3| (v.normalize_or_zero(), v.normalize_or(Vec3::Y)));
    let expected = inputs.map(|v| (v.normalize_or_zero(), v.normalize_or(Vec3::Y)));
    assert_eq!(gpu().map(&both, &inputs).unwrap(), expected);
    assert_eq!(inputs.map(|v| both.eval(v).unwrap()), expected);
    gives(&shader!(|x: f32| Vec3::INFINITY.normalize_or_zero() + x), &[(1.0, Vec3::ONE)]);
}

#[test]
fn matrices_are_built_and_read_as_in_glam() {
    close_to_rust!([0.0, 0.7, -2.5], |a: f32| {
        let planar = (Vec2::from_angle(a), Mat2::from_angle(a), Mat3::from_angle(a));
        let small = [Mat3::from_rotation_x(a), Mat3::from_rotation_y(a), Mat3::from_rotation_z(a)];
        (planar, small, [Mat4::from_rotation_x(a), Mat4::from_rotation_y(a), Mat4::from_rotation_z(a)])
    });
    as_in_rust!([vec3(2.0, -3.0, 5.0)], |v: Vec3| {
        let flat = v.truncate();
        let small = [Mat3::from_translation(flat), Mat3::from_scale(flat), Mat3::from_diagonal(v)];
        let large = [Mat4::from_translation(v), Mat4::from_scale(v), Mat4::from_diagonal(v.extend(7.0))];
        (Mat2::from_diagonal(flat), small, large)
    });
    let m = Mat4::from_cols_array(&std::array::from_fn(|i| (i * i) as f32));
    as_in_rust!([(m, 0), (m, 3)], |pair: (Mat4, u32)| {
        let (m, i) = pair;
        (m.col(i as usize), m.row(i as usize), m.col(1), Mat3::from_mat4(m).row(2))
    });
    close_to_rust!([m], |m: Mat4| m.project_point3(vec3(1.0, -2.0, 3.0)));
    let tall = Mat2x3::from_cols(vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0));
    gives(&shader!(|i: i32| (tall.col(i), tall.row(i))), &[(1, (tall.y_axis, vec2(2.0, 5.0)))]);
}

#[test]
fn constants_that_would_be_undefined_still_compile() {
    as_in_rust!([1.0], |x: f32| (
        Vec2::ZERO.clamp_length_max(x),
        Vec2::ZERO.normalize_or(Vec2::splat(x)),
        0_f32.hypot(0.0)
    ));
    let skipped =
        shader!(|m: Mat2, n: u32| if n > 0 { m.col(2) + m.row(2) * n.div_ceil(0) as f32 } else { m.col(1) });
    gives(&skipped, &[((Mat2::IDENTITY, 0), Vec2::Y)]);
}

#[test]
fn a_default_is_the_hosts() {
    shader! {
        #[derive(Debug, Default, PartialEq)]
        struct Pair<T> { first: T, second: T }

        #[derive(Debug, PartialEq)]
        struct Lens { zoom: f32, blur: f32 }

        struct Own { x: f32 }

        impl Own {
            fn default() -> Self { Self { x: 7.0 } }
        }
    }

    impl Default for Lens {
        fn default() -> Self {
            Self { zoom: 2.0, blur: 3.0 }
        }
    }

    as_in_rust!([5.0], |x: f32| {
        let lenses =
            [Lens::default(), Lens { blur: x, ..Default::default() }, Lens { zoom: x, ..Lens::default() }];
        (
            lenses,
            Pair { first: x, ..Default::default() },
            Pair::<u32>::default(),
            Mat2::default(),
            <Vec2 as Default>::default(),
        )
    });
    gives(&shader!(|x: f32| Own::default().x + x), &[(1.0, 8.0)]);
}

#[test]
fn an_arm_can_end_in_discard() {
    let cut = shader!(|n: u32| match n {
        0 => discard(),
        1 => {}
        _ =>
            if n > 5 {
                discard()
            } else {
                assert!(n < 4, "kept")
            },
    });
    assert_eq!(cut.wgsl().unwrap().matches("discard;").count(), 2);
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
    const HUGE: usize = 1 << 32;
    fails(&shader!(|| HUGE), ErrorKind::Shader, "does not fit in a `u32`", "|| HUGE");
    gives(&shader!(|i: usize| i == usize::MAX), &[(u32::MAX, true), (0, false)]);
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
