//! 64-bit integers.

#![allow(clippy::unnecessary_cast, reason = "casts of literals are under test")]

use super::*;

fn pairs<T: Copy>(numbers: &[T]) -> Vec<(T, T)> {
    numbers.iter().flat_map(|&a| numbers.iter().map(move |&b| (a, b))).collect()
}

const UNSIGNED: [u64; 6] = [0, 1, 63, 1 << 32, 0x9e37_79b9_7f4a_7c15, u64::MAX];
const SIGNED: [i64; 6] = [0, -1, 7, -(1 << 32), 0x1234_5678_9abc, i64::MAX];

#[test]
fn operators_mean_what_they_do_in_rust() {
    same!(Int64, pairs(&UNSIGNED), |a: u64, b: u64| (
        [
            a.wrapping_add(b),
            a.wrapping_sub(b),
            a.wrapping_mul(b),
            a / (b | 1),
            a % (b | 1),
            a / 10,
            a % 10000000019
        ],
        [a & b, a | b, a ^ b, !a, a << 40, a >> 33, a << (b as u32 % 64), a.min(b), a.max(b)],
        [a < b, a <= b, a == b, a != b, a > 0xffff_ffff],
    ));
    same!(Int64, pairs(&SIGNED), |a: i64, b: i64| (
        [a.wrapping_mul(b), a / (b | 1), a % (b | 1), -a, a.abs(), a.signum(), a >> 35, a.rem_euclid(b | 1)],
        [a.clamp(-5_000_000_000, 9), if a < b { i64::MIN } else { -3 }],
        match a {
            -1 => 1,
            0x1234_5678_9abc => 2,
            1..=9 => 3,
            _ => 4,
        },
    ));
}

#[test]
fn a_hash_from_the_literature() {
    // SplitMix64.
    same!(Int64, UNSIGNED, |seed: u64| {
        let mut z = seed.wrapping_add(0x9e3779b97f4a7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d049bb133111eb_u64);
        z ^ (z >> 31)
    });
}

#[test]
fn casts_extend_and_cut_as_in_rust() {
    same!(Int64, [0, -1, i32::MIN, 77], |a: i32| (
        a as i64,
        a as u64,
        a as u32 as i64,
        u64::from(a as u32),
        (a < 0) as u64
    ));
    assert_eq!(shader!(|x: f32| x * 10_000_000_000).eval(2.0).unwrap(), 2e10);
    same!(Int64, SIGNED, |a: i64| (
        a as u64,
        a as i32,
        a as u32,
        a as u64 as i32,
        (a >> 24 << 24 >> 40) as f32
    ));
    same!(Int64, [0.0_f32, -2.5, 1e12, -1e15], |x: f32| (
        x as i64,
        x as u64,
        -7 as i64 as u64,
        5_000_000_000 as u64
    ));
}

#[test]
fn vectors_are_glams() {
    same!(Int64, pairs(&SIGNED[..5]), |a: i64, b: i64| {
        let mut v = i64vec3(a, b, 5) * 3 + I64Vec3::splat(b);
        v.y -= 1;
        v[(a & 1) as usize] ^= 1 << 40;
        let low = U64Vec2::new(a as u64, b as u64) >> 60_u32;
        (
            v,
            v.truncate().extend(a).min(I64Vec3::ONE),
            v.dot(I64Vec3::NEG_ONE),
            v.as_ivec3().as_u64vec3(),
            low,
            v.cmplt(I64Vec3::ZERO),
        )
    });
    assert_eq!(
        shader!(|v: U64Vec3| v.zxx).eval(u64vec3(1 << 40, 2, 3)).unwrap(),
        u64vec3(3, 1 << 40, 1 << 40)
    );
}

#[test]
fn what_rust_panics_on_follows_wgsl() {
    let edges =
        shader!(|a: i64, n: u32| [a / (n as i64 - 70), a % (n as i64 - 70), a << n, a / 0, a << 64, a / -1]);
    let (input, expected) = ((i64::MIN + 1, 70), [i64::MIN + 1, 0, 64, i64::MIN + 1, i64::MIN + 1, i64::MAX]);
    assert_eq!(edges.eval(input).unwrap(), expected);
    with(Feature::Int64, |gpu| gpu.map(&edges, &[input]).map(|found| assert_eq!(found, [expected])));

    let (checked, divide) = (Cpu::new().checked(), shader!(|a: u64, b: u64| a / b));
    assert_eq!(checked.eval(&divide, (1 << 40, 1 << 32)).unwrap(), 256);
    refusal(checked.eval(&divide, (1 << 40, 0)), "`1099511627776 / 0` divides by zero");
}

shader! {
    #[derive(Debug, PartialEq)]
    struct Record { wide: U64Vec3, flag: bool, ids: [i64; 2], small: u32 }
}

#[test]
fn uniforms_and_buffers_hold_them() {
    let record = Record { wide: u64vec3(1 << 50, 2, u64::MAX), flag: true, ids: [-4, 1 << 33], small: 6 };
    let (first, uniform, buffer) = (Uniform::new(9_u32), Uniform::new(record), Buffer::new(&[record; 2]));
    let copy = shader!(|| (first, uniform, buffer[1]));
    assert_eq!(copy.eval(()).unwrap(), (9, record, record));
    with(Feature::Int64, |gpu| gpu.map(&copy, &[()]).map(|found| assert_eq!(found, [(9, record, record)])));
}

#[test]
fn what_they_cannot_do_is_an_error() {
    refusal(
        RenderProgram::depth_only(&shader!(|| (vec4(1.0), 1_u64))).wgsl(),
        "cannot enter or leave a stage",
    );
    refusal(shader!(|x: u64| bitcast::<f32>(x)).wgsl(), "differ in their number of bits");
}

#[test]
fn iterators_and_options_hold_them() {
    same!(Int64, UNSIGNED, |a: u64| {
        let found = if a > 5 { Some(a) } else { None };
        ((1..4_u32).map(|i| (a >> 44) + i as u64).product::<u64>(), found, found.unwrap_or(1 << 40))
    });
}

#[test]
fn sixty_four_bits_rotate() {
    let inputs = [0, 1, 31, 32, 63, 64, 65].map(|count| (0x8123_4567_89ab_cdef_u64, count));
    same!(Int64, inputs, |n: u64, count: u32| (n.rotate_left(count), n.rotate_right(count)));
}
