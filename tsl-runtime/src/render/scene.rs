//! What there is to draw.

use glam::Vec4;

use super::{Camera, Environment, Fog, Light, Object, ToneMapping};

/// All that one picture shows. Change its fields between frames, or make a new one for each.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::render::*;
/// # let (ball, material) = (Mesh::sphere(4)?, Material::basic().build()?);
/// let mut scene = Scene::new(Camera::perspective(0.7, 1.0, 0.1, 20.0).looking(4.0 * Vec3::Z, Vec3::ZERO));
/// scene.lights.push(Light::ambient(Vec3::splat(0.5)));
/// scene.objects.push(Object::new(&ball, &material));
/// scene.tone_mapping = ToneMapping::Agx;
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// Where it is seen from.
    pub camera: Camera,
    /// Up to 128, and any number of ambient ones.
    pub lights: Vec<Light>,
    /// Light from all around, beside that of `lights`. It starts as none.
    pub environment: Option<Environment>,
    /// Opaque ones are drawn in this order, then those that read what lies behind, and last the blended ones,
    /// from back to front by their centres.
    pub objects: Vec<Object>,
    /// The light where nothing is drawn, with straight alpha. It is exposed and tone mapped as objects
    /// are, and starts as opaque black.
    pub background: Vec4,
    /// Shown in place of `background`, and exposed and tone mapped likewise. It lights nothing, and starts as none.
    pub sky: Option<Environment>,
    /// Blurs `sky` as a mirror of this roughness would, from 0, as it starts, to 1.
    pub sky_blur: f32,
    /// It starts as none.
    pub fog: Option<Fog>,
    /// Applied to each fragment and to the background, before blending. It starts as none.
    pub tone_mapping: ToneMapping,
    /// Multiplies the light before tone mapping. It starts as 1.
    pub exposure: f32,
}

impl Scene {
    /// An empty and dark one.
    pub fn new(camera: Camera) -> Self {
        let (lights, environment, objects, sky, sky_blur, fog, tone_mapping) = Default::default();
        Self {
            camera,
            lights,
            environment,
            objects,
            background: Vec4::W,
            sky,
            sky_blur,
            fog,
            tone_mapping,
            exposure: 1.0,
        }
    }
}
