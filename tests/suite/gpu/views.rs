//! Views of one level, one layer or another format: ours, stated ones and the app's own.

use tsl_runtime::render::{Camera, Renderer, Scene};
use wgpu::{TextureUsages, TextureViewDescriptor};

use super::*;
use crate::support::gpu;

const LAYER_VIEWS: &str = "ARBITRARY_BINDING_VIEW_DIMENSIONS";

/// A texture of 8 x 4 that has an sRGB twin, as a canvas does, except on OpenGL.
fn canvas(mip_level_count: u32, depth_or_array_layers: u32) -> wgpu::Texture {
    gpu().device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 8, height: 4, depth_or_array_layers },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: TextureFormat::Bgra8Unorm,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: if is_opengl() { &[] } else { &[TextureFormat::Bgra8UnormSrgb] },
        texture_binding_view_dimension: None,
    })
}

fn part(level: u32, layer: u32, format: TextureFormat) -> TextureViewDescriptor<'static> {
    TextureViewDescriptor {
        format: Some(format),
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    }
}

/// The same view as we make it, and as the app does.
fn both(texture: &wgpu::Texture, descriptor: &TextureViewDescriptor) -> [wgpu::TextureView; 2] {
    [gpu().create_view(texture, descriptor).unwrap(), texture.create_view(descriptor)]
}

fn cover(view: &wgpu::TextureView, format: TextureFormat, shader: &Shader<fn() -> Vec4>) -> Result<()> {
    let pipeline = gpu().render_pipeline(&RenderProgram::fullscreen(shader), &RenderState::new(format))?;
    let pass = wgpu::RenderPassDescriptor { color_attachments: &[color(view)], ..Default::default() };
    render_pass(gpu(), &pass, |recorder| recorder.pipeline(&pipeline).draw(0..3, 0..1))
}

fn render_into(view: &wgpu::TextureView, background: Vec4) -> Result<()> {
    let (mut encoder, mut scene) = (encoder(gpu()), Scene::new(Camera::orthographic(1.0, 1.0, 1.0, 2.0)));
    scene.background = background;
    let recorded = Renderer::new(gpu()).antialiased().render_into(&mut encoder, view, &scene);
    gpu().queue().submit([encoder.finish()]);
    recorded
}

#[test]
fn a_view_of_one_level_has_that_levels_size() -> Result<()> {
    let (format, texture) = (TextureFormat::Bgra8Unorm, canvas(4, 1));
    let whole = Texture2d::from_wgpu(gpu(), &texture)?;
    for (level, size) in [(0, [8, 4]), (1, [4, 2]), (3, [1, 1])] {
        let slice = whole.slice(gpu(), 0, level)?;
        for view in both(&texture, &part(level, 0, format)).into_iter().chain([slice.view(gpu())?]) {
            cover(&view, format, &shader!(|| screen_size.xyxy / 255.0))?;
            assert_eq!(slice.read(gpu())?.to_rgba8()[..2], size);
            render_into(&view, Vec4::ONE)?;
            assert!(pixels(gpu(), &slice)?.iter().all(|&pixel| pixel == Vec4::ONE));
        }
    }
    Ok(())
}

#[test]
fn a_view_is_known_after_its_handle_is_gone() -> Result<()> {
    let layers = Texture2dArray::blank(gpu(), [1, 1, 2], HALF)?;
    let view = layers.slice(gpu(), 1, 0)?.view(gpu())?;
    drop(layers);
    // Enough others for those that have died to be forgotten.
    (0..100).try_for_each(|_| Texture2d::blank(gpu(), [1, 1], HALF)?.view(gpu()).map(drop))?;
    let same = Texture2dArray::from_wgpu(gpu(), view.texture())?.slice(gpu(), 1, 0)?;
    assert_error(cover(&view, HALF, &shader!(|| same.load(uvec2(0)))), ErrorKind::Usage, "both drawn into");
    Ok(())
}

