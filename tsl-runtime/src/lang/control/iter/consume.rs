//! The methods that run an iterator.

use super::Iter;
use crate::graph::{Expr, Location, Op, Place, Root, Scalar};
use crate::lang::recorder::{apply, apply_at, record, step};
use crate::lang::*;

#[diagnostic::on_unimplemented(
    message = "a shader cannot add up or multiply items of type `{Self}`",
    label = "expected numbers or vectors",
    note = "for any other type, write `fold(start, |so_far, item| ..)`"
)]
pub trait Summand: Value {}

#[diagnostic::do_not_recommend]
impl<T: Numeric> Summand for T {}

impl<T> Iter<'_, T> {
    #[track_caller]
    pub fn for_each<U: Is<()>>(self, function: impl Fn(In<T>) -> Node<U>) -> Node<()> {
        let (turns, item) = self.open();
        function(&item);
        turns.end()
    }

    #[track_caller]
    pub fn fold<B: Value, R: Is<B>>(
        self,
        start: Node<B>,
        function: impl Fn(In<B>, In<T>) -> Node<R>,
    ) -> Node<B> {
        let result = declare(start, "folded");
        let (turns, item) = self.open();
        let next = function(&result.get(), &item);
        assign(result.get(), next.retype::<B>());
        turns.end();
        outcome(&result)
    }

    #[track_caller]
    fn accumulate<B: Value>(
        self,
        name: &'static str,
        start: u8,
        op: Op,
        term: impl Fn(Node<T>) -> Handle,
    ) -> Node<B> {
        let start = record::<B>(|recorder| {
            let scalar = B::TYPE.scalar().unwrap_or(Scalar::F32);
            let start = recorder.whole(scalar, start.into());
            Ok(recorder.splat(B::TYPE, start))
        });
        let result = declare(start, name);
        let (turns, item) = self.open();
        assign(result.get(), apply::<B>(op, &[result.get().handle, term(item)]));
        turns.end();
        outcome(&result)
    }

    #[track_caller]
    pub fn sum(self) -> Node<T>
    where
        T: Summand,
    {
        self.accumulate("sum", 0, Op::Add, handle)
    }

    #[track_caller]
    pub fn product(self) -> Node<T>
    where
        T: Summand,
    {
        self.accumulate("product", 1, Op::Mul, handle)
    }

    #[track_caller]
    pub fn count(self) -> Node<u32> {
        self.accumulate("count", 0, Op::Add, |_| Handle::Literal(1))
    }

    #[track_caller]
    pub fn len(self) -> Node<u32> {
        let at = Location::caller();
        let count = self.source.and_then(|source| {
            super::step_at(at, |recorder| source.count(recorder).map(|count| recorder.handle(count)))
        });
        Node::new(count.unwrap_or(Handle::Poison))
    }

    /// Stops at the first item for which `test` gives a condition that holds, with what it gives beside that.
    #[track_caller]
    pub(super) fn search<R: Value>(
        self,
        otherwise: Node<R>,
        test: impl Fn(Node<T>) -> (Node<bool>, Node<R>),
    ) -> Node<R> {
        let result = declare(otherwise, "found");
        let (turns, item) = self.open();
        let (is_found, found) = test(item);
        let branch = If::<()>::begin(is_found);
        assign(result.get(), found);
        turns.break_(unit());
        branch.otherwise();
        branch.end();
        turns.end();
        outcome(&result)
    }

    #[track_caller]
    pub fn any<C: Condition>(self, test: impl Fn(In<T>) -> Node<C>) -> Node<bool> {
        let yes = constant(true);
        self.search(constant(false), |item| (test(&item).retype(), yes))
    }

    #[track_caller]
    pub fn all<C: Condition>(self, test: impl Fn(In<T>) -> Node<C>) -> Node<bool> {
        let (at, no) = (Location::caller(), constant(false));
        self.search(constant(true), |item| (Node::new(apply_at(at, Op::Not, &[test(&item).handle])), no))
    }
}

/// The value of `result`, which takes the name of a `let` that binds this.
#[track_caller]
pub(in crate::lang) fn outcome<T>(result: &Var<T>) -> Node<T> {
    let node = result.get();
    step(|recorder| {
        let value = recorder.value(node.handle)?;
        if let Expr::Load(Place { root: Root::Variable(variable), .. }) = recorder.function()[value].expr {
            recorder.frame.carried = Some((value, variable));
        }
        Ok(())
    });
    node
}

/// `(start..end).contains(&value)`.
#[track_caller]
pub fn range_contains<T: Numeric + Element>(
    start: Node<T>,
    end: Node<impl Is<T>>,
    is_inclusive: bool,
    value: Node<impl Is<T>>,
) -> Node<bool> {
    let is_from = apply::<bool>(Op::Le, &[start.handle, value.handle]);
    let is_within = apply::<bool>(if is_inclusive { Op::Le } else { Op::Lt }, &[value.handle, end.handle]);
    apply(Op::And, &[is_from.handle, is_within.handle])
}
