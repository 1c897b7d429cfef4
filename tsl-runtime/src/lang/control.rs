//! Branches, loops and jumps.
//!
//! The expansion runs every arm once, in order, between the calls here. A jump is recorded and then
//! leaves the Rust block of its arm, so the calls always pair up.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use rustc_hash::FxHashSet;

use super::recorder::{Recorder, step, step_at};
use super::{Handle, Is, Node, Value};
use crate::Result;
use crate::graph::{Closed, Expr, Label, Location, Op, Range, Scalar, Stmt, Type, ValueId, VariableId};

#[diagnostic::on_unimplemented(
    message = "expected a `bool` as the condition, found `{Self}`",
    label = "expected `bool`",
    note = "comparing vectors gives a `bool` for each component: write `all(..)` or `any(..)` around it"
)]
pub trait Condition {}

#[diagnostic::do_not_recommend]
impl Condition for bool {}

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
    #[track_caller]
    pub(super) fn start(state: Option<S>) -> Self {
        Self { state, at: std::panic::Location::caller(), value: PhantomData }
    }

    #[track_caller]
    fn then(&self, action: fn(&S, &mut Recorder, Handle) -> Result<()>, value: Handle) {
        advance(self.state.as_ref(), std::panic::Location::caller(), action, value);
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

pub type If<T> = Construct<IfState, T>;

pub struct IfState {
    condition: ValueId,
    carrier: Carrier,
    then: Cell<Closed>,
}

impl IfState {
    #[track_caller]
    fn begin(condition: Handle) -> Option<Self> {
        step(|recorder| {
            let (condition, carrier) = (recorder.value(condition)?, Carrier::new(recorder));
            recorder.open();
            Ok(Self { condition, carrier, then: Cell::default() })
        })
    }

    fn give(&self, recorder: &mut Recorder, value: Handle) -> Result<()> {
        self.carrier.give(recorder, value)
    }

    fn otherwise(&self, recorder: &mut Recorder, _: Handle) -> Result<()> {
        self.then.set(recorder.close());
        recorder.open();
        Ok(())
    }

    fn end(self, recorder: &mut Recorder, ty: Type) -> Result<Handle> {
        let otherwise = recorder.close();
        recorder.branch(self.condition, self.then.take(), otherwise);
        Ok(self.carrier.take(recorder, ty))
    }
}

impl<T: Value> If<T> {
    #[track_caller]
    pub fn begin(condition: Node<impl Condition>) -> Self {
        Self::start(IfState::begin(condition.handle))
    }

    #[track_caller]
    pub fn give(&self, value: Node<impl Is<T>>) {
        self.then(IfState::give, value.handle);
    }

    #[track_caller]
    pub fn otherwise(&self) {
        self.then(IfState::otherwise, Handle::Unit);
    }

    pub fn end(self) -> Node<T> {
        self.finish(IfState::end, T::TYPE)
    }
}

/// `&&` or `||`.
pub type Lazy = Construct<LazyState, bool>;

pub struct LazyState {
    op: Op,
    left: ValueId,
    right: Cell<Option<ValueId>>,
}

impl Lazy {
    #[track_caller]
    pub fn and(left: Node<impl Condition>) -> Self {
        Self::begin(Op::And, left.handle)
    }

    #[track_caller]
    pub fn or(left: Node<impl Condition>) -> Self {
        Self::begin(Op::Or, left.handle)
    }

    #[track_caller]
    fn begin(op: Op, left: Handle) -> Self {
        Self::start(step(|recorder| {
            let left = recorder.value(left)?;
            recorder.open();
            Ok(LazyState { op, left, right: Cell::new(None) })
        }))
    }

    #[track_caller]
    pub fn give(&self, right: Node<impl Condition>) {
        self.then(LazyState::give, right.handle);
    }

    pub fn end(self) -> Node<bool> {
        self.finish(LazyState::end, Type::BOOL)
    }
}

impl LazyState {
    fn give(&self, recorder: &mut Recorder, right: Handle) -> Result<()> {
        recorder.value(right).map(|right| self.right.set(Some(right)))
    }

    fn end(self, recorder: &mut Recorder, _: Type) -> Result<Handle> {
        let Self { op, left, right } = self;
        let always_runs = recorder.as_constant(left) == Some(&[u32::from(op == Op::And)]);
        let is_harmless = || recorder.open_statements().iter().all(|stmt| is_harmless(recorder, stmt));
        if let Some(right) = right.get().filter(|_| always_runs || is_harmless()) {
            recorder.dissolve();
            let value = if always_runs { right } else { recorder.op(op, &[left, right]) };
            return Ok(recorder.handle(value));
        }
        let variable = recorder.declare_outside(1, "condition", Type::BOOL);
        if let Some(right) = right.get() {
            recorder.store(variable, right);
        }
        let (mut then, mut otherwise) = (recorder.close(), Closed::default());
        if op == Op::Or {
            recorder.open();
            let yes = recorder.scalar(Scalar::Bool, 1);
            recorder.store(variable, yes);
            otherwise = std::mem::replace(&mut then, recorder.close());
        }
        recorder.branch(left, then, otherwise);
        let value = recorder.load(variable);
        recorder.frame.carried = Some((value, variable));
        Ok(recorder.handle(value))
    }
}

/// Whether it may run where the source would skip it: it is cheap, has no effect, and is nothing
/// that a checked evaluation would report.
fn is_harmless(recorder: &Recorder, stmt: &Stmt) -> bool {
    use Op::*;
    let Stmt::Let(value) = stmt else { return false };
    match &recorder.function()[*value].expr {
        Expr::Op(op, _) => matches!(
            op,
            Eq | Ne
                | Lt
                | Le
                | Gt
                | Ge
                | Not
                | And
                | Or
                | Xor
                | All
                | Any
                | Add
                | Sub
                | Mul
                | Neg
                | Abs
                | Min
                | Max
                | Dot
        ),
        Expr::Load(place) => place.indices().next().is_none(),
        Expr::Construct(_) | Expr::Splat(_) | Expr::Part(..) | Expr::Swizzle(..) | Expr::Cast(_) => true,
        expr => expr.is_leaf(),
    }
}

/// A loop or a labelled block.
pub type Loop<T> = Construct<LoopState, T>;

pub struct LoopState {
    exit: Exit,
    /// None for a labelled block.
    turns: Option<Option<Range>>,
}

impl LoopState {
    /// Opens a loop over `start..end`, or an endless one.
    pub(super) fn open(recorder: &mut Recorder, bounds: Option<(ValueId, ValueId)>) -> Self {
        let exit = Exit::new(recorder);
        let range = bounds.map(|(start, end)| recorder.open_range(start, end));
        if range.is_none() {
            recorder.open_loop();
        }
        Self { exit, turns: Some(range) }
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
                Self { exit: Exit::open(recorder), turns: None }
            })
        })
    }

    fn give(&self, recorder: &mut Recorder, value: Handle) -> Result<()> {
        self.exit.carrier.give(recorder, value)
    }

    fn break_(&self, recorder: &mut Recorder, value: Handle) -> Result<()> {
        self.exit.leave(recorder, value)
    }

    fn continue_(&self, recorder: &mut Recorder, _: Handle) -> Result<()> {
        recorder.continue_(self.exit.label);
        Ok(())
    }

    fn end(self, recorder: &mut Recorder, ty: Type) -> Result<Handle> {
        let Some(range) = self.turns else { return Ok(self.exit.close(recorder, ty)) };
        let body = recorder.close();
        recorder.repeat(self.exit.label, range, body);
        Ok(self.exit.carrier.take(recorder, ty))
    }
}

