//! Derivatives inside shaders.

use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};

use crate::graph::Argument;
use crate::lang::recorder::{mistake, record};
use crate::lang::{Call, Callee, Handle, HostCode, In, InFn, Node, Sealed, Value, returned};
use crate::lang::{Mat2x3, Mat2x4, Mat3x2, Mat3x4, Mat4x2, Mat4x3};
use crate::passes::derivative::call_with_derivative;

/// The exact slope of `function` along each component of `point`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let uphill = shader!(|p: Vec2, steepness: f32| gradient(|q: Vec2| steepness * q.x * q.y, p));
/// assert_eq!(uphill.eval((vec2(1.0, 2.0), 10.0))?, vec2(20.0, 10.0));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[track_caller]
pub fn gradient<T: Value, R>(function: InFn<fn(T) -> R>, point: In<T>) -> Node<T>
where
    R: Differentiable<T> + ScalarResult,
{
    jacobian(function, point).retype()
}

/// The exact derivative of `function`, with a column for each component of `point`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let slopes = shader!(|p: Vec2| jacobian(|q: Vec2| vec2(q.x * q.y, q.x + q.y), p));
/// assert_eq!(slopes.eval(vec2(2.0, 3.0))?, mat2(vec2(3.0, 1.0), vec2(2.0, 1.0)));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[track_caller]
pub fn jacobian<T: Value, R: Differentiable<T, Derivative = D>, D>(
    function: InFn<fn(T) -> R>,
    point: In<T>,
) -> Node<D> {
    let pair = value_and_jacobian(function, point).handle;
    record(|recorder| recorder.value(pair).map(|pair| recorder.part(pair, 1)))
}

/// `function(point)` and its [`jacobian`], from one run of `function`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let newton_step = shader!(|x: f32| {
///     let (value, slope) = value_and_jacobian(|x: f32| x * x - 2.0, x);
///     x - value / slope
/// });
/// assert_eq!(newton_step.eval(2.0)?, 1.5);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[track_caller]
pub fn value_and_jacobian<T: Value, R: Differentiable<T>>(
    function: InFn<fn(T) -> R>,
    point: In<T>,
) -> Node<(R, R::Derivative)> {
    // In a function of its own, the point is the first parameter and whatever else it uses follows.
    let callee = Callee { name: "at_point", identity: None, host_code: HostCode::None, inline: false };
    let call = Call::<R>::enter(callee, &[("point", point.node().handle)]);
    if call.needs_body() {
        call.return_(returned(function.callable()(&call.param(0, point))));
    }
    let Some((function, arguments)) = call.into_callee() else { return Node::new(Handle::Poison) };
    record(|recorder| {
        if arguments.iter().any(|argument| matches!(argument, Argument::Mut(_))) {
            return Err(mistake("a closure that changes what it captures cannot be differentiated"));
        }
        let pair = call_with_derivative(recorder, &function, &arguments)?;
        Ok(recorder.construct(<(R, R::Derivative)>::TYPE, &pair))
    })
}

/// A result that has a derivative with respect to a parameter of type `By`. Each is an `f32` or a
/// vector of them.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// use tsl_runtime::Differentiable;
///
/// let curve = shader!(|t: f32| vec2(t, t * t));
/// let velocity: <Vec2 as Differentiable<f32>>::Derivative = curve.jacobian().eval(3.0)?;
/// assert_eq!(velocity, vec2(1.0, 6.0));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "a function from `{By}` to `{Self}` cannot be differentiated",
    label = "goes from `{By}` to `{Self}`",
    note = "its first parameter and its result must each be an `f32`, `Vec2`, `Vec3` or `Vec4`"
)]
pub trait Differentiable<By>: Value + Sealed<By> {
    /// The wider of the two types if one is a scalar, and otherwise the matrix with a column for
    /// each component of `By`.
    type Derivative: Value;
}

#[diagnostic::on_unimplemented(
    message = "a function that returns `{Self}` has no gradient",
    label = "returns `{Self}`",
    note = "a gradient needs an `f32` result; for a vector, use `jacobian`"
)]
pub trait ScalarResult {}

#[diagnostic::do_not_recommend]
impl ScalarResult for f32 {}

macro_rules! derivatives {
    ($($by:ty: $($result:ty => $derivative:ty),*;)*) => {$($(
        impl Sealed<$by> for $result {}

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
