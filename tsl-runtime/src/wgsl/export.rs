//! Translations into the native shading languages, by naga's backends.

use std::fmt::Display;

use super::{Compiled, with_stack};
use crate::{Error, ErrorKind, Result};

impl Compiled {
    /// SPIR-V for Vulkan, with every entry point. Groups are descriptor sets.
    #[cfg(feature = "spirv")]
    pub fn spirv(&self) -> Result<Vec<u32>> {
        use naga::back::spv;
        let options = spv::Options { bounds_check_policies: bounds_checks(), ..Default::default() };
        export("SPIR-V", || spv::write_vec(&self.0.naga, &self.0.info, &options, None))
    }

    /// Metal Shading Language 2.4, with every entry point.
    ///
    /// Buffers, textures and samplers are each numbered from zero in the order of the
    /// [interface](Self::interface), the uniform block first. If there are storage buffers, one more
    /// buffer holds the size of each in bytes, as a `uint`.
    #[cfg(feature = "msl")]
    pub fn msl(&self) -> Result<String> {
        use naga::back::msl;
        let mut bound = msl::EntryPointResources::default();
        for (binding, table, slot) in self.slots()? {
            let mut target = msl::BindTarget::default();
            match table {
                Table::Buffers => (target.buffer, bound.sizes_buffer) = (Some(slot), slot.checked_add(1)),
                Table::Textures => target.texture = Some(slot),
                Table::Samplers => target.sampler = Some(msl::BindSamplerTarget::Resource(slot)),
            }
            bound.resources.insert(binding, msl::BindTarget { mutable: true, ..target });
        }
        let options = msl::Options {
            lang_version: (2, 4),
            per_entry_point_map: self
                .0
                .naga
                .entry_points
                .iter()
                .map(|entry| (entry.name.clone(), bound.clone()))
                .collect(),
            fake_missing_bindings: false,
            bounds_check_policies: bounds_checks(),
            ..Default::default()
        };
        let (text, written) =
            export("MSL", || msl::write_string(&self.0.naga, &self.0.info, &options, &Default::default()))?;
        export("MSL", || written.entry_point_names.into_iter().try_for_each(|name| name.map(drop)))?;
        Ok(text)
    }

    /// HLSL for shader model 5.1, with every entry point. Groups are register spaces, and samplers
    /// come from heaps, as in wgpu's DirectX backend.
    #[cfg(feature = "hlsl")]
    pub fn hlsl(&self) -> Result<String> {
        use naga::back::hlsl;
        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
        export("HLSL", || {
            hlsl::Writer::new(&mut text, &options, &pipeline).write(&self.0.naga, &self.0.info, None)
        })?;
        Ok(text)
    }

    /// GLSL 4.50 for OpenGL, which holds one entry point: `vs_main`, `fs_main` or `cs_main`.
    ///
    /// Buffers and textures are each numbered from zero in the order of the
    /// [interface](Self::interface), the uniform block first.
    ///
    /// A uniform that holds a matrix of two rows, such as a `Mat2`, is an error, because GLSL would
    /// read it from other offsets. naga adds no guards to GLSL, so an integer division by zero and a
    /// cast of a float that the integer cannot hold give whatever the driver gives.
    #[cfg(feature = "glsl")]
    pub fn glsl(&self, entry_point: &str) -> Result<String> {
        use naga::back::glsl;
        let (module, info) = (&self.0.naga, &self.0.info);
        let Some(entry) = module.entry_points.iter().find(|entry| entry.name == entry_point) else {
            let names: Vec<_> = module.entry_points.iter().map(|entry| &entry.name).collect();
            let message = format!("there is no entry point {entry_point:?}; the module has {names:?}");
            return Err(Error::new(ErrorKind::Usage, message));
        };
        self.check_std140()?;
        let options = glsl::Options {
            version: glsl::Version::Desktop(450),
            binding_map: self.slots()?.into_iter().map(|(binding, _, slot)| (binding, slot)).collect(),
            ..Default::default()
        };
        let pipeline = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        let mut text = String::new();
        export("GLSL", || {
            glsl::Writer::new(&mut text, module, info, &options, &pipeline, bounds_checks())?.write()
        })?;
        Ok(text)
    }

    /// GLSL's uniform blocks put a matrix's columns 16 bytes apart, where WGSL puts short ones 8 apart.
    #[cfg(feature = "glsl")]
    fn check_std140(&self) -> Result<()> {
        use crate::graph::{Resource, ResourceKind, Type};
        let has_two_rows = |ty| matches!(ty, Type::Matrix { rows: 2, .. });
        for member in self.interface().uniforms.iter().flat_map(|block| &block.members) {
            if let Some(ResourceKind::Uniform(ty)) = member.resource.as_ref().map(Resource::kind)
                && ty.contains(&has_two_rows)
            {
                let message = format!(
                    "the uniform `{}` holds a matrix of two rows, which GLSL lays out differently; \
                     pass its columns as vectors, or put it in a `Buffer`",
                    member.name
                );
                return Err(Error::new(ErrorKind::Shader, message).at(member.at));
            }
        }
        Ok(())
    }

    /// The place of each binding where there are no groups.
    #[cfg(any(feature = "msl", feature = "glsl"))]
    fn slots(&self) -> Result<Vec<(naga::ResourceBinding, Table, u8)>> {
        use super::BindingKind;
        let interface = self.interface();
        let uniforms = interface.uniforms.iter().map(|block| (block.group, block.binding, Table::Buffers));
        let others = interface.bindings.iter().map(|bound| match bound.kind {
            BindingKind::Buffer { .. } => (bound.group, bound.binding, Table::Buffers),
            BindingKind::Texture { .. } => (bound.group, bound.binding, Table::Textures),
            BindingKind::Sampler { .. } => (bound.group, bound.binding, Table::Samplers),
        });
        let mut counts = [0_u8; 3];
        let slots = uniforms.chain(others).map(|(group, binding, table)| {
            let slot = counts[table as usize];
            counts[table as usize] = slot.checked_add(1)?;
            Some((naga::ResourceBinding { group, binding }, table, slot))
        });
        let slots: Option<_> = slots.collect();
        slots.ok_or_else(|| {
            Error::new(ErrorKind::Limit, "naga can number no more than 255 bindings of one kind")
        })
    }
}

#[cfg(any(feature = "msl", feature = "glsl"))]
#[derive(Clone, Copy)]
enum Table {
    Buffers,
    Textures,
    Samplers,
}

/// An index out of range stays harmless, as WGSL promises. The HLSL backend sees to that itself.
#[cfg(any(feature = "spirv", feature = "msl", feature = "glsl"))]
fn bounds_checks() -> naga::proc::BoundsCheckPolicies {
    let policy = naga::proc::BoundsCheckPolicy::Restrict;
    naga::proc::BoundsCheckPolicies {
        index: policy,
        buffer: policy,
        image_load: policy,
        ..Default::default()
    }
}

fn export<T, E: Display>(language: &str, write: impl FnOnce() -> Result<T, E>) -> Result<T> {
    with_stack(write).map_err(|error| {
        Error::new(ErrorKind::Shader, format!("naga cannot write this shader as {language}: {error}"))
    })
}
