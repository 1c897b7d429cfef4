//! Finds the flat varyings that may differ between the vertices of a primitive.
//!
//! WGSL takes such a value from the first vertex. OpenGL takes it from the last, and wgpu does not change that.

use rustc_hash::FxHashMap;

use super::opengl_lacks;
use crate::Result;
use crate::graph::*;
use crate::passes::{Code, Routine};

/// What a value depends on that is not the same for a whole draw or instance: a bit for each parameter of its
/// function, and [`VERTEX`].
type Causes = u64;

/// Something that surely differs between vertices. Parameters beyond the other bits count as that.
const VERTEX: Causes = 1 << 63;

fn parameter(position: usize) -> Causes {
    1 << position.min(63)
}

/// The flat varyings that do not allow `either` vertex, as messages name them.
#[derive(Clone, Debug, Default)]
pub struct FlatVaryings(Vec<(Causes, String, Location)>);

impl FlatVaryings {
    pub fn of(code: &Code) -> Self {
        let roots = code.roots.iter().filter(|(stage, _)| *stage == Some(Stage::Vertex));
        Self(roots.flat_map(|&(_, root)| Self::set_by(code, root)).collect())
    }

    fn set_by(code: &Code, root: usize) -> Vec<(Causes, String, Location)> {
        let vertex = &code.routines[root].function;
        let is_passed_on =
            matches!(vertex.result, Type::Struct(_)) && code.roots.len() > 1 && !code.is_spliced;
        let returned = if is_passed_on { vertex.result.part(1) } else { Type::Unit };
        let handles = || {
            code.resources.iter().enumerate().filter_map(|(position, usage)| match usage.resource.kind() {
                ResourceKind::Varying(ty) if usage.read.contains(Stage::Fragment) => {
                    Some((position, usage, ty))
                }
                _ => None,
            })
        };
        let has_flat = |ty| flat_sources(ty, "", &Taint::whole(VERTEX)) != 0;
        if !has_flat(returned) && !handles().any(|(.., ty)| has_flat(ty)) {
            return Vec::new();
        }
        let mut summaries = Vec::new();
        for routine in &code.routines[..=root] {
            summaries.push(Taints::of(routine, &summaries));
        }
        let Taints { result, varyings, .. } = &summaries[root];
        let of_handles = handles().filter_map(|(position, usage, ty)| {
            Some((flat_sources(ty, "", varyings.get(&position)?), usage.to_string(), usage.at))
        });
        let of_result =
            (flat_sources(returned, "", &result.part(1)), format!("the varying `{returned}`"), vertex.at);
        of_handles.chain([of_result]).collect()
    }

    /// Checks that each is the same at all vertices of a line or a triangle, if these parameters advance with the instance.
    pub fn check(&self, per_instance: &[u32]) -> Result<()> {
        let steady =
            per_instance.iter().fold(0, |all, &position| all | parameter(position as usize)) & !VERTEX;
        let Some((_, what, at)) = self.0.iter().find(|(sources, ..)| sources & !steady != 0) else {
            return Ok(());
        };
        let what = format_args!("{what} is flat, may differ between vertices, and so");
        let advice = "if any vertex will do, put it in a field with `#[interpolate(flat, either)]`";
        Err(opengl_lacks(what, "flat values from the first vertex", advice).at(*at))
    }
}

/// Those of the parts of a `ty` that must come from the first vertex.
fn flat_sources(ty: Type, interpolate: &str, flow: &Taint) -> Causes {
    match ty {
        Type::Struct(ty) => (0..).zip(ty.fields).fold(0, |all, (index, field)| {
            let interpolate = if field.interpolate.is_empty() { interpolate } else { field.interpolate };
            all | flat_sources(field.ty, interpolate, &flow.part(index))
        }),
        Type::Array(element, _) => flat_sources(*element, interpolate, &Taint::whole(flow.all())),
        _ if ty == Type::Unit || interpolate.ends_with("either") => 0,
        _ if interpolate.starts_with("flat") || !matches!(ty.scalar(), Some(Scalar::F32 | Scalar::F16)) => {
            flow.all()
        }
        _ => 0,
    }
}

