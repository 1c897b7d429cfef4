//! Fills depth textures from the host by drawing, where the device cannot copy into them.

use std::sync::LazyLock;

use glam::{UVec2, UVec4};
use wgpu::{CompareFunction, LoadOp, Operations, StoreOp};

use super::super::{Gpu, LABEL, RenderState};
use crate::graph::{Sampler, Texels, TextureData};
use crate::lang::builtins::{frag_coord, set_frag_depth};
use crate::lang::texture::{D2, Texture};
use crate::{RenderProgram, Result, shader};

/// Each draw overrides it with the depths of one layer, as 16-bit integers.
static DEPTHS: LazyLock<Texture<D2, UVec4>> = LazyLock::new(|| integers([1; 2], vec![[0; 4]]));

static PROGRAM: LazyLock<RenderProgram> = LazyLock::new(|| {
    let depths = &*DEPTHS;
    RenderProgram::fullscreen(&shader!(|| set_frag_depth(
        depths.load(frag_coord.xy as UVec2).x as f32 / 65535.0
    )))
});

fn integers([width, height]: [u32; 2], texels: Vec<[u32; 4]>) -> Texture<D2, UVec4> {
    let data = TextureData::on_host([width, height, 1], vec![Texels::Words(texels)]);
    Texture::from_data(TextureData { storage_format: Some("r32uint"), ..data }.into(), Sampler::NEAREST)
}

impl Gpu {
    /// Gives one level of a `Depth16Unorm` texture these `bytes`, layer after layer.
    pub(in crate::gpu) fn draw_depths(
        &self,
        texture: &wgpu::Texture,
        level: u32,
        bytes: &[u8],
    ) -> Result<()> {
        let state = RenderState::default().depth(texture.format()).depth_compare(CompareFunction::Always);
        let pipeline = self.staged_render_pipeline(PROGRAM.staged()?, &state)?;
        let wgpu::Extent3d { width, height, .. } = texture.size().mip_level_size(level, texture.dimension());
        let mut layers = (0..).zip(bytes.chunks_exact(2 * width as usize * height as usize));
        self.submit(|encoder| {
            layers.try_for_each(|(layer, bytes)| {
                let texels =
                    bytes.as_chunks().0.iter().map(|&pair| [u16::from_le_bytes(pair).into(), 0, 0, 0]);
                let view = &self.create_view(
                    texture,
                    &wgpu::TextureViewDescriptor {
                        dimension: Some(wgpu::TextureViewDimension::D2),
                        base_mip_level: level,
                        mip_level_count: Some(1),
                        base_array_layer: layer,
                        array_layer_count: Some(1),
                        ..Default::default()
                    },
                )?;
                let depth_ops = Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store });
                let depth = wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None };
                let pass = wgpu::RenderPassDescriptor {
                    label: LABEL,
                    depth_stencil_attachment: Some(depth),
                    ..Default::default()
                };
                self.record_render(&mut encoder.begin_render_pass(&pass), &pass)
                    .pipeline(&pipeline)
                    .with(&*DEPTHS, &integers([width, height], texels.collect()))
                    .draw(0..3, 0..1)
            })
        })
    }
}
