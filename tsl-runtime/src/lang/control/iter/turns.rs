//! A chain as a loop.
//!
//! Each turn gives an item, goes on to the next turn without one, or ends the loop, as in stream fusion
//! (Coutts, Leshchinskiy and Stewart, 2007). The first range of a chain opens the loop. Any other follows it
//! with a variable, and each `flat_map` opens one more loop inside.

use super::source::{Inner, ItemFn, ItemSource};
use super::view::offset;
use crate::Result;
use crate::graph::{Closed, Label, Location, Op, Scalar, Type, ValueId, VariableId};
use crate::lang::Handle;
use crate::lang::control::{Exit, LoopState, Span};
use crate::lang::recorder::{Recorder, step_at};

/// Opens the loops of `source`, and gives the item.
pub fn open(source: &ItemSource, at: Location) -> Option<(LoopState, Handle)> {
    let mut turns = Turns { at, loops: Vec::new(), limits: Vec::new() };
    let item = turns.lead(source)?;
    turns.loops.into_iter().rev().reduce(|inner, outer| outer.around(inner)).map(|state| (state, item))
}

/// Each of its functions gives `None` once the recording has failed.
struct Turns {
    at: Location,
    /// The open ones, outermost first.
    loops: Vec<LoopState>,
    /// Each `take` that waits for an item. A loop checks these first, so that no closure runs once too often.
    limits: Vec<(Chain, VariableId, ValueId)>,
}

#[derive(Clone, Copy)]
struct Chain {
    /// How many blocks are open where it keeps its variables.
    depth: usize,
    role: Duty,
}

#[derive(Clone, Copy)]
enum Duty {
    /// It opens the loop at this position.
    Leads(usize),
    /// It breaks out of `end` if it has no more items, and continues `turn` to skip one.
    Follows { end: Label, turn: Label },
}

impl Chain {
    /// A variable that starts as zero.
    fn state(self, recorder: &mut Recorder, name: &'static str, ty: Type) -> VariableId {
        let inside = recorder.depth() - self.depth;
        recorder.declare_outside(inside, name, ty)
    }
}

impl Turns {
    fn step<T>(&self, action: impl FnOnce(&mut Recorder) -> Result<T>) -> Option<T> {
        step_at(self.at, action)
    }

    fn item(&self, value: impl FnOnce(&mut Recorder) -> Result<ValueId>) -> Option<Handle> {
        self.step(|recorder| value(recorder).map(|value| recorder.handle(value)))
    }

    fn call(&self, function: &ItemFn, item: Handle) -> Option<ValueId> {
        let result = function(item);
        self.step(|recorder| recorder.value(result))
    }

    /// Where `chain` goes when it has no more items.
    fn end(&self, chain: Chain) -> Label {
        match chain.role {
            Duty::Leads(position) => self.loops[position].label(),
            Duty::Follows { end, .. } => end,
        }
    }

    /// The loop that it continues for another item.
    fn turn(&self, chain: Chain) -> Label {
        match chain.role {
            Duty::Leads(_) => self.loops[self.loops.len() - 1].label(),
            Duty::Follows { turn, .. } => turn,
        }
    }

    fn following(&self, chain: Chain) -> Chain {
        Chain { role: Duty::Follows { end: self.end(chain), turn: self.turn(chain) }, ..chain }
    }

    fn lead(&mut self, source: &ItemSource) -> Option<Handle> {
        let depth = self.step(|recorder| Ok(recorder.depth()))?;
        self.next(source, Chain { depth, role: Duty::Leads(self.loops.len()) })
    }

    /// Starts the turns of a loop that was just opened.
    fn enter(&mut self, opened: LoopState) -> Option<()> {
        self.loops.push(opened);
        self.limits.iter().try_for_each(|&limit| self.check(limit))
    }

    fn check(&self, (chain, taken, limit): (Chain, VariableId, ValueId)) -> Option<()> {
        self.step(|recorder| {
            let taken = recorder.load(taken);
            let goes_on = recorder.op(Op::Lt, &[taken, limit]);
            unless(recorder, goes_on, |recorder| recorder.break_(self.end(chain)));
            Ok(())
        })
    }

