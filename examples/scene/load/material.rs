//! Materials.

use tsl_runtime::material::MaterialBuilder;
use tsl_runtime::prelude::*;

use super::format::{self, Model};
use super::{Assets, Outcome, faces, looks};

impl Assets<'_> {
    pub(super) fn material(&self, source: &format::Material) -> Outcome<MaterialBuilder> {
        /// three.js's default of 0x111111, made linear.
        const PHONG_SPECULAR: f32 = 0.005605;

        let mut material = match source.model {
            Model::Basic => Material::basic(),
            Model::Lambert => Material::lambert(),
            Model::Phong => Material::phong().specular(Vec3::splat(PHONG_SPECULAR)),
            Model::Standard => Material::standard(),
            Model::Physical => Material::physical(),
            Model::Toon => self.toon(source)?,
            Model::Matcap => self.matcap(source)?,
        };
        if matches!(source.model, Model::Lambert | Model::Phong | Model::Toon) {
            material = material.environment(false);
        }
        if let Some(name) = &source.map {
            material = faces::mapped(material, self.texture(name)?, source);
        }
        let colors: [(_, f32, fn(_, _) -> _); 5] = [
            (source.color, 1.0, MaterialBuilder::color),
            (source.emissive, source.emissive_intensity.unwrap_or(1.0), MaterialBuilder::emissive),
            (source.specular, 1.0, MaterialBuilder::specular),
            (source.specular_color, 1.0, MaterialBuilder::specular_color),
            (source.sheen_color, source.sheen.unwrap_or(0.0), MaterialBuilder::sheen),
        ];
        for (color, factor, set) in colors {
            material =
                color.into_iter().fold(material, |material, color| set(material, Vec3::from(color) * factor));
        }
        let numbers: [(_, fn(_, _) -> _); 8] = [
            (source.shininess, MaterialBuilder::shininess),
            (source.roughness, MaterialBuilder::roughness),
            (source.metalness, MaterialBuilder::metalness),
            (source.ior, MaterialBuilder::ior),
            (source.specular_intensity, MaterialBuilder::specular_intensity),
            (source.clearcoat, MaterialBuilder::clearcoat),
            (source.clearcoat_roughness, MaterialBuilder::clearcoat_roughness),
            (source.sheen_roughness, MaterialBuilder::sheen_roughness),
        ];
        for (number, set) in numbers {
            material = number.into_iter().fold(material, set);
        }
        material = self.occluded(material.vertex_colors(source.vertex_colors), source)?;
        faces::drawn(looks::transmitting(material, source), source)
    }
}
