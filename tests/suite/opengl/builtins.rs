//! Operations that GLSL leaves undefined, and builtins that GLSL ES 3.00 lacks, against plain Rust.

use super::*;

const WORDS: [u32; 16] = [
    0,
    1,
    2,
    7,
    31,
    32,
    0x00ff_ffff,
    0x01ff_ffff,
    0x1234_5678,
    0x7fff_ffff,
    0x8000_0000,
    0x8000_0001,
    0xc0de_8000,
    0xffff_fff9,
    0xffff_fffe,
    0xffff_ffff,
];

/// Checks `shader` on every pair of [`WORDS`].
#[track_caller]
fn check(shader: &Shader<fn(u32, u32) -> UVec4>, expected: impl Fn(u32, u32) -> [u32; 4]) {
    let words = Uniform::new(WORDS);
    let halves =
        shader!(|i: u32| ((shader(words[i / 32], words[i / 2 % 16]) >> (i % 2 * 16)) & 0xffff) as Vec4);
    let halves = each(512, &halves).unwrap();
    for (i, halves) in halves.chunks(2).enumerate() {
        let (a, b) = (WORDS[i / 16], WORDS[i % 16]);
        assert_eq!(
            (halves[0].as_uvec4() | halves[1].as_uvec4() << 16_u32).to_array(),
            expected(a, b),
            "{a:#x}, {b:#x}"
        );
    }
}

#[test]
fn division_has_wgsls_result() {
    let shader = shader!(|a: u32, b: u32| uvec4(
        a / b,
        a % b,
        (a as i32 / b as i32) as u32,
        (a as i32 % b as i32) as u32
    ));
    check(&shader, |a, b| {
        let (x, y) = (a as i32, b as i32);
        let signed = [x.checked_div(y).unwrap_or(x), x.checked_rem(y).unwrap_or(0)];
        [a.checked_div(b).unwrap_or(a), a.checked_rem(b).unwrap_or(0), signed[0] as u32, signed[1] as u32]
    });
    let vectors = shader!(|a: u32, b: u32| {
        let x = ivec2(a as i32, -7);
        ivec4(x % ivec2(3, b as i32), x / b as i32) as UVec4
    });
    check(&vectors, |a, b| {
        let (x, y) = (a as i32, b as i32);
        [
            x % 3,
            (-7_i32).checked_rem(y).unwrap_or(0),
            x.checked_div(y).unwrap_or(x),
            (-7_i32).checked_div(y).unwrap_or(-7),
        ]
        .map(|x| x as u32)
    });
}

#[test]
fn casts_and_indices_stay_in_range() {
    let shader = shader!(|a: u32, b: u32| {
        let mut lanes = ivec3(4, 5, 6);
        lanes[b] = 9;
        let x = (a as i32 >> 8) as f32;
        uvec4(x as u32, (x * 1e9) as i32 as u32 >> 8, [1_u32, 2, 3][a], dot(lanes, ivec3(100, 10, 1)) as u32)
    });
    check(&shader, |a, b| {
        let x = (a as i32 >> 8) as f32;
        [x as u32, (x * 1e9) as i32 as u32 >> 8, a.min(2) + 1, [956, 496, 459][b.min(2) as usize]]
    });
}

#[test]
fn bits_are_counted_and_found() {
    let top = |x: u32| 31_u32.wrapping_sub(x.leading_zeros());
    let low = |x: u32| if x == 0 { u32::MAX } else { x.trailing_zeros() };
    let counts = shader!(|a: u32, b: u32| {
        uvec4(count_one_bits(a), count_leading_zeros(a), count_trailing_zeros(b), reverse_bits(a ^ b))
    });
    let expected =
        |a: u32, b: u32| [a.count_ones(), a.leading_zeros(), b.trailing_zeros(), (a ^ b).reverse_bits()];
    check(&counts, expected);
    let signed = shader!(|a: u32, b: u32| {
        let v = uvec3(a, b, a ^ b) as IVec3;
        ivec4(count_one_bits(v).x, count_leading_zeros(v).x, count_trailing_zeros(v).y, reverse_bits(v).z)
            as UVec4
    });
    check(&signed, expected);
    let ends = shader!(|a: u32, b: u32| {
        let (v, x) = (uvec2(a, b), a as i32);
        uvec4(
            first_leading_bit(v).y,
            first_trailing_bit(v).y,
            first_leading_bit(x) as u32,
            first_trailing_bit(x) as u32,
        )
    });
    check(&ends, |a, b| [top(b), low(b), top(if (a as i32) < 0 { !a } else { a }), low(a)]);
}

