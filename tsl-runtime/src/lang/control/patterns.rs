//! Testing a value against a pattern, and taking it apart.
//!
//! The macro cannot tell a struct's name from a variant's, nor one variant from another behind a `use`. So
//! it hands over the pattern as a Rust closure, and that is tried on a blank value of each variant.

use super::If;
use crate::graph::{Op, Scalar, Type};
use crate::lang::recorder::{apply, mistake, record, step};
use crate::lang::*;

/// Where a part is in a struct, a variant or a tuple.
#[derive(Clone, Copy)]
pub enum FieldAt {
    Name(&'static str),
    /// It comes after a `..`, and this many come after it.
    FromEnd(usize),
}

/// Has rustc check patterns against the Rust type of `node`. `check` never runs.
#[inline]
pub fn check_patterns<T>(_: Node<T>, _check: fn(T)) {}

/// The variant that `matches`, if `T` is an enum.
fn matching<T: Value + Members<()>>(matches: impl Fn(T) -> bool) -> Option<&'static EnumVariant> {
    let variants = if T::IS_TRANSPARENT { &[] } else { T::ENUMS.variants() };
    variants.iter().find(|variant| matches(T::read(&mut &[variant.tag][..])))
}

/// Whether `node` is the struct or the variant that `matches`.
#[track_caller]
pub fn has_path<T: Value + Members<()>>(node: Node<T>, matches: fn(T) -> bool) -> Node<bool> {
    has_variant(node.handle, matching(matches))
}

#[track_caller]
fn has_variant(whole: Handle, variant: Option<&EnumVariant>) -> Node<bool> {
    record(|recorder| match variant {
        Some(variant) => recorder.value(whole).map(|whole| variant.test(recorder, whole)),
        None => Ok(recorder.scalar(Scalar::Bool, 1)),
    })
}

/// The part of `node` that `pick` gives.
#[track_caller]
pub fn picked<T: Value + Members<(), Kind: Holds<F, InShader = O>>, F, O>(
    node: Node<T>,
    pick: fn(T) -> Option<F>,
    at: FieldAt,
) -> Node<O> {
    if T::IS_TRANSPARENT {
        return node.retype();
    }
    Node::new(part(node.handle, matching(|blank| pick(blank).is_some()), at, T::MARKERS))
}

#[track_caller]
fn part(whole: Handle, variant: Option<&EnumVariant>, at: FieldAt, markers: usize) -> Handle {
    let part = step(|recorder| {
        let whole = recorder.value(whole)?;
        let ty = recorder.ty(whole);
        let count = variant.map_or(ty.parts() as usize + markers, |variant| variant.fields.len());
        let name = match at {
            FieldAt::Name(name) => name,
            FieldAt::FromEnd(after) => &(count - 1 - after).to_string(),
        };
        let position = match variant {
            Some(variant) => variant.fields.iter().position(|field| field.name == name),
            None => field_position(ty, name),
        };
        let position =
            position.ok_or_else(|| mistake(format!("`{ty}` has no field `{name}` in a shader")))?;
        Ok(match variant {
            Some(variant) => variant.read(recorder, whole, position),
            None => {
                let field = recorder.part(whole, position as u32);
                recorder.handle(field)
            }
        })
    });
    part.unwrap_or(Handle::Poison)
}

/// The element of an array that has this many after it.
#[track_caller]
pub fn element_from_end<T, const N: usize>(array: Node<[T; N]>, after: usize) -> Node<T> {
    record(|recorder| recorder.value(array.handle).map(|array| recorder.part(array, (N - 1 - after) as u32)))
}

/// The elements that `name @ ..` binds, which `pick` gives.
#[track_caller]
pub fn elements_from<T: Value, const N: usize, const M: usize>(
    array: Node<[T; N]>,
    _pick: fn([T; N]) -> Option<[T; M]>,
    start: u32,
) -> Node<[T; M]> {
    record(|recorder| {
        let array = recorder.value(array.handle)?;
        let elements = Vec::from_iter((start..).take(M).map(|index| recorder.part(array, index)));
        Ok(recorder.construct(<[T; M]>::TYPE, &elements))
    })
}

/// Whether `node` matches a constant or a variant with no fields.
#[track_caller]
pub fn is_constant<T: Value>(node: Node<T>, value: T) -> Node<bool> {
    are_equal([node.handle, constant(value).handle], T::ENUMS)
}

#[track_caller]
fn are_equal(pair: [Handle; 2], enums: Enums) -> Node<bool> {
    record(|recorder| {
        recorder.values(&pair).and_then(|pair| derived_equal(recorder, enums, [pair[0], pair[1]]))
    })
}

macro_rules! bounds {
    ($($name:ident $op:ident),*) => {$(
        /// Tests one end of a range pattern, which takes the type of `node` at once.
        #[track_caller]
        pub fn $name<S: Numeric>(node: Node<S>, bound: S) -> Node<bool> {
            apply(Op::$op, &[node.handle, constant(bound).handle])
        }
    )*};
}

bounds!(is_from Ge, is_up_to Le, is_below Lt);

/// `left & right`. A struct's own test always holds, and leaves no trace.
#[track_caller]
pub fn both(left: Node<bool>, right: Node<bool>) -> Node<bool> {
    record(|recorder| {
        let pair = recorder.values(&[left.handle, right.handle])?;
        Ok(match pair.iter().position(|&test| recorder.as_constant(test) == Some(&[1])) {
            Some(holds) => pair[1 - holds],
            None => recorder.apply(Op::And, pair),
        })
    })
}

/// `if condition { first } else { second }`, for values that are there already.
#[track_caller]
pub fn either<T: Value>(condition: Node<bool>, first: Node<T>, second: Node<impl Is<T>>) -> Node<T> {
    if first.handle == second.handle {
        return first;
    }
    if let Type::Scalar(_) | Type::Vector(..) = T::TYPE {
        return apply(Op::Select, &[second.handle, first.handle, condition.handle]);
    }
    choose(condition, || first, || second.retype())
}

/// `if condition { then() } else { otherwise() }`.
#[track_caller]
pub(crate) fn choose<T: Value>(
    condition: Node<bool>,
    then: impl FnOnce() -> Node<T>,
    otherwise: impl FnOnce() -> Node<T>,
) -> Node<T> {
    let branch = If::<T>::begin(condition);
    branch.give(then());
    branch.otherwise();
    branch.give(otherwise());
    branch.end()
}
