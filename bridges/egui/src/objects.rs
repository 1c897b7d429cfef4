//! Bindings and what they hold, in the terms of the engine's wgpu.

use egui_wgpu::wgpu::{self, BindingType, SamplerBindingType, TextureFormat, TextureSampleType};
use tsl_runtime::engine::{Held, HeldTexture, TexelFormat};
use tsl_runtime::reflect::{Access, Binding, BindingKind, Dimension, Scalar, TextureClass, UniformBlock};
use tsl_runtime::texture::{Compare, Filter, Sampler, Wrap};
use tsl_runtime::{Error, Result};

use crate::painter::usage;

pub const LABEL: wgpu::Label<'static> = Some("tsl");

pub enum Object {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Object {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, binding: &Binding, held: &Held) -> Result<Self> {
        Ok(match held {
            Held::Buffer(held) => {
                let buffer = buffer(device, held.size(), binding.kind == BindingKind::UniformBuffer);
                queue.write_buffer(&buffer, 0, &held.bytes()?);
                Self::Buffer(buffer)
            }
            Held::Texture(held) => Self::View(texture(device, queue, held)?),
            Held::Sampler(held) => Self::Sampler(sampler(
                device,
                *held,
                binding.kind == BindingKind::Sampler { comparison: true },
            )),
            _ => return Err(refuse(binding, "is another engine's")),
        })
    }

    pub fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::View(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

pub fn block_entry(block: &UniformBlock) -> wgpu::BindGroupLayoutEntry {
    fragment_entry(block.binding, buffer_type(wgpu::BufferBindingType::Uniform, block.size))
}

pub fn entry(binding: &Binding) -> Result<wgpu::BindGroupLayoutEntry> {
    let written = || refuse(binding, "is for writing, and a widget's shader can only read");
    let ty = match binding.kind {
        BindingKind::UniformBuffer => buffer_type(wgpu::BufferBindingType::Uniform, binding.least_size),
        BindingKind::Buffer { access: Access::Read, .. } => {
            buffer_type(wgpu::BufferBindingType::Storage { read_only: true }, binding.least_size)
        }
        BindingKind::Sampler { comparison: true } => BindingType::Sampler(SamplerBindingType::Comparison),
        BindingKind::Sampler { .. } if binding.filters => BindingType::Sampler(SamplerBindingType::Filtering),
        BindingKind::Sampler { .. } => BindingType::Sampler(SamplerBindingType::NonFiltering),
        BindingKind::Texture { ty, .. } => {
            let sample_type = match ty.class {
                TextureClass::Color { scalar: Scalar::I32, .. } => TextureSampleType::Sint,
                TextureClass::Color { scalar: Scalar::U32, .. } => TextureSampleType::Uint,
                TextureClass::Color { .. } => TextureSampleType::Float { filterable: binding.filters },
                TextureClass::Depth { .. } => TextureSampleType::Depth,
                _ => return Err(written()),
            };
            BindingType::Texture {
                sample_type,
                view_dimension: view_dimension(ty.dimension),
                multisampled: false,
            }
        }
        _ => return Err(written()),
    };
    Ok(fragment_entry(binding.binding, ty))
}

pub fn refuse(binding: &Binding, problem: &str) -> Error {
    usage(format!("`{}` {problem}", binding.name)).at(binding.location())
}

fn fragment_entry(binding: u32, ty: BindingType) -> wgpu::BindGroupLayoutEntry {
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None }
}

fn buffer_type(ty: wgpu::BufferBindingType, least_size: u32) -> BindingType {
    BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: wgpu::BufferSize::new(least_size.into()),
    }
}

pub fn buffer(device: &wgpu::Device, size: u64, is_uniform: bool) -> wgpu::Buffer {
    let role = if is_uniform { wgpu::BufferUsages::UNIFORM } else { wgpu::BufferUsages::STORAGE };
    let usage = role | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: LABEL, size, usage, mapped_at_creation: false })
}

