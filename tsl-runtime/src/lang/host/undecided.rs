//! Rust values whose role only types can tell: arguments, and the start of a chain of fields.

use std::marker::PhantomData;

use super::capture::{capture_at, literal_at};
use crate::graph::Location;
use crate::lang::call::borrow_from_rust;
use crate::lang::recorder::inspect;
use crate::lang::{
    Capture, HostArg, Is, Member, Members, Node, Site, ToNode, Value, Writable, member, words_of,
};

#[diagnostic::on_unimplemented(message = "expected `{T}`, found `{Self}`", label = "expected `{T}`")]
pub trait IsHost<T> {
    fn into_expected(self) -> T;
}

#[diagnostic::do_not_recommend]
impl<T> IsHost<T> for T {
    fn into_expected(self) -> T {
        self
    }
}

/// A literal as an argument, which suits a `#[host]` parameter too.
pub struct Literal<T> {
    value: T,
    at: Location,
}

#[track_caller]
#[inline]
#[allow(non_snake_case, reason = "it is the constructor")]
pub fn Literal<T>(value: T) -> Literal<T> {
    Literal { value, at: Location::caller() }
}

impl<A: Value + Is<T>, T> ToNode<T> for Literal<A> {
    #[inline]
    fn to_node(&self) -> Node<T> {
        let at = inspect(|recorder| recorder.at).unwrap_or(self.at);
        Node::new(literal_at(self.at, at, A::TYPE, words_of(&self.value)))
    }
}

impl<S: Clone + IsHost<T>, T> HostArg<T> for Literal<S> {
    fn value(&self) -> T {
        self.value.clone().into_expected()
    }
}

/// A Rust value whose role is not known yet: a shader value, a `#[host]` argument, a function, or
/// a struct of the app's with one of those in a field.
pub struct Captured<'a, S: ?Sized, How> {
    pub(crate) source: &'a S,
    name: &'static str,
    pub(crate) at: Location,
    how: PhantomData<How>,
}

#[track_caller]
#[inline]
pub fn captured<'a, S: ?Sized, How>(source: &'a S, name: &'static str) -> Captured<'a, S, How> {
    Captured { source, name, at: Location::caller(), how: PhantomData }
}

impl<S: Capture<How, Output: Is<T>>, How, T> ToNode<T> for Captured<'_, S, How> {
    #[inline]
    fn to_node(&self) -> Node<T> {
        capture_at(self.source, self.name, self.at).retype()
    }
}

impl<S: Clone + IsHost<T>, T> HostArg<T> for Captured<'_, S, ()> {
    fn value(&self) -> T {
        self.source.clone().into_expected()
    }

    #[cfg(feature = "live")]
    fn origin(&self) -> Option<Location> {
        Some(self.at)
    }
}

// In `settings.tint.rgb`, only types can tell where the app's fields end and the shader's begin. So
// each step is `.subject().field(..)`: this inherent `subject` if what we have can be captured, and
// else that of `HostSubject`.
impl<S: Capture<How>, How> Captured<'_, S, How> {
    #[inline]
    pub fn subject(self) -> Subject<S::Output> {
        Subject(self.finish())
    }

    #[inline]
    pub fn subject_mut(self) -> Subject<S::Output>
    where
        S: Writable<How>,
    {
        self.subject()
    }
}

impl<S: Capture<How> + Writable<How>, How> Captured<'_, S, How> {
    /// Reads an argument before the next one can change it. [`Unchanging`] has it for the rest.
    pub fn now(self) -> Subject<S::Output> {
        self.subject()
    }
}

pub trait Unchanging: Sized {
    #[inline]
    fn now(self) -> Self {
        self
    }
}

impl<S: ?Sized, How> Unchanging for Captured<'_, S, How> {}
impl<T> Unchanging for Subject<T> {}

// With `S::Output` as the result, rustc would not find the method, and not give the bound's message.
impl<S, How> Captured<'_, S, How> {
    #[inline]
    pub fn finish<O>(self) -> Node<O>
    where
        S: Capture<How, Output = O>,
    {
        capture_at(self.source, self.name, self.at)
    }

    #[inline]
    pub fn finish_mut<O>(self) -> Node<O>
    where
        S: Capture<How, Output = O> + Writable<How>,
    {
        self.finish()
    }
}

pub trait HostSubject<'a, S: ?Sized>: Sized {
    fn subject(self) -> HostStruct<'a, S>;

    fn subject_mut(self) -> HostStruct<'a, S> {
        self.subject()
    }
}

impl<'a, S: ?Sized> HostSubject<'a, S> for Captured<'a, S, ()> {
    fn subject(self) -> HostStruct<'a, S> {
        HostStruct(self.source)
    }
}

pub struct HostStruct<'a, S: ?Sized>(&'a S);

impl<'a, S: ?Sized> HostStruct<'a, S> {
    #[track_caller]
    pub fn field<L, F, How, Use>(self, pick: fn(&'a S) -> &'a F, site: Site<L, Use>) -> Captured<'a, F, How> {
        borrow_from_rust();
        captured(pick(self.0), site.name)
    }
}

/// The part of such a chain that is in the shader already.
pub struct Subject<T>(Node<T>);

impl<T> Subject<T> {
    #[track_caller]
    pub fn field<L, F, O, Use>(self, pick: fn(&T::View) -> &F, site: Site<L, Use>) -> Subject<O>
    where
        T: Members<L>,
        F: Member<T, T::Kind, O, Use>,
    {
        Subject(member(self.0, pick, site))
    }

    pub fn subject(self) -> Self {
        self
    }

    pub fn subject_mut(self) -> Self {
        self
    }

    pub fn finish(self) -> Node<T> {
        self.0
    }

    pub fn finish_mut(self) -> Node<T> {
        self.0
    }
}

impl<A: Is<T>, T> ToNode<T> for Subject<A> {
    fn to_node(&self) -> Node<T> {
        self.0.retype()
    }
}
