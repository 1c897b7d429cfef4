//! Functions that would be recorded the same way again.

use std::any::TypeId;
use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::graph::{Function, revision};
use crate::import::Translations;
use crate::lang::recorder::inspect;

/// A Rust function with its generic arguments, and the resources passed to it.
pub type CallKey = (TypeId, SmallVec<[u32; 2]>);

thread_local! {
    /// Those that use no resource and borrow nothing, and so serve every shader. The program's text bounds their number.
    /// Each has the revision that it was recorded in.
    static SELF_CONTAINED: RefCell<FxHashMap<TypeId, (u64, Arc<Function>)>> = RefCell::default();
}

/// Those that serve one shader.
#[derive(Default)]
pub struct Known {
    functions: FxHashMap<CallKey, Arc<Function>>,
    /// How often the shader has used something that may be another for the next one.
    pub borrowings: usize,
    pub imports: Translations,
}

impl Known {
    pub fn get(&mut self, key: &CallKey) -> Option<Arc<Function>> {
        let shared = SELF_CONTAINED.try_with(|shared| shared.borrow().get(&key.0).cloned());
        let shared = shared.ok().flatten().filter(|&(recorded, _)| recorded == revision());
        shared
            .map(|(_, function)| function)
            .or_else(|| self.functions.get(key).cloned().inspect(|_| self.borrowings += 1))
    }

    /// `borrowings` is their count from before `function` was recorded.
    pub fn insert(&mut self, key: CallKey, function: &Arc<Function>, borrowings: usize) {
        if key.1.is_empty() && function.has_no_handles() && borrowings == self.borrowings {
            _ = SELF_CONTAINED
                .try_with(|shared| shared.borrow_mut().insert(key.0, (revision(), function.clone())));
        } else {
            self.functions.insert(key, function.clone());
        }
    }
}

/// Keeps the functions under way to this shader. They use what a `Deref` may have given, and a `static` can
/// dereference to something else tomorrow.
pub fn borrow_from_rust() {
    inspect(|recorder| recorder.known.borrowings += 1);
}
