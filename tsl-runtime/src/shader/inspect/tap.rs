//! Rewrites a function and its callees, so that the user's locals are reported whenever they get a value.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ValueLeaf;
use crate::Result;
use crate::error::is_users;
use crate::graph::*;

const COLOR: Type = Type::Vector(Scalar::F32, 4);

/// One local. Each recording of a generic function has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LocalSite {
    pub name: &'static str,
    pub at: Location,
    pub ty: Type,
}

pub(super) struct FoundLocal {
    pub site: LocalSite,
    pub function: (&'static str, Location),
    /// The recorder declares variables of its own, as for the result of an `if`.
    pub may_be_made_up: bool,
}

/// `root` with a `dbg!` of each local, and those.
pub(super) fn report_all(root: &Arc<Function>) -> Result<(Arc<Function>, Vec<FoundLocal>)> {
    let mut tap = Tap::default();
    Ok((tap.function(root)?.unwrap_or_else(|| root.clone()), tap.found))
}

/// A function of uv that runs `root`, and gives the last value of a leaf of one local as an opaque colour, or zero.
pub(super) fn picture_of(root: &Arc<Function>, site: LocalSite, leaf: &ValueLeaf) -> Result<Arc<Function>> {
    let tapped = Tap { only: Some((site, leaf)), ..Tap::default() }.function(root)?;
    let mut code = Builder::new("one_local", root.at);
    let (uv, nothing) = (code.param("uv", Type::Vector(Scalar::F32, 2)), code.zero(COLOR));
    let seen = code.declare("seen", nothing);
    if let Some(tapped) = tapped {
        code.call(&tapped, &[Argument::Value(uv), Argument::Mut(seen.into())]);
    }
    let color = code.load(seen);
    code.return_(Some(color));
    Ok(code.finish(COLOR))
}

#[derive(Default)]
struct Tap<'a> {
    /// If given, it alone is reported, by a store to one more parameter.
    only: Option<(LocalSite, &'a ValueLeaf)>,
    /// The new form of each function, unless it reports nothing.
    done: FxHashMap<*const Function, Option<Arc<Function>>>,
    found: Vec<FoundLocal>,
}

/// One function, while it is changed.
struct Tapping<'t, 'a> {
    tap: &'t mut Tap<'a>,
    function: Function,
    /// Which of its callees have a new form.
    tapped: Vec<bool>,
    seen: Option<VariableId>,
    /// The values that it reports. They tell it from functions of equal code on other lines.
    reported: Vec<ValueId>,
}

impl Tap<'_> {
    fn function(&mut self, original: &Arc<Function>) -> Result<Option<Arc<Function>>> {
        if let Some(done) = self.done.get(&Arc::as_ptr(original)) {
            return Ok(done.clone());
        }
        let (mut function, mut tapped) = (Function::clone(original), Vec::new());
        for callee in &mut function.callees {
            let new = with_room(|| self.function(callee))?;
            tapped.push(new.is_some());
            new.into_iter().for_each(|new| *callee = new);
        }
        let seen = self.only.map(|_| function.add_variable("seen", COLOR, original.at));
        function.params.extend(seen.map(Param::Mut));
        let mut tapping = Tapping { tap: self, function, tapped, seen, reported: Vec::new() };
        let mut body = Vec::new();
        for &param in original.params.iter().filter(|_| !original.body.is_empty()) {
            match param {
                Param::Value(value) => tapping.value(value, &mut body),
                Param::Mut(variable) => tapping.variable(variable, &mut body),
            }
        }
        let mut rest = std::mem::take(&mut tapping.function.body);
        tapping.block(&mut rest);

        let Tapping { mut function, tapped, reported, .. } = tapping;
        let new = if reported.is_empty() && !tapped.contains(&true) {
            None
        } else {
            body.append(&mut rest);
            let callees = Vec::from_iter(function.callees.iter().map(|callee| callee.fingerprint));
            let path = self.only.map(|(_, leaf)| &leaf.path);
            function.fingerprint =
                Fingerprint::of(&(original.fingerprint, "tapped", reported, callees, path));
            function.effects.debugs |= self.only.is_none();
            function.body = body;
            verify_after("tapping locals", &function, Form::Recorded)?;
            Some(Arc::new(function))
        };
        self.done.insert(Arc::as_ptr(original), new.clone());
        Ok(new)
    }
}

