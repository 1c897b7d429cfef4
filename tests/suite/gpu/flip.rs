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
