//! Statements: branches, loops and jumps as changes to the set of active lanes.

use super::{Activation, Compiler};
use crate::Result;
use crate::cpu::code::Instr;
use crate::cpu::registers::{Reg, Regs};
use crate::graph::*;

/// The instructions that skip ahead when no lane is active, and do not know yet where to.
type Skips = Vec<usize>;

impl Compiler {
    pub(super) fn body(&mut self, frame: &mut Activation<'_>) -> Result<()> {
        let (statements, last) = match &frame.function.body[..] {
            [statements @ .., Stmt::Return(value)] => (statements, *value),
            statements => (statements, None),
        };
        let mut skips = self.statements(frame, statements)?;
        if let Some(value) = last {
            let value = self.value(frame, value)?;
            match frame.returned {
                Some(_) => self.assign(frame.result.clone(), value),
                None => frame.result = value,
            }
        }
        self.land(&mut skips);
        if let Some(returned) = frame.returned {
            self.wake(returned);
        }
        Ok(())
    }

    /// Leaves it to the caller to land the skips, at the next place where lanes can wake.
    fn statements(&mut self, frame: &mut Activation<'_>, block: &[Stmt]) -> Result<Skips> {
        let mut skips = Skips::new();
        with_room(|| block.iter().try_for_each(|stmt| self.statement(frame, stmt, &mut skips)))?;
        Ok(skips)
    }

    fn statement(&mut self, frame: &mut Activation<'_>, stmt: &Stmt, skips: &mut Skips) -> Result<()> {
        match stmt {
            // A leaf is computed once for the whole function, wherever the user named it.
            Stmt::Let(id) if frame.function[*id].expr.is_leaf() => {}
            Stmt::Let(id) => _ = self.value(frame, *id)?,
            Stmt::Declare(variable, value) => {
                let value = self.value(frame, *value)?;
                self.copy(frame.variables[variable.index()].clone(), value);
            }
            Stmt::Store { place, value, at } => self.store(frame, place, *value, *at)?,
            Stmt::If { condition, then, otherwise, .. } => {
                let condition = self.value(frame, *condition)?[0];
                let done = self.reg();
                if otherwise.is_empty() {
                    self.guarded(frame, condition, done, then)?;
                } else {
                    self.arms(frame, &[(condition, then)], otherwise, done)?;
                }
                self.join(done, skips);
            }
            Stmt::Switch { label, selector, cases, default, .. } => {
                let selector = self.value(frame, *selector)?[0];
                let done = self.reg();
                frame.labels.insert(*label, [done; 2]);
                let arms: Vec<_> =
                    cases.iter().map(|case| (self.is_among(selector, &case.selectors), &case.body)).collect();
                self.arms(frame, &arms, default, done)?;
                self.join(done, skips);
            }
            Stmt::Loop { label, range, body, at } => {
                let broken = self.repeat(frame, *label, *range, body, *at)?;
                self.join(broken, skips);
            }
            Stmt::Break(label) => self.instrs.push(Instr::Park(frame.labels[label][0])),
            Stmt::Continue(label) => self.instrs.push(Instr::Park(frame.labels[label][1])),
            Stmt::Return(value) => {
                if let Some(value) = value {
                    let value = self.value(frame, *value)?;
                    self.assign(frame.result.clone(), value);
                }
                let returned = *frame.returned.get_or_insert_with(|| self.reg());
                self.instrs.push(Instr::Park(returned));
            }
            Stmt::Debug { value, text, at } => {
                let value = self.typed(frame, *value)?;
                self.debug(value, text, *at);
            }
            Stmt::Assert { condition, message, shown, at } => {
                let condition = self.value(frame, *condition)?[0];
                let shown = shown.iter().map(|&value| self.typed(frame, value)).collect::<Result<_>>()?;
                self.assert(condition, message, shown, *at);
            }
        }
        Ok(())
    }

    /// Runs `block` where `condition` holds, with the other lanes in `parked`.
    fn guarded(
        &mut self,
        frame: &mut Activation<'_>,
        condition: Reg,
        parked: Reg,
        block: &Block,
    ) -> Result<()> {
        let test = self.instrs.len();
        self.instrs.push(Instr::Keep { condition, parked, idle: 0 });
        let mut skips = self.statements(frame, block)?;
        skips.push(test);
        self.land(&mut skips);
        Ok(())
    }

    /// Runs the first arm whose condition holds, or else `default`. Some lanes end up in `done`.
    fn arms(
        &mut self,
        frame: &mut Activation<'_>,
        arms: &[(Reg, &Block)],
        default: &Block,
        done: Reg,
    ) -> Result<()> {
        let rest = self.reg();
        let mut skips = Skips::new();
        for &(condition, body) in arms {
            self.guarded(frame, condition, rest, body)?;
            self.instrs.push(Instr::Park(done));
            self.join(rest, &mut skips);
        }
        skips.extend(self.statements(frame, default)?);
        self.land(&mut skips);
        Ok(())
    }

    fn is_among(&mut self, selector: Reg, values: &[u32]) -> Reg {
        values.iter().fold(self.constant(false), |found, &value| {
            self.map([found, selector], move |[found, selector]: [u32; 2]| found != 0 || selector == value)
        })
    }

    /// Gives the register of the lanes that left the loop for the next statement.
    fn repeat(
        &mut self,
        frame: &mut Activation<'_>,
        label: Label,
        range: Option<Range>,
        body: &Block,
        at: Location,
    ) -> Result<Reg> {
        let [broken, continued] = [self.reg(), self.reg()];
        frame.labels.insert(label, [broken, continued]);
        let start = if let Some(Range { counter: id, start, end }) = range {
            let (first, end) = (self.value(frame, start)?, self.value(frame, end)?);
            let counter = self.snapshot(first);
            frame.values[id.index()] = Some(counter.clone());
            let start = self.instrs.len();
            let within = self.op(Op::Lt, &[counter.clone(), end], &[frame.function[id].ty; 2], at);
            self.guarded(frame, within[0], broken, body)?;
            self.increment(counter);
            start
        } else {
            let start = self.instrs.len();
            let mut skips = self.statements(frame, body)?;
            self.land(&mut skips);
            start
        };
        self.wake(continued);
        self.instrs.push(Instr::Repeat { id: self.code.loops.len(), start });
        self.code.loops.push(at);
        Ok(broken)
    }

    fn increment(&mut self, counter: Regs) {
        let counter = counter[0];
        self.instrs.push(Instr::Compute(Box::new(move |registers| {
            registers[counter].iter_mut().for_each(|count| *count = count.wrapping_add(1));
        })));
    }

    fn join(&mut self, parked: Reg, skips: &mut Skips) {
        skips.push(self.instrs.len());
        self.wake(parked);
    }

    fn wake(&mut self, parked: Reg) {
        self.instrs.push(Instr::Join { parked, idle: self.instrs.len() + 1 });
    }

    /// Points `skips` at the next instruction.
    fn land(&mut self, skips: &mut Skips) {
        let here = self.instrs.len();
        for skip in skips.drain(..) {
            if let Instr::Keep { idle, .. } | Instr::Join { idle, .. } = &mut self.instrs[skip] {
                *idle = here;
            }
        }
    }
}
