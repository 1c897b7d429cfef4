//! Calls a shader on each item of a slice.

use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, UVec3};

use crate::Result;
use crate::gpu::Gpu;
use crate::gpu::failure::within;
use crate::gpu::readback::Readback;
use crate::gpu::resource::Intent;
use crate::graph::*;
use crate::lang::{Uniform, Value, words_of_all};
use crate::shader::{Shader, Signature, Staged};
use crate::wgsl::{Layout, Memory};

const WORKGROUP_SIZE: u32 = 64;

impl Gpu {
    /// Calls `shader` on each of `inputs`, in a compute pass, and waits for the results.
    ///
    /// Several parameters travel as a tuple. There may be any number of inputs.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # let gpu = Gpu::headless()?;
    /// assert_eq!(gpu.map(&shader!(|a: u32, b: u32| a * b), &[(2, 3), (4, 5)])?, [6, 20]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[track_caller]
    pub fn map<F: Signature>(&self, shader: &Shader<F>, inputs: &[F::Input]) -> Result<Vec<F::Output>> {
        self.read_back(&|| self.start_map(&shader.function()?, inputs))
    }

    /// [`map`](Self::map) without blocking. It uses what the handles hold at this call.
    ///
    /// ```no_run
    /// # use tsl_runtime::prelude::*;
    /// # async fn in_a_browser() -> tsl_runtime::Result<()> {
    /// let gpu = Gpu::headless_async().await?;
    /// let squares = gpu.map_async(&shader!(|x: u32| x * x), &[1, 2, 3]).await?;
    /// # Ok::<(), tsl_runtime::Error>(()) }
    /// ```
    #[track_caller]
    pub fn map_async<F: Signature>(
        &self,
        shader: &Shader<F>,
        inputs: &[F::Input],
    ) -> impl Future<Output = Result<Vec<F::Output>>> + use<F> {
        self.read_back_async(&|| self.start_map(&shader.function()?, inputs))
    }

    fn start_map<I: Value, O: Value>(
        &self,
        function: &Arc<Function>,
        inputs: &[I],
    ) -> Result<Readback<Vec<O>>> {
        let fill = |batch: Range<usize>| words_of_all(&inputs[batch]);
        let parts = self.run_batches(function, I::TYPE, inputs.len(), &fill)?;
        Ok(Readback::values(parts, Layout::new(O::TYPE, Memory::Storage), inputs.len()))
    }

    /// Runs `function` on as many items at a time as a dispatch and a binding take.
    fn run_batches(
        &self,
        function: &Arc<Function>,
        input: Type,
        count: usize,
        fill: &dyn Fn(Range<usize>) -> Vec<u32>,
    ) -> Result<Vec<wgpu::Buffer>> {
        let batch = MapHandles::new(input, function.result);
        let entry =
            Entry::Compute { function: batch.each_item(function), workgroup_size: [WORKGROUP_SIZE, 1, 1] };
        let pipeline = self.staged_compute_pipeline(&Staged::around(function, entry))?;

        let limits = &self.0.limits;
        let [input_stride, output_stride] = [input, function.result].map(|ty| Memory::Storage.stride(ty));
        let stride = u64::from(input_stride.max(output_stride).max(1));
        within(
            "one item's size in bytes",
            stride,
            "max_storage_buffer_binding_size",
            limits.max_storage_buffer_binding_size,
        )?;
        let most = self
            .items_per_part(stride)
            .min(limits.max_storage_buffer_binding_size / stride)
            .min(u64::from(limits.max_compute_workgroups_per_dimension) * u64::from(WORKGROUP_SIZE))
            as usize;

        // A shader that asks where it is gets the answers of one dispatch over all items.
        let is_placed = count > most && function.inputs.iter().next().is_some();
        let groups =
            |items: usize| u32::try_from(items.div_ceil(WORKGROUP_SIZE as usize)).unwrap_or(u32::MAX);

        let mut parts = Vec::new();
        for start in (0..count).step_by(most) {
            let length = most.min(count - start);
            let first = if is_placed { start as u32 } else { 0 };
            batch.items.set(UVec2::new(first, length as u32));
            set_words(&batch.inputs, length, fill(start..start + length));
            set_words(&batch.outputs, length, vec![0; length * function.result.words()]);
            self.submit(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                let mut recorder = self.record_compute(&mut pass);
                let mut dispatch = recorder.pipeline(&pipeline);
                if is_placed {
                    let part = [first / WORKGROUP_SIZE..groups(start + length), 0..1, 0..1];
                    dispatch.dispatch_part(part, UVec3::new(groups(count), 1, 1))?;
                } else {
                    dispatch.dispatch_workgroups(groups(length), 1, 1)?;
                }
                drop(recorder);
                drop(pass);
                if output_stride > 0 {
                    parts.extend(self.stage_buffer(
                        encoder,
                        &self.buffer(&batch.outputs, Intent::Read)?.raw,
                        output_stride,
                    )?);
                }
                Ok(())
            })?;
        }
        Ok(parts)
    }
}

/// The handles of the shader that runs one batch.
struct MapHandles {
    inputs: Resource,
    outputs: Resource,
    /// The invocation that takes the first item, and the number of items.
    items: Uniform<UVec2>,
}

impl MapHandles {
    fn new(input: Type, output: Type) -> Self {
        let [inputs, outputs] =
            [input, output].map(|ty| Resource::new(ResourceKind::Buffer(ty), Contents::None));
        Self { inputs, outputs, items: Uniform::default() }
    }

    /// `let i = id - first; if i < count { outputs[i] = function(inputs[i]) }`
    fn each_item(&self, function: &Arc<Function>) -> Arc<Function> {
        let mut code = Builder::new("each_item", function.at);
        let id = code.input(Input::GlobalInvocationId);
        let items = code.resource(&self.items.resource, "items");
        let items = code.read(items);
        let [id, first, count] =
            [(id, 0), (items, 0), (items, 1)].map(|(whole, part)| code.part(whole, part));
        let index = code.op(Op::Sub, &[id, first]);
        let in_range = code.op(Op::Lt, &[index, count]);
        code.open();
        let mut arguments = Vec::new();
        for position in 0..function.params.len() as u32 {
            let item = Place::from(code.resource(&self.inputs, "inputs")).then(Step::Index(index));
            let place = if function.params.len() == 1 { item } else { item.then(Step::Part(position)) };
            arguments.push(Argument::Value(code.load(place)));
        }
        let result = code.call(function, &arguments);
        if function.result != Type::Unit {
            let item = Place::from(code.resource(&self.outputs, "outputs")).then(Step::Index(index));
            code.store(item, result);
        }
        let then = code.close();
        code.branch(in_range, then, Default::default());
        code.finish(Type::Unit)
    }
}

fn set_words(buffer: &Resource, length: usize, words: Vec<u32>) {
    *buffer.contents() = Contents::Buffer(BufferData::new(length as u32, words));
}
