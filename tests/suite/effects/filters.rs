//! The effects that need only colour.

use super::*;

#[test]
fn the_blur_is_a_convolution_of_premultiplied_colours() -> Result<()> {
    let blur = GaussianBlur::default();
    let mut effects = EffectChain::new(gpu()).with(&blur);
    let pixel = |x: u32, y: u32| {
        vec4((x * 7 % 5) as f32, (y % 2) as f32, 0.5, 1.0) * [1.0, 0.25, 0.5][(x + y) as usize % 3]
    };
    for (size, sigma) in
        [([13, 7], 1.0), ([13, 7], 3.4), ([13, 7], 0.0), ([13, 7], 0.17), ([1, 1], 256.0), ([2, 9], 0.6)]
    {
        blur.sigma.set(sigma);
        let reach = (3.0 * sigma).round().min(20.0) as i32;
        let taps = |at: u32, side: u32| {
            (-reach..=reach).map(move |step| {
                let weight = if step == 0 { 1.0 } else { (-0.5 * (step as f32 / sigma).powi(2)).exp() };
                (at.saturating_add_signed(step).min(side - 1), weight)
            })
        };
        assert_pixels(&effects.apply(&picture(size, pixel), size[0], size[1])?, |x, y| {
            let all =
                taps(x, size[0]).flat_map(|(x, a)| taps(y, size[1]).map(move |(y, b)| (pixel(x, y), a * b)));
            let (sum, total) = all.fold((Vec4::ZERO, 0.0), |(sum, total), (color, weight)| {
                (sum + color * weight, total + weight)
            });
            (sum.truncate() / sum.w).extend(sum.w / total)
        });
    }
    Ok(())
}

#[test]
fn bloom_adds_three_times_the_light_above_its_threshold() -> Result<()> {
    let bloom = Bloom::default();
    let mut effects = EffectChain::new(gpu()).with(&bloom);
    // The light, and how much of it glows: none, half, all, and no more than the limit.
    for (light, glowing) in [(0.9, 0.0), (1.5, 0.75), (4.0, 4.0), (1000.0, 100.0)] {
        for [width, height] in [[1, 1], [37, 5]] {
            let glow =
                effects.apply(&picture([1, 1], |_, _| grey(light)), width, height)?.pixel(width - 1, 0).x
                    - light;
            // The blurs are cut off at three deviations, and so lose a little.
            assert!((glow - 0.3 * glowing).abs() <= 0.02 * glowing + 1e-3, "{light}: {glow}");
        }
    }
    Ok(())
}

#[test]
fn any_bright_pixel_glows_and_the_glow_has_alpha() -> Result<()> {
    let mut effects = EffectChain::new(gpu()).with(&Bloom::default());
    for bright in 0..5 {
        let spark = picture([5, 1], |x, _| if x == bright { vec4(0.0, 30.0, 0.0, 1.0) } else { Vec4::ZERO });
        let beside = effects.apply(&spark, 5, 1)?.pixel((bright + 2) % 5, 0);
        assert!(beside.w > 0.3 && beside.y > 0.99 && beside.x == 0.0, "{bright}: {beside}");
    }
    Ok(())
}

#[test]
fn fxaa_brings_an_edge_nearer_to_its_coverage_also_in_alpha() -> Result<()> {
    let mut effects = EffectChain::new(gpu()).with(&Fxaa::default());
    let coverage = |x: u32, y: u32| (y as f32 - 3.0 - (x as f32 + 0.5) / 6.0).clamp(0.0, 1.0);
    let black_on_clear = picture([31, 12], |x, y| Vec4::W * coverage(x, y).round());
    let image = effects.apply(&black_on_clear, 31, 12)?;
    let miss = |alpha: &dyn Fn(u32, u32) -> f32| {
        places(&image).map(|(x, y)| (alpha(x, y) - coverage(x, y)).powi(2)).sum::<f32>()
    };
    let (before, after) = (miss(&|x, y| coverage(x, y).round()), miss(&|x, y| image.pixel(x, y).w));
    assert!(after < 0.25 * before, "{after} of {before}");
    assert!(image.pixels().all(|pixel| pixel.truncate() == Vec3::ZERO));

    let color = vec4(0.2, 0.5, 3.0, 1.0);
    assert_pixels(&effects.apply(&picture([1, 1], |_, _| color), 1, 1)?, |_, _| color.min(Vec4::ONE));
    Ok(())
}
