//! Toon shading, matcaps and glass.

use tsl_runtime::material::MaterialBuilder;
use tsl_runtime::material::patches::{Matcap, Toon};
use tsl_runtime::prelude::*;

use super::{Assets, Outcome, format};

impl Assets<'_> {
    pub(super) fn toon(&self, source: &format::Material) -> Outcome<MaterialBuilder> {
        let toon = match &source.gradient_map {
            Some(name) => Toon::with_ramp(self.texture(name)?),
            None => Toon::default(),
        };
        Ok(Material::lambert().patch(toon.patch()))
    }

    pub(super) fn matcap(&self, source: &format::Material) -> Outcome<MaterialBuilder> {
        let name = source.matcap.as_ref().ok_or("a matcap material needs a `matcap`")?;
        // The file has the bottom of the ball in the first row.
        let flip = Uniform::new(Mat3::from_scale_angle_translation(vec2(1.0, -1.0), 0.0, Vec2::Y));
        Ok(Material::basic().patch(Matcap::new(&self.texture(name)?.with_transform(&flip)).patch()))
    }
}

pub(super) fn transmitting(material: MaterialBuilder, source: &format::Material) -> MaterialBuilder {
    let Some(share) = source.transmission.filter(|&share| share != 0.0) else { return material };
    material
        .transmission(share)
        .thickness(source.thickness.unwrap_or(0.0))
        .attenuation_color(source.attenuation_color.map_or(Vec3::ONE, Vec3::from))
        .attenuation_distance(source.attenuation_distance.unwrap_or(f32::INFINITY))
}
