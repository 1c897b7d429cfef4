//! `if`, `&&` and `||`.

use std::cell::{Cell, RefCell};

use smallvec::SmallVec;

use super::{Carrier, Condition, Construct};
use crate::Result;
use crate::graph::{Closed, Expr, Location, Op, Scalar, Stmt, Type, ValueId};
use crate::lang::recorder::{Recorder, step};
use crate::lang::{Handle, Node, NodeOf, Value};

pub type If<T> = Construct<IfState, T>;

pub struct IfState {
    carrier: Carrier,
    /// The `if` and each `else if` so far, each inside the `else` of the one before.
    arms: RefCell<SmallVec<[(ValueId, Location, Closed); 1]>>,
}

impl IfState {
    #[track_caller]
    fn begin(condition: Handle) -> Option<Self> {
        step(|recorder| {
            let state = Self { carrier: Carrier::new(recorder), arms: RefCell::default() };
            state.open_arm(recorder, condition).map(|()| state)
        })
    }

    fn open_arm(&self, recorder: &mut Recorder, condition: Handle) -> Result<()> {
        self.arms.borrow_mut().push((recorder.value(condition)?, recorder.at, Closed::default()));
        recorder.open();
        Ok(())
    }

    fn give(&self, recorder: &mut Recorder, value: Handle) -> Result<()> {
        self.carrier.give(recorder, value)
    }

    fn otherwise(&self, recorder: &mut Recorder, _: Handle) -> Result<()> {
        if let Some((.., then)) = self.arms.borrow_mut().last_mut() {
            *then = recorder.close();
        }
        recorder.open();
        Ok(())
    }

    fn end(self, recorder: &mut Recorder, ty: Type) -> Result<Handle> {
        for (condition, at, then) in self.arms.into_inner().into_iter().rev() {
            let otherwise = recorder.close();
            recorder.at = at;
            recorder.branch(condition, then, otherwise);
        }
        Ok(self.carrier.take(recorder, ty))
    }
}

impl<T> If<T> {
    #[track_caller]
    pub fn begin(condition: Node<impl Condition>) -> Self {
        Self::start(IfState::begin(condition.handle))
    }

    #[track_caller]
    pub fn give(&self, value: impl NodeOf<T>) {
        self.then(IfState::give, value.handle());
    }

    #[track_caller]
    pub fn else_if(&self, condition: Node<impl Condition>) {
        self.then(IfState::open_arm, condition.handle);
    }

    #[track_caller]
    pub fn otherwise(&self) {
        self.then(IfState::otherwise, Handle::Unit);
    }

    pub fn end(self) -> Node<T>
    where
        T: Value,
    {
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
