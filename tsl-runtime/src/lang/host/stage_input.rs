//! What the GPU tells an invocation about itself.

use std::marker::PhantomData;

use crate::graph::{Input, Location, Op};
use crate::lang::Node;
use crate::lang::recorder::record_at;

/// An input of a stage, of type `T`. A shader writes its name, with or without `()`.
// A function gives it, because a constant with a lower-case name would turn each `let` of that name
// in the user's Rust into a pattern.
pub struct StageInput<T> {
    /// None for the screen's uv.
    input: Option<Input>,
    value: PhantomData<T>,
}

impl<T> StageInput<T> {
    pub(in crate::lang) const fn new(input: Option<Input>) -> Self {
        Self { input, value: PhantomData }
    }

    pub(in crate::lang) fn read(self, at: Location) -> Node<T> {
        Node::new(record_at(at, &mut |recorder| {
            Ok(self.input.map(|input| recorder.input(input)).unwrap_or_else(|| {
                let (position, size) = (recorder.input(Input::FragCoord), recorder.input(Input::ScreenSize));
                let pixel = recorder.swizzle(position, &[0, 1]);
                recorder.op(Op::Div, &[pixel, size])
            }))
        }))
    }
}
