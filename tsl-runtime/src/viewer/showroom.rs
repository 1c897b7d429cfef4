//! Where a material is shown: on a mesh of the user's choice, in soft light.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::prelude::*;
use crate::render::{Camera, Environment, Light, Mesh, Object, Scene, ToneMapping};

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

/// Towards the main light.
const KEY: Vec3 = vec3(-3.0, 3.2, 2.6);

shader! {
    /// How much of a rectangular lamp with soft edges is seen in a direction. Its half size is at a distance of 1.
    fn softbox(direction: Vec3, centre: Vec3, half_size: Vec2) -> f32 {
        let axis = normalize(centre);
        let across = normalize(cross(Vec3::Y, axis));
        let place = vec2(direction.dot(across), direction.dot(cross(axis, across))) / max(direction.dot(axis), 1e-3);
        1.0 - length(max(abs(place) - half_size, 0.0)).smoothstep(0.0, 0.08)
    }

    /// A grey room with a warm main lamp, a cool tall one to the right, and one behind for the rim.
    fn surroundings(direction: Vec3) -> Vec3 {
        let floor = mix(vec3(0.3, 0.29, 0.28), vec3(0.14, 0.145, 0.16), direction.y.smoothstep(-0.8, 0.0));
        let walls = mix(vec3(0.26, 0.29, 0.36), vec3(0.6, 0.66, 0.78), direction.y.smoothstep(0.0, 1.0));
        mix(floor, walls, direction.y.smoothstep(-0.04, 0.06))
            + vec3(5.0, 4.6, 4.0) * softbox(direction, KEY, vec2(0.36, 0.26))
            + vec3(1.8, 2.2, 2.8) * softbox(direction, vec3(4.0, 0.8, 1.2), vec2(0.12, 0.55))
            + vec3(3.0) * softbox(direction, vec3(1.5, 3.0, -2.5), vec2(0.5, 0.1))
    }
}

impl Showroom {
    /// Without lights or tone mapping, for a picture on a mesh.
    pub fn dark() -> Self {
        let mut scene = Scene::new(Self::camera(1.0));
        scene.background = vec4(0.012, 0.013, 0.017, 1.0);
        Self { scene, prop: None }
    }

    pub fn lit(gpu: &Gpu) -> Result<Self> {
        let picture = gpu.render(
            &shader!(|uv: Vec2| vec4(surroundings(equirect_direction(uv.flipY())), 1.0)),
            256,
            128,
        )?;
        let (mut showroom, environment) = (Self::dark(), Environment::from_image(gpu, &picture)?);
        let scene = &mut showroom.scene;
        scene.lights = vec![Light::directional(KEY, Vec3::ZERO, vec3(1.2, 1.14, 1.05))];
        (scene.sky, scene.sky_blur) = (Some(environment.clone().intensity(0.3)), 0.5);
        (scene.environment, scene.tone_mapping) = (Some(environment), ToneMapping::Neutral);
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
