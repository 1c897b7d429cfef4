//! Statements.

use naga::{Barrier, Expression, Handle, Statement, SwitchValue};

use super::{Meaning, Translatable, Translator};
use crate::graph::*;
use crate::import::Language;
use crate::import::fault::{Attempt, Fault};
use crate::import::source::{is_users, statements, static_name};

/// As for code in Rust, which bounds the recursion of all that walks a function.
const OPEN_BLOCKS: usize = 1_060;

/// An enclosing loop or switch.
#[derive(Clone, Copy)]
pub struct Leavable<'a> {
    label: Label,
    /// Present for a loop.
    next_turn: Option<NextTurn<'a>>,
}

/// How `continue` gets to what ends each turn, since our loops have no place for that.
#[derive(Clone, Copy)]
enum NextTurn<'a> {
    /// It is short, and each `continue` has a copy.
    Copied(&'a naga::Block, Option<Handle<Expression>>),
    /// It follows the block of this label.
    After(Label),
}

impl<'a> Translator<'a> {
    pub(super) fn body(&mut self) -> Attempt<()> {
        let body = &self.function.body;
        let ends_plainly = matches!(body.last(), Some(Statement::Return { value: None }));
        self.statements(body.span_iter().take(body.len() - usize::from(ends_plainly)))?;
        // `discard` does not end a function here.
        if self.result != Type::Unit && self.code.is_reachable() {
            self.leave(None)?;
        }
        Ok(())
    }

    fn statements(
        &mut self,
        statements: impl Iterator<Item = (&'a Statement, &'a naga::Span)>,
    ) -> Attempt<()> {
        for (statement, &span) in statements {
            if !self.code.is_reachable() {
                break;
            }
            self.move_to(span);
            self.spend(1)?;
            for local in self.homes.before.get(&std::ptr::from_ref(statement)).cloned().unwrap_or_default() {
                let value = self.initial(local)?;
                self.declare(local, value);
            }
            with_room(|| self.statement(statement, span))?;
        }
        Ok(())
    }

    fn block(&mut self, write: impl FnOnce(&mut Self) -> Attempt<()>) -> Attempt<Closed> {
        if self.code.depth() >= OPEN_BLOCKS {
            return Err(Fault::limit(format!("branches and loops are nested more than {OPEN_BLOCKS} deep")));
        }
        self.code.open();
        let written = write(self);
        let block = self.code.close();
        written.map(|()| block)
    }

    pub(super) fn initial(&mut self, local: Handle<naga::LocalVariable>) -> Attempt<ValueId> {
        let variable = &self.function.local_variables[local];
        match variable.init {
            Some(init) => self.value(init),
            None => self.ty(variable.ty).and_then(|ty| self.zero(ty)),
        }
    }

    fn declare(&mut self, local: Handle<naga::LocalVariable>, value: ValueId) {
        let name = &self.function.local_variables[local].name;
        self.locals[local.index()] = Some(match (self.homes.changes[local.index()], is_users(name)) {
            (true, _) => Meaning::Place(
                self.code.declare(if name.is_some() { static_name(name) } else { "value" }, value).into(),
            ),
            (false, true) => Meaning::Value(self.code.name(value, static_name(name))),
            (false, false) => Meaning::Value(value),
        });
    }

