//! Mip levels keep the mean at any size, and the colours of clear texels do not show.

use tsl_runtime::texture::{Alpha, Cube, D2, D2Array, D3, Shape};

use super::*;
use crate::support::gpu;

/// A texture with these layers as its first level, and the others made by the device.
fn generated<S: Shape>(extent: S::Extent, layers: &[Image], alpha: Alpha) -> Result<Texture<S>> {
    let texture = Texture::<S>::blank_with_levels(gpu(), extent, float(), u32::MAX)?.with_alpha(alpha);
    let (raw, texels) =
        (texture.view(gpu())?.texture().clone(), Vec::from_iter(layers.iter().flat_map(Image::pixels)));
    let mut bytes = bytemuck::cast_slice::<_, u8>(&texels).to_vec();
    if float() == HALF {
        let numbers = texels.iter().flat_map(Vec4::to_array);
        bytes =
            numbers.flat_map(|number| tsl_runtime::features::f16::from_f32(number).to_le_bytes()).collect();
    }
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some((bytes.len() / texels.len()) as u32 * raw.width()),
        rows_per_image: Some(raw.height()),
    };
    gpu().queue().write_texture(raw.as_image_copy(), &bytes, layout, raw.size());
    let mut encoder = encoder(gpu());
    texture.generate_mipmaps(gpu(), &mut encoder)?;
    gpu().queue().submit([encoder.finish()]);
    Ok(texture)
}

/// How far the levels that a device makes may be off. 16 bits lose up to 2^-11 in each of up to five levels.
fn rounding() -> f32 {
    if float() == HALF { 5.0 / 2048.0 } else { 1e-5 }
}

/// The same texture with levels from the host, and from the device.
fn both<S: Shape>(extent: S::Extent, layers: &[Image], alpha: Alpha) -> Result<[Texture<S>; 2]> {
    let texels = Vec::from_iter(layers.iter().flat_map(Image::pixels));
    Ok([
        Texture::<S>::from_texels(extent, &texels)?.with_alpha(alpha).with_mipmaps()?,
        generated(extent, layers, alpha)?,
    ])
}

/// Half of the texels are clear.
fn noise([width, height, layers]: [u32; 3]) -> Vec<Image> {
    let mut random = fastrand::Rng::with_seed(u64::from(width + height));
    let mut texel =
        move || vec4(random.f32(), random.f32(), random.f32(), (2.0 * random.f32() - 1.0).max(0.0));
    (0..layers).map(|_| Image::from_fn(width, height, |_, _| texel()).unwrap()).collect()
}

/// The mean of what shows.
fn mean(texels: impl Iterator<Item = Vec4>, alpha: Alpha) -> Vec4 {
    let shown = |texel: Vec4| if alpha == Alpha::Straight { texel.with_w(1.0) * texel.w } else { texel };
    let texels = Vec::from_iter(texels.map(|texel| shown(texel).as_dvec4()));
    (texels.iter().sum::<tsl_runtime::glam::DVec4>() / texels.len() as f64).as_vec4()
}

/// Each level of each layer has the first one's mean, and host and device agree on each texel.
fn check_layers<S: Shape>(extent: S::Extent, size: [u32; 3]) -> Result<()> {
    let layers = noise(size);
    for alpha in [Alpha::Data, Alpha::Straight] {
        let [host, device] = both::<S>(extent, &layers, alpha)?;
        for (layer, first) in (0..).zip(&layers) {
            for level in 0..host.level_count() {
                let [host, device] =
                    [&host, &device].map(|texture| pixels(gpu(), &texture.slice(gpu(), layer, level)?));
                let (host, device) = (host?, device?);
                let shown = |texels: &[Vec4]| {
                    Vec::from_iter(texels.iter().map(|&texel| mean([texel].into_iter(), alpha)))
                };
                assert_near(&shown(&device), &shown(&host), rounding());
                assert_near(&[mean(host.into_iter(), alpha)], &[mean(first.pixels(), alpha)], 1e-5);
            }
        }
    }
    Ok(())
}

#[test]
fn pictures_layers_and_faces_keep_their_mean() -> Result<()> {
    for [width, height] in [[1, 1], [1, 13], [7, 1], [4, 4], [30, 17]] {
        check_layers::<D2>([width, height], [width, height, 1])?;
    }
    check_layers::<D2Array>([5, 3, 3], [5, 3, 3])?;
    check_layers::<Cube>([3, 3], [3, 3, 6])
}

#[test]
fn volumes_keep_their_mean() -> Result<()> {
    for (size, alpha) in [([5, 3, 7], Alpha::Data), ([1, 1, 3], Alpha::Data), ([6, 7, 5], Alpha::Straight)] {
        let slices = noise(size);
        for (volume, tolerance) in both::<D3>(size, &slices, alpha)?.into_iter().zip([1e-5, rounding()]) {
            for level in 0..volume.level_count() {
                let size = (UVec3::from(size) >> level).max(UVec3::ONE);
                let places = (0..size.element_product())
                    .map(|i| (uvec3(i % size.x, i / size.x % size.y, i / size.x / size.y), level));
                let texels = gpu().map(
                    &shader!(|at: UVec3, level: u32| volume.load_level(at, level)),
                    &Vec::from_iter(places),
                )?;
                assert_near(
                    &[mean(texels.into_iter(), alpha)],
                    &[mean(slices.iter().flat_map(Image::pixels), alpha)],
                    tolerance,
                );
            }
        }
    }
    Ok(())
}

