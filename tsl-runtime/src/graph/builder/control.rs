//! Blocks, branches, loops and jumps.
//!
//! Build each block between [`Builder::open`] and [`Builder::close`], then hand the blocks to the
//! statement that owns them.

use super::{Builder, OpenBlock};
use crate::graph::*;

/// A finished block that no statement owns yet.
#[derive(Default)]
pub struct Closed {
    statements: Block,
    ended: bool,
}

impl Closed {
    /// Whether control can reach its end.
    pub fn completes(&self) -> bool {
        !self.ended
    }
}

impl Builder {
    /// Whether control can reach the current position.
    pub fn is_reachable(&self) -> bool {
        !self.block().ended
    }

    /// How many blocks are open, the function's body included.
    pub fn depth(&self) -> usize {
        self.blocks.len()
    }

    pub fn label(&mut self) -> Label {
        self.is_broken.push(false);
        Label(self.is_broken.len() as u32 - 1)
    }

    /// Starts a block that runs at most once each time its statement does.
    pub fn open(&mut self) {
        let block =
            OpenBlock { id: self.is_open.len() as u32, statements: Vec::new(), ended: self.block().ended };
        self.is_open.push(true);
        self.blocks.push(block);
    }

    /// Starts the body of a loop.
    pub fn open_loop(&mut self) {
        // A store later in the body comes before the reads of the next turn.
        self.epoch += 1;
        self.open();
    }

    /// Starts the body of a loop over `start..end`.
    pub fn open_range(&mut self, start: ValueId, end: ValueId) -> Range {
        self.open_loop();
        Range { counter: self.fresh(Expr::Counter, self.ty(start), self.block().id), start, end }
    }

    /// Ends the innermost block that was opened.
    pub fn close(&mut self) -> Closed {
        let Some(OpenBlock { id, statements, ended }) = self.blocks.pop() else { return Closed::default() };
        self.is_open[id as usize] = false;
        Closed { statements, ended }
    }

    /// The statements so far of the innermost open block.
    pub fn open_statements(&self) -> &[Stmt] {
        &self.block().statements
    }

    /// Ends the innermost block that was opened, as if it never had been.
    pub fn dissolve(&mut self) {
        let Closed { mut statements, ended } = self.close();
        let outer = self.block().id;
        for stmt in &statements {
            if let Stmt::Let(value) = *stmt {
                self.origins[value.index()].block = outer;
            }
        }
        self.block_mut().statements.append(&mut statements);
        self.block_mut().ended = ended;
    }

    pub fn branch(&mut self, condition: ValueId, then: Closed, otherwise: Closed) {
        let ends = then.ended && otherwise.ended;
        let stmt =
            Stmt::If { condition, then: then.statements, otherwise: otherwise.statements, at: self.at };
        self.push_ending(stmt, ends);
    }

    pub fn switch(
        &mut self,
        label: Label,
        selector: ValueId,
        cases: Vec<(Vec<u32>, Closed)>,
        default: Closed,
    ) {
        // Passes take it for a labelled block, and may drop the selector with any call in it.
        let selector = if cases.is_empty() { self.zero(Type::I32) } else { selector };
        let ends =
            default.ended && cases.iter().all(|(_, body)| body.ended) && !self.is_broken[label.index()];
        let cases = cases
            .into_iter()
            .map(|(selectors, body)| SwitchCase { selectors, body: body.statements })
            .collect();
        self.push_ending(
            Stmt::Switch { label, selector, cases, default: default.statements, at: self.at },
            ends,
        );
    }

    /// A block that `break` can leave.
    pub fn labelled(&mut self, label: Label, body: Closed) {
        if self.is_broken[label.index()] {
            let selector = self.zero(Type::I32);
            self.switch(label, selector, Vec::new(), body);
        } else if self.is_reachable() {
            let block = self.block_mut();
            block.statements.extend(body.statements);
            block.ended = body.ended;
        }
    }

    pub fn repeat(&mut self, label: Label, range: Option<Range>, body: Closed) {
        let ends = range.is_none() && !self.is_broken[label.index()];
        self.push_ending(Stmt::Loop { label, range, body: body.statements, at: self.at }, ends);
    }

    pub fn break_(&mut self, label: Label) {
        self.is_broken[label.index()] |= self.is_reachable();
        self.push_ending(Stmt::Break(label), true);
    }

    pub fn continue_(&mut self, label: Label) {
        self.push_ending(Stmt::Continue(label), true);
    }

    pub fn return_(&mut self, value: Option<ValueId>) {
        let value = value.filter(|&value| self.ty(value) != Type::Unit);
        self.push_ending(Stmt::Return(value), true);
    }

    pub fn debug(&mut self, value: ValueId, text: &'static str) {
        self.push(Stmt::Debug { value, text, at: self.at });
    }

    pub fn assert(&mut self, condition: ValueId, message: &'static str, shown: &[ValueId]) {
        self.push(Stmt::Assert { condition, message, shown: shown.into(), at: self.at });
    }

    /// Declares a variable of type `ty` before the `depth` innermost open blocks, to carry a value
    /// out of them.
    pub fn declare_outside(&mut self, depth: usize, name: &'static str, ty: Type) -> VariableId {
        let zero = self.zero(ty);
        let variable = self.variable(name, ty);
        let outer = self.blocks.len() - 1 - depth;
        if !self.blocks[outer].ended {
            self.blocks[outer].statements.push(Stmt::Declare(variable, zero));
        }
        variable
    }

    fn push_ending(&mut self, stmt: Stmt, ends: bool) {
        self.push(stmt);
        self.block_mut().ended |= ends;
    }
}
