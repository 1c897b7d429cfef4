//! `match`.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::{Condition, Construct, Exit};
use crate::Result;
use crate::graph::{Closed, Expr, Op, Type, ValueId};
use crate::lang::recorder::{Recorder, step};
use crate::lang::{Enums, Handle, Node, NodeOf, Value, constant, derived_equal};

pub type Match<T> = Construct<MatchState, T>;

pub struct MatchState {
    exit: Exit,
    dispatch: RefCell<MatchForm>,
    /// Those that the open arm is inside, outermost first.
    conditions: RefCell<Vec<ValueId>>,
}

/// What a `match` becomes.
enum MatchForm {
    Switch(Switch),
    /// An `if` with its `else`, and the first arm once that is closed.
    Branch(Closed),
    /// A flat row of `if`s that each leave a block.
    Row,
}

struct Switch {
    selector: ValueId,
    cases: Vec<(Vec<u32>, Closed)>,
    taken: FxHashSet<u32>,
    /// Those of the open arm.
    constants: Vec<u32>,
}

impl MatchForm {
    /// For this many arms before the last, which may all compare `selector` with constants.
    fn new(recorder: &Recorder, selector: Option<ValueId>, tested: usize) -> Self {
        match selector.filter(|&selector| matches!(recorder.ty(selector), Type::I32 | Type::U32)) {
            Some(selector) => {
                let (cases, taken, constants) = Default::default();
                Self::Switch(Switch { selector, cases, taken, constants })
            }
            None if tested == 1 => Self::Branch(Closed::default()),
            None => Self::Row,
        }
    }
}

impl Switch {
    fn add(&mut self, bits: u32) {
        self.constants.extend(self.taken.insert(bits).then_some(bits));
    }
}

/// The value that `test` compares with constants, if it does nothing else. `constants` gains them.
fn compared(recorder: &Recorder, test: ValueId, constants: &mut Vec<u32>) -> Option<ValueId> {
    match &recorder.function()[test].expr {
        Expr::Op(Op::Eq, pair) => {
            constants.push(recorder.as_constant(pair[1])?[0]);
            Some(pair[0])
        }
        Expr::Op(Op::Or, pair) => {
            let first = compared(recorder, pair[0], constants)?;
            compared(recorder, pair[1], constants).filter(|&second| second == first)
        }
        _ => None,
    }
}

impl MatchState {
    #[track_caller]
    fn begin(dispatch: &dyn Fn(&mut Recorder) -> Result<MatchForm>) -> Option<Self> {
        step(|recorder| {
            let dispatch = dispatch(recorder)?;
            let exit = if let MatchForm::Row = dispatch { Exit::open(recorder) } else { Exit::new(recorder) };
            Ok(Self { exit, dispatch: dispatch.into(), conditions: RefCell::default() })
        })
    }

    #[track_caller]
    fn on_constants(scrutinee: Handle, tested: usize) -> Option<Self> {
        Self::begin(&|recorder| {
            recorder.value(scrutinee).map(|value| MatchForm::new(recorder, Some(value), tested))
        })
    }

    #[track_caller]
    fn on_tests(tests: &[Node<bool>]) -> Option<Self> {
        Self::begin(&|recorder| {
            let mut selectors = Vec::new();
            for test in tests {
                selectors
                    .push(recorder.value(test.handle).map(|test| compared(recorder, test, &mut Vec::new()))?);
            }
            selectors.dedup();
            Ok(MatchForm::new(recorder, if let [only] = selectors[..] { only } else { None }, tests.len()))
        })
    }

    #[track_caller]
    fn in_turn(tested: usize) -> Option<Self> {
        Self::begin(&|recorder| Ok(MatchForm::new(recorder, None, tested)))
    }

    #[track_caller]
    fn open_case(&self, scrutinee: Handle, constants: &[Handle], enums: Enums) {
        step(|recorder| {
            let (scrutinee, constants) = (recorder.value(scrutinee)?, recorder.values(constants)?);
            if let MatchForm::Switch(switch) = &mut *self.dispatch.borrow_mut() {
                constants
                    .iter()
                    .filter_map(|&constant| recorder.as_constant(constant))
                    .for_each(|bits| switch.add(bits[0]));
            } else {
                let mut any = None;
                for constant in constants {
                    let equal = derived_equal(recorder, enums, [scrutinee, constant])?;
                    any = Some(any.map_or(equal, |so_far| recorder.op(Op::Or, &[so_far, equal])));
                }
                self.conditions.borrow_mut().extend(any);
            }
            recorder.open();
            Ok(())
        });
    }

    fn open_arm(&self, recorder: &mut Recorder, condition: Handle) -> Result<()> {
        let condition = recorder.value(condition)?;
        if let MatchForm::Switch(switch) = &mut *self.dispatch.borrow_mut() {
            let mut constants = Vec::new();
            compared(recorder, condition, &mut constants);
            constants.into_iter().for_each(|bits| switch.add(bits));
        } else {
            self.conditions.borrow_mut().push(condition);
        }
        recorder.open();
        Ok(())
    }

