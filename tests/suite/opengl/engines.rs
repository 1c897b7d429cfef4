//! WGSL for an engine that is on OpenGL, which takes no device.

use tsl_runtime::engine::{Placement, Platform, Splice};
use tsl_runtime::reflect::BindingKind;

use super::*;

fn on(platform: Platform) -> Placement {
    Placement::new().platform(platform)
}

#[test]
fn each_platform_pays_for_its_own_guards() -> Result<()> {
    let shader = shader!(|a: u32, b: u32| count_one_bits(a / b));
    let expected =
        [(Platform::Modern, [false; 2]), (Platform::OpenGl, [true, false]), (Platform::WebGl2, [true; 2])];
    let mut fingerprints = Vec::new();
    for (platform, guards) in expected {
        let splice = Splice::new(&on(platform)).vertex("count", &shader);
        for compiled in [shader.compile_with(&on(platform))?, splice.compile()?] {
            assert_eq!(
                ["guarded_div", "guarded_countOneBits"].map(|name| compiled.wgsl().contains(name)),
                guards
            );
        }
        assert!(!fingerprints.contains(&splice.fingerprint()?));
        fingerprints.push(splice.fingerprint()?);
    }
    Ok(())
}

#[test]
fn uniforms_keep_their_bytes_and_depth_is_bound_twice() -> Result<()> {
    let (before, turn) = (Uniform::new(1.0_f32), Uniform::new(Mat2::from_angle(1.0)));
    let depth = DepthTexture::from_texels([1, 1], &[0.5])?;
    let program = RenderProgram::fullscreen(&shader!(|uv: Vec2| {
        vec4(before * turn * uv, depth.load(uvec2(0)), depth.sample_compare(uv, 0.5))
    }));
    let guarded = program.clone().placed(&on(Platform::OpenGl)).compile()?;
    assert_eq!(guarded.uniform_bytes()?, program.compile()?.uniform_bytes()?);
    let kinds = guarded.interface().bindings.iter().map(|bound| match bound.kind {
        BindingKind::Sampler { comparison } => (Some(comparison), bound.filters),
        _ => (None, bound.filters),
    });
    assert!(kinds.eq([None, Some(true), None, Some(false)].map(|kind| (kind, false))));

    let pinned = program.clone().placed(&on(Platform::OpenGl).pin(&turn, 0, 0)).compile()?;
    assert!(pinned.wgsl().contains("value_column_1: vec2f"));
    unless_lacking(true, "one binding", program.placed(&on(Platform::OpenGl).pin(&depth, 0, 0)).compile());
    Ok(())
}

/// Only a browser demands it.
#[test]
fn for_webgl_each_uniform_buffer_fills_16_bytes() -> Result<()> {
    let (gain, pair) = (Uniform::new(2.0_f32), tsl_runtime::UniformBuffer::new((3.0_f32, 4.0_f32)));
    let shader = shader!(|_i: u32| vec4(gain * pair.1));
    assert_eq!(each(1, &shader)?, [Vec4::splat(8.0)]);
    let compiled = shader.compile_with(&on(Platform::WebGl2))?;
    let module = naga::front::wgsl::parse_str(compiled.wgsl()).unwrap();
    let sizes =
        module.global_variables.iter().map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx()));
    assert_eq!((Vec::from_iter(sizes), compiled.binding_of(&pair).unwrap().least_size), (vec![16, 16], 16));
    Ok(())
}

#[test]
fn what_a_platform_lacks_is_refused_without_a_device() {
    let program = RenderProgram::new(&shader!(|id: u32| (Vec4::W, id)), &shader!(|id: u32| vec4(id as f32)));
    let program = program.placed(&on(Platform::OpenGl));
    unless_lacking(true, "the first vertex", program.compile());
    unless_lacking(false, "", program.per_instance(0).compile());

    let passed = Varying::<u32>::new();
    let splice = |vertex: Shader<fn()>| {
        Splice::new(&on(Platform::OpenGl))
            .vertex("set", &vertex)
            .fragment("get", &shader!(|| passed + 1))
            .compile()
    };
    unless_lacking(true, "the first vertex", splice(shader!(|| passed = vertex_index)));
    unless_lacking(false, "", splice(shader!(|| passed = instance_index)));

    let pair = Uniform::new((1.0_f32, 2.0_f32));
    let placement = on(Platform::OpenGl).immediate(&pair);
    unless_lacking(true, "structs as immediates", shader!(|| pair.1).compile_with(&placement));
    let compute = ComputeProgram::new(&shader!(|| {}), [1; 3]);
    unless_lacking(true, "`COMPUTE_SHADERS`", compute.placed(&on(Platform::WebGl2)).compile());
}
