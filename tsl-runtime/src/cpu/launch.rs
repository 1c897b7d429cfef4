//! The ways to run code: once, for each item, for each pixel, and by workgroups.

use glam::{UVec2, UVec3, Vec2, Vec4};
use rayon::prelude::*;

use super::RunSettings;
use super::bindings::{BoundMemory, bind};
use super::budget::Patience;
use super::code::Bytecode;
use super::machine::{Batch, Machine};
use super::registers::Reg;
use crate::graph::{Feature, Input, ResourceKind, Stage, Words};
use crate::{Error, ErrorKind, Result};

/// The most words that a machine's registers should hold, and the most that they may.
const CACHED_WORDS: usize = 1 << 20;
const MAX_WORDS: usize = 1 << 28;

impl Bytecode {
    /// From the words of the parameters to those of the result.
    pub fn eval(&self, settings: &RunSettings, input: &[u32]) -> Result<Words> {
        self.require_stage(None)?;
        let patience = Patience::default();
        let mut machine = Machine::new(self, settings, bind(self, settings)?, 1, &patience);
        machine.registers.write(&self.params, 0, input);
        machine.start(|_| [true; 2]);
        machine.run(Batch::Single)?;
        Ok(machine.registers.read(&self.result, 0))
    }

    /// Fills each of `outputs` from the input at its position.
    pub fn map<T: Send>(
        &self,
        settings: &RunSettings,
        input: impl Fn(usize) -> Words + Sync,
        output: impl Fn(&[u32]) -> Result<T> + Sync,
        outputs: &mut [T],
    ) -> Result<()> {
        self.require_stage(None)?;
        let lanes = self.tile_side().pow(2).min(outputs.len().max(1));
        self.for_chunks(settings, lanes, outputs, lanes, |machine, first, outputs| {
            (0..outputs.len())
                .for_each(|lane| machine.registers.write(&self.params, lane, &input(first + lane)));
            machine.start(|lane| [lane < outputs.len(); 2]);
            machine.run(Batch::Items { first })?;
            for (lane, slot) in outputs.iter_mut().enumerate() {
                *slot = output(&machine.registers.read(&self.result, lane))?;
            }
            Ok(())
        })
    }

    /// Runs a `fn(Vec2) -> Vec4` at the centre of each of `pixels`, and leaves discarded ones alone.
    pub fn render(&self, settings: &RunSettings, size: UVec2, pixels: &mut [Vec4]) -> Result<()> {
        self.require_stage(Some(Stage::Fragment))?;
        let (side, width) = (self.tile_side(), size.x as usize);
        let offsets: Vec<_> = (0..side * side).map(Batch::pixel_in_tile).collect();
        // A pixel on an odd edge needs the rest of its quad to run, outside the image.
        let running = if self.uses_quads { (size + 1) / 2 * 2 } else { size };
        self.for_chunks(settings, side * side, pixels, side * width, |machine, first, strip| {
            for x in (0..size.x).step_by(side) {
                let corner = UVec2::new(x, (first / width) as u32);
                let centre = |lane: usize| (corner + offsets[lane]).as_vec2() + 0.5;
                machine.start(|lane| [running, size].map(|end| (corner + offsets[lane]).cmplt(end).all()));
                machine
                    .fill(&self.params, |lane| (centre(lane) / size.as_vec2()).to_array().map(f32::to_bits));
                machine.fill_pixel_inputs(centre, size.as_vec2());
                machine.run(Batch::Tile { corner })?;
                let registers = &machine.registers;
                for (lane, offset) in offsets.iter().enumerate() {
                    if registers[(Reg::REAL, lane)] & registers[(Reg::COVERAGE, lane)] != 0 {
                        let color =
                            std::array::from_fn(|k| f32::from_bits(registers[(self.result[k], lane)]));
                        strip[offset.y as usize * width + (x + offset.x) as usize] = Vec4::from_array(color);
                    }
                }
            }
            Ok(())
        })
    }

