//! What a shader sees of each kind of Rust value.

use std::marker::PhantomData;
use std::ops::Deref;

use crate::graph::{Location, Resource, Type, Words};
use crate::lang::call::borrow_from_rust;
use crate::lang::recorder::{Recorder, ResourceView, record_at, step, step_at};
use crate::lang::{Attribute, Buffer, Handle, Node, Passable, StageInput, Uniform, Value, Varying};
use crate::lang::{UniformBuffer, Workgroup, words_of};

/// Turns a Rust value into what a shader sees of it. `How` keeps the blanket impls apart.
#[diagnostic::on_unimplemented(
    message = "a shader cannot use a Rust value of type `{Self}`",
    label = "not a shader value, a uniform, a buffer or a texture",
    note = "shader values are `f32`, `i32`, `u32`, `bool`, their vectors, matrices, `Quat`, structs and enums declared in `shader!` or under `#[shader_item]`, and arrays, tuples, `Option`s and `Result`s of those",
    note = "a vector or a matrix must be of the version of glam that `tsl_runtime::glam` is; convert one of another, as in `Vec3::from(v.to_array())`",
    note = "to compute one in Rust while the shader is recorded, write `host!(..)` around the whole expression"
)]
pub trait Capture<How> {
    type Output;

    fn capture(&self, name: &'static str, at: Location) -> Node<Self::Output>;
}

pub struct AsConstant;
pub struct AsResource;
pub struct AsInput;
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
    fn capture(&self, name: &'static str, at: Location) -> Node<T> {
        Node::new(constant_at(at, name, T::TYPE, words_of(self)))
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
        borrow_from_rust();
        (**self).capture(name, at)
    }
}

#[diagnostic::do_not_recommend]
impl<P: Deref<Target: Writable<How>>, How> Writable<Through<How>> for P {}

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

handles_of_one_value!(Uniform UniformBuffer Workgroup Varying Attribute);

#[diagnostic::do_not_recommend]
impl<T: Value> Capture<AsResource> for Buffer<T> {
    type Output = Self;

    fn capture(&self, name: &'static str, at: Location) -> Node<Self> {
        refer_to(ResourceView::of(&self.resource), name, at)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Value> Passable for Buffer<T> {
    fn as_resource(&self, at: Location) -> Handle {
        Capture::<AsResource>::capture(self, "argument", at).handle
    }
}

#[diagnostic::do_not_recommend]
impl<T> Writable<AsResource> for Buffer<T> {}
#[diagnostic::do_not_recommend]
impl<T> Writable<AsResource> for Workgroup<T> {}
#[diagnostic::do_not_recommend]
impl<T> Writable<AsResource> for Varying<T> {}

pub(in crate::lang) fn read(resource: &Resource, name: &'static str, at: Location) -> Handle {
    record_at(at, &mut |recorder| {
        let id = recorder.resource(resource, name);
        Ok(recorder.read(id))
    })
}

/// A node that stands for a texture or buffer itself.
pub(crate) fn refer_to<T>(view: ResourceView, name: &'static str, at: Location) -> Node<T> {
    Node::new(step_at(at, |recorder| Ok(recorder.add_resource(view, name))).unwrap_or(Handle::Poison))
}

/// It keeps its `name` if that is spelled as a `const` is.
pub(in crate::lang) fn constant_at(at: Location, name: &'static str, ty: Type, mut words: Words) -> Handle {
    let is_const = name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    record_at(at, &mut |recorder: &mut Recorder| {
        let words = std::mem::take(&mut words);
        Ok(if is_const { recorder.named_constant(name, ty, words) } else { recorder.constant(ty, words) })
    })
}

#[track_caller]
#[inline]
pub fn constant<T: Value>(value: T) -> Node<T> {
    let at = Location::caller();
    Node::new(literal_at(at, at, T::TYPE, words_of(&value)))
}

/// A constant that is `written` in the source, and blamed on `at`.
#[cfg_attr(not(feature = "live"), expect(unused_variables))]
pub(super) fn literal_at(written: Location, at: Location, ty: Type, words: Words) -> Handle {
    #[cfg(feature = "live")]
    if let Some(uniform) = crate::lang::trace::number(written, at, ty, &words) {
        return uniform;
    }
    constant_at(at, "", ty, words)
}

/// Every capture of the user's comes through here.
#[inline(always)]
pub(super) fn capture_at<S: Capture<How> + ?Sized, How>(
    source: &S,
    name: &'static str,
    at: Location,
) -> Node<S::Output> {
    let node = source.capture(name, at);
    #[cfg(feature = "live")]
    crate::lang::trace::note_capture(at, name, std::any::type_name::<S::Output>(), node.handle);
    node
}

#[track_caller]
#[inline]
pub fn capture<S: Capture<How> + ?Sized, How>(source: &S, name: &'static str) -> Node<S::Output> {
    capture_at(source, name, Location::caller())
}

/// As [`capture`], for the left side of an assignment.
#[track_caller]
#[inline]
pub fn capture_mut<S: Capture<How> + Writable<How>, How>(source: &S, name: &'static str) -> Node<S::Output> {
    capture(source, name)
}

/// Whether another turn of a `host!` loop is of any use.
#[track_caller]
pub fn is_recording() -> bool {
    step(|_| Ok(())).is_some()
}
