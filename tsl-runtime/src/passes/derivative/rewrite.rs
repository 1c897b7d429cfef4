//! Copies functions, and adds the tangents of what is active.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::activity::{Activity, Flow};
use super::rules::{Point, rule};
use super::term::Term;
use super::{derivative_type, texture};
use crate::graph::*;

/// One for each direction, or none at all for what is not active.
type PerDirection<T> = SmallVec<[T; 4]>;

/// Gives a function like `root` that also writes its derivative, of the type that comes second, to
/// one more parameter.
pub fn differentiate(root: &Function, activity: &Activity) -> (Arc<Function>, Type) {
    let ty = root.param_type(root.params[0]);
    let echo =
        |varying: &Resource| (0..ty.width()).map(|_| Resource::new(varying.kind(), Contents::None)).collect();
    let echoes = activity.echoed.iter().map(|varying| (varying.clone(), echo(varying))).collect();
    let pass = Pass { activity, directions: ty.width().into(), echoes, derived: RefCell::default() };
    let derivative = derivative_type(ty, root.result);
    (pass.rewrite(root, Some(derivative)), derivative)
}

struct Pass<'a> {
    activity: &'a Activity,
    directions: usize,
    /// Where the tangents of the varyings go that are read back.
    echoes: FxHashMap<Resource, PerDirection<Resource>>,
    derived: RefCell<FxHashMap<*const Function, Arc<Function>>>,
}

impl Pass<'_> {
    /// Takes each parameter followed by its tangents, and then `&mut`s for those of the result.
    fn derived(&self, callee: &Function) -> Arc<Function> {
        if let Some(derived) = self.derived.borrow().get(&std::ptr::from_ref(callee)) {
            return derived.clone();
        }
        let derived = with_room(|| self.rewrite(callee, None));
        self.derived.borrow_mut().insert(callee, derived.clone());
        derived
    }

    /// Only the root has a `derivative` type.
    fn rewrite(&self, old: &Function, derivative: Option<Type>) -> Arc<Function> {
        let builder = RefCell::new(Builder::new(tangent_name(old.name), old.at));
        let mut rewriter = Rewriter {
            pass: self,
            old,
            flow: self.activity.flow(old),
            builder: &builder,
            values: vec![None; old.values.len()],
            tangents: vec![PerDirection::new(); old.values.len()],
            variables: vec![SmallVec::new(); old.variables.len()],
            labels: FxHashMap::default(),
            outputs: PerDirection::new(),
        };
        match derivative {
            Some(ty) => rewriter.start_root(ty),
            None => rewriter.start_callee(),
        }
        rewriter.block(&old.body);
        drop(rewriter);
        builder.into_inner().finish(old.result)
    }
}

/// Names in the graph live for ever, so each is made once.
fn tangent_name(name: &'static str) -> &'static str {
    static NAMES: Mutex<BTreeMap<&str, &str>> = Mutex::new(BTreeMap::new());
    lock(&NAMES).entry(name).or_insert_with(|| format!("d_{name}").leak())
}

struct Rewriter<'a> {
    pass: &'a Pass<'a>,
    old: &'a Function,
    flow: &'a Flow,
    builder: &'a RefCell<Builder>,
    /// These three are by the ids of `old`.
    values: Vec<Option<ValueId>>,
    tangents: Vec<PerDirection<Term<'a>>>,
    /// The copy of each variable, and then its tangents.
    variables: Vec<SmallVec<[VariableId; 5]>>,
    labels: FxHashMap<Label, Label>,
    /// Where the tangents of the result go.
    outputs: PerDirection<Place>,
}

