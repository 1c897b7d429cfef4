//! Bytes that the app lays out: buffers, vertices and indirect arguments.

use wgpu::{BufferUsages, VertexFormat};

use super::*;
use crate::support::gpu;

shader! {
    #[derive(Debug, PartialEq)]
    struct Segment { from: Vec3, to: Vec3 }
}

#[test]
fn bytes_are_what_a_shader_reads() -> Result<()> {
    let segments = [1.0, 2.0, 3.0].map(|x| Segment { from: Vec3::splat(x), to: Vec3::splat(-x) });
    let bytes = Buffer::new(&segments).bytes()?;
    let expected = [1.0_f32, 2.0, 3.0].map(|x| [x, x, x, 0.0, -x, -x, -x, 0.0]);
    assert_eq!((&bytes[..], Buffer::<Segment>::stride()), (bytemuck::cast_slice(&expected), 32));
    assert_eq!(Buffer::<Segment>::from_bytes(&bytes)?.get()?, segments);

    let own = own_buffer(gpu(), BufferUsages::STORAGE, &bytes);
    let wrapped = Buffer::<Segment>::from_wgpu(gpu(), own.slice(..))?;
    assert_eq!(gpu().map(&shader!(|i: u32| wrapped[i]), &[0, 1, 2])?, segments);
    assert_error(wrapped.bytes(), ErrorKind::Usage, "on a GPU alone");
    assert_error(Buffer::<Segment>::from_bytes(&bytes[..72]), ErrorKind::Usage, "takes 32 bytes each");
    Ok(())
}

#[test]
fn bytes_may_be_none_unaligned_or_any_truth() -> Result<()> {
    assert!(Buffer::<Mat3>::from_bytes(&[])?.bytes()?.is_empty());
    let flags = Buffer::<bool>::from_bytes(&[9, 7, 0, 0, 0, 0, 0, 0, 0][1..])?;
    assert_eq!(shader!(|| (flags[0] == true, flags[1])).eval(())?, (true, false));
    assert_eq!(flags.bytes()?, [1, 0, 0, 0, 0, 0, 0, 0]);
    Ok(())
}

#[test]
fn a_vertex_attribute_must_lie_within_its_stride() {
    let program = RenderProgram::new(&shader!(|x: f32| column(x)), &shader!(|| vec4(1.0)));
    let with = |array_stride, offset| {
        let attributes =
            &[wgpu::VertexAttribute { format: VertexFormat::Float32, offset, shader_location: 0 }];
        let layout = wgpu::VertexBufferLayout { array_stride, step_mode: Default::default(), attributes };
        gpu().render_pipeline(&program, &points().vertex_layout(0, &layout))
    };
    for (stride, offset) in [(8, u64::MAX - 3), (0, u64::MAX), (8, 8), (0, 2048)] {
        assert_error(with(stride, offset), ErrorKind::Usage, "past a stride");
    }
    assert_error(with(u64::MAX - 3, u64::MAX - 3), ErrorKind::Limit, "max_vertex_buffer_array_stride");
    assert!(with(8, 4).is_ok() && with(0, 2044).is_ok());
}

#[test]
fn indirect_arguments_hold_no_padding_and_are_checked_if_the_host_has_them() -> Result<()> {
    let count = Buffer::<Atomic<u32>>::zeroed(1);
    let tally = shader!(|| {
        count[0].fetch_add(1);
    });
    let pipeline = gpu().compute_pipeline(&ComputeProgram::new(&tally, [1; 3]))?;
    let sizes = Buffer::new(&[uvec3(1, 65_536, 1), uvec3(2, 3, 1), uvec3(0, 65_536, 1)]);
    compute_pass(gpu(), |recorder| {
        let mut dispatch = recorder.pipeline(&pipeline);
        assert_error(dispatch.dispatch_indirect(&sizes, 0), ErrorKind::Limit, "per_dimension");
        assert_error(dispatch.dispatch_indirect(&sizes, 12), ErrorKind::Usage, "byte 12 is padding");
        assert_error(dispatch.dispatch_indirect(&sizes, u64::MAX - 3), ErrorKind::Usage, "too few");
        dispatch.dispatch_indirect(&sizes, 16)?;
        dispatch.dispatch_indirect(&sizes, 32)
    })?;
    assert_eq!(gpu().map(&shader!(|| count[0].load()), &[()])?, [6]);

    let program = RenderProgram::new(&shader!(|x: f32| column(x)), &shader!(|| vec4(1.0)));
    let pipeline = gpu().render_pipeline(&program, &points())?;
    let drawn = row(gpu(), 2, |recorder| {
        let mut draw = recorder.pipeline(&pipeline);
        draw.vertex_buffer(0, &Buffer::new(&[0.0_f32, 1.0])).index_buffer(&Buffer::new(&[1]));
        let (usage, words) = (ErrorKind::Usage, |words: &[u32]| Buffer::new(words));
        assert_error(draw.draw_indirect(&words(&[2, 1, u32::MAX, 0]), 0), usage, "needs 4294967297");
        assert_error(draw.draw_indexed_indirect(&words(&[2, 1, 0, 0, 0]), 0), usage, "holds 1 indices");
        assert_error(draw.draw_indexed_indirect(&words(&[1, 1, 0, 1, 0]), 0), usage, "holds 2 vertices");
        draw.draw_indirect(&words(&[9, 0, 9, 9]), 0)?;
        draw.draw_indexed_indirect(&words(&[1, 1, 0, -1_i32 as u32, 0]), 0)
    })?;
    assert_eq!(drawn, [Vec4::ONE, Vec4::ZERO]);
    Ok(())
}
