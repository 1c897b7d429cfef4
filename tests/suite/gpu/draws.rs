//! Vertex, instance, index and indirect buffers.

use wgpu::{BufferUsages, IndexFormat};

use super::*;
use crate::support::gpu;

shader! {
    /// In a `Buffer` it has padding after `x` and after `rgb`; packed it has none.
    struct Dot { x: f32, rgb: Vec3, id: UVec2 }
}

fn dot_pipeline(state: &RenderState) -> Result<RenderPipeline> {
    let vertex = shader!(|dot: Dot| (column(dot.x), (dot.rgb, dot.id.y)));
    let fragment = shader!(|paint: (Vec3, u32)| vec4(paint.0, paint.1 as f32));
    gpu().render_pipeline(&RenderProgram::new(&vertex, &fragment), state)
}

/// Dot `x` is in pixel `x`, and has the alpha `x + 1`.
fn dots(count: u32) -> Buffer<Dot> {
    Buffer::new(&Vec::from_iter((0..count).map(|x| Dot {
        x: x as f32,
        rgb: vec3(1.0, 2.0, 3.0),
        id: uvec2(99, x + 1),
    })))
}

fn alphas(pixels: Vec<Vec4>) -> Vec<f32> {
    pixels.iter().map(|pixel| pixel.w).collect()
}

#[test]
fn one_pipeline_takes_typed_buffers_and_the_apps_packed_ones() -> Result<()> {
    let pipeline = dot_pipeline(&points())?;
    let packed = |x: f32| [x.to_bits(), 4_f32.to_bits(), 5_f32.to_bits(), 6_f32.to_bits(), 99, 7];
    let own = own_buffer(gpu(), BufferUsages::VERTEX, &[packed(1.0), packed(3.0)]);
    let drawn = row(gpu(), 4, |recorder| {
        let mut draw = recorder.pipeline(&pipeline);
        draw.vertex_buffer(0, &dots(3)).draw(0..1, 0..1)?;
        draw.vertex_buffer(0, &own).draw(0..1, 0..1)?;
        draw.vertex_buffer(0, own.slice(24..)).draw(0..1, 0..1)?;
        draw.vertex_buffer(0, &dots(3)).draw(2..3, 0..1)
    })?;
    let theirs = vec4(4.0, 5.0, 6.0, 7.0);
    assert_eq!(drawn, [vec4(1.0, 2.0, 3.0, 1.0), theirs, vec4(1.0, 2.0, 3.0, 3.0), theirs]);
    Ok(())
}

#[test]
fn the_apps_vertex_layout_may_have_any_formats() -> Result<()> {
    let attributes = &wgpu::vertex_attr_array![4 => Float32, 5 => Unorm8x4, 9 => Uint16x2];
    let layout =
        wgpu::VertexBufferLayout { array_stride: 16, step_mode: wgpu::VertexStepMode::Vertex, attributes };
    let pipeline = dot_pipeline(&points().vertex_layout(0, &layout))?;
    let own = own_buffer(
        gpu(),
        BufferUsages::VERTEX,
        &[0, 0x00_ff_00_ff, 0x0008_0001, 0, 1_f32.to_bits(), 0xff00, 0x0009_0001],
    );
    let drawn =
        row(gpu(), 2, |recorder| recorder.pipeline(&pipeline).vertex_buffer(0, &own).draw(0..2, 0..1))?;
    assert_eq!(drawn, [vec4(1.0, 0.0, 1.0, 8.0), vec4(0.0, 1.0, 0.0, 9.0)]);

    let short = wgpu::VertexBufferLayout { attributes: &attributes[..2], ..layout.clone() };
    assert!(
        dot_pipeline(&points().vertex_layout(0, &short)).unwrap_err().message().contains("has 3 attributes")
    );
    assert_error(dot_pipeline(&points().vertex_layout(1, &layout)), ErrorKind::Usage, "no such parameter");
    Ok(())
}

#[test]
fn instances_come_from_parameters_and_from_attributes() -> Result<()> {
    let (shade, scale) = (Attribute::<Vec3>::per_vertex(), Attribute::<f32>::per_instance());
    let vertex = shader!(|x: f32, model: Mat3| (column((model * vec3(x, 0.0, 1.0)).x), shade * scale));
    let program = RenderProgram::new(&vertex, &shader!(|rgb: Vec3| vec4(rgb, 1.0))).per_instance(1);
    let pipeline = gpu().render_pipeline(&program, &points())?;
    let (xs, models) = (
        Buffer::new(&[0.0_f32, 1.0]),
        Buffer::new(&[0.0, 2.0, 4.0].map(|x| Mat3::from_translation(Vec2::X * x))),
    );
    shade.point_at(&Buffer::new(&[Vec3::X, Vec3::Y]));
    scale.point_at(&Buffer::new(&[1.0, 2.0, 3.0]));
    let own_shades = own_buffer(gpu(), BufferUsages::VERTEX, &[Vec3::Z, Vec3::ONE]);
    let drawn = row(gpu(), 6, |recorder| {
        let mut draw = recorder.pipeline(&pipeline);
        draw.vertex_buffer(0, &xs)
            .vertex_buffer(1, &models)
            .attribute(&shade, &own_shades)
            .draw(0..2, 2..3)?;
        recorder.pipeline(&pipeline).vertex_buffer(0, &xs).vertex_buffer(1, &models).draw(0..2, 0..2)
    })?;
    let expected = [Vec3::X, Vec3::Y, Vec3::X * 2.0, Vec3::Y * 2.0, Vec3::Z * 3.0, Vec3::ONE * 3.0];
    assert_eq!(drawn, expected.map(|rgb| rgb.extend(1.0)));
    Ok(())
}

