//! What the geometric builtins take: bare vectors, and those that carry a coordinate space.

use crate::lang::{AnyFloat, Numeric, Shape, Value, With};

/// The types that these builtins give. It covers more than they take, so that a mistake is one error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a scalar or a vector",
    label = "needs a scalar or a vector"
)]
pub trait Geometric: Value {
    /// Of a dot product.
    type Product;
    /// Without its space.
    type Bare;
    /// At length one.
    type Unit;
    /// At any length.
    type Free;
}

#[diagnostic::do_not_recommend]
impl<V: Shape> Geometric for V {
    type Product = V::Scalar;
    type Bare = V;
    type Unit = V;
    type Free = V;
}

/// What has a dot product.
#[diagnostic::on_unimplemented(
    message = "expected a number or a vector of numbers, found `{Self}`",
    label = "needs numbers, a `Direction` or a `Normal`",
    note = "the difference of two `Position`s is a `Direction`, and `.to_vec3()` gives the `Vec3` of one"
)]
pub trait Arrow: Geometric {}

#[diagnostic::do_not_recommend]
impl<V: Numeric> Arrow for V {}

/// What has a length and a direction.
#[diagnostic::on_unimplemented(
    message = "expected a float or a vector of floats, found `{Self}`",
    label = "needs floats, a `Direction` or a `Normal`",
    note = "convert integers with `as`, or write `1.0` for a float",
    note = "the difference of two `Position`s is a `Direction`, and `.to_vec3()` gives the `Vec3` of one"
)]
pub trait FloatArrow: Geometric {}

#[diagnostic::do_not_recommend]
impl<V: AnyFloat> FloatArrow for V {}

/// A [`FloatArrow`] whose length is an `O`. rustc would not find a method whose result is an associated type
/// that the receiver lacks, and so not give the message.
#[diagnostic::on_unimplemented(
    message = "expected a float or a vector of floats, found `{Self}`",
    label = "needs floats, a `Direction` or a `Normal`"
)]
pub trait Measured<O> {}

#[diagnostic::do_not_recommend]
impl<V: FloatArrow<Product = O>, O> Measured<O> for V {}

/// A `T`, or another [`Arrow`] in the same space.
#[diagnostic::on_unimplemented(
    message = "expected `{T}`, found `{Self}`",
    label = "expected `{T}`",
    note = "shaders never convert silently: for numbers and vectors, write `as`, a swizzle or a constructor such as `vec3(x)`",
    note = "`.to_vec3()` gives the `Vec3` of a `Position`, a `Direction` or a `Normal`, and their `new` takes one"
)]
pub trait Beside<T> {}

#[diagnostic::do_not_recommend]
impl<T> Beside<T> for T {}

/// Floats, with or without a space: what lies at a distance from another of its kind.
#[diagnostic::on_unimplemented(
    message = "expected a float or a vector of floats, found `{Self}`",
    label = "needs floats, or vectors in one space"
)]
pub trait Located {
    type Distance;
}

#[diagnostic::do_not_recommend]
impl<V: AnyFloat> Located for V {
    type Distance = V::Scalar;
}

/// A share of the way between two `V`s.
#[diagnostic::on_unimplemented(
    message = "cannot mix two of `{V}` by a `{Self}`",
    label = "needs floats, or vectors of them, and a share that combines with them"
)]
pub trait Mixes<V> {
    type Output;
}

impl<V, Share: With<V, Output: AnyFloat>> Mixes<V> for Share {
    type Output = Share::Output;
}
