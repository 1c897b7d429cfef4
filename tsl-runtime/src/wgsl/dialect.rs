//! What the WGSL will be translated to, where that needs guards which others should not pay for.

use super::Memory;
use crate::Result;
use crate::graph::{Dimension, Placement, Platform, ResourceKind, Type};
use crate::passes::opengl::{self, FlatVaryings};
use crate::passes::{Code, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    not(all(feature = "wgpu", feature = "glsl")),
    allow(dead_code, reason = "their users are optional")
)]
pub enum Dialect {
    /// Vulkan, Metal or WebGPU, and DirectX with DXC.
    Any,
    /// HLSL that FXC takes too.
    DirectX,
    /// GLSL 4.50 for the app's own calls of OpenGL.
    Glsl,
    /// wgpu on OpenGL 4.3 or OpenGL ES 3.1, and later ones.
    OpenGl,
    /// wgpu on WebGL2, and on the versions of OpenGL that have no more than it.
    WebGl2,
}

impl Dialect {
    pub fn of(placement: &Placement) -> Self {
        match placement.platform {
            Platform::Modern => Self::Any,
            Platform::OpenGl => Self::OpenGl,
            Platform::WebGl2 => Self::WebGl2,
        }
    }

    #[inline]
    pub fn is_glsl(self) -> bool {
        matches!(self, Self::Glsl | Self::OpenGl | Self::WebGl2)
    }

    pub fn is_wgpu_on_opengl(self) -> bool {
        matches!(self, Self::OpenGl | Self::WebGl2)
    }

    /// How the uniforms of `code` are declared.
    pub fn uniform_memory(self, code: &Code) -> Memory {
        // Before version 31, which other engines do not have, naga panics or writes invalid SPIR-V for a matrix of
        // two rows that lies deeper than in the block itself.
        let is_nested = |usage: &Usage| {
            matches!(usage.resource.kind(), ResourceKind::Uniform(ty @ (Type::Struct(_) | Type::Array(..)))
                if ty.contains(&|part| Memory::Std140.splits(part)))
        };
        if self.is_glsl() || code.resources.iter().any(is_nested) { Memory::Std140 } else { Memory::Uniform }
    }

    /// Whether the type of a uniform binding must fill a multiple of 16 bytes.
    #[inline]
    pub fn rounds_uniforms(self) -> bool {
        self == Self::WebGl2
    }

    /// The shape that a texture is made and declared with.
    pub fn shape_of(self, dimension: Dimension) -> Dimension {
        if dimension == Dimension::D1 && self.is_wgpu_on_opengl() { Dimension::D2 } else { dimension }
    }

    /// Refuses what it lacks, and gives what only a pipeline can judge.
    pub(super) fn check(self, code: &Code, placement: &Placement) -> Result<FlatVaryings> {
        if !self.is_wgpu_on_opengl() {
            return Ok(FlatVaryings::default());
        } else if self == Self::WebGl2 {
            opengl::check_webgl(code)?;
        }
        opengl::check(code, placement).map(|()| FlatVaryings::of(code))
    }
}
