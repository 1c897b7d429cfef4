//! The result of a call, where the line of the call is known.

use super::hand_back::take_handed_back;
use crate::graph::Location;
use crate::lang::recorder::inspect;
use crate::lang::{Buffer, Capture, Node, StageInput, Var, Writable};

/// What a call in a shader gives.
#[diagnostic::on_unimplemented(
    message = "this is a Rust function, which a shader cannot call",
    label = "returns the Rust value `{Self}`",
    note = "declare it in `shader!` or under `#[shader_item]`, or write `host!(..)` around the call to run it once while the shader is recorded"
)]
pub trait Returned<T> {
    fn at(self, call: Location) -> Node<T>;
}

#[diagnostic::do_not_recommend]
impl<T> Returned<T> for Node<T> {
    #[inline]
    fn at(self, call: Location) -> Self {
        blame(call);
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T> Returned<T> for StageInput<T> {
    fn at(self, call: Location) -> Node<T> {
        inspect(|recorder| recorder.announced = None);
        self.read(call)
    }
}

/// Gives the latest call, or the error that it caused, the line of the call.
fn blame(call: Location) {
    inspect(|recorder| {
        (recorder.at, recorder.announced) = (call, None);
        #[cfg(feature = "live")]
        crate::lang::trace::note_return(recorder, call);
        if let Some(value) = recorder.frame.latest_call.take() {
            recorder.relocate(value);
        }
        recorder.error = recorder
            .error
            .take()
            .map(|error| if error.location().is_none() { error.at(call) } else { error });
    });
}

#[track_caller]
#[inline]
pub fn returned<T>(result: impl Returned<T>) -> Node<T> {
    result.at(Location::caller())
}

/// What is in the shader already: the result of a shader function that Rust called, or a local that the
/// macro could not tell from a Rust variable.
pub struct AsRecorded;

#[diagnostic::do_not_recommend]
impl<T> Capture<AsRecorded> for Node<T> {
    type Output = T;

    fn capture(&self, _: &'static str, at: Location) -> Self {
        Returned::at(*self, at)
    }
}

#[diagnostic::do_not_recommend]
impl<T> Capture<AsRecorded> for Var<T> {
    type Output = T;

    fn capture(&self, _: &'static str, _: Location) -> Node<T> {
        self.get()
    }
}

#[diagnostic::do_not_recommend]
impl<T> Writable<AsRecorded> for Node<Buffer<T>> {}
#[diagnostic::do_not_recommend]
impl<T> Writable<AsRecorded> for Var<T> {}

/// What `T::default()` gives: a Rust value, or the result of a shader function of that name.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shader value",
    label = "shaders cannot hold this",
    note = "a vector or a matrix must be of the version of glam that `tsl_runtime::glam` is"
)]
pub trait Defaulted<T, How> {
    fn at(self, call: Location) -> Node<T>;
}

#[diagnostic::do_not_recommend]
impl<S: Capture<How, Output = T>, T, How> Defaulted<T, How> for S {
    fn at(self, call: Location) -> Node<T> {
        inspect(|recorder| recorder.announced = None);
        match take_handed_back() {
            Some(result) => Returned::at(Node::new(result), call),
            None => self.capture("", call),
        }
    }
}

#[track_caller]
pub fn defaulted<T, How>(result: impl Defaulted<T, How>) -> Node<T> {
    result.at(Location::caller())
}
