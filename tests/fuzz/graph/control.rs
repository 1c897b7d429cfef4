//! Statements, calls, branches and loops.

use tsl_runtime::__private::graph::{self, Argument, Closed, Op, Root, Scalar, Type, ValueId, VariableId};

use super::{Bound, Exit, Lowering, function};
use crate::ast::*;
use crate::generics::SEED;

impl Lowering<'_> {
    fn exit(&mut self, ty: Type) -> Exit {
        Exit(self.code.label(), (ty != Type::Unit).then(|| self.code.declare_outside(0, "value", ty)))
    }

    fn give(&mut self, exit: Exit, expr: &Expr) {
        if let (Some(value), Some(variable)) = (self.value(expr), exit.1) {
            self.code.store(variable, value);
        }
    }

    fn inside(&mut self, fill: impl FnOnce(&mut Self)) -> Closed {
        self.code.open();
        fill(self);
        self.code.close()
    }

    fn labelled(&mut self, exit: Exit, fill: impl FnOnce(&mut Self)) {
        let body = self.inside(fill);
        self.code.labelled(exit.0, body);
    }

    fn when(&mut self, condition: ValueId, then: impl FnOnce(&mut Self)) {
        let then = self.inside(then);
        self.code.branch(condition, then, Closed::default());
    }

    pub(super) fn control(&mut self, expr: &Expr) -> Option<ValueId> {
        match &expr.kind {
            Kind::Block(None, exprs) => {
                return exprs.iter().fold(None, |_, expr| self.value(expr)).filter(|_| expr.ty != Type::Unit);
            }
            Kind::Call(callee, arguments) => {
                let passed = Vec::from_iter(arguments.iter().map(|argument| self.pass(argument)));
                let seed = callee.seed(arguments).map(|seed| self.ty(seed));
                // No parameter in a graph refers to a memory.
                let is_memory = |bound: &Bound| matches!(bound, Bound::Place(place, _) if matches!(place.root, Root::Resource(_)));
                if callee.form != Form::Plain || passed.iter().any(is_memory) {
                    let exit = self.exit(self.ty(expr));
                    self.inline(exit, callee, passed, seed.unwrap_or(self.seed));
                    return exit.1.map(|variable| self.code.load(variable));
                }
                return Some(self.call(callee, passed, seed.unwrap_or(SEED)))
                    .filter(|_| expr.ty != Type::Unit);
            }
            _ => {}
        }
        let exit = self.exit(self.ty(expr));
        match &expr.kind {
            Kind::Block(Some(label), exprs) => {
                self.exits.insert(*label, exit);
                let (last, rest) = exprs.split_last()?;
                self.labelled(exit, |this| {
                    rest.iter().for_each(|expr| _ = this.value(expr));
                    this.give(exit, last);
                });
            }
            Kind::Let(pattern, value) => match (pattern, self.pass(value)) {
                (Pattern::Bind(local), bound) => self.bind(*local, bound),
                (_, bound) => {
                    let value = self.load(&bound);
                    self.take_apart(pattern, value);
                }
            },
            Kind::Assign(op, operands) => {
                let early = operands[0].precedes_value(*op).then(|| self.place(&operands[0]));
                let (mut value, place) =
                    (self.get(&operands[1]), early.unwrap_or_else(|| self.place(&operands[0])));
                if let Some(op) = op {
                    let old = self.load(&place);
                    value = self.op(*op, vec![old, value]);
                }
                self.store(place, value);
            }
            Kind::Lazy(op, operands) => {
                let left = self.get(&operands[0]);
                self.code.store(exit.1?, left);
                let goes_on = if *op == Op::And { left } else { self.code.op(Op::Not, &[left]) };
                self.when(goes_on, |this| this.give(exit, &operands[1]));
            }
            Kind::If(parts) => {
                let condition = self.get(&parts[0]);
                let [then, otherwise] = [1, 2].map(|arm| self.inside(|this| this.give(exit, &parts[arm])));
                self.code.branch(condition, then, otherwise);
            }
            Kind::Match(scrutinee, arms) => self.matched(exit, scrutinee, arms),
            Kind::Loop(label, turns, body) => {
                self.exits.insert(*label, exit);
                self.repeat(exit, turns, body);
            }
            Kind::Break(label, value) => {
                let exit = self.exits[label];
                value.iter().for_each(|value| self.give(exit, value));
                self.code.break_(exit.0);
            }
            Kind::Continue(label) => self.code.continue_(self.exits[label].0),
            Kind::Return(value) if let Some(exit) = self.inlined => {
                self.give(exit, value);
                self.code.break_(exit.0);
            }
            Kind::Return(value) => {
                let value = self.value(value);
                self.code.return_(value);
            }
            _ => {}
        }
        exit.1.map(|variable| self.code.load(variable))
    }

    fn call(&mut self, callee: &Function, arguments: Vec<Bound>, seed: Type) -> ValueId {
        let (mut passed, mut copies) = (Vec::new(), Vec::new());
        for argument in arguments {
            passed.push(match argument {
                Bound::Value(value) => Argument::Value(value),
                Bound::Place(place, mask) if mask.is_empty() => Argument::Mut(place),
                swizzle => Argument::Mut(self.copy(swizzle, &mut copies).into()),
            });
        }
        let known = self.functions.get(&(callee.name, seed)).cloned();
        let built = known.unwrap_or_else(|| function(callee, seed, self.resources, self.functions));
        let result = self.code.call(self.functions.entry((callee.name, seed)).or_insert(built), &passed);
        self.copy_back(copies);
        result
    }

    fn copy(&mut self, swizzle: Bound, copies: &mut Vec<(Bound, VariableId)>) -> VariableId {
        let value = self.load(&swizzle);
        copies.push((swizzle, self.code.declare("copy", value)));
        copies[copies.len() - 1].1
    }

    fn copy_back(&mut self, copies: Vec<(Bound, VariableId)>) {
        for (swizzle, copy) in copies {
            let value = self.code.load(copy);
            self.store(swizzle, value);
        }
    }

    fn inline(&mut self, exit: Exit, callee: &Function, passed: Vec<Bound>, seed: Type) {
        let mut copies = Vec::new();
        for (&param, mut bound) in callee.params.iter().zip(passed) {
            if matches!(&bound, Bound::Place(_, mask) if !mask.is_empty()) {
                bound = Bound::Place(self.copy(bound, &mut copies).into(), Vec::new());
            }
            self.bind(param, bound);
        }
        let outside = (self.inlined.replace(exit), std::mem::replace(&mut self.seed, seed));
        self.labelled(exit, |this| this.give(exit, &callee.body));
        (self.inlined, self.seed) = outside;
        self.copy_back(copies);
    }

    /// Binds the names in `pattern`, and gives the condition under which it matches.
    fn take_apart(&mut self, pattern: &Pattern, value: ValueId) -> ValueId {
        let mut holds = self.code.scalar(Scalar::Bool, (!matches!(pattern, Pattern::Within(..))).into());
        match pattern {
            Pattern::Wild => {}
            Pattern::Bind(local) => self.bind(*local, Bound::Value(value)),
            Pattern::Within(local, ranges) => {
                local.iter().for_each(|&local| self.bind(local, Bound::Value(value)));
                let ty = Some(self.code.ty(value)).filter(|&ty| ty != Type::BOOL).unwrap_or(Type::U32);
                let value = self.code.cast(value, ty.scalar().unwrap_or(Scalar::U32));
                for ends in ranges {
                    let [low, high] = ends.map(|end| self.code.constant(ty, [end as u32][..].into()));
                    let sides = [self.code.op(Op::Le, &[low, value]), self.code.op(Op::Le, &[value, high])];
                    let within = self.code.op(Op::And, &sides);
                    holds = self.code.op(Op::Or, &[holds, within]);
                }
            }
            Pattern::Parts(parts) => {
                for (position, pattern) in (0..).zip(parts) {
                    let part = self.code.part(value, position);
                    let part = self.take_apart(pattern, part);
                    holds = self.code.op(Op::And, &[holds, part]);
                }
            }
        }
        holds
    }

    fn matched(&mut self, exit: Exit, scrutinee: &Expr, arms: &[Arm]) {
        let (value, (last, tested)) = (self.get(scrutinee), arms.split_last().expect("an arm"));
        let otherwise = |this: &mut Self| {
            this.take_apart(&last.pattern, value);
            this.give(exit, &last.body);
        };
        let mut taken = std::collections::HashSet::new();
        let selectors = |arm: &Arm| match (&arm.pattern, &arm.guard) {
            (Pattern::Within(None, ranges), None) => ranges
                .iter()
                .map(|&[low, high]| (low == high && taken.insert(low)).then_some(low as u32))
                .collect(),
            _ => None,
        };
        if let Some(selectors) = tested
            .iter()
            .map(selectors)
            .collect::<Option<Vec<_>>>()
            .filter(|_| matches!(scrutinee.ty, Type::I32 | Type::U32))
        {
            let bodies = tested.iter().map(|arm| self.inside(|this| this.give(exit, &arm.body)));
            let (cases, default) = (selectors.into_iter().zip(bodies).collect(), self.inside(otherwise));
            return self.code.switch(exit.0, value, cases, default);
        }
        self.labelled(exit, |this| {
            for arm in tested {
                let (matches, yes) =
                    (this.take_apart(&arm.pattern, value), this.code.scalar(Scalar::Bool, 1));
                this.when(matches, |this| {
                    let guard = arm.guard.as_ref().map_or(yes, |guard| this.get(guard));
                    this.when(guard, |this| {
                        this.give(exit, &arm.body);
                        this.code.break_(exit.0);
                    });
                });
            }
            otherwise(this);
        });
    }

    fn repeat(&mut self, exit: Exit, turns: &Turns, body: &Expr) {
        let zero = self.code.zero(Type::U32);
        let range = match turns {
            Turns::Unrolled(counter, count) => {
                return (0..*count).for_each(|turn| {
                    let turn = self.code.scalar(Scalar::U32, turn);
                    self.bind(*counter, Bound::Value(turn));
                    self.value(body);
                });
            }
            Turns::Endless | Turns::While(_) => {
                self.code.open_loop();
                if let Turns::While(condition) = turns {
                    let (condition, leave) =
                        (self.get(condition), self.inside(|this| this.code.break_(exit.0)));
                    self.code.branch(condition, Closed::default(), leave);
                }
                None
            }
            Turns::Each(pattern, array) => {
                let (length, array) =
                    (self.code.scalar(Scalar::U32, self.ty(array).parts()), self.get(array));
                let range = self.code.open_range(zero, length);
                let element = self.code.index(array, range.counter);
                self.take_apart(pattern, element);
                Some(range)
            }
            Turns::Range { counter, ends, is_inclusive, adaptors } => {
                let ends = [self.get(&ends[0]), self.get(&ends[1])];
                let (range, value) = if adaptors.is_empty() && !is_inclusive {
                    let range = self.code.open_range(ends[0], ends[1]);
                    (range, range.counter)
                } else {
                    self.count(ends, *is_inclusive, adaptors)
                };
                let value = self.code.cast(value, counter.ty.scalar().unwrap_or(Scalar::U32));
                self.bind(*counter, Bound::Value(value));
                Some(range)
            }
        };
        self.value(body);
        let body = self.code.close();
        self.code.repeat(exit.0, range, body);
    }

    /// Opens a loop over the positions in a range, and gives the value at each.
    fn count(
        &mut self,
        ends: [ValueId; 2],
        is_inclusive: bool,
        adaptors: &[Adaptor],
    ) -> (graph::Range, ValueId) {
        let [zero, one] = [0, 1].map(|bits| self.code.scalar(Scalar::U32, bits));
        let is_inhabited = self.code.op(if is_inclusive { Op::Le } else { Op::Lt }, &ends);
        let [mut first, end] = ends.map(|end| self.code.cast(end, Scalar::U32));
        let distance = self.code.op(Op::Sub, &[end, first]);
        let (mut last, mut stride) =
            (self.code.op(Op::Sub, &[distance, if is_inclusive { zero } else { one }]), one);
        for adaptor in adaptors {
            if let Adaptor::StepBy(step) = adaptor {
                let step = self.get(step);
                (last, stride) =
                    (self.code.op(Op::Div, &[last, step]), self.code.op(Op::Mul, &[stride, step]));
            } else {
                let offset = self.code.op(Op::Mul, &[last, stride]);
                (first, stride) =
                    (self.code.op(Op::Add, &[first, offset]), self.code.op(Op::Sub, &[zero, stride]));
            }
        }
        let count = self.code.op(Op::Add, &[last, one]);
        let count = self.code.op(Op::Select, &[zero, count, is_inhabited]);
        let range = self.code.open_range(zero, count);
        let offset = self.code.op(Op::Mul, &[range.counter, stride]);
        (range, self.code.op(Op::Add, &[first, offset]))
    }
}
