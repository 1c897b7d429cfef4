//! Fields, swizzles, indices and methods.
//!
//! `v.tag` is a field or a swizzle according to the type of `v`. The expansion reads the name in a
//! closure that never runs: on a struct from the struct itself, so that rustc checks names and
//! privacy, and on a vector from a struct of the expansion's, whose field types are [`Mask`]s.

use std::marker::PhantomData;

use glam::*;
use smallvec::SmallVec;

use super::recorder::{mistake, record};
use super::*;
use crate::graph::{Expr, Op, Place, Step, Type};

/// One `.name` in the source. `L` is the expansion's struct of masks.
pub struct Site<L> {
    pub(super) name: &'static str,
    /// What it reads from a vector, from 0 for x to 3 for w.
    components: &'static [u8],
    masks: PhantomData<L>,
}

#[inline]
pub const fn site<L>(name: &'static str, components: &'static [u8]) -> Site<L> {
    Site { name, components, masks: PhantomData }
}

#[diagnostic::on_unimplemented(message = "`{Self}` has no fields or components", label = "has none")]
pub trait Members<L> {
    type View;
    type Kind;
    /// Whether it is nothing but its one field in the graph.
    const IS_TRANSPARENT: bool = false;
}

pub struct Fields;
pub struct Components;

#[diagnostic::do_not_recommend]
impl<V: Shape, L> Members<L> for V {
    type View = L;
    type Kind = Components;
}

macro_rules! members {
    ($([$($name:ident)*] $ty:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<Masks, $($name),*> Members<Masks> for $ty {
            type View = Self;
            type Kind = Fields;
        }
    )*};
    ($($name:ident $position:tt)*) => { members!([$($name)*] ($($name,)*);); };
}

members!([] Mat2; [] Mat3; [] Mat4; [] Mat2x3; [] Mat2x4; [] Mat3x2; [] Mat3x4; [] Mat4x2; [] Mat4x3;);
for_each_tuple!(members);

/// What a field of this type gives on a `T`.
pub trait Pick<T, Kind> {
    type Output;
    const IS_SWIZZLE: bool = true;
}

impl<F: Value, T> Pick<T, Fields> for F {
    type Output = F;
    const IS_SWIZZLE: bool = false;
}

/// `N` components, of which `Last` lies furthest along the vector.
pub struct Mask<const N: usize, Last>(PhantomData<Last>);

/// Components to flip, of which `Last` lies furthest along the vector.
pub struct Flip<Last>(PhantomData<Last>);

/// A name too long to be meant as a swizzle.
pub struct NoComponent;

macro_rules! masks {
    ($($count:literal $output:ty;)*) => {$(
        impl<V: Shape, Last: Within<V>> Pick<V, Components> for Mask<$count, Last> {
            type Output = $output;
        }
    )*};
}

masks! {
    1 V::Scalar;
    2 <V::Scalar as Element>::Vec2;
    3 <V::Scalar as Element>::Vec3;
    4 <V::Scalar as Element>::Vec4;
}

#[diagnostic::on_unimplemented(
    message = "a flip is `1 - c`, and needs floats, not `{Self}`",
    label = "only `f32`, `Vec2`, `Vec3` and `Vec4` can be flipped"
)]
pub trait Flippable {}

#[diagnostic::do_not_recommend]
impl<V: Float> Flippable for V {}

impl<V: Flippable, Last: Within<V>> Pick<V, Components> for Flip<Last> {
    type Output = V;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no field of this name",
    label = "unknown field",
    note = "scalars and vectors have only components, spelled with `xyzw`, `rgba` or `stpq`; a method needs `()`"
)]
pub trait HasNamedFields {}

impl<V: HasNamedFields> Pick<V, Components> for NoComponent {
    type Output = V;
}

/// A component that a `V` has.
pub trait Within<V> {}

/// Each letter as a type, and a trait whose message spells the letter as the user did.
pub mod letters {
    use glam::*;

    use super::Within;

