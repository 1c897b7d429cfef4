//! `dbg!`, `assert!` and `panic!`, which only the CPU reports.

use crate::lang::recorder::{record, step};
use crate::lang::{Call, Condition, Handle, Node, ToNode, Value, unit};

#[track_caller]
pub fn debug<T: Value>(node: Node<T>, text: &'static str) -> Node<T> {
    if node.handle != Handle::Unit {
        step(|recorder| recorder.value(node.handle).map(|value| recorder.debug(value, text)));
    }
    node
}

pub fn shown<T: Value>(node: Node<T>) -> Handle {
    node.handle
}

#[track_caller]
pub fn assert(condition: Node<impl Condition>, message: &'static str, shown: &[Handle]) -> Node<()> {
    step(|recorder| {
        let (condition, shown) = (recorder.value(condition.handle)?, recorder.values(shown)?);
        recorder.assert(condition, message, &shown);
        Ok(())
    });
    unit()
}

/// The value of what never gives one, and of a variable before it is assigned.
#[track_caller]
pub fn undefined<T: Value>() -> Node<T> {
    record(|recorder| Ok(recorder.zero(T::TYPE)))
}

/// As [`undefined`], for an argument.
pub struct Undefined;

impl<T: Value> ToNode<T> for Undefined {
    fn to_node(&self) -> Node<T> {
        undefined()
    }
}

/// As `stand_in`, for a field that is [`undefined`], which so gets its type.
pub fn inferred_stand_in<T: Value>(_: Node<T>) -> T {
    T::read(&mut &[][..])
}

/// What a GPU does after `panic!`.
#[track_caller]
pub fn give_up<R: Value>(call: &Call<R>) {
    call.return_(undefined::<R>());
}
