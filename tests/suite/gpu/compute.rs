//! Dispatches, and buffers that are written, read back and shared with the app.

use wgpu::BufferUsages;

use super::*;
use crate::support::gpu;

/// `to[i] = from[i] * 2 + step`
fn doubler(from: &Buffer<u32>, to: &Buffer<u32>, step: &Uniform<u32>) -> Result<ComputePipeline> {
    let shader = shader!(|| {
        let i = global_invocation_id.x;
        if i < from.len() {
            to[i] = from[i] * 2 + step;
        }
    });
    gpu().compute_pipeline(&ComputeProgram::new(&shader, [2, 1, 1]))
}

#[test]
fn buffers_play_ping_pong_within_one_pass() -> Result<()> {
    let (from, to, step) = (Buffer::new(&[1, 2, 3]), Buffer::zeroed(3), Uniform::new(0));
    let pipeline = doubler(&from, &to, &step)?;
    compute_pass(gpu(), |recorder| {
        for turn in 1..=3 {
            step.set(turn);
            recorder.pipeline(&pipeline).dispatch_invocations(3, 1, 1)?;
            from.swap(&to);
        }
        recorder.pipeline(&pipeline).dispatch_workgroups(0, 1, 1)
    })?;
    assert_eq!(from.read(gpu())?, [1, 2, 3].map(|x| ((x * 2 + 1) * 2 + 2) * 2 + 3));
    Ok(())
}

#[test]
fn an_indirect_dispatch_takes_its_size_from_an_earlier_one() -> Result<()> {
    let (size, to, step) = (Buffer::zeroed(3), Buffer::zeroed(6), Uniform::new(1));
    let from = Buffer::new(&[5; 6]);
    let pipeline = doubler(&from, &to, &step)?;
    compute_pass(gpu(), |recorder| {
        let mut first = recorder.pipeline(&pipeline);
        first.with(&from, &Buffer::new(&[0, 0, 0])).with(&to, &size).dispatch_invocations(3, 1, 1)?;
        assert_error(
            first.dispatch_indirect(&size, 0),
            ErrorKind::Usage,
            "the indirect buffer: it is both written",
        );
        recorder.pipeline(&pipeline).dispatch_indirect(&size, 0)
    })?;
    assert_eq!(to.read(gpu())?, [11, 11, 0, 0, 0, 0]);
    Ok(())
}

#[test]
fn a_handle_may_point_into_the_apps_own_buffer() -> Result<()> {
    let own = own_buffer(gpu(), BufferUsages::STORAGE | BufferUsages::COPY_SRC, &Vec::from_iter(0..67_u32));
    let (from, to) = (Buffer::new(&[10, 20]), Buffer::zeroed(1));
    let pipeline = doubler(&from, &to, &Uniform::new(0))?;
    to.point_at(&Buffer::from_wgpu(gpu(), own.slice(256..264))?);
    compute_pass(gpu(), |recorder| recorder.pipeline(&pipeline).dispatch_workgroups(1, 1, 1))?;
    assert_eq!((to.len(), to.read(gpu())?, to.to_wgpu(gpu())?), (2, vec![20, 40], own.clone()));
    assert_eq!(Buffer::<u32>::from_wgpu(gpu(), own.slice(252..))?.read(gpu())?, [63, 20, 40, 66]);
    Ok(())
}

#[test]
fn writing_in_place_reaches_the_gpu_and_the_cpu() -> Result<()> {
    let buffer = Buffer::new(&[(Vec3::X, true); 3]);
    let look = shader!(|i: u32| buffer[i]);
    assert_eq!(gpu().map(&look, &[1])?, [(Vec3::X, true)]);
    buffer.write(gpu(), 1, &[(Vec3::Z, false)])?;
    buffer.write(gpu(), 3, &[])?;
    let expected = [(Vec3::X, true), (Vec3::Z, false), (Vec3::X, true)];
    assert_eq!((gpu().map(&look, &[0, 1, 2])?, buffer.get()?), (expected.into(), expected.into()));
    assert_error(buffer.write(gpu(), 2, &expected), ErrorKind::Usage, "it has 3 elements, too few");
    assert_error(buffer.write(gpu(), usize::MAX, &expected), ErrorKind::Usage, "too few");
    assert_eq!(Buffer::<Mat3>::new(&[]).read(gpu())?, []);
    Ok(())
}

#[test]
fn the_cpu_and_the_gpu_never_see_stale_elements() -> Result<()> {
    let buffer = Buffer::new(&[1_u32]);
    let add = shader!(|amount: u32| {
        buffer[0] += amount;
    });
    assert_eq!(buffer.read(gpu())?, [1]);
    add.eval(10)?;
    gpu().map(&add, &[100])?;
    assert_eq!(buffer.read(gpu())?, [111]);
    assert_error(buffer.get(), ErrorKind::Usage, "on a GPU alone");
    assert!(add.eval(1).is_err());
    Ok(())
}

#[test]
fn a_buffer_that_cannot_be_bound_is_refused_and_the_pass_goes_on() -> Result<()> {
    let (from, to) = (Buffer::new(&[4]), Buffer::zeroed(1));
    let pipeline = doubler(&from, &to, &Uniform::new(0))?;
    let [vertex_only, storage] =
        [BufferUsages::VERTEX, BufferUsages::STORAGE].map(|usage| own_buffer(gpu(), usage, &[0_u32; 4]));
    let (wrong_usage, misaligned) =
        (Buffer::from_wgpu(gpu(), vertex_only.slice(..))?, Buffer::from_wgpu(gpu(), storage.slice(4..))?);
    compute_pass(gpu(), |recorder| {
        for (substitute, words) in [
            (&Buffer::zeroed(0), "buffer `from`, used at"),
            (&Buffer::zeroed(0), "it is empty"),
            (&wrong_usage, "STORAGE"),
            (&misaligned, "it starts at byte 4"),
            (&to, "in one render pass or dispatch"),
        ] {
            assert_error(
                recorder.pipeline(&pipeline).with(&from, substitute).dispatch_workgroups(1, 1, 1),
                ErrorKind::Usage,
                words,
            );
        }
        assert_error(
            recorder.pipeline(&pipeline).dispatch_workgroups(1, u32::MAX, 1),
            ErrorKind::Limit,
            "per_dimension",
        );
        recorder.pipeline(&pipeline).dispatch_workgroups(1, 1, 1)
    })?;
    assert_eq!(to.read(gpu())?, [8]);
    assert_error(wrong_usage.read(gpu()), ErrorKind::Usage, "COPY_SRC");
    assert_error(wrong_usage.write(gpu(), 0, &[1]), ErrorKind::Usage, "COPY_DST");
    assert_error(
        Buffer::<Vec3>::from_wgpu(gpu(), storage.slice(..12)),
        ErrorKind::Usage,
        "takes 16 bytes each",
    );
    Ok(())
}
