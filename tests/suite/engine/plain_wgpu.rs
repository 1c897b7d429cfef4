//! The plain data is enough to run programs on wgpu.

use std::sync::Arc;

use tsl_runtime::features::HeadedBuffer;
use tsl_runtime::texture::D2;

use super::stranger::{Job, Object, Stranger};
use super::*;
use crate::support::{gpu, gpu_with_features};

pub fn stranger() -> Stranger {
    Stranger::new(gpu().device(), gpu().queue())
}

shader! {
    #[derive(Debug, PartialEq)]
    struct Body { position: Vec3, is_awake: bool, spin: Mat2 }
}

#[test]
fn a_stranger_draws_with_uniforms_buffers_and_textures() -> Result<()> {
    let (weights, flag) = (Uniform::new([0.5_f32, 0.25]), Uniform::new(true));
    let (colors, ramp) = (Buffer::new(&[Vec3::X, Vec3::Y]), ramp());
    let photo = Texture2d::from_srgb(&Image::from_rgba8(1, 1, vec![188, 188, 188, 255])?);
    let effect = shader!(|| {
        let i = frag_coord.x as u32;
        let alpha = if flag { ramp.sample(vec2(0.5)).r * screen_size.x } else { 0.0 };
        vec4(colors[i] * weights[i] + Vec3::Z * photo.sample(screen_uv).b, alpha)
    });
    let placements = [for_device(), for_device().prefix("fx_").uniforms(2, 7).bindings(2, 5)];
    for placement in placements {
        let compiled = RenderProgram::fullscreen(&effect).placed(&placement).compile()?;
        let drawn = stranger().render([2, 1], vec![Job::fullscreen(&compiled)])?;
        assert_near(&drawn, &[vec4(0.5, 0.0, 0.503, 1.0), vec4(0.0, 0.25, 0.503, 1.0)], 0.01);
    }
    Ok(())
}

#[test]
fn a_stranger_binds_every_kind_of_texture() -> Result<()> {
    let exact = Texture2d::from_texels([1, 1], &[Vec4::splat(1.000_000_1)])?.with_sampler(Sampler::NEAREST);
    let bright = Texture2d::from_linear(&Image::from_fn(1, 1, |_, _| Vec4::splat(6.0))?);
    let ids = Texture::<D2, UVec4>::from_texels([1, 1], &[UVec4::splat(9)])?;
    let (depth, levels) = (DepthTexture::from_texels([1, 1], &[0.2])?, ramp().with_mipmaps()?);
    let faces: Vec<_> =
        (0..6).map(|face| Image::from_fn(1, 1, |_, _| Vec4::splat(face as f32))).collect::<Result<_>>()?;
    let sky = TextureCube::from_linear_layers(&faces)?;
    let effect = shader!(|uv: Vec2| {
        let sum = bright.sample(uv).r + ids.load(uvec2(0)).r as f32 * 10.0 + sky.sample(-Vec3::Y).r * 100.0;
        vec4(
            (exact.sample(uv).r - 1.0) * 8_388_608.0,
            sum,
            depth.sample(uv) + depth.sample_compare(uv, 0.1),
            levels.sample_level(vec2(0.0), 1.0).r,
        )
    });
    let compiled = RenderProgram::fullscreen(&effect).placed(&for_device()).compile()?;
    let drawn = stranger().render([1, 1], vec![Job::fullscreen(&compiled)])?;
    assert_eq!(drawn[0].x, 1.0);
    assert_near(&drawn, &[vec4(1.0, 396.0, 1.2, 0.5)], 0.003);
    Ok(())
}

#[test]
fn a_stranger_feeds_vertices_instances_and_attributes() -> Result<()> {
    let tint = Attribute::<(Vec3, bool)>::per_instance();
    tint.point_at(&Buffer::new(&[(Vec3::X, true), (Vec3::Y, false)]));
    let vertex = shader!(|corner: Vec3, shift: f32| {
        (vec4(corner.x + shift, corner.yz, 1.0), vec4(tint.0, if tint.1 { 1.0 } else { 0.5 }))
    });
    let compiled = RenderProgram::new(&vertex, &shader!(|color: Vec4| color)).per_instance(1).compile()?;
    let buffers = &compiled.interface().vertex.as_ref().unwrap().buffers;
    assert_eq!(Vec::from_iter(buffers.iter().map(|buffer| buffer.per_instance)), [false, true, true]);
    assert!(buffers[0].held().is_none() && compiled.slot_of(&tint) == Some(2));

    let corners = Buffer::new(&[vec3(-0.4, -1.0, 0.0), vec3(0.4, -1.0, 0.0), vec3(0.0, 1.0, 0.0)]);
    let vertices = vec![
        corners.vertex_bytes()?,
        Buffer::new(&[-0.5_f32, 0.5]).vertex_bytes()?,
        buffers[2].held().unwrap().bytes()?,
    ];
    let drawn =
        stranger().render([2, 1], vec![Job { vertices, instances: 2, ..Job::fullscreen(&compiled) }])?;
    assert_near(&drawn, &[vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 1.0, 0.0, 0.5)], 1e-6);
    Ok(())
}

