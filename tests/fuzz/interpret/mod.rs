//! Runs a program straight from its syntax, which tells what it must give, and where that is open.

pub mod census;
mod memory;
mod subgroups;

use std::collections::HashMap;

use tsl_runtime::__private::graph::{Op, Scalar, Type, Words};
use tsl_runtime::Value;

use crate::arithmetic::{Data, Method, Word, apply, call, integer};
use crate::ast::*;
use crate::generics::{SEED, instance, is_generic};
use census::{Census, Construct};
use memory::Shared;

/// Far below the 65,535 after which Mesa 22.3 ends a loop.
const MAX_TURNS: usize = 300;

/// The result of each invocation, and then each of the program's outputs. The error is an
/// invocation that runs long, indexes out of range, branches on an open value or races another.
///
/// Invocations take turns to run up to the next barrier. Each starts over every time, and at the
/// earlier barriers finds the memory as it was then.
pub fn run(program: &Program, inputs: &[Input], census: &mut Census) -> Result<Vec<Word>, usize> {
    let mut shared = Shared::new(&program.memories);
    loop {
        let (mut results, mut barrier) = (Vec::new(), None);
        for (lane, input) in inputs.iter().enumerate() {
            let mut machine = Machine::new(program, lane, &mut shared, census);
            let mut words = Words::new();
            input.write(&mut words);
            for (param, word) in program.entry.params.iter().zip(words) {
                let cells = machine.allocate(vec![Some(word)]);
                machine.locals.insert(param.id, cells);
            }
            match machine.value(&program.entry.body) {
                Ok(result) => results.extend(result.words),
                Err(Jump::Wait(op)) => barrier = Some(op),
                Err(_) => return Err(lane),
            }
            machine.publish();
        }
        let Some(op) = barrier else {
            results.extend(program.outputs().flat_map(|handle| shared.words(handle)));
            return Ok(results);
        };
        shared.next_phase(
            (subgroups::construct(op).is_none() && census.note(Construct::Barrier)).then_some(op),
        );
    }
}

/// One invocation.
struct Machine<'a> {
    lane: usize,
    subgroup_size: usize,
    /// Starts with the cells of the program's memories.
    memory: Vec<Word>,
    locals: HashMap<u32, Cells>,
    turns: usize,
    /// That of the generic function that runs.
    seed: Type,
    shared: &'a mut Shared,
    /// How many barriers it has passed.
    phase: usize,
    /// Cells of a swizzle that is lent. A copy stands in for them, so nothing else may touch them.
    copied: Cells,
    census: &'a mut Census,
}

/// Where each word of a place is.
type Cells = Vec<usize>;

enum Jump {
    Break(Label, Vec<Word>),
    Continue(Label),
    Return(Vec<Word>),
    /// At a barrier.
    Wait(Op),
    GiveUp,
}

type Flow<T> = Result<T, Jump>;

fn part<T: Copy>(whole: &[T], ty: Type, position: u32) -> Vec<T> {
    whole[ty.word_offset(position)..][..ty.part(position).words()].to_vec()
}

impl<'a> Machine<'a> {
    fn new(program: &Program, lane: usize, shared: &'a mut Shared, census: &'a mut Census) -> Self {
        let handles = program.memories.iter().map(|memory| memory.handle);
        let locals = handles.map(|handle| (handle.id, shared.cells(handle).collect())).collect();
        let memory = shared.found_in(0).to_vec();
        let subgroup_size = program.abilities.subgroup_size.unwrap_or(1) as usize;
        Self {
            lane,
            subgroup_size,
            memory,
            locals,
            turns: 0,
            seed: SEED,
            shared,
            phase: 0,
            copied: Vec::new(),
            census,
        }
    }

    fn ty(&self, expr: &Expr) -> Type {
        instance(expr.ty, self.seed)
    }

    fn allocate(&mut self, words: Vec<Word>) -> Cells {
        let start = self.memory.len();
        self.memory.extend(words);
        (start..self.memory.len()).collect()
    }

