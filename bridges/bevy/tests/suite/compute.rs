//! Compute jobs, and who sees their results.

use std::sync::mpsc;

use bevy::prelude::*;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::render::storage::ShaderBuffer;
use tsl_bevy::prelude::*;

use crate::stage::*;

fn single(shader: tsl::Shader<fn()>) -> tsl::Result<ComputeJob> {
    ComputeJob::new(&ComputeProgram::new(&shader, [1; 3]), [1; 3])
}

#[test]
fn jobs_run_in_the_order_of_their_making_and_bevy_reads_them_back() {
    on_stage(|stage| {
        let theirs = stage.add(ShaderBuffer::with_size(8 * Buffer::<tsl::UVec3>::stride(), default()));
        let cells = tsl_bevy::buffer::<tsl::UVec3>(theirs.clone());
        let fill = shader!(
            || cells[global_invocation_id.x] = uvec3(global_invocation_id.x, cells.len() as u32, 100)
        );
        let fill = ComputeJob::new(&ComputeProgram::new(&fill, [4, 1, 1]), [2, 1, 1])?.once();
        let count = single(shader!(|| cells[7].z += 1))?;
        let counting = stage.spawn(count.clone()).id();
        stage.spawn(fill.clone());
        stage.settled();
        stage.app.world_mut().despawn(counting);

        let (sender, results) = mpsc::channel();
        stage
            .spawn(Readback::buffer(theirs))
            .observe(move |done: On<ReadbackComplete>| _ = sender.send(done.data.clone()));
        stage.settled();
        stage.next_frame();
        assert!(fill.runs() == 1 && count.runs() > 3);
        let expected = (0..8)
            .map(|index| tsl::UVec3::new(index, 8, if index == 7 { 100 + count.runs() as u32 } else { 100 }));
        assert_eq!(Buffer::<tsl::UVec3>::from_bytes(&results.try_recv()?)?.get()?, Vec::from_iter(expected));
        Ok(())
    });
}

#[test]
fn a_material_shows_what_a_job_wrote_in_the_same_frame() {
    on_stage(|stage| {
        let mut canvas = image([[0; 4]; 4]);
        canvas.texture_descriptor.usage |= TextureUsages::STORAGE_BINDING;
        let canvas = stage.add(canvas);
        let (written, read): (StorageTexture, _) =
            (tsl_bevy::storage_texture(canvas.clone(), TextureFormat::Rgba8Unorm)?, canvas.to_tsl());
        let (step, last, next) =
            (Uniform::new(0.0_f32), Buffer::new(&[0.125_f32]), Buffer::new(&[0.125_f32]));
        stage.spawn(single(shader!(|| {
            next[0] = last[0] + step;
            written.store(uvec2(0, 0), vec4(step));
        }))?);
        stage.front_camera();
        stage.wall(TslMaterial::unlit(&shader!(|at: Surface| vec4(
            next[0],
            read.sample(at.uv).r,
            0.0,
            1.0
        )))?);
        stage.settled().assert_at(0.25, 0.25, [0.125, 0.0, 0.0]);

        step.set(0.25);
        for sum in [0.375, 0.625, 0.875] {
            last.swap(&next);
            stage.next_frame().assert_at(0.25, 0.25, [sum, 0.25, 0.0]);
        }
        last.set(&[0.0]);
        stage.next_frame().assert_at(0.25, 0.25, [0.25, 0.25, 0.0]);
        Ok(())
    });
}

#[test]
fn a_job_that_cannot_run_is_reported_and_holds_up_no_other() {
    on_stage(|stage| {
        let (empty, cell) = (Buffer::<u32>::zeroed(0), Buffer::<u32>::zeroed(1));
        let unwritable: StorageTexture =
            tsl_bevy::storage_texture(stage.add(image([[0; 4]; 4])), TextureFormat::Rgba8Unorm)?;
        let mut huge = single(shader!(|| cell[0] = 1))?;
        huge.workgroups = [u32::MAX, 1, 1];
        let twin = Buffer::<u32>::zeroed(1);
        twin.point_at(&cell);
        let broken = [
            single(shader!(|| cell[0] = twin[0]))?,
            single(shader!(|| empty[0] = 1))?,
            huge,
            single(shader!(|| unwritable.store(uvec2(0, 0), Vec4::ONE)))?,
        ];
        let sound = single(shader!(|| cell[0] = 2))?;
        broken.iter().chain([&sound]).for_each(|job| _ = stage.spawn(job.clone()));
        stage.settled();

        assert!(sound.runs() > 0 && broken.iter().all(|job| job.runs() == 0));
        let errors = stage.errors();
        let causes = [
            "`empty`: it is empty",
            "`twin`: it points at what the shader writes through `cell`",
            "workgroups along an axis: this needs 4294967295",
            "`unwritable`: the image lacks",
        ];
        assert!(
            errors.len() == 4 && causes.iter().all(|cause| errors.iter().any(|error| error.contains(cause))),
            "{errors:?}"
        );
        Ok(())
    });
}
