//! Several programs as one compute shader, in which each has a workgroup.

use std::collections::HashMap;
use std::panic::Location;

use tsl_runtime::__private::graph::{self, Argument, BufferData, Builder, Closed, Contents, Op, Place};
use tsl_runtime::__private::graph::{Resource, ResourceKind, Scalar, Step, Type, ValueId, Words};
use tsl_runtime::{ComputeProgram, Cpu, Gpu, Result, Shader, Value};

use super::memory::{Readers, contents, resource};
use super::{Resources, function};
use crate::ast::*;
use crate::generate::RESULT_WORDS;
use crate::generics::{SEED, array, structure};

/// The position of a program in the batch, and an input for it.
type Job = (u32, Input);

pub struct Batch<'a> {
    programs: Vec<(&'a Program, Resources)>,
    jobs: Resource,
    /// [`RESULT_WORDS`] for each job, each XOR its first input. Without that, Mesa 22.3 takes the choice
    /// between one program's -1.0 and another's integer 0 for arithmetic, and gives the bits of -0.0.
    results: Resource,
    compute: ComputeProgram,
    /// What `compute` has in place of the programs' buffers, each with that buffer.
    stand_ins: Vec<[Resource; 2]>,
}

impl<'a> Batch<'a> {
    pub fn new(programs: impl Iterator<Item = &'a Program>) -> Self {
        let resources = |program: &Program| {
            let both = program.bindings().flat_map(|binding| {
                let resource = resource(binding);
                binding.iter().map(move |memory| (memory.handle.id, (resource.clone(), memory.is_header)))
            });
            both.collect()
        };
        let programs: Vec<(_, Resources)> = programs.map(|program| (program, resources(program))).collect();
        let [jobs, results] =
            [Job::TYPE, Type::U32].map(|ty| Resource::new(ResourceKind::Buffer(ty), Contents::None));

        let mut code = Builder::new("batch", Location::caller());
        let ids = [graph::Input::WorkgroupId, graph::Input::GlobalInvocationId].map(|id| code.input(id));
        let ([group, index], lanes) = (ids.map(|id| code.part(id, 0)), code.scalar(Scalar::U32, LANES));
        let [from, to] = [(&jobs, "jobs"), (&results, "results")]
            .map(|(buffer, name)| Place::from(code.resource(buffer, name)));
        // Barriers may depend on what the whole workgroup reads from one place.
        let first = code.op(Op::Mul, &[group, lanes]);
        let [position, input] = [(first, 0), (index, 1)]
            .map(|(job, part)| code.load(from.clone().then(Step::Index(job)).then(Step::Part(part))));
        let (label, ty) = (code.label(), <[u32; RESULT_WORDS]>::TYPE);
        let (zero, key) = (code.zero(ty), code.part(input, 0));
        let output = code.declare("output", zero);
        let case = |(position, (program, resources)): (u32, &(&Program, _))| {
            code.open();
            let arguments =
                Vec::from_iter((0..Input::TYPE.parts()).map(|part| Argument::Value(code.part(input, part))));
            let result =
                code.call(&function(&program.entry, SEED, resources, &mut HashMap::new()), &arguments);
            for (position, word) in (0..).zip(flatten(&mut code, result)) {
                let word = code.op(Op::Xor, &[word, key]);
                code.store(Place::from(output).then(Step::Part(position)), word);
            }
            (vec![position], code.close())
        };
        let cases = (0..).zip(&programs).map(case).collect();
        code.switch(label, position, cases, Closed::default());
        // Lavapipe is slow to compile a store to a buffer, so there is only one.
        let longest = programs.iter().map(|(program, _)| program.entry.body.ty.words()).max().unwrap_or(0);
        let [zero, count, stride] =
            [0, longest, RESULT_WORDS].map(|count| code.scalar(Scalar::U32, count as u32));
        let (label, start) = (code.label(), code.op(Op::Mul, &[index, stride]));
        let range = code.open_range(zero, count);
        let (word, index) = (
            code.load(Place::from(output).then(Step::Index(range.counter))),
            code.op(Op::Add, &[start, range.counter]),
        );
        code.store(to.then(Step::Index(index)), word);
        let body = code.close();
        code.repeat(label, Some(range), body);
        let compute = ComputeProgram::new(&Shader::from_function(Ok(code.finish(Type::Unit))), [LANES, 1, 1]);
        Self { programs, jobs, results, compute, stand_ins: Vec::new() }
    }

