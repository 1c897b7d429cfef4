//! Reading and writing places: variables and varyings in registers, buffers and workgroup memory
//! outside them.

use super::{Activation, Compiler};
use crate::Result;
use crate::cpu::code::{Instr, UsedResource};
use crate::cpu::machine::{Batch, Machine};
use crate::cpu::registers::{Reg, Registers, Regs};
use crate::graph::*;

/// Where a part starts among the words of a whole.
#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    fixed: usize,
    /// What to add to `fixed` in each lane.
    varying: Option<Reg>,
}

impl Path {
    fn offset(self, registers: &Registers, lane: usize) -> usize {
        self.fixed + self.varying.map_or(0, |reg| registers[(reg, lane)] as usize)
    }
}

enum Address {
    Registers(Regs, Path),
    Memory(Pointer),
}

/// A place in a buffer, or in workgroup memory as if that were a buffer of one element.
#[derive(Clone, Copy)]
struct Pointer {
    slot: usize,
    element: Reg,
    stride: usize,
    path: Path,
}

impl Pointer {
    /// Past the end of the memory if the element is, so that reads give zero and writes do nothing.
    fn span(self, registers: &Registers, lane: usize, words: usize) -> std::ops::Range<usize> {
        let element = (registers[(self.element, lane)] as usize).saturating_mul(self.stride);
        let start = element.saturating_add(self.path.offset(registers, lane));
        start..start.saturating_add(words)
    }
}

impl Compiler {
    /// An index that is out of range picks the last part, as it does in naga's output.
    pub(super) fn path(
        &mut self,
        frame: &mut Activation<'_>,
        mut ty: Type,
        steps: &[Step],
        at: Location,
    ) -> Result<Path> {
        let mut path = Path::default();
        for step in steps {
            match *step {
                Step::Part(index) => {
                    path.fixed += ty.word_offset(index);
                    ty = ty.part(index);
                }
                Step::Index(index) => {
                    let index = self.typed(frame, index)?;
                    let operands = [path.varying.unwrap_or_else(|| self.constant(0_u32)), index.1[0]];
                    let (length, last) = (self.constant(ty.parts()), ty.parts() - 1);
                    self.check_index(index, length, format_args!("`{ty}`"), at);
                    ty = ty.part(0);
                    let stride = ty.words() as u32;
                    let advance = move |[offset, index]: [u32; 2]| offset + index.min(last) * stride;
                    path.varying = Some(self.map(operands, advance));
                }
            }
        }
        Ok(path)
    }

    fn address(&mut self, frame: &mut Activation<'_>, place: &Place, at: Location) -> Result<Address> {
        let function = frame.function;
        let id = match place.root {
            Root::Resource(id) => id,
            Root::Variable(id) => {
                let path = self.path(frame, function[id].ty, &place.path, at)?;
                return Ok(Address::Registers(frame.variables[id.index()].clone(), path));
            }
        };
        let (slot, kind) = (self.slot(function, id), function[id].resource.kind());
        let header = function[id].resource.header();
        let (element, steps) = match (kind, &place.path[..]) {
            (_, [Step::Part(_), steps @ ..]) if let Some(header) = header => {
                let (element, path) = (self.constant(0_u32), self.path(frame, header, steps, at)?);
                return Ok(Address::Memory(Pointer { slot, element, stride: 0, path }));
            }
            (ResourceKind::Buffer(_), [first, steps @ ..]) => {
                let index = match *first {
                    Step::Index(index) => self.typed(frame, index)?,
                    Step::Part(index) => (Type::U32, [self.constant(index)].into()),
                };
                let element = index.1[0];
                let UsedResource { used, regs: length, .. } = &self.code.resources[slot];
                self.check_index(index, length[0], used.to_string(), at);
                (element, steps)
            }
            (ResourceKind::Workgroup(_), steps) => (self.constant(0_u32), steps),
            (_, steps) => {
                let path = self.path(frame, kind.ty(), steps, at)?;
                return Ok(Address::Registers(self.code.resources[slot].regs.clone(), path));
            }
        };
        let mut path = self.path(frame, kind.ty(), steps, at)?;
        path.fixed += header.map_or(0, Type::words);
        Ok(Address::Memory(Pointer { slot, element, stride: kind.ty().words(), path }))
    }

    /// A copy of the part of `whole` at `path`.
    pub(super) fn gather(&mut self, whole: Regs, path: Path, ty: Type) -> Regs {
        if path.varying.is_none() {
            return self.snapshot(whole[path.fixed..][..ty.words()].into());
        }
        let part = self.fresh(ty.words());
        let out = part.clone();
        self.instrs.push(Instr::Compute(Box::new(move |registers| {
            for lane in 0..registers.lanes() {
                for (&to, &from) in out.iter().zip(&whole[path.offset(registers, lane)..]) {
                    registers[(to, lane)] = registers[(from, lane)];
                }
            }
        })));
        part
    }

