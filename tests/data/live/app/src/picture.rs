use tsl_runtime::prelude::*;
use tsl_runtime::render::{Camera, Light, Mesh, Object, Renderer, Scene};
use tsl_runtime::{ComputePipeline, Result};

/// What an app makes once, and draws with from then on.
pub struct Picture {
    gpu: Gpu,
    result: Buffer<f32>,
    pipeline: ComputePipeline,
    renderer: Renderer,
    scenes: [Scene; 2],
}

impl Picture {
    pub fn new(curve: &crate::scene::Curve, gain: &Uniform<f32>) -> Result<Self> {
        let (gpu, result) = (Gpu::headless()?, Buffer::zeroed(1));
        let pipeline = gpu.compute_pipeline(&ComputeProgram::new(&shader!(|| result[0] = curve(3.0)), [1, 1, 1]))?;
        let paint = shader!(|color: Vec4, _: Surface| vec4(0.125 * gain, color.gba));
        let bend = shader!(|p: Position<Local>, _: Vertex| Position::<Local>::new(p.to_vec3()));
        let painted = Material::basic().patch(Patch::new("paint").color(paint)).build()?;
        let bent = Material::lambert().patch(Patch::new("bend").displace(bend)).build()?;
        let scene = |material| {
            let mut scene = Scene::new(Camera::perspective(0.1, 1.0, 0.1, 10.0).looking(2.0 * Vec3::Z, Vec3::ZERO));
            scene.objects.push(Object::new(&Mesh::plane(1)?, material));
            scene.lights.push(Light::directional(Vec3::Z, Vec3::ZERO, Vec3::ONE));
            Result::Ok(scene)
        };
        Ok(Self { renderer: Renderer::new(&gpu), scenes: [scene(&painted)?, scene(&bent)?], gpu, result, pipeline })
    }

    pub fn values(&mut self) -> Result<Vec<(&'static str, f32)>> {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        self.gpu.record_compute(&mut pass).pipeline(&self.pipeline).dispatch_workgroups(1, 1, 1)?;
        drop(pass);
        self.gpu.queue().submit([encoder.finish()]);
        let mut red = |scene: usize| self.renderer.render(&self.scenes[scene], 3, 3).map(|image| image.pixel(1, 1).x);
        let (painted, lit) = (red(0)?, red(1)?);
        let code = self.scenes[0].objects[0].material.wgsl()?;
        Ok(vec![
            ("computed", self.result.read(&self.gpu)?[0]),
            ("painted", painted),
            ("lit", lit),
            ("has_sqrt", f32::from(code.contains("sqrt(gain") || code.contains("sqrt(uniforms.gain"))),
            ("pipelines", self.gpu.counters().pipelines_created as f32),
        ])
    }
}
