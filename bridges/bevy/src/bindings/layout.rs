//! Reflection as wgpu's layouts, and whether a resource fits one. A misfit that reached wgpu would end the app.

use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;
use tsl_runtime::Result;
use tsl_runtime::reflect::{
    Access, Binding, BindingKind, Dimension, Interface, Scalar, TextureClass, Visibility,
};

use crate::external::wgsl_name;
use crate::failure::{check_limit, usage};

const STORAGE_FORMATS: [TextureFormat; 17] = {
    use TextureFormat::*;
    [
        Rgba8Unorm,
        Rgba8Snorm,
        Rgba8Uint,
        Rgba8Sint,
        Bgra8Unorm,
        Rgba16Uint,
        Rgba16Sint,
        Rgba16Float,
        R32Uint,
        R32Sint,
        R32Float,
        Rg32Uint,
        Rg32Sint,
        Rg32Float,
        Rgba32Uint,
        Rgba32Sint,
        Rgba32Float,
    ]
};

/// Those of the bindings in their order, and then that of the uniform block.
pub fn entries(interface: &Interface, device: &RenderDevice) -> Result<Vec<BindGroupLayoutEntry>> {
    let entry = |binding, visibility, ty| BindGroupLayoutEntry {
        binding,
        visibility: stages(visibility),
        ty,
        count: None,
    };
    let bindings = interface
        .bindings
        .iter()
        .map(|binding| Ok(entry(binding.binding, binding.visibility, binding_type(binding)?)));
    let mut entries: Vec<_> = bindings.collect::<Result<_>>()?;
    let limits = device.limits();
    if let Some(block) = &interface.uniforms {
        check_limit("bytes of uniforms", block.size, limits.max_uniform_buffer_binding_size)?;
        entries.push(entry(block.binding, block.visibility, buffer(BufferBindingType::Uniform, block.size)));
    }
    check_counts(&entries, &limits)?;
    Ok(entries)
}

/// `entries` are all that one pipeline binds, or a part of that.
pub fn check_counts<'a>(
    entries: impl IntoIterator<Item = &'a BindGroupLayoutEntry> + Clone,
    limits: &WgpuLimits,
) -> Result<()> {
    use BindingType::*;
    type Test = fn(&BindingType) -> bool;
    let kinds: [(_, Test, _); 5] = [
        (
            "storage buffers",
            |ty| matches!(ty, Buffer { ty: BufferBindingType::Storage { .. }, .. }),
            limits.max_storage_buffers_per_shader_stage,
        ),
        (
            "uniform buffers",
            |ty| matches!(ty, Buffer { ty: BufferBindingType::Uniform, .. }),
            limits.max_uniform_buffers_per_shader_stage,
        ),
        ("textures", |ty| matches!(ty, Texture { .. }), limits.max_sampled_textures_per_shader_stage),
        (
            "storage textures",
            |ty| matches!(ty, StorageTexture { .. }),
            limits.max_storage_textures_per_shader_stage,
        ),
        ("samplers", |ty| matches!(ty, Sampler(_)), limits.max_samplers_per_shader_stage),
    ];
    for stage in [ShaderStages::VERTEX, ShaderStages::FRAGMENT, ShaderStages::COMPUTE] {
        for (what, is_one, most) in kinds {
            // Arrays of bindings have limits of their own.
            let seen = entries
                .clone()
                .into_iter()
                .filter(|entry| entry.visibility.contains(stage) && entry.count.is_none());
            check_limit(
                &format!("{what} in one stage"),
                seen.filter(|entry| is_one(&entry.ty)).count() as u64,
                most,
            )?;
        }
    }
    Ok(())
}

fn stages(Visibility { vertex, fragment, compute, .. }: Visibility) -> ShaderStages {
    let all = [
        (vertex, ShaderStages::VERTEX),
        (fragment, ShaderStages::FRAGMENT),
        (compute, ShaderStages::COMPUTE),
    ];
    all.into_iter().filter_map(|(is_used, stage)| is_used.then_some(stage)).collect()
}

fn buffer(ty: BufferBindingType, least_size: u32) -> BindingType {
    BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: BufferSize::new(least_size.into()),
    }
}

