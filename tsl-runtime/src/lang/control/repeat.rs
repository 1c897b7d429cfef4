//! Loops and labelled blocks.

use super::{Condition, Construct, Exit};
use crate::Result;
use crate::graph::{Closed, Label, Range, Type, ValueId};
use crate::lang::recorder::{Recorder, step};
use crate::lang::{Handle, Is, Node, Value};

/// A loop or a labelled block.
pub type Loop<T> = Construct<LoopState, T>;

pub struct LoopState {
    exit: Exit,
    /// None for a labelled block.
    turns: Option<Option<Range>>,
    /// That of a `flat_map`, which `continue` goes on with.
    inner: Option<Box<Self>>,
}

impl LoopState {
    /// Opens a loop over `start..end`, or an endless one.
    pub(super) fn open(recorder: &mut Recorder, bounds: Option<(ValueId, ValueId)>) -> Self {
        let exit = Exit::new(recorder);
        let range = bounds.map(|(start, end)| recorder.open_range(start, end));
        if range.is_none() {
            recorder.open_loop();
        }
        Self { exit, turns: Some(range), inner: None }
    }

    pub(super) fn around(self, inner: Self) -> Self {
        Self { inner: Some(Box::new(inner)), ..self }
    }

    pub(super) fn label(&self) -> Label {
        self.exit.label
    }

    pub(super) fn counter(&self) -> Option<ValueId> {
        self.turns.flatten().map(|range| range.counter)
    }

    pub(super) fn leave_unless(&self, recorder: &mut Recorder, condition: Handle) -> Result<()> {
        let condition = recorder.value(condition)?;
        recorder.open();
        recorder.break_(self.exit.label);
        let leave = recorder.close();
        recorder.branch(condition, Closed::default(), leave);
        Ok(())
    }

    #[track_caller]
    fn begin(repeats: bool) -> Option<Self> {
        step(|recorder| {
            Ok(if repeats {
                Self::open(recorder, None)
            } else {
                Self { exit: Exit::open(recorder), turns: None, inner: None }
            })
        })
    }

    fn give(&self, recorder: &mut Recorder, value: Handle) -> Result<()> {
        self.exit.carrier.give(recorder, value)
    }

    pub(super) fn break_(&self, recorder: &mut Recorder, value: Handle) -> Result<()> {
        self.exit.leave(recorder, value)
    }

    fn continue_(&self, recorder: &mut Recorder, _: Handle) -> Result<()> {
        let innermost = std::iter::successors(Some(self), |outer| outer.inner.as_deref()).last();
        recorder.continue_(innermost.unwrap_or(self).label());
        Ok(())
    }

    pub(super) fn end(self, recorder: &mut Recorder, ty: Type) -> Result<Handle> {
        if let Some(inner) = self.inner {
            inner.end(recorder, Type::Unit)?;
        }
        let Some(range) = self.turns else { return Ok(self.exit.close(recorder, ty)) };
        let body = recorder.close();
        recorder.repeat(self.exit.label, range, body);
        Ok(self.exit.carrier.take(recorder, ty))
    }
}

impl<T> Loop<T> {
    #[track_caller]
    pub fn begin() -> Self {
        Self::start(LoopState::begin(true))
    }

    #[track_caller]
    pub fn block() -> Self {
        Self::start(LoopState::begin(false))
    }

    #[track_caller]
    pub fn leave_unless(&self, condition: Node<impl Condition>) {
        self.then(LoopState::leave_unless, condition.handle);
    }

    /// The end of a loop's body, which has no value.
    #[inline]
    pub fn turn(&self, _: Node<impl Is<()>>) {}

    /// The value at the end of a labelled block.
    #[track_caller]
    pub fn give(&self, value: Node<impl Is<T>>) {
        self.then(LoopState::give, value.handle);
    }

    #[track_caller]
    pub fn break_(&self, value: Node<impl Is<T>>) {
        self.then(LoopState::break_, value.handle);
    }

    #[track_caller]
    pub fn continue_(&self) {
        self.then(LoopState::continue_, Handle::Unit);
    }

    pub fn end(self) -> Node<T>
    where
        T: Value,
    {
        self.finish(LoopState::end, T::TYPE)
    }
}
