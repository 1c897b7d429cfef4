//! Targets, depth, blending, multisampling, culling and reserved bind groups.

use tsl_runtime::texture::{D2, Depth, Multisampled};
use wgpu::RenderPassDescriptor;

use super::*;
use crate::support::gpu;

/// A counter-clockwise triangle over the whole target, at a depth.
fn sheet(depth: &Uniform<f32>) -> Shader<fn() -> Vec4> {
    shader!(|| {
        let corners = [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)];
        vec4(corners[vertex_index], depth, 1.0)
    })
}

#[test]
fn a_fullscreen_program_has_uv_zero_at_the_top_left_of_the_viewport() -> Result<()> {
    let program = RenderProgram::fullscreen(&shader!(|uv: Vec2| vec4(uv, screen_uv)));
    let pipeline = gpu().render_pipeline(&program, &RenderState::new(float()).cull(wgpu::Face::Back))?;
    let target = Texture2d::blank(gpu(), [4, 2], float())?;
    draw_into(gpu(), &target, |recorder| {
        recorder.pass().set_viewport(2.0, 0.0, 2.0, 2.0, 0.0, 1.0);
        recorder.pipeline(&pipeline).draw(0..3, 0..1)
    })?;
    let image = target.read(gpu())?;
    assert_near(
        &[image.pixel(2, 0), image.pixel(3, 1)],
        &[vec4(0.25, 0.25, 0.625, 0.25), vec4(0.75, 0.75, 0.875, 0.75)],
        1e-6,
    );
    Ok(())
}

#[test]
fn several_targets_of_several_types() -> Result<()> {
    let program = RenderProgram::fullscreen(&shader!(|| (vec4(0.2, 0.4, 0.6, 1.0), uvec2(7, 9), -2.5)));
    let one_float = if float() == FLOAT { TextureFormat::R32Float } else { TextureFormat::R16Float };
    let formats = [TextureFormat::Rgba8Unorm, TextureFormat::Rg32Uint, one_float];
    let pipeline = gpu()
        .render_pipeline(&program, &RenderState::new(formats[0]).target(formats[1]).target(formats[2]))?;
    let albedo = Texture2d::blank(gpu(), [1, 1], formats[0])?;
    let ids = Texture::<D2, UVec4>::blank(gpu(), [1, 1], formats[1])?;
    let heights = Texture2d::blank(gpu(), [1, 1], formats[2])?;
    let views = [albedo.view(gpu())?, ids.view(gpu())?, heights.view(gpu())?];

    let mut encoder = encoder(gpu());
    let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
        color_attachments: &views.each_ref().map(color),
        ..Default::default()
    });
    gpu().record_render(&mut pass, (&albedo, &views[1], &heights)).pipeline(&pipeline).draw(0..3, 0..1)?;
    drop(pass);
    gpu().queue().submit([encoder.finish()]);
    let drawn = [albedo.read(gpu())?, ids.read(gpu())?, heights.read(gpu())?].map(|image| image.pixel(0, 0));
    assert_near(
        &drawn,
        &[vec4(0.2, 0.4, 0.6, 1.0), vec4(7.0, 9.0, 0.0, 1.0), vec4(-2.5, 0.0, 0.0, 1.0)],
        1e-6,
    );
    Ok(())
}

#[test]
fn an_output_may_be_dropped_where_the_pass_has_a_gap() -> Result<()> {
    let program = RenderProgram::fullscreen(&shader!(|| (vec4(1.0), vec4(2.0))));
    let mut state = RenderState::new(float()).target(float());
    state.targets[0] = None;
    let (pipeline, target) =
        (gpu().render_pipeline(&program, &state)?, Texture2d::blank(gpu(), [1, 1], float())?);
    let view = target.view(gpu())?;
    let draw = |color_attachments: &[_]| {
        let pass = RenderPassDescriptor { color_attachments, ..Default::default() };
        render_pass(gpu(), &pass, |recorder| recorder.pipeline(&pipeline).draw(0..3, 0..1))
    };
    assert_error(
        draw(&[color(&view), None]),
        ErrorKind::Usage,
        &format!("[none, {0:?}], but the pass has [{0:?}, none]", float()),
    );
    draw(&[None, color(&view)])?;
    assert_eq!(pixels(gpu(), &target)?, [Vec4::splat(2.0)]);
    Ok(())
}

