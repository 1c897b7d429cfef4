//! Decides which values get a `let`, and which are printed where they are used.
//!
//! Every value without a name starts out deferred to its use. A walk in the order of execution takes
//! that back wherever deferring would change the result, repeat or move real work, or make an
//! expression too long to read.

use rustc_hash::FxHashMap;

use crate::graph::*;

/// The most operations in one expression.
const MOST_OPERATIONS: u8 = 20;
/// The most nodes in one expression. It bounds the depth too, which Tint limits.
const MOST_NODES: u8 = 48;
/// The most nodes in an expression such as `lights[i].color.x`, which is repeated at each use.
const MOST_REPEATED: u8 = 6;

/// Memory is tracked in this many classes: resources in the first, variables spread over the rest.
const CLASSES: usize = u32::BITS as usize;
const RESOURCES: u32 = 1;

pub struct Plan<'a> {
    pub(super) function: &'a Function,
    trees: Vec<Tree>,
    /// The range of each loop's counter.
    pub(super) counters: FxHashMap<ValueId, Range>,
    /// Counts the statements walked.
    now: u32,
    last_read: [u32; CLASSES],
    last_write: [u32; CLASSES],
    /// When a block last began or ended, or an effect stood by itself.
    last_control: u32,
    /// When the innermost open loop began.
    loop_start: u32,
}

/// A value with the operands that are printed inside it.
#[derive(Clone, Copy, Default)]
pub struct Tree {
    /// It is printed where it is used.
    pub deferred: bool,
    /// WGSL compilers evaluate it.
    pub constant: bool,
    /// It must not be skipped, as the right side of `&&` may be.
    pub eager: bool,
    /// The position of the operand that WGSL compilers must not see, if any.
    hidden: Option<u8>,
    operations: u8,
    nodes: u8,
    /// Sets of memory classes.
    reads: u32,
    writes: u32,
    time: u32,
}

impl Tree {
    /// Whether it only selects from what is at hand.
    pub fn is_free(&self) -> bool {
        self.operations == 0 && self.nodes <= MOST_REPEATED
    }
}

/// Whether `expr` gets a `let` however it is used.
fn must_stand_alone(expr: &Expr) -> bool {
    match expr {
        Expr::Atomic(AtomicOp::CompareExchangeWeak, ..) => true,
        // naga writes these in HLSL or GLSL as several operations, with no parentheses around the whole.
        Expr::Op(Op::Pack4xU8 | Op::Pack4xU8Clamp | Op::Atanh | Op::FwidthCoarse | Op::FwidthFine, _) => true,
        _ => false,
    }
}

fn class(root: Root) -> u32 {
    match root {
        Root::Resource(_) => RESOURCES,
        Root::Variable(id) => 2 << (id.index() % (CLASSES - 1)),
    }
}

fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

impl<'a> Plan<'a> {
    pub fn new(function: &'a Function) -> Self {
        let start = |value: &ValueData| {
            let deferred = value.name.is_none() && value.expr.is_leaf();
            Tree { deferred, constant: matches!(value.expr, Expr::Const(_)), ..Tree::default() }
        };
        let mut plan = Self {
            function,
            trees: function.values.iter().map(start).collect(),
            counters: FxHashMap::default(),
            now: 0,
            last_read: [0; CLASSES],
            last_write: [0; CLASSES],
            last_control: 0,
            loop_start: 0,
        };
        plan.block(&function.body);
        plan
    }

    #[inline]
    pub fn tree(&self, value: ValueId) -> &Tree {
        &self.trees[value.index()]
    }

