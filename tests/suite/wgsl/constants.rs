//! Constants arrive bit for bit, and an operation on them does what it does on any other value.

use super::*;

#[test]
fn floats_arrive_exactly() {
    let hard =
        [7.038_531e-26, f32::MAX, f32::MIN, f32::MIN_POSITIVE, 1e-45, -0.0, f32::INFINITY, f32::NEG_INFINITY];
    let mut random = fastrand::Rng::with_seed(1);
    let floats: [f32; 100] = std::array::from_fn(|position| match position {
        0..8 => hard[position],
        8..60 => random.i32(-1_200_000..1_200_000) as f32 / 1e4,
        _ => f32::from_bits(random.u32(..0x7f80_0000) | random.u32(..2) << 31),
    });
    let table = shader!(|i: u32| floats[i].to_bits());
    gives(&table, &Vec::from_iter((0..).zip(floats.map(f32::to_bits))));
    // Tint reads the shortest forms of these two as other numbers.
    has(&table.wgsl().unwrap(), &["7.038530691851209e-26f", "3.4028234663852886e38f"]);
    gives(
        &shader!(|_: u32| (f32::NAN.is_nan(), vec2(1.0, -0.0).to_bits())),
        &[(0, (true, uvec2(0x3f80_0000, 1 << 31)))],
    );
}

#[test]
fn integers_arrive_exactly() {
    let ends = shader!(|x: i32| {
        let is_least = match x {
            i32::MIN => true,
            1 => false,
            _ => false,
        };
        ([i32::MIN, i32::MAX, -1], [3_000_000_000_u32, u32::MAX], is_least, [[x, 2], [3, 4]])
    });
    let expected = ([i32::MIN, i32::MAX, -1], [3_000_000_000, u32::MAX], true, [[i32::MIN, 2], [3, 4]]);
    gives(&ends, &[(i32::MIN, expected)]);
}

#[test]
fn literals_compute_at_their_own_precision() {
    gives(&shader!(|_: u32| (16_777_216.0 + 1.0 + 1.0, 1 / 2)), &[(0, (16_777_216.0, 0))]);
}

#[test]
fn integer_faults_give_what_they_give_at_run_time() {
    let (zero, wide, least) = (0_i32, 33_u32, i32::MIN);
    let faults = shader!(|x: i32| {
        let named = 0;
        let far = 32_u32;
        let mut quotient = x;
        quotient /= zero;
        [
            x / zero,
            x % zero,
            x / named,
            7 / zero,
            x / (1 - 1),
            quotient,
            (ivec2(x) / ivec2(x, named)).y,
            x << wide,
            x >> far,
            (ivec2(x) << uvec2(1, 40)).y,
            1 << 31_u32,
            (u32::MAX << 4_u32) as i32,
            least / -1,
            least % -1,
            -least,
            abs(least),
            i32::MAX + 1,
            (-1 as u32) as i32,
            3e10 as i32,
            if false { 1 / zero } else { 5 },
            (false && 1 / zero > 0) as i32,
        ]
    });
    let expected = [
        7,
        0,
        7,
        7,
        7,
        7,
        7,
        14,
        7,
        7 << 8,
        least,
        -16,
        least,
        0,
        least,
        least,
        least,
        -1,
        2_147_483_520,
        5,
        0,
    ];
    gives(&faults, &[(7, expected)]);
}

#[test]
fn an_index_out_of_range_gives_an_element_or_zero() {
    let cells = Buffer::new(&[4_i32, 4]);
    let beyond = shader!(|x: i32| {
        let (past, before) = (3, -1);
        let mut row = [x, x, x];
        row[past] = x;
        [
            row[past],
            row[before],
            [x, x][past + 1],
            ivec2(x)[past],
            mat2(4.0, 4.0, 4.0, 4.0)[past].x as i32,
            cells[before],
        ]
    });
    for got in [beyond.eval(4).unwrap(), gpu().map(&beyond, &[4]).unwrap()[0]] {
        assert!(got.iter().all(|element| [0, 4].contains(element)), "{got:?}");
    }
}

#[test]
fn float_faults_give_what_they_give_at_run_time() {
    macro_rules! faults {
        ($zero:ident: $($fault:tt)*) => {{
            let constant = shader!(|x: f32| { let $zero = 0.0; [$($fault)*] });
            let literal = { let $zero = 0.0_f32; shader!(|x: f32| [$($fault)*]) };
            [constant, literal]
        }};
    }
    #[allow(unused_variables)]
    let infinite =
        faults!(zero: 1.0 / zero, 3e38 * (zero + 10.0), exp(zero + 100.0), -log(zero), inverse_sqrt(zero));
    for shader in infinite {
        gives(&shader, &[(1.0, [f32::INFINITY; 5])]);
    }
    // WGSL leaves these results open, so they need only compile and run.
    let open = shader!(|x: f32| [
        0.0 / 0.0,
        1.0 % 0.0,
        length(vec2(3e38)),
        length(vec2(3e38, 1.0).xx),
        sqrt(-1.0),
        log(-1.0),
        acos(2.0),
        acosh(0.0),
        atanh(1.0),
        normalize(vec2(0.0)).x,
        pow(-2.0, 0.5),
        pow(-2.0, 2.0),
        pow(0.0, 0.0),
        smoothstep(1.0, 1.0, x),
        ldexp(x, 200),
        quantize_to_f16(1e6),
        pack2x16float(vec2(1e6)) as f32,
        bitcast::<f32>(0x7fc0_0000_u32),
        bitcast::<f32>(0x7f80_0000_u32),
        x / 0.0,
        atan2(0.0, 0.0),
        8.0,
    ]);
    assert_eq!(gpu().map(&open, &[1.0]).unwrap()[0][21], 8.0);
}

#[test]
fn bounds_and_bit_ranges_may_be_crossed() {
    let crossed = shader!(|x: u32| {
        [clamp(x, 5, 2), clamp(x as i32, 1, -1) as u32, extract_bits(x, 28, 8), insert_bits(0, x, 30, 8)]
    });
    gives(&crossed, &[(0xf000_0003, [2, u32::MAX, 15, 3 << 30])]);
    let reversed = shader!(|x: f32| clamp(x, 1.0, 0.0));
    assert!((0.0..=1.0).contains(&gpu().map(&reversed, &[0.5]).unwrap()[0]));
}

#[test]
fn constant_vectors_survive_nagas_evaluator() {
    let nested = shader!(|_: u32| {
        let none = Vec3::ZERO;
        (
            vec4(Vec2::ZERO, 5.0, 6.0).y,
            vec4(none, 1.0),
            vec4(Vec3::ZERO, 1.0).yyy,
            select(vec3(vec2(1.0, 2.0) * 1.0, 3.0), vec3(4.0), true),
            vec4(vec2(1.0, 2.0) + 1.0, vec2(3.0).yx).z,
        )
    });
    gives(&nested, &[(0, (0.0, Vec4::W, Vec3::ZERO, Vec3::splat(4.0), 3.0))]);
}

#[test]
fn harmless_constant_arithmetic_stays_in_plain_sight() {
    const COUNT: u32 = 4;
    let wgsl = shader!(|x: f32, row: [f32; 4]| {
        row[COUNT - 1] * (2.0 * 1.5 / 4.0) + sqrt(2.0) * clamp(x, 0.0, 1.0) + normalize(vec2(0.0, 2.0)).y
    });
    has(
        &wgsl.wgsl().unwrap(),
        &["row[COUNT - 1u] * (2.0f * 1.5f / 4.0f) + sqrt(2.0f) * clamp(x, 0.0f, 1.0f)"],
    );
}
