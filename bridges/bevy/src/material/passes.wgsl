// The entry points of a patched `StandardMaterial`, for the main pass, the prepasses and shadows.
//
// `stages.rs` fills in each word that starts with a dollar. Bevy's items have their full paths, since an
// imported name would also be replaced in the patches' code.

struct MeshVertex {
    @builtin(instance_index) instance: u32,
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
#ifdef VERTEX_NORMALS
    @location(1) normal: vec3f,
#endif
#ifdef VERTEX_UVS_A
    @location(2) uv: vec2f,
#endif
#ifdef VERTEX_UVS_B
    @location(3) uv_b: vec2f,
#endif
#ifdef VERTEX_TANGENTS
    @location(4) tangent: vec4f,
#endif
#ifdef VERTEX_COLORS
    @location(5) color: vec4f,
#endif
#ifdef SKINNED
    @location(6) joints: vec4u,
    @location(7) weights: vec4f,
#endif
$attributes
}

struct Between {
    // The main pass must find the very depth that a prepass wrote.
    @builtin(position) @invariant clip: vec4f,
#ifdef TSL_FRAGMENT
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
#ifdef VERTEX_TANGENTS
    @location(3) tangent: vec4f,
#endif
#ifdef VERTEX_COLORS
    @location(4) color: vec4f,
#endif
    // The instance, and how far it has faded between two levels of detail.
    @location(5) @interpolate(flat) object: vec2i,
#ifdef TSL_MOTION
    @location(6) previous: vec3f,
#endif
    // In w, the depth before it was clamped.
    @location(7) local: vec4f,
$varyings
#endif
}

// Morphs come before `displace`, and skinning after it, as a part of `to_world`.
fn place(in: MeshVertex, to_world: mat4x4f, is_previous: bool) -> $Displaced {
    var at: $Vertex;
    var normal = vec3f(0.0);
    var tangent = vec3f(0.0);
    at.position = in.position;
#ifdef VERTEX_NORMALS
    normal = in.normal;
#endif
#ifdef VERTEX_TANGENTS
    tangent = in.tangent.xyz;
#endif
#ifdef VERTEX_UVS_A
    at.uv = in.uv;
#endif
#ifdef VERTEX_UVS_B
    at.uv1 = in.uv_b;
#endif
    let index = in.index - bevy_pbr::mesh_bindings::mesh[in.instance].first_vertex_index;

#ifdef MORPH_TARGETS
    for (var layer = 0u; layer < bevy_pbr::morph::layer_count(in.instance); layer += 1u) {
        var weight = bevy_pbr::morph::weight_at(layer, in.instance);
#ifdef TSL_MOTION
#ifdef HAS_PREVIOUS_MORPH
        if is_previous {
            weight = bevy_pbr::morph::prev_weight_at(layer, in.instance);
        }
#endif
#endif
        if weight != 0.0 {
            at.position += weight * bevy_pbr::morph::morph_position(index, layer, in.instance);
            normal += weight * bevy_pbr::morph::morph_normal(index, layer, in.instance);
            tangent += weight * bevy_pbr::morph::morph_tangent(index, layer, in.instance);
        }
    }
#endif

    at.normal = unit_or(normal, vec3f(0.0, 0.0, 1.0));
    at.to_world = to_world;
    // Bevy's own instance index differs from pass to pass.
    at.instance = bevy_pbr::mesh_functions::get_tag(in.instance);
$fill_attributes
    return $vertex(at, tangent, $slopes$vertex_inputs);
}

fn unit_or(vector: vec3f, fallback: vec3f) -> vec3f {
    let square = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(square, 1e-30)), square > 1e-30);
}

@vertex
fn vertex(in: MeshVertex) -> Between {
    var out: Between;
    let object_to_world = bevy_pbr::mesh_functions::get_world_from_local(in.instance);
    var to_world = object_to_world;
#ifdef SKINNED
    to_world = bevy_pbr::skinning::skin_model(in.joints, in.weights, in.instance);
#endif

#ifdef TSL_MOTION
    // First, so that the varyings end with the values of this frame.
    var previous = bevy_pbr::mesh_functions::get_previous_world_from_local(in.instance);
#ifdef SKINNED
    previous = to_world;
#ifdef HAS_PREVIOUS_SKIN
    previous = bevy_pbr::skinning::skin_prev_model(in.joints, in.weights, in.instance);
#endif
#endif
    out.previous = place(in, previous, true).position;
$clear_varyings
#endif

    let placed = place(in, to_world, false);
    out.clip = bevy_pbr::mesh_view_bindings::view.clip_from_world * vec4f(placed.position, 1.0);

#ifdef TSL_FRAGMENT
    out.position = placed.position;
    out.normal = placed.normal;
    out.local = vec4f(in.position, out.clip.z);
    out.object.x = i32(in.instance);
#ifdef VERTEX_UVS_A
    out.uvs = vec4f(in.uv, in.uv);
#endif
#ifdef VERTEX_UVS_B
    out.uvs = vec4f(out.uvs.xy, in.uv_b);
#endif
#ifdef VERTEX_TANGENTS
    let mesh_flags = bevy_pbr::mesh_bindings::mesh[in.instance].flags;
    out.tangent = vec4f(placed.tangent, in.tangent.w * bevy_pbr::mesh_functions::sign_determinant_model_3x3m(mesh_flags));
#endif
#ifdef VERTEX_COLORS
    out.color = in.color;
#endif
#ifdef VISIBILITY_RANGE_DITHER
    out.object.y = bevy_pbr::mesh_functions::get_visibility_range_dither_level(in.instance, object_to_world[3]);
#endif
$send_varyings
#endif

#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.clip.z = min(out.clip.z, 1.0);
#endif
    return out;
}