    pub(super) fn load(
        &mut self,
        frame: &mut Activation<'_>,
        place: &Place,
        ty: Type,
        at: Location,
    ) -> Result<Regs> {
        let pointer = match self.address(frame, place, at)? {
            Address::Registers(whole, path) => return Ok(self.gather(whole, path, ty)),
            Address::Memory(pointer) => pointer,
        };
        let value = self.fresh(ty.words());
        let out = value.clone();
        self.act(move |machine| {
            let Machine { registers, memory, .. } = machine;
            let done = memory[pointer.slot].read(|words| {
                for lane in 0..registers.lanes() {
                    match words.get(pointer.span(registers, lane, out.len())) {
                        Some(words) => registers.write(&out, lane, words),
                        None => out.iter().for_each(|&reg| registers[(reg, lane)] = 0),
                    }
                }
            });
            machine.accessed(done, pointer.slot, at)
        });
        Ok(value)
    }

    pub(super) fn store(
        &mut self,
        frame: &mut Activation<'_>,
        place: &Place,
        value: ValueId,
        at: Location,
    ) -> Result<()> {
        let value = self.value(frame, value)?;
        match self.address(frame, place, at)? {
            Address::Registers(whole, Path { fixed, varying: None }) => {
                self.assign(whole[fixed..][..value.len()].into(), value);
            }
            Address::Registers(whole, path) => self.instrs.push(Instr::Compute(Box::new(move |registers| {
                for lane in 0..registers.lanes() {
                    if registers[(Reg::ACTIVE, lane)] != 0 {
                        for (&to, &from) in whole[path.offset(registers, lane)..].iter().zip(&*value) {
                            registers[(to, lane)] = registers[(from, lane)];
                        }
                    }
                }
            }))),
            Address::Memory(pointer) => self.write(pointer, at, move |registers, words| {
                for lane in registers.counting() {
                    let words = words.get_mut(pointer.span(registers, lane, value.len())).unwrap_or_default();
                    words.iter_mut().zip(&*value).for_each(|(word, &reg)| *word = registers[(reg, lane)]);
                }
            }),
        }
        Ok(())
    }

    pub(super) fn atomic(
        &mut self,
        frame: &mut Activation<'_>,
        op: AtomicOp,
        place: &Place,
        operands: &[ValueId],
        &ValueData { ty, at, .. }: &ValueData,
    ) -> Result<Regs> {
        let operands = self.values(frame, operands)?.concat();
        let Address::Memory(pointer) = self.address(frame, place, at)? else {
            let message = "an atomic must be in a buffer or in workgroup memory";
            return Err(crate::Error::new(crate::ErrorKind::Shader, message).at(at));
        };
        let signed = frame.function.place_type(place).scalar() == Some(Scalar::I32);
        let result = self.fresh(ty.words());
        let out = result.clone();
        self.write(pointer, at, move |registers, words| {
            for lane in 0..registers.lanes() {
                let x = registers.read(&operands, lane);
                let word = words.get_mut(pointer.span(registers, lane, 1).start);
                let old = word.as_deref().copied().unwrap_or(0);
                if let Some(word) = word.filter(|_| registers.counts(lane)) {
                    *word = updated(op, old, &x, signed);
                }
                registers.write(&out, lane, &[old, (x.first() == Some(&old)).into()]);
            }
        });
        Ok(result)
    }

    fn write(
        &mut self,
        pointer: Pointer,
        at: Location,
        write: impl Fn(&mut Registers, &mut [u32]) + Send + Sync + 'static,
    ) {
        self.effect(move |machine| {
            let done = machine.memory[pointer.slot].write(|words| write(&mut machine.registers, words));
            machine.accessed(done, pointer.slot, at)
        });
    }

    /// A workgroup runs in lockstep, so there is nobody to wait for unless some never arrive.
    pub(super) fn barrier(&mut self, name: &'static str, at: Location) -> Regs {
        self.act(move |machine| match machine.batch {
            Batch::Single => Ok(()),
            Batch::Workgroup { .. } => {
                match machine.registers[Reg::ACTIVE].iter().position(|&here| here == 0) {
                    None => Ok(()),
                    Some(absent) => Err(machine.fault(
                        absent,
                        at,
                        format_args!(
                            "the whole workgroup must reach `{name}` together, and one invocation did not"
                        ),
                    )),
                }
            }
            Batch::Items { .. } | Batch::Tile { .. } => {
                machine.refuse(at, format_args!("`{name}` needs the workgroups that `Cpu::dispatch` has"))
            }
        });
        Regs::default()
    }
}

/// What an atomic holds after `op` with the operands `x`.
pub(super) fn updated(op: AtomicOp, old: u32, x: &[u32], signed: bool) -> u32 {
    let order = |&word: &u32| if signed { i64::from(word as i32) } else { word.into() };
    match op {
        AtomicOp::Load => old,
        AtomicOp::Store | AtomicOp::Exchange => x[0],
        AtomicOp::Add => old.wrapping_add(x[0]),
        AtomicOp::Sub => old.wrapping_sub(x[0]),
        AtomicOp::Min => std::cmp::min_by_key(old, x[0], order),
        AtomicOp::Max => std::cmp::max_by_key(old, x[0], order),
        AtomicOp::And => old & x[0],
        AtomicOp::Or => old | x[0],
        AtomicOp::Xor => old ^ x[0],
        AtomicOp::CompareExchangeWeak if old == x[0] => x[1],
        AtomicOp::CompareExchangeWeak => old,
    }
}
