//! How the result of a `fn` reaches the shader that calls it.
//!
//! A `fn` has the result type that its author wrote, since Rust can call it too. To a shader it returns
//! zeros of that type, and leaves the node with the recorder.

use crate::Error;
use crate::graph::Location;
use crate::lang::recorder::{inspect, mistake};
use crate::lang::{Handle, Node, Returned, Value};

/// What a call gave. Its inherent `returned` is for a `fn`, and that of [`OtherResult`] for a builtin, a
/// method or a closure.
pub struct Called<S>(pub S);

impl<T: Value> Called<T> {
    #[track_caller]
    #[inline]
    pub fn returned(self) -> Node<T> {
        Node::new(handed_back()).at(Location::caller())
    }
}

pub trait OtherResult<S> {
    #[track_caller]
    fn returned<T>(self) -> Node<T>
    where
        S: Returned<T>;
}

impl<S> OtherResult<S> for Called<S> {
    #[inline]
    fn returned<T>(self) -> Node<T>
    where
        S: Returned<T>,
    {
        self.0.at(Location::caller())
    }
}

pub(crate) fn hand_back(result: Handle) {
    inspect(|recorder| recorder.handed_back = Some(result));
}

/// None if it was a Rust function.
pub(super) fn take_handed_back() -> Option<Handle> {
    inspect(|recorder| recorder.handed_back.take())?
}

pub(in crate::lang) fn handed_back() -> Handle {
    take_handed_back().unwrap_or_else(|| {
        let advice = "declare it in `shader!`, or write `host!(..)` around the call";
        let error = mistake(format!("this is a Rust function, which a shader cannot call; {advice}"));
        // `returned` gives it the line of the call.
        inspect(|recorder| _ = recorder.error.get_or_insert(error));
        Handle::Poison
    })
}

/// For a result that no shader took. Rust has only its zeros.
pub(in crate::lang) fn left_with_rust() -> Error {
    mistake("`host!` code cannot pass a shader's value to a shader function; call it outside `host!`")
}

/// That a shader is about to call a function. One without arguments has no other way to tell that from a call by Rust.
#[derive(Clone, Copy)]
pub(in crate::lang) struct Announcement {
    at: Location,
    may_be_pointer: bool,
}

/// Announces a call of `function` from this very place.
#[track_caller]
#[inline]
pub fn announced<F: ?Sized>(function: &F) -> &F {
    announce(Location::caller(), size_of_val(function) > 0);
    function
}

pub(super) fn announce(at: Location, may_be_pointer: bool) {
    inspect(|recorder| recorder.announced = Some(Announcement { at, may_be_pointer }));
}

/// Whether `caller` is a shader, and not some Rust function that the shader called. Through a pointer, a
/// function is told that its caller is on `own_line`, that of the macro which declared it.
pub(crate) fn is_announced(caller: Location, own_line: u32) -> bool {
    let announced = inspect(|recorder| recorder.announced.take()).flatten();
    announced.is_some_and(|call| call.at == caller || call.may_be_pointer && caller.line() == own_line)
}
