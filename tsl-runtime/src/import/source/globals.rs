//! What a module has outside its functions, and what those do with it.

use naga::{Expression, Handle, Statement, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{START, is_users, static_name};
use crate::graph::Input;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    Variable(Handle<naga::GlobalVariable>),
    Override(Handle<naga::Override>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "glsl-in"), allow(dead_code, reason = "only GLSL has some of them"))]
pub enum GlobalRole {
    /// Private or workgroup memory, which needs nothing from Rust.
    Own,
    /// Its value comes from outside, unless it has a default.
    Incoming,
    /// An output of its stage.
    Outgoing,
    Builtin(Input),
}

pub struct GlobalFacts {
    pub global: Global,
    pub name: &'static str,
    pub ty: Handle<naga::Type>,
    pub role: GlobalRole,
    /// Whether any function may change it.
    pub is_written: bool,
    /// Its first value, among the module's expressions.
    pub init: Option<Handle<Expression>>,
    /// The function that gives that, in GLSL.
    pub start: Option<Handle<naga::Function>>,
}

/// Those of the variables, in order, and then those of the overrides.
pub fn facts(module: &naga::Module, roles: &[(&'static str, GlobalRole)]) -> Vec<GlobalFacts> {
    let (mut written, mut starts) = (FxHashSet::default(), FxHashMap::default());
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    for function in module.functions.iter().map(|(_, function)| function).chain(entries) {
        for statement in statements(&function.body, true) {
            let pointers = match statement {
                Statement::Store { pointer, .. } | Statement::Atomic { pointer, .. } => {
                    std::slice::from_ref(pointer)
                }
                Statement::Call { arguments, .. } => arguments,
                _ => continue,
            };
            written.extend(pointers.iter().filter_map(|&pointer| match *root(function, pointer) {
                Expression::GlobalVariable(handle) => Some(handle),
                _ => None,
            }));
        }
    }
    for (handle, function) in module.functions.iter() {
        starts.extend(function.name.as_deref().and_then(|name| Some((name.strip_prefix(START)?, handle))));
    }
    let roles = FxHashMap::from_iter(roles.iter().copied());
    let variables = module.global_variables.iter().map(|(handle, variable)| {
        // A block without a name goes by that of its last member.
        let name = static_name(match &module.types[variable.ty].inner {
            TypeInner::Struct { members, .. } if variable.name.is_none() => &members[members.len() - 1].name,
            _ if is_users(&variable.name) => &variable.name,
            _ => &None,
        });
        let is_written = written.contains(&handle);
        let is_own = matches!(variable.space, naga::AddressSpace::Private | naga::AddressSpace::WorkGroup);
        let role = match roles.get(name) {
            // A `varying` goes either way.
            Some(GlobalRole::Outgoing) if !is_written => GlobalRole::Incoming,
            Some(&role) => role,
            None if is_own => GlobalRole::Own,
            None => GlobalRole::Incoming,
        };
        let start = variable.name.as_deref().and_then(|name| starts.get(name).copied());
        GlobalFacts {
            global: Global::Variable(handle),
            name,
            ty: variable.ty,
            role,
            is_written,
            init: variable.init,
            start,
        }
    });
    let overrides = module.overrides.iter().map(|(handle, constant)| GlobalFacts {
        global: Global::Override(handle),
        name: static_name(&constant.name),
        ty: constant.ty,
        role: GlobalRole::Incoming,
        is_written: false,
        init: constant.init,
        start: None,
    });
    variables.chain(overrides).collect()
}

impl super::ParsedSource {
    pub fn facts(&self, global: Global) -> &GlobalFacts {
        &self.globals[match global {
            Global::Variable(handle) => handle.index(),
            Global::Override(handle) => self.module.global_variables.len() + handle.index(),
        }]
    }
}

/// What `expression` is a part of, or itself.
pub fn root(function: &naga::Function, mut expression: Handle<Expression>) -> &Expression {
    while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
        function.expressions[expression]
    {
        expression = base;
    }
    &function.expressions[expression]
}

/// Those of `block` at any depth, in no particular order.
pub fn statements(block: &[Statement], enters_loops: bool) -> impl Iterator<Item = &Statement> {
    let mut open = Vec::from_iter(block.iter());
    std::iter::from_fn(move || {
        let statement = open.pop()?;
        match statement {
            Statement::Block(inner) => open.extend(inner.iter()),
            Statement::If { accept, reject, .. } => open.extend(accept.iter().chain(reject.iter())),
            Statement::Switch { cases, .. } => open.extend(cases.iter().flat_map(|case| case.body.iter())),
            Statement::Loop { body, continuing, .. } if enters_loops => {
                open.extend(body.iter().chain(continuing.iter()))
            }
            _ => {}
        }
        Some(statement)
    })
}
