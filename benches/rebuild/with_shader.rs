//! An app that makes a pipeline of the PBR shader, written in `shader!`.

mod pbr;

use tsl_runtime::prelude::*;
use tsl_runtime::wgpu;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let albedo = Texture2d::from_linear(&Image::from_pixels(1, 1, vec![Vec4::ONE])?);
    let program = pbr::program(&Uniform::new(pbr::Scene::default()), &albedo);
    let state = RenderState::new(wgpu::TextureFormat::Rgba8Unorm);
    Gpu::from_wgpu(&device, &queue).render_pipeline(&program, &state)?;
    Ok(())
}