/// The sources of a value: those of all of it, and further ones of its first parts.
#[derive(Clone, Default, PartialEq)]
struct Taint {
    whole: Causes,
    parts: Vec<Taint>,
}

impl Taint {
    fn whole(whole: Causes) -> Self {
        Self { whole, parts: Vec::new() }
    }

    fn all(&self) -> Causes {
        self.parts.iter().fold(self.whole, |all, part| all | part.all())
    }

    fn and(mut self, sources: Causes) -> Self {
        self.whole |= sources;
        self
    }

    fn part(&self, index: u32) -> Self {
        self.parts.get(index as usize).cloned().unwrap_or_default().and(self.whole)
    }

    fn part_mut(&mut self, index: usize) -> &mut Self {
        self.parts.resize(self.parts.len().max(index + 1), Self::default());
        &mut self.parts[index]
    }

    fn add(&mut self, other: &Self) {
        self.whole |= other.whole;
        other.parts.iter().enumerate().for_each(|(index, part)| self.part_mut(index).add(part));
    }

    /// As a caller sees it, whose arguments have these sources.
    fn given(&self, arguments: &[Causes]) -> Self {
        let used =
            arguments.iter().enumerate().filter(|&(position, _)| self.whole & parameter(position) != 0);
        Self {
            whole: used.fold(self.whole & VERTEX, |all, (_, sources)| all | sources),
            parts: self.parts.iter().map(|part| part.given(arguments)).collect(),
        }
    }
}

/// All that a function ever gives or stores, in whatever order.
#[derive(Clone, Default, PartialEq)]
struct Taints {
    result: Taint,
    variables: Vec<Taint>,
    /// The variable behind each parameter that is a `&mut`.
    lent: Vec<Option<VariableId>>,
    /// By position in [`Code::resources`].
    varyings: FxHashMap<usize, Taint>,
    /// What decides whether each statement is left early, or the function for `None`.
    jumps: FxHashMap<Option<Label>, Causes>,
}

struct TaintWalk<'a> {
    routine: &'a Routine,
    callees: &'a [Taints],
    values: Vec<Taint>,
    found: Taints,
}

impl Taints {
    fn of(routine: &Routine, callees: &[Self]) -> Self {
        let function = &*routine.function;
        let mut found = Self {
            variables: vec![Taint::default(); function.variables.len()],
            lent: function.params.iter().map(|param| param.lent()).collect(),
            ..Self::default()
        };
        for (position, param) in function.params.iter().enumerate() {
            param.lent().inspect(|id| found.variables[id.index()].whole = parameter(position));
        }
        let leaf = |value: &ValueData| match value.expr {
            Expr::Param(position) => parameter(position as usize),
            Expr::Input(Input::VertexIndex) => VERTEX,
            Expr::Uniform(id) => match function[id].resource.kind() {
                ResourceKind::Attribute { per_instance: false, .. } => VERTEX,
                _ => 0,
            },
            _ => 0,
        };
        let values = function.values.iter().map(|value| Taint::whole(leaf(value))).collect();
        let mut walk = TaintWalk { routine, callees, values, found };
        loop {
            let before = walk.found.clone();
            walk.block(&function.body, before.jumps.get(&None).copied().unwrap_or(0));
            if walk.found == before {
                return before;
            }
        }
    }
}

