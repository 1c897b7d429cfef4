//! HLSL.

use naga::back::hlsl;

use super::super::{BindingKind, Dialect, compile};
use super::{Compiled, Export, Module};
use crate::Result;
use crate::graph::Feature;

/// The register space of what naga adds. Its indices of samplers are there too.
const EXTRA_SPACE: u8 = u8::MAX;

impl Compiled {
    /// HLSL 2018 for shader model 5.1, with every entry point. Groups are register spaces, and bindings
    /// are registers. Subgroups and 64-bit integers take model 6.0, and `f16` takes 6.2.
    ///
    /// Samplers come from heaps of 2,048, as in wgpu's DirectX backend: plain ones at `s0, space0`, and
    /// those that compare at `s0, space1`. A buffer of `uint`s at `register(tGROUP, space255)` holds, at
    /// each sampler's binding, its position in the heap.
    ///
    /// DirectX has no `num_workgroups`. If the program reads it, bind it as three `uint`s at
    /// `register(b0, space255)`. `vertex_index` and `instance_index` count from zero in each draw; see
    /// [`Export::first_indices`]. Immediates are at `register(b1, space255)`.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let compiled = RenderProgram::fullscreen(&shader!(|uv: Vec2| uv.xyxy)).compile()?;
    /// assert!(compiled.hlsl()?.contains("SV_Target0"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn hlsl(&self) -> Result<String> {
        self.export().hlsl()
    }
}

impl Export<'_> {
    /// As [`Compiled::hlsl`].
    pub fn hlsl(self) -> Result<String> {
        let Module { naga: module, info, interface, .. } = compile(&self.module.program, Dialect::DirectX)?;
        let mut options = hlsl::Options::default();
        options.shader_model = match interface.features[..] {
            [Feature::F16, ..] => hlsl::ShaderModel::V6_2,
            ref features if features.contains(&Feature::Int64) || features.contains(&Feature::Subgroups) => {
                hlsl::ShaderModel::V6_0
            }
            _ => options.shader_model,
        };
        // Unless it is asked to, naga does not keep an index into a uniform in range.
        let buffers = interface.all_bindings().filter(|bound| bound.kind == BindingKind::UniformBuffer);
        let block = interface.uniforms.as_ref().map(|block| (block.group, block.binding));
        let uniforms = buffers.map(|bound| (bound.group, bound.binding)).chain(block);
        options.immediates_target =
            Some(hlsl::BindTarget { space: EXTRA_SPACE, register: 1, ..Default::default() });
        options.binding_map.extend(uniforms.map(|(group, binding)| {
            let target = hlsl::BindTarget {
                space: group as u8,
                register: binding,
                restrict_indexing: true,
                ..Default::default()
            };
            (naga::ResourceBinding { group, binding }, target)
        }));
        let mut inputs = module.entry_points.iter().flat_map(|entry| &entry.function.arguments);
        let needs_constants = inputs.any(|input| match input.binding {
            Some(naga::Binding::BuiltIn(naga::BuiltIn::NumWorkGroups)) => true,
            Some(naga::Binding::BuiltIn(naga::BuiltIn::VertexIndex | naga::BuiltIn::InstanceIndex)) => {
                self.first_indices
            }
            _ => false,
        });
        options.special_constants_binding =
            needs_constants.then(|| hlsl::BindTarget { space: EXTRA_SPACE, ..Default::default() });

        let (mut text, pipeline) = (String::new(), Default::default());
        self.translate("HLSL", || {
            hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None)
        })?;
        Ok(text)
    }
}