    /// The same, printed as WGSL and imported again.
    pub fn imported(self) -> Result<Self> {
        let (compute, stand_ins) = super::round_trip::import(&self.compute.compile()?)?;
        Ok(Self { compute, stand_ins, ..self })
    }

    /// Compiles all programs, and gives for each of those that are `chosen` what the interpreter would.
    pub fn run(&self, chosen: &[usize], gpu: Option<&Gpu>, readers: &mut Readers) -> Result<Vec<Vec<u32>>> {
        let (mut jobs, count) = (Words::new(), chosen.len() as u32 * LANES);
        for &position in chosen {
            let (program, resources) = &self.programs[position];
            program.inputs.iter().for_each(|&input| (position as u32, input).write(&mut jobs));
            program
                .bindings()
                .for_each(|binding| *resources[&binding[0].handle.id].0.contents() = contents(binding));
        }
        let results = array(Type::U32, count * RESULT_WORDS as u32);
        *self.jobs.contents() = Contents::Buffer(BufferData::new(count, jobs.to_vec()));
        *self.results.contents() =
            Contents::Buffer(BufferData::new(results.parts(), vec![0; results.words()]));
        self.stand_ins.iter().for_each(|[stand_in, buffer]| stand_in.point_at(buffer));
        if let Some(gpu) = gpu {
            dispatch(gpu, &self.compute, count / LANES)?;
        } else {
            let size =
                self.programs.iter().find_map(|(program, _)| program.abilities.subgroup_size).unwrap_or(32);
            Cpu::new()
                .loop_budget(10_000)
                .subgroup_size(size)
                .dispatch(&self.compute, [count / LANES, 1, 1])?;
        }
        let results = readers.read(gpu, &self.results, results, None)?;
        let outcome = |(&position, results): (&usize, &[u32])| {
            let (program, resources) = &self.programs[position];
            let (lanes, count) =
                (results.chunks(RESULT_WORDS).zip(&program.inputs), program.entry.body.ty.words());
            let mut words = Vec::from_iter(
                lanes.flat_map(|(words, input)| words[..count].iter().map(|word| word ^ input.0)),
            );
            for binding in program.bindings() {
                let Some(handle) = program.outputs().find(|output| output.id == binding[0].handle.id) else {
                    continue;
                };
                let ty = structure("", binding.iter().map(|memory| ("", memory.handle.ty)));
                let texture = (handle.role != Role::Handle(Space::Writable)).then(|| handle.texture());
                words.extend(readers.read(gpu, &resources[&handle.id].0, ty, texture)?);
            }
            Ok(words)
        };
        chosen.iter().zip(results.chunks(LANES as usize * RESULT_WORDS)).map(outcome).collect()
    }
}

/// Compiles `program`, even for no workgroups.
pub fn dispatch(gpu: &Gpu, program: &ComputeProgram, workgroups: u32) -> Result<()> {
    let pipeline = gpu.compute_pipeline(program)?;
    if workgroups > 0 {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        gpu.record_compute(&mut pass).pipeline(&pipeline).dispatch_workgroups(workgroups, 1, 1)?;
        drop(pass);
        gpu.queue().submit([encoder.finish()]);
    }
    Ok(())
}

fn flatten(code: &mut Builder, value: ValueId) -> Vec<ValueId> {
    let parts = 0..code.ty(value).parts();
    match code.ty(value) {
        Type::BOOL => vec![code.cast(value, Scalar::U32)],
        Type::F16 => {
            let pair = [code.cast(value, Scalar::F32), code.float(0.0)];
            let pair = code.construct(Type::Vector(Scalar::F32, 2), &pair);
            vec![code.op(Op::Pack2x16Float, &[pair])]
        }
        Type::Scalar(Scalar::I64 | Scalar::U64) => {
            let count = code.scalar(Scalar::U32, 32);
            [value, code.op(Op::Shr, &[value, count])].map(|half| code.cast(half, Scalar::U32)).into()
        }
        Type::Scalar(_) => vec![code.bitcast(value, Scalar::U32)],
        _ => Vec::from_iter(parts.map(|part| code.part(value, part)))
            .into_iter()
            .flat_map(|part| flatten(code, part))
            .collect(),
    }
}
