//! Metal Shading Language.

use naga::back::msl;

use super::slots::{self, Table};
use super::{Compiled, Export, Module, bounds_checks};
use crate::Result;

impl Compiled {
    /// Metal Shading Language 2.4, with every entry point.
    ///
    /// Buffers, textures and samplers are each numbered from zero in the order of the
    /// [interface](Self::interface), the uniform block first. If there are storage buffers, one more
    /// buffer holds the size of each in bytes, as a `uint`. Immediates are the buffer after
    /// the place for that one, or the only buffer. Put vertex buffers after them all. Each
    /// `threadgroup` parameter of a kernel needs its `setThreadgroupMemoryLength`.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let compiled = RenderProgram::fullscreen(&shader!(|uv: Vec2| uv.xyxy)).compile()?;
    /// assert!(compiled.msl()?.contains("[[color(0)]]"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn msl(&self) -> Result<String> {
        self.export().msl()
    }
}

impl Export<'_> {
    /// As [`Compiled::msl`].
    pub fn msl(self) -> Result<String> {
        let Module { naga: module, info, interface, .. } = self.module;
        let mut bound = msl::EntryPointResources::default();
        for (binding, table, slot) in slots::number(interface)? {
            let mut target = msl::BindTarget::default();
            match table {
                Table::Buffers => (target.buffer, bound.sizes_buffer) = (Some(slot), slot.checked_add(1)),
                Table::Textures => target.texture = Some(slot),
                Table::Samplers => target.sampler = Some(msl::BindSamplerTarget::Resource(slot)),
            }
            bound.resources.insert(binding, msl::BindTarget { mutable: true, ..target });
        }
        if interface.immediates.is_some() {
            bound.immediates_buffer = bound.sizes_buffer.map_or(Some(0), |sizes| sizes.checked_add(1));
        }
        let entry_points = module.entry_points.iter();
        let options = msl::Options {
            lang_version: (2, 4),
            per_entry_point_map: entry_points.map(|entry| (entry.name.clone(), bound.clone())).collect(),
            fake_missing_bindings: false,
            bounds_check_policies: bounds_checks(),
            ..Default::default()
        };
        let pipeline = msl::PipelineOptions { allow_and_force_point_size: self.points, ..Default::default() };
        let (text, written) =
            self.translate("MSL", || msl::write_string(module, info, &options, &pipeline))?;
        self.translate("MSL", || written.entry_point_names.into_iter().try_for_each(|name| name.map(drop)))?;
        Ok(text)
    }
}
