//! Passes over what a camera has drawn.

use std::sync::Arc;

use bevy::core_pipeline::tonemapping::tonemapping;
use bevy::core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{CurrentView, RenderContext};
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::ViewTarget;
use bevy::render::{Extract, GpuResourceAppExt, Render, RenderSystems};
use tsl_runtime::engine::{Following, Placement, hold};
use tsl_runtime::{RenderProgram, Result, Texture2d, glam};

use crate::bindings::{Bindings, Resolver, Uploader};
use crate::external::External;
use crate::failure::usage;
use crate::program::Program;

type Effect = tsl_runtime::Shader<fn(glam::Vec2) -> glam::Vec4>;

/// A component of a camera, with shaders that each make a new frame from the one so far.
///
/// They see linear colours, with uv (0, 0) at the top left. On a camera with `Hdr` they run before tone
/// mapping. On any other, Bevy's materials have done that already.
///
/// ```
/// use bevy::prelude::*;
/// use tsl_bevy::prelude::*;
///
/// fn setup(mut commands: Commands) -> Result {
///     let mirror = PostProcess::new(|frame| shader!(|uv: Vec2| frame.sample(uv.flipS())))?;
///     commands.spawn((Camera3d::default(), mirror));
///     Ok(())
/// }
/// ```
#[derive(Component, Clone)]
pub struct PostProcess {
    /// Each with whether it comes after tone mapping.
    passes: Vec<(Following<Arc<Program>>, bool)>,
}

impl PostProcess {
    /// One pass. `effect` is given the frame as a texture, and makes the shader for each pixel.
    #[track_caller]
    pub fn new(effect: impl FnOnce(&Texture2d) -> Effect) -> Result<Self> {
        Self { passes: Vec::new() }.then(effect)
    }

    /// Adds a pass, whose frame is the result of those before it.
    #[track_caller]
    pub fn then(mut self, effect: impl FnOnce(&Texture2d) -> Effect) -> Result<Self> {
        let program = RenderProgram::fullscreen(&effect(&Texture2d::external(Arc::new(External::Frame))));
        let placement = Placement::new().uniforms(0, 0).bindings(0, 1);
        let compile = move |placement: &Placement| program.clone().placed(placement).compile();
        let program =
            Program::following(placement, compile, |compiled| match &compiled.interface().fragment {
                Some(stage) if stage.writes_depth => Err(usage("post-processing has no depth to set")),
                _ => Ok(()),
            })?;
        let is_late = self.passes.last().is_some_and(|&(_, is_late)| is_late);
        self.passes.push((program, is_late));
        Ok(self)
    }

    /// Moves the last pass, and those that are added to it, behind Bevy's tone mapping.
    #[must_use]
    pub fn after_tone_mapping(mut self) -> Self {
        self.passes.last_mut().into_iter().for_each(|(_, is_late)| *is_late = true);
        self
    }
}

pub fn install(render_app: &mut SubApp) {
    let passes = || (draw::<false>.before(tonemapping), draw::<true>.after(tonemapping));
    render_app
        .init_gpu_resource::<Passes>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, queue.in_set(RenderSystems::PrepareBindGroups))
        .add_systems(Core2d, passes().in_set(Core2dSystems::PostProcess))
        .add_systems(Core3d, passes().in_set(Core3dSystems::PostProcess));
}

#[derive(Resource, Default)]
struct Passes {
    by_view: EntityHashMap<Vec<Pass>>,
    pipelines: HashMap<(Handle<Shader>, BindGroupLayoutDescriptor, TextureFormat), CachedRenderPipelineId>,
}

struct Pass {
    program: Arc<Program>,
    is_late: bool,
    /// None if the device cannot run it.
    module: Option<(Handle<Shader>, Bindings)>,
    pipeline: Option<(TextureFormat, CachedRenderPipelineId)>,
}

fn extract(
    cameras: Extract<Query<(RenderEntity, &Camera, &PostProcess)>>,
    mut passes: ResMut<Passes>,
    mut gpu: Uploader,
) {
    let (mut last, _hold) = (std::mem::take(&mut passes.by_view), hold());
    for (view, camera, effect) in &cameras {
        let mut known = last.remove(&view).unwrap_or_default().into_iter();
        let size = camera.physical_target_size().unwrap_or(UVec2::ONE);
        let updated = effect.passes.iter().map(|(program, is_late)| {
            let program = &program.get();
            let mut pass =
                known.next().filter(|pass| Arc::ptr_eq(&pass.program, program)).unwrap_or_else(|| {
                    let bindings =
                        gpu.failures.unless_repeated(Bindings::new(program, &gpu), program.at, &mut None);
                    let module = bindings
                        .map(|bindings| (gpu.modules.get(&bindings.compiled.wgsl_for_naga()), bindings));
                    Pass { program: program.clone(), is_late: false, module, pipeline: None }
                });
            if let Some((_, bindings)) = &mut pass.module {
                bindings.uniforms.set_screen_size(size.to_array());
                bindings.upload(&mut gpu);
            }
            Pass { is_late: *is_late, ..pass }
        });
        passes.by_view.insert(view, updated.collect());
    }
}

fn queue(targets: Query<&ViewTarget>, mut passes: ResMut<Passes>, cache: Res<PipelineCache>) {
    let Passes { by_view, pipelines } = &mut *passes;
    for (view, passes) in by_view.iter_mut() {
        let Ok(format) = targets.get(*view).map(ViewTarget::main_texture_format) else { continue };
        for pass in passes.iter_mut().filter(|pass| pass.pipeline.is_none_or(|(known, _)| known != format)) {
            let Some((shader, Bindings { layout, .. })) = &pass.module else { continue };
            let id = pipelines.entry((shader.clone(), layout.clone(), format)).or_insert_with(|| {
                cache.queue_render_pipeline(RenderPipelineDescriptor {
                    label: Some("tsl_post_process".into()),
                    layout: vec![layout.clone()],
                    vertex: VertexState { shader: shader.clone(), ..default() },
                    fragment: Some(FragmentState {
                        shader: shader.clone(),
                        targets: vec![Some(format.into())],
                        ..default()
                    }),
                    ..default()
                })
            });
            pass.pipeline = Some((format, *id));
        }
    }
}

fn draw<const IS_LATE: bool>(
    view: Res<CurrentView>,
    targets: Query<&ViewTarget>,
    mut passes: ResMut<Passes>,
    gpu: Resolver,
    mut context: RenderContext,
) {
    let (Ok(target), Some(passes)) = (targets.get(view.0), passes.by_view.get_mut(&view.0)) else { return };
    for pass in passes.iter_mut().filter(|pass| pass.is_late == IS_LATE) {
        let (Some((_, bindings)), Some((_, id))) = (&mut pass.module, pass.pipeline) else { continue };
        let Some(pipeline) = gpu.pipelines.get_render_pipeline(id) else { continue };
        let Ok(resolved) = bindings.resolve(&gpu, Some(target.main_texture_view())) else { continue };
        let bind_group = bindings.bind_group(&resolved, &gpu);

        // From here on, the other of the camera's two textures is its frame.
        let view = target.post_process_write().destination;
        let mut pass = context.command_encoder().begin_render_pass(&RenderPassDescriptor {
            label: Some("tsl_post_process"),
            color_attachments: &[Some(RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: default(),
            })],
            ..default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}
