//! Gives each material its own shaders, layout and bind group.
//!
//! Bevy's `Material` has one of the first two for a whole type. So Bevy prepares a `TslMaterial` with nothing in
//! it, and `complete` fills that in before anything is drawn. After that a change of a handle only touches the
//! material's buffer or bind group, and no object.

use std::any::TypeId;
use std::sync::Arc;

use bevy::ecs::system::{StaticSystemParam, SystemParamItem};
use bevy::material::key::ErasedMaterialKey;
use bevy::material::labels::ShaderLabel;
use bevy::pbr::*;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::erased_render_asset::{
    AssetExtractionSystems, ErasedRenderAssets, ExtractedAssets, prepare_erased_assets,
};
use bevy::render::render_asset::prepare_assets;
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::storage::GpuShaderBuffer;
use bevy::render::texture::GpuImage;
use bevy::render::{GpuResourceAppExt, Render, RenderSystems};
use tsl_runtime::Result;

use super::pipeline::{Key, Variant};
use super::stages::{self, OWN_LOCATIONS};
use super::{TslMaterial, check_slots};
use crate::bindings::{Bindings, Resolved, Resolver, Uploader, check_counts};
use crate::failure::{check_limit, usage};

impl AsBindGroup for TslMaterial {
    type Data = Key;
    type Param = ();

    fn label() -> &'static str {
        "tsl_material"
    }

    fn bind_group_data(&self) -> Key {
        Key { base: self.base.bind_group_data(), variant: None }
    }

    fn unprepared_bind_group(
        &self,
        _: &BindGroupLayout,
        _: &RenderDevice,
        (): &mut SystemParamItem<'_, '_, ()>,
        _: bool,
    ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
        Ok(UnpreparedBindGroup { bindings: BindingResources(Vec::new()) })
    }

    fn bind_group_layout_entries(_: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        Vec::new()
    }
}

pub fn install(render_app: &mut SubApp) {
    let complete = complete
        .in_set(RenderSystems::PrepareAssets)
        .after(prepare_erased_assets::<MeshMaterial3d<TslMaterial>>)
        .after(prepare_assets::<GpuImage>)
        .after(prepare_assets::<GpuShaderBuffer>);
    render_app
        .init_gpu_resource::<Materials>()
        .add_systems(ExtractSchedule, extract.after(AssetExtractionSystems))
        .add_systems(Render, complete);
}

#[derive(Resource, Default)]
struct Materials(HashMap<AssetId<TslMaterial>, Entry>);

struct Entry {
    material: TslMaterial,
    /// None if it cannot be drawn.
    drawn: Option<(Arc<Variant>, Bindings)>,
    /// What Bevy prepared, while it is kept from being drawn.
    withheld: Option<PreparedMaterial>,
    /// What its bind group has, once it is complete.
    bound: Option<Resolved>,
}

fn extract(
    changes: Res<ExtractedAssets<MeshMaterial3d<TslMaterial>>>,
    mut materials: ResMut<Materials>,
    mut gpu: Uploader,
) {
    let _hold = tsl_runtime::engine::hold();
    changes.removed.iter().for_each(|id| _ = materials.0.remove(id));
    for (id, material) in &changes.extracted {
        let last = materials.0.remove(id).filter(|last| Arc::ptr_eq(&last.material.stages, &material.stages));
        let drawn = check_slots(&material.base, &material.stages.patches)
            .and_then(|()| last.and_then(|last| last.drawn).map_or_else(|| start(material, &mut gpu), Ok));
        let drawn = gpu.failures.unless_repeated(drawn, material.stages.program.at, &mut None);
        materials.0.insert(*id, Entry { material: material.clone(), drawn, withheld: None, bound: None });
    }
    for (_, bindings) in materials.0.values_mut().filter_map(|entry| entry.drawn.as_mut()) {
        bindings.upload(&mut gpu);
    }
}