impl TaintWalk<'_> {
    /// `control` decides whether it runs.
    fn block(&mut self, block: &Block, control: Causes) {
        for stmt in block {
            let flow = |value: ValueId| self.values[value.index()].clone().and(control);
            let mut inner = control;
            stmt.operands(|operand| inner |= self.values[operand.index()].all());
            match *stmt {
                Stmt::Let(id) => self.values[id.index()] = self.value(id, control),
                Stmt::Declare(id, value) => self.found.variables[id.index()].add(&flow(value)),
                Stmt::Store { ref place, value, .. } => self.store(place, flow(value)),
                Stmt::Return(value) => {
                    value.inspect(|&value| self.found.result.add(&flow(value)));
                    *self.found.jumps.entry(None).or_default() |= control;
                }
                Stmt::Break(label) | Stmt::Continue(label) => {
                    *self.found.jumps.entry(Some(label)).or_default() |= control;
                }
                Stmt::Loop { label, .. } | Stmt::Switch { label, .. } => {
                    inner |= self.found.jumps.get(&Some(label)).unwrap_or(&0);
                    if let Stmt::Loop { range: Some(range), .. } = stmt {
                        self.values[range.counter.index()].whole = inner;
                    }
                }
                Stmt::If { .. } | Stmt::Debug { .. } | Stmt::Assert { .. } => {}
            }
            stmt.blocks().for_each(|block| self.block(block, inner));
        }
    }

    fn value(&mut self, id: ValueId, control: Causes) -> Taint {
        let ValueData { expr, ty, .. } = &self.routine.function[id];
        let of = |value: &ValueId| &self.values[value.index()];
        let mut operands = 0;
        expr.operands(|operand| operands |= of(&operand).all());
        match expr {
            _ if expr.is_leaf() => of(&id).clone(),
            Expr::Construct(parts) if matches!(ty, Type::Struct(_)) => {
                Taint { whole: 0, parts: parts.iter().map(of).cloned().collect() }
            }
            Expr::Part(base, index) => of(base).part(*index),
            Expr::Load(Place { root: Root::Variable(variable), path }) => {
                let whole = self.found.variables[variable.index()].clone().and(operands);
                path.iter().fold(whole, |flow, step| match step {
                    Step::Part(index) => flow.part(*index),
                    Step::Index(_) => Taint::whole(flow.all()),
                })
            }
            Expr::Load(Place { root: Root::Resource(id), .. }) if self.is_varying(*id) => {
                Taint::whole(VERTEX)
            }
            Expr::Call(callee, arguments) => self.call(*callee, arguments, control),
            _ => Taint::whole(operands),
        }
    }

    fn call(&mut self, callee: CalleeId, arguments: &[Param], control: Causes) -> Taint {
        let callee = &self.callees[self.routine.callee(callee)];
        let sources = Vec::from_iter(arguments.iter().map(|argument| match argument {
            Param::Value(id) => self.values[id.index()].all(),
            Param::Mut(id) => self.found.variables[id.index()].all(),
        }));
        for (ours, theirs) in arguments.iter().zip(&callee.lent) {
            if let Some((ours, theirs)) = ours.lent().zip(*theirs) {
                let stored = callee.variables[theirs.index()].given(&sources).and(control);
                self.found.variables[ours.index()].add(&stored);
            }
        }
        for (&position, stored) in &callee.varyings {
            self.found.varyings.entry(position).or_default().add(&stored.given(&sources).and(control));
        }
        callee.result.given(&sources)
    }

    fn store(&mut self, place: &Place, flow: Taint) {
        let mut target = match place.root {
            Root::Variable(id) => &mut self.found.variables[id.index()],
            Root::Resource(id) => self.found.varyings.entry(self.routine.resource(id)).or_default(),
        };
        for step in &place.path {
            let Step::Part(index) = *step else {
                target.whole |=
                    place.indices().fold(flow.all(), |all, index| all | self.values[index.index()].all());
                return;
            };
            target = target.part_mut(index as usize);
        }
        target.add(&flow);
    }

    fn is_varying(&self, id: ResourceId) -> bool {
        matches!(self.routine.function[id].resource.kind(), ResourceKind::Varying(_))
    }
}
