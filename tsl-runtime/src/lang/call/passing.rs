//! Handing arguments to a function.

use std::sync::Arc;

use crate::Result;
use crate::graph::{Argument, Expr, Function, Location, Root, Step, ValueId};
use crate::lang::recorder::{OpenFunction, Recorder, inspect, record_at};
use crate::lang::{Handle, Node, Target};
use crate::passes::limits;

/// The caller's side of a call.
#[derive(Default)]
pub(super) struct Passed {
    pub arguments: Vec<Argument>,
    /// Swizzles lent as `&mut`, each with the variable that stands in for it.
    copies: Vec<(Target, Target)>,
}

impl Passed {
    /// Passes one argument, and gives the parameter that `callee` sees for it.
    pub fn add(
        &mut self,
        caller: &mut Recorder,
        mut callee: Option<&mut OpenFunction>,
        name: &'static str,
        handle: Handle,
    ) -> Result<Handle> {
        let mut target = match handle {
            Handle::Resource { .. } => return Ok(handle),
            Handle::Group { .. } if let Some(group) = caller.group(handle)? => {
                let mut parts = Vec::with_capacity(group.len());
                for &(field, part) in group.iter() {
                    let name = if field.is_empty() { name } else { field };
                    parts.push((field, self.add(caller, callee.as_deref_mut(), name, part)?));
                }
                return Ok(caller.add_group(parts));
            }
            Handle::Target { .. } => caller.target(handle)?,
            _ => {
                let value = caller.value(handle)?;
                self.arguments.push(Argument::Value(value));
                return Ok(callee.map_or(Handle::Poison, |callee| callee.param(name, caller.ty(value))));
            }
        };
        if let (Root::Resource(id), true) = (target.place.root, target.is_shared(caller.function())) {
            // A copy in and out would undo what other invocations write, so the callee is made for
            // this memory, and takes only the indices.
            let Some(callee) = callee else { return Ok(Handle::Poison) };
            let used = &caller.function()[id];
            target.place.root = Root::Resource(callee.builder.resource(&used.resource, used.name));
            for step in &mut target.place.path {
                if let Step::Index(index) = step {
                    self.arguments.push(Argument::Value(*index));
                    *index = callee.builder.param(name, caller.ty(*index));
                }
            }
            return Ok(callee.add_target(target));
        }
        let ty = target.ty(caller.function());
        if !target.components.is_empty() {
            let value = target.load(caller);
            let copy = Target::whole(caller.declare(name, value));
            self.copies.push((std::mem::replace(&mut target, copy.clone()), copy));
        }
        self.arguments.push(Argument::Mut(target.place));
        Ok(callee.map_or(Handle::Poison, |callee| {
            let variable = callee.builder.mut_param(name, ty);
            callee.add_target(Target::whole(variable))
        }))
    }

    pub fn call(self, caller: &mut Recorder, function: &Arc<Function>) -> ValueId {
        let result = caller.call(function, &self.arguments);
        for (target, copy) in self.copies {
            let value = copy.load(caller);
            target.store(caller, value);
        }
        caller.frame.latest_call =
            Some(result).filter(|&id| matches!(caller.function()[id].expr, Expr::Call(..)));
        result
    }
}

/// Calls a function that was recorded earlier.
pub(crate) fn call_recorded<R>(function: &Result<Arc<Function>>, arguments: &[Handle]) -> Node<R> {
    super::borrow_from_rust();
    #[cfg(feature = "live")]
    let function = &function.as_ref().map(crate::graph::latest).map_err(Clone::clone);
    let at = inspect(|recorder| recorder.at).unwrap_or(Location::caller());
    Node::new(record_at(at, &mut |recorder| {
        let arguments = arguments.iter().map(|&handle| recorder.value(handle).map(Argument::Value));
        let passed = Passed { arguments: arguments.collect::<Result<_>>()?, copies: Vec::new() };
        let function = function.as_ref().map_err(Clone::clone)?;
        // Even dropping a much longer chain of shaders would overflow the stack.
        limits::check_call_depth(function)?;
        Ok(passed.call(recorder, function))
    }))
}
