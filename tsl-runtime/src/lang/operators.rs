//! Operators.
//!
//! A binary operator's trait is implemented for its right operand, for the reason given at
//! [`With`]. `impl Add<B> for A` in `shader!` becomes `impl Add<A> for B` here.

use glam::*;
use smallvec::SmallVec;

use super::recorder::{Recorder, apply, record};
use super::*;
use crate::graph::{Op, ValueId};

macro_rules! binary {
    ($($name:ident $method:ident $op:ident $bound:ident $message:literal;)*) => {$(
        #[diagnostic::on_unimplemented(
            message = $message,
            label = "expected operands of one type, or a scalar beside a vector of it",
            note = "shaders never convert silently: write `as`, a swizzle or a constructor such as `vec3(v, 0.0)`"
        )]
        pub trait $name<A>: Sized {
            type Output;

            #[track_caller]
            fn $method(left: In<A>, right: In<Self>) -> Node<Self::Output> {
                apply(Op::$op, &[left.node().handle, right.node().handle])
            }
        }

        #[diagnostic::do_not_recommend]
        impl<A: Broadcast<B, Output: $bound>, B> $name<A> for B {
            type Output = A::Output;
        }

        #[track_caller]
        #[inline]
        pub fn $method<A, B: $name<A>>(left: Node<A>, right: Node<B>) -> Node<B::Output> {
            returned(B::$method(&left, &right))
        }
    )*};
}

binary! {
    Add add Add Numeric "cannot add `{A}` and `{Self}`";
    Sub sub Sub Numeric "cannot subtract `{Self}` from `{A}`";
    Mul mul Mul Numeric "cannot multiply `{A}` by `{Self}`";
    Div div Div Numeric "cannot divide `{A}` by `{Self}`";
    Rem rem Rem Numeric "cannot take the remainder of `{A}` by `{Self}`";
    BitAnd bitand And Bits "`&` takes integers or `bool`s of one type, not `{A}` and `{Self}`";
    BitOr bitor Or Bits "`|` takes integers or `bool`s of one type, not `{A}` and `{Self}`";
    BitXor bitxor Xor Bits "`^` takes integers or `bool`s of one type, not `{A}` and `{Self}`";
}

#[diagnostic::on_unimplemented(message = "cannot negate `{Self}`", label = "needs a signed type")]
pub trait Neg: Sized {
    type Output;

    #[track_caller]
    fn neg(operand: In<Self>) -> Node<Self::Output> {
        apply(Op::Neg, &[operand.node().handle])
    }
}

#[diagnostic::do_not_recommend]
impl<V: Signed> Neg for V {
    type Output = V;
}

#[track_caller]
#[inline]
pub fn neg<T: Neg>(operand: Node<T>) -> Node<T::Output> {
    returned(T::neg(&operand))
}

#[track_caller]
#[inline]
pub fn not<T: Bits>(operand: Node<T>) -> Node<T> {
    apply(Op::Not, &[operand.handle])
}

/// A matrix of any shape.
#[diagnostic::on_unimplemented(message = "expected a matrix, found `{Self}`")]
pub trait Matrix: Value {
    /// With rows and columns exchanged.
    type Transposed;
}

#[diagnostic::on_unimplemented(message = "expected a square matrix, found `{Self}`")]
pub trait SquareMatrix {}

#[diagnostic::do_not_recommend]
impl<M: Matrix<Transposed: Is<M>>> SquareMatrix for M {}

macro_rules! products {
    ($($left:ty, $right:ty => $output:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Mul<$left> for $right {
            type Output = $output;
        }
    )*};
}

