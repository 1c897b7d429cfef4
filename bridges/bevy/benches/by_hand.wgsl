// What the benchmark's two patches do, as one would write it for an `ExtendedMaterial`.

#import bevy_pbr::{mesh_functions, view_transformations::position_world_to_clip}
#import bevy_render::globals::Globals

#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::{Vertex, VertexOutput}
@group(0) @binding(1) var<uniform> globals: Globals;
#else
#import bevy_pbr::{
    forward_io::{Vertex, VertexOutput},
    mesh_view_bindings::globals,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, main_pass_post_lighting_processing},
}
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> tint: vec4f;

@vertex
fn vertex(in: Vertex) -> VertexOutput {
    var out: VertexOutput;
    let phase = 5.0 * in.position.y + globals.time;
    let moved = in.position + vec3f(0.15 * sin(phase), 0.0, 0.0);
    out.world_position = mesh_functions::get_world_from_local(in.instance_index) * vec4f(moved, 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
    out.uv = in.uv;
    out.instance_index = in.instance_index;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#ifndef PREPASS_PIPELINE
    let normal = in.normal - vec3f(0.0, 0.75 * cos(phase) * in.normal.x, 0.0);
    out.world_normal = mesh_functions::mesh_normal_local_to_world(normal, in.instance_index);
#endif
    return out;
}

#ifndef PREPASS_PIPELINE
@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var pbr = pbr_input_from_standard_material(in, is_front);
    pbr.material.base_color = alpha_discard(pbr.material, pbr.material.base_color * mix(vec4f(1.0), tint, in.uv.y));
    return main_pass_post_lighting_processing(pbr, apply_pbr_lighting(pbr));
}
#endif
