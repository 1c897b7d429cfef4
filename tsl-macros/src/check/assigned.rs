//! Whether a local that was declared with no value has one yet. rustc cannot tell, since the expansion runs
//! every arm.

use std::collections::BTreeSet;

use super::Checker;
use super::place::Purpose;
use crate::tree::{Declaration, Place, Root};

/// What holds on some way to this point. Nothing does where control cannot get.
#[derive(Clone, Default)]
pub struct Assigned {
    may_lack_value: BTreeSet<usize>,
    may_have_value: BTreeSet<usize>,
}

impl Assigned {
    /// Adds other ways to this point.
    pub fn join(&mut self, mut other: Self) {
        self.may_lack_value.append(&mut other.may_lack_value);
        self.may_have_value.append(&mut other.may_have_value);
    }
}

impl Checker {
    pub(super) fn declaration(&mut self, declaration: &Declaration) {
        for (ident, is_mut, _) in &declaration.names {
            self.assigned.may_lack_value.insert(self.declared_mut.len());
            self.scope.declare_without_value(ident, self.declared_mut.len());
            self.declared_mut.push(*is_mut);
        }
    }

    /// Checks one of several ways on from here, and adds its end to `ends`.
    pub(super) fn way<T>(&mut self, ends: &mut Assigned, check: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.assigned.clone();
        let checked = check(self);
        ends.join(std::mem::replace(&mut self.assigned, before));
        checked
    }

    /// Notes this use of `place`, whose root may be the local `name`, and tells what is wrong with it.
    pub(super) fn note_use(&mut self, place: &Place, name: &str, purpose: Purpose) -> Option<String> {
        let Root::Local(local) = &place.root else { return None };
        let (number, Assigned { may_lack_value, may_have_value }) = (local.declaration?, &mut self.assigned);
        let lacked_value = may_lack_value.remove(&number);
        let changes_value = match purpose {
            Purpose::Assign if place.is_whole() => !may_have_value.insert(number),
            _ if lacked_value => {
                return Some(format!("`{name}` may have no value here: assign it in every arm first"));
            }
            Purpose::Read | Purpose::Pass => false,
            _ => true,
        };
        (changes_value && !self.declared_mut[number])
            .then(|| format!("cannot change `{name}`, which is not `mut`: declare it as `mut {name}`"))
    }
}
