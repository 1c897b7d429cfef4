//! A winit app that owns its device and its surface, animates a uniform and survives resizing.
//!
//! `cargo run --example window`, or `cargo run --example window -- OUT.png` to save a frame instead.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use tsl_runtime::prelude::*;
use tsl_runtime::wgpu::{self, CurrentSurfaceTexture as Current};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

/// Glowing rings that ripple, and stay round in a target of any shape.
pub fn rings(seconds: &Uniform<f32>) -> Shader<fn(Vec2) -> Vec4> {
    shader!(|uv: Vec2| {
        let p = (uv - 0.5) * screen_size / min(screen_size.x, screen_size.y);
        let mut color = vec3(0.002, 0.002, 0.008);
        for ring in 2..9 {
            let n = ring as f32;
            let radius = n * (0.05 + 0.002 * sin(n * (atan2(p.y, p.x) + 0.4 * seconds)));
            let hue = 0.55 + 0.45 * cos(0.7 * n - seconds + vec3(0.0, 2.0, 4.0));
            let gap = (length(p) - radius) / 0.004;
            color += hue * hue / (1.0 + gap * gap);
        }
        vec4(color, 1.0)
    })
}

struct Running {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    pipeline: RenderPipeline,
    seconds: Uniform<f32>,
    start: Instant,
}

impl Running {
    async fn new(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        // As in any wgpu app.
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("window"))?);
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(window.clone()));
        let instance = wgpu::Instance::new(descriptor);
        let surface = instance.create_surface(window.clone())?;
        let compatible_surface = Some(&surface);
        let options = wgpu::RequestAdapterOptions { compatible_surface, ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("the adapter cannot present")?;
        config.format = config.format.add_srgb_suffix();
        config.present_mode = wgpu::PresentMode::AutoVsync;

        // In place of a shader module, layouts, a uniform buffer and a bind group.
        let gpu = Gpu::from_wgpu(&device, &queue);
        let seconds = Uniform::new(0.0);
        let program = RenderProgram::fullscreen(&rings(&seconds));
        let pipeline = gpu.render_pipeline(&program, &RenderState::new(config.format))?;

        let mut running = Self { window, surface, config, gpu, pipeline, seconds, start: Instant::now() };
        running.resize();
        Ok(running)
    }

    fn resize(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(self.gpu.device(), &self.config);
    }

    fn draw(&self, view: &wgpu::TextureView) -> tsl_runtime::Result<()> {
        self.seconds.set(self.start.elapsed().as_secs_f32());

        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let ops = wgpu::Operations::default();
        let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        self.gpu.record_render(&mut pass, view).pipeline(&self.pipeline).draw(0..3, 0..1)?;
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
        Ok(())
    }

    fn redraw(&mut self) {
        match self.surface.get_current_texture() {
            Current::Success(frame) | Current::Suboptimal(frame) => {
                self.draw(&frame.texture.create_view(&Default::default())).expect("cannot draw");
                self.gpu.queue().present(frame);
            }
            Current::Outdated => self.resize(),
            Current::Timeout | Current::Occluded => {}
            Current::Lost | Current::Validation => panic!("the surface is lost"),
        }
        self.window.request_redraw();
    }
}

struct App(Option<Running>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Some(pollster::block_on(Running::new(event_loop)).expect("cannot start"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.0 else { return };
        match event {
            WindowEvent::Resized(_) => running.resize(),
            WindowEvent::RedrawRequested => running.redraw(),
            WindowEvent::CloseRequested => event_loop.exit(),
            _ => {}
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args_os().nth(1) {
        Some(path) => Gpu::headless()?.render(&rings(&Uniform::new(1.0)), 960, 600)?.save(path)?,
        None => EventLoop::new()?.run_app(&mut App(None))?,
    }
    Ok(())
}
