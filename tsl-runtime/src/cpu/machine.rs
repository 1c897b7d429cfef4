//! Runs [`Bytecode`] for a batch of invocations in lockstep, one in each lane.

use std::fmt::{self, Write};

use glam::{UVec2, UVec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::RunSettings;
use super::bindings::{Bindings, BoundMemory};
use super::budget::{Budget, Patience};
use super::code::{Bytecode, Instr};
use super::registers::{Reg, Registers};
use crate::graph::{Location, Type, Words};
use crate::{Error, ErrorKind, Result};

pub struct Machine<'a> {
    pub code: &'a Bytecode,
    pub settings: &'a RunSettings,
    pub registers: Registers,
    pub memory: Bindings,
    pub batch: Batch,
    /// The calls in progress, outermost first.
    pub callers: SmallVec<[(ProgramCounter, Location); 8]>,
    pub budget: Budget<'a>,
    /// If present, it takes what `dbg!` would print.
    pub notes: Option<Notes>,
}

/// The last value of each `dbg!`, by its text, its place and its type.
pub type Notes = FxHashMap<(&'static str, Location, Type), Words>;

/// The next instruction.
#[derive(Clone, Copy)]
pub struct ProgramCounter {
    function: usize,
    next: usize,
}

/// Which invocations the lanes are.
#[derive(Clone, Copy)]
pub enum Batch {
    Single,
    Items {
        first: usize,
    },
    /// A square of pixels in Z order, so that each four lanes are a quad.
    Tile {
        corner: UVec2,
    },
    Workgroup {
        id: UVec3,
        size: UVec3,
    },
}

impl Batch {
    pub fn pixel_in_tile(lane: usize) -> UVec2 {
        let even_bits = |bits: u32| bits & 1 | bits >> 1 & 2 | bits >> 2 & 4 | bits >> 3 & 8;
        UVec2::new(even_bits(lane as u32), even_bits(lane as u32 >> 1))
    }

    pub fn local_id(lane: usize, size: UVec3) -> UVec3 {
        let index = lane as u32;
        UVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y)
    }

    pub fn global_id(lane: usize, group: UVec3, size: UVec3) -> UVec3 {
        group.wrapping_mul(size).wrapping_add(Self::local_id(lane, size))
    }

    /// Says which invocation `lane` is, after a space, if there are several.
    pub fn name(self, lane: usize) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::Single => Ok(()),
            Self::Items { first } => write!(f, " (item {})", first + lane),
            Self::Tile { corner } => {
                let UVec2 { x, y } = corner + Self::pixel_in_tile(lane);
                write!(f, " (pixel {x}, {y})")
            }
            Self::Workgroup { id, size } => {
                let UVec3 { x, y, z } = Self::global_id(lane, id, size);
                write!(f, " (invocation {x}, {y}, {z})")
            }
        })
    }
}

impl<'a> Machine<'a> {
    pub fn new(
        code: &'a Bytecode,
        settings: &'a RunSettings,
        bindings: Bindings,
        lanes: usize,
        patience: &'a Patience,
    ) -> Self {
        let mut registers = Registers::new(code.registers, lanes);
        code.constants.iter().for_each(|&(reg, word)| registers[reg].fill(word));
        let mut machine = Self {
            code,
            settings,
            registers,
            memory: bindings,
            batch: Batch::Single,
            callers: SmallVec::new(),
            budget: Budget::new(code, patience),
            notes: None,
        };
        machine.load_values(true);
        machine.fill_subgroup_inputs();
        machine
    }

    /// Fills the registers of resources: all of them, or only those that a batch can change.
    fn load_values(&mut self, all: bool) {
        for (slot, memory) in self.code.resources.iter().zip(&self.memory) {
            match memory {
                BoundMemory::Value(words) if all || slot.used.written => {
                    self.registers.broadcast(&slot.regs, words)
                }
                BoundMemory::Buffer(data, _) if all => self.registers.broadcast(&slot.regs, &[data.length]),
                _ => {}
            }
        }
    }

