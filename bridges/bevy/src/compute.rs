//! Compute shaders that run before the cameras draw.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy::core_pipeline::schedule::camera_driver;
use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderGraphSystems};
use bevy::render::{Extract, GpuResourceAppExt};
use bevy::shader::ShaderCacheError;
use tsl_runtime::engine::{Following, Placement, hold};
use tsl_runtime::{ComputeProgram, Error, Result};

use crate::bindings::{Bindings, Resolver, Unready, Uploader};
use crate::failure::{check_limit, usage};
use crate::program::Program;

/// A component that runs a compute shader in every frame, before the cameras draw.
///
/// Jobs run in the order in which they were made. Each waits until its pipeline and its assets are ready, and the
/// later ones wait with it.
///
/// ```
/// use bevy::prelude::*;
/// use tsl_bevy::prelude::*;
///
/// fn setup(mut commands: Commands) -> Result {
///     let ages = Buffer::<f32>::zeroed(256);
///     let grow = shader!(|| ages[global_invocation_id.x] += 1.0);
///     commands.spawn(ComputeJob::new(&ComputeProgram::new(&grow, [64, 1, 1]), [4, 1, 1])?);
///     Ok(())
/// }
/// ```
#[derive(Component, Clone)]
pub struct ComputeJob {
    /// How many workgroups run along x, y and z.
    pub workgroups: [u32; 3],
    program: Following<Arc<Program>>,
    runs: Arc<AtomicU64>,
    most_runs: u64,
    rank: u64,
}

impl ComputeJob {
    /// Compiles `program`.
    #[track_caller]
    pub fn new(program: &ComputeProgram, workgroups: [u32; 3]) -> Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let (program, placement) = (program.clone(), Placement::new().uniforms(0, 0).bindings(0, 1));
        let compile = move |placement: &Placement| program.clone().placed(placement).compile();
        let program = Program::following(placement, compile, |_| Ok(()))?;
        let rank = MADE.fetch_add(1, Ordering::Relaxed);
        Ok(Self { workgroups, program, runs: default(), most_runs: u64::MAX, rank })
    }

    /// Makes it run a single time.
    #[must_use]
    pub fn once(self) -> Self {
        Self { most_runs: 1, ..self }
    }

    /// How often it and its clones have been sent to the GPU.
    pub fn runs(&self) -> u64 {
        self.runs.load(Ordering::Relaxed)
    }
}

pub fn install(render_app: &mut SubApp) {
    render_app
        .init_gpu_resource::<Jobs>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(RenderGraph, dispatch.in_set(RenderGraphSystems::Render).before(camera_driver));
}

#[derive(Resource, Default)]
struct Jobs {
    by_entity: EntityHashMap<Job>,
    pipelines: HashMap<(Handle<Shader>, BindGroupLayoutDescriptor), CachedComputePipelineId>,
}

struct Job {
    source: ComputeJob,
    program: Arc<Program>,
    /// None if the device cannot run it.
    pipeline: Option<(CachedComputePipelineId, Bindings)>,
    fits: bool,
    failure: Option<Error>,
}

fn extract(
    sources: Extract<Query<(Entity, &ComputeJob)>>,
    mut jobs: ResMut<Jobs>,
    cache: Res<PipelineCache>,
    mut gpu: Uploader,
) {
    let Jobs { by_entity, pipelines } = &mut *jobs;
    let (mut last, _hold) = (std::mem::take(by_entity), hold());
    for (entity, source) in sources.iter().filter(|(_, source)| source.runs() < source.most_runs) {
        let program = source.program.get();
        let known = last.remove(&entity).filter(|job| Arc::ptr_eq(&job.program, &program));
        let mut job = known.unwrap_or_else(|| {
            let pipeline = start(&program, &mut gpu).map(|(shader, bindings)| {
                let queue = |(shader, layout): &(Handle<Shader>, BindGroupLayoutDescriptor)| {
                    cache.queue_compute_pipeline(ComputePipelineDescriptor {
                        label: Some("tsl_compute".into()),
                        layout: vec![layout.clone()],
                        shader: shader.clone(),
                        zero_initialize_workgroup_memory: true,
                        ..default()
                    })
                };
                (*pipelines.entry((shader, bindings.layout.clone())).or_insert_with_key(queue), bindings)
            });
            Job {
                source: source.clone(),
                program: program.clone(),
                pipeline: gpu.failures.unless_repeated(pipeline, program.at, &mut None),
                fits: false,
                failure: None,
            }
        });
        job.source = source.clone();
        if let Some((_, bindings)) = &mut job.pipeline {
            bindings.upload(&mut gpu);
            let (count, most) = (
                source.workgroups.into_iter().fold(0, u32::max),
                gpu.device.limits().max_compute_workgroups_per_dimension,
            );
            job.fits = gpu
                .failures
                .unless_repeated(
                    check_limit("workgroups along an axis", count, most),
                    program.at,
                    &mut job.failure,
                )
                .is_some();
        }
        by_entity.insert(entity, job);
    }
}

fn start(program: &Program, gpu: &mut Uploader) -> Result<(Handle<Shader>, Bindings)> {
    let limits = gpu.device.limits();
    let stage = program
        .compiled
        .interface()
        .compute
        .as_ref()
        .filter(|_| limits.max_compute_invocations_per_workgroup > 0);
    let stage = stage.ok_or_else(|| usage("Bevy's device has no compute shaders"))?;
    let most = [
        limits.max_compute_workgroup_size_x,
        limits.max_compute_workgroup_size_y,
        limits.max_compute_workgroup_size_z,
    ];
    for (size, most) in stage.workgroup_size.into_iter().zip(most) {
        check_limit("invocations along an axis of a workgroup", size, most)?;
    }
    let invocations: u64 = stage.workgroup_size.into_iter().map(u64::from).product();
    check_limit("invocations in a workgroup", invocations, limits.max_compute_invocations_per_workgroup)?;
    check_limit(
        "bytes of workgroup memory",
        stage.workgroup_memory,
        limits.max_compute_workgroup_storage_size,
    )?;
    let bindings = Bindings::new(program, gpu)?;
    Ok((gpu.modules.get(&bindings.compiled.wgsl_for_naga()), bindings))
}

fn dispatch(mut jobs: ResMut<Jobs>, gpu: Resolver, mut context: RenderContext) {
    let mut in_order = Vec::from_iter(jobs.by_entity.values_mut().filter(|job| job.fits));
    in_order.sort_by_key(|job| job.source.rank);
    for Job { source, pipeline, .. } in in_order {
        let Some((id, bindings)) = pipeline else { continue };
        let resolved = match bindings.resolve(&gpu, None) {
            Ok(resolved) => resolved,
            Err(Unready::Failed) => continue,
            Err(Unready::Loading) => return,
        };
        let Some(pipeline) = gpu.pipelines.get_compute_pipeline(*id) else {
            use ShaderCacheError::{CreateShaderModule, ProcessShaderError};
            match gpu.pipelines.get_compute_pipeline_state(*id) {
                // Bevy has logged why.
                CachedPipelineState::Err(ProcessShaderError(_) | CreateShaderModule(_)) => continue,
                _ => return,
            }
        };
        let bind_group = bindings.bind_group(&resolved, &gpu);
        let descriptor = ComputePassDescriptor { label: Some("tsl_compute"), ..default() };
        let mut pass = context.command_encoder().begin_compute_pass(&descriptor);
        let [x, y, z] = source.workgroups;
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(x, y, z);
        source.runs.fetch_add(1, Ordering::Relaxed);
    }
}