    /// As [`Self::render`], for one pixel and the rest of its quad. `notes` take the place of the log.
    #[cfg(feature = "viewer")]
    pub fn pixel(
        &self,
        settings: &RunSettings,
        size: UVec2,
        pixel: UVec2,
        notes: &mut super::Notes,
    ) -> Result<Option<Vec4>> {
        self.require_stage(Some(Stage::Fragment))?;
        let (patience, corner) = (Patience::default(), pixel / 2 * 2);
        let own = (pixel.x % 2 + pixel.y % 2 * 2) as usize;
        let centre = |lane| (corner + Batch::pixel_in_tile(lane)).as_vec2() + 0.5;
        let mut machine = Machine::new(self, settings, bind(self, settings)?, 4, &patience);
        machine.notes = Some(std::mem::take(notes));
        machine.start(|lane| [self.uses_quads || lane == own, lane == own]);
        machine.fill(&self.params, |lane| (centre(lane) / size.as_vec2()).to_array().map(f32::to_bits));
        machine.fill_pixel_inputs(centre, size.as_vec2());
        let ran = machine.run(Batch::Tile { corner });
        *notes = machine.notes.take().unwrap_or_default();
        let registers = &machine.registers;
        let color =
            Vec4::from_array(std::array::from_fn(|k| f32::from_bits(registers[(self.result[k], own)])));
        ran.map(|()| (registers[(Reg::REAL, own)] & registers[(Reg::COVERAGE, own)] != 0).then_some(color))
    }

