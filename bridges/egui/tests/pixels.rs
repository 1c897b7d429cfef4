//! Runs egui and its own renderer without a window, and checks what they leave in the target.

use std::sync::{Arc, LazyLock};

use egui::{Color32, Rect, Ui, UiBuilder, pos2};
use egui_wgpu::{RenderState, Renderer, RendererOptions, ScreenDescriptor};
use tsl_egui::ShaderView;
use tsl_runtime::prelude::*;
use tsl_runtime::{ErrorKind, Result, UniformBuffer};
use wgpu::TextureFormat;

/// The target's side, in pixels.
const SIDE: u32 = 64;
const BLACK: [u8; 4] = [0, 0, 0, 255];

struct App {
    context: egui::Context,
    state: RenderState,
    options: RendererOptions,
    scale: f32,
}

struct Picture(Vec<u8>);

impl App {
    fn new() -> Self {
        Self::with(TextureFormat::Rgba8Unorm, RendererOptions::default())
    }

    /// On the device that eframe would open, with a renderer of its own.
    fn with(target_format: TextureFormat, options: RendererOptions) -> Self {
        static STATE: LazyLock<RenderState> = LazyLock::new(|| {
            let instance =
                wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
            pollster::block_on(RenderState::create(&Default::default(), &instance, None, Default::default()))
                .expect("the tests need a graphics adapter")
        });
        let options = RendererOptions { dithering: false, ..options };
        let renderer =
            Arc::new(egui::mutex::RwLock::new(Renderer::new(&STATE.device, target_format, options)));
        let state = RenderState { target_format, renderer, ..STATE.clone() };
        Self { context: egui::Context::default(), state, options, scale: 1.0 }
    }

    fn view(&self, shader: Shader<fn(Vec2) -> Vec4>) -> ShaderView {
        ShaderView::new(&self.state, &shader)
    }

