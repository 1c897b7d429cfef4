//! Calls a shader for each pixel: into an image, or into a texture.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use wgpu::{TextureFormat, TextureSampleType, TextureUsages};

use crate::gpu::failure::{blame, usage};
use crate::gpu::readback::Readback;
use crate::gpu::resource::{Intent, check_usage};
use crate::gpu::{Gpu, LABEL, RenderState};
use crate::graph::{Builder, Function, Input, Sampler, Scalar, TextureCall, TextureOp, Type};
use crate::lang::Value;
use crate::lang::texture::{D2, Shape, Texel, Texture, Texture2d, target};
use crate::shader::{Shader, Staged};
use crate::{Image, Result};

const PIXEL_BYTES: u32 = size_of::<Vec4>() as u32;

impl Gpu {
    /// Calls `shader` at the centre of each pixel, and waits for the picture.
    ///
    /// uv (0, 0) is the top left corner and (1, 1) the bottom right. Each pixel is what the shader
    /// returned, unclamped, or zero if it discarded.
    #[track_caller]
    pub fn render(&self, shader: &Shader<fn(Vec2) -> Vec4>, width: u32, height: u32) -> Result<Image> {
        self.read_back(&|| self.start_render(shader.function()?, [width, height]))
    }

    /// [`render`](Self::render) without blocking. It uses what the handles hold at this call.
    #[track_caller]
    pub fn render_async(
        &self,
        shader: &Shader<fn(Vec2) -> Vec4>,
        width: u32,
        height: u32,
    ) -> impl Future<Output = Result<Image>> + use<> {
        self.read_back_async(&|| self.start_render(shader.function()?, [width, height]))
    }

    /// Records a pass that replaces each texel of `target` by what `shader` returns there, as
    /// [`render`](Self::render) would, but for those that it discards. It neither submits nor blocks,
    /// and its pipeline is cached.
    #[track_caller]
    pub fn fill<T: Texel + Value>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Texture<D2, T>,
        shader: &Shader<fn(Vec2) -> T>,
    ) -> Result<()> {
        blame(|| self.fill_with(encoder, target, shader.function()?))
    }

    fn fill_with<T: Texel>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Texture<D2, T>,
        function: &Arc<Function>,
    ) -> Result<()> {
        let about = |error: crate::Error| error.about("the target");
        let (copy, _) = self.texture(&target.resource, Intent::Write).map_err(about)?;
        check_usage(copy.raw.texture.usage(), TextureUsages::RENDER_ATTACHMENT).map_err(about)?;
        let state = RenderState::new(copy.raw.texture.format());
        let pipeline = self.staged_render_pipeline(&Staged::per_pixel(function), &state)?;
        let color = wgpu::RenderPassColorAttachment {
            view: &copy.raw.written,
            depth_slice: None,
            resolve_target: None,
            // Clearing would lose the texels if the draw is refused.
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label: LABEL,
            color_attachments: &[Some(color)],
            ..Default::default()
        };
        self.record_render(&mut encoder.begin_render_pass(&descriptor), target)
            .pipeline(&pipeline)
            .draw(0..3, 0..1)
    }

    fn start_render(&self, function: &Arc<Function>, [width, height]: [u32; 2]) -> Result<Readback<Image>> {
        let count = Image::pixel_count(width, height)?;
        let target = Texture2d::blank(self, [width, height], TextureFormat::Rgba32Float)
            .map_err(|error| error.about("the target"))?;
        let view = target.view(self)?;
        let row_bytes = (width * PIXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let most_rows = self.items_per_part(row_bytes.into()) as u32;
        let parts = self.submit(|encoder| {
            self.fill_with(encoder, &target, function)?;
            let bands = (0..height).step_by(most_rows as usize).map(|top| {
                let rows = most_rows.min(height - top);
                let part = self.staging_buffer(u64::from(row_bytes) * u64::from(rows))?;
                let layout =
                    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
                encoder.copy_texture_to_buffer(
                    wgpu::TexelCopyTextureInfo {
                        origin: wgpu::Origin3d { x: 0, y: top, z: 0 },
                        ..view.texture().as_image_copy()
                    },
                    wgpu::TexelCopyBufferInfo { buffer: &part, layout },
                    wgpu::Extent3d { width, height: rows, depth_or_array_layers: 1 },
                );
                Ok(part)
            });
            bands.collect()
        })?;
        let decode = move |parts: Vec<wgpu::BufferView>| {
            let mut pixels = vec![Vec4::ZERO; count];
            let mut rows = pixels.chunks_exact_mut(width as usize).map(bytemuck::cast_slice_mut::<_, u8>);
            for part in parts {
                for (padded, row) in part.chunks_exact(row_bytes as usize).zip(&mut rows) {
                    row.copy_from_slice(&padded[..row.len()]);
                }
            }
            Image::from_pixels(width, height, pixels)
        };
        Ok(Readback { parts, decode: Box::new(decode) })
    }
}

