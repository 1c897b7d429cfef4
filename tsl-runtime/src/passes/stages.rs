//! What each stage may take, give and do.

use super::{Code, Routine, limits};
use crate::graph::*;
use crate::{Error, ErrorKind, Result};

pub fn refuse(at: Location, message: String) -> Error {
    Error::new(ErrorKind::Shader, message).at(at)
}

pub fn check_signatures(entry: &Entry) -> Result<()> {
    const VEC4: Type = Type::Vector(Scalar::F32, 4);
    for (_, function) in entry.roots().filter(|(stage, _)| stage.is_some()) {
        if function.params.iter().any(|param| matches!(param, Param::Mut(_))) {
            return Err(refuse(function.at, "a stage cannot take a `&mut` parameter".into()));
        }
    }
    match entry {
        Entry::Function(_) | Entry::Splice(_) => Ok(()),
        Entry::Compute { function, .. } if !function.params.is_empty() || function.result != Type::Unit => {
            let message =
                "a compute shader takes and returns nothing; it works on the buffers that it captures";
            Err(refuse(function.at, message.into()))
        }
        Entry::Compute { function, workgroup_size } => {
            if workgroup_size.iter().any(|&size| size == 0 || size > 16_384) {
                let message =
                    format!("a workgroup measures 1 to 16384 along each axis, not {workgroup_size:?}");
                return Err(Error::new(ErrorKind::Usage, message).at(function.at));
            }
            Ok(())
        }
        Entry::Render { vertex, fragment } => {
            let varyings = match vertex.result {
                VEC4 => None,
                Type::Struct(Struct { fields: [position, varyings], .. }) if position.ty == VEC4 => {
                    Some(varyings.ty)
                }
                other => {
                    let message = format!(
                        "a vertex shader returns its clip position, a `Vec4`, alone or in a pair with its \
                         varyings; this one returns `{other}`"
                    );
                    return Err(refuse(vertex.at, message));
                }
            };
            let Some(fragment) = fragment else { return Ok(()) };
            match (&fragment.params[..], varyings) {
                ([], _) => Ok(()),
                (&[taken], Some(given)) if fragment.param_type(taken) == given => Ok(()),
                (taken, given) => {
                    let taken: Vec<_> =
                        taken.iter().map(|&param| format!("`{}`", fragment.param_type(param))).collect();
                    let given = given.map_or("no varyings".into(), |ty| format!("`{ty}`"));
                    let message = format!(
                        "the fragment shader takes {}, but the vertex shader gives {given}",
                        taken.join(", ")
                    );
                    Err(refuse(fragment.at, message))
                }
            }
        }
    }
}

pub fn check(code: &Code) -> Result<()> {
    for usage in &code.resources {
        let kind = usage.resource.kind();
        if !matches!(kind, ResourceKind::Buffer(_) | ResourceKind::Workgroup(_))
            && kind.ty().contains(&|part| matches!(part, Type::Atomic(_)))
        {
            let message = format!("{usage} holds an atomic, which only buffers and workgroup memory can");
            return Err(refuse(usage.at, message));
        }
    }
    for (position, routine) in code.routines.iter().enumerate() {
        for stage in routine.stages.iter() {
            for &(action, at) in &routine.actions {
                if let Some(message) = objection(code, routine, action, stage) {
                    return Err(code.blame(position, stage, at, message));
                }
            }
        }
    }
    check_locations(code)
}

