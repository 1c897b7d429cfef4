//! Brings in WGSL that the user wrote.
//!
//! Of each source, only the declarations that an imported function reaches are copied, under names
//! that are free in the module. A struct in an imported signature gives way to its Rust twin.

mod scan;
mod signature;

use std::sync::Arc;

use naga::valid::{GlobalUse, ModuleInfo, ShaderStages};
use naga::{AddressSpace, Expression};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Name;
use super::printer::Printer;
use super::resources::texture_access;
use super::types::spell_access;
use super::{Access, validate};
use crate::graph::*;
use crate::passes::{Code, refuse};
use crate::{Error, Result};
use scan::Declaration;
use signature::{Extra, Matcher};

#[derive(Default)]
pub struct Imports {
    sources: Vec<ForeignSource>,
    /// The textures and samplers that each imported routine takes, with their positions.
    extras: FxHashMap<usize, Vec<(usize, Extra)>>,
}

struct ForeignSource {
    text: Arc<str>,
    module: naga::Module,
    info: ModuleInfo,
    structs: FxHashMap<String, Type>,
    /// The routines that it defines.
    routines: Vec<usize>,
}

fn refuse_import(function: &Function, cause: &str) -> Error {
    refuse(function.at, format!("cannot import `{}`: {cause}", function.name))
}

impl Imports {
    /// Checks each imported function, and adds what it does with its textures to `code`.
    pub fn new(code: &mut Code) -> Result<Self> {
        let mut imports = Self::default();
        for position in 0..code.routines.len() {
            if let Some(text) = &code.routines[position].function.foreign {
                let source = imports.source(text, &code.routines[position].function)?;
                let (extras, has_state) = source.check(code, position)?;
                code.routines[position].has_state = has_state;
                note_usage(code, position, &extras);
                imports.extras.insert(position, extras);
            }
        }
        for source in &imports.sources {
            source
                .routines
                .iter()
                .try_for_each(|position| check_access(code, *position, &imports.extras[position]))?;
        }
        Ok(imports)
    }

    fn source(&mut self, text: &Arc<str>, function: &Function) -> Result<&mut ForeignSource> {
        let position =
            self.sources.iter().position(|source| source.text == *text).unwrap_or(self.sources.len());
        if position == self.sources.len() {
            let (module, info) = validate::run(text, &[]).map_err(|problem| {
                refuse_import(function, &format!("its WGSL is not valid:\n{}", problem.report))
            })?;
            self.sources.push(ForeignSource {
                text: text.clone(),
                module,
                info,
                structs: FxHashMap::default(),
                routines: Vec::new(),
            });
        }
        Ok(&mut self.sources[position])
    }

    /// The textures and samplers to pass to a routine, each with its position among the arguments.
    pub fn textures(&self, routine: usize, printer: &Printer) -> impl Iterator<Item = (usize, Name)> {
        let variables = move |id| printer.bound.resources[printer.code.routines[routine].resource(id)];
        self.extras.get(&routine).into_iter().flatten().map(move |&(position, extra)| match extra {
            Extra::Texture(id, _) => (position, variables(id).name),
            Extra::Sampler { texture, compares: false } => (position, variables(texture).sampler),
            Extra::Sampler { texture, compares: true } => (position, variables(texture).comparison),
        })
    }
}

impl ForeignSource {
    /// Gives the routine's textures and samplers, and whether it [has state](crate::passes::Routine).
    fn check(&mut self, code: &Code, position: usize) -> Result<(Vec<(usize, Extra)>, bool)> {
        let routine = &code.routines[position];
        let ours = &*routine.function;
        let name = wgsl_name(ours);
        let functions = &self.module.functions;
        let Some((handle, theirs)) =
            functions.iter().find(|(_, function)| function.name.as_deref() == Some(name))
        else {
            let others: Vec<_> =
                functions.iter().filter_map(|(_, function)| function.name.as_deref()).collect();
            let others = if others.is_empty() {
                "none that can be called".into()
            } else {
                format!("`{}`", others.join("`, `"))
            };
            return Err(refuse_import(
                ours,
                &format!("the WGSL has no function of that name; it has {others}"),
            ));
        };
        let extras = Matcher { module: &self.module, structs: &mut self.structs }
            .signature(ours, theirs)
            .map_err(|cause| refuse_import(ours, &cause))?;
        for stage in routine.stages.iter() {
            let flag = [ShaderStages::VERTEX, ShaderStages::FRAGMENT, ShaderStages::COMPUTE][stage as usize];
            if !self.info[handle].available_stages.contains(flag) {
                let message = format!("the WGSL of `{name}` does something that a {stage} shader cannot");
                return Err(code.blame(position, stage, ours.at, message));
            }
        }
        self.routines.push(position);
        let mut globals = self.module.global_variables.iter();
        let has_state = globals.any(|(global, _)| self.info[handle][global].contains(GlobalUse::READ))
            || extras.iter().any(|(_, extra)| matches!(extra, Extra::Texture(_, Access::ReadWrite)));
        Ok((extras, has_state))
    }

    fn is_private(&self, name: &str) -> bool {
        let mut globals = self.module.global_variables.iter();
        globals
            .any(|(_, global)| global.name.as_deref() == Some(name) && global.space == AddressSpace::Private)
    }

    /// The functions that themselves compare neighbouring pixels.
    fn needing_neighbours(&self) -> FxHashSet<&str> {
        let needs = |expression: &Expression| match expression {
            Expression::ImageSample { level, .. } => level.implicit_derivatives(),
            _ => matches!(expression, Expression::Derivative { .. }),
        };
        let functions = self.module.functions.iter().map(|(_, function)| function);
        let functions =
            functions.filter(|function| function.expressions.iter().any(|(_, inner)| needs(inner)));
        functions.filter_map(|function| function.name.as_deref()).collect()
    }

