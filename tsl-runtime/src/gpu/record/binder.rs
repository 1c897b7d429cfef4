//! Gives each draw or dispatch the uniforms, buffers and textures that its handles hold just then.
//!
//! It remembers the version of each handle that it has bound, and the copy of its data, so that an
//! unchanged one costs two loads and no lock.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;
use wgpu::BindingType;

use super::scope::{Role, Scope, Use};
use crate::error::is_users;
use crate::gpu::Gpu;
use crate::gpu::failure::usage;
use crate::gpu::pipeline::{BindingSlot, Bound, Group, Linked};
use crate::gpu::uniforms::{Lease, Writer};
use crate::graph::{Contents, Resource, ResourceKind, ResourceUse, Words};
use crate::lang::Value;
use crate::wgsl::Access;
use crate::{Error, Result};

/// No handle has this version.
pub(super) const STALE: u64 = 0;
/// In place of a uniform's version, while the block holds a value given to the draw.
const OVERRIDDEN: u64 = u64::MAX;

pub struct Binder {
    pub(super) gpu: Gpu,
    pub(super) scope: Scope,
    /// Whether the scope is one dispatch, not a whole pass.
    is_compute: bool,
    pub(super) blends_by_alpha: bool,
    linked: Option<Arc<Linked>>,
    block: Vec<u8>,
    /// For each member of the block, the version that it holds.
    members: Vec<u64>,
    block_is_bound: bool,
    slots: Vec<SlotState>,
    words: Words,
    writer: Writer,
}

#[derive(Clone, Default)]
struct SlotState {
    substitute: Option<Resource>,
    /// What the pass has, and the version of the handle that it came from.
    bound: Option<(Bound, u64)>,
}

impl Binder {
    pub(super) fn new(gpu: &Gpu, is_compute: bool) -> Self {
        Self {
            gpu: gpu.clone(),
            scope: Scope::default(),
            is_compute,
            blends_by_alpha: false,
            linked: None,
            block: Vec::new(),
            members: Vec::new(),
            block_is_bound: false,
            slots: Vec::new(),
            words: Words::new(),
            writer: Writer::default(),
        }
    }

    /// Drops all overrides if `linked` is the current program, and says whether it is.
    #[inline]
    pub(super) fn resume(&mut self, linked: &Arc<Linked>) -> bool {
        if !self.linked.as_ref().is_some_and(|current| Arc::ptr_eq(current, linked)) {
            return false;
        }
        self.members
            .iter_mut()
            .filter(|version| **version == OVERRIDDEN)
            .for_each(|version| *version = STALE);
        self.slots
            .iter_mut()
            .filter(|slot| slot.substitute.is_some())
            .for_each(|slot| *slot = SlotState::default());
        true
    }

    /// Makes `linked` the current program, unless it cannot run here.
    pub(super) fn start(&mut self, linked: &Arc<Linked>, screen_size: Option<[u32; 2]>) -> Result<()> {
        self.linked = None;
        if linked.gpu.0.device != self.gpu.0.device {
            return Err(usage("the pipeline is from another device"));
        }
        let (block, group) = (linked.module.uniforms.as_ref(), linked.module.group.as_ref());
        reset(&mut self.block, block.map(|block| block.size));
        reset(&mut self.members, block.map(|block| block.members.len()));
        reset(&mut self.slots, group.map(|group| group.slots.len()));
        if let Some(offset) = block.and_then(|block| block.screen_size) {
            let size = screen_size.ok_or_else(|| {
                usage("the shader needs the target's size, which this view does not tell: make it with `Gpu::create_view`, or give `record_render` a size")
            })?;
            self.block[offset..][..8]
                .copy_from_slice(bytemuck::cast_slice(&size.map(|pixels| pixels as f32)));
        }
        if self.is_compute {
            self.scope.clear();
        }
        (self.linked, self.block_is_bound) = (Some(linked.clone()), false);
        Ok(())
    }

    /// Makes `twin` the current program, and keeps all overrides. It differs in a last uniform alone.
    pub(super) fn continue_with(&mut self, twin: &Arc<Linked>) {
        let block = twin.module.uniforms.as_ref();
        self.block.resize(block.map_or(0, |block| block.size), 0);
        self.members.resize(block.map_or(0, |block| block.members.len()), STALE);
        self.slots.iter_mut().for_each(|slot| slot.bound = None);
        (self.linked, self.block_is_bound) = (Some(twin.clone()), false);
    }

    /// Assumes nothing more about what the pass has bound.
    pub(super) fn forget(&mut self) {
        self.linked = None;
    }

    #[inline]
    pub(super) fn override_uniform(&mut self, uniform: &Resource, value: &impl Value) {
        self.words.clear();
        value.write(&mut self.words);
        let Some(linked) = &self.linked else { return };
        let members = linked.module.uniforms.as_ref().map_or(&[][..], |block| &block.members);
        if let Some(index) =
            members.iter().position(|member| linked.handles[member.handle].resource == *uniform)
        {
            members[index].layout.write(&self.words, &mut self.block[members[index].offset..]);
            (self.members[index], self.block_is_bound) = (OVERRIDDEN, false);
        }
    }

