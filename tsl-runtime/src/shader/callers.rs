//! A trait with methods, which plain Rust calls on a value and a shader on its [`Node`].
//!
//! A method is found only in a trait that is in scope, and `use` brings just the one that it names. So nodes
//! implement the user's trait itself. It has two hidden parameters for that, the type that `Self` stands for and
//! the [`CallerKind`], and its signatures are written in terms of those.

use super::forms::{TakesMutSlice, TakesSize, TakesSlice};
use super::{EitherCall, EitherResult, Gives, Takes, TakesMut};
use crate::lang::*;

/// The types of a method's parameters and result.
pub trait CallerKind {
    type Given<'a, T: Passable + 'static>: Takes<T>;
    type Borrowed<'a, T: Passable + 'static>: Takes<T>;
    type Lent<'a, T: Passable + 'static>: TakesMut<T>;
    type Slice<'a, T: Value>: TakesSlice<T>;
    type LentSlice<'a, T: Value>: TakesMutSlice<T>;
    /// `W` is `H` or `&H`, as it is written.
    type GivenSize<'a, H: HasSize, W: TakesSize<H>>: TakesSize<H>;
    type Result<R: Value>;
    type Size<H: HasSize>;

    #[track_caller]
    fn result<R: Value>(result: Node<R>, call: &mut EitherCall) -> Self::Result<R>;

    #[track_caller]
    fn size<H: HasSize>(result: Node<H::InShader>, call: &mut EitherCall) -> Self::Size<H>;
}

pub struct FromRust;
pub struct FromShader;

impl CallerKind for FromRust {
    type Given<'a, T: Passable + 'static> = T;
    type Borrowed<'a, T: Passable + 'static> = &'a T;
    type Lent<'a, T: Passable + 'static> = &'a mut T;
    type Slice<'a, T: Value> = &'a [T];
    type LentSlice<'a, T: Value> = &'a mut [T];
    type GivenSize<'a, H: HasSize, W: TakesSize<H>> = W;
    type Result<R: Value> = R;
    type Size<H: HasSize> = H;

    fn result<R: Value>(result: Node<R>, call: &mut EitherCall) -> R {
        R::shader_result(result, call)
    }

    fn size<H: HasSize>(result: Node<H::InShader>, call: &mut EitherCall) -> H {
        H::widen(Self::result(result, call))
    }
}

impl CallerKind for FromShader {
    type Given<'a, T: Passable + 'static> = In<'a, T>;
    type Borrowed<'a, T: Passable + 'static> = In<'a, T>;
    type Lent<'a, T: Passable + 'static> = InOut<'a, T>;
    type Slice<'a, T: Value> = InSlice<'a, T>;
    type LentSlice<'a, T: Value> = InOutSlice<'a, T>;
    type GivenSize<'a, H: HasSize, W: TakesSize<H>> = In<'a, H::InShader>;
    type Result<R: Value> = Node<R>;
    type Size<H: HasSize> = Node<H::InShader>;

    fn result<R: Value>(result: Node<R>, _: &mut EitherCall) -> Node<R> {
        returned(result)
    }

    fn size<H: HasSize>(result: Node<H::InShader>, _: &mut EitherCall) -> Node<H::InShader> {
        returned(result)
    }
}

pub type Given<'a, S, T> = <<S as StandsFor>::Caller as CallerKind>::Given<'a, T>;
pub type Borrowed<'a, S, T> = <<S as StandsFor>::Caller as CallerKind>::Borrowed<'a, T>;
pub type Lent<'a, S, T> = <<S as StandsFor>::Caller as CallerKind>::Lent<'a, T>;
pub type GivenSlice<'a, S, T> = <<S as StandsFor>::Caller as CallerKind>::Slice<'a, T>;
pub type LentSlice<'a, S, T> = <<S as StandsFor>::Caller as CallerKind>::LentSlice<'a, T>;
pub type GivenSize<'a, S, H, W> = <<S as StandsFor>::Caller as CallerKind>::GivenSize<'a, H, W>;
pub type MethodResult<S, R> = <<S as StandsFor>::Caller as CallerKind>::Result<R>;
pub type SizeResult<S, H> = <<S as StandsFor>::Caller as CallerKind>::Size<H>;

/// What such a method is called on.
#[diagnostic::on_unimplemented(
    message = "a shader has no `{Self}` to call a method on",
    label = "not a shader value, a texture or a buffer"
)]
pub trait StandsFor: Sized + 'static {
    type Stood;
    type Caller: CallerKind;

    fn pass_self(&self, call: &mut EitherCall) -> Node<Self::Stood>;

    #[track_caller]
    fn lend_self(&mut self, call: &mut EitherCall) -> Var<Self::Stood>;

    fn update_self(&mut self, _: &mut EitherCall) {}

    /// The receiver of a default method, which only ever runs with a `Self` that stands for itself.
    fn as_stood(this: In<Self>) -> Node<Self::Stood> {
        this.node().retype()
    }

    fn as_stood_mut(this: InOut<Self>) -> Var<Self::Stood> {
        Var::new(this.target())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Passable + 'static> StandsFor for T {
    type Stood = T;
    type Caller = FromRust;

    fn pass_self(&self, call: &mut EitherCall) -> Node<T> {
        Takes::<T>::pass(self, call)
    }

    fn lend_self(&mut self, call: &mut EitherCall) -> Var<T> {
        TakesMut::lend(&self, call)
    }

    fn update_self(&mut self, call: &mut EitherCall) {
        TakesMut::update(self, call);
    }
}

#[diagnostic::do_not_recommend]
impl<T: 'static> StandsFor for Node<T> {
    type Stood = T;
    type Caller = FromShader;

    fn pass_self(&self, _: &mut EitherCall) -> Self {
        *self
    }

    fn lend_self(&mut self, _: &mut EitherCall) -> Var<T> {
        lend(*self)
    }
}

impl<T> Gives<T> for In<'_, T> {
    fn give(&self, _: &mut EitherCall) -> Node<T> {
        self.node()
    }
}

#[diagnostic::do_not_recommend]
impl<T> TakesMut<T> for InOut<'_, T> {
    fn lend(&self, _: &mut EitherCall) -> Var<T> {
        Var::new(self.target())
    }

    fn update(self, _: &mut EitherCall) {}
}

#[diagnostic::do_not_recommend]
impl<T> TakesSlice<T> for InSlice<'_, T> {
    fn pass(&self, _: &mut EitherCall) -> Node<Slice<T>> {
        self.slice()
    }
}

#[diagnostic::do_not_recommend]
impl<T> TakesMutSlice<T> for InOutSlice<'_, T> {
    fn lend(&self, _: &mut EitherCall) -> (Var<Slice<T>>, Option<Buffer<T>>) {
        (self.slice(), None)
    }

    fn update(self, _: Option<Buffer<T>>) {}
}

#[diagnostic::do_not_recommend]
impl<H: HasSize<InShader = T>, T> TakesSize<H> for In<'_, T> {
    fn pass(&self, _: &mut EitherCall) -> Node<T> {
        self.node()
    }
}
