//! A map that forgets what nobody can ask for again.

use std::hash::Hash;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::graph::Function;

/// An entry stays while its value is held elsewhere, or while the shaders it was made from live.
/// The others are swept now and then, so a shader that is rebuilt every frame still finds its own.
pub(super) struct Cache<K, V> {
    entries: FxHashMap<K, CacheEntry<V>>,
    /// How many entries the last sweep left.
    survivors: usize,
}

struct CacheEntry<V> {
    value: Arc<V>,
    sources: SmallVec<[Weak<Function>; 2]>,
}

/// The least number of new entries between two sweeps.
const SLACK: usize = 32;

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&mut self, key: &K, sources: &[Arc<Function>]) -> Option<Arc<V>> {
        self.entries.get_mut(key).map(|entry| entry.claim(sources))
    }

    /// Gives the entry's value, which is another thread's if that was faster.
    pub fn insert(&mut self, key: K, value: V, sources: &[Arc<Function>]) -> Arc<V> {
        if self.entries.len() >= 2 * self.survivors + SLACK {
            self.sweep();
        }
        let entry = || CacheEntry { value: Arc::new(value), sources: SmallVec::new() };
        self.entries.entry(key).or_insert_with(entry).claim(sources)
    }

    pub fn sweep(&mut self) {
        self.entries.retain(|_, entry| Arc::strong_count(&entry.value) > 1 || entry.has_sources());
        self.survivors = self.entries.len();
    }
}

impl<V> CacheEntry<V> {
    fn has_sources(&self) -> bool {
        !self.sources.is_empty() && self.sources.iter().all(|source| source.strong_count() > 0)
    }

    fn claim(&mut self, sources: &[Arc<Function>]) -> Arc<V> {
        if !self.has_sources() {
            self.sources = sources.iter().map(Arc::downgrade).collect();
        }
        self.value.clone()
    }
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), survivors: 0 }
    }
}
