//! The parts of WGSL that a device may lack.

/// Something that a program needs and that not every device has.
///
/// ```
/// use tsl_runtime::prelude::*;
/// use tsl_runtime::reflect::Feature;
///
/// let compiled = shader!(|a: u32, b: u32| a as u64 * b as u64).compile()?;
/// assert_eq!(compiled.interface().features, [Feature::Int64]);
/// assert_eq!(Feature::Int64.name(), "SHADER_INT64");
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Feature {
    /// `f16` and its vectors.
    F16,
    /// `i64`, `u64` and their vectors.
    Int64,
    /// The functions and inputs of subgroups and quads.
    Subgroups,
    /// The input `primitive_index`.
    PrimitiveIndex,
    /// `set_clip_distance`.
    ClipDistances,
    /// Two colours for one target.
    DualSourceBlending,
    /// The atomic methods of storage textures.
    TextureAtomics,
    /// Uniforms that are [immediates](crate::engine::Placement::immediate).
    Immediates,
}

impl Feature {
    /// Its name among wgpu's `Features`, as their `from_name` takes it.
    pub const fn name(self) -> &'static str {
        self.names().0
    }

    /// Its name after `enable`. What has none is no part of WebGPU, and only naga takes it.
    pub(crate) const fn extension(self) -> Option<&'static str> {
        self.names().1
    }

    const fn names(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::F16 => ("SHADER_F16", Some("f16")),
            Self::Int64 => ("SHADER_INT64", None),
            Self::Subgroups => ("SUBGROUP", Some("subgroups")),
            Self::PrimitiveIndex => ("PRIMITIVE_INDEX", Some("primitive_index")),
            Self::ClipDistances => ("CLIP_DISTANCES", Some("clip_distances")),
            Self::DualSourceBlending => ("DUAL_SOURCE_BLENDING", Some("dual_source_blending")),
            Self::TextureAtomics => ("TEXTURE_ATOMIC", None),
            Self::Immediates => ("IMMEDIATES", None),
        }
    }
}
