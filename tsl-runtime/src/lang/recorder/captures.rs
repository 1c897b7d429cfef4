//! What a closure uses of the functions around it. Each call on the way passes it on: as a value, or
//! as a pointer if it is a variable that may change.

use super::{OpenFunction, Recorder, escaped, mistake};
use crate::Result;
use crate::graph::{Argument, Expr, Root, Step, ValueId, VariableId};
use crate::lang::{Handle, Target};

/// One more parameter of a function.
pub(in crate::lang) enum Outside {
    Value(Handle, ValueId),
    Variable { outer: Outer, own: VariableId, is_changed: bool },
}

/// A variable, and the frame that has it.
type Outer = (u32, VariableId);

impl OpenFunction {
    fn pointer_to(&self, wanted: Outer) -> Option<VariableId> {
        self.captures.iter().find_map(|capture| match *capture {
            Outside::Variable { outer, own, .. } if outer == wanted => Some(own),
            _ => None,
        })
    }

    pub(super) fn note_change(&mut self, target: &Target) {
        for capture in &mut self.captures {
            if let Outside::Variable { own, is_changed, .. } = capture {
                *is_changed |= target.place.root == Root::Variable(*own);
            }
        }
    }
}

impl Recorder {
    fn owner(&self, frame: u32) -> Result<&OpenFunction> {
        self.outer.iter().find(|owner| owner.id == frame).ok_or_else(escaped)
    }

    /// The variable of another function that `handle` is, or is a part of.
    fn outer_variable(&self, handle: Handle) -> Option<Outer> {
        let Handle::Target { frame, index } = handle else { return None };
        match self.owner(frame).ok()?.targets[index as usize].place.root {
            Root::Variable(variable) => Some((frame, variable)),
            Root::Resource(_) => None,
        }
    }

    /// Reads `handle`, which belongs to `frame`.
    pub(super) fn read_outside(&mut self, frame: u32, handle: Handle) -> Result<ValueId> {
        if let Handle::Target { index, .. } = handle
            && self.outer_variable(handle).is_none_or(|outer| self.frame.pointer_to(outer).is_some())
        {
            return self.reach_outside(frame, index).map(|target| target.load(self));
        }
        let known = self.frame.captures.iter().find_map(|capture| match *capture {
            Outside::Value(captured, param) if captured == handle => Some(param),
            _ => None,
        });
        if let Some(param) = known {
            return Ok(param);
        }
        let owner = self.owner(frame)?;
        let function = owner.builder.function();
        let (name, ty) = match handle {
            Handle::Target { index, .. } => (None, owner.targets[index as usize].ty(function)),
            Handle::Value { id, .. } => (function[id].name, function[id].ty),
            _ => return Err(escaped()),
        };
        let param = self.param(name.unwrap_or("captured"), ty);
        self.frame.captures.push(Outside::Value(handle, param));
        Ok(param)
    }

    /// A target of `frame`, as one of the innermost function.
    pub(super) fn reach_outside(&mut self, frame: u32, index: u32) -> Result<Target> {
        let owner = self.owner(frame)?;
        let mut target = owner.targets[index as usize].clone();
        target.place.root = match target.place.root {
            Root::Variable(variable) => Root::Variable(self.point_to((frame, variable))?),
            Root::Resource(id) => {
                let used = owner.builder.function()[id].clone();
                Root::Resource(self.resource(&used.resource, used.name))
            }
        };
        for step in &mut target.place.path {
            if let Step::Index(id) = step {
                *id = self.value(Handle::Value { frame, id: *id })?;
            }
        }
        Ok(target)
    }

    fn point_to(&mut self, outer @ (frame, variable): Outer) -> Result<VariableId> {
        if frame == self.frame.id {
            return Ok(variable);
        }
        if let Some(own) = self.frame.pointer_to(outer) {
            return Ok(own);
        }
        let declared = &self.owner(frame)?.builder.function()[variable];
        let (name, ty) = (declared.name, declared.ty);
        let own = self.mut_param(name, ty);
        self.frame.captures.push(Outside::Variable { outer, own, is_changed: false });
        Ok(own)
    }

    /// The target of another function that `value`, or what it is a part of, is a copy of.
    pub(super) fn copied_from(&mut self, mut value: ValueId) -> Result<Option<Target>> {
        let function = self.frame.builder.function();
        while let Expr::Part(base, _) | Expr::Index(base, _) | Expr::Swizzle(base, _) = function[value].expr {
            value = base;
        }
        let source = self.frame.captures.iter().find_map(|capture| match *capture {
            Outside::Value(Handle::Target { frame, index }, param) if param == value => Some((frame, index)),
            _ => None,
        });
        source.map(|(frame, index)| self.reach_outside(frame, index)).transpose()
    }

    /// Has the innermost function read `handle` where it is, since it may change.
    pub(in crate::lang) fn share(&mut self, handle: Handle) -> Result<()> {
        if let Some(group) = self.group(handle)? {
            return group.iter().try_for_each(|&(_, part)| self.share(part));
        }
        self.outer_variable(handle).map_or(Ok(()), |outer| self.point_to(outer).map(drop))
    }

    /// Adds to the `arguments` of `callee`, which is about to end, what it has captured.
    pub(in crate::lang) fn pass_captures(
        &mut self,
        callee: &mut OpenFunction,
        arguments: &mut Vec<Argument>,
    ) -> Result<()> {
        // These come first, since the callee may also have read one before it changed it.
        for capture in &callee.captures {
            if let Outside::Variable { outer, is_changed: true, .. } = *capture {
                self.lend_outside(outer, arguments)?;
            }
        }
        for capture in &callee.captures {
            let argument = match *capture {
                Outside::Value(handle, _) => Argument::Value(self.value(handle)?),
                Outside::Variable { outer, own, is_changed: false } => {
                    callee.builder.take_by_value(own);
                    let whole = self.whole(outer)?;
                    Argument::Value(self.value(whole)?)
                }
                Outside::Variable { outer, .. } => Argument::Mut(self.point_to(outer)?.into()),
            };
            arguments.push(argument);
        }
        Ok(())
    }

    fn whole(&mut self, (frame, variable): Outer) -> Result<Handle> {
        let owner = self.outer.iter_mut().chain([&mut self.frame]).find(|owner| owner.id == frame);
        Ok(owner.ok_or_else(escaped)?.add_target(Target::whole(variable)))
    }

    /// Readies `outer` for a call that changes it, and has these other `arguments`.
    fn lend_outside(&mut self, outer: Outer, arguments: &[Argument]) -> Result<()> {
        let is_copy = |capture: &Outside| matches!(*capture, Outside::Value(handle, _) if self.outer_variable(handle) == Some(outer));
        let is_copied = self.frame.pointer_to(outer).is_none() && self.frame.captures.iter().any(is_copy);
        let variable = self.point_to(outer)?;
        let target = Target::whole(variable);
        if is_copied
            || arguments.iter().any(|other| matches!(other, Argument::Mut(place) if *place == target.place))
        {
            let name = self.function()[variable].name;
            return Err(mistake(format!(
                "a closure changes `{name}` while another argument of the same call uses it; give that a copy"
            )));
        }
        self.frame.note_change(&target);
        Ok(())
    }
}