#[test]
fn indices_are_typed_or_the_apps_own() -> Result<()> {
    let (pipeline, short) = (dot_pipeline(&points())?, own_buffer(gpu(), BufferUsages::INDEX, &[0_u16, 5]));
    let drawn = row(gpu(), 6, |recorder| {
        let mut draw = recorder.pipeline(&pipeline);
        draw.vertex_buffer(0, &dots(6)).index_buffer(&Buffer::new(&[3, 0, 2])).draw_indexed(1..3, 1, 0..1)?;
        draw.index_slice(short.slice(..), IndexFormat::Uint16).draw_indexed(1..2, 0, 0..1)
    })?;
    assert_eq!(alphas(drawn), [0.0, 2.0, 0.0, 4.0, 0.0, 6.0]);
    Ok(())
}

#[test]
fn indices_that_have_changed_or_are_not_drawn_may_have_been_too_high() -> Result<()> {
    let (pipeline, indices) = (dot_pipeline(&points())?, Buffer::new(&[0, 7]));
    let draw = |range| {
        row(gpu(), 2, |recorder| {
            recorder.pipeline(&pipeline).vertex_buffer(0, &dots(2)).index_buffer(&indices).draw_indexed(
                range,
                0,
                0..1,
            )
        })
    };
    assert_error(draw(0..2), ErrorKind::Usage, "the draw needs 8");
    assert_eq!(alphas(draw(0..1)?), [1.0, 0.0]);
    indices.write(gpu(), 1, &[1])?;
    assert_eq!(alphas(draw(0..2)?), [1.0, 2.0]);
    Ok(())
}

#[test]
fn a_compute_shader_writes_the_vertices_and_the_draw() -> Result<()> {
    let (made, arguments) = (Buffer::<Dot>::zeroed(4), Buffer::<[u32; 4]>::zeroed(2));
    let make = shader!(|| {
        let i = global_invocation_id.x;
        made[i] = Dot { x: i as f32, rgb: vec3(0.5), id: uvec2(0, 10 + i) };
        arguments[1] = [2, 1, 1, 0];
    });
    let make = gpu().compute_pipeline(&ComputeProgram::new(&make, [4, 1, 1]))?;
    compute_pass(gpu(), |recorder| recorder.pipeline(&make).dispatch_workgroups(1, 1, 1))?;

    let (pipeline, indexed) =
        (dot_pipeline(&points())?, own_buffer(gpu(), BufferUsages::INDIRECT, &[9, 1, 1, 1, 0, 0]));
    let drawn = row(gpu(), 4, |recorder| {
        let mut draw = recorder.pipeline(&pipeline);
        draw.vertex_buffer(0, &made).draw_indirect(&arguments, 16)?;
        draw.index_buffer(&Buffer::new(&[0, 3])).draw_indexed_indirect(indexed.slice(4..), 0)
    })?;
    assert_eq!(alphas(drawn), [0.0, 11.0, 12.0, 13.0]);
    Ok(())
}

#[test]
fn nothing_to_draw_is_no_error() -> Result<()> {
    let pipeline = dot_pipeline(&points())?;
    let drawn = row(gpu(), 1, |recorder| {
        let mut draw = recorder.pipeline(&pipeline);
        draw.vertex_buffer(0, &dots(0)).draw(0..0, 0..1)?;
        draw.vertex_buffer(0, &dots(1)).draw(0..1, std::ops::Range { start: 3, end: 1 })
    })?;
    assert_eq!(drawn, [Vec4::ZERO]);
    Ok(())
}

