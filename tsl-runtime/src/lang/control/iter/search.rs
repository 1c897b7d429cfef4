//! The methods of an iterator that give an `Option`, or take one from a closure.

use std::cmp::Ordering;

use super::{Iter, outcome};
use crate::graph::Op;
use crate::lang::recorder::apply;
use crate::lang::*;

impl<'a, T: Value> Iter<'a, T> {
    #[track_caller]
    pub fn filter_map<U: Value, R: Is<Option<U>>>(
        self,
        function: impl Fn(In<T>) -> Node<R> + 'a,
    ) -> Iter<'a, U> {
        let options = self.map(move |item| function(item).retype::<Option<U>>());
        options.filter(|option| option.node().is_some()).map(|option| option.node().held())
    }

    #[track_caller]
    pub fn map_while<U: Value, R: Is<Option<U>>>(
        self,
        function: impl Fn(In<T>) -> Node<R> + 'a,
    ) -> Iter<'a, U> {
        let options = self.map(move |item| function(item).retype::<Option<U>>());
        options.take_while(|option| option.node().is_some()).map(|option| option.node().held())
    }

    #[track_caller]
    pub fn next(self) -> Node<Option<T>> {
        self.find(|_| constant(true))
    }

    #[track_caller]
    pub fn nth(self, position: Node<impl Counter>) -> Node<Option<T>> {
        self.skip(position).next()
    }

    #[track_caller]
    pub fn find<C: Condition>(self, test: impl Fn(In<T>) -> Node<C>) -> Node<Option<T>> {
        self.search(Node::none(), |item| (test(&item).retype(), Node::some(item)))
    }

    #[track_caller]
    pub fn find_map<U: Value, R: Is<Option<U>>>(
        self,
        function: impl Fn(In<T>) -> Node<R>,
    ) -> Node<Option<U>> {
        self.search(Node::none(), |item| {
            let found = function(&item).retype::<Option<U>>();
            (found.is_some(), found)
        })
    }

    #[track_caller]
    pub fn position<C: Condition>(self, test: impl Fn(In<T>) -> Node<C>) -> Node<Option<u32>> {
        self.enumerate()
            .search(Node::none(), |pair| (test(&pair.part::<T>(1)).retype(), Node::some(pair.part(0))))
    }

    #[track_caller]
    pub fn last(self) -> Node<Option<T>> {
        self.fold(Node::none(), |_, item| Node::some(item.node()))
    }

    #[track_caller]
    pub fn reduce<R: Is<T>>(self, function: impl Fn(In<T>, In<T>) -> Node<R>) -> Node<Option<T>> {
        self.fold(Node::<Option<T>>::none(), |so_far, item| {
            let (so_far, item) = (so_far.node(), item.node());
            Node::some(choose(so_far.is_some(), || function(&so_far.held(), &item).retype(), || item))
        })
    }

    /// The item that is left if each takes the place of the best so far whenever `is_better(best, item)`.
    #[track_caller]
    fn best(self, is_better: impl Fn(Node<T>, Node<T>) -> Node<bool>) -> Node<Option<T>> {
        let best = declare(Node::<Option<T>>::none(), "best");
        let (turns, item) = self.open();
        let either = Lazy::or(best.get().is_none());
        either.give(is_better(best.get().held(), item));
        let branch = If::<()>::begin(either.end());
        assign(best.get(), Node::some(item));
        branch.otherwise();
        branch.end();
        turns.end();
        outcome(&best)
    }

    #[track_caller]
    pub fn min(self) -> Node<Option<T>>
    where
        T: Total,
    {
        self.best(|best, item| apply(Op::Lt, &[item.handle, best.handle]))
    }

    #[track_caller]
    pub fn max(self) -> Node<Option<T>>
    where
        T: Total,
    {
        self.best(|best, item| apply(Op::Ge, &[item.handle, best.handle]))
    }

    #[track_caller]
    pub fn min_by<R: Is<Ordering>>(self, compare: impl Fn(In<T>, In<T>) -> Node<R>) -> Node<Option<T>> {
        self.best(|best, item| compare(&best, &item).retype::<Ordering>().is_gt())
    }

    #[track_caller]
    pub fn max_by<R: Is<Ordering>>(self, compare: impl Fn(In<T>, In<T>) -> Node<R>) -> Node<Option<T>> {
        self.best(|best, item| compare(&best, &item).retype::<Ordering>().is_le())
    }

    #[track_caller]
    pub fn min_by_key<K: Total>(self, key: impl Fn(In<T>) -> Node<K> + 'a) -> Node<Option<T>> {
        self.by_key(key, Op::Lt)
    }

    #[track_caller]
    pub fn max_by_key<K: Total>(self, key: impl Fn(In<T>) -> Node<K> + 'a) -> Node<Option<T>> {
        self.by_key(key, Op::Ge)
    }

    #[track_caller]
    fn by_key<K: Total>(self, key: impl Fn(In<T>) -> Node<K> + 'a, is_better: Op) -> Node<Option<T>> {
        let keyed = self.map(move |item| tuple((key(item), item.node())));
        let best =
            keyed.best(|best, item| apply(is_better, &[item.part::<K>(0).handle, best.part::<K>(0).handle]));
        Node::some_if(best.is_some(), best.held().part(1))
    }
}
