//! Handles through which shaders reach Bevy's images and buffers.

use std::sync::Arc;

use bevy::prelude::{Handle, Image};
use bevy::render::render_resource::TextureFormat;
use bevy::render::storage::ShaderBuffer;
use tsl_runtime::texture::{Shape, Texel};
use tsl_runtime::{Buffer, Result, StorageTexture, Texture, Value};

/// The payload of a handle.
#[derive(Clone)]
pub enum External {
    Image(Handle<Image>),
    Buffer(Handle<ShaderBuffer>),
    /// What a camera has drawn so far.
    Frame,
}

/// One of Bevy's images as a texture of any shape, which keeps the image loaded. For a `Texture2d`,
/// [`image.to_tsl()`](crate::ToTsl) is the same.
///
/// What uses it waits until the image is loaded, and follows its changes. It has the image's own sampler, unless
/// you give it another than `Sampler::LINEAR`.
///
/// ```
/// use bevy::prelude::*;
/// use tsl_bevy::prelude::*;
///
/// # let image = Handle::default();
/// let sky: TextureCube = tsl_bevy::texture(image);
/// let mirror = shader!(|_: Vec4, at: Surface| sky.sample(reflect(-at.view, at.normal).to_vec3()));
/// ```
pub fn texture<S: Shape, T: Texel>(image: Handle<Image>) -> Texture<S, T> {
    Texture::external(Arc::new(External::Image(image)))
}

/// One of Bevy's images, for shaders to write. It must have this `format`, and `TextureUsages::STORAGE_BINDING`.
///
/// # Errors
/// If WGSL cannot store texels of type `T` in that format.
#[track_caller]
pub fn storage_texture<S: Shape, T: Texel>(
    image: Handle<Image>,
    format: TextureFormat,
) -> Result<StorageTexture<S, T>> {
    Texture::<S, T>::external_storage(Arc::new(External::Image(image)), &wgsl_name(format))?.storage()
}

/// One of Bevy's buffers, which Bevy's `Readback` can bring back to the host. Its elements lie as
/// [`Buffer::bytes`] gives them, and [`Buffer::from_bytes`] reads them.
pub fn buffer<T: Value>(buffer: Handle<ShaderBuffer>) -> Buffer<T> {
    Buffer::external(Arc::new(External::Buffer(buffer)))
}

pub fn wgsl_name(format: TextureFormat) -> String {
    format!("{format:?}").to_lowercase()
}
