//! `dbg!`, `assert!`, and the checks of a checked evaluation.

use super::{Activation, Compiler};
use crate::Result;
use crate::cpu::registers::{Reg, Registers, Regs};
use crate::graph::{Location, Op, Scalar, Shown, Trap, Type, ValueId};

/// What a run stops at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Checks {
    #[default]
    None,
    Nans,
    /// Also a new infinity, an integer division by zero and an index out of range.
    All,
}

pub(super) type Typed = (Type, Regs);

pub(super) fn show(registers: &Registers, (ty, regs): &Typed, lane: usize) -> String {
    format!("{:?}", Shown(*ty, &registers.read(regs, lane)))
}

fn show_all(registers: &Registers, values: &[Typed], lane: usize) -> Vec<String> {
    values.iter().map(|value| show(registers, value, lane)).collect()
}

impl Compiler {
    pub(super) fn typed(&mut self, frame: &mut Activation<'_>, id: ValueId) -> Result<Typed> {
        Ok((frame.function[id].ty, self.value(frame, id)?))
    }

    /// Fails in the first lane that counts and for which `problem` finds one.
    fn check(
        &mut self,
        at: Location,
        problem: impl Fn(&Registers, usize) -> Option<String> + Send + Sync + 'static,
    ) {
        self.check_if(|_| true, at, problem);
    }

    /// As [`Self::check`], if a quick look at all lanes at once gives cause.
    fn check_if(
        &mut self,
        is_suspect: impl Fn(&Registers) -> bool + Send + Sync + 'static,
        at: Location,
        problem: impl Fn(&Registers, usize) -> Option<String> + Send + Sync + 'static,
    ) {
        self.act(move |machine| {
            let registers = &machine.registers;
            if !is_suspect(registers) {
                return Ok(());
            }
            let found = registers.counting().find_map(|lane| Some((lane, problem(registers, lane)?)));
            found.map_or(Ok(()), |(lane, problem)| Err(machine.fault(lane, at, problem)))
        });
    }

    pub(super) fn debug(&mut self, value: Typed, text: &'static str, at: Location) {
        self.code.logs = true;
        self.effect(move |machine| {
            for lane in machine.registers.counting() {
                if let Some(notes) = &mut machine.notes {
                    notes.insert((text, at, value.0), machine.registers.read(&value.1, lane));
                    continue;
                }
                let (value, who) = (show(&machine.registers, &value, lane), machine.batch.name(lane));
                machine.settings.log(&format!("[{at}] {text} = {value}{who}"));
            }
            Ok(())
        });
    }

    pub(super) fn assert(&mut self, condition: Reg, message: &'static str, shown: Vec<Typed>, at: Location) {
        self.check(at, move |registers, lane| {
            (registers[(condition, lane)] == 0).then(|| filled(message, &show_all(registers, &shown, lane)))
        });
    }

    pub(super) fn check_op(
        &mut self,
        op: Op,
        x: &[Regs],
        types: &[Type],
        result: (Type, &Regs),
        at: Location,
    ) {
        if self.checks == Checks::None {
            return;
        }
        let operands: Vec<_> = types.iter().copied().zip(x.iter().cloned()).collect();
        let divides_integers = op.trap() == Some(Trap::ZeroDivisor) && result.0.scalar() != Some(Scalar::F32);
        if !divides_integers || self.checks == Checks::Nans {
            return self.check_finite(Some(op), operands, result, at);
        }
        self.check(at, move |registers, lane| {
            let (ty, divisor) = &operands[1];
            registers
                .read(divisor, lane)
                .chunks(ty.part(0).words())
                .any(|words| words.iter().all(|&word| word == 0))
                .then(|| {
                    format!("`{}` divides by zero", op.applied_to(&show_all(registers, &operands, lane)))
                })
        });
    }

    /// An infinity that is only passed on is no fault: many searches for a minimum start from one.
    /// No `op` stands for a bitcast.
    pub(super) fn check_finite(
        &mut self,
        op: Option<Op>,
        operands: Vec<Typed>,
        (ty, result): (Type, &Regs),
        at: Location,
    ) {
        if self.checks == Checks::None || ty.scalar() != Some(Scalar::F32) {
            return;
        }
        let (regs, result) = (result.clone(), (ty, result.clone()));
        let is_suspect = move |registers: &Registers| {
            regs.iter().any(|&reg| {
                let lanes = registers[reg].iter().zip(&registers[Reg::ACTIVE]);
                lanes.fold(0, |any, (&word, active)| {
                    any | active & u32::from(!f32::from_bits(word).is_finite())
                }) != 0
            })
        };
        let minds_overflow = self.checks == Checks::All;
        self.check_if(is_suspect, at, move |registers, lane| {
            let holds = |(ty, regs): &Typed, test: fn(f32) -> bool| {
                ty.scalar() == Some(Scalar::F32)
                    && regs.iter().any(|&reg| test(f32::from_bits(registers[(reg, lane)])))
            };
            let overflows = holds(&result, f32::is_infinite)
                && !operands.iter().any(|operand| holds(operand, f32::is_infinite));
            (overflows && minds_overflow || holds(&result, f32::is_nan)).then(|| {
                let operands = show_all(registers, &operands, lane);
                let operation =
                    op.map_or_else(|| format!("bitcast({})", operands[0]), |op| op.applied_to(&operands));
                format!("`{operation}` gives {}", show(registers, &result, lane))
            })
        });
    }

    /// `length` is a register because a buffer's is not known yet.
    pub(super) fn check_index(&mut self, index: Typed, length: Reg, what: impl ToString, at: Location) {
        if self.checks != Checks::All {
            return;
        }
        let what = what.to_string();
        self.check(at, move |registers, lane| {
            let length = registers[(length, lane)];
            (registers[(index.1[0], lane)] >= length).then(|| {
                let index = show(registers, &index, lane);
                format!("index {index} is out of range for {what}, whose length is {length}")
            })
        });
    }
}

/// `message` with a value in each `{}`, and those that are left over after it.
fn filled(message: &str, values: &[String]) -> String {
    let mut pieces = message.splitn(values.len() + 1, "{}");
    let (mut text, mut values) = (pieces.next().unwrap_or_default().to_owned(), values.iter());
    text.extend(pieces.zip(&mut values).flat_map(|(piece, value)| [value, piece]));
    match values.as_slice() {
        [] => text,
        rest => format!("{text}, with {}", rest.join(" and ")),
    }
}
