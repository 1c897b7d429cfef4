//! Operators on matrices.

use glam::*;
use smallvec::SmallVec;

use super::{Add, Div, IntegerLiteral, Mul, Neg, NegativeLiteral, Sub};
use crate::graph::Op;
use crate::lang::recorder::{apply, record};
use crate::lang::{Handle, In, Is, Mat2x3, Mat2x4, Mat3x2, Mat3x4, Mat4x2, Mat4x3, Node, Value};

/// A matrix of any shape.
#[diagnostic::on_unimplemented(message = "expected a matrix, found `{Self}`")]
pub trait AnyMatrix: Value {
    /// With rows and columns exchanged.
    type Transposed;
}

#[diagnostic::on_unimplemented(message = "expected a square matrix, found `{Self}`")]
pub trait SquareMatrix {}

#[diagnostic::do_not_recommend]
impl<M: AnyMatrix<Transposed: Is<M>>> SquareMatrix for M {}

macro_rules! products {
    ($($left:ty, $right:ty => $output:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Mul<$left, $output> for $right {}
    )*};
}

macro_rules! matrices {
    ($($ty:ident $transposed:ident $column:ident $row:ident: $($right:ident => $product:ident),*;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl AnyMatrix for $ty {
            type Transposed = $transposed;
        }

        #[diagnostic::do_not_recommend]
        impl Add<$ty, $ty> for $ty {}

        #[diagnostic::do_not_recommend]
        impl Sub<$ty, $ty> for $ty {}

        #[diagnostic::do_not_recommend]
        impl Neg<$ty> for $ty {
            fn neg(matrix: In<Self>) -> Node<$ty> {
                apply(Op::Mul, &[matrix.node().handle, Handle::Literal(-1)])
            }
        }

        products! {
            $ty, $row => $column;
            $column, $ty => $row;
            $($ty, $right => $product;)*
        }

        matrices!(@scale $ty f32 IntegerLiteral NegativeLiteral);
    )*};
    (@scale $ty:ident $($scalar:ident)*) => {$(
        products!($ty, $scalar => $ty; $scalar, $ty => $ty;);

        #[diagnostic::do_not_recommend]
        impl Div<$ty, $ty> for $scalar {
            fn div(matrix: In<$ty>, divisor: In<Self>) -> Node<$ty> {
                divide_columns([matrix.node().handle, divisor.node().handle])
            }
        }
    )*};
}

matrices! {
    Mat2 Mat2 Vec2 Vec2: Mat2 => Mat2, Mat3x2 => Mat3x2, Mat4x2 => Mat4x2;
    Mat2x3 Mat3x2 Vec3 Vec2: Mat2 => Mat2x3, Mat3x2 => Mat3, Mat4x2 => Mat4x3;
    Mat2x4 Mat4x2 Vec4 Vec2: Mat2 => Mat2x4, Mat3x2 => Mat3x4, Mat4x2 => Mat4;
    Mat3x2 Mat2x3 Vec2 Vec3: Mat2x3 => Mat2, Mat3 => Mat3x2, Mat4x3 => Mat4x2;
    Mat3 Mat3 Vec3 Vec3: Mat2x3 => Mat2x3, Mat3 => Mat3, Mat4x3 => Mat4x3;
    Mat3x4 Mat4x3 Vec4 Vec3: Mat2x3 => Mat2x4, Mat3 => Mat3x4, Mat4x3 => Mat4;
    Mat4x2 Mat2x4 Vec2 Vec4: Mat2x4 => Mat2, Mat3x4 => Mat3x2, Mat4 => Mat4x2;
    Mat4x3 Mat3x4 Vec3 Vec4: Mat2x4 => Mat2x3, Mat3x4 => Mat3, Mat4 => Mat4x3;
    Mat4 Mat4 Vec4 Vec4: Mat2x4 => Mat2x4, Mat3x4 => Mat3x4, Mat4 => Mat4;
}

/// WGSL cannot divide a matrix.
#[track_caller]
fn divide_columns<T>(operands: [Handle; 2]) -> Node<T> {
    record(|recorder| {
        let operands = recorder.values(&operands)?;
        let ty = recorder.ty(operands[0]);
        let columns: SmallVec<[_; 4]> = (0..ty.parts())
            .map(|column| {
                let column = recorder.part(operands[0], column);
                recorder.op(Op::Div, &[column, operands[1]])
            })
            .collect();
        Ok(recorder.construct(ty, &columns))
    })
}
