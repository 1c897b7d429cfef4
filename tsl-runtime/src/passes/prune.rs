//! Drops what a GPU has no use for: `dbg!`, `assert!`, and whatever does not lead to an effect or a
//! result, such as a variable that is only ever written.

use std::sync::Arc;

use crate::graph::*;

const NONE: u32 = u32::MAX;

pub fn run(function: &mut Arc<Function>) {
    // The builder has dropped unused values already.
    if !function.effects.debugs && function.variables.is_empty() {
        return;
    }
    let mut marker = Marker::new(function);
    marker.index(&function.body, NONE);
    marker.mark();
    if marker.sites.iter().all(|site| site.live) {
        return;
    }
    let live: Vec<bool> = marker.sites.iter().map(|site| site.live).collect();
    let uses = marker.uses;
    let function = Arc::make_mut(function);
    function.values.iter_mut().zip(uses).for_each(|(value, uses)| value.uses = uses);
    sweep(&mut function.body, &mut live.into_iter());
}

fn sweep(block: &mut Block, live: &mut impl Iterator<Item = bool>) {
    block.retain_mut(|stmt| {
        let keep = live.next() == Some(true);
        stmt.blocks_mut().for_each(|block| sweep(block, live));
        keep
    });
}

/// A statement, numbered in the order of the text.
struct NumberedStmt<'a> {
    stmt: &'a Stmt,
    parent: u32,
    live: bool,
}

/// What makes statements matter once it does: a variable its stores, and a label its jumps.
#[derive(Clone, Copy)]
enum Owner {
    Variable(VariableId),
    Label(Label),
}

struct Marker<'a> {
    function: &'a Function,
    sites: Vec<NumberedStmt<'a>>,
    /// The site of each value's `Let`.
    definitions: Vec<u32>,
    uses: Vec<u32>,
    /// The start of each owner's list in `links`.
    heads: Vec<u32>,
    /// A site, and the next link.
    links: Vec<(u32, u32)>,
    pending: Vec<u32>,
}

impl<'a> Marker<'a> {
    fn new(function: &'a Function) -> Self {
        let values = function.values.len();
        Self {
            function,
            sites: Vec::with_capacity(values + 16),
            definitions: vec![NONE; values],
            uses: vec![0; values],
            heads: Vec::new(),
            links: Vec::new(),
            pending: Vec::with_capacity(32),
        }
    }

    fn index(&mut self, block: &'a Block, parent: u32) {
        for stmt in block {
            let site = self.sites.len() as u32;
            self.sites.push(NumberedStmt { stmt, parent, live: false });
            if let Stmt::Let(value) = *stmt {
                self.definitions[value.index()] = site;
                if self.function[value].expr.is_pure() {
                    continue;
                }
            }
            let properties = stmt.properties(self.function);
            if properties.effects(self.function).writes || matches!(stmt, Stmt::Return(_)) {
                self.need(site);
            }
            match *stmt {
                Stmt::Let(value) => {
                    self.function[value].expr.lent().for_each(|id| self.link(Owner::Variable(id), site));
                }
                Stmt::Break(label) | Stmt::Continue(label) => self.link(Owner::Label(label), site),
                _ => {
                    properties.variable().inspect(|&id| self.link(Owner::Variable(id), site));
                    stmt.blocks().for_each(|block| self.index(block, site));
                }
            }
        }
    }

    fn mark(&mut self) {
        let function = self.function;
        function
            .params
            .iter()
            .filter_map(|param| param.lent())
            .for_each(|id| self.need_all(Owner::Variable(id)));
        while let Some(site) = self.pending.pop() {
            let NumberedStmt { stmt, parent, .. } = self.sites[site as usize];
            self.need(parent);
            stmt.operands(|operand| self.note_use(operand));
            match *stmt {
                Stmt::Let(value) => {
                    let expr = &function[value].expr;
                    expr.operands(|operand| self.note_use(operand));
                    for id in expr.properties().variable().into_iter().chain(expr.lent()) {
                        self.need_all(Owner::Variable(id));
                    }
                }
                Stmt::Loop { label, .. } | Stmt::Switch { label, .. } => self.need_all(Owner::Label(label)),
                _ => {}
            }
        }
    }

    fn note_use(&mut self, value: ValueId) {
        self.uses[value.index()] += 1;
        self.need(self.definitions[value.index()]);
    }

    fn need(&mut self, site: u32) {
        if let Some(NumberedStmt { live: live @ false, .. }) = self.sites.get_mut(site as usize) {
            *live = true;
            self.pending.push(site);
        }
    }

    fn need_all(&mut self, owner: Owner) {
        let mut link = std::mem::replace(self.head(owner), NONE);
        while let Some(&(site, next)) = self.links.get(link as usize) {
            self.need(site);
            link = next;
        }
    }

    fn link(&mut self, owner: Owner, site: u32) {
        let link = self.links.len() as u32;
        let next = std::mem::replace(self.head(owner), link);
        self.links.push((site, next));
    }

    fn head(&mut self, owner: Owner) -> &mut u32 {
        let position = match owner {
            Owner::Variable(id) => id.index(),
            Owner::Label(label) => self.function.variables.len() + label.index(),
        };
        if position >= self.heads.len() {
            self.heads.resize(position + 1, NONE);
        }
        &mut self.heads[position]
    }
}
