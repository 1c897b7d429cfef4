//! Rust values that enter a shader: literals, captured names and `host!`.

mod stage_input;

use std::marker::PhantomData;
use std::ops::Deref;

pub use stage_input::*;

use super::recorder::{Recorder, View, inspect, mistake, record_at, step, step_at};
use super::{
    Attribute, Buffer, Handle, HostArg, Is, Node, Passable, ToNode, Uniform, Value, Varying, Workgroup,
};
use super::{Member, Members, Site, words_of};
use crate::graph::{Location, Resource, Scalar, Type, Words};

/// Turns a Rust value into what a shader sees of it. `How` keeps the blanket impls apart.
#[diagnostic::on_unimplemented(
    message = "a shader cannot use a Rust value of type `{Self}`",
    label = "not a shader value, a uniform, a buffer or a texture",
    note = "shader values are `f32`, `i32`, `u32`, `bool`, their vectors, matrices, structs declared in `shader!`, and arrays and tuples of those",
    note = "to compute one in Rust while the shader is recorded, write `host!(..)` around the whole expression"
)]
pub trait Capture<How> {
    type Output;

    fn capture(&self, name: &'static str, at: Location) -> Node<Self::Output>;
}

pub struct AsConstant;
pub struct AsResource;
pub struct AsInput;
pub struct AsLength;
pub struct Through<How>(PhantomData<How>);

/// What a shader can assign to, of all that it can capture.
#[diagnostic::on_unimplemented(
    message = "a shader cannot change a captured `{Self}`",
    label = "this is read-only in a shader",
    note = "shaders write to a `Buffer`, a `Workgroup` or a `Varying`; for a copy, write `let mut x = x;`"
)]
pub trait Writable<How> {}

#[diagnostic::do_not_recommend]
impl<T: Value> Capture<AsConstant> for T {
    type Output = T;

    #[inline]
    fn capture(&self, _: &'static str, at: Location) -> Node<T> {
        Node::new(constant_at(at, T::TYPE, words_of(self)))
    }
}

#[diagnostic::do_not_recommend]
impl<F: Fn() -> StageInput<T>, T> Capture<AsInput> for F {
    type Output = T;

    fn capture(&self, _: &'static str, at: Location) -> Node<T> {
        self().read(at)
    }
}

#[diagnostic::do_not_recommend]
impl<P: Deref<Target: Capture<How>>, How> Capture<Through<How>> for P {
    type Output = <P::Target as Capture<How>>::Output;

    fn capture(&self, name: &'static str, at: Location) -> Node<Self::Output> {
        (**self).capture(name, at)
    }
}

#[diagnostic::do_not_recommend]
impl<P: Deref<Target: Writable<How>>, How> Writable<Through<How>> for P {}

/// What a path names that is spelled like a constant, and so has a type that is known already. Its
/// inherent `source` takes a `usize`, which could not implement [`Capture`] without spoiling the
/// inference of `let n = 4;`. [`OtherItem`] has it for the rest.
pub struct Item<'a, S: ?Sized>(pub &'a S);

/// A bound, so that a name which rustc cannot find is no `u32`, and causes no second error.
pub trait Length: Copy + Into<usize> {
    type Output;
}

impl Length for usize {
    type Output = u32;
}

impl<S: Length> Item<'_, S> {
    pub fn source(&self) -> &Self {
        self
    }
}

pub trait OtherItem<'a, S: ?Sized> {
    fn source(&self) -> &'a S;
}

impl<'a, S: ?Sized> OtherItem<'a, S> for Item<'a, S> {
    #[inline]
    fn source(&self) -> &'a S {
        self.0
    }
}