    fn target(&self, format: TextureFormat, sample_count: u32) -> wgpu::TextureView {
        let copies =
            if sample_count == 1 { wgpu::TextureUsages::COPY_SRC } else { wgpu::TextureUsages::empty() };
        let texture = self.state.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | copies,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// One frame over opaque black.
    fn frame(&self, contents: impl FnMut(&mut Ui)) -> Picture {
        let screen_rect =
            Some(Rect::from_min_size(pos2(0.0, 0.0), egui::Vec2::splat(SIDE as f32 / self.scale)));
        let mut input = egui::RawInput { screen_rect, ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        let mut output = self.context.run_ui(input, contents);
        let jobs = self.context.tessellate(output.shapes, output.pixels_per_point);

        let RenderState { device, queue, renderer, target_format, .. } = &self.state;
        let (mut renderer, mut encoder) =
            (renderer.write(), device.create_command_encoder(&Default::default()));
        for (id, deltas) in &output.textures_delta.set {
            deltas.iter().for_each(|delta| renderer.update_texture(device, queue, *id, delta));
        }
        output.textures_delta.clear();
        let screen = ScreenDescriptor { size_in_pixels: [SIDE; 2], pixels_per_point: self.scale };
        renderer.update_buffers(device, queue, &mut encoder, &jobs, &screen);

        let samples = self.options.msaa_samples.max(1);
        let (view, resolved) = (self.target(*target_format, samples), self.target(*target_format, 1));
        let depth = self.options.depth_stencil_format.map(|format| self.target(format, samples));
        let color = wgpu::RenderPassColorAttachment {
            view: if samples > 1 { &view } else { &resolved },
            depth_slice: None,
            resolve_target: (samples > 1).then_some(&resolved),
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        };
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        renderer.render(&mut pass.forget_lifetime(), &jobs, &screen);

        let (size, usage) =
            ((4 * SIDE * SIDE).into(), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
        let texture = resolved.texture();
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        queue.submit([encoder.finish()]);
        let (sender, receiver) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        receiver.recv().unwrap().unwrap();
        Picture(buffer.get_mapped_range(..).unwrap().to_vec())
    }

    /// The first pixel of a frame that `view` fills.
    fn pixel(&self, view: &mut ShaderView) -> [u8; 4] {
        self.frame(|ui| _ = ui.add(&mut *view)).at(0, 0)
    }

    /// How many textures of widgets the renderer has.
    fn canvases(&self) -> usize {
        (0..100)
            .filter(|&id| self.state.renderer.read().texture(&egui::TextureId::User(id)).is_some())
            .count()
    }
}

impl Picture {
    fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.0.as_chunks().0[(y * SIDE + x) as usize]
    }
}

/// Shows `view` with its top left at this point.
fn put(ui: &mut Ui, view: &mut ShaderView, [x, y]: [f32; 2], size: [f32; 2]) {
    ui.scope_builder(UiBuilder::new().max_rect(Rect::from_min_size(pos2(x, y), size.into())), |ui| {
        view.show(ui, size)
    });
}

#[track_caller]
fn assert_near(actual: [u8; 4], expected: [u8; 4]) {
    assert!(actual.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{actual:?} is not {expected:?}");
}

#[test]
fn light_is_shown_as_srgb_on_any_target() {
    let deep = RendererOptions {
        msaa_samples: 4,
        depth_stencil_format: Some(TextureFormat::Depth32Float),
        ..Default::default()
    };
    let plain = RendererOptions::default();
    for (format, options) in [
        (TextureFormat::Rgba8Unorm, plain),
        (TextureFormat::Rgba8UnormSrgb, plain),
        (TextureFormat::Rgba8Unorm, deep),
    ] {
        let app = App::with(format, options);
        assert_near(
            app.pixel(&mut app.view(shader!(|_: Vec2| vec4(0.5, 0.05, 7.0, 2.0)))),
            [188, 63, 255, 255],
        );
    }
}

#[test]
fn alpha_blends_as_that_of_eguis_own_shapes() {
    for format in [TextureFormat::Rgba8Unorm, TextureFormat::Rgba8UnormSrgb] {
        let app = App::with(format, RendererOptions::default());
        let mut view = app.view(shader!(|uv: Vec2| {
            if uv.y > 0.5 {
                discard();
            }
            vec4(1.0, 0.5, 0.0, 0.4)
        }));
        let picture = app.frame(|ui| {
            ui.painter().rect_filled(ui.max_rect(), 0.0, Color32::BLUE);
            let theirs = Rect::from_min_max(pos2(32.0, 0.0), pos2(64.0, 64.0));
            ui.painter().rect_filled(theirs, 0.0, Color32::from_rgba_unmultiplied(255, 188, 0, 102));
            put(ui, &mut view, [0.0, 0.0], [32.0, 64.0]);
        });
        assert_near(picture.at(16, 16), picture.at(48, 16));
        assert!(picture.at(16, 16)[0] > 90 && picture.at(16, 16)[2] > 140);
        assert_eq!(picture.at(16, 48), [0, 0, 255, 255]);
    }
}

#[test]
fn coordinates_are_the_widgets_own_wherever_it_is_cut() {
    for scale in [1.0, 2.0] {
        let app = App { scale, ..App::new() };
        let mut view = app.view(shader!(|uv: Vec2| {
            let is_right =
                all(screen_size == vec2(80.0, 40.0)) && distance(uv * screen_size, frag_coord.xy) < 0.01;
            vec4(srgb_transfer_eotf(floor(frag_coord.xy) / 255.0), if is_right { 1.0 } else { 0.0 }, 1.0)
        }));
        // It starts left of the screen, and the clip cuts it on the other three sides.
        let picture = app.frame(|ui| {
            ui.set_clip_rect(Rect::from_min_max(pos2(0.0, 20.0), pos2(30.0, 40.0)) / scale);
            put(ui, &mut view, [-20.0 / scale, 10.0 / scale], [80.0 / scale, 40.0 / scale]);
        });
        assert_eq!([picture.at(0, 20), picture.at(29, 39)], [[20, 10, 255, 255], [49, 29, 255, 255]]);
        assert_eq!([picture.at(0, 19), picture.at(30, 39), picture.at(29, 40)], [BLACK; 3]);
    }
}

#[test]
fn handles_show_in_the_next_frame() -> Result<()> {
    let pair = |first: u8, second: u8| Image::from_rgba8(2, 1, vec![first, 0, 0, 255, second, 0, 0, 255]);
    let (red, green, map) =
        (Uniform::new(0.0_f32), UniformBuffer::new(0.0_f32), Texture2d::from_srgb(&pair(50, 100)?));
    let app = App::new();
    let mut view = app.view(shader!(|_: Vec2| vec4(red, green, map.sample(vec2(1.25)).r, 1.0)));
    assert_near(app.pixel(&mut view), [0, 0, 100, 255]);
    red.set(1.0);
    assert_near(app.pixel(&mut view), [255, 0, 100, 255]);
    green.set(1.0);
    assert_near(app.pixel(&mut view), [255, 255, 100, 255]);
    map.set_sampler(Sampler::NEAREST.wrap(Wrap::Repeat));
    assert_near(app.pixel(&mut view), [255, 255, 50, 255]);
    map.point_at(&Texture2d::from_srgb(&pair(0, 200)?).with_mipmaps()?);
    assert_near(app.pixel(&mut view), [255, 255, 200, 255]);
    Ok(())
}

#[test]
fn a_buffer_follows_its_handle_and_what_the_cpu_writes() -> Result<()> {
    let (app, colors) = (App::new(), Buffer::new(&[Vec3::X, Vec3::Y]));
    let mut view = app.view(shader!(|_: Vec2| vec4(colors[colors.len() - 1], 1.0)));
    if app.state.device.limits().max_storage_buffers_per_shader_stage == 0 {
        assert!(view.error().unwrap().message().contains("uffer"), "{view:?}");
        return Ok(());
    }
    assert_eq!(app.pixel(&mut view), [0, 255, 0, 255]);
    shader!(|| colors[1] = Vec3::Z).eval(())?;
    assert_eq!(app.pixel(&mut view), [0, 0, 255, 255]);

    colors.set(&[]);
    app.pixel(&mut view);
    assert!(view.error().unwrap().message().contains("empty"));
    colors.set(&[Vec3::X]);
    assert_eq!((app.pixel(&mut view), view.error()), ([255, 0, 0, 255], None));
    Ok(())
}

#[test]
fn arithmetic_means_the_same_on_every_backend() {
    let (app, zero, turn) = (App::new(), Uniform::new(0_u32), Uniform::new((Mat2::IDENTITY, 1.0_f32)));
    let mut view = app.view(shader!(|_: Vec2| vec4(
        (1 / zero) as f32,
        (-turn.1) as u32 as f32,
        turn.0[1].y * turn.1,
        1.0
    )));
    assert_eq!(app.pixel(&mut view), [255, 0, 255, 255]);
}

#[test]
fn matrices_of_two_rows_arrive_wherever_they_lie() {
    let (app, swap) = (App::new(), Mat2::from_cols(Vec2::Y, Vec2::X));
    let (alone, apart) = (Uniform::new(swap), UniformBuffer::new(swap));
    let (listed, deep) = (Uniform::new([Mat2::ZERO, swap]), UniformBuffer::new((1_u32, (true, swap))));
    for shader in [
        shader!(|_: Vec2| vec4(alone * Vec2::X, apart[frag_coord.x as u32].y, 1.0)),
        shader!(|_: Vec2| vec4(listed[deep.0] * Vec2::X, (deep.1.1 * alone * apart)[0].y, 1.0)),
    ] {
        assert_eq!(app.pixel(&mut app.view(shader)), [0, 255, 255, 255]);
    }
}

#[test]
fn an_array_of_textures_is_right_or_refused() -> Result<()> {
    let app = App::new();
    let is_opengl = app.state.adapter.get_info().backend == wgpu::Backend::Gl;
    for (count, is_refused) in [(1, is_opengl), (2, false), (6, is_opengl)] {
        let layers =
            Texture2dArray::from_srgb_layers(&vec![Image::from_rgba8(1, 1, vec![0, 99, 0, 255])?; count])?;
        let mut view = app.view(shader!(|uv: Vec2| layers.sample(uv, 0)));
        let pixel = app.pixel(&mut view);
        assert_eq!(view.error().is_some_and(|error| error.message().contains("on OpenGL")), is_refused);
        if !is_refused {
            assert_near(pixel, [0, 99, 0, 255]);
        }
    }
    Ok(())
}

#[test]
fn several_widgets_show_at_once_each_with_the_values_of_its_moment() {
    let (app, color) = (App::new(), Uniform::new(Vec3::ZERO));
    let (mut twice, mut other) =
        (app.view(shader!(|_: Vec2| vec4(color, 1.0))), app.view(shader!(|_: Vec2| vec4(1.0 - color, 1.0))));
    for _ in 0..3 {
        let picture = app.frame(|ui| {
            color.set(Vec3::X);
            put(ui, &mut twice, [0.0, 0.0], [10.0, 10.0]);
            color.set(Vec3::Y);
            put(ui, &mut twice, [10.0, 0.0], [10.0, 10.0]);
            put(ui, &mut other, [20.0, 0.0], [10.0, 10.0]);
        });
        assert_eq!(
            [5, 15, 25, 35].map(|x| picture.at(x, 5)),
            [[255, 0, 0, 255], [0, 255, 0, 255], [255, 0, 255, 255], BLACK]
        );
    }
    assert_eq!(app.canvases(), 3);
}

#[test]
fn textures_last_until_they_are_drawn_and_no_longer() {
    let (app, white) = (App::new(), shader!(|_: Vec2| Vec4::ONE));
    let mut view = app.view(white.clone());
    for side in 1..20 {
        app.frame(|ui| put(ui, &mut view, [0.0, 0.0], [side as f32; 2]));
    }
    assert_eq!(app.canvases(), 1);
    drop(view);
    assert_eq!(app.frame(|ui| _ = ui.add(&mut app.view(white.clone()))).at(0, 0), [255; 4]);
    app.frame(|_| ());
    assert_eq!(app.canvases(), 0);
}

#[test]
fn any_size_is_safe() {
    let app = App::new();
    let mut view = app.view(shader!(|_: Vec2| Vec4::ONE));
    for (size, expected) in
        [([0.0, 10.0], BLACK), ([0.1, 0.1], BLACK), ([1.0, 1.0], [255; 4]), ([10.0, 1e6], [255; 4])]
    {
        assert_eq!(app.frame(|ui| _ = view.show(ui, size)).at(0, 0), expected, "{size:?}");
        assert_eq!(view.error(), None);
    }
}

#[test]
fn errors_are_shown() -> Result<()> {
    let (app, counts) = (App::new(), Buffer::new(&[0_u32]));
    let (wide, exact) = (
        Texture2d::from_linear(&Image::from_rgba8(20_000, 1, vec![0; 80_000])?),
        Texture2d::from_texels([1, 1], &[Vec4::ONE])?,
    );
    for (shader, kind, words) in [
        (shader!(|_: Vec2| vec4(vertex_index as f32)), ErrorKind::Shader, "vertex_index"),
        (shader!(|uv: Vec2| vec4((uv.x as u64) as f32)), ErrorKind::Usage, "SHADER_INT64"),
        (
            shader!(|_: Vec2| {
                counts[0] = 1;
                Vec4::ONE
            }),
            ErrorKind::Usage,
            "`counts`",
        ),
        (shader!(|uv: Vec2| wide.sample(uv)), ErrorKind::Device, "20000"),
        (shader!(|uv: Vec2| exact.sample(uv)), ErrorKind::Device, "ilterable"),
    ] {
        let mut view = app.view(shader);
        let picture = app.frame(|ui| _ = ui.add(&mut view));
        let error = view.error().unwrap();
        assert!(error.kind() == kind && error.message().contains(words), "{error}");
        let is_text = |&[red, green, ..]: &[u8; 4]| red > 150 && green < 50;
        assert!(picture.0.as_chunks().0.iter().any(is_text), "{error}");
    }
    Ok(())
}
