//! A patched material on a canvas through WebGPU or WebGL2, with a slider bound to a uniform.
//!
//! `scripts/web serve` builds it and serves `index.html`.
#![cfg(target_family = "wasm")]

use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Renderer, Scene};
use tsl_runtime::wgpu::{self, CurrentSurfaceTexture};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, js_sys::Promise};
use web_sys::HtmlCanvasElement;

/// A ball that is dipped in glowing paint up to `level`.
fn scene(level: &Uniform<f32>, aspect: f32) -> tsl_runtime::Result<Scene> {
    let painted = shader!(|at: Surface| {
        let p = at.local.to_vec3();
        (level + 0.08 * sin(9.0 * p.x) - p.y).smoothstep(-0.02, 0.02)
    });
    let dip = Patch::new("dip")
        .color(shader!(|color: Vec4, at: Surface| mix(color, vec4(0.9, 0.15, 0.02, 1.0), painted(at))))
        .emissive(shader!(|light: Vec3, at: Surface| light + vec3(0.15, 0.02, 0.0) * painted(at)));
    let material = Material::lambert().color(vec3(0.2, 0.45, 0.8)).patch(dip).build()?;

    let mut scene =
        Scene::new(Camera::orthographic(2.5 * aspect, 2.5, 1.0, 5.0).looking(3.0 * Vec3::Z, Vec3::ZERO));
    scene.lights.push(Light::ambient(Vec3::splat(0.3)));
    scene.lights.push(Light::directional(vec3(1.0, 2.0, 2.0), Vec3::ZERO, Vec3::splat(2.5)));
    scene.objects.push(Object::new(&Mesh::sphere(64)?, &material));
    Ok(scene)
}

#[wasm_bindgen]
pub struct Demo {
    canvas: HtmlCanvasElement,
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    renderer: Renderer,
    scene: Scene,
    level: Uniform<f32>,
}

#[wasm_bindgen]
impl Demo {
    pub async fn start(canvas: HtmlCanvasElement) -> Result<Demo, JsError> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()))?;
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await?;
        let config = surface.get_default_config(&adapter, canvas.width(), canvas.height());
        surface.configure(&device, &config.ok_or(JsError::new("the adapter cannot present"))?);

        let (gpu, level) = (Gpu::from_wgpu(&device, &queue), Uniform::new(0.0));
        let scene = scene(&level, canvas.width() as f32 / canvas.height() as f32)?;
        let renderer = Renderer::new(&gpu).antialiased().without_stalls();
        Ok(Demo { canvas, surface, renderer, gpu, scene, level })
    }

    pub fn backend(&self) -> String {
        let is_webgl = self.gpu.device().adapter_info().backend == wgpu::Backend::Gl;
        if is_webgl { "WebGL2" } else { "WebGPU" }.into()
    }

    /// Says whether the picture is whole. It is not while the browser compiles the ball's pipeline.
    pub fn draw(&mut self, level: f32) -> Result<bool, JsError> {
        self.level.set(level);
        let CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas gives no texture"));
        };
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        self.renderer.render_into(
            &mut encoder,
            &frame.texture.create_view(&Default::default()),
            &self.scene,
        )?;
        self.gpu.queue().submit([encoder.finish()]);
        self.gpu.queue().present(frame);
        Ok(self.renderer.pending_materials() == 0)
    }

    /// The linear colour of a pixel, as text. A browser cannot block, so this reads back by a future.
    pub fn pick(&mut self, x: u32, y: u32) -> Promise {
        let (width, height) = (self.canvas.width(), self.canvas.height());
        let image = self.renderer.render_async(&self.scene, width, height);
        future_to_promise(async move {
            let color = image.await.map_err(JsError::from)?.pixel(x.min(width - 1), y.min(height - 1));
            Ok(format!("{:.3}", color.truncate()).into())
        })
    }
}

/// A pixel of a gradient, from a device that has no canvas.
#[wasm_bindgen]
pub async fn without_canvas() -> Result<String, JsError> {
    let gpu = Gpu::headless_async().await?;
    let image = gpu.render_async(&shader!(|uv: Vec2| vec4(uv, 0.0, 1.0)), 2, 2).await?;
    Ok(image.pixel(1, 0).to_string())
}

/// Three squares, from a compute pipeline that was built in the background.
#[wasm_bindgen]
pub async fn squares() -> Result<Vec<u32>, JsError> {
    let (gpu, cells) = (Gpu::headless_async().await?, Buffer::new(&[2_u32, 3, 4]));
    let square = shader!(|| cells[local_invocation_index] *= cells[local_invocation_index]);
    let pipeline = gpu.compute_pipeline_async(&ComputeProgram::new(&square, [3, 1, 1])).await?;
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    gpu.record_compute(&mut pass).pipeline(&pipeline).dispatch_invocations(3, 1, 1)?;
    drop(pass);
    gpu.queue().submit([encoder.finish()]);
    Ok(cells.read_async(&gpu).await?)
}
