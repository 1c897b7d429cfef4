//! A draw uses what its handles held when it was recorded.

use super::*;
use crate::support::gpu;

/// Draws vertex `x` as a point in pixel `x`, in the colour `tint * paint + extra[0]`.
struct Painter {
    tint: Uniform<Vec4>,
    paint: Texture2d,
    extra: Buffer<Vec4>,
    pipeline: RenderPipeline,
}

impl Painter {
    fn new(gpu: &Gpu) -> Result<Self> {
        let (tint, paint, extra) = (Uniform::new(Vec4::ONE), solid(Vec4::ONE), Buffer::new(&[Vec4::ZERO]));
        let vertex = shader!(|| column(vertex_index as f32));
        let fragment = shader!(|| tint * paint.sample(vec2(0.5)) + extra[0]);
        let pipeline = gpu.render_pipeline(&RenderProgram::new(&vertex, &fragment), &points())?;
        Ok(Self { tint, paint, extra, pipeline })
    }

    fn dot(&self, recorder: &mut RenderRecorder, x: u32) -> Result<()> {
        recorder.pipeline(&self.pipeline).draw(x..x + 1, 0..1)
    }

    /// A command buffer that paints pixel `x` of `view` in the grey `x + 1`.
    fn record(&self, gpu: &Gpu, view: &wgpu::TextureView, x: u32) -> Result<wgpu::CommandBuffer> {
        let mut encoder = encoder(gpu);
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[color(view)], ..Default::default() };
        self.tint.set(Vec4::splat(x as f32 + 1.0));
        self.dot(&mut gpu.record_render(&mut encoder.begin_render_pass(&pass), view), x)?;
        Ok(encoder.finish())
    }
}

fn greys<const N: usize>(values: [f32; N]) -> [Vec4; N] {
    values.map(Vec4::splat)
}

#[test]
fn set_draw_set_draw_submit() -> Result<()> {
    let painter = Painter::new(gpu())?;
    let drawn = row(gpu(), 5, |recorder| {
        let mut draw = recorder.pipeline(&painter.pipeline);
        draw.draw(0..1, 0..1)?;
        painter.tint.set(Vec4::splat(2.0));
        draw.draw(1..2, 0..1)?;
        painter.paint.point_at(&solid(Vec4::splat(3.0)));
        draw.draw(2..3, 0..1)?;
        painter.extra.set(&[Vec4::splat(10.0)]);
        draw.draw(3..5, 0..1)?;
        painter.tint.set(Vec4::ZERO);
        painter.extra.set(&[Vec4::ZERO]);
        Ok(())
    })?;
    assert_eq!(drawn, greys([1.0, 2.0, 6.0, 16.0, 16.0]));
    Ok(())
}

#[test]
fn an_override_holds_for_its_own_draws_alone() -> Result<()> {
    let painter = Painter::new(gpu())?;
    let Painter { tint, paint, extra, pipeline } = &painter;
    let drawn = row(gpu(), 6, |recorder| {
        recorder.pipeline(pipeline).with(tint, Vec4::splat(2.0)).draw(0..1, 0..1)?;
        painter.dot(recorder, 1)?;
        let mut draw = recorder.pipeline(pipeline);
        draw.with(paint, &solid(Vec4::splat(3.0))).with(tint, Vec4::splat(2.0)).draw(2..3, 0..1)?;
        tint.set(Vec4::splat(5.0));
        draw.with(extra, &Buffer::new(&[Vec4::ONE])).draw(3..4, 0..1)?;
        painter.dot(recorder, 4)?;
        recorder
            .pipeline(pipeline)
            .with(&Uniform::new(0_u32), 9)
            .with(&solid(Vec4::X), paint)
            .draw(5..6, 0..1)
    })?;
    assert_eq!(drawn, greys([2.0, 1.0, 6.0, 7.0, 5.0, 5.0]));
    assert_eq!(tint.get(), Vec4::splat(5.0));
    Ok(())
}

#[test]
fn encoders_may_be_submitted_late_in_any_order_or_never() -> Result<()> {
    let gpu = &own_gpu(wgpu::Limits::default());
    let (painter, target) = (Painter::new(gpu)?, Texture2d::blank(gpu, [6, 1], float())?);
    let view = target.view(gpu)?;
    let [late, later, abandoned] = [0, 1, 2].map(|x| painter.record(gpu, &view, x).unwrap());
    drop(abandoned);
    for x in [3, 4] {
        gpu.queue().submit([painter.record(gpu, &view, x)?]);
        wait(gpu);
    }
    gpu.queue().submit([later]);
    wait(gpu);
    gpu.queue().submit([painter.record(gpu, &view, 5)?, late]);
    assert_eq!(pixels(gpu, &target)?, greys([1.0, 2.0, 0.0, 4.0, 5.0, 6.0]));
    Ok(())
}

#[test]
fn draws_keep_their_values_across_several_buffers_of_uniforms() -> Result<()> {
    // With 256 bytes for each draw, these take several megabytes.
    const DRAWS: u32 = 8192;
    let gpu = &own_gpu(wgpu::Limits::default());
    let painter = Painter::new(gpu)?;
    for frame in [0.0, 0.5] {
        // Even 16 bits hold these.
        let grey = |x: u32| vec4((x / 128) as f32, (x % 128) as f32, frame, 1.0);
        let drawn = row(gpu, DRAWS, |recorder| {
            let mut draw = recorder.pipeline(&painter.pipeline);
            (0..DRAWS).try_for_each(|x| draw.with(&painter.tint, grey(x)).draw(x..x + 1, 0..1))
        })?;
        assert!(drawn.into_iter().eq((0..DRAWS).map(grey)));
    }
    assert!(gpu.counters().uniform_bytes >= 2 << 20);
    gpu.trim();
    assert_eq!(gpu.counters().uniform_bytes, 0);
    Ok(())
}

