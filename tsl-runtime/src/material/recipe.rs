//! A material's parts, once they are known to fit together.

use std::collections::{HashMap, HashSet};

use super::patch::{AnyUniform, PatchFunction, Slot};
use super::settings::{BoundMap, Features, Values};
use super::shading::Displacement;
use super::{Map, MaterialBuilder, Model, conflict, order};
use crate::prelude::*;
use crate::shader::reflect::{AnyHandle, HandleKind};
use crate::{Error, Result};

pub(super) struct Recipe {
    /// What it was built from.
    pub source: MaterialBuilder,
    pub model: Model,
    pub features: Features,
    pub values: Values,
    /// In the order in which they run.
    pub patches: Vec<Patch>,
    pub local: Vec<Displacement<Local>>,
    pub world: Vec<Displacement<World>>,
    /// Every public name, with the patch that owns it.
    pub names: HashMap<String, (Option<String>, AnyUniform)>,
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
        source.patches.iter().try_for_each(|patch| check_patch(patch, model))?;
        let mut recipe = Self {
            model,
            features: Features { alpha_test: settings.alpha_test.is_some(), ..source.features },
            values: Values::new(model, &settings)?,
            patches: order::sort(&source.patches)?,
            source,
            local: Vec::new(),
            world: Vec::new(),
            names: HashMap::new(),
        };
        recipe.check_replacements()?;
        recipe.check_varyings()?;
        recipe.claim_names()?;
        recipe.local = recipe.displacements(Slot::Displace)?;
        recipe.world = recipe.displacements(Slot::DisplaceWorld)?;
        Ok(recipe)
    }

    /// The steps of a slot in the order in which they run.
    pub fn steps(&self, slot: Slot) -> impl Iterator<Item = (&Patch, &PatchFunction)> {
        [true, false].into_iter().flat_map(move |replaces| {
            self.all_steps().filter(move |(_, step)| step.slot == slot && step.replaces == replaces)
        })
    }

    fn all_steps(&self) -> impl Iterator<Item = (&Patch, &PatchFunction)> {
        self.patches.iter().flat_map(|patch| patch.steps.iter().map(move |step| (patch, step)))
    }

    /// Whether the material's own part of a slot runs.
    pub fn owns(&self, slot: Slot) -> bool {
        self.model.has(slot) && !self.all_steps().any(|(_, step)| step.slot == slot && step.replaces)
    }

    pub fn map(&self, map: Map) -> Option<&BoundMap> {
        self.source.maps[map as usize].as_ref().filter(|_| self.owns(map.slot()))
    }

    pub fn has_vertex_colors(&self) -> bool {
        self.features.vertex_colors && self.owns(Slot::Color)
    }

    pub fn tests_alpha(&self) -> bool {
        self.features.alpha_test && self.owns(Slot::Keep)
    }

    pub fn uses_keep(&self) -> bool {
        self.tests_alpha() || self.steps(Slot::Keep).next().is_some()
    }

    pub fn discards_outside_keep(&self) -> bool {
        self.all_steps().any(|(_, step)| step.slot != Slot::Keep && step.code.discards())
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
        for (Patch { id, .. }, step) in self.all_steps() {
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

    fn check_replacements(&self) -> Result<()> {
        let mut owners = HashMap::new();
        for (patch, step) in self.all_steps().filter(|(_, step)| step.replaces) {
            if let Some(owner) = owners.insert(step.slot, &patch.id) {
                let (slot, id) = (step.slot.name(), &patch.id);
                return Err(conflict(format!(
                    "the patches {owner:?} and {id:?} both replace `{slot}`, which can have one owner; let one append"
                )));
            }
        }
        Ok(())
    }

    /// Each varying must be written by the time that it is read.
    fn check_varyings(&self) -> Result<()> {
        let mut written = HashSet::new();
        for (Patch { id, .. }, step) in Slot::ALL.iter().flat_map(|&slot| self.steps(slot)) {
            for used in step.code.uses().filter(|used| used.role == HandleKind::Varying) {
                let (name, slot) = (used.name, step.slot.name());
                if used.is_written && !step.slot.moves_vertices() {
                    return Err(conflict(format!(
                        "the patch {id:?} writes the varying `{name}` in `{slot}`; only `displace` and `displace_world` can"
                    )));
                } else if used.is_written {
                    written.insert(used.handle);
                } else if used.is_read && !written.contains(&used.handle) {
                    return Err(conflict(format!(
                        "the patch {id:?} reads the varying `{name}` in `{slot}`, but no patch writes it before that"
                    )));
                }
            }
        }
        Ok(())
    }

    fn claim_names(&mut self) -> Result<()> {
        let own = self.values.named(self.model).into_iter();
        self.names.extend(own.map(|(name, _, uniform)| (name.to_owned(), (None, uniform))));
        for Patch { id, exposed, .. } in &self.patches {
            for (name, uniform) in exposed {
                let Some((owner, _)) = self.names.insert(name.clone(), (Some(id.clone()), uniform.clone()))
                else {
                    continue;
                };
                let owner = owner.map_or("the material".to_owned(), |owner| format!("the patch {owner:?}"));
                return Err(conflict(format!(
                    "the patch {id:?} exposes a uniform as {name:?}, but {owner} has that name"
                )));
            }
        }
        Ok(())
    }

    fn displacements<S: super::Space>(&self, slot: Slot) -> Result<Vec<Displacement<S>>> {
        let displacement = |(patch, step): (&Patch, &PatchFunction)| {
            Displacement::new(step.code.shader(), !patch.keeps_normals).map_err(|error| {
                let id = &patch.id;
                error.about(format_args!(
                    "normals cannot follow the patch {id:?}, so it needs `keep_normals()`"
                ))
            })
        };
        self.steps(slot).map(displacement).collect()
    }
}

fn check_patch(patch: &Patch, model: Model) -> Result<()> {
    let (id, theirs, ours) = (&patch.id, patch.interface, Patch::INTERFACE);
    if theirs != ours {
        return Err(conflict(format!(
            "the patch {id:?} was written for slot interface {theirs}, but this is {ours}"
        )));
    }
    for step in &patch.steps {
        let slot = step.slot.name();
        if !model.has(step.slot) {
            return Err(conflict(format!(
                "the patch {id:?} uses the slot `{slot}`, which a {model} material lacks"
            )));
        }
        step.code
            .fingerprint()
            .map_err(|error: Error| error.about(format_args!("`{slot}` of the patch {id:?}")))?;
    }
    Ok(())
}
