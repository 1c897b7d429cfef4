//! Vectors and matrices.

use glam::Vec3;

use super::example::example;
use crate::graph::{Op, Scalar, Type};
use crate::lang::recorder::{apply, record};
use crate::lang::*;

builtins! {
    /// The distance from the origin.
    [length(vec2(3.0, 4.0)) => 5.0]
    fn length[T](v: T) -> T::Product where [T: FloatArrow] = Length;

    /// `dot(v, v)`.
    #[doc(alias = "lengthSq")]
    [length_squared(vec2(3.0, 4.0)) => 25.0]
    fn + method(Numeric) length_squared[T](v: T) -> T::Product where [T: Arrow] = { dot_product(T::TYPE, v, v) };

    /// `length(a - b)`.
    [distance(vec2(1.0, 1.0), vec2(4.0, 5.0)) => 5.0]
    fn + method(AnyFloat) distance[T, B](a: T, b: B) -> <B::Output as Located>::Distance where [B: With<T, Output: Located>] = Distance;

    /// The sum of the products of the components.
    [dot(vec2(1.0, 2.0), vec2(3.0, 4.0)) => 11.0]
    fn + method(Numeric) dot[T](a: T, b: impl Beside<T>) -> T::Product where [T: Arrow] = { dot_product(T::TYPE, a, b) };

    /// The vector at right angles to both, by the right-hand rule.
    [cross(Vec3::X, Vec3::Y) => Vec3::Z]
    fn cross[T](a: T, b: impl Beside<T>) -> T::Free where [T: FloatArrow<Bare: Is<Vec3>>] = Cross;

    /// `v` scaled to length 1. It is undefined for a zero vector.
    [normalize(vec2(3.0, 4.0)) => about vec2(0.6, 0.8)]
    fn + method(AnyFloat) normalize[T](v: T) -> T::Unit where [T: FloatArrow] = { on_vectors(Op::Normalize, &[v], None) };

    /// `incident` mirrored in the plane with this unit `normal`.
    [reflect(vec2(2.0, -1.0), Vec2::Y) => vec2(2.0, 1.0)]
    fn + method(AnyFloat) reflect[T](incident: T, normal: T::Unit) -> T where [T: FloatArrow] = {
        on_vectors(Op::Reflect, &[incident, normal], None)
    };

    /// The unit `incident` bent at a surface with this unit `normal` and ratio `eta` of refractive
    /// indices, or zero if it is wholly reflected.
    [refract(vec2(0.8, -0.6), Vec2::Y, 0.75) => about vec2(0.6, -0.8)]
    fn + method(Float) refract[T](incident: T, normal: T::Unit, eta: f32) -> T::Free
        where [T: FloatArrow] = {
        on_vectors(Op::Refract, &[incident, normal], Some(eta))
    };

    /// `normal` if `dot(reference, incident)` is negative, and else `-normal`.
    #[doc(alias = "faceForward")]
    [face_forward(Vec3::Z, vec3(0.6, 0.0, 0.8), Vec3::Z) => Vec3::NEG_Z]
    fn + method(Float) face_forward[T](normal: T, incident: impl Beside<T>, reference: impl Beside<T>) -> T
        where [T: FloatArrow] = {
        on_vectors(Op::FaceForward, &[normal, incident, reference], None)
    };

    /// The matrix with rows and columns exchanged.
    [transpose(mat2(1.0, 2.0, 3.0, 4.0)) => mat2(vec2(1.0, 3.0), vec2(2.0, 4.0))]
    fn + method(AnyMatrix) transpose[T, O](matrix: T) -> O where [T: AnyMatrix<Transposed = O>] = Transpose;

    /// The factor by which the matrix scales volumes.
    [determinant(mat2(1.0, 2.0, 3.0, 4.0)) => -2.0]
    fn + method(SquareMatrix) determinant[T](matrix: T) -> f32 where [T: SquareMatrix] = Determinant;
}

methods! {
    /// The distance from the origin.
    length[O](v: AnyFloat) -> O where [T: Measured<O>] = apply(Op::Length, &[v.handle]);
}

own_methods! {
    /// The vector at right angles to both, by the right-hand rule.
    cross(a: Vec3, b: In<Vec3>) -> Vec3 = cross::<Vec3>(&a, b);
}

#[track_caller]
fn dot_product<T>(ty: Type, a: Handle, b: Handle) -> Node<T> {
    apply(if ty.width() == 1 { Op::Mul } else { Op::Dot }, &[a, b])
}

/// WGSL has these for vectors only. So that generic code works on scalars too, those go on an axis.
#[track_caller]
fn on_vectors<T>(op: Op, vectors: &[Handle], scalar: Option<Handle>) -> Node<T> {
    record(|recorder| {
        let mut operands = recorder.values(vectors)?;
        let ty = recorder.ty(operands[0]);
        let (component, is_scalar) = (ty.scalar().unwrap_or(Scalar::F32), ty.width() == 1);
        for operand in operands.iter_mut().filter(|_| is_scalar) {
            let zero = recorder.zero(ty);
            *operand = recorder.construct(Type::Vector(component, 2), &[*operand, zero]);
        }
        let scalar = scalar.map(|scalar| recorder.value(scalar)).transpose()?;
        operands.extend(scalar.map(|scalar| recorder.cast(scalar, component)));
        let result = recorder.op(op, &operands);
        Ok(if is_scalar { recorder.part(result, 0) } else { result })
    })
}
