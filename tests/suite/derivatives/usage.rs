//! The ways to ask for a derivative, what it costs, and when there is none.

use tsl_runtime::prelude::*;
use tsl_runtime::{Error, ErrorKind};

use crate::support::{blamed_line, gpu};

shader! {
    fn cube(p: Vec3) -> f32 {
        let q = abs(p) - 1.0;
        length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0)
    }

    fn shear(p: Vec3) -> Vec3 {
        vec3(p.xy, p.z + 2.0 * p.x)
    }
}

#[test]
fn of_a_fn_a_closure_and_a_shader_inside_a_shader() {
    let square = shader!(|x: f32| x * x);
    let shader = shader!(|p: Vec3, k: f32| {
        (gradient(cube, p), gradient(|q: Vec2| k * q.x * q.y, p.xy), gradient(&square, k), jacobian(shear, p))
    });
    let input = (vec3(0.5, -3.0, 0.0), 2.0);
    let expected = (Vec3::NEG_Y, vec2(-6.0, 1.0), 4.0, mat3(vec3(1.0, 0.0, 2.0), Vec3::Y, Vec3::Z));
    assert_eq!(shader.eval(input).unwrap(), expected);
    assert_eq!(gpu().map(&shader, &[input]).unwrap(), [expected]);
}

#[test]
fn with_respect_to_the_first_of_several_parameters() {
    let shader = shader!(|p: Vec2, k: f32, n: u32| vec3(p * k, p.x * p.y * n as f32));
    let expected = Mat2x3 { x_axis: vec3(5.0, 0.0, 6.0), y_axis: vec3(0.0, 5.0, 3.0) };
    assert_eq!(shader.jacobian().eval((vec2(1.0, 2.0), 5.0, 3)).unwrap(), expected);
    assert_eq!(shader!(|t: f32| vec2(t * t, 3.0)).jacobian().eval(2.0).unwrap(), vec2(4.0, 0.0));
    assert_eq!(shader!(|_p: Vec2, k: f32| k).gradient().eval((Vec2::ONE, 1.0)).unwrap(), Vec2::ZERO);
}

#[test]
fn derivatives_of_derivatives() {
    let hessian = shader!(|p: Vec2| p.x * p.x * p.x * p.y).gradient().jacobian();
    assert_eq!(hessian.eval(vec2(2.0, 5.0)).unwrap(), mat2(vec2(60.0, 12.0), vec2(12.0, 0.0)));
    // The inner derivative is with respect to `y` alone, though it captures `x`.
    let nested = shader!(|x: f32| x * gradient(|y: f32| x * y * y, x));
    assert_eq!(nested.gradient().eval(2.0).unwrap(), 24.0);
}

#[test]
fn an_infinite_slope_gives_zero_and_not_nan() {
    let checked = Cpu::new().checked();
    let inside = checked.eval(&shader!(|p: Vec3| cube(p)).gradient(), vec3(0.1, 0.7, -0.2));
    assert_eq!(inside.unwrap(), Vec3::Y);
    let singular =
        shader!(|x: f32| vec4(sqrt(max(x, 0.0)), pow(x, 0.5) + pow(x, 1.0), acos(1.0 + x), atan2(x, x)));
    assert_eq!(checked.eval(&singular.jacobian(), 0.0).unwrap(), Vec4::Y);
}

#[test]
fn steps_and_integers_are_flat_and_half_precision_is_not() {
    let shader = shader!(|x: f32| vec4(floor(x), step(1.0, x), (x as i32) as f32, quantize_to_f16(3.0 * x)));
    assert_eq!(shader.jacobian().eval(1.5).unwrap(), vec4(0.0, 0.0, 0.0, 3.0));
}

#[test]
fn screen_derivatives_are_linear() {
    let shader = shader!(|_uv: Vec2| {
        let at = frag_coord().xy;
        jacobian(
            |k: f32| vec4(dpdx(k * k * at.x), dpdy_fine(k * at.y), fwidth(k * (at.x - 2.0 * at.y)), 0.0),
            3.0,
        )
    });
    assert_eq!(Cpu::new().render(&shader, 3, 3).unwrap().pixel(2, 1), vec4(6.0, 1.0, 3.0, 0.0));
}

