//! Handles that stand for several others: a slice, or a struct of resources. The graph never sees one.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Recorder, escaped};
use crate::Result;
use crate::graph::Type;
use crate::lang::Handle;

/// Each part has the name of its field. The first of a slice, which is its array or buffer, has none.
pub(in crate::lang) type Bundle = Rc<[(&'static str, Handle)]>;

impl Recorder {
    pub(in crate::lang) fn add_group(&mut self, group: impl Into<Bundle>) -> Handle {
        self.groups.push(group.into());
        Handle::Group { frame: self.root, index: self.groups.len() as u32 - 1 }
    }

    /// The parts of `handle`, if it has any.
    pub(in crate::lang) fn group(&self, handle: Handle) -> Result<Option<Bundle>> {
        match handle {
            Handle::Group { frame, index } if frame == self.root => {
                Ok(Some(self.groups[index as usize].clone()))
            }
            Handle::Group { .. } => Err(escaped()),
            _ => Ok(None),
        }
    }

    /// Adds all that is inside `group` to `parts`, and to `key` what a function that takes it is made for:
    /// which parts it has, and the length of an array.
    pub(in crate::lang) fn flatten(
        &mut self,
        group: &Bundle,
        parts: &mut SmallVec<[Handle; 1]>,
        key: &mut SmallVec<[u32; 2]>,
    ) -> Result<()> {
        key.push(group.len() as u32);
        for &(_, part) in group.iter() {
            match (self.group(part)?, part) {
                (Some(inner), _) => self.flatten(&inner, parts, key)?,
                (_, Handle::Resource { index, .. }) => key.extend([0, index]),
                _ => {
                    let length = self.value(part).map(|value| self.ty(value))?;
                    key.push(if let Type::Array(_, length) = length { length } else { u32::MAX });
                    parts.push(part);
                }
            }
        }
        Ok(())
    }
}