    /// Runs `groups` workgroups of `size`, one after another.
    pub fn dispatch(&self, settings: &RunSettings, size: UVec3, groups: UVec3) -> Result<()> {
        self.require_stage(Some(Stage::Compute))?;
        let lanes = size.to_array().iter().fold(1_usize, |lanes, &side| lanes.saturating_mul(side as usize));
        if lanes.saturating_mul(self.registers as usize) > MAX_WORDS {
            let message =
                format!("one workgroup of this shader holds over {MAX_WORDS} scalars, the limit on the CPU");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let patience = Patience::default();
        let mut machine = Machine::new(self, settings, bind(self, settings)?, lanes, &patience);
        let rows = (0..groups.z).flat_map(|z| (0..groups.y).map(move |y| (y, z)));
        for id in rows.flat_map(|(y, z)| (0..groups.x).map(move |x| UVec3::new(x, y, z))) {
            for memory in &mut machine.memory {
                if let BoundMemory::Workgroup(words) = memory {
                    words.fill(0);
                }
            }
            machine.start(|_| [true; 2]);
            machine.fill_compute_inputs(id, size, groups);
            machine.run(Batch::Workgroup { id, size })?;
        }
        Ok(())
    }

    /// Refuses the inputs and the memory that only another stage has.
    fn require_stage(&self, stage: Option<Stage>) -> Result<()> {
        // The other input of several stages is the size of the target, which only a picture has.
        let home = |input: Input| input.properties().stage.unwrap_or(Stage::Fragment);
        let is_anywhere = |input| matches!(input, Input::SubgroupSize | Input::SubgroupInvocationId);
        let inputs = self
            .inputs
            .iter()
            .filter(|(input, ..)| !is_anywhere(*input))
            .map(|&(input, _, at)| (home(input), input.name(), at));
        let shared = self
            .resources
            .iter()
            .filter(|slot| matches!(slot.used.resource.kind(), ResourceKind::Workgroup(_)));
        let mut needs = inputs.chain(shared.map(|slot| (Stage::Compute, "Workgroup", slot.used.at)));
        let Some((needed, name, at)) = needs.find(|need| Some(need.0) != stage) else { return Ok(()) };
        let place = match needed {
            Stage::Vertex => "a vertex shader on a GPU",
            Stage::Fragment => "the pixels that `Cpu::render` has",
            Stage::Compute => "the workgroups that `Cpu::dispatch` has",
        };
        Err(Error::new(ErrorKind::Eval, format!("`{name}` needs {place}")).at(at))
    }

    /// Larger tiles spread the cost of an instruction wider, but lose more to branches and the cache.
    fn tile_side(&self) -> usize {
        [8, 4].into_iter().find(|side| side * side * self.registers as usize <= CACHED_WORDS).unwrap_or(2)
    }

    /// Does `job` for each chunk of `outputs`, with the position of its first. That happens on all
    /// cores, unless the order would show. The error is that of the first chunk that has one.
    fn for_chunks<T: Send>(
        &self,
        settings: &RunSettings,
        lanes: usize,
        outputs: &mut [T],
        chunk: usize,
        job: impl Fn(&mut Machine<'_>, usize, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        let (bindings, patience) = (bind(self, settings)?, Patience::default());
        let machine = || Machine::new(self, settings, bindings.clone(), lanes, &patience);
        if self.writes_data() || self.logs || outputs.len() <= chunk {
            let mut machine = machine();
            return outputs
                .chunks_mut(chunk)
                .enumerate()
                .try_for_each(|(n, out)| job(&mut machine, n * chunk, out));
        }
        let chunks = outputs.par_chunks_mut(chunk).enumerate();
        let results = chunks.map_init(
            || Some(machine()),
            |slot, (n, out)| {
                // A machine that has failed is in no state to go on, and its error comes first anyway.
                let error = job(slot.as_mut()?, n * chunk, out).err()?;
                *slot = None;
                Some(error)
            },
        );
        results.find_map_first(|error| error).map_or(Ok(()), Err)
    }
}

impl Machine<'_> {
    /// `state` says whether a lane runs, and whether its effects count.
    fn start(&mut self, state: impl Fn(usize) -> [bool; 2]) {
        self.fill(&[Reg::ACTIVE, Reg::REAL], |lane| state(lane).map(u32::from));
        self.registers[Reg::COVERAGE].fill(1);
    }

    fn fill<const N: usize>(&mut self, regs: &[Reg], words: impl Fn(usize) -> [u32; N]) {
        (0..self.registers.lanes()).for_each(|lane| self.registers.write(regs, lane, &words(lane)));
    }

    /// They depend on the lane alone, and so hold for every batch.
    pub(super) fn fill_subgroup_inputs(&mut self) {
        let (size, lanes) = (self.settings.subgroup_size, self.registers.lanes() as u32);
        for (input, regs, _) in &self.code.inputs {
            match input {
                Input::SubgroupSize => self.fill(regs, |_| [size]),
                Input::SubgroupInvocationId => self.fill(regs, |lane| [lane as u32 % size]),
                Input::SubgroupId => self.fill(regs, |lane| [lane as u32 / size]),
                Input::NumSubgroups => self.fill(regs, |_| [lanes.div_ceil(size)]),
                _ => {}
            }
        }
    }

    fn fill_pixel_inputs(&mut self, centre: impl Fn(usize) -> Vec2, size: Vec2) {
        for (input, regs, _) in &self.code.inputs {
            match input {
                Input::FragCoord => {
                    self.fill(regs, |lane| centre(lane).extend(0.0).extend(1.0).to_array().map(f32::to_bits))
                }
                Input::ScreenSize => self.registers.broadcast(regs, &size.to_array().map(f32::to_bits)),
                Input::FrontFacing | Input::SampleMask => self.registers.broadcast(regs, &[1]),
                Input::SampleIndex | Input::PrimitiveIndex => self.registers.broadcast(regs, &[0]),
                // `require_stage` has refused these.
                Input::VertexIndex | Input::InstanceIndex | Input::WorkgroupId | Input::NumWorkgroups => {}
                Input::GlobalInvocationId | Input::LocalInvocationId | Input::LocalInvocationIndex => {}
                Input::SubgroupId | Input::NumSubgroups => {}
                // The same in every batch.
                Input::SubgroupSize | Input::SubgroupInvocationId => {}
            }
        }
    }

    fn fill_compute_inputs(&mut self, id: UVec3, size: UVec3, groups: UVec3) {
        let is_fixed = |input: Input| input.properties().needs == Some(Feature::Subgroups);
        for (input, regs, _) in self.code.inputs.iter().filter(|(input, ..)| !is_fixed(*input)) {
            self.fill(regs, |lane| {
                let value = match input {
                    Input::GlobalInvocationId => Batch::global_id(lane, id, size),
                    Input::LocalInvocationId => Batch::local_id(lane, size),
                    Input::LocalInvocationIndex => UVec3::splat(lane as u32),
                    Input::WorkgroupId => id,
                    Input::NumWorkgroups => groups,
                    // `require_stage` has refused these.
                    Input::VertexIndex | Input::InstanceIndex | Input::ScreenSize => UVec3::ZERO,
                    Input::SubgroupSize
                    | Input::SubgroupInvocationId
                    | Input::SubgroupId
                    | Input::NumSubgroups => UVec3::ZERO,
                    Input::FragCoord
                    | Input::FrontFacing
                    | Input::SampleIndex
                    | Input::SampleMask
                    | Input::PrimitiveIndex => UVec3::ZERO,
                };
                value.to_array()
            });
        }
    }
}
