use super::*;

/// With the default lens, discs of 0, 6 and -8 pixels.
const SHARP: f32 = 5.0;
const FAR: f32 = 20.0;
const NEAR: f32 = 2.5;

/// `pixel` gives the colour and the distance.
fn through_lens(size: [u32; 2], pixel: impl Fn(u32, u32) -> (Vec4, f32)) -> Image {
    let depths =
        Vec::from_iter((0..size[0] * size[1]).map(|index| pixel(index % size[0], index / size[0]).1 / 40.0));
    let (depth, camera) =
        (DepthTexture::from_texels(size, &depths).unwrap(), Camera::orthographic(1.0, 1.0, 0.0, 40.0));
    let picture = picture(size, |x, y| pixel(x, y).0).depth(&depth, camera);
    thread_local!(static LENS: std::cell::RefCell<EffectChain> = EffectChain::new(gpu()).with(&DepthOfField::default()).into());
    LENS.with_borrow_mut(|lens| lens.apply(&picture, size[0], size[1]).unwrap())
}

/// The share of a disc that lies beyond a straight edge, which is `beyond` radii from its centre.
fn segment(beyond: f32) -> f32 {
    let beyond = beyond.clamp(-1.0, 1.0);
    (beyond.acos() - beyond * (1.0 - beyond * beyond).sqrt()) / std::f32::consts::PI
}

#[test]
fn it_blurs_as_a_lens_does() {
    // What is in focus stays, at any size, and so does one colour at any depths.
    let checks = |x: u32, y: u32| grey(((x + y) % 2) as f32);
    for size in [[1, 1], [17, 3]] {
        assert_pixels(&through_lens(size, |x, y| (checks(x, y), SHARP)), checks);
    }
    let rough = through_lens([33, 19], |x, y| {
        (vec4(0.1, 0.2, 0.4, 0.5), [NEAR, SHARP, FAR][(x / 3 + y / 5) as usize % 3])
    });
    assert_pixels(&rough, |_, _| vec4(0.2, 0.4, 0.8, 0.5));

    // A point becomes an even disc with all its light: far away, and before something sharp.
    for (own, around, radius) in [(FAR, FAR, 6.0), (NEAR, SHARP, 8.0)] {
        let point = |x, y| if (x / 2, y / 2) == (8, 8) { (grey(100.0), own) } else { (grey(0.0), around) };
        let image = through_lens([35, 33], point);
        let light = image.pixels().map(|pixel| pixel.x).sum::<f32>();
        assert!((light - 400.0).abs() < 12.0, "{light}");
        for (x, y) in places(&image) {
            let distance = vec2(x as f32, y as f32).distance(Vec2::splat(16.5));
            let share = image.pixel(x, y).x / (400.0 / (std::f32::consts::PI * radius * radius));
            assert!(distance > radius - 3.0 || (share - 1.0).abs() < 0.05, "({x}, {y}): {share}");
            assert!(distance < radius + 3.5 || share < 0.01, "({x}, {y}): {share}");
        }
    }

    // A sharp object has no halo, wherever its edge falls in a cell, and though it is antialiased.
    for edge in [16, 17] {
        let pixel =
            |x, _| if x < edge { (vec4(9.0, 0.0, 0.0, 1.0), SHARP) } else { (vec4(0.0, 0.0, 1.0, 1.0), FAR) };
        let image = through_lens([33, 4], |x, y| {
            (pixel(x, y).0.midpoint(pixel(x - u32::from(x == edge), y).0), pixel(x, y).1)
        });
        assert!(places(&image).all(|(x, y)| image.pixel(x, y).abs_diff_eq(pixel(x, y).0, 0.03)), "{edge}");
    }

    // A near object's edge fades on both sides, over a sharp or a blurred background.
    for behind in [SHARP, FAR] {
        let image =
            through_lens([40, 4], |x, _| if x < 16 { (grey(1.0), NEAR) } else { (grey(0.0), behind) });
        for x in 0..40 {
            let (is, expected) = (image.pixel(x, 1).x, segment((x as f32 + 0.5 - 16.0) / 8.0));
            assert!((is - expected).abs() < 0.05, "{x}: {is}, not {expected}");
        }
    }
}
