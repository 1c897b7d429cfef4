//! The environment, occlusion of its light, and fog.

use std::path::Path;

use tsl_runtime::material::MaterialBuilder;
use tsl_runtime::prelude::*;
use tsl_runtime::render::Scene;

use super::{Assets, Outcome, find, format};

/// What scenes share of an environment.
pub(super) type Sky = Image;

pub(super) fn sky(_gpu: &Gpu, file: &Path) -> Outcome<Sky> {
    Ok(Image::open(file)?)
}

impl Assets<'_> {
    /// Gives `scene` its environment and its fog.
    pub(super) fn surround(&self, _scene: &mut Scene, source: &format::Scene) -> Outcome {
        if let Some(environment) = &source.environment {
            find("environment", &self.environments, &environment.name)?;
            return Err("an environment cannot be drawn".into());
        }
        if source.fog.is_some() {
            return Err("fog cannot be drawn".into());
        }
        Ok(())
    }

    pub(super) fn occluded(
        &self,
        material: MaterialBuilder,
        source: &format::Material,
    ) -> Outcome<MaterialBuilder> {
        match source.ao_map {
            Some(_) => Err("an occlusion map cannot be drawn".into()),
            None => Ok(material),
        }
    }
}
