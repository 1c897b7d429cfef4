//! Integers that many invocations change at once.

use crate::graph::{AtomicOp, Expr, Root, Type, Words};
use crate::lang::builtins::example::example;
use crate::lang::recorder::{mistake, record};
use crate::lang::{Counter, Handle, In, Node, Value};

/// An `i32` or a `u32` in a [`Buffer`](crate::Buffer) or in [`Workgroup`](crate::Workgroup) memory
/// that invocations can change at once.
///
/// A shader reaches it only through `load`, `store`, `fetch_add` and their kin, which are named as
/// in `std` and take no ordering: WGSL's is always relaxed. On the host it is a plain number.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let histogram = Buffer::new(&[Atomic(0_u32); 3]);
/// Cpu::new().map(&shader!(|bin: u32| histogram[bin].fetch_add(1)), &[2, 0, 2])?;
/// assert_eq!(histogram.get()?, [Atomic(1), Atomic(0), Atomic(2)]);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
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
    ($(
        $(#[$doc:meta])* $([$($example:tt)*])?
        $name:ident $wgsl:literal $op:ident ($($operand:ident),*) -> $result:ty;
    )*) => {
        impl<T: Counter> Node<Atomic<T>> {$(
            $(#[$doc])*
            $(#[doc = example!($($example)*)])?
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
    [atomic: load() => 6, 6]
    load "atomicLoad" Load () -> T;
    /// Sets the value.
    [atomic: store(3) => (), 3]
    store "atomicStore" Store (value) -> ();
    /// Sets the value, and gives the one before.
    [atomic: swap(3) => 6, 3]
    swap "atomicExchange" Exchange (value) -> T;
    /// Adds, and gives the value before.
    [atomic: fetch_add(3) => 6, 9]
    fetch_add "atomicAdd" Add (value) -> T;
    /// Subtracts, and gives the value before.
    [atomic: fetch_sub(2) => 6, 4]
    fetch_sub "atomicSub" Sub (value) -> T;
    /// Keeps the lesser, and gives the value before.
    [atomic: fetch_min(3) => 6, 3]
    fetch_min "atomicMin" Min (value) -> T;
    /// Keeps the greater, and gives the value before.
    [atomic: fetch_max(8) => 6, 8]
    fetch_max "atomicMax" Max (value) -> T;
    /// Applies `&`, and gives the value before.
    [atomic: fetch_and(0b011) => 0b110, 0b010]
    fetch_and "atomicAnd" And (value) -> T;
    /// Applies `|`, and gives the value before.
    [atomic: fetch_or(0b011) => 0b110, 0b111]
    fetch_or "atomicOr" Or (value) -> T;
    /// Applies `^`, and gives the value before.
    [atomic: fetch_xor(0b011) => 0b110, 0b101]
    fetch_xor "atomicXor" Xor (value) -> T;
    /// Sets it to `new` if it is `current`, and gives the value before and whether it was set. It may
    /// fail even then, so call it in a loop.
    [atomic: compare_exchange_weak(5, 3) => (6, false), 6]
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
