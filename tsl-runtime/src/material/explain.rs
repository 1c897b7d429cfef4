//! A material in words.

use std::fmt::{self, Display};

use super::patch::PatchFunction;
use super::recipe::Recipe;
use super::settings::{BoundMap, Features};
use super::{Blending, Key, Map, Patch, PatchSet, Side, Slot};
use crate::shader::reflect::{AnyShader, HandleKind};

pub(super) struct Explanation<'a>(pub &'a Recipe, pub Key);

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(recipe, key) = *self;
        let Features { vertex_colors, side, alpha_test, blend, blending, depth_write, ignores_depth, .. } =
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
            (recipe.features.ignores_fog, "no fog"),
            (recipe.features.ignores_environment, "no environment"),
            (recipe.sight.color, "reads the colour behind"),
            (recipe.sight.depth, "reads the depth behind"),
        ];
        write!(f, "{} material", recipe.patches.model)?;
        features.iter().filter(|(is_on, _)| *is_on).try_for_each(|(_, name)| write!(f, ", {name}"))?;
        writeln!(f, "\nkey {key}")?;
        slots(
            f,
            &recipe.patches,
            |slot| map_of(recipe, slot).is_some(),
            |f, slot| own_part(f, recipe, slot),
        )?;
        let opacity = recipe.values.opacity.get();
        if opacity < 1.0 && !blend && !alpha_test {
            writeln!(
                f,
                "the opacity of {opacity} does not show, but for alpha to coverage: say `.blend(true)`"
            )?;
        }
        Ok(())
    }
}

/// The rarer slots are left out unless they have a patch or a map.
fn is_listed(set: &PatchSet, slot: Slot, has_map: bool) -> bool {
    let is_rare = slot == Slot::VertexNormal || slot.is_of_lighting();
    set.model.has(slot) && (!is_rare || has_map || set.user_of(slot).is_some())
}

fn map_of(recipe: &Recipe, slot: Slot) -> Option<&BoundMap> {
    Map::ALL.into_iter().filter(|map| map.slot() == slot).find_map(|map| recipe.map(map))
}

/// `own` adds what the material's own part of a slot uses.
pub(super) fn slots(
    f: &mut fmt::Formatter<'_>,
    set: &PatchSet,
    has_map: impl Fn(Slot) -> bool,
    own: impl Fn(&mut fmt::Formatter<'_>, Slot) -> fmt::Result,
) -> fmt::Result {
    for &slot in
        Slot::ALL.iter().filter(|&&slot| slot != Slot::ExtraOutput && is_listed(set, slot, has_map(slot)))
    {
        let is_skipped = slot.is_of_lighting() && slot != Slot::Occlusion && set.is_replaced(Slot::Output);
        writeln!(
            f,
            "{}{}",
            slot.name(),
            if is_skipped { " (not run, since `output` is replaced)" } else { "" }
        )?;
        if set.owns(slot) {
            write!(f, "    material")?;
            own(f, slot)?;
            writeln!(f)?;
        }
        set.steps(slot).try_for_each(|(patch, step)| patch_part(f, patch, step))?;
    }
    for output in set.outputs() {
        writeln!(f, "extra_output {:?}", output.name())?;
        if !set.steps_of(&output).any(|(_, step)| step.replaces) {
            write!(f, "    output")?;
            handles(f, output.own())?;
        }
        set.steps_of(&output).try_for_each(|(patch, step)| patch_part(f, patch, step))?;
    }
    for patch in set.patches.iter().filter(|patch| !patch.exposed.is_empty()) {
        let names: Vec<_> = patch.exposed.iter().map(|(name, _)| format!("{name:?}")).collect();
        writeln!(f, "patch {:?} exposes {}", patch.id, names.join(", "))?;
    }
    Ok(())
}

fn own_part(f: &mut fmt::Formatter<'_>, recipe: &Recipe, slot: Slot) -> fmt::Result {
    let map = map_of(recipe, slot);
    let is_idle = (slot == Slot::Keep && !recipe.tests_alpha()) || (slot == Slot::Normal && map.is_none());
    let listed_in = |owner| {
        if is_listed(&recipe.patches, owner, map_of(recipe, owner).is_some()) { owner } else { Slot::Output }
    };
    let values =
        recipe.values.named(|owner| recipe.uses(owner) && listed_in(owner) == slot && !is_idle).into_iter();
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
    handles(f, &step.code)
}

fn handles(f: &mut fmt::Formatter<'_>, code: &AnyShader) -> fmt::Result {
    let roles = [
        (HandleKind::Uniform, "uniforms"),
        (HandleKind::Texture, "textures"),
        (HandleKind::Buffer, "buffers"),
        (HandleKind::Attribute, "attributes"),
        (HandleKind::Varying, "varyings"),
    ];
    for (role, title) in roles {
        list(f, title, code.uses().filter(|used| used.role == role).map(|used| used.name))?;
    }
    writeln!(f)
}

fn list<'a>(f: &mut fmt::Formatter<'_>, title: &str, names: impl Iterator<Item = &'a str>) -> fmt::Result {
    match &names.collect::<Vec<_>>()[..] {
        [] => Ok(()),
        names => write!(f, "; {title} {}", names.join(", ")),
    }
}

#[cfg(feature = "viewer")]
impl super::Material {
    /// The address of each of its uniforms and a name for that, its own first.
    pub(crate) fn uniform_names(&self) -> Vec<(usize, String)> {
        use crate::{Uniform, Vec2, Vec3};

        fn address<T: 'static>(uniform: &super::patch::AnyUniform) -> Option<usize> {
            Some(uniform.downcast_ref::<Uniform<T>>()?.resource.address())
        }
        let recipe = &self.0.recipe;
        let own =
            recipe.values.named(|slot| recipe.uses(slot)).into_iter().filter_map(|(name, _, uniform)| {
                Some((
                    address::<f32>(&uniform).or(address::<Vec2>(&uniform)).or(address::<Vec3>(&uniform))?,
                    name.to_owned(),
                ))
            });
        let of_patches = recipe.patches.all_steps().flat_map(|(patch, step)| {
            step.code.uses().map(move |used| (used.handle.0.address(), format!("{}.{}", patch.id, used.name)))
        });
        own.chain(of_patches).collect()
    }
}