    pub(super) fn substitute(&mut self, handle: &Resource, substitute: &Resource) {
        let Some(linked) = &self.linked else { return };
        let slots = linked.module.group.as_ref().map_or(&[][..], |group| &group.slots);
        if let Some(index) = slots.iter().position(|slot| linked.handles[slot.handle].resource == *handle)
            && self.slots[index].substitute.as_ref() != Some(substitute)
        {
            self.slots[index] = SlotState { substitute: Some(substitute.clone()), bound: None };
        }
    }

    /// Sets the bind groups that have changed. `linked` is the current program.
    #[inline]
    pub(super) fn bind(
        &mut self,
        linked: &Linked,
        mut set: impl FnMut(u32, &wgpu::BindGroup, &[u32]),
    ) -> Result<()> {
        if let Some(group) = &linked.module.group {
            let is_current = |(slot, state): (&BindingSlot, &SlotState)| {
                let resource = state.substitute.as_ref().unwrap_or(&linked.handles[slot.handle].resource);
                matches!(&state.bound, Some((bound, version)) if *version == resource.version() && !bound.is_outdated())
            };
            if !group.slots.iter().zip(&self.slots).all(is_current) {
                set(group.index, &self.regroup(linked, group)?, &[]);
            }
        }
        let Some(block) = &linked.module.uniforms else { return Ok(()) };
        for (member, held) in block.members.iter().zip(&mut self.members) {
            let uniform = &linked.handles[member.handle].resource;
            let version = uniform.version();
            if *held != OVERRIDDEN
                && *held != version
                && let Contents::Value(words) = &*uniform.contents()
            {
                member.layout.write(words, &mut self.block[member.offset..]);
                (*held, self.block_is_bound) = (version, false);
            }
        }
        if !self.block_is_bound {
            let (group, offset) = self.writer.push(&self.gpu, &block.class, &self.block)?;
            set(block.group, group, &[offset]);
            self.block_is_bound = true;
        }
        Ok(())
    }

    fn regroup(&mut self, linked: &Linked, group: &Group) -> Result<wgpu::BindGroup> {
        // Should this fail, the next attempt must not take the earlier group for current.
        self.slots.iter_mut().for_each(|state| state.bound = None);
        if self.is_compute {
            self.scope.clear();
        }
        let mut bound = SmallVec::<[Bound; 8]>::new();
        let mut uses = SmallVec::<[(Use, u64); 8]>::new();
        for (slot, state) in group.slots.iter().zip(&self.slots) {
            let handle = &linked.handles[slot.handle];
            let resource = state.substitute.as_ref().unwrap_or(&handle.resource);
            let version = resource.version();
            let mut resolve = || {
                let new = slot.resolve(&self.gpu, resource, self.blends_by_alpha)?;
                let used = use_of(&new, slot.access, slot.ty);
                self.scope.check(used)?;
                uses.iter().try_for_each(|&(earlier, _)| used.check_against(earlier))?;
                if slot.access != Access::Read
                    && bound.iter().any(|earlier| earlier.member().id == new.member().id)
                {
                    return Err(usage("the shader also writes it through another handle"));
                }
                uses.push((used, version));
                bound.push(new);
                Ok(())
            };
            resolve().map_err(|error: Error| error.about(InMessage(handle)))?;
        }
        let bind_group = group.with(&self.gpu, &bound)?;
        for ((state, bound), (used, version)) in self.slots.iter_mut().zip(bound).zip(uses) {
            self.scope.insert(used);
            state.bound = Some((bound, version));
        }
        Ok(bind_group)
    }

    /// Sends the uniforms on their way, and gives what the pass must hold until it has run.
    pub(super) fn finish(&mut self) -> Option<impl FnOnce() + Send + 'static> {
        let leases: Vec<Lease> = self.writer.finish(&self.gpu);
        (!leases.is_empty()).then_some(move || drop(leases))
    }
}

fn reset<T: Clone + Default>(items: &mut Vec<T>, length: Option<usize>) {
    items.clear();
    items.resize(length.unwrap_or(0), T::default());
}

fn use_of(bound: &Bound, access: Access, ty: BindingType) -> Use {
    let is_storage = access != Access::Read || matches!(ty, BindingType::StorageTexture { .. });
    let role = if is_storage { Role::Storage(access) } else { Role::Read };
    match bound {
        Bound::Buffer(copy) => Use { role, ..Use::read(copy.raw.object) },
        Bound::Texture(copy, _) => {
            let region = if is_storage { copy.raw.written_region() } else { copy.raw.sampled_region() };
            Use { object: copy.raw.object, region, role }
        }
    }
}

/// A handle as messages name it.
struct InMessage<'a>(&'a ResourceUse);

impl fmt::Display for InMessage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ResourceUse { resource, name, at, .. } = self.0;
        let kind = if let ResourceKind::Texture(_) = resource.kind() { "texture" } else { "buffer" };
        match (name.is_empty(), is_users(at)) {
            (true, true) => write!(f, "the {kind} used at {at}"),
            (true, false) => write!(f, "the {kind}"),
            (false, true) => write!(f, "{kind} `{name}`, used at {at}"),
            (false, false) => write!(f, "{kind} `{name}`"),
        }
    }
}
