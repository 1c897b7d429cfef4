//! `Result`.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::*;
use crate::graph::{Type, Words};
use crate::lang::*;

std_enum!(Result<T, E>: 0 Ok(T "value"), 1 Err(E "error"));

impl<T: Value, E: Value> Node<Result<T, E>> {
    #[track_caller]
    pub(crate) fn from_ok(value: Node<T>) -> Self {
        Self::variant(0, value.handle)
    }

    #[track_caller]
    pub(crate) fn from_error(error: Node<E>) -> Self {
        Self::variant(1, error.handle)
    }

    /// What an `Ok` holds. For an `Err` it is some value of the type.
    #[track_caller]
    pub(crate) fn held(self) -> Node<T> {
        first_field(self, 0)
    }

    /// Likewise for an `Err`.
    #[track_caller]
    pub(crate) fn held_error(self) -> Node<E> {
        first_field(self, 1)
    }
}

/// These mean what they do in `std`.
#[allow(missing_docs)]
impl<T: Value, E: Value> Node<Result<T, E>> {
    #[track_caller]
    pub fn is_ok(self) -> Node<bool> {
        is_variant(self, 0)
    }

    #[track_caller]
    pub fn is_err(self) -> Node<bool> {
        is_variant(self, 1)
    }

    #[track_caller]
    pub fn ok(self) -> Node<Option<T>> {
        Node::some_if(self.is_ok(), self.held())
    }

    #[track_caller]
    pub fn err(self) -> Node<Option<E>> {
        Node::some_if(self.is_err(), self.held_error())
    }

    /// For an `Err`, `eval` gives an error, and a GPU some value of the type.
    #[track_caller]
    pub fn unwrap(self) -> Node<T> {
        self.expect(&Literal("called `Result::unwrap()` on an `Err` value"))
    }

    /// As `unwrap`, with this message.
    #[track_caller]
    pub fn expect(self, message: Host<&'static str>) -> Node<T> {
        self.ok().expect(message)
    }

    #[track_caller]
    pub fn unwrap_err(self) -> Node<E> {
        self.expect_err(&Literal("called `Result::unwrap_err()` on an `Ok` value"))
    }

    #[track_caller]
    pub fn expect_err(self, message: Host<&'static str>) -> Node<E> {
        self.err().expect(message)
    }

    #[track_caller]
    pub fn unwrap_or(self, default: In<T>) -> Node<T> {
        self.ok().unwrap_or(default)
    }

    #[track_caller]
    pub fn unwrap_or_default(self) -> Node<T>
    where
        T: Default,
    {
        self.ok().unwrap_or_default()
    }

    #[track_caller]
    pub fn and<U: Value>(self, other: In<Result<U, E>>) -> Node<Result<U, E>> {
        either(self.is_ok(), other.node(), Node::from_error(self.held_error()))
    }

    #[track_caller]
    pub fn or<F: Value>(self, other: In<Result<T, F>>) -> Node<Result<T, F>> {
        either(self.is_ok(), Node::from_ok(self.held()), other.node())
    }

    #[track_caller]
    pub fn is_ok_and(self, test: InFn<fn(T) -> bool>) -> Node<bool> {
        self.ok().is_some_and(test)
    }

    #[track_caller]
    pub fn is_err_and(self, test: InFn<fn(E) -> bool>) -> Node<bool> {
        self.err().is_some_and(test)
    }

    #[track_caller]
    pub fn unwrap_or_else(self, default: InFn<fn(E) -> T>) -> Node<T> {
        choose(self.is_ok(), || self.held(), || default.callable()(&self.held_error()))
    }

    #[track_caller]
    pub fn map<U: Value>(self, function: InFn<fn(T) -> U>) -> Node<Result<U, E>> {
        choose(
            self.is_ok(),
            || Node::from_ok(function.callable()(&self.held())),
            || Node::from_error(self.held_error()),
        )
    }

    #[track_caller]
    pub fn map_err<F: Value>(self, function: InFn<fn(E) -> F>) -> Node<Result<T, F>> {
        choose(
            self.is_ok(),
            || Node::from_ok(self.held()),
            || Node::from_error(function.callable()(&self.held_error())),
        )
    }

    #[track_caller]
    pub fn map_or<U: Value>(self, default: In<U>, function: InFn<fn(T) -> U>) -> Node<U> {
        self.ok().map_or(default, function)
    }

    #[track_caller]
    pub fn map_or_else<U: Value>(self, default: InFn<fn(E) -> U>, function: InFn<fn(T) -> U>) -> Node<U> {
        choose(self.is_ok(), || function.callable()(&self.held()), || default.callable()(&self.held_error()))
    }

    #[track_caller]
    pub fn and_then<U: Value>(self, function: InFn<fn(T) -> Result<U, E>>) -> Node<Result<U, E>> {
        choose(self.is_ok(), || function.callable()(&self.held()), || Node::from_error(self.held_error()))
    }

    #[track_caller]
    pub fn or_else<F: Value>(self, function: InFn<fn(E) -> Result<T, F>>) -> Node<Result<T, F>> {
        choose(self.is_ok(), || Node::from_ok(self.held()), || function.callable()(&self.held_error()))
    }

    /// A shared reference is the value itself.
    pub fn as_ref(self) -> Self {
        self
    }

    pub fn copied(self) -> Self {
        self
    }

    pub fn cloned(self) -> Self {
        self
    }
}

pub struct ResultInShader<T, E, Access>(pub Node<Result<T, E>>, PhantomData<Access>);

#[diagnostic::do_not_recommend]
impl<T: Value, E: Value> Record for Result<T, E> {
    type RecordKind = Fields;
    type Methods<Access> = ResultInShader<T, E, Access>;

    #[inline]
    fn methods<Access>(node: Node<Self>) -> Self::Methods<Access> {
        ResultInShader(node, PhantomData)
    }
}

impl<T, E, Access> Deref for ResultInShader<T, E, Access> {
    type Target = Node<Result<T, E>>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T, E, Access: IsMutable> DerefMut for ResultInShader<T, E, Access> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
