//! A texture that a shader paints and egui shows.
//!
//! egui then clips, fades and blends it as any picture, whatever its own target's format, samples and depth.

use egui_wgpu::{RenderState, wgpu};
use tsl_runtime::Result;

use crate::objects::LABEL;
use crate::painter::checked;

pub struct Canvas {
    pub id: egui::TextureId,
    pub view: wgpu::TextureView,
    pub size: [u32; 2],
    state: RenderState,
}

impl Canvas {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(state: &RenderState, size @ [width, height]: [u32; 2]) -> Result<Self> {
        let descriptor = wgpu::TextureDescriptor {
            label: LABEL,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: Self::FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let device = &state.device;
        let view =
            checked(device, || Ok(device.create_texture(&descriptor).create_view(&Default::default())))?;
        let id = state.renderer.write().register_native_texture(device, &view, wgpu::FilterMode::Linear);
        Ok(Self { id, view, size, state: state.clone() })
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.state.renderer.write().free_texture(&self.id);
    }
}
