//! The time from Rust to validated WGSL, against what naga alone needs for the same text.

#[path = "common/memory.rs"]
mod memory;
#[path = "common/pbr.rs"]
mod pbr;

use std::hint::black_box;
use std::thread;
use std::time::{Duration, Instant};

use naga::valid::{Capabilities, ValidationFlags, Validator};
use tsl_runtime::Result;
use tsl_runtime::material::patches::{Dissolve, Pulse, Tint, Wind};
use tsl_runtime::prelude::*;

fn main() -> Result<()> {
    println!(
        "{:<34}{:>12}{:>12}{:>8}{:>14}{:>14}",
        "", "in all", "naga alone", "ratio", "median ratio", "peak memory"
    );

    let scene = Uniform::new(pbr::Scene::default());
    let albedo = Texture2d::from_srgb(&Image::from_pixels(1, 1, vec![Vec4::ONE])?);
    measure("PBR shader", 2_000, || pbr::program(&scene, &albedo).wgsl())?;

    // No material outlives its run, so none is found in a cache.
    let (tint, pulse, dissolve, wind) =
        (Tint::default(), Pulse::default(), Dissolve::default(), Wind::default());
    measure("material with four patches", 300, || {
        let patches = [tint.patch(), pulse.patch(), dissolve.patch(), wind.patch()];
        patches
            .into_iter()
            .fold(Material::standard(), |material, patch| material.patch(patch))
            .build()?
            .wgsl()
    })?;

    for nodes in [1_000, 10_000, 100_000] {
        measure(&format!("{nodes} nodes, one function"), 400_000 / nodes, || unrolled(nodes).wgsl())?;
    }
    Ok(())
}

/// Each turn has five nodes: a load, three operations and a store.
fn unrolled(nodes: u32) -> Shader<fn(f32) -> f32> {
    shader!(|x: f32| {
        let mut sum = x;
        for turn in host!(0..nodes / 5) {
            sum = sin(sum) * x + host!(turn as f32);
        }
        sum
    })
}

/// Prints the least times, and the median ratio of a pair of runs: for a thread's first build, which
/// records every function, and for a later one, which finds some recorded. The sides take turns, so
/// that a busy machine slows all alike.
fn measure(name: &str, runs: u32, record_and_compile: impl Fn() -> Result<String> + Sync) -> Result<()> {
    let time_both = || {
        let start = Instant::now();
        let text = record_and_compile()?;
        let ours = start.elapsed();
        naga_alone(&text);
        Ok([ours, start.elapsed() - ours])
    };
    let on_new_thread = || {
        let warmed_up = || {
            // This calls no function. It pays for the thread's new stack and heap.
            drop(unrolled(300).wgsl());
            time_both()
        };
        thread::scope(|scope| scope.spawn(warmed_up).join().expect("it panicked"))
    };
    let builds: [(_, &dyn Fn() -> Result<_>); 2] = [("first", &on_new_thread), ("later", &time_both)];
    for (which, build) in builds {
        let pairs: Vec<[Duration; 2]> = (0..runs).map(|_| build()).collect::<Result<_>>()?;
        let [ours, naga] = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).min().unwrap_or_default());
        let mut ratios: Vec<_> = pairs.iter().map(|[ours, naga]| ours.div_duration_f64(*naga)).collect();
        ratios.sort_by(f64::total_cmp);
        let (ratio, median) = (ours.div_duration_f64(naga), ratios[ratios.len() / 2]);
        let peak = memory::status("VmHWM");
        println!("{name:<28}{which:<6}{ours:>12.1?}{naga:>12.1?}{ratio:>8.2}{median:>14.2}{peak:>14}");
    }
    Ok(())
}

fn naga_alone(text: &str) {
    let module = naga::front::wgsl::parse_str(text).expect("it parsed before");
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default());
    black_box(validator.validate(&module).expect("it validated before"));
}
