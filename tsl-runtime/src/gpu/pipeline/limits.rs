//! Holds a program against the limits of a device.

use crate::Result;
use crate::gpu::failure::within;
use crate::graph::TextureClass;
use crate::wgsl::{Binding, BindingKind, Interface, Visibility};

/// `within!(what, amount, limits.field)` names the limit after its field.
macro_rules! within {
    ($what:expr, $amount:expr, $limits:ident.$name:ident) => {
        within($what, $amount as u64, stringify!($name), $limits.$name)
    };
}

pub(super) fn check(interface: &Interface, groups: u32, limits: &wgpu::Limits) -> Result<()> {
    within!("the number of bind groups, reserved ones included,", groups, limits.max_bind_groups)?;
    let bindings = interface.bindings.last().map_or(0, |last| last.binding + 1);
    within!("the number of bindings", bindings, limits.max_bindings_per_bind_group)?;
    if let Some(block) = &interface.uniforms {
        let largest = block.members.iter().max_by_key(|member| member.size);
        within!("the size of all uniforms in bytes", block.size, limits.max_uniform_buffer_binding_size)
            .map_err(|error| largest.into_iter().fold(error, |error, member| error.at(member.at)))?;
    }
    check_bindings(interface, limits)?;
    if let Some(vertex) = &interface.vertex {
        let attributes: usize = vertex.buffers.iter().map(|buffer| buffer.attributes.len()).sum();
        let builtins = interface.fragment.as_ref().map_or(0, |fragment| fragment.builtin_varyings);
        let slots = groups as usize + vertex.buffers.len();
        within!("the number of vertex buffers", vertex.buffers.len(), limits.max_vertex_buffers)?;
        within!("the number of vertex attributes", attributes, limits.max_vertex_attributes)?;
        within!(
            "the number of bind groups and vertex buffers",
            slots,
            limits.max_bind_groups_plus_vertex_buffers
        )?;
        within!(
            "the number of varyings",
            vertex.varyings + vertex.clip_distances.div_ceil(4) + builtins,
            limits.max_inter_stage_shader_variables
        )?;
    }
    if let Some(fragment) = &interface.fragment {
        within!("the number of colour targets", fragment.targets.len(), limits.max_color_attachments)?;
    }
    if let Some(compute) = &interface.compute {
        let [x, y, z] = compute.workgroup_size.map(u64::from);
        within!("the workgroup's width", x, limits.max_compute_workgroup_size_x)?;
        within!("the workgroup's height", y, limits.max_compute_workgroup_size_y)?;
        within!("the workgroup's depth", z, limits.max_compute_workgroup_size_z)?;
        within!("the workgroup's size", x * y * z, limits.max_compute_invocations_per_workgroup)?;
        within!(
            "the workgroup memory in bytes",
            compute.workgroup_memory,
            limits.max_compute_workgroup_storage_size
        )?;
    }
    Ok(())
}

pub(super) fn immediate_size(interface: &Interface, limits: &wgpu::Limits) -> Result<u32> {
    let Some(block) = &interface.immediates else { return Ok(0) };
    within!("the size of all immediates in bytes", block.size, limits.max_immediate_size).map_err(
        |error| block.members.iter().rev().take(1).fold(error, |error, member| error.at(member.at)),
    )?;
    Ok(block.size)
}

pub(super) fn lacks_samplers(interface: &Interface, limits: &wgpu::Limits) -> bool {
    let samplers = interface.all_bindings().filter(|bound| matches!(bound.kind, BindingKind::Sampler { .. }));
    let stages = samplers.map(|Binding { visibility: seen, .. }| [seen.vertex, seen.fragment, seen.compute]);
    (0..3).any(|stage| {
        stages.clone().filter(|uses| uses[stage]).count() > limits.max_samplers_per_shader_stage as usize
    })
}

/// Blames the first binding that is one too many.
fn check_bindings(interface: &Interface, limits: &wgpu::Limits) -> Result<()> {
    let mut counts = [[0_u32; 3]; 5];
    // Every stage sees the block.
    counts[4] = [interface.uniforms.is_some().into(); 3];
    for binding in interface.all_bindings() {
        let Visibility { vertex, fragment, compute } = binding.visibility;
        let mut count = |class: usize| {
            let counts = &mut counts[class];
            counts
                .iter_mut()
                .zip([vertex, fragment, compute])
                .for_each(|(count, uses)| *count += u32::from(uses));
            (counts[0], counts[1], counts.iter().copied().max().unwrap_or(0))
        };
        let mut check = || match binding.kind {
            BindingKind::Buffer { .. } => {
                let ((vertex, fragment, most), what) = (count(0), "the number of buffers in one stage");
                within!(what, most, limits.max_storage_buffers_per_shader_stage)?;
                within!(what, vertex, limits.max_storage_buffers_in_vertex_stage)?;
                within!(what, fragment, limits.max_storage_buffers_in_fragment_stage)
            }
            BindingKind::Texture { ty, .. } if matches!(ty.class, TextureClass::Storage { .. }) => {
                let ((vertex, fragment, most), what) =
                    (count(1), "the number of storage textures in one stage");
                within!(what, most, limits.max_storage_textures_per_shader_stage)?;
                within!(what, vertex, limits.max_storage_textures_in_vertex_stage)?;
                within!(what, fragment, limits.max_storage_textures_in_fragment_stage)
            }
            BindingKind::Texture { .. } => {
                within!(
                    "the number of textures in one stage",
                    count(2).2,
                    limits.max_sampled_textures_per_shader_stage
                )
            }
            BindingKind::UniformBuffer => {
                let what = "the number of uniform buffers in one stage";
                within!(what, count(4).2, limits.max_uniform_buffers_per_shader_stage)?;
                within!("its size in bytes", binding.least_size, limits.max_uniform_buffer_binding_size)
            }
            BindingKind::Sampler { .. } => {
                within!(
                    "the number of samplers in one stage",
                    count(3).2,
                    limits.max_samplers_per_shader_stage
                )
            }
        };
        check().map_err(|error| error.at(binding.at))?;
    }
    Ok(())
}
