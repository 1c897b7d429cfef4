//! Patches on Bevy's `StandardMaterial`.
//!
//! `stages` compiles them into the entry points of `passes.wgsl`, `prepare` gives each material its bind group,
//! and `pipeline` fits Bevy's pipeline for each pass and mesh.

mod pipeline;
mod prepare;
mod slopes;
mod stages;

use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use bevy::asset::{AssetEventSystems, UntypedAssetId, VisitAssetDependencies};
use bevy::material::OpaqueRendererMethod;
use bevy::mesh::MeshVertexAttribute;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::render::RenderApp;
use tsl_runtime::engine::{Bindable, Following, HandleId, hold, revision};
use tsl_runtime::material::{Model, Patch, PatchSet, Slot, Surface};
use tsl_runtime::{Attribute, Error, ErrorKind, Result, Uniform, Value, glam};

pub use stages::PREFIX;
use stages::Stages;

use crate::failure::blame;

/// A `StandardMaterial` with patches. [`Patchable::patch`] starts one.
///
/// Clones share the patches and their uniforms. `Uniform::set` needs no access to the asset.
///
/// ```
/// use bevy::prelude::*;
/// use tsl_bevy::prelude::*;
///
/// fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<TslMaterial>>) -> Result {
///     let stripes = Patch::new("stripes").keep(shader!(|keep: bool, at: Surface| keep && fract(8.0 * at.uv.x) < 0.5));
///     let material = StandardMaterial::from_color(Color::WHITE).patch(stripes).build()?;
///     commands.spawn((Mesh3d(meshes.add(Sphere::default())), MeshMaterial3d(materials.add(material))));
///     Ok(())
/// }
/// ```
#[derive(Clone, TypePath)]
pub struct TslMaterial {
    /// The material's own part of each slot. Change it as you would any `StandardMaterial`.
    pub base: StandardMaterial,
    stages: Arc<Stages>,
    /// What live editing makes of `stages`.
    newest: Following<Arc<Stages>>,
}

/// Starts a [`TslMaterial`] from a `StandardMaterial`.
pub trait Patchable: Sized {
    /// Installs several patches, in this order.
    fn patches(self, patches: impl IntoIterator<Item = Patch>) -> TslMaterialBuilder;

    /// Installs a patch. In each slot, patches run in the order of these calls, unless their rules say otherwise.
    fn patch(self, patch: Patch) -> TslMaterialBuilder {
        self.patches([patch])
    }
}

impl Patchable for StandardMaterial {
    fn patches(self, patches: impl IntoIterator<Item = Patch>) -> TslMaterialBuilder {
        TslMaterialBuilder { base: self, patches: Vec::from_iter(patches), attributes: Vec::new() }
    }
}

impl Patchable for TslMaterialBuilder {
    fn patches(mut self, patches: impl IntoIterator<Item = Patch>) -> Self {
        self.patches.extend(patches);
        self
    }
}

/// A [`TslMaterial`] that is not built yet.
#[derive(Clone, Debug)]
#[must_use]
pub struct TslMaterialBuilder {
    base: StandardMaterial,
    patches: Vec<Patch>,
    attributes: Vec<(HandleId, MeshVertexAttribute)>,
}

impl TslMaterialBuilder {
    /// Feeds a patch's `attribute`, a scalar or a vector, from this one of each mesh.
    pub fn attribute<T>(mut self, attribute: &Attribute<T>, from: MeshVertexAttribute) -> Self {
        self.attributes.push((attribute.id(), from));
        self
    }

    /// Orders, checks and compiles the patches.
    ///
    /// # Errors
    /// Those of [`PatchSet::new`], and for a slot, an attribute or an output that Bevy cannot honour.
    #[track_caller]
    pub fn build(self) -> Result<TslMaterial> {
        let at = Location::caller();
        let Self { base, patches, attributes } = self;
        let newest = Following::new(move || {
            let stages = PatchSet::new(Model::Standard, patches.clone())
                .and_then(|set| Stages::new(at, set, &attributes));
            let is_ours = |error: &Error| error.location().is_none_or(|blamed| blamed.file() == file!());
            stages.map(Arc::new).map_err(|error| if is_ours(&error) { error.at(at) } else { error })
        })?;
        check_slots(&base, &newest.get().patches).map_err(|error| blame(error, at))?;
        Ok(TslMaterial { base, stages: newest.get(), newest })
    }
}

