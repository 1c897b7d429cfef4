//! Iterators, which exist only while a shader is recorded.
//!
//! The adapters here describe a chain as a `source`. Once something consumes it (`consume`, `search`), `turns`
//! records it as one loop, and calls each closure once, inside that.

mod consume;
mod iterable;
mod ordering;
mod search;
mod source;
mod turns;
mod view;

use std::marker::PhantomData;

pub use consume::*;
pub(in crate::lang) use iterable::{Cut, slices};
pub use iterable::{Iterable, Slices};
pub use ordering::Total;
use source::{ItemFn, ItemSource};
use view::ItemView;
pub(in crate::lang) use view::{arithmetic, convert};

use super::{Condition, Counter, Loop, Span};
use crate::Result;
use crate::graph::{Location, Scalar, Type, ValueId};
use crate::lang::recorder::{Recorder, step, step_at};
use crate::lang::{Buffer, Handle, In, Is, Node, Value};

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no elements",
    label = "expected an array, a slice or a buffer"
)]
pub trait Elements: Sized {
    type Element;
}

#[diagnostic::do_not_recommend]
impl<T, const N: usize> Elements for [T; N] {
    type Element = T;
}

#[diagnostic::do_not_recommend]
impl<T> Elements for Buffer<T> {
    type Element = T;
}

/// An iterator over `T`. It has no source once the recording has failed.
#[must_use = "iterators are lazy and do nothing unless consumed"]
pub struct Iter<'a, T> {
    source: Option<ItemSource<'a>>,
    item: PhantomData<Node<T>>,
}

/// `start..end` or `start..=end`.
#[track_caller]
#[inline]
pub fn range<'a, T: Counter>(start: Node<T>, end: Node<impl Is<T>>, is_inclusive: bool) -> Iter<'a, T> {
    Iter::new(counted(start.handle, Some(end.handle), is_inclusive))
}

/// `start..`.
#[track_caller]
pub fn range_from<'a, T: Counter>(start: Node<T>) -> Iter<'a, T> {
    Iter::new(counted(start.handle, None, true))
}

#[track_caller]
fn counted<'a>(start: Handle, end: Option<Handle>, is_inclusive: bool) -> Option<ItemSource<'a>> {
    step(|recorder| {
        let start = recorder.value(start)?;
        let span = match end.map(|end| recorder.value(end)).transpose()? {
            Some(end) => Span::new(recorder, start, end, is_inclusive),
            None => Span::from(recorder, start),
        };
        Ok(ItemSource::Counted(span, ItemView::Counter))
    })
}

/// `whole.iter()`.
#[track_caller]
#[inline]
pub fn elements<'a, T: Iterable>(whole: Node<T>) -> Iter<'a, T::Item> {
    T::items(whole)
}

/// `whole.iter_mut()`. Each item is a read that its place can be recovered from.
#[track_caller]
pub fn places<'a, T: Elements>(whole: Node<T>) -> Iter<'a, T::Element> {
    Iter::new(indexed(whole.handle, true))
}

#[track_caller]
fn indexed<'a>(whole: Handle, is_lent: bool) -> Option<ItemSource<'a>> {
    step(|recorder| {
        ItemView::of(recorder, whole, is_lent).map(|(span, view)| ItemSource::Counted(span, view))
    })
}

