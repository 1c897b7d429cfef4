//! Copies that stand in for views of one layer or level, in our own passes.

use wgpu::{Origin3d, TextureUsages};

use super::super::Gpu;
use super::super::resource::Intent;
use crate::Result;
use crate::graph::{Dimension, Sampler, lock};
use crate::lang::texture::{Shape, Texel, Texture, target};

impl Gpu {
    /// A handle through which a shader can read `slice` after what `encoder` has so far. A copy
    /// that is `kept` serves the next such call too, so that steady frames make nothing.
    pub(in crate::gpu) fn readable<S: Shape, T: Texel>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        slice: &Texture<S, T>,
        kept: bool,
    ) -> Result<Texture<S, T>> {
        let (source, _) = self.texture(&slice.resource, Intent::Read)?;
        let (whole, format) = (&source.raw.texture, source.raw.texture.format());
        // wgpu copies from a colour attachment. On a desktop every colour format can be one, whatever wgpu believes.
        let can_copy = whole.usage().contains(TextureUsages::COPY_SRC)
            && !format.is_depth_stencil_format()
            && (self.is_desktop_opengl()
                || self.usages_of(format).contains(TextureUsages::RENDER_ATTACHMENT));
        let must_copy = self.is_opengl() && (source.raw.is_layer() || source.raw.is_level());
        let Some(part) = source.raw.part.filter(|_| must_copy && can_copy) else { return Ok(slice.clone()) };

        let known = lock(&source.raw.family.copies).get(&part.level).filter(|_| kept).cloned();
        let copy = match known {
            Some(data) => Texture::from_data(data, Sampler::LINEAR),
            None => Texture::<S, T>::blank_of_size(self, target(&slice.resource).0.size, format, 1)?,
        };
        lock(&source.raw.family.copies).extend(kept.then(|| (part.level, target(&copy.resource).0)));
        let (made, _) = self.texture(&copy.resource, Intent::Write)?;
        let z = if S::DIMENSION == Dimension::D3 { 0 } else { part.layer };
        let origin = Origin3d { z, ..Origin3d::ZERO };
        let from = wgpu::TexelCopyTextureInfo { mip_level: part.level, origin, ..whole.as_image_copy() };
        encoder.copy_texture_to_texture(from, made.raw.texture.as_image_copy(), made.raw.texture.size());
        Ok(copy)
    }
}
