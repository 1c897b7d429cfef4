//! What the resources of a shader point at during one run.

use std::sync::Arc;

use smallvec::SmallVec;

use super::RunSettings;
use super::code::{Bytecode, UsedResource};
use crate::graph::*;
use crate::{Error, ErrorKind, Result};

/// By position in [`Bytecode::resources`].
pub type Bindings = SmallVec<[BoundMemory; 4]>;

/// Code that writes no buffer or texture reads snapshots of them, so that its threads share no lock.
/// Code that does locks the data for each instruction, so that atomics hold between runs too.
#[derive(Clone)]
pub enum BoundMemory {
    /// Goes into registers.
    Value(Words),
    Workgroup(Vec<u32>),
    Buffer(Arc<BufferData>, Option<Arc<Vec<u32>>>),
    Texture(BoundTexture),
}

#[derive(Clone)]
pub struct BoundTexture {
    pub data: Arc<TextureData>,
    pub sampler: Sampler,
    snapshot: Option<Arc<Vec<Texels>>>,
}

pub fn bind(code: &Bytecode, settings: &RunSettings) -> Result<Bindings> {
    let size = settings.subgroup_size;
    if !size.is_power_of_two() || !(4..=LARGEST_SUBGROUP).contains(&size) {
        let message =
            format!("`Cpu::subgroup_size` takes a power of two from 4 to {LARGEST_SUBGROUP}, not {size}");
        return Err(Error::new(ErrorKind::Usage, message));
    }
    let snapshots = !code.writes_data();
    let bind = |UsedResource { used, only_sampled, .. }: &UsedResource| {
        let given = settings.given.iter().rfind(|(resource, _)| *resource == used.resource);
        let missing = |problem: &str| Error::new(ErrorKind::Eval, format!("{used} {problem}")).at(used.at);
        Ok(match (used.resource.kind(), &*used.resource.contents(), given) {
            (.., Some((_, words))) => BoundMemory::Value(words.clone()),
            (ResourceKind::Varying(ty), ..) if used.written => {
                BoundMemory::Value(Words::from_elem(0, ty.words()))
            }
            (ResourceKind::Varying(_), ..) => {
                Err(missing("has no value on the CPU: give it one with `Cpu::varying`"))?
            }
            (ResourceKind::Attribute { .. }, ..) => {
                Err(missing("has no value on the CPU: give it one with `Cpu::attribute`"))?
            }
            (ResourceKind::Workgroup(ty), ..) => BoundMemory::Workgroup(vec![0; ty.words()]),
            (_, Contents::None, _) => Err(missing("points at nothing"))?,
            (_, Contents::Value(words), _) => BoundMemory::Value(words.clone()),
            (ResourceKind::Uniform(_), Contents::Buffer(data), _) => {
                BoundMemory::Value(data.copies.host().ok_or_else(|| missing("is on a GPU alone"))?[..].into())
            }
            (_, Contents::Buffer(data), _) if data.length == 0 && data.copies.lock().external.is_some() => {
                Err(missing("is the engine's own, and the CPU does not have it"))?
            }
            (_, Contents::Texture(data, _), _) if data.levels == 0 => {
                Err(missing("is the engine's own, and the CPU does not have it"))?
            }
            (_, Contents::Texture(data, _), _) if data.own_sampler.is_some() => {
                Err(missing("has the app's own sampler, whose settings the CPU cannot know"))?
            }
            (_, Contents::Buffer(data), _) => {
                BoundMemory::Buffer(data.clone(), snapshots.then(|| data.copies.host()).flatten())
            }
            (kind, Contents::Texture(data, sampler), _) => {
                let filtered = match kind {
                    ResourceKind::Texture(ty) if *only_sampled => {
                        data.for_filters(ty.dimension, *sampler, false)
                    }
                    _ => None,
                };
                let snapshot = filtered.as_ref().or(snapshots.then_some(&data.copies)).and_then(Copies::host);
                BoundMemory::Texture(BoundTexture { data: data.clone(), sampler: *sampler, snapshot })
            }
        })
    };
    code.resources.iter().map(bind).collect()
}

/// Reading and writing give `None` if the data is on a device alone.
impl BoundMemory {
    pub fn read<R>(&self, read: impl FnOnce(&[u32]) -> R) -> Option<R> {
        match self {
            Self::Workgroup(words) => Some(read(words)),
            Self::Buffer(_, Some(snapshot)) => Some(read(snapshot)),
            Self::Buffer(data, None) => data.copies.lock().host.as_deref().map(|words| read(words)),
            Self::Value(_) | Self::Texture(_) => None,
        }
    }

    pub fn write<R>(&mut self, write: impl FnOnce(&mut [u32]) -> R) -> Option<R> {
        match self {
            Self::Workgroup(words) => Some(write(words)),
            Self::Buffer(data, _) => data.copies.edit(|words| write(words)),
            Self::Value(_) | Self::Texture(_) => None,
        }
    }

    pub fn has_data_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Buffer(ours, _), Self::Buffer(theirs, _)) => Arc::ptr_eq(ours, theirs),
            (Self::Texture(ours), Self::Texture(theirs)) => Arc::ptr_eq(&ours.data, &theirs.data),
            _ => false,
        }
    }

    pub fn texture(&self) -> Option<&BoundTexture> {
        if let Self::Texture(texture) = self { Some(texture) } else { None }
    }
}

impl BoundTexture {
    pub fn read<R>(&self, read: impl FnOnce(&[Texels]) -> R) -> Option<R> {
        match &self.snapshot {
            Some(levels) => Some(read(levels)),
            None => self.data.copies.lock().host.as_deref().map(|levels| read(levels)),
        }
    }
}
