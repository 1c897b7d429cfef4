//! The uniform buffers that hold lamps for all draws of a pass.
//!
//! A recorded pass keeps the lights that it was recorded with, however late it is submitted. So a buffer is
//! written again only once every pass that reads it has run or has been dropped.

use std::sync::Arc;

use crate::material::shading::lights::inputs::{LENSES_IN_BUFFER, Lamp, MAX_LIGHTS, ShadowLens};
use crate::{Buffer, Gpu, RenderRecorder, Result, UniformBuffer};

/// More than frames in flight take.
const MOST_IDLE: usize = 8;

#[derive(Clone)]
pub(super) struct LampBuffers {
    pub lamps: UniformBuffer<[Lamp; MAX_LIGHTS]>,
    pub lenses: [UniformBuffer<[ShadowLens; LENSES_IN_BUFFER]>; 2],
}

#[derive(Default)]
pub(super) struct LampPool(Vec<PooledLamps>);

struct PooledLamps {
    raw: wgpu::Buffer,
    handles: LampBuffers,
    /// The bytes of the lamps and of the lenses.
    held: [Vec<u8>; 2],
    /// Each pass that has yet to run has a clone.
    lease: Arc<()>,
}

impl LampPool {
    /// Buffers that will hold these when the pass of `recorder` runs.
    pub fn lend(
        &mut self,
        gpu: &Gpu,
        recorder: &mut RenderRecorder<'_, '_>,
        lamps: &[Lamp],
        lenses: &[ShadowLens],
    ) -> Result<LampBuffers> {
        // Both types lie in a uniform as they do in storage.
        let bytes = [Buffer::new(lamps).bytes()?, Buffer::new(lenses).bytes()?];
        let same = self.0.iter().position(|buffer| buffer.held == bytes);
        let mut buffer = match same.or_else(|| self.0.iter().position(PooledLamps::is_idle)) {
            Some(found) => self.0.remove(found),
            None => PooledLamps::new(gpu)?,
        };
        if buffer.held != bytes {
            for (offset, part) in [0, lenses_offset()].into_iter().zip(&bytes) {
                gpu.checked(|_| gpu.queue().write_buffer(&buffer.raw, offset, part))?;
            }
            buffer.held = bytes;
        }
        let (handles, lease) = (buffer.handles.clone(), buffer.lease.clone());
        recorder.pass().on_submitted_work_done(move || drop(lease));
        let mut idle = 0;
        self.0.retain(|other| {
            idle += usize::from(other.is_idle());
            idle <= MOST_IDLE || !other.is_idle()
        });
        self.0.push(buffer);
        Ok(handles)
    }
}

fn lenses_offset() -> u64 {
    MAX_LIGHTS as u64 * Buffer::<Lamp>::stride() as u64
}

impl PooledLamps {
    fn new(gpu: &Gpu) -> Result<Self> {
        let lenses_size = LENSES_IN_BUFFER as u64 * Buffer::<ShadowLens>::stride() as u64;
        let [middle, size] = [1, 2].map(|buffers| lenses_offset() + buffers * lenses_size);
        let raw = gpu.create_filled_buffer(size, wgpu::BufferUsages::UNIFORM, || vec![0; size as usize])?;
        let handles = LampBuffers {
            lamps: UniformBuffer::from_wgpu(gpu, raw.slice(..lenses_offset()))?,
            lenses: [
                UniformBuffer::from_wgpu(gpu, raw.slice(lenses_offset()..middle))?,
                UniformBuffer::from_wgpu(gpu, raw.slice(middle..))?,
            ],
        };
        Ok(Self { raw, handles, held: Default::default(), lease: Arc::default() })
    }

    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.lease) == 1
    }
}
