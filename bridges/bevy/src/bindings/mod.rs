//! Keeps what a program binds in step with its handles.
//!
//! Handles are read while Bevy extracts a frame, so their values belong to the same frame as its transforms,
//! also when Bevy draws one frame while it updates the next. Bevy's own assets are looked up later, once it has
//! prepared them.

mod copies;
mod layout;

use std::panic::Location;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};
use bevy::render::texture::GpuImage;
use tsl_runtime::engine::{Held, Uniforms};
use tsl_runtime::reflect::{Access, Binding, BindingKind};
use tsl_runtime::{Compiled, Error, Result};

pub use copies::{Copies, drop_outdated};
pub use layout::check_counts;

use crate::external::External;
use crate::failure::{Failures, usage};
use crate::program::{Modules, Program};

/// What it takes to put a program on the device.
#[derive(SystemParam)]
pub struct Uploader<'w> {
    pub device: Res<'w, RenderDevice>,
    pub modules: ResMut<'w, Modules>,
    pub failures: Res<'w, Failures>,
    adapter: Res<'w, RenderAdapterInfo>,
    queue: Res<'w, RenderQueue>,
    copies: ResMut<'w, Copies>,
}

/// What it takes to make a bind group.
#[derive(SystemParam)]
pub struct Resolver<'w> {
    pub device: Res<'w, RenderDevice>,
    pub pipelines: Res<'w, PipelineCache>,
    pub failures: Res<'w, Failures>,
    images: Res<'w, RenderAssets<GpuImage>>,
    buffers: Res<'w, RenderAssets<GpuShaderBuffer>>,
}

/// One use of a program: its uniform block, and what each of its other bindings held in the last frame.
pub struct Bindings {
    pub compiled: Compiled,
    /// The entries of the bindings, in their order, and then that of the block.
    pub layout: BindGroupLayoutDescriptor,
    pub uniforms: Uniforms,
    block: Option<(u32, Buffer)>,
    /// None while a handle holds what cannot be bound.
    sources: Option<Vec<Source>>,
    at: &'static Location<'static>,
    upload_failure: Option<Error>,
    asset_failure: Option<Error>,
}

enum Source {
    Buffer(Buffer),
    Texture(Arc<copies::TextureCopy>),
    Sampler(Sampler),
    Image(Handle<Image>),
    ImageSampler(Handle<Image>),
    ShaderBuffer(Handle<ShaderBuffer>),
    Frame,
}

/// What to bind, by number.
#[derive(PartialEq)]
pub struct Resolved(Vec<(u32, Bound)>);

enum Bound {
    Buffer(Buffer),
    View(TextureView),
    Sampler(Sampler),
}

/// Why there is nothing to bind.
pub enum Unready {
    /// An asset is still on its way.
    Loading,
    /// An error was reported.
    Failed,
}

impl Bindings {
    pub fn new(program: &Program, gpu: &Uploader) -> Result<Self> {
        let compiled = program.on(&gpu.device, &gpu.adapter)?;
        let layout =
            BindGroupLayoutDescriptor::new("tsl", &layout::entries(compiled.interface(), &gpu.device)?);
        let block = compiled.interface().uniforms.as_ref().map(|block| {
            let (size, usage) = (block.size.into(), BufferUsages::UNIFORM | BufferUsages::COPY_DST);
            let descriptor =
                BufferDescriptor { label: Some("tsl_uniforms"), size, usage, mapped_at_creation: false };
            (block.binding, gpu.device.create_buffer(&descriptor))
        });
        let uniforms = compiled.uniforms();
        Ok(Self {
            compiled,
            layout,
            uniforms,
            block,
            sources: None,
            at: program.at,
            upload_failure: None,
            asset_failure: None,
        })
    }

    /// Reads the handles, and uploads what has changed.
    pub fn upload(&mut self, gpu: &mut Uploader) {
        let sources = self.find_sources(gpu);
        self.sources = gpu.failures.unless_repeated(sources, self.at, &mut self.upload_failure);
    }

    fn find_sources(&mut self, gpu: &mut Uploader) -> Result<Vec<Source>> {
        if let Some((_, buffer)) = &self.block
            && self.uniforms.refresh()
        {
            gpu.queue.write_buffer(buffer, 0, self.uniforms.bytes()?);
        }
        let mut sources: Vec<Source> = Vec::new();
        for binding in &self.compiled.interface().bindings {
            let held = binding.held()?;
            let source =
                source(binding, held, sources.last(), gpu).map_err(|error| about(binding, &error))?;
            sources.push(source);
        }
        check_aliases(&self.compiled.interface().bindings, &sources)?;
        Ok(sources)
    }

    /// `frame` is what the camera has drawn, in post-processing.
    pub fn resolve(&mut self, gpu: &Resolver, frame: Option<&TextureView>) -> Result<Resolved, Unready> {
        let sources = self.sources.as_ref().ok_or(Unready::Failed)?;
        let bindings = self.compiled.interface().bindings.iter().zip(&self.layout.entries);
        let found = bindings.zip(sources).map(|((binding, entry), source)| {
            let resource = resource(source, entry, gpu, frame).map_err(|error| about(binding, &error))?;
            Ok(resource.map(|resource| (binding.binding, resource)))
        });
        let found: Result<Option<Vec<_>>> = found.collect();
        let found =
            gpu.failures.unless_repeated(found, self.at, &mut self.asset_failure).ok_or(Unready::Failed)?;
        let mut resources = found.ok_or(Unready::Loading)?;
        resources.extend(self.block.clone().map(|(number, buffer)| (number, Bound::Buffer(buffer))));
        Ok(Resolved(resources))
    }