fn start(material: &TslMaterial, gpu: &mut Uploader) -> Result<(Arc<Variant>, Bindings)> {
    let (bindings, limits) = (Bindings::new(&material.stages.program, gpu)?, gpu.device.limits());
    let needs = material.stages.needs.clone();
    let varyings = stages::crossing(&bindings.compiled).count() as u32;
    check_limit(
        "vertex attributes",
        OWN_LOCATIONS + needs.further.len() as u32,
        limits.max_vertex_attributes,
    )?;
    check_limit("varyings", OWN_LOCATIONS + varyings, limits.max_inter_stage_shader_variables)?;

    let mut layout = bindings.layout.clone();
    layout.entries.extend(StandardMaterial::bind_group_layout_entries(&gpu.device, true));
    check_counts(&layout.entries, &limits)?;
    let shader = gpu.modules.get(&stages::module(&bindings.compiled, &needs));
    let at = material.stages.program.at;
    let variant = Variant {
        at,
        shader,
        layout,
        needs,
        limits,
        failures: gpu.failures.clone(),
        last_failure: default(),
    };
    Ok((Arc::new(variant), bindings))
}

fn complete(
    mut materials: ResMut<Materials>,
    mut prepared: ResMut<ErasedRenderAssets<PreparedMaterial>>,
    mut allocators: ResMut<MaterialBindGroupAllocators>,
    mut places: ResMut<RenderMaterialBindings>,
    mut base_assets: StaticSystemParam<<StandardMaterial as AsBindGroup>::Param>,
    gpu: Resolver,
) {
    let Some(allocator) = allocators.get_mut(&TypeId::of::<TslMaterial>()) else { return };
    for (&id, entry) in &mut materials.0 {
        if entry.bound.is_none() {
            entry.withheld = prepared.remove(id).or(entry.withheld.take());
        }
        let Some((variant, bindings)) = &mut entry.drawn else { continue };
        if entry.bound.is_some() && bindings.compiled.interface().bindings.is_empty() {
            continue;
        }
        // Until what a handle now points at can be bound, the material keeps what it had.
        let Some(resolved) =
            bindings.resolve(&gpu, None).ok().filter(|now| entry.bound.as_ref() != Some(now))
        else {
            continue;
        };
        let layout =
            gpu.pipelines.get_bind_group_layout(&TslMaterial::bind_group_layout_descriptor(&gpu.device));
        let mut group =
            match entry.material.base.unprepared_bind_group(&layout, &gpu.device, &mut base_assets, true) {
                Ok(group) => group,
                Err(AsBindGroupError::RetryNextUpdate) => continue,
                Err(error) => {
                    gpu.failures.report(usage(error.to_string()).at(variant.at));
                    entry.drawn = None;
                    continue;
                }
            };
        group.bindings.extend(resolved.resources());

        if let Some(mut material) = entry.withheld.take() {
            describe(&mut material, &entry.material, variant);
            prepared.insert(id, material);
        }
        if let Some(material) = prepared.get_mut(id) {
            // The allocator hands out the place that was freed last, so Bevy's batches stay as they are.
            allocator.free(material.binding);
            material.binding = allocator.allocate_unprepared(group, &variant.layout);
            places.insert(id.untyped(), material.binding);
            entry.bound = Some(resolved);
        }
    }
}

fn describe(prepared: &mut PreparedMaterial, material: &TslMaterial, variant: &Arc<Variant>) {
    let properties = Arc::get_mut(&mut prepared.properties).expect("nothing has seen a withheld material");
    let stages = [
        MaterialVertexShader.intern(),
        MaterialFragmentShader.intern(),
        PrepassVertexShader.intern(),
        PrepassFragmentShader.intern(),
        DeferredVertexShader.intern(),
        DeferredFragmentShader.intern(),
    ];
    properties.shaders = stages.into_iter().map(|stage| (stage, variant.shader.clone())).collect();
    properties.material_layout = Some(variant.layout.clone());
    properties.material_key =
        ErasedMaterialKey::new(Key { variant: Some(variant.clone()), ..material.bind_group_data() });
}
