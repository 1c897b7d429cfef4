//! Valid WGSL that some compiler gets wrong or refuses, and what Rust spells alike but means otherwise.

use super::*;

shader! {
    #[derive(Debug, PartialEq)]
    struct Pair { a: i32, b: i32 }

    fn bump(x: &mut i32) -> i32 { *x += 10; *x }

    fn exchange(a: &mut i32, b: &mut i32) { let old = *a; *a = *b; *b = old; }

    fn double(column: &mut Vec2) { *column *= 2.0; }

    fn kept_or_discarded(x: f32) -> f32 {
        if x > 0.5 { return x; }
        discard();
        0.0
    }
}

#[test]
fn a_variable_in_a_loop_starts_afresh() {
    let count = shader!(|n: i32| {
        let mut total = 0;
        for _ in 0..n {
            let mut fresh = [0; 2];
            let mut plain = 0;
            fresh[1] += 1;
            plain += 1;
            total += fresh[1] + plain;
        }
        total
    });
    gives(&count, &[(3, 6)]);
}

#[test]
fn parts_of_variables_can_be_lent() {
    let lend = shader!(|i: u32| {
        let mut pair = Pair { a: 1, b: 2 };
        let mut row = [1, 2, 3];
        let mut matrix = mat2(1.0, 2.0, 3.0, 4.0);
        exchange(&mut pair.a, &mut pair.b);
        bump(&mut row[i]);
        double(&mut matrix[1]);
        (pair, row, matrix[1])
    });
    gives(&lend, &[(2, (Pair { a: 2, b: 1 }, [1, 2, 13], vec2(6.0, 8.0)))]);
}

#[test]
fn reads_and_calls_keep_their_order() {
    let ordered = shader!(|start: i32| {
        let mut x = start;
        let before = x + bump(&mut x);
        let after = bump(&mut x) + x;
        let both = bump(&mut x) - bump(&mut x);
        x += bump(&mut x);
        let eager = select(bump(&mut x), 0, start > 0) + (((start < 0) & (bump(&mut x) > 0)) as i32);
        let stale = x + {
            x = 1000;
            1
        };
        [before, after, both, eager, stale, x]
    });
    gives(&ordered, &[(1, [1 + 11, 21 + 21, 31 - 41, 0, 51 + 51 + 20 + 1, 1000])]);
}

#[test]
fn a_read_of_a_buffer_stays_before_a_write() {
    let cells = Buffer::new(&[5_u32, 6]);
    let swap = shader!(|_: u32| cells[0] * 100 + {
        cells[0] = cells[1];
        cells[0]
    });
    assert_eq!(gpu().map(&swap, &[0]).unwrap(), [506]);
}

#[test]
#[allow(clippy::precedence, clippy::nonminimal_bool, double_negations, reason = "that is the point")]
fn operators_group_as_in_rust() {
    macro_rules! both {
        (|$a:ident, $b:ident, $c:ident| $($body:tt)*) => {{
            let rust = |($a, $b, $c): (i32, i32, i32)| $($body)*;
            let cases = [(5, 3, 2), (1, 2, 3), (6, 1, 1), (0, 4, 7)].map(|input| (input, rust(input)));
            gives(&shader!(|$a: i32, $b: i32, $c: i32| $($body)*), &cases);
        }};
    }
    both!(|a, b, c| [
        a & b | c,
        a ^ b & c,
        a & b + c,
        a << b + c,
        a << b << c,
        a >> b & c,
        a | b | c,
        a | (b ^ c),
        a - (b - c),
        a - b - c,
        a / (b * c),
        a * (b % c),
        a * -b,
        a - -b,
        --a,
        -(a + b),
        !a,
        !(a & b),
        !-a,
        a - -1,
    ]);
    both!(|a, b, c| [
        a > b && b > c || a == 0,
        a > b && (b > c || a == 0),
        a < b || c > a,
        (a < b) == (b < c),
        (a < b) ^ (b < c),
        a < b,
        c > a,
        a < b >> c,
        (a < b) & (c > a),
        !(a < b),
        a & 1 == 1,
    ]);
}

#[test]
fn a_quotient_by_a_pointer_opens_no_comment() {
    shader! { fn share(x: f32, by: &mut f32) -> f32 { *by += 1.0; x / *by } }
    gives(
        &shader!(|x: f32| {
            let mut by = 1.0;
            share(x, &mut by)
        }),
        &[(6.0, 3.0)],
    );
}

#[test]
fn swizzles_are_assigned_by_component() {
    let shuffle = shader!(|mut v: Vec3| {
        v.xy = v.yx;
        v.zx += v.xz;
        v
    });
    gives(&shuffle, &[(vec3(1.0, 2.0, 4.0), vec3(6.0, 1.0, 6.0))]);
}

#[test]
fn what_wgsl_lacks_is_made_up_for() {
    let lacking = shader!(|m: Mat2, u: UVec2, s: f32| {
        (-m, m / s, !u, max(vec2(1.0, 9.0), s), u << 1, u >> (s as i32), (u > 1) ^ (u > 2), s.xx, any(u == 3))
    });
    let m = Mat2::from_cols_array(&[2.0, 4.0, 6.0, 8.0]);
    let u = uvec2(2, 12);
    let expected =
        (-m, m / 2.0, !u, vec2(2.0, 9.0), u << 1_u32, u >> 2_u32, bvec2(true, false), vec2(2.0, 2.0), false);
    gives(&lacking, &[((m, u, 2.0), expected)]);
}

