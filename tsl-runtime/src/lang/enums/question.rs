//! `?`.

use crate::lang::{Call, If, Node, Value};

/// What gives a `T`, or else returns an `R`.
#[diagnostic::on_unimplemented(
    message = "`?` cannot take a `{Self}` in a function that gives `{R}`",
    label = "expected an `Option` where the function gives one, or a `Result` with its type of error",
    note = "`.ok()?`, `.ok_or(error)?` and `.map_err(|error| ..)?` convert, and `let Some(x) = .. else {{ return ..; }};` returns anything"
)]
pub trait Fallible<T, R>: Sized {
    #[track_caller]
    fn question(node: Node<Self>, call: &Call<R>) -> Node<T>;
}

#[diagnostic::do_not_recommend]
impl<T: Value, U: Value> Fallible<T, Option<U>> for Option<T> {
    fn question(node: Node<Self>, call: &Call<Option<U>>) -> Node<T> {
        return_if(node.is_none(), call, Node::none);
        node.held()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Value, U: Value, E: Value> Fallible<T, Result<U, E>> for Result<T, E> {
    fn question(node: Node<Self>, call: &Call<Result<U, E>>) -> Node<T> {
        return_if(node.is_err(), call, || Node::from_error(node.held_error()));
        node.held()
    }
}

#[track_caller]
fn return_if<R>(condition: Node<bool>, call: &Call<R>, result: impl FnOnce() -> Node<R>) {
    let branch = If::<()>::begin(condition);
    call.return_(result());
    branch.otherwise();
    branch.end();
}

/// `node?` in the body of `call`.
#[track_caller]
pub fn question<F: Fallible<T, R>, T, R>(call: &Call<R>, node: Node<F>) -> Node<T> {
    F::question(node, call)
}