impl<T: Texel> Texture<D2, T> {
    /// Its first level once all submitted work is done, as a shader would load it: sRGB is decoded,
    /// integers are converted, and depth is grey.
    ///
    /// Saving the image of an RGBA texture of 8 or 10 bits gives the texture's own numbers, whether its
    /// format is sRGB or not.
    #[track_caller]
    pub fn read(&self, gpu: &Gpu) -> Result<Image> {
        gpu.read_back(&|| self.start_read(gpu))
    }

    /// [`read`](Self::read) without blocking.
    #[track_caller]
    pub fn read_async(&self, gpu: &Gpu) -> impl Future<Output = Result<Image>> + use<T> {
        gpu.read_back_async(&|| self.start_read(gpu))
    }

    fn start_read(&self, gpu: &Gpu) -> Result<Readback<Image>> {
        let Readback { parts, decode } = gpu.start_render(&load_each(self), self.extent())?;
        let finish = match gpu.texture(&self.resource, Intent::Read)?.0.raw.texture.format() {
            TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm => Image::into_bytes,
            TextureFormat::Rgb10a2Unorm => Image::into_shorts,
            _ => |image| image,
        };
        Ok(Readback { parts, decode: Box::new(move |parts| decode(parts).map(finish)) })
    }
}

impl<S: Shape> Texture<S> {
    /// Records passes that fill each mip level of each layer from the level before.
    ///
    /// The texture must be 2D, an array or a cube, in a format that can be filtered and drawn into.
    #[track_caller]
    pub fn generate_mipmaps(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let (data, _) = target(&self.resource);
        blame(|| {
            let source = self.slice(gpu, 0, 0)?;
            let format = source.view(gpu)?.texture().format();
            if format.sample_type(None, Some(gpu.0.features))
                != Some(TextureSampleType::Float { filterable: true })
            {
                let advice = "request `FLOAT32_FILTERABLE`, or use 16-bit floats";
                return Err(usage(format!("this device cannot filter {format:?} into mip levels: {advice}")));
            }
            let shrink = sample_each(&source);
            for layer in 0..data.size[2] {
                for level in 1..data.levels {
                    source.point_at(&self.slice(gpu, layer, level - 1)?.with_sampler(Sampler::LINEAR));
                    gpu.fill_with(encoder, &self.slice(gpu, layer, level)?, &shrink)?;
                }
            }
            Ok(())
        })
    }
}

/// `|uv| texture.load(frag_coord().xy) as Vec4`
#[track_caller]
fn load_each<T: Texel>(texture: &Texture<D2, T>) -> Arc<Function> {
    let mut code = Builder::new("load_each", std::panic::Location::caller());
    code.param("uv", Vec2::TYPE);
    let position = code.input(Input::FragCoord);
    let position = code.swizzle(position, &[0, 1]);
    let coordinate = Some(code.cast(position, Scalar::U32));
    let (texture, op) = (code.resource(&texture.resource, ""), TextureOp::Load(Some(code.zero(Type::U32))));
    let texel = code.texture(TextureCall::new(texture, op, coordinate));
    let color = if code.ty(texel) == Type::F32 {
        let opaque = code.float(1.0);
        code.construct(Vec4::TYPE, &[texel, texel, texel, opaque])
    } else {
        code.cast(texel, Scalar::F32)
    };
    code.return_(Some(color));
    code.finish(Vec4::TYPE)
}

/// `|uv| texture.sample(uv)`
#[track_caller]
fn sample_each(texture: &Texture2d) -> Arc<Function> {
    let mut code = Builder::new("sample_each", std::panic::Location::caller());
    let (coordinate, texture) = (Some(code.param("uv", Vec2::TYPE)), code.resource(&texture.resource, ""));
    let color = code.texture(TextureCall::new(texture, TextureOp::Sample, coordinate));
    code.return_(Some(color));
    code.finish(Vec4::TYPE)
}
