//! Someone else's engine. It has a wgpu device, and of this crate nothing but the plain data.

use std::collections::{BTreeMap, HashMap};

use tsl_runtime::engine::{Held, HeldBuffer, HeldTexture, TexelFormat, Uniforms, Version};
use tsl_runtime::glam::Vec4;
use tsl_runtime::reflect::*;
use tsl_runtime::texture::{Filter, Wrap};
use tsl_runtime::{Compiled, Result, Sampler, wgpu};
use wgpu::util::DeviceExt;
use wgpu::{BindingType, BufferUsages, TextureFormat, TextureUsages};

pub struct Stranger {
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    buffers: HashMap<Version, wgpu::Buffer>,
    textures: HashMap<Version, wgpu::Texture>,
    /// The engine's own, by group and binding.
    pub own: HashMap<(u32, u32), Object>,
    pub uploads: usize,
}

#[derive(Clone)]
pub enum Object {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// One draw of triangles.
pub struct Job<'a> {
    pub compiled: &'a Compiled,
    pub uniforms: Uniforms,
    /// By slot.
    pub vertices: Vec<Vec<u8>>,
    pub indices: Vec<u32>,
    pub instances: u32,
    pub cull: Option<wgpu::Face>,
    pub viewport: Option<[u32; 4]>,
}

struct Bound {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    groups: Vec<(u32, wgpu::BindGroup)>,
}

impl<'a> Job<'a> {
    pub fn fullscreen(compiled: &'a Compiled) -> Self {
        let (uniforms, indices) = (compiled.uniforms(), vec![0, 1, 2]);
        Self { compiled, uniforms, vertices: Vec::new(), indices, instances: 1, cull: None, viewport: None }
    }
}

