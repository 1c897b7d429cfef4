//! Turns a graph into [`Bytecode`].

mod checks;
mod control;
mod fragment;
mod geometry;
mod memory;
mod numbers;
mod ops;
mod steering;
mod subgroup;
mod texture;
mod widths;

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use checks::Checks;

use super::code::{Bytecode, Instr, UsedResource};
use super::machine::Machine;
use super::registers::{AsWord, Reg, Regs};
use crate::graph::*;
use crate::{Error, ErrorKind, Result};

/// The most scalars that all values and variables of a shader may have together.
const MAX_WORDS: usize = 1 << 24;

/// The most instructions that a function may run without a loop. Calls alone can double that number
/// at each level, and the loop budget would never notice.
const MAX_INLINED: usize = 1 << 26;

pub fn compile(function: &Function, checks: Checks) -> Result<Bytecode> {
    let settled = crate::passes::privates::declare(function)?;
    let function = settled.as_deref().unwrap_or(function);
    let code = Bytecode {
        registers: Reg::RESERVED,
        uses_quads: function.effects.needs_neighbours,
        ..Bytecode::default()
    };
    let mut compiler = Compiler { code, checks, ..Compiler::default() };
    let exact = LazyCell::new(|| read_exactly([function]));
    for used in function.resources.iter().filter(|used| used.read || used.written) {
        let regs = match used.resource.kind() {
            ResourceKind::Buffer(_) => compiler.fresh(1),
            ResourceKind::Workgroup(ty) => compiler.account(ty, used.at).map(|()| Regs::default())?,
            kind => compiler.allocate(kind.ty(), used.at)?,
        };
        let only_sampled =
            matches!(used.resource.kind(), ResourceKind::Texture(_)) && !exact.contains(&used.resource);
        compiler.slots.insert(used.resource.clone(), compiler.code.resources.len());
        compiler.code.resources.push(UsedResource { used: used.clone(), regs, only_sampled });
    }
    let entry = compiler.function(function)?;
    if compiler.code.uses_subgroups {
        crate::passes::check_subgroups_in(Arc::new(function.clone()))?;
    }
    Ok(Bytecode { params: entry.params.concat().into(), result: entry.result, ..compiler.code })
}

#[derive(Default)]
struct Compiler {
    code: Bytecode,
    checks: Checks,
    /// The instructions of the function at hand.
    instrs: Vec<Instr>,
    constants: FxHashMap<u32, Reg>,
    slots: FxHashMap<Resource, usize>,
    /// By address, since equal functions can come from different lines.
    compiled: FxHashMap<*const Function, CompiledFunction>,
    words: usize,
}

/// How to call a function.
#[derive(Clone)]
struct CompiledFunction {
    function: usize,
    params: Arc<[Regs]>,
    result: Regs,
    /// Its instructions, and those of each call in it.
    inlined: usize,
}

/// Where the things of one function are.
struct Activation<'f> {
    function: &'f Function,
    values: Vec<Option<Regs>>,
    variables: Vec<Regs>,
    /// Where the lanes wait that broke out of a label, and those that continue it.
    labels: FxHashMap<Label, [Reg; 2]>,
    /// Where the lanes wait that returned early.
    returned: Option<Reg>,
    /// The sum of [`CompiledFunction::inlined`] over its calls so far.
    called: usize,
    result: Regs,
    /// For each value, whether a branch may depend on it. Empty if no invocation can see another's writes.
    steers: Vec<bool>,
}

impl Compiler {
    fn function(&mut self, function: &Function) -> Result<CompiledFunction> {
        if let Some(compiled) = self.compiled.get(&std::ptr::from_ref(function)) {
            return Ok(compiled.clone());
        }
        verify_after("recording", function, Form::Recorded)?;
        let variables = function.variables.iter().map(|variable| self.allocate(variable.ty, variable.at));
        let mut frame = Activation {
            function,
            values: vec![None; function.values.len()],
            variables: variables.collect::<Result<_>>()?,
            labels: FxHashMap::default(),
            returned: None,
            called: 0,
            steers: self.steering(function),
            result: self.allocate(function.result, function.at)?,
        };
        let params = function.params.iter().map(|param| match *param {
            Param::Value(id) => {
                let regs = self.allocate(function[id].ty, function.at)?;
                Ok(frame.values[id.index()].insert(regs).clone())
            }
            Param::Mut(id) => Ok(frame.variables[id.index()].clone()),
        });
        let params = params.collect::<Result<_>>()?;
        let outer = std::mem::take(&mut self.instrs);
        self.body(&mut frame)?;
        let inlined = frame.called.saturating_add(self.instrs.len());
        if inlined > MAX_INLINED {
            let message = format!(
                "`{}` and its calls come to over {MAX_INLINED} operations, the limit on the CPU",
                function.name
            );
            return Err(Error::new(ErrorKind::Limit, message).at(function.at));
        }
        self.code.functions.push(std::mem::replace(&mut self.instrs, outer));
        let compiled = CompiledFunction {
            function: self.code.functions.len() - 1,
            params,
            result: frame.result,
            inlined,
        };
        self.compiled.insert(function, compiled.clone());
        Ok(compiled)
    }

