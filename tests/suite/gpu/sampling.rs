//! What shaders can do with each kind of texture, on the GPU and on the CPU.

use tsl_runtime::Signature;
use tsl_runtime::texture::{Compare, Cube, CubeArray, D1, D2, D2Array, Depth};

use super::*;
use crate::support::gpu;

/// Texel (x, y) holds (x, y, z, 1).
fn grid(size: u32, z: f32) -> Image {
    Image::from_fn(size, size, |x, y| vec4(x as f32, y as f32, z, 1.0)).unwrap()
}

fn grids(count: u32) -> Vec<Image> {
    (0..count).map(|z| grid(2, z as f32)).collect()
}

#[track_caller]
fn check<F: Signature<Output: PartialEq + Debug>>(
    shader: Shader<F>,
    inputs: &[F::Input],
    expected: &[F::Output],
) {
    assert_eq!(gpu().map(&shader, inputs).unwrap(), expected, "on the GPU");
    assert_eq!(Cpu::new().map(&shader, inputs).unwrap(), expected, "on the CPU");
}

#[test]
fn filters_and_wraps() {
    let texture = Texture2d::from_linear(&grid(4, 0.0));
    let along = || shader!(|u: f32| texture.sample_level(vec2(u, 0.5), 0.0).x);
    check(along(), &[0.25, 0.375, -1.0, 1.375], &[0.5, 1.0, 0.0, 3.0]);
    texture.set_sampler(Sampler::NEAREST.wrap(Wrap::Repeat));
    check(along(), &[0.3, 1.375, -0.1], &[1.0, 1.0, 3.0]);
    texture.set_sampler(Sampler::LINEAR.wrap(Wrap::Mirror).anisotropy(200));
    assert_eq!(along().eval(1.375), Ok(2.0));
    texture.set_sampler(Sampler::LINEAR.wrap(Wrap::Mirror));
    check(along(), &[1.375, -0.25], &[2.0, 0.5]);
}

#[test]
fn loads_sizes_offsets_and_gathers() {
    let texture = Texture2d::from_linear(
        &Image::from_fn(4, 2, |x, y| Vec4::splat((10 * y + x) as f32) * vec4(1.0, 2.0, 3.0, 4.0)).unwrap(),
    );
    check(shader!(|at: UVec2| texture.load(at).r), &[uvec2(3, 1)], &[13.0]);
    check(shader!(|at: IVec2| texture.load(at).g), &[ivec2(2, 0)], &[4.0]);
    check(shader!(|| (texture.size(), texture.levels())), &[()], &[(uvec2(4, 2), 1)]);
    check(
        shader!(|uv: Vec2| texture.offset(ivec2(2, -1)).sample_level(uv, 0.0).r),
        &[vec2(0.125, 0.75)],
        &[2.0],
    );
    // WGSL gathers counter-clockwise from the bottom left.
    check(shader!(|uv: Vec2| texture.gather(uv, 1)), &[vec2(0.25, 0.5)], &[vec4(10.0, 11.0, 1.0, 0.0) * 2.0]);
    check(
        shader!(|uv: Vec2| texture.offset(ivec2(1, 0)).gather(uv, 0)),
        &[vec2(0.25, 0.5)],
        &[vec4(11.0, 12.0, 2.0, 1.0)],
    );
}

#[test]
fn an_offset_or_a_component_must_be_a_small_constant() {
    let texture = solid(Vec4::ONE);
    assert_error(
        shader!(|by: IVec2| texture.offset(by).sample(vec2(0.5))).wgsl(),
        ErrorKind::Shader,
        "constant",
    );
    assert_error(
        shader!(|uv: Vec2| texture.offset(ivec2(8, 0)).sample(uv)).wgsl(),
        ErrorKind::Shader,
        "-8..=7",
    );
    assert_error(shader!(|uv: Vec2| texture.gather(uv, 4)).wgsl(), ErrorKind::Shader, "0..=3");
}

/// Each level of a white texel in the corner of a black 4 x 4 has a quarter of the last one's.
fn fading() -> Texture2d {
    let image = Image::from_fn(4, 4, |x, y| Vec4::splat(if x + y == 0 { 16.0 } else { 0.0 })).unwrap();
    Texture2d::from_linear(&image).with_mipmaps().unwrap()
}