#[test]
fn a_stranger_computes_and_reads_back() -> Result<()> {
    let body = |x: f32, is_awake| Body {
        position: Vec3::splat(x),
        is_awake,
        spin: Mat2::from_diagonal(vec2(x, 1.0)),
    };
    let (now, next) = (Buffer::new(&[body(1.0, true), body(2.0, false)]), Buffer::<Body>::zeroed(2));
    let (steps, picture) = (HeadedBuffer::new(Atomic(0_u32), &[0.0_f32; 2]), solid([0; 4]));
    let canvas = picture.storage()?;
    let step = shader!(|| {
        let i = global_invocation_id.x;
        let Body { position, is_awake, spin } = now[i];
        next[i] =
            Body { position: position + 1.0, is_awake: !is_awake, spin: spin + mat2(Vec2::X, Vec2::ZERO) };
        steps.header.fetch_add(1);
        steps.tail[i] += position.x;
        canvas.store(uvec2(0), vec4(1.0, 0.2, 0.0, 1.0));
    });
    let (compiled, mut engine) = (ComputeProgram::new(&step, [2, 1, 1]).compile()?, stranger());
    for _ in 0..3 {
        engine.dispatch(&compiled, 1)?;
        now.swap(&next);
    }
    for binding in [compiled.binding_of(&now), compiled.binding_of(&steps), compiled.binding_of(&canvas)] {
        engine.read_back(binding.unwrap())?;
    }
    assert_eq!(now.get()?, [body(4.0, false), body(5.0, true)]);
    assert_eq!(steps.get()?, (Atomic(6), vec![6.0, 9.0]));
    assert_eq!(shader!(|| picture.load(uvec2(0))).eval(())?, vec4(1.0, 0.2, 0.0, 1.0));

    // Another program finds the same copies.
    let show = RenderProgram::fullscreen(&shader!(|uv: Vec2| vec4(next[0].position, picture.sample(uv).r)))
        .compile()?;
    assert_eq!(engine.render([1, 1], vec![Job::fullscreen(&show)])?, [vec4(3.0, 3.0, 3.0, 1.0)]);
    assert_eq!((engine.uploads, engine.sweep()), (4, 4));
    now.set(&[body(0.0, true)]);
    assert_eq!(engine.sweep(), 3);
    Ok(())
}

#[test]
fn a_stranger_fills_its_own_bindings() -> Result<()> {
    shader! {
        #[derive(Default)]
        struct View { to_clip: Mat4, eye: Vec3, exposure: f32 }
    }
    let mut engine = stranger();
    let mut camera = [0.0_f32; 24];
    (camera[13], camera[17], camera[19]) = (2.0, 3.0, 4.0);
    engine.own.insert((0, 3), Object::Buffer(engine.filled(bytemuck::cast_slice(&camera))));
    engine.own.insert((0, 4), Object::Sampler(engine.sampler(Sampler::NEAREST, false)));
    let theirs =
        |value: f32| Buffer::<f32>::external(Arc::new(Object::Buffer(engine.filled(&value.to_le_bytes()))));
    let (view, heights, other, [a, b]) =
        (Uniform::<View>::default(), theirs(5.0), theirs(6.0), [ramp(), ramp()]);
    let effect = shader!(|| {
        let sampled = a.sample(vec2(0.6)).r + b.sample(vec2(0.4)).r;
        vec4(view.to_clip[3].y, view.eye.y * view.exposure, heights[0], sampled)
    });
    let placement = Placement::new().pin(&view, 0, 3).pin_sampler(&a, 0, 4).pin_sampler(&b, 0, 4);
    let compiled = RenderProgram::fullscreen(&effect).placed(&placement).compile()?;
    assert_eq!(engine.render([1, 1], vec![Job::fullscreen(&compiled)])?, [vec4(2.0, 12.0, 5.0, 1.0)]);
    heights.point_at(&other);
    assert_eq!(engine.render([1, 1], vec![Job::fullscreen(&compiled)])?[0].z, 6.0);

    // Where the engine has nothing, it takes the handle's value.
    engine.own.remove(&(0, 3));
    view.set(View { to_clip: Mat4::from_translation(Vec3::Y), eye: Vec3::Y, exposure: 7.0 });
    assert_eq!(engine.render([1, 1], vec![Job::fullscreen(&compiled)])?, [vec4(1.0, 7.0, 6.0, 1.0)]);
    Ok(())
}

#[test]
fn a_stranger_sets_immediates() -> Result<()> {
    let (pushed, kept) = (Uniform::new((true, vec3(1.0, 2.0, 3.0))), Uniform::new(4.0_f32));
    let effect = shader!(|| if pushed.0 { vec4(pushed.1, kept) } else { Vec4::ZERO });
    let compiled = RenderProgram::fullscreen(&effect).placed(&for_device().immediate(&pushed)).compile()?;
    assert_eq!(floats(&compiled.uniform_bytes()?), [4.0, 0.0, 0.0, 0.0]);
    let mut engine = Stranger::new(gpu_with_features().device(), gpu_with_features().queue());
    assert_eq!(engine.render([1, 1], vec![Job::fullscreen(&compiled)])?, [vec4(1.0, 2.0, 3.0, 4.0)]);
    Ok(())
}
