//! One thing to draw.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use glam::Mat4;

use super::mesh::FeedAttribute;
use super::{Instances, Mesh};
use crate::material::{Material, MeshInput};
use crate::{Error, ErrorKind, Result, Uniform, Value};

/// A mesh with a material, somewhere in the world.
#[derive(Clone)]
#[must_use]
pub struct Object {
    /// Its triangles.
    pub mesh: Mesh,
    /// Its look.
    pub material: Material,
    /// From the mesh's space, or the instances', to the world. It may stretch, shear and mirror.
    pub transform: Mat4,
    /// Its copies, or none to draw it once.
    pub instances: Option<Instances>,
    /// Whether it is drawn into shadow maps. It starts as true.
    pub casts_shadow: bool,
    /// Whether shadows fall on it. It starts as true.
    pub receives_shadow: bool,
    /// Each with its `Uniform`.
    pub(super) values: Vec<(Arc<dyn Any + Send + Sync>, FeedAttribute)>,
}

impl Object {
    /// One at the origin.
    pub fn new(mesh: &Mesh, material: &Material) -> Self {
        Self {
            mesh: mesh.clone(),
            material: material.clone(),
            transform: Mat4::IDENTITY,
            instances: None,
            casts_shadow: true,
            receives_shadow: true,
            values: Vec::new(),
        }
    }

    /// Sets its [`transform`](Self::transform).
    pub fn at(self, transform: Mat4) -> Self {
        Self { transform, ..self }
    }

    /// Sets its [`instances`](Self::instances).
    pub fn instanced(self, instances: &Instances) -> Self {
        Self { instances: Some(instances.clone()), ..self }
    }

    /// Gives it a value of its own for a uniform of its material or of a patch, in all passes.
    pub fn with<T: Value>(mut self, uniform: &Uniform<T>, value: T) -> Self {
        self.set(uniform, value);
        self
    }

    /// As [`with`](Self::with), in place.
    pub fn set<T: Value>(&mut self, uniform: &Uniform<T>, value: T) {
        self.values.retain(|(other, _)| other.downcast_ref() != Some(uniform));
        let handle = uniform.clone();
        self.values.push((Arc::new(uniform.clone()), Arc::new(move |draw| _ = draw.with(&handle, value))));
    }

    /// Whether it gives a draw nothing that the next object would not replace.
    pub(super) fn leaves_no_trace(&self) -> bool {
        self.values.is_empty()
            && self.mesh.streams.is_empty()
            && self.instances.as_ref().is_none_or(|instances| instances.streams.is_empty())
    }

    /// Checks that it has what its material reads.
    pub(super) fn check(&self) -> Result<()> {
        if !self.transform.is_finite() {
            return Err(super::usage("its transform is not finite"));
        }
        for need in &self.material.0.needs {
            let (is_met, lacking) = match &need.what {
                MeshInput::Uv => (self.mesh.shape.has_uvs[0], "mesh lacks"),
                MeshInput::Uv1 => (self.mesh.shape.has_uvs[1], "mesh lacks"),
                MeshInput::Colors => (self.mesh.colors.is_some(), "mesh lacks"),
                MeshInput::Attribute(handle) if handle.is_per_instance() => {
                    let is_given =
                        self.instances.as_ref().is_some_and(|instances| instances.streams.has(handle));
                    (is_given || handle.has_buffer(), "instances lack")
                }
                MeshInput::Attribute(handle) => {
                    (self.mesh.streams.has(handle) || handle.has_buffer(), "mesh lacks")
                }
            };
            if !is_met {
                return Err(Error::new(ErrorKind::Material, format!("{}, which the {lacking}", need.reason)));
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mesh, material, transform, instances, .. } = self;
        f.debug_tuple("Object").field(mesh).field(material).field(transform).field(instances).finish()
    }
}
