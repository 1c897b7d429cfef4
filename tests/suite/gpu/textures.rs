//! Making textures, drawing into their parts, and sharing them with the app.

use tsl_runtime::texture::{D2, Multisampled};
use wgpu::TextureUsages;

use super::*;
use crate::support::{gpu, gpu_with_features};

#[test]
fn srgb_is_decoded_and_linear_is_not() -> Result<()> {
    let bytes = Image::from_rgba8(1, 1, vec![188, 10, 255, 51])?;
    let floats = Image::from_pixels(1, 1, vec![bytes.pixel(0, 0)])?;
    let decoded = vec4(0.502_886, 0.003_035, 1.0, 0.2);
    // The device without features keeps floats at half precision.
    for gpu in [gpu_with_features(), gpu()] {
        for image in [&bytes, &floats] {
            for (texture, expected) in
                [(Texture2d::from_srgb(image), decoded), (Texture2d::from_linear(image), bytes.pixel(0, 0))]
            {
                let shader = shader!(|uv: Vec2| texture.sample(uv));
                assert_near(&[shader.eval(Vec2::ZERO)?], &[expected], 1e-6);
                assert_near(&[gpu.render(&shader, 1, 1)?.pixel(0, 0)], &[expected], 0.5 / 255.0);
            }
        }
    }
    Ok(())
}

#[test]
fn mipmaps_average_linear_light_and_lose_no_texel_of_an_odd_size() -> Result<()> {
    let checks = Texture2d::from_srgb(&Image::from_rgba8(2, 1, vec![0, 0, 0, 255, 255, 255, 255, 255])?)
        .with_mipmaps()?;
    assert_near(&[shader!(|| checks.load_level(uvec2(0), 1)).eval(())?], &[vec4(0.5, 0.5, 0.5, 1.0)], 0.004);

    let odd = Texture2d::from_linear(&Image::from_fn(5, 3, |x, y| {
        Vec4::splat(if (x, y) == (4, 2) { 15.0 } else { 0.0 })
    })?)
    .with_mipmaps()?;
    assert_eq!(odd.level_count(), 3);
    assert_near(&pixels(gpu(), &odd.slice(gpu(), 0, 1)?)?, &[Vec4::ZERO, Vec4::splat(2.0)], 1e-6);
    assert_near(&pixels(gpu(), &odd.slice(gpu(), 0, 2)?)?, &[Vec4::ONE], 1e-6);
    assert_error(odd.with_mipmaps(), ErrorKind::Usage, "generate_mipmaps");

    let slices = [0.0, 4.0].map(|grey| Image::from_fn(1, 1, |_, _| Vec4::splat(grey)).unwrap());
    let (volume, array) = (
        Texture3d::from_linear_layers(&slices)?.with_mipmaps()?,
        Texture2dArray::from_linear_layers(&slices)?.with_mipmaps()?,
    );
    assert_eq!(
        gpu().map(&shader!(|| (volume.load_level(uvec3(0), 1).r, array.levels())), &[()])?,
        [(2.0, 1)]
    );
    Ok(())
}

#[test]
fn each_face_and_level_can_be_drawn_into_and_then_sampled() -> Result<()> {
    let (sky, face) = (TextureCube::blank_with_levels(gpu(), [2, 2], HALF, u32::MAX)?, Uniform::new(0.0_f32));
    let paint = shader!(|uv: Vec2| vec4(uv, face, screen_size.x));
    let mut encoder = encoder(gpu());
    for layer in 0..6 {
        face.set(layer as f32);
        gpu().fill(&mut encoder, &sky.slice(gpu(), layer, 0)?, &paint)?;
    }
    sky.generate_mipmaps(gpu(), &mut encoder)?;
    face.set(9.0);
    gpu().fill(&mut encoder, &sky.slice(gpu(), 0, 1)?, &paint)?;
    gpu().queue().submit([encoder.finish()]);
    let blurred = gpu().map(&shader!(|to: Vec3| sky.sample_level(to, 1.0)), &[Vec3::NEG_Y, Vec3::X])?;
    assert_eq!(blurred, [vec4(0.5, 0.5, 3.0, 2.0), vec4(0.5, 0.5, 9.0, 1.0)]);
    assert_error(sky.slice(gpu(), 6, 0), ErrorKind::Usage, "no layer 6");
    assert_error(sky.slice(gpu(), 0, 2), ErrorKind::Usage, "levels 0..2");
    Ok(())
}

