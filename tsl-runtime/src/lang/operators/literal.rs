//! Integer literals that take the type of the other operand, as in `v * 2`.

use crate::lang::{Broadcast, Handle, Node, Numeric, Seal, Shape, Signed};

/// What can hold a literal above `i32::MAX`.
pub trait HoldsLarge {}

impl HoldsLarge for f32 {}
impl HoldsLarge for u32 {}
impl HoldsLarge for i64 {}
impl HoldsLarge for u64 {}

/// What can hold a literal that needs more than 32 bits.
pub trait HoldsHuge {}

impl HoldsHuge for f32 {}
impl HoldsHuge for i64 {}
impl HoldsHuge for u64 {}

macro_rules! literals {
    ($($(#[$doc:meta])* $name:ident [$($bound:tt)*];)*) => {$(
        $(#[$doc])*
        pub struct $name;

        #[diagnostic::do_not_recommend]
        impl<V: $($bound)*> Broadcast<$name> for V {
            type Output = V;
            const SEAL: Seal = Seal;
        }

        #[diagnostic::do_not_recommend]
        impl<V: $($bound)*> Broadcast<V> for $name {
            type Output = V;
            const SEAL: Seal = Seal;
        }
    )*};
}

literals! {
    /// A direct operand of arithmetic that every numeric type can hold.
    IntegerLiteral [Numeric];
    NegativeLiteral [Signed];
    LargeLiteral [Numeric + Shape<Scalar: HoldsLarge>];
    LiteralBeyond32Bits [Numeric + Shape<Scalar: HoldsHuge>];
}

#[inline]
pub const fn literal<Class>(value: i64) -> Node<Class> {
    Node::new(Handle::Literal(value))
}
