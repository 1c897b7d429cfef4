//! The `texture*` functions.

use glam::{IVec3, Vec3};

use super::checks::{Typed, show};
use super::fragment::{quad_corner, slopes};
use super::memory::updated;
use super::{Activation, Checks, Compiler};
use crate::cpu::bindings::BoundTexture;
use crate::cpu::machine::{Batch, Machine};
use crate::cpu::registers::{Reg, Registers, Regs};
use crate::cpu::sampling::{SamplePoint, Sampled, TextureExtent};
use crate::graph::*;
use crate::{Error, ErrorKind, Result};

/// A [`TextureCall`] with registers for its values.
struct TextureAccess {
    op: TextureOp,
    ty: TextureType,
    slot: usize,
    /// Empty if there is none.
    coordinate: Typed,
    layer: Option<Typed>,
    offset: IVec3,
    /// The operands that `op` holds.
    extra: Vec<Typed>,
    result: Regs,
    observed: Reg,
    checked: bool,
    at: Location,
}

impl Compiler {
    pub(super) fn texture(
        &mut self,
        frame: &mut Activation<'_>,
        call: &TextureCall,
        value: &ValueData,
    ) -> Result<Regs> {
        let ResourceKind::Texture(ty) = frame.function[call.texture].resource.kind() else {
            return Err(Error::new(ErrorKind::Internal, "this is not a texture").at(value.at));
        };
        let mut op = call.op;
        let extra = op.operands_mut().into_iter().flatten().map(|id| self.typed(frame, *id));
        let access = TextureAccess {
            extra: extra.collect::<Result<_>>()?,
            op: call.op,
            ty,
            slot: self.slot(frame.function, call.texture),
            coordinate: call
                .coordinate
                .map_or(Ok((Type::Unit, Regs::default())), |id| self.typed(frame, id))?,
            layer: call.layer.map(|id| self.typed(frame, id)).transpose()?,
            offset: IVec3::from_array(call.offset.map(i32::from)),
            result: self.fresh(value.ty.words()),
            observed: self.observed(),
            checked: self.checks == Checks::All,
            at: value.at,
        };
        let result = access.result.clone();
        let act = move |machine: &mut Machine<'_>| {
            access.check(machine)?;
            let Machine { memory, registers, batch, .. } = machine;
            let done =
                memory[access.slot].texture().and_then(|texture| access.run(texture, registers, *batch));
            machine.accessed(done, access.slot, access.at)
        };
        if let TextureOp::Store(_) | TextureOp::Atomic(..) = call.op {
            self.effect(act)
        } else {
            self.act(act)
        }
        Ok(result)
    }
}

impl TextureAccess {
    /// Gives `None` if that needs texels and they are on a device alone.
    fn run(&self, texture: &BoundTexture, registers: &mut Registers, batch: Batch) -> Option<()> {
        let extent = TextureExtent::new(self.ty.dimension, &texture.data);
        let sampler = match (self.ty.class, self.reference()) {
            (TextureClass::Depth { .. }, None) => Sampler { wrap: texture.sampler.wrap, ..Sampler::NEAREST },
            _ => texture.sampler,
        };
        match self.op {
            TextureOp::Levels => self.answer(registers, |_, _| [texture.data.levels]),
            TextureOp::Samples => self.answer(registers, |_, _| [texture.data.samples]),
            TextureOp::Layers => self.answer(registers, |_, _| [extent.layers() as u32]),
            TextureOp::Size(_) => self.answer(registers, |registers, lane| {
                extent.size(self.integer_level(registers, lane)).as_uvec3().to_array()
            }),
            TextureOp::Load(_) => texture.read(|levels| {
                self.answer(registers, |registers, lane| {
                    let texel = self.texel(extent, registers, lane);
                    texel.map_or([0; 4], |(level, position)| levels[level].get(position))
                });
            })?,
            TextureOp::Store(_) => texture.data.copies.edit(|levels| {
                let has_one_channel = matches!(texture.data.storage_format, Some("r32uint" | "r32sint"));
                for lane in registers.counting() {
                    if let Some((level, position)) = self.texel(extent, registers, lane) {
                        let words = std::array::from_fn(|k| registers[(self.extra[0].1[k], lane)]);
                        levels[level]
                            .set(position, if has_one_channel { [words[0], 0, 0, 1] } else { words });
                    }
                }
            })?,
            TextureOp::Atomic(op, _) => texture.data.copies.edit(|levels| {
                let (ty, operand) = &self.extra[0];
                for lane in registers.counting() {
                    if let Some((level, position)) = self.texel(extent, registers, lane) {
                        let mut texel = levels[level].get(position);
                        texel[0] = updated(op, texel[0], &[registers[(operand[0], lane)]], *ty == Type::I32);
                        levels[level].set(position, texel);
                    }
                }
            })?,
            TextureOp::Gather(_) | TextureOp::GatherCompare(_) => texture.read(|levels| {
                let component = if let TextureOp::Gather(component) = self.op { component.into() } else { 0 };
                let sampled = Sampled { extent, sampler, levels };
                self.answer(registers, |registers, lane| {
                    sampled.gather(self.site(registers, lane)).map(|texel| texel[component].to_bits())
                });
            })?,
            TextureOp::Sample
            | TextureOp::SampleBias(_)
            | TextureOp::SampleCompare(_)
            | TextureOp::SampleLevel(_)
            | TextureOp::SampleGrad(..)
            | TextureOp::SampleCompareLevel(_) => texture.read(|levels| {
                let sampled = Sampled { extent, sampler, levels };
                let one_filter = levels.len() == 1 && sampler.magnify == sampler.minify;
                self.answer(registers, |registers, lane| {
                    let level = if one_filter { 0.0 } else { self.level(extent, registers, lane, batch) };
                    sampled.sample(self.site(registers, lane), level).to_array().map(f32::to_bits)
                });
            })?,
        }
        Some(())
    }