/// Why `stage` may not perform `action`.
fn objection(code: &Code, routine: &Routine, action: Properties, stage: Stage) -> Option<String> {
    use Stage::{Compute, Fragment, Vertex};
    let only = |what: &str, home: Stage| {
        format!("{what} works only in a {home} shader, and this is a {stage} shader")
    };
    let missing = action.stage.filter(|&home| home != stage);
    let Some((id, touch)) = action.resource() else {
        if action.reach == Reach::Input(Input::ScreenSize) && stage == Compute {
            return Some("`screen_size` works only in a vertex or fragment shader".into());
        }
        if action.needs == Some(Feature::Subgroups) && stage == Vertex {
            return Some(format!("`{}` works only in a fragment or compute shader", snake_case(action.name)));
        }
        return missing.map(|home| only(&format!("`{}`", snake_case(action.name)), home));
    };
    let usage = &code.resources[routine.resource(id)];
    let writes = touch.writes();
    let it = || usage.to_string();
    Some(match (usage.resource.kind(), stage) {
        (ResourceKind::Workgroup(_), Vertex | Fragment) => only(&it(), Compute),
        (ResourceKind::Attribute { .. }, Fragment) => {
            format!("{}; hand it on in a varying", only(&it(), Vertex))
        }
        (ResourceKind::Attribute { .. }, Compute) => only(&it(), Vertex),
        (ResourceKind::Varying(_), Compute) => format!("{} has no meaning in a compute shader", it()),
        (ResourceKind::Varying(_), Fragment) if writes => format!("only a vertex shader can write {}", it()),
        (ResourceKind::Varying(_), Fragment) if !usage.written.contains(Vertex) => {
            format!("the fragment shader reads {}, but the vertex shader never writes it", it())
        }
        (ResourceKind::Texture(_), Vertex | Compute) if action.team == Some(Team::Quad) => {
            let what = format!("sampling {} at an implicit level", it());
            format!("{}; state the level, as with `sample_level`", only(&what, Fragment))
        }
        (ResourceKind::Buffer(_) | ResourceKind::Texture(_), Vertex) if usage.is_writable() => {
            if usage.written.contains(Vertex) && !writes {
                // The write is the better line to blame.
                return None;
            } else if writes {
                format!("a vertex shader cannot write to {} or use its atomics", it())
            } else if usage.written.is_empty() {
                format!("a vertex shader cannot use {}, because it holds atomics", it())
            } else {
                format!("the vertex shader cannot use {}, because the fragment shader writes to it", it())
            }
        }
        _ => only(&format!("`{}`", snake_case(action.name)), missing?),
    })
}

/// Devices allow far fewer, but flattening an absurd type must not take long.
fn check_locations(code: &Code) -> Result<()> {
    fn locations(ty: Type) -> usize {
        match ty {
            Type::Struct(ty) => ty.fields.iter().map(|field| locations(field.ty)).sum(),
            Type::Array(..) | Type::Matrix { .. } => ty.parts() as usize * locations(ty.part(0)),
            _ => usize::from(ty != Type::Unit),
        }
    }
    for &(stage, root) in &code.roots {
        let (Some(stage), function) = (stage, &code.routines[root].function) else { continue };
        let handles = |wanted: fn(ResourceKind) -> bool| -> usize {
            let kinds = code.resources.iter().map(|usage| usage.resource.kind());
            kinds
                .filter(|&kind| stage == Stage::Vertex && wanted(kind))
                .map(|kind| locations(kind.ty()))
                .sum()
        };
        let locations = |ty| if code.is_spliced { 0 } else { locations(ty) };
        let taken = function.params.iter().map(|&param| locations(function.param_type(param))).sum::<usize>()
            + handles(|kind| matches!(kind, ResourceKind::Attribute { .. }));
        let given = locations(function.result) + handles(|kind| matches!(kind, ResourceKind::Varying(_)));
        for (count, verb) in [(taken, "takes"), (given, "gives")] {
            if count > limits::LOCATIONS {
                let message = format!(
                    "the {stage} shader {verb} {count} scalars and vectors; the limit is {}, and most devices \
                     allow 16",
                    limits::LOCATIONS
                );
                return Err(limits::exceeded(function.at, message));
            }
        }
    }
    Ok(())
}

/// How Rust spells the name of a WGSL builtin.
pub fn snake_case(name: &str) -> String {
    name.chars()
        .flat_map(|c| c.is_ascii_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()]))
        .collect()
}

/// Refuses a `size` that an imported entry point under `root` was not written for.
pub fn check_workgroup_size(root: &Function, size: [u32; 3]) -> Result<()> {
    let (mut open, mut seen) = (vec![root], rustc_hash::FxHashSet::default());
    while let Some(Function { name, at, workgroup_size, callees, .. }) = open.pop() {
        if let Some(own) = workgroup_size.filter(|&own| own != size) {
            return Err(refuse(
                *at,
                format!("`{name}` is written for workgroups of {own:?}, and this program has {size:?}"),
            ));
        }
        open.extend(
            callees.iter().map(|callee| &**callee).filter(|&callee| seen.insert(std::ptr::from_ref(callee))),
        );
    }
    Ok(())
}
