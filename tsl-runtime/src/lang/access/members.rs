//! Fields and swizzles.
//!
//! `v.tag` is a field or a swizzle according to the type of `v`. The expansion reads the name in a
//! closure that never runs: on a struct from the struct itself, so that rustc checks names and
//! privacy, and on a vector from a struct of the expansion's, whose field types are [`Mask`]s.

use std::marker::PhantomData;

use glam::*;

use crate::graph::Type;
use crate::lang::recorder::{mistake, record, step};
use crate::lang::*;

/// One `.name` in the source. `L` is the expansion's struct of masks, and `Use` is [`Inspected`] or [`Changed`].
pub struct Site<L, Use = Inspected> {
    pub(in crate::lang) name: &'static str,
    /// What it reads from a vector, from 0 for x to 3 for w.
    components: &'static [u8],
    masks: PhantomData<(L, Use)>,
}

pub struct Inspected;
pub struct Changed;

#[inline]
pub const fn site<L, Use>(name: &'static str, components: &'static [u8]) -> Site<L, Use> {
    Site { name, components, masks: PhantomData }
}

#[diagnostic::on_unimplemented(message = "`{Self}` has no fields or components", label = "has none")]
pub trait Members<L> {
    type View;
    type Kind;
    /// Whether it is nothing but its one field in the graph.
    const IS_TRANSPARENT: bool = false;
    /// How many fields of `PhantomData` it has, which the graph lacks.
    const MARKERS: usize = 0;
}

pub struct Fields;
pub struct Swizzles;

#[diagnostic::do_not_recommend]
impl<V: Shape, L> Members<L> for V {
    type View = L;
    type Kind = Swizzles;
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

/// The type of a field in the view of a `T`, which gives an `O` there.
#[diagnostic::on_unimplemented(
    message = "a shader cannot use this part of a `{T}`",
    label = "not a field that holds a shader value, or a component that can be used so",
    note = "a `Normal` keeps its length, so assign to the components of its `.to_direction()`, and `.normalize()` that"
)]
pub trait Member<T, Kind, O, Use = Inspected> {
    const IS_SWIZZLE: bool;
}

// With the impls one trait further down, rustc does not list them under each mistake.
impl<F: Pick<T, Kind, O, Use>, T, Kind, O, Use> Member<T, Kind, O, Use> for F {
    const IS_SWIZZLE: bool = F::IS_MASK;
}

pub trait Pick<T, Kind, O, Use> {
    const IS_MASK: bool = true;
}

impl<F: Value, T, Use> Pick<T, Fields, F, Use> for F {
    const IS_MASK: bool = false;
}

/// `node.name`.
#[track_caller]
#[inline]
pub fn member<T, L, F, O, Use>(node: Node<T>, _: fn(&T::View) -> &F, site: Site<L, Use>) -> Node<O>
where
    T: Members<L>,
    F: Member<T, T::Kind, O, Use>,
{
    match (F::IS_SWIZZLE, T::IS_TRANSPARENT) {
        (true, _) => swizzle(node, site.components),
        (false, true) => node.retype(),
        (false, false) => field(node.handle, site.name).retype(),
    }
}

#[track_caller]
fn field(base: Handle, name: &str) -> Node<()> {
    if let Handle::Group { .. } = base {
        return Node::new(step(|recorder| group_field(recorder, base, name)).unwrap_or(Handle::Poison));
    }
    record(|recorder| {
        let base = recorder.value(base)?;
        let ty = recorder.ty(base);
        let position = field_position(ty, name)
            .ok_or_else(|| mistake(format!("`{ty}` has no field `{name}` in a shader")))?;
        Ok(recorder.part(base, position as u32))
    })
}

pub(in crate::lang) fn field_position(ty: Type, name: &str) -> Option<usize> {
    match ty {
        Type::Struct(ty) => ty.fields.iter().position(|field| field.name == name),
        Type::Vector(..) => ["x", "y", "z", "w"].iter().position(|component| *component == name),
        _ => ["x_axis", "y_axis", "z_axis", "w_axis"].iter().position(|axis| *axis == name),
    }
}

impl<T> Node<T> {
    /// The part at `position` of a tuple.
    #[track_caller]
    pub(in crate::lang) fn part<P>(self, position: u32) -> Node<P> {
        record(|recorder| recorder.value(self.handle).map(|whole| recorder.part(whole, position)))
    }
}
