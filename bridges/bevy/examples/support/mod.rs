//! What the examples share: Bevy with a window, or with none if there is a path to save a frame to.

use std::time::Duration;

use bevy::app::{PluginGroupBuilder, ScheduleRunnerPlugin};
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

/// In an app of your own, this is `DefaultPlugins`.
pub fn default_plugins() -> PluginGroupBuilder {
    let Some(path) = std::env::args().nth(1) else { return DefaultPlugins.build() };
    DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .add(ScheduleRunnerPlugin::default())
        .add(SaveFrame(path))
}

/// One that looks at the origin. Bevy's default tone mapping needs a feature that this crate does not ask for.
pub fn camera(eye: Vec3) -> impl Bundle {
    (
        Camera3d::default(),
        Tonemapping::KhronosPbrNeutral,
        Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y),
    )
}

struct SaveFrame(String);

impl Plugin for SaveFrame {
    fn build(&self, app: &mut App) {
        let frame = app.world_mut().add_asset(Image::new_target_texture(
            960,
            540,
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
        let (target, path) = (RenderTarget::from(frame.clone()), self.0.clone());
        let redirect = move |camera: Single<Entity, With<Camera>>, mut commands: Commands| {
            commands.entity(*camera).insert(target.clone());
        };
        let save = move |count: Res<FrameCount>, mut commands: Commands| {
            if count.0 == 10 {
                let exit = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                    _ = exit.write(AppExit::Success)
                };
                commands
                    .spawn(Screenshot::image(frame.clone()))
                    .observe(save_to_disk(path.clone()))
                    .observe(exit);
            }
        };
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)))
            .add_systems(PostStartup, redirect)
            .add_systems(Update, save);
    }
}
