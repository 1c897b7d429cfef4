//! Items that follow from a counter and have no effects, so that any can be skipped.

use super::{Span, scalar_of};
use crate::Result;
use crate::graph::{Op, Place, Scalar, Step, Type, ValueId};
use crate::lang::recorder::Recorder;
use crate::lang::{Handle, Stretch};

pub enum ItemView {
    Counter,
    /// Of an array, as it was when the iterator was made.
    Element(ValueId),
    /// The same for a buffer, or for an array whose elements are lent, which is `true`.
    Stored(Place, bool),
    /// How far the counter is from this, as a `u32`.
    Since(ValueId),
    /// For a `u32` that counts from zero, the view of one that counts from this.
    From(ValueId, Box<Self>),
    Pair(Box<[Self; 2]>, Type),
}

impl ItemView {
    /// The positions and the elements of an array, a slice or a buffer.
    pub fn of(recorder: &mut Recorder, whole: Handle, is_lent: bool) -> Result<(Span, Self)> {
        let extent = Stretch::of(recorder, whole)?;
        let (count, mut view) = (
            extent.length(recorder)?,
            match extent.whole {
                Handle::Resource { .. } => Self::Stored(recorder.resource_id(extent.whole)?.into(), is_lent),
                array if is_lent => Self::Stored(recorder.target(array)?.place, true),
                array => Self::Element(recorder.value(array)?),
            },
        );
        if let Some([start, _]) = extent.window {
            view = Self::From(start, Box::new(view));
        }
        let zero = recorder.scalar(Scalar::U32, 0);
        Ok((Span::new(recorder, zero, count, false), view))
    }

    pub fn is_lent(&self) -> bool {
        match self {
            Self::Stored(_, is_lent) => *is_lent,
            Self::From(_, view) => view.is_lent(),
            Self::Pair(views, _) => views.iter().any(Self::is_lent),
            Self::Counter | Self::Element(_) | Self::Since(_) => false,
        }
    }

    pub fn at(&self, recorder: &mut Recorder, counter: ValueId) -> ValueId {
        match self {
            Self::Counter => counter,
            Self::Element(array) => recorder.index(*array, counter),
            Self::Stored(place, _) => recorder.load(place.clone().then(Step::Index(counter))),
            Self::Since(start) => {
                let distance = arithmetic(recorder, Op::Sub, counter, *start);
                convert(recorder, distance, Scalar::U32)
            }
            Self::From(start, view) => {
                let counter = offset(recorder, *start, counter);
                view.at(recorder, counter)
            }
            Self::Pair(views, ty) => {
                let parts = views.each_ref().map(|view| view.at(recorder, counter));
                recorder.construct(*ty, &parts)
            }
        }
    }
}

/// `start + count`, for a `count` that is a `u32`.
pub fn offset(recorder: &mut Recorder, start: ValueId, count: ValueId) -> ValueId {
    let count = convert(recorder, count, scalar_of(recorder, start));
    arithmetic(recorder, Op::Add, start, count)
}

pub fn convert(recorder: &mut Recorder, integer: ValueId, scalar: Scalar) -> ValueId {
    match recorder.as_constant(integer) {
        Some(&[bits]) if scalar_of(recorder, integer) != scalar => recorder.scalar(scalar, bits),
        _ => recorder.cast(integer, scalar),
    }
}

/// An operation on two integers, which is left out where constants decide it. Most bounds are constants.
pub fn arithmetic(recorder: &mut Recorder, op: Op, left: ValueId, right: ValueId) -> ValueId {
    let scalar = scalar_of(recorder, left);
    let known = |value| {
        let &[bits] = recorder.as_constant(value)? else { return None };
        Some(if scalar == Scalar::I32 { i64::from(bits.cast_signed()) } else { bits.into() })
    };
    let result = match (op, known(left), known(right)) {
        (Op::Add | Op::Sub, _, Some(0)) => return left,
        (Op::Add, Some(0), _) => return right,
        (Op::Max, _, Some(0)) if scalar == Scalar::U32 => return left,
        (Op::Min | Op::Max, ..) if left == right => return left,
        (Op::Add, Some(left), Some(right)) => left + right,
        (Op::Sub, Some(left), Some(right)) => left - right,
        (Op::Min, Some(left), Some(right)) => left.min(right),
        (Op::Max, Some(left), Some(right)) => left.max(right),
        _ => return recorder.op(op, &[left, right]),
    };
    recorder.scalar(scalar, result as u32)
}
