//! Loops over ranges of integers.

use super::LoopState;
use crate::Result;
use crate::graph::{Op, Scalar, Type, ValueId};
use crate::lang::Value;
use crate::lang::recorder::{Recorder, mistake};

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

/// What follows a range.
#[derive(Clone, Copy)]
pub(super) enum Adaptor {
    Rev,
    StepBy(ValueId),
}

/// A range, with what follows it in order.
pub(super) struct Span {
    pub start: ValueId,
    pub end: ValueId,
    is_inclusive: bool,
    pub adaptors: Vec<Adaptor>,
}

impl Span {
    pub fn new(recorder: &mut Recorder, start: ValueId, end: ValueId, is_inclusive: bool) -> Self {
        let past_end = if is_inclusive { successor(recorder, end) } else { Some(end) };
        Self { start, end: past_end.unwrap_or(end), is_inclusive: past_end.is_none(), adaptors: Vec::new() }
    }

    /// `start..`, which ends where Rust's would overflow.
    pub fn from(recorder: &mut Recorder, start: ValueId) -> Self {
        let end = match recorder.ty(start) {
            Type::Scalar(Scalar::I32) => recorder.scalar(Scalar::I32, i32::MAX.cast_unsigned()),
            _ => recorder.scalar(Scalar::U32, u32::MAX),
        };
        Self::new(recorder, start, end, false)
    }

    /// Whether it is `start..end` and nothing more.
    pub fn is_plain(&self) -> bool {
        !self.is_inclusive && self.adaptors.is_empty()
    }

    /// Opens a loop over it, and gives its variable.
    pub fn open(&self, recorder: &mut Recorder) -> Result<(LoopState, ValueId)> {
        let &Self { start, end, .. } = self;
        match (self.is_inclusive, &self.adaptors[..]) {
            (false, []) => {
                let state = LoopState::open(recorder, Some((start, end)));
                let counter = state.counter().unwrap_or(start);
                Ok((state, counter))
            }
            (false, [Adaptor::Rev]) => count_down(recorder, start, end),
            (false, &[Adaptor::StepBy(stride)])
                if let Some(opened) = count_turns(recorder, start, end, stride) =>
            {
                Ok(opened)
            }
            _ => self.steps(recorder)?.open(recorder),
        }
    }

    fn steps(&self, recorder: &mut Recorder) -> Result<Steps> {
        let mut steps = Steps::new(recorder, self.start, self.end, self.is_inclusive);
        self.adaptors.iter().try_for_each(|&adaptor| steps.adapt(recorder, adaptor)).map(|()| steps)
    }

    /// How many values it has, as a `u32`.
    pub fn count(&self, recorder: &mut Recorder) -> Result<ValueId> {
        let steps = self.steps(recorder)?;
        let (last, [zero, one]) =
            (steps.last_turn(recorder), [0, 1].map(|bits| recorder.scalar(Scalar::U32, bits)));
        let count = recorder.op(Op::Add, &[last, one]);
        Ok(recorder.op(Op::Select, &[zero, count, steps.is_inhabited]))
    }

    /// Its value at this `turn`, which is a `u32`, and whether it has one.
    pub fn at(&self, recorder: &mut Recorder, turn: ValueId) -> Result<(ValueId, ValueId)> {
        let steps = self.steps(recorder)?;
        let (last, strides) = (steps.last_turn(recorder), recorder.cast(turn, steps.scalar));
        let (distance, is_within) =
            (recorder.op(Op::Mul, &[strides, steps.stride]), recorder.op(Op::Le, &[turn, last]));
        let value = recorder.op(if steps.is_reversed { Op::Sub } else { Op::Add }, &[steps.first, distance]);
        Ok((value, recorder.op(Op::And, &[steps.is_inhabited, is_within])))
    }
}

/// The argument of `step_by`, which must be above zero.
pub(super) fn positive(recorder: &mut Recorder, factor: ValueId) -> Result<ValueId> {
    const MESSAGE: &str = "`step_by` takes a step above zero";
    let known = as_integer(recorder, factor);
    if known.is_some_and(|known| known <= 0) {
        return Err(mistake(MESSAGE));
    }
    let scalar = recorder.ty(factor).scalar().unwrap_or(Scalar::I32);
    let [zero, one] = [0, 1].map(|bits| recorder.scalar(scalar, bits));
    let is_positive = recorder.op(Op::Gt, &[factor, zero]);
    recorder.assert(is_positive, MESSAGE, &[factor]);
    // A GPU checks nothing, and a step of zero would hang it.
    Ok(if known.is_some() { factor } else { recorder.op(Op::Max, &[factor, one]) })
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
    stride: ValueId,
) -> Option<(LoopState, ValueId)> {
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
        let factor = positive(recorder, factor)?;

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

    /// The number of strides from the first value to the last, as a `u32`.
    fn last_turn(&self, recorder: &mut Recorder) -> ValueId {
        let ends = if self.is_reversed { [self.first, self.last] } else { [self.last, self.first] };
        let distance = recorder.op(Op::Sub, &ends);
        let [distance, stride] = [distance, self.stride].map(|value| recorder.cast(value, Scalar::U32));
        if recorder.as_constant(self.stride) == Some(&[1]) {
            return distance;
        }
        // A product of strides that wraps around to zero leaves one value, and so no distance.
        let one = recorder.scalar(Scalar::U32, 1);
        let stride = recorder.op(Op::Max, &[stride, one]);
        recorder.op(Op::Div, &[distance, stride])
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
