//! The scenes that a matrix draws. Changing them spoils every user's baseline.

use std::f32::consts::TAU;

use super::Case;
use super::sheet::FRAME;
use crate::Result;
use crate::material::{AnyHandle, MaterialBuilder, Model};
use crate::prelude::*;
use crate::render::{Camera, Instance, Instances, Light, Mesh, Object, Scene, Shadow};

const COPIES: usize = 2;

/// What takes a patch's attributes.
pub struct Props {
    sphere: Mesh,
    cube: Mesh,
    copies: Instances,
    /// Stands in for no instances where an attribute needs some.
    single: Instances,
    needs_instances: bool,
}

pub struct Studio {
    props: Props,
    floor: Object,
    checks: Texture2d,
    ripples: Texture2d,
}

impl Props {
    pub fn new() -> Result<Self> {
        let painted = |mesh: Mesh| {
            let count = mesh.vertex_count();
            let color =
                |index| vec4(1.0, 0.45, 0.3, 1.0).lerp(vec4(0.3, 0.6, 1.0, 1.0), index as f32 / count as f32);
            mesh.with_colors(&Vec::from_iter((0..count).map(color)))
        };
        let copy = |turn: f32, offset: Vec3, color: Vec3| Instance {
            transform: Mat4::from_scale_rotation_translation(
                Vec3::splat(0.7),
                Quat::from_rotation_z(turn),
                offset,
            ),
            color: color.extend(1.0),
        };
        let copies: [_; COPIES] = [
            copy(0.4, vec3(-0.3, -0.4, 0.5), vec3(1.0, 1.0, 0.5)),
            copy(-0.7, vec3(0.3, 0.7, -0.4), vec3(0.5, 1.0, 1.0)),
        ];
        Ok(Self {
            sphere: painted(Mesh::sphere(12)?)?,
            cube: painted(Mesh::cube(4)?)?,
            copies: Instances::new(&copies),
            single: Instances::new(&[Mat4::IDENTITY.into()]),
            needs_instances: false,
        })
    }

    pub fn with_attribute<T: Value>(
        self,
        attribute: &Attribute<T>,
        value: &impl Fn(usize) -> T,
    ) -> Result<Self> {
        let values = |count| Vec::from_iter((0..count).map(value));
        if AnyHandle::from(attribute).is_per_instance() {
            let (copies, single) = (
                self.copies.with_attribute(attribute, &values(COPIES))?,
                self.single.with_attribute(attribute, &values(1))?,
            );
            return Ok(Self { copies, single, needs_instances: true, ..self });
        }
        let given = |mesh: &Mesh| mesh.with_attribute(attribute, &values(mesh.vertex_count()));
        Ok(Self { sphere: given(&self.sphere)?, cube: given(&self.cube)?, ..self })
    }
}

impl Studio {
    pub fn new(props: Props) -> Result<Self> {
        let flat = Mat4::from_scale_rotation_translation(
            Vec3::splat(8.0),
            Quat::from_rotation_x(-0.25 * TAU),
            -1.4 * Vec3::Y,
        );
        let mut floor =
            Object::new(&Mesh::plane(1)?, &Material::lambert().color(Vec3::splat(0.45)).build()?).at(flat);
        floor.casts_shadow = false;
        let checks = Image::from_fn(16, 16, |x, y| {
            Vec3::splat(if (x / 4 + y / 4) % 2 == 0 { 1.0 } else { 0.4 }).extend(1.0)
        })?;
        let ripple = |texel: u32| 0.5 + 0.2 * (TAU * texel as f32 / 8.0).sin();
        let ripples = Image::from_fn(16, 16, |x, y| vec4(ripple(x), ripple(y), 1.0, 1.0))?;
        Ok(Self {
            props,
            floor,
            checks: Texture2d::from_linear(&checks),
            ripples: Texture2d::from_linear(&ripples),
        })
    }

    pub fn material(&self, case: Case) -> MaterialBuilder {
        let plain =
            MaterialBuilder::new(case.model).color(vec3(0.7, 0.75, 0.65)).vertex_colors(case.vertex_colors);
        let material = match case.model {
            Model::Basic | Model::Lambert => plain,
            Model::Phong => plain.specular(Vec3::splat(0.2)),
            Model::Standard => plain.metalness(0.3),
            Model::Physical => {
                plain.metalness(0.3).clearcoat(0.7).clearcoat_roughness(0.25).sheen(vec3(0.3, 0.1, 0.3))
            }
        };
        match case.model {
            _ if !case.map => material,
            Model::Basic => material.map(Map::Color, &self.checks),
            _ => material.map(Map::Color, &self.checks).map(Map::Normal, &self.ripples),
        }
    }

    /// One for each position of the lights.
    pub fn scenes(&self, material: &Material, case: Case) -> Result<[Scene; 2]> {
        let Props { sphere, cube, copies, single, needs_instances } = &self.props;
        let stretch = if case.non_uniform_scale { vec3(0.7, 1.35, 0.9) } else { Vec3::ONE };
        let tilt = Quat::from_rotation_y(0.6) * Quat::from_rotation_x(0.45);
        let mut objects = vec![self.floor.clone()];
        let props = [
            (sphere, 1.0, vec3(-1.75, 0.0, 0.6), 0.2_f32),
            (cube, 0.8, vec3(0.0, 0.0, -1.1), 0.5),
            (sphere, 1.0, vec3(1.75, 0.0, 0.6), 0.9),
        ];
        for (mesh, size, place, roughness) in props {
            let mut object = Object::new(mesh, material).at(Mat4::from_scale_rotation_translation(
                stretch * size,
                tilt,
                place,
            ));
            object.instances =
                if case.instancing { Some(copies.clone()) } else { needs_instances.then(|| single.clone()) };
            objects.push(match case.model {
                Model::Basic | Model::Lambert => object,
                Model::Phong => object.with(&material.uniform("shininess")?, 4.0 / (roughness * roughness)),
                Model::Standard | Model::Physical => object.with(&material.uniform("roughness")?, roughness),
            });
        }

        let camera = Camera::perspective(0.52, FRAME[0] as f32 / FRAME[1] as f32, 1.0, 30.0);
        Ok([1.0, -1.0].map(|side: f32| {
            let sun =
                Light::directional(vec3(4.0 * side, 6.0, 1.5 + 2.5 * side), Vec3::ZERO, vec3(2.0, 1.9, 1.7));
            let spot =
                Light::spot(vec3(-4.0 * side, 4.0, 4.0), Vec3::ZERO, vec3(30.0, 36.0, 48.0)).cone(0.5, 0.5);
            let shadow = Shadow::default().size(128).width(8.0).near(2.0).far(16.0).normal_bias(0.08);
            let lights = [sun, spot].map(|light| if case.shadows { light.shadow(shadow) } else { light });
            let mut scene = Scene::new(camera.looking(vec3(0.0, 6.4, 6.0), -0.2 * Vec3::Y));
            scene.lights = lights.into_iter().chain([Light::ambient(Vec3::splat(0.3))]).collect();
            scene.objects = objects.clone();
            scene
        }))
    }
}
