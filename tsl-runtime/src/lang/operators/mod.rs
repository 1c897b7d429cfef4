//! Operators.
//!
//! A binary operator's trait is implemented for its right operand, for the reason given at
//! [`With`], and has its result as a parameter: rustc would report a mistake a second time for an
//! associated type. `impl Add<B> for A` in `shader!` becomes `impl Add<A, Output> for B` here.

mod assigning;
mod conversion;
mod equality;
mod literal;
mod matrix;

pub use assigning::*;
pub use conversion::*;
pub use equality::*;
pub use literal::*;
pub use matrix::*;

use glam::*;

use super::recorder::{Recorder, apply, record};
use super::*;
use crate::graph::{Op, ValueId};

macro_rules! binary {
    ($($name:ident $method:ident $op:ident $bound:ident $message:literal;)*) => {$(
        #[diagnostic::on_unimplemented(
            message = $message,
            label = "expected operands of one type, or a scalar beside a vector of it",
            note = "shaders never convert silently: for numbers and vectors, write `as`, a swizzle or a constructor such as `vec3(v, 0.0)`",
            note = "`.to_vec3()` gives the `Vec3` of a `Position`, a `Direction` or a `Normal`, and their `new` takes one"
        )]
        pub trait $name<A, O>: Sized {
            #[track_caller]
            fn $method(left: In<A>, right: In<Self>) -> Node<O> {
                apply(Op::$op, &[left.node().handle, right.node().handle])
            }

            #[track_caller]
            fn apply(left: Node<A>, right: Node<Self>) -> Node<O> {
                returned(Self::$method(&left, &right))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<A: Broadcast<B, Output = O>, B, O: $bound> $name<A, O> for B {
            #[inline]
            fn apply(left: Node<A>, right: Node<B>) -> Node<O> {
                apply(Op::$op, &[left.handle, right.handle])
            }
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
pub trait Neg<O>: Sized {
    #[track_caller]
    fn neg(operand: In<Self>) -> Node<O> {
        apply(Op::Neg, &[operand.node().handle])
    }

    #[track_caller]
    fn apply(operand: Node<Self>) -> Node<O> {
        returned(Self::neg(&operand))
    }
}

#[diagnostic::do_not_recommend]
impl<V: Signed> Neg<V> for V {}

#[track_caller]
#[inline]
pub fn not<T: Bits>(operand: Node<T>) -> Node<T> {
    apply(Op::Not, &[operand.handle])
}

macro_rules! comparisons {
    ($($name:ident $bound:ident $label:literal: $($function:ident $op:ident),*;)*) => {$(
        #[diagnostic::on_unimplemented(
            message = "cannot compare `{A}` with `{Self}`",
            label = $label,
            note = "shaders never convert silently: for numbers and vectors, write `as`, a swizzle, or `1.0` for a float",
            note = "`.to_vec3()` gives the `Vec3` of a `Position`, a `Direction` or a `Normal`, and their `new` takes one"
        )]
        pub trait $name<A, O>: Sized {$(
            #[track_caller]
            #[inline]
            fn $function(left: Node<A>, right: Node<Self>) -> Node<O> {
                apply(Op::$op, &[left.handle, right.handle])
            }
        )*}

        #[diagnostic::do_not_recommend]
        impl<A: Broadcast<B, Output = V>, B, V: $bound<Bools = O>, O> $name<A, O> for B {}
    )*};
}

comparisons! {
    Equatable Vector "expected scalars or vectors of one type, or another type that derives `PartialEq`": eq Eq, ne Ne;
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
pub fn shl<A: AnyInteger>(value: Node<A>, count: Node<impl ShiftCount<A>>) -> Node<A> {
    apply(Op::Shl, &[value.handle, unsigned(count.handle)])
}

#[track_caller]
pub fn shr<A: AnyInteger>(value: Node<A>, count: Node<impl ShiftCount<A>>) -> Node<A> {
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