#[test]
fn bit_fields_are_cut_to_fit() {
    let shader = shader!(|a: u32, b: u32| {
        let word = 0x9d2c_5681_u32;
        let signed = extract_bits(ivec2(1, word as i32), a, b).y as u32;
        uvec4(
            extract_bits(word, a, b),
            signed,
            insert_bits(uvec2(word), uvec2(!word), a, b).x,
            insert_bits(-1, 0, a, b) as u32,
        )
    });
    check(&shader, |a, b| {
        let (word, offset) = (0x9d2c_5681_u64, a.min(32));
        let count = b.min(32 - offset);
        let (field, mask) = (word >> offset & ((1 << count) - 1), ((1 << count) - 1) << offset);
        let is_negative = count > 0 && field >> (count - 1) == 1;
        [
            field,
            if is_negative { field | u64::MAX << count } else { field },
            word & !mask | !word << offset & mask,
            !mask,
        ]
        .map(|x| x as u32)
    });
}

#[test]
fn bytes_are_packed() {
    let dots = shader!(|a: u32, b: u32| {
        uvec4(
            dot4u8_packed(a, b),
            dot4i8_packed(a, b) as u32,
            unpack4xu8(a)[b % 4],
            unpack4xi8(a)[b % 4] as u32,
        )
    });
    check(&dots, |a, b| {
        let pairs = || a.to_le_bytes().into_iter().zip(b.to_le_bytes());
        let signed: i32 = pairs().map(|(x, y)| i32::from(x as i8) * i32::from(y as i8)).sum();
        let byte = a.to_le_bytes()[b as usize % 4];
        [
            pairs().map(|(x, y)| u32::from(x) * u32::from(y)).sum(),
            signed as u32,
            byte.into(),
            byte as i8 as u32,
        ]
    });
    let norms = shader!(|a: u32, b: u32| {
        let beyond = (unpack4xi8(b) as Vec4) * 2.0;
        uvec4(
            pack4x8unorm(unpack4x8unorm(a)),
            pack4x8snorm(unpack4x8snorm(a)),
            pack4x8unorm(beyond),
            pack4x8snorm(beyond),
        )
    });
    check(&norms, |a, b| {
        let each =
            |word: u32, map: fn(i8) -> i8| u32::from_le_bytes(word.to_le_bytes().map(|x| map(x as i8) as u8));
        [a, each(a, |x| x.max(-127)), each(b, |x| -i8::from(x > 0)), each(b, |x| 127 * x.signum())]
    });
}

#[test]
fn floats_are_split_and_scaled() {
    let shader = shader!(|a: u32, b: u32| {
        let (x, by) = ((a as i32 >> 8) as f32 / 1024.0, (b % 200) as i32 - 100);
        let (fraction, exponent) = frexp(vec2(x, 1.0));
        uvec4(
            bitcast::<u32>(fraction.x),
            exponent.x as u32,
            bitcast::<u32>(ldexp(x, by)),
            bitcast::<u32>(ldexp(vec2(0.25), ivec2(by + 28)).y),
        )
    });
    check(&shader, |a, b| {
        let (x, by) = (f64::from(a as i32 >> 8) / 1024.0, (b % 200) as i32 - 100);
        let exponent = if x == 0.0 { 0 } else { x.abs().log2().floor() as i32 + 1 };
        let bits = |x: f64, by| ((x * 2_f64.powi(by)) as f32).to_bits();
        [bits(x, -exponent), exponent as u32, bits(x, by), bits(0.25, by + 28)]
    });
}

#[test]
fn components_are_selected() {
    let shader = shader!(|a: u32, b: u32| {
        let less = uvec2(a, b).cmplt(uvec2(b, a));
        uvec4(select(uvec2(a), uvec2(b), less), select(bvec2(true, false), bvec2(false, true), less) as UVec2)
    });
    check(&shader, |a, b| [a.max(b), a.min(b), (a >= b).into(), (b < a).into()]);
}

/// Neighbours leave the loop in different turns, each just after a change.
#[test]
fn a_value_leaves_a_loop_as_it_was() {
    let shader = shader!(|a: u32, b: u32| {
        let (power, wrapped) = (a % 8).overflowing_pow(b);
        uvec4(power, wrapped as u32, 0, 0)
    });
    check(&shader, |a, b| {
        let (power, wrapped) = (a % 8).overflowing_pow(b);
        [power, wrapped.into(), 0, 0]
    });
}

#[test]
fn a_wide_match_reaches_every_arm() -> Result<()> {
    macro_rules! wide {
        ($($case:literal)*) => {
            shader!(|n: u32| {
                let mut sum = 0_u32;
                for turn in 1..4_u32 {
                    match n {
                        $($case => sum += turn * $case,)*
                        _ => {
                            if turn == 2 { continue; }
                            sum += 1_000;
                        }
                    }
                    sum += 1;
                }
                vec4(sum as f32)
            })
        };
    }
    let shader = wide!(
        0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35
        36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68
        69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96 97 98 99
    );
    let expected = (0..102).map(|n| Vec4::splat(if n < 100 { 6 * n + 3 } else { 2_002 } as f32));
    assert_eq!(each(102, &shader)?, Vec::from_iter(expected));
    Ok(())
}