macro_rules! matrices {
    ($($ty:ident $transposed:ident $column:ident $row:ident: $($right:ident => $product:ident),*;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Matrix for $ty {
            type Transposed = $transposed;
        }

        #[diagnostic::do_not_recommend]
        impl Add<$ty> for $ty {
            type Output = $ty;
        }

        #[diagnostic::do_not_recommend]
        impl Sub<$ty> for $ty {
            type Output = $ty;
        }

        #[diagnostic::do_not_recommend]
        impl Neg for $ty {
            type Output = $ty;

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
        impl Div<$ty> for $scalar {
            type Output = $ty;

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

/// What can hold a literal above `i32::MAX`.
pub trait HoldsLarge {}

impl HoldsLarge for f32 {}
impl HoldsLarge for u32 {}

macro_rules! literals {
    ($($(#[$doc:meta])* $name:ident [$($bound:tt)*];)*) => {$(
        $(#[$doc])*
        pub struct $name;

        #[diagnostic::do_not_recommend]
        impl<V: $($bound)*> Broadcast<$name> for V {
            type Output = V;
        }

        #[diagnostic::do_not_recommend]
        impl<V: $($bound)*> Broadcast<V> for $name {
            type Output = V;
        }
    )*};
}

literals! {
    /// A direct operand of arithmetic that every numeric type can hold.
    IntegerLiteral [Numeric];
    NegativeLiteral [Signed];
    LargeLiteral [Numeric + Shape<Scalar: HoldsLarge>];
}

#[inline]
pub const fn literal<Class>(value: i64) -> Node<Class> {
    Node::new(Handle::Literal(value))
}

macro_rules! comparisons {
    ($($name:ident $bound:ident $label:literal: $($function:ident $op:ident),*;)*) => {$(
        #[diagnostic::on_unimplemented(
            message = "cannot compare `{A}` with `{Self}`",
            label = $label,
            note = "shaders never convert silently: write `as`, or `1.0` for a float"
        )]
        pub trait $name<A> {
            type Output;
        }

        #[diagnostic::do_not_recommend]
        impl<A: Broadcast<B, Output: $bound>, B> $name<A> for B {
            type Output = <A::Output as Shape>::Bools;
        }

        $(
            #[track_caller]
            #[inline]
            pub fn $function<A, B: $name<A>>(left: Node<A>, right: Node<B>) -> Node<B::Output> {
                apply(Op::$op, &[left.handle, right.handle])
            }
        )*
    )*};
}

comparisons! {
    Equatable Vector "expected scalars or vectors of one type": eq Eq, ne Ne;
    Ordered Numeric "expected numbers or vectors of one type": lt Lt, le Le, gt Gt, ge Ge;
}

pub(super) fn all_equal(recorder: &mut Recorder, left: ValueId, right: ValueId) -> ValueId {
    let equal = recorder.op(Op::Eq, &[left, right]);
    if recorder.ty(equal).width() == 1 { equal } else { recorder.op(Op::All, &[equal]) }
}

/// Whether all components are equal, as a pattern and `assert_eq!` mean it.
#[track_caller]
pub fn equals<T: Vector>(left: Node<T>, right: Node<impl Is<T>>) -> Node<bool> {
    record(|recorder| {
        recorder.values(&[left.handle, right.handle]).map(|pair| all_equal(recorder, pair[0], pair[1]))
    })
}

#[diagnostic::on_unimplemented(
    message = "cannot shift `{A}` by `{Self}`",
    label = "expected an integer, or one for each component"
)]
pub trait ShiftCount<A> {}

#[diagnostic::do_not_recommend]
impl<A, S: Counter> ShiftCount<A> for S {}

macro_rules! shift_counts {
    ($($ty:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<A: SameWidth<$ty>> ShiftCount<A> for $ty {}
    )*};
}

shift_counts!(IVec2 IVec3 IVec4 UVec2 UVec3 UVec4);

#[track_caller]
pub fn shl<A: Integer>(value: Node<A>, count: Node<impl ShiftCount<A>>) -> Node<A> {
    apply(Op::Shl, &[value.handle, unsigned(count.handle)])
}

#[track_caller]
pub fn shr<A: Integer>(value: Node<A>, count: Node<impl ShiftCount<A>>) -> Node<A> {
    apply(Op::Shr, &[value.handle, unsigned(count.handle)])
}

/// Integers as the `u32`s that WGSL wants for counts of bits.
#[track_caller]
pub(super) fn unsigned(count: Handle) -> Handle {
    let unsigned = record::<()>(|recorder| {
        let count = recorder.value(count)?;
        Ok(match recorder.as_constant(count) {
            Some(&[bits]) => recorder.scalar(crate::graph::Scalar::U32, bits),
            _ => recorder.cast(count, crate::graph::Scalar::U32),
        })
    });
    unsigned.handle
}