#[test]
fn a_draw_that_its_buffers_cannot_feed_is_refused_and_the_pass_goes_on() -> Result<()> {
    let (pipeline, three) = (dot_pipeline(&points())?, dots(3));
    let uniform_only = own_buffer(gpu(), BufferUsages::UNIFORM, &[0_u32; 12]);
    let own =
        own_buffer(gpu(), BufferUsages::VERTEX | BufferUsages::INDEX | BufferUsages::INDIRECT, &[0_u32; 11]);
    let drawn = row(gpu(), 3, |recorder| {
        let mut refuse = |words, record: &dyn Fn(&mut tsl_runtime::Draw) -> Result<()>| {
            assert_error(record(&mut recorder.pipeline(&pipeline)), ErrorKind::Usage, words);
        };
        refuse("holds 3 vertices, but the draw needs 4", &|draw| {
            draw.vertex_buffer(0, &three).draw(0..4, 0..1)
        });
        refuse("for `dot`: the draw has none", &|draw| draw.draw(0..1, 0..1));
        refuse("holds 1 vertices", &|draw| draw.vertex_buffer(0, &own).draw(0..2, 0..1));
        refuse("holds 0 vertices", &|draw| draw.vertex_buffer(0, &dots(0)).draw(0..1, 0..1));
        refuse("no parameter 1", &|draw| draw.vertex_buffer(1, &three).draw(0..1, 0..1));
        refuse("takes `Dot`, but it holds `Vec4`", &|draw| {
            draw.vertex_buffer(0, &Buffer::new(&[Vec4::X])).draw(0..1, 0..1)
        });
        refuse("VERTEX", &|draw| draw.vertex_buffer(0, &uniform_only).draw(0..1, 0..1));
        refuse("multiple of 4", &|draw| draw.vertex_buffer(0, own.slice(2..)).draw(0..1, 0..1));

        let indices = Buffer::new(&[0, 1]);
        refuse("holds 2 indices", &|draw| {
            draw.vertex_buffer(0, &three).index_buffer(&indices).draw_indexed(0..3, 0, 0..1)
        });
        refuse("holds 3 vertices, but the draw needs 4", &|draw| {
            draw.vertex_buffer(0, &three).index_buffer(&indices).draw_indexed(0..2, 2, 0..1)
        });
        refuse("index buffer: the draw has none", &|draw| {
            draw.vertex_buffer(0, &three).draw_indexed(0..1, 0, 0..1)
        });
        refuse("INDEX", &|draw| {
            draw.vertex_buffer(0, &three)
                .index_slice(uniform_only.slice(..), IndexFormat::Uint16)
                .draw_indexed(0..1, 0, 0..1)
        });
        refuse("INDIRECT", &|draw| draw.vertex_buffer(0, &three).draw_indirect(&uniform_only, 0));
        refuse("too few for 16 from byte 32", &|draw| draw.vertex_buffer(0, &three).draw_indirect(&own, 32));
        refuse("offset 2", &|draw| draw.vertex_buffer(0, &three).draw_indirect(&own, 2));
        recorder.pipeline(&pipeline).vertex_buffer(0, &three).draw(1..2, 0..1)
    })?;
    assert_eq!(alphas(drawn), [0.0, 2.0, 0.0]);
    Ok(())
}

#[test]
fn instances_attributes_and_strips_are_checked_too() -> Result<()> {
    let x = Attribute::<f32>::per_instance();
    let program = RenderProgram::new(&shader!(|| column(x)), &shader!(|| vec4(1.0)));
    let pipeline = gpu().render_pipeline(&program, &points().topology(wgpu::PrimitiveTopology::LineStrip))?;
    let short = own_buffer(gpu(), BufferUsages::INDEX, &[0_u16, 1]);
    row(gpu(), 1, |recorder| {
        let mut draw = recorder.pipeline(&pipeline);
        assert_error(draw.draw(0..2, 0..1), ErrorKind::Usage, "for `x`: it has no buffer");
        x.point_at(&Buffer::new(&[0.0]));
        assert_error(draw.draw(0..2, 0..2), ErrorKind::Usage, "holds 1 instances");
        let strip = draw.index_slice(short.slice(..), IndexFormat::Uint16).draw_indexed(0..2, 0, 0..1);
        assert_error(strip, ErrorKind::Usage, "strip_index_format");
        draw.index_buffer(&Buffer::new(&[0, 1])).draw_indexed(0..2, 0, 0..1)
    })?;
    assert_error(program.per_instance(0).wgsl(), ErrorKind::Usage, "no parameter 0");
    Ok(())
}

#[test]
fn enums_are_attributes_and_varyings() -> Result<()> {
    let vertex = shader!(|x: f32, paint: std::result::Result<Vec3, u32>| (column(x), paint));
    let fragment = shader!(|paint: std::result::Result<Vec3, u32>| match paint {
        Ok(rgb) => vec4(rgb, 1.0),
        Err(code) => vec4(code as f32),
    });
    let pipeline = gpu().render_pipeline(&RenderProgram::new(&vertex, &fragment), &points())?;
    let (xs, paints) = (Buffer::new(&[0.0_f32, 1.0]), Buffer::new(&[Err(7_u32), Ok(vec3(1.0, 2.0, 3.0))]));
    let drawn = row(gpu(), 2, |recorder| {
        recorder.pipeline(&pipeline).vertex_buffer(0, &xs).vertex_buffer(1, &paints).draw(0..2, 0..1)
    })?;
    assert_eq!(drawn, [Vec4::splat(7.0), vec4(1.0, 2.0, 3.0, 1.0)]);
    Ok(())
}