#[test]
fn a_pipeline_must_have_the_views_format_and_not_the_textures() -> Result<()> {
    use TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};

    let (grey, texture) = (shader!(|| vec4(0.5)), canvas(1, 1));
    let ours = Texture2d::blank(gpu(), [1, 1], Rgba8Unorm)?.view(gpu())?;
    assert_error(cover(&ours, Rgba8UnormSrgb, &grey), ErrorKind::Usage, "the pass has [Rgba8Unorm]");

    let red =
        || Ok::<_, tsl_runtime::Error>(Texture2d::from_wgpu(gpu(), &texture)?.read(gpu())?.to_rgba8()[0]);
    for (format, other, byte) in [(Bgra8UnormSrgb, Bgra8Unorm, 188), (Bgra8Unorm, Bgra8UnormSrgb, 128)] {
        let lacks = is_opengl() && format != texture.format();
        if unless_lacking(lacks, "view format", gpu().create_view(&texture, &part(0, 0, format))).is_none() {
            continue;
        }
        for view in both(&texture, &part(0, 0, format)) {
            assert_error(cover(&view, other, &grey), ErrorKind::Usage, "but the pass has");
            cover(&view, format, &grey)?;
            assert!(red()?.abs_diff(byte) <= 1);
            render_into(&view, vec4(0.2, 0.2, 0.2, 1.0))?;
            assert!(red()?.abs_diff(124) <= 1, "{format:?}");
        }
    }
    Ok(())
}

#[test]
fn a_draw_may_sample_other_parts_of_its_target_but_not_the_same() -> Result<()> {
    let (format, texture) = (TextureFormat::Bgra8Unorm, canvas(2, 2));
    let array = Texture2dArray::from_wgpu(gpu(), &texture)?;
    let reading = |layer, level| {
        let slice = array.slice(gpu(), layer, level).unwrap();
        shader!(|| slice.load(uvec2(0)))
    };
    for view in [gpu().create_view(&texture, &part(1, 1, format))?, array.slice(gpu(), 1, 1)?.view(gpu())?] {
        unless_lacking(is_opengl(), LAYER_VIEWS, cover(&view, format, &reading(0, 1)));
        unless_lacking(is_opengl(), LAYER_VIEWS, cover(&view, format, &reading(1, 0)));
        assert_error(cover(&view, format, &reading(1, 1)), ErrorKind::Usage, "both drawn into and read");
        let whole = shader!(|| array.load(uvec2(0), 0));
        assert_error(cover(&view, format, &whole), ErrorKind::Usage, "both drawn into and read");
    }

    let levels = Texture2d::blank_with_levels(gpu(), [2, 2], HALF, 2)?;
    let [first, second] = [0, 1].map(|level| levels.slice(gpu(), 0, level).unwrap());
    let own = levels.view(gpu())?.texture().create_view(&part(0, 0, HALF));
    for view in [levels.view(gpu())?, own] {
        cover(&view, HALF, &shader!(|| second.load(uvec2(0))))?;
        assert_error(cover(&view, HALF, &shader!(|| first.load(uvec2(0)))), ErrorKind::Usage, "both drawn");
    }
    Ok(())
}

#[test]
fn a_storage_array_takes_up_all_its_layers() -> Result<()> {
    let array = Texture2dArray::blank_with_levels(gpu(), [2, 2, 2], HALF, 2)?;
    let (from, to) = (array.slice(gpu(), 1, 1)?, array.storage()?);
    let copy = shader!(|| to.store(uvec2(0), 0, from.load(uvec2(0))));
    unless_lacking(is_opengl(), LAYER_VIEWS, gpu().map(&copy, &[()]));
    from.point_at(&array.slice(gpu(), 1, 0)?);
    let words = if is_opengl() { LAYER_VIEWS } else { "in one render pass or dispatch" };
    assert_error(gpu().map(&copy, &[()]), ErrorKind::Usage, words);
    Ok(())
}

