//! What a shader refers to outside itself: an identity, a type and the data it points at now.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{cmp, fmt};

use super::{BufferData, Edited, Sampler, TextureData, TextureType, Type, Version, Words};

/// Clones are the same resource, and compare equal.
#[derive(Clone)]
pub struct Resource(Arc<ResourceState>);

struct ResourceState {
    kind: ResourceKind,
    header: Option<Type>,
    is_uniform_buffer: bool,
    is_literal: bool,
    target: Arc<Pointee>,
}

struct Pointee {
    contents: Mutex<Contents>,
    version: AtomicU64,
    /// The textures whose texels and whose sampler it has. `version` is then theirs when it last looked.
    follows: Option<[Resource; 2]>,
}

/// The part of a resource that shader code depends on. It never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    Uniform(Type),
    /// A storage buffer: any number of elements of this type.
    Buffer(Type),
    Workgroup(Type),
    Texture(TextureType),
    /// Written by the vertex stage, where it starts as zero, and read by the fragment stage.
    Varying(Type),
    /// A vertex input with a buffer of its own.
    Attribute {
        ty: Type,
        per_instance: bool,
    },
    /// What one invocation keeps from call to call. It starts as zero. Only imported code has any, and a pass makes
    /// it a variable before anything runs or prints it.
    Private(Type),
}

/// What a resource points at.
#[derive(Clone)]
pub enum Contents {
    None,
    Value(Words),
    Buffer(Arc<BufferData>),
    Texture(Arc<TextureData>, Sampler),
}

/// Locked [`Contents`]. Changing them through it advances [`Resource::version`].
pub struct ContentsGuard<'a> {
    contents: MutexGuard<'a, Contents>,
    version: &'a AtomicU64,
}

impl Resource {
    pub fn new(kind: ResourceKind, contents: Contents) -> Self {
        Self::with_header(None, kind, contents)
    }

    /// For a buffer that may have a [header](Self::header).
    pub fn with_header(header: Option<Type>, kind: ResourceKind, contents: Contents) -> Self {
        let is_uniform_buffer = matches!((kind, &contents), (ResourceKind::Uniform(_), Contents::Buffer(_)));
        let target =
            Arc::new(Pointee { contents: Mutex::new(contents), version: AtomicU64::new(1), follows: None });
        Self(Arc::new(ResourceState { kind, header, is_uniform_buffer, is_literal: false, target }))
    }

    /// A uniform that stands for a float literal with these bits.
    #[cfg(feature = "live")]
    pub fn literal(bits: u32) -> Self {
        let mut uniform = Self::new(ResourceKind::Uniform(Type::F32), Contents::Value([bits][..].into()));
        Arc::get_mut(&mut uniform.0).into_iter().for_each(|state| state.is_literal = true);
        uniform
    }

    #[inline]
    pub fn is_literal(&self) -> bool {
        self.0.is_literal
    }

    /// The two that [`Self::sampled_like`] made it of.
    #[cfg(feature = "live")]
    pub fn followed(&self) -> Option<&[Self; 2]> {
        self.0.target.follows.as_ref()
    }

    /// Another resource that always points at what this one does.
    pub fn seen_as(&self, kind: ResourceKind) -> Self {
        Self(Arc::new(ResourceState {
            kind,
            header: None,
            is_uniform_buffer: false,
            is_literal: false,
            target: self.0.target.clone(),
        }))
    }

    /// Whether it has a clone, as a shader that names it does.
    #[cfg(feature = "wgpu")]
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// A texture that always has the texels of this one and the sampler of `other`.
    pub fn sampled_like(&self, other: &Self) -> Self {
        let (contents, follows) = (Mutex::new(Contents::None), Some([self.clone(), other.clone()]));
        let target = Arc::new(Pointee { contents, version: AtomicU64::new(0), follows });
        Self(Arc::new(ResourceState {
            kind: self.kind(),
            header: None,
            is_uniform_buffer: false,
            is_literal: false,
            target,
        }))
    }

