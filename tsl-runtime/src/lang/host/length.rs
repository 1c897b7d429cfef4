//! Constants of type `usize`, which a shader sees as a `u32`.

use super::capture::constant_at;
use crate::graph::{Location, Type};
use crate::lang::recorder::{mistake, record_at};
use crate::lang::{Capture, Captured, HostArg, Node, words_of};

pub struct AsLength;

/// What a path names that is spelled like a constant, and so has a type that is known already. Its
/// inherent `source` takes a `usize`, which could not implement [`Capture`] without spoiling the
/// inference of `let n = 4;`. [`OtherItem`] has it for the rest.
pub struct Item<'a, S: ?Sized>(pub &'a S);

/// A bound, so that a name which rustc cannot find is no `u32`, and causes no second error.
pub trait Length: Copy + Into<usize> {
    type Output;
}

impl Length for usize {
    type Output = u32;
}

impl<S: Length> Item<'_, S> {
    pub fn source(&self) -> &Self {
        self
    }
}

pub trait OtherItem<'a, S: ?Sized> {
    fn source(&self) -> &'a S;
}

impl<'a, S: ?Sized> OtherItem<'a, S> for Item<'a, S> {
    #[inline]
    fn source(&self) -> &'a S {
        self.0
    }
}

#[diagnostic::do_not_recommend]
impl<S: Length> Capture<AsLength> for Item<'_, S> {
    type Output = S::Output;

    fn capture(&self, name: &'static str, at: Location) -> Node<S::Output> {
        let length: usize = (*self.0).into();
        Node::new(match u32::try_from(length).ok().or((length == usize::MAX).then_some(u32::MAX)) {
            Some(length) => constant_at(at, name, Type::U32, words_of(&length)),
            None => record_at(at, &mut |_| {
                Err(mistake(format!("`{name}` is {length}, which does not fit in a `u32`")))
            }),
        })
    }
}

impl HostArg<usize> for Captured<'_, Item<'_, usize>, ()> {
    fn value(&self) -> usize {
        *self.source.0
    }
}