    fn answer<const N: usize>(
        &self,
        registers: &mut Registers,
        answer: impl Fn(&Registers, usize) -> [u32; N],
    ) {
        for lane in 0..registers.lanes() {
            if registers[(self.observed, lane)] != 0 {
                let words = answer(registers, lane);
                registers.write(&self.result, lane, &words);
            }
        }
    }

    fn reference(&self) -> Option<Reg> {
        use TextureOp::*;
        match self.op {
            SampleCompare(_) | SampleCompareLevel(_) | GatherCompare(_) => Some(self.extra[0].1[0]),
            Sample | SampleBias(_) | SampleLevel(_) | SampleGrad(..) | Gather(_) => None,
            Load(_) | Store(_) | Atomic(..) | Size(_) | Levels | Layers | Samples => None,
        }
    }

    fn site(&self, registers: &Registers, lane: usize) -> SamplePoint {
        SamplePoint {
            coordinate: floats(registers, &self.coordinate.1, lane),
            layer: self.layer.as_ref().map_or(0, |layer| integer(registers, layer, lane)),
            offset: self.offset,
            // Depth from the host is 16-bit unorm, and a GPU clamps the reference for such a format.
            reference: self.reference().map(|reg| f32::from_bits(registers[(reg, lane)]).clamp(0.0, 1.0)),
        }
    }

    /// The level of detail to sample at. What has no neighbours is infinitely small.
    fn level(&self, extent: TextureExtent, registers: &Registers, lane: usize, batch: Batch) -> f32 {
        let extra = |n: usize| floats(registers, &self.extra[n].1, lane);
        let implied = || {
            let Batch::Tile { .. } = batch else { return f32::NEG_INFINITY };
            let (corner, mut steps) = (quad_corner(lane), [Vec3::ZERO; 2]);
            for (axis, &reg) in self.coordinate.1.iter().enumerate() {
                [steps[0][axis], steps[1][axis]] = slopes(registers, reg, corner);
            }
            extent.level(floats(registers, &self.coordinate.1, corner), steps)
        };
        match self.op {
            TextureOp::Sample | TextureOp::SampleCompare(_) => implied(),
            TextureOp::SampleBias(_) => implied() + extra(0).x.clamp(-16.0, 15.99),
            TextureOp::SampleLevel(_) if self.extra[0].0 == Type::F32 => extra(0).x,
            TextureOp::SampleLevel(_) => integer(registers, &self.extra[0], lane) as f32,
            TextureOp::SampleGrad(..) => {
                extent.level(floats(registers, &self.coordinate.1, lane), [extra(0), extra(1)])
            }
            TextureOp::SampleCompareLevel(_) | TextureOp::Gather(_) | TextureOp::GatherCompare(_) => 0.0,
            TextureOp::Load(_) | TextureOp::Store(_) | TextureOp::Atomic(..) | TextureOp::Size(_) => 0.0,
            TextureOp::Levels | TextureOp::Layers | TextureOp::Samples => 0.0,
        }
    }

    fn integer_level(&self, registers: &Registers, lane: usize) -> u32 {
        let has_level = matches!(self.op, TextureOp::Load(Some(_)) | TextureOp::Size(Some(_)));
        if has_level { registers[(self.extra[0].1[0], lane)] } else { 0 }
    }

    /// The level and the position in it of the texel to load or store, if there is such a texel.
    fn texel(&self, extent: TextureExtent, registers: &Registers, lane: usize) -> Option<(usize, usize)> {
        let mut texel = IVec3::ZERO;
        for (axis, &reg) in self.coordinate.1.iter().enumerate() {
            texel[axis] = registers[(reg, lane)] as i32;
        }
        if let Some(layer) = &self.layer {
            texel.z = integer(registers, layer, lane);
        }
        let level = self.integer_level(registers, lane);
        Some((level as usize, extent.position(level, texel)?))
    }

    fn check(&self, machine: &Machine<'_>) -> Result<()> {
        let (true, TextureOp::Load(_) | TextureOp::Store(_) | TextureOp::Atomic(..), Some(texture)) =
            (self.checked, self.op, machine.memory[self.slot].texture())
        else {
            return Ok(());
        };
        let (extent, registers) = (TextureExtent::new(self.ty.dimension, &texture.data), &machine.registers);
        let Some(lane) = registers.counting().find(|&lane| self.texel(extent, registers, lane).is_none())
        else {
            return Ok(());
        };
        let layer = self.layer.as_ref().map(|layer| format!(" of layer {}", show(registers, layer, lane)));
        let problem = format!(
            "texel {}{} at level {} is out of range for {}, whose size is {:?} and whose last level is {}",
            show(registers, &self.coordinate, lane),
            layer.unwrap_or_default(),
            self.integer_level(registers, lane) as i32,
            machine.code.resources[self.slot].used,
            texture.data.size,
            texture.data.levels - 1,
        );
        Err(machine.fault(lane, self.at, problem))
    }
}

/// Up to three floats, and zeros after them.
fn floats(registers: &Registers, regs: &[Reg], lane: usize) -> Vec3 {
    let component = |axis: usize| regs.get(axis).map_or(0.0, |&reg| f32::from_bits(registers[(reg, lane)]));
    Vec3::new(component(0), component(1), component(2))
}

/// An `i32`, or the nearest one to a `u32`.
fn integer(registers: &Registers, (ty, regs): &Typed, lane: usize) -> i32 {
    let word = registers[(regs[0], lane)];
    if *ty == Type::U32 { i32::try_from(word).unwrap_or(i32::MAX) } else { word as i32 }
}
