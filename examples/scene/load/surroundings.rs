//! The environment, occlusion of its light, and fog.

use std::path::Path;

use tsl_runtime::material::MaterialBuilder;
use tsl_runtime::prelude::*;
use tsl_runtime::render::{Environment, Fog, Scene};

use super::{Assets, Outcome, find, format};

/// What scenes share of an environment.
pub(super) type Sky = Environment;

pub(super) fn sky(gpu: &Gpu, file: &Path) -> Outcome<Sky> {
    Ok(Environment::open(gpu, file)?)
}

impl Assets<'_> {
    /// Gives `scene` its environment and its fog.
    pub(super) fn surround(&self, scene: &mut Scene, source: &format::Scene) -> Outcome {
        if let Some(source) = &source.environment {
            let around = find("environment", &self.environments, &source.name)?.clone();
            let around = around.rotation(Quat::from_rotation_y(source.rotation_y));
            scene.sky = source.background_intensity.map(|intensity| around.clone().intensity(intensity));
            scene.environment = Some(around.intensity(source.intensity.unwrap_or(1.0)));
        }
        scene.fog = source.fog.as_ref().map(|fog| match *fog {
            format::Fog::Linear { color, near, far } => Fog::linear(color.into(), near, far),
            format::Fog::Exp2 { color, density } => Fog::exp2(color.into(), density),
        });
        Ok(())
    }

    pub(super) fn occluded(
        &self,
        material: MaterialBuilder,
        source: &format::Material,
    ) -> Outcome<MaterialBuilder> {
        let Some(name) = &source.ao_map else { return Ok(material) };
        let material = material.map(Map::Occlusion, find("texture", &self.textures, name)?);
        Ok(material.occlusion_strength(source.ao_map_intensity.unwrap_or(1.0)))
    }
}
