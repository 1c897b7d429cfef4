//! Finds the values that depend on the differentiated parameter. Those are *active*, and all others
//! cost nothing.
//!
//! Each function is read once, into a graph of which floats flow into which. A callee then gets one
//! derivative, for all the parameters that any of its calls makes active, however many calls there
//! are.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::rules::rule;
use crate::graph::*;
use crate::{Error, ErrorKind, Result};

/// Some floats that are treated as one.
type FloatGroup = u32;

/// Nothing flows into it, as suits constants and integers.
const FLAT: FloatGroup = 0;
/// A varying that is read back after a write, in whichever function.
const ECHO: FloatGroup = 1;

/// A node for each scalar of a type, except that all elements of an array share theirs.
type Cells = Rc<[FloatGroup]>;

/// A set of the cells of a function's parameters. Those past the last bit share it.
type Sources = u128;
const ECHO_BIT: Sources = 1 << 127;

fn source_bit(cell: usize) -> Sources {
    1 << cell.min(126)
}

pub struct Activity {
    flows: Vec<Flow>,
    positions: FxHashMap<*const Function, usize>,
    /// The varyings that are both written and read.
    pub echoed: FxHashSet<Resource>,
}

/// What flows where in one function.
#[derive(Default)]
pub struct Flow {
    values: Vec<Option<Cells>>,
    variables: Vec<Cells>,
    params: Vec<Cells>,
    result: Cells,
    /// For each node, the nodes that it flows into and the parameters that flow into it.
    targets: Vec<SmallVec<[FloatGroup; 4]>>,
    sources: Vec<Sources>,
    /// Each call's callee, and the cells of its arguments.
    calls: Vec<(usize, Vec<FloatGroup>)>,
    /// What to say if these are active.
    dead_ends: Vec<(Vec<FloatGroup>, Error)>,
    active: Sources,
}

impl Activity {
    /// With respect to the first parameter of `root`.
    pub fn of(root: &Function) -> Result<Self> {
        let echoed = root.resources.iter().filter(|used| used.read && used.written);
        let echoed = echoed.filter(|used| matches!(used.resource.kind(), ResourceKind::Varying(_)));
        let echoed = echoed.map(|used| used.resource.clone()).collect();
        let mut this = Self { flows: Vec::new(), positions: FxHashMap::default(), echoed };
        let position = this.read(root);
        let root = &mut this.flows[position];
        root.active |= (0..root.params[0].len()).map(source_bit).fold(0, |all, bit| all | bit);
        // Callers come after their callees.
        for position in (0..this.flows.len()).rev() {
            let (callees, [flow, ..]) = this.flows.split_at_mut(position) else { continue };
            if let Some((_, error)) = flow.dead_ends.iter().find(|(nodes, _)| flow.any_active(nodes)) {
                return Err(error.clone());
            }
            for (callee, arguments) in &flow.calls {
                for (cell, _) in arguments.iter().enumerate().filter(|&(_, &node)| flow.any_active(&[node])) {
                    callees[*callee].active |= source_bit(cell);
                }
            }
        }
        Ok(this)
    }

    /// Of the root or of a function that it calls.
    pub fn flow(&self, function: &Function) -> &Flow {
        &self.flows[self.positions[&std::ptr::from_ref(function)]]
    }

    fn read(&mut self, function: &Function) -> usize {
        if let Some(&position) = self.positions.get(&std::ptr::from_ref(function)) {
            return position;
        }
        let flow = Reader::read(self, function);
        self.positions.insert(function, self.flows.len());
        self.flows.push(flow);
        self.flows.len() - 1
    }
}

impl Flow {
    pub fn value(&self, id: ValueId) -> bool {
        self.values[id.index()].as_ref().is_some_and(|cells| self.any_active(cells))
    }

    pub fn variable(&self, id: VariableId) -> bool {
        self.any_active(&self.variables[id.index()])
    }

    pub fn param(&self, param: Param) -> bool {
        match param {
            Param::Value(id) => self.value(id),
            Param::Mut(id) => self.variable(id),
        }
    }

    pub fn result(&self) -> bool {
        self.any_active(&self.result)
    }

    fn any_active(&self, nodes: &[FloatGroup]) -> bool {
        nodes.iter().any(|&node| self.sources[node as usize] & (self.active | ECHO_BIT) != 0)
    }

    fn node(&mut self) -> FloatGroup {
        self.targets.push(SmallVec::new());
        self.sources.push(0);
        self.sources.len() as FloatGroup - 1
    }

    /// A new node for each float of `ty`.
    fn fresh(&mut self, ty: Type) -> Cells {
        cells_of(ty, &mut || self.node())[..].into()
    }

    fn connect(&mut self, from: &[FloatGroup], to: &[FloatGroup]) {
        for (&from, &to) in from.iter().zip(to).filter(|&(&from, &to)| from != FLAT && to != FLAT) {
            self.targets[from as usize].push(to);
        }
    }

