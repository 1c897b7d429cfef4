//! A chain as data. An adapter that only chooses among the items of a range changes that range.

use super::view::{ItemView, arithmetic, convert, offset};
use crate::Result;
use crate::graph::{Op, Scalar, Type, ValueId};
use crate::lang::Handle;
use crate::lang::control::{Adaptor, Span, positive};
use crate::lang::recorder::{Recorder, mistake};

/// Records a closure's body for an item.
pub type ItemFn<'a> = Box<dyn Fn(Handle) -> Handle + 'a>;
/// The same for the closure of `flat_map`.
pub type Inner<'a> = Box<dyn Fn(Handle, &mut dyn FnMut(ItemSource<'_>)) + 'a>;

/// Each count is a `u32`.
pub enum ItemSource<'a> {
    Counted(Span, ItemView),
    Map(Box<Self>, ItemFn<'a>),
    Filter(Box<Self>, ItemFn<'a>),
    TakeWhile(Box<Self>, ItemFn<'a>),
    SkipWhile(Box<Self>, ItemFn<'a>),
    /// With whether the inner iterators are reversed.
    FlatMap(Box<Self>, Inner<'a>, bool),
    /// With the first number, if they count down.
    Enumerate(Box<Self>, Option<ValueId>, Type),
    Zip(Box<[Self; 2]>, Type),
    Chain(Box<[Self; 2]>),
    Skip(Box<Self>, ValueId),
    Take(Box<Self>, ValueId),
    StepBy(Box<Self>, ValueId),
}

impl<'a> ItemSource<'a> {
    /// Whether `test` holds for it, or for any part of the chain before it.
    fn has(&self, test: fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Counted(..) => false,
                Self::Zip(both, _) | Self::Chain(both) => both.iter().any(|source| source.has(test)),
                Self::Map(source, _)
                | Self::Filter(source, _)
                | Self::TakeWhile(source, _)
                | Self::SkipWhile(source, _)
                | Self::FlatMap(source, ..)
                | Self::Enumerate(source, ..)
                | Self::Skip(source, _)
                | Self::Take(source, _)
                | Self::StepBy(source, _) => source.has(test),
            }
    }

    /// Whether it may need several turns for one item.
    pub fn skips(&self) -> bool {
        self.has(|source| {
            matches!(source, Self::Filter(..) | Self::SkipWhile(..) | Self::Skip(..) | Self::StepBy(..))
        })
    }

    /// Refuses what cannot give its items one at a time, in a loop that is not its own.
    fn check_follows(&self, adapter: &str, is_copied: bool) -> Result<()> {
        let what = if self.has(|source| matches!(source, Self::FlatMap(..))) {
            "`flat_map`"
        } else if is_copied && self.has(|source| matches!(source, Self::Counted(_, view) if view.is_lent())) {
            "`iter_mut`"
        } else {
            return Ok(());
        };
        Err(mistake(format!(
            "in a shader, `{adapter}` cannot take this iterator of {what}; give that a loop of its own"
        )))
    }

    pub fn enumerate(self, pair: Type) -> Self {
        match self {
            Self::Counted(span, view) if span.is_plain() => {
                let views = Box::new([ItemView::Since(span.start), view]);
                Self::Counted(span, ItemView::Pair(views, pair))
            }
            source => Self::Enumerate(Box::new(source), None, pair),
        }
    }

    pub fn zip(self, recorder: &mut Recorder, other: Self, pair: Type) -> Result<Self> {
        other.check_follows("zip", other.skips())?;
        Ok(match (self, other) {
            (Self::Counted(left, first), Self::Counted(right, second))
                if left.is_plain() && right.is_plain() =>
            {
                let counts = [&left, &right].map(|span| count(recorder, span));
                let (zero, count) =
                    (recorder.scalar(Scalar::U32, 0), arithmetic(recorder, Op::Min, counts[0], counts[1]));
                let views = [(left, first), (right, second)]
                    .map(|(span, view)| ItemView::From(span.start, Box::new(view)));
                Self::Counted(Span::new(recorder, zero, count, false), ItemView::Pair(Box::new(views), pair))
            }
            (first, second) => Self::Zip(Box::new([first, second]), pair),
        })
    }

    pub fn chain(self, other: Self) -> Result<Self> {
        self.check_follows("chain", true)?;
        other.check_follows("chain", true)?;
        Ok(Self::Chain(Box::new([self, other])))
    }

    pub fn skip(self, recorder: &mut Recorder, skipped: ValueId) -> Self {
        match self {
            Self::Counted(mut span, view) if span.is_plain() => {
                span.start = after(recorder, &span, skipped);
                Self::Counted(span, view)
            }
            source => Self::Skip(Box::new(source), skipped),
        }
    }

    pub fn take(self, recorder: &mut Recorder, taken: ValueId) -> Self {
        match self {
            Self::Counted(mut span, view) if span.is_plain() => {
                span.end = after(recorder, &span, taken);
                Self::Counted(span, view)
            }
            source => Self::Take(Box::new(source), taken),
        }
    }

    pub fn step_by(self, recorder: &mut Recorder, stride: ValueId) -> Result<Self> {
        Ok(match self {
            Self::Counted(mut span, view) => {
                span.adaptors.push(Adaptor::StepBy(stride));
                Self::Counted(span, view)
            }
            source => {
                let stride = positive(recorder, stride)?;
                Self::StepBy(Box::new(source), convert(recorder, stride, Scalar::U32))
            }
        })
    }

    /// The same items from the back. Closures run for the same ones as in Rust.
    pub fn rev(self, recorder: &mut Recorder) -> Result<Self> {
        let one = recorder.scalar(Scalar::U32, 1);
        let mut reversed = |source: Box<Self>| source.rev(recorder).map(Box::new);
        Ok(match self {
            Self::Counted(mut span, view) => {
                span.adaptors.push(Adaptor::Rev);
                Self::Counted(span, view)
            }
            Self::Map(source, function) => Self::Map(reversed(source)?, function),
            Self::Filter(source, test) => Self::Filter(reversed(source)?, test),
            Self::FlatMap(source, inner, is_reversed) => {
                Self::FlatMap(reversed(source)?, inner, !is_reversed)
            }
            Self::Enumerate(source, Some(_), pair) => Self::Enumerate(reversed(source)?, None, pair),
            Self::Enumerate(source, None, pair) => {
                let count = source.count(recorder)?;
                let last = arithmetic(recorder, Op::Sub, count, one);
                Self::Enumerate(Box::new(source.rev(recorder)?), Some(last), pair)
            }
            Self::Chain(both) => {
                let [first, second] = *both;
                Self::Chain(Box::new([second.rev(recorder)?, first.rev(recorder)?]))
            }
            Self::Zip(both, pair) => {
                let [first, second] = *both;
                let counts = [first.count(recorder)?, second.count(recorder)?];
                let (first, second) =
                    (first.rev_of_first(recorder, counts[1])?, second.rev_of_first(recorder, counts[0])?);
                first.zip(recorder, second, pair)?
            }
            // Taking nothing must not even skip any.
            Self::Take(source, taken) => source.rev_of_first(recorder, taken)?.take(recorder, taken),
            Self::Skip(source, skipped) => {
                let count = source.count(recorder)?;
                let left = excess(recorder, count, skipped);
                source.rev(recorder)?.take(recorder, left)
            }
            Self::StepBy(source, stride) => {
                let count = source.count(recorder)?;
                let last = excess(recorder, count, one);
                let beyond = recorder.op(Op::Rem, &[last, stride]);
                source.rev(recorder)?.skip(recorder, beyond).step_by(recorder, stride)?
            }
            Self::TakeWhile(..) | Self::SkipWhile(..) => {
                return Err(mistake("`rev` cannot follow `take_while` or `skip_while`; put it before that"));
            }
        })
    }

    /// `self.take(taken).rev()`.
    fn rev_of_first(self, recorder: &mut Recorder, taken: ValueId) -> Result<Self> {
        if matches!(&self, Self::Counted(span, _) if span.is_plain()) {
            return self.take(recorder, taken).rev(recorder);
        }
        let count = self.count(recorder)?;
        let beyond = excess(recorder, count, taken);
        Ok(self.rev(recorder)?.skip(recorder, beyond))
    }

    /// How many items it has, where Rust has an `ExactSizeIterator`.
    pub fn count(&self, recorder: &mut Recorder) -> Result<ValueId> {
        let (source, limit) = match self {
            Self::Counted(span, _) if span.is_plain() => return Ok(count(recorder, span)),
            Self::Counted(span, _) => return span.count(recorder),
            Self::Map(source, _) | Self::Enumerate(source, ..) => return source.count(recorder),
            Self::Zip(both, _) => (&both[0], both[1].count(recorder)?),
            Self::Skip(source, limit) | Self::Take(source, limit) | Self::StepBy(source, limit) => {
                (&**source, *limit)
            }
            _ => {
                return Err(mistake(
                    "this needs the length of the iterator, which is unknown after an adapter such as `filter` or `chain`",
                ));
            }
        };
        let count = source.count(recorder)?;
        Ok(match self {
            Self::Skip(..) => excess(recorder, count, limit),
            Self::StepBy(..) => {
                let (one, whole) = (recorder.scalar(Scalar::U32, 1), recorder.op(Op::Div, &[count, limit]));
                let rest = recorder.op(Op::Rem, &[count, limit]);
                let begun = recorder.op(Op::Min, &[rest, one]);
                recorder.op(Op::Add, &[whole, begun])
            }
            _ => arithmetic(recorder, Op::Min, count, limit),
        })
    }
}

/// How far `value` is above `limit`, or zero.
pub fn excess(recorder: &mut Recorder, value: ValueId, limit: ValueId) -> ValueId {
    let larger = arithmetic(recorder, Op::Max, value, limit);
    arithmetic(recorder, Op::Sub, larger, limit)
}

/// That of a plain span.
fn count(recorder: &mut Recorder, span: &Span) -> ValueId {
    let count = excess(recorder, span.end, span.start);
    convert(recorder, count, Scalar::U32)
}

/// Where a plain span is after so many turns, or all that it has.
fn after(recorder: &mut Recorder, span: &Span, turns: ValueId) -> ValueId {
    let count = count(recorder, span);
    let turns = arithmetic(recorder, Op::Min, turns, count);
    offset(recorder, span.start, turns)
}
