//! What a draw or a dispatch can put in place of a handle's contents.

use super::binder::Binder;
use crate::lang::texture::{StorageTexture, Texture};
use crate::lang::{Buffer, Uniform, UniformBuffer, Value};

/// A handle whose contents a [`Draw`](super::Draw) or a [`Dispatch`](super::Dispatch) can replace
/// with a `V`, for itself alone.
///
/// | Handle | `V` |
/// |---|---|
/// | [`Uniform<T>`] | `T` |
/// | [`Buffer<T>`] | `&Buffer<T>` |
/// | [`UniformBuffer<T>`] | `&UniformBuffer<T>` |
/// | [`Texture<S, T>`], [`StorageTexture<S, T>`] | `&Texture<S, T>` |
///
/// ```no_run
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::{RenderRecorder, wgpu};
/// # fn record(recorder: &mut RenderRecorder, pipeline: RenderPipeline) -> tsl_runtime::Result<()> {
/// # let (tint, picture, photo): (Uniform<Vec3>, Texture2d, Texture2d) = todo!();
/// recorder.pipeline(&pipeline).with(&tint, Vec3::X).with(&picture, &photo).draw(0..3, 0..1)?;
/// # Ok::<(), tsl_runtime::Error>(()) }
/// ```
#[diagnostic::on_unimplemented(
    message = "a draw cannot override a `{Self}` with this value",
    label = "not a handle that takes the value",
    note = "a `Uniform<T>` takes a `T`, and a buffer or a texture takes a reference to another of its kind"
)]
pub trait Override<V>: Apply<V> {}

pub trait Apply<V> {
    fn apply(&self, value: V, binder: &mut Binder);
}

#[diagnostic::do_not_recommend]
impl<T: Value> Override<T> for Uniform<T> {}

impl<T: Value> Apply<T> for Uniform<T> {
    #[inline]
    fn apply(&self, value: T, binder: &mut Binder) {
        binder.override_uniform(&self.resource, &value);
    }
}

macro_rules! substitutes {
    ($(<$($generic:ident),*> $handle:ty => $substitute:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generic),*> Override<&$substitute> for $handle {}

        impl<$($generic),*> Apply<&$substitute> for $handle {
            fn apply(&self, substitute: &$substitute, binder: &mut Binder) {
                binder.substitute(&self.resource, &substitute.resource);
            }
        }
    )*};
}

substitutes! {
    <T> Buffer<T> => Buffer<T>;
    <T> UniformBuffer<T> => UniformBuffer<T>;
    <S, T> Texture<S, T> => Texture<S, T>;
    <S, T> StorageTexture<S, T> => Texture<S, T>;
}
