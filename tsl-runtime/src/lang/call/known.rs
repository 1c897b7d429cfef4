//! Functions that would be recorded the same way again.

use std::any::TypeId;
use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::graph::Function;

/// A Rust function with its generic arguments, and the resources passed to it.
pub type CallKey = (TypeId, SmallVec<[u32; 2]>);

thread_local! {
    /// Those that use no resource, and so serve every shader. The program's text bounds their number.
    static SELF_CONTAINED: RefCell<FxHashMap<TypeId, Arc<Function>>> = RefCell::default();
}

/// Those that serve one shader.
#[derive(Default)]
pub struct Known(FxHashMap<CallKey, Arc<Function>>);

impl Known {
    pub fn get(&self, key: &CallKey) -> Option<Arc<Function>> {
        let shared = SELF_CONTAINED.try_with(|shared| shared.borrow().get(&key.0).cloned());
        shared.ok().flatten().or_else(|| self.0.get(key).cloned())
    }

    pub fn insert(&mut self, key: CallKey, function: &Arc<Function>) {
        if key.1.is_empty() && function.resources.is_empty() {
            _ = SELF_CONTAINED.try_with(|shared| shared.borrow_mut().insert(key.0, function.clone()));
        } else {
            self.0.insert(key, function.clone());
        }
    }
}
