//! Fits the pipeline that Bevy made for a pass and a mesh to `passes.wgsl`.

use std::hash::{Hash, Hasher};
use std::panic::Location;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::material::OpaqueRendererMethod;
use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey, MeshPipelineKey, StandardMaterialKey};
use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::shader::ShaderDefVal;
use tsl_runtime::Error;
use tsl_runtime::material::Slot;

use super::TslMaterial;
use super::stages::{Needs, OWN_LOCATIONS};
use crate::bindings::check_counts;
use crate::failure::Failures;

/// Materials with equal keys share their pipelines.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub base: StandardMaterialKey,
    /// Only `prepare` knows it, since it depends on the device.
    pub variant: Option<Arc<Variant>>,
}

/// A material's module and layout on one device.
pub struct Variant {
    pub at: &'static Location<'static>,
    pub shader: Handle<Shader>,
    pub layout: BindGroupLayoutDescriptor,
    pub needs: Needs,
    pub limits: WgpuLimits,
    pub failures: Failures,
    pub last_failure: Mutex<Option<Error>>,
}

impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        (&self.shader, &self.layout, &self.needs) == (&other.shader, &other.layout, &other.needs)
    }
}

impl Eq for Variant {}

impl Hash for Variant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shader.hash(state);
    }
}

impl Material for TslMaterial {
    fn alpha_mode(&self) -> AlphaMode {
        match self.base.alpha_mode {
            // This only has it drawn with the other materials that have holes. The shader follows `base`.
            AlphaMode::Opaque if self.stages.needs.discards => AlphaMode::Mask(0.0),
            mode => mode,
        }
    }

    fn opaque_render_method(&self) -> OpaqueRendererMethod {
        match self.stages.patches.user_of(Slot::Output) {
            Some(_) => OpaqueRendererMethod::Forward,
            None => self.base.opaque_render_method(),
        }
    }

    fn depth_bias(&self) -> f32 {
        self.base.depth_bias()
    }

    fn reads_view_transmission_texture(&self) -> bool {
        self.base.reads_view_transmission_texture()
    }

    fn specialize(
        pipeline: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        mesh: &MeshVertexBufferLayoutRef,
        MaterialPipelineKey { mesh_key, bind_group_data: Key { base, variant } }: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let Some(variant) = variant else { return Ok(()) };
        let is_prepass = descriptor.vertex.shader_defs.contains(&"PREPASS_PIPELINE".into());
        if variant.needs.discards && descriptor.fragment.is_none() {
            let shader_defs = descriptor.vertex.shader_defs.clone();
            descriptor.fragment =
                Some(FragmentState { shader: variant.shader.clone(), shader_defs, ..default() });
        }
        StandardMaterial::specialize(
            pipeline,
            descriptor,
            mesh,
            MaterialPipelineKey { mesh_key, bind_group_data: base },
        )?;

        let mut defs = descriptor
            .fragment
            .as_ref()
            .map_or(&descriptor.vertex.shader_defs, |stage| &stage.shader_defs)
            .clone();
        descriptor.vertex.buffers = vec![mesh.0.get_layout(&attributes(mesh, &variant.needs, &mut defs))?];
        if descriptor.fragment.is_some() {
            fragment_defs(is_prepass, mesh_key, &variant.needs, &mut defs);
        }
        // With equal definitions, Bevy composes one module for both stages.
        descriptor.fragment.iter_mut().for_each(|stage| stage.shader_defs.clone_from(&defs));
        descriptor.vertex.shader_defs = defs;

        let counts =
            check_counts(descriptor.layout.iter().flat_map(|layout| &layout.entries), &variant.limits);
        if counts.is_err() {
            variant.failures.unless_repeated(
                counts,
                variant.at,
                &mut variant.last_failure.lock().unwrap_or_else(PoisonError::into_inner),
            );
            // Bevy has no error for this, and wgpu's would end the app. A pipeline without a shader is never made.
            descriptor.vertex.shader = Handle::default();
            descriptor.layout.clear();
        }
        Ok(())
    }
}

/// The same in every pass. Bevy's shadows would lack the normals that a displacement reads.
fn attributes(
    mesh: &MeshVertexBufferLayoutRef,
    needs: &Needs,
    defs: &mut Vec<ShaderDefVal>,
) -> Vec<bevy::mesh::VertexAttributeDescriptor> {
    const STANDARD: [(MeshVertexAttribute, &str); OWN_LOCATIONS as usize] = [
        (Mesh::ATTRIBUTE_POSITION, "VERTEX_POSITIONS"),
        (Mesh::ATTRIBUTE_NORMAL, "VERTEX_NORMALS"),
        (Mesh::ATTRIBUTE_UV_0, "VERTEX_UVS_A"),
        (Mesh::ATTRIBUTE_UV_1, "VERTEX_UVS_B"),
        (Mesh::ATTRIBUTE_TANGENT, "VERTEX_TANGENTS"),
        (Mesh::ATTRIBUTE_COLOR, "VERTEX_COLORS"),
        (Mesh::ATTRIBUTE_JOINT_INDEX, "SKINNED"),
        (Mesh::ATTRIBUTE_JOINT_WEIGHT, "SKINNED"),
    ];
    for (attribute, def) in [STANDARD[1], STANDARD[4]] {
        if mesh.0.contains(attribute) {
            define(defs, def);
        }
    }
    let is_used = |(attribute, def): &(MeshVertexAttribute, &str)| {
        defs.contains(&(*def).into())
            || *attribute == Mesh::ATTRIBUTE_POSITION
            || needs.standard.contains(attribute)
    };
    let standard = STANDARD.iter().map(|known| is_used(known).then_some(known.0));
    let all = standard.chain(needs.further.iter().copied().map(Some)).zip(0..);
    all.filter_map(|(attribute, location)| Some(attribute?.at_shader_location(location))).collect()
}

fn fragment_defs(is_prepass: bool, key: MeshPipelineKey, needs: &Needs, defs: &mut Vec<ShaderDefVal>) {
    define(defs, "TSL_FRAGMENT");
    if !is_prepass {
        if key.contains(MeshPipelineKey::MAY_DISCARD) {
            define(defs, "TSL_COVERAGE_IS_MASK");
        }
        if needs.changes_normal {
            // Those have been through the slot already.
            defs.retain(|def| *def != "LOAD_PREPASS_NORMALS".into());
        }
        return;
    }
    define(defs, "NORMAL_PREPASS_OR_DEFERRED_PREPASS");
    if key.contains(MeshPipelineKey::MOTION_VECTOR_PREPASS) {
        define(defs, "TSL_MOTION");
    }
    if !defs.contains(&"PREPASS_FRAGMENT".into()) {
        // Bevy's modules leave out their lighting only for a prepass that has a target.
        ["TSL_ONLY_CUTS", "PREPASS_FRAGMENT", "NORMAL_PREPASS"]
            .into_iter()
            .for_each(|name| define(defs, name));
    }
}

fn define(defs: &mut Vec<ShaderDefVal>, name: &str) {
    if !defs.contains(&name.into()) {
        defs.push(name.into());
    }
}
