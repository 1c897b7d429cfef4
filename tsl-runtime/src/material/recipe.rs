//! A material's parts, once they are known to fit together.

use super::patch::Slot;
use super::settings::{BoundMap, Features, Values};
use super::{Map, MaterialBuilder, PatchSet, conflict};
use crate::Result;
use crate::prelude::*;
use crate::shader::reflect::{AnyHandle, HandleKind};

pub(super) struct Recipe {
    /// What it was built from.
    pub source: MaterialBuilder,
    pub features: Features,
    pub values: Values,
    pub patches: PatchSet,
}

/// Something that a mesh or its instances must have.
#[cfg_attr(not(feature = "wgpu"), expect(dead_code))]
pub(crate) struct Need {
    pub what: MeshInput,
    /// Who reads what, in words.
    pub reason: String,
}

#[cfg_attr(not(feature = "wgpu"), expect(dead_code))]
pub(crate) enum MeshInput {
    Uv,
    Uv1,
    Colors,
    Attribute(AnyHandle),
}

impl Recipe {
    pub fn new(source: MaterialBuilder) -> Result<Self> {
        let (model, mut settings) = (source.model, source.settings.clone());
        let is_lacking = |map: &Map| source.maps[*map as usize].is_some() && !model.has(map.slot());
        if let Some(map) = Map::ALL.into_iter().find(is_lacking) {
            return Err(conflict(format!("a {model} material has no {} map", map.slot().name())));
        }
        if source.maps[Map::Emissive as usize].is_some() {
            settings.emissive.get_or_insert(Vec3::ONE);
        }
        let values = Values::new(model, &settings)?;
        let own = values.named(model).into_iter().map(|(name, _, uniform)| (name, uniform));
        let patches = PatchSet::beside(own, model, &source.patches)?;
        let features = Features { alpha_test: settings.alpha_test.is_some(), ..source.features };
        Ok(Self { source, features, values, patches })
    }

    pub fn map(&self, map: Map) -> Option<&BoundMap> {
        self.source.maps[map as usize].as_ref().filter(|_| self.patches.owns(map.slot()))
    }

    pub fn has_vertex_colors(&self) -> bool {
        self.features.vertex_colors && self.patches.owns(Slot::Color)
    }

    pub fn tests_alpha(&self) -> bool {
        self.features.alpha_test && self.patches.owns(Slot::Keep)
    }

    pub fn uses_keep(&self) -> bool {
        self.tests_alpha() || self.patches.steps(Slot::Keep).next().is_some()
    }

    pub fn needs(&self) -> Vec<Need> {
        let mut needs = Vec::new();
        let mut need = |what, reason| needs.push(Need { what, reason });
        if self.has_vertex_colors() {
            need(MeshInput::Colors, "the material uses vertex colours".to_owned());
        }
        for (map, bound) in Map::ALL.into_iter().filter_map(|map| Some((map, self.map(map)?))) {
            let (input, set) = if bound.on_uv1 { (MeshInput::Uv1, "uv1") } else { (MeshInput::Uv, "uv") };
            need(input, format!("the material's {} map reads `{set}`", map.slot().name()));
        }
        for (Patch { id, .. }, step) in self.patches.all_steps() {
            let fields = step.code.context_fields();
            for (input, set) in [(MeshInput::Uv, "uv"), (MeshInput::Uv1, "uv1")] {
                if fields.contains(set) {
                    need(input, format!("the patch {id:?} reads `{set}`"));
                }
            }
            for used in step.code.uses().filter(|used| used.role == HandleKind::Attribute) {
                need(
                    MeshInput::Attribute(used.handle),
                    format!("the patch {id:?} reads the attribute `{}`", used.name),
                );
            }
        }
        needs
    }
}
