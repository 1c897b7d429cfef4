//! wgpu samplers, one for each distinct [`Sampler`].

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use wgpu::{AddressMode, CompareFunction, FilterMode, MipmapFilterMode, SamplerBindingType};

use crate::gpu::LABEL;
use crate::graph::{Compare, Filter, Sampler, Wrap, lock};

#[derive(Default)]
pub(in crate::gpu) struct Samplers(Mutex<FxHashMap<(Sampler, SamplerBindingType), wgpu::Sampler>>);

impl Samplers {
    pub fn get(&self, device: &wgpu::Device, sampler: Sampler, ty: SamplerBindingType) -> wgpu::Sampler {
        lock(&self.0)
            .entry((sampler, ty))
            .or_insert_with(|| device.create_sampler(&describe(sampler, ty)))
            .clone()
    }
}

pub(in crate::gpu) fn is_nearest(sampler: Sampler) -> bool {
    [sampler.magnify, sampler.minify, sampler.mipmap] == [Filter::Nearest; 3]
}

fn describe(sampler: Sampler, ty: SamplerBindingType) -> wgpu::SamplerDescriptor<'static> {
    let [magnify, minify, mipmap] = [sampler.magnify, sampler.minify, sampler.mipmap]
        .map(|filter| filter == Filter::Linear && ty != SamplerBindingType::NonFiltering);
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
        anisotropy_clamp: if magnify && minify && mipmap {
            sampler.anisotropy.clamp(1, 16).into()
        } else {
            1
        },
        ..Default::default()
    }
}
