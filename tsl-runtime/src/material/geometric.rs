//! Lets swizzles, whole numbers and the geometric builtins take the vectors of `spaces`.

use std::ops::Deref;

pub(super) use crate::__private::Beside;
use crate::__private::operators::{Div, IntegerLiteral, Mul, NegativeLiteral};
use crate::__private::{
    Arrow, FloatArrow, Geometric, HasComponents, Inspected, Located, Mask, Mixes, Pick, Swizzles, Wrapped,
};
use crate::material::{Direction, Normal, Position, Space};
use crate::prelude::Vec3;

macro_rules! vectors {
    ($($vector:ident mixes to $mixed:ident;)*) => {$(
        #[doc(hidden)]
        impl<S> Deref for $vector<S> {
            type Target = Wrapped;

            fn deref(&self) -> &Wrapped {
                &Wrapped::SWIZZLES
            }
        }

        impl<S, const N: usize, Last, O, Use> Pick<$vector<S>, Swizzles, O, Use> for Mask<N, Last>
        where
            Self: Pick<Vec3, Swizzles, O, Use>,
            $vector<S>: HasComponents<Use>,
        {
        }

        #[diagnostic::do_not_recommend]
        impl<S: Space> Geometric for $vector<S> {
            type Product = f32;
            type Bare = Vec3;
            type Unit = Normal<S>;
            type Free = Direction<S>;
        }

        #[diagnostic::do_not_recommend]
        impl<S> Located for $vector<S> {
            type Distance = f32;
        }

        #[diagnostic::do_not_recommend]
        impl<S> Mixes<$vector<S>> for f32 {
            type Output = $mixed<S>;
        }
    )*};
}

vectors! {
    Position mixes to Position;
    Direction mixes to Direction;
    Normal mixes to Direction;
}

#[diagnostic::do_not_recommend]
impl<S, Use> HasComponents<Use> for Position<S> {}
#[diagnostic::do_not_recommend]
impl<S, Use> HasComponents<Use> for Direction<S> {}
#[diagnostic::do_not_recommend]
impl<S> HasComponents<Inspected> for Normal<S> {}

macro_rules! arrows {
    ($($vector:ident beside $other:ident;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S: Space> Arrow for $vector<S> {}
        #[diagnostic::do_not_recommend]
        impl<S: Space> FloatArrow for $vector<S> {}
        #[diagnostic::do_not_recommend]
        impl<S> Beside<$other<S>> for $vector<S> {}

        arrows!(@scale $vector IntegerLiteral NegativeLiteral);
    )*};
    (@scale $vector:ident $($whole:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S> Mul<$vector<S>, Direction<S>> for $whole {}
        #[diagnostic::do_not_recommend]
        impl<S> Div<$vector<S>, Direction<S>> for $whole {}
        #[diagnostic::do_not_recommend]
        impl<S> Mul<$whole, Direction<S>> for $vector<S> {}
    )*};
}

arrows! {
    Direction beside Normal;
    Normal beside Direction;
}