impl<T: Value> Loop<T> {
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

    pub fn end(self) -> Node<T> {
        self.finish(LoopState::end, T::TYPE)
    }
}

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
        let equal = super::operators::all_equal(recorder, self.scrutinee, constant);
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

impl<T: Value> Match<T> {
    #[track_caller]
    pub fn begin<S: Value>(scrutinee: Node<S>, has_only_constants: bool) -> Self {
        Self::start(MatchState::begin(scrutinee.handle, has_only_constants))
    }

    /// Lets the next arm run if the scrutinee equals `constant`.
    #[track_caller]
    pub fn add_constant<S: super::Vector>(&self, constant: Node<S>) {
        self.then(MatchState::add_constant, constant.handle);
    }

    /// Lets the next arm run if `condition` holds.
    #[track_caller]
    pub fn require(&self, condition: Node<bool>) {
        self.then(MatchState::require, condition.handle);
    }

    #[track_caller]
    pub fn open_arm(&self) {
        self.then(MatchState::open_arm, Handle::Unit);
    }

    #[track_caller]
    pub fn give(&self, value: Node<impl Is<T>>) {
        self.then(MatchState::give, value.handle);
    }

    /// Ends any arm but the last, which has no condition because the match is exhaustive.
    #[track_caller]
    pub fn close_arm(&self) {
        self.then(MatchState::close_arm, Handle::Unit);
    }

    pub fn end(self) -> Node<T> {
        self.finish(MatchState::end, T::TYPE)
    }
}

/// Has rustc check patterns against the Rust type of `node`. `check` never runs.
#[inline]
pub fn check_patterns<T>(_: Node<T>, _check: fn(T)) {}
