#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/bloom.rs"]
mod example;

use tsl_runtime::viewer::snapshot;

use super::*;

#[test]
fn the_wall_glows_more_near_the_tubes_also_after_a_resize() -> Result<()> {
    let (signs, mut scene) = (example::signs(&Uniform::new(1.0)), example::scene(gpu())?);
    for [width, height] in [[160, 100], [97, 61]] {
        let (sharp, image) =
            (gpu().render(&signs, width, height)?, snapshot(gpu(), &mut scene, [width, height], 1.0)?);
        // Inside the middle sign, which is blue, and far above it.
        let [inside, above] = [height / 2, 0].map(|y| {
            assert!(sharp.pixel(width / 2, y).z < 0.02);
            image.pixel(width / 2, y)
        });
        assert!(inside.z > 0.02 && inside.z > inside.x && inside.z > 2.0 * above.z, "{inside}, {above}");
        assert!(image.pixels().all(|pixel| pixel.max_element() <= 1.0));
    }
    Ok(())
}
