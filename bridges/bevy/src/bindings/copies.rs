//! The device's copies of the buffers, textures and samplers that shaders bring from the host.
//!
//! They are found by version, so that what a compute job writes is what a material reads.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use tsl_runtime::Result;
use tsl_runtime::engine::{HeldBuffer, HeldTexture, TexelFormat, Version};
use tsl_runtime::reflect::{BindingKind, TextureClass};
use tsl_runtime::texture::{Compare, Filter, Wrap};

use super::layout::view_dimension;
use crate::failure::{check_limit, usage};

#[derive(Resource, Default)]
pub struct Copies {
    buffers: HashMap<Version, Buffer>,
    /// Each with a view of all its levels, and one of the first for shaders to write.
    textures: HashMap<Version, [Arc<TextureCopy>; 2]>,
    samplers: HashMap<(tsl_runtime::Sampler, bool), Sampler>,
}

pub struct TextureCopy {
    pub texture: Texture,
    pub view: TextureView,
    pub descriptor: TextureViewDescriptor<'static>,
}

pub fn drop_outdated(mut copies: ResMut<Copies>) {
    copies.buffers.retain(|version, _| !version.is_outdated());
    copies.textures.retain(|version, _| !version.is_outdated());
}

impl Copies {
    pub fn buffer(&mut self, held: &HeldBuffer, kind: BindingKind, device: &RenderDevice) -> Result<Buffer> {
        if let Some(buffer) = self.buffers.get(&held.version()) {
            return Ok(buffer.clone());
        }
        check_limit("bytes in a buffer", held.size(), device.limits().max_buffer_size)?;
        let usage =
            if kind == BindingKind::UniformBuffer { BufferUsages::UNIFORM } else { BufferUsages::STORAGE };
        let buffer = device.create_buffer_with_data(&BufferInitDescriptor {
            label: Some("tsl_buffer"),
            contents: &held.bytes()?,
            usage,
        });
        self.buffers.insert(held.version(), buffer.clone());
        Ok(buffer)
    }

    pub fn texture(
        &mut self,
        held: &HeldTexture,
        kind: BindingKind,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) -> Result<Arc<TextureCopy>> {
        let is_written = matches!(kind, BindingKind::Texture { ty, .. } if matches!(ty.class, TextureClass::Storage { .. }));
        let version = held.version();
        if !self.textures.contains_key(&version) {
            let texture = upload(held, device, queue)?;
            let views = [None, Some(1)].map(|mip_level_count| {
                let descriptor = TextureViewDescriptor {
                    dimension: Some(view_dimension(held.dimension())),
                    mip_level_count,
                    ..default()
                };
                Arc::new(TextureCopy {
                    view: texture.create_view(&descriptor),
                    texture: texture.clone(),
                    descriptor,
                })
            });
            self.textures.insert(version.clone(), views);
        }
        Ok(self.textures[&version][usize::from(is_written)].clone())
    }

    pub fn sampler(
        &mut self,
        settings: tsl_runtime::Sampler,
        compares: bool,
        device: &RenderDevice,
    ) -> Sampler {
        let create = || device.create_sampler(&sampler(settings, compares));
        self.samplers.entry((settings, compares)).or_insert_with(create).clone()
    }
}

fn upload(held: &HeldTexture, device: &RenderDevice, queue: &RenderQueue) -> Result<Texture> {
    macro_rules! formats {
        ($($name:ident)*) => {
            match held.format()? {
                $(TexelFormat::$name => TextureFormat::$name,)*
                other => return Err(usage(format!("Bevy has no texture format {other:?}"))),
            }
        };
    }
    let format = formats!(Rgba8Unorm Rgba8UnormSrgb Rgba16Float Rgba32Float Rgba32Uint Rgba32Sint R32Uint R32Sint Depth16Unorm);
    let ([width, height, depth_or_array_layers], limits) = (held.size(), device.limits());
    let dimension = view_dimension(held.dimension()).compatible_texture_dimension();
    let (side, layers) = match dimension {
        TextureDimension::D1 => (limits.max_texture_dimension_1d, 1),
        TextureDimension::D2 => (limits.max_texture_dimension_2d, limits.max_texture_array_layers),
        TextureDimension::D3 => (limits.max_texture_dimension_3d, limits.max_texture_dimension_3d),
    };
    check_limit("texels along a side", width.max(height), side)?;
    check_limit("layers", depth_or_array_layers, layers)?;

    // A compute job may come to write it later.
    let mut usage = TextureUsages::TEXTURE_BINDING;
    if limits.max_storage_textures_per_shader_stage > 0 {
        usage |= format.guaranteed_format_features(device.features()).allowed_usages
            & TextureUsages::STORAGE_BINDING;
    }
    let levels: Vec<_> = (0..held.level_count()).map(|level| held.bytes(level)).collect::<Result<_>>()?;
    let descriptor = TextureDescriptor {
        label: Some("tsl_texture"),
        size: Extent3d { width, height, depth_or_array_layers },
        mip_level_count: held.level_count(),
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    };
    Ok(device.create_texture_with_data(queue, &descriptor, TextureDataOrder::MipMajor, &levels.concat()))
}

fn sampler(settings: tsl_runtime::Sampler, compares: bool) -> SamplerDescriptor<'static> {
    let filter = |filter| if filter == Filter::Linear { FilterMode::Linear } else { FilterMode::Nearest };
    let [address_mode_u, address_mode_v, address_mode_w] = settings.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        _ => AddressMode::ClampToEdge,
    });
    macro_rules! comparisons {
        ($($name:ident)*) => {
            match settings.compare {
                $(Compare::$name => CompareFunction::$name,)*
            }
        };
    }
    SamplerDescriptor {
        label: Some("tsl_sampler"),
        address_mode_u,
        address_mode_v,
        address_mode_w,
        mag_filter: filter(settings.magnify),
        min_filter: filter(settings.minify),
        mipmap_filter: if settings.mipmap == Filter::Linear {
            MipmapFilterMode::Linear
        } else {
            MipmapFilterMode::Nearest
        },
        compare: compares
            .then_some(comparisons!(Never Less Equal LessEqual Greater NotEqual GreaterEqual Always)),
        anisotropy_clamp: settings.anisotropy.into(),
        ..default()
    }
}
