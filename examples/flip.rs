//! Turns a picture by half a circle, by sampling it at `uv.flipST()`.
//!
//! `cargo run --example flip -- IN.png OUT.png`. With no arguments it turns a built-in picture, and
//! writes `flip.png`.

use std::path::PathBuf;
use std::process::ExitCode;

use tsl_runtime::prelude::*;
use tsl_runtime::{ErrorKind, Result};

/// The shader, which samples `picture` with both axes flipped.
pub fn half_turn(picture: &Image) -> Shader<fn(Vec2) -> Vec4> {
    // Each pixel of the result lies on one texel, so there is nothing to blend.
    let photo = Texture2d::from_srgb(picture).with_sampler(Sampler::NEAREST);
    shader!(|uv: Vec2| photo.sample(uv.flipST()))
}

/// Turns `picture` on the GPU if there is one, or else on the CPU.
pub fn flip(picture: &Image, gpu: Result<Gpu>) -> Result<Image> {
    let shader = half_turn(picture);
    println!("{}", shader.wgsl()?);
    match gpu {
        Ok(gpu) => {
            let adapter = gpu.device().adapter_info();
            println!("adapter: {} ({})", adapter.name, adapter.backend);
            gpu.render(&shader, picture.width(), picture.height())
        }
        Err(error) if error.kind() == ErrorKind::NoAdapter => {
            println!("no adapter, so using the CPU ({})", error.message());
            Cpu::new().render(&shader, picture.width(), picture.height())
        }
        Err(error) => Err(error),
    }
}

/// A house on a hill under the sun, with the word UP in the sky.
pub fn built_in_picture() -> Result<Image> {
    const WORD: [&str; 5] = ["#.#.###", "#.#.#.#", "#.#.###", "#.#.#..", "###.#.."];
    let (width, height) = (480, 320);
    let color = |p: Vec2| {
        let cell = ((p - vec2(30.0, 30.0)) / 18.0).floor().as_ivec2();
        let letter = WORD.get(cell.y as usize).and_then(|row| row.as_bytes().get(cell.x as usize));
        let house = p - vec2(270.0, 190.0);
        match () {
            () if letter == Some(&b'#') => vec3(255.0, 255.0, 255.0),
            () if p.distance(vec2(405.0, 65.0)) < 36.0 => vec3(255.0, 214.0, 70.0),
            () if house.y < 0.0 && house.x.abs() < house.y + 62.0 => vec3(190.0, 55.0, 45.0),
            () if (8.0..32.0).contains(&house.x) && (28.0..75.0).contains(&house.y) => vec3(95.0, 60.0, 40.0),
            () if house.x.abs() < 48.0 && (0.0..75.0).contains(&house.y) => vec3(245.0, 232.0, 205.0),
            () if p.y > 245.0 + 14.0 * (p.x / 70.0).sin() => vec3(75.0, 150.0, 70.0),
            () => vec3(50.0, 110.0, 210.0).lerp(vec3(190.0, 225.0, 250.0), p.y / 260.0),
        }
    };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| uvec2(x, y).as_vec2()));
    Image::from_rgba8(
        width,
        height,
        pixels.flat_map(|p| color(p).extend(255.0).to_array().map(|c| c as u8)).collect(),
    )
}

fn main() -> ExitCode {
    let (picture, output) = match &std::env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] {
        [] => (built_in_picture(), "flip.png".into()),
        [input, output] => (Image::open(input), output.clone()),
        _ => {
            eprintln!("usage: flip [IN.png OUT.png]");
            return ExitCode::FAILURE;
        }
    };
    match picture.and_then(|picture| flip(&picture, Gpu::headless())?.save(&output)) {
        Ok(()) => {
            println!("wrote {}", output.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {}", error.message());
            ExitCode::FAILURE
        }
    }
}
