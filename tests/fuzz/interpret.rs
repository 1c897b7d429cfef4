//! Runs a program straight from its syntax, which tells what it must give, and where that is open.

use std::collections::HashMap;

use tsl_runtime::__private::graph::{Op, Scalar, Type, Words};
use tsl_runtime::Value;

use crate::arithmetic::{Data, Word, apply, integer};
use crate::ast::*;

/// Far below the 65,535 after which Mesa 22.3 ends a loop.
const MAX_TURNS: usize = 300;

/// The result, unless the program runs long, indexes out of range or branches on an open value.
pub fn run(program: &Program, input: Input) -> Option<Vec<Word>> {
    let (mut machine, mut words) = (Machine::default(), Words::new());
    input.write(&mut words);
    for (param, word) in program.entry.params.iter().zip(words) {
        let cells = machine.allocate(vec![Some(word)]);
        machine.locals.insert(param.id, cells);
    }
    machine.value(&program.entry.body).ok().map(|result| result.words)
}

#[derive(Default)]
struct Machine {
    memory: Vec<Word>,
    locals: HashMap<u32, Cells>,
    turns: usize,
}

/// Where each word of a place is.
type Cells = Vec<usize>;

enum Jump {
    Break(Label, Vec<Word>),
    Continue(Label),
    Return(Vec<Word>),
    GiveUp,
}

type Flow<T> = Result<T, Jump>;

fn part<T: Copy>(whole: &[T], ty: Type, position: u32) -> Vec<T> {
    whole[ty.word_offset(position)..][..ty.part(position).words()].to_vec()
}

impl Machine {
    fn allocate(&mut self, words: Vec<Word>) -> Cells {
        let start = self.memory.len();
        self.memory.extend(words);
        (start..self.memory.len()).collect()
    }

    fn load(&self, cells: &[usize]) -> Vec<Word> {
        cells.iter().map(|&cell| self.memory[cell]).collect()
    }

    fn place(&mut self, expr: &Expr) -> Flow<Cells> {
        Ok(match &expr.kind {
            Kind::Local(local) => self.locals[&local.id].clone(),
            Kind::Lend(place) => self.place(place)?,
            Kind::Part(base, position) => part(&self.place(base)?, base.ty, *position),
            Kind::Swizzle(base, mask) => {
                let cells = self.place(base)?;
                mask.iter().map(|&component| cells[usize::from(component)]).collect()
            }
            Kind::Index(operands) => {
                let (cells, ty) = (self.place(&operands[0])?, operands[0].ty);
                let position = u32::try_from(self.number(&operands[1])?).ok();
                part(&cells, ty, position.filter(|&position| position < ty.parts()).ok_or(Jump::GiveUp)?)
            }
            _ => {
                let value = self.value(expr)?;
                self.allocate(value.words)
            }
        })
    }

    fn number(&mut self, expr: &Expr) -> Flow<i64> {
        let bits = self.value(expr)?.words[0].ok_or(Jump::GiveUp)?;
        Ok(integer(expr.ty.scalar().unwrap_or(Scalar::U32), bits))
    }

    fn values(&mut self, exprs: &[Expr]) -> Flow<Vec<Data>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// A `&mut` shares the cells of its place, and anything else has its own.
    fn pass(&mut self, expr: &Expr) -> Flow<Cells> {
        match expr.kind {
            Kind::Lend(_) => self.place(expr),
            _ => self.value(expr).map(|value| self.allocate(value.words)),
        }
    }

    fn value(&mut self, expr: &Expr) -> Flow<Data> {
        let ty = expr.ty;
        let words = match &expr.kind {
            Kind::Const(words) | Kind::Uniform(words) => words.iter().copied().map(Some).collect(),
            Kind::Local(_) | Kind::Part(..) | Kind::Index(_) | Kind::Swizzle(..) | Kind::Lend(_) => {
                self.place(expr).map(|cells| self.load(&cells))?
            }
            Kind::Op(op, operands) => apply(*op, &self.values(operands)?, ty).words,
            Kind::Lazy(op, operands) => match self.number(&operands[0])? {
                left if (left == 1) == (*op == Op::Or) => vec![Some(left as u32)],
                _ => self.value(&operands[1])?.words,
            },
            Kind::Cast(value) => self.value(value)?.cast(ty).words,
            Kind::Bitcast(value) => self.value(value)?.bitcast(ty).words,
            Kind::Construct(parts) => self.values(parts)?.into_iter().flat_map(|part| part.words).collect(),
            Kind::Struct(fields, base) => self.structure(ty, fields, base.as_deref())?,
            Kind::Splat(value) => self.value(value)?.words.repeat(ty.parts() as usize),
            Kind::Flip(value, mask) => self.value(value)?.flip(mask).words,
            Kind::Set(operands, mask) => {
                self.value(&operands[0])?.set(mask, &self.value(&operands[1])?).words
            }
            Kind::Block(label, exprs) => match self.values(exprs) {
                Err(Jump::Break(left, words)) if Some(left) == *label => words,
                values => values?.pop().map(|last| last.words).unwrap_or_default(),
            },
            Kind::Let(pattern, value) => {
                let cells = self.pass(value)?;
                self.matches(pattern, cells, value.ty).map(|_| Vec::new())?
            }
            Kind::Closure(_) => Vec::new(),
            Kind::Assign(op, operands) => self.assign(*op, operands).map(|()| Vec::new())?,
            Kind::Call(function, arguments) => {
                let passed: Vec<_> =
                    arguments.iter().map(|argument| self.pass(argument)).collect::<Flow<_>>()?;
                self.locals.extend(function.params.iter().map(|param| param.id).zip(passed));
                match self.value(&function.body) {
                    Err(Jump::Return(words)) => words,
                    result => result?.words,
                }
            }
            Kind::If(parts) => {
                let taken = if self.number(&parts[0])? == 1 { &parts[1] } else { &parts[2] };
                self.value(taken)?.words
            }
            Kind::Match(scrutinee, arms) => self.matched(scrutinee, arms)?.words,
            Kind::Loop(label, turns, body) => match self.repeat(*label, turns, body) {
                Err(Jump::Break(left, words)) if left == *label => words,
                ended => ended.map(|()| Vec::new())?,
            },
            Kind::Break(label, None) => return Err(Jump::Break(*label, Vec::new())),
            Kind::Break(label, Some(value)) => return Err(Jump::Break(*label, self.value(value)?.words)),
            Kind::Continue(label) => return Err(Jump::Continue(*label)),
            Kind::Return(value) => return Err(Jump::Return(self.value(value)?.words)),
        };
        Ok(Data { ty, words })
    }

