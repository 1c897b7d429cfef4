//! `for` over ranges of integers.

use super::LoopState;
use crate::Result;
use crate::graph::{Op, Scalar, Type, ValueId};
use crate::lang::recorder::{Recorder, mistake, step};
use crate::lang::{Buffer, Handle, Indexable, Is, Loop, Node, Value};

#[diagnostic::on_unimplemented(
    message = "expected an `i32` or a `u32`, found `{Self}`",
    label = "expected an integer",
    note = "convert with `as`"
)]
pub trait Counter: Value {}

#[diagnostic::do_not_recommend]
impl Counter for i32 {}
#[diagnostic::do_not_recommend]
impl Counter for u32 {}

#[diagnostic::on_unimplemented(
    message = "a shader cannot loop over `{Self}`",
    label = "expected a range, an array or a buffer",
    note = "to unroll a Rust iterator, write `for x in host!(..)`"
)]
pub trait Elements: Sized {
    type Element;

    #[track_caller]
    fn count(node: Node<Self>) -> Node<u32>;
}

#[diagnostic::do_not_recommend]
impl<T, const N: usize> Elements for [T; N] {
    type Element = T;

    fn count(array: Node<Self>) -> Node<u32> {
        array.len()
    }
}

#[diagnostic::do_not_recommend]
impl<T> Elements for Buffer<T> {
    type Element = T;

    fn count(buffer: Node<Self>) -> Node<u32> {
        buffer.len()
    }
}

/// How many elements a loop visits, and what reads each.
#[track_caller]
pub fn elements<T: Elements>(node: Node<T>) -> (Node<u32>, Cursor<T::Element>) {
    (T::count(node), Cursor(node.retype()))
}

pub struct Cursor<T>(Node<[T; 1]>);

impl<T> Cursor<T> {
    #[track_caller]
    pub fn at(&self, position: Node<u32>) -> Node<T> {
        Indexable::index(self.0, position, false)
    }
}

/// What follows a range, in order.
#[derive(Clone, Copy)]
pub enum Adaptor {
    Rev,
    StepBy(Handle),
}

pub fn step_by(stride: Node<impl Counter>) -> Adaptor {
    Adaptor::StepBy(stride.handle)
}

/// Opens a loop over a range, and gives its variable.
#[track_caller]
pub fn range<T: Counter>(
    start: Node<T>,
    end: Node<impl Is<T>>,
    inclusive: bool,
    adaptors: &[Adaptor],
) -> (Loop<()>, Node<T>) {
    let (state, counter) = begin([start.handle, end.handle], inclusive, adaptors).unzip();
    (Loop::start(state), Node::new(counter.unwrap_or(Handle::Poison)))
}

#[track_caller]
fn begin(bounds: [Handle; 2], inclusive: bool, adaptors: &[Adaptor]) -> Option<(LoopState, Handle)> {
    step(|recorder| {
        let (start, end) = (recorder.value(bounds[0])?, recorder.value(bounds[1])?);
        let past_end = if inclusive { successor(recorder, end) } else { Some(end) };
        let (state, counter) = match (past_end, adaptors) {
            (Some(end), []) => {
                let state = LoopState::open(recorder, Some((start, end)));
                let counter = state.counter().unwrap_or(start);
                (state, counter)
            }
            (Some(end), [Adaptor::Rev]) => count_down(recorder, start, end)?,
            (Some(end), &[Adaptor::StepBy(stride)])
                if let Some(opened) = count_turns(recorder, start, end, stride) =>
            {
                opened
            }
            _ => {
                let mut steps = Steps::new(recorder, start, end, inclusive);
                for &adaptor in adaptors {
                    steps.adapt(recorder, adaptor)?;
                }
                steps.open(recorder)?
            }
        };
        Ok((state, recorder.handle(counter)))
    })
}

/// `value + 1`, if it is a constant and that does not overflow.
fn successor(recorder: &mut Recorder, value: ValueId) -> Option<ValueId> {
    let next = as_integer(recorder, value)? + 1;
    integer_like(recorder, value, next)
}

fn as_integer(recorder: &Recorder, value: ValueId) -> Option<i64> {
    let &[bits] = recorder.as_constant(value)? else { return None };
    Some(if recorder.ty(value) == Type::I32 { bits.cast_signed().into() } else { bits.into() })
}

/// `number` in the type of `like`, if it fits.
fn integer_like(recorder: &mut Recorder, like: ValueId, number: i64) -> Option<ValueId> {
    Some(match recorder.ty(like) {
        Type::Scalar(Scalar::I32) => {
            recorder.scalar(Scalar::I32, i32::try_from(number).ok()?.cast_unsigned())
        }
        _ => recorder.scalar(Scalar::U32, number.try_into().ok()?),
    })
}

/// `(start..end).rev()`.
fn count_down(recorder: &mut Recorder, start: ValueId, end: ValueId) -> Result<(LoopState, ValueId)> {
    let scalar = recorder.ty(start).scalar().unwrap_or(Scalar::I32);
    let next = recorder.declare("next", end);
    let state = LoopState::open(recorder, None);
    let (current, one) = (recorder.load(next), recorder.scalar(scalar, 1));
    let goes_on = recorder.op(Op::Gt, &[current, start]);
    let goes_on = recorder.handle(goes_on);
    state.leave_unless(recorder, goes_on)?;
    let counter = recorder.op(Op::Sub, &[current, one]);
    recorder.store(next, counter);
    Ok((state, counter))
}

