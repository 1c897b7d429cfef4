//! Completes a function: drops what nothing needs, and sums up what the rest uses.

use std::sync::Arc;

use super::Builder;
use crate::graph::fingerprint::Structure;
use crate::graph::*;

impl Builder {
    /// Ends the function. Every path of one with a `result` must have returned.
    pub fn finish(mut self, result: Type) -> Arc<Function> {
        let mut body = std::mem::take(&mut self.blocks[0].statements);
        self.sweep(&mut body);
        self.function.body = body;
        for position in 0..self.function.values.len() {
            let value = &self.function.values[position];
            if value.uses > 0 && value.expr.is_leaf() && !value.expr.is_pure() {
                self.note(value.expr.properties());
            }
        }
        self.function.result = result;
        self.function.fingerprint = Fingerprint::of(&Structure(&self.function));
        Arc::new(self.function)
    }

    /// Walks backwards, so that all uses of a value are counted when its `Let` is reached.
    fn sweep(&mut self, block: &mut Block) {
        let mut kept = block.len();
        for position in (0..block.len()).rev() {
            let stmt = &mut block[position];
            if !matches!(stmt, Stmt::Let(_)) {
                stmt.blocks_mut().rev().for_each(|block| self.sweep(block));
            }
            if self.keep(stmt) {
                kept -= 1;
                if kept != position {
                    block.swap(position, kept);
                }
            }
        }
        block.drain(..kept);
    }

    fn keep(&mut self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Let(value) => return self.keep_value(*value),
            Stmt::If { then, otherwise, .. } if then.is_empty() && otherwise.is_empty() => return false,
            Stmt::Store { .. } => self.note(stmt.properties(&self.function)),
            Stmt::Debug { .. } | Stmt::Assert { .. } => self.function.effects.debugs = true,
            _ => {}
        }
        stmt.operands(|operand| self.function.values[operand.index()].uses += 1);
        true
    }

    fn keep_value(&mut self, value: ValueId) -> bool {
        let ValueData { expr, uses, .. } = &self.function[value];
        if *uses == 0 && matches!(self.effects(expr), Effects { writes: false, debugs: false, .. }) {
            return false;
        }
        let (earlier, rest) = self.function.values.split_at_mut(value.index());
        rest[0].expr.operands(|operand| earlier[operand.index()].uses += 1);
        if !rest[0].expr.is_pure() {
            self.note(self.function[value].expr.properties());
        }
        true
    }

    /// Adds what one needed value or statement does to the function's summaries.
    fn note(&mut self, properties: Properties) {
        self.function.effects.extend(properties.effects(&self.function));
        match properties.reach {
            Reach::Nothing | Reach::Outcome(_) | Reach::Memory(Root::Variable(_), _) => {}
            Reach::Input(input) => self.function.inputs.insert(input),
            Reach::Memory(Root::Resource(id), touch) => {
                let used = &mut self.function.resources[id.index()];
                used.read |= touch != Touch::Write;
                used.written |= touch.writes();
            }
            Reach::Callee(id) => self.note_call(id),
        }
    }

    fn note_call(&mut self, id: CalleeId) {
        let Function { callees, resources, inputs, .. } = &mut self.function;
        let callee = &callees[id.index()];
        inputs.extend(callee.inputs);
        for theirs in callee.resources.iter().filter(|used| used.read || used.written) {
            let ours = &mut resources[self.resource_ids[&theirs.resource].index()];
            ours.read |= theirs.read;
            ours.written |= theirs.written;
        }
    }
}