    fn next(&mut self, source: &ItemSource, chain: Chain) -> Option<Handle> {
        match source {
            ItemSource::Counted(span, view) => {
                let counter = self.count(span, chain)?;
                self.item(|recorder| Ok(view.at(recorder, counter)))
            }
            ItemSource::Map(source, function) => match function(self.next(source, chain)?) {
                slice @ Handle::Group { .. } => Some(slice),
                item => self.item(|recorder| recorder.value(item)),
            },
            ItemSource::Filter(inner, test) | ItemSource::TakeWhile(inner, test) => {
                let item = self.next(inner, chain)?;
                let is_kept = self.call(test, item)?;
                self.step(|recorder| {
                    unless(recorder, is_kept, |recorder| match source {
                        ItemSource::Filter(..) => recorder.continue_(self.turn(chain)),
                        _ => recorder.break_(self.end(chain)),
                    });
                    Ok(item)
                })
            }
            ItemSource::SkipWhile(source, test) => self.skip_while(source, test, chain),
            ItemSource::FlatMap(source, inner, is_reversed) => {
                self.flat_map(source, inner, *is_reversed, chain)
            }
            ItemSource::Enumerate(source, down_from, pair) => {
                let item = self.next(source, chain)?;
                self.item(|recorder| {
                    let item = recorder.value(item)?;
                    let numbered = chain.state(recorder, "numbered", Type::U32);
                    let before = increment(recorder, numbered);
                    let number = down_from.map_or(before, |first| recorder.op(Op::Sub, &[first, before]));
                    Ok(recorder.construct(*pair, &[number, item]))
                })
            }
            ItemSource::Zip(both, pair) => {
                let first = self.next(&both[0], chain)?;
                let second = self.beside(&both[1], self.following(chain))?;
                self.item(|recorder| {
                    recorder.values(&[first, second]).map(|parts| recorder.construct(*pair, &parts))
                })
            }
            ItemSource::Chain(both) => self.chain(both, chain),
            ItemSource::Skip(source, count) => {
                let item = self.next(source, chain)?;
                self.step(|recorder| {
                    let skipped = chain.state(recorder, "skipped", Type::U32);
                    let so_far = recorder.load(skipped);
                    let is_kept = recorder.op(Op::Ge, &[so_far, *count]);
                    unless(recorder, is_kept, |recorder| {
                        increment(recorder, skipped);
                        recorder.continue_(self.turn(chain));
                    });
                    Ok(item)
                })
            }
            ItemSource::StepBy(source, stride) => {
                let item = self.next(source, chain)?;
                self.step(|recorder| {
                    let passed = chain.state(recorder, "passed", Type::U32);
                    let (before, zero) = (increment(recorder, passed), recorder.scalar(Scalar::U32, 0));
                    let beyond = recorder.op(Op::Rem, &[before, *stride]);
                    let is_kept = recorder.op(Op::Eq, &[beyond, zero]);
                    unless(recorder, is_kept, |recorder| recorder.continue_(self.turn(chain)));
                    Ok(item)
                })
            }
            ItemSource::Take(source, limit) => {
                let taken = self.step(|recorder| Ok(chain.state(recorder, "taken", Type::U32)))?;
                if let Duty::Follows { .. } = chain.role {
                    self.check((chain, taken, *limit))?;
                }
                self.limits.push((chain, taken, *limit));
                let item = self.next(source, chain)?;
                self.limits.pop();
                self.step(|recorder| Ok(increment(recorder, taken))).map(|_| item)
            }
        }
    }

    /// The next value of a range.
    fn count(&mut self, span: &Span, chain: Chain) -> Option<ValueId> {
        let Duty::Follows { end, .. } = chain.role else {
            let (opened, counter) = self.step(|recorder| span.open(recorder))?;
            return self.enter(opened).map(|()| counter);
        };
        self.step(|recorder| {
            let turns = chain.state(recorder, "turns", Type::U32);
            let turn = increment(recorder, turns);
            let (counter, goes_on) = if span.is_plain() {
                let counter = offset(recorder, span.start, turn);
                (counter, recorder.op(Op::Lt, &[counter, span.end]))
            } else {
                span.at(recorder, turn)?
            };
            unless(recorder, goes_on, |recorder| recorder.break_(end));
            Ok(counter)
        })
    }