#[diagnostic::do_not_recommend]
impl<S: Length> Capture<AsLength> for Item<'_, S> {
    type Output = S::Output;

    fn capture(&self, name: &'static str, at: Location) -> Node<S::Output> {
        let length: usize = (*self.0).into();
        Node::new(record_at(at, &mut |recorder| match u32::try_from(length) {
            Ok(length) => Ok(recorder.scalar(Scalar::U32, length)),
            Err(_) => Err(mistake(format!("`{name}` is {length}, which does not fit in a `u32`"))),
        }))
    }
}

macro_rules! handles_of_one_value {
    ($($handle:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Value> Capture<AsResource> for $handle<T> {
            type Output = T;

            fn capture(&self, name: &'static str, at: Location) -> Node<T> {
                Node::new(read(&self.resource, name, at))
            }
        }
    )*};
}

handles_of_one_value!(Uniform Workgroup Varying Attribute);

#[diagnostic::do_not_recommend]
impl<T: Value> Capture<AsResource> for Buffer<T> {
    type Output = Self;

    fn capture(&self, name: &'static str, at: Location) -> Node<Self> {
        refer_to(View::of(&self.resource), name, at)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Value> Passable for Buffer<T> {}
#[diagnostic::do_not_recommend]
impl<T> Writable<AsResource> for Buffer<T> {}
#[diagnostic::do_not_recommend]
impl<T> Writable<AsResource> for Workgroup<T> {}
#[diagnostic::do_not_recommend]
impl<T> Writable<AsResource> for Varying<T> {}

fn read(resource: &Resource, name: &'static str, at: Location) -> Handle {
    record_at(at, &mut |recorder| {
        let id = recorder.resource(resource, name);
        Ok(recorder.read(id))
    })
}

/// A node that stands for a texture or buffer itself.
pub(crate) fn refer_to<T>(view: View, name: &'static str, at: Location) -> Node<T> {
    Node::new(step_at(at, |recorder| Ok(recorder.add_resource(view, name))).unwrap_or(Handle::Poison))
}

fn constant_at(at: Location, ty: Type, mut words: Words) -> Handle {
    record_at(at, &mut |recorder: &mut Recorder| Ok(recorder.constant(ty, std::mem::take(&mut words))))
}

#[track_caller]
#[inline]
pub fn constant<T: Value>(value: T) -> Node<T> {
    value.capture("", std::panic::Location::caller())
}

#[diagnostic::on_unimplemented(message = "expected `{T}`, found `{Self}`", label = "expected `{T}`")]
pub trait IsHost<T> {
    fn into_expected(self) -> T;
}

#[diagnostic::do_not_recommend]
impl<T> IsHost<T> for T {
    fn into_expected(self) -> T {
        self
    }
}

/// A literal as an argument, which suits a `#[host]` parameter too.
pub struct Literal<T>(pub T);

impl<A: Value + Is<T>, T> ToNode<T> for Literal<A> {
    #[inline]
    fn to_node(&self) -> Node<T> {
        let at = inspect(|recorder| recorder.at).unwrap_or(std::panic::Location::caller());
        self.0.capture("", at).retype()
    }
}

impl<S: Clone + IsHost<T>, T> HostArg<T> for Literal<S> {
    fn value(&self) -> T {
        self.0.clone().into_expected()
    }
}

/// A Rust value whose role is not known yet: a shader value, a `#[host]` argument, a function, or
/// a struct of the app's with one of those in a field.
pub struct Captured<'a, S: ?Sized, How> {
    pub(crate) source: &'a S,
    name: &'static str,
    at: Location,
    how: PhantomData<How>,
}

#[track_caller]
#[inline]
pub fn captured<'a, S: ?Sized, How>(source: &'a S, name: &'static str) -> Captured<'a, S, How> {
    Captured { source, name, at: std::panic::Location::caller(), how: PhantomData }
}

#[track_caller]
#[inline]
pub fn capture<S: Capture<How> + ?Sized, How>(source: &S, name: &'static str) -> Node<S::Output> {
    source.capture(name, std::panic::Location::caller())
}

/// As [`capture`], for the left side of an assignment.
#[track_caller]
#[inline]
pub fn capture_mut<S: Capture<How> + Writable<How>, How>(source: &S, name: &'static str) -> Node<S::Output> {
    capture(source, name)
}

impl<S: Capture<How, Output: Is<T>>, How, T> ToNode<T> for Captured<'_, S, How> {
    #[inline]
    fn to_node(&self) -> Node<T> {
        self.source.capture(self.name, self.at).retype()
    }
}