impl Tapping<'_, '_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            with_room(|| stmt.blocks_mut().for_each(|inner| self.block(inner)));
            let mut after = Vec::new();
            match &mut stmt {
                Stmt::Let(value) => {
                    for variable in Vec::from_iter(self.function[*value].expr.lent()) {
                        self.variable(variable, &mut after);
                    }
                    self.value(*value, &mut after);
                    if let Expr::Call(callee, arguments) = &mut self.function.values[value.index()].expr
                        && self.tapped[callee.index()]
                    {
                        arguments.extend(self.seen.map(Param::Mut));
                    }
                }
                Stmt::Declare(variable, _)
                | Stmt::Store { place: Place { root: Root::Variable(variable), .. }, .. } => {
                    self.variable(*variable, &mut after);
                }
                Stmt::Loop { range: Some(range), body, .. } => {
                    let mut first = Vec::new();
                    self.value(range.counter, &mut first);
                    body.splice(..0, first);
                }
                _ => {}
            }
            block.push(stmt);
            block.append(&mut after);
        }
    }

    fn value(&mut self, value: ValueId, block: &mut Block) {
        let ValueData { name: Some(name), at, ty, .. } = self.function[value] else { return };
        let site = LocalSite { name, at, ty };
        if self.wants(site, false) {
            self.function.values[value.index()].uses += 1;
            self.report(site, value, block);
        }
    }

    fn variable(&mut self, variable: VariableId, block: &mut Block) {
        let Variable { name, at, ty } = self.function[variable];
        let site = LocalSite { name, at, ty };
        if self.wants(site, !self.function.params.contains(&Param::Mut(variable))) {
            let value = self.compute(Expr::Load(variable.into()), ty, block);
            self.report(site, value, block);
        }
    }

    fn wants(&mut self, site: LocalSite, may_be_made_up: bool) -> bool {
        let function = (self.function.name, self.function.at);
        match self.tap.only {
            Some((only, _)) => site == only,
            None if site.ty == Type::Unit || site.name.starts_with('_') || !is_users(function.1) => false,
            None => {
                self.tap.found.push(FoundLocal { site, function, may_be_made_up });
                true
            }
        }
    }

    /// It takes one use of `value`.
    fn report(&mut self, LocalSite { name, at, mut ty }: LocalSite, mut value: ValueId, block: &mut Block) {
        self.reported.push(value);
        let Some(((_, leaf), seen)) = self.tap.only.zip(self.seen) else {
            return block.push(Stmt::Debug { value, text: name, at });
        };
        for &index in &leaf.path {
            ty = ty.part(index);
            value = self.compute(Expr::Part(value, index), ty, block);
        }
        let floats = Type::vector(Scalar::F32, ty.width());
        if ty != floats {
            value = self.compute(Expr::Cast(value), floats, block);
        }
        let rgb = Type::Vector(Scalar::F32, 3);
        let [zero, one] = [0, 1_f32.to_bits()].map(|bits| self.function.add_constant(Type::F32, bits, at));
        let parts = match ty.width() {
            2 => vec![value, zero, one],
            1 => vec![self.compute(Expr::Splat(value), rgb, block), one],
            3 => vec![value, one],
            _ => vec![self.compute(Expr::Swizzle(value, [0, 1, 2][..].into()), rgb, block), one],
        };
        let value = self.compute(Expr::Construct(parts.into()), COLOR, block);
        block.push(Stmt::Store { place: seen.into(), value, at });
    }

    fn compute(&mut self, expr: Expr, ty: Type, block: &mut Block) -> ValueId {
        let value = self.function.add_value(expr, ty, self.function.at);
        block.push(Stmt::Let(value));
        value
    }
}
