//! Slopes where something on the way is zero, tiny, huge or infinite. Each is compared with its formula.

use tsl_runtime::prelude::*;

use crate::support::gpu;

type Curve = Shader<fn(f32) -> f32>;

/// On the CPU and the GPU. Below 1e-30 all counts as zero.
#[track_caller]
fn assert_curve(curve: &Curve, points: &[f32], formula: impl Fn(f64) -> f64) {
    for found in [Cpu::new().map(curve, points), gpu().map(curve, points)] {
        for (&x, found) in points.iter().zip(found.unwrap()) {
            let expected = formula(x.into());
            let error = (f64::from(found) - expected).abs();
            assert!(error <= 1e-3 * expected.abs() + 1e-30, "at {x:e}: {found:e}, not {expected:e}");
        }
    }
}

#[track_caller]
fn assert_slope(curve: Curve, points: &[f32], formula: impl Fn(f64) -> f64) {
    assert_curve(&curve.gradient(), points, formula);
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

fn logistic_slope(x: f64) -> f64 {
    logistic(x) * logistic(-x)
}

/// At 0.86, `exp(100 * x)` is finite and its slope is not.
const SWEEP: [f32; 11] = [-1e30, -5.0, -1.0, -0.88, -0.86, -0.5, 0.01, 0.5, 0.86, 1.0, 1e30];

shader! {
    fn one_plus_exp(x: f32) -> f32 {
        1.0 + exp(x)
    }

    fn weighed(value: f32, weight: f32) -> f32 {
        value * weight
    }
}

#[test]
fn a_sigmoid_is_flat_where_its_exponential_overflows() {
    let slope = |x: f64| 100.0 * logistic_slope(100.0 * x);
    let sigmoid = shader!(|x: f32| 1.0 / (1.0 + exp(-100.0 * x)));
    assert_curve(&sigmoid.gradient().gradient(), &SWEEP, |x| -100.0 * slope(x) * (50.0 * x).tanh());
    assert_slope(sigmoid, &SWEEP, slope);
    assert_slope(shader!(|x: f32| one_plus_exp(-100.0 * x).recip()), &SWEEP, slope);
    assert_slope(shader!(|x: f32| pow(1.0 + exp(-100.0 * x), -1.0)), &SWEEP, slope);
    assert_slope(shader!(|x: f32| pow2(inverse_sqrt(1.0 + exp(-100.0 * x)))), &SWEEP, slope);
    assert_slope(shader!(|x: f32| 0.5 * tanh(50.0 * x)), &SWEEP, slope);
    let silu = shader!(|x: f32| x / (1.0 + exp(-100.0 * x)));
    assert_slope(silu, &SWEEP, |x| logistic(100.0 * x) + x * slope(x));
}

#[test]
fn a_slope_may_overflow_on_its_way_through_an_exponential() {
    let points = [-1.0, -0.01, 0.5, 0.85, 0.86, 0.87];
    assert_slope(shader!(|x: f32| log(1.0 + exp(100.0 * x))), &points, |x| 100.0 * logistic(100.0 * x));
    let by_hand = shader!(|x: f32| log((exp(100.0 * x) + exp(-100.0 * x)) / 2.0));
    assert_slope(by_hand, &points[1..], |x| 100.0 * (100.0 * x).tanh());
    assert_slope(shader!(|x: f32| log(cosh(100.0 * x))), &points[1..], |x| 100.0 * (100.0 * x).tanh());
    assert_slope(shader!(|x: f32| sqrt(exp(100.0 * x))), &points[1..], |x| 50.0 * (50.0 * x).exp());
}

#[test]
fn what_brings_an_infinity_back_is_flat_there() {
    let far = [0.87, 1.0, 1e30];
    assert_slope(shader!(|x: f32| atan(exp(100.0 * x))), &far, |_| 0.0);
    assert_slope(shader!(|x: f32| atan2(1.0, exp(100.0 * x))), &far, |_| 0.0);
    assert_slope(shader!(|x: f32| tanh(exp(100.0 * x))), &far, |_| 0.0);
    assert_slope(shader!(|x: f32| exp(-exp(100.0 * x))), &far, |_| 0.0);
    assert_slope(shader!(|x: f32| pow(0.5, exp(100.0 * x))), &far, |_| 0.0);
    assert_slope(shader!(|x: f32| smoothstep(0.0, 1.0, exp(100.0 * x))), &far, |_| 0.0);
    assert_slope(shader!(|x: f32| 1.0 / cosh(100.0 * x)), &far, |_| 0.0);
    assert_slope(shader!(|x: f32| 1.0 / (1.0 + pow4(x))), &[1e12, 1e20, 1e30], |_| 0.0);
    assert_slope(shader!(|x: f32| exp(-1.0 / (x * x))), &[0.0, 1e-30, 1e-15, 0.01], |_| 0.0);
}

#[test]
fn an_untaken_side_adds_nothing() {
    // The slope of `1 / x` is too steep for a float at the first, and the value too at the second.
    let [steep, both] = [&[1e-25][..], &[1e-25, 0.0]];
    assert_slope(shader!(|x: f32| select(1.0 / x, x, x < 1.0)), both, |_| 1.0);
    assert_slope(shader!(|x: f32| min(1.0 / x, x) + clamp(1.0 / x, 0.0, 2.0 + x)), both, |_| 2.0);
    assert_slope(shader!(|x: f32| mix(x, 3.0 / x, step(1.0, x))), steep, |_| 1.0);
    assert_slope(shader!(|x: f32| x + step(1.0, x) / x + 3.0 * x.recip() * step(1.0, x)), steep, |_| 1.0);
    assert_slope(shader!(|x: f32| x + weighed(1.0 / x, step(1.0, x))), steep, |_| 1.0);
    assert_slope(shader!(|x: f32| x + dot(vec2(1.0 / x, x), vec2(0.0, 2.0))), steep, |_| 3.0);
    // Where `max` drops a NaN, on whichever side.
    let dropped = shader!(|x: f32| vec2(max(x, sqrt(x)), max(sqrt(x), x)));
    assert_eq!(dropped.jacobian().eval(-1.0).unwrap(), Vec2::ONE);
}

#[test]
fn no_rule_squares_what_is_huge_or_tiny() {
    assert_slope(shader!(|x: f32| atan(1e25 * x)), &[1.0, -2.0], |x| 1e25 / (1.0 + 1e50 * x * x));
    assert_slope(shader!(|x: f32| asinh(x)), &[0.0, 1e25, -1e25], |x| 1.0 / x.hypot(1.0));
    assert_slope(shader!(|x: f32| acosh(x)), &[1.001, 1e25], |x| 1.0 / (x * x - 1.0).sqrt());
    assert_slope(shader!(|x: f32| tanh(x)), &[0.0, 10.0, -30.0], |x| x.cosh().powi(-2));
    for scale in [1e-30_f32, 1e-20, 1.0, 1e30] {
        assert_slope(shader!(|x: f32| atan2(scale * x, scale)), &[0.0, 3.0], |x| 1.0 / (1.0 + x * x));
    }
    let tiny = [1e-30, -1e-25, 1e-20];
    assert_slope(shader!(|x: f32| length(vec2(3.0, 4.0) * x)), &tiny, |x| 5.0 * x.signum());
    assert_slope(shader!(|x: f32| distance(vec3(x), Vec3::ZERO)), &tiny, |x| 3_f64.sqrt() * x.signum());
    assert_slope(shader!(|x: f32| length(vec2(3e25, 4e25) * x)), &[1e-7], |_| 5e25);
    assert_slope(shader!(|x: f32| normalize(vec2(x, 1e-18)).x), &[0.0], |_| 1e18);
}

#[test]
fn a_direction_in_which_nothing_changes_has_no_slope() {
    let steep = shader!(|p: Vec2| vec4(inverse_sqrt(p.x), pow(p.x, -1.0), log(p.x), sqrt(p.x)) + p.y);
    let (slopes, point) = (steep.jacobian(), vec2(1e-30, 1.0));
    assert_eq!(slopes.eval(point).unwrap().y_axis, Vec4::ONE);
    assert_eq!(gpu().map(&slopes, &[point]).unwrap()[0].y_axis, Vec4::ONE);
}

#[test]
fn powers_have_all_their_derivatives_at_zero() {
    let exponent = Uniform::new(0.0_f32);
    let mut given = shader!(|x: f32| pow(x, exponent));
    let powers = [1.0_f32, 2.0, 3.0, 4.0, 3.5];
    let mut known = powers.map(|power| shader!(|x: f32| pow(x, power)));
    for order in 1..=3 {
        given = given.gradient();
        for (power, known) in powers.into_iter().zip(&mut known) {
            let factor: f64 = (0..order).map(|lowered| f64::from(power) - f64::from(lowered)).product();
            let formula = |x: f64| {
                if factor == 0.0 { 0.0 } else { factor * x.powf(f64::from(power) - f64::from(order)) }
            };
            *known = known.gradient();
            exponent.set(power);
            assert_curve(known, &[0.0, 0.5, 2.0], formula);
            assert_curve(&given, &[0.0, 0.5, 2.0], formula);
            assert!(Cpu::new().checked().eval(&given, 0.0).is_ok());
        }
    }
    let hessian = shader!(|p: Vec2| pow(p.x, p.y)).gradient().jacobian();
    assert_eq!(hessian.eval(vec2(0.0, 2.0)).unwrap(), mat2(vec2(2.0, 0.0), Vec2::ZERO));
    assert_eq!(hessian.eval(vec2(2.0, 0.0)).unwrap().x_axis, vec2(0.0, 0.5));
    let each = shader!(|x: f32| pow(vec3(x), vec3(1.0, 2.0, 3.0))).jacobian().jacobian();
    assert_eq!((each.eval(0.0).unwrap(), each.jacobian().eval(0.0).unwrap()), (Vec3::Y * 2.0, Vec3::Z * 6.0));
}

#[test]
fn smooth_functions_have_no_special_case_at_zero() {
    // Each with its first three derivatives there, from its Taylor series.
    let curves: [(Curve, [f32; 3]); 11] = [
        (shader!(|x: f32| tanh(x)), [1.0, 0.0, -2.0]),
        (shader!(|x: f32| atan(x)), [1.0, 0.0, -2.0]),
        (shader!(|x: f32| atan2(x, 1.0 + x)), [1.0, -2.0, 4.0]),
        (shader!(|x: f32| asinh(x)), [1.0, 0.0, -1.0]),
        (shader!(|x: f32| x * exp(x)), [1.0, 2.0, 3.0]),
        (shader!(|x: f32| x / (1.0 + x) * x), [0.0, 2.0, -6.0]),
        (shader!(|x: f32| length(vec2(x, 1.0))), [0.0, 1.0, 0.0]),
        (shader!(|x: f32| smoothstep(-1.0, 1.0, x)), [0.75, 0.0, -1.5]),
        (shader!(|x: f32| pow(abs(x), 2.0) + abs(x) * abs(x)), [0.0, 4.0, 0.0]),
        (shader!(|x: f32| parabola(x, 2.0)), [0.0, 32.0, -192.0]),
        (shader!(|x: f32| gain(x, 3.0)), [0.0, 0.0, 24.0]),
    ];
    for (position, (mut curve, expected)) in curves.into_iter().enumerate() {
        let found = [(); 3].map(|()| {
            curve = curve.gradient();
            Cpu::new().checked().eval(&curve, 0.0).unwrap()
        });
        assert_eq!(found, expected, "curve {position}");
    }
}

#[test]
fn a_huge_divisor_with_a_huge_slope_does_not_overflow() {
    let huge = Uniform::new(1e30_f32);
    assert_slope(shader!(|x: f32| huge / (huge * x)), &[1e-10, -1e-15, 1.0, 3.0], |x| -1.0 / (x * x));
    assert_slope(shader!(|x: f32| log(huge * x)).gradient(), &[1e-10, 1e-15, 2.0], |x| -1.0 / (x * x));
}

#[test]
fn a_bell_is_curved_at_its_centre() {
    let bells = shader!(|p: Vec2| {
        let (r, d) = (length(p), distance(p, Vec2::ZERO));
        exp(-r * r) + exp(-2.0 * d * d) + pow(r, 2.0) * 0.5
    });
    assert_eq!(bells.gradient().jacobian().eval(Vec2::ZERO).unwrap(), Mat2::IDENTITY * -5.0);
}

#[test]
fn guards_are_absent_where_nothing_is_steep() {
    let plain = shader!(|p: Vec3, k: f32| sin(p.x * p.y) / k + dot(p, p.zxy) * pow(p.z, 2.0).floor());
    let wgsl = plain.gradient().wgsl().unwrap();
    assert!(!wgsl.contains("select(") && !wgsl.contains("clamp("), "{wgsl}");
}
