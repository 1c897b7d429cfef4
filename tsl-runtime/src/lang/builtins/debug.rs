//! `dbg!` and `assert!`, which only the CPU runs.

use crate::lang::recorder::step;
use crate::lang::{Condition, Handle, Node, Value, unit};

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
