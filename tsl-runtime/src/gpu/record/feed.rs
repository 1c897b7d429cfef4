//! The buffers that feed a draw without being bound: vertices, indices and indirect arguments.

use wgpu::BufferUsages;

use super::binder::STALE;
use super::scope::{Scope, Use};
use crate::Result;
use crate::gpu::Gpu;
use crate::gpu::failure::usage;
use crate::gpu::resource::{DeviceBuffer, Intent};
use crate::graph::{Resource, Type};
use crate::lang::Buffer;

/// A `&Buffer<T>`, or the app's own `&wgpu::Buffer` or `wgpu::BufferSlice`.
#[derive(Clone, Copy, Debug)]
pub struct BufferSource<'a>(Source<&'a Resource, wgpu::BufferSlice<'a>>);

#[derive(Clone, Copy, Debug)]
enum Source<H, O> {
    Handle(H),
    Own(O),
}

impl<'a, T> From<&'a Buffer<T>> for BufferSource<'a> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Self::handle(&buffer.resource)
    }
}

impl<'a> From<wgpu::BufferSlice<'a>> for BufferSource<'a> {
    fn from(slice: wgpu::BufferSlice<'a>) -> Self {
        Self(Source::Own(slice))
    }
}

impl<'a> From<&'a wgpu::Buffer> for BufferSource<'a> {
    fn from(buffer: &'a wgpu::Buffer) -> Self {
        buffer.slice(..).into()
    }
}

impl<'a> BufferSource<'a> {
    pub(super) fn handle(resource: &'a Resource) -> Self {
        Self(Source::Handle(resource))
    }

    /// The buffer and the offset in it of `words` indirect arguments that start at byte `offset`.
    pub(super) fn arguments(
        self,
        gpu: &Gpu,
        scope: &Scope,
        offset: u64,
        words: u64,
    ) -> Result<(DeviceBuffer, u64)> {
        let locate = || {
            let buffer = match self.0 {
                Source::Handle(resource) => gpu.buffer(resource, Intent::Read)?.raw.clone(),
                Source::Own(slice) => DeviceBuffer::new(slice),
            };
            buffer.check(BufferUsages::INDIRECT, 4)?;
            let (needed, size) = (4 * words, buffer.size());
            if !offset.is_multiple_of(4) {
                return Err(usage(format!("the offset {offset} is not a multiple of 4")));
            } else if offset.saturating_add(needed) > size {
                return Err(usage(format!(
                    "it has {size} bytes, too few for {needed} from byte {offset} on"
                )));
            }
            scope.check(Use::read(buffer.object))?;
            let start = buffer.range.start + offset;
            Ok((buffer, start))
        };
        locate().map_err(|error| error.about("the indirect buffer"))
    }
}

/// A vertex buffer slot of a pass, or its index buffer.
#[derive(Default)]
pub(super) struct Feed {
    source: Option<Source<Resource, DeviceBuffer>>,
    /// Whether the current draw has named its source.
    pub is_given: bool,
    /// The version of the source that the pass has.
    pub version: u64,
    /// How many elements that holds.
    pub count: u64,
}

/// The app's own buffers never change.
const CONSTANT: u64 = 1;

impl Feed {
    #[inline]
    pub fn point_at(&mut self, source: BufferSource<'_>) {
        self.source = Some(match (source.0, &self.source) {
            (Source::Handle(new), Some(Source::Handle(old))) if new == old => return,
            (Source::Own(new), Some(Source::Own(old))) if old.is(new) => return,
            (Source::Handle(new), _) => Source::Handle(new.clone()),
            (Source::Own(new), _) => Source::Own(DeviceBuffer::new(new)),
        });
        self.version = STALE;
    }

    pub fn is_own(&self) -> bool {
        matches!(self.source, Some(Source::Own(_)))
    }

    #[inline]
    pub fn is_current(&self) -> bool {
        match &self.source {
            Some(Source::Handle(resource)) => resource.version() == self.version,
            _ => self.version == CONSTANT,
        }
    }

    /// Checks the source, and has `set` give it to the pass and count its elements.
    pub fn refresh(
        &mut self,
        gpu: &Gpu,
        scope: &mut Scope,
        (element, needs, alignment): (Type, BufferUsages, u32),
        set: impl FnOnce(&DeviceBuffer) -> u64,
    ) -> Result<()> {
        let copy;
        let (version, buffer) = match &self.source {
            Some(Source::Handle(resource)) if resource.kind().ty() != element => {
                return Err(usage(format!(
                    "the shader takes `{element}`, but it holds `{}`",
                    resource.kind().ty()
                )));
            }
            Some(Source::Handle(resource)) => {
                let version = resource.version();
                copy = gpu.buffer(resource, Intent::Read)?;
                (version, &copy.raw)
            }
            Some(Source::Own(buffer)) => (CONSTANT, buffer),
            None => return Err(usage("the draw has none")),
        };
        buffer.check(needs, alignment)?;
        scope.check(Use::read(buffer.object))?;
        scope.insert(Use::read(buffer.object));
        (self.version, self.count) = (version, set(buffer));
        Ok(())
    }

    /// Drops a source that an earlier draw named.
    pub fn clear(&mut self) {
        (self.source, self.version) = (None, STALE);
    }
}