#[test]
fn a_sample_has_the_slope_between_its_neighbouring_texels() {
    let heights = Image::from_fn(16, 8, |x, y| vec4((x * x) as f32, 3.0 * y as f32, 0.0, 1.0)).unwrap();
    let uv = vec2(5.5 / 16.0, 0.5);
    for sampler in [Sampler::LINEAR, Sampler::NEAREST] {
        let texture = Texture2d::from_linear(&heights).with_sampler(sampler);
        let slopes = shader!(|uv: Vec2| texture.sample(uv.flipY()).xy).jacobian();
        assert_eq!(slopes.eval(uv).unwrap(), mat2(vec2(10.0 * 16.0, 0.0), vec2(0.0, -3.0 * 8.0)));
    }
    // Level 1 has 6.5 and 42.5 beside its third texel of eight, and 20.5 in it. Level 0 has 20.5 there too.
    let texture = Texture2d::from_linear(&heights).with_mipmaps().unwrap();
    let coarse = shader!(|at: Vec3| texture.sample_level(at.xy, at.z).x).gradient();
    let found = coarse.eval(vec3(2.5 / 8.0, 0.5, 1.0)).unwrap();
    assert!(found.truncate().abs_diff_eq(vec2(18.0 * 8.0, 0.0), 1e-3) && found.z > 0.0, "{found}");
}

#[test]
fn effects_happen_once_with_the_value() {
    let (calls, height) = (Buffer::new(&[0_u32]), Varying::<f32>::new());
    let displace = shader!(|p: Vec3| {
        calls[0] += 1;
        height += p.y;
        p * p
    });
    let shader = shader!(|p: Vec3| (value_and_jacobian(&displace, p), height + 0.0));
    let p = vec3(1.0, 2.0, 3.0);
    assert_eq!(shader.eval(p).unwrap(), ((p * p, Mat3::from_diagonal(2.0 * p)), 2.0));
    assert_eq!(calls.get().unwrap(), [1]);
}

shader! {
    #[wgsl("fn opaque(x: f32) -> f32 { return x * 2; }")]
    fn opaque(x: f32) -> f32;

    struct Pair { moving: f32, fixed: f32 }

    fn product(pair: Pair) -> f32 {
        pair.moving * opaque(pair.fixed)
    }
}

#[track_caller]
fn assert_no_derivative(error: &Error, message: &str, code: &str) {
    assert_eq!(error.kind(), ErrorKind::Shader);
    assert!(error.message().contains(message) && blamed_line(error).contains(code), "{error}");
}

#[test]
fn where_there_is_no_derivative_the_error_names_the_line() {
    let store = Buffer::new(&[0.0_f32]);
    let writes = shader!(|x: f32| {
        store[0] = x * x;
        store[0]
    });
    assert_no_derivative(
        &writes.gradient().eval(1.0).unwrap_err(),
        "written to the buffer `store`",
        "= x * x",
    );
}

#[test]
fn what_the_parameter_does_not_reach_needs_no_derivative() {
    let store = Buffer::new(&[0.0_f32]);
    let shader = shader!(|x: f32, k: f32| {
        let mixed = vec2(x, k);
        store[0] = mixed.y + floor(x);
        product(Pair { moving: x * x, fixed: k }) + opaque(floor(x))
    });
    assert_eq!(gpu().map(&shader.gradient(), &[(1.5, 5.0)]).unwrap(), [30.0]);
}

#[test]
fn code_grows_by_a_constant_factor() {
    // As one expression, this would have 2 to the `levels` operations.
    let growth = |levels: u32| {
        let reused = shader!(|p: Vec3| {
            let mut q = p;
            for _ in host!(0..levels) {
                q = sin(q) * q.yzx;
            }
            q.x
        });
        let products = |wgsl: tsl_runtime::Result<String>| wgsl.unwrap().matches(" * ").count();
        products(reused.gradient().wgsl()).div_ceil(products(reused.wgsl()))
    };
    // The product itself, and in each of three directions one for `sin` and two for the product rule.
    assert_eq!([16, 64].map(growth), [10; 2]);

    // Each level calls the one below with other arguments active.
    let mut level = shader!(|a: f32, b: f32, c: f32| a * b + c);
    for _ in 0..10 {
        level = shader!(|a: f32, b: f32, c: f32| level(b, 1.0, a) + level(c, a, 2.0));
    }
    let functions = |wgsl: tsl_runtime::Result<String>| wgsl.unwrap().matches("fn ").count();
    assert!(functions(level.gradient().wgsl()) <= 2 * functions(level.wgsl()) + 1);
}

#[test]
fn constants_cost_nothing() {
    let shader = shader!(|x: f32, p: Vec3| x * cube(p) * sin(p.x));
    let wgsl = shader.gradient().wgsl().unwrap();
    assert!(!wgsl.contains("cube_with_derivative") && !wgsl.contains("cos("), "{wgsl}");
}
