//! Vectors that carry their coordinate space in their type.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::geometric::Beside;
use crate::prelude::*;

/// A coordinate space. Any unit struct of yours can be one.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::material::*;
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// struct Decal;
/// impl Space for Decal {}
///
/// let decal_uv = shader!(|to_decal: Transform<World, Decal>, p: Position<World>| (to_decal * p).xy);
/// assert_eq!(decal_uv.eval((Mat4::from_translation(Vec3::X).into(), Vec3::Y.into()))?, vec2(1.0, 1.0));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub trait Space: Copy + Debug + PartialEq + Send + Sync + 'static {}

/// The space of a mesh's own vertices, before instancing.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let sticks_to_the_mesh = shader!(|color: Vec4, at: Surface| color * checker(at.local.xy));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local;

/// The space of lights and cameras.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let stays_in_the_world = shader!(|color: Vec4, at: Surface| color * checker(at.position.xy));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct World;

/// The space of the camera, which looks down -z with x to its right and y up, whatever the conventions of its
/// matrices.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let follows_the_camera = shader!(|color: Vec4, at: Surface| color * checker(at.view_position().xy));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View;

impl Space for Local {}
impl Space for World {}
impl Space for View {}

/// A point in the space `S`.
///
/// Shaders convert with `new` and `to_vec3`, and the host with `From`. In a shader it has the
/// swizzles of `xyz`, which give bare numbers. In WGSL it is a `vec3f`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let lift = shader!(|p: Position<World>| p + Direction::new(Vec3::Y) * 2.0);
/// assert_eq!(Vec3::from(lift.eval(Vec3::X.into())?), vec3(1.0, 2.0, 0.0));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[derive(Debug, PartialEq)]
#[repr(transparent)]
pub struct Position<S> {
    vector: Vec3,
    space: PhantomData<S>,
}

/// An offset of any length in the space `S`: the difference of two [`Position`]s.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let between = shader!(|from: Position<World>, to: Position<World>| (to - from).length());
/// assert_eq!(between.eval((Vec3::ZERO.into(), vec3(3.0, 4.0, 0.0).into()))?, 5.0);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[derive(Debug, PartialEq)]
#[repr(transparent)]
pub struct Direction<S> {
    vector: Vec3,
    space: PhantomData<S>,
}

/// A vector of length one in the space `S`, which stays perpendicular to its surface when it is
/// transformed. Every way to make one normalises.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let facing_up = shader!(|v: Vec3| Normal::<World>::new(v).y);
/// assert!((facing_up.eval(vec3(3.0, 4.0, 0.0))? - 0.8).abs() < 1e-6);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[derive(Debug, PartialEq)]
#[repr(transparent)]
pub struct Normal<S> {
    vector: Vec3,
    space: PhantomData<S>,
}

/// An affine map from the space `A` to `B`. Multiply a position, a direction, a normal or another
/// transform by it.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let to_world = Transform::<Local, World>::from(Mat4::from_translation(Vec3::X));
/// let moved = shader!(|p: Position<Local>, d: Direction<Local>| ((to_world * p).xyz, (to_world * d).xyz));
/// assert_eq!(moved.eval((Vec3::Y.into(), Vec3::Y.into()))?, (vec3(1.0, 1.0, 0.0), Vec3::Y));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[derive(Debug, PartialEq)]
#[repr(transparent)]
pub struct Transform<A, B> {
    matrix: Mat4,
    spaces: PhantomData<(A, B)>,
}

#[shader_item]
impl<S: Space> Position<S> {
    /// In a shader, declares that `vector` is a point in this space.
    #[inline(always)]
    pub fn new(vector: Vec3) -> Self {
        Self { vector, space: PhantomData }
    }

    /// In a shader, its coordinates.
    #[inline(always)]
    pub fn to_vec3(self) -> Vec3 {
        self.vector
    }

    /// How far it is from `other`.
    #[inline(always)]
    pub fn distance(self, other: Self) -> f32 {
        distance(self.vector, other.vector)
    }

    /// The point that is the share `t` of the way to `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, t: f32) -> Self {
        Self::new(mix(self.vector, other.vector, t))
    }
}