#[test]
fn levels_are_chosen_by_number_gradient_footprint_or_bias() -> Result<()> {
    let texture = fading();
    check(
        shader!(|level: f32| texture.sample_level(vec2(0.0), level).r),
        &[0.0, 1.0, 1.5, 9.0],
        &[16.0, 4.0, 2.5, 1.0],
    );
    check(shader!(|level: u32| texture.load_level(uvec2(0), level).r), &[1, 2], &[4.0, 1.0]);
    // lavapipe gives all invocations of a subgroup the size of the first one's level.
    for (level, size) in [(1, 2), (2, 1)] {
        check(shader!(|level: u32| texture.level_size(level)), &[level], &[UVec2::splat(size)]);
    }
    check(
        shader!(|step: f32| texture.sample_grad(vec2(0.0), vec2(step, 0.0), vec2(0.0, step)).r),
        &[0.25, 0.5],
        &[16.0, 4.0],
    );
    for (shader, expected) in [
        (shader!(|uv: Vec2| texture.sample(uv)), 4.0),
        (shader!(|uv: Vec2| texture.sample_bias(uv, 1.0)), 1.0),
    ] {
        assert_eq!(gpu().render(&shader, 2, 2)?.pixel(0, 0).x, expected);
        assert_eq!(Cpu::new().render(&shader, 2, 2)?.pixel(0, 0).x, expected);
    }
    Ok(())
}

#[test]
fn a_transform_moves_samples_and_their_gradients_but_not_loads() {
    let transform = Uniform::new(Mat3::from_translation(vec2(0.5, 0.25)));
    let moved = Texture2d::from_linear(&grid(4, 0.0)).with_transform(&transform);
    check(
        shader!(|| (moved.sample_level(vec2(0.125), 0.0).xy, moved.load(uvec2(0)).xy)),
        &[()],
        &[(vec2(2.0, 1.0), Vec2::ZERO)],
    );
    transform.set(Mat3::from_scale(Vec2::splat(2.0)));
    let tiled = fading().with_transform(&transform);
    check(shader!(|| tiled.sample_grad(vec2(0.0), vec2(0.25, 0.0), vec2(0.0, 0.25)).r), &[()], &[4.0]);
}

