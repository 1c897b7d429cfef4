//! The constructors and methods of glam's matrices and rotations, with the same meaning.

use glam::*;

use super::example::example;
use crate::graph::Op;
use crate::lang::recorder::{apply, record};
use crate::lang::*;

methods! {
    /// `self[index]`, of a matrix.
    [mat2(1.0, 2.0, 3.0, 4.0).col(1) => vec2(3.0, 4.0)]
    col[N, O](matrix: AnyMatrix, index: In<N>) -> O
        where [N: Counter, T: Indexable<O> + AnyMatrix] = T::index(matrix, index.node(), false);
    /// `transpose(self)[index]`.
    [mat2(1.0, 2.0, 3.0, 4.0).row(1) => vec2(2.0, 4.0)]
    row[N, M, O](matrix: AnyMatrix, index: In<N>) -> O
        where [N: Counter, M: Indexable<O>, T: AnyMatrix<Transposed = M>] =
        M::index(super::transpose::<T, M>(&matrix), index.node(), false);
}

own_methods! {
    /// `(self * v.extend(1.0)).truncate()`.
    [Mat3::from_translation(Vec2::X).transform_point2(Vec2::Y) => vec2(1.0, 1.0)]
    transform_point2(matrix: Mat3, v: In<Vec2>) -> Vec2 = times_extended::<_, Vec3>(matrix, v, 1.0).truncate();
    /// `(self * v.extend(0.0)).truncate()`.
    [Mat3::from_translation(Vec2::X).transform_vector2(Vec2::Y) => Vec2::Y]
    transform_vector2(matrix: Mat3, v: In<Vec2>) -> Vec2 = times_extended::<_, Vec3>(matrix, v, 0.0).truncate();
    /// `(self * v.extend(1.0)).truncate()`.
    [Mat4::from_translation(Vec3::X).transform_point3(Vec3::Y) => vec3(1.0, 1.0, 0.0)]
    transform_point3(matrix: Mat4, v: In<Vec3>) -> Vec3 = times_extended::<_, Vec4>(matrix, v, 1.0).truncate();
    /// `(self * v.extend(0.0)).truncate()`.
    [Mat4::from_translation(Vec3::X).transform_vector3(Vec3::Y) => Vec3::Y]
    transform_vector3(matrix: Mat4, v: In<Vec3>) -> Vec3 = times_extended::<_, Vec4>(matrix, v, 0.0).truncate();
    /// `self * v.extend(1.0)`, divided by its `w`.
    [Mat4::from_diagonal(vec4(1.0, 1.0, 1.0, 2.0)).project_point3(Vec3::Y) => vec3(0.0, 0.5, 0.0)]
    project_point3(matrix: Mat4, v: In<Vec3>) -> Vec3 = {
        let clip: Node<Vec4> = times_extended(matrix, v, 1.0);
        apply(Op::Div, &[clip.truncate().handle, swizzle::<_, f32>(clip, &[3]).handle])
    };
}

/// `matrix * v.extend(last)`.
#[track_caller]
fn times_extended<V, Longer: Value>(matrix: Node<impl Sized>, v: In<V>, last: f32) -> Node<Longer>
where
    (V, f32): Parts<Longer>,
{
    apply(Op::Mul, &[matrix.handle, construct::<Longer>((v.node(), constant(last))).handle])
}

