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
            match self.function.values[position] {
                Value { uses: 0, .. } => {}
                Value { expr: Expr::Input(input), .. } => self.function.inputs.insert(input),
                Value { expr: Expr::Uniform(id) | Expr::BufferLength(id), .. } => {
                    self.note_resource(id, false)
                }
                _ => {}
            }
        }
        self.seal(result)
    }

    /// Ends a function that has only parameters and `textures`, as one that `wgsl` defines.
    pub fn finish_foreign(mut self, result: Type, wgsl: Arc<str>, textures: &[ResourceId]) -> Arc<Function> {
        self.function.foreign = Some(wgsl);
        let passed = textures.iter().map(|&id| ResourceUse { read: true, ..self.function[id].clone() });
        self.function.resources = passed.collect();
        // We cannot see whether it discards or waits at a barrier.
        self.function.effects.writes = true;
        self.seal(result)
    }

    fn seal(mut self, result: Type) -> Arc<Function> {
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
            Stmt::Store { place, .. } => self.note_root(place.root, true),
            Stmt::Debug { .. } | Stmt::Assert { .. } => self.function.effects.debugs = true,
            _ => {}
        }
        stmt.operands(|operand| self.function.values[operand.index()].uses += 1);
        true
    }

    fn keep_value(&mut self, value: ValueId) -> bool {
        let effects = self.effects(&self.function[value].expr);
        if self.function[value].uses == 0 && !effects.writes && !effects.debugs {
            return false;
        }
        let (earlier, rest) = self.function.values.split_at_mut(value.index());
        rest[0].expr.operands(|operand| earlier[operand.index()].uses += 1);
        match rest[0].expr {
            Expr::Load(Place { root, .. }) => self.note_root(root, false),
            Expr::Atomic(_, Place { root, .. }, _) | Expr::UniformLoad(Place { root, .. }) => {
                self.note_root(root, false);
                self.note_root(root, true);
            }
            Expr::Texture(ref call) => {
                let texture = call.texture;
                self.note_resource(texture, effects.writes);
                self.function.effects.reads |= effects.reads;
            }
            Expr::Call(callee, _) => self.note_call(callee),
            _ => self.function.effects.writes |= effects.writes,
        }
        true
    }

    fn note_root(&mut self, root: Root, written: bool) {
        if let Root::Resource(resource) = root {
            self.note_resource(resource, written);
            self.function.effects.reads |= !written;
        }
    }

    fn note_resource(&mut self, id: ResourceId, written: bool) {
        let used = &mut self.function.resources[id.index()];
        used.read |= !written;
        used.written |= written;
        self.function.effects.writes |= written;
    }

    fn note_call(&mut self, id: CalleeId) {
        let Function { callees, resources, inputs, effects, .. } = &mut self.function;
        let callee = &callees[id.index()];
        inputs.extend(callee.inputs);
        effects.reads |= callee.effects.reads;
        effects.writes |= callee.effects.writes;
        effects.debugs |= callee.effects.debugs;
        for theirs in callee.resources.iter().filter(|used| used.read || used.written) {
            let ours = &mut resources[self.resource_ids[&theirs.resource].index()];
            ours.read |= theirs.read;
            ours.written |= theirs.written;
        }
    }
}