#[test]
fn the_nearest_depth_wins_unless_the_state_says_otherwise() -> Result<()> {
    let depth = Uniform::new(0.0_f32);
    let program = RenderProgram::new(&sheet(&depth), &shader!(|| vec4(depth)));
    let usual = RenderState::new(float()).depth(DEPTH);
    let always = usual.clone().depth_compare(wgpu::CompareFunction::Always);
    for (state, shown, kept) in
        [(usual.clone(), 0.25, 0.25), (usual.depth_write(false), 0.75, 1.0), (always, 0.75, 0.75)]
    {
        let pipeline = gpu().render_pipeline(&program, &state)?;
        let (target, buffer) =
            (Texture2d::blank(gpu(), [1, 1], float())?, DepthTexture::blank(gpu(), [1, 1], DEPTH)?);
        let views = [target.view(gpu())?, buffer.view(gpu())?];
        let pass = RenderPassDescriptor {
            color_attachments: &[color(&views[0])],
            depth_stencil_attachment: cleared_depth(&views[1]),
            ..Default::default()
        };
        render_pass(gpu(), &pass, |recorder| {
            [0.5, 0.25, 0.75]
                .into_iter()
                .try_for_each(|z| recorder.pipeline(&pipeline).with(&depth, z).draw(0..3, 0..1))
        })?;
        assert_eq!(
            [target.read(gpu())?, buffer.read(gpu())?].map(|image| image.pixel(0, 0).x),
            [shown, kept]
        );
    }
    Ok(())
}

/// The depth that `program` leaves in a buffer of one texel.
fn depth_of(program: &RenderProgram, state: &RenderState) -> Result<f32> {
    let buffer = DepthTexture::blank(gpu(), [1, 1], state.depth_stencil.as_ref().unwrap().format)?;
    let (view, pipeline) = (buffer.view(gpu())?, gpu().render_pipeline(program, state)?);
    let pass = RenderPassDescriptor { depth_stencil_attachment: cleared_depth(&view), ..Default::default() };
    render_pass(gpu(), &pass, |recorder| recorder.pipeline(&pipeline).draw(0..3, 0..1))?;
    Ok(buffer.read(gpu())?.pixel(0, 0).x)
}

#[test]
fn depth_alone_with_bias_culling_discard_and_stencil() -> Result<()> {
    let (vertex, state) = (sheet(&Uniform::new(0.5)), RenderState::default().depth(DEPTH));
    let program = RenderProgram::depth_only(&vertex);
    assert_eq!(depth_of(&program, &state.clone().cull(wgpu::Face::Back))?, 0.5);
    assert_eq!(depth_of(&program, &state.clone().cull(wgpu::Face::Front))?, 1.0);
    // One step of a float just above 0.5 is 2^-24.
    assert_eq!(depth_of(&program, &state.clone().depth_bias(1 << 20, 0.0))?, 0.5625);
    assert_eq!(
        depth_of(
            &RenderProgram::new(
                &vertex,
                &shader!(|| {
                    discard();
                })
            ),
            &state
        )?,
        1.0
    );
    assert_eq!(
        depth_of(
            &RenderProgram::new(
                &vertex,
                &shader!(|| {
                    set_frag_depth(0.125);
                })
            ),
            &state
        )?,
        0.125
    );
    assert!((depth_of(&program, &state.depth(TextureFormat::Depth24PlusStencil8))? - 0.5).abs() < 1e-6);
    Ok(())
}

#[test]
fn blending() -> Result<()> {
    let (paint, format) = (Uniform::new(Vec4::ZERO), TextureFormat::Rgba16Float);
    let state = RenderState::new(format).blend(wgpu::BlendState::ALPHA_BLENDING);
    let pipeline = gpu().render_pipeline(&RenderProgram::fullscreen(&shader!(|| paint.rgba)), &state)?;
    let target = Texture2d::blank(gpu(), [1, 1], format)?;
    draw_into(gpu(), &target, |recorder| {
        recorder.pipeline(&pipeline).with(&paint, vec4(1.0, 0.0, 0.0, 1.0)).draw(0..3, 0..1)?;
        recorder.pipeline(&pipeline).with(&paint, vec4(0.0, 1.0, 0.0, 0.25)).draw(0..3, 0..1)
    })?;
    assert_eq!(pixels(gpu(), &target)?, [vec4(0.75, 0.25, 0.0, 1.0)]);
    Ok(())
}

#[test]
fn multisampled_targets_resolve_and_can_be_loaded() -> Result<()> {
    let format = TextureFormat::Rgba16Float;
    let samples = Texture::<Multisampled>::blank(gpu(), [1, 1], format)?;
    let depths = Texture::<Multisampled, Depth>::blank(gpu(), [1, 1], DEPTH)?;
    let resolved = Texture2d::blank(gpu(), [1, 1], format)?;
    let program = RenderProgram::new(&sheet(&Uniform::new(0.25)), &shader!(|| vec4(sample_index as f32)));
    let pipeline = gpu().render_pipeline(&program, &RenderState::new(format).depth(DEPTH).samples(4))?;
    let views = [samples.view(gpu())?, resolved.view(gpu())?, depths.view(gpu())?];
    let attachment = color(&views[0])
        .map(|color| wgpu::RenderPassColorAttachment { resolve_target: Some(&views[1]), ..color });
    let pass = RenderPassDescriptor {
        color_attachments: &[attachment],
        depth_stencil_attachment: cleared_depth(&views[2]),
        ..Default::default()
    };
    render_pass(gpu(), &pass, |recorder| recorder.pipeline(&pipeline).draw(0..3, 0..1))?;

    assert_eq!(pixels(gpu(), &resolved)?, [Vec4::splat(1.5)]);
    let load = shader!(|i: u32| (
        samples.load_sample(uvec2(0), i).r,
        depths.load_sample(uvec2(0), i),
        samples.samples()
    ));
    let loaded = unless_lacking(is_opengl(), "multisampled textures", gpu().map(&load, &[0, 3]));
    assert!(loaded.is_none_or(|loaded| loaded == [(0.0, 0.25, 4), (3.0, 0.25, 4)]));
    Ok(())
}

