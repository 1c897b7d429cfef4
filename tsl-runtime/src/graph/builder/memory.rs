//! Everything that reads or writes memory: variables, resources and calls.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Builder;
use crate::graph::*;

/// What a call passes for one parameter.
#[derive(Clone, Debug)]
pub enum Argument {
    Value(ValueId),
    /// Must not overlap another `Mut` of the same call.
    Mut(Place),
}

impl Builder {
    /// Declares a variable here.
    pub fn declare(&mut self, name: &'static str, value: ValueId) -> VariableId {
        let variable = self.variable(name, self.ty(value));
        self.push(Stmt::Declare(variable, value));
        variable
    }

    pub fn load(&mut self, place: impl Into<Place>) -> ValueId {
        let place = place.into();
        let ty = self.function.place_type(&place);
        self.value(Expr::Load(place), ty)
    }

    pub fn store(&mut self, place: impl Into<Place>, value: ValueId) {
        self.epoch += 1;
        self.push(Stmt::Store { place: place.into(), value, at: self.at });
    }

    /// Where `value` was loaded from, if nothing can have changed it since. Reading a part from
    /// there spares the copy of a whole array or struct, unless the user has asked for one that is cheap.
    pub(super) fn current_place(&self, value: ValueId) -> Option<Place> {
        let ValueData { expr, ty, name, .. } = &self.function[value];
        let is_long = |part| matches!(part, Type::Array(_, 5..));
        match expr {
            Expr::Load(place) if name.is_some() && !place.path.is_empty() && !ty.contains(&is_long) => None,
            Expr::Load(place) if self.origins[value.index()].epoch == self.epoch => Some(place.clone()),
            _ => None,
        }
    }

    /// The whole value of a uniform, an attribute, a varying or workgroup memory.
    pub fn read(&mut self, resource: ResourceId) -> ValueId {
        match self.function[resource].resource.kind() {
            ResourceKind::Uniform(ty) | ResourceKind::Attribute { ty, .. } => {
                self.value(Expr::Uniform(resource), ty)
            }
            _ => self.load(resource),
        }
    }

    pub fn texture(&mut self, call: TextureCall) -> ValueId {
        let ty = match self.function[call.texture].resource.kind() {
            ResourceKind::Texture(texture) => call.result(texture),
            kind => kind.ty(),
        };
        self.value(Expr::Texture(Box::new(call)), ty)
    }

    /// Calls `callee`. A `&mut` argument that is not a whole variable is copied in and out, because
    /// naga and Tint each refuse or miscompile some pointers to parts.
    pub fn call(&mut self, callee: &Arc<Function>, arguments: &[Argument]) -> ValueId {
        let mut copies = Vec::new();
        let mut passed = SmallVec::new();
        for argument in arguments {
            passed.push(match argument {
                Argument::Value(value) => Param::Value(*value),
                Argument::Mut(Place { root: Root::Variable(variable), path }) if path.is_empty() => {
                    Param::Mut(*variable)
                }
                Argument::Mut(place) => {
                    let value = self.load(place.clone());
                    let copy = self.declare("lent", value);
                    copies.push((place, copy));
                    Param::Mut(copy)
                }
            });
        }
        let id = self.callee(callee);
        let result = self.value(Expr::Call(id, passed), callee.result);
        for (place, copy) in copies {
            let value = self.load(copy);
            self.store(place.clone(), value);
        }
        result
    }
}