#[test]
fn programs_of_one_structure_share_a_pipeline_but_not_their_values() -> Result<()> {
    let gpu = &own_gpu(wgpu::Limits::default());
    let [a, b] = [(); 2].map(|()| Painter::new(gpu).unwrap());
    assert_eq!(gpu.counters().pipelines_created, 1);
    b.tint.set(Vec4::splat(2.0));
    b.paint.point_at(&solid(Vec4::splat(4.0)));
    let drawn = row(gpu, 3, |recorder| {
        [&a, &b, &a].iter().zip(0..).try_for_each(|(painter, x)| painter.dot(recorder, x))
    })?;
    assert_eq!(drawn, greys([1.0, 8.0, 1.0]));
    Ok(())
}

#[test]
fn a_uniform_that_both_stages_share_is_not_mistaken_for_two() -> Result<()> {
    let (one, two) = (Uniform::new(1.0_f32), Uniform::new(2.0_f32));
    let pipeline = |in_vertex: &Uniform<f32>, in_fragment: &Uniform<f32>| {
        let vertex = shader!(|| (column(vertex_index as f32), in_vertex * 10.0));
        let fragment = shader!(|tens: f32| vec4(tens + in_fragment));
        gpu().render_pipeline(&RenderProgram::new(&vertex, &fragment), &points())
    };
    let drawn = row(gpu(), 3, |recorder| {
        recorder.pipeline(&pipeline(&one, &one)?).draw(0..1, 0..1)?;
        recorder.pipeline(&pipeline(&one, &two)?).draw(1..2, 0..1)?;
        recorder.pipeline(&pipeline(&two, &two)?).draw(2..3, 0..1)
    })?;
    assert_eq!(drawn, greys([11.0, 12.0, 22.0]));
    Ok(())
}

#[test]
fn the_apps_own_commands_may_come_between_ours() -> Result<()> {
    let (ours, theirs) = (Painter::new(gpu())?, Painter::new(gpu())?);
    theirs.tint.set(Vec4::splat(2.0));
    let drawn = row(gpu(), 4, |recorder| {
        ours.dot(recorder, 0)?;
        theirs.dot(&mut gpu().record_render(recorder.pass(), [4, 1]), 1)?;
        ours.dot(recorder, 2)?;
        recorder.pass().set_scissor_rect(0, 0, 3, 1);
        ours.dot(recorder, 3)
    })?;
    assert_eq!(drawn, greys([1.0, 2.0, 1.0, 0.0]));
    Ok(())
}

#[test]
fn what_changes_in_place_elsewhere_reaches_the_next_dispatch() -> Result<()> {
    let other = own_gpu(wgpu::Limits::default());
    let (number, stand_in, seen) = (Buffer::new(&[1_u32]), Buffer::new(&[7]), Buffer::<UVec2>::zeroed(6));
    let texture = Texture::<tsl_runtime::texture::D2, UVec4>::from_texels([1, 1], &[UVec4::ZERO])?;
    let (turn, storage) = (Uniform::new(0_u32), texture.storage()?);
    let look = shader!(|| seen[turn] = uvec2(number[0], texture.load(uvec2(0)).x));
    let pipeline = gpu().compute_pipeline(&ComputeProgram::new(&look, [1; 3]))?;
    compute_pass(gpu(), |recorder| {
        let mut dispatch = recorder.pipeline(&pipeline);
        dispatch.dispatch_workgroups(1, 1, 1)?;
        shader!(|| number[0] = 2).eval(())?;
        dispatch.with(&turn, 1).dispatch_workgroups(1, 1, 1)?;
        shader!(|| storage.store(uvec2(0), uvec4(5))).eval(())?;
        dispatch.with(&turn, 2).dispatch_workgroups(1, 1, 1)?;
        number.write(&other, 0, &[3])?;
        dispatch.with(&turn, 3).dispatch_workgroups(1, 1, 1)?;
        other.map(&shader!(|| number[0] = 4), &[()])?;
        assert_error(dispatch.dispatch_workgroups(1, 1, 1), ErrorKind::Usage, "on another device");
        dispatch.with(&number, &stand_in).with(&turn, 4).dispatch_workgroups(1, 1, 1)?;
        shader!(|| stand_in[0] = 8).eval(())?;
        dispatch.with(&turn, 5).dispatch_workgroups(1, 1, 1)
    })?;
    assert_eq!(seen.read(gpu())?, [[1, 0], [2, 0], [2, 5], [3, 5], [7, 5], [8, 5]].map(UVec2::from));
    Ok(())
}

#[test]
fn vertices_and_indices_that_the_cpu_writes_reach_the_next_draw() -> Result<()> {
    let (xs, indices) = (Buffer::new(&[0.0_f32, 3.0]), Buffer::new(&[0_u32]));
    let program = RenderProgram::new(&shader!(|x: f32| column(x)), &shader!(|| vec4(1.0)));
    let pipeline = gpu().render_pipeline(&program, &points())?;
    let drawn = row(gpu(), 4, |recorder| {
        let mut draw = recorder.pipeline(&pipeline);
        draw.vertex_buffer(0, &xs).index_buffer(&indices).draw_indexed(0..1, 0, 0..1)?;
        shader!(|| xs[0] = 1.0).eval(())?;
        draw.draw_indexed(0..1, 0, 0..1)?;
        shader!(|| indices[0] = 1).eval(())?;
        draw.draw_indexed(0..1, 0, 0..1)
    })?;
    assert_eq!(drawn, [1.0, 1.0, 0.0, 1.0].map(Vec4::splat));
    Ok(())
}
