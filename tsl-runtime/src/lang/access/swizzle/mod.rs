//! Reading, flipping and setting the components of a vector.

pub mod letters;
mod wrapped;

use std::marker::PhantomData;

use letters::{A, B, First, G, W, Y, Z};
use smallvec::SmallVec;
pub use wrapped::*;

use crate::graph::Op;
use crate::lang::recorder::record;
use crate::lang::{Element, Float, Handle, In, Node, Pick, Shape, Swizzles};

/// `N` components, of which `Last` lies furthest along the vector.
pub struct Mask<const N: usize, Last>(PhantomData<Last>);

/// Components to flip, of which `Last` lies furthest along the vector.
pub struct Flip<Last>(PhantomData<Last>);

/// A name that is no mask. `Why` is within no vector, and its bound says why.
pub struct Invalid<Why>(PhantomData<Why>);

/// The masks that need no struct of the expansion's. An editor lists them after a `.`, and through
/// `Deref` the methods too.
pub struct Common {
    pub x: Mask<1, First>,
    pub y: Mask<1, Y>,
    pub z: Mask<1, Z>,
    pub w: Mask<1, W>,
    pub r: Mask<1, First>,
    pub g: Mask<1, G>,
    pub b: Mask<1, B>,
    pub a: Mask<1, A>,
    pub xy: Mask<2, Y>,
    pub xyz: Mask<3, Z>,
    pub rgb: Mask<3, B>,
}

impl std::ops::Deref for Common {
    type Target = Node<glam::Vec4>;

    fn deref(&self) -> &Self::Target {
        const { &Node::new(Handle::Poison) }
    }
}

/// What follows a `.` that the user has not finished. It passes the macro's error on.
pub trait Unfinished {
    #[doc(hidden)]
    fn __unfinished<Error>(&self, error: Error) -> Error {
        error
    }
}

impl<T> Unfinished for T {}

/// A component that a `V` has.
pub trait Within<V> {}

impl<V: Shape, Last: Within<V>, Use> Pick<V, Swizzles, V::Scalar, Use> for Mask<1, Last> {}
impl<V: Shape, Last: Within<V>, Use> Pick<V, Swizzles, <V::Scalar as Element>::Vec2, Use> for Mask<2, Last> {}
impl<V: Shape, Last: Within<V>, Use> Pick<V, Swizzles, <V::Scalar as Element>::Vec3, Use> for Mask<3, Last> {}
impl<V: Shape, Last: Within<V>, Use> Pick<V, Swizzles, <V::Scalar as Element>::Vec4, Use> for Mask<4, Last> {}
impl<V: Flippable, Last: Within<V>, Use> Pick<V, Swizzles, V, Use> for Flip<Last> {}
// It gives any type, and so causes no second error.
impl<V, Kind, Why: Within<V>, O, Use> Pick<V, Kind, O, Use> for Invalid<Why> {}

#[diagnostic::on_unimplemented(
    message = "a flip is `1 - c`, and needs floats, not `{Self}`",
    label = "only `f32`, `Vec2`, `Vec3` and `Vec4` can be flipped"
)]
pub trait Flippable {}

#[diagnostic::do_not_recommend]
impl<V: Float> Flippable for V {}

/// A name too long to be meant as a swizzle.
pub struct Word;

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no field of this name",
    label = "unknown field",
    note = "scalars and vectors have only components, spelled with `xyzw`, `rgba` or `stpq`; a method needs `()`"
)]
pub trait HasNamedFields {}

impl<V: HasNamedFields> Within<V> for Word {}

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
        // Neighbours that come in order stay one vector, as in `vec4f(rgb, color.w)`.
        let is_run = pairs.iter().all(|&(target, source)| target + pairs[0].1 == pairs[0].0 + source)
            && pairs.len() == usize::from(recorder.ty(value).width());
        let parts: SmallVec<[_; 4]> = (0..ty.width())
            .filter_map(|component| match pairs.iter().find(|(target, _)| *target == component) {
                Some(&(_, source)) if is_run => (source == 0).then_some(value),
                Some(&(_, source)) => Some(recorder.part(value, source.into())),
                None => Some(recorder.part(base, component.into())),
            })
            .collect();
        Ok(recorder.construct(ty, &parts))
    })
}
