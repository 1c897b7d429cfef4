//! Depth, gathers, 1D textures, and slices without views.

use tsl_runtime::texture::{Cube, D1, D2Array, Depth, Wrap};

use super::*;

/// Depths that 16 bits hold exactly, once a shader has multiplied them by 15.
fn fifteenths<const N: usize>(numerators: [u8; N]) -> [f32; N] {
    numerators.map(|numerator| f32::from(numerator) / 15.0)
}

#[test]
fn depth_is_both_read_and_compared() -> Result<()> {
    let depth = DepthTexture::from_texels([2, 2], &fifteenths([1, 2, 3, 15]))?;
    let shader = shader!(|i: u32| {
        let (uv, loaded) = (vec2(0.25 + 0.5 * i as f32, 0.75), depth.load(uvec2(i, 0)));
        let read = vec3(loaded, depth.sample(uv), depth.offset(ivec2(0, -1)).sample_level(uv, 0));
        vec4(round(read * 15.0), depth.sample_compare(uv, 0.5))
    });
    assert_eq!(each(2, &shader)?, [vec4(1.0, 3.0, 1.0, 0.0), vec4(2.0, 15.0, 2.0, 1.0)]);

    // An override reaches both of its bindings.
    let other = DepthTexture::from_texels([2, 2], &fifteenths([9; 4]))?;
    let program = RenderProgram::fullscreen(&shader!(|| shader(0)));
    assert_eq!(
        pixel(&program, plain(), |draw| draw.with(&depth, &other).draw(0..3, 0..1))?,
        vec4(9.0, 9.0, 9.0, 1.0)
    );
    Ok(())
}

#[test]
fn depth_from_the_host_fills_every_layer_and_face() -> Result<()> {
    let layers = Texture::<D2Array, Depth>::from_texels([1, 1, 3], &fifteenths([4, 0, 6]))?;
    let cube = Texture::<Cube, Depth>::from_texels([1, 1], &fifteenths([1, 2, 3, 4, 5, 6]))?;
    let shader = shader!(|i: u32| {
        let axis = [Vec3::X, Vec3::Y, Vec3::Z][i];
        round(
            vec4(layers.load(uvec2(0), i), cube.sample_level(axis, 0), cube.sample_level(-axis, 0), 0.0)
                * 15.0,
        )
    });
    assert_eq!(
        each(3, &shader)?,
        [vec4(4.0, 1.0, 2.0, 0.0), vec4(0.0, 3.0, 4.0, 0.0), vec4(6.0, 5.0, 6.0, 0.0)]
    );
    Ok(())
}

#[test]
fn gathers_take_four_texels_in_order() -> Result<()> {
    let texels = [1, 2, 3, 4, 5, 6].map(|green| [0, green, 0, 255]);
    let colors = Texture2d::from_linear(&Image::from_rgba8(3, 2, texels.concat())?);
    let tiled = colors.with_sampler(Sampler::LINEAR.wrap(Wrap::Repeat));
    let layers = Texture::<D2Array, Depth>::from_texels([2, 2, 2], &fifteenths([0, 0, 0, 0, 1, 9, 3, 12]))?;
    let shader = shader!(|i: u32| match i {
        0 => round(colors.gather(vec2(0.4, 0.5), 1) * 255.0),
        1 => round(colors.offset(ivec2(1, -1)).gather(vec2(0.4, 0.5), 1) * 255.0),
        2 => round(tiled.gather(vec2(0.0, 0.5), 1) * 255.0),
        3 => round(layers.gather(vec2(0.5), 1) * 15.0),
        _ => layers.gather_compare(vec2(0.5), 1, 0.5),
    });
    let expected = [[4, 5, 2, 1], [2, 3, 3, 2], [6, 4, 1, 3], [3, 12, 9, 1], [0, 1, 1, 0]];
    assert_eq!(each(5, &shader)?, expected.map(|four| UVec4::from(four).as_vec4()));
    Ok(())
}

#[test]
fn a_1d_texture_is_sampled_loaded_and_measured() -> Result<()> {
    let ramp =
        Texture::<D1>::from_linear_layers(&[Image::from_pixels(2, 1, vec![Vec4::ONE, Vec4::splat(3.0)])?])?;
    let shader = shader!(|i: u32| vec4(
        ramp.sample(0.5).x,
        ramp.load(i).x,
        ramp.size() as f32,
        ramp.level_size(0) as f32
    ));
    assert_eq!(each(2, &shader)?, [vec4(2.0, 1.0, 2.0, 2.0), vec4(2.0, 3.0, 2.0, 2.0)]);
    Ok(())
}

#[test]
fn faces_are_drawn_into_shrunk_and_read() -> Result<()> {
    let (gpu, cube) = (gpu(), Texture::<Cube>::blank_with_levels(gpu(), [2, 2], HALF, 2)?);
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    for face in 0..6 {
        gpu.fill(&mut encoder, &cube.slice(gpu, face, 0)?, &shader!(|uv: Vec2| vec4(uv, face as f32, 1.0)))?;
    }
    cube.generate_mipmaps(gpu, &mut encoder)?;
    gpu.queue().submit([encoder.finish()]);
    assert_eq!(cube.slice(gpu, 3, 0)?.read(gpu)?.pixel(1, 0), vec4(0.75, 0.25, 3.0, 1.0));
    assert_eq!(cube.slice(gpu, 5, 1)?.read(gpu)?.pixel(0, 0), vec4(0.5, 0.5, 5.0, 1.0));
    assert_eq!(each(1, &shader!(|_i: u32| cube.sample_level(Vec3::Y, 1.0)))?, [vec4(0.5, 0.5, 2.0, 1.0)]);
    Ok(())
}

#[test]
fn a_picture_keeps_all_32_bits() -> Result<()> {
    let color = vec4(1.000_000_1, -3e38, 1e-30, 16_777_215.0);
    assert_eq!(each(1, &shader!(|_i: u32| color))?, [color]);
    Ok(())
}
