//! Plain wgpu for the hand-written shaders, each of which has one bind group.

use tsl_runtime::wgpu::util::DeviceExt;
use tsl_runtime::wgpu::{self, BindingResource, BufferUsages, CommandEncoder, Device};
use tsl_runtime::{RenderState, glam::Vec4};

pub fn buffer(device: &Device, usage: BufferUsages, contents: &[Vec4]) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(contents);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

fn module(device: &Device, wgsl: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

fn group(device: &Device, layout: &wgpu::BindGroupLayout, resources: &[BindingResource]) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries = &Vec::from_iter((0..).zip(resources.iter().cloned()).map(entry));
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}

/// Gives what records a compute pass of so many workgroups.
pub fn dispatch(
    device: &Device,
    wgsl: &str,
    resources: &[BindingResource],
    workgroups: u32,
) -> impl Fn(&mut CommandEncoder) + use<> {
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module(device, wgsl),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let group = group(device, &pipeline.get_bind_group_layout(0), resources);
    move |encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(workgroups, 1, 1);
    }
}

/// Gives what records a draw of so many vertices and instances.
pub fn draw(
    device: &Device,
    wgsl: &str,
    resources: &[BindingResource],
    state: &RenderState,
    vertices: Option<(wgpu::Buffer, wgpu::VertexBufferLayout)>,
    [count, instances]: [u32; 2],
) -> impl Fn(&mut wgpu::RenderPass) + use<> {
    let (module, (vertices, layout)) = (&module(device, wgsl), vertices.unzip());
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &Vec::from_iter(layout.map(Some)),
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &state.targets,
        }),
        primitive: state.primitive,
        depth_stencil: None,
        multisample: state.multisample,
        multiview_mask: None,
        cache: None,
    });
    let group = group(device, &pipeline.get_bind_group_layout(0), resources);
    move |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        if let Some(vertices) = &vertices {
            pass.set_vertex_buffer(0, vertices.slice(..));
        }
        pass.draw(0..count, 0..instances);
    }
}