    /// Whether both are textures that are sampled in the same way at present.
    pub fn samples_as(&self, other: &Self) -> bool {
        match [self, other].map(|texture| texture.contents().clone()) {
            [Contents::Texture(a, ours), Contents::Texture(b, theirs)] => {
                ours == theirs && a.own_sampler.is_none() && b.own_sampler.is_none()
            }
            _ => false,
        }
    }

    pub fn kind(&self) -> ResourceKind {
        self.0.kind
    }

    /// The type of what a buffer holds before its elements. Its words come before theirs.
    #[inline]
    pub fn header(&self) -> Option<Type> {
        self.0.header
    }

    /// Whether it is a uniform that points at a buffer of one element, and so has a binding of its own.
    #[inline]
    pub fn is_uniform_buffer(&self) -> bool {
        self.0.is_uniform_buffer
    }

    /// That of its kind, and of its header.
    pub fn types(&self) -> impl Iterator<Item = Type> + use<> {
        std::iter::once(self.kind().ty()).chain(self.header())
    }

    pub fn contents(&self) -> ContentsGuard<'_> {
        let Pointee { contents, version, follows } = &*self.0.target;
        let mut contents = lock(contents);
        if let Some(both) = follows
            && let latest = self.version()
            && version.swap(latest, Ordering::Relaxed) != latest
            && let [Contents::Texture(data, _), Contents::Texture(other, sampler)] =
                both.each_ref().map(|texture| texture.contents().clone())
        {
            *contents = Contents::Texture(data.sampled_by(other.own_sampler.clone()), sampler);
        }
        ContentsGuard { contents, version }
    }

    /// Points it at what `other` points at now.
    pub fn point_at(&self, other: &Self) {
        self.with_both(other, |ours, theirs| **ours = theirs.clone());
    }

    pub fn swap(&self, other: &Self) {
        self.with_both(other, |ours, theirs| std::mem::swap(&mut **ours, theirs));
    }

    /// Changes two resources in one step, unless they are one.
    fn with_both(&self, other: &Self, change: fn(&mut ContentsGuard<'_>, &mut ContentsGuard<'_>)) {
        // All threads lock them in the same order, so none waits for another in a circle.
        let (mut ours, mut theirs);
        match Arc::as_ptr(&self.0.target).cmp(&Arc::as_ptr(&other.0.target)) {
            cmp::Ordering::Less => (ours, theirs) = (self.contents(), other.contents()),
            cmp::Ordering::Greater => (theirs, ours) = (other.contents(), self.contents()),
            cmp::Ordering::Equal => return,
        }
        change(&mut ours, &mut theirs);
    }

    /// Never zero, and higher after each change of the contents, so that a draw can see without a
    /// lock that it has them already. Read it before the contents.
    #[inline]
    pub fn version(&self) -> u64 {
        self.0.target.edits()
    }

    /// Tells it from all other resources that are alive.
    #[cfg(feature = "viewer")]
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// That number, together with whose it is.
    pub fn value_version(&self) -> Version {
        Version::new(&self.0.target, self.version())
    }
}

impl Edited for Pointee {
    #[inline]
    fn edits(&self) -> u64 {
        match &self.follows {
            None => self.version.load(Ordering::Relaxed),
            Some([texels, sampler]) => texels.version() + sampler.version(),
        }
    }
}

impl Deref for ContentsGuard<'_> {
    type Target = Contents;

    #[inline]
    fn deref(&self) -> &Contents {
        &self.contents
    }
}

impl DerefMut for ContentsGuard<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Contents {
        // The lock keeps other writers out.
        self.version.store(self.version.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
        &mut self.contents
    }
}

impl ResourceKind {
    /// The type of its value or of a buffer's elements, and `Unit` for a texture.
    pub fn ty(self) -> Type {
        match self {
            Self::Uniform(ty) | Self::Buffer(ty) | Self::Workgroup(ty) | Self::Varying(ty) => ty,
            Self::Attribute { ty, .. } | Self::Private(ty) => ty,
            Self::Texture(_) => Type::Unit,
        }
    }
}

/// Locks data that is only ever replaced whole, and so is sound after a panic elsewhere.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl PartialEq for Resource {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Resource {}

impl Hash for Resource {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
