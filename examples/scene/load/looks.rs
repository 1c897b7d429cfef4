//! Toon shading, matcaps and glass.

use tsl_runtime::material::MaterialBuilder;

use super::{Assets, Outcome, format};

impl Assets<'_> {
    pub(super) fn toon(&self, _source: &format::Material) -> Outcome<MaterialBuilder> {
        Err("toon shading cannot be drawn".into())
    }

    pub(super) fn matcap(&self, _source: &format::Material) -> Outcome<MaterialBuilder> {
        Err("a matcap cannot be drawn".into())
    }
}

pub(super) fn transmitting(material: MaterialBuilder, source: &format::Material) -> Outcome<MaterialBuilder> {
    match source.transmission.filter(|&share| share != 0.0) {
        Some(_) => Err("transmission cannot be drawn".into()),
        None => Ok(material),
    }
}
