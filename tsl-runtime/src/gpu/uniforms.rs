//! Memory for the uniforms of each draw.
//!
//! Every draw whose uniforms differ gets bytes of its own in a large buffer, and binds them at a
//! dynamic offset. `write_buffer` takes effect at the next submit, whichever that is, so those bytes
//! must not be given out again until the draw itself has run. The app may submit late, out of order
//! or never. So each pass holds a [`Lease`] in a callback that wgpu drops once the pass has run or
//! has been abandoned, and a buffer starts afresh only when it has no leases.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Gpu, LABEL};
use crate::Result;
use crate::graph::lock;

const CHUNK_BYTES: u32 = 1 << 20;
/// An idle chunk is dropped once so many requests have passed it over.
const IDLE_TURNS: u64 = 4096;

pub(super) type Lease = Arc<()>;

/// The layout of uniform blocks up to some size. They share it, and so their bind groups.
#[derive(Clone)]
pub(super) struct Class {
    size: u32,
    pub layout: wgpu::BindGroupLayout,
}

#[derive(Default)]
pub(super) struct Pool(Mutex<Chunks>);

#[derive(Default)]
struct Chunks {
    /// Those that no recorder has now, the latest to come back last.
    spare: Vec<Chunk>,
    turn: u64,
    classes: FxHashMap<u32, Class>,
}

struct Chunk {
    buffer: wgpu::Buffer,
    /// By the size of their class.
    groups: SmallVec<[(u32, wgpu::BindGroup); 2]>,
    staged: Vec<u8>,
    /// `staged[sent..used]` has yet to go to the queue.
    sent: usize,
    used: usize,
    lease: Lease,
    last_turn: u64,
}

/// One recorder's way into the pool.
#[derive(Default)]
pub(super) struct Writer {
    chunk: Option<Chunk>,
    leases: Vec<Lease>,
}

impl Pool {
    pub fn class(&self, gpu: &Gpu, block_size: u32) -> Class {
        let limit = u32::try_from(gpu.0.limits.max_uniform_buffer_binding_size).unwrap_or(u32::MAX);
        let size = block_size.max(256).checked_next_power_of_two().unwrap_or(limit).min(limit);
        let create = || {
            let ty = wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: true,
                min_binding_size: wgpu::BufferSize::new(size.into()),
            };
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE;
            let entries = &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }];
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: LABEL, entries };
            Class { size, layout: gpu.0.device.create_bind_group_layout(&descriptor) }
        };
        lock(&self.0).classes.entry(size).or_insert_with(create).clone()
    }

    pub fn bytes(&self) -> u64 {
        lock(&self.0).spare.iter().map(|chunk| chunk.buffer.size()).sum()
    }

    pub fn trim(&self) {
        lock(&self.0).spare.retain(|chunk| !chunk.is_idle());
    }

    fn take(&self, gpu: &Gpu, class: &Class) -> Result<Chunk> {
        let mut chunks = lock(&self.0);
        chunks.turn += 1;
        let turn = chunks.turn;
        // Frames that overlap take turns with two chunks, however little they use.
        if chunks.spare.len() > 2
            && chunks.spare[0].is_idle()
            && turn - chunks.spare[0].last_turn > IDLE_TURNS
        {
            chunks.spare.remove(0);
        }
        for position in (0..chunks.spare.len()).rev() {
            let chunk = &mut chunks.spare[position];
            if chunk.is_idle() {
                (chunk.sent, chunk.used) = (0, 0);
            }
            if chunk.fits(class) {
                return Ok(Chunk { last_turn: turn, ..chunks.spare.remove(position) });
            }
        }
        drop(chunks);
        let size =
            CHUNK_BYTES.min(gpu.0.limits.max_buffer_size.try_into().unwrap_or(u32::MAX)).max(class.size);
        let staged = vec![0; size as usize];
        Ok(Chunk {
            buffer: gpu.create_filled_buffer(size.into(), wgpu::BufferUsages::UNIFORM, || &staged)?,
            groups: SmallVec::new(),
            staged,
            sent: 0,
            used: 0,
            lease: Lease::default(),
            last_turn: turn,
        })
    }
}

impl Chunk {
    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.lease) == 1
    }

    fn fits(&self, class: &Class) -> bool {
        self.used + class.size as usize <= self.staged.len()
    }

    #[cold]
    fn add_group(&mut self, gpu: &Gpu, class: &Class) -> Result<usize> {
        let size = wgpu::BufferSize::new(class.size.into());
        let resource =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset: 0, size });
        let group = gpu.create_bind_group(&class.layout, &[wgpu::BindGroupEntry { binding: 0, resource }])?;
        self.groups.push((class.size, group));
        Ok(self.groups.len() - 1)
    }
}

impl Writer {
    /// Stages a copy of `block`, and gives the bind group and the offset at which it will be.
    #[inline]
    pub fn push(&mut self, gpu: &Gpu, class: &Class, block: &[u8]) -> Result<(&wgpu::BindGroup, u32)> {
        if self.chunk.as_ref().is_some_and(|chunk| !chunk.fits(class)) {
            self.send(gpu);
        }
        let chunk = match &mut self.chunk {
            Some(chunk) => chunk,
            none => none.insert(gpu.0.uniforms.take(gpu, class)?),
        };
        let group = match chunk.groups.iter().position(|(size, _)| *size == class.size) {
            Some(group) => group,
            None => chunk.add_group(gpu, class)?,
        };
        let offset = chunk.used;
        chunk.staged[offset..][..block.len()].copy_from_slice(block);
        let mask = gpu.0.limits.min_uniform_buffer_offset_alignment as usize - 1;
        chunk.used = ((offset + block.len() + mask) & !mask).min(chunk.staged.len());
        Ok((&chunk.groups[group].1, offset as u32))
    }

    fn send(&mut self, gpu: &Gpu) {
        let Some(mut chunk) = self.chunk.take() else { return };
        gpu.0.queue.write_buffer(&chunk.buffer, chunk.sent as u64, &chunk.staged[chunk.sent..chunk.used]);
        chunk.sent = chunk.used;
        self.leases.push(chunk.lease.clone());
        lock(&gpu.0.uniforms.0).spare.push(chunk);
    }

    /// Hands what is staged to the queue, and gives the leases that the pass must hold.
    pub fn finish(&mut self, gpu: &Gpu) -> Vec<Lease> {
        self.send(gpu);
        std::mem::take(&mut self.leases)
    }
}