    fn structure(&mut self, ty: Type, fields: &[(u32, Expr)], base: Option<&Expr>) -> Flow<Vec<Word>> {
        let given: Vec<_> = fields.iter().map(|(_, field)| self.value(field)).collect::<Flow<_>>()?;
        let mut words =
            base.map_or(Ok(vec![None; ty.words()]), |base| self.value(base).map(|base| base.words))?;
        for ((position, _), field) in fields.iter().zip(given) {
            words[ty.word_offset(*position)..][..field.words.len()].copy_from_slice(&field.words);
        }
        Ok(words)
    }

    fn assign(&mut self, op: Option<Op>, [place, value]: &[Expr; 2]) -> Flow<()> {
        let (mut value, cells) = (self.value(value)?, self.place(place)?);
        if let Some(op) = op {
            value = apply(op, &[Data { ty: place.ty, words: self.load(&cells) }, value], place.ty);
        }
        cells.into_iter().zip(value.words).for_each(|(cell, word)| self.memory[cell] = word);
        Ok(())
    }

    fn matched(&mut self, scrutinee: &Expr, arms: &[Arm]) -> Flow<Data> {
        let cells = self.pass(scrutinee)?;
        for arm in arms {
            if self.matches(&arm.pattern, cells.clone(), scrutinee.ty)?
                && arm.guard.as_ref().map_or(Ok(1), |guard| self.number(guard))? == 1
            {
                return self.value(&arm.body);
            }
        }
        unreachable!("the last arm takes everything")
    }

    fn matches(&mut self, pattern: &Pattern, cells: Cells, ty: Type) -> Flow<bool> {
        match pattern {
            Pattern::Wild => {}
            Pattern::Bind(local) => drop(self.locals.insert(local.id, cells)),
            Pattern::Within(local, ranges) => {
                let bits = self.memory[cells[0]].ok_or(Jump::GiveUp)?;
                let value = integer(ty.scalar().unwrap_or(Scalar::U32), bits);
                self.locals.extend(local.map(|local| (local.id, cells)));
                return Ok(ranges.iter().any(|&[low, high]| (low..=high).contains(&value)));
            }
            Pattern::Parts(parts) => {
                for (position, pattern) in (0..).zip(parts) {
                    if !self.matches(pattern, part(&cells, ty, position), ty.part(position))? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    fn repeat(&mut self, label: Label, turns: &Turns, body: &Expr) -> Flow<()> {
        let (counter, values): (_, Vec<i64>) = match turns {
            Turns::Endless => loop {
                self.turn(label, body)?;
            },
            Turns::While(condition) => {
                while self.number(condition)? == 1 {
                    self.turn(label, body)?;
                }
                return Ok(());
            }
            Turns::Each(pattern, array) => {
                let cells = self.pass(array)?;
                return (0..array.ty.parts()).try_for_each(|position| {
                    self.matches(pattern, part(&cells, array.ty, position), array.ty.part(0))?;
                    self.turn(label, body)
                });
            }
            Turns::Unrolled(counter, count) => (counter, (0..i64::from(*count)).collect()),
            Turns::Range { counter, ends, is_inclusive, adaptors } => {
                let range = self.number(&ends[0])?..self.number(&ends[1])? + i64::from(*is_inclusive);
                let mut values: Vec<_> = range.take(MAX_TURNS).collect();
                if values.len() == MAX_TURNS {
                    return Err(Jump::GiveUp);
                }
                for adaptor in adaptors {
                    match adaptor {
                        Adaptor::Rev => values.reverse(),
                        Adaptor::StepBy(step) => {
                            values = values.into_iter().step_by(self.number(step)? as usize).collect();
                        }
                    }
                }
                (counter, values)
            }
        };
        values.into_iter().try_for_each(|value| {
            let cells = self.allocate(vec![Some(value as u32)]);
            self.locals.insert(counter.id, cells);
            self.turn(label, body)
        })
    }

    fn turn(&mut self, label: Label, body: &Expr) -> Flow<()> {
        self.turns += 1;
        match self.value(body) {
            _ if self.turns > MAX_TURNS => Err(Jump::GiveUp),
            Err(Jump::Continue(continued)) if continued == label => Ok(()),
            ended => ended.map(drop),
        }
    }
}
