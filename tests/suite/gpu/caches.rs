//! Steady frames make nothing, and what the app drops is released.

use super::*;

#[test]
fn steady_frames_make_no_pipelines_and_no_bind_groups() -> Result<()> {
    let gpu = &own_gpu(wgpu::Limits::default());
    let format = TextureFormat::Rgba16Float;
    let [from, to] = [(); 2].map(|()| Texture2d::blank_with_levels(gpu, [4, 4], format, 3).unwrap());
    let (time, lights) = (Uniform::new(0.0_f32), Buffer::new(&[Vec4::ZERO]));
    let frame = |number: u32| -> Result<()> {
        time.set(number as f32);
        lights.write(gpu, 0, &[Vec4::splat(0.5)])?;
        // Even a shader that is recorded anew each frame finds its pipeline.
        let step = shader!(|uv: Vec2| from.sample_level(uv, 2.0) * 0.0 + lights[0] + time);
        let mut encoder = encoder(gpu);
        gpu.fill(&mut encoder, &to, &step)?;
        to.generate_mipmaps(gpu, &mut encoder)?;
        gpu.queue().submit([encoder.finish()]);
        from.swap(&to);
        Ok(())
    };
    (0..2).try_for_each(frame)?;
    let warm = gpu.counters();
    assert_eq!((warm.pipelines_created, warm.bind_groups), (2, 6));
    (2..200).try_for_each(frame)?;
    assert_eq!(gpu.counters(), warm);
    assert_eq!(from.slice(gpu, 0, 2)?.read(gpu)?.pixel(0, 0), Vec4::splat(199.5));
    Ok(())
}

#[test]
fn setting_a_handle_rebuilds_nothing_and_a_bind_group_goes_with_its_texture() -> Result<()> {
    let gpu = &own_gpu(wgpu::Limits::default());
    let (tint, paint, lasting) = (Uniform::new(1.0_f32), solid(Vec4::ONE), Buffer::new(&[0.5_f32]));
    let shader = shader!(|uv: Vec2| paint.sample(uv) * tint + lasting[0]);
    for turn in [1.0, 2.0, 3.0] {
        tint.set(turn);
        paint.point_at(&solid(Vec4::splat(turn)));
        assert_eq!(gpu.counters().bind_groups, 0);
        assert_eq!(gpu.render(&shader, 1, 1)?.pixel(0, 0), Vec4::splat(turn * turn + 0.5));
        assert_eq!((gpu.counters().pipelines_created, gpu.counters().bind_groups), (1, 1));
    }
    gpu.trim();
    assert_eq!(gpu.counters().programs, 1);
    drop(shader);
    gpu.trim();
    assert_eq!((gpu.counters().programs, gpu.counters().bind_groups), (0, 0));
    Ok(())
}

#[test]
fn programs_are_kept_while_the_app_has_them_and_no_longer() -> Result<()> {
    let gpu = &own_gpu(wgpu::Limits::default());
    let program = |seed: u32| {
        let out = Buffer::<u32>::zeroed(1);
        ComputeProgram::new(
            &shader!(|| {
                out[0] = seed;
            }),
            [1, 1, 1],
        )
    };
    let (by_program, by_pipeline) = (program(1000), gpu.compute_pipeline(&program(1001))?);
    gpu.compute_pipeline(&by_program)?;
    for seed in 0..120 {
        gpu.compute_pipeline(&program(seed))?;
        assert!(gpu.counters().programs <= 40);
    }
    let made = gpu.counters().pipelines_created;
    gpu.compute_pipeline(&by_program)?;
    gpu.compute_pipeline(&program(1001))?;
    assert_eq!(gpu.counters().pipelines_created, made);
    drop((by_program, by_pipeline));
    gpu.trim();
    assert_eq!(gpu.counters().programs, 0);
    Ok(())
}

#[test]
fn what_tells_pipelines_apart_is_in_the_key() -> Result<()> {
    let gpu = &own_gpu(wgpu::Limits::default());
    let program = RenderProgram::new(&shader!(|corner: Vec4| corner), &shader!(|| vec4(1.0)));
    let idle = shader!(|| {});
    for _ in 0..2 {
        gpu.render_pipeline(&program, &points())?;
        gpu.render_pipeline(&program, &RenderState::new(float()))?;
        gpu.render_pipeline(&program.clone().per_instance(0), &points())?;
        gpu.render_pipeline(&program.clone().reserve_groups(1), &points())?;
        gpu.compute_pipeline(&ComputeProgram::new(&idle, [1, 1, 1]))?;
        gpu.compute_pipeline(&ComputeProgram::new(&idle, [1, 2, 1]))?;
        assert_eq!(gpu.counters().pipelines_created, 6);
    }
    Ok(())
}

#[test]
fn memory_for_a_burst_of_draws_is_released_over_time() -> Result<()> {
    let (gpu, tint) = (&own_gpu(wgpu::Limits::default()), Uniform::new([Vec4::ONE; 1024]));
    let out = Buffer::<Vec4>::zeroed(1);
    let pipeline = gpu.compute_pipeline(&ComputeProgram::new(
        &shader!(|| {
            out[0] = tint[0];
        }),
        [1, 1, 1],
    ))?;
    compute_pass(gpu, |recorder| {
        (0..320).try_for_each(|_| {
            recorder.pipeline(&pipeline).with(&tint, [Vec4::X; 1024]).dispatch_workgroups(1, 1, 1)
        })
    })?;
    wait(gpu);
    assert_eq!(gpu.counters().uniform_bytes, 5 << 20);

    let small = Uniform::new(Vec4::Y);
    let pipeline = gpu.compute_pipeline(&ComputeProgram::new(
        &shader!(|| {
            out[0] = small;
        }),
        [1, 1, 1],
    ))?;
    for _ in 0..4200 {
        let mut abandoned = encoder(gpu);
        gpu.record_compute(&mut abandoned.begin_compute_pass(&Default::default()))
            .pipeline(&pipeline)
            .dispatch_workgroups(1, 1, 1)?;
    }
    assert_eq!((gpu.counters().uniform_bytes, out.read(gpu)?), (2 << 20, vec![Vec4::X]));
    Ok(())
}
