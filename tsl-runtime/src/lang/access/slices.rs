//! Slices. One is an array or a buffer, known while recording, and maybe a window on it.

use std::marker::PhantomData;

use crate::Result;
use crate::graph::{Expr, Location, Op, Scalar, Type, ValueId, Words};
use crate::lang::control::{arithmetic, convert};
use crate::lang::recorder::{Recorder, step, step_at};
use crate::lang::*;

/// `[T]`.
pub struct Slice<T>(PhantomData<T>);

#[diagnostic::do_not_recommend]
impl<T: Value> Passable for Slice<T> {}

#[diagnostic::do_not_recommend]
impl<T> Indexable<T> for Slice<T> {}

#[diagnostic::do_not_recommend]
impl<T> Elements for Slice<T> {
    type Element = T;
}

pub struct AsSlice;

/// A Rust slice, or a `Vec`, is a constant as an array is.
#[diagnostic::do_not_recommend]
impl<T: Value> Capture<AsSlice> for [T] {
    type Output = Slice<T>;

    fn capture(&self, _: &'static str, at: Location) -> Node<Slice<T>> {
        let mut words = Words::new();
        self.iter().for_each(|element| element.write(&mut words));
        let slice = step_at(at, |recorder| {
            // WGSL has no empty arrays.
            let ty = Type::Array(const { &T::TYPE }, u32::try_from(self.len()).unwrap_or(u32::MAX).max(1));
            let array = if self.is_empty() { recorder.zero(ty) } else { recorder.constant(ty, words) };
            let window = self.is_empty().then(|| [recorder.scalar(Scalar::U32, 0); 2]);
            Ok(Stretch { whole: recorder.handle(array), window }.into_handle(recorder))
        });
        Node::new(slice.unwrap_or(Handle::Poison))
    }
}

/// Any array, buffer or slice, in the innermost function.
#[derive(Clone, Copy)]
pub(in crate::lang) struct Stretch {
    pub whole: Handle,
    /// Where it starts, and its length.
    pub window: Option<[ValueId; 2]>,
}

impl Stretch {
    pub fn of(recorder: &mut Recorder, handle: Handle) -> Result<Self> {
        Ok(match recorder.group(handle)?.as_deref() {
            Some(&[("", whole), (_, start), (_, length)]) => {
                Self { whole, window: Some([recorder.value(start)?, recorder.value(length)?]) }
            }
            Some(&[("", whole)]) => Self { whole, window: None },
            _ => Self { whole: handle, window: None },
        })
    }

    pub fn length(&self, recorder: &mut Recorder) -> Result<ValueId> {
        Ok(match (self.window, self.whole) {
            (Some([_, length]), _) => length,
            (_, Handle::Resource { .. }) => {
                let buffer = recorder.resource_id(self.whole)?;
                recorder.frame.builder.value(Expr::BufferLength(buffer), Type::U32)
            }
            _ => {
                let length = recorder.value(self.whole).map(|array| recorder.ty(array).parts())?;
                recorder.scalar(Scalar::U32, length)
            }
        })
    }

    /// Where its element at `position` is in the whole.
    pub fn locate(&self, recorder: &mut Recorder, position: ValueId) -> ValueId {
        let Some([start, length]) = self.window else { return position };
        let position = convert(recorder, position, Scalar::U32);
        let is_inside = recorder.op(Op::Lt, &[position, length]);
        recorder.assert(is_inside, "index {} is out of range for a slice of length {}", &[position, length]);
        arithmetic(recorder, Op::Add, start, position)
    }

    /// The slice of `length` elements from `start`, which must be inside.
    pub fn part(self, recorder: &mut Recorder, start: ValueId, length: ValueId) -> Handle {
        let start = self.window.map_or(start, |[before, _]| arithmetic(recorder, Op::Add, before, start));
        Self { window: Some([start, length]), ..self }.into_handle(recorder)
    }

    fn into_handle(self, recorder: &mut Recorder) -> Handle {
        match self.window.map(|window| window.map(|value| recorder.handle(value))) {
            Some([start, length]) => {
                recorder.add_group([("", self.whole), ("start", start), ("length", length)])
            }
            None => recorder.add_group([("", self.whole)]),
        }
    }
}

/// `handle` as a slice. One that `is_lent` has the place of its array, and any other a copy.
#[track_caller]
pub(in crate::lang) fn slice_of(handle: Handle, is_lent: bool) -> Handle {
    let slice = step(|recorder| {
        let mut extent = Stretch::of(recorder, handle)?;
        extent.whole = match extent.whole {
            Handle::Target { .. } if !is_lent => {
                recorder.value(extent.whole).map(|array| recorder.handle(array))?
            }
            Handle::Value { .. } if is_lent => {
                recorder.target(extent.whole).map(|target| recorder.frame.add_target(target))?
            }
            Handle::Group { .. } => return Ok(handle),
            whole => whole,
        };
        Ok(extent.into_handle(recorder))
    });
    slice.unwrap_or(Handle::Poison)
}