    fn skip_while(&mut self, source: &ItemSource, test: &ItemFn, chain: Chain) -> Option<Handle> {
        let item = self.next(source, chain)?;
        let (started, has_started) = self.step(|recorder| {
            let started = chain.state(recorder, "started", Type::BOOL);
            let has_started = recorder.load(started);
            recorder.open();
            Ok((started, has_started))
        })?;
        let is_skipped = self.call(test, item)?;
        self.step(|recorder| {
            when(recorder, is_skipped, |recorder| recorder.continue_(self.turn(chain)));
            raise(recorder, started);
            let tested = recorder.close();
            recorder.branch(has_started, Closed::default(), tested);
            Ok(item)
        })
    }

    fn flat_map(
        &mut self,
        source: &ItemSource,
        inner: &Inner,
        is_reversed: bool,
        chain: Chain,
    ) -> Option<Handle> {
        let (outer, mut item) = (self.next(source, chain)?, None);
        inner(outer, &mut |source| {
            let source = self.step(|recorder| if is_reversed { source.rev(recorder) } else { Ok(source) });
            item = source.and_then(|source| self.lead(&source));
        });
        item
    }

    /// The second item of a pair. Skipping one must not lose the first, and so takes a loop of its own.
    fn beside(&mut self, source: &ItemSource, chain: Chain) -> Option<Handle> {
        if !source.skips() {
            return self.next(source, chain);
        }
        let search = self.step(|recorder| Ok(LoopState::open(recorder, None)))?;
        let role = Duty::Follows { end: self.end(chain), turn: search.label() };
        let item = self.next(source, Chain { role, ..chain })?;
        self.step(|recorder| {
            let ty = recorder.value(item).map(|item| recorder.ty(item))?;
            search.break_(recorder, item)?;
            search.end(recorder, ty)
        })
    }

    fn chain(&mut self, [first, second]: &[ItemSource; 2], chain: Chain) -> Option<Handle> {
        if let Duty::Leads(_) = chain.role {
            self.step(|recorder| Ok(LoopState::open(recorder, None)))
                .and_then(|opened| self.enter(opened))?;
        }
        let (found, in_first, is_past) = self.step(|recorder| {
            let is_past = chain.state(recorder, "is_past_first", Type::BOOL);
            let (found, in_first, skips_first) =
                (Exit::open(recorder), Exit::open(recorder), recorder.load(is_past));
            when(recorder, skips_first, |recorder| recorder.break_(in_first.label));
            Ok((found, in_first, is_past))
        })?;
        let role = Duty::Follows { end: in_first.label, turn: self.turn(chain) };
        let item = self.next(first, Chain { role, ..chain })?;
        self.step(|recorder| {
            found.leave(recorder, item)?;
            in_first.close(recorder, Type::Unit);
            raise(recorder, is_past);
            Ok(())
        })?;
        let item = self.next(second, self.following(chain))?;
        self.step(|recorder| {
            let ty = recorder.value(item).map(|item| recorder.ty(item))?;
            found.carrier.give(recorder, item)?;
            Ok(found.close(recorder, ty))
        })
    }
}

fn block(recorder: &mut Recorder, inside: impl FnOnce(&mut Recorder)) -> Closed {
    recorder.open();
    inside(recorder);
    recorder.close()
}

fn when(recorder: &mut Recorder, condition: ValueId, then: impl FnOnce(&mut Recorder)) {
    let then = block(recorder, then);
    recorder.branch(condition, then, Closed::default());
}

fn unless(recorder: &mut Recorder, condition: ValueId, otherwise: impl FnOnce(&mut Recorder)) {
    let otherwise = block(recorder, otherwise);
    recorder.branch(condition, Closed::default(), otherwise);
}

fn raise(recorder: &mut Recorder, flag: VariableId) {
    let yes = recorder.scalar(Scalar::Bool, 1);
    recorder.store(flag, yes);
}

/// Gives the value from before.
fn increment(recorder: &mut Recorder, count: VariableId) -> ValueId {
    let (before, one) = (recorder.load(count), recorder.scalar(Scalar::U32, 1));
    let after = recorder.op(Op::Add, &[before, one]);
    recorder.store(count, after);
    before
}