    /// The registers of a value. A leaf gets them at its first use, and the rest at their `Let`.
    fn value(&mut self, frame: &mut Activation<'_>, id: ValueId) -> Result<Regs> {
        if let Some(regs) = &frame.values[id.index()] {
            return Ok(regs.clone());
        }
        self.stop_scouts(frame, id);
        let regs = self.define(frame, &frame.function[id])?;
        Ok(frame.values[id.index()].insert(regs).clone())
    }

    fn values(&mut self, frame: &mut Activation<'_>, ids: &[ValueId]) -> Result<Vec<Regs>> {
        ids.iter().map(|&id| self.value(frame, id)).collect()
    }

    fn define(&mut self, frame: &mut Activation<'_>, value: &ValueData) -> Result<Regs> {
        let (function, &ValueData { ty, at, .. }) = (frame.function, value);
        self.account(ty, at)?;
        Ok(match &value.expr {
            Expr::Const(words) => words.iter().map(|&word| self.constant(word)).collect(),
            Expr::Param(_) | Expr::Counter => {
                return Err(Error::new(ErrorKind::Internal, "a value is used outside its scope").at(at));
            }
            Expr::Input(input) => self.input(*input, at),
            Expr::Uniform(id) | Expr::BufferLength(id) => {
                self.code.resources[self.slot(function, *id)].regs.clone()
            }
            Expr::Op(op, ids) => {
                let operands = self.values(frame, ids)?;
                let types: Vec<_> = ids.iter().map(|&id| function[id].ty).collect();
                self.checked_op(*op, &operands, &types, ty, at)?
            }
            Expr::Construct(parts) => self.values(frame, parts)?.concat().into(),
            Expr::Splat(part) => self.value(frame, *part)?.repeat(ty.parts() as usize).into(),
            Expr::Part(base, index) => {
                self.value(frame, *base)?[function[*base].ty.word_offset(*index)..][..ty.words()].into()
            }
            Expr::Index(base, index) => {
                let whole = self.value(frame, *base)?;
                let path = self.path(frame, function[*base].ty, &[Step::Index(*index)], at)?;
                self.gather(whole, path, ty)
            }
            Expr::Swizzle(base, components) => {
                let base = self.value(frame, *base)?;
                let words = ty.part(0).words();
                components
                    .iter()
                    .flat_map(|&component| &base[usize::from(component) * words..][..words])
                    .copied()
                    .collect()
            }
            Expr::Cast(source) => {
                let regs = self.value(frame, *source)?;
                self.cast(regs, function[*source].ty, ty)
            }
            Expr::Bitcast(source) => {
                let regs = self.value(frame, *source)?;
                self.check_finite(None, vec![(function[*source].ty, regs.clone())], (ty, &regs), at);
                regs
            }
            Expr::Load(place) => self.load(frame, place, ty, at)?,
            Expr::UniformLoad(place) => {
                self.barrier("workgroupUniformLoad", at);
                self.load(frame, place, ty, at)?
            }
            Expr::Atomic(op, place, operands) => self.atomic(frame, *op, place, operands, value)?,
            Expr::Texture(call) => self.texture(frame, call, value)?,
            Expr::Call(callee, arguments) => self.call(frame, &function[*callee], arguments, at)?,
        })
    }

