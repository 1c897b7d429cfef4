//! A material in words.

use std::fmt::{self, Display};

use super::patch::{PatchFunction, Slot};
use super::recipe::Recipe;
use super::settings::Features;
use super::{Blending, Key, Map, Patch, PatchSet, Side};
use crate::shader::reflect::HandleKind;

pub(super) struct Explanation<'a>(pub &'a Recipe, pub Key);

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(recipe, key) = *self;
        let Features { vertex_colors, side, alpha_test, blend, blending, depth_write, ignores_depth } =
            recipe.features;
        let features = [
            (vertex_colors, "vertex colours"),
            (side == Side::Double, "double-sided"),
            (side == Side::Back, "back faces"),
            (alpha_test, "alpha test"),
            (blend && blending == Blending::Alpha, "blended"),
            (blending == Blending::Additive, "additive"),
            (blending == Blending::Multiply, "multiplying"),
            (blending == Blending::Premultiplied, "premultiplied"),
            (depth_write == Some(true), "writes depth"),
            (depth_write == Some(false), "writes no depth"),
            (ignores_depth, "no depth test"),
        ];
        write!(f, "{} material", recipe.patches.model)?;
        features.iter().filter(|(is_on, _)| *is_on).try_for_each(|(_, name)| write!(f, ", {name}"))?;
        writeln!(f, "\nkey {key}")?;
        slots(f, &recipe.patches, |f, slot| own_part(f, recipe, slot))
    }
}

/// `own` adds what the material's own part of a slot uses.
pub(super) fn slots(
    f: &mut fmt::Formatter<'_>,
    set: &PatchSet,
    own: impl Fn(&mut fmt::Formatter<'_>, Slot) -> fmt::Result,
) -> fmt::Result {
    for &slot in Slot::ALL.iter().filter(|&&slot| set.model.has(slot)) {
        writeln!(f, "{}", slot.name())?;
        if set.owns(slot) {
            write!(f, "    material")?;
            own(f, slot)?;
            writeln!(f)?;
        }
        set.steps(slot).try_for_each(|(patch, step)| patch_part(f, patch, step))?;
    }
    for patch in set.patches.iter().filter(|patch| !patch.exposed.is_empty()) {
        let names: Vec<_> = patch.exposed.iter().map(|(name, _)| format!("{name:?}")).collect();
        writeln!(f, "patch {:?} exposes {}", patch.id, names.join(", "))?;
    }
    Ok(())
}

fn own_part(f: &mut fmt::Formatter<'_>, recipe: &Recipe, slot: Slot) -> fmt::Result {
    let map = Map::ALL.into_iter().filter(|map| map.slot() == slot).find_map(|map| recipe.map(map));
    let is_idle = (slot == Slot::Keep && !recipe.tests_alpha()) || (slot == Slot::Normal && map.is_none());
    let values = recipe
        .values
        .named(recipe.patches.model)
        .into_iter()
        .filter(|&(_, owner, _)| owner == slot && !is_idle);
    list(f, "uniforms", values.map(|(name, ..)| name))?;
    list(f, "map on", map.map(|map| if map.on_uv1 { "uv1" } else { "uv" }).into_iter())
}

fn patch_part(f: &mut fmt::Formatter<'_>, patch: &Patch, step: &PatchFunction) -> fmt::Result {
    write!(
        f,
        "    patch {:?} v{} {}",
        patch.id,
        patch.version,
        if step.replaces { "replaces" } else { "appends" }
    )?;
    if step.slot.moves_vertices() {
        f.write_str(if patch.keeps_normals { "; keeps normals" } else { "; normals follow" })?;
    }
    let roles = [
        (HandleKind::Uniform, "uniforms"),
        (HandleKind::Texture, "textures"),
        (HandleKind::Buffer, "buffers"),
        (HandleKind::Attribute, "attributes"),
        (HandleKind::Varying, "varyings"),
    ];
    for (role, title) in roles {
        list(f, title, step.code.uses().filter(|used| used.role == role).map(|used| used.name))?;
    }
    writeln!(f)
}

fn list<'a>(f: &mut fmt::Formatter<'_>, title: &str, names: impl Iterator<Item = &'a str>) -> fmt::Result {
    match &names.collect::<Vec<_>>()[..] {
        [] => Ok(()),
        names => write!(f, "; {title} {}", names.join(", ")),
    }
}
