//! A program compiled for a device, shared by all programs of the same structure.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bindings::{Group, is_unfilterable};
use super::{RenderKey, Variants, limits};
use crate::Result;
use crate::gpu::cache::Cache;
use crate::gpu::uniforms::Class;
use crate::gpu::{Gpu, LABEL};
use crate::graph::{Entry, Fingerprint, Param, Program, Resource, ResourceUse, Type, lock};
use crate::shader::Staged;
use crate::wgsl::{self, Interface, Layout, VertexAttribute};

pub(in crate::gpu) type Modules = Cache<ModuleKey, GpuModule>;

/// All that compiling depends on.
#[derive(PartialEq, Eq, Hash)]
pub(in crate::gpu) struct ModuleKey {
    stages: SmallVec<[Fingerprint; 2]>,
    /// For each resource of each stage, its place among [`Linked::handles`]. It tells a uniform
    /// that the stages share from two separate ones.
    places: SmallVec<[u32; 16]>,
    /// The places of the textures that this device can sample only without filtering.
    unfilterable: Vec<usize>,
    workgroup_size: Option<[u32; 3]>,
    first_group: u32,
    in_parts: bool,
    dual_source: bool,
}

/// It names resources by their place among [`Linked::handles`], and so keeps none alive.
pub(in crate::gpu) struct GpuModule {
    /// Where its shaders were written, for wgpu's messages and for frame captures.
    pub(super) label: String,
    pub(super) shader: wgpu::ShaderModule,
    pub(super) layout: wgpu::PipelineLayout,
    /// Those of the stages, in order.
    pub(super) entry_points: Vec<String>,
    pub(super) targets: usize,
    pub workgroup_size: [u32; 3],
    pub uniforms: Option<BlockLayout>,
    pub group: Option<Group>,
    pub inputs: Vec<VertexInput>,
    pub(super) render: Mutex<Cache<RenderKey, Variants>>,
    pub(super) compute: Mutex<Option<wgpu::ComputePipeline>>,
}

pub(in crate::gpu) struct BlockLayout {
    pub group: u32,
    pub size: usize,
    pub class: Class,
    pub members: Vec<BlockMember>,
    /// The offset of the target's size, if the program reads that.
    pub screen_size: Option<usize>,
}

pub(in crate::gpu) struct BlockMember {
    pub handle: usize,
    pub offset: usize,
    pub layout: Layout,
}

/// A vertex buffer slot.
pub(in crate::gpu) struct VertexInput {
    pub name: &'static str,
    pub ty: Type,
    /// The attribute, or none for a parameter.
    pub handle: Option<usize>,
    pub attributes: Vec<VertexAttribute>,
}

/// A module, and the resources of one program for it.
pub(in crate::gpu) struct Linked {
    pub gpu: Gpu,
    pub module: Arc<GpuModule>,
    pub handles: Vec<ResourceUse>,
}

impl Gpu {
    pub(super) fn link(&self, staged: &Staged) -> Result<Arc<Linked>> {
        self.check_usable()?;
        let Staged { program, sources, .. } = staged;
        let roots = || program.entry.roots().map(|(_, function)| function);
        let (mut handles, mut place_of) = (Vec::new(), FxHashMap::default());
        let part = program.part.clone().map(|resource| ResourceUse {
            resource,
            name: "part",
            at: sources[0].at,
            read: true,
            written: false,
        });
        let places = roots().flat_map(|function| &function.resources).chain(&part).map(|used| {
            *place_of.entry(&used.resource).or_insert_with(|| {
                handles.push(used.clone());
                handles.len() as u32 - 1
            })
        });
        let key = ModuleKey {
            stages: roots().map(|function| function.fingerprint).collect(),
            places: places.collect(),
            unfilterable: (0..handles.len())
                .filter(|&place| is_unfilterable(self, &handles[place].resource))
                .collect(),
            workgroup_size: match program.entry {
                Entry::Compute { workgroup_size, .. } => Some(workgroup_size),
                _ => None,
            },
            first_group: program.first_group,
            in_parts: part.is_some(),
            dual_source: program.dual_source,
        };
        // Compiling is slow, so it happens outside the lock.
        let known = lock(&self.0.modules).get(&key, sources);
        let module = match known {
            Some(module) => module,
            None => {
                let module =
                    self.compile(staged, &|resource| place_of[resource] as usize, &key.unfilterable)?;
                lock(&self.0.modules).insert(key, module, sources)
            }
        };
        Ok(Arc::new(Linked { gpu: self.clone(), module, handles }))
    }