#[test]
fn read_only_depth_can_be_sampled_in_its_own_pass() -> Result<()> {
    let (target, buffer) =
        (Texture2d::blank(gpu(), [1, 1], float())?, DepthTexture::blank(gpu(), [1, 1], DEPTH)?);
    let views = [target.view(gpu())?, buffer.view(gpu())?];
    let writing = RenderPassDescriptor {
        color_attachments: &[color(&views[0])],
        depth_stencil_attachment: cleared_depth(&views[1]),
        ..Default::default()
    };
    let mut reading = writing.clone();
    reading.depth_stencil_attachment.as_mut().unwrap().depth_ops = None;

    let (program, state) = (
        RenderProgram::fullscreen(&shader!(|| vec4(buffer.load(uvec2(0))))),
        RenderState::new(float()).depth(DEPTH),
    );
    let (writer, tester) = (
        gpu().render_pipeline(&program, &state)?,
        gpu().render_pipeline(&program, &state.depth_write(false))?,
    );
    let draw =
        |pass, pipeline| render_pass(gpu(), pass, |recorder| recorder.pipeline(pipeline).draw(0..3, 0..1));
    assert_error(draw(&writing, &tester), ErrorKind::Usage, "both drawn into and read");
    assert_error(draw(&reading, &writer), ErrorKind::Usage, "read-only");
    if unless_lacking(is_opengl(), "READ_ONLY_DEPTH_STENCIL", draw(&reading, &tester)).is_some() {
        assert_eq!(pixels(gpu(), &target)?, [Vec4::ONE]);
    }
    Ok(())
}

#[test]
fn reserved_groups_are_left_to_the_app() -> Result<()> {
    let (tint, paint) = (Uniform::new(3.0_f32), solid(Vec4::Y));
    let program = RenderProgram::fullscreen(&shader!(|uv: Vec2| paint.sample(uv) * tint)).reserve_groups(2);
    let compiled = program.compile()?;
    let interface = compiled.interface();
    assert_eq!(interface.uniforms.as_ref().map(|block| block.group), Some(2));
    assert_eq!(
        Vec::from_iter(interface.bindings.iter().map(|binding| (binding.group, binding.binding))),
        [(3, 0), (3, 1)]
    );

    let pipeline = gpu().render_pipeline(&program, &RenderState::new(float()))?;
    assert_eq!(row(gpu(), 1, |recorder| recorder.pipeline(&pipeline).draw(0..3, 0..1))?, [Vec4::Y * 3.0]);
    let too_many = program.reserve_groups(gpu().device().limits().max_bind_groups - 1);
    assert_error(
        gpu().render_pipeline(&too_many, &RenderState::new(float())),
        ErrorKind::Limit,
        "max_bind_groups",
    );
    assert_error(too_many.reserve_groups(u32::MAX).wgsl(), ErrorKind::Limit, "at most 30");
    Ok(())
}

#[test]
fn a_state_that_fits_neither_the_program_nor_the_pass_is_an_error() -> Result<()> {
    let program = RenderProgram::fullscreen(&shader!(|| vec4(1.0)));
    let make = |state| gpu().render_pipeline(&program, &state);
    assert_error(
        make(RenderState::new(float()).target(float())),
        ErrorKind::Usage,
        "writes 1 colour targets, but the state has 2",
    );
    assert_error(make(RenderState::new(TextureFormat::Rgba8Uint)), ErrorKind::Usage, "wgpu refused");
    assert_error(make(RenderState::new(DEPTH)), ErrorKind::Usage, "Depth32Float");
    assert_error(make(RenderState::new(float()).samples(3)), ErrorKind::Usage, "3");

    let half = TextureFormat::Rgba16Float;
    let target = Texture2d::blank(gpu(), [1, 1], half)?;
    for (state, words) in [
        (
            RenderState::new(TextureFormat::Rgba8Unorm),
            "draws into [Rgba8Unorm], but the pass has [Rgba16Float]",
        ),
        (RenderState::new(half).depth(DEPTH), "[Rgba16Float, Depth32Float]"),
        (RenderState::new(half).samples(4), "with 4 samples"),
    ] {
        let pipeline = make(state)?;
        assert_error(
            draw_into(gpu(), &target, |recorder| recorder.pipeline(&pipeline).draw(0..3, 0..1)),
            ErrorKind::Usage,
            words,
        );
    }
    Ok(())
}