#[test]
fn arrays_volumes_rows_and_cubes() -> Result<()> {
    let array = Texture2dArray::from_linear_layers(&grids(3))?;
    check(
        shader!(|i: u32| array.sample_level(vec2(0.5), i, 0.0).xyz),
        &[0, 2],
        &[vec3(0.5, 0.5, 0.0), vec3(0.5, 0.5, 2.0)],
    );
    check(
        shader!(|i: i32| (array.load(uvec2(1, 0), i).xyz, array.layers(), array.size())),
        &[1],
        &[(vec3(1.0, 0.0, 1.0), 3, UVec2::splat(2))],
    );

    let volume = Texture3d::from_linear_layers(&grids(4))?;
    check(
        shader!(|| (volume.sample_level(vec3(0.5), 0.0).z, volume.load(uvec3(0, 0, 3)).z, volume.size())),
        &[()],
        &[(1.5, 3.0, uvec3(2, 2, 4))],
    );

    let ramp = Texture::<D1>::from_linear_layers(&[Image::from_fn(2, 1, |x, _| Vec4::splat(x as f32))?])?;
    check(shader!(|| (ramp.load(1).r, ramp.size())), &[()], &[(1.0, 2)]);
    assert_eq!(gpu().render(&shader!(|uv: Vec2| ramp.sample(uv.x)), 1, 1)?.pixel(0, 0), Vec4::splat(0.5));

    let (cube, cubes) =
        (TextureCube::from_linear_layers(&grids(6))?, Texture::<CubeArray>::from_linear_layers(&grids(12))?);
    let axes = [Vec3::X, -Vec3::X, Vec3::Y, -Vec3::Y, Vec3::Z, -Vec3::Z];
    check(shader!(|to: Vec3| cube.sample_level(to, 0.0).z), &axes, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    check(shader!(|to: Vec3| (cubes.sample_level(to, 1, 0.0).z, cubes.layers())), &axes[3..4], &[(9.0, 2)]);
    assert_eq!((cube.extent(), cubes.extent()), ([2, 2], [2, 2, 2]));
    Ok(())
}

#[test]
fn integer_textures_are_exact() -> Result<()> {
    let texels = [0, 1, 2, 3].map(|i| UVec4::MAX - i);
    let ids = Texture::<D2, UVec4>::from_texels([2, 2], &texels)?;
    check(
        shader!(|| (ids.load(uvec2(1, 0)), ids.gather(vec2(0.5), 0))),
        &[()],
        &[(texels[1], UVec4::MAX - uvec4(2, 3, 1, 0))],
    );
    let signed = Texture::<D2Array, IVec4>::from_texels([1, 1, 2], &[IVec4::MIN, IVec4::NEG_ONE])?;
    check(shader!(|i: u32| signed.load(ivec2(0), i)), &[0, 1], &[IVec4::MIN, IVec4::NEG_ONE]);
    Ok(())
}

#[test]
fn depth_is_compared_and_then_filtered() -> Result<()> {
    let map = DepthTexture::from_texels([2, 2], &[0.0, 1.0, 1.0, 1.0])?;
    let lit = || shader!(|uv: Vec2| map.sample_compare_level(uv, 0.5));
    check(lit(), &[Vec2::splat(0.25), Vec2::splat(0.5), Vec2::splat(0.75)], &[0.0, 0.75, 1.0]);
    check(
        shader!(|| (map.gather_compare(vec2(0.5), 0.5), map.gather(vec2(0.5)))),
        &[()],
        &[(vec4(1.0, 1.0, 1.0, 0.0), vec4(1.0, 1.0, 1.0, 0.0))],
    );
    check(shader!(|| (map.sample_level(vec2(0.4), 0), map.load(uvec2(1, 0)))), &[()], &[(0.0, 1.0)]);
    let both = shader!(|uv: Vec2| vec4(map.sample_compare(uv, 0.5), map.sample(uv * 0.8), 0.0, 0.0));
    assert_eq!(gpu().render(&both, 1, 1)?.pixel(0, 0), vec4(0.75, 0.0, 0.0, 0.0));
    map.set_sampler(Sampler::LINEAR.compare(Compare::Greater));
    check(lit(), &[Vec2::splat(0.5)], &[0.25]);

    let cascades = Texture::<D2Array, Depth>::from_texels([1, 1, 2], &[0.25, 0.75])?;
    check(shader!(|i: u32| cascades.sample_compare_level(vec2(0.5), i, 0.5)), &[0, 1], &[0.0, 1.0]);
    let around = Texture::<Cube, Depth>::from_texels([1, 1], &[0.1, 0.1, 0.9, 0.1, 0.1, 0.1])?
        .with_sampler(Sampler::NEAREST);
    check(shader!(|to: Vec3| around.sample_compare_level(to, 0.5)), &[Vec3::X, Vec3::Y], &[0.0, 1.0]);
    Ok(())
}

#[test]
fn storage_textures_are_stored_to_and_then_sampled() -> Result<()> {
    let picture = Texture2d::blank(gpu(), [2, 1], TextureFormat::Rgba8Unorm)?;
    let volume = Texture::<tsl_runtime::texture::D3, UVec4>::blank(gpu(), [1, 1, 2], TextureFormat::R32Uint)?;
    let layers = Texture2dArray::from_texels([1, 1, 2], &[Vec4::ZERO; 2])?;
    let (to_picture, to_volume, to_layers) = (picture.storage()?, volume.storage()?, layers.storage()?);
    let store = shader!(|i: u32| {
        to_picture.store(uvec2(i, 0), vec4(i as f32));
        to_layers.store(ivec2(0), i, vec4((i + to_picture.size().x) as f32));
    });
    gpu().map(&store, &[0, 1])?;
    let look = shader!(|| (picture.load(uvec2(1, 0)), layers.load(uvec2(0), 1).r));
    assert_eq!(gpu().map(&look, &[()])?, [(Vec4::ONE, 3.0)]);

    let counted = gpu().map(&shader!(|| to_layers.layers()), &[()]);
    assert!(
        unless_lacking(is_opengl(), "the layers of a storage texture", counted)
            .is_none_or(|count| count == [2])
    );
    let add = shader!(|i: u32| to_volume.store(uvec3(0, 0, i), to_volume.load(uvec3(0, 0, i)) + 2 + i));
    if unless_lacking(is_opengl(), "3D storage textures", gpu().map(&add, &[0, 1])).is_some() {
        gpu().map(&add, &[1])?;
        assert_eq!(gpu().map(&shader!(|| volume.load(uvec3(0, 0, 1)).r), &[()])?, [6]);
    }
    Ok(())
}

shader! {
    fn twice(texture: &Texture2d, uv: Vec2) -> f32 {
        texture.sample_level(uv, 0.0).r * 2.0
    }
}

#[test]
fn functions_take_textures() {
    let (a, b) = (solid(Vec4::ONE), solid(Vec4::splat(10.0)));
    check(shader!(|uv: Vec2| twice(&a, uv) + twice(&b, uv)), &[Vec2::ZERO], &[22.0]);
}
