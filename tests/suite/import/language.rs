//! Each construct of WGSL means what its specification says, on the CPU and on the GPU.

use super::*;

#[track_caller]
fn means(text: &str, cases: &[(f32, f32)]) {
    gives(&function_f(Language::Wgsl, text).unwrap(), cases);
}

#[test]
fn loops_run_their_continuing_block() {
    let text = "
        fn f(x: f32) -> f32 {
            var sum = 0.0;
            for (var i = 0; i < 6; i++) {
                var fresh: f32;
                fresh += 1;
                switch i { case 1, 3: { continue; } case 4: { break; } default: { sum += x; } }
                sum += fresh * 100;
            }
            var n = 0;
            loop {
                let step = n + 1;
                if n == 1 { continue; }
                sum += 1000;
                continuing {
                    for (var k = 0; k < 2; k++) { sum += 10000; }
                    n = step;
                    break if n == 3;
                }
            }
            var carried = 0;
            loop { carried++; if carried == 3 { return sum; } }
            return 0;
        }";
    means(text, &[(1.0, 62_403.0), (2.0, 62_406.0)]);
}

#[test]
fn a_switch_takes_one_case() {
    let text = "
        const TWO = 2u;
        fn f(x: f32) -> f32 {
            switch u32(x) { case 0u, default, 5u: { return 10; } case 1u: {} case TWO, 3u: { return 30; } }
            switch i32(-x) { default: { if x > 5 { break; } return 20; } }
            return 40;
        }";
    means(text, &[(0.0, 10.0), (1.0, 20.0), (2.0, 30.0), (3.0, 30.0), (5.0, 10.0), (9.0, 10.0)]);
}

#[test]
fn operands_go_in_order_and_logic_stops_early() {
    let text = "
        var<private> log = 0.0;
        fn note(digit: f32) -> bool { log = log * 10 + digit; return digit > 2; }
        fn next(n: ptr<function, i32>) -> i32 { *n += 1; return *n; }
        fn f(x: f32) -> f32 {
            if note(x) && note(1) || note(4) { _ = note(5) | note(6); }
            var n = 0;
            var a = array(0, 0, 0);
            a[next(&n)] = next(&n);
            let before = log;
            log = 0;
            return before * 10 + f32(a[1]);
        }";
    means(text, &[(2.0, 24_562.0), (3.0, 314_562.0)]);
}

#[test]
fn pointers_reach_parts_and_private_variables() {
    let text = "
        struct S { a: array<f32, 3>, m: mat2x2f }
        var<private> s: S;
        fn twice(p: ptr<function, f32>) { *p *= 2; }
        fn both(p: ptr<function, f32>, q: ptr<function, f32>) -> f32 { return *p + *q; }
        fn bump(p: ptr<private, f32>) -> f32 { *p += 1; return s.a[1]; }
        fn f(x: f32) -> f32 {
            var local = S(array(1, 2, 3), mat2x2(4, 5, 6, 7));
            let element = &local.a[i32(x)];
            twice(element);
            local.m[1][i32(x)] = *element;
            s = local;
            let seen = bump(&s.a[i32(x)]);
            return seen * 100 + both(&local.a[0], element) * 10 + s.m[1].y;
        }";
    means(text, &[(1.0, 554.0), (0.0, 247.0)]);
}

#[test]
fn builtins_that_give_structs_or_have_no_operation_of_ours() {
    let text = "
        enable subgroups;
        requires readonly_and_readwrite_storage_textures;
        diagnostic(off, derivative_uniformity);
        const TABLE = array(vec2(1.0, 2), vec2(3, 4));
        const_assert TABLE[1].y == 4;
        alias Pair = vec2<f32>;
        @must_use fn f(x: f32) -> f32 {
            const_assert 1 < 2;
            let parts = modf(Pair(x, -x));
            let bits = frexp(x);
            let rounded = round(x) + fract(-x) + sign(0.0 * x) + f32(i32(-x) % 2);
            let zeros = vec4f(vec2f(), 5, 6).y + vec4f(vec3<f32>(), 1)[i32(x)];
            return parts.fract.y + parts.whole.x * 10 + bits.fract * f32(bits.exp) * 100 + rounded + zeros + TABLE[i32(x) - 1].x;
        }";
    means(text, &[(2.5, -0.5 + 20.0 + 125.0 + 2.5 + 3.0)]);
}

