//! `From`, `Into` and `Default`, as an `impl` in `shader!` gives them to shaders.

use std::marker::PhantomData;

use glam::*;

use crate::lang::recorder::record;
use crate::lang::{AsConstant, Cast, In, Node, Value, announced, assemble, cast, defaulted, returned};

#[diagnostic::on_unimplemented(
    message = "a shader cannot convert `{A}` to `{Self}`",
    label = "no such conversion",
    note = "write `impl From<{A}> for {Self}` inside `shader!`; for numbers and vectors, write `as`"
)]
pub trait FromInShader<A>: Sized {
    fn from_in_shader(value: In<A>) -> Node<Self>;
}

#[diagnostic::on_unimplemented(
    message = "a shader cannot convert `{Self}` to `{B}`",
    label = "no such conversion",
    note = "write `impl From<{Self}> for {B}` inside `shader!`; for numbers and vectors, write `as`"
)]
pub trait IntoInShader<B>: Sized {
    fn into_in_shader(value: In<Self>) -> Node<B>;
}

pub trait DefaultInShader: Sized {
    fn default_in_shader() -> Node<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: Value> FromInShader<T> for T {
    fn from_in_shader(value: In<T>) -> Node<T> {
        value.node()
    }
}

#[diagnostic::do_not_recommend]
impl<A, B: FromInShader<A>> IntoInShader<B> for A {
    #[track_caller]
    fn into_in_shader(value: In<A>) -> Node<B> {
        B::from_in_shader(value)
    }
}

impl<T> Node<T> {
    /// `.into()`. Under that name, Rust's own would be found first on a struct.
    #[doc(hidden)]
    #[track_caller]
    pub fn into_in_shader<B>(self) -> Node<B>
    where
        T: IntoInShader<B>,
    {
        returned(T::into_in_shader(&self))
    }
}

/// `Default::default()`, of whatever type is expected.
#[track_caller]
pub fn expected_default<T: Value + Default>() -> Node<T> {
    defaulted::<T, AsConstant>(announced(&T::default)())
}

/// `T::from(value)` for a scalar, a vector or a matrix. Its inherent `converted` is a cast, and that of
/// [`OtherConversion`] is an `impl From`.
pub struct Conversion<A, T>(Node<A>, PhantomData<T>);

#[inline]
pub fn conversion<T, A>(value: Node<A>) -> Conversion<A, T> {
    Conversion(value, PhantomData)
}

impl<A: Cast<T>, T> Conversion<A, T> {
    #[track_caller]
    pub fn converted(self) -> Node<T> {
        cast(self.0)
    }
}

pub trait OtherConversion<A, T> {
    #[track_caller]
    fn converted(self) -> Node<T>
    where
        T: FromInShader<A>;
}

impl<A, T> OtherConversion<A, T> for Conversion<A, T> {
    fn converted(self) -> Node<T>
    where
        T: FromInShader<A>,
    {
        returned(T::from_in_shader(&self.0))
    }
}

/// Those of std and glam that make one type of the `$count` parts of another.
macro_rules! from_parts {
    ($($from:ty => $to:ty, $count:literal;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl FromInShader<$from> for $to {
            #[track_caller]
            fn from_in_shader(value: In<$from>) -> Node<Self> {
                let whole = value.node().handle;
                let mut parts = [whole; $count];
                for (position, part) in (0..).zip(&mut parts) {
                    let take = record::<()>(|recorder| recorder.value(whole).map(|whole| recorder.part(whole, position)));
                    *part = take.handle;
                }
                assemble(Self::TYPE, &parts).retype()
            }
        }
    )*};
}

macro_rules! vectors {
    (@masks $($from:ty => $to:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl FromInShader<$from> for $to {
            #[track_caller]
            fn from_in_shader(value: In<$from>) -> Node<Self> {
                cast(value.node())
            }
        }
    )*};
    ($($s:ty: $two:ty, $three:ty, $four:ty;)*) => {$(
        from_parts! {
            [$s; 2] => $two, 2; ($s, $s) => $two, 2; $two => [$s; 2], 2; $two => ($s, $s), 2;
            [$s; 3] => $three, 3; ($s, $s, $s) => $three, 3; $three => [$s; 3], 3; $three => ($s, $s, $s), 3;
            [$s; 4] => $four, 4; ($s, $s, $s, $s) => $four, 4; $four => [$s; 4], 4; $four => ($s, $s, $s, $s), 4;
            ($two, $s) => $three, 2; ($three, $s) => $four, 2; ($s, $three) => $four, 2;
            ($two, $two) => $four, 2; ($two, $s, $s) => $four, 3;
        }
        vectors!(@masks bool => $s, BVec2 => $two, BVec3 => $three, BVec4 => $four);
    )*};
}

vectors! {
    f32: Vec2, Vec3, Vec4;
    i32: IVec2, IVec3, IVec4;
    u32: UVec2, UVec3, UVec4;
}
