//! Textures of every kind: handles that shaders capture, and the data that they point at.
//!
//! ```
//! # use tsl_runtime::prelude::*;
//! let ramp = Texture2d::from_texels([2, 1], &[Vec4::ZERO, Vec4::ONE])?.with_mipmaps()?;
//! assert_eq!(shader!(|| (ramp.size(), ramp.levels())).eval(())?, (uvec2(2, 1), 2));
//! assert_eq!(shader!(|| ramp.load(uvec2(1, 0)).r).eval(())?, 1.0);
//! assert_eq!(shader!(|| ramp.sample_level(vec2(0.0), 1.0).r).eval(())?, 0.5);
//! assert_eq!(shader!(|| ramp.offset(ivec2(1, 0)).sample(vec2(0.25)).r).eval(())?, 1.0);
//! # Ok::<(), tsl_runtime::Error>(())
//! ```

pub(crate) mod create;
pub(crate) mod kinds;
mod methods;
mod mipmaps;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use glam::{Mat3, Vec4};

pub use kinds::{Cube, CubeArray, D1, D2, D2Array, D3, Depth, Multisampled, Shape, Texel};
pub(in crate::lang) use methods::TexelAt;

use super::Uniform;
pub use crate::graph::{Alpha, Compare, Filter, Sampler, Wrap};
use crate::graph::{
    Contents, Dimension, Opaque, Resource, ResourceKind, TextureClass, TextureData, TextureType,
};
use crate::{Error, ErrorKind, Result};

/// A handle to a texture of shape `S` with texels `T`, and to the [`Sampler`] that comes with it.
///
/// A shader that names a handle reads whatever it points at when a draw is recorded. Clones are the
/// same handle. The common kinds have names of their own, such as [`Texture2d`].
///
/// ```
/// use tsl_runtime::prelude::*;
///
/// let black_and_white = Image::from_fn(2, 1, |x, _| Vec4::splat(x as f32))?;
/// let ramp = Texture2d::from_linear(&black_and_white);
/// let lookup = shader!(|uv: Vec2| ramp.sample(uv).r);
/// assert_eq!(lookup.eval(vec2(0.5, 0.5))?, 0.5);
///
/// ramp.set_sampler(Sampler::NEAREST);
/// assert_eq!(lookup.eval(vec2(0.6, 0.5))?, 1.0);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub struct Texture<S, T = Vec4> {
    pub(crate) resource: Resource,
    transform: Option<Uniform<Mat3>>,
    kind: PhantomData<fn() -> (S, T)>,
}

/// A handle through which shaders write, and load, the first level of a [`Texture`].
///
/// [`Texture::storage`] makes one, which follows that handle wherever it is pointed. Its texel format is
/// part of the shader, and so cannot change.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let canvas = Texture2d::from_texels([2, 1], &[Vec4::ZERO; 2])?;
/// let brush = canvas.storage()?;
/// shader!(|| brush.store(uvec2(1, 0), Vec4::ONE)).eval(())?;
/// assert_eq!(shader!(|| canvas.load(uvec2(1, 0))).eval(())?, Vec4::ONE);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub struct StorageTexture<S = D2, T = Vec4> {
    pub(crate) resource: Resource,
    kind: PhantomData<fn() -> (S, T)>,
}

/// A picture.
///
/// ```no_run
/// # use tsl_runtime::prelude::*;
/// let photo = Texture2d::from_srgb(&Image::open("photo.jpg")?);
/// let mirrored = shader!(|uv: Vec2| photo.sample(uv.flipS()));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub type Texture2d = Texture<D2>;
/// Pictures of one size, as layers.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let layers = Texture2dArray::from_texels([1, 1, 2], &[Vec4::X, Vec4::Y])?;
/// assert_eq!(shader!(|layer: u32| layers.sample(vec2(0.5), layer)).eval(1)?, Vec4::Y);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub type Texture2dArray = Texture<D2Array>;
/// A volume.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let volume = Texture3d::from_texels([1, 1, 2], &[Vec4::ZERO, Vec4::ONE])?;
/// assert_eq!(shader!(|p: Vec3| volume.sample(p).r).eval(Vec3::splat(0.5))?, 0.5);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub type Texture3d = Texture<D3>;
/// Six square faces, sampled by direction.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let sky = TextureCube::from_texels([1, 1], &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(Vec4::splat))?;
/// assert_eq!(shader!(|direction: Vec3| sky.sample(direction).r).eval(Vec3::Y)?, 2.0);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub type TextureCube = Texture<Cube>;
/// A depth buffer or a shadow map.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let shadow_map = DepthTexture::from_texels([1, 1], &[0.5])?;
/// let lit = shader!(|depth: f32| shadow_map.sample_compare_level(vec2(0.5), depth));
/// assert_eq!([lit.eval(0.25)?, lit.eval(0.75)?], [1.0, 0.0]);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub type DepthTexture = Texture<D2, Depth>;

