#![allow(clippy::type_complexity, reason = "the types are under test")]
use std::cell::Cell;
use std::sync::{Arc, LazyLock};

use super::*;

#[derive(Clone, Copy)]
enum Mode {
    Plain,
    Scaled(f32),
}

static OFFSET: LazyLock<Uniform<f32>> = LazyLock::new(|| Uniform::new(1000.0));

shader! {
    fn powers(x: f32, #[host] count: u32) -> f32 {
        let mut sum = 0.0;
        for i in host!(0..count) {
            if host!(i == 1) { continue; }
            sum += x * host!((1 << i) as f32);
        }
        sum
    }

    fn power(x: f32, #[host] exponent: u32) -> f32 {
        if host!(exponent == 0) { return 1.0; }
        x * power(x, host!(exponent - 1))
    }

    fn apply(x: f32, #[host] mode: Mode, #[host] weights: &[f32]) -> f32 {
        let total = host!(weights.iter().sum::<f32>());
        match host!(mode) {
            Mode::Plain => x + OFFSET,
            Mode::Scaled(by) => x * by * total,
        }
    }

    fn forever(x: f32, #[host] depth: u32) -> f32 { forever(x, host!(depth + 1)) }
}

#[test]
fn host_code_chooses_and_unrolls() {
    let (count, weights, extra) = (4, vec![1.0, 2.0], Some(0.5_f32));
    let shader = shader!(|x: f32| {
        let bonus = if let Some(extra) = host!(extra) { extra } else { x };
        [
            powers(x, 3),
            powers(x, count),
            power(x, 3),
            apply(x, Mode::Plain, host!(&[][..])),
            apply(x, host!(Mode::Scaled(4.0)), host!(&weights[..])),
            bonus,
        ]
    });
    gives(&shader, &[(2.0, [10.0, 26.0, 8.0, 1002.0, 24.0, 0.5])]);
    let wgsl = shader.wgsl().unwrap();
    assert!(!["for ", "loop", "if "].iter().any(|word| wgsl.contains(word)), "{wgsl}");
}

#[test]
fn a_gpu_condition_on_constants_stays_on_the_gpu() {
    as_in_rust!([true, false], |c: bool| if c { 1 } else { 0 });
}

#[test]
fn fields_of_the_apps_structs_are_captured() {
    struct Look {
        tint: Uniform<Vec4>,
        gain: f32,
    }
    struct Effect {
        name: String,
        look: Arc<Look>,
        curve: Shader<fn(f32) -> f32>,
    }
    impl Effect {
        fn shader(&self) -> Shader<fn(f32) -> Vec3> {
            shader!(|x: f32| max(self.look.tint.bgr, self.look.gain) * (self.curve)(x)
                + host!(self.name.len() as f32))
        }
    }
    let look = Arc::new(Look { tint: Uniform::new(Vec4::ZERO), gain: 2.0 });
    let shader = Effect { name: "four".into(), look: look.clone(), curve: shader!(|x: f32| x * x) }.shader();
    look.tint.set(vec4(1.0, 3.0, 5.0, 0.0));
    gives(&shader, &[(2.0, vec3(24.0, 16.0, 12.0))]);
}

#[test]
fn host_code_runs_at_each_call() {
    thread_local!(static NEXT: Cell<i32> = const { Cell::new(1) });
    shader! {
        fn next() -> i32 { host!(NEXT.replace(NEXT.get() * 10)) }
        fn indirect() -> i32 { next() }
    }
    gives(&shader!(|x: i32| x + indirect() + indirect() + next()), &[(0, 111)]);
}

#[test]
fn a_function_that_an_earlier_shader_used_takes_this_ones_resources() {
    shader! {
        fn first(values: &Buffer<f32>) -> f32 { halved(values[0]) }
        fn halved(x: f32) -> f32 { x / 2.0 }
    }
    for value in [2.0, 6.0] {
        let values = Buffer::new(&[value]);
        gives(&shader!(|x: f32| first(values) + halved(x)), &[(8.0, value / 2.0 + 4.0)]);
    }
}

#[test]
fn the_source_of_a_wgsl_function_is_taken_at_each_call() {
    thread_local!(static NEXT: Cell<u32> = const { Cell::new(7001) });
    fn source() -> String {
        format!("fn level() -> u32 {{ return {}u; }}", NEXT.replace(NEXT.get() + 1))
    }
    shader! {
        #[wgsl(source())]
        fn level() -> u32;
        fn indirect() -> u32 { level() }
    }
    for expected in [7001 + 7002, 7003 + 7004] {
        assert_eq!(gpu().map(&shader!(|x: u32| x + indirect() + indirect()), &[0]).unwrap(), [expected]);
    }
}

#[test]
fn a_function_follows_what_a_static_gives_now() {
    thread_local!(static CHOICE: Cell<usize> = const { Cell::new(0) });
    struct Chosen<T>([T; 2]);
    impl<T> std::ops::Deref for Chosen<T> {
        type Target = T;
        fn deref(&self) -> &T {
            &self.0[CHOICE.get()]
        }
    }
    struct Settings {
        gain: u32,
    }
    static GAIN: Chosen<u32> = Chosen([1, 2]);
    static SETTINGS: Chosen<Settings> = Chosen([Settings { gain: 1 }, Settings { gain: 2 }]);
    static SOURCE: Chosen<&str> =
        Chosen(["fn text() -> u32 { return 1; }", "fn text() -> u32 { return 2; }"]);
    static CURVE: LazyLock<Chosen<Shader<fn() -> u32>>> =
        LazyLock::new(|| Chosen([shader!(|| 1_u32), shader!(|| 2_u32)]));
    const TABLE: [fn() -> u32; 2] = [one, two];
    shader! {
        fn one() -> u32 { 1 }
        fn two() -> u32 { 2 }
        #[wgsl(SOURCE)]
        fn text() -> u32;
        fn value() -> u32 { GAIN }
        fn through() -> u32 { value() }
        fn field() -> u32 { SETTINGS.gain }
        fn called() -> u32 { CURVE() }
        fn indexed() -> u32 { TABLE[CHOICE.get()]() }
    }
    for choice in [0, 1] {
        CHOICE.set(choice);
        let shader = shader!(|_: u32| [text(), value(), through(), field(), called(), indexed()]);
        assert_eq!(gpu().map(&shader, &[0]).unwrap(), [[choice as u32 + 1; 6]]);
    }
}

#[test]
fn each_instantiation_is_a_function_of_its_own() {
    shader! {
        struct Scale<const BY: u32> { value: u32 }
        impl<const BY: u32> Scale<BY> {
            fn get(self) -> u32 { self.value * BY }
        }
        trait Corners: Value {
            const COUNT: u32;
            fn corners() -> u32 { Self::COUNT }
        }
        impl Corners for Scale<2> { const COUNT: u32 = 4; }
        impl Corners for Scale<3> { const COUNT: u32 = 8; }
        fn plus<const N: u32>(x: u32) -> u32 {
            let add = |y: u32| y + N;
            add(x)
        }
    }
    let shader = shader!(|value: u32| {
        let scaled = [Scale::<2> { value }.get(), Scale::<3> { value }.get()];
        (scaled, [Scale::<2>::corners(), Scale::<3>::corners()], [plus::<1>(value), plus::<2>(value)])
    });
    gives(&shader, &[(10, ([20, 30], [4, 8], [11, 12]))]);
}

#[test]
fn a_shader_can_be_recorded_inside_another() {
    let shader = shader!(|x: f32| x + host!(shader!(|y: f32| y * 3.0).eval(2.0).unwrap()));
    gives(&shader, &[(1.0, 7.0)]);
}

#[test]
fn a_panic_in_host_code_leaves_the_next_shader_sound() {
    shader! {
        fn checked(x: f32, #[host] count: u32) -> f32 {
            if x > 0.0 { host!(assert!(count > 0)); }
            x
        }
    }
    assert!(std::panic::catch_unwind(|| shader!(|x: f32| checked(x, 0))).is_err());
    gives(&shader!(|x: f32| checked(x, 1)), &[(2.0, 2.0)]);
}

#[test]
fn a_node_that_escapes_its_block_is_an_error() {
    let smuggled = Cell::new(None);
    let shader = shader!(|x: f32| {
        if x > 0.0 {
            let inner = x * 2.0;
            host!(smuggled.set(Some(inner)));
        }
        let stolen = host!(|| smuggled.get().unwrap());
        x + stolen()
    });
    fails(&shader, ErrorKind::Shader, "block or function that has ended", "x + stolen()");
}

#[test]
fn endless_unrolling_and_recursion_stop() {
    let unrolled = shader!(|_: f32| for _ in host!(0_u64..) {});
    fails(&unrolled, ErrorKind::Limit, "unrolls to more than", "host!(0_u64..)");
    fails(&shader!(|x: f32| forever(x, 0)), ErrorKind::Shader, "cannot recurse", "forever(x, host!");
}

#[test]
fn recursion_that_host_code_ends_is_only_limited() {
    fails(&shader!(|x: f32| power(x, 300)), ErrorKind::Limit, "recursion of `power`", "x * power(x, host!");
    thread_local!(static LEFT: Cell<i32> = const { Cell::new(0) });
    shader! {
        fn ping(x: u32) -> u32 { pong(x) + 1 }
        fn pong(x: u32) -> u32 { if host!(LEFT.replace(LEFT.get() - 1) > 0) { ping(x) } else { x } }
    }
    LEFT.set(3);
    gives(&shader!(|x: u32| ping(x)), &[(10, 14)]);
    LEFT.set(300);
    assert_eq!(shader!(|x: u32| ping(x)).wgsl().unwrap_err().kind(), ErrorKind::Limit);
}
