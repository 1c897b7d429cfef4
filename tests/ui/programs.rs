use tsl_runtime::prelude::*;
use tsl_runtime::wgpu::RenderPass;

fn draw(gpu: &Gpu, pass: &mut RenderPass, pipeline: &RenderPipeline, tint: &Uniform<Vec3>) {
    gpu.record_render(pass, "screen");
    gpu.record_render(pass, [1, 1]).pipeline(pipeline).with(tint, 1.0_f32);
    gpu.record_render(pass, [1, 1]).pipeline(pipeline).with(&Buffer::new(&[1.0]), 1.0_f32);
    gpu.record_render(pass, [1, 1]).pipeline(pipeline).with(&Vec3::ONE, Vec3::ZERO);
}

fn main() {
    RenderProgram::depth_only(&shader!(|p: Vec3| p));
    RenderProgram::new(&shader!(|p: Vec4| (p, p.xy)), &shader!(|color: Vec3| vec4(color, 1.0)));
}