fn texture(device: &wgpu::Device, queue: &wgpu::Queue, held: &HeldTexture) -> Result<wgpu::TextureView> {
    let extent = |[width, height, depth_or_array_layers]: [u32; 3]| wgpu::Extent3d {
        width,
        height,
        depth_or_array_layers,
    };
    let (dimension, format) = (view_dimension(held.dimension()), held.format()?);
    if device.adapter_info().backend == wgpu::Backend::Gl {
        check_for_opengl(held)?;
    }
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: LABEL,
        size: extent(held.size()),
        mip_level_count: held.level_count(),
        sample_count: 1,
        dimension: dimension.compatible_texture_dimension(),
        format: texture_format(format)?,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    for mip_level in 0..held.level_count() {
        let size @ [width, height, _] = held.level_size(mip_level);
        let (bytes_per_row, rows_per_image) = (Some(width * format.texel_size()), Some(height));
        let level = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image };
        queue.write_texture(level, &held.bytes(mip_level)?, layout, extent(size));
    }
    Ok(texture.create_view(&wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() }))
}

/// There, wgpu 30 guesses a texture's shape from its size, and a wrong guess reads as black.
fn check_for_opengl(held: &HeldTexture) -> Result<()> {
    let [width, height, layers] = held.size();
    let is_mistaken = match held.dimension() {
        Dimension::D2Array => layers == 1 || (width == height && layers.is_multiple_of(6)),
        Dimension::CubeArray => layers == 6,
        _ => false,
    };
    if is_mistaken {
        return Err(usage(format!("on OpenGL, this wgpu takes {layers} layers for another shape: add one")));
    }
    if held.format()? == TexelFormat::Depth16Unorm {
        return Err(usage("on OpenGL, this wgpu cannot fill a depth texture".to_owned()));
    }
    Ok(())
}

fn texture_format(format: TexelFormat) -> Result<TextureFormat> {
    Ok(match format {
        TexelFormat::Rgba8Unorm => TextureFormat::Rgba8Unorm,
        TexelFormat::Rgba8UnormSrgb => TextureFormat::Rgba8UnormSrgb,
        TexelFormat::Rgba16Float => TextureFormat::Rgba16Float,
        TexelFormat::Rgba32Float => TextureFormat::Rgba32Float,
        TexelFormat::Rgba32Uint => TextureFormat::Rgba32Uint,
        TexelFormat::Rgba32Sint => TextureFormat::Rgba32Sint,
        TexelFormat::R32Uint => TextureFormat::R32Uint,
        TexelFormat::R32Sint => TextureFormat::R32Sint,
        TexelFormat::Depth16Unorm => TextureFormat::Depth16Unorm,
        newer => return Err(usage(format!("this version of tsl-egui does not know {newer:?}"))),
    })
}

fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D1 => wgpu::TextureViewDimension::D1,
        Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::CubeArray => wgpu::TextureViewDimension::CubeArray,
    }
}

fn sampler(device: &wgpu::Device, sampler: Sampler, compares: bool) -> wgpu::Sampler {
    let [mag_filter, min_filter] = [sampler.magnify, sampler.minify].map(|filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    });
    let [address_mode_u, address_mode_v, address_mode_w] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        _ => wgpu::AddressMode::ClampToEdge,
    });
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: LABEL,
        address_mode_u,
        address_mode_v,
        address_mode_w,
        mag_filter,
        min_filter,
        mipmap_filter: match sampler.mipmap {
            Filter::Nearest => wgpu::MipmapFilterMode::Nearest,
            Filter::Linear => wgpu::MipmapFilterMode::Linear,
        },
        compare: compares.then_some(match sampler.compare {
            Compare::Never => wgpu::CompareFunction::Never,
            Compare::Less => wgpu::CompareFunction::Less,
            Compare::Equal => wgpu::CompareFunction::Equal,
            Compare::LessEqual => wgpu::CompareFunction::LessEqual,
            Compare::Greater => wgpu::CompareFunction::Greater,
            Compare::NotEqual => wgpu::CompareFunction::NotEqual,
            Compare::GreaterEqual => wgpu::CompareFunction::GreaterEqual,
            Compare::Always => wgpu::CompareFunction::Always,
        }),
        anisotropy_clamp: sampler.anisotropy.into(),
        ..Default::default()
    })
}