    /// The expression that is printed for `value`, if it is not a name.
    pub fn deferred(&self, value: ValueId) -> Option<&'a Expr> {
        self.tree(value).deferred.then(|| &self.function[value].expr)
    }

    /// The position of the operand that `value` must hide, if any. Indices are looked at apart.
    #[inline]
    pub fn hidden_operand(&self, value: ValueId) -> Option<usize> {
        self.tree(value).hidden.map(usize::from)
    }

    #[inline]
    pub fn needs_neighbours(&self, expr: &Expr) -> bool {
        expr.properties().effects(self.function).needs_neighbours
    }

    fn block(&mut self, block: &Block) {
        for stmt in block {
            self.now += 1;
            if let Stmt::Let(value) = *stmt {
                self.define(value);
                continue;
            }
            stmt.operands(|operand| self.consume(operand));
            match *stmt {
                Stmt::Declare(variable, _) => self.touch(0, class(Root::Variable(variable))),
                Stmt::Store { ref place, .. } => self.touch(0, class(place.root)),
                Stmt::Loop { range, ref body, .. } => {
                    let outer = std::mem::replace(&mut self.loop_start, self.now);
                    self.last_control = self.now;
                    // The end of a range is evaluated on every turn.
                    range.inspect(|range| self.consume(range.end));
                    self.counters.extend(range.map(|range| (range.counter, range)));
                    self.block(body);
                    self.loop_start = outer;
                }
                _ => {
                    self.last_control = self.now;
                    stmt.blocks().for_each(|block| self.block(block));
                }
            }
        }
        self.now += 1;
        self.last_control = self.now;
    }

    fn define(&mut self, id: ValueId) {
        let value = &self.function[id];
        let mut tree = Tree { time: self.now, nodes: 1, constant: true, ..Tree::default() };
        let is_free = match &value.expr {
            // Most values are such, and need none of the questions below.
            Expr::Op(op, operands) if op.properties().is_pure() => {
                operands.iter().for_each(|&operand| self.absorb(operand, &mut tree));
                None
            }
            expr if expr.is_leaf() => return,
            expr => {
                expr.operands(|operand| self.absorb(operand, &mut tree));
                let reads = if expr.is_pure() { 0 } else { self.note_effects(expr, &mut tree) };
                match expr {
                    Expr::Part(..) | Expr::Swizzle(..) | Expr::Index(..) => Some(true),
                    Expr::Splat(_) => Some(matches!(value.ty, Type::Vector(..))),
                    Expr::Load(_) => Some(reads != RESOURCES),
                    _ => None,
                }
            }
        };
        let operands_are_constant = tree.constant;
        tree.constant = operands_are_constant && self.compilers_agree(value);
        if !tree.constant {
            tree.hidden = self.refused_operand(value).or(operands_are_constant.then_some(0));
        }
        tree.operations = tree.operations.saturating_add(u8::from(!is_free.unwrap_or(tree.constant)));
        tree.deferred = value.name.is_none()
            && (value.uses == 1 || value.uses > 1 && tree.is_free())
            && tree.operations <= MOST_OPERATIONS
            && tree.nodes <= MOST_NODES
            && !must_stand_alone(&value.expr);
        if let Type::Unit = value.ty {
            self.last_control = self.now;
        }
        self.trees[id.index()] = tree;
    }

    /// Adds `operand` to `tree`, if it can be printed inside it.
    #[inline(always)]
    fn absorb(&mut self, operand: ValueId, tree: &mut Tree) {
        self.consume(operand);
        let inner = &self.trees[operand.index()];
        tree.constant &= inner.deferred & inner.constant;
        if inner.deferred {
            tree.operations = tree.operations.saturating_add(inner.operations);
            tree.nodes = tree.nodes.saturating_add(inner.nodes);
            tree.eager |= inner.eager;
            tree.reads |= inner.reads;
            tree.writes |= inner.writes;
        }
    }

    /// Adds what `expr` itself does to `tree`, and gives the classes that it reads.
    fn note_effects(&mut self, expr: &Expr, tree: &mut Tree) -> u32 {
        let resources = |touched| if touched { RESOURCES } else { 0 };
        let (properties, class) = (expr.properties(), |variable| class(Root::Variable(variable)));
        let effects = properties.effects(self.function);
        let lent = expr.lent().fold(0, |set, variable| set | class(variable));
        let reads = lent | resources(effects.reads) | properties.variable().map_or(0, class);
        let writes = lent | resources(effects.writes);
        self.touch(reads, writes);
        tree.reads |= reads;
        tree.writes |= writes;
        tree.eager |= writes != 0 || effects.needs_neighbours;
        reads
    }

    fn touch(&mut self, reads: u32, writes: u32) {
        members(reads).for_each(|class| self.last_read[class] = self.now);
        members(writes).for_each(|class| self.last_write[class] = self.now);
    }

    /// Gives `value` a `let` unless it may be evaluated now instead of where it was defined.
    #[inline]
    fn consume(&mut self, value: ValueId) {
        let tree = &self.trees[value.index()];
        if !tree.deferred || tree.nodes == 0 {
            return;
        }
        if !tree.is_free() && self.last_control > tree.time
            || (tree.reads | tree.writes) != 0 && self.conflicts(tree)
        {
            self.trees[value.index()].deferred = false;
        }
    }

    /// Whether what has happened to memory since `tree` was defined must come after it.
    fn conflicts(&self, tree: &Tree) -> bool {
        self.loop_start > tree.time
            || members(tree.reads | tree.writes).any(|class| self.last_write[class] > tree.time)
            || members(tree.writes).any(|class| self.last_read[class] > tree.time)
    }
}
