//! Checked evaluation, the loop budget, `dbg!` and `assert!`.

use std::sync::{Arc, Mutex};

use tsl_runtime::prelude::*;
use tsl_runtime::{ErrorKind, Signature};

use crate::support::blamed_line;

#[path = "../../../examples/find_nan.rs"]
#[expect(dead_code, reason = "its `main`")]
mod find_nan;

/// Unchecked, the same run must succeed.
#[track_caller]
fn assert_caught<F: Signature>(shader: &Shader<F>, input: F::Input, message: &str, code: &str) {
    assert!(shader.eval(input).is_ok());
    let error = Cpu::new().checked().eval(shader, input).err().expect("nothing was caught");
    assert_eq!((error.kind(), error.message()), (ErrorKind::Eval, message));
    assert!(blamed_line(&error).contains(code), "{error}");
}

#[test]
fn the_first_nan_or_infinity_is_reported_with_its_operands() {
    let shader = shader!(|x: f32, v: Vec2| {
        let root = sqrt(x);
        let unit = normalize(v);
        let ratio = 1.0 / root;
        unit * ratio
    });
    assert_caught(&shader, (-4.0, Vec2::ZERO), "`sqrt(-4.0)` gives NaN", "let root");
    assert_caught(&shader, (4.0, Vec2::ZERO), "`normalize(Vec2(0.0, 0.0))` gives Vec2(NaN, NaN)", "let unit");
    assert_caught(&shader, (0.0, Vec2::ONE), "`1.0 / 0.0` gives inf", "let ratio");
    assert_caught(&shader, (f32::NAN, Vec2::ONE), "`sqrt(NaN)` gives NaN", "let root");
    assert_eq!(Cpu::new().checked().eval(&shader, (4.0, Vec2::X)).unwrap(), vec2(0.5, 0.0));
}

#[test]
fn an_infinity_may_be_passed_on() {
    let nearest = shader!(|best: f32, d: f32| min(best * 2.0, d));
    assert_eq!(Cpu::new().checked().eval(&nearest, (f32::INFINITY, 3.0)).unwrap(), 3.0);
}

#[test]
fn a_check_for_nan_lets_all_else_pass() {
    let shader = shader!(|gap: Vec3, ray: Vec3, n: u32| {
        let steps = ray.recip();
        let reach = gap * steps;
        reach.min_element() + [1.0, 2.0][7 / n]
    });
    let cpu = Cpu::new().checked_for_nan();
    assert_eq!(cpu.eval(&shader, (Vec3::ONE, Vec3::Z, 0)).unwrap(), 3.0);
    let error = cpu.eval(&shader, (Vec3::Z, Vec3::Z, 7)).unwrap_err();
    assert!(
        error.message().contains("gives Vec3(NaN") && blamed_line(&error).contains("let reach"),
        "{error}"
    );
    assert_caught(
        &shader,
        (Vec3::ONE, Vec3::Z, 7),
        "`1.0 / Vec3(0.0, 0.0, 1.0)` gives Vec3(inf, inf, 1.0)",
        "steps",
    );
}

#[test]
fn integer_division_by_zero_is_reported() {
    let shader = shader!(|a: IVec2, b: IVec2, n: u32| {
        let quotient = a / b;
        (quotient, 7 % n)
    });
    let message = "`IVec2(1, 1) / IVec2(2, 0)` divides by zero";
    assert_caught(&shader, (IVec2::ONE, ivec2(2, 0), 1), message, "let quotient");
    assert_caught(&shader, (IVec2::ONE, IVec2::ONE, 0), "`7 % 0` divides by zero", "7 % n");
}

#[test]
fn an_index_out_of_range_is_reported() {
    let heights = Buffer::new(&[1.0_f32, 2.0]);
    let texture = Texture2d::from_linear(&Image::from_fn(2, 3, |_, _| Vec4::ONE).unwrap());
    let shader = shader!(|at: IVec4| {
        let mut table = [1.0, 2.0, 3.0];
        table[at.x] = 4.0;
        let entry = table[at.y];
        let height = heights[at.z];
        entry + height + texture.load(at.ww).x
    });
    assert_caught(
        &shader,
        ivec4(3, 0, 0, 0),
        "index 3 is out of range for `[f32; 3]`, whose length is 3",
        "= 4.0",
    );
    assert_caught(
        &shader,
        ivec4(0, -1, 0, 0),
        "index -1 is out of range for `[f32; 3]`, whose length is 3",
        "let entry",
    );
    let message = "index 2 is out of range for the buffer `heights`, whose length is 2";
    assert_caught(&shader, ivec4(0, 0, 2, 0), message, "let height");
    let message = "texel IVec2(2, 2) at level 0 is out of range for the texture `texture`, whose size is [2, 3, 1] and whose last level is 0";
    assert_caught(&shader, ivec4(0, 0, 0, 2), message, "texture.load");
}

