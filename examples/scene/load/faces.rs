//! Which faces are drawn, and how they are blended.

use tsl_runtime::material::{Blending, MaterialBuilder, Side};
use tsl_runtime::prelude::*;

use super::{Outcome, format};

/// `opacity` counts only with `blending`, and blended objects write depth too.
pub(super) fn drawn(material: MaterialBuilder, source: &format::Material) -> Outcome<MaterialBuilder> {
    let material = material.side(match source.side {
        format::Side::Front => Side::Front,
        format::Side::Back => Side::Back,
        format::Side::Double => Side::Double,
    });
    let blending = match source.blending {
        None => return Ok(material),
        Some(format::Blending::Normal | format::Blending::Premultiplied) => Blending::Alpha,
        Some(format::Blending::Additive) => Blending::Additive,
        Some(format::Blending::Multiply) => Blending::Multiply,
        Some(format::Blending::PremultipliedSource) => Blending::Premultiplied,
    };
    Ok(material.blending(blending).opacity(source.opacity.unwrap_or(1.0)).depth_write(true))
}

/// A blended material gives the clear texels of its own map their neighbours' colours, which the format does not.
pub(super) fn mapped(
    material: MaterialBuilder,
    map: &Texture2d,
    source: &format::Material,
) -> MaterialBuilder {
    match source.blending {
        None => material.map(Map::Color, map),
        Some(_) => {
            material.patch(Patch::new("map").color(shader!(|own: Vec4, at: Surface| own * map.sample(at.uv))))
        }
    }
}
