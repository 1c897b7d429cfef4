//! Finds the optional features that a program needs, and checks the rules that come with them.

use rustc_hash::FxHashSet;

use super::Code;
use super::stages::{refuse, snake_case};
use crate::Result;
use crate::graph::*;

/// The first use of a feature.
#[derive(Clone, Debug)]
pub struct FirstUse {
    pub feature: Feature,
    /// What uses it, as the user spells that.
    #[cfg_attr(not(feature = "wgpu"), allow(dead_code, reason = "only a device can lack a feature"))]
    pub what: String,
    pub at: Location,
}

#[derive(Default)]
struct Needs {
    found: Vec<FirstUse>,
    structs: FxHashSet<*const Struct>,
}

/// One for each feature, in their order.
pub fn needs(program: &Program, code: &Code) -> Result<Vec<FirstUse>> {
    let mut needs = Needs::default();
    for routine in &code.routines {
        let function = &*routine.function;
        function.params.iter().for_each(|&param| needs.add_type(function.param_type(param), function.at));
        for value in function.values.iter().filter(|value| value.uses > 0) {
            needs.add_type(value.ty, value.at);
        }
        needs.add_type(function.result, function.at);
        for &(action, at) in &routine.actions {
            if let Some(feature) = action.needs {
                check_workgroup(&program.entry, action, at)?;
                needs.add(feature, || snake_case(action.name), at);
            }
        }
    }
    for usage in &code.resources {
        usage.resource.types().for_each(|ty| needs.add_type(ty, usage.at));
    }
    if !needs.found.is_empty() {
        check_boundaries(code)?;
    }
    if program.dual_source {
        let at = code.routines[code.roots[code.roots.len() - 1].1].function.at;
        needs.add(Feature::DualSourceBlending, || "dual_source".into(), at);
    }
    if let Some(usage) = code.resources.iter().find(|usage| program.placement.is_immediate(&usage.resource)) {
        needs.add(Feature::Immediates, || "immediate".into(), usage.at);
    }
    needs.found.sort_by_key(|need| need.feature);
    Ok(needs.found)
}

impl Needs {
    #[cold]
    fn add(&mut self, feature: Feature, what: impl FnOnce() -> String, at: Location) {
        if self.found.iter().all(|need| need.feature != feature) {
            self.found.push(FirstUse { feature, what: what(), at });
        }
    }

    #[inline]
    fn add_type(&mut self, ty: Type, at: Location) {
        if let Some(feature) = ty.feature() {
            self.add(feature, || ty.to_string(), at);
        } else if let Type::Array(..) | Type::Struct(_) = ty {
            self.add_parts(ty, at);
        }
    }

    fn add_parts(&mut self, whole: Type, at: Location) {
        match whole {
            Type::Struct(ty) if !self.structs.insert(ty) => {}
            Type::Struct(ty) => ty.fields.iter().for_each(|field| self.add_type(field.ty, at)),
            _ => self.add_type(whole.part(0), at),
        }
    }
}

/// naga refuses these inputs in other workgroups, though WGSL does not.
fn check_workgroup(entry: &Entry, action: Properties, at: Location) -> Result<()> {
    match (entry, action.reach) {
        (
            &Entry::Compute { workgroup_size: [x, y, z], .. },
            Reach::Input(Input::SubgroupId | Input::SubgroupInvocationId),
        ) if y > 1 || z > 1 => {
            let name = action.name;
            Err(refuse(
                at,
                format!("wgpu has `{name}` only in workgroups of one row, not of {x} x {y} x {z}"),
            ))
        }
        _ => Ok(()),
    }
}

/// Refuses the scalars that cannot enter or leave a stage.
fn check_boundaries(code: &Code) -> Result<()> {
    let check = |ty: Type, is_vertex_input: bool, at| {
        if ty.contains(&|part| part.feature() == Some(Feature::Int64)) {
            let advice = "pass its halves, `x as u32` and `(x >> 32) as u32`";
            return Err(refuse(at, format!("a 64-bit integer cannot enter or leave a stage: {advice}")));
        }
        if is_vertex_input && ty.contains(&|part| part.feature().is_some()) {
            let advice =
                "take `f32`s and give them a `vertex_layout` of `Float16` formats, or index a `Buffer`";
            return Err(refuse(at, format!("a vertex input cannot hold an `f16`: {advice}")));
        }
        Ok(())
    };
    for &(stage, root) in code.roots.iter().filter(|(stage, _)| stage.is_some() && !code.is_spliced) {
        let function = &code.routines[root].function;
        for &param in &function.params {
            check(function.param_type(param), stage == Some(Stage::Vertex), function.at)?;
        }
        check(function.result, false, function.at)?;
    }
    code.resources.iter().try_for_each(|usage| match usage.resource.kind() {
        ResourceKind::Attribute { ty, .. } => check(ty, true, usage.at),
        ResourceKind::Varying(ty) => check(ty, false, usage.at),
        _ => Ok(()),
    })
}
