//! Methods that `std` and glam have under their own names, with the same meaning.

use glam::*;

use super::*;
use crate::graph::Op;
use crate::lang::recorder::{apply, record};
use crate::lang::*;

const EXPONENT: u32 = 0x7f80_0000;

impl<T> Node<T> {
    /// `mix(self, other, t)`.
    #[must_use]
    #[track_caller]
    pub fn lerp<B: With<T>, C: With<B::Output, Output: Float>>(
        self,
        other: In<B>,
        t: In<C>,
    ) -> Node<C::Output> {
        mix::<T, B, C>(&self, other, t)
    }

    /// `smoothstep(low, high, self)`.
    #[must_use]
    #[track_caller]
    pub fn smoothstep<B: With<T>, C: With<B::Output, Output: Float>>(
        self,
        low: In<B>,
        high: In<C>,
    ) -> Node<C::Output> {
        apply(Op::Smoothstep, &[low.node().handle, high.node().handle, self.handle])
    }

    /// `pow(self, exponent)`.
    #[must_use]
    #[track_caller]
    pub fn powf<B: With<T, Output: Float>>(self, exponent: In<B>) -> Node<B::Output> {
        self.pow(exponent)
    }

    /// `log(self)`.
    #[must_use]
    #[track_caller]
    pub fn ln(self) -> Self
    where
        T: Float,
    {
        self.log()
    }

    /// `1 / self`.
    #[must_use]
    #[track_caller]
    pub fn recip(self) -> Self
    where
        T: Float,
    {
        apply(Op::Div, &[Handle::Literal(1), self.handle])
    }

    /// The bits of each component. `f32::from_bits` and `bitcast` go back.
    #[must_use]
    #[track_caller]
    pub fn to_bits(self) -> Node<T::Uints>
    where
        T: Float,
    {
        record(|recorder| {
            recorder.value(self.handle).map(|value| recorder.bitcast(value, crate::graph::Scalar::U32))
        })
    }

    /// Whether any component is a NaN. It tests the bits, because a GPU may take `x != x` as false.
    #[must_use]
    #[track_caller]
    pub fn is_nan(self) -> Node<bool>
    where
        T: Float,
    {
        self.compare_magnitude(Op::Gt).any()
    }

    /// Whether no component is a NaN or an infinity.
    #[must_use]
    #[track_caller]
    pub fn is_finite(self) -> Node<bool>
    where
        T: Float,
    {
        self.compare_magnitude(Op::Lt).all()
    }

    /// Compares the bits without the sign with those of infinity.
    #[track_caller]
    fn compare_magnitude(self, op: Op) -> Node<T::Bools>
    where
        T: Float,
    {
        let magnitude: Node<()> = apply(Op::And, &[self.to_bits().handle, constant(u32::MAX >> 1).handle]);
        apply(op, &[magnitude.handle, constant(EXPONENT).handle])
    }
}

macro_rules! folds {
    ($($(#[$doc:meta])* $name:ident $op:ident;)*) => {
        impl<T> Node<T> {$(
            $(#[$doc])*
            #[must_use]
            #[track_caller]
            pub fn $name(self) -> Node<T::Scalar> where T: Numeric {
                fold(Op::$op, self.handle)
            }
        )*}
    };
}

folds! {
    /// The least component.
    min_element Min;
    /// The greatest component.
    max_element Max;
    /// The sum of the components.
    element_sum Add;
    /// The product of the components.
    element_product Mul;
}

#[track_caller]
fn fold<T>(op: Op, vector: Handle) -> Node<T> {
    record(|recorder| {
        let vector = recorder.value(vector)?;
        let first = recorder.part(vector, 0);
        Ok((1..recorder.ty(vector).width()).fold(first, |so_far, component| {
            let next = recorder.part(vector, component.into());
            recorder.op(op, &[so_far, next])
        }))
    })
}

macro_rules! wrapping {
    ($($name:ident $op:ident $symbol:literal;)*) => {
        impl<T> Node<T> {$(
            #[doc = concat!("`self ", $symbol, " other`. Integers in a shader always wrap.")]
            #[must_use]
            #[track_caller]
            pub fn $name<B: With<T, Output: Integer>>(self, other: In<B>) -> Node<B::Output> {
                apply(Op::$op, &[self.handle, other.node().handle])
            }
        )*}
    };
}

wrapping! {
    wrapping_add Add "+";
    wrapping_sub Sub "-";
    wrapping_mul Mul "*";
}

macro_rules! resizing {
    ($($scalar:ident: $($short:ident $long:ident $kept:expr),*;)*) => {$($(
        impl Node<$short> {
            /// The vector with one more component.
            #[must_use]
            #[track_caller]
            pub fn extend(self, last: In<$scalar>) -> Node<$long> {
                construct((self, last.node()))
            }
        }

        impl Node<$long> {
            /// The vector without its last component.
            #[must_use]
            #[track_caller]
            pub fn truncate(self) -> Node<$short> {
                swizzle(self, &$kept)
            }
        }
    )*)*};
}

resizing! {
    f32: Vec2 Vec3 [0, 1], Vec3 Vec4 [0, 1, 2];
    i32: IVec2 IVec3 [0, 1], IVec3 IVec4 [0, 1, 2];
    u32: UVec2 UVec3 [0, 1], UVec3 UVec4 [0, 1, 2];
}
