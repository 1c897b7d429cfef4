//! The shapes and texel types that tell one kind of texture from another.

use glam::{IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

use crate::graph::{Dimension, Scalar, TextureClass, TextureType};
use crate::lang::Value;

pub(crate) mod sealed {
    use crate::graph::{Dimension, Scalar};

    pub trait Arrangement: 'static {
        const DIMENSION: Dimension;
        const MULTISAMPLED: bool;
    }

    pub trait TexelScalar: 'static {
        /// None for depth.
        const SCALAR: Option<Scalar>;
    }
}

/// How the texels of a [`Texture`](super::Texture) are arranged.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// use tsl_runtime::texture::{D1, Shape};
///
/// fn has_mipmaps<S: Shape>(texture: &Texture<S>) -> bool { texture.level_count() > 1 }
/// assert!(!has_mipmaps(&Texture::<D1>::from_texels([2], &[Vec4::X, Vec4::Y])?));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub trait Shape: sealed::Arrangement {
    /// Its size on the host: texels along each axis, then the layers or cubes of an array.
    type Extent: Copy + AsRef<[u32]> + AsMut<[u32]> + Default;
    /// Its size in a shader, without layers.
    type Size: Value;
    /// Where to sample it.
    type Coordinate: Value;
}

/// What loading from a [`Texture`](super::Texture) gives: [`Vec4`], [`IVec4`], [`UVec4`] or [`Depth`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// use tsl_runtime::texture::D2;
///
/// let signed = Texture::<D2, IVec4>::from_texels([1, 1], &[IVec4::NEG_ONE])?;
/// assert_eq!(shader!(|| signed.load(uvec2(0)).r).eval(())?, -1);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub trait Texel: sealed::TexelScalar {
    /// The type in a shader.
    type Value: Value;
}

macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident $dimension:ident $multisampled:literal $axes:literal
        $size:ident $coordinate:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl sealed::Arrangement for $name {
            const DIMENSION: Dimension = Dimension::$dimension;
            const MULTISAMPLED: bool = $multisampled;
        }

        impl Shape for $name {
            type Extent = [u32; $axes];
            type Size = $size;
            type Coordinate = $coordinate;
        }
    )*};
}

shapes! {
    /// A row.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let ramp = Texture::<tsl_runtime::texture::D1>::from_texels([2], &[Vec4::X, Vec4::Y])?;
    /// assert_eq!(shader!(|x: u32| ramp.load(x)).eval(1)?, Vec4::Y);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    D1 D1 false 1 u32 f32;
    /// A picture.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let ids = Texture::<tsl_runtime::texture::D2, UVec4>::from_texels([1, 2], &[UVec4::X, UVec4::Y])?;
    /// assert_eq!(shader!(|texel: UVec2| ids.load(texel)).eval(uvec2(0, 1))?, UVec4::Y);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    D2 D2 false 2 UVec2 Vec2;
    /// Pictures of one size, as layers.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let ids = Texture::<tsl_runtime::texture::D2Array, UVec4>::from_texels([1, 1, 2], &[UVec4::X, UVec4::Y])?;
    /// assert_eq!(shader!(|layer: u32| ids.load(uvec2(0), layer)).eval(1)?, UVec4::Y);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    D2Array D2Array false 3 UVec2 Vec2;
    /// A volume.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let voxels = Texture::<tsl_runtime::texture::D3, UVec4>::from_texels([1, 1, 2], &[UVec4::X, UVec4::Y])?;
    /// assert_eq!(shader!(|voxel: UVec3| voxels.load(voxel)).eval(UVec3::Z)?, UVec4::Y);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    D3 D3 false 3 UVec3 Vec3;
    /// Six square faces, in the order +x, -x, +y, -y, +z, -z.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// use tsl_runtime::texture::{Cube, Depth};
    ///
    /// let around_a_lamp = Texture::<Cube, Depth>::from_texels([1, 1], &[1.0, 1.0, 1.0, 0.0, 1.0, 1.0])?;
    /// assert_eq!(shader!(|direction: Vec3| around_a_lamp.sample_level(direction, 0)).eval(Vec3::NEG_Y)?, 0.0);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    Cube Cube false 2 UVec2 Vec3;
    /// Cubes of one size, as layers.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let probes = Texture::<tsl_runtime::texture::CubeArray>::from_texels([1, 1, 2], &[Vec4::ONE; 12])?;
    /// assert_eq!(shader!(|probe: u32| probes.sample(Vec3::Y, probe)).eval(1)?, Vec4::ONE);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    CubeArray CubeArray false 3 UVec2 Vec3;
    /// A picture with several samples in each texel.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// use tsl_runtime::texture::Multisampled;
    ///
    /// shader! {
    ///     fn resolve(samples: &Texture<Multisampled>, pixel: UVec2) -> Vec4 {
    ///         (0..4).map(|sample| samples.load_sample(pixel, sample)).sum::<Vec4>() / 4.0
    ///     }
    /// }
    /// ```
    Multisampled D2 true 2 UVec2 Vec2;
}

/// The texels of a depth texture, each an `f32`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// use tsl_runtime::texture::{D2, Depth};
///
/// let farthest = Texture::<D2, Depth>::from_texels([1, 1], &[1.0])?;
/// assert_eq!(shader!(|| farthest.load(uvec2(0))).eval(())?, 1.0);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Depth {}

macro_rules! texels {
    ($($name:ident $scalar:expr, $value:ident;)*) => {$(
        impl sealed::TexelScalar for $name {
            const SCALAR: Option<Scalar> = $scalar;
        }

        impl Texel for $name {
            type Value = $value;
        }
    )*};
}

texels! {
    Vec4 Some(Scalar::F32), Vec4;
    IVec4 Some(Scalar::I32), IVec4;
    UVec4 Some(Scalar::U32), UVec4;
    Depth None, f32;
}

pub(crate) fn texture_type<S: Shape, T: Texel>() -> TextureType {
    let multisampled = S::MULTISAMPLED;
    let class = match T::SCALAR {
        Some(scalar) => TextureClass::Color { scalar, multisampled },
        None => TextureClass::Depth { multisampled },
    };
    TextureType { dimension: S::DIMENSION, class }
}

fn faces(dimension: Dimension) -> u32 {
    if matches!(dimension, Dimension::Cube | Dimension::CubeArray) { 6 } else { 1 }
}

/// As [`TextureData::size`](crate::graph::TextureData::size).
pub(crate) fn full_size<S: Shape>(extent: S::Extent) -> [u32; 3] {
    let mut size = [1_u32; 3];
    size[..extent.as_ref().len()].copy_from_slice(extent.as_ref());
    size[2] = size[2].saturating_mul(faces(S::DIMENSION));
    size
}

/// The inverse of [`full_size`].
pub(super) fn extent<S: Shape>([width, height, depth]: [u32; 3]) -> S::Extent {
    let mut extent = S::Extent::default();
    let axes = extent.as_ref().len();
    extent.as_mut().copy_from_slice(&[width, height, depth / faces(S::DIMENSION)][..axes]);
    extent
}