/// What the closure of `flat_map` hands its iterator to, while all that it borrows is still there.
pub struct Rest<'r, T>(&'r mut dyn FnMut(ItemSource<'_>), PhantomData<Node<T>>);

impl<'a, T> Iter<'a, T> {
    #[inline]
    const fn new(source: Option<ItemSource<'a>>) -> Self {
        Self { source, item: PhantomData }
    }

    #[track_caller]
    fn adapt<U>(
        self,
        adapt: impl FnOnce(&mut Recorder, ItemSource<'a>) -> Result<ItemSource<'a>>,
    ) -> Iter<'a, U> {
        let at = Location::caller();
        Iter::new(self.source.and_then(|source| step_at(at, |recorder| adapt(recorder, source))))
    }

    #[track_caller]
    fn calling<R, U>(
        self,
        function: impl Fn(In<T>) -> Node<R> + 'a,
        adapter: fn(Box<ItemSource<'a>>, ItemFn<'a>) -> ItemSource<'a>,
    ) -> Iter<'a, U> {
        let function: ItemFn = Box::new(move |item| function(&Node::<T>::new(item)).handle);
        Iter::new(self.source.map(|source| adapter(Box::new(source), function)))
    }

    /// Opens the loop, and gives the item of each turn.
    #[track_caller]
    #[inline]
    pub fn open(self) -> (Loop<()>, Node<T>) {
        let at: Location = Location::caller();
        let (state, item) = self.source.and_then(|source| turns::open(&source, at)).unzip();
        (Loop::start(state), Node::new(item.unwrap_or(Handle::Poison)))
    }

    pub fn hand_to(self, rest: Rest<T>) {
        self.source.into_iter().for_each(rest.0);
    }

    pub fn map<U>(self, function: impl Fn(In<T>) -> Node<U> + 'a) -> Iter<'a, U> {
        self.calling(function, ItemSource::Map)
    }

    pub fn inspect<U: Is<()>>(self, function: impl Fn(In<T>) -> Node<U> + 'a) -> Self {
        let inspected = move |item: In<T>| {
            function(item);
            item.node()
        };
        self.map(inspected)
    }

    pub fn filter<C: Condition>(self, test: impl Fn(In<T>) -> Node<C> + 'a) -> Self {
        self.calling(test, ItemSource::Filter)
    }

    pub fn take_while<C: Condition>(self, test: impl Fn(In<T>) -> Node<C> + 'a) -> Self {
        self.calling(test, ItemSource::TakeWhile)
    }

    pub fn skip_while<C: Condition>(self, test: impl Fn(In<T>) -> Node<C> + 'a) -> Self {
        self.calling(test, ItemSource::SkipWhile)
    }

    pub fn flat_map<U>(self, function: impl Fn(Node<T>, Rest<U>) + 'a) -> Iter<'a, U> {
        let inner =
            move |item, rest: &mut dyn FnMut(ItemSource)| function(Node::new(item), Rest(rest, PhantomData));
        Iter::new(self.source.map(|source| ItemSource::FlatMap(Box::new(source), Box::new(inner), false)))
    }

    #[track_caller]
    pub fn enumerate(self) -> Iter<'a, (u32, T)>
    where
        T: Value,
    {
        self.adapt(|_, source| Ok(source.enumerate(<(u32, T)>::TYPE)))
    }

    #[track_caller]
    pub fn zip<U: Value>(self, other: Iter<'a, U>) -> Iter<'a, (T, U)>
    where
        T: Value,
    {
        let Some(other) = other.source else { return Iter::new(None) };
        self.adapt(|recorder, source| source.zip(recorder, other, <(T, U)>::TYPE))
    }

    #[track_caller]
    pub fn chain(self, other: Iter<'a, impl Is<T>>) -> Self
    where
        T: Value,
    {
        let Some(other) = other.source else { return Iter::new(None) };
        self.adapt(|_, source| source.chain(other))
    }

    #[track_caller]
    pub fn rev(self) -> Self {
        self.adapt(|recorder, source| source.rev(recorder))
    }

    #[track_caller]
    pub fn step_by(self, stride: Node<impl Counter>) -> Self {
        self.adapt(|recorder, source| {
            recorder.value(stride.handle).and_then(|stride| source.step_by(recorder, stride))
        })
    }

    #[track_caller]
    pub fn skip(self, count: Node<impl Counter>) -> Self {
        self.adapt(|recorder, source| {
            unsigned(recorder, count.handle).map(|count| source.skip(recorder, count))
        })
    }

    #[track_caller]
    pub fn take(self, count: Node<impl Counter>) -> Self {
        self.adapt(|recorder, source| {
            unsigned(recorder, count.handle).map(|count| source.take(recorder, count))
        })
    }
}

/// A count is a `usize` in Rust, and here an `i32` where nothing else gives a literal its type.
fn unsigned(recorder: &mut Recorder, count: Handle) -> Result<ValueId> {
    recorder.value(count).map(|count| view::convert(recorder, count, Scalar::U32))
}

fn scalar_of(recorder: &Recorder, integer: ValueId) -> Scalar {
    if recorder.ty(integer) == Type::I32 { Scalar::I32 } else { Scalar::U32 }
}
