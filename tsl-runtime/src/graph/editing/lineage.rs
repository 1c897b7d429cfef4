//! Where a function came from, which tells how to make it again.

use std::any::Any;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex, Weak};

use super::enlist;
use crate::graph::{Function, lock};

#[derive(Default)]
pub struct Lineage {
    /// Whether it or anything that it calls can be edited.
    pub follows: bool,
    pub provenance: Provenance,
    /// It has the code of the first of each pair in place of the second. That is right as long as they are the same.
    pub twins: Vec<[Arc<Function>; 2]>,
}

#[derive(Default)]
pub enum Provenance {
    /// Only its callees can change.
    #[default]
    Fixed,
    /// The user's code, with all that it took from Rust.
    Traced(Arc<dyn Any + Send + Sync>),
    /// What an edit has made of this function.
    Successor(Arc<Function>),
    /// This function with its tangents.
    Differentiated(Arc<Function>),
    /// The derivative of this function.
    Gradient(Arc<Function>),
}

static TRACED: Mutex<Vec<Weak<Function>>> = Mutex::new(Vec::new());

/// The user's shaders that live, and their derivatives.
pub fn traced_functions() -> Vec<Arc<Function>> {
    lock(&TRACED).iter().filter_map(Weak::upgrade).collect()
}

impl Provenance {
    /// Makes it that of `function`, which has just been built.
    pub fn of(self, mut function: Arc<Function>) -> Arc<Function> {
        let is_root = match &self {
            Self::Differentiated(source) | Self::Gradient(source) if !source.lineage.follows => {
                return function;
            }
            provenance => matches!(provenance, Self::Traced(_) | Self::Gradient(_)),
        };
        let lineage = &mut Arc::make_mut(&mut function).lineage;
        (lineage.follows, lineage.provenance) = (true, self);
        if is_root {
            enlist(&TRACED, &function);
        }
        function
    }
}

impl Lineage {
    /// Notes a call of `wanted`, for which the function calls the equal `taken`.
    #[inline]
    pub fn note_call(&mut self, taken: &Arc<Function>, wanted: &Arc<Function>) {
        if taken.lineage.follows || wanted.lineage.follows {
            self.follows = true;
            let is_known = |[_, known]: &[Arc<Function>; 2]| Arc::ptr_eq(known, wanted);
            if !Arc::ptr_eq(taken, wanted) && !self.twins.iter().any(is_known) {
                self.twins.push([taken.clone(), wanted.clone()]);
            }
        }
    }
}

/// A function is cloned in order to be changed, so that its source no longer gives it.
impl Clone for Lineage {
    fn clone(&self) -> Self {
        Self { follows: self.follows, provenance: Provenance::Fixed, twins: self.twins.clone() }
    }
}

impl fmt::Debug for Lineage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lineage").field("follows", &self.follows).finish_non_exhaustive()
    }
}

// It never changes.
impl UnwindSafe for Lineage {}
impl RefUnwindSafe for Lineage {}