/// What a texture handle points at.
pub(crate) fn target(resource: &Resource) -> (Arc<TextureData>, Sampler) {
    match &*resource.contents() {
        Contents::Texture(data, sampler) => (data.clone(), *sampler),
        _ => unreachable!("a texture handle always points at a texture"),
    }
}

impl<S: Shape, T: Texel> Texture<S, T> {
    pub(crate) fn from_data(data: Arc<TextureData>, sampler: Sampler) -> Self {
        let kind = ResourceKind::Texture(kinds::texture_type::<S, T>());
        let resource = Resource::new(kind, Contents::Texture(data, sampler));
        Self { resource, transform: None, kind: PhantomData }
    }

    /// Points this handle at the texels and the sampler that `other` has now. Nothing is rebuilt.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let picture = Texture2d::from_texels([1, 1], &[Vec4::X])?;
    /// let show = shader!(|uv: Vec2| picture.sample(uv));
    /// picture.point_at(&Texture2d::from_texels([1, 1], &[Vec4::Y])?);
    /// assert_eq!(show.eval(Vec2::ZERO)?, Vec4::Y);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn point_at(&self, other: &Self) {
        self.resource.point_at(&other.resource);
    }

    /// Exchanges what two handles point at, as between the passes of a ping-pong.
    pub fn swap(&self, other: &Self) {
        self.resource.swap(&other.resource);
    }

    /// The size of its first level: texels along each axis, then the layers or cubes of an array.
    pub fn extent(&self) -> S::Extent {
        kinds::extent::<S>(target(&self.resource).0.size)
    }

    /// The number of its mip levels.
    pub fn level_count(&self) -> u32 {
        target(&self.resource).0.levels
    }

    /// How it is filtered and wrapped.
    pub fn sampler(&self) -> Sampler {
        target(&self.resource).1
    }

    /// Changes how it is filtered and wrapped. Nothing is rebuilt.
    pub fn set_sampler(&self, sampler: Sampler) {
        if let Contents::Texture(data, current) = &mut *self.resource.contents() {
            (*data, *current) = (data.sampled_by(None), sampler);
        }
    }

    /// A separate handle to the texels that this one has now, with another sampler.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let smooth = Texture2d::from_texels([2, 1], &[Vec4::ZERO, Vec4::ONE])?;
    /// let blocky = smooth.with_sampler(Sampler::NEAREST);
    /// let both = shader!(|uv: Vec2| (smooth.sample(uv).r, blocky.sample(uv).r));
    /// assert_eq!(both.eval(vec2(0.625, 0.5))?, (0.75, 1.0));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[must_use]
    pub fn with_sampler(&self, sampler: Sampler) -> Self {
        Self {
            transform: self.transform.clone(),
            ..Self::from_data(target(&self.resource).0.sampled_by(None), sampler)
        }
    }

    /// A separate handle to what this one has now, with a backend's sampler or without.
    pub(crate) fn with_own_sampler(&self, own: Option<Opaque>) -> Self {
        let (data, sampler) = target(&self.resource);
        Self { transform: self.transform.clone(), ..Self::from_data(data.sampled_by(own), sampler) }
    }

    /// The same, with that of `other`.
    pub(crate) fn sampled_like<R>(&self, other: &Texture<R, T>) -> Self {
        self.with_own_sampler(target(&other.resource).0.own_sampler.clone())
    }

    /// What the fourth number of its texels means: [`Alpha::Straight`] if they are sRGB, and otherwise
    /// [`Alpha::Data`], unless [`with_alpha`](Self::with_alpha) says so.
    pub fn alpha(&self) -> Alpha {
        target(&self.resource).0.alpha
    }

    /// A separate handle to the texels that this one has now, which takes their fourth number for
    /// `alpha`. No texel changes: it decides how mip levels are made from here on.
    ///
    /// ```
    /// use tsl_runtime::prelude::*;
    /// use tsl_runtime::texture::Alpha;
    ///
    /// let white_and_clear = Image::from_pixels(2, 1, vec![Vec4::ONE, Vec4::ZERO])?;
    /// let sprite = Texture2d::from_linear(&white_and_clear).with_alpha(Alpha::Straight).with_mipmaps()?;
    /// assert_eq!(shader!(|| sprite.load_level(uvec2(0), 1)).eval(())?, vec4(1.0, 1.0, 1.0, 0.5));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[must_use]
    pub fn with_alpha(&self, alpha: Alpha) -> Self {
        let (data, sampler) = target(&self.resource);
        let data = Arc::new(TextureData { alpha, ..TextureData::clone(&data) });
        Self { transform: self.transform.clone(), ..Self::from_data(data, sampler) }
    }

    /// A separate handle to what this one has now, for work that looks at it more than once while
    /// other threads may point it elsewhere.
    #[cfg(feature = "wgpu")]
    pub(crate) fn snapshot(&self) -> Self {
        let (data, sampler) = target(&self.resource);
        Self::from_data(data, sampler)
    }

    /// A handle through which shaders write whatever this one points at, now or later.
    ///
    /// It is an error if WGSL has no storage texture of this shape and format, as for sRGB.
    #[track_caller]
    pub fn storage(&self) -> Result<StorageTexture<S, T>> {
        let problem = match (S::DIMENSION, T::SCALAR.zip(target(&self.resource).0.storage_format)) {
            (Dimension::Cube | Dimension::CubeArray, _) => "is a cube",
            _ if S::MULTISAMPLED => "is multisampled",
            (_, None) => "needs a format that WGSL can store, such as Rgba8Unorm, Rgba16Float or R32Float",
            (dimension, Some((scalar, format))) => {
                let ty = TextureType { dimension, class: TextureClass::Storage { scalar, format } };
                let resource = self.resource.seen_as(ResourceKind::Texture(ty));
                return Ok(StorageTexture { resource, kind: PhantomData });
            }
        };
        Err(Error::new(ErrorKind::Usage, format!("this texture cannot be a storage texture: it {problem}"))
            .here())
    }
}

