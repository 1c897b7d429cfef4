//! `match`.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use super::{Construct, Exit};
use crate::Result;
use crate::graph::{Closed, Op, Type, ValueId};
use crate::lang::operators::all_equal;
use crate::lang::recorder::{Recorder, apply, step};
use crate::lang::{Handle, Is, Node, Numeric, Value, Vector, constant};

/// A `switch` where WGSL has one, and otherwise a flat row of `if`s that each leave a block.
pub type Match<T> = Construct<MatchState, T>;

pub struct MatchState {
    exit: Exit,
    scrutinee: ValueId,
    switch: Option<RefCell<Switch>>,
    condition: Cell<Option<ValueId>>,
}

#[derive(Default)]
struct Switch {
    cases: Vec<(Vec<u32>, Closed)>,
    taken: FxHashSet<u32>,
    selectors: Vec<u32>,
}

impl MatchState {
    #[track_caller]
    fn begin(scrutinee: Handle, has_only_constants: bool) -> Option<Self> {
        step(|recorder| {
            let scrutinee = recorder.value(scrutinee)?;
            let switches = has_only_constants && matches!(recorder.ty(scrutinee), Type::I32 | Type::U32);
            let exit = if switches { Exit::new(recorder) } else { Exit::open(recorder) };
            Ok(Self { exit, scrutinee, switch: switches.then(RefCell::default), condition: Cell::new(None) })
        })
    }

    fn add_constant(&self, recorder: &mut Recorder, constant: Handle) -> Result<()> {
        let constant = recorder.value(constant)?;
        if let (Some(switch), Some(&[bits])) = (&self.switch, recorder.as_constant(constant)) {
            let Switch { taken, selectors, .. } = &mut *switch.borrow_mut();
            selectors.extend(taken.insert(bits).then_some(bits));
            return Ok(());
        }
        let equal = all_equal(recorder, self.scrutinee, constant);
        let condition = self.condition.get().map_or(equal, |so_far| recorder.op(Op::Or, &[so_far, equal]));
        self.condition.set(Some(condition));
        Ok(())
    }

    fn require(&self, recorder: &mut Recorder, condition: Handle) -> Result<()> {
        recorder.value(condition).map(|condition| self.condition.set(Some(condition)))
    }

    fn open_arm(&self, recorder: &mut Recorder, _: Handle) -> Result<()> {
        if self.switch.is_some() || self.condition.get().is_some() {
            recorder.open();
        }
        Ok(())
    }

    fn give(&self, recorder: &mut Recorder, value: Handle) -> Result<()> {
        self.exit.carrier.give(recorder, value)
    }

    fn close_arm(&self, recorder: &mut Recorder, _: Handle) -> Result<()> {
        if let Some(condition) = self.condition.take() {
            recorder.break_(self.exit.label);
            let body = recorder.close();
            recorder.branch(condition, body, Closed::default());
        } else if let Some(switch) = &self.switch {
            let Switch { cases, selectors, .. } = &mut *switch.borrow_mut();
            let case = (std::mem::take(selectors), recorder.close());
            // An arm whose constants earlier arms have all taken never runs.
            cases.extend((!case.0.is_empty()).then_some(case));
        }
        Ok(())
    }

    fn end(self, recorder: &mut Recorder, ty: Type) -> Result<Handle> {
        let Some(switch) = self.switch else { return Ok(self.exit.close(recorder, ty)) };
        let default = recorder.close();
        recorder.switch(self.exit.label, self.scrutinee, switch.into_inner().cases, default);
        Ok(self.exit.carrier.take(recorder, ty))
    }
}

impl<T> Match<T> {
    #[track_caller]
    pub fn begin<S: Value>(scrutinee: Node<S>, has_only_constants: bool) -> Self {
        Self::start(MatchState::begin(scrutinee.handle, has_only_constants))
    }

    /// Starts an arm that runs if the scrutinee is one of `constants`. They take its type at once: rustc
    /// would look at each literal that has none yet again at every later step.
    #[track_caller]
    pub fn open_case<S: Vector>(&self, _scrutinee: Node<S>, constants: &[S]) {
        for &value in constants {
            self.then(MatchState::add_constant, constant(value).handle);
        }
        self.then(MatchState::open_arm, Handle::Unit);
    }

    /// Whole arms. Each has the next `count` of `constants`, and does `action` with its value.
    #[track_caller]
    pub fn table<S: Vector, V: Value>(
        &self,
        scrutinee: Node<S>,
        mut constants: &[S],
        counts: &[usize],
        values: &[V],
        action: impl Fn(Node<V>),
    ) {
        for (&count, &value) in counts.iter().zip(values) {
            self.open_case(scrutinee, constants.split_off(..count).unwrap_or_default());
            action(constant(value));
            self.close_arm();
        }
    }

    /// Starts an arm that runs if `condition` holds.
    #[track_caller]
    pub fn open_arm(&self, condition: Node<bool>) {
        self.then(MatchState::require, condition.handle);
        self.then(MatchState::open_arm, Handle::Unit);
    }

    /// Starts the arm that needs no condition, because the match is exhaustive.
    #[track_caller]
    pub fn open_last_arm(&self) {
        self.then(MatchState::open_arm, Handle::Unit);
    }

    #[track_caller]
    pub fn give(&self, value: Node<impl Is<T>>) {
        self.then(MatchState::give, value.handle);
    }

    /// Ends any arm but the last.
    #[track_caller]
    pub fn close_arm(&self) {
        self.then(MatchState::close_arm, Handle::Unit);
    }

    pub fn end(self) -> Node<T>
    where
        T: Value,
    {
        self.finish(MatchState::end, T::TYPE)
    }
}

macro_rules! bounds {
    ($($name:ident $op:ident),*) => {$(
        /// Tests one end of a range pattern, which takes the type of `node` at once.
        #[track_caller]
        pub fn $name<S: Numeric>(node: Node<S>, bound: S) -> Node<bool> {
            apply(Op::$op, &[node.handle, constant(bound).handle])
        }
    )*};
}

bounds!(is_from Ge, is_up_to Le, is_below Lt);

/// Has rustc check patterns against the Rust type of `node`. `check` never runs.
#[inline]
pub fn check_patterns<T>(_: Node<T>, _check: fn(T)) {}
