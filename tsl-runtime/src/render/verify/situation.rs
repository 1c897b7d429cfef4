//! What the extended sheet adds to the scenes. Changing it spoils every user's baseline.

use std::fmt;

use super::Case;
use super::stage::Studio;
use crate::Result;
use crate::material::{Blending, MaterialBuilder, Model};
use crate::prelude::*;
use crate::render::{Environment, Fog, Light, Mesh, MorphTarget, Object, Pose, Scene, Shadow};

/// What a case of an [extended](super::Matrix::extended) matrix puts its patches under. Each changes between the
/// case's two frames.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::render::verify::*;
/// # let patches = [tsl_runtime::material::patches::Tint::default().patch()];
/// let skinned = Matrix::extended(patches).only(|case| case.situation == Some(Situation::Skinning));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Situation {
    /// An environment that turns, as the light and as the sky, and a hemisphere light.
    Environment,
    /// Linear fog, and then exponential.
    Fog,
    /// One point light with a shadow, which moves.
    PointShadow,
    /// A physical material is glass itself, clear and then absorbing. Any other is seen through such glass.
    Transmission,
    /// Two joints that bend each mesh.
    Skinning,
    /// Two morph targets.
    Morphs,
    /// Alpha and then additive blending, or with every switch on, multiplying and then premultiplied.
    Blending,
    /// The colour, and then the normals, the ids and each output that the patches change, in turn from pixel to pixel.
    ExtraOutputs,
}

impl Situation {
    pub(super) const ALL: [Self; 8] = [
        Self::Environment,
        Self::Fog,
        Self::PointShadow,
        Self::Transmission,
        Self::Skinning,
        Self::Morphs,
        Self::Blending,
        Self::ExtraOutputs,
    ];

    /// The scene of a case's first or second frame. `sky` is made when it is first needed.
    pub(super) fn scene(
        self,
        (gpu, stage, sky): (&Gpu, &Studio, &mut Option<Environment>),
        material: &Material,
        case: Case,
        is_second: bool,
    ) -> Result<Scene> {
        let side = if is_second { -1.0 } else { 1.0 };
        let material = match self {
            Self::Transmission if case.model == Model::Physical => glass(material.reconfigure(), is_second)?,
            Self::Blending => {
                let ways =
                    [[Blending::Alpha, Blending::Additive], [Blending::Multiply, Blending::Premultiplied]];
                let way = ways[usize::from(case.map)][usize::from(is_second)];
                material.reconfigure().opacity(0.6).blending(way).build()?
            }
            _ => material.clone(),
        };
        let [first, second] = stage.scenes(&material, case)?;
        let mut scene = if is_second { second } else { first };
        let props = &mut scene.objects[1..];
        match self {
            Self::Environment => {
                let sky = match sky {
                    Some(sky) => sky,
                    None => sky.insert(dusk(gpu)?),
                };
                let turned = sky.clone().rotation(Quat::from_rotation_y(side));
                (scene.environment, scene.sky) = (Some(turned.clone()), Some(turned));
                scene.lights = vec![Light::hemisphere(Vec3::Y, vec3(0.1, 0.2, 0.3), vec3(0.3, 0.2, 0.1))];
                // The floor would hide the sky.
                _ = scene.objects.remove(0);
            }
            Self::Fog => {
                let color = vec3(0.3, 0.4, 0.6);
                scene.fog =
                    Some(if is_second { Fog::exp2(color, 0.09) } else { Fog::linear(color, 6.0, 12.0) });
            }
            Self::PointShadow => {
                let lamp = Light::point(vec3(0.6 * side, 2.4, 1.0), Vec3::splat(14.0));
                let shadow = Shadow::default().size(128).near(0.2).far(12.0).normal_bias(0.08);
                scene.lights = vec![lamp.shadow(shadow), Light::ambient(Vec3::splat(0.3))];
            }
            Self::Transmission if case.model == Model::Physical => {
                // Something for the glass to bend.
                let place =
                    Mat4::from_translation(vec3(0.0, -1.4, -1.0)) * Mat4::from_scale(vec3(6.0, 0.05, 0.3));
                let red = Material::basic().color(vec3(0.9, 0.2, 0.1)).build()?;
                scene.objects.push(Object::new(&Mesh::cube(1)?, &red).at(place));
            }
            Self::Transmission => {
                let clear = glass(Material::physical().roughness(0.1), is_second)?;
                let place = Mat4::from_translation(vec3(0.5 * side, 2.2, 2.4));
                let mut lens = Object::new(&Mesh::sphere(12)?, &clear).at(place);
                lens.casts_shadow = false;
                scene.objects.push(lens);
            }
            Self::Skinning => {
                let pose = Pose::new(&[Mat4::from_rotation_y(0.3), Mat4::from_rotation_z(0.7 * side)], &[])?;
                for object in props {
                    let weight = |point: &Vec3| {
                        vec4(0.5 - 0.5 * point.y, 0.5 + 0.5 * point.y, 0.0, 0.0).max(Vec4::ZERO)
                    };
                    let weights = Vec::from_iter(points(&object.mesh)?.iter().map(weight));
                    object.mesh = object.mesh.with_skin(&vec![[0, 1, 0, 0]; weights.len()], &weights)?;
                    object.pose = Some(pose.clone());
                }
            }
            Self::Morphs => {
                let pose = Pose::new(&[], &[0.5 + 0.3 * side, 0.4 - 0.6 * side])?;
                for object in props {
                    let points = points(&object.mesh)?;
                    let taper = Vec::from_iter(points.iter().map(|point| -0.5 * point.y * point.with_y(0.0)));
                    let arch = Vec::from_iter(points.iter().map(|point| -0.6 * point.x * point.x * Vec3::Y));
                    object.mesh = object
                        .mesh
                        .with_morph_targets(&[MorphTarget::new(&taper), MorphTarget::new(&arch)])?;
                    object.pose = Some(pose.clone());
                }
            }
            Self::Blending | Self::ExtraOutputs => {}
        }
        Ok(scene)
    }
}

fn points(mesh: &Mesh) -> Result<Vec<Vec3>> {
    Ok(mesh.vertices()?.iter().map(|vertex| vertex.position.truncate()).collect())
}

fn glass(material: MaterialBuilder, absorbs: bool) -> Result<Material> {
    let left = if absorbs { vec3(0.4, 0.8, 0.9) } else { Vec3::ONE };
    material.transmission(0.9).thickness(0.8).attenuation_color(left).attenuation_distance(1.0).build()
}

/// Blue above and brown below, with a warm glow on one side.
fn dusk(gpu: &Gpu) -> Result<Environment> {
    let image = Image::from_fn(32, 16, |x, y| {
        let glow = (1.0 - vec2(x as f32 - 22.0, y as f32 - 4.0).length() / 4.0).max(0.0);
        (vec3(0.3, 0.45, 0.8).lerp(vec3(0.15, 0.1, 0.05), y as f32 / 15.0) + glow * vec3(8.0, 6.0, 3.0))
            .extend(1.0)
    })?;
    Environment::from_image(gpu, &image)
}

impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            "environment",
            "fog",
            "point shadow",
            "transmission",
            "skinning",
            "morphs",
            "blending",
            "extra outputs",
        ];
        f.pad(names[*self as usize])
    }
}
