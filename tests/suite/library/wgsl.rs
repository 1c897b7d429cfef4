//! What the library adds to a module.

use super::*;

fn functions(wgsl: &str) -> Vec<&str> {
    wgsl.lines().filter_map(|line| line.strip_prefix("fn ")?.split('(').next()).collect()
}

#[test]
fn a_module_has_only_the_functions_that_it_calls() {
    let exported = exported();
    let from_library = |shader: Shader<fn(Vec3) -> Vec3>| {
        let wgsl = shader.wgsl().unwrap();
        Vec::from_iter(functions(&wgsl).into_iter().map(str::to_owned).filter(|name| exported.contains(name)))
    };
    assert_eq!(from_library(shader!(|color: Vec3| color)), [""; 0]);
    assert_eq!(
        from_library(shader!(|color: Vec3| saturation(saturation(color, 2.0), 0.5))),
        ["luminance", "saturation"]
    );
}

#[test]
fn a_result_that_is_not_used_costs_nothing() {
    let with_noise = shader!(|color: Vec3| {
        let _unused = mx_fractal_noise_vec3(color, 4, 2.0, 0.5, 1.0);
        color * 2.0
    });
    assert_eq!(with_noise.wgsl().unwrap(), shader!(|color: Vec3| color * 2.0).wgsl().unwrap());
}

#[test]
fn overloads_and_parameters_keep_their_public_names() {
    let wgsl = shader!(|p: Vec2| mx_noise_float(rotate(p, 1.0))).wgsl().unwrap();
    assert!(wgsl.contains("fn rotate(point: vec2f, angle: f32)"), "{wgsl}");
    assert!(wgsl.contains("fn mx_noise_float(position: vec2f)"), "{wgsl}");
}

#[test]
fn a_fragment_function_in_another_stage_is_an_error_that_names_the_call() {
    let out = Buffer::new(&[Vec3::ZERO]);
    let line = line!() + 1;
    let shader = shader!(|| out[0] = bump_map(Vec3::Z, out[0], out[0].x));
    let error = ComputeProgram::new(&shader, [1, 1, 1]).wgsl().unwrap_err();
    assert!(error.to_string().contains(&format!("{}:{line}:", file!())), "{error}");
}
