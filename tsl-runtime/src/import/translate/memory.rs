//! Pointers, and what is done through them.

use naga::{AtomicFunction, Expression, Handle};

use super::{Meaning, Translator};
use crate::graph::*;
use crate::import::fault::{Attempt, Fault};
use crate::import::source::{Global, root};

impl Translator<'_> {
    pub(super) fn part(&mut self, whole: Meaning, index: u32) -> Attempt<Meaning> {
        Ok(match whole {
            Meaning::Value(value) => Meaning::Value(self.code.part(value, index)),
            Meaning::Place(place) => Meaning::Place(place.then(Step::Part(index))),
            Meaning::Elements(buffer) => {
                Meaning::Place(Place::from(buffer).then(Step::Index(self.code.scalar(Scalar::U32, index))))
            }
            Meaning::Headed { buffer, members, .. } if index == members => Meaning::Elements(buffer),
            Meaning::Headed { buffer, is_struct, .. } => {
                let header = Place::from(buffer).then(Step::Part(0));
                Meaning::Place(if is_struct { header.then(Step::Part(index)) } else { header })
            }
            Meaning::Texture(..) | Meaning::Sampler(_) => {
                return Err(Fault::lacking("an array of textures or samplers"));
            }
        })
    }

    pub(super) fn element(
        &mut self,
        whole: Handle<Expression>,
        index: Handle<Expression>,
    ) -> Attempt<Meaning> {
        let (whole, mut index) = (self.meaning(whole)?, self.value(index)?);
        if !matches!(self.code.ty(index), Type::I32 | Type::U32) {
            index = self.code.cast(index, Scalar::U32);
        }
        Ok(match whole {
            Meaning::Value(value) => Meaning::Value(self.code.index(value, index)),
            Meaning::Place(place) => {
                let step = match self.code.as_constant(index) {
                    Some(&[part]) if part < self.code.function().place_type(&place).parts() => {
                        Step::Part(part)
                    }
                    _ => Step::Index(index),
                };
                Meaning::Place(place.then(step))
            }
            Meaning::Elements(buffer) => Meaning::Place(Place::from(buffer).then(Step::Index(index))),
            other => return self.part(other, 0),
        })
    }

    pub(super) fn load(&mut self, meaning: Meaning) -> Attempt<ValueId> {
        match meaning {
            Meaning::Value(value) => Ok(value),
            Meaning::Place(place) => Ok(match self.code.function().place_type(&place) {
                Type::Atomic(scalar) => self
                    .code
                    .value(Expr::Atomic(AtomicOp::Load, place, Operands::new()), Type::Scalar(scalar)),
                _ => self.code.load(place),
            }),
            Meaning::Elements(_) | Meaning::Headed { .. } => Err(whole_buffer()),
            Meaning::Texture(..) | Meaning::Sampler(_) => {
                Err(Fault::lacking("a texture or a sampler as a value"))
            }
        }
    }

    /// Something that can be changed.
    fn place(&mut self, pointer: Handle<Expression>) -> Attempt<Place> {
        match (self.meaning(pointer)?, root(self.function, pointer)) {
            (Meaning::Place(place), _) => Ok(place),
            (Meaning::Value(_), &Expression::GlobalVariable(global)) => {
                let name = self.source.facts(Global::Variable(global)).name;
                Err(Fault::new(format!(
                    "it changes `{name}`, so Rust must pass that as a `&mut` or as a `Buffer`"
                )))
            }
            _ => Err(whole_buffer()),
        }
    }

    pub(super) fn store(&mut self, pointer: Handle<Expression>, value: ValueId) -> Attempt<()> {
        let place = self.place(pointer)?;
        match self.code.function().place_type(&place) {
            Type::Atomic(_) => {
                _ = self.code.value(Expr::Atomic(AtomicOp::Store, place, [value][..].into()), Type::Unit)
            }
            ty => self.convert(value, ty).map(|value| self.code.store(place, value))?,
        }
        Ok(())
    }

    /// `loaded`, which is the expression `handle`, with Rust's structs in place of the source's.
    pub(super) fn as_declared(&mut self, loaded: ValueId, handle: Handle<Expression>) -> Attempt<ValueId> {
        if !matches!(self.code.ty(loaded), Type::Struct(_) | Type::Array(..)) {
            return Ok(loaded);
        }
        self.aggregate_type(handle)?.map_or(Ok(loaded), |ty| self.convert(loaded, ty))
    }

    /// Between types that differ in their names alone.
    pub(super) fn convert(&mut self, value: ValueId, ty: Type) -> Attempt<ValueId> {
        if self.code.ty(value) == ty || !matches!(ty, Type::Struct(_) | Type::Array(..)) {
            return Ok(value);
        }
        if let Some(words) = self.code.as_constant(value).map(Words::from_slice) {
            return Ok(self.code.constant(ty, words));
        }
        self.spend(ty.parts() as usize)?;
        let part = |index| {
            let part = self.code.part(value, index);
            self.convert(part, ty.part(index))
        };
        let parts = (0..ty.parts()).map(part).collect::<Attempt<Vec<_>>>()?;
        Ok(self.code.construct(ty, &parts))
    }

    pub(super) fn atomic(
        &mut self,
        pointer: Handle<Expression>,
        function: AtomicFunction,
        value: Handle<Expression>,
        result: Option<Handle<Expression>>,
    ) -> Attempt<ValueId> {
        let (place, value) = (self.place(pointer)?, self.value(value)?);
        let (mut operands, mut ty) = (Operands::from_slice(&[value]), self.code.ty(value));
        if let (AtomicFunction::Exchange { compare: Some(expected) }, Some(result)) = (function, result) {
            operands.insert(0, self.value(expected)?);
            ty = self.aggregate_type(result)?.unwrap_or(ty);
        }
        Ok(self.code.value(Expr::Atomic(atomic_op(function), place, operands), ty))
    }

    pub(super) fn uniform_load(
        &mut self,
        pointer: Handle<Expression>,
        result: Handle<Expression>,
    ) -> Attempt<ValueId> {
        let place = self.place(pointer)?;
        let function = self.code.function();
        let is_shared = matches!(place.root, Root::Resource(id) if matches!(function[id].resource.kind(), ResourceKind::Workgroup(_)));
        match function.place_type(&place) {
            _ if !is_shared => Err(Fault::new("`workgroupUniformLoad` needs a `Workgroup` from Rust")),
            Type::Atomic(_) => Err(Fault::lacking("`workgroupUniformLoad` of an atomic")),
            ty => {
                let value = self.code.value(Expr::UniformLoad(place), ty);
                self.as_declared(value, result)
            }
        }
    }
}

fn whole_buffer() -> Fault {
    Fault::new("it takes all of a buffer at once, so Rust must pass a `Buffer` of one such element")
}

pub fn atomic_op(function: AtomicFunction) -> AtomicOp {
    match function {
        AtomicFunction::Add => AtomicOp::Add,
        AtomicFunction::Subtract => AtomicOp::Sub,
        AtomicFunction::And => AtomicOp::And,
        AtomicFunction::ExclusiveOr => AtomicOp::Xor,
        AtomicFunction::InclusiveOr => AtomicOp::Or,
        AtomicFunction::Min => AtomicOp::Min,
        AtomicFunction::Max => AtomicOp::Max,
        AtomicFunction::Exchange { compare: None } => AtomicOp::Exchange,
        AtomicFunction::Exchange { compare: Some(_) } => AtomicOp::CompareExchangeWeak,
    }
}
