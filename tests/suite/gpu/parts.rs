//! Dispatches that are larger than the device takes at once.

use super::*;
use crate::support::gpu;

fn small_gpu() -> Gpu {
    own_gpu(wgpu::Limits { max_compute_workgroups_per_dimension: 3, ..Default::default() })
}

#[test]
fn one_workgroup_more_than_webgpu_promises() -> Result<()> {
    const COUNT: u32 = 65_536 * 64;
    let last = Buffer::<UVec3>::zeroed(1);
    let shader = shader!(|| {
        if global_invocation_id.x == COUNT - 1 {
            last[0] += uvec3(workgroup_id.x, num_workgroups.x, local_invocation_index);
        }
    });
    let pipeline = gpu().compute_pipeline(&ComputeProgram::new(&shader, [64, 1, 1]))?;
    compute_pass(gpu(), |recorder| recorder.pipeline(&pipeline).dispatch_invocations(COUNT, 1, 1))?;
    assert_eq!(last.read(gpu())?, [uvec3(65_535, 65_536, 63)]);
    Ok(())
}

#[test]
fn each_invocation_runs_once_and_sees_the_whole_on_each_axis() -> Result<()> {
    let (gpu, size) = (&small_gpu(), uvec3(2, 3, 1));
    let (out, mark) = (Buffer::<(UVec3, UVec3, UVec3, u32)>::zeroed(1), Uniform::new(0_u32));
    let shader = shader!(|| {
        let (id, all) = (global_invocation_id, num_workgroups * size);
        let i = (id.z * all.y + id.y) * all.x + id.x;
        out[i] = (id, workgroup_id, num_workgroups, out[i].3 + mark);
    });
    let pipeline = gpu.compute_pipeline(&ComputeProgram::new(&shader, size.into()))?;
    let cases = [([3, 3, 3], 1), ([4, 1, 1], 2), ([1, 6, 1], 2), ([1, 1, 7], 2), ([7, 4, 5], 2)];
    for (groups, pipelines) in cases.map(|(groups, pipelines)| (UVec3::from(groups), pipelines)) {
        let all = groups * size;
        let [split, after] = [all, size].map(|all| Buffer::zeroed(all.element_product() as usize));
        compute_pass(gpu, |recorder| {
            let mut dispatch = recorder.pipeline(&pipeline);
            dispatch.with(&out, &split).with(&mark, 7).dispatch_workgroups(groups.x, groups.y, groups.z)?;
            dispatch.with(&out, &after).dispatch_workgroups(1, 1, 1)
        })?;
        let ids = (0..all.element_product()).map(|i| uvec3(i % all.x, i / all.x % all.y, i / all.x / all.y));
        assert_eq!(split.read(gpu)?, Vec::from_iter(ids.map(|id| (id, id / size, groups, 7))));
        assert_eq!(after.read(gpu)?[5], (size - 1, UVec3::ZERO, UVec3::ONE, 7));
        assert_eq!(gpu.counters().pipelines_created, pipelines);
    }
    Ok(())
}

#[test]
fn a_dispatch_that_cannot_be_split_is_refused_and_the_pass_goes_on() -> Result<()> {
    let out = Buffer::<u32>::zeroed(1);
    let program = ComputeProgram::new(&shader!(|| out[0] += 1), [1, 3, 1]);
    let (pipeline, crowded) =
        (gpu().compute_pipeline(&program)?, gpu().compute_pipeline(&program.reserve_groups(3))?);
    compute_pass(gpu(), |recorder| {
        let limit = ErrorKind::Limit;
        assert_error(recorder.pipeline(&crowded).dispatch_workgroups(65_536, 1, 1), limit, "max_bind_groups");
        let mut dispatch = recorder.pipeline(&pipeline);
        assert_error(dispatch.dispatch_workgroups(1, u32::MAX / 2, 1), limit, "do not fit a `u32`");
        assert_error(dispatch.dispatch_workgroups(u32::MAX, 1, u32::MAX), limit, "parts");
        assert_error(
            dispatch.with(&out, &Buffer::zeroed(0)).dispatch_workgroups(65_536, 1, 1),
            ErrorKind::Usage,
            "empty",
        );
        recorder.pipeline(&pipeline).dispatch_workgroups(1, 1, 1)
    })?;
    assert_ne!(out.read(gpu())?, [0]);
    Ok(())
}

#[test]
fn the_batches_of_a_map_look_like_one_dispatch() -> Result<()> {
    // Ten items fill a binding, so most batches start within a workgroup.
    let narrow = own_gpu(wgpu::Limits { max_storage_buffer_binding_size: 160, ..Default::default() });
    let place = shader!(|i: u32| uvec4(
        global_invocation_id.x - i,
        workgroup_id.x,
        num_workgroups.x,
        local_invocation_index
    ));
    let inputs = Vec::from_iter(0..200_u32);
    for gpu in [gpu(), &small_gpu(), &narrow] {
        assert_eq!(
            gpu.map(&place, &inputs)?,
            Vec::from_iter(inputs.iter().map(|i| uvec4(0, i / 64, 4, i % 64)))
        );
    }
    Ok(())
}