#[test]
fn code_that_a_branch_skips_is_not_checked() {
    let shader = shader!(|x: f32, i: u32| {
        let table = [1.0, 2.0];
        let root = if x >= 0.0 { sqrt(x) } else { 0.0 };
        if i < 2 && table[i] > 1.5 || i != 0 && 6 / i == 2 { root } else { -root }
    });
    let roots = Cpu::new().checked().map(&shader, &[(4.0, 0), (-4.0, 1), (9.0, 3), (1.0, 7)]);
    assert_eq!(roots.unwrap(), [-2.0, 0.0, 3.0, -1.0]);
}

shader! {
    fn falloff(distance: f32) -> f32 {
        log(distance)
    }
}

#[test]
fn an_error_names_the_first_pixel_or_item_and_the_calls() {
    let shader = shader!(|uv: Vec2| vec4(falloff(distance(uv * 64.0, vec2(37.5, 41.5)))));
    let call = line!() - 1;
    let error = Cpu::new().checked().render(&shader, 64, 64).unwrap_err();
    let expected = format!("`log(0.0)` gives -inf (pixel 37, 41)\n  called from {}:{call}:", file!());
    assert!(error.message().starts_with(&expected), "{error}");
    assert!(blamed_line(&error).contains("log(distance)"));

    let inputs: Vec<_> = (0..1000).map(|n| 700.5 - n as f32).collect();
    let error = Cpu::new().checked().map(&shader!(|x: f32| sqrt(x)), &inputs).unwrap_err();
    assert_eq!(error.message(), "`sqrt(-0.5)` gives NaN (item 701)");
}

#[test]
fn the_budget_counts_the_turns_of_one_invocation() {
    let count = shader!(|n: u32| {
        let mut sum = 0_u32;
        for _ in 0..n {
            sum += 1;
        }
        sum
    });
    let cpu = Cpu::new().loop_budget(100);
    assert_eq!(cpu.map(&count, &[100; 200]).unwrap(), [100; 200]);
    let error = cpu.map(&count, &[100, 3, 101]).unwrap_err();
    assert!(
        error.message().contains("budget of 100 loop turns") && error.message().ends_with("(item 2)"),
        "{error}"
    );
    assert_eq!(count.eval(200_000).unwrap(), 200_000);
}

#[test]
fn an_endless_loop_is_blamed_and_not_the_one_inside_it() {
    let shader = shader!(|step: f32| {
        let mut x = 0.0;
        while x < 1.0 {
            for _ in 0..9 {
                x += step;
            }
        }
        x
    });
    let error = Cpu::new().loop_budget(1005).eval(&shader, 0.0).unwrap_err();
    assert!(blamed_line(&error).contains("while x < 1.0"), "{error}");
}

shader! {
    struct Hit { t: f32, normal: Vec2, inside: (bool, [i32; 2]) }

    fn trace(t: f32) {
        dbg!(Hit { t, normal: vec2(0.0, 1.0), inside: (true, [-1, 2]) });
    }
}

#[test]
fn dbg_prints_like_rust_and_leaves_no_trace_in_wgsl() {
    let line = line!() + 2;
    let shader = shader!(|x: f32| {
        let doubled = if x > 1.0 { dbg!(x * 2.0) } else { x };
        trace(doubled);
        doubled
    });
    let lines = Arc::new(Mutex::new(Vec::new()));
    let sink = lines.clone();
    let cpu = Cpu::new().log(move |line| sink.lock().unwrap().push(line.to_owned()));
    assert_eq!(cpu.map(&shader, &[0.5, 1.5]).unwrap(), [0.5, 3.0]);
    let lines = lines.lock().unwrap();
    assert_eq!(lines.len(), 3);
    assert!(lines[0].starts_with(&format!("[{}:{line}:", file!())), "{}", lines[0]);
    assert!(lines[0].ends_with("] x * 2.0 = 3.0 (item 1)"), "{}", lines[0]);
    assert!(
        lines[1].ends_with("= Hit { t: 0.5, normal: Vec2(0.0, 1.0), inside: (true, [-1, 2]) } (item 0)"),
        "{}",
        lines[1]
    );
    assert!(!shader.wgsl().unwrap().contains("trace"));
}

#[test]
fn a_failed_assertion_is_an_error_at_its_line() {
    let shader = shader!(|x: f32, n: u32| {
        assert!(x > 0.0, "x must be positive");
        assert_eq!(n % 2, 0);
        x
    });
    assert_eq!(shader.eval((1.0, 2)).unwrap(), 1.0);
    let error = shader.eval((-1.0, 2)).unwrap_err();
    assert!(
        error.message().contains("x must be positive") && blamed_line(&error).contains("assert!(x > 0.0"),
        "{error}"
    );
    let error = shader.eval((1.0, 3)).unwrap_err();
    assert!(error.message().ends_with("with 1 and 0") && blamed_line(&error).contains("n % 2"), "{error}");
}

#[test]
fn the_example_finds_its_planted_nan() {
    let error = find_nan::find(&find_nan::ball()).unwrap().expect("it found nothing");
    assert!(error.message().starts_with("`pow(-") && blamed_line(&error).contains("pow("), "{error}");
}
