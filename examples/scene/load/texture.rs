//! Textures.

use tsl_runtime::prelude::*;
use tsl_runtime::texture::Alpha;

use super::{Outcome, format};

pub(super) fn texture(source: &format::Texture) -> Outcome<Texture2d> {
    let image = Image::from_rgba8(source.width, source.height, source.data.clone())?;
    let texture = match source.format {
        format::Format::Srgb => Texture2d::from_srgb(&image),
        format::Format::Linear => Texture2d::from_linear(&image),
    };
    // The format filters each of the four numbers by itself.
    let texture = texture.with_alpha(Alpha::Data);
    let sampler = match source.filter {
        format::Filter::Linear => Sampler::LINEAR,
        format::Filter::Nearest => Sampler::NEAREST,
    };
    let wrap = match source.wrap {
        format::Wrap::Clamp => Wrap::Clamp,
        format::Wrap::Repeat => Wrap::Repeat,
        format::Wrap::Mirror => Wrap::Mirror,
    };
    Ok(if source.mipmaps { texture.with_mipmaps()? } else { texture }.with_sampler(sampler.wrap(wrap)))
}
