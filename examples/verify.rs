//! Runs the whole verification matrix on each of four patches that ship with the crate, and as `extended` the
//! extended one on all four together.
//!
//!     cargo run --release --example verify -- OUT_DIR [PATCH..]
//!
//! It compares against `tests/data/patches/`, and writes `PATCH.sheet.png` with the differences and
//! `PATCH.png`, which can become the new baseline.

use std::error::Error;
use std::path::{Path, PathBuf};

use tsl_runtime::material::patches::{Dissolve, Pulse, Tint, Wind};
use tsl_runtime::prelude::*;
use tsl_runtime::render::verify::Matrix;

/// Each at a moment when it has something to show.
pub fn shipped() -> [Patch; 4] {
    let time = Uniform::new(0.3);
    let (pulse, wind) =
        (Pulse { time: time.clone(), ..Default::default() }, Wind { time, ..Default::default() });
    wind.strength.set(1.2);
    [Tint::default().patch(), pulse.patch(), Dissolve::default().patch(), wind.patch()]
}

pub fn baseline(id: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/patches/{id}.png"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = PathBuf::from(arguments.next().ok_or("usage: verify OUT_DIR [PATCH..]")?);
    let (wanted, patches): (Vec<_>, _) = (arguments.collect(), shipped());
    let alone = patches.iter().map(|patch| (patch.id(), Matrix::new([patch.clone()])));
    let mut runs = Vec::from_iter(alone.chain([("extended", Matrix::extended(patches.clone()))]));
    if let Some(unknown) = wanted.iter().find(|&name| runs.iter().all(|(id, _)| name != id)) {
        return Err(
            format!("{} is none of tint, pulse, dissolve, wind and extended", unknown.display()).into()
        );
    }
    runs.retain(|(id, _)| wanted.is_empty() || wanted.iter().any(|name| name == id));
    std::fs::create_dir_all(&folder)?;

    let (gpu, mut passed) = (Gpu::headless()?, true);
    for (id, mut matrix) in runs {
        if baseline(id).exists() {
            matrix = matrix.baseline(&Image::open(baseline(id))?);
        }
        let report = matrix.run(&gpu)?;
        println!("{id}\n{report}");
        report.pictures()?.save(folder.join(format!("{id}.png")))?;
        report.sheet()?.save(folder.join(format!("{id}.sheet.png")))?;
        passed &= report.passed();
    }
    if passed { Ok(()) } else { Err("a patch failed".into()) }
}
