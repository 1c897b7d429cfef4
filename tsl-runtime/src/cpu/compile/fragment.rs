//! What only pixels do: looking at their neighbours, and being thrown away.

use super::Compiler;
use crate::cpu::code::Instr;
use crate::cpu::machine::Batch;
use crate::cpu::registers::{Reg, Registers, Regs};
use crate::graph::{Location, Op};

/// How a float changes to the right and downwards, in the row and the column of the quad that `lane`
/// is in.
pub(super) fn slopes(registers: &Registers, reg: Reg, lane: usize) -> [f32; 2] {
    let value = |lane| f32::from_bits(registers[(reg, lane)]);
    [1, 2].map(|axis| value(lane | axis) - value(lane & !axis))
}

/// The first lane of the quad that `lane` is in, whose [`slopes`] are the coarse ones.
pub(super) fn quad_corner(lane: usize) -> usize {
    lane & !3
}

impl Compiler {
    /// Marks the lanes whose values anyone can see. A pixel sees its inactive neighbours' too.
    pub(super) fn observed(&mut self) -> Reg {
        if self.code.uses_quads { self.constant(true) } else { Reg::ACTIVE }
    }

    /// `pick` gets the fine and the coarse slopes.
    pub(super) fn across_quad(
        &mut self,
        op: Op,
        value: &Regs,
        at: Location,
        pick: fn([f32; 2], [f32; 2]) -> f32,
    ) -> Regs {
        let result = self.fresh(value.len());
        let (value, out) = (value.clone(), result.clone());
        self.act(move |machine| {
            let Batch::Tile { .. } = machine.batch else {
                let name = op.name();
                return machine.refuse(at, format_args!("`{name}` needs the pixels that `Cpu::render` has"));
            };
            let registers = &mut machine.registers;
            for (&out, &value) in out.iter().zip(&*value) {
                for lane in 0..registers.lanes() {
                    let [fine, coarse] = [lane, quad_corner(lane)].map(|lane| slopes(registers, value, lane));
                    registers[(out, lane)] = pick(fine, coarse).to_bits();
                }
            }
            Ok(())
        });
        result
    }

    pub(super) fn discard(&mut self, at: Location) -> Regs {
        self.act(move |machine| match machine.batch {
            Batch::Tile { .. } => Ok(()),
            _ => machine
                .refuse(at, "`discard` was reached, and only a pixel of `Cpu::render` can be discarded"),
        });
        let no = self.constant(false);
        self.assign([Reg::REAL].into(), [no].into());
        Regs::default()
    }

    pub(super) fn set_sample_mask(&mut self, mask: Reg) -> Regs {
        self.instrs.push(Instr::Compute(Box::new(move |registers| registers.store(Reg::COVERAGE, mask))));
        Regs::default()
    }
}