    /// Runs the lanes that [`Reg::ACTIVE`] marks, from the parameters to the result.
    pub fn run(&mut self, batch: Batch) -> Result<()> {
        self.batch = batch;
        self.renew_budget();
        self.load_values(false);
        self.resume(ProgramCounter { function: self.code.functions.len() - 1, next: 0 })
    }

    pub fn resume(&mut self, ProgramCounter { mut function, mut next }: ProgramCounter) -> Result<()> {
        let code = self.code;
        let mut instrs = &code.functions[function][..];
        loop {
            if next >= instrs.len() {
                let Some((caller, _)) = self.callers.pop() else { return Ok(()) };
                ProgramCounter { function, next } = caller;
                instrs = &code.functions[function];
                continue;
            }
            let instr = &instrs[next];
            next += 1;
            match *instr {
                Instr::Compute(ref compute) => compute(&mut self.registers),
                Instr::Act(ref act) => act(self)?,
                Instr::Keep { condition, parked, idle } => {
                    if !self.keep(condition, parked) {
                        next = idle;
                    }
                }
                Instr::Park(parked) => _ = self.transfer(Reg::ACTIVE, parked),
                Instr::Join { parked, idle } => {
                    if !self.transfer(parked, Reg::ACTIVE) {
                        next = idle;
                    }
                }
                Instr::Repeat { id, start } => {
                    if self.count_turn(id, ProgramCounter { function, next: start })? {
                        next = start;
                    }
                }
                Instr::Consult { slot } => {
                    if self.budget.is_scouting() && self.is_written(slot) {
                        return Ok(());
                    }
                }
                Instr::Call { function: callee, at } => {
                    self.callers.push((ProgramCounter { function, next }, at));
                    (function, next, instrs) = (callee, 0, &code.functions[callee]);
                }
            }
        }
    }

    /// Through any handle.
    fn is_written(&self, slot: usize) -> bool {
        let mut all = self.code.resources.iter().zip(&self.memory).enumerate();
        all.any(|(other, (resource, memory))| {
            resource.used.written && (other == slot || memory.has_data_of(&self.memory[slot]))
        })
    }

    /// Gives whether any lane stays active.
    fn keep(&mut self, condition: Reg, parked: Reg) -> bool {
        let any = self.registers.update([Reg::ACTIVE, parked], condition, |active, parked, condition| {
            *parked |= *active & !condition;
            *active &= condition;
            *active
        });
        any != 0
    }

    /// Moves lanes between two sets, and gives whether `to` has any.
    fn transfer(&mut self, from: Reg, to: Reg) -> bool {
        let any = self.registers.update([from, to], Reg::REAL, |from, to, _| {
            (*from, *to) = (0, *to | *from);
            *to
        });
        any != 0
    }

    /// An error of `lane` at `at`, with the calls that led there.
    #[cold]
    pub fn fault(&self, lane: usize, at: Location, problem: impl fmt::Display) -> Error {
        let mut message = format!("{problem}{}", self.batch.name(lane));
        for (_, call) in self.callers.iter().rev() {
            _ = write!(message, "\n  called from {call}");
        }
        Error::new(ErrorKind::Eval, message).at(at)
    }

    /// Turns an access that found no data on the host into an error.
    pub fn accessed(&self, done: Option<()>, slot: usize, at: Location) -> Result<()> {
        if done.is_some() {
            return Ok(());
        }
        let name = &self.code.resources[slot].used;
        self.refuse(
            at,
            format_args!("the contents of {name} are on a GPU alone, where the CPU cannot see them"),
        )
    }

    /// Fails if any lane that counts is here.
    pub fn refuse(&self, at: Location, problem: impl fmt::Display) -> Result<()> {
        self.registers.counting().next().map_or(Ok(()), |lane| Err(self.fault(lane, at, problem)))
    }
}
