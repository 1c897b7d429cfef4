//! What a shader refers to outside itself: an identity, a type and the data it points at now.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{TextureType, Type, Words};

/// Clones are the same resource, and compare equal.
#[derive(Clone)]
pub struct Resource(Arc<Shared>);

struct Shared {
    kind: ResourceKind,
    contents: Mutex<Contents>,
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
}

/// What a resource points at.
#[derive(Clone)]
pub enum Contents {
    None,
    Value(Words),
    Buffer(Arc<BufferData>),
    Texture(Arc<TextureData>, Sampler),
}

/// Where a backend keeps its copy of some data, so that the copy lives exactly as long.
pub type DeviceCopy = Mutex<Option<Box<dyn Any + Send + Sync>>>;

pub struct BufferData {
    /// In elements.
    pub length: u32,
    /// The elements' [`Words`], one after another, unless the data exists on a device alone.
    pub host: Mutex<Option<Vec<u32>>>,
    pub device: DeviceCopy,
}

pub struct TextureData {
    /// Width, height, and depth or layers (six for each cube) of level 0.
    pub size: [u32; 3],
    pub levels: u32,
    pub samples: u32,
    /// Each level's texels, x fastest, unless the data exists on a device alone. A texel is the
    /// [`Words`] that a shader loads: sRGB is already decoded.
    pub host: Mutex<Option<Vec<Vec<[u32; 4]>>>>,
    pub device: DeviceCopy,
}

/// How a texture is filtered and wrapped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub magnify: Filter,
    pub minify: Filter,
    pub mipmap: Filter,
    pub wrap: [Wrap; 3],
    pub compare: Compare,
}

/// How neighbouring texels or levels are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The closest one.
    Nearest,
    /// A blend, by distance.
    #[default]
    Linear,
}

/// What lies outside 0..1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texel at the edge.
    #[default]
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, mirrored every other time.
    Mirror,
}

/// When a comparing sample gives 1: if the reference stands in this relation to the stored depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Compare {
    Never,
    Less,
    Equal,
    #[default]
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

impl Resource {
    pub fn new(kind: ResourceKind, contents: Contents) -> Self {
        Self(Arc::new(Shared { kind, contents: Mutex::new(contents) }))
    }

    pub fn kind(&self) -> ResourceKind {
        self.0.kind
    }

    pub fn contents(&self) -> MutexGuard<'_, Contents> {
        lock(&self.0.contents)
    }
}

impl ResourceKind {
    /// The type of its value or of a buffer's elements, and `Unit` for a texture.
    pub fn ty(self) -> Type {
        match self {
            Self::Uniform(ty) | Self::Buffer(ty) | Self::Workgroup(ty) | Self::Varying(ty) => ty,
            Self::Attribute { ty, .. } => ty,
            Self::Texture(_) => Type::Unit,
        }
    }
}

/// Locks data that is only ever replaced whole, and so is sound after a panic elsewhere.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl PartialEq for Resource {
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