#[shader_item]
impl<S: Space> Direction<S> {
    /// In a shader, declares that `vector` is an offset in this space.
    #[inline(always)]
    pub fn new(vector: Vec3) -> Self {
        Self { vector, space: PhantomData }
    }

    /// In a shader, its coordinates.
    #[inline(always)]
    pub fn to_vec3(self) -> Vec3 {
        self.vector
    }

    /// Its length.
    #[inline(always)]
    pub fn length(self) -> f32 {
        length(self.vector)
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot<B: Value + Beside<Self>>(self, other: B) -> f32 {
        dot(self, other)
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross<B: Value + Beside<Self>>(self, other: B) -> Self {
        cross(self, other)
    }

    /// The same direction at length one.
    #[inline(always)]
    pub fn normalize(self) -> Normal<S> {
        Normal::<S>::new(self.vector)
    }
}

#[shader_item]
impl<S: Space> Normal<S> {
    /// In a shader, normalises `vector` and declares that it is in this space.
    #[inline(always)]
    pub fn new(vector: Vec3) -> Self {
        Self::of_unit(normalize(vector))
    }

    #[inline(always)]
    pub(super) fn of_unit(vector: Vec3) -> Self {
        Self { vector, space: PhantomData }
    }

    /// In a shader, its coordinates.
    #[inline(always)]
    pub fn to_vec3(self) -> Vec3 {
        self.vector
    }

    /// The same vector, as one that may have any length.
    #[inline(always)]
    pub fn to_direction(self) -> Direction<S> {
        Direction::<S>::new(self.vector)
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross<B: Value + Beside<Self>>(self, other: B) -> Direction<S> {
        cross(self, other)
    }

    /// The dot product, which for two normals is the cosine of their angle.
    #[inline(always)]
    pub fn dot<B: Value + Beside<Self>>(self, other: B) -> f32 {
        dot(self, other)
    }
}

#[shader_item]
impl<A: Space, B: Space> Transform<A, B> {
    /// In a shader, declares that `matrix` maps between these spaces.
    #[inline(always)]
    pub fn new(matrix: Mat4) -> Self {
        Self { matrix, spaces: PhantomData }
    }

    /// In a shader, its matrix.
    #[inline(always)]
    pub fn to_mat4(self) -> Mat4 {
        self.matrix
    }

    /// Where it puts the origin of `A`.
    #[inline(always)]
    pub fn origin(self) -> Position<B> {
        Position::<B>::new(self.matrix[3].xyz)
    }

    /// The way back.
    #[inline(always)]
    pub fn inverse(self) -> Transform<B, A> {
        Transform::<B, A>::new(inverse(self.matrix))
    }
}

#[shader_item]
impl<S: Space> Sub for Position<S> {
    type Output = Direction<S>;
    #[inline(always)]
    fn sub(self, other: Self) -> Direction<S> {
        Direction::<S>::new(self.vector - other.vector)
    }
}

#[shader_item]
impl<S: Space> Neg for Direction<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.vector)
    }
}

#[shader_item]
impl<S: Space> Neg for Normal<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::of_unit(-self.vector)
    }
}

#[shader_item]
impl<A: Space, B: Space> Mul<Position<A>> for Transform<A, B> {
    type Output = Position<B>;
    #[inline(always)]
    fn mul(self, point: Position<A>) -> Position<B> {
        Position::<B>::new((self.matrix * vec4(point.vector, 1.0)).xyz)
    }
}

#[shader_item]
impl<A: Space, B: Space> Mul<Direction<A>> for Transform<A, B> {
    type Output = Direction<B>;
    #[inline(always)]
    fn mul(self, offset: Direction<A>) -> Direction<B> {
        Direction::<B>::new((self.matrix * vec4(offset.vector, 0.0)).xyz)
    }
}

#[shader_item]
impl<A: Space, B: Space> Mul<Normal<A>> for Transform<A, B> {
    type Output = Normal<B>;
    #[inline(always)]
    fn mul(self, normal: Normal<A>) -> Normal<B> {
        Normal::<B>::of_unit(unit_or(
            transform_normal(Mat3::from_mat4(self.matrix), normal.vector),
            normal.vector,
        ))
    }
}

