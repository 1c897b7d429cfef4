//! The bind group of a program's buffers, textures and samplers.

use std::cell::LazyCell;
use std::sync::Arc;

use smallvec::SmallVec;
use wgpu::{
    BindingResource, BindingType, SamplerBindingType, ShaderStages, TextureSampleType, TextureUsages,
};

use crate::Result;
use crate::gpu::bind_groups::{BindGroupKey, GroupMember};
use crate::gpu::failure::usage;
use crate::gpu::resource::{
    DeviceBuffer, DeviceTexture, Intent, OnDevice, check_usage, is_nearest, storage_format, view_dimension,
};
use crate::gpu::{Gpu, LABEL};
use crate::graph::{Contents, Program, Resource, Sampler, Scalar, TextureClass, TextureType, read_exactly};
use crate::wgsl::{Access, Binding, BindingKind};

pub(in crate::gpu) struct Group {
    pub index: u32,
    pub layout: wgpu::BindGroupLayout,
    pub slots: Vec<BindingSlot>,
    member: GroupMember,
}

/// A buffer, or a texture with its samplers.
pub(in crate::gpu) struct BindingSlot {
    pub handle: usize,
    pub access: Access,
    pub ty: BindingType,
    binding: u32,
    /// Whether the program does nothing to its texels but sample them.
    only_samples: bool,
    /// Whether the program asks for its length.
    is_measured: bool,
    samplers: SmallVec<[(u32, SamplerBindingType); 2]>,
}

/// What a [`BindingSlot`] holds for one draw.
#[derive(Clone)]
pub(in crate::gpu) enum Bound {
    Buffer(Arc<OnDevice<DeviceBuffer>>),
    Texture(Arc<OnDevice<DeviceTexture>>, Sampler),
}

/// Whether a handle samples, without filtering, 32-bit floats that this device cannot filter. That
/// takes a layout of its own.
pub(super) fn is_unfilterable(gpu: &Gpu, resource: &Resource) -> bool {
    !gpu.0.features.contains(wgpu::Features::FLOAT32_FILTERABLE)
        && matches!(&*resource.contents(), Contents::Texture(data, sampler)
            if is_nearest(*sampler) && data.storage_format.is_some_and(|name| name.ends_with("32float")))
}

impl Group {
    pub(super) fn new(
        gpu: &Gpu,
        bindings: &[Binding],
        place: &dyn Fn(&Resource) -> usize,
        unfilterable: &[usize],
        program: &Program,
    ) -> Result<Option<Self>> {
        let Some(first) = bindings.first() else { return Ok(None) };
        let exact = LazyCell::new(|| read_exactly(program.entry.roots().map(|(_, function)| &**function)));
        let (mut entries, mut slots) = (Vec::new(), Vec::<BindingSlot>::new());
        for &Binding { binding, visibility, kind, least_size, measured, ref resource, .. } in bindings {
            let handle = place(resource);
            let only_samples =
                matches!(kind, BindingKind::Texture { sampled: true, .. }) && !exact.contains(resource);
            let mut add = |access, ty| {
                slots.push(BindingSlot {
                    handle,
                    access,
                    ty,
                    binding,
                    only_samples,
                    is_measured: measured,
                    samplers: SmallVec::new(),
                });
                ty
            };
            let ty = match kind {
                BindingKind::Buffer { access, .. } => add(access, buffer_type(access, least_size)),
                BindingKind::Texture { ty, access, sampled } => {
                    add(access, texture_type(ty, access, sampled && !unfilterable.contains(&handle)))
                }
                BindingKind::Sampler { comparison } => {
                    let texture = slots.last_mut().expect("a sampler follows its texture");
                    let ty = match texture.ty {
                        _ if comparison => SamplerBindingType::Comparison,
                        ty if filters(ty) => SamplerBindingType::Filtering,
                        _ => SamplerBindingType::NonFiltering,
                    };
                    texture.samplers.push((binding, ty));
                    BindingType::Sampler(ty)
                }
            };
            let mut stages = ShaderStages::NONE;
            stages.set(ShaderStages::VERTEX, visibility.vertex);
            stages.set(ShaderStages::FRAGMENT, visibility.fragment);
            stages.set(ShaderStages::COMPUTE, visibility.compute);
            entries.push(wgpu::BindGroupLayoutEntry { binding, visibility: stages, ty, count: None });
        }
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: LABEL, entries: &entries };
        let layout = gpu.checked(|device| device.create_bind_group_layout(&descriptor))?;
        Ok(Some(Self { index: first.group, layout, slots, member: GroupMember::new() }))
    }

    /// The bind group with `bound` in its slots.
    pub fn with(&self, gpu: &Gpu, bound: &[Bound]) -> Result<wgpu::BindGroup> {
        let members = || bound.iter().map(Bound::member).chain([&self.member]);
        let samplers = bound.iter().zip(&self.slots).filter_map(|(bound, slot)| match bound {
            Bound::Texture(_, sampler) if !slot.samplers.is_empty() => Some(*sampler),
            _ => None,
        });
        let key = BindGroupKey {
            members: members().map(|member| member.id).collect(),
            samplers: samplers.collect(),
        };
        gpu.0.bind_groups.get_or_create(&key, members(), || self.create(gpu, bound))
    }

    fn create(&self, gpu: &Gpu, bound: &[Bound]) -> Result<wgpu::BindGroup> {
        let (mut resources, mut samplers) = (Vec::new(), Vec::new());
        for (slot, bound) in self.slots.iter().zip(bound) {
            let resource = match bound {
                Bound::Buffer(copy) => BindingResource::Buffer(wgpu::BufferBinding {
                    buffer: &copy.raw.buffer,
                    offset: copy.raw.range.start,
                    size: wgpu::BufferSize::new(copy.raw.size()),
                }),
                Bound::Texture(copy, sampler) => {
                    let get = |&(binding, ty)| (binding, gpu.0.samplers.get(&gpu.0.device, *sampler, ty));
                    samplers.extend(slot.samplers.iter().map(get));
                    let stored = matches!(slot.ty, BindingType::StorageTexture { .. });
                    BindingResource::TextureView(if stored { &copy.raw.written } else { &copy.raw.sampled })
                }
            };
            resources.push((slot.binding, resource));
        }
        resources
            .extend(samplers.iter().map(|(binding, sampler)| (*binding, BindingResource::Sampler(sampler))));
        let entries: Vec<_> = resources
            .into_iter()
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        gpu.create_bind_group(&self.layout, &entries)
    }
}

