//! `a[i]`.

use glam::*;

use crate::graph::{Expr, Place, Step, Type};
use crate::lang::features::{F16Vec2, F16Vec3, F16Vec4, f16};
use crate::lang::recorder::{mistake, record};
use crate::lang::*;

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be indexed",
    label = "not an array, a slice, a buffer, a vector or a matrix",
    note = "an `impl Index` inside `shader!` can read an element of a struct; to change one, write a method"
)]
pub trait Indexable<O>: Sized {
    /// As in Rust, a literal position must be in range.
    #[track_caller]
    #[inline]
    fn index(node: Node<Self>, position: Node<impl Counter>, is_literal: bool) -> Node<O> {
        index_handle(node.handle, position.handle, is_literal).retype()
    }
}

/// An `impl Index<I>` in `shader!`.
pub trait IndexInShader<I>: Sized {
    type Output;

    fn index_in_shader(this: In<Self>, position: In<I>) -> Node<Self::Output>;
}

/// `base[position]`. Its inherent `element` is that of an `impl Index`, and that of [`BuiltinIndexing`] is WGSL's.
pub struct Indexing<T, I>(pub Node<T>, pub Node<I>);

impl<T: IndexInShader<I>, I> Indexing<T, I> {
    #[track_caller]
    pub fn element(self, _is_literal: bool) -> Node<T::Output> {
        returned(T::index_in_shader(&self.0, &self.1))
    }
}

pub trait BuiltinIndexing<T, I> {
    #[track_caller]
    fn element<O>(self, is_literal: bool) -> Node<O>
    where
        T: Indexable<O>,
        I: Counter;
}

impl<T, I> BuiltinIndexing<T, I> for Indexing<T, I> {
    #[inline]
    fn element<O>(self, is_literal: bool) -> Node<O>
    where
        T: Indexable<O>,
        I: Counter,
    {
        T::index(self.0, self.1, is_literal)
    }
}

#[diagnostic::do_not_recommend]
impl<T, const N: usize> Indexable<T> for [T; N] {}

#[diagnostic::do_not_recommend]
impl<T> Indexable<T> for Buffer<T> {}

macro_rules! indexable {
    ($($($ty:ident)* => $output:ident;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl Indexable<$output> for $ty {}
    )*)*};
}

indexable! {
    Vec2 Vec3 Vec4 => f32;
    IVec2 IVec3 IVec4 => i32;
    UVec2 UVec3 UVec4 => u32;
    BVec2 BVec3 BVec4 => bool;
    F16Vec2 F16Vec3 F16Vec4 => f16;
    I64Vec2 I64Vec3 I64Vec4 => i64;
    U64Vec2 U64Vec3 U64Vec4 => u64;
    Mat2 Mat3x2 Mat4x2 => Vec2;
    Mat2x3 Mat3 Mat4x3 => Vec3;
    Mat2x4 Mat3x4 Mat4 => Vec4;
}

#[track_caller]
fn index_handle(base: Handle, position: Handle, is_literal: bool) -> Node<()> {
    record(|recorder| {
        let position = recorder.value(position)?;
        // Other calls of a function may give it a longer slice.
        let (extent, is_literal) =
            (Stretch::of(recorder, base)?, is_literal && !matches!(base, Handle::Group { .. }));
        let (base, position) = (extent.whole, extent.locate(recorder, position));
        if let Handle::Resource { .. } = base {
            let buffer = Place::from(recorder.resource_id(base)?);
            return Ok(recorder.load(buffer.then(Step::Index(position))));
        }
        let base = recorder.value(base)?;
        let ty = recorder.ty(base);
        match recorder.as_constant(position) {
            Some(&[literal]) if is_literal && literal >= ty.parts() => {
                Err(mistake(format!("index {} is out of range for `{ty}`", literal.cast_signed())))
            }
            _ => Ok(recorder.index(base, position)),
        }
    })
}

impl<T, const N: usize> Node<[T; N]> {
    /// The number of elements.
    #[track_caller]
    pub fn len(self) -> Node<u32> {
        constant(N as u32)
    }
}

impl<T> Node<Buffer<T>> {
    /// The number of elements.
    #[track_caller]
    #[doc(alias = "arrayLength")]
    pub fn len(self) -> Node<u32> {
        record(|recorder| {
            let buffer = recorder.resource_id(self.handle)?;
            Ok(recorder.frame.builder.value(Expr::BufferLength(buffer), Type::U32))
        })
    }
}
