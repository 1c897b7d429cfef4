//! Shaders written inline in Rust, in [Bevy](https://bevy.org): patches on its `StandardMaterial`, unlit
//! materials, post-processing and compute. Add [`TslPlugin`], and write no WGSL.
//!
//! | To | See |
//! |---|---|
//! | Patch a `StandardMaterial`, or draw a shader unlit | [`Patchable`], [`TslMaterial`] |
//! | Change what a camera has drawn | [`PostProcess`] |
//! | Run a compute shader | [`ComputeJob`] |
//! | Give shaders Bevy's vectors, colours, images and buffers | [`ToTsl`], [`texture`], [`storage_texture`], [`buffer`] |
//! | Learn of errors while drawing | [`TslError`] |

#![warn(missing_docs)]

mod bindings;
mod compute;
mod convert;
mod external;
mod failure;
mod material;
mod post_process;
pub mod prelude;
mod program;

use bevy::prelude::*;
use bevy::render::{GpuResourceAppExt, RenderApp};

pub use compute::ComputeJob;
pub use convert::{ToBevy, ToTsl};
pub use external::{buffer, storage_texture, texture};
pub use failure::TslError;
pub use material::{Patchable, TslMaterial, TslMaterialBuilder};
pub use post_process::PostProcess;
pub use tsl_bevy_macros::shader;
pub use tsl_runtime as tsl;

/// Draws [`TslMaterial`]s, and runs each [`PostProcess`] and [`ComputeJob`]. Add it after `DefaultPlugins`.
#[derive(Debug, Default)]
pub struct TslPlugin;

impl Plugin for TslPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((failure::plugin, material::plugin));
        if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
            render_app
                .init_gpu_resource::<bindings::Copies>()
                .init_gpu_resource::<program::Modules>()
                .add_systems(ExtractSchedule, bindings::drop_outdated);
            post_process::install(render_app);
            compute::install(render_app);
        }
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}
