//! Makes wgpu textures, and fills them from the host.

use std::borrow::Cow;

use half::f16;
use wgpu::{TextureFormat, TextureUsages};

use super::format::{extent, storage_format, texture_dimension, view_dimension};
use crate::Result;
use crate::gpu::failure::within;
use crate::gpu::{Gpu, LABEL};
use crate::graph::{Dimension, Texels, TextureData, level_size};

/// All that a new texture is made from.
pub(in crate::gpu) struct Blank {
    pub dimension: Dimension,
    pub size: [u32; 3],
    pub levels: u32,
    pub samples: u32,
    pub format: TextureFormat,
}

impl Gpu {
    /// A texture with every usage that its format and shape allow.
    pub(super) fn create_texture(&self, blank: &Blank) -> Result<wgpu::Texture> {
        let &Blank { dimension, size, levels, samples, format } = blank;
        self.check_texture_size(dimension, size)?;
        self.require(format.required_features(), format_args!("the format {format:?}"))?;
        let copies = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        let storage = TextureUsages::STORAGE_BINDING | TextureUsages::STORAGE_ATOMIC;
        let wanted = TextureUsages::TEXTURE_BINDING
            | match dimension {
                _ if samples > 1 => TextureUsages::RENDER_ATTACHMENT,
                // Only `generate_mipmaps` draws into a volume.
                Dimension::D1 | Dimension::D3 if levels == 1 => copies | storage,
                _ => copies | storage | TextureUsages::RENDER_ATTACHMENT,
            };
        let descriptor = wgpu::TextureDescriptor {
            label: LABEL,
            size: extent(size),
            mip_level_count: levels,
            sample_count: samples,
            dimension: texture_dimension(dimension),
            format,
            usage: wanted & self.usages_of(format),
            view_formats: &[],
            texture_binding_view_dimension: Some(view_dimension(dimension)),
        };
        self.checked(|device| device.create_texture(&descriptor))
    }

    fn check_texture_size(&self, dimension: Dimension, [width, height, depth]: [u32; 3]) -> Result<()> {
        let limits = &self.0.limits;
        let (name, limit) = match dimension {
            Dimension::D1 => ("max_texture_dimension_1d", limits.max_texture_dimension_1d),
            Dimension::D3 => ("max_texture_dimension_3d", limits.max_texture_dimension_3d),
            _ => ("max_texture_dimension_2d", limits.max_texture_dimension_2d),
        };
        within("the width", width, name, limit)?;
        within("the height", height, name, limit)?;
        match dimension {
            Dimension::D3 => within("the depth", depth, name, limit),
            _ => within(
                "the number of layers",
                depth,
                "max_texture_array_layers",
                limits.max_texture_array_layers,
            ),
        }
    }

    pub(super) fn upload(
        &self,
        data: &TextureData,
        levels: &[Texels],
        dimension: Dimension,
    ) -> Result<wgpu::Texture> {
        let filters_floats = self.0.features.contains(wgpu::Features::FLOAT32_FILTERABLE);
        let format = match levels[0] {
            Texels::Unorm(_) => TextureFormat::Rgba8Unorm,
            Texels::Srgb(_) => TextureFormat::Rgba8UnormSrgb,
            Texels::Colors(_) if filters_floats => TextureFormat::Rgba32Float,
            Texels::Colors(_) => TextureFormat::Rgba16Float,
            Texels::Words(_) => {
                data.storage_format.and_then(storage_format).unwrap_or(TextureFormat::Depth16Unorm)
            }
        };
        let texture = self.create_texture(&Blank {
            dimension,
            size: data.size,
            levels: data.levels,
            samples: 1,
            format,
        })?;
        for (mip_level, texels) in (0..).zip(levels) {
            let (size, bytes) = (level_size(data.size, dimension, mip_level), encode(texels, format));
            let row = bytes.len() / size[1] as usize / size[2] as usize;
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(row as u32),
                rows_per_image: Some(size[1]),
            };
            let level = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
            self.checked(|_| self.0.queue.write_texture(level, &bytes, layout, extent(size)))?;
        }
        Ok(texture)
    }
}

fn encode(texels: &Texels, format: TextureFormat) -> Cow<'_, [u8]> {
    match (texels, format) {
        (Texels::Unorm(texels) | Texels::Srgb(texels), _) => texels.as_flattened().into(),
        (Texels::Colors(texels), TextureFormat::Rgba16Float) => texels
            .iter()
            .flat_map(|texel| texel.to_array())
            // Filtering would turn an infinity into NaN.
            .flat_map(|c| f16::from_f32(c).clamp(f16::MIN, f16::MAX).to_le_bytes())
            .collect(),
        (Texels::Words(texels), TextureFormat::Depth16Unorm) => texels
            .iter()
            .flat_map(|texel| ((f32::from_bits(texel[0]) * 65535.0).round() as u16).to_le_bytes())
            .collect(),
        (Texels::Words(texels), TextureFormat::R32Uint | TextureFormat::R32Sint) => {
            texels.iter().flat_map(|texel| texel[0].to_le_bytes()).collect()
        }
        (Texels::Colors(texels), _) => bytemuck::cast_slice(texels).into(),
        (Texels::Words(texels), _) => bytemuck::cast_slice(texels).into(),
    }
}
