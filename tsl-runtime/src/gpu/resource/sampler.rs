//! wgpu samplers, one for each distinct [`Sampler`].

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use wgpu::{AddressMode, CompareFunction, FilterMode, MipmapFilterMode, SamplerBindingType};

use crate::gpu::LABEL;
use crate::gpu::bind_groups::GroupMember;
use crate::graph::{Compare, Filter, Sampler, TextureData, Wrap, lock};

#[derive(Default)]
pub(in crate::gpu) struct Samplers(Mutex<FxHashMap<(Sampler, SamplerBindingType), wgpu::Sampler>>);

/// How a texture is sampled in one draw.
#[derive(Clone)]
pub(in crate::gpu) struct Sampling {
    pub settings: Sampler,
    pub own: Option<Arc<AppSampler>>,
}

pub(in crate::gpu) struct AppSampler {
    pub raw: wgpu::Sampler,
    pub member: GroupMember,
}

impl Sampling {
    pub fn new(data: &TextureData, settings: Sampler) -> Self {
        Self { settings, own: data.own_sampler.clone().and_then(|own| own.downcast().ok()) }
    }
}

impl Samplers {
    pub fn get(&self, device: &wgpu::Device, sampling: &Sampling, ty: SamplerBindingType) -> wgpu::Sampler {
        if let Some(own) = &sampling.own {
            return own.raw.clone();
        }
        let sampler = sampling.settings.for_binding(ty != SamplerBindingType::NonFiltering);
        lock(&self.0)
            .entry((sampler, ty))
            .or_insert_with(|| device.create_sampler(&describe(sampler, ty)))
            .clone()
    }
}

fn describe(sampler: Sampler, ty: SamplerBindingType) -> wgpu::SamplerDescriptor<'static> {
    let [magnify, minify, mipmap] =
        [sampler.magnify, sampler.minify, sampler.mipmap].map(|filter| filter == Filter::Linear);
    let filter = |linear| if linear { FilterMode::Linear } else { FilterMode::Nearest };
    let [address_mode_u, address_mode_v, address_mode_w] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Clamp => AddressMode::ClampToEdge,
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
    });
    let compare = match sampler.compare {
        Compare::Never => CompareFunction::Never,
        Compare::Less => CompareFunction::Less,
        Compare::Equal => CompareFunction::Equal,
        Compare::LessEqual => CompareFunction::LessEqual,
        Compare::Greater => CompareFunction::Greater,
        Compare::NotEqual => CompareFunction::NotEqual,
        Compare::GreaterEqual => CompareFunction::GreaterEqual,
        Compare::Always => CompareFunction::Always,
    };
    wgpu::SamplerDescriptor {
        label: LABEL,
        address_mode_u,
        address_mode_v,
        address_mode_w,
        mag_filter: filter(magnify),
        min_filter: filter(minify),
        mipmap_filter: if mipmap { MipmapFilterMode::Linear } else { MipmapFilterMode::Nearest },
        compare: (ty == SamplerBindingType::Comparison).then_some(compare),
        anisotropy_clamp: sampler.anisotropy.into(),
        ..Default::default()
    }
}