#[test]
fn a_handle_may_point_at_the_apps_own_texture() -> Result<()> {
    let own = own_texture(
        gpu(),
        TextureFormat::Bgra8Unorm,
        TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
    );
    gpu().queue().write_texture(own.as_image_copy(), &[255, 0, 0, 255], Default::default(), own.size());
    let paint = solid(Vec4::ZERO);
    let shader = shader!(|uv: Vec2| paint.sample(uv));
    paint.point_at(&Texture2d::from_wgpu(gpu(), &own)?);
    assert_eq!(gpu().render(&shader, 1, 1)?.pixel(0, 0), vec4(0.0, 0.0, 1.0, 1.0));
    assert_eq!(paint.view(gpu())?.texture(), &own);
    assert!(shader.eval(Vec2::ZERO).is_err());
    Ok(())
}

#[test]
fn the_apps_texture_must_have_the_right_shape_format_and_usage() -> Result<()> {
    let own = own_texture(
        gpu(),
        TextureFormat::Rgba8Unorm,
        TextureUsages::COPY_DST | TextureUsages::TEXTURE_BINDING,
    );
    let usage = ErrorKind::Usage;
    assert_error(Texture3d::from_wgpu(gpu(), &own), usage, "not of shape `D3`");
    assert_error(Texture::<Multisampled>::from_wgpu(gpu(), &own), usage, "not of shape `Multisampled`");
    assert_error(TextureCube::from_wgpu(gpu(), &own), usage, "six faces");
    assert_error(
        DepthTexture::from_wgpu(gpu(), &own),
        usage,
        "Rgba8Unorm needs a handle of type `Texture<_, Vec4>`",
    );
    assert_error(Texture2d::blank(gpu(), [1, 1], TextureFormat::R32Uint), usage, "`Texture<_, UVec4>`");
    assert_error(
        Texture2d::blank(gpu(), [4, 4], TextureFormat::Bc1RgbaUnorm),
        usage,
        "TEXTURE_COMPRESSION_BC",
    );

    let texture = Texture2d::from_wgpu(gpu(), &own)?;
    assert_error(
        gpu().fill(&mut encoder(gpu()), &texture, &shader!(|uv: Vec2| uv.xyxy)),
        usage,
        "RENDER_ATTACHMENT",
    );
    let storage = texture.storage()?;
    let store = shader!(|| storage.store(uvec2(0), vec4(1.0)));
    assert_error(gpu().map(&store, &[()]), usage, "STORAGE_BINDING");
    texture.point_at(&Texture2d::blank(gpu(), [1, 1], FLOAT)?);
    assert_error(gpu().map(&store, &[()]), usage, "stores Rgba8Unorm, but it is Rgba32Float");
    let attachment_only = own_texture(gpu(), float(), TextureUsages::RENDER_ATTACHMENT);
    assert_error(Texture2d::from_wgpu(gpu(), &attachment_only)?.read(gpu()), usage, "TEXTURE_BINDING");
    Ok(())
}

