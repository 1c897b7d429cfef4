//! Derivatives through every function that has recorded values, with respect to all its floats.

use super::recorded::LIBRARY;
use super::spellings::{Arguments, Call};
use super::*;

/// A random change to each float of each argument.
type Direction = [[Vec4; 4]; 5];
type Along = fn(Arguments, Direction, f32) -> (Vec4, Vec4);

/// The call's result and its slope, `distance` along a direction from the arguments.
fn along(call: &Call) -> Shader<Along> {
    shader!(|arguments: Arguments, direction: Direction, distance: f32| {
        let result = |distance: f32| {
            let mut moved = arguments;
            for argument in 0..5 {
                for column in 0..4 {
                    moved[argument].columns[column] += direction[argument][column] * distance;
                }
            }
            let [a, b, c, d] = call(moved).columns;
            a + 0.5 * b - 0.25 * c + 0.75 * d
        };
        value_and_jacobian(result, distance)
    })
}

fn direction(random: &mut fastrand::Rng) -> Direction {
    [(); 5].map(|()| [(); 4].map(|()| Vec4::from([(); 4].map(|()| random.f32() - 0.5))))
}

#[test]
fn slopes_match_central_differences() {
    const STEP: f32 = 1.0 / 512.0;
    let mut random = fastrand::Rng::with_seed(1);
    for (line, call) in LIBRARY.iter() {
        let (shader, mut checked) = (along(call), 0);
        for case in &line.cases {
            let (arguments, direction) = (line.arguments(case), direction(&mut random));
            let at = |distance| shader.eval((arguments, direction, distance)).unwrap();
            let (value, slope) = at(0.0);
            let [backward, forward, far] = [-STEP, STEP, 2.0 * STEP].map(|step| (at(step).0 - value) / step);
            let central = (backward + forward) / 2.0;
            let scale = central.abs().max_element().max(1.0);
            // At a kink, a jump or a vertical tangent, differences disagree and say nothing.
            let disagreement = (forward - backward).abs().max((forward - far).abs()).max_element();
            if disagreement < 0.1 * scale {
                let is_close = slope.abs_diff_eq(central, 2e-3 * scale + disagreement / 2.0);
                assert!(is_close, "{} of {:?} has slope {slope}, not {central}", line.rust, line.types);
                checked += 1;
            }
        }
        assert!(checked >= 3, "{} {:?} is smooth at only {checked} points", line.rust, line.types);
    }
}

#[test]
fn values_and_slopes_are_finite_at_special_points() {
    let mut random = fastrand::Rng::with_seed(2);
    for (line, call) in LIBRARY.iter() {
        let name = line.rust.split('(').next().unwrap();
        // These divide by their first argument.
        if ["reciprocal", "inverse", "view_z_to_perspective_depth", "spritesheet_uv"].contains(&name) {
            continue;
        }
        let shader = along(call);
        for special in grid(&[0.0, 1.0, -1.0, 0.5], 0.0).into_iter().chain([Vec4::ONE, Vec4::splat(100.0)]) {
            let mut arguments = line.arguments(&line.cases[0]);
            arguments[0].columns[0] = special;
            if name.starts_with("blend") {
                arguments[1].columns[0] = vec4(special.y, special.z, special.x, special.w);
            }
            // A checked run also fails on a NaN that a `select` then drops, as it would for a user.
            let results = Cpu::new().checked().eval(&shader, (arguments, direction(&mut random), 0.0));
            let (value, slope) = results.unwrap_or_else(|error| panic!("{name} at {special}: {error}"));
            assert!(value.is_finite() && slope.is_finite(), "{name} at {special}: {value}, {slope}");
        }
    }
}

#[test]
fn the_gpu_differentiates_noise() {
    let noises = [
        shader!(|p: Vec3| mx_noise_float(p.xy) + mx_noise_vec3(p).element_sum()),
        shader!(|p: Vec3| mx_fractal_noise_float(p, 3, 1.7, 0.5, 1.0)),
        // Without jitter, the nearest point changes only at the faces of a cell.
        shader!(|p: Vec3| mx_worley_noise_vec2(p, 0.0).x + mx_cell_noise_float(p)),
    ];
    let points = scattered(60, -4.0, 4.0);
    let points: Vec<_> = points.into_iter().filter(|p| (*p - p.round()).abs().min_element() > 0.01).collect();
    for noise in noises {
        let slope = |p: Vec3, axis: Vec3| {
            (noise.eval(p + axis / 256.0).unwrap() - noise.eval(p - axis / 256.0).unwrap()) * 128.0
        };
        agrees(&shader!(|p: Vec4| vec4(gradient(&noise, p.xyz), 0.0)), &points, 3e-3, &|p| {
            Vec3::from(Vec3::AXES.map(|axis| slope(p.truncate(), axis))).extend(0.0)
        });
    }
}