fn binding_type(binding: &Binding) -> Result<BindingType> {
    let unknown =
        || usage(format!("Bevy cannot bind `{}`, a {:?}", binding.name, binding.kind)).at(binding.location());
    let (ty, access) = match binding.kind {
        BindingKind::Texture { ty, access, .. } => (ty, access),
        BindingKind::Buffer { access, .. } => {
            return Ok(buffer(
                BufferBindingType::Storage { read_only: access == Access::Read },
                binding.least_size,
            ));
        }
        BindingKind::UniformBuffer => return Ok(buffer(BufferBindingType::Uniform, binding.least_size)),
        BindingKind::Sampler { comparison } => {
            return Ok(BindingType::Sampler(match (comparison, binding.filters) {
                (true, _) => SamplerBindingType::Comparison,
                (false, true) => SamplerBindingType::Filtering,
                (false, false) => SamplerBindingType::NonFiltering,
            }));
        }
        _ => return Err(unknown()),
    };
    let view_dimension = view_dimension(ty.dimension);
    let (sample_type, multisampled) = match ty.class {
        TextureClass::Color { scalar: Scalar::U32, multisampled } => (TextureSampleType::Uint, multisampled),
        TextureClass::Color { scalar: Scalar::I32, multisampled } => (TextureSampleType::Sint, multisampled),
        TextureClass::Color { multisampled, .. } => {
            (TextureSampleType::Float { filterable: binding.filters }, multisampled)
        }
        TextureClass::Depth { multisampled } => (TextureSampleType::Depth, multisampled),
        TextureClass::Storage { format, .. } => {
            let format =
                STORAGE_FORMATS.into_iter().find(|&known| wgsl_name(known) == format).ok_or_else(unknown)?;
            let access = match access {
                Access::Read => StorageTextureAccess::ReadOnly,
                Access::Write => StorageTextureAccess::WriteOnly,
                Access::Atomic => StorageTextureAccess::Atomic,
                _ => StorageTextureAccess::ReadWrite,
            };
            return Ok(BindingType::StorageTexture { access, format, view_dimension });
        }
        _ => return Err(unknown()),
    };
    Ok(BindingType::Texture { sample_type, view_dimension, multisampled })
}

pub fn view_dimension(dimension: Dimension) -> TextureViewDimension {
    match dimension {
        Dimension::D1 => TextureViewDimension::D1,
        Dimension::D2 => TextureViewDimension::D2,
        Dimension::D2Array => TextureViewDimension::D2Array,
        Dimension::D3 => TextureViewDimension::D3,
        Dimension::Cube => TextureViewDimension::Cube,
        Dimension::CubeArray => TextureViewDimension::CubeArray,
    }
}

pub fn check_buffer(entry: &BindGroupLayoutEntry, buffer: &Buffer, device: &RenderDevice) -> Result<()> {
    let BindingType::Buffer { ty, min_binding_size, .. } = entry.ty else {
        return Err(usage("it is not a buffer"));
    };
    let (needed, most) = match ty {
        BufferBindingType::Uniform => {
            (BufferUsages::UNIFORM, device.limits().max_uniform_buffer_binding_size)
        }
        BufferBindingType::Storage { .. } => {
            (BufferUsages::STORAGE, device.limits().max_storage_buffer_binding_size)
        }
    };
    let (size, least) = (buffer.size(), min_binding_size.map_or(0, u64::from));
    if !buffer.usage().contains(needed) {
        return Err(usage(format!("the buffer lacks {needed:?}")));
    } else if size < least || size % 4 != 0 {
        return Err(usage(format!("the buffer has {size} bytes, and needs a multiple of 4 from {least} up")));
    }
    check_limit("bytes in a buffer", size, most)
}

pub fn check_texture(
    entry: &BindGroupLayoutEntry,
    texture: &Texture,
    view: &TextureViewDescriptor,
    device: &RenderDevice,
) -> Result<()> {
    let format = view.format.unwrap_or(texture.format());
    let dimension = view.dimension.unwrap_or(match texture.dimension() {
        TextureDimension::D1 => TextureViewDimension::D1,
        TextureDimension::D2 if texture.depth_or_array_layers() == 1 => TextureViewDimension::D2,
        TextureDimension::D2 => TextureViewDimension::D2Array,
        TextureDimension::D3 => TextureViewDimension::D3,
    });
    let (needed, shape) = match entry.ty {
        BindingType::Texture { sample_type, view_dimension, multisampled } => {
            use TextureSampleType::{Depth, Float};
            let given = format.sample_type(Some(view.aspect), Some(device.features()));
            let fits = given == Some(sample_type)
                || (sample_type == Float { filterable: false }
                    && matches!(given, Some(Float { .. } | Depth)));
            if !fits || multisampled != (texture.sample_count() > 1) {
                let samples = texture.sample_count();
                return Err(usage(format!(
                    "the shader takes {sample_type:?} texels, not {format:?} with a sample count of {samples}"
                )));
            }
            (TextureUsages::TEXTURE_BINDING, view_dimension)
        }
        BindingType::StorageTexture { format: stored, view_dimension, .. } => {
            let levels = view.mip_level_count.unwrap_or(texture.mip_level_count() - view.base_mip_level);
            if stored != format || levels != 1 {
                return Err(usage(format!(
                    "the shader stores to one level of {stored:?}, not to {levels} of {format:?}"
                )));
            }
            (TextureUsages::STORAGE_BINDING, view_dimension)
        }
        _ => return Err(usage("it is not a texture")),
    };
    if shape != dimension {
        return Err(usage(format!("the shader takes a {shape:?} texture, and the image is {dimension:?}")));
    } else if !texture.usage().contains(needed) {
        return Err(usage(format!("the image lacks {needed:?}")));
    }
    Ok(())
}
