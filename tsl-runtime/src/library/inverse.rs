//! Matrix inverses, which WGSL lacks.

use crate::prelude::*;

/// The inverse of a `Mat2`, `Mat3` or `Mat4`. It is undefined if the determinant is zero.
///
/// By cross products, as in Eric Lengyel's "Foundations of Game Engine Development", volume 1.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(inverse(Mat4::from_translation(Vec3::X)), Mat4::from_translation(Vec3::NEG_X));
/// ```
#[shader_item]
pub fn inverse<M: Invertible>(matrix: M) -> M {
    M::inverse(matrix)
}

#[shader_item]
#[diagnostic::on_unimplemented(message = "`inverse` takes a `Mat2`, `Mat3` or `Mat4`, not `{Self}`")]
pub trait Invertible: Value {
    fn inverse(matrix: Self) -> Self;
}

#[shader_item]
impl Invertible for Mat2 {
    #[inline(always)]
    fn inverse(matrix: Mat2) -> Mat2 {
        let (a, b) = (matrix[0], matrix[1]);
        mat2(b.y, -a.y, -b.x, a.x) * determinant(matrix).recip()
    }
}

#[shader_item]
impl Invertible for Mat3 {
    #[inline(always)]
    fn inverse(matrix: Mat3) -> Mat3 {
        let (a, b, c) = (matrix[0], matrix[1], matrix[2]);
        let rows = mat3(cross(b, c), cross(c, a), cross(a, b));
        transpose(rows) * dot(rows[0], a).recip()
    }
}

#[shader_item]
impl Invertible for Mat4 {
    #[inline(always)]
    fn inverse(matrix: Mat4) -> Mat4 {
        let (a, b, c, d) = (matrix[0], matrix[1], matrix[2], matrix[3]);
        // The 2 x 2 minors of the left pair of columns, and of the right.
        let (s, u) = (cross(a.xyz, b.xyz), a.xyz * b.w - b.xyz * a.w);
        let (t, v) = (cross(c.xyz, d.xyz), c.xyz * d.w - d.xyz * c.w);
        let rows = mat4(
            vec4(cross(b.xyz, v) + t * b.w, -dot(b.xyz, t)),
            vec4(cross(v, a.xyz) - t * a.w, dot(a.xyz, t)),
            vec4(cross(d.xyz, u) + s * d.w, -dot(d.xyz, s)),
            vec4(cross(u, c.xyz) - s * c.w, dot(c.xyz, s)),
        );
        transpose(rows) * (dot(s, v) + dot(t, u)).recip()
    }
}
