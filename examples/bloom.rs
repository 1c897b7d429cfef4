//! Neon signs with bloom: thirteen passes, ten of them one blur between two targets that swap.
//!
//! `cargo run --example bloom`, or `cargo run --example bloom -- OUT.png` to save a frame.

use std::f32::consts::TAU;

use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::viewer::{FORMAT, Frame, Viewer};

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

/// Draws `picture`, lets all that is brighter than 1 glow, and maps the result to the screen's range.
pub fn bloom(
    gpu: &Gpu,
    picture: Shader<fn(Vec2) -> Vec4>,
) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let blank = || Texture2d::blank(gpu, [1, 1], FORMAT);
    let (sharp, glow, spare) = (blank()?, blank()?, blank()?);
    let stride = Uniform::new(Vec2::ZERO);

    let excess = shader!(|uv: Vec2| 0.4 * max(sharp.sample(uv) - 1.0, 0.0));
    let blur = shader!(|uv: Vec2| {
        let tap = |n: f32| glow.sample(uv + n * stride / screen_size);
        (tap(-2.0) + 4.0 * tap(-1.0) + 6.0 * tap(0.0) + 4.0 * tap(1.0) + tap(2.0)) / 16.0
    });
    let combine = shader!(|uv: Vec2| vec4(1.0 - exp(-sharp.sample(uv).rgb - glow.sample(uv).rgb), 1.0));

    Ok(move |Frame { gpu, encoder, target, .. }: Frame<'_>| {
        // The shaders name handles, so new textures need no new pipelines.
        if sharp.extent() != target.extent() {
            let half = target.extent().map(|side| side.div_ceil(2));
            sharp.point_at(&Texture2d::blank(gpu, target.extent(), FORMAT)?);
            glow.point_at(&Texture2d::blank(gpu, half, FORMAT)?);
            spare.point_at(&Texture2d::blank(gpu, half, FORMAT)?);
        }
        gpu.fill(encoder, &sharp, &picture)?;
        gpu.fill(encoder, &glow, &excess)?;
        for texels in [1.0, 2.0, 3.0, 5.0, 10.0] {
            for axis in Vec2::AXES {
                // Each pass keeps the stride and the texture that it was recorded with.
                stride.set(axis * texels);
                gpu.fill(encoder, &spare, &blur)?;
                glow.swap(&spare);
            }
        }
        gpu.fill(encoder, target, &combine)
    })
}

pub fn scene(gpu: &Gpu) -> Result<impl FnMut(Frame) -> Result<()> + use<>> {
    let seconds = Uniform::new(0.0);
    let mut draw = bloom(gpu, signs(&seconds))?;
    Ok(move |frame: Frame<'_>| {
        seconds.set(frame.seconds);
        draw(frame)
    })
}

fn main() -> Result<()> {
    Viewer::with_gpu(scene).run()
}
