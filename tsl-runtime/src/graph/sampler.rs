//! How textures are sampled.

use std::sync::Arc;

use super::{Contents, Resource, ResourceKind, Scalar, TextureClass};

/// How a texture is filtered and wrapped. The default is [`Sampler::LINEAR`].
///
/// Depth is filtered by comparing samples alone; other samples of it take the nearest texel.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let ground = Texture2d::from_texels([2, 1], &[Vec4::ZERO, Vec4::ONE])?;
/// ground.set_sampler(Sampler::LINEAR.wrap(Wrap::Repeat).anisotropy(8));
/// assert_eq!(shader!(|uv: Vec2| ground.sample(uv).r).eval(vec2(1.0, 0.5))?, 0.5);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Between texels that are larger than a pixel.
    pub magnify: Filter,
    /// Between texels that are smaller than a pixel.
    pub minify: Filter,
    /// Between levels.
    pub mipmap: Filter,
    /// Along each axis.
    pub wrap: [Wrap; 3],
    /// What comparing samples of a depth texture test.
    pub compare: Compare,
    /// The most samples to take along a slanted surface, from 1 to 16. It counts only on a GPU,
    /// and only if every filter is linear.
    pub anisotropy: u8,
}

impl Sampler {
    /// Blends texels and levels, and clamps at the edges.
    pub const LINEAR: Self = Self::filtering(Filter::Linear);
    /// Takes the closest texel, and clamps at the edges.
    pub const NEAREST: Self = Self::filtering(Filter::Nearest);

    const fn filtering(filter: Filter) -> Self {
        let (wrap, compare) = ([Wrap::Clamp; 3], Compare::LessEqual);
        Self { magnify: filter, minify: filter, mipmap: filter, wrap, compare, anisotropy: 1 }
    }

    /// The same, wrapping in this way along every axis.
    #[must_use]
    pub const fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap: [wrap; 3], ..self }
    }

    /// The same, with this comparison.
    #[must_use]
    pub const fn compare(self, compare: Compare) -> Self {
        Self { compare, ..self }
    }

    /// The same, with this anisotropy.
    #[must_use]
    pub const fn anisotropy(self, anisotropy: u8) -> Self {
        Self { anisotropy, ..self }
    }

    pub(crate) fn is_nearest(self) -> bool {
        [self.magnify, self.minify, self.mipmap] == [Filter::Nearest; 3]
    }

    /// The same as WebGPU takes it, in a binding that `may_blend` texels or not.
    pub(crate) fn for_binding(self, may_blend: bool) -> Self {
        if !may_blend {
            return Self { wrap: self.wrap, compare: self.compare, ..Self::NEAREST };
        }
        let is_linear = [self.magnify, self.minify, self.mipmap] == [Filter::Linear; 3];
        self.anisotropy(if is_linear { self.anisotropy.clamp(1, 16) } else { 1 })
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self::LINEAR
    }
}

/// How neighbouring texels or levels are combined.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// use tsl_runtime::texture::Filter;
///
/// let mut pixel_art = Sampler::LINEAR;
/// pixel_art.magnify = Filter::Nearest;
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The closest one.
    Nearest,
    /// A blend, by distance.
    #[default]
    Linear,
}

/// What lies outside 0..1.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let ramp = Texture2d::from_texels([2, 1], &[Vec4::ZERO, Vec4::ONE])?;
/// let outside = shader!(|| ramp.sample(vec2(1.25, 0.5)).r);
/// assert_eq!(outside.eval(())?, 1.0);
/// ramp.set_sampler(Sampler::LINEAR.wrap(Wrap::Repeat));
/// assert_eq!(outside.eval(())?, 0.0);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The texel at the edge.
    #[default]
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, mirrored every other time.
    Mirror,
}

/// When a comparing sample gives 1: if the reference stands in this relation to the stored depth.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// use tsl_runtime::texture::Compare;
///
/// let reversed = DepthTexture::from_texels([1, 1], &[0.5])?;
/// reversed.set_sampler(Sampler::LINEAR.compare(Compare::Greater));
/// assert_eq!(shader!(|depth: f32| reversed.sample_compare_level(vec2(0.5), depth)).eval(0.75)?, 1.0);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Compare {
    Never,
    Less,
    Equal,
    #[default]
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

/// All that the binding of a texture's sampler depends on. Textures that agree in it can share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SamplerNeeds {
    pub settings: Sampler,
    /// The address of what an engine or a backend has in place of those settings.
    pub owner: Option<usize>,
    /// Whether it is of float colours. Nothing else can be filtered.
    pub is_float: bool,
    /// As [`TextureData::is_unfilterable`](super::TextureData::is_unfilterable).
    pub is_unfilterable: bool,
}

impl SamplerNeeds {
    /// None for anything but a texture.
    pub fn of(texture: &Resource) -> Option<Self> {
        let ResourceKind::Texture(ty) = texture.kind() else { return None };
        let Contents::Texture(data, settings) = texture.contents().clone() else { return None };
        let owner = data.own_sampler.clone().or_else(|| data.copies.lock().external.clone());
        Some(Self {
            settings,
            owner: owner.map(|owner| Arc::as_ptr(&owner).addr()),
            is_float: matches!(ty.class, TextureClass::Color { scalar: Scalar::F32, .. }),
            is_unfilterable: data.is_unfilterable(settings),
        })
    }

    /// Whether its layout is one that filters, on any device.
    pub fn filters(self) -> bool {
        self.is_float && !self.is_unfilterable
    }
}
