//! What OpenGL does another way. Every device must give the same, and nothing here needs more than WebGL2 has.
//!
//! `scripts/test` runs these on Vulkan, and `scripts/opengl` on OpenGL 4.5 and on OpenGL ES 3.0.

mod builtins;
mod engines;
mod flat;
mod lacks;
mod textures;
mod uniforms;

use tsl_runtime::Result;
use tsl_runtime::prelude::*;
use tsl_runtime::wgpu::{self, DownlevelFlags, TextureFormat};

use crate::support::{adapter, gpu, is_opengl, unless_lacking};

const HALF: TextureFormat = TextureFormat::Rgba16Float;

fn has(flag: DownlevelFlags) -> bool {
    adapter().get_downlevel_capabilities().flags.contains(flag)
}

/// Whether the device has no more than WebGL2.
fn is_webgl() -> bool {
    !has(DownlevelFlags::COMPUTE_SHADERS)
}

/// `shader` for each of `0..count`.
fn each(count: u32, shader: &Shader<fn(u32) -> Vec4>) -> Result<Vec<Vec4>> {
    Ok(gpu().render(&shader!(|_uv: Vec2| shader(frag_coord.x as u32)), count, 1)?.pixels().collect())
}

/// The one pixel that `record` draws with `program`.
fn pixel(
    program: &RenderProgram,
    state: RenderState,
    record: impl FnOnce(&mut tsl_runtime::Draw) -> Result<()>,
) -> Result<Vec4> {
    let pipeline = gpu().render_pipeline(program, &state)?;
    Ok(crate::gpu::row(gpu(), 1, |recorder| record(&mut recorder.pipeline(&pipeline)))?[0])
}

fn plain() -> RenderState {
    RenderState::new(crate::gpu::float())
}

shader! {
    /// The first three hold the whole viewport.
    fn corner(index: u32) -> Vec4 {
        vec4(if index == 1 { 3.0 } else { -1.0 }, if index == 2 { 3.0 } else { -1.0 }, 0.0, 1.0)
    }
}

/// A run that asks for a version must not pass on another.
#[test]
fn the_device_is_the_one_that_was_asked_for() {
    let asked = |variable, value| std::env::var(variable).is_ok_and(|set| set == value);
    assert!(is_opengl() || !asked("WGPU_BACKEND", "gl"));
    assert!(is_webgl() || !asked("MESA_GLES_VERSION_OVERRIDE", "3.0"));
}
