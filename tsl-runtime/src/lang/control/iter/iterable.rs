//! What a chain can start from, besides a range.

use std::marker::PhantomData;

use super::source::{ItemSource, excess};
use super::view::{ItemView, arithmetic};
use super::{Elements, Iter, indexed, range, unsigned};
use crate::Result;
use crate::graph::{Location, Op, Scalar, ValueId};
use crate::lang::control::Span;
use crate::lang::recorder::{Recorder, step, step_at};
use crate::lang::{Counter, Handle, Node, Slice, Stretch, Value, cast, constant, slice_of};

#[diagnostic::on_unimplemented(
    message = "a shader cannot loop over `{Self}`",
    label = "expected a range, an array, a slice, a buffer or an `Option`",
    note = "to unroll a Rust iterator, write `for x in host!(..)`"
)]
pub trait Iterable: Sized {
    type Item;

    #[track_caller]
    fn items<'a>(whole: Node<Self>) -> Iter<'a, Self::Item>;
}

#[diagnostic::do_not_recommend]
impl<W: Elements> Iterable for W {
    type Item = W::Element;

    #[inline]
    fn items<'a>(whole: Node<W>) -> Iter<'a, W::Element> {
        Iter::new(indexed(whole.handle, false))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Value> Iterable for Option<T> {
    type Item = T;

    fn items<'a>(option: Node<Self>) -> Iter<'a, T> {
        let held = option.held();
        range(constant(0_u32), cast::<u32, bool>(option.is_some()), false).map(move |_| held)
    }
}

/// What `windows`, `chunks` and `chunks_exact` give.
pub struct Slices<T>(PhantomData<T>);

/// How a sequence is cut into [`Slices`].
#[derive(Clone, Copy)]
pub(in crate::lang) enum Cut {
    Windows,
    Chunks,
    ExactChunks,
}

#[track_caller]
pub(in crate::lang) fn slices<T>(whole: Handle, size: Node<impl Counter>, cut: Cut) -> Node<Slices<T>> {
    let whole = slice_of(whole, false);
    let group = step(|recorder| {
        let [zero, one] = [0, 1].map(|number| recorder.scalar(Scalar::U32, number));
        let (length, size) =
            (Stretch::of(recorder, whole)?.length(recorder)?, unsigned(recorder, size.handle)?);
        let is_positive = recorder.op(Op::Gt, &[size, zero]);
        recorder.assert(is_positive, "the size of a window or a chunk must not be 0", &[]);
        let size = arithmetic(recorder, Op::Max, size, one);
        let (stride, least) = match cut {
            Cut::Windows => (one, size),
            Cut::Chunks => (size, one),
            Cut::ExactChunks => (size, size),
        };
        let spare = arithmetic(recorder, Op::Sub, least, one);
        let parts = [size, stride, excess(recorder, length, spare)].map(|part| recorder.handle(part));
        Ok(recorder.add_group([
            ("slice", whole),
            ("size", parts[0]),
            ("stride", parts[1]),
            ("end", parts[2]),
        ]))
    });
    Node::new(group.unwrap_or(Handle::Poison))
}

#[diagnostic::do_not_recommend]
impl<T: 'static> Iterable for Slices<T> {
    type Item = Slice<T>;

    fn items<'a>(slices: Node<Self>) -> Iter<'a, Slice<T>> {
        let (at, group) = (Location::caller(), step(|recorder| recorder.group(slices.handle)).flatten());
        let Some(&[(_, whole), (_, size), (_, stride), (_, end)]) = group.as_deref() else {
            return Iter::new(None);
        };
        let starts = step(|recorder| {
            let (zero, end, stride) =
                (recorder.scalar(Scalar::U32, 0), recorder.value(end)?, recorder.value(stride)?);
            let starts = ItemSource::Counted(Span::new(recorder, zero, end, false), ItemView::Counter);
            if recorder.as_constant(stride) == Some(&[1]) {
                Ok(starts)
            } else {
                starts.step_by(recorder, stride)
            }
        });
        Iter::<u32>::new(starts).map(move |start| {
            let start = start.node().handle;
            let part = step_at(at, |recorder| {
                let (start, size) = (recorder.value(start)?, recorder.value(size)?);
                part(recorder, whole, start, size)
            });
            Node::new(part.unwrap_or(Handle::Poison))
        })
    }
}

/// `size` elements from `start`, or as many as are left.
fn part(recorder: &mut Recorder, whole: Handle, start: ValueId, size: ValueId) -> Result<Handle> {
    let extent = Stretch::of(recorder, whole)?;
    let length = extent.length(recorder)?;
    let left = arithmetic(recorder, Op::Sub, length, start);
    let length = arithmetic(recorder, Op::Min, size, left);
    Ok(extent.part(recorder, start, length))
}