    fn statement(&mut self, statement: &'a Statement, span: naga::Span) -> Attempt<()> {
        match *statement {
            Statement::Emit(ref range) => range.clone().try_for_each(|expression| self.emit(expression))?,
            Statement::Block(ref inner) => self.statements(inner.span_iter())?,
            Statement::If { condition, ref accept, ref reject } => {
                let condition = self.value(condition)?;
                let then = self.block(|this| this.statements(accept.span_iter()))?;
                let otherwise = self.block(|this| this.statements(reject.span_iter()))?;
                self.move_to(span);
                self.code.branch(condition, then, otherwise);
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases, span)?,
            Statement::Loop { ref body, ref continuing, break_if } => {
                self.repeat(body, continuing, break_if, span)?
            }
            Statement::Break => self.exits.last().into_iter().for_each(|exit| self.code.break_(exit.label)),
            Statement::Continue => {
                match self.exits.iter().rev().find_map(|exit| Some((exit.label, exit.next_turn?))) {
                    Some((label, NextTurn::Copied(continuing, break_if))) => {
                        self.end_turn(continuing, break_if, label)?;
                        self.code.continue_(label);
                    }
                    Some((_, NextTurn::After(label))) => self.code.break_(label),
                    None => {}
                }
            }
            Statement::Return { value } => self.leave(value)?,
            Statement::Kill => {
                self.code.op(Op::Discard, &[]);
                if self.source.language == Language::Glsl {
                    self.leave(None)?;
                }
            }
            Statement::ControlBarrier(barrier) => self.barrier(barrier)?,
            Statement::Store { pointer, value } => {
                let value = self.value(value)?;
                match self.function.expressions[pointer] {
                    Expression::LocalVariable(local)
                        if self.homes.stores.contains(&std::ptr::from_ref(statement)) =>
                    {
                        self.declare(local, value);
                    }
                    _ => self.store(pointer, value)?,
                }
            }
            Statement::ImageStore { image, coordinate, array_index, value } => {
                let texel = self.value(value)?;
                self.texture(image, None, TextureOp::Store(texel), Some(coordinate), array_index, None)?;
            }
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                let op = TextureOp::Atomic(super::memory::atomic_op(fun), self.value(value)?);
                self.texture(image, None, op, Some(coordinate), array_index, None)?;
            }
            Statement::Atomic { pointer, fun, value, result } => {
                let old = self.atomic(pointer, fun, value, result)?;
                result.inspect(|&result| self.define(result, Meaning::Value(old)));
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                let value = self.uniform_load(pointer, result)?;
                self.define(result, Meaning::Value(value));
            }
            Statement::Call { function, ref arguments, result } => {
                let arguments =
                    arguments.iter().map(|&argument| self.meaning(argument)).collect::<Attempt<_>>()?;
                let value = self.call(Translatable::Function(function), arguments)?;
                result.inspect(|&result| self.define(result, Meaning::Value(value)));
            }
            Statement::SubgroupBallot { result, .. }
            | Statement::SubgroupGather { result, .. }
            | Statement::SubgroupCollectiveOperation { result, .. } => {
                let value = self.across_subgroup(statement)?;
                self.define(result, Meaning::Value(value));
            }
            Statement::MemoryBarrier(_) => return Err(Fault::lacking("a barrier that does not wait")),
            Statement::RayQuery { .. } | Statement::RayPipelineFunction(_) | Statement::HitObject { .. } => {
                return Err(Fault::lacking("ray tracing"));
            }
            Statement::SubgroupBallotFindBit { .. } => return Err(Fault::lacking("a search in a ballot")),
            Statement::CooperativeStore { .. } => return Err(Fault::lacking("a cooperative matrix")),
            Statement::DebugPrintf { .. } => return Err(Fault::lacking("printing")),
        }
        Ok(())
    }

    fn leave(&mut self, value: Option<Handle<Expression>>) -> Attempt<()> {
        let value = match value {
            Some(value) => Some(self.value(value)?),
            None if self.result == Type::Unit => None,
            None => Some(self.zero(self.result)?),
        };
        self.code.return_(value);
        Ok(())
    }

    fn switch(
        &mut self,
        selector: Handle<Expression>,
        theirs: &'a [naga::SwitchCase],
        span: naga::Span,
    ) -> Attempt<()> {
        let (selector, label) = (self.value(selector)?, self.code.label());
        let (mut cases, mut default, mut selectors, mut is_default) =
            (Vec::new(), Closed::default(), Vec::new(), false);
        self.exits.push(Leavable { label, next_turn: None });
        for (position, case) in theirs.iter().enumerate() {
            match case.value {
                SwitchValue::I32(value) => selectors.push(value.cast_unsigned()),
                SwitchValue::U32(value) => selectors.push(value),
                SwitchValue::Default => is_default = true,
            }
            if case.fall_through && case.body.is_empty() {
                continue;
            }
            let count = theirs[position..].iter().take_while(|case| case.fall_through).count() + 1;
            self.spend(count)?;
            let body = self.block(|this| {
                this.statements(theirs[position..].iter().take(count).flat_map(|case| case.body.span_iter()))
            })?;
            match (std::mem::take(&mut selectors), std::mem::take(&mut is_default)) {
                (_, true) => default = body,
                (selectors, false) => cases.push((selectors, body)),
            }
        }
        self.exits.pop();
        self.move_to(span);
        self.code.switch(label, selector, cases, default);
        Ok(())
    }

    fn repeat(
        &mut self,
        body: &'a naga::Block,
        continuing: &'a naga::Block,
        break_if: Option<Handle<Expression>>,
        span: naga::Span,
    ) -> Attempt<()> {
        const SHORT: usize = 32;
        let size = |statement: &Statement| match statement {
            Statement::Emit(range) => range.clone().count(),
            Statement::Loop { .. } => SHORT + 1,
            _ => 1,
        };
        let continues = |statement: &Statement| {
            statements(std::slice::from_ref(statement), false)
                .any(|inner| matches!(inner, Statement::Continue))
        };
        let is_short = statements(continuing, false).map(size).sum::<usize>() <= SHORT;
        // What comes before the first `continue` stays visible to the end of the turn.
        let early = if is_short {
            body.len()
        } else {
            body.iter().take_while(|statement| !continues(statement)).count()
        };
        let (label, rest) = (self.code.label(), self.code.label());
        let next_turn = if is_short { NextTurn::Copied(continuing, break_if) } else { NextTurn::After(rest) };
        self.exits.push(Leavable { label, next_turn: Some(next_turn) });
        self.code.open_loop();
        let turn = self.block(|this| {
            this.statements(body.span_iter().take(early))?;
            if early < body.len() {
                let late = this.block(|this| this.statements(body.span_iter().skip(early)))?;
                this.code.labelled(rest, late);
            }
            this.end_turn(continuing, break_if, label)
        });
        self.code.close();
        self.exits.pop();
        let turn = turn?;
        self.move_to(span);
        self.code.repeat(label, None, turn);
        Ok(())
    }

    fn end_turn(
        &mut self,
        continuing: &'a naga::Block,
        break_if: Option<Handle<Expression>>,
        label: Label,
    ) -> Attempt<()> {
        self.statements(continuing.span_iter())?;
        if let Some(condition) = break_if.filter(|_| self.code.is_reachable()) {
            let condition = self.value(condition)?;
            self.code.open();
            self.code.break_(label);
            let then = self.code.close();
            self.code.branch(condition, then, Closed::default());
        }
        Ok(())
    }

    fn barrier(&mut self, barrier: Barrier) -> Attempt<()> {
        let op = match barrier {
            // GLSL's `barrier` orders shared memory alone.
            _ if barrier.contains(Barrier::WORK_GROUP) => Op::WorkgroupBarrier,
            Barrier::STORAGE => Op::StorageBarrier,
            Barrier::TEXTURE => Op::TextureBarrier,
            _ => return Err(Fault::lacking("a barrier of a subgroup")),
        };
        self.code.op(op, &[]);
        Ok(())
    }
}
