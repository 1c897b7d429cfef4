//! Makes wgpu textures, and fills them from the host.

use wgpu::{DownlevelFlags, TextureFormat, TextureUsages};

use super::check_usage;
use super::format::{extent, texture_dimension, texture_format, view_dimension};
use crate::Result;
use crate::engine::TexelFormat;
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
        // wgpu's OpenGL can allocate several samples only for a texture that is just drawn into.
        let is_read = samples == 1 || !self.is_opengl();
        let wanted = if is_read { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() }
            | match dimension {
                _ if samples > 1 => TextureUsages::RENDER_ATTACHMENT,
                // Only `generate_mipmaps` draws into a volume.
                Dimension::D1 | Dimension::D3 if levels == 1 => copies | storage,
                _ => copies | storage | TextureUsages::RENDER_ATTACHMENT,
            };
        if !is_read {
            check_usage(self.usages_of(format), wanted)
                .map_err(|error| error.about(format_args!("{format:?}")))?;
        }
        let descriptor = wgpu::TextureDescriptor {
            label: LABEL,
            size: extent(size),
            mip_level_count: levels,
            sample_count: samples,
            dimension: texture_dimension(self.shape_of(dimension)),
            format,
            usage: wanted & self.usages_of(format),
            view_formats: &[],
            texture_binding_view_dimension: Some(view_dimension(self.shape_of(dimension))),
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
        let texel_format = TexelFormat::of(&levels[0], data.storage_format, filters_floats);
        let format = texture_format(texel_format);
        let texture = self.create_texture(&Blank {
            dimension,
            size: data.size,
            levels: data.levels,
            samples: 1,
            format,
        })?;
        for (mip_level, texels) in (0..).zip(levels) {
            let (size, bytes) = (level_size(data.size, dimension, mip_level), texel_format.encode(texels));
            if format.has_depth_aspect()
                && !self.0.downlevel.contains(DownlevelFlags::DEPTH_TEXTURE_AND_BUFFER_COPIES)
            {
                self.draw_depths(&texture, mip_level, &bytes)?;
                continue;
            }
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
