//! Bind groups, each kept exactly as long as everything in it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Result;
use crate::graph::{Sampler, lock};

#[derive(Default)]
pub(super) struct BindGroups(Mutex<Groups>);

#[derive(Default)]
struct Groups {
    by_key: FxHashMap<Arc<BindGroupKey>, wgpu::BindGroup>,
    by_member: FxHashMap<u64, FxHashSet<Arc<BindGroupKey>>>,
}

/// What a bind group is made of.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct BindGroupKey {
    /// The ids of its layout, buffers and textures.
    pub members: SmallVec<[u64; 8]>,
    /// None for the app's own, which are among the members.
    pub samplers: SmallVec<[Option<Sampler>; 4]>,
}

/// The identity of a layout, buffer or texture. Dropping it drops the bind groups that hold the
/// object, which would otherwise keep its memory alive.
pub(super) struct GroupMember {
    pub id: u64,
    caches: Mutex<SmallVec<[Weak<BindGroups>; 1]>>,
}

impl BindGroups {
    pub fn len(&self) -> usize {
        lock(&self.0).by_key.len()
    }

    /// `members` are the ones in `key`.
    pub fn get_or_create<'a>(
        self: &Arc<Self>,
        key: &BindGroupKey,
        members: impl Iterator<Item = &'a GroupMember>,
        create: impl FnOnce() -> Result<wgpu::BindGroup>,
    ) -> Result<wgpu::BindGroup> {
        if let Some(group) = lock(&self.0).by_key.get(key) {
            return Ok(group.clone());
        }
        let group = create()?;
        for member in members {
            let mut caches = lock(&member.caches);
            caches.retain(|cache| cache.strong_count() > 0 && cache.as_ptr() != Arc::as_ptr(self));
            caches.push(Arc::downgrade(self));
        }
        let key = Arc::new(key.clone());
        let mut groups = lock(&self.0);
        for &member in &key.members {
            groups.by_member.entry(member).or_default().insert(key.clone());
        }
        groups.by_key.insert(key, group.clone());
        Ok(group)
    }

    fn evict(&self, member: u64) {
        let mut groups = lock(&self.0);
        for key in groups.by_member.remove(&member).into_iter().flatten() {
            groups.by_key.remove(&key);
            for other in &key.members {
                groups.by_member.get_mut(other).map(|keys| keys.remove(&key));
            }
        }
    }
}

impl GroupMember {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), caches: Mutex::default() }
    }
}

impl Drop for GroupMember {
    fn drop(&mut self) {
        lock(&self.caches).iter().filter_map(Weak::upgrade).for_each(|cache| cache.evict(self.id));
    }
}