impl BindingSlot {
    /// What `resource` points at now, if it fits here, for a draw that `blends_by_alpha` or not.
    pub fn resolve(&self, gpu: &Gpu, resource: &Resource, blends_by_alpha: bool) -> Result<Bound> {
        let intent = if self.access == Access::Read { Intent::Read } else { Intent::Write };
        if let BindingType::Buffer { .. } = self.ty {
            let copy = gpu.buffer(resource, intent)?;
            if self.is_measured {
                copy.raw.check_length()?;
            }
            return copy.raw.check_storage(&gpu.0.limits).map(|()| Bound::Buffer(copy));
        }
        let (copy, sampler) =
            gpu.texture_for(resource, intent, self.only_samples.then_some(blends_by_alpha))?;
        let (usages, format) = (copy.raw.texture.usage(), copy.raw.texture.format());
        match self.ty {
            BindingType::StorageTexture { format: stored, .. } if stored != format => {
                return Err(usage(format!("the shader stores {stored:?}, but it is {format:?}")));
            }
            _ if self.access == Access::Atomic => {
                check_usage(usages, TextureUsages::STORAGE_BINDING | TextureUsages::STORAGE_ATOMIC)?
            }
            BindingType::StorageTexture { .. } => check_usage(usages, TextureUsages::STORAGE_BINDING)?,
            _ => check_usage(usages, TextureUsages::TEXTURE_BINDING)?,
        }
        let blends = filters(self.ty) || !(is_nearest(sampler) || self.samplers.is_empty());
        match format.sample_type(None, Some(gpu.0.features)) {
            Some(TextureSampleType::Float { filterable: false }) if blends => Err(usage(format!(
                "a device without FLOAT32_FILTERABLE cannot filter {format:?}: `load` it, or give it `Sampler::NEAREST` before making the pipeline"
            ))),
            Some(TextureSampleType::Float { .. }) if blends && !filters(self.ty) => {
                Err(usage("the pipeline was made for a texture that cannot be filtered: make it again"))
            }
            _ => Ok(Bound::Texture(copy, sampler)),
        }
    }
}

impl Bound {
    #[inline]
    pub fn is_outdated(&self) -> bool {
        match self {
            Self::Buffer(copy) => copy.is_outdated(),
            Self::Texture(copy, _) => copy.is_outdated(),
        }
    }

    pub fn member(&self) -> &GroupMember {
        match self {
            Self::Buffer(copy) => &copy.member,
            Self::Texture(copy, _) => &copy.member,
        }
    }
}

fn filters(ty: BindingType) -> bool {
    matches!(ty, BindingType::Texture { sample_type: TextureSampleType::Float { filterable: true }, .. })
}

fn buffer_type(access: Access, least_size: u32) -> BindingType {
    BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only: access == Access::Read },
        has_dynamic_offset: false,
        min_binding_size: wgpu::BufferSize::new(least_size.into()),
    }
}

fn texture_type(ty: TextureType, access: Access, filterable: bool) -> BindingType {
    let view_dimension = view_dimension(ty.dimension);
    let (sample_type, multisampled) = match ty.class {
        TextureClass::Color { scalar: Scalar::F32, multisampled } => {
            (TextureSampleType::Float { filterable }, multisampled)
        }
        TextureClass::Color { scalar: Scalar::I32, multisampled } => (TextureSampleType::Sint, multisampled),
        TextureClass::Color { multisampled, .. } => (TextureSampleType::Uint, multisampled),
        TextureClass::Depth { multisampled } => (TextureSampleType::Depth, multisampled),
        TextureClass::Storage { format, .. } => {
            let access = match access {
                Access::Read => wgpu::StorageTextureAccess::ReadOnly,
                Access::Write => wgpu::StorageTextureAccess::WriteOnly,
                Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
                Access::Atomic => wgpu::StorageTextureAccess::Atomic,
            };
            let format = storage_format(format).expect("the name is from the same table");
            return BindingType::StorageTexture { access, format, view_dimension };
        }
    };
    BindingType::Texture { sample_type, view_dimension, multisampled }
}