#[shader_item]
impl<A: Space, B: Space, C: Space> Mul<Transform<A, B>> for Transform<B, C> {
    type Output = Transform<A, C>;
    #[inline(always)]
    fn mul(self, first: Transform<A, B>) -> Transform<A, C> {
        Transform::<A, C>::new(self.matrix * first.matrix)
    }
}

/// The cofactors are the inverse transpose times the determinant, and exist at a scale of zero too.
#[shader_item]
pub(super) fn transform_normal(m: Mat3, normal: Vec3) -> Vec3 {
    let cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    cofactors * normal * handedness(m)
}

/// `vector` at length one, however long or short it is, or `fallback` if it has no direction.
#[shader_item]
pub(super) fn unit_or(vector: Vec3, fallback: Vec3) -> Vec3 {
    let size = abs(vector).max_element();
    if size > 1e-36 { normalize(vector / size) } else { fallback }
}

/// -1 if `m` mirrors, and otherwise 1.
#[shader_item]
pub(super) fn handedness(m: Mat3) -> f32 {
    select(1.0, -1.0, determinant(m) < 0.0)
}

/// `left op right` on the bare vectors.
macro_rules! offsets {
    ($($left:ident $op:tt $right:ident = $output:ident by $operator:ident::$method:ident;)*) => {$(shader! {
        impl<S: Space> $operator<$right<S>> for $left<S> {
            type Output = $output<S>;
            #[inline(always)]
            fn $method(self, right: $right<S>) -> $output<S> { $output::<S>::new(self.vector $op right.vector) }
        }
    })*};
}

offsets! {
    Position + Direction = Position by Add::add;
    Position - Direction = Position by Sub::sub;
    Direction + Direction = Direction by Add::add;
    Direction - Direction = Direction by Sub::sub;
    Normal + Direction = Direction by Add::add;
    Normal - Direction = Direction by Sub::sub;
    Position + Normal = Position by Add::add;
    Position - Normal = Position by Sub::sub;
    Direction + Normal = Direction by Add::add;
    Direction - Normal = Direction by Sub::sub;
    Normal + Normal = Direction by Add::add;
    Normal - Normal = Direction by Sub::sub;
}

macro_rules! scalings {
    ($($vector:ident)*) => {$(shader! {
        impl<S: Space> Mul<f32> for $vector<S> {
            type Output = Direction<S>;
            #[inline(always)]
            fn mul(self, factor: f32) -> Direction<S> { Direction::<S>::new(self.vector * factor) }
        }

        impl<S: Space> Div<f32> for $vector<S> {
            type Output = Direction<S>;
            #[inline(always)]
            fn div(self, divisor: f32) -> Direction<S> { Direction::<S>::new(self.vector / divisor) }
        }

        impl<S: Space> Mul<$vector<S>> for f32 {
            type Output = Direction<S>;
            #[inline(always)]
            fn mul(self, scaled: $vector<S>) -> Direction<S> { Direction::<S>::new(self * scaled.vector) }
        }
    })*};
}

scalings!(Direction Normal);

macro_rules! conversions {
    ($($wrapper:ident $adjust:path;)*) => {$(
        impl<S> From<Vec3> for $wrapper<S> {
            fn from(vector: Vec3) -> Self {
                Self { vector: $adjust(vector), space: PhantomData }
            }
        }

        impl<S> From<$wrapper<S>> for Vec3 {
            fn from(wrapper: $wrapper<S>) -> Self {
                wrapper.vector
            }
        }
    )*};
}

conversions! {
    Position std::convert::identity;
    Direction std::convert::identity;
    Normal Vec3::normalize;
}

impl<A, B> From<Mat4> for Transform<A, B> {
    fn from(matrix: Mat4) -> Self {
        Self { matrix, spaces: PhantomData }
    }
}

impl<A, B> From<Transform<A, B>> for Mat4 {
    fn from(transform: Transform<A, B>) -> Self {
        transform.matrix
    }
}
