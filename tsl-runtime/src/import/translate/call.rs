//! Calls, and the functions that they need.

use std::sync::Arc;

use naga::TypeInner;

use super::{Meaning, Translatable, Translator, narrow};
use crate::graph::*;
use crate::import::Language;
use crate::import::fault::{Attempt, Fault};
use crate::import::intern;
use crate::import::source::{Global, static_name};

/// As for functions in Rust.
const CALL_DEPTH: u32 = 256;

/// What a function is made for, of one argument.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Passing {
    Value,
    Lent,
    /// A pointer into something that the function can also reach in another way. Each step is a part, or else an
    /// index that is passed.
    Within(Lender, Vec<Option<u32>>),
    Texture(ResourceView, &'static str),
    Sampler(Option<Resource>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lender {
    Global(Global),
    /// A variable of this type, which is lent whole.
    Variable(Type),
    /// The same as for the argument at this position.
    Earlier(usize),
}

#[derive(Clone)]
pub struct Translated {
    pub function: Arc<Function>,
    /// The globals that it takes after its own parameters, each with whether that is a `&mut`.
    pub hidden: Arc<[(Global, bool)]>,
}

impl Translator<'_> {
    pub(super) fn call(&mut self, callee: Translatable, meanings: Vec<Meaning>) -> Attempt<ValueId> {
        let root =
            |meaning: &Meaning| if let Meaning::Place(place) = meaning { Some(place.root) } else { None };
        let roots = Vec::from_iter(meanings.iter().map(root));
        let (mut passings, mut arguments, mut copies) = (Vec::new(), Vec::new(), Vec::new());
        for (position, meaning) in meanings.into_iter().enumerate() {
            let place = match meaning {
                Meaning::Place(place) => place,
                Meaning::Value(value) => {
                    arguments.push(Argument::Value(value));
                    passings.push(Passing::Value);
                    continue;
                }
                Meaning::Texture(view, name) => {
                    passings.push(Passing::Texture(view, name));
                    continue;
                }
                Meaning::Sampler(texture) => {
                    passings.push(Passing::Sampler(texture));
                    continue;
                }
                Meaning::Elements(_) | Meaning::Headed { .. } => {
                    return Err(Fault::lacking("a pointer to a buffer"));
                }
            };
            let first = roots[..position].iter().position(|root| *root == Some(place.root));
            // Rust's borrows are apart, and GLSL copies in and out.
            let may_alias = self.plan.is_none() && self.source.language == Language::Wgsl;
            let lender = match (self.global_at(place.root), first) {
                _ if !may_alias => None,
                (Some(global), _) => Some(Lender::Global(global)),
                (None, Some(first)) => Some(Lender::Earlier(first)),
                (None, None) if roots[position + 1..].contains(&Some(place.root)) => {
                    let whole = Place { root: place.root, path: Default::default() };
                    let ty = self.code.function().place_type(&whole);
                    arguments.push(Argument::Mut(whole));
                    Some(Lender::Variable(ty))
                }
                (None, None) => None,
            };
            passings.push(match lender {
                Some(lender) => Passing::Within(lender, self.pass_indices(&place, &mut arguments)),
                None if first.is_some() && place.path.is_empty() => {
                    let value = self.code.load(place.clone());
                    let copy = self.code.declare("lent", value);
                    arguments.push(Argument::Mut(copy.into()));
                    copies.push((place, copy));
                    Passing::Lent
                }
                None => {
                    arguments.push(Argument::Mut(place));
                    Passing::Lent
                }
            });
        }
        let translated = self.translated(callee, passings)?;
        if self.plan.is_some() {
            copies.extend(narrow::arguments(self.code, &translated.function, &mut arguments));
        }
        let result = self.call_translated(&translated, arguments)?;
        for (place, copy) in copies {
            let value = self.code.load(copy);
            narrow::store(self.code, place, value);
        }
        Ok(result)
    }

    /// Adds the globals that `callee` takes.
    pub(super) fn call_translated(
        &mut self,
        callee: &Translated,
        mut arguments: Vec<Argument>,
    ) -> Attempt<ValueId> {
        self.spend(callee.hidden.len())?;
        for &(global, is_lent) in &*callee.hidden {
            arguments.push(match self.global(global)? {
                Meaning::Place(place) if is_lent => Argument::Mut(place),
                meaning => Argument::Value(self.load(meaning)?),
            });
        }
        Ok(self.code.call(&callee.function, &arguments))
    }

    fn pass_indices(&mut self, place: &Place, arguments: &mut Vec<Argument>) -> Vec<Option<u32>> {
        arguments.extend(place.indices().map(|index| Argument::Value(self.code.cast(index, Scalar::U32))));
        place.path.iter().map(|&step| if let Step::Part(part) = step { Some(part) } else { None }).collect()
    }

    fn global_at(&self, root: Root) -> Option<Global> {
        let is_there = |global: &Global| matches!(&self.globals[global], Some(Meaning::Place(place)) if place.root == root);
        self.hidden.iter().map(|&(global, _)| global).find(is_there)
    }

    pub(super) fn translated(&mut self, callee: Translatable, passings: Vec<Passing>) -> Attempt<Translated> {
        let key = (callee, passings);
        if let Some(known) = self.shared.functions.get(&key) {
            return Ok(known.clone());
        }
        let stack = if self.plan.is_some() { self.source.stack } else { 0 };
        let translated = stacker::maybe_grow(stack, stack, || with_room(|| self.translate(callee, &key.1)))?;
        if translated.function.call_depth > CALL_DEPTH {
            return Err(too_deep());
        }
        self.shared.functions.insert(key, translated.clone());
        Ok(translated)
    }

    fn translate(&mut self, callee: Translatable, passings: &[Passing]) -> Attempt<Translated> {
        if self.depth == CALL_DEPTH {
            return Err(too_deep());
        }
        let (source, function) = (self.source, callee.get(&self.source.module));
        let (name, info) = match callee {
            Translatable::Function(handle) => (static_name(&function.name), &source.info[handle]),
            Translatable::Entry(at) => {
                (intern::name(&source.module.entry_points[at].name), source.info.get_entry_point(at))
            }
        };
        let (line, column) = source.line_and_column(source.offset(callee.span(&source.module)).unwrap_or(0));
        let mut code = Builder::new(name, self.setting.file.moved_to(line, column));
        let fresh = Translator::new(source, self.setting, self.shared, &mut code, function);
        let mut inner = Translator { info: Some(info), depth: self.depth + 1, ..fresh };
        inner.move_to(callee.span(&source.module));
        inner.parameters(passings).and_then(|()| inner.body()).map_err(|fault| fault.at(inner.offset))?;
        if let Some(size) = inner.workgroup_size(callee) {
            inner.code.need_workgroup_size(size);
        }
        let (result, hidden) = (inner.result, inner.hidden.into());
        let function = code.finish(result);
        verify(&function, Form::Recorded).map_err(|error| {
            let offset = error
                .blamed()
                .and_then(Location::imported)
                .map(|(_, line, column)| source.offset_of(line, column));
            Fault { kind: error.kind(), message: error.message().into(), offset }
        })?;
        Ok(Translated { function, hidden })
    }

    fn parameters(&mut self, passings: &[Passing]) -> Attempt<()> {
        let (function, mut within) = (self.function, Vec::new());
        for (argument, passing) in function.arguments.iter().zip(passings) {
            let name = static_name(&argument.name);
            let ty = match self.source.module.types[argument.ty].inner {
                TypeInner::Pointer { base, .. } => base,
                _ => argument.ty,
            };
            let meaning = match passing {
                Passing::Value => self.ty(ty).map(|ty| Meaning::Value(self.code.param(name, ty)))?,
                Passing::Lent => {
                    self.ty(ty).map(|ty| Meaning::Place(self.code.mut_param(name, ty).into()))?
                }
                Passing::Texture(view, name) => Meaning::Texture(view.clone(), name),
                Passing::Sampler(texture) => Meaning::Sampler(texture.clone()),
                Passing::Within(lender, steps) => {
                    let root = match *lender {
                        Lender::Variable(ty) => Root::Variable(self.code.mut_param(name, ty)),
                        Lender::Earlier(at) if let Meaning::Place(place) = &self.arguments[at] => place.root,
                        // Globals come after all other parameters, and until then this is a stand-in.
                        _ => Root::Variable(VariableId(0)),
                    };
                    within.extend(if let Lender::Global(global) = *lender {
                        Some((self.arguments.len(), global))
                    } else {
                        None
                    });
                    let step = |step: &Option<u32>| {
                        step.map_or_else(|| Step::Index(self.code.param("index", Type::U32)), Step::Part)
                    };
                    Meaning::Place(Place { root, path: steps.iter().map(step).collect() })
                }
            };
            self.arguments.push(meaning);
        }
        for (position, global) in within {
            if let (Meaning::Place(whole), Meaning::Place(place)) =
                (self.global(global)?, &mut self.arguments[position])
            {
                place.root = whole.root;
            }
        }
        self.result = function.result.as_ref().map_or(Ok(Type::Unit), |result| self.ty(result.ty))?;
        Ok(())
    }
}

fn too_deep() -> Fault {
    Fault::limit(format!("calls go deeper than the limit of {CALL_DEPTH}"))
}
