//! The parameters of a `fn` that plain Rust and shaders have different types for: slices, and `usize`.

use super::either::EitherCall;
use crate::lang::*;

/// What a parameter of type `&[T]` takes: from Rust, a reference to a slice, an array, a `Vec` or a [`Buffer`].
#[diagnostic::on_unimplemented(
    message = "expected a slice of `{T}`",
    label = "expected an array, a buffer or a slice of `{T}`"
)]
pub trait TakesSlice<T> {
    #[doc(hidden)]
    #[track_caller]
    fn pass(&self, call: &mut EitherCall) -> Node<Slice<T>>;
}

/// What a parameter of type `&mut [T]` takes: from Rust, a `&mut` of a slice, an array or a `Vec`.
#[diagnostic::on_unimplemented(message = "expected `&mut [{T}]`", label = "write `&mut` before this")]
pub trait TakesMutSlice<T> {
    /// With the buffer that stands in for Rust's elements.
    #[doc(hidden)]
    #[track_caller]
    fn lend(&self, call: &mut EitherCall) -> (Var<Slice<T>>, Option<Buffer<T>>);

    #[doc(hidden)]
    fn update(self, stand_in: Option<Buffer<T>>);
}

/// What a parameter of a type `H` with a `usize` in it takes: from Rust, an `H` or a `&H`.
#[diagnostic::on_unimplemented(message = "expected `{H}`, found `{Self}`", label = "expected `{H}`")]
pub trait TakesSize<H: HasSize> {
    #[doc(hidden)]
    fn pass(&self, call: &mut EitherCall) -> Node<H::InShader>;
}

macro_rules! from_rust {
    ($([$($generic:tt)*] $ty:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Value, $($generic)*> TakesSlice<T> for &$ty {
            fn pass(&self, call: &mut EitherCall) -> Node<Slice<T>> {
                call.pass(&Buffer::new(&self[..])).retype()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Value, $($generic)*> TakesMutSlice<T> for &mut $ty {
            fn lend(&self, call: &mut EitherCall) -> (Var<Slice<T>>, Option<Buffer<T>>) {
                let stand_in = Buffer::new(&self[..]);
                (Var::new(call.pass(&stand_in).handle), Some(stand_in))
            }

            fn update(self, stand_in: Option<Buffer<T>>) {
                let changed = stand_in.and_then(|buffer| buffer.get().ok()).unwrap_or_default();
                self.iter_mut().zip(changed).for_each(|(element, changed)| *element = changed);
            }
        }
    )*};
}

from_rust! {
    [] [T];
    [] Vec<T>;
    [const N: usize] [T; N];
}

#[diagnostic::do_not_recommend]
impl<T: Value> TakesSlice<T> for &Buffer<T> {
    fn pass(&self, call: &mut EitherCall) -> Node<Slice<T>> {
        call.pass(*self).retype()
    }
}

#[diagnostic::do_not_recommend]
impl<W: SliceOf<T>, T> TakesMutSlice<T> for &Var<W> {
    fn lend(&self, _: &mut EitherCall) -> (Var<Slice<T>>, Option<Buffer<T>>) {
        (MutSliceArg::slice(*self), None)
    }

    fn update(self, _: Option<Buffer<T>>) {}
}

#[diagnostic::do_not_recommend]
impl<H: HasSize> TakesSize<H> for H {
    fn pass(&self, call: &mut EitherCall) -> Node<H::InShader> {
        call.pass(&self.narrow())
    }
}

#[diagnostic::do_not_recommend]
impl<H: HasSize> TakesSize<H> for &H {
    fn pass(&self, call: &mut EitherCall) -> Node<H::InShader> {
        call.pass(&self.narrow())
    }
}

macro_rules! from_shaders {
    ($([$($generic:tt)*] $ty:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'s, $($generic)*, T> TakesSlice<T> for &$ty where $ty: SliceArg<T> {
            fn pass(&self, _: &mut EitherCall) -> Node<Slice<T>> {
                SliceArg::slice(*self)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'s, $($generic)*, H: HasSize> TakesSize<H> for &$ty where $ty: Arg<H::InShader> {
            fn pass(&self, _: &mut EitherCall) -> Node<H::InShader> {
                Arg::node(*self)
            }
        }
    )*};
}

from_shaders! {
    [A] Node<A>;
    [A] Var<A>;
    [A] Literal<A>;
    [A, P] Whole<A, P>;
    [A] Subject<A>;
    [S, How] Captured<'s, S, How>;
}
