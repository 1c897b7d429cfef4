//! What some version of OpenGL lacks is an error that names it there, and right elsewhere.

use tsl_runtime::texture::{Cube, CubeArray, D2, Multisampled};

use super::*;

#[track_caller]
fn gives_unless(lacks: bool, capability: &str, shader: &Shader<fn(u32) -> Vec4>, expected: f32) {
    let pixels = unless_lacking(lacks, capability, each(1, shader));
    assert!(pixels.as_ref().is_none_or(|pixels| pixels[0].x == expected), "{pixels:?}");
}

fn ones<const N: usize>() -> [Image; N] {
    [(); N].map(|()| Image::from_pixels(1, 1, vec![Vec4::ONE]).unwrap())
}

#[test]
fn webgl_has_no_compute_shaders_or_storage() -> Result<()> {
    let doubled = unless_lacking(is_webgl(), "`COMPUTE_SHADERS`", gpu().map(&shader!(|x: u32| 2 * x), &[3]));
    assert!(doubled.is_none_or(|doubled| doubled == [6]));
    let cells = Buffer::new(&[2.0_f32]);
    gives_unless(is_webgl(), "storage buffers", &shader!(|i: u32| vec4(cells[i])), 2.0);
    let stored = Texture2d::from_texels([2, 1], &[Vec4::ONE; 2])?.storage()?;
    gives_unless(is_webgl(), "storage textures", &shader!(|_i: u32| vec4(stored.size().x as f32)), 2.0);
    Ok(())
}

#[test]
fn webgl_lacks_some_textures_and_their_methods() -> Result<()> {
    let (cube, cubes) = (
        Texture::<Cube>::from_linear_layers(&ones::<6>())?,
        Texture::<CubeArray>::from_linear_layers(&ones::<6>())?,
    );
    let ids = Texture::<D2, UVec4>::from_texels([1, 1], &[UVec4::splat(4)])?;
    gives_unless(
        is_webgl(),
        "`CUBE_ARRAY_TEXTURES`",
        &shader!(|i: u32| cubes.sample_level(Vec3::X, i, 0.0)),
        1.0,
    );
    gives_unless(is_webgl(), "`textureGather`", &shader!(|_i: u32| cube.gather(Vec3::X, 0)), 1.0);
    gives_unless(is_webgl(), "`textureGather`", &shader!(|_i: u32| ids.gather(vec2(0.5), 0) as Vec4), 4.0);
    gives_unless(is_webgl(), "a count of mip levels", &shader!(|_i: u32| vec4(ids.levels() as f32)), 1.0);
    Ok(())
}

#[test]
fn webgl_lacks_some_types() {
    let grid = Uniform::new([[3.0_f32; 2]; 2]);
    gives_unless(is_webgl(), "arrays of arrays", &shader!(|i: u32| vec4(grid[i][i])), 3.0);
    let (four, five) = (Uniform::new(((((3.0_f32,),),),)), Uniform::new((((((3.0_f32,),),),),)));
    gives_unless(is_webgl(), "levels of structs", &shader!(|_i: u32| vec4(five.0.0.0.0.0)), 3.0);
    gives_unless(false, "", &shader!(|_i: u32| vec4(four.0.0.0.0)), 3.0);
}

#[test]
fn opengl_has_no_views_of_layers_and_one_of_levels() -> Result<()> {
    let layers = Texture2dArray::from_linear_layers(&ones::<2>())?;
    let layer = layers.slice(gpu(), 1, 0)?;
    gives_unless(
        is_opengl(),
        "ARBITRARY_BINDING_VIEW_DIMENSIONS",
        &shader!(|i: u32| layer.load(uvec2(i))),
        1.0,
    );

    let image = Image::from_pixels(2, 1, vec![Vec4::ONE, Vec4::splat(3.0)])?;
    let whole = Texture2d::from_linear(&image).with_mipmaps()?;
    let (large, small) = (whole.slice(gpu(), 0, 0)?, whole.slice(gpu(), 0, 1)?);
    gives_unless(false, "", &shader!(|i: u32| small.load(uvec2(i))), 2.0);
    gives_unless(false, "", &shader!(|i: u32| whole.load(uvec2(i))), 1.0);
    gives_unless(
        is_opengl(),
        "views of mip levels",
        &shader!(|i: u32| large.load(uvec2(i)) + small.load(uvec2(i))),
        3.0,
    );
    Ok(())
}

#[test]
fn opengl_cannot_read_samples() -> Result<()> {
    let samples = Texture::<Multisampled>::blank(gpu(), [1, 1], HALF)?;
    gives_unless(
        is_opengl(),
        "multisampled textures",
        &shader!(|i: u32| samples.load_sample(uvec2(i), 2)),
        0.0,
    );
    Ok(())
}

#[test]
fn a_buffer_holds_both_vertices_and_indices() -> Result<()> {
    let numbers = Buffer::new(&[0_u32, 1, 2, 0, 0, 0]);
    let program = RenderProgram::new(&shader!(|index: u32| corner(index)), &shader!(|| Vec4::ONE));
    let draw = |indices| {
        pixel(&program, plain(), |draw| {
            draw.vertex_buffer(0, &numbers).index_buffer(&numbers).draw_indexed(indices, 0, 0..1)
        })
    };
    assert_eq!([draw(0..3)?, draw(3..6)?], [Vec4::ONE, Vec4::ZERO]);
    numbers.write(gpu(), 4, &[1, 2])?;
    assert_eq!(draw(3..6)?, Vec4::ONE);

    numbers.to_wgpu(gpu())?;
    let flag = DownlevelFlags::UNRESTRICTED_INDEX_BUFFER;
    assert!(
        unless_lacking(!has(flag), "UNRESTRICTED_INDEX_BUFFER", draw(0..3))
            .is_none_or(|color| color == Vec4::ONE)
    );
    Ok(())
}

#[test]
fn a_strip_restarts_or_is_refused() -> Result<()> {
    let program = RenderProgram::new(&shader!(|| corner(vertex_index)), &shader!(|| Vec4::ONE));
    let mut strip = plain().topology(wgpu::PrimitiveTopology::TriangleStrip);
    strip.primitive.strip_index_format = Some(wgpu::IndexFormat::Uint32);
    let draw = |indices: [u32; 3]| {
        pixel(&program, strip.clone(), |draw| {
            draw.index_buffer(&Buffer::new(&indices)).draw_indexed(0..3, 0, 0..1)
        })
    };
    assert_eq!(draw([0, 1, 2])?, Vec4::ONE);
    let restarted = unless_lacking(is_opengl(), "primitive restart", draw([u32::MAX, 1, 2]));
    assert!(restarted.is_none_or(|color| color == Vec4::ZERO));
    Ok(())
}