    pub fn bind_group(&self, resolved: &Resolved, gpu: &Resolver) -> BindGroup {
        let resources = Vec::from_iter(resolved.resources());
        let entries = resources.iter().map(|(binding, resource)| BindGroupEntry {
            binding: *binding,
            resource: resource.get_binding(),
        });
        gpu.device.create_bind_group(
            "tsl",
            &gpu.pipelines.get_bind_group_layout(&self.layout),
            &Vec::from_iter(entries),
        )
    }
}

fn about(binding: &Binding, error: &Error) -> Error {
    let name = binding.name.strip_prefix(crate::material::PREFIX).unwrap_or(&binding.name);
    Error::new(error.kind(), format!("`{name}`: {}", error.message())).at(binding.location())
}

/// wgpu refuses a group that has something both to read and to write.
fn check_aliases(bindings: &[Binding], sources: &[Source]) -> Result<()> {
    let writes = |binding: &Binding| matches!(binding.kind, BindingKind::Buffer { access, .. } | BindingKind::Texture { access, .. } if access != Access::Read);
    let all = || bindings.iter().zip(sources);
    for (written, target) in all().filter(|(binding, _)| writes(binding)) {
        let is_target = |source: &Source| match (source, target) {
            (Source::Buffer(one), Source::Buffer(other)) => one.id() == other.id(),
            (Source::Texture(one), Source::Texture(other)) => one.texture.id() == other.texture.id(),
            (Source::Image(one), Source::Image(other)) => one == other,
            (Source::ShaderBuffer(one), Source::ShaderBuffer(other)) => one == other,
            _ => false,
        };
        if let Some((other, _)) =
            all().find(|(binding, source)| binding.binding != written.binding && is_target(source))
        {
            return Err(about(
                other,
                &usage(format!("it points at what the shader writes through `{}`", written.name)),
            ));
        }
    }
    Ok(())
}

/// A sampler comes right after its texture, which is then the `previous` source.
fn source(binding: &Binding, held: Held, previous: Option<&Source>, gpu: &mut Uploader) -> Result<Source> {
    let Uploader { device, queue, copies, .. } = gpu;
    let compares = binding.kind == BindingKind::Sampler { comparison: true };
    Ok(match held {
        Held::Buffer(buffer) => Source::Buffer(copies.buffer(&buffer, binding.kind, device)?),
        Held::Texture(texture) => Source::Texture(copies.texture(&texture, binding.kind, device, queue)?),
        Held::Sampler(tsl_runtime::Sampler::LINEAR)
            if let Some(Source::Image(image)) = previous
                && binding.filters
                && !compares =>
        {
            Source::ImageSampler(image.clone())
        }
        Held::Sampler(sampler) => Source::Sampler(copies.sampler(sampler, compares, device)),
        Held::External(ref payload) if let Some(external) = payload.downcast_ref::<External>() => {
            match external {
                External::Image(image) => Source::Image(image.clone()),
                External::Buffer(buffer) => Source::ShaderBuffer(buffer.clone()),
                External::Frame => Source::Frame,
            }
        }
        _ => return Err(usage("it points at something of another engine")),
    })
}

/// None while Bevy has not prepared the asset.
fn resource(
    source: &Source,
    entry: &BindGroupLayoutEntry,
    gpu: &Resolver,
    frame: Option<&TextureView>,
) -> Result<Option<Bound>> {
    let view = |view: &TextureView| Bound::View(view.clone());
    let sampler = |sampler: &Sampler| Bound::Sampler(sampler.clone());
    let buffer = |buffer: &Buffer| {
        layout::check_buffer(entry, buffer, &gpu.device).map(|()| Bound::Buffer(buffer.clone()))
    };
    Ok(match source {
        Source::Buffer(ours) => Some(buffer(ours)?),
        Source::ShaderBuffer(id) => gpu.buffers.get(id).map(|theirs| buffer(&theirs.buffer)).transpose()?,
        Source::Texture(ours) => {
            layout::check_texture(entry, &ours.texture, &ours.descriptor, &gpu.device)?;
            Some(view(&ours.view))
        }
        Source::Image(id) => {
            let Some(image) = gpu.images.get(id) else { return Ok(None) };
            let descriptor = image.texture_view_descriptor.clone().unwrap_or_default();
            layout::check_texture(entry, &image.texture, &descriptor, &gpu.device)?;
            Some(view(&image.texture_view))
        }
        Source::Sampler(ours) => Some(sampler(ours)),
        Source::ImageSampler(id) => gpu.images.get(id).map(|image| sampler(&image.sampler)),
        Source::Frame => {
            Some(view(frame.ok_or_else(|| usage("only a `PostProcess` can read a camera's frame"))?))
        }
    })
}

impl Resolved {
    pub fn resources(&self) -> impl Iterator<Item = (u32, OwnedBindingResource)> {
        // Only bindless materials look at the shape of a view or the type of a sampler.
        let owned = |bound: &Bound| match bound {
            Bound::Buffer(buffer) => OwnedBindingResource::Buffer(buffer.clone()),
            Bound::View(view) => OwnedBindingResource::TextureView(TextureViewDimension::D2, view.clone()),
            Bound::Sampler(sampler) => {
                OwnedBindingResource::Sampler(SamplerBindingType::Filtering, sampler.clone())
            }
        };
        self.0.iter().map(move |(number, bound)| (*number, owned(bound)))
    }
}

impl PartialEq for Bound {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Buffer(ours), Self::Buffer(theirs)) => ours.id() == theirs.id(),
            (Self::View(ours), Self::View(theirs)) => ours.id() == theirs.id(),
            (Self::Sampler(ours), Self::Sampler(theirs)) => ours.id() == theirs.id(),
            _ => false,
        }
    }
}
