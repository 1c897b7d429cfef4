//! Iterators.

use super::Checker;
use super::place::Purpose;
use crate::tree::{Chain, Error, Expr, Kind, Operand, Pattern, Source};

impl Checker {
    pub(super) fn chain(&mut self, chain: &mut Chain) {
        match &mut chain.source {
            Source::Range { start, end, .. } => {
                [start].into_iter().chain(end).for_each(|bound| self.value(bound))
            }
            Source::Elements(whole) => self.whole(whole),
            // Only its type can tell whether a local that is not `mut` holds a buffer.
            Source::Places(place) => self.place(place, Purpose::LendElements),
            Source::Named(_) => {}
        }
        for operand in chain.links.iter_mut().flat_map(|link| &mut link.operands) {
            match operand {
                Operand::Value(value) => self.value(value),
                Operand::Chain(other) => self.chain(other),
                Operand::Closure { function, is_move } => {
                    self.moving(*is_move, |this| this.function(function))
                }
                Operand::Nested { item, body, is_move } => {
                    self.moving(*is_move, |this| this.nested(item, body))
                }
                Operand::Rest => {}
            }
        }
    }

    /// An array, a slice or a buffer, or a `&mut` of one.
    pub(super) fn whole(&mut self, whole: &mut Expr) {
        match &mut whole.kind {
            Kind::Read(place) => self.place(place, Purpose::Pass),
            _ => self.value(whole),
        }
    }

    fn moving(&mut self, is_move: bool, check: impl FnOnce(&mut Self)) {
        let outer = self.moved;
        if is_move {
            self.moved = self.scope.closures + 1;
        }
        check(self);
        self.moved = outer;
    }

    /// The closure of `flat_map`, which is recorded as a part of the loop.
    fn nested(&mut self, item: &mut Pattern, body: &mut Expr) {
        let (outer, mark) = (std::mem::take(&mut self.frame), self.scope.mark());
        self.scope.closures += 1;
        self.shape(&mut item.shape);
        self.value(body);
        self.scope.closures -= 1;
        self.scope.restore(mark);
        let frame = std::mem::replace(&mut self.frame, outer);
        self.note(frame.host_code);
        if frame.returns {
            let message =
                "in a shader, the closure of `flat_map` cannot return early; `filter` its items first";
            body.kind = Kind::Error(Error::new(body.span, message));
        }
    }
}