    macro_rules! letters {
        ($($types:tt: $($letter:ident $has:ident $message:literal),*;)*) => {$($(
            pub struct $letter;

            #[diagnostic::on_unimplemented(message = $message, label = "no such component")]
            pub trait $has {}

            impl<V: $has> Within<V> for $letter {}

            letters!(@has $has $types);
        )*)*};
        (@has $has:ident [$($ty:ident)*]) => {$(
            #[diagnostic::do_not_recommend]
            impl $has for $ty {}
        )*};
    }

    pub struct First;

    impl<V> Within<V> for First {}

    letters! {
        [Vec2 IVec2 UVec2 BVec2 Vec3 IVec3 UVec3 BVec3 Vec4 IVec4 UVec4 BVec4]:
            Y HasY "`{Self}` has no component `y`",
            G HasG "`{Self}` has no component `g`",
            T HasT "`{Self}` has no component `t`";
        [Vec3 IVec3 UVec3 BVec3 Vec4 IVec4 UVec4 BVec4]:
            Z HasZ "`{Self}` has no component `z`",
            B HasB "`{Self}` has no component `b`",
            P HasP "`{Self}` has no component `p`";
        [Vec4 IVec4 UVec4 BVec4]:
            W HasW "`{Self}` has no component `w`",
            A HasA "`{Self}` has no component `a`",
            Q HasQ "`{Self}` has no component `q`";
    }
}

/// `node.name`.
#[track_caller]
#[inline]
pub fn member<T: Members<L>, L, F: Pick<T, T::Kind>>(
    node: Node<T>,
    site: Site<L>,
    _: fn(&T::View) -> &F,
) -> Node<F::Output> {
    match (F::IS_SWIZZLE, T::IS_TRANSPARENT) {
        (true, _) => swizzle(node, site.components),
        (false, true) => node.retype(),
        (false, false) => field(node.handle, site.name).retype(),
    }
}

#[track_caller]
fn field(base: Handle, name: &str) -> Node<()> {
    record(|recorder| {
        let base = recorder.value(base)?;
        let ty = recorder.ty(base);
        let position = match ty {
            Type::Struct(ty) => ty.fields.iter().position(|field| field.name == name),
            _ => ["x_axis", "y_axis", "z_axis", "w_axis"].iter().position(|axis| *axis == name),
        };
        let position =
            position.ok_or_else(|| mistake(format!("`{ty}` has no field `{name}` in a shader")))?;
        Ok(recorder.part(base, position as u32))
    })
}

#[track_caller]
#[inline]
pub fn swizzle<T, U>(node: Node<T>, components: &[u8]) -> Node<U> {
    swizzle_handle(node.handle, components).retype()
}

#[track_caller]
fn swizzle_handle(base: Handle, components: &[u8]) -> Node<()> {
    record(|recorder| recorder.value(base).map(|base| recorder.swizzle(base, components)))
}

/// `1 - c` for each of these sorted components.
#[track_caller]
#[inline]
pub fn flip<T, U>(node: Node<T>, components: &[u8]) -> Node<U> {
    flip_handle(node.handle, components).retype()
}

#[track_caller]
fn flip_handle(base: Handle, components: &[u8]) -> Node<()> {
    record(|recorder| {
        let (base, one) = (recorder.value(base)?, recorder.float(1.0));
        let ty = recorder.ty(base);
        if components.len() == usize::from(ty.width()) {
            return Ok(recorder.op(Op::Sub, &[one, base]));
        }
        let parts: SmallVec<[_; 4]> = (0..ty.width())
            .map(|component| {
                let part = recorder.part(base, component.into());
                if components.contains(&component) { recorder.op(Op::Sub, &[one, part]) } else { part }
            })
            .collect();
        Ok(recorder.construct(ty, &parts))
    })
}

/// A copy in which each listed component, in sorted order, is the paired one of `value`.
#[track_caller]
#[inline]
pub fn set<T, W>(node: Node<T>, pairs: &[(u8, u8)], value: In<W>) -> Node<T> {
    set_handle(node.handle, pairs, value.node().handle).retype()
}

