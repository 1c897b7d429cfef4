//! Branches, loops and jumps.
//!
//! The expansion runs every arm once, in order, between the calls here. A jump is recorded and then
//! leaves the Rust block of its arm, so the calls always pair up.

mod branch;
mod iter;
mod matching;
mod order;
mod patterns;
mod ranges;
mod repeat;

use std::cell::Cell;
use std::marker::PhantomData;

pub use branch::*;
pub use iter::*;
pub use matching::*;
pub use order::*;
pub use patterns::*;
pub use ranges::*;
pub use repeat::*;

use super::recorder::{Recorder, step_at};
use super::{Handle, Node};
use crate::Result;
use crate::graph::{Label, Location, Type, VariableId};

#[diagnostic::on_unimplemented(
    message = "expected a `bool` as the condition, found `{Self}`",
    label = "expected `bool`",
    note = "comparing vectors gives a `bool` for each component: write `all(..)` or `any(..)` around it"
)]
pub trait Condition {}

#[diagnostic::do_not_recommend]
impl Condition for bool {}

#[diagnostic::on_unimplemented(
    message = "`discard()` gives no value, where another arm gives `{T}`",
    label = "expected `{T}`",
    note = "it does not return either: write `if condition {{ discard(); }}`, and then the value"
)]
pub trait Discarded<T> {}

#[diagnostic::do_not_recommend]
impl<T> Discarded<T> for T {}

/// The variable that takes a value out of nested blocks.
struct Carrier {
    /// How many blocks are open where the value is wanted.
    depth: usize,
    variable: Cell<Option<VariableId>>,
}

impl Carrier {
    fn new(recorder: &Recorder) -> Self {
        Self { depth: recorder.depth(), variable: Cell::new(None) }
    }

    fn give(&self, recorder: &mut Recorder, value: Handle) -> Result<()> {
        if value != Handle::Unit && recorder.is_reachable() {
            let value = recorder.value(value)?;
            let (inside, ty) = (recorder.depth() - self.depth, recorder.ty(value));
            let variable =
                self.variable.get().unwrap_or_else(|| recorder.declare_outside(inside, "value", ty));
            self.variable.set(Some(variable));
            recorder.store(variable, value);
        }
        Ok(())
    }

    fn take(&self, recorder: &mut Recorder, ty: Type) -> Handle {
        let value = match self.variable.get() {
            Some(variable) => {
                let value = recorder.load(variable);
                recorder.frame.carried = Some((value, variable));
                value
            }
            None if ty == Type::Unit => return Handle::Unit,
            // Nothing gave a value, so nothing gets here.
            None => recorder.zero(ty),
        };
        recorder.handle(value)
    }
}

/// A block that can be left with a value.
pub(super) struct Exit {
    label: Label,
    carrier: Carrier,
    is_used: Cell<bool>,
}

impl Exit {
    fn new(recorder: &mut Recorder) -> Self {
        Self { label: recorder.label(), carrier: Carrier::new(recorder), is_used: Cell::new(false) }
    }

    pub fn open(recorder: &mut Recorder) -> Self {
        let exit = Self::new(recorder);
        recorder.open();
        exit
    }

    /// Whether this is its own block, and nothing has left it so far.
    pub fn is_only_way_out(&self, recorder: &Recorder) -> bool {
        !self.is_used.get() && recorder.depth() == self.carrier.depth + 1
    }

    pub fn leave(&self, recorder: &mut Recorder, value: Handle) -> Result<()> {
        self.is_used.set(true);
        self.carrier.give(recorder, value)?;
        recorder.break_(self.label);
        Ok(())
    }

    pub fn close(&self, recorder: &mut Recorder, ty: Type) -> Handle {
        let body = recorder.close();
        recorder.labelled(self.label, body);
        self.carrier.take(recorder, ty)
    }
}

/// A construct with a value of type `T`. It has no state once the recording has failed.
pub struct Construct<S, T> {
    state: Option<S>,
    at: Location,
    value: PhantomData<Node<T>>,
}

impl<S, T> Construct<S, T> {
    /// Stands for `give` in an arm that ends in `discard()`.
    #[inline]
    pub fn check_discard(&self)
    where
        (): Discarded<T>,
    {
    }

    #[track_caller]
    fn start(state: Option<S>) -> Self {
        Self { state, at: Location::caller(), value: PhantomData }
    }

    #[track_caller]
    fn then(&self, action: fn(&S, &mut Recorder, Handle) -> Result<()>, value: Handle) {
        advance(self.state.as_ref(), Location::caller(), action, value);
    }

    fn finish(self, action: fn(S, &mut Recorder, Type) -> Result<Handle>, ty: Type) -> Node<T> {
        Node::new(finish(self.state, self.at, action, ty))
    }
}

// These two are apart from `Construct` so that they are compiled once, not for each `T`.
fn advance<S>(
    state: Option<&S>,
    at: Location,
    action: fn(&S, &mut Recorder, Handle) -> Result<()>,
    value: Handle,
) {
    state.and_then(|state| step_at(at, |recorder| action(state, recorder, value)));
}

fn finish<S>(
    state: Option<S>,
    at: Location,
    action: fn(S, &mut Recorder, Type) -> Result<Handle>,
    ty: Type,
) -> Handle {
    state.and_then(|state| step_at(at, |recorder| action(state, recorder, ty))).unwrap_or(Handle::Poison)
}
