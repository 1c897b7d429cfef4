//! What a function finds at each global, and what Rust's function provides for those that are parameters.

use std::sync::Mutex;

use naga::{AddressSpace, TypeInner};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::call::Translated;
use super::{Meaning, Translatable, Translator};
use crate::graph::*;
use crate::import::fault::{Attempt, Fault};
use crate::import::signature::{BufferShape, CallPlan, Tie};
use crate::import::source::{Global, GlobalFacts, GlobalRole};
use crate::import::{Supplied, intern, spelling, types};

impl Translator<'_> {
    pub(super) fn global(&mut self, global: Global) -> Attempt<Meaning> {
        let facts = self.source.facts(global);
        match self.globals.get(&global) {
            Some(Some(known)) if self.is_visible(known) => return Ok(known.clone()),
            Some(None) => {
                return Err(Fault::new(format!("the first value of `{}` depends on itself", facts.name)));
            }
            _ => self.globals.insert(global, None),
        };
        let tie = self.setting.ties.iter().find(|(tied, _)| *tied == global).map(|(_, tie)| tie);
        let meaning = with_room(|| match tie {
            Some(tie) => self.tied(facts, tie),
            None => self.untied(facts),
        })?;
        self.globals.insert(global, Some(meaning.clone()));
        Ok(meaning)
    }

    fn tied(&mut self, facts: &GlobalFacts, tie: &Tie) -> Attempt<Meaning> {
        let supplied =
            self.plan.and_then(|plan| plan.globals.iter().find(|(global, _)| *global == facts.global));
        Ok(match (tie, supplied) {
            (Tie::Lent, Some((_, Supplied::Value(value)))) => {
                Meaning::Place(self.code.declare(facts.name, *value).into())
            }
            (Tie::Passed, Some((_, Supplied::Value(value)))) => Meaning::Value(*value),
            (Tie::Lent, Some((_, Supplied::Mut(place)))) => Meaning::Place(place.clone()),
            (Tie::Passed | Tie::Lent, _) => {
                self.ty(facts.ty).map(|ty| self.parameter(facts, ty, *tie == Tie::Lent))?
            }
            (Tie::Uniform(uniform, name), _) => {
                let uniform = self.code.resource(uniform, name);
                Meaning::Value(self.code.read(uniform))
            }
            (Tie::Texture(view, _), _)
                if let TypeInner::Sampler { .. } = self.source.module.types[facts.ty].inner =>
            {
                Meaning::Sampler(Some(view.resource.clone()))
            }
            (Tie::Texture(view, name), _) => Meaning::Texture(view.clone(), name),
            (Tie::Memory(memory, name, shape), _) => {
                let buffer = self.code.resource(memory, name);
                let whole = Place::from(buffer);
                match *shape {
                    BufferShape::Whole => Meaning::Place(whole),
                    BufferShape::Element(index) => {
                        Meaning::Place(whole.then(Step::Index(self.code.scalar(Scalar::U32, index))))
                    }
                    BufferShape::Header => Meaning::Place(whole.then(Step::Part(0))),
                    BufferShape::Elements => Meaning::Elements(buffer),
                    BufferShape::Headed { members, is_struct } => {
                        Meaning::Headed { buffer, members, is_struct }
                    }
                }
            }
        })
    }

    fn untied(&mut self, facts: &GlobalFacts) -> Attempt<Meaning> {
        let module = &self.source.module;
        if let TypeInner::Sampler { .. } = module.types[facts.ty].inner {
            return Ok(Meaning::Sampler(None));
        }
        match facts.role {
            GlobalRole::Builtin(input) => {
                return self.ty(facts.ty).map(|ty| Meaning::Value(self.glsl_input(input, ty)));
            }
            GlobalRole::Incoming if facts.init.is_none() && facts.start.is_none() => {
                return Err(self.unbound(facts));
            }
            GlobalRole::Outgoing if !self.setting.gives_output => return Err(self.unbound(facts)),
            GlobalRole::Own | GlobalRole::Incoming | GlobalRole::Outgoing => {}
        }
        let own_type = |this: &mut Self| {
            this.shared.own_types.get(this.source, &this.setting.twins.without_structs(), facts.ty)
        };
        if matches!(facts.global, Global::Variable(handle) if module.global_variables[handle].space == AddressSpace::WorkGroup)
        {
            let kind = ResourceKind::Workgroup(own_type(self)?);
            return Ok(Meaning::Place(self.own_memory(facts.name, kind).into()));
        }
        let start = facts
            .start
            .map(|start| self.translated(Translatable::Function(start), Vec::new()))
            .transpose()?;
        // What takes other globals is worked out once.
        let is_computed = start.as_ref().is_some_and(|start| !start.hidden.is_empty());
        match self.plan {
            Some(plan) if facts.is_written => {
                own_type(self).and_then(|ty| self.private(facts, ty, start, plan))
            }
            None if facts.is_written => own_type(self).map(|ty| self.parameter(facts, ty, true)),
            None if is_computed => self.ty(facts.ty).map(|ty| self.parameter(facts, ty, false)),
            _ => self.first_value(facts, start.as_ref()).map(Meaning::Value),
        }
    }

    fn parameter(&mut self, facts: &GlobalFacts, ty: Type, is_lent: bool) -> Meaning {
        self.hidden.push((facts.global, is_lent));
        if is_lent {
            Meaning::Place(self.code.mut_param(facts.name, ty).into())
        } else {
            Meaning::Value(self.code.param(facts.name, ty))
        }
    }

    fn first_value(&mut self, facts: &GlobalFacts, start: Option<&Translated>) -> Attempt<ValueId> {
        match (start, facts.init) {
            (Some(start), _) if let Some(words) = constant_result(&start.function) => {
                Ok(self.code.constant(start.function.result, words.clone()))
            }
            (Some(start), _) => self.call_translated(start, Vec::new()),
            (None, Some(init)) => self.constant(init),
            (None, None) => self.ty(facts.ty).and_then(|ty| self.zero(ty)),
        }
    }

    /// The variable in Rust's function for a global that the source changes. It keeps its value from call to call,
    /// except for an entry point.
    fn private(
        &mut self,
        facts: &GlobalFacts,
        ty: Type,
        start: Option<Translated>,
        plan: &CallPlan,
    ) -> Attempt<Meaning> {
        let first_value = |this: &mut Self| {
            this.first_value(facts, start.as_ref()).and_then(|value| this.convert(value, ty))
        };
        if plan.is_entry {
            return first_value(self)
                .map(|value| Meaning::Place(self.code.declare(facts.name, value).into()));
        }
        let memory = self.own_memory(facts.name, ResourceKind::Private(ty));
        let value = self.code.load(memory);
        let variable = self.code.declare(facts.name, value);
        self.kept.push((variable, memory));
        // What the first value depends on must be declared outside the branch, and its effects happen inside.
        let mut early = None;
        match &start {
            Some(start) if constant_result(&start.function).is_none() => {
                start.hidden.iter().try_for_each(|&(global, _)| self.global(global).map(drop))?;
            }
            _ => early = Some(first_value(self)?),
        }
        if early
            .and_then(|value| self.code.as_constant(value))
            .is_none_or(|words| words.iter().any(|&word| word != 0))
        {
            let flag = self.own_memory(
                intern::name(&format!("{} started", facts.name)),
                ResourceKind::Private(Type::BOOL),
            );
            let (has_started, yes) = (self.code.load(flag), self.code.scalar(Scalar::Bool, 1));
            let is_first = self.code.op(Op::Not, &[has_started]);
            self.code.open();
            let value = early.map_or_else(|| first_value(self), Ok)?;
            self.code.store(variable, value);
            self.code.store(flag, yes);
            let then = self.code.close();
            self.code.branch(is_first, then, Closed::default());
        }
        Ok(Meaning::Place(variable.into()))
    }

    pub(super) fn keep_privates(&mut self) {
        for (variable, memory) in std::mem::take(&mut self.kept) {
            let value = self.code.load(variable);
            self.code.store(memory, value);
        }
    }

    /// Memory that belongs to the source, and so is the same for all that is imported from it.
    fn own_memory(&mut self, name: &'static str, kind: ResourceKind) -> ResourceId {
        static ALL: Mutex<FxHashMap<(u128, &'static str, ResourceKind), Resource>> =
            Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
        let mut all = lock(&ALL);
        let memory = all
            .entry((self.source.digest, name, kind))
            .or_insert_with(|| Resource::new(kind, Contents::None));
        self.code.resource(memory, name)
    }

    pub(super) fn unbound(&mut self, facts: &GlobalFacts) -> Fault {
        let (source, name) = (self.source, facts.name);
        let inner = &source.module.types[facts.ty].inner;
        let is_storage = matches!(facts.global, Global::Variable(handle)
            if matches!(source.module.global_variables[handle].space, AddressSpace::Storage { .. }));
        let element = match *inner {
            TypeInner::Array { base, size: naga::ArraySize::Dynamic, .. } => base,
            _ => facts.ty,
        };
        let parameter = match self.ty(element) {
            Ok(ty) if is_storage => format!("the parameter `{name}: &Buffer<{ty}>`"),
            Ok(ty) if facts.is_written => format!("the parameter `{name}: &mut {ty}`"),
            Ok(ty) => format!("the parameter `{name}: {ty}`"),
            Err(_) if is_storage || types::texture(inner).is_some() => {
                format!("a parameter `{name}` for its `{}`", spelling::spell(source, facts.ty))
            }
            Err(fault) => return fault,
        };
        Fault::new(format!("it uses the global `{name}`; add {parameter}"))
    }
}

fn constant_result(function: &Function) -> Option<&Words> {
    match function.body[..] {
        [Stmt::Return(Some(result))] if let Expr::Const(words) = &function[result].expr => Some(words),
        _ => None,
    }
}
