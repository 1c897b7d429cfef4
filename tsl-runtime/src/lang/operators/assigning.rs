//! `+=` and its kin. A type's own `impl AddAssign` comes first. Without one, `a += b` is `a = a + b`.

use std::marker::PhantomData;

use super::{Add, BitAnd, BitOr, BitXor, Div, Mul, Rem, Sub};
use crate::lang::recorder::record;
use crate::lang::{Handle, In, InOut, Node, Same, Value, assign, lend, returned};

/// `place op= value`. `P` is the parameter of the type's own operator.
pub struct Update<A, B, P>(Node<A>, Node<B>, PhantomData<P>);

#[inline]
pub fn update<A, B>(place: Node<A>, value: Node<B>) -> Update<A, B, B> {
    Update(place, value, PhantomData)
}

/// For a `value` that is an integer literal. Another of its sign has the type that rustc infers for it.
#[inline]
pub fn update_by_whole<A, B, P>(place: Node<A>, value: Node<B>, _: P) -> Update<A, B, P> {
    Update(place, value, PhantomData)
}

#[track_caller]
fn operand<P: Value>(value: Handle) -> Node<P> {
    let Handle::Literal(_) = value else { return Node::new(value) };
    record(|recorder| {
        let beside = recorder.zero(P::TYPE);
        Ok(recorder.values(&[value, recorder.handle(beside)])?[0])
    })
}

macro_rules! assigning {
    ($($name:ident $method:ident $function:ident $plain:ident;)*) => {
        $(
            pub trait $name<P = Self>: Sized {
                fn $function(place: InOut<Self>, value: In<P>) -> Node<()>;
            }
        )*

        $(
            impl<A: $name<P>, B, P: Value> Update<A, B, P> {
                #[track_caller]
                pub fn $method(self) -> Node<()> {
                    returned(A::$function(&lend(self.0), &operand::<P>(self.1.handle)))
                }
            }
        )*

        pub trait PlainUpdate<A, B> {$(
            #[track_caller]
            fn $method<O>(self) -> Node<()> where A: Value, B: $plain<A, O>, (): Same<O, A>;
        )*}

        impl<A, B, P> PlainUpdate<A, B> for Update<A, B, P> {$(
            #[inline]
            fn $method<O>(self) -> Node<()> where A: Value, B: $plain<A, O>, (): Same<O, A> {
                assign(self.0, B::apply(self.0, self.1).retype::<A>())
            }
        )*}
    };
}

assigning! {
    AddAssign plus add_assign_in_shader Add;
    SubAssign minus sub_assign_in_shader Sub;
    MulAssign times mul_assign_in_shader Mul;
    DivAssign over div_assign_in_shader Div;
    RemAssign modulo rem_assign_in_shader Rem;
    BitAndAssign and bitand_assign_in_shader BitAnd;
    BitOrAssign or bitor_assign_in_shader BitOr;
    BitXorAssign xor bitxor_assign_in_shader BitXor;
}