#[test]
fn one_dispatch_cannot_sample_what_it_stores_to_but_may_take_another_level() -> Result<()> {
    let whole = Texture2d::blank_with_levels(gpu(), [2, 2], float(), 2)?;
    let (from, to) = (whole.slice(gpu(), 0, 1)?, whole.storage()?);
    let copy = shader!(|| to.store(uvec2(0), from.load(uvec2(0)) + 1.0));
    if unless_lacking(is_opengl(), "views of mip levels", gpu().map(&copy, &[()])).is_some() {
        assert_eq!(whole.read(gpu())?.pixel(0, 0), Vec4::ONE);
    }
    from.point_at(&whole);
    assert_error(gpu().map(&copy, &[()]), ErrorKind::Usage, "in one render pass or dispatch");
    Ok(())
}

#[test]
fn floats_that_a_device_cannot_filter_need_the_nearest_texel() -> Result<()> {
    let gpu = gpu();
    let exact = Texture2d::from_texels([1, 1], &[Vec4::splat(1.000_001)])?;
    let shader = shader!(|uv: Vec2| exact.sample(uv));
    assert_error(gpu.render(&shader, 1, 1), ErrorKind::Usage, "FLOAT32_FILTERABLE");
    exact.set_sampler(Sampler::NEAREST);
    assert_eq!(gpu.render(&shader, 1, 1)?.pixel(0, 0), Vec4::splat(1.000_001));

    let pipeline = gpu.render_pipeline(&RenderProgram::fullscreen(&shader), &RenderState::new(float()))?;
    exact.point_at(&solid(Vec4::ONE));
    assert_error(
        row(gpu, 1, |recorder| recorder.pipeline(&pipeline).draw(0..3, 0..1)),
        ErrorKind::Usage,
        "make it again",
    );
    Ok(())
}

#[test]
fn sizes_and_formats_that_cannot_be_are_refused() {
    let usage = ErrorKind::Usage;
    let [square, oblong] = [1, 2].map(|width| Image::from_fn(width, 1, |_, _| Vec4::ZERO).unwrap());
    assert_error(Texture2dArray::from_srgb_layers(&[]), usage, "empty");
    assert_error(
        Texture2dArray::from_srgb_layers(&[square.clone(), oblong.clone()]),
        usage,
        "layer 1 is Image(2 x 1)",
    );
    assert_error(TextureCube::from_srgb_layers(&vec![square.clone(); 5]), usage, "six faces");
    assert_error(TextureCube::from_srgb_layers(&vec![oblong; 6]), usage, "square");
    assert_error(Texture::<D2, IVec4>::from_texels([2, 2], &[IVec4::ZERO]), usage, "takes 4 texels, not 1");
    assert_error(Texture::<Multisampled>::from_texels([1, 1], &[Vec4::ZERO]), usage, "only drawing");
    assert_error(Texture2d::blank(gpu(), [0, 1], float()), usage, "empty");
    assert_error(Texture2d::blank_with_levels(gpu(), [1, 1], float(), 0), usage, "level");
    assert_error(Texture2d::from_srgb(&square).storage(), usage, "cannot be a storage texture");
}

#[test]
fn a_storage_handle_follows_its_texture() -> Result<()> {
    let [a, b] = [(); 2].map(|()| Texture2d::blank(gpu(), [1, 1], float()).unwrap());
    let out = b.storage()?;
    let step = shader!(|| out.store(uvec2(0), a.load(uvec2(0)) + 1.0));
    for _ in 0..3 {
        gpu().map(&step, &[()])?;
        a.swap(&b);
    }
    assert_eq!([pixels(gpu(), &a)?, pixels(gpu(), &b)?], [[Vec4::splat(3.0)], [Vec4::splat(2.0)]]);
    Ok(())
}

#[test]
fn without_float_filtering_images_saturate() -> Result<()> {
    let gpu = gpu();
    let sun = solid(vec4(1e5, -1e5, f32::INFINITY, 0.5));
    assert_eq!(
        gpu.render(&shader!(|uv: Vec2| sun.sample(uv)), 1, 1)?.pixel(0, 0),
        vec4(65504.0, -65504.0, 65504.0, 0.5)
    );
    Ok(())
}