/// A range between brackets: its start, its end, and whether that is included.
#[derive(Clone, Copy)]
pub struct SliceEnds(pub Option<SliceEnd>, pub Option<SliceEnd>, pub bool);

#[derive(Clone, Copy)]
pub struct SliceEnd(Handle);

pub fn bound(position: Node<impl Counter>) -> Option<SliceEnd> {
    Some(SliceEnd(position.handle))
}

/// `whole[start..end]`.
#[track_caller]
pub fn sub_slice<W: Elements>(whole: Node<W>, bounds: SliceEnds) -> Node<Slice<W::Element>> {
    Node::new(narrowed(whole.handle, bounds))
}

#[track_caller]
fn narrowed(whole: Handle, SliceEnds(start, end, is_inclusive): SliceEnds) -> Handle {
    let slice = step(|recorder| {
        let extent = Stretch::of(recorder, whole)?;
        if start.is_none() && end.is_none() {
            return Ok(extent.into_handle(recorder));
        }
        let (zero, length) = (recorder.scalar(Scalar::U32, 0), extent.length(recorder)?);
        let mut position = |bound: Option<SliceEnd>, otherwise| match bound {
            Some(SliceEnd(bound)) => recorder.value(bound).map(|bound| convert(recorder, bound, Scalar::U32)),
            None => Ok(otherwise),
        };
        let (start, end) = (position(start, zero)?, position(end, length)?);
        let included = recorder.scalar(Scalar::U32, is_inclusive.into());
        let end = arithmetic(recorder, Op::Add, end, included);
        let tests = [[start, end], [end, length]].map(|pair| recorder.op(Op::Le, &pair));
        let is_inside = recorder.op(Op::And, &tests);
        recorder.assert(
            is_inside,
            "the range {}..{} is out of range for a length of {}",
            &[start, end, length],
        );
        // A GPU checks nothing, and a length that wrapped around would hang it.
        let end = arithmetic(recorder, Op::Min, end, length);
        let start = arithmetic(recorder, Op::Min, start, end);
        let length = arithmetic(recorder, Op::Sub, end, start);
        Ok(extent.part(recorder, start, length))
    });
    slice.unwrap_or(Handle::Poison)
}

/// The value of `let name: &[T] = whole`.
#[track_caller]
pub fn expect_slice<T>(whole: Node<impl SliceOf<T>>) -> Node<Slice<T>> {
    Node::new(slice_of(whole.handle, false))
}

#[diagnostic::on_unimplemented(
    message = "expected a slice of `{T}`, found `{Self}`",
    label = "expected an array, a buffer or a slice of `{T}`"
)]
pub trait SliceOf<T> {}

#[diagnostic::do_not_recommend]
impl<W: Elements<Element = T>, T> SliceOf<T> for W {}

/// A parameter of type `&[T]` of a function that shaders call.
pub type InSlice<'a, T> = &'a dyn SliceArg<T>;

/// The same for `&mut [T]`.
pub type InOutSlice<'a, T> = &'a dyn MutSliceArg<T>;

#[diagnostic::on_unimplemented(
    message = "expected a slice of `{T}`",
    label = "expected an array, a buffer or a slice"
)]
pub trait SliceArg<T> {
    #[track_caller]
    fn slice(&self) -> Node<Slice<T>>;
}

#[diagnostic::on_unimplemented(message = "expected `&mut [{T}]`", label = "write `&mut` before this")]
pub trait MutSliceArg<T> {
    #[track_caller]
    fn slice(&self) -> Var<Slice<T>>;
}

macro_rules! slice_args {
    ($([$($generic:tt)*] $ty:ty;)*) => {$(
        impl<$($generic)* W: SliceOf<T>, T> SliceArg<T> for $ty {
            fn slice(&self) -> Node<Slice<T>> {
                Node::new(slice_of(ToNode::<W>::to_node(self).handle, false))
            }
        }
    )*};
}

slice_args! {
    [] Node<W>;
    [] Var<W>;
    [] Subject<W>;
    [S: Capture<How, Output = W>, How,] Captured<'_, S, How>;
}

impl<W: SliceOf<T>, T> MutSliceArg<T> for Var<W> {
    fn slice(&self) -> Var<Slice<T>> {
        Var::new(slice_of(MutArg::<W>::target(self), true))
    }
}
