//! Operations that some GPU is free to get wrong are guarded, and only where an operand could be unsafe.
//! Lavapipe mostly forgives them, so the text is checked as well as the values.

use std::f32::consts::{FRAC_PI_2, PI};

use super::*;

/// Checks results on the CPU and on the GPU, to one part in ten thousand.
#[track_caller]
fn is_near(shader: &Shader<fn(Vec2) -> f32>, cases: &[(Vec2, f32)]) {
    let inputs = Vec::from_iter(cases.iter().map(|case| case.0));
    for (&(input, expected), on_gpu) in cases.iter().zip(gpu().map(shader, &inputs).unwrap()) {
        for got in [on_gpu, shader.eval(input).unwrap()] {
            assert!(
                (got - expected).abs() <= 1e-4 * expected.abs().max(1.0),
                "{got} at {input}, not {expected}"
            );
        }
    }
}

#[test]
fn a_shift_takes_its_count_modulo_32() {
    let shifts = shader!(|n: u32| {
        let (mut up, mut down) = (0x8000_0003_u32, ivec2(-64, 64));
        up <<= n;
        down >>= n + 1;
        (3_u32 << n, up, down, 0x8000_0001_u32.rotate_left(n), 0x8000_0001_u32.rotate_right(n))
    });
    let expected = |n: u32| {
        let (down, ends) = (ivec2(-64, 64).map(|x| x.wrapping_shr(n.wrapping_add(1))), 0x8000_0001_u32);
        (
            3_u32.wrapping_shl(n),
            0x8000_0003_u32.wrapping_shl(n),
            down,
            ends.rotate_left(n),
            ends.rotate_right(n),
        )
    };
    gives(&shifts, &[0, 1, 31, 32, 33, 64, u32::MAX].map(|n| (n, expected(n))));
    let wgsl = shifts.wgsl().unwrap();
    has(&wgsl, &["3u << (n & 31u)", "up <<= (n & 31u)", "down >>= (vec2u(n + 1u) & vec2u(31u))"]);
    assert_eq!(wgsl.matches("31u").count(), 7, "{wgsl}");
}

#[test]
fn a_count_that_is_known_to_be_small_is_not_masked() {
    let safe = shader!(|x: u32| {
        let (named, mut sum) = (31_u32, x.rotate_left(7));
        for byte in 0..4_u32 {
            sum += x >> (8 * byte);
        }
        sum + (x << named)
            + (x << (x & 15))
            + (x << (x % 32))
            + (x << min(x, 30))
            + (x << (x >> 27))
            + (x << 3)
    });
    lacks(&safe.wgsl().unwrap(), &["& 31u"]);

    let barely = shader!(|x: u32| {
        let mut sum = x.rotate_left(0);
        for byte in 0..5_u32 {
            sum += x >> (8 * byte);
        }
        let signed = x as i32;
        sum += (x << (x & 32)) + (x << (x % 33)) + (x << (x >> 26)) + (x << ((x & 7) - 1));
        sum + (x << ((signed % 32) as u32)) + (x << (min(signed, 3) as u32)) + (uvec2(x) << uvec2(1, 32)).y
    });
    let wgsl = barely.wgsl().unwrap();
    assert_eq!(wgsl.matches("31u)").count(), 9, "{wgsl}");
}

#[test]
fn crossed_bounds_follow_wgsls_formulas() {
    let clamps = shader!(|p: Vec2| (clamp(0.5, p.x, p.y), clamp(ivec2(3, 9), p.x as i32, p.y as i32)));
    gives(&clamps, &[(vec2(7.0, 2.0), (2.0, ivec2(2, 2))), (vec2(2.0, 7.0), (2.0, ivec2(3, 7)))]);
    lacks(&clamps.wgsl().unwrap(), &["clamp("]);

    let ramp = shader!(|p: Vec2| smoothstep(p.x, p.y, 0.25) + 10.0 * smoothstep(1.0, 0.0, p.x));
    is_near(&ramp, &[(vec2(0.0, 1.0), 10.156_25), (vec2(1.0, 0.0), 0.843_75)]);
    lacks(&ramp.wgsl().unwrap(), &["smoothstep("]);
}

#[test]
fn functions_hold_at_their_far_ends() {
    let tanh = shader!(|p: Vec2| tanh(p).x);
    is_near(&tanh, &[0.0, 0.5, -9.0, 44.0, 50.0, -1e30].map(|x| (Vec2::splat(x), f32::tanh(x))));
    has(&tanh.wgsl().unwrap(), &["tanh(clamp("]);

    let asinh = shader!(|p: Vec2| asinh(p.x));
    is_near(&asinh, &[0.0, -0.5, 3.0, -1e4, -1e18].map(|x| (Vec2::splat(x), f64::from(x).asinh() as f32)));
    has(&asinh.wgsl().unwrap(), &["asinh(abs("]);

    let angles = [(Vec2::X, 0.0), (Vec2::Y, FRAC_PI_2), (Vec2::NEG_X, PI), (Vec2::NEG_Y, -FRAC_PI_2)];
    let atan2 = shader!(|p: Vec2| atan2(p.y, p.x));
    is_near(&atan2, &angles);
    is_near(&atan2, &[(Vec2::ZERO, 0.0), (vec2(-1.0, -0.0), -PI), (Vec2::NEG_ONE, -0.75 * PI)]);
}

#[test]
fn integers_keep_their_ends() {
    let lowest = shader!(|bits: u32| (unpack4x8snorm(bits).w, unpack2x16snorm(bits).y));
    gives(&lowest, &[(0x8000_0000, (-1.0, -1.0))]);
    has(&lowest.wgsl().unwrap(), &["max(unpack4x8snorm(", "max(unpack2x16snorm("]);

    let dot = shader!(|a: IVec2| dot(a, ivec2(3, -2)));
    gives(&dot, &[(ivec2(i32::MAX, 5), i32::MAX.wrapping_mul(3) - 10), (ivec2(-1, 4), -11)]);
    has(&dot.wgsl().unwrap(), &["dot(bitcast<vec2u>("]);
}

#[test]
fn safe_operands_need_no_guard() {
    let width = 0.1_f32;
    let safe = shader!(|x: f32| {
        let low = 0.25;
        let ramps = smoothstep(low, 0.5 + width, x) + smoothstep(vec2(0.0, 5.0), vec2(1.0, 6.0), vec2(x)).y;
        ramps
            + clamp(x, -1.0, 1.0)
            + clamp(x, 0.0, abs(x))
            + tanh(sin(x))
            + asinh(abs(x))
            + atan2(1.0, max(x, 0.5))
    });
    lacks(&safe.wgsl().unwrap(), &["guarded"]);
}

#[test]
fn the_position_is_invariant() {
    let vertex = shader!(|p: Vec3| vec4(p * 0.1, 1.0));
    for program in
        [RenderProgram::depth_only(&vertex), RenderProgram::fullscreen(&shader!(|uv: Vec2| uv.xyxy))]
    {
        has(&program.wgsl().unwrap(), &["@builtin(position) @invariant"]);
    }
}
