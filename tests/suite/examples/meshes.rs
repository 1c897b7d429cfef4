//! The small examples of meshes and blending.
#![expect(dead_code, reason = "their `main`s")]

#[path = "../../../examples/blending.rs"]
mod blending;
#[path = "../../../examples/morph.rs"]
mod morph;
#[path = "../../../examples/points_and_lines.rs"]
mod points_and_lines;
#[path = "../../../examples/skinning.rs"]
mod skinning;
#[path = "../../../examples/sprites.rs"]
mod sprites;

use tsl_runtime::viewer::snapshot;

use super::*;

const SIZE: [u32; 2] = [80, 50];

fn count(image: &Image, is: fn(Vec3) -> bool) -> usize {
    pixels(image).filter(|&(_, color)| is(color)).count()
}

#[test]
fn the_still_scenes_have_their_colours() -> Result<()> {
    let [red, blue]: [fn(Vec3) -> bool; 2] = [|c| c.x > 2.0 * c.z, |c| c.z > 2.0 * c.x];
    for scene in [blending::scene()?, sprites::scene()?, points_and_lines::scene()?] {
        let image = snapshot(gpu(), &scene, [160, 100], 1.0)?;
        assert!(count(&image, red) > 10 && count(&image, blue) > 10, "{:?}", scene.objects[0]);
    }
    Ok(())
}

#[test]
fn the_posed_ones_move() -> Result<()> {
    let (mut tentacles, mut blob) = (skinning::scene(gpu())?, morph::scene(gpu())?);
    type Animated<'a> = &'a mut dyn FnMut(tsl_runtime::viewer::Frame) -> Result<()>;
    let scenes: [Animated; 2] = [&mut tentacles, &mut blob];
    for scene in scenes {
        let (early, late) = (snapshot(gpu(), &mut *scene, SIZE, 1.5)?, snapshot(gpu(), scene, SIZE, 4.5)?);
        assert!(early.pixels().zip(late.pixels()).filter(|(a, b)| !a.abs_diff_eq(*b, 0.02)).count() > 50);
    }
    Ok(())
}
