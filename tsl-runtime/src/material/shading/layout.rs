//! What an object has beside its plain vertices.

use std::sync::LazyLock;

use crate::prelude::*;

/// What of it a material's code depends on. The default has nothing, and costs nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ObjectLayout {
    /// Whether the vertex stage writes [`TANGENT`].
    pub has_tangents: bool,
}

/// In the world, after the pose and displacement. On a front face, the bitangent is `cross(normal, xyz) * sign(w)`.
#[allow(dead_code)]
pub static TANGENT: LazyLock<Varying<Vec4>> = LazyLock::new(Varying::new);