    /// Cells of `ty` that each depend on all of `nodes`.
    fn merged(&mut self, ty: Type, nodes: &[FloatGroup]) -> Cells {
        let node = self.node();
        nodes.iter().for_each(|&from| self.connect(&[from], &[node]));
        cells_of(ty, &mut || node)[..].into()
    }

    fn propagate(&mut self) {
        let mut changed = vec![ECHO];
        self.sources[ECHO as usize] = ECHO_BIT;
        for (cell, node) in self.params.concat().into_iter().enumerate().filter(|&(_, node)| node != FLAT) {
            self.sources[node as usize] |= source_bit(cell);
            changed.push(node);
        }
        while let Some(node) = changed.pop() {
            let sources = self.sources[node as usize];
            for &target in &self.targets[node as usize] {
                if sources & !self.sources[target as usize] != 0 {
                    self.sources[target as usize] |= sources;
                    changed.push(target);
                }
            }
        }
    }
}

fn cells_of(ty: Type, float: &mut impl FnMut() -> FloatGroup) -> SmallVec<[FloatGroup; 8]> {
    match ty {
        Type::Scalar(scalar) if scalar.is_float() => smallvec![float()],
        Type::Scalar(_) | Type::Atomic(_) => smallvec![FLAT],
        Type::Vector(scalar, width) => {
            (0..width).map(|_| if scalar.is_float() { float() } else { FLAT }).collect()
        }
        Type::Array(element, _) => cells_of(*element, float),
        _ => (0..ty.parts()).flat_map(|index| cells_of(ty.part(index), float)).collect(),
    }
}

fn cell_count(ty: Type) -> usize {
    match ty {
        Type::Array(element, _) => cell_count(*element),
        Type::Struct(ty) => ty.fields.iter().map(|field| cell_count(field.ty)).sum(),
        Type::Scalar(_) | Type::Vector(..) => ty.width().into(),
        _ => ty.words(),
    }
}

/// The cells of each part of `whole` that `path` may lead to.
fn reached<'c>(whole: &'c [FloatGroup], mut ty: Type, path: &[Step]) -> SmallVec<[&'c [FloatGroup]; 4]> {
    let mut parts: SmallVec<[_; 4]> = smallvec![whole];
    for step in path {
        let (skipped, part) = match (ty, *step) {
            (Type::Array(element, _), _) => (0, *element),
            (_, Step::Part(index)) => {
                ((0..index).map(|index| cell_count(ty.part(index))).sum(), ty.part(index))
            }
            (_, Step::Index(_)) => (0, ty.part(0)),
        };
        let choices = if let Step::Index(_) = step { usize::MAX } else { 1 };
        parts =
            parts.iter().flat_map(|cells| cells[skipped..].chunks(cell_count(part)).take(choices)).collect();
        ty = part;
    }
    parts
}

struct Reader<'a> {
    activity: &'a mut Activity,
    function: &'a Function,
    flow: Flow,
}

impl<'a> Reader<'a> {
    fn read(activity: &'a mut Activity, function: &'a Function) -> Flow {
        let mut flow = Flow { values: vec![None; function.values.len()], ..Flow::default() };
        _ = [FLAT, ECHO].map(|_| flow.node());
        flow.variables = function.variables.iter().map(|variable| flow.fresh(variable.ty)).collect();
        flow.result = flow.fresh(function.result);
        for param in &function.params {
            let cells = match *param {
                Param::Value(id) => {
                    let cells = flow.fresh(function[id].ty);
                    flow.values[id.index()].insert(cells).clone()
                }
                Param::Mut(id) => flow.variables[id.index()].clone(),
            };
            flow.params.push(cells);
        }
        let mut reader = Self { activity, function, flow };
        reader.block(&function.body);
        reader.flow.propagate();
        reader.flow
    }

    fn cells(&self, id: ValueId) -> Cells {
        let flat = || std::iter::repeat_n(FLAT, cell_count(self.function[id].ty)).collect();
        self.flow.values[id.index()].clone().unwrap_or_else(flat)
    }

    fn all_cells(&self, expr: &Expr) -> SmallVec<[FloatGroup; 16]> {
        let mut nodes = SmallVec::new();
        expr.operands(|id| match &self.flow.values[id.index()] {
            Some(cells) => nodes.extend_from_slice(cells),
            None => nodes.resize(nodes.len() + cell_count(self.function[id].ty), FLAT),
        });
        nodes
    }

    fn block(&mut self, block: &Block) {
        for stmt in block {
            match stmt {
                Stmt::Let(id) => self.flow.values[id.index()] = self.value(&self.function[*id]),
                Stmt::Declare(variable, value) => self.store(&(*variable).into(), *value, self.function.at),
                Stmt::Store { place, value, at } => self.store(place, *value, *at),
                Stmt::Return(Some(value)) => {
                    self.flow.connect(&self.cells(*value), &self.flow.result.clone())
                }
                _ => with_room(|| stmt.blocks().for_each(|block| self.block(block))),
            }
        }
    }

