//! Integers that many invocations change at once.

use crate::graph::{AtomicOp, Expr, Root, Type, Words};
use crate::lang::recorder::{mistake, record};
use crate::lang::{Counter, Handle, In, Node, Value};

/// An `i32` or a `u32` in a [`Buffer`](crate::Buffer) or in [`Workgroup`](crate::Workgroup) memory
/// that invocations can change at once.
///
/// A shader reaches it only through `load`, `store`, `fetch_add` and their kin, which are named as
/// in `std` and take no ordering: WGSL's is always relaxed. On the host it is a plain number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Atomic<T>(pub T);

#[diagnostic::do_not_recommend]
impl<T: Counter> Value for Atomic<T> {
    const TYPE: Type = match T::TYPE {
        Type::Scalar(scalar) => Type::Atomic(scalar),
        ty => ty,
    };

    fn write(&self, words: &mut Words) {
        self.0.write(words);
    }

    fn read(words: &mut &[u32]) -> Self {
        Self(T::read(words))
    }
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident $wgsl:literal $op:ident ($($operand:ident),*) -> $result:ty;)*) => {
        impl<T: Counter> Node<Atomic<T>> {$(
            $(#[$doc])*
            #[doc(alias = $wgsl)]
            #[track_caller]
            pub fn $name(self, $($operand: In<T>),*) -> Node<$result> {
                atomic(AtomicOp::$op, self.handle, &[$($operand.node().handle),*], <$result>::TYPE).retype()
            }
        )*}
    };
}

operations! {
    /// The value.
    load "atomicLoad" Load () -> T;
    /// Sets the value.
    store "atomicStore" Store (value) -> ();
    /// Sets the value, and gives the one before.
    swap "atomicExchange" Exchange (value) -> T;
    /// Adds, and gives the value before.
    fetch_add "atomicAdd" Add (value) -> T;
    /// Subtracts, and gives the value before.
    fetch_sub "atomicSub" Sub (value) -> T;
    /// Keeps the lesser, and gives the value before.
    fetch_min "atomicMin" Min (value) -> T;
    /// Keeps the greater, and gives the value before.
    fetch_max "atomicMax" Max (value) -> T;
    /// Applies `&`, and gives the value before.
    fetch_and "atomicAnd" And (value) -> T;
    /// Applies `|`, and gives the value before.
    fetch_or "atomicOr" Or (value) -> T;
    /// Applies `^`, and gives the value before.
    fetch_xor "atomicXor" Xor (value) -> T;
    /// Sets it to `new` if it is `current`, and gives the value before and whether it was set. It may
    /// fail even then, so call it in a loop.
    compare_exchange_weak "atomicCompareExchangeWeak" CompareExchangeWeak (current, new) -> (T, bool);
}

#[track_caller]
fn atomic(op: AtomicOp, cell: Handle, operands: &[Handle], ty: Type) -> Node<()> {
    record(|recorder| {
        let target =
            recorder.target(cell).ok().filter(|target| matches!(target.place.root, Root::Resource(_)));
        let place = target.ok_or_else(|| mistake(NOT_IN_MEMORY))?.place;
        let operands = recorder.values(operands)?;
        Ok(recorder.frame.builder.value(Expr::Atomic(op, place, operands), ty))
    })
}

const NOT_IN_MEMORY: &str =
    "an atomic stays in its buffer or workgroup memory: use `load` and `store`, or pass it as `&mut`";