    /// Marks the declarations that the imported functions need.
    fn reach(&self, declarations: &[Declaration], code: &Code) -> Result<Vec<bool>> {
        let by_name: FxHashMap<_, _> =
            declarations.iter().map(|declaration| declaration.name).zip(0..).collect();
        let mut reached = vec![false; declarations.len()];
        for function in self.routines.iter().map(|&position| &*code.routines[position].function) {
            let mut pending = vec![wgsl_name(function)];
            while let Some(name) = pending.pop() {
                let Some(&position) = by_name.get(name) else {
                    // The source is valid, so a name that it does not declare is one of WGSL's own.
                    if name.ends_with("Barrier") {
                        let cause = format!(
                            "it calls `{name}`, and barriers can be checked only in Rust; call it there"
                        );
                        return Err(refuse_import(function, &cause));
                    }
                    continue;
                };
                let declaration: &Declaration = &declarations[position];
                if matches!(declaration.kind, "var" | "override") && !self.is_private(name) {
                    let cause =
                        format!("it uses the module's `{} {name}`; make that a parameter", declaration.kind);
                    return Err(refuse_import(function, &cause));
                }
                if !std::mem::replace(&mut reached[position], true) {
                    pending.extend(declaration.globals.iter().map(|span| &self.text[span.clone()]));
                }
            }
        }
        Ok(reached)
    }
}

fn wgsl_name(function: &Function) -> &'static str {
    function.name.trim_start_matches("r#")
}

fn note_usage(code: &mut Code, position: usize, extras: &[(usize, Extra)]) {
    let routine = &code.routines[position];
    for &(_, extra) in extras {
        let (id, touch) = match extra {
            Extra::Texture(id, Access::Read) => (id, Touch::Read),
            Extra::Texture(id, Access::Write) => (id, Touch::Write),
            Extra::Texture(id, Access::ReadWrite | Access::Atomic) => (id, Touch::Update),
            Extra::Sampler { texture, compares } => (texture, Touch::Sample { compares }),
        };
        code.resources[routine.resource(id)].note(touch, routine.stages);
    }
}

/// The access to a storage texture is part of its type.
fn check_access(code: &Code, position: usize, extras: &[(usize, Extra)]) -> Result<()> {
    let routine = &code.routines[position];
    for &(_, extra) in extras {
        if let Extra::Texture(id, theirs) = extra
            && let usage = &code.resources[routine.resource(id)]
            && let ResourceKind::Texture(ty) = usage.resource.kind()
            && texture_access(usage, ty) != theirs
        {
            let (name, access) = (usage.name, spell_access(theirs));
            let cause =
                format!("it takes `{name}` with `{access}` access, but the program needs `read_write`");
            return Err(refuse_import(&routine.function, &cause));
        }
    }
    Ok(())
}

impl Printer<'_> {
    pub fn import(&mut self, imports: &Imports) -> Result<()> {
        imports.sources.iter().try_for_each(|source| self.copy(source))
    }

    fn copy(&mut self, source: &ForeignSource) -> Result<()> {
        let (text, code) = (&*source.text, self.code);
        let declarations = scan::declarations(text);
        let reached = source.reach(&declarations, code)?;
        let needed = || {
            declarations
                .iter()
                .zip(&reached)
                .filter_map(|(declaration, reached)| reached.then_some(declaration))
        };
        let function = |position: &usize| &*code.routines[*position].function;

        // A local of the source must not hide a declaration's new name.
        let words: FxHashSet<_> = scan::tokens(text).map(|span| &text[span]).collect();
        let is_safe = |new: &str, old: &str| new == old || !words.contains(new);
        let mut renamed = FxHashMap::default();
        for &Declaration { name, .. } in needed() {
            let twin = source.structs.get(name).map(|&ty| self.spell(ty).into_owned());
            if let Some(twin) = twin.as_ref().filter(|twin| is_safe(twin, name)) {
                renamed.insert(name, twin.clone());
                continue;
            }
            let mut new = self.names.global(name);
            while !is_safe(&self.names[new], name) {
                new = self.names.global(name);
            }
            for position in source.routines.iter().filter(|position| wgsl_name(function(position)) == name) {
                self.functions[*position] = new;
            }
            if let Some(twin) = twin {
                self.types.declare(None, &format!("alias {} = {twin};\n", &self.names[new]));
            }
            renamed.insert(name, self.names[new].to_owned());
        }

        let needing_neighbours = source.needing_neighbours();
        self.diverges |= needed().any(|declaration| needing_neighbours.contains(declaration.name));
        for declaration in needed().filter(|declaration| !source.structs.contains_key(declaration.name)) {
            let (mut copy, mut copied) = (String::new(), declaration.span.start);
            for span in &declaration.globals {
                let name = &text[span.clone()];
                let new = renamed.get(name).map_or(name, String::as_str);
                copy.extend([&text[copied..span.start], new]);
                copied = span.end;
            }
            copy.extend([&text[copied..declaration.span.end], "\n"]);
            let mut importers = source.routines.iter().map(function);
            let importer = importers
                .clone()
                .find(|function| wgsl_name(function) == declaration.name)
                .or(importers.next());
            // Tint refuses a NUL even in a comment.
            self.helpers.declare(importer.map(|function| function.at), &copy.trim_start().replace('\0', " "));
        }
        Ok(())
    }
}