#[track_caller]
fn set_handle(base: Handle, pairs: &[(u8, u8)], value: Handle) -> Node<()> {
    record(|recorder| {
        let (base, value) = (recorder.value(base)?, recorder.value(value)?);
        let ty = recorder.ty(base);
        let parts: SmallVec<[_; 4]> = (0..ty.width())
            .map(|component| match pairs.iter().find(|(target, _)| *target == component) {
                Some(&(_, source)) => recorder.part(value, source.into()),
                None => recorder.part(base, component.into()),
            })
            .collect();
        Ok(recorder.construct(ty, &parts))
    })
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be indexed",
    label = "not an array, a buffer, a vector or a matrix"
)]
pub trait Indexable {
    type Output;
}

macro_rules! indexable {
    ($([$($generics:tt)*] $($ty:ty),* => $output:ty;)*) => {$(indexable!(@each [$($generics)*] $output; $($ty),*);)*};
    (@each $generics:tt $output:ty; $($ty:ty),*) => {$(indexable!(@one $generics $output; $ty);)*};
    (@one [$($generics:tt)*] $output:ty; $ty:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Indexable for $ty {
            type Output = $output;
        }
    };
}

indexable! {
    [T, const N: usize] [T; N] => T;
    [T] Buffer<T> => T;
    [] Vec2, Vec3, Vec4 => f32;
    [] IVec2, IVec3, IVec4 => i32;
    [] UVec2, UVec3, UVec4 => u32;
    [] BVec2, BVec3, BVec4 => bool;
    [] Mat2, Mat3x2, Mat4x2 => Vec2;
    [] Mat2x3, Mat3, Mat4x3 => Vec3;
    [] Mat2x4, Mat3x4, Mat4 => Vec4;
}

/// `node[position]`. As in Rust, a literal position must be in range.
#[track_caller]
#[inline]
pub fn index<T: Indexable>(node: Node<T>, position: Node<impl Counter>, is_literal: bool) -> Node<T::Output> {
    index_handle(node.handle, position.handle, is_literal).retype()
}

#[track_caller]
fn index_handle(base: Handle, position: Handle, is_literal: bool) -> Node<()> {
    record(|recorder| {
        let position = recorder.value(position)?;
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
    #[expect(clippy::len_without_is_empty, reason = "an array in a shader is never empty")]
    pub fn len(self) -> Node<u32> {
        constant(N as u32)
    }
}

impl<T> Node<Buffer<T>> {
    /// The number of elements.
    #[track_caller]
    #[expect(clippy::len_without_is_empty, reason = "an empty buffer cannot be bound")]
    #[doc(alias = "arrayLength")]
    pub fn len(self) -> Node<u32> {
        record(|recorder| {
            let buffer = recorder.resource_id(self.handle)?;
            Ok(recorder.frame.builder.value(Expr::BufferLength(buffer), Type::U32))
        })
    }
}

/// A struct declared in `shader!`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a struct declared in `shader!`",
    label = "a shader cannot build this",
    note = "build vectors and matrices with `vec3(..)` or `mat3(..)`, and Rust values with `host!(..)`"
)]
pub trait Record: Value + Members<()> {
    /// What its methods are called on. `Access` is [`Mutable`] or [`Immutable`].
    type Methods<Access>;

    fn methods<Access>(node: Node<Self>) -> Self::Methods<Access>;
}

pub struct Mutable;
pub struct Immutable;

#[diagnostic::on_unimplemented(
    message = "this method takes `&mut self`, and what it is called on is not `mut`",
    label = "needs a receiver that can be changed",
    note = "declare the receiver with `let mut`"
)]
pub trait IsMutable {}

#[diagnostic::do_not_recommend]
impl IsMutable for Mutable {}

/// What stands before `.method(..)`. Its inherent `methods` gives those of a struct, and that of
/// [`BuiltinMethods`] gives the node itself.
pub struct Receiver<T, Access>(pub Node<T>, pub Access);

impl<T: Record, Access> Receiver<T, Access> {
    #[inline]
    pub fn methods(self) -> T::Methods<Access> {
        T::methods(self.0)
    }
}

pub trait BuiltinMethods<T> {
    fn methods(self) -> Node<T>;
}

impl<T, Access> BuiltinMethods<T> for Receiver<T, Access> {
    #[inline]
    fn methods(self) -> Node<T> {
        self.0
    }
}
