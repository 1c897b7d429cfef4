//! The `mx_` functions that `recorded` lacks, against three.js's values too, and colours from hex.

use serde::Deserialize;

use super::spellings::{Slot, Stored};
use super::*;

#[derive(Deserialize)]
struct Line {
    tsl: String,
    types: Vec<String>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    args: Vec<Vec<f32>>,
    value: Vec<f32>,
}

type Call = Shader<fn([Vec4; 12]) -> Vec4>;

shader! {
    fn load<T: Stored>(numbers: Vec4) -> T {
        T::load(Slot { tag: 0, columns: [numbers; 4], integers: numbers as UVec4 })
    }

    fn stored<T: Stored>(value: T) -> Vec4 {
        let mut slot = Slot::default();
        T::store(&mut slot, value);
        slot.columns[0]
    }
}

macro_rules! calls {
    ($($params:tt: $($name:ident)*;)*) => { [$($(calls!(@one $name $params),)*)*] };
    (@one $name:ident ($($param:ident: $ty:ident),*)) => {{
        let call: Call = shader!(|[$($param,)* ..]: [Vec4; 12]| stored($name($(load::<$ty>($param)),*)));
        (stringify!($name), vec![$(stringify!($ty)),*], call)
    }};
}

fn padded(numbers: &[f32]) -> Vec4 {
    Vec4::from(std::array::from_fn(|i| numbers.get(i).copied().unwrap_or(0.0)))
}

#[test]
fn they_give_the_values_of_three_js() {
    let calls = calls! {
        (a: Vec2, b: Vec2): mx_add mx_subtract mx_multiply mx_divide mx_modulo mx_atan2 mx_invert mx_power;
        (a: f32, b: f32, c: Vec2, d: Vec2): mx_ifgreater mx_ifgreatereq mx_ifequal;
        (a: f32, b: f32): mx_safepower;
        (a: f32, b: f32, c: f32): mx_contrast mx_smoothstep;
        (a: Vec2, b: Vec2, c: Vec2): mx_ramplr mx_ramptb mx_transform_uv;
        (a: Vec2, b: Vec2, c: Vec2, d: Vec2, e: Vec2): mx_ramp4;
        (a: Vec2, b: f32): mx_rotate2d mx_worley_noise_vec3;
        (a: Vec3, b: f32, c: Vec3): mx_rotate3d;
        (a: Vec2, b: Vec2, c: Vec2, d: f32, e: Vec2, f: i32): mx_place2d;
        (a: Vec3): mx_srgb_texture_to_lin_rec709 mx_noise_vec4;
        (a: Vec2): mx_noise_vec4;
        (a: Vec2, b: i32, c: f32, d: f32, e: f32): mx_fractal_noise_vec2 mx_fractal_noise_vec4 mx_fractal_noise_float_2d;
        (a: Vec2, b: f32, c: i32): mx_worley_noise_vec3_style mx_worley_noise_float_2d;
        (a: Vec3, b: i32, c: f32, d: f32, e: f32): mx_fractal_noise_vec2 mx_fractal_noise_vec4;
        (a: Vec3, b: f32): mx_worley_noise_vec3;
        (a: Vec3, b: f32, c: i32): mx_worley_noise_vec3_style mx_worley_noise_float_3d;
        (a: i32, b: Vec2, c: Vec2, d: Vec2, e: f32, f: f32, g: f32, h: bool, i: i32, j: f32, k: f32, l: i32): mx_unifiednoise2d;
        (a: i32, b: Vec3, c: Vec3, d: Vec3, e: f32, f: f32, g: f32, h: bool, i: i32, j: f32, k: f32, l: i32): mx_unifiednoise3d;
    };
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/three/materialx.jsonl");
    let (text, mut failures) = (std::fs::read_to_string(path).unwrap(), Vec::new());
    assert_eq!(text.lines().count(), calls.len());
    for line in text.lines().map(|line| serde_json::from_str::<Line>(line).unwrap()) {
        let (.., call) = calls.iter().find(|call| call.0 == line.tsl && call.1 == line.types).unwrap();
        let arguments =
            |case: &Case| std::array::from_fn(|i| case.args.get(i).map_or(Vec4::ZERO, |it| padded(it)));
        let inputs: Vec<_> = line.cases.iter().map(arguments).collect();
        for results in [Cpu::new().checked().map(call, &inputs), gpu().map(call, &inputs)] {
            for (Case { args, value }, found) in line.cases.iter().zip(results.unwrap()) {
                let expected = padded(value);
                if !(found - expected).abs().cmple(expected.abs().max(Vec4::ONE) * 1e-3).all() {
                    failures.push(format!("{} of {args:?} is {expected}, not {found}", line.tsl));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_split_is_blended_in_the_one_pixel_that_it_crosses() {
    let split = shader!(|uv: Vec2| vec4(
        mx_splitlr(0.0, 1.0, 0.3125, uv),
        mx_splittb(1.0, 0.0, 0.5625, uv),
        mx_aastep(0.5, 0.5),
        1
    ));
    let image = gpu().render(&split, 8, 8).unwrap();
    let ramp = |at: u32, middle: u32| (at.cmp(&middle) as i32 + 1) as f32 / 2.0;
    for at in 0..8 {
        let expected = vec4(ramp(at, 2), 1.0 - ramp(at, 4), 1.0, 1.0);
        assert!(image.pixel(at, at).abs_diff_eq(expected, 0.01), "{at}: {}", image.pixel(at, at));
    }
}

#[test]
fn a_hex_colour_is_decoded_from_srgb() {
    // By IEC 61966-2-1, 0x80 is 0.21586 and 0x0a is 10 / 255 / 12.92.
    let expected = vec3(1.0, 0.215_860_5, 0.003_035_27);
    assert!(hex_color(0xff800a).abs_diff_eq(expected, 1e-6));
    agrees(
        &shader!(|v: Vec4| vec4(hex_color(0xff800a), hex_color(v.x as u32).b)),
        &[Vec4::X * 128.0],
        1e-5,
        &|_| expected.extend(expected.y),
    );
}

#[test]
fn every_function_is_a_method() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tsl-runtime/src/methods/library.rs");
    let source = std::fs::read_to_string(path).unwrap();
    for name in exported() {
        assert!(source.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name), "{name}");
    }
}
