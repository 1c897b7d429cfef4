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
pub trait Shape: sealed::Arrangement {
    /// Its size on the host: texels along each axis, then the layers or cubes of an array.
    type Extent: Copy + AsRef<[u32]> + AsMut<[u32]> + Default;
    /// Its size in a shader, without layers.
    type Size: Value;
    /// Where to sample it.
    type Coordinate: Value;
}

/// What loading from a [`Texture`](super::Texture) gives: [`Vec4`], [`IVec4`], [`UVec4`] or [`Depth`].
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
    D1 D1 false 1 u32 f32;
    /// A picture.
    D2 D2 false 2 UVec2 Vec2;
    /// Pictures of one size, as layers.
    D2Array D2Array false 3 UVec2 Vec2;
    /// A volume.
    D3 D3 false 3 UVec3 Vec3;
    /// Six square faces, in the order +x, -x, +y, -y, +z, -z.
    Cube Cube false 2 UVec2 Vec3;
    /// Cubes of one size, as layers.
    CubeArray CubeArray false 3 UVec2 Vec3;
    /// A picture with several samples in each texel.
    Multisampled D2 true 2 UVec2 Vec2;
}

/// The texels of a depth texture, each an `f32`.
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