#[test]
fn a_white_quarter_ends_as_a_quarter() -> Result<()> {
    let quarter = shader!(|uv: Vec2| vec4(if uv.x < 0.25 { 1.0 } else { 0.0 }));
    for (format, last) in
        [(HALF, Vec4::splat(0.25)), (TextureFormat::Rgba8UnormSrgb, vec4(1.0, 1.0, 1.0, 0.25))]
    {
        let (texture, mut encoder) =
            (Texture2d::blank_with_levels(gpu(), [240, 135], format, 8)?, encoder(gpu()));
        gpu().fill(&mut encoder, &texture, &quarter)?;
        texture.generate_mipmaps(gpu(), &mut encoder)?;
        gpu().queue().submit([encoder.finish()]);
        assert_near(&pixels(gpu(), &texture.slice(gpu(), 0, 7)?)?, &[last], 1.0 / 255.0);
    }
    Ok(())
}

/// White, and then clear black.
fn sprite() -> Image {
    Image::from_rgba8(8, 1, [[255; 8], [0; 8], [0; 8], [0; 8]].concat()).unwrap()
}

#[test]
fn white_beside_clear_black_stays_white_over_white_at_every_level() -> Result<()> {
    let places = Vec::from_iter(
        (0..=32).flat_map(|u| (0..=6).map(move |level| (u as f32 / 32.0, level as f32 / 2.0))),
    );
    for wrap in [Wrap::Clamp, Wrap::Repeat] {
        let texture =
            Texture2d::from_srgb(&sprite()).with_mipmaps()?.with_sampler(Sampler::LINEAR.wrap(wrap));
        let over_white = shader!(|u: f32, level: f32| {
            let color = texture.sample_level(vec2(u, 0.5), level);
            vec4(mix(vec3(1.0), color.rgb, color.a), 1.0)
        });
        for seen in [gpu().map(&over_white, &places)?, Cpu::new().map(&over_white, &places)?] {
            assert_near(&seen, &vec![Vec4::ONE; places.len()], 0.005);
        }
    }
    Ok(())
}

#[test]
fn clear_texels_that_the_device_makes_take_the_colour_beside_them() -> Result<()> {
    let strip = Image::from_fn(10, 1, |x, _| if x < 2 { vec4(0.0, 1.0, 0.0, 0.5) } else { Vec4::X })?;
    let level = generated::<D2>([10, 1], &[strip], Alpha::Straight)?.slice(gpu(), 0, 1)?;
    assert_near(
        &pixels(gpu(), &level)?,
        &[vec4(0.0, 1.0, 0.0, 0.5), Vec4::Y, Vec4::X, Vec4::X, Vec4::Y],
        1e-6,
    );
    Ok(())
}

#[test]
fn loads_gathers_the_nearest_texel_and_data_see_clear_texels_as_given() -> Result<()> {
    let color = Texture2d::from_srgb(&sprite()).with_mipmaps()?;
    let (nearest, data) =
        (color.with_sampler(Sampler::NEAREST), Texture2d::from_linear(&sprite()).with_mipmaps()?);
    let (third, edge) = (vec2(2.5 / 8.0, 0.5), vec2(0.25, 0.5));
    for (shader, expected) in [
        (shader!(|| color.sample_level(third, 0.0)), vec4(1.0, 1.0, 1.0, 0.0)),
        (shader!(|| color.load(uvec2(2, 0))), Vec4::ZERO),
        (shader!(|| color.load(uvec2(2, 0)) + color.sample_level(third, 0.0)), Vec4::ZERO),
        (shader!(|| color.gather(edge, 0)), vec4(1.0, 0.0, 0.0, 1.0)),
        (shader!(|| nearest.sample_level(third, 0.0)), Vec4::ZERO),
        (shader!(|| data.sample_level(edge, 0.0)), Vec4::splat(0.5)),
        (shader!(|| data.load_level(uvec2(0), 2)), Vec4::splat(0.5)),
    ] {
        assert_near(&[gpu().map(&shader, &[()])?[0], shader.eval(())?], &[expected; 2], 0.005);
    }
    // Once the device has written it, the host's colours are gone for filters too.
    let mut encoder = encoder(gpu());
    gpu().fill(&mut encoder, &color, &shader!(|_uv: Vec2| Vec4::Z))?;
    gpu().queue().submit([encoder.finish()]);
    assert_eq!(gpu().map(&shader!(|| color.sample_level(third, 0.0)), &[()])?, [Vec4::Z]);
    Ok(())
}

#[test]
fn a_sprite_of_one_level_is_blended_without_a_dark_edge() -> Result<()> {
    let sprite = Texture2d::from_srgb(&sprite());
    let blended = RenderState::new(HALF).blend(wgpu::BlendState::ALPHA_BLENDING);
    let white = gpu().render_pipeline(&RenderProgram::fullscreen(&shader!(|| vec4(1.0))), &blended)?;
    let stretched = gpu()
        .render_pipeline(&RenderProgram::fullscreen(&shader!(|uv: Vec2| sprite.sample(uv))), &blended)?;
    for width in [2, 64] {
        let target = Texture2d::blank(gpu(), [width, 1], HALF)?;
        draw_into(gpu(), &target, |recorder| {
            [&white, &stretched]
                .into_iter()
                .try_for_each(|pipeline| recorder.pipeline(pipeline).draw(0..3, 0..1))
        })?;
        assert_near(&pixels(gpu(), &target)?, &vec![Vec4::ONE; width as usize], 0.005);
    }
    Ok(())
}
