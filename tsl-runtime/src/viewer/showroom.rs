//! Where a material is shown: on a mesh of the user's choice, in soft light.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::prelude::*;
use crate::render::{Camera, Light, Mesh, Object, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Prop {
    Sphere,
    Cube,
    Torus,
    Plane,
}

/// A scene with one object.
pub(super) struct Showroom {
    pub scene: Scene,
    prop: Option<Prop>,
}

impl Prop {
    pub const ALL: [Self; 4] = [Self::Sphere, Self::Cube, Self::Torus, Self::Plane];

    /// Fine enough to be displaced, and with all that a material's own part can ask for.
    fn mesh(self) -> Result<(Mesh, Mat4)> {
        let (mesh, turn, size) = match self {
            Self::Sphere => (Mesh::sphere(64)?, Quat::IDENTITY, 1.0),
            Self::Cube => (Mesh::cube(32)?, Quat::from_rotation_x(0.25) * Quat::from_rotation_y(0.6), 0.68),
            Self::Torus => (Mesh::torus(64, 0.32)?, Quat::from_rotation_x(0.7), 1.15),
            Self::Plane => (Mesh::plane(96)?, Quat::IDENTITY, 1.0),
        };
        let transform = Mat4::from_quat(turn) * Mat4::from_scale(Vec3::splat(size));
        Ok((mesh.with_colors(&vec![Vec4::ONE; mesh.vertex_count()])?, transform))
    }
}

impl Showroom {
    /// Without lights or tone mapping, for a picture on a mesh.
    pub fn dark() -> Self {
        let mut scene = Scene::new(Self::camera(1.0));
        scene.background = vec4(0.012, 0.013, 0.017, 1.0);
        Self { scene, prop: None }
    }

    pub fn lit(_gpu: &Gpu) -> Result<Self> {
        let mut showroom = Self::dark();
        showroom.scene.tone_mapping = crate::render::ToneMapping::Neutral;
        showroom.scene.lights = vec![
            Light::directional(vec3(-3.0, 4.0, 3.0), Vec3::ZERO, Vec3::splat(2.5)),
            Light::ambient(Vec3::splat(0.6)),
        ];
        Ok(showroom)
    }

    /// The shorter side sees 32 degrees.
    pub fn camera(aspect: f32) -> Camera {
        let fov_y = 2.0 * (16_f32.to_radians().tan() / aspect.min(1.0)).atan();
        Camera::perspective(fov_y, aspect, 0.05, 200.0).looking(vec3(0.0, 0.7, 4.7), Vec3::ZERO)
    }

    pub fn arrange(&mut self, prop: Prop, material: &Material) -> Result<()> {
        if self.prop != Some(prop) {
            let (mesh, transform) = prop.mesh()?;
            (self.scene.objects, self.prop) = (vec![Object::new(&mesh, material).at(transform)], Some(prop));
        }
        self.scene.objects[0].material = material.clone();
        Ok(())
    }
}
