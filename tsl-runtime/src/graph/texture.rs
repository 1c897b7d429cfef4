//! The types of textures, and what shaders do with them.

use super::{AtomicOp, ResourceId, Scalar, Type, ValueId};

/// A texture's type in WGSL.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::reflect::*;
/// # let photo = Texture2d::from_srgb(&Image::from_rgba8(1, 1, vec![255, 128, 0, 255])?);
/// let compiled = shader!(|uv: Vec2| photo.sample_level(uv, 0.0)).compile()?;
/// let BindingKind::Texture { ty, .. } = compiled.binding_of(&photo).unwrap().kind else { unreachable!() };
/// assert_eq!(ty.dimension, Dimension::D2);
/// assert!(matches!(ty.class, TextureClass::Color { scalar: Scalar::F32, .. }));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureType {
    /// Its shape.
    pub dimension: Dimension,
    /// What it holds.
    pub class: TextureClass,
}

/// The shape of a texture, as in wgpu's `TextureViewDimension`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::reflect::*;
/// # let sky = TextureCube::from_texels([1, 1], &[Vec4::ONE; 6])?;
/// let compiled = shader!(|direction: Vec3| sky.sample(direction)).compile()?;
/// let BindingKind::Texture { ty, .. } = compiled.binding_of(&sky).unwrap().kind else { unreachable!() };
/// assert_eq!(ty.dimension, Dimension::Cube);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// A row of texels.
    D1,
    /// A picture.
    D2,
    /// Layers of pictures.
    D2Array,
    /// A volume.
    D3,
    /// Six faces.
    Cube,
    /// Layers of six faces.
    CubeArray,
}

/// What a texture holds, and how shaders reach it.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::reflect::*;
/// # let sky = TextureCube::from_texels([1, 1], &[Vec4::ONE; 6])?;
/// let compiled = shader!(|direction: Vec3| sky.sample(direction)).compile()?;
/// let BindingKind::Texture { ty, .. } = compiled.binding_of(&sky).unwrap().kind else { unreachable!() };
/// assert!(matches!(ty.class, TextureClass::Color { multisampled: false, .. }));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureClass {
    /// Colours, to sample or load.
    Color {
        /// The type of each channel in a shader.
        scalar: Scalar,
        /// Whether a texel has several samples.
        multisampled: bool,
    },
    /// Depths, to sample, compare or load.
    Depth {
        /// Whether a texel has several samples.
        multisampled: bool,
    },
    /// Texels to store or load.
    Storage {
        /// The type of each channel in a shader.
        scalar: Scalar,
        /// WGSL's name for the texel format.
        format: &'static str,
    },
}

/// One of WGSL's `texture*` functions. Each texture brings its own sampler, and a sampler that
/// compares.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextureCall {
    pub texture: ResourceId,
    pub op: TextureOp,
    /// Floats to sample or gather, integers to load or store, and none to ask about the texture.
    pub coordinate: Option<ValueId>,
    /// An `i32` or `u32`, present if there is a coordinate and the texture is an array.
    pub layer: Option<ValueId>,
    /// In texels, each in -8..=7. All zero for none.
    pub offset: [i8; 3],
    /// Whether its derivative is that of the linear filter itself, and not a central difference.
    pub exact_slopes: bool,
    /// Whether a stage without neighbours may have it too, as in GLSL. It then takes its bias for the level, or
    /// compares at the first.
    pub in_any_stage: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureOp {
    /// At the level that neighbouring pixels imply. Fragment stage only, like the next two.
    Sample,
    SampleBias(ValueId),
    SampleCompare(ValueId),
    /// The level is an `f32`, or an integer in a depth texture.
    SampleLevel(ValueId),
    SampleGrad(ValueId, ValueId),
    SampleCompareLevel(ValueId),
    /// The component to gather, which is 0 in a depth texture.
    Gather(u8),
    GatherCompare(ValueId),
    /// The integer level or sample index; none in a storage texture.
    Load(Option<ValueId>),
    /// The texel.
    Store(ValueId),
    /// The integer level; none for level 0.
    Size(Option<ValueId>),
    Levels,
    Layers,
    Samples,
    /// Combines a texel of one integer with another, and gives nothing.
    Atomic(AtomicOp, ValueId),
}

impl TextureCall {
    /// One without a layer or options.
    pub fn new(texture: ResourceId, op: TextureOp, coordinate: Option<ValueId>) -> Self {
        Self {
            texture,
            op,
            coordinate,
            layer: None,
            offset: [0; 3],
            exact_slopes: false,
            in_any_stage: false,
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = ValueId> {
        let mut op = self.op;
        let extra = op.operands_mut().map(|operand| operand.copied());
        [self.coordinate, self.layer].into_iter().chain(extra).flatten()
    }

    /// The type of its result on a texture of type `texture`.
    pub fn result(&self, texture: TextureType) -> Type {
        let (scalar, width) = match texture.class {
            TextureClass::Color { scalar, .. } | TextureClass::Storage { scalar, .. } => (scalar, 4),
            TextureClass::Depth { .. } => (Scalar::F32, 1),
        };
        match self.op {
            TextureOp::Gather(_) | TextureOp::GatherCompare(_) => Type::Vector(scalar, 4),
            TextureOp::Store(_) | TextureOp::Atomic(..) => Type::Unit,
            TextureOp::Size(_) => match texture.dimension {
                Dimension::D1 => Type::U32,
                Dimension::D3 => Type::Vector(Scalar::U32, 3),
                _ => Type::Vector(Scalar::U32, 2),
            },
            TextureOp::Levels | TextureOp::Layers | TextureOp::Samples => Type::U32,
            _ => Type::vector(scalar, width),
        }
    }
}

impl TextureOp {
    pub fn operands_mut(&mut self) -> [Option<&mut ValueId>; 2] {
        match self {
            Self::SampleBias(value) | Self::SampleCompare(value) | Self::SampleLevel(value) => {
                [Some(value), None]
            }
            Self::SampleCompareLevel(value) | Self::GatherCompare(value) | Self::Store(value) => {
                [Some(value), None]
            }
            Self::Atomic(_, value) => [Some(value), None],
            Self::SampleGrad(x, y) => [Some(x), Some(y)],
            Self::Load(level) | Self::Size(level) => [level.as_mut(), None],
            Self::Sample | Self::Gather(_) | Self::Levels | Self::Layers | Self::Samples => [None, None],
        }
    }
}