    fn compile(
        &self,
        Staged { program, sources, .. }: &Staged,
        place: &dyn Fn(&Resource) -> usize,
        unfilterable: &[usize],
    ) -> Result<GpuModule> {
        let dialect =
            if self.0.backend == wgpu::Backend::Dx12 { wgsl::Dialect::DirectX } else { wgsl::Dialect::Any };
        let wgsl::Module { text, naga, interface, .. } = wgsl::compile(program, dialect)?;
        if let Some(invalid) = interface.invalid_spirv {
            let wgpu::AdapterInfo { backend, driver_info, .. } = self.0.device.adapter_info();
            super::super::failure::check_spirv(invalid, backend, &driver_info)?;
        }
        let used = u32::from(interface.uniforms.is_some()) + u32::from(!interface.bindings.is_empty());
        let groups = program.first_group + used;
        limits::check(&interface, groups, &self.0.limits)?;
        self.check_features(&interface)?;

        // From naga's module wgpu would print other WGSL for the browser, without our directives.
        let source = match self.0.backend {
            wgpu::Backend::BrowserWebGpu => wgpu::ShaderSource::Wgsl(text.into()),
            _ => wgpu::ShaderSource::Naga(Cow::Owned(naga)),
        };
        let label = sources.last().map(|source| source.at.to_string()).unwrap_or_default();
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(&label), source };
        let shader = self.checked(|device| wgsl::with_stack(|| device.create_shader_module(descriptor)))?;

        let uniforms = self.block(&interface, place);
        let group = Group::new(self, &interface.bindings, place, unfilterable, program)?;
        let mut layouts = vec![None; program.first_group as usize];
        layouts.extend(uniforms.iter().map(|block| Some(&block.class.layout)));
        layouts.extend(group.iter().map(|group| Some(&group.layout)));
        let descriptor =
            wgpu::PipelineLayoutDescriptor { label: LABEL, bind_group_layouts: &layouts, immediate_size: 0 };
        let layout = self.checked(|device| device.create_pipeline_layout(&descriptor))?;

        let inputs = inputs(program, &interface, place);
        let Interface { vertex, fragment, compute, .. } = interface;
        let targets = fragment.as_ref().map_or(0, |fragment| fragment.targets.len());
        let workgroup_size = compute.as_ref().map_or([1; 3], |compute| compute.workgroup_size);
        let entry_points = [
            vertex.map(|stage| stage.entry_point),
            fragment.map(|stage| stage.entry_point),
            compute.map(|stage| stage.entry_point),
        ];
        let entry_points = entry_points.into_iter().flatten().collect();
        let (render, compute) = Default::default();
        Ok(GpuModule {
            label,
            shader,
            layout,
            entry_points,
            targets,
            workgroup_size,
            uniforms,
            group,
            inputs,
            render,
            compute,
        })
    }

    fn block(&self, interface: &Interface, place: &dyn Fn(&Resource) -> usize) -> Option<BlockLayout> {
        let block = interface.uniforms.as_ref()?;
        let members = block.members.iter().filter_map(|member| {
            let handle = place(member.resource.as_ref()?);
            Some(BlockMember { handle, offset: member.offset as usize, layout: member.layout.clone() })
        });
        let screen_size = block.members.iter().find(|member| member.resource.is_none());
        Some(BlockLayout {
            group: block.group,
            size: block.size as usize,
            class: self.0.uniforms.class(self, block.size),
            members: members.collect(),
            screen_size: screen_size.map(|member| member.offset as usize),
        })
    }
}

fn inputs(program: &Program, interface: &Interface, place: &dyn Fn(&Resource) -> usize) -> Vec<VertexInput> {
    let (Entry::Render { vertex, .. }, Some(stage)) = (&program.entry, &interface.vertex) else {
        return Vec::new();
    };
    let inputs = stage.buffers.iter().enumerate().map(|(slot, buffer)| VertexInput {
        name: buffer.name,
        ty: match &buffer.resource {
            Some(attribute) => attribute.kind().ty(),
            None => match vertex.params[slot] {
                Param::Value(value) => vertex[value].ty,
                Param::Mut(variable) => vertex[variable].ty,
            },
        },
        handle: buffer.resource.as_ref().map(place),
        attributes: buffer.attributes.clone(),
    });
    inputs.collect()
}
