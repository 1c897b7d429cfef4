//! The shaders of a material: its own part of each slot, and the patches after it.

mod dfg;
mod fragment;
pub(crate) mod inputs;
mod lights;
mod reflectance;
mod tone;
mod vertex;

pub use tone::ToneMapping;
pub(super) use vertex::Displacement;
#[cfg(feature = "wgpu")]
pub(super) use vertex::turns_normals;

use super::recipe::Recipe;
use crate::prelude::*;
use crate::{Fingerprint, Result};
use inputs::MeshVertex;
use vertex::Interpolated;

/// What a material's code depends on, apart from the material.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Setup {
    pub is_instanced: bool,
    /// None in shadow and depth passes.
    pub color: Option<ColorPass>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ColorPass {
    /// One for each of the first of [`inputs::LIGHTS`].
    pub lights: Vec<LightShape>,
    pub tone_mapping: ToneMapping,
    pub encodes_srgb: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LightShape {
    /// Whether it shines from a point, and not from afar.
    pub is_near: bool,
    pub has_cone: bool,
    pub has_shadow: bool,
}

impl Setup {
    /// A plain mesh under one directional light.
    pub fn plain() -> Self {
        Self {
            is_instanced: false,
            color: Some(ColorPass { lights: vec![LightShape::default()], ..Default::default() }),
        }
    }
}

/// The program, and a digest of its code and of which handles its stages share.
pub(super) fn record(recipe: &Recipe, setup: &Setup) -> Result<(RenderProgram, Fingerprint)> {
    let is_instanced = setup.is_instanced;
    let has_fragment = setup.color.is_some() || recipe.discards();
    let vertex = shader!(|vertex: MeshVertex| vertex::place(vertex, recipe, is_instanced, has_fragment));
    let program = match &setup.color {
        Some(pass) => {
            let fragment = shader!(|point: Interpolated| fragment::shade(point, recipe, pass));
            let both = shader!(|corner: MeshVertex| fragment(vertex(corner).1));
            return Ok((RenderProgram::new(&vertex, &fragment), both.fingerprint()?));
        }
        None if has_fragment => {
            RenderProgram::new(&vertex, &shader!(|point: Interpolated| fragment::cut(point, recipe)))
        }
        None => RenderProgram::depth_only(&vertex),
    };
    Ok((program, vertex.fingerprint()?))
}
