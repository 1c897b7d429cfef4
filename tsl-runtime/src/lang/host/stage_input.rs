//! What the GPU tells an invocation about itself.

use std::marker::PhantomData;

use crate::graph::{Input, Location, Op};
use crate::lang::Node;
use crate::lang::recorder::record_at;

/// An input of a stage, of type `T`. A shader writes its name, with or without `()`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let same = shader!(|_uv: Vec2| vec4(frag_coord.xy, frag_coord().xy));
/// assert_eq!(Cpu::new().render(&same, 1, 1)?.pixel(0, 0), Vec4::splat(0.5));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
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