fn check_slots(base: &StandardMaterial, patches: &PatchSet) -> Result<()> {
    let of_lighting = [Slot::Normal, Slot::Roughness, Slot::Metalness, Slot::Emissive];
    let unlit = of_lighting.map(|slot| (base.unlit, slot, "an unlit `StandardMaterial` lacks"));
    let is_deferred = base.opaque_render_method == OpaqueRendererMethod::Deferred;
    let deferred =
        (is_deferred, Slot::Output, "a deferred `StandardMaterial` lacks, since Bevy lights it later");
    for (is_lacking, slot, reason) in unlit.into_iter().chain([deferred]) {
        if let Some(id) = patches.user_of(slot).filter(|_| is_lacking) {
            let message = format!("the patch {id:?} uses the slot `{}`, which {reason}", slot.name());
            return Err(Error::new(ErrorKind::Material, message));
        }
    }
    Ok(())
}

impl TslMaterial {
    /// Shows the linear colour that `shader` gives for each point, whatever the lights.
    ///
    /// It is opaque until you set `base.alpha_mode`. For a displacement too, patch a `StandardMaterial` that is `unlit`.
    #[track_caller]
    pub fn unlit(shader: &tsl_runtime::Shader<fn(Surface) -> glam::Vec4>) -> Result<Self> {
        let color = tsl_runtime::shader!(|_: glam::Vec4, at: Surface| shader(at));
        StandardMaterial { unlit: true, ..default() }.patch(Patch::new("unlit").replace_color(color)).build()
    }

    /// A uniform that a patch [exposes](Patch::expose).
    #[track_caller]
    pub fn uniform<T: Value>(&self, name: &str) -> Result<Uniform<T>> {
        self.stages.patches.uniform(name)
    }

    /// For each slot, who runs there in which order, with which uniforms.
    #[must_use]
    pub fn explain(&self) -> String {
        self.stages.patches.explain()
    }
}

impl Asset for TslMaterial {}

impl VisitAssetDependencies for TslMaterial {
    fn visit_dependencies(&self, visit: &mut impl FnMut(UntypedAssetId)) {
        self.base.visit_dependencies(visit);
    }
}

impl fmt::Debug for TslMaterial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TslMaterial")
            .field("base", &self.base)
            .field("patches", &self.stages.patches)
            .finish()
    }
}

/// Changing the asset is what makes Bevy sort its objects again, and ask for new pipelines.
fn follow_edits(
    mut materials: ResMut<Assets<TslMaterial>>,
    mut objects: Query<&mut MeshMaterial3d<TslMaterial>>,
) {
    if revision() == 0 {
        return;
    }
    let _hold = hold();
    let edited =
        materials.iter().filter(|(_, material)| !Arc::ptr_eq(&material.stages, &material.newest.get()));
    let edited = HashSet::<_>::from_iter(edited.map(|(id, _)| id));
    if edited.is_empty() {
        return;
    }
    // Their meshes may need slopes now.
    objects
        .iter_mut()
        .filter(|object| edited.contains(&object.id()))
        .for_each(|mut object| object.set_changed());
    for id in edited {
        if let Some(mut material) = materials.get_mut(id) {
            material.stages = material.newest.get();
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<TslMaterial>::default()).init_resource::<slopes::Fitting>().add_systems(
        PostUpdate,
        (
            follow_edits.before(slopes::add),
            slopes::add.before(AssetEventSystems),
            slopes::refit.after(AssetEventSystems),
        ),
    );
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        prepare::install(render_app);
    }
}
