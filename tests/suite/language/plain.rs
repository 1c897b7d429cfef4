//! Plain Rust calls the functions and methods of `shader!`.

#![allow(clippy::needless_borrows_for_generic_args, reason = "borrowed arguments are under test")]

use std::panic::catch_unwind;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use super::*;

mod shapes {
    use super::*;

    shader! {
        #[derive(Debug, PartialEq)]
        pub struct Ball { pub centre: Vec3, pub radius: f32 }

        impl Ball {
            pub fn new(centre: Vec3, radius: f32) -> Self { Ball { centre, radius } }
            pub fn unit() -> Self { Self::new(Vec3::ZERO, 1.0) }
            pub fn distance(&self, p: Vec3) -> f32 { length(p - self.centre) - self.radius }
            pub fn width(self) -> f32 { 2.0 * self.radius }

            pub fn swallow(&mut self, other: &Ball, count: &mut u32) -> bool {
                self.radius += other.radius;
                *count += 1;
                self.radius > 4.0
            }
        }

        pub fn turned(uv: Vec2) -> Vec2 { uv.flipST() }
    }
}

use shapes::{Ball, turned as flipped};

shader! {
    fn exchange<T: Value>(a: &mut T, b: &mut T) { (*a, *b) = (*b, *a); }
    fn squared<V: Numeric>(v: V) -> V { v * v }
    fn zero<V: Float>() -> V { V::splat(0.0) }
    fn sum<const N: usize>(values: &[i32; N]) -> i32 {
        let mut sum = 0;
        for value in values { sum += value; }
        sum
    }
    fn answer() -> u32 { 42 }
    fn nothing(_: f32) {}
    fn twice(f: impl Fn(f32) -> f32, x: f32) -> f32 { f(f(x)) }
    fn of(f: impl Fn() -> u32) -> u32 { f() + 1 }
    fn measure(f: impl Fn(Ball) -> f32) -> f32 { f(Ball::unit()) }
    fn power(x: f32, #[host] n: u32) -> f32 {
        let mut product = 1.0;
        for _ in host!(0..n) { product *= x; }
        product
    }
    fn bump(cells: &Buffer<u32>, i: u32) -> u32 { cells[i] += 1; cells[i] }
}

#[test]
fn functions_and_methods_take_plain_values() {
    let gap: f32 = Ball::new(Vec3::X * 3.0, 1.0).distance(Vec3::ZERO);
    assert_eq!((gap, flipped(vec2(0.25, 1.0))), (2.0, vec2(0.75, 0.0)));
    assert_eq!([Vec2::X, Vec2::Y].map(flipped), [Vec2::Y, Vec2::X]);
    assert_eq!((Ball::unit().width(), answer() + 1, sum(&[1, 2, 3]), sum([5])), (2.0, 43, 6, 5));
    assert_eq!(Ball::new([0.0; 3].into(), Default::default()).radius, 0.0);
    nothing(1.0);
}

#[test]
fn mut_parameters_are_changed() {
    let (mut ball, mut count) = (Ball::unit(), 0);
    let large = [(); 2].map(|()| ball.swallow(&Ball::new(Vec3::X, 2.0), &mut count));
    assert_eq!((large, ball, count), ([false, true], Ball::new(Vec3::ZERO, 5.0), 2));
    let (mut a, mut b) = ((1, Vec2::X), (2, Vec2::Y));
    exchange(&mut a, &mut b);
    assert_eq!((a, b), ((2, Vec2::Y), (1, Vec2::X)));
}

#[test]
fn each_instantiation_is_its_own() {
    fn fourth<V: Numeric>(v: V) -> V {
        squared(squared(v))
    }
    assert_eq!((squared(1.5), squared(-3), squared(uvec2(2, 3)), fourth(2.0)), (2.25, 9, uvec2(4, 9), 16.0));
    assert_eq!(zero::<Vec2>(), Vec2::ZERO);
    gives(&shader!(|v: Vec2| [v, zero()]), &[(Vec2::ONE, [Vec2::ONE, Vec2::ZERO])]);
}

#[test]
fn host_arguments_shaders_and_buffers_may_differ_at_each_call() {
    assert_eq!([2, 3, 2].map(|n| power(2.0, n)), [4.0, 8.0, 4.0]);
    assert_eq!([1.0_f32, 2.0].map(|step| twice(&shader!(|x: f32| x + step), 0.5)), [2.5, 4.5]);
    let (first, second) = (Buffer::new(&[1, 2]), Buffer::new(&[7]));
    assert_eq!([bump(&first, 1), bump(&second, 0), bump(&first, 1)], [3, 8, 4]);
    assert_eq!(first.get().unwrap(), [1, 4]);
}

#[test]
fn uniforms_and_host_code_are_read_at_each_call() {
    static GAIN: LazyLock<Uniform<f32>> = LazyLock::new(|| Uniform::new(1.0));
    static CALLS: AtomicU32 = AtomicU32::new(0);
    shader! {
        fn gain() -> f32 { GAIN }
        fn calls() -> u32 { host!(CALLS.fetch_add(1, Ordering::Relaxed)) }
    }
    let (before, shader) = (gain(), shader!(|_: u32| (gain(), host!(gain()))));
    GAIN.set(2.0);
    assert_eq!((before, gain(), [calls(), calls()]), (1.0, 2.0, [0, 1]));
    gives(&shader, &[(0, (2.0, 1.0))]);
}

#[test]
fn shaders_still_call_and_pass_them() {
    let shader = shader!(|x: f32| {
        let host = host!(squared(3.0) + Ball::unit().width());
        (
            twice(squared, x),
            of(answer),
            measure(Ball::width),
            Ball::distance(&Ball::unit(), vec3(x, 0.0, 0.0)),
            host,
        )
    });
    gives(&shader, &[(3.0, (81.0, 43, 2.0, 2.0, 11.0))]);
}

#[test]
fn a_rust_function_is_not_taken_for_the_one_that_it_calls() {
    fn doubled() -> u32 {
        2 * answer()
    }
    fails(&shader!(|| doubled()), ErrorKind::Shader, "is a Rust function", "|| doubled()");
    fails(&shader!(|| of(doubled)), ErrorKind::Shader, "is a Rust function", "f() + 1");
    fails(&shader!(|x: f32| host!(squared(&x) + 1.0)), ErrorKind::Shader, "outside `host!`", "squared(&x)");
}

#[test]
fn an_error_is_a_panic_that_names_the_line() {
    shader! {
        fn positive(x: f32) -> f32 { assert!(x > 0.0, "{} is not positive", x); x }
    }
    let message = *catch_unwind(|| positive(-1.0)).unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("is not positive") && message.contains("plain.rs"), "{message}");
    assert_eq!(positive(1.0), 1.0);
}

#[test]
fn the_library_runs_too() {
    assert_eq!(inverse(Mat2::from_diagonal(vec2(2.0, 4.0))), Mat2::from_diagonal(vec2(0.5, 0.25)));
    assert_eq!(remap(0.5, 0.0, 1.0, 2.0, 4.0), 3.0);
    assert_eq!(Position::<World>::new(Vec3::X).distance(Position::new(Vec3::NEG_X)), 2.0);
}
