//! Images and samplers.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use gltf::json::Index;
use gltf::json::texture::{MagFilter, MinFilter, Sampler as Filtering, WrappingMode};

use super::reader::FileReader;
use super::{PlacedFault, fault, item, known, uri};
use crate::texture::{Alpha, Filter};
use crate::{Image, Result, Sampler, Texture2d, Wrap};

#[derive(Default)]
pub struct TextureCache {
    /// The first image with each URI or buffer view.
    firsts: HashMap<(Option<String>, Option<usize>), usize>,
    images: HashMap<usize, Image>,
    /// By the image, whether it holds colours, and whether it has mip levels.
    texels: HashMap<(usize, bool, bool), Texture2d>,
    /// The same with a sampler, so that two maps of one texture take one binding.
    handles: HashMap<((usize, bool, bool), Sampler), Texture2d>,
}

impl FileReader<'_, '_> {
    /// None if it has no image that can be read, as where only an extension gives it one.
    pub fn texture(
        &mut self,
        index: Index<gltf::json::Texture>,
        is_color: bool,
    ) -> Result<Option<Texture2d>> {
        let source = item(&self.root.textures, index, "texture")?;
        if self.json["textures"][index.value()].get("source").is_none() {
            return Ok(None);
        }
        let mut read = || {
            let (sampler, has_levels) = match source.sampler {
                Some(index) => sampler(item(&self.root.samplers, index, "sampler")?)
                    .within(|| format!("sampler {index}"))?,
                None => sampler(&Filtering::default())?,
            };
            let (first, image) = self.image(source.source)?;
            let key = (first, is_color, has_levels);
            if let Entry::Vacant(vacant) = self.textures.texels.entry(key) {
                // A material that takes its alpha for opacity says so itself.
                let texture =
                    if is_color { Texture2d::from_srgb(&image) } else { Texture2d::from_linear(&image) };
                let texture = texture.with_alpha(Alpha::Data);
                vacant.insert(if has_levels { texture.with_mipmaps()? } else { texture });
            }
            let TextureCache { texels, handles, .. } = &mut self.textures;
            Ok(Some(
                handles.entry((key, sampler)).or_insert_with(|| texels[&key].with_sampler(sampler)).clone(),
            ))
        };
        read().within(|| format!("texture {index}"))
    }

    /// With the first index that has the same bytes. Those say what kind it is, whatever its `mimeType`.
    fn image(&mut self, index: Index<gltf::json::Image>) -> Result<(usize, Image)> {
        let source = item(&self.root.images, index, "image")?;
        let origin = (source.uri.clone(), source.buffer_view.map(|view| view.value()));
        let first = *self.textures.firsts.entry(origin).or_insert(index.value());
        if !self.textures.images.contains_key(&first) {
            let image = self.decoded(source).within(|| format!("image {index}"))?;
            self.textures.images.insert(first, image);
        }
        Ok((first, self.textures.images[&first].clone()))
    }

    fn decoded(&mut self, source: &gltf::json::Image) -> Result<Image> {
        match (&source.uri, source.buffer_view) {
            (Some(name), _) => Image::decode(&uri::read(name, self.fetch)?),
            (None, Some(view)) => {
                // Views may overlap, and a few bytes of an image may be very many pixels.
                self.spend(16 * self.view(view)?.len() as u64)?;
                Image::decode(self.view(view)?)
            }
            (None, None) => Err(fault("it has neither a `uri` nor a `bufferView`")),
        }
    }
}

/// With whether it reads mip levels.
fn sampler(source: &Filtering) -> Result<(Sampler, bool)> {
    use Filter::{Linear, Nearest};

    let mut sampler = Sampler::LINEAR;
    if source.mag_filter.map(|filter| known(filter, "magFilter")).transpose()? == Some(MagFilter::Nearest) {
        sampler.magnify = Nearest;
    }
    let (within, between) = match source.min_filter.map(|filter| known(filter, "minFilter")).transpose()? {
        Some(MinFilter::Nearest) => (Nearest, None),
        Some(MinFilter::Linear) => (Linear, None),
        Some(MinFilter::NearestMipmapNearest) => (Nearest, Some(Nearest)),
        Some(MinFilter::LinearMipmapNearest) => (Linear, Some(Nearest)),
        Some(MinFilter::NearestMipmapLinear) => (Nearest, Some(Linear)),
        Some(MinFilter::LinearMipmapLinear) | None => (Linear, Some(Linear)),
    };
    (sampler.minify, sampler.mipmap) = (within, between.unwrap_or(within));
    let (along_u, along_v) = (known(source.wrap_s, "wrapS")?, known(source.wrap_t, "wrapT")?);
    sampler.wrap = [along_u, along_v, along_v].map(|mode| match mode {
        WrappingMode::ClampToEdge => Wrap::Clamp,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
        WrappingMode::Repeat => Wrap::Repeat,
    });
    Ok((sampler, between.is_some()))
}
