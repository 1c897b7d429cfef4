//! Stops endless loops, and soon.
//!
//! A whole batch takes long to spend its budget. So when one has looped for a while, a copy of one of
//! its lanes runs ahead alone and without effects, as a *scout*. If that spends the budget, so would the
//! batch. If it ends, the next scout waits for twice as many turns, so all of them cost little.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use smallvec::SmallVec;

use super::code::Bytecode;
use super::machine::{Batch, Machine, ProgramCounter};
use super::registers::Reg;
use crate::{Error, Result};

/// How many turns a lane may take before a scout is sent. The batches of a run share it.
pub struct Patience(AtomicU32);

impl Default for Patience {
    fn default() -> Self {
        Self(AtomicU32::new(4096))
    }
}

#[derive(Clone)]
pub struct Budget<'a> {
    /// How many turns each loop has taken since it was entered.
    turns: SmallVec<[u64; 4]>,
    /// The turns of one lane at which to send a scout, or else to stop.
    alarm: u32,
    patience: &'a Patience,
    /// In a scout, the lane of the batch that its first is a copy of.
    scouted: Option<usize>,
}

impl<'a> Budget<'a> {
    pub fn new(code: &Bytecode, patience: &'a Patience) -> Self {
        Self { turns: SmallVec::from_elem(0, code.loops.len()), alarm: 0, patience, scouted: None }
    }

    pub fn is_scouting(&self) -> bool {
        self.scouted.is_some()
    }
}

impl Machine<'_> {
    pub fn renew_budget(&mut self) {
        self.registers[Reg::TURNS].fill(0);
        self.set_alarm();
    }

    fn set_alarm(&mut self) {
        let is_wide = self.registers.lanes() > self.scout_lanes();
        let patience = if is_wide { self.budget.patience.0.load(Relaxed) } else { u32::MAX };
        self.budget.alarm = patience.min(self.settings.loop_budget);
    }

    /// A pixel that looks at its neighbours takes them along. Subgroups send no scout.
    fn scout_lanes(&self) -> usize {
        if self.code.uses_subgroups {
            return self.registers.lanes();
        }
        if self.code.uses_quads && matches!(self.batch, Batch::Tile { .. }) { 4 } else { 1 }
    }

    /// Ends a turn of loop `id`, and gives whether any lane takes another from `start`.
    pub fn count_turn(&mut self, id: usize, start: ProgramCounter) -> Result<bool> {
        const GOES_ON: u32 = 1;
        const IS_DUE: u32 = 2;
        let alarm = self.budget.alarm;
        let state = self.registers.update([Reg::TURNS, Reg::REAL], Reg::ACTIVE, |turns, _, active| {
            let is_due = active & (*turns == alarm) as u32;
            *turns = turns.wrapping_add(active);
            active * GOES_ON + is_due * IS_DUE
        });
        let turns = &mut self.budget.turns[id];
        *turns = if state == 0 { 0 } else { *turns + 1 };
        if state & IS_DUE != 0 {
            self.sound_alarm(id, start)?;
        }
        Ok(state != 0)
    }

    #[cold]
    fn sound_alarm(&mut self, id: usize, start: ProgramCounter) -> Result<()> {
        let (alarm, budget) = (self.budget.alarm, self.settings.loop_budget);
        let lane = self.registers[Reg::TURNS].iter().position(|&turns| turns == alarm.wrapping_add(1));
        let lane = lane.unwrap_or(0);
        if alarm == budget {
            return Err(self.runaway(id, lane));
        }
        let first = lane - lane % self.scout_lanes();
        let mut scout = Machine {
            notes: None,
            registers: self.registers.narrowed(first..first + self.scout_lanes()),
            memory: self.memory.clone(),
            callers: self.callers.clone(),
            budget: Budget { alarm: budget, scouted: Some(first), ..self.budget.clone() },
            ..*self
        };
        let outcome = scout.resume(start);
        let turns = scout.registers[Reg::TURNS].iter().copied().max().unwrap_or(0);
        // Any other error is the batch's to find, in its own order.
        if turns > budget {
            return outcome;
        }
        self.budget.patience.0.fetch_max(turns.saturating_mul(2), Relaxed);
        self.set_alarm();
        Ok(())
    }

    /// The loop that spends the last turn may be a short one inside the endless one, so this blames
    /// the running loop that has turned most.
    fn runaway(&mut self, last: usize, lane: usize) -> Error {
        let (budget, turns) = (self.settings.loop_budget, &self.budget.turns);
        let id = (0..turns.len()).max_by_key(|&id| turns[id]).unwrap_or(last);
        self.callers.clear();
        let problem = format!(
            "this loop was still running after the budget of {budget} loop turns, which `Cpu::loop_budget` sets"
        );
        self.fault(self.budget.scouted.unwrap_or(0) + lane, self.code.loops[id], problem)
    }
}
