//! Builds, draws and drops 10,000 different programs, and shows whether memory grows. Linux only.
//!
//! `cargo bench --bench cycles`

#[path = "common/memory.rs"]
mod memory;

use tsl_runtime::Result;
use tsl_runtime::prelude::*;

fn main() -> Result<()> {
    let gpu = Gpu::headless()?;
    let lasting = Buffer::new(&[1.0_f32]);
    for cycle in 1..=10_000 {
        // `baked` becomes a constant, so each cycle has a pipeline of its own.
        let (baked, tint) = (cycle as f32, Uniform::new(2.0_f32));
        let paint = Texture2d::from_linear(&Image::from_fn(32, 32, |_, _| Vec4::ONE)?);
        let shader = shader!(|uv: Vec2| paint.sample(uv) * tint * baked + lasting[0]);
        assert_eq!(gpu.render(&shader, 4, 4)?.pixel(0, 0).x, 2.0 * baked + 1.0);
        if cycle % 1000 == 0 {
            println!("{cycle:6} cycles  {:>10}  {:?}", memory::status("VmRSS"), gpu.counters());
        }
    }
    Ok(())
}