impl Stranger {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (buffers, textures, own) = Default::default();
        Self { device: device.clone(), queue: queue.clone(), buffers, textures, own, uploads: 0 }
    }

    pub fn filled(&self, contents: &[u8]) -> wgpu::Buffer {
        let roles =
            BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::VERTEX | BufferUsages::INDEX;
        let usage = roles | BufferUsages::COPY_SRC;
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    pub fn blank(&self, [width, height]: [u32; 2], format: TextureFormat) -> wgpu::TextureView {
        let usage =
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        self.texture([width, height, 1], 1, Dimension::D2, format, usage).create_view(&Default::default())
    }

    pub fn dispatch(&mut self, compiled: &Compiled, workgroups: u32) -> Result<()> {
        let mut uniforms = compiled.uniforms();
        let Bound { module, layout, groups } = self.bind(compiled, &mut uniforms)?;
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: compiled.interface().compute.as_ref().map(|stage| &*stage.entry_point),
            compilation_options: Default::default(),
            cache: None,
        });
        self.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            groups.iter().for_each(|(index, group)| pass.set_bind_group(*index, group, &[]));
            if compiled.interface().immediates.is_some() {
                pass.set_immediates(0, uniforms.immediate_bytes());
            }
            pass.dispatch_workgroups(workgroups, 1, 1);
        });
        Ok(())
    }

    /// The pixels that `jobs` leave in a float target, with a depth test.
    pub fn render(&mut self, size: [u32; 2], jobs: Vec<Job<'_>>) -> Result<Vec<Vec4>> {
        let color = self.blank(size, crate::gpu::float());
        self.draw(Some(&color), &self.blank(size, TextureFormat::Depth32Float), jobs)?;
        Ok(self.read_pixels(color.texture()))
    }

    /// Those of a texture of four floats, of 16 or 32 bits.
    pub fn read_pixels(&self, texture: &wgpu::Texture) -> Vec<Vec4> {
        let bytes = self.read_texels(texture);
        if texture.format() == TextureFormat::Rgba32Float {
            return bytemuck::pod_collect_to_vec(&bytes);
        }
        let halves: Vec<[tsl_runtime::features::f16; 4]> = bytemuck::pod_collect_to_vec(&bytes);
        halves.into_iter().map(|four| Vec4::from(four.map(f32::from))).collect()
    }

    pub fn draw(
        &mut self,
        color: Option<&wgpu::TextureView>,
        depth: &wgpu::TextureView,
        jobs: Vec<Job<'_>>,
    ) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let attach = |view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })
        };
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(color.map(attach)),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        for mut job in jobs {
            job.uniforms.set_screen_size([depth.texture().width(), depth.texture().height()]);
            let bound = self.bind(job.compiled, &mut job.uniforms)?;
            pass.set_pipeline(&self.render_pipeline(&job, &bound, color.map(|view| view.texture().format())));
            bound.groups.iter().for_each(|(index, group)| pass.set_bind_group(*index, group, &[]));
            if job.compiled.interface().immediates.is_some() {
                pass.set_immediates(0, job.uniforms.immediate_bytes());
            }
            for (slot, bytes) in (0..).zip(&job.vertices) {
                pass.set_vertex_buffer(slot, self.filled(bytes).slice(..));
            }
            pass.set_index_buffer(
                self.filled(bytemuck::cast_slice(&job.indices)).slice(..),
                wgpu::IndexFormat::Uint32,
            );
            if let Some([x, y, width, height]) = job.viewport.map(|viewport| viewport.map(|side| side as f32))
            {
                pass.set_viewport(x, y, width, height, 0.0, 1.0);
            }
            pass.draw_indexed(0..job.indices.len() as u32, 0, 0..job.instances);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Gives the host what shaders have written behind `binding`.
    pub fn read_back(&mut self, binding: &Binding) -> Result<()> {
        match binding.held()? {
            Held::Buffer(held) => {
                let buffer = self.buffers[&held.version()].clone();
                let bytes = self
                    .read(held.size(), |encoder, to| encoder.copy_buffer_to_buffer(&buffer, 0, to, 0, None));
                self.buffers.insert(held.set_bytes(&bytes)?, buffer);
            }
            Held::Texture(held) => {
                let texture = self.textures[&held.version()].clone();
                self.textures.insert(held.set_bytes(0, &self.read_texels(&texture))?, texture);
            }
            other => panic!("{other:?} cannot be written"),
        }
        Ok(())
    }

    /// Drops the copies that nothing can ask for again, and counts the rest.
    pub fn sweep(&mut self) -> usize {
        self.buffers.retain(|version, _| !version.is_outdated());
        self.textures.retain(|version, _| !version.is_outdated());
        self.buffers.len() + self.textures.len()
    }

    pub fn read_texels(&self, texture: &wgpu::Texture) -> Vec<u8> {
        let row = texture.width() * texture.format().block_copy_size(None).unwrap();
        let padded = row.next_multiple_of(256);
        let bytes = self.read((padded * texture.height()).into(), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded), ..Default::default() };
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        });
        bytes.chunks(padded as usize).flat_map(|bytes| &bytes[..row as usize]).copied().collect()
    }

    fn read(&self, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Vec<u8> {
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let staging = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        self.submit(|encoder| copy(encoder, &staging));
        let (sender, receiver) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        receiver.recv().unwrap().unwrap();
        staging.get_mapped_range(..).unwrap().to_vec()
    }

    fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    fn bind(&mut self, compiled: &Compiled, uniforms: &mut Uniforms) -> Result<Bound> {
        let interface = compiled.interface();
        let mut groups = BTreeMap::<u32, Vec<_>>::new();
        if let Some(block) = &interface.uniforms {
            let ty = buffer_type(wgpu::BufferBindingType::Uniform, block.size);
            let object = Object::Buffer(self.filled(uniforms.bytes()?));
            groups.entry(block.group).or_default().push((entry(block.binding, block.visibility, ty), object));
        }
        for binding in interface.bindings.iter().chain(&interface.pinned) {
            let object = match self.own.get(&(binding.group, binding.binding)) {
                Some(own) => own.clone(),
                None => self.object(binding)?,
            };
            let entry = entry(binding.binding, binding.visibility, binding_type(binding));
            groups.entry(binding.group).or_default().push((entry, object));
        }

        let mut layouts = vec![None; groups.keys().last().map_or(0, |&last| last as usize + 1)];
        let groups = Vec::from_iter(groups.into_iter().map(|(index, bound)| {
            let entries = &Vec::from_iter(bound.iter().map(|(entry, _)| *entry));
            let layout = self
                .device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
            let entries = &Vec::from_iter(bound.iter().map(|(entry, object)| wgpu::BindGroupEntry {
                binding: entry.binding,
                resource: object.resource(),
            }));
            let layout = layouts[index as usize].insert(layout);
            (
                index,
                self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            )
        }));
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &Vec::from_iter(layouts.iter().map(Option::as_ref)),
            immediate_size: interface.immediates.as_ref().map_or(0, |block| block.size),
        });
        let source = wgpu::ShaderSource::Wgsl(compiled.wgsl_for_naga());
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        Ok(Bound { module, layout, groups })
    }

    fn object(&mut self, binding: &Binding) -> Result<Object> {
        Ok(match binding.held()? {
            Held::Buffer(held) => Object::Buffer(self.buffer_for(&held)?),
            Held::Texture(held) => {
                let dimension = Some(view_dimension(held.dimension()));
                let descriptor = wgpu::TextureViewDescriptor { dimension, ..Default::default() };
                Object::View(self.texture_for(&held)?.create_view(&descriptor))
            }
            Held::Sampler(sampler) => Object::Sampler(
                self.sampler(sampler, binding.kind == BindingKind::Sampler { comparison: true }),
            ),
            Held::External(payload) => payload.downcast_ref::<Object>().unwrap().clone(),
            other => panic!("{other:?}"),
        })
    }

    fn buffer_for(&mut self, held: &HeldBuffer) -> Result<wgpu::Buffer> {
        if !self.buffers.contains_key(&held.version()) {
            self.buffers.insert(held.version(), self.filled(&held.bytes()?));
            self.uploads += 1;
        }
        Ok(self.buffers[&held.version()].clone())
    }

    fn texture_for(&mut self, held: &HeldTexture) -> Result<wgpu::Texture> {
        if let Some(texture) = self.textures.get(&held.version()) {
            return Ok(texture.clone());
        }
        let format = match held.format()? {
            TexelFormat::Rgba8Unorm => TextureFormat::Rgba8Unorm,
            TexelFormat::Rgba8UnormSrgb => TextureFormat::Rgba8UnormSrgb,
            TexelFormat::Rgba16Float => TextureFormat::Rgba16Float,
            TexelFormat::Rgba32Float => TextureFormat::Rgba32Float,
            TexelFormat::Rgba32Uint => TextureFormat::Rgba32Uint,
            TexelFormat::Depth16Unorm => TextureFormat::Depth16Unorm,
            other => panic!("{other:?}"),
        };
        if format.has_depth_aspect() && self.device.adapter_info().backend == wgpu::Backend::Gl {
            let bytes = held.bytes(0)?[..].try_into().expect("the tests' depth textures have one texel");
            return Ok(self.cleared_to(f32::from(u16::from_le_bytes(bytes)) / 65535.0));
        }
        let allowed = format.guaranteed_format_features(wgpu::Features::empty()).allowed_usages;
        let usage = allowed - TextureUsages::RENDER_ATTACHMENT - TextureUsages::TRANSIENT_ATTACHMENT;
        let texture = self.texture(held.size(), held.level_count(), held.dimension(), format, usage);
        for mip_level in 0..held.level_count() {
            let [width, height, depth_or_array_layers] = held.level_size(mip_level);
            let bytes_per_row = Some(width * held.format()?.texel_size());
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
                &held.bytes(mip_level)?,
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: Some(height) },
                wgpu::Extent3d { width, height, depth_or_array_layers },
            );
        }
        self.uploads += 1;
        self.textures.insert(held.version(), texture.clone());
        Ok(texture)
    }

    /// OpenGL cannot copy into depth.
    fn cleared_to(&self, depth: f32) -> wgpu::Texture {
        let view = &self.blank([1, 1], TextureFormat::Depth16Unorm);
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(depth), store: wgpu::StoreOp::Store });
        let depth_stencil_attachment =
            Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None });
        let pass = wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() };
        self.submit(|encoder| drop(encoder.begin_render_pass(&pass)));
        view.texture().clone()
    }

    fn texture(
        &self,
        [width, height, depth_or_array_layers]: [u32; 3],
        mip_level_count: u32,
        dimension: Dimension,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count,
            sample_count: 1,
            dimension: view_dimension(dimension).compatible_texture_dimension(),
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: Some(view_dimension(dimension)),
        })
    }

    pub fn sampler(&self, sampler: Sampler, compares: bool) -> wgpu::Sampler {
        let [mag_filter, min_filter] = [sampler.magnify, sampler.minify].map(|filter| match filter {
            Filter::Nearest => wgpu::FilterMode::Nearest,
            Filter::Linear => wgpu::FilterMode::Linear,
        });
        let [address_mode_u, address_mode_v, address_mode_w] = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
            _ => wgpu::AddressMode::ClampToEdge,
        });
        assert_eq!(sampler.compare, Default::default());
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            address_mode_w,
            mag_filter,
            min_filter,
            mipmap_filter: match sampler.mipmap {
                Filter::Nearest => wgpu::MipmapFilterMode::Nearest,
                Filter::Linear => wgpu::MipmapFilterMode::Linear,
            },
            compare: compares.then_some(wgpu::CompareFunction::LessEqual),
            anisotropy_clamp: sampler.anisotropy.into(),
            ..Default::default()
        })
    }

    fn render_pipeline(
        &self,
        job: &Job<'_>,
        bound: &Bound,
        color: Option<TextureFormat>,
    ) -> wgpu::RenderPipeline {
        let Interface { vertex: Some(vertex), fragment, .. } = job.compiled.interface() else {
            panic!("no vertex stage")
        };
        let attributes = Vec::from_iter(vertex.buffers.iter().map(|buffer| {
            Vec::from_iter(buffer.attributes.iter().map(|attribute| wgpu::VertexAttribute {
                format: vertex_format(attribute.components),
                offset: attribute.offset.into(),
                shader_location: attribute.location,
            }))
        }));
        let buffers = vertex.buffers.iter().zip(&attributes).map(|(buffer, attributes)| {
            let step_mode = if buffer.per_instance {
                wgpu::VertexStepMode::Instance
            } else {
                wgpu::VertexStepMode::Vertex
            };
            Some(wgpu::VertexBufferLayout { array_stride: buffer.stride.into(), step_mode, attributes })
        });
        let targets = Vec::from_iter(color.map(|format| Some(format.into())));
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&bound.layout),
            vertex: wgpu::VertexState {
                module: &bound.module,
                entry_point: Some(&vertex.entry_point),
                compilation_options: Default::default(),
                buffers: &Vec::from_iter(buffers),
            },
            primitive: wgpu::PrimitiveState { cull_mode: job.cull, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: TextureFormat::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::LessEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: fragment.as_ref().map(|stage| wgpu::FragmentState {
                module: &bound.module,
                entry_point: Some(&stage.entry_point),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

impl Object {
    pub fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::View(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

pub fn entry(binding: u32, seen: Visibility, ty: BindingType) -> wgpu::BindGroupLayoutEntry {
    let mut visibility = wgpu::ShaderStages::NONE;
    visibility.set(wgpu::ShaderStages::VERTEX, seen.vertex);
    visibility.set(wgpu::ShaderStages::FRAGMENT, seen.fragment);
    visibility.set(wgpu::ShaderStages::COMPUTE, seen.compute);
    wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
}

fn buffer_type(ty: wgpu::BufferBindingType, least_size: u32) -> BindingType {
    BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: wgpu::BufferSize::new(least_size.into()),
    }
}

pub fn binding_type(binding: &Binding) -> BindingType {
    use wgpu::{SamplerBindingType, TextureSampleType};

    match binding.kind {
        BindingKind::UniformBuffer => buffer_type(wgpu::BufferBindingType::Uniform, binding.least_size),
        BindingKind::Buffer { access, .. } => buffer_type(
            wgpu::BufferBindingType::Storage { read_only: access == Access::Read },
            binding.least_size,
        ),
        BindingKind::Sampler { comparison: true } => BindingType::Sampler(SamplerBindingType::Comparison),
        BindingKind::Sampler { .. } if binding.filters => BindingType::Sampler(SamplerBindingType::Filtering),
        BindingKind::Sampler { .. } => BindingType::Sampler(SamplerBindingType::NonFiltering),
        BindingKind::Texture { ty, access, .. } => {
            let view_dimension = view_dimension(ty.dimension);
            let sample_type = match (ty.class, access) {
                (TextureClass::Color { scalar: Scalar::F32, .. }, _) => {
                    TextureSampleType::Float { filterable: binding.filters }
                }
                (TextureClass::Color { scalar: Scalar::U32, .. }, _) => TextureSampleType::Uint,
                (TextureClass::Depth { .. }, _) => TextureSampleType::Depth,
                (TextureClass::Storage { format: "rgba8unorm", .. }, Access::Write) => {
                    let (access, format) = (wgpu::StorageTextureAccess::WriteOnly, TextureFormat::Rgba8Unorm);
                    return BindingType::StorageTexture { access, format, view_dimension };
                }
                other => panic!("{other:?}"),
            };
            BindingType::Texture { sample_type, view_dimension, multisampled: false }
        }
        other => panic!("{other:?}"),
    }
}

fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    use wgpu::TextureViewDimension::*;
    [D1, D2, D2Array, D3, Cube, CubeArray][dimension as usize]
}

fn vertex_format(Components { scalar, count, .. }: Components) -> wgpu::VertexFormat {
    use wgpu::VertexFormat::*;
    let formats = if scalar == Scalar::F32 {
        [Float32, Float32x2, Float32x3, Float32x4]
    } else {
        [Uint32, Uint32x2, Uint32x3, Uint32x4]
    };
    formats[usize::from(count) - 1]
}