/// `(start..end).step_by(stride)` as a loop over its turns, if all three are constants.
fn count_turns(
    recorder: &mut Recorder,
    start: ValueId,
    end: ValueId,
    stride: Handle,
) -> Option<(LoopState, ValueId)> {
    let stride = recorder.value(stride).ok()?;
    let stride = as_integer(recorder, stride).filter(|&stride| stride > 0)?;
    let turns = (as_integer(recorder, end)? - as_integer(recorder, start)? + stride - 1).max(0) / stride;
    let [zero, turns, stride] = [0, turns, stride].map(|number| integer_like(recorder, start, number));
    let (bounds, stride) = (zero.zip(turns)?, stride?);
    let state = LoopState::open(recorder, Some(bounds));
    let offset = recorder.op(Op::Mul, &[state.counter().unwrap_or(start), stride]);
    let counter =
        if as_integer(recorder, start) == Some(0) { offset } else { recorder.op(Op::Add, &[start, offset]) };
    Some((state, counter))
}

/// A range by its first and last value, which stays exact at the ends of the integers, where a
/// bound past the last value would wrap around.
struct Steps {
    first: ValueId,
    last: ValueId,
    is_inhabited: ValueId,
    stride: ValueId,
    is_reversed: bool,
    scalar: Scalar,
}

impl Steps {
    fn new(recorder: &mut Recorder, first: ValueId, end: ValueId, inclusive: bool) -> Self {
        let scalar = recorder.ty(first).scalar().unwrap_or(Scalar::I32);
        let stride = recorder.scalar(scalar, 1);
        let is_inhabited = recorder.op(if inclusive { Op::Le } else { Op::Lt }, &[first, end]);
        let last = if inclusive { end } else { recorder.op(Op::Sub, &[end, stride]) };
        Self { first, last, is_inhabited, stride, is_reversed: false, scalar }
    }

    fn adapt(&mut self, recorder: &mut Recorder, adaptor: Adaptor) -> Result<()> {
        let Adaptor::StepBy(factor) = adaptor else {
            (self.first, self.last, self.is_reversed) = (self.last, self.first, !self.is_reversed);
            return Ok(());
        };
        let factor = recorder.value(factor)?;
        const MESSAGE: &str = "`step_by` takes a step above zero";
        let is_signed = recorder.ty(factor) == Type::I32;
        if let Some(&[bits]) = recorder.as_constant(factor)
            && (bits == 0 || is_signed && bits.cast_signed() < 0)
        {
            return Err(mistake(MESSAGE));
        }
        let [zero, one] =
            [0, 1].map(|bits| recorder.scalar(if is_signed { Scalar::I32 } else { Scalar::U32 }, bits));
        let is_positive = recorder.op(Op::Gt, &[factor, zero]);
        recorder.assert(is_positive, MESSAGE, &[factor]);
        // A GPU checks nothing, and a step of zero would hang it.
        let factor = if recorder.as_constant(factor).is_some() {
            factor
        } else {
            recorder.op(Op::Max, &[factor, one])
        };

        // The last value moves back to the last whole stride. Distances need all 32 bits.
        let ends = if self.is_reversed { [self.first, self.last] } else { [self.last, self.first] };
        let distance = recorder.op(Op::Sub, &ends);
        let excess = if recorder.as_constant(self.stride) == Some(&[1]) {
            self.stride = recorder.cast(factor, self.scalar);
            let unsigned = [distance, factor].map(|value| recorder.cast(value, Scalar::U32));
            recorder.op(Op::Rem, &unsigned)
        } else {
            // Counted in the strides so far, because their product with `factor` may wrap around.
            let [distance, stride, factor] =
                [distance, self.stride, factor].map(|value| recorder.cast(value, Scalar::U32));
            let (strides, product) =
                (recorder.op(Op::Div, &[distance, stride]), recorder.op(Op::Mul, &[stride, factor]));
            self.stride = recorder.cast(product, self.scalar);
            let excess = recorder.op(Op::Rem, &[strides, factor]);
            recorder.op(Op::Mul, &[excess, stride])
        };
        let excess = recorder.cast(excess, self.scalar);
        self.last = recorder.op(if self.is_reversed { Op::Add } else { Op::Sub }, &[self.last, excess]);
        Ok(())
    }

    fn open(self, recorder: &mut Recorder) -> Result<(LoopState, ValueId)> {
        let (next, more) =
            (recorder.declare("next", self.first), recorder.declare("more", self.is_inhabited));
        let state = LoopState::open(recorder, None);
        let goes_on = recorder.load(more);
        let goes_on = recorder.handle(goes_on);
        state.leave_unless(recorder, goes_on)?;
        let counter = recorder.load(next);
        let goes_on = recorder.op(Op::Ne, &[counter, self.last]);
        let following =
            recorder.op(if self.is_reversed { Op::Sub } else { Op::Add }, &[counter, self.stride]);
        recorder.store(more, goes_on);
        recorder.store(next, following);
        Ok((state, counter))
    }
}
