//! Subgroups: runs of lanes that exchange values.

use std::ops::Range;

use super::Compiler;
use crate::cpu::machine::Batch;
use crate::cpu::registers::{Reg, Registers, Regs};
use crate::graph::{Location, Op, Scalar, Varies};

/// One subgroup.
struct Peers<'a> {
    registers: &'a mut Registers,
    lanes: Range<usize>,
}

impl Compiler {
    pub(super) fn across_subgroup(&mut self, op: Op, x: &[Regs], scalar: Scalar, at: Location) -> Regs {
        self.code.uses_subgroups = true;
        let result = self.fresh(if op == Op::SubgroupBallot { 4 } else { x[0].len() });
        let (value, other, out) = (x[0].clone(), x[x.len() - 1][0], result.clone());
        self.act(move |machine| {
            if let Batch::Items { .. } = machine.batch {
                let needs = "needs the subgroups that `Cpu::dispatch` and `Cpu::render` have";
                return machine.refuse(at, format_args!("`{}` {needs}", op.name()));
            }
            let (size, registers) = (machine.settings.subgroup_size as usize, &mut machine.registers);
            for first in (0..registers.lanes()).step_by(size) {
                let mut peers = Peers { lanes: first..registers.lanes().min(first + size), registers };
                if op == Op::SubgroupBallot {
                    peers.ballot(value[0], &out);
                } else {
                    out.iter()
                        .zip(&*value)
                        .for_each(|(&out, &value)| peers.exchange(op, scalar, [value, other], out));
                }
            }
            Ok(())
        });
        result
    }
}

impl Peers<'_> {
    fn is_here(&self, lane: usize) -> bool {
        self.lanes.contains(&lane) && self.registers[(Reg::ACTIVE, lane)] != 0
    }

    fn ballot(&mut self, vote: Reg, out: &[Reg]) {
        let votes =
            self.lanes.clone().filter(|&lane| self.is_here(lane) && self.registers[(vote, lane)] != 0);
        let bits = votes.fold(0_u128, |bits, lane| bits | 1 << (lane - self.lanes.start));
        let words = [0, 32, 64, 96].map(|shift| (bits >> shift) as u32);
        self.lanes.clone().for_each(|lane| self.registers.write(out, lane, &words));
    }

    /// One component of any other operation.
    fn exchange(&mut self, op: Op, scalar: Scalar, [value, other]: [Reg; 2], out: Reg) {
        use Op::*;
        let source: fn(usize, usize) -> usize = match op {
            SubgroupBroadcast | SubgroupShuffle => |_, id| id,
            SubgroupShuffleXor => |own, mask| own ^ mask,
            SubgroupShuffleUp => usize::wrapping_sub,
            SubgroupShuffleDown => usize::saturating_add,
            QuadBroadcast => |own, id| own & !3 | id,
            QuadSwapX => |own, _| own ^ 1,
            QuadSwapY => |own, _| own ^ 2,
            QuadSwapDiagonal => |own, _| own ^ 3,
            _ => return self.combine(op, scalar, value, out),
        };
        for lane in self.lanes.clone() {
            let first = self.lanes.start;
            let from = first.saturating_add(source(lane - first, self.registers[(other, lane)] as usize));
            // WGSL gives any value for an invocation that is not there.
            self.registers[(out, lane)] = if self.is_here(from) { self.registers[(value, from)] } else { 0 };
        }
    }

    /// A reduction or a scan.
    fn combine(&mut self, op: Op, scalar: Scalar, value: Reg, out: Reg) {
        let one = if scalar == Scalar::F32 { 1_f32.to_bits() } else { 1 };
        let mut total = None;
        for lane in self.lanes.clone() {
            let (before, own) = (total, self.registers[(value, lane)]);
            if self.is_here(lane) {
                total = Some(before.map_or(own, |before| combined(op, scalar, before, own)));
            }
            self.registers[(out, lane)] = match op {
                Op::SubgroupExclusiveAdd => before.unwrap_or(0),
                Op::SubgroupExclusiveMul => before.unwrap_or(one),
                _ => total.unwrap_or(0),
            };
        }
        if op.properties().varies == Varies::BySubgroup {
            self.registers[out][self.lanes.clone()].fill(total.unwrap_or(0));
        }
    }
}

fn combined(op: Op, scalar: Scalar, a: u32, b: u32) -> u32 {
    use Op::*;
    let ([x, y], is_float) = ([a, b].map(f32::from_bits), scalar == Scalar::F32);
    let order = |&word: &u32| scalar.whole(word.into());
    match op {
        SubgroupAdd | SubgroupInclusiveAdd | SubgroupExclusiveAdd if is_float => (x + y).to_bits(),
        SubgroupMul | SubgroupInclusiveMul | SubgroupExclusiveMul if is_float => (x * y).to_bits(),
        SubgroupMin if is_float => x.min(y).to_bits(),
        SubgroupMax if is_float => x.max(y).to_bits(),
        SubgroupAdd | SubgroupInclusiveAdd | SubgroupExclusiveAdd => a.wrapping_add(b),
        SubgroupMul | SubgroupInclusiveMul | SubgroupExclusiveMul => a.wrapping_mul(b),
        SubgroupMin => std::cmp::min_by_key(a, b, order),
        SubgroupMax => std::cmp::max_by_key(a, b, order),
        SubgroupAll | SubgroupAnd => a & b,
        SubgroupAny | SubgroupOr => a | b,
        SubgroupXor => a ^ b,
        // The broadcast of the first.
        _ => a,
    }
}
