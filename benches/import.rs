//! The time to import a text, against what naga alone needs to parse and validate it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use naga::valid::{Capabilities, ValidationFlags, Validator};
use tsl_runtime::Result;
use tsl_runtime::prelude::*;

shader! {
    struct Uniforms { size: Vec2, seconds: f32 }

    #[wgsl(text)]
    fn fs(#[host] text: &str, position: Vec4, u: Uniforms) -> Vec4;

    #[glsl(text)]
    fn main_image(#[host] text: &str, color: &mut Vec4, pixel: Vec2, i_time: f32, i_resolution: Vec3);

    #[wgsl(text)]
    fn top(#[host] text: &str, x: f32) -> f32;
}

fn main() -> Result<()> {
    println!("{:<28}{:>12}{:>12}{:>8}{:>14}", "", "import", "naga alone", "ratio", "median ratio");
    let wgsl = |text: &str| naga::front::wgsl::parse_str(text).expect("it is valid");
    measure("WGSL ray marcher", 300, include_str!("gpu/raymarch.wgsl"), wgsl, |text| {
        shader!(|position: Vec4, u: Uniforms| fs(text, position, u)).fingerprint()
    })?;

    let step = |n| {
        format!(
            "fn step{n}(x: f32) -> f32 {{ var y = x; for (var i = 0; i < {n}; i++) {{ y = sin(y) * x + 1; }} return y; }}\n"
        )
    };
    let calls: String = (0..500).map(|n| format!("sum += step{n}(x);\n")).collect();
    let library = String::from_iter((0..500).map(step))
        + "fn top(x: f32) -> f32 { var sum = 0.0;\n"
        + &calls
        + "return sum; }";
    measure("WGSL, 500 functions", 10, &library, wgsl, |text| shader!(|x: f32| top(text, x)).fingerprint())?;

    // What naga needs around it. It cannot read `mat2` of a `vec4`.
    let toy = include_str!("../examples/shadertoy/blobs.glsl")
        .replace("cos((a) + vec4(0, 11, 33, 0))", "cos(a), -sin(a), sin(a), cos(a)");
    let toy = format!(
        "#version 450\nlayout(binding = 0) uniform Toy {{ vec3 iResolution; float iTime; }};\n{toy}\nvoid main() {{}}"
    );
    let options = naga::ShaderStage::Fragment.into();
    let glsl =
        |text: &str| naga::front::glsl::Frontend::default().parse(&options, text).expect("it is valid");
    measure("GLSL ray marcher", 300, &toy, glsl, |text| {
        let drawn = shader!(|pixel: Vec2, time: f32| {
            let mut color = Vec4::ZERO;
            main_image(text, &mut color, pixel, time, Vec3::ONE);
            color
        });
        drawn.fingerprint()
    })
}

/// Prints the least times, and the median ratio of a pair of runs. Each run has another text, so that none is found parsed.
fn measure<T>(
    name: &str,
    runs: u32,
    text: &str,
    parse: impl Fn(&str) -> naga::Module,
    import: impl Fn(&str) -> Result<T>,
) -> Result<()> {
    let time_both = |run| {
        let (text, start) = (format!("{text}\n// {run}"), Instant::now());
        black_box(import(&text)?);
        let ours = start.elapsed();
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default());
        black_box(validator.validate(&parse(&text)).expect("it is valid"));
        Ok([ours, start.elapsed() - ours])
    };
    let pairs: Vec<[Duration; 2]> = (0..runs).map(time_both).collect::<Result<_>>()?;
    let [ours, naga] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).min().unwrap_or_default());
    let mut ratios = Vec::from_iter(pairs.iter().map(|[ours, naga]| ours.div_duration_f64(*naga)));
    ratios.sort_by(f64::total_cmp);
    println!(
        "{name:<28}{ours:>12.1?}{naga:>12.1?}{:>8.2}{:>14.2}",
        ours.div_duration_f64(naga),
        ratios[ratios.len() / 2]
    );
    Ok(())
}
