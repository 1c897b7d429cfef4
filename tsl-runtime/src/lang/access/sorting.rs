//! Sorting an array, a slice or a buffer, and searching one that is sorted.

use std::cmp::Ordering;

use super::sequences::{element, integer, length};
use crate::graph::Op;
use crate::lang::recorder::apply;
use crate::lang::*;

/// An insertion sort: stable, in place, and the fastest for the few elements that one invocation sorts.
#[track_caller]
fn insertion_sort<T: Value>(whole: Handle, is_less: impl Fn(Node<T>, Node<T>) -> Node<bool>) -> Node<()> {
    let whole = slice_of(whole, true);
    let (turns, next) = range(constant(1_u32), length(whole), false).open();
    let (inserted, hole) = (element::<T>(whole, next), declare(next, "hole"));
    let shifts = Loop::<()>::begin();
    shifts.leave_unless(apply::<bool>(Op::Gt, &[hole.get().handle, Handle::Literal(0)]));
    let before = integer(Op::Sub, hole.get(), constant(1));
    let shifted = element::<T>(whole, before);
    shifts.leave_unless(is_less(inserted, shifted));
    assign(element::<T>(whole, hole.get()), shifted);
    assign(hole.get(), before);
    shifts.end();
    assign(element::<T>(whole, hole.get()), inserted);
    turns.end()
}

macro_rules! sorts {
    ($($plain:ident $by:ident $by_key:ident;)*) => {$(
        #[track_caller]
        pub fn $plain(self) -> Node<()>
        where
            T: Total,
            Access: IsMutable,
        {
            insertion_sort::<T>(self.handle, |a, b| a.cmp(&b).is_lt())
        }

        #[track_caller]
        pub fn $by(self, compare: InFn<fn(T, T) -> Ordering>) -> Node<()>
        where
            Access: IsMutable,
        {
            insertion_sort::<T>(self.handle, |a, b| returned(compare.callable()(&a, &b)).is_lt())
        }

        #[track_caller]
        pub fn $by_key<K: Total>(self, key: InFn<fn(T) -> K>) -> Node<()>
        where
            Access: IsMutable,
        {
            let key = |item: Node<T>| returned(key.callable()(&item));
            insertion_sort::<T>(self.handle, |a, b| key(a).cmp(&key(b)).is_lt())
        }
    )*};
}

/// Each means what it does on a slice in `std`.
impl<W: Elements<Element = T>, T: Value, Access> Sequence<W, Access> {
    sorts! {
        sort sort_by sort_by_key;
        sort_unstable sort_unstable_by sort_unstable_by_key;
    }

    #[track_caller]
    pub fn partition_point(self, test: InFn<fn(T) -> bool>) -> Node<u32> {
        let whole = slice_of(self.handle, false);
        let (low, high) = (declare(constant(0_u32), "low"), declare(length(whole), "high"));
        let halvings = Loop::<()>::begin();
        halvings.leave_unless(apply::<bool>(Op::Lt, &[low.get().handle, high.get().handle]));
        let half = integer(Op::Shr, integer(Op::Sub, high.get(), low.get()), constant(1));
        let middle = integer(Op::Add, low.get(), half);
        let branch = If::<()>::begin(returned(test.callable()(&element::<T>(whole, middle))));
        assign(low.get(), integer(Op::Add, middle, constant(1)));
        branch.otherwise();
        assign(high.get(), middle);
        branch.end();
        halvings.end();
        outcome(&low)
    }
}