impl<S: Clone + IsHost<T>, T> HostArg<T> for Captured<'_, S, ()> {
    fn value(&self) -> T {
        self.source.clone().into_expected()
    }
}

// In `settings.tint.rgb`, only types can tell where the app's fields end and the shader's begin. So
// each step is `.subject().field(..)`: this inherent `subject` if what we have can be captured, and
// else that of `HostSubject`.
impl<S: Capture<How>, How> Captured<'_, S, How> {
    #[inline]
    pub fn subject(self) -> Subject<S::Output> {
        Subject(self.finish())
    }

    #[inline]
    pub fn subject_mut(self) -> Subject<S::Output>
    where
        S: Writable<How>,
    {
        self.subject()
    }
}

impl<S: Capture<How> + Writable<How>, How> Captured<'_, S, How> {
    /// Reads an argument before the next one can change it. [`Unchanging`] has it for the rest.
    pub fn now(self) -> Subject<S::Output> {
        self.subject()
    }
}

pub trait Unchanging: Sized {
    #[inline]
    fn now(self) -> Self {
        self
    }
}

impl<S: ?Sized, How> Unchanging for Captured<'_, S, How> {}
impl<T> Unchanging for Subject<T> {}

// With `S::Output` as the result, rustc would not find the method, and not give the bound's message.
impl<S, How> Captured<'_, S, How> {
    #[inline]
    pub fn finish<O>(self) -> Node<O>
    where
        S: Capture<How, Output = O>,
    {
        self.source.capture(self.name, self.at)
    }

    #[inline]
    pub fn finish_mut<O>(self) -> Node<O>
    where
        S: Capture<How, Output = O> + Writable<How>,
    {
        self.finish()
    }
}

pub trait HostSubject<'a, S: ?Sized>: Sized {
    fn subject(self) -> HostStruct<'a, S>;

    fn subject_mut(self) -> HostStruct<'a, S> {
        self.subject()
    }
}

impl<'a, S: ?Sized> HostSubject<'a, S> for Captured<'a, S, ()> {
    fn subject(self) -> HostStruct<'a, S> {
        HostStruct(self.source)
    }
}

pub struct HostStruct<'a, S: ?Sized>(&'a S);

impl<'a, S: ?Sized> HostStruct<'a, S> {
    #[track_caller]
    pub fn field<L, F, How>(self, pick: fn(&'a S) -> &'a F, site: Site<L>) -> Captured<'a, F, How> {
        captured(pick(self.0), site.name)
    }
}

/// The part of such a chain that is in the shader already.
pub struct Subject<T>(Node<T>);

impl<T> Subject<T> {
    #[track_caller]
    pub fn field<L, F, O>(self, pick: fn(&T::View) -> &F, site: Site<L>) -> Subject<O>
    where
        T: Members<L>,
        F: Member<T, T::Kind, O>,
    {
        Subject(super::member(self.0, pick, site))
    }

    pub fn subject(self) -> Self {
        self
    }

    pub fn subject_mut(self) -> Self {
        self
    }

    pub fn finish(self) -> Node<T> {
        self.0
    }

    pub fn finish_mut(self) -> Node<T> {
        self.0
    }
}

impl<A: Is<T>, T> ToNode<T> for Subject<A> {
    fn to_node(&self) -> Node<T> {
        self.0.retype()
    }
}

/// Whether another turn of a `host!` loop is of any use.
#[track_caller]
pub fn is_recording() -> bool {
    step(|_| Ok(())).is_some()
}