#[test]
fn private_variables_last_for_an_invocation() {
    const RANDOM: &str = "
        struct State { count: u32, step: u32 }
        var<private> state = State(100, 1);
        fn seed(first: State) { state = first; }
        fn next() -> u32 { state.count += state.step; return state.count; }";
    shader! {
        struct Seed { count: u32, step: u32 }
        #[wgsl(RANDOM)] fn seed(first: Seed);
        #[wgsl(RANDOM)] fn next() -> u32;
        fn twice() -> u32 { next(); next() }
    }
    let other = shader!(|| next());
    let all = shader!(|step: u32| {
        let unseeded = [next(), twice()];
        if step > 0 {
            seed(Seed { count: 0, step });
        }
        (unseeded, other(), other(), next())
    });
    gives(&all, &[(0, ([101, 103], 104, 105, 106)), (5, ([101, 103], 5, 10, 15))]);
    // Each call from Rust is an invocation.
    assert_eq!([next(), next()], [101, 101]);
}

#[test]
fn textures_are_read_in_every_way() {
    const SOURCE: &str = "
        fn reads(map: texture_2d<f32>, s: sampler, u: f32) -> array<vec4f, 4> {
            let size = vec4f(vec2f(textureDimensions(map, 0)), f32(textureNumLevels(map)), 0);
            let moved = textureSampleGrad(map, s, vec2(u, 0.5), vec2f(0), vec2f(0), vec2(1, 0));
            return array(textureLoad(map, vec2(1, 0), 0) + size, moved, textureGather(1, map, s, vec2(0.5, 0.5)),
                textureSampleBaseClampToEdge(map, s, vec2(-u, 0.5)));
        }";
    shader! { #[wgsl(SOURCE)] fn reads(map: &Texture2d, u: f32) -> [Vec4; 4]; }
    let map = photo().with_sampler(Sampler::NEAREST.wrap(Wrap::Repeat));
    let (red, green) = (vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 1.0, 0.0, 1.0));
    let levels = map.level_count() as f32;
    let expected = [green + vec4(2.0, 1.0, levels, 0.0), green, vec4(0.0, 1.0, 1.0, 0.0), red];
    gives(&shader!(|u: f32| reads(map, u)), &[(0.25, expected)]);

    let shifted = map.with_transform(&Uniform::new(Mat3::from_translation(vec2(0.5, 0.0))));
    gives(&shader!(|u: f32| reads(shifted, u)[1]), &[(0.25, red)]);
}

#[test]
fn a_mistake_names_its_line() {
    let wrong =
        |text, words, line| assert_eq!(refuses(Language::Wgsl, text, words, line).kind(), ErrorKind::Shader);
    wrong("fn f(x: f32) -> f32 {\n return x\n}", "expected `;`", 3);
    wrong("fn f(x: f32) -> f32 {\n let y = 1u;\n return x + y; }", "is not valid", 3);
    wrong("fn f(x: f32) -> f32 { return g(x); }\n\nfn g(x: f32) -> f32 { return f(x); }", "cyclic", 3);
    wrong("override k: f32;\nfn f(x: f32) -> f32 {\n return x * k; }", "add the parameter `k: f32`", 3);
    wrong("enable wgpu_f64; fn f(x: f32) -> f32 {\n return f32(f64(x) * 2); }", "cannot be imported", 2);
    wrong("\nfn f(x: vec2f) -> f32 { return 1; }", "`x` is `vec2<f32>` in the WGSL", 2);
}