#ifdef TSL_FRAGMENT

// Less alpha than this casts no shadow in Bevy.
const LEAST_SHADOWING_ALPHA = 0.05;

@fragment
fn fragment(in: Between, @builtin(front_facing) is_front: bool$fragment_builtins)
#ifndef PREPASS_PIPELINE
    -> @location(0) vec4f
#else
#ifndef TSL_ONLY_CUTS
    -> bevy_pbr::prepass_io::FragmentOutput
#endif
#endif
{
#ifdef PREPASS_PIPELINE
    var point: bevy_pbr::prepass_io::VertexOutput;
#else
    var point: bevy_pbr::forward_io::VertexOutput;
#endif
    point.position = in.clip;
    point.world_position = vec4f(in.position, 1.0);
    point.world_normal = in.normal;
    point.instance_index = u32(in.object.x);
#ifdef VERTEX_UVS_A
    point.uv = in.uvs.xy;
#endif
#ifdef VERTEX_UVS_B
    point.uv_b = in.uvs.zw;
#endif
#ifdef VERTEX_TANGENTS
    point.world_tangent = in.tangent;
#endif
#ifdef VERTEX_COLORS
    point.color = in.color;
#endif
#ifdef TSL_MOTION
    point.previous_world_position = vec4f(in.previous, 1.0);
#endif
#ifdef VISIBILITY_RANGE_DITHER
    bevy_pbr::pbr_functions::visibility_range_dither(in.clip, in.object.y);
#endif
$receive_varyings

    var pbr = bevy_pbr::pbr_fragment::pbr_input_from_standard_material(point, is_front);
    let flags = pbr.material.flags;
    let mode = flags & bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_RESERVED_BITS;
    var tests_alpha = mode == bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_MASK;
#ifdef TSL_COVERAGE_IS_MASK
    tests_alpha |= mode == bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_ALPHA_TO_COVERAGE;
#endif
    let is_opaque = tests_alpha || mode == bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_OPAQUE;
    let is_turned = !is_front && (flags & bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_DOUBLE_SIDED_BIT) != 0u;

    var at: $Surface;
    at.position = in.position;
    at.local = in.local.xyz;
    at.normal = unit_or(select(in.normal, -in.normal, is_turned), pbr.V);
    at.view = pbr.V;
    at.uv = in.uvs.xy;
    at.uv1 = in.uvs.zw;
    at.instance = bevy_pbr::mesh_functions::get_tag(point.instance_index);
    at.is_front = is_front;

    var own: $Shading;
    own.normal = pbr.N;
    own.color = pbr.material.base_color;
    own.roughness = pbr.material.perceptual_roughness;
    own.metalness = pbr.material.metallic;
    own.emissive = pbr.material.emissive.rgb;

    let shading = $surface(own, at, tests_alpha, pbr.material.alpha_cutoff$surface_inputs);
    pbr.N = shading.normal;
    pbr.material.base_color = vec4f(shading.color.rgb, select(shading.color.a, 1.0, is_opaque));
    pbr.material.perceptual_roughness = shading.roughness;
    pbr.material.metallic = shading.metalness;
    pbr.material.emissive = vec4f(shading.emissive, pbr.material.emissive.a);

#ifndef PREPASS_PIPELINE
    bevy_pbr::decal::clustered::apply_decals(&pbr);
    var lit = pbr.material.base_color;
    if (flags & bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        lit = bevy_pbr::pbr_functions::apply_pbr_lighting(pbr);
    }
    lit.a = select(lit.a, shading.color.a, is_opaque);
    var color = $output(lit, shading, at$output_inputs);
    color.a = select(saturate(color.a), 1.0, is_opaque);
    color = bevy_pbr::pbr_functions::main_pass_post_lighting_processing(pbr, color);
#ifdef OIT_ENABLED
    bevy_core_pipeline::oit::oit_draw(in.clip, color);
    discard;
#endif
    return color;
#else

    // With no lights, `output` starts from the base colour.
    let color = $output(shading.color, shading, at$output_inputs);
#ifdef MAY_DISCARD
    let is_premultiplied = mode == bevy_pbr::pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_PREMULTIPLIED;
    let is_faint = color < vec4f(LEAST_SHADOWING_ALPHA);
    if !is_opaque && select(is_faint.a, all(is_faint), is_premultiplied) {
        discard;
    }
#endif

#ifndef TSL_ONLY_CUTS
#ifdef DEFERRED_PREPASS
    bevy_pbr::decal::clustered::apply_decals(&pbr);
    var out = bevy_pbr::pbr_deferred_functions::deferred_output(point, pbr);
#else
    var out: bevy_pbr::prepass_io::FragmentOutput;
#ifdef TSL_MOTION
    out.motion_vector = bevy_pbr::pbr_prepass_functions::calculate_motion_vector(point.world_position, point.previous_world_position);
#endif
#endif
#ifdef NORMAL_PREPASS
    out.normal = vec4f(0.5 * pbr.N + 0.5, 1.0);
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = in.local.w;
#endif
    return out;
#endif
#endif
}

#endif
