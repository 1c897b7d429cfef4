//! `==` and `!=`. WGSL has them for scalars and vectors only, so other values are compared part by part.
//!
//! rustc tries three methods on the two [`Sides`] in turn: that of a scalar or a vector, that of any other value
//! with `PartialEq`, and one for whatever is left, which is mostly a mistake.

use super::{Equatable, not};
use crate::lang::recorder::{mistake, record};
use crate::lang::{Enums, Handle, Node, Same, Shape, Sides, Value, derived_equal};

impl<A: Shape, B> Sides<A, B> {
    #[track_caller]
    #[inline]
    pub fn equal<O>(self) -> Node<O>
    where
        B: Equatable<A, O>,
    {
        B::eq(self.0, self.1)
    }

    #[track_caller]
    #[inline]
    pub fn unequal<O>(self) -> Node<O>
    where
        B: Equatable<A, O>,
    {
        B::ne(self.0, self.1)
    }
}

pub trait WholeSides<A: Value, B>: Into<Sides<A, B>> {
    #[track_caller]
    fn equal(self) -> Node<bool>
    where
        (): Same<B, A>,
    {
        let Sides(left, right) = self.into();
        wholes_equal([left.handle, right.handle], A::ENUMS, A::OWN_EQUALITY)
    }

    #[track_caller]
    fn unequal(self) -> Node<bool>
    where
        (): Same<B, A>,
    {
        not(WholeSides::equal(self))
    }
}

impl<A: Value + PartialEq, B> WholeSides<A, B> for Sides<A, B> {}

pub trait OtherSides<A, B>: std::borrow::Borrow<Sides<A, B>> {
    #[track_caller]
    fn equal<O>(&self) -> Node<O>
    where
        B: Equatable<A, O>,
    {
        B::eq(self.borrow().0, self.borrow().1)
    }

    #[track_caller]
    fn unequal<O>(&self) -> Node<O>
    where
        B: Equatable<A, O>,
    {
        B::ne(self.borrow().0, self.borrow().1)
    }
}

impl<A, B> OtherSides<A, B> for Sides<A, B> {}

#[track_caller]
fn wholes_equal(sides: [Handle; 2], enums: Enums, own_equality: Option<&str>) -> Node<bool> {
    record(|recorder| match own_equality {
        Some(name) => Err(mistake(format!(
            "the `PartialEq` of `{name}` is plain Rust, which a shader cannot run; derive it, or compare with a method"
        ))),
        None => recorder.values(&sides).and_then(|pair| derived_equal(recorder, enums, [pair[0], pair[1]])),
    })
}

/// The [`Value::OWN_EQUALITY`] of what derives `PartialEq` from these parts.
pub const fn first_own_equality(parts: &[Option<&'static str>]) -> Option<&'static str> {
    let mut position = 0;
    while position < parts.len() && parts[position].is_none() {
        position += 1;
    }
    if position < parts.len() { parts[position] } else { None }
}
