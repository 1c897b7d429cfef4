//! The function library, held against three.js's values and against definitions in plain Rust.

use tsl_runtime::prelude::*;

use crate::support::gpu;

mod color;
mod derivatives;
mod distance;
mod gallery;
mod materialx;
mod math;
mod noise;
mod recorded;
mod spellings;
mod surfaces;
mod wgsl;

/// One signature for all checks keeps them quick to compile.
type Probe = Shader<fn(Vec4) -> Vec4>;

/// Checks the CPU and the GPU against `expected`, within `tolerance` of the greater of 1 and the value.
#[track_caller]
fn agrees(shader: &Probe, inputs: &[Vec4], tolerance: f32, expected: &dyn Fn(Vec4) -> Vec4) {
    assert!(!inputs.is_empty());
    let expected: Vec<_> = inputs.iter().map(|&input| expected(input)).collect();
    for (device, results) in [("CPU", Cpu::new().map(shader, inputs)), ("GPU", gpu().map(shader, inputs))] {
        for ((input, expected), actual) in inputs.iter().zip(&expected).zip(results.unwrap()) {
            let is_close = (actual - expected).abs().cmple(expected.abs().max(Vec4::ONE) * tolerance).all();
            assert!(is_close, "the {device} gives {actual} at {input}, and not {expected}");
        }
    }
}

/// Checks a table of inputs and results.
#[track_caller]
fn gives(shader: &Probe, cases: &[([f32; 4], [f32; 4])]) {
    let inputs: Vec<_> = cases.iter().map(|case| case.0.into()).collect();
    agrees(shader, &inputs, 1e-5, &|input| {
        cases.iter().find(|case| input == case.0.into()).unwrap().1.into()
    });
}

/// Random points with each component in `low..high`.
fn scattered(count: usize, low: f32, high: f32) -> Vec<Vec4> {
    let mut random = fastrand::Rng::with_seed(4);
    (0..count).map(|_| Vec4::from([(); 4].map(|()| low + (high - low) * random.f32()))).collect()
}

/// Every point whose first three components are among `values`, with this fourth.
fn grid(values: &[f32], w: f32) -> Vec<Vec4> {
    let at = |index: usize| values[index % values.len()];
    let side = values.len();
    (0..side.pow(3)).map(|index| vec4(at(index), at(index / side), at(index / side / side), w)).collect()
}

/// The name of each function that the library exports.
fn exported() -> Vec<String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tsl-runtime/src/library");
    let read = |module: &str| std::fs::read_to_string(format!("{folder}/{module}.rs")).unwrap();
    let mut names = Vec::new();
    for module in read("mod").lines().filter_map(|line| line.strip_prefix("pub use ")?.split("::").next()) {
        let declared = |line: &str| Some(line.strip_prefix("pub fn ")?.split(['(', '<']).next()?.to_owned());
        names.extend(read(module).lines().filter_map(declared));
    }
    assert!(names.len() > 100);
    names
}
