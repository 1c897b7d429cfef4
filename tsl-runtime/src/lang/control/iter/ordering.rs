//! `Ordering`, which is the `i32` that Rust gives for it, and the methods that make one.

use std::cmp::Ordering;

use crate::graph::{Op, Type, Words};
use crate::lang::recorder::apply;
use crate::lang::*;

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no total order in a shader",
    label = "expected an integer",
    note = "for floats, write `sort_by(f32::total_cmp)`, `a.min(b)`, `min_by(f32::total_cmp)`, `max_by(|a, b| a.t.total_cmp(&b.t))` or `fold(start, f32::min)`"
)]
pub trait Total: Value {}

#[diagnostic::do_not_recommend]
impl<T: Counter> Total for T {}

#[diagnostic::do_not_recommend]
impl Value for Ordering {
    const TYPE: Type = Type::I32;

    fn write(&self, words: &mut Words) {
        (*self as i32).write(words);
    }

    fn read(words: &mut &[u32]) -> Self {
        i32::read(words).cmp(&0)
    }
}

#[track_caller]
fn compare(left: Handle, right: Handle) -> Node<Ordering> {
    let above = cast::<i32, bool>(apply(Op::Gt, &[left, right]));
    let below = cast::<i32, bool>(apply(Op::Lt, &[left, right]));
    apply(Op::Sub, &[above.handle, below.handle])
}

impl<T: Total> Node<T> {
    /// As in `std`.
    #[track_caller]
    #[allow(clippy::should_implement_trait, reason = "it is what a shader's `Ord::cmp` calls")]
    pub fn cmp(self, other: In<T>) -> Node<Ordering> {
        compare(self.handle, other.node().handle)
    }
}

impl<T: Numeric + Element> Node<T> {
    /// As in `std`, except that a GPU may assume that there are no NaNs.
    #[track_caller]
    pub fn partial_cmp(self, other: In<T>) -> Node<Option<Ordering>> {
        let pair = [self.handle, other.node().handle];
        let is_ordered =
            apply(Op::Or, &[apply::<bool>(Op::Le, &pair).handle, apply::<bool>(Op::Gt, &pair).handle]);
        Node::some_if(is_ordered, compare(pair[0], pair[1]))
    }
}

impl Node<f32> {
    /// As in `std`.
    #[track_caller]
    pub fn total_cmp(self, other: In<f32>) -> Node<Ordering> {
        compare(self.rank(), other.node().rank())
    }

    /// An `i32` that is in the order of IEEE 754's `totalOrder`: a negative float has its other bits flipped.
    #[track_caller]
    fn rank(self) -> Handle {
        let bits = bitcast::<i32>(&self).handle;
        let sign = apply::<i32>(Op::Shr, &[bits, constant(31_u32).handle]);
        let flipped = apply::<i32>(Op::And, &[sign.handle, constant(i32::MAX).handle]);
        apply::<i32>(Op::Xor, &[bits, flipped.handle]).handle
    }
}

macro_rules! tests {
    ($($name:ident $op:ident),*) => {$(
        #[track_caller]
        pub fn $name(self) -> Node<bool> {
            apply(Op::$op, &[self.handle, Handle::Literal(0)])
        }
    )*};
}

/// These mean what they do in `std`.
#[allow(missing_docs)]
impl Node<Ordering> {
    tests!(is_eq Eq, is_ne Ne, is_lt Lt, is_le Le, is_gt Gt, is_ge Ge);

    #[track_caller]
    pub fn reverse(self) -> Self {
        apply(Op::Neg, &[self.handle])
    }

    #[track_caller]
    pub fn then(self, other: In<Ordering>) -> Self {
        either(self.is_eq(), other.node(), self)
    }

    #[track_caller]
    pub fn then_with(self, other: InFn<fn() -> Ordering>) -> Self {
        choose(self.is_eq(), || other.callable()(), || self)
    }
}
