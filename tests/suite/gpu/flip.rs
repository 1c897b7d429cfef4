//! The `flip` example.

#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/flip.rs"]
mod example;

use image::{DynamicImage, ImageBuffer, Rgba, RgbaImage};

use super::*;
use crate::support::{gpu, scratch};

/// Flips a file on the GPU and on the CPU, and holds both against the `image` crate's own turn.
fn check(name: &str, original: DynamicImage) -> Result<()> {
    let (input, output) = (scratch(name), scratch(&format!("flipped_{name}")));
    original.save(&input).unwrap();
    let (picture, expected) = (Image::open(input)?, original.rotate180().into_rgba8());
    let on_cpu = Cpu::new().render(&example::half_turn(&picture), picture.width(), picture.height())?;
    for flipped in [example::flip(&picture, Ok(gpu().clone()))?, on_cpu] {
        flipped.save(&output)?;
        let actual = image::open(&output).unwrap().into_rgba8();
        assert_eq!(actual.dimensions(), expected.dimensions());
        let worst = actual.iter().zip(expected.iter()).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(worst <= Some(1), "{name} is off by {worst:?}");
    }
    Ok(())
}

#[test]
fn turns_noise_of_odd_sizes_and_either_depth() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    check("noise.png", RgbaImage::from_fn(131, 77, |_, _| random.u32(..).to_le_bytes().into()).into())?;
    check("wide.png", RgbaImage::from_fn(8191, 1, |_, _| random.u32(..).to_le_bytes().into()).into())?;
    check("noise16.png", ImageBuffer::from_fn(33, 50, |_, _| Rgba([(); 4].map(|()| random.u16(..)))).into())
}

#[test]
fn turns_the_built_in_picture() -> Result<()> {
    let picture = example::built_in_picture()?;
    let original = RgbaImage::from_raw(picture.width(), picture.height(), picture.to_rgba8()).unwrap();
    assert_ne!(image::imageops::rotate180(&original), original);
    check("built_in.png", original.into())
}

#[test]
fn says_that_there_is_no_adapter_and_uses_the_cpu() -> Result<()> {
    // wgpu's no-op backend is not compiled in, so a process that asks for it has no adapter.
    if std::env::var("WGPU_BACKEND").is_ok_and(|backend| backend == "noop") {
        assert_error(Gpu::headless(), ErrorKind::NoAdapter, "no graphics adapter");
        let picture = Image::from_rgba8(2, 1, vec![1, 2, 3, 4, 5, 6, 7, 8])?;
        assert_eq!(example::flip(&picture, Gpu::headless())?.to_rgba8(), [5, 6, 7, 8, 1, 2, 3, 4]);
        return Ok(());
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output = again
        .args(["says_that_there_is_no_adapter", "--nocapture"])
        .env("WGPU_BACKEND", "noop")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && text.contains("using the CPU") && text.contains("textureSample"),
        "{output:?}"
    );
    Ok(())
}

#[test]
fn the_default_sampler_is_as_exact() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(2);
    let bytes = Vec::from_iter(std::iter::repeat_with(|| random.u8(..)).take(4 * 1999 * 13));
    let photo = Texture2d::from_srgb(&Image::from_rgba8(1999, 13, bytes.clone())?);
    let flipped = gpu().render(&shader!(|uv: Vec2| photo.sample(uv.flipST())), 1999, 13)?.to_rgba8();
    let worst = flipped.iter().zip(bytes.chunks(4).rev().flatten()).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(worst <= Some(1), "off by {worst:?}");
    Ok(())
}
