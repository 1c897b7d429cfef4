//! A whole number is a float where that is the only reading, and is what it is in Rust elsewhere.

use super::*;

/// Checks that the two bodies give the same WGSL.
macro_rules! same {
    (|$($name:ident: $ty:ty),*| $($whole:expr => $float:expr,)*) => {
        same!(@each [$($name: $ty),*] $($whole => $float,)*)
    };
    (@each [$($params:tt)*] $($whole:expr => $float:expr,)*) => {
        assert_eq!(shader!(|$($params)*| ($($whole,)*)).wgsl().unwrap(), shader!(|$($params)*| ($($float,)*)).wgsl().unwrap())
    };
}

type Color = Vec3;

shader! {
    struct Ring { radius: f32 }

    impl Ring {
        fn max<T: Value>(self, other: T) -> T { other }
        fn grown(self, by: f32) -> f32 { self.radius + by }
    }

    fn scaled<V: Float>(v: V, by: f32) -> V { max(0, v * by) }
    fn sum<V: Numeric>(a: V, b: V) -> V { a + b }
    fn identity<T: Value>(x: T) -> T { x }
    fn repeated(x: f32, #[host] count: u8) -> f32 { x * host!(f32::from(count)) }
}

#[test]
fn constructors_and_comparisons_take_whole_numbers() {
    same!(|x: f32, v: Vec3|
        vec3(0, x, -1) => vec3(0.0, x, -1.0),
        Vec4::new(0xff, 1, 2, x) => Vec4::new(255.0, 1.0, 2.0, x),
        Vec2::splat(3) => Vec2::splat(3.0),
        Color::new(1, 0, x) => Color::new(1.0, 0.0, x),
        mat2(1, 0, x, 1) => mat2(1.0, 0.0, x, 1.0),
        x > 0 => x > 0.0,
        -1 <= x * 2 => -1.0 <= x * 2.0,
        v != 1 => v != 1.0,
    );
}

#[test]
fn functions_and_methods_take_whole_numbers() {
    same!(|x: f32, v: Vec3|
        pow(x, 2) + pow(2, x) => pow(x, 2.0) + pow(2.0, x),
        clamp(v, -1, 1) => clamp(v, -1.0, 1.0),
        max(0, x).min(1).clamp(0, x) => max(0.0, x).min(1.0).clamp(0.0, x),
        smoothstep(0, 1, x) * mix(-1, 1, v) => smoothstep(0.0, 1.0, x) * mix(-1.0, 1.0, v),
        radians(45) + sqrt(2) + step(1, x) => radians(45.0) + sqrt(2.0) + step(1.0, x),
        v.lerp(1, x).with_y(0).powf(2) => v.lerp(1.0, x).with_y(0.0).powf(2.0),
        f32::max(x, 0) + ldexp(x, 2) => f32::max(x, 0.0) + ldexp(x, 2),
        remap(x, -1, 1, 0, 10) + sd_sphere(v, 1) => remap(x, -1.0, 1.0, 0.0, 10.0) + sd_sphere(v, 1.0),
        rotate(v.xy, 1) => rotate(v.xy, 1.0),
        scaled(v, 2) + sum(x, 1) => scaled(v, 2.0) + sum(x, 1.0),
        Ring { radius: x }.grown(2) => Ring { radius: x }.grown(2.0),
    );
    gives(&shader!(|x: f32| (pow(x, 1) > 1, clamp(x, 0, 1), repeated(x, 200))), &[(2.0, (true, 1.0, 400.0))]);
}

#[test]
fn integers_stay_integers() {
    as_in_rust!([0, 5, u32::MAX], |n: u32| (n.min(3) / 2, n > 4, n < 4_000_000_000, 1 / 2 + n, 1 > 0));
    let kept = shader!(|n: u32| {
        let (open, ring) = (identity(3), Ring { radius: 1.0 });
        (min(n, 3) / 2, max(1, 2) / 4, clamp(7, 0, n) / 2, open + n, ring.max(1) / 2, min(n, 4_000_000_000))
    });
    gives(&kept, &[(5, (1, 0, 2, 8, 0, 5))]);
}

#[test]
fn a_function_that_hides_a_builtin_gets_integers() {
    shader! {
        fn step<T: Integer>(n: T) -> T { n + 1 }
        fn max<T: Numeric>(a: T, b: T) -> T { a - b }
        fn pow(base: u32, x: f32) -> f32 { (base / 2) as f32 * x }
        fn remap<T: Integer>(n: T) -> T { n / 2 }
    }
    gives(&shader!(|n: u32| (step(3) + n, max(9, n), pow(3, 2), remap(3))), &[(5, (9, 4, 2.0, 1))]);
}
