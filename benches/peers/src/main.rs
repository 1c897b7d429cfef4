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

const RUNS: usize = 3_000;
const WGSL: &str = include_str!("../../common/pbr.wgsl");

macro_rules! parse_and_validate {
    ($naga:ident, $text:expr) => {{
        let module = $naga::front::wgsl::parse_str($text).unwrap();
        let mut validator =
            $naga::valid::Validator::new($naga::valid::ValidationFlags::all(), Default::default());
        black_box(validator.validate(&module).unwrap());
    }};
}

/// Times each job, in turns, and gives the medians.
fn medians<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..RUNS {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let start = Instant::now();
            job();
            times.push(start.elapsed());
        }
    }
    times.map(|mut times| *times.select_nth_unstable(RUNS / 2).1)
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

    let [ours, our_naga, wgsl_rs, their_naga, oil_plain, oil_warm, oil_cold, hand_naga] = medians([
        &mut || drop(black_box(pbr::program(&scene, &albedo).compile().unwrap())),
        &mut || parse_and_validate!(naga, &our_text),
        &mut || wgsl_rs.validate().unwrap(),
        &mut || parse_and_validate!(peers_naga, &their_text),
        &mut || compose(&mut plain, WGSL),
        &mut || compose(&mut warm, source),
        &mut || {
            add_library(&mut cold);
            compose(&mut cold, source);
        },
        &mut || parse_and_validate!(peers_naga, WGSL),
    ]);
    println!("{:<36}{:>12}{:>12}{:>8}", format!("medians of {RUNS}"), "in all", "naga alone", "ratio");
    for (name, time, naga) in [
        ("tsl-runtime", ours, our_naga),
        ("wgsl-rs", wgsl_rs, their_naga),
        ("naga_oil, one file", oil_plain, hand_naga),
        ("naga_oil, with a cached import", oil_warm, hand_naga),
        ("naga_oil, with a new import", oil_cold, hand_naga),
    ] {
        println!("{name:<36}{time:>12.1?}{naga:>12.1?}{:>8.2}", time.div_duration_f64(naga));
    }
    Ok(())
}
