//! What the animated examples share: it shows a [`Scene`] in a window, or saves one frame of it.
//!
//! The `window` example shows how an app owns its surface, without this module.

use std::error::Error;
use std::ffi::OsString;
use std::sync::Arc;
use std::time::Instant;

use tsl_runtime::prelude::*;
use tsl_runtime::wgpu::{self, CurrentSurfaceTexture};
use tsl_runtime::{RenderRecorder, Result};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

/// The format of a frame's target. Its colours are linear, and are shown up to 1.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const SIZE: [u32; 2] = [960, 600];

type Outcome<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Records a frame each time it is called.
pub trait Scene: FnMut(Frame<'_>) -> Result<()> {}

impl<F: FnMut(Frame<'_>) -> Result<()>> Scene for F {}

pub struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// Its size follows the window's.
    pub target: &'a Texture2d,
    /// The time since the start.
    pub seconds: f32,
}

impl Frame<'_> {
    /// The target's width over its height.
    pub fn aspect(&self) -> f32 {
        let [width, height] = self.target.extent();
        width as f32 / height as f32
    }
}

/// Records a render pass that starts from black and from the far plane.
pub fn render_pass(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    color: Option<&wgpu::TextureView>,
    depth: Option<&wgpu::TextureView>,
    record: impl FnOnce(&mut RenderRecorder) -> Result<()>,
) -> Result<()> {
    let store = wgpu::StoreOp::Store;
    let color = color.map(|view| wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
    });
    let descriptor = wgpu::RenderPassDescriptor {
        color_attachments: &Vec::from_iter(color.map(Some)),
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
            stencil_ops: None,
        }),
        ..Default::default()
    };
    record(&mut gpu.record_render(&mut encoder.begin_render_pass(&descriptor), &descriptor))
}

/// Draws one frame without a window.
pub fn snapshot(gpu: &Gpu, scene: &mut impl Scene, size: [u32; 2], seconds: f32) -> Result<Image> {
    let target = &Texture2d::blank(gpu, size, FORMAT)?;
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    scene(Frame { gpu, encoder: &mut encoder, target, seconds })?;
    gpu.queue().submit([encoder.finish()]);
    target.read(gpu)
}

/// An example's `main`. It opens a window, or saves a frame if the command line names a file.
pub fn run<S: Scene>(build: impl Fn(&Gpu) -> Result<S>) -> Outcome {
    show_or_save(std::env::args_os().nth(1), build)
}

/// Opens a window, or saves a frame if there is a path.
pub fn show_or_save<S: Scene>(path: Option<OsString>, build: impl Fn(&Gpu) -> Result<S>) -> Outcome {
    if let Some(path) = path {
        let gpu = Gpu::headless()?;
        return Ok(snapshot(&gpu, &mut build(&gpu)?, SIZE, 1.0)?.save(path)?);
    }
    let mut app = App { build, viewer: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct Viewer<S> {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    scene: S,
    target: Texture2d,
    show_target: RenderPipeline,
    start: Instant,
}

impl<S: Scene> Viewer<S> {
    async fn open(events: &ActiveEventLoop, build: impl Fn(&Gpu) -> Result<S>) -> Outcome<Self> {
        let size = winit::dpi::LogicalSize::<u32>::from(SIZE);
        let attributes = Window::default_attributes().with_title(env!("CARGO_CRATE_NAME"));
        let window = Arc::new(events.create_window(attributes.with_inner_size(size))?);
        let display = Box::new(events.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let gpu = Gpu::from_wgpu(&device, &queue);

        // No window has this size, so the first frame configures the surface.
        let mut config = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot present")?;
        config.view_formats = vec![config.format.add_srgb_suffix()];
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let target = Texture2d::blank(&gpu, [1, 1], FORMAT)?;
        let copy = RenderProgram::fullscreen(&shader!(|uv: Vec2| target.sample(uv).setA(1.0)));
        let show_target = gpu.render_pipeline(&copy, &RenderState::new(config.view_formats[0]))?;
        Ok(Self {
            scene: build(&gpu)?,
            window,
            surface,
            config,
            gpu,
            target,
            show_target,
            start: Instant::now(),
        })
    }

    fn redraw(&mut self) -> Outcome {
        let Self { gpu, target, config, .. } = self;
        let size: [u32; 2] = self.window.inner_size().into();
        if size.contains(&0) {
            return Ok(());
        }
        if size != [config.width, config.height] {
            [config.width, config.height] = size;
            self.surface.configure(gpu.device(), config);
            target.point_at(&Texture2d::blank(gpu, size, FORMAT)?);
        }
        self.window.request_redraw();
        let output = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(output) | CurrentSurfaceTexture::Suboptimal(output) => output,
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(()),
            CurrentSurfaceTexture::Outdated => {
                self.surface.configure(gpu.device(), config);
                return Ok(());
            }
            lost => return Err(format!("the surface gives no texture: {lost:?}").into()),
        };
        let format = Some(config.view_formats[0]);
        let view = output.texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        (self.scene)(Frame {
            gpu,
            encoder: &mut encoder,
            target,
            seconds: self.start.elapsed().as_secs_f32(),
        })?;
        render_pass(gpu, &mut encoder, Some(&view), None, |pass| {
            pass.pipeline(&self.show_target).draw(0..3, 0..1)
        })?;
        gpu.queue().submit([encoder.finish()]);
        gpu.queue().present(output);
        Ok(())
    }
}

struct App<B, S> {
    build: B,
    viewer: Option<Viewer<S>>,
    outcome: Outcome,
}

impl<B: Fn(&Gpu) -> Result<S>, S: Scene> ApplicationHandler for App<B, S> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = pollster::block_on(Viewer::open(events, &self.build));
        self.outcome = opened.map(|viewer| self.viewer = Some(viewer));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.viewer) {
            (WindowEvent::RedrawRequested, Some(viewer)) => self.outcome = viewer.redraw(),
            (WindowEvent::CloseRequested, _) => events.exit(),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.outcome.is_err() {
            events.exit();
        }
    }
}
