//! Neon signs with bloom: effects on a picture that a shader drew.
//!
//! `cargo run --example bloom`, or `cargo run --example bloom -- OUT.png` to save a frame.

use std::f32::consts::TAU;

use tsl_runtime::Result;
use tsl_runtime::effects::{Bloom, EffectChain, Fxaa, Picture};
use tsl_runtime::prelude::*;
use tsl_runtime::render::ToneMapping;
use tsl_runtime::viewer::{Frame, Viewer};

shader! {
    /// Whether `p` is on the outline of a regular polygon, from 0 to 1.
    fn outline(p: Vec2, sides: f32, turn: f32) -> f32 {
        let sector = TAU / sides;
        let reach = length(p) * cos(modulo(atan2(p.y, p.x) + turn, sector) - sector / 2.0);
        let gap = abs(reach - 0.2 * cos(sector / 2.0));
        ((0.004 - gap) * screen_size.y + 0.5).saturate()
    }
}

/// Tubes that are far brighter than a screen can show, before a dim brick wall.
pub fn signs(seconds: &Uniform<f32>) -> Shader<fn(Vec2) -> Vec4> {
    let tubes = [vec3(16.0, 1.2, 4.0), vec3(1.2, 9.0, 16.0), vec3(16.0, 6.0, 1.2)];
    shader!(|uv: Vec2| {
        let p = (uv - 0.5) * screen_size / screen_size.y;
        let mut brick = p * vec2(6.0, 14.0);
        brick.x += floor(brick.y) * 0.5;
        let mut color =
            if all(fract(brick) > vec2(0.04, 0.1)) { vec3(0.012, 0.008, 0.014) } else { vec3(0.002) };
        for (index, tube) in tubes.iter().enumerate() {
            let n = index as f32;
            color += tube * outline(p - vec2(0.5 * n - 0.5, 0.0), n + 3.0, seconds * (0.5 - 0.4 * n));
        }
        vec4(color, 1.0)
    })
}

pub fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let seconds = Uniform::new(0.0);
    let (signs, mut effects) =
        (signs(&seconds), EffectChain::new(gpu).with(&Bloom::default()).with(&Fxaa::default()));
    Ok(move |frame: Frame<'_>| {
        seconds.set(frame.seconds);
        frame.gpu.fill(frame.encoder, frame.target, &signs)?;
        let picture = Picture::new(frame.target).tone_mapping(ToneMapping::AcesFilmic);
        effects.apply_into(frame.encoder, &frame.target.view(frame.gpu)?, &picture)
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