impl<S: Shape<Coordinate = glam::Vec2>, T: Texel> Texture<S, T> {
    /// The same handle, but samples through it move their uv by `transform` first: to tile, shift or
    /// turn the picture. [`Mat3::from_scale_angle_translation`] makes such a matrix.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let shift = Uniform::new(Mat3::from_translation(vec2(0.5, 0.0)));
    /// let ramp = Texture2d::from_texels([2, 1], &[Vec4::ZERO, Vec4::ONE])?.with_transform(&shift);
    /// assert_eq!(shader!(|uv: Vec2| ramp.sample(uv).r).eval(vec2(0.25, 0.5))?, 1.0);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[must_use]
    pub fn with_transform(&self, transform: &Uniform<Mat3>) -> Self {
        Self { transform: Some(transform.clone()), ..self.clone() }
    }

    /// What [`with_transform`](Self::with_transform) gave it.
    pub fn transform(&self) -> Option<&Uniform<Mat3>> {
        self.transform.as_ref()
    }
}

impl<S, T> Clone for Texture<S, T> {
    fn clone(&self) -> Self {
        Self { resource: self.resource.clone(), transform: self.transform.clone(), kind: PhantomData }
    }
}

impl<S, T> Clone for StorageTexture<S, T> {
    fn clone(&self) -> Self {
        Self { resource: self.resource.clone(), kind: PhantomData }
    }
}

impl<S, T> fmt::Debug for Texture<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Texture").field(&target(&self.resource).0.size).finish()
    }
}

impl<S, T> fmt::Debug for StorageTexture<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StorageTexture").field(&target(&self.resource).0.size).finish()
    }
}
