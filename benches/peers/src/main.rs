//! The time from source to a validated module for one PBR shader: here, in wgsl-rs and in naga_oil.
//! Each is held against what its own version of naga needs to parse and validate its text.
//!
//! `cargo run --release --manifest-path benches/peers/Cargo.toml`

#[expect(dead_code, reason = "it runs as WGSL alone")]
mod in_wgsl_rs;
#[path = "../../common/pbr.rs"]
mod pbr;

use std::hint::black_box;
use std::time::{Duration, Instant};

use naga_oil::compose::{ComposableModuleDescriptor, Composer, NagaModuleDescriptor};
use tsl_runtime::prelude::*;

const ROUNDS: usize = 30;
const RUNS: usize = 100;
const WGSL: &str = include_str!("../../common/pbr.wgsl");

macro_rules! parse_and_validate {
    ($naga:ident, $text:expr) => {{
        let module = $naga::front::wgsl::parse_str($text).unwrap();
        let mut validator =
            $naga::valid::Validator::new($naga::valid::ValidationFlags::all(), Default::default());
        black_box(validator.validate(&module).unwrap());
    }};
}

/// A library's name, its whole job, and naga's part of that.
type Row<'a> = (&'static str, [&'a mut dyn FnMut(); 2]);

/// Prints the medians. The libraries take turns round by round, so that a busy machine slows all alike.
/// Taking turns run by run would keep one version of naga in the processor's caches, and not the other.
fn measure(rows: &mut [Row]) {
    let mut times: Vec<[Vec<Duration>; 2]> = vec![Default::default(); rows.len()];
    for _ in 0..ROUNDS {
        for ((_, jobs), times) in rows.iter_mut().zip(&mut times) {
            for side in [0, 1].repeat(RUNS) {
                let start = Instant::now();
                jobs[side]();
                times[side].push(start.elapsed());
            }
        }
    }
    println!(
        "{:<36}{:>12}{:>12}{:>8}",
        format!("medians of {}", ROUNDS * RUNS),
        "in all",
        "naga alone",
        "ratio"
    );
    for ((name, _), times) in rows.iter().zip(times) {
        let [time, naga] = times.map(|mut times| *times.select_nth_unstable(ROUNDS * RUNS / 2).1);
        println!("{name:<36}{time:>12.1?}{naga:>12.1?}{:>8.2}", time.div_duration_f64(naga));
    }
}

fn main() -> tsl_runtime::Result<()> {
    let scene = Uniform::new(pbr::Scene::default());
    let albedo = Texture2d::from_srgb(&Image::from_pixels(1, 1, vec![Vec4::ONE])?);
    let (our_text, wgsl_rs) = (pbr::program(&scene, &albedo).wgsl()?, &in_wgsl_rs::pbr::WGSL_SOURCE);
    let their_text = wgsl_rs.wgsl_source().unwrap();

    // The functions are a module that the entry points import, which is what naga_oil is for.
    let (functions, entries) = WGSL.split_at(WGSL.find("struct Scene").unwrap());
    let library = format!("#define_import_path pbr\n{functions}");
    let source = &format!("#import pbr::{{aces, attenuation, brdf, env_brdf, hemisphere}}\n{entries}");
    let add_library = |composer: &mut Composer| {
        composer
            .add_composable_module(ComposableModuleDescriptor { source: &library, ..Default::default() })
            .unwrap();
    };
    let compose = |composer: &mut Composer, source| {
        black_box(composer.make_naga_module(NagaModuleDescriptor { source, ..Default::default() }).unwrap());
    };
    let [mut cold, mut warm, mut plain] = [(); 3].map(|()| Composer::default());
    add_library(&mut warm);

    let mut ours = || drop(black_box(pbr::program(&scene, &albedo).compile().unwrap()));
    let mut theirs = || wgsl_rs.validate().unwrap();
    let mut import_anew = || {
        add_library(&mut cold);
        compose(&mut cold, source);
    };
    let by_hand = || parse_and_validate!(peers_naga, WGSL);
    measure(&mut [
        ("tsl-runtime", [&mut ours, &mut || parse_and_validate!(naga, &our_text)]),
        ("wgsl-rs", [&mut theirs, &mut || parse_and_validate!(peers_naga, &their_text)]),
        ("naga_oil, one file", [&mut || compose(&mut plain, WGSL), &mut { by_hand }]),
        ("naga_oil, with a cached import", [&mut || compose(&mut warm, source), &mut { by_hand }]),
        ("naga_oil, with a new import", [&mut import_anew, &mut { by_hand }]),
    ]);
    Ok(())
}
