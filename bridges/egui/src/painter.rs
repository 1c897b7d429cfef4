//! Runs a full-screen program on an engine's own wgpu, from plain data alone.

use std::collections::HashMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use egui_wgpu::wgpu;
use tsl_runtime::engine::{Held, Placement, Platform, Uniforms, Version};
use tsl_runtime::{Compiled, Error, ErrorKind, RenderProgram, Result, Sampler};

use crate::objects::{self, LABEL, Object};

pub struct Painter {
    device: wgpu::Device,
    queue: wgpu::Queue,
    compiled: Compiled,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
    uniforms: Uniforms,
    block: Option<wgpu::Buffer>,
    /// What the handles held last, and whatever else they may hold again.
    objects: HashMap<Key, Object>,
}

/// All that a picture depends on, apart from its size.
#[derive(PartialEq)]
pub struct Inputs {
    uniforms: Vec<u8>,
    /// One for each binding.
    keys: Vec<Key>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Data(Version),
    /// With its binding, which says whether it compares.
    Sampler(Sampler, u32),
}

impl Painter {
    pub fn new(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        program: &RenderProgram,
        format: wgpu::TextureFormat,
    ) -> Result<Self> {
        let has_compute =
            adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
        let platform = match adapter.get_info().backend {
            wgpu::Backend::Gl if has_compute => Platform::OpenGl,
            wgpu::Backend::Gl => Platform::WebGl2,
            _ => Platform::Modern,
        };
        // All in group 0, with the uniform block first.
        let compiled =
            program.clone().placed(&Placement::new().platform(platform).bindings(0, 1)).compile()?;
        let interface = compiled.interface();
        for name in interface.features.iter().map(|feature| feature.name()) {
            if !wgpu::Features::from_name(name).is_some_and(|feature| device.features().contains(feature)) {
                return Err(usage(format!("the shader needs a device with the feature `{name}`")));
            }
        }
        let block = interface.uniforms.iter().map(|block| Ok(objects::block_entry(block)));
        let entries =
            &block.chain(interface.bindings.iter().map(objects::entry)).collect::<Result<Vec<_>>>()?;

        checked(device, || {
            let is_browser = device.adapter_info().backend == wgpu::Backend::BrowserWebGpu;
            let text = if is_browser { compiled.wgsl().into() } else { compiled.wgsl_for_naga() };
            let source = wgpu::ShaderSource::Wgsl(text);
            let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: LABEL, source });
            let layout =
                device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: LABEL, entries });
            let bind_group_layouts = &[Some(&layout)];
            let groups =
                wgpu::PipelineLayoutDescriptor { label: LABEL, bind_group_layouts, immediate_size: 0 };
            let (entry_point, compilation_options) = (None, wgpu::PipelineCompilationOptions::default());
            let targets = &[Some(format.into())];
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: LABEL,
                layout: Some(&device.create_pipeline_layout(&groups)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options, targets }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
            let block =
                interface.uniforms.as_ref().map(|block| objects::buffer(device, block.size.into(), true));
            Ok(Self {
                device: device.clone(),
                queue: queue.clone(),
                compiled: compiled.clone(),
                layout,
                pipeline,
                uniforms: compiled.uniforms(),
                block,
                objects: HashMap::new(),
            })
        })
    }

    /// What the handles hold now, for a target of this size. It uploads what the device does not have yet.
    pub fn inputs(&mut self, size: [u32; 2]) -> Result<Inputs> {
        self.objects.retain(|key, _| !matches!(key, Key::Data(version) if version.is_outdated()));
        let mut keys = Vec::new();
        for binding in &self.compiled.interface().bindings {
            let (held, key) = match binding.held()? {
                Held::Texture(texture) => {
                    let texture = texture.blended();
                    (Held::Texture(texture.clone()), Key::Data(texture.version()))
                }
                Held::Buffer(buffer) => (Held::Buffer(buffer.clone()), Key::Data(buffer.version())),
                Held::Sampler(sampler) => (Held::Sampler(sampler), Key::Sampler(sampler, binding.binding)),
                _ => return Err(objects::refuse(binding, "is another engine's")),
            };
            if !self.objects.contains_key(&key) {
                let made = checked(&self.device, || Object::new(&self.device, &self.queue, binding, &held));
                self.objects.insert(key.clone(), made.map_err(|error| error.at(binding.location()))?);
            }
            keys.push(key);
        }
        Ok(Inputs { uniforms: self.uniforms.set_screen_size(size).bytes()?.to_vec(), keys })
    }

    /// Clears `target`, paints it from the `inputs` that were made last, and submits that.
    pub fn paint(&self, inputs: &Inputs, target: &wgpu::TextureView) -> Result<()> {
        checked(&self.device, || {
            let mut entries = Vec::new();
            if let Some(block) = &self.block {
                self.queue.write_buffer(block, 0, &inputs.uniforms);
                entries.push(wgpu::BindGroupEntry { binding: 0, resource: block.as_entire_binding() });
            }
            for (at, key) in self.compiled.interface().bindings.iter().zip(&inputs.keys) {
                entries.push(wgpu::BindGroupEntry {
                    binding: at.binding,
                    resource: self.objects[key].resource(),
                });
            }
            let descriptor =
                wgpu::BindGroupDescriptor { label: LABEL, layout: &self.layout, entries: &entries };
            let group = self.device.create_bind_group(&descriptor);

            let mut encoder =
                self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: LABEL });
            let ops = wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                store: wgpu::StoreOp::Store,
            };
            let color = wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops,
            };
            let descriptor =
                wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
            let mut pass = encoder.begin_render_pass(&descriptor);
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
            drop(pass);
            self.queue.submit([encoder.finish()]);
            Ok(())
        })
    }
}

/// Runs `job`, with what wgpu would panic over as an error. A browser tells too late, and logs its errors itself.
pub fn checked<T>(device: &wgpu::Device, job: impl FnOnce() -> Result<T>) -> Result<T> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};

    if device.adapter_info().backend == wgpu::Backend::BrowserWebGpu {
        return job();
    }
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let mut result = job();
    for scope in scopes.into_iter().rev() {
        if let Poll::Ready(Some(error)) = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            let words = Vec::from_iter(error.to_string().split_whitespace().map(str::to_owned));
            result =
                result.and(Err(Error::new(ErrorKind::Device, format!("wgpu refused: {}", words.join(" ")))));
        }
    }
    result
}

pub fn usage(message: String) -> Error {
    Error::new(ErrorKind::Usage, message)
}