    fn store(&mut self, place: &Place, value: ValueId, at: Location) {
        let cells = self.cells(value);
        match place.root {
            Root::Variable(id) => {
                let whole = self.flow.variables[id.index()].clone();
                for part in reached(&whole, self.function[id].ty, &place.path) {
                    self.flow.connect(&cells, part);
                }
            }
            Root::Resource(id) => match self.function[id].resource.kind() {
                ResourceKind::Varying(_) => {}
                _ => self.dead_end(cells.to_vec(), &format!("is written to {}", self.function[id]), at),
            },
        }
    }

    fn dead_end(&mut self, nodes: Vec<FloatGroup>, fate: &str, at: Location) {
        let message =
            format!("there is no derivative here: a value that depends on the differentiated one {fate}");
        self.flow.dead_ends.push((nodes, Error::new(ErrorKind::Shader, message).at(at)));
    }

    /// `None` if it is flat.
    fn value(&mut self, &ValueData { ref expr, ty, at, .. }: &ValueData) -> Option<Cells> {
        let function = self.function;
        Some(match expr {
            Expr::Const(_) | Expr::Param(_) | Expr::Input(_) | Expr::Uniform(_) | Expr::BufferLength(_) => {
                return None;
            }
            // Only floats have cells that anything flows into.
            Expr::Cast(source) if ty.scalar().is_some_and(Scalar::is_float) => self.cells(*source),
            Expr::Counter | Expr::Cast(_) | Expr::Bitcast(_) | Expr::Atomic(..) | Expr::UniformLoad(_) => {
                return None;
            }
            Expr::Op(op, _) => {
                rule(*op)?;
                self.flow.merged(ty, &self.all_cells(expr))
            }
            Expr::Construct(parts) if matches!(ty, Type::Array(..)) => {
                let parts: Vec<_> = parts.iter().map(|&part| self.cells(part)).collect();
                self.either(ty, parts.iter().map(|part| &**part).collect())
            }
            Expr::Construct(_) => self.all_cells(expr)[..].into(),
            Expr::Splat(part) => self.cells(*part).repeat(ty.width().into()).into(),
            Expr::Part(base, index) => {
                self.either(ty, reached(&self.cells(*base), function[*base].ty, &[Step::Part(*index)]))
            }
            Expr::Index(base, index) => {
                self.either(ty, reached(&self.cells(*base), function[*base].ty, &[Step::Index(*index)]))
            }
            Expr::Swizzle(base, components) => {
                let base = self.cells(*base);
                components.iter().map(|&component| base[usize::from(component)]).collect()
            }
            Expr::Load(Place { root: Root::Variable(id), path }) => {
                self.either(ty, reached(&self.flow.variables[id.index()].clone(), function[*id].ty, path))
            }
            Expr::Load(Place { root: Root::Resource(id), .. }) => {
                self.activity.echoed.get(&function[*id].resource)?;
                self.flow.merged(ty, &[ECHO])
            }
            Expr::Texture(call) => {
                if let TextureOp::Store(texel) = call.op {
                    let fate = format!("is written to {}", function[call.texture]);
                    self.dead_end(self.cells(texel).to_vec(), &fate, at);
                }
                let smooth = super::texture::smooth_operands(call).into_iter().flatten();
                let nodes: Vec<_> = smooth.flat_map(|id| self.cells(id).to_vec()).collect();
                self.flow.merged(ty, &nodes)
            }
            Expr::Call(callee, arguments) => self.call(&function[*callee], arguments),
        })
    }

    /// The cells of a value of type `ty` that is one of `choices`.
    fn either(&mut self, ty: Type, choices: SmallVec<[&[FloatGroup]; 4]>) -> Cells {
        if let [only] = choices[..] {
            return only.into();
        }
        let cells = self.flow.fresh(ty);
        choices.iter().for_each(|choice| self.flow.connect(choice, &cells));
        cells
    }

    fn call(&mut self, callee: &Function, arguments: &[Param]) -> Cells {
        let passed: Vec<_> = arguments
            .iter()
            .map(|argument| match *argument {
                Param::Value(id) => self.cells(id),
                Param::Mut(id) => self.flow.variables[id.index()].clone(),
            })
            .collect();
        let (inputs, result) = (passed.concat(), self.flow.fresh(callee.result));
        let lent = (0..arguments.len()).filter(|&position| matches!(arguments[position], Param::Mut(_)));
        let position = with_room(|| self.activity.read(callee));
        let theirs = &self.activity.flows[position];
        let outputs = lent.map(|position| (&theirs.params[position], &passed[position]));
        for (their_cells, our_cells) in outputs.chain([(&theirs.result, &result)]) {
            for (&their_node, &our_node) in their_cells.iter().zip(&**our_cells) {
                let inputs = inputs.iter().enumerate().map(|(cell, &node)| (source_bit(cell), node));
                for (bit, node) in inputs.chain([(ECHO_BIT, ECHO)]) {
                    if theirs.sources[their_node as usize] & bit != 0 {
                        self.flow.connect(&[node], &[our_node]);
                    }
                }
            }
        }
        self.flow.calls.push((position, inputs));
        result
    }
}