    fn place(&mut self, expr: &Expr) -> Flow<Cells> {
        Ok(match &expr.kind {
            Kind::Local(local) => self.locals[&local.id].clone(),
            Kind::Lend(place) => self.place(place)?,
            Kind::Part(base, position) => part(&self.place(base)?, self.ty(base), *position),
            Kind::Swizzle(base, mask) => {
                let cells = self.place(base)?;
                mask.iter().flat_map(|&component| part(&cells, self.ty(base), component.into())).collect()
            }
            Kind::Index(operands) => {
                let (cells, ty) = (self.place(&operands[0])?, self.ty(&operands[0]));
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
        let ty = self.ty(expr);
        let mut words = match &expr.kind {
            Kind::Const(words) | Kind::Uniform(words) => words.iter().copied().map(Some).collect(),
            Kind::Local(_) | Kind::Part(..) | Kind::Index(_) | Kind::Swizzle(..) | Kind::Lend(_) => {
                let cells = self.place(expr)?;
                self.read(expr, &cells)?
            }
            Kind::Lane => vec![Some(self.lane as u32)],
            Kind::Length(local) => {
                let construct =
                    if local.ty == SEED { Construct::ConstGeneric } else { Construct::BufferLength };
                self.census.spoil(construct, vec![Some(instance(local.ty, self.seed).parts())])
            }
            Kind::Op(op, operands) if let Some(construct) = subgroups::construct(*op) => {
                let operands = self.values(operands)?;
                let words = self.across_subgroup(*op, &operands, ty)?;
                self.census.spoil(construct, words)
            }
            Kind::Op(op, operands) => {
                let operands = self.values(operands)?;
                self.operate(*op, &operands, ty)
            }
            Kind::Method(method, operands) => {
                let operands = self.values(operands)?;
                let words = call(*method, &operands, ty).words;
                let stays = matches!(method, Method::RotateLeft | Method::RotateRight)
                    && operands[1].at(0) == Some(0);
                if stays { self.census.spoil(Construct::RotationByZero, words) } else { words }
            }
            Kind::Atomic(op, operands) => self.atomic(*op, operands, ty)?,
            Kind::Texture(handle, fetch, operands) => self.texture(*handle, *fetch, operands)?,
            Kind::Barrier(op) => self.barrier(*op).map(|()| Vec::new())?,
            Kind::UniformLoad(place) => self.uniform_load(place)?,
            Kind::Lazy(op, operands) => match self.number(&operands[0])? {
                left if (left == 1) == (*op == Op::Or) => vec![Some(left as u32)],
                _ => self.value(&operands[1])?.words,
            },
            Kind::Cast(value) => {
                let words = self.value(value)?.cast(ty).words;
                self.with_width(ty, [Construct::F16, Construct::Int64], words)
            }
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
                self.matches(pattern, cells, self.ty(value)).map(|_| Vec::new())?
            }
            Kind::Closure(_) => Vec::new(),
            Kind::Assign(op, operands) => self.assign(*op, operands).map(|()| Vec::new())?,
            Kind::Call(function, arguments) => {
                let outside = (self.seed, self.copied.len());
                let result = self.call(function, arguments);
                self.seed = outside.0;
                self.copied.truncate(outside.1);
                result?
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
        if let Type::Struct(structure) = expr.ty
            && !["", "T"].contains(&structure.name)
            && is_generic(expr.ty)
        {
            words = self.census.spoil(Construct::GenericStruct, words);
        }
        Ok(Data { ty, words })
    }

    fn operate(&mut self, op: Op, operands: &[Data], ty: Type) -> Vec<Word> {
        let words = apply(op, operands, ty).words;
        let mut words = self.with_width(operands[0].ty, [Construct::F16, Construct::Int64], words);
        if matches!(op, Op::Dot4I8Packed | Op::Dot4U8Packed) {
            words = self.census.spoil(Construct::PackedDot, words);
        }
        let is_wide =
            matches!(op, Op::Shl | Op::Shr) && operands[1].words.iter().all(|&count| count >= Some(32));
        if is_wide { self.census.spoil(Construct::WideShift, words) } else { words }
    }

    /// Notes the first construct if `ty` has an `f16` in it, and the second if it has a 64-bit integer.
    fn with_width(&mut self, ty: Type, [half, long]: [Construct; 2], words: Vec<Word>) -> Vec<Word> {
        let widths = [(Scalar::F16, half), (Scalar::I64, long), (Scalar::U64, long)].into_iter();
        let found = widths.filter(|&(scalar, _)| ty.contains(&|ty| ty == Type::Scalar(scalar)));
        found.fold(words, |words, (_, construct)| self.census.spoil(construct, words))
    }

    fn call(&mut self, function: &Function, arguments: &[Expr]) -> Flow<Vec<Word>> {
        let (mut passed, mut copies) = (Vec::new(), Vec::new());
        for argument in arguments {
            let mut cells = self.pass(argument)?;
            if matches!(&argument.kind, Kind::Lend(place) if place.has_swizzle()) {
                let words = self.load(&cells)?;
                self.copied.extend(&cells);
                let original = std::mem::replace(&mut cells, self.allocate(words));
                copies.push((original, cells.clone()));
            }
            passed.push(cells);
        }
        self.locals.extend(function.params.iter().map(|param| param.id).zip(passed));
        self.seed = function.seed(arguments).map_or(self.seed, |seed| self.ty(seed));
        let words = match self.value(&function.body) {
            Err(Jump::Return(words)) => words,
            result => result?.words,
        };
        for (original, copy) in copies {
            self.copied.retain(|cell| !original.contains(cell));
            let words = self.load(&copy)?;
            self.store(&original, words)?;
        }
        Ok(if function.family.is_some() { self.census.spoil(Construct::GenericCall, words) } else { words })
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
        let early = place.precedes_value(op).then(|| self.place(place)).transpose()?;
        let (mut value, cells) = (self.value(value)?, early.map_or_else(|| self.place(place), Ok)?);
        if let Some(op) = op {
            let old = Data { ty: place.ty, words: self.load(&cells)? };
            value.words = self.operate(op, &[old, value.clone()], place.ty);
        }
        self.write(place, &cells, value.words)
    }

    fn matched(&mut self, scrutinee: &Expr, arms: &[Arm]) -> Flow<Data> {
        let cells = self.pass(scrutinee)?;
        for arm in arms {
            if self.matches(&arm.pattern, cells.clone(), self.ty(scrutinee))?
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
                let (cells, ty) = (self.pass(array)?, self.ty(array));
                return (0..ty.parts()).try_for_each(|position| {
                    self.matches(pattern, part(&cells, ty, position), ty.part(0))?;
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