#[test]
fn a_view_that_cannot_be_or_cannot_be_drawn_into_is_refused() -> Result<()> {
    let (texture, other) = (canvas(2, 1), own_gpu(wgpu::Limits::default()));
    let usage = ErrorKind::Usage;
    let transient =
        own_texture(gpu(), HALF, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TRANSIENT_ATTACHMENT);
    let fill = |encoder: &mut _, texture| {
        gpu().fill(encoder, &Texture2d::from_wgpu(gpu(), texture)?, &shader!(|uv: Vec2| uv.xyxy))
    };
    assert_error(fill(&mut encoder(gpu()), &transient), usage, "transient");
    assert_error(fill(&mut encoder(&other), &texture), usage, "the encoder is from another device");
    assert_error(gpu().create_view(&texture, &part(0, 0, HALF)), usage, "format");
    assert_error(gpu().create_view(&texture, &part(u32::MAX, u32::MAX, texture.format())), usage, "level");
    assert_error(other.create_view(&texture, &Default::default()), usage, "doesn't match");
    for view in [
        texture.create_view(&Default::default()),
        TextureCube::blank(gpu(), [1, 1], HALF)?.view(gpu())?,
        Texture2dArray::blank(gpu(), [1, 1, 2], HALF)?.view(gpu())?,
        Texture3d::blank_with_levels(gpu(), [2, 2, 2], HALF, 2)?.view(gpu())?,
        Texture2d::blank(&other, [1, 1], HALF)?.view(&other)?,
        transient.create_view(&Default::default()),
    ] {
        assert_error(render_into(&view, Vec4::ONE), usage, "the target");
    }
    Ok(())
}

#[test]
fn the_renderer_draws_into_one_layer_even_where_a_pass_could_draw_into_all() -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let descriptor = wgpu::DeviceDescriptor {
        required_features: adapter.features() & wgpu::Features::MULTIVIEW,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let (gpu, scene) =
        (&Gpu::from_wgpu(&device, &queue), Scene::new(Camera::orthographic(1.0, 1.0, 1.0, 2.0)));
    let draw = |view: &wgpu::TextureView| {
        let mut encoder = encoder(gpu);
        let recorded = Renderer::new(gpu).render_into(&mut encoder, view, &scene);
        queue.submit([encoder.finish()]);
        recorded
    };
    let all = Texture2dArray::blank(gpu, [4, 4, 3], TextureFormat::Bgra8Unorm)?.view(gpu)?;
    assert_error(draw(&all), ErrorKind::Usage, "one layer");
    let from = |base_array_layer| TextureViewDescriptor { base_array_layer, ..Default::default() };
    for (descriptor, is_one) in
        [(from(0), false), (from(1), false), (from(2), true), (part(0, 1, TextureFormat::Bgra8Unorm), true)]
    {
        for view in [gpu.create_view(all.texture(), &descriptor)?, all.texture().create_view(&descriptor)] {
            if is_one { draw(&view)? } else { assert_error(draw(&view), ErrorKind::Usage, "the target") }
        }
    }
    Ok(())
}

#[test]
fn the_renderer_refuses_a_format_that_cannot_be_resolved_and_a_foreign_encoder() -> Result<()> {
    let view = Texture2d::blank(gpu(), [1, 1], TextureFormat::R32Float)?.view(gpu())?;
    let words = if float() == FLOAT { "cannot resolve several samples" } else { "RENDER_ATTACHMENT" };
    assert_error(render_into(&view, Vec4::ONE), ErrorKind::Usage, words);
    let view = Texture2d::blank(gpu(), [1, 1], HALF)?.view(gpu())?;
    let (other, scene) =
        (own_gpu(wgpu::Limits::default()), Scene::new(Camera::orthographic(1.0, 1.0, 1.0, 2.0)));
    let recorded = Renderer::new(gpu()).render_into(&mut encoder(&other), &view, &scene);
    assert_error(recorded, ErrorKind::Usage, "the encoder is from another device");
    Ok(())
}
