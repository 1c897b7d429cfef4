//! Decides where to cut a function that would be too much for a compiler in one [piece](super::piece).
//!
//! naga's time to parse a function grows with the square of its size. And Mesa nests all that follows
//! a conditional jump inside it, while its software driver silently computes nonsense beyond 80
//! levels. Long unrolled loops run into both.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Body;
use super::piece::{Exits, Shared, Symbol};
use crate::graph::*;
use crate::passes::limits::{self, JUMPS_IN_A_ROW, size};

/// In statements, like the next two.
const LARGEST_FUNCTION: usize = 2_000;
const LARGEST_PIECE: usize = 256;
const SMALLEST_PIECE: usize = 24;

/// Which blocks are cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cuts {
    None,
    /// Those that many jumps leave.
    Jumpy,
    All,
}

impl Cuts {
    pub fn of(function: &Function, has_barriers: bool) -> Self {
        let size = size(&function.body);
        // Pieces blur what is uniform, and Tint would then refuse barriers that are in order.
        if size <= 2 * JUMPS_IN_A_ROW || has_barriers {
            Self::None
        } else if size <= LARGEST_FUNCTION {
            Self::Jumpy
        } else {
            Self::All
        }
    }
}

impl<'a> Body<'a, '_> {
    pub fn statements(&mut self, block: &'a [Stmt]) {
        match self.cuts {
            Cuts::All => self.split(block),
            Cuts::Jumpy if Exits::of(block).count > JUMPS_IN_A_ROW => self.split(block),
            _ => self.unsplit(block),
        }
    }

    fn split(&mut self, block: &'a [Stmt]) {
        let mut last_mention = FxHashMap::default();
        let mentions: Vec<_> = block.iter().map(|stmt| self.free_slots(stmt)).collect();
        for (position, slots) in mentions.iter().enumerate() {
            last_mention.extend(slots.iter().map(|&slot| (slot, position)));
        }
        let (mut start, mut pending) = (0, None);
        while start < block.len() {
            let (mut end, mut total, mut jumps, mut shared) = (start, 0, 0, Shared::default());
            // The last statement stays, so that WGSL compilers still see whether the block returns.
            while end + 1 < block.len()
                && let (more, exits) = (size(&block[end..=end]), Exits::of(&block[end..=end]).count)
                && total + more <= LARGEST_PIECE
                && jumps + exits <= JUMPS_IN_A_ROW
                && shared.taken.len() + shared.given.len() + mentions[end].len() + 2 <= limits::PARAMETERS
            {
                for slot in &mentions[end] {
                    if !shared.given.contains(slot) {
                        shared.taken.insert(*slot);
                    } else if last_mention[slot] == end {
                        shared.given.remove(slot);
                    }
                }
                shared.given.extend(self.defined(&block[end]).filter(|slot| last_mention.contains_key(slot)));
                (end, total, jumps) = (end + 1, total + more, jumps + exits);
            }
            end = end.max(start + 1);
            if total < SMALLEST_PIECE {
                self.finish_jumps(pending.take());
                self.unsplit(&block[start..end]);
            } else {
                self.piece(&block[start..end], shared, &mut pending);
            }
            start = end;
        }
    }

    fn defined(&self, stmt: &Stmt) -> Option<Symbol> {
        match *stmt {
            Stmt::Let(value) if !self.plan.tree(value).deferred => Some(Symbol::Value(value)),
            Stmt::Declare(variable, _) => Some(Symbol::Variable(variable)),
            Stmt::Loop { range, .. } => range.map(|range| Symbol::Value(range.counter)),
            _ => None,
        }
    }

    /// What the text of `stmt` names but does not define.
    fn free_slots(&self, stmt: &Stmt) -> Vec<Symbol> {
        let (mut named, mut defined) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![stmt];
        while let Some(stmt) = pending.pop() {
            defined.extend(self.defined(stmt));
            match *stmt {
                Stmt::Let(value) if !self.plan.tree(value).deferred => self.list_slots(value, &mut named),
                Stmt::Store { place: Place { root: Root::Variable(id), .. }, .. } => {
                    named.push(Symbol::Variable(id))
                }
                _ => {}
            }
            stmt.operands(|operand| self.list_operand(operand, &mut named));
            pending.extend(stmt.blocks().flatten());
        }
        named.retain(|slot| !defined.contains(slot));
        named.sort_unstable();
        named.dedup();
        named
    }

    fn list_slots(&self, value: ValueId, slots: &mut Vec<Symbol>) {
        let expr = &self.function[value].expr;
        expr.operands(|operand| self.list_operand(operand, slots));
        match expr {
            Expr::Load(Place { root: Root::Variable(id), .. }) => slots.push(Symbol::Variable(*id)),
            Expr::Call(_, arguments) => {
                slots.extend(arguments.iter().filter_map(|argument| argument.lent().map(Symbol::Variable)));
            }
            _ => {}
        }
    }

    fn list_operand(&self, operand: ValueId, slots: &mut Vec<Symbol>) {
        if self.plan.tree(operand).deferred {
            self.list_slots(operand, slots);
        } else {
            slots.push(Symbol::Value(operand));
        }
    }
}