    fn call(
        &mut self,
        frame: &mut Activation<'_>,
        callee: &Function,
        arguments: &[Param],
        at: Location,
    ) -> Result<Regs> {
        let CompiledFunction { function, params, result, inlined } = self.function(callee)?;
        frame.called = frame.called.saturating_add(inlined);
        for (argument, param) in arguments.iter().zip(&*params) {
            let regs = match *argument {
                Param::Value(id) => self.value(frame, id)?,
                Param::Mut(id) => frame.variables[id.index()].clone(),
            };
            self.copy(param.clone(), regs);
        }
        self.instrs.push(Instr::Call { function, at });
        for (argument, param) in arguments.iter().zip(&*params) {
            if let Param::Mut(id) = argument {
                // The callee has left the inactive lanes as they were.
                self.copy(frame.variables[id.index()].clone(), param.clone());
            }
        }
        Ok(self.snapshot(result))
    }

    fn input(&mut self, input: Input, at: Location) -> Regs {
        if let Some((_, regs, _)) = self.code.inputs.iter().find(|known| known.0 == input) {
            return regs.clone();
        }
        let regs = self.fresh(input.ty().words());
        self.code.inputs.push((input, regs.clone(), at));
        regs
    }

    fn slot(&self, function: &Function, id: ResourceId) -> usize {
        self.slots[&function[id].resource]
    }

    fn account(&mut self, ty: Type, at: Location) -> Result<()> {
        self.words = self.words.saturating_add(ty.words());
        if self.words > MAX_WORDS {
            let message = format!("this shader's values hold over {MAX_WORDS} scalars, the limit on the CPU");
            return Err(Error::new(ErrorKind::Limit, message).at(at));
        }
        Ok(())
    }

    fn allocate(&mut self, ty: Type, at: Location) -> Result<Regs> {
        self.account(ty, at)?;
        Ok(self.fresh(ty.words()))
    }

    fn reg(&mut self) -> Reg {
        self.code.registers += 1;
        Reg(self.code.registers - 1)
    }

    fn fresh(&mut self, count: usize) -> Regs {
        (0..count).map(|_| self.reg()).collect()
    }

    fn constant(&mut self, value: impl AsWord) -> Reg {
        let word = value.word();
        if let Some(&reg) = self.constants.get(&word) {
            return reg;
        }
        let reg = self.reg();
        self.constants.insert(word, reg);
        self.code.constants.push((reg, word));
        reg
    }

    fn act(&mut self, act: impl Fn(&mut Machine<'_>) -> Result<()> + Send + Sync + 'static) {
        self.instrs.push(Instr::Act(Box::new(act)));
    }

    /// An action that shows outside the machine, and that a scout therefore skips.
    fn effect(&mut self, act: impl Fn(&mut Machine<'_>) -> Result<()> + Send + Sync + 'static) {
        self.act(move |machine| if machine.budget.is_scouting() { Ok(()) } else { act(machine) });
    }

    /// One scalar from `N` others.
    fn map<A: AsWord, R: AsWord, const N: usize>(
        &mut self,
        operands: [Reg; N],
        compute: impl Fn([A; N]) -> R + Copy + Send + Sync + 'static,
    ) -> Reg {
        let out = self.reg();
        self.instrs.push(Instr::Compute(Box::new(move |registers| registers.map(out, operands, compute))));
        out
    }

    /// [`Self::map`] for each component of the first `N` operands. Scalars go with every component.
    fn each<A: AsWord, R: AsWord, const N: usize>(
        &mut self,
        operands: &[Regs],
        compute: impl Fn([A; N]) -> R + Copy + Send + Sync + 'static,
    ) -> Regs {
        let width = operands[..N].iter().map(|operand| operand.len()).max().unwrap_or(0);
        let component = |k: usize| std::array::from_fn(|n| operands[n][k % operands[n].len()]);
        (0..width).map(|k| self.map(component(k), compute)).collect()
    }

    /// Copies in every lane.
    fn copy(&mut self, to: Regs, from: Regs) {
        self.instrs.push(Instr::Compute(Box::new(move |registers| {
            to.iter().zip(&*from).for_each(|(&to, &from)| registers.copy(to, from));
        })));
    }

    /// Copies in the active lanes.
    fn assign(&mut self, to: Regs, from: Regs) {
        self.instrs.push(Instr::Compute(Box::new(move |registers| {
            to.iter().zip(&*from).for_each(|(&to, &from)| registers.store(to, from));
        })));
    }

    /// What `regs` hold now, safe from later writes to them.
    fn snapshot(&mut self, regs: Regs) -> Regs {
        let copy = self.fresh(regs.len());
        self.copy(copy.clone(), regs);
        copy
    }
}
