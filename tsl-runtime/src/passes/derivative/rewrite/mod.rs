//! Copies functions, and adds the tangents of what is active.

mod copies;
mod exponentials;
mod squares;
mod tangents;

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::activity::{Activity, Flow};
use super::derivative_type;
use super::term::Term;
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
    let pass =
        Differentiation { activity, directions: ty.width().into(), echoes, derived: RefCell::default() };
    let derivative = derivative_type(ty, root.result);
    (pass.rewrite(root, Some(derivative)), derivative)
}

struct Differentiation<'a> {
    activity: &'a Activity,
    directions: usize,
    /// Where the tangents of the varyings go that are read back.
    echoes: FxHashMap<Resource, PerDirection<Resource>>,
    derived: RefCell<FxHashMap<*const Function, Arc<Function>>>,
}

impl Differentiation<'_> {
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
        let builder = RefCell::new(Builder::new(suffixed(old.name, "with_derivative"), old.at));
        let mut rewriter = Rewriter {
            pass: self,
            old,
            flow: self.activity.flow(old),
            builder: &builder,
            values: vec![None; old.values.len()],
            tangents: vec![PerDirection::new(); old.values.len()],
            variables: vec![SmallVec::new(); old.variables.len()],
            labels: FxHashMap::default(),
            splits: FxHashMap::default(),
            outputs: PerDirection::new(),
            is_root: derivative.is_some(),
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

fn tangent_name(name: &'static str, direction: usize) -> &'static str {
    suffixed(name, ["dx", "dy", "dz", "dw"][direction])
}

/// Names in the graph live for ever, so each is made once.
fn suffixed(name: &'static str, suffix: &'static str) -> &'static str {
    static NAMES: Mutex<BTreeMap<[&str; 2], &str>> = Mutex::new(BTreeMap::new());
    lock(&NAMES).entry([name, suffix]).or_insert_with(|| format!("{name}_{suffix}").leak())
}

struct Rewriter<'a> {
    pass: &'a Differentiation<'a>,
    old: &'a Function,
    flow: &'a Flow,
    builder: &'a RefCell<Builder>,
    /// These three are by the ids of `old`.
    values: Vec<Option<ValueId>>,
    tangents: Vec<PerDirection<Term<'a>>>,
    /// The copy of each variable, and then its tangents.
    variables: Vec<SmallVec<[VariableId; 5]>>,
    labels: FxHashMap<Label, Label>,
    splits: FxHashMap<ValueId, exponentials::Split<'a>>,
    /// Where the tangents of the result go.
    outputs: PerDirection<Place>,
    is_root: bool,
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
                    let tangents =
                        directions.map(|axis| self.term(Some(builder.param(tangent_name(name, axis), ty))));
                    self.tangents[id.index()] = tangents.collect();
                }
                Param::Mut(id) => {
                    let Variable { name, ty, .. } = old[id];
                    let names = [name].into_iter().chain(directions.map(|axis| tangent_name(name, axis)));
                    self.variables[id.index()] = names.map(|name| builder.mut_param(name, ty)).collect();
                }
            }
        }
        let outputs = self
            .directions(self.flow.result())
            .map(|axis| builder.mut_param(tangent_name("result", axis), old.result).into());
        self.outputs = outputs.collect();
    }

    fn term(&self, value: Option<ValueId>) -> Term<'a> {
        Term::new(self.builder, value)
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
                if ty.contains(&|ty| ty.scalar().is_some_and(Scalar::is_float)) {
                    for (direction, root) in self.tangent_roots(place.root).into_iter().enumerate() {
                        let tangent = self.tangent(value, direction).saturated().to_value(ty);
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
                    let tangent = if self.is_root { tangent } else { tangent.saturated() };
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
}
