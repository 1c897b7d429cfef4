//! Derivatives inside shaders.

use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::{Mat2x3, Mat2x4, Mat3x2, Mat3x4, Mat4x2, Mat4x3, Value};

/// A result that has a derivative with respect to a parameter of type `By`. Each is an `f32` or a
/// vector of them.
#[diagnostic::on_unimplemented(
    message = "a function from `{By}` to `{Self}` cannot be differentiated",
    note = "its first parameter and its result must each be an `f32`, `Vec2`, `Vec3` or `Vec4`"
)]
pub trait Differentiable<By>: Value + sealed::Sealed<By> {
    /// The wider of the two types if one is a scalar, and otherwise the matrix with a column for
    /// each component of `By`.
    type Derivative: Value;
}

#[diagnostic::on_unimplemented(
    message = "a function that returns `{Self}` has no gradient",
    note = "a gradient needs an `f32` result; for a vector, use `jacobian`"
)]
pub trait ScalarResult {}

impl ScalarResult for f32 {}

mod sealed {
    pub trait Sealed<By> {}
}

macro_rules! derivatives {
    ($($by:ty: $($result:ty => $derivative:ty),*;)*) => {$($(
        impl sealed::Sealed<$by> for $result {}

        #[diagnostic::do_not_recommend]
        impl Differentiable<$by> for $result {
            type Derivative = $derivative;
        }
    )*)*};
}

derivatives! {
    f32: f32 => f32, Vec2 => Vec2, Vec3 => Vec3, Vec4 => Vec4;
    Vec2: f32 => Vec2, Vec2 => Mat2, Vec3 => Mat2x3, Vec4 => Mat2x4;
    Vec3: f32 => Vec3, Vec2 => Mat3x2, Vec3 => Mat3, Vec4 => Mat3x4;
    Vec4: f32 => Vec4, Vec2 => Mat4x2, Vec3 => Mat4x3, Vec4 => Mat4;
}