macro_rules! constructors {
    ($(
        #[$doc:meta] $([$($example:tt)*])?
        $owner:ident::$name:ident($param:ident: $ty:ty) = $build:ident($($with:literal),*);
    )*) => {$(
        impl Node<$owner> {
            #[$doc]
            $(#[doc = example!($($example)*)])?
            #[must_use]
            #[track_caller]
            pub fn $name($param: In<$ty>) -> Self {
                $build($param.node() $(, $with)*)
            }
        }
    )*};
}

constructors! {
    /// The unit vector at this angle from x towards y.
    [Vec2::from_angle(FRAC_PI_2) => about Vec2::Y]
    Vec2::from_angle(angle: f32) = on_circle();
    /// The rotation from x towards y.
    [Mat2::from_angle(FRAC_PI_2) * Vec2::X => about Vec2::Y]
    Mat2::from_angle(angle: f32) = rotation(0, 1);
    /// The rotation of the plane from x towards y.
    Mat3::from_angle(angle: f32) = rotation(0, 1);
    /// The rotation about x, from y towards z.
    Mat3::from_rotation_x(angle: f32) = rotation(1, 2);
    /// The rotation about y, from z towards x.
    [Mat3::from_rotation_y(FRAC_PI_2) * Vec3::Z => about Vec3::X]
    Mat3::from_rotation_y(angle: f32) = rotation(2, 0);
    /// The rotation about z, from x towards y.
    Mat3::from_rotation_z(angle: f32) = rotation(0, 1);
    /// The rotation about x, from y towards z.
    Mat4::from_rotation_x(angle: f32) = rotation(1, 2);
    /// The rotation about y, from z towards x.
    Mat4::from_rotation_y(angle: f32) = rotation(2, 0);
    /// The rotation about z, from x towards y.
    Mat4::from_rotation_z(angle: f32) = rotation(0, 1);
    /// The matrix with this diagonal, and zeros elsewhere.
    Mat2::from_diagonal(diagonal: Vec2) = scaling();
    /// The matrix with this diagonal, and zeros elsewhere.
    Mat3::from_diagonal(diagonal: Vec3) = scaling();
    /// The matrix with this diagonal, and zeros elsewhere.
    Mat4::from_diagonal(diagonal: Vec4) = scaling();
    /// The transform that scales the plane.
    Mat3::from_scale(scale: Vec2) = scaling();
    /// The transform that scales space.
    [Mat4::from_scale(vec3(2.0, 3.0, 4.0)) * Vec4::ONE => vec4(2.0, 3.0, 4.0, 1.0)]
    Mat4::from_scale(scale: Vec3) = scaling();
    /// The transform that moves the plane.
    Mat3::from_translation(offset: Vec2) = translation();
    /// The transform that moves space.
    Mat4::from_translation(offset: Vec3) = translation();
}

#[track_caller]
fn on_circle(angle: Node<f32>) -> Node<Vec2> {
    construct((angle.cos(), angle.sin()))
}

/// Turns the axis `from` towards the axis `to`.
#[track_caller]
fn rotation<M: Value>(angle: Node<f32>, from: u8, to: u8) -> Node<M> {
    let (sin, cos) = (angle.sin(), angle.cos());
    let minus_sin = apply(Op::Neg, &[sin.handle]);
    identity_with(&[(from, from, cos), (from, to, sin), (to, from, minus_sin), (to, to, cos)])
}

#[track_caller]
fn scaling<M: Value, V: Value>(scale: Node<V>) -> Node<M> {
    components(scale, |axis| axis)
}

#[track_caller]
fn translation<M: Value, V: Value>(offset: Node<V>) -> Node<M> {
    components(offset, |_| V::TYPE.width())
}

/// The identity with each component of `vector` in its own row, in the column that `column` gives.
#[track_caller]
fn components<M: Value, V: Value>(vector: Node<V>, column: fn(u8) -> u8) -> Node<M> {
    let mut entries = Vec::new();
    for row in 0..V::TYPE.width() {
        entries.push((column(row), row, swizzle(vector, &[row])));
    }
    identity_with(&entries)
}

/// The identity, but for these entries, each after its column and its row.
#[track_caller]
fn identity_with<M: Value>(entries: &[(u8, u8, Node<f32>)]) -> Node<M> {
    record(|recorder| {
        let (ty, mut columns) = (M::TYPE.part(0), Vec::new());
        for column in 0..ty.width() {
            let entry = |row| match entries.iter().find(|entry| (entry.0, entry.1) == (column, row)) {
                Some((.., value)) => recorder.value(value.handle),
                None => Ok(recorder.float(f32::from(column == row))),
            };
            let parts = (0..ty.width()).map(entry).collect::<crate::Result<Vec<_>>>()?;
            columns.push(recorder.construct(ty, &parts));
        }
        Ok(recorder.construct(M::TYPE, &columns))
    })
}