#[test]
fn builtins_and_arithmetic_have_wgsls_meaning() {
    let floats = shader!(|x: f32| [round(x), round(x - 2.0), fract(-x / 10.0), sign(x - 2.5), x % -2.0]);
    gives(&floats, &[(2.5, [2.0, 0.0, 0.75, 0.0, 0.5])]);
    let casts = shader!(|x: f32| (x as u32, x as i32, -x as u32));
    gives(&casts, &[(1e20, (4_294_967_040, 2_147_483_520, 0))]);
    let integers = shader!(|a: i32, b: i32| [a / b, a % b, 1 << (b + 33)]);
    gives(&integers, &[((7, 0), [7, 0, 2]), ((i32::MIN, -1), [i32::MIN, 0, 1]), ((-7, 2), [-3, -1, 8])]);
}

#[test]
fn loops_without_a_way_out_compile() {
    let cells = Buffer::new(&[0_u32]);
    let spin = shader!(|| -> () {
        loop {
            cells[0] += 1;
        }
    });
    let inner_break = shader!(|n: i32| -> i32 {
        loop {
            'arm: {
                if n > 0 {
                    break 'arm;
                }
                cells[0] += 1;
            }
        }
    });
    let discards = shader!(|| -> () {
        loop {
            discard();
        }
    });
    for wgsl in [spin.wgsl(), inner_break.wgsl(), discards.wgsl()] {
        has(&wgsl.unwrap(), &["while true {"]);
    }
}

#[test]
fn code_after_the_last_return_is_dropped() {
    #[allow(unreachable_code, unused_assignments, unused_mut)]
    let early = shader!(|mut x: i32| {
        loop {
            if x > 9 {
                return x;
            }
            x *= 2;
        }
        x += 1;
        return x;
    });
    gives(&early, &[(3, 12)]);
}

#[test]
fn a_function_with_a_result_can_discard() {
    let image = gpu().render(&shader!(|uv: Vec2| vec4(kept_or_discarded(uv.x) + 1.0)), 2, 1).unwrap();
    assert_eq!([image.pixel(0, 0), image.pixel(1, 0)], [Vec4::ZERO, Vec4::splat(1.75)]);
}

#[test]
fn jumps_pass_through_loops_and_switches() {
    macro_rules! both {
        (|$n:ident| $($body:tt)*) => {
            let rust = |$n: i32| $($body)*;
            gives(&shader!(|$n: i32| $($body)*), &Vec::from_iter((0..24).map(|n| (n, rust(n)))));
        };
    }
    both!(|n| {
        let mut trail = 0;
        'outer: for i in 0..3 {
            'middle: for j in 0..3 {
                for k in 0..2 {
                    match (n + i * 5 + j * 3 + k * 7) % 12 {
                        0 => break 'outer,
                        1 => continue 'outer,
                        2 => break 'middle,
                        3 => continue 'middle,
                        4 => break,
                        5 => continue,
                        _ => trail += 1,
                    }
                    trail = trail * 3 % 1009;
                }
                trail += 100;
            }
            trail += 10_000;
        }
        trail
    });
}

#[test]
fn samples_where_pixels_may_diverge_get_tints_directive() {
    let photo = photo();
    shader! { fn slope(x: f32) -> f32 { dpdx(x) } }
    let divergent = [
        shader!(|uv: Vec2| vec4((uv.x > 0.5 && photo.sample(uv).r > 0.5) as u32 as f32)),
        shader!(|uv: Vec2| if uv.x > 0.5 { photo.sample(uv) } else { Vec4::ZERO }),
        shader!(|uv: Vec2| {
            if uv.x > 0.5 {
                return Vec4::ZERO;
            }
            vec4(slope(uv.x))
        }),
        shader!(|uv: Vec2| if uv.x > 0.5 {
            Vec4::ZERO
        } else if fwidth(uv.y) > 0.1 {
            Vec4::X
        } else {
            Vec4::Y
        }),
        shader!(|mut uv: Vec2| {
            while photo.sample(uv).r > uv.x {
                uv.x += 0.1;
            }
            uv.xyxy
        }),
    ];
    for shader in divergent {
        has(
            &RenderProgram::fullscreen(&shader).wgsl().unwrap(),
            &["diagnostic(off, derivative_uniformity);"],
        );
    }
    let uniform = [
        shader!(|uv: Vec2| vec4(((uv.x > 0.5) & (photo.sample(uv).r > 0.5)) as u32 as f32)),
        shader!(|uv: Vec2| photo.sample(uv) * if uv.x > 0.5 { return Vec4::ZERO } else { 2.0 }),
        shader!(|uv: Vec2| if uv.x > 0.5 { photo.sample_level(uv, 0.0) } else { Vec4::ZERO }),
    ];
    for shader in uniform {
        lacks(&RenderProgram::fullscreen(&shader).wgsl().unwrap(), &["diagnostic"]);
    }
}
