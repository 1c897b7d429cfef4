//! Translations into the native shading languages, by naga's backends, with a file for each.

#[cfg(feature = "glsl")]
mod glsl;
#[cfg(feature = "hlsl")]
mod hlsl;
#[cfg(feature = "msl")]
mod msl;
#[cfg(any(feature = "msl", feature = "glsl"))]
mod slots;
#[cfg(feature = "spirv")]
mod spirv;

use std::fmt::{self, Display};

use super::{Compiled, Module, with_stack};
use crate::{Error, ErrorKind, Result};

/// The conventions with which a [`Compiled`] program is written in another language.
///
/// In a shader, y points up in clip space and z runs from 0 to 1, as in WebGPU, Metal and DirectX.
/// Vulkan and OpenGL differ, so by default their vertex shaders end by converting the position.
///
/// ```
/// # #[cfg(feature = "glsl")] {
/// use tsl_runtime::prelude::*;
///
/// let compiled = RenderProgram::fullscreen(&shader!(|uv: Vec2| uv.xyxy)).compile()?;
/// assert!(compiled.glsl("vs_main")?.contains("-gl_Position.y"));
///
/// let for_a_window = compiled.export().flip_y(false).glsl("vs_main")?;
/// assert!(!for_a_window.contains("-gl_Position.y"));
/// # }
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
#[allow(dead_code, reason = "each language reads some of the choices, and each is optional")]
pub struct Export<'a> {
    module: &'a Module,
    flip_y: bool,
    remap_z: bool,
    first_indices: bool,
    points: bool,
}

impl Compiled {
    /// Starts a translation with other conventions than the default ones.
    pub fn export(&self) -> Export<'_> {
        Export::new(&self.module)
    }
}

impl<'a> Export<'a> {
    pub(super) fn new(module: &'a Module) -> Self {
        Self { module, flip_y: true, remap_z: true, first_indices: false, points: false }
    }

    /// Whether SPIR-V and GLSL negate the position's y. They do by default, which puts the top of the
    /// picture in the target's first row, as WebGPU does.
    ///
    /// Turn it off for a Vulkan viewport of negative height, or to draw straight into an OpenGL window.
    /// There, `frag_coord` and `dpdy` then count upwards.
    pub fn flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// Whether GLSL takes the position's z from 0..1 to OpenGL's -1..1, as it does by default. Turn it off
    /// under `glClipControl` with `GL_ZERO_TO_ONE`.
    pub fn remap_z(self, remap_z: bool) -> Self {
        Self { remap_z, ..self }
    }

    /// Whether HLSL adds a draw's first vertex and first instance, which DirectX leaves out, to
    /// `vertex_index` and `instance_index`. It does not by default. If it does, bind them as two `int`s
    /// at `register(b0, space255)`.
    pub fn first_indices(self, first_indices: bool) -> Self {
        Self { first_indices, ..self }
    }

    /// Whether the vertex shader sets the size of a point to one pixel, which Vulkan and Metal need to
    /// draw points. It does not by default, since Metal refuses that for lines and triangles.
    pub fn points(self, points: bool) -> Self {
        Self { points, ..self }
    }

    fn translate<T, E: Display>(self, language: &str, write: impl FnOnce() -> Result<T, E>) -> Result<T> {
        with_stack(write).map_err(|error| {
            let error = Error::new(
                ErrorKind::Shader,
                format!("naga cannot write this shader as {language}: {error}"),
            );
            match self.module.program.entry.roots().last() {
                Some((_, root)) => error.at(root.at),
                None => error,
            }
        })
    }
}

impl fmt::Debug for Export<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export").finish_non_exhaustive()
    }
}

/// An index out of range stays harmless, as WGSL promises.
#[cfg(any(feature = "spirv", feature = "msl", feature = "glsl"))]
fn bounds_checks() -> naga::proc::BoundsCheckPolicies {
    let policy = naga::proc::BoundsCheckPolicy::Restrict;
    naga::proc::BoundsCheckPolicies {
        index: policy,
        buffer: policy,
        image_load: policy,
        ..Default::default()
    }
}