    fn open_last_arm(&self, recorder: &mut Recorder, _: Handle) -> Result<()> {
        if !matches!(*self.dispatch.borrow(), MatchForm::Row) {
            recorder.open();
        }
        Ok(())
    }

    fn give(&self, recorder: &mut Recorder, value: Handle) -> Result<()> {
        self.exit.carrier.give(recorder, value)
    }

    fn leave(&self, recorder: &mut Recorder, _: Handle) -> Result<()> {
        if let MatchForm::Row = *self.dispatch.borrow() {
            recorder.break_(self.exit.label);
        }
        Ok(())
    }

    fn close_tests(&self, recorder: &mut Recorder, _: Handle) -> Result<()> {
        match &mut *self.dispatch.borrow_mut() {
            MatchForm::Switch(Switch { cases, constants, .. }) => {
                let case = (std::mem::take(constants), recorder.close());
                // An arm whose constants earlier arms have all taken never runs.
                cases.extend((!case.0.is_empty()).then_some(case));
            }
            MatchForm::Branch(then) => *then = recorder.close(),
            MatchForm::Row => {
                for condition in self.conditions.take().into_iter().rev() {
                    let body = recorder.close();
                    recorder.branch(condition, body, Closed::default());
                }
            }
        }
        Ok(())
    }

    fn close_arm(&self, recorder: &mut Recorder, none: Handle) -> Result<()> {
        self.leave(recorder, none)?;
        self.close_tests(recorder, none)
    }

    fn end(self, recorder: &mut Recorder, ty: Type) -> Result<Handle> {
        match self.dispatch.into_inner() {
            MatchForm::Switch(Switch { selector, cases, .. }) => {
                let default = recorder.close();
                recorder.switch(self.exit.label, selector, cases, default);
            }
            MatchForm::Branch(then) => {
                let otherwise = recorder.close();
                recorder.branch(self.conditions.borrow()[0], then, otherwise);
            }
            MatchForm::Row => return Ok(self.exit.close(recorder, ty)),
        }
        Ok(self.exit.carrier.take(recorder, ty))
    }
}

impl<T> Match<T> {
    /// Each of the `tested` arms before the last lists constants, and starts with [`Self::open_case`].
    #[track_caller]
    pub fn on_constants<S: Value>(scrutinee: Node<S>, tested: usize) -> Self {
        Self::start(MatchState::on_constants(scrutinee.handle, tested))
    }

    /// Each arm but the last starts with one of `tests`, which show whether all compare one tag.
    #[track_caller]
    pub fn on_tests(tests: &[Node<bool>]) -> Self {
        Self::start(MatchState::on_tests(tests))
    }

    /// The arms are tested in turn, `tests` times in all.
    #[track_caller]
    pub fn in_turn(tests: usize) -> Self {
        Self::start(MatchState::in_turn(tests))
    }

    /// Starts an arm that runs if the scrutinee is one of `constants`. They take its type at once: rustc
    /// would look at each literal that has none yet again at every later step.
    #[track_caller]
    pub fn open_case<S: Value>(&self, scrutinee: Node<S>, constants: &[S]) {
        let mut handles = Vec::new();
        for &value in constants {
            handles.push(constant(value).handle);
        }
        if let Some(state) = &self.state {
            state.open_case(scrutinee.handle, &handles, S::ENUMS);
        }
    }

    /// Whole arms. Each has the next `count` of `constants`, and does `action` with its value.
    #[track_caller]
    pub fn table<S: Value, V: Value>(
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

    /// Starts an arm that runs if `condition` holds, or goes on with one whose guard is a chain.
    #[track_caller]
    pub fn open_arm(&self, condition: Node<impl Condition>) {
        self.then(MatchState::open_arm, condition.handle);
    }

    /// Starts the arm that needs no condition, because the match is exhaustive.
    #[track_caller]
    pub fn open_last_arm(&self) {
        self.then(MatchState::open_last_arm, Handle::Unit);
    }

    #[track_caller]
    pub fn give(&self, value: impl NodeOf<T>) {
        self.then(MatchState::give, value.handle());
    }

    /// Ends any arm but the last.
    #[track_caller]
    pub fn close_arm(&self) {
        self.then(MatchState::close_arm, Handle::Unit);
    }

    /// The first half of [`Self::close_arm`], for a chain that `host!` code may cut short.
    #[track_caller]
    pub fn leave(&self) {
        self.then(MatchState::leave, Handle::Unit);
    }

    /// The second half.
    #[track_caller]
    pub fn close_tests(&self) {
        self.then(MatchState::close_tests, Handle::Unit);
    }

    pub fn end(self) -> Node<T>
    where
        T: Value,
    {
        self.finish(MatchState::end, T::TYPE)
    }
}
