//! Which faces are drawn, and how they are blended.

use tsl_runtime::material::MaterialBuilder;

use super::{Outcome, format};

/// `opacity` counts only with `blending`, and blended objects write depth too.
pub(super) fn drawn(material: MaterialBuilder, source: &format::Material) -> Outcome<MaterialBuilder> {
    match (source.side, source.blending) {
        (format::Side::Front, None) => Ok(material),
        _ => Err("sides and blending cannot be drawn".into()),
    }
}