impl<'a> Rewriter<'a> {
    fn build(&self) -> RefMut<'a, Builder> {
        self.builder.borrow_mut()
    }

    fn directions(&self, active: bool) -> std::ops::Range<usize> {
        0..if active { self.pass.directions } else { 0 }
    }

    fn start_root(&mut self, derivative: Type) {
        let arguments = self.build().params_like(self.old);
        for (position, (param, argument)) in self.old.params.iter().zip(arguments).enumerate() {
            match (*param, argument) {
                (Param::Value(id), Argument::Value(value)) => {
                    self.values[id.index()] = Some(value);
                    self.tangents[id.index()] =
                        self.directions(position == 0).map(|axis| self.unit(axis)).collect();
                }
                (Param::Mut(id), Argument::Mut(Place { root: Root::Variable(variable), .. })) => {
                    let zeros = vec![self.term(None); self.pass.directions];
                    self.declare_tangents(id, variable, &zeros);
                }
                _ => {}
            }
        }
        let output = Place::from(self.build().mut_param("derivative", derivative));
        self.outputs = match self.pass.directions as u32 {
            1 => [output].into_iter().collect(),
            count => (0..count).map(|column| output.clone().then(Step::Part(column))).collect(),
        };
        // What an earlier call left in a varying does not depend on this call's parameter.
        for id in (0..self.old.resources.len() as u32).map(ResourceId) {
            for root in self.tangent_roots(Root::Resource(id)) {
                let zero = self.build().zero(self.old[id].resource.kind().ty());
                self.build().store(Place { root, path: SmallVec::new() }, zero);
            }
        }
    }

    fn unit(&self, axis: usize) -> Term<'a> {
        let words = self.directions(true).map(|component| f32::from(component == axis).to_bits()).collect();
        let ty = Type::vector(Scalar::F32, self.pass.directions as u8);
        self.term(None).build(|builder| builder.constant(ty, words))
    }

    fn start_callee(&mut self) {
        let (old, mut builder) = (self.old, self.build());
        for &param in &old.params {
            let directions = self.directions(self.flow.param(param));
            match param {
                Param::Value(id) => {
                    let (name, ty) = (old[id].name.unwrap_or_default(), old[id].ty);
                    self.values[id.index()] = Some(builder.param(name, ty));
                    let tangents = directions.map(|_| self.term(Some(builder.param(tangent_name(name), ty))));
                    self.tangents[id.index()] = tangents.collect();
                }
                Param::Mut(id) => {
                    let Variable { name, ty, .. } = old[id];
                    let names = [name].into_iter().chain(directions.map(|_| tangent_name(name)));
                    self.variables[id.index()] = names.map(|name| builder.mut_param(name, ty)).collect();
                }
            }
        }
        let outputs =
            self.directions(self.flow.result()).map(|_| builder.mut_param("d_result", old.result).into());
        self.outputs = outputs.collect();
    }

    fn term(&self, value: Option<ValueId>) -> Term<'a> {
        Term::new(self.builder, value)
    }

    /// The copy of a value. Leaves are copied when first used.
    fn value(&self, id: ValueId) -> ValueId {
        self.values[id.index()].unwrap_or_else(|| {
            let Value { expr, ty, at, .. } = &self.old[id];
            let expr = self.expr(expr);
            let mut builder = self.build();
            let outer = std::mem::replace(&mut builder.at, at);
            let value = builder.value(expr, *ty);
            builder.at = outer;
            value
        })
    }

    fn tangent(&self, id: ValueId, direction: usize) -> Term<'a> {
        self.tangents[id.index()].get(direction).copied().unwrap_or(self.term(None))
    }

    fn resource(&self, id: ResourceId, resource: &Resource, name: &'static str) -> ResourceId {
        let mut builder = self.build();
        let outer = std::mem::replace(&mut builder.at, self.old[id].at);
        let id = builder.resource(resource, name);
        builder.at = outer;
        id
    }

    fn same_resource(&self, id: ResourceId) -> ResourceId {
        self.resource(id, &self.old[id].resource, self.old[id].name)
    }

    fn place(&self, place: &Place) -> Place {
        let root = match place.root {
            Root::Variable(id) => Root::Variable(self.variables[id.index()][0]),
            Root::Resource(id) => Root::Resource(self.same_resource(id)),
        };
        let step =
            |step: &Step| if let Step::Index(index) = step { Step::Index(self.value(*index)) } else { *step };
        Place { root, path: place.path.iter().map(step).collect() }
    }

    fn tangent_roots(&self, root: Root) -> PerDirection<Root> {
        match root {
            Root::Variable(id) => {
                self.variables[id.index()][1..].iter().map(|&id| Root::Variable(id)).collect()
            }
            Root::Resource(id) => {
                let echoes = self.pass.echoes.get(&self.old[id].resource).into_iter().flatten();
                echoes
                    .map(|echo| Root::Resource(self.resource(id, echo, tangent_name(self.old[id].name))))
                    .collect()
            }
        }
    }

    /// `expr` on the copies of its operands. Calls are not copied this way.
    fn expr(&self, expr: &Expr) -> Expr {
        let values = |ids: &Operands| ids.iter().map(|&id| self.value(id)).collect();
        match expr {
            Expr::Const(_) | Expr::Param(_) | Expr::Input(_) | Expr::Counter | Expr::Call(..) => expr.clone(),
            Expr::Uniform(id) => Expr::Uniform(self.same_resource(*id)),
            Expr::BufferLength(id) => Expr::BufferLength(self.same_resource(*id)),
            Expr::Op(op, operands) => Expr::Op(*op, values(operands)),
            Expr::Construct(parts) => Expr::Construct(values(parts)),
            Expr::Splat(part) => Expr::Splat(self.value(*part)),
            Expr::Part(base, index) => Expr::Part(self.value(*base), *index),
            Expr::Index(base, index) => Expr::Index(self.value(*base), self.value(*index)),
            Expr::Swizzle(base, components) => Expr::Swizzle(self.value(*base), components.clone()),
            Expr::Cast(source) => Expr::Cast(self.value(*source)),
            Expr::Bitcast(source) => Expr::Bitcast(self.value(*source)),
            Expr::Load(place) => Expr::Load(self.place(place)),
            Expr::Atomic(op, place, operands) => Expr::Atomic(*op, self.place(place), values(operands)),
            Expr::UniformLoad(place) => Expr::UniformLoad(self.place(place)),
            Expr::Texture(call) => Expr::Texture(Box::new(self.texture_call(call))),
        }
    }

    fn texture_call(&self, call: &TextureCall) -> TextureCall {
        let mut copy = TextureCall { texture: self.same_resource(call.texture), ..call.clone() };
        let ids = [copy.coordinate.as_mut(), copy.layer.as_mut()].into_iter().chain(copy.op.operands_mut());
        ids.flatten().for_each(|id| *id = self.value(*id));
        copy
    }

    fn block(&mut self, block: &Block) {
        with_room(|| block.iter().for_each(|stmt| self.statement(stmt)));
    }

    fn nested(&mut self, block: &Block) -> Closed {
        self.build().open();
        self.block(block);
        self.build().close()
    }

    fn label(&mut self, old: Label) -> Label {
        let label = self.build().label();
        self.labels.insert(old, label);
        label
    }

    /// The builder, for something that comes from `at`.
    fn build_at(&self, at: Location) -> RefMut<'a, Builder> {
        let mut builder = self.build();
        builder.at = at;
        builder
    }

    fn statement(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Let(id) => self.define(id),
            Stmt::Declare(id, start) => {
                let value = self.value(start);
                let variable = self.build_at(self.old[id].at).declare(self.old[id].name, value);
                let tangents: Vec<_> =
                    self.directions(true).map(|direction| self.tangent(start, direction)).collect();
                self.declare_tangents(id, variable, &tangents);
            }
            Stmt::Store { ref place, value, at } => {
                let (copy, stored, ty) = (self.place(place), self.value(value), self.old[value].ty);
                self.build_at(at).store(copy.clone(), stored);
                if ty.contains(&|ty| ty == Type::F32) {
                    for (direction, root) in self.tangent_roots(place.root).into_iter().enumerate() {
                        let tangent = self.tangent(value, direction).to_value(ty);
                        self.build().store(Place { root, ..copy.clone() }, tangent);
                    }
                }
            }
            Stmt::If { condition, ref then, ref otherwise, at } => {
                let (condition, then, otherwise) =
                    (self.value(condition), self.nested(then), self.nested(otherwise));
                self.build_at(at).branch(condition, then, otherwise);
            }
            Stmt::Switch { label, selector, ref cases, ref default, at } => {
                let (label, selector) = (self.label(label), self.value(selector));
                let cases =
                    cases.iter().map(|case| (case.selectors.clone(), self.nested(&case.body))).collect();
                let default = self.nested(default);
                self.build_at(at).switch(label, selector, cases, default);
            }
            Stmt::Loop { label, range, ref body, at } => self.repeat(label, range, body, at),
            Stmt::Break(label) => self.build().break_(self.labels[&label]),
            Stmt::Continue(label) => self.build().continue_(self.labels[&label]),
            Stmt::Return(result) => {
                for (direction, output) in self.outputs.iter().enumerate() {
                    let tangent = result.map_or(self.term(None), |id| self.tangent(id, direction));
                    let tangent = tangent.to_value(self.old.result);
                    self.build().store(output.clone(), tangent);
                }
                let result = result.map(|id| self.value(id));
                self.build().return_(result);
            }
            Stmt::Debug { value, text, at } => {
                let value = self.value(value);
                self.build_at(at).debug(value, text);
            }
            Stmt::Assert { condition, message, ref shown, at } => {
                let (condition, shown) = (self.value(condition), shown.iter().map(|&id| self.value(id)));
                let shown: Operands = shown.collect();
                self.build_at(at).assert(condition, message, &shown);
            }
        }
    }

    fn declare_tangents(&mut self, id: VariableId, copy: VariableId, starts: &[Term<'a>]) {
        let Variable { name, ty, .. } = self.old[id];
        let tangents = self.directions(self.flow.variable(id)).map(|direction| {
            let start = starts[direction].to_value(ty);
            self.build().declare(tangent_name(name), start)
        });
        self.variables[id.index()] = [copy].into_iter().chain(tangents).collect();
    }

    fn repeat(&mut self, label: Label, range: Option<Range>, body: &Block, at: Location) {
        let label = self.label(label);
        let range = range.map(|Range { counter, start, end }| {
            let (start, end) = (self.value(start), self.value(end));
            let range = self.build_at(at).open_range(start, end);
            self.keep(counter, range.counter);
            range
        });
        if range.is_none() {
            self.build().open_loop();
        }
        self.block(body);
        let body = self.build().close();
        self.build_at(at).repeat(label, range, body);
    }

    /// Makes `copy` stand for `id`, under the same name.
    fn keep(&mut self, id: ValueId, copy: ValueId) {
        self.values[id.index()] = Some(self.old[id].name.map_or(copy, |name| self.build().name(copy, name)));
    }

    fn define(&mut self, id: ValueId) {
        let Value { ref expr, ty, name, at, .. } = self.old[id];
        self.build().at = at;
        let (copy, mut tangents) = if let Expr::Call(callee, arguments) = expr {
            self.call(id, &self.old[*callee], arguments)
        } else {
            let copy = self.value(id);
            let directions = self.directions(self.flow.value(id));
            (copy, directions.map(|direction| self.change(id, copy, direction)).collect())
        };
        self.keep(id, copy);
        for tangent in &mut tangents {
            *tangent = tangent.map(|builder, value| {
                let value = builder.splat(ty, value);
                // A constant stays nameless, so that it still folds.
                name.filter(|_| builder.as_constant(value).is_none())
                    .map_or(value, |name| builder.name(value, tangent_name(name)))
            });
        }
        self.tangents[id.index()] = tangents;
    }

    /// The tangent of the active value `id`, whose copy is `result`.
    fn change(&self, id: ValueId, result: ValueId, direction: usize) -> Term<'a> {
        let (ty, zero) = (self.old[id].ty, self.term(None));
        let value = |id: Option<ValueId>| self.term(id.map(|id| self.value(id)));
        let tangent = |id: Option<ValueId>| id.map_or(zero, |id| self.tangent(id, direction));
        match self.old[id].expr {
            Expr::Op(op, ref operands) => {
                let operands = [0, 1, 2].map(|position| operands.get(position).copied());
                let ([a, b, c], [da, db, dc]) = (operands.map(value), operands.map(tangent));
                rule(op).map_or(zero, |rule| rule(Point { a, b, c, y: self.term(Some(result)), da, db, dc }))
            }
            Expr::Construct(ref parts) => {
                let part = |&part: &ValueId| tangent(Some(part)).to_value(self.old[part].ty);
                let parts: Operands = parts.iter().map(part).collect();
                zero.build(|builder| builder.construct(ty, &parts))
            }
            Expr::Splat(part) => tangent(Some(part)),
            Expr::Part(base, index) => tangent(Some(base)).part(index),
            Expr::Index(base, index) => {
                let index = self.value(index);
                tangent(Some(base)).map(|builder, base| builder.index(base, index))
            }
            Expr::Swizzle(base, ref components) => {
                tangent(Some(base)).map(|builder, base| builder.swizzle(base, components))
            }
            Expr::Load(ref place) => {
                let place = Place { root: self.tangent_roots(place.root)[direction], ..self.place(place) };
                zero.build(|builder| builder.load(place))
            }
            Expr::Texture(ref call) => {
                let ResourceKind::Texture(texture) = self.old[call.texture].resource.kind() else {
                    return zero;
                };
                let operands = texture::smooth_operands(call);
                texture::change(
                    &self.texture_call(call),
                    texture.dimension,
                    operands.map(value),
                    operands.map(tangent),
                )
            }
            _ => zero,
        }
    }

    fn call(
        &self,
        id: ValueId,
        callee: &Arc<Function>,
        arguments: &[Param],
    ) -> (ValueId, PerDirection<Term<'a>>) {
        let copy = |argument: &Param| match *argument {
            Param::Value(id) => Argument::Value(self.value(id)),
            Param::Mut(id) => Argument::Mut(self.variables[id.index()][0].into()),
        };
        let needs_tangents = self.flow.value(id)
            || arguments
                .iter()
                .any(|&argument| matches!(argument, Param::Mut(_)) && self.flow.param(argument))
            || callee
                .resources
                .iter()
                .any(|used| used.written && self.pass.echoes.contains_key(&used.resource));
        if !needs_tangents || callee.foreign.is_some() {
            let arguments: Vec<_> = arguments.iter().map(copy).collect();
            return (self.build().call(callee, &arguments), PerDirection::new());
        }
        let theirs = self.pass.activity.flow(callee);
        let scratch = |ty| {
            let mut builder = self.build();
            let zero = builder.zero(ty);
            builder.declare(tangent_name(callee.name), zero)
        };
        let mut passed = Vec::new();
        for (argument, &param) in arguments.iter().zip(&callee.params) {
            passed.push(copy(argument));
            passed.extend(self.directions(theirs.param(param)).map(|direction| match *argument {
                Param::Value(id) => Argument::Value(self.tangent(id, direction).to_value(self.old[id].ty)),
                Param::Mut(id) => {
                    let tangent = self.variables[id.index()].get(1 + direction).copied();
                    Argument::Mut(tangent.unwrap_or_else(|| scratch(self.old[id].ty)).into())
                }
            }));
        }
        let outputs: PerDirection<_> =
            self.directions(theirs.result()).map(|_| scratch(callee.result)).collect();
        passed.extend(outputs.iter().map(|&output| Argument::Mut(output.into())));
        let derived = self.pass.derived(callee);
        let result = self.build().call(&derived, &passed);
        let outputs = outputs.into_iter().filter(|_| self.flow.value(id));
        (result, outputs.map(|output| self.term(None).build(|builder| builder.load(output))).collect())
    }
}
