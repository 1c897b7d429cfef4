//! naga's functions as ours.
//!
//! A function is translated once for each way in which it is called: for its textures, and for where its pointers
//! point. The globals that it uses are resources, or parameters after its own.

mod call;
mod expr;
mod globals;
mod locals;
mod math;
mod memory;
mod narrow;
mod stage;
mod stmt;
mod subgroup;
mod texture;

use naga::valid::FunctionInfo;
use naga::{Expression, Handle};
use rustc_hash::FxHashMap;

use super::fault::{Attempt, Fault};
use super::signature::{CallPlan, Provider, Tie};
use super::source::{Global, ParsedSource};
use super::types::{KnownTypes, Twins};
use super::{Import, Supplied};
use crate::graph::*;
use call::{Passing, Translated};
use locals::Homes;
use stmt::Leavable;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Translatable {
    Function(Handle<naga::Function>),
    Entry(usize),
}

impl Translatable {
    pub fn get(self, module: &naga::Module) -> &naga::Function {
        match self {
            Self::Function(handle) => &module.functions[handle],
            Self::Entry(position) => &module.entry_points[position].function,
        }
    }

    /// naga keeps none for an entry point, whose first expression stands in.
    pub fn span(self, module: &naga::Module) -> naga::Span {
        let expressions = &self.get(module).expressions;
        match self {
            Self::Function(handle) => module.functions.get_span(handle),
            Self::Entry(_) => {
                expressions.iter().next().map(|(first, _)| expressions.get_span(first)).unwrap_or_default()
            }
        }
    }
}

/// All that a translation depends on, beside the function and its arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Setting {
    /// The address of the [`ParsedSource`].
    pub source: usize,
    pub file: Location,
    pub ties: Vec<(Global, Tie)>,
    pub twins: Twins,
    /// Whether the result in Rust is an output of GLSL's `main`.
    pub gives_output: bool,
}

/// What has been translated in one [`Setting`].
#[derive(Default)]
pub struct Translation {
    types: KnownTypes,
    /// Those of the source's own memory, which all its imports share, whatever structs they declare in Rust.
    own_types: KnownTypes,
    functions: FxHashMap<(Translatable, Vec<Passing>), Translated>,
    /// Textures with the samplers of others.
    resampled: FxHashMap<[Resource; 2], Resource>,
    /// The number of expressions so far.
    work: usize,
}

/// What one of naga's expressions is.
#[derive(Clone)]
enum Meaning {
    /// Also a pointer to something that never changes.
    Value(ValueId),
    Place(Place),
    /// A pointer to the array of a buffer's elements.
    Elements(ResourceId),
    /// As [`BufferShape::Headed`](super::signature::BufferShape::Headed).
    Headed {
        buffer: ResourceId,
        members: u32,
        is_struct: bool,
    },
    Texture(ResourceView, &'static str),
    /// With the texture that brings it, if Rust has named one.
    Sampler(Option<Resource>),
}

/// Writes one function, or the call in Rust's function that it all starts with.
struct Translator<'a> {
    source: &'a ParsedSource,
    setting: &'a Setting,
    shared: &'a mut Translation,
    code: &'a mut Builder,
    /// Present in Rust's function.
    plan: Option<&'a CallPlan<'a>>,
    function: &'a naga::Function,
    info: Option<&'a FunctionInfo>,
    result: Type,
    /// How many calls lead here.
    depth: u32,
    /// Of what is being translated, in the user's text.
    offset: Option<u32>,

    meanings: Vec<Option<Meaning>>,
    /// Whether handles are those of the module's expressions, which `constants` has, and not the function's.
    in_module: bool,
    constants: FxHashMap<Handle<Expression>, ValueId>,
    arguments: Vec<Meaning>,
    locals: Vec<Option<Meaning>>,
    homes: Homes,
    /// None while one is being worked out.
    globals: FxHashMap<Global, Option<Meaning>>,
    /// The globals that it has become a parameter for, each with whether that is a `&mut`.
    hidden: Vec<(Global, bool)>,
    /// The variables that stand in for private memory.
    kept: Vec<(VariableId, ResourceId)>,
    exits: Vec<Leavable<'a>>,
}

/// Calls an imported function in `code`.
pub fn call(
    source: &ParsedSource,
    setting: &Setting,
    shared: &mut Translation,
    code: &mut Builder,
    plan: &CallPlan,
    import: &Import,
) -> Attempt<ValueId> {
    let none = naga::Function::default();
    code.at = import.at;
    Translator { plan: Some(plan), ..Translator::new(source, setting, shared, code, &none) }
        .outermost(plan, import.result)
}

impl<'a> Translator<'a> {
    fn new(
        source: &'a ParsedSource,
        setting: &'a Setting,
        shared: &'a mut Translation,
        code: &'a mut Builder,
        function: &'a naga::Function,
    ) -> Self {
        Self {
            source,
            setting,
            shared,
            code,
            plan: None,
            function,
            info: None,
            result: Type::Unit,
            depth: 0,
            offset: None,
            meanings: vec![None; function.expressions.len()],
            in_module: false,
            constants: FxHashMap::default(),
            arguments: Vec::new(),
            locals: vec![None; function.local_variables.len()],
            homes: Homes::of(function),
            globals: FxHashMap::default(),
            hidden: Vec::new(),
            kept: Vec::new(),
            exits: Vec::new(),
        }
    }

    fn outermost(&mut self, plan: &CallPlan, result: Type) -> Attempt<ValueId> {
        let theirs = plan.function.get(&self.source.module);
        let mut arguments = Vec::new();
        for (provider, argument) in plan.arguments.iter().zip(&theirs.arguments) {
            arguments.push(match provider {
                Provider::Rust(Supplied::Value(value)) => Meaning::Value(*value),
                Provider::Rust(Supplied::Mut(place)) => Meaning::Place(place.clone()),
                Provider::Rust(Supplied::View(view, name)) => Meaning::Texture(view.clone(), name),
                Provider::Sampler(texture) => Meaning::Sampler(texture.clone()),
                Provider::Stage => Meaning::Value(self.stage_input(argument.ty, &argument.binding)?),
            });
        }
        let value = self.call(plan.function, arguments)?;
        self.keep_privates();
        self.output(value, result)
    }

    /// Blames `span` for what follows, if naga knows it. Rust's function keeps its own line.
    fn move_to(&mut self, span: naga::Span) {
        if let Some(offset) = self.source.offset(span).filter(|_| self.plan.is_none()) {
            let (line, column) = self.source.line_and_column(offset);
            (self.offset, self.code.at) = (Some(offset), self.setting.file.moved_to(line, column));
        }
    }

    fn ty(&mut self, ty: Handle<naga::Type>) -> Attempt<Type> {
        self.shared.types.get(self.source, &self.setting.twins, ty)
    }

    /// Specialised functions and repeated cases can make much more of a text than it has.
    fn spend(&mut self, work: usize) -> Attempt<()> {
        const MOST: usize = 4_000_000;
        self.shared.work += work;
        if self.shared.work > MOST {
            Err(Fault::limit(format!("it comes to more than the limit of {MOST} operations")))
        } else {
            Ok(())
        }
    }

    fn zero(&mut self, ty: Type) -> Attempt<ValueId> {
        self.spend(ty.words() / 16)?;
        Ok(self.code.zero(ty))
    }
}
