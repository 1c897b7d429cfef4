//! `usize` in fields, parameters and results. Rust has it as it is written, and a shader as a `u32`.

use std::marker::PhantomData;

use crate::graph::{Location, Type, Words};
use crate::lang::*;

/// A type of Rust's, and the one that stands for it in a shader.
pub trait Narrow: Copy {
    type InShader: Value;

    fn narrow(self) -> Self::InShader;
    fn widen(narrow: Self::InShader) -> Self;
}

impl<T: Value> Narrow for T {
    type InShader = T;

    fn narrow(self) -> T {
        self
    }

    fn widen(narrow: T) -> T {
        narrow
    }
}

/// One that is not its own [`Narrow::InShader`]. The macro knows the same types by their spelling.
pub trait HasSize: Narrow {}

macro_rules! sizes {
    ($([$($generic:tt)*] $wide:ty => $narrow:ty, |$value:pat_param| $to:expr, $from:expr;)*) => {$(
        impl<$($generic)*> Narrow for $wide {
            type InShader = $narrow;

            fn narrow(self) -> $narrow {
                let $value = self;
                $to
            }

            fn widen($value: $narrow) -> Self {
                $from
            }
        }

        impl<$($generic)*> HasSize for $wide {}

        #[diagnostic::do_not_recommend]
        impl<$($generic)*> Returned<$narrow> for $wide {
            fn at(self, call: Location) -> Node<$narrow> {
                Returned::at(Node::new(handed_back()), call)
            }
        }
    )*};
}

sizes! {
    // The greatest of each stands for the other, since it often means "none".
    [] usize => u32, |size| size.try_into().unwrap_or(u32::MAX), if size == u32::MAX { usize::MAX } else { size as usize };
    [const N: usize] [usize; N] => [u32; N], |all| all.map(Narrow::narrow), all.map(Narrow::widen);
    [] (usize, usize) => (u32, u32), |(a, b)| (a.narrow(), b.narrow()), (Narrow::widen(a), Narrow::widen(b));
    [T: Value] (usize, T) => (u32, T), |(a, b)| (a.narrow(), b), (Narrow::widen(a), b);
    [T: Value] (T, usize) => (T, u32), |(a, b)| (a, b.narrow()), (a, Narrow::widen(b));
    [] Option<usize> => Option<u32>, |it| it.map(Narrow::narrow), it.map(Narrow::widen);
    [] Option<(usize, usize)> => Option<(u32, u32)>, |it| it.map(Narrow::narrow), it.map(Narrow::widen);
    [T: Value] Option<(usize, T)> => Option<(u32, T)>, |it| it.map(Narrow::narrow), it.map(Narrow::widen);
    [T: Value] Option<(T, usize)> => Option<(T, u32)>, |it| it.map(Narrow::narrow), it.map(Narrow::widen);
}

/// Has what [`Value`] would, for a field of type `F`.
pub struct Narrowed<F>(PhantomData<F>);

impl<F: Narrow> Narrowed<F> {
    pub const TYPE: Type = F::InShader::TYPE;
    pub const ENUMS: Enums = F::InShader::ENUMS;
    pub const OWN_EQUALITY: Option<&'static str> = F::InShader::OWN_EQUALITY;

    pub fn write(field: &F, words: &mut Words) {
        field.narrow().write(words);
    }

    pub fn read(words: &mut &[u32]) -> F {
        F::widen(Value::read(words))
    }
}

/// The [`Members::Kind`] of a struct or an enum with such a field. Were it that of all, an integer literal in
/// a tuple could be a `usize` too, and rustc would not infer its type.
pub struct NarrowedFields;

impl<F: Narrow, T, Use> Pick<T, NarrowedFields, F::InShader, Use> for F {
    const IS_MASK: bool = false;
}

/// What a shader has for a field of type `F`, in a type whose members are of this kind.
pub trait Holds<F> {
    type InShader;

    fn blank() -> F;
}

macro_rules! holds_itself {
    ($($kind:ident)*) => {$(
        impl<F: Passable> Holds<F> for $kind {
            type InShader = F;

            fn blank() -> F {
                F::blank()
            }
        }
    )*};
}

holds_itself!(Fields GroupFields Swizzles);

impl<F: Narrow> Holds<F> for NarrowedFields {
    type InShader = F::InShader;

    fn blank() -> F {
        F::widen(Passable::blank())
    }
}
