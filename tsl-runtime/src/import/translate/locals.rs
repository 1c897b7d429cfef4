//! Where each local variable is declared.
//!
//! naga lists them all at the top of their function. Declared there, they would live longer than they need to, and what
//! is assigned only once would not be seen to be a plain value.

use naga::{Block, Expression, Handle, LocalVariable, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::with_room;
use crate::import::source::root;

#[derive(Default)]
pub struct Homes {
    /// The variables to declare before a statement, with their first values.
    pub before: FxHashMap<*const Statement, Vec<Handle<LocalVariable>>>,
    /// The stores that declare their variable.
    pub stores: FxHashSet<*const Statement>,
    /// For each variable, whether it changes after its declaration.
    pub changes: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Mentions {
    /// Among the statements, like the next.
    first: usize,
    last: usize,
    /// Whether the first assigns all of it.
    is_assigned: bool,
    writes: usize,
}

struct Enclosed {
    /// The statement that it belongs to.
    owner: usize,
    /// The statement after its last.
    end: usize,
    repeats: bool,
}

struct Survey<'a> {
    function: &'a naga::Function,
    /// In order, each with its block.
    statements: Vec<(&'a Statement, usize)>,
    blocks: Vec<Enclosed>,
    mentions: Vec<Option<Mentions>>,
}

impl Homes {
    pub fn of(function: &naga::Function) -> Self {
        let count = function.local_variables.len();
        let mut homes = Self { changes: vec![false; count], ..Self::default() };
        if count == 0 {
            return homes;
        }
        let mut survey =
            Survey { function, statements: Vec::new(), blocks: Vec::new(), mentions: vec![None; count] };
        survey.block(&function.body, 0, false);
        for ((local, _), mentions) in function.local_variables.iter().zip(&survey.mentions) {
            let Some(Mentions { first: mut home, last, mut is_assigned, writes: writes @ 1.. }) = *mentions
            else {
                continue;
            };
            // What a loop reads before it assigns it may be from the turn before.
            while let block = &survey.blocks[survey.statements[home].1]
                && (block.end <= last || block.repeats && !is_assigned)
            {
                (home, is_assigned) = (block.owner, false);
            }
            let statement = std::ptr::from_ref(survey.statements[home].0);
            if is_assigned {
                homes.stores.insert(statement);
            } else {
                homes.before.entry(statement).or_default().push(local);
            }
            homes.changes[local.index()] = !is_assigned || writes > 1;
        }
        homes
    }
}

impl<'a> Survey<'a> {
    fn block(&mut self, block: &'a Block, owner: usize, repeats: bool) {
        let position = self.blocks.len();
        self.blocks.push(Enclosed { owner, end: 0, repeats });
        self.list(block, position);
        self.blocks[position].end = self.statements.len();
    }

    fn list(&mut self, statements: &'a Block, block: usize) {
        let repeats = self.blocks[block].repeats;
        for statement in statements {
            let here = self.statements.len();
            self.statements.push((statement, block));
            with_room(|| match statement {
                Statement::Block(inner) => self.list(inner, block),
                Statement::If { accept, reject, .. } => {
                    [accept, reject].into_iter().for_each(|arm| self.block(arm, here, repeats))
                }
                Statement::Switch { cases, .. } => {
                    cases.iter().for_each(|case| self.block(&case.body, here, repeats))
                }
                Statement::Loop { body, continuing, .. } => {
                    [body, continuing].into_iter().for_each(|part| self.block(part, here, true))
                }
                Statement::Emit(range) => {
                    for expression in range.clone() {
                        match self.function.expressions[expression] {
                            Expression::Load { pointer } => self.mention(pointer, false, false),
                            _ => self.mention(expression, false, false),
                        }
                    }
                }
                Statement::Store { pointer, .. } => {
                    self.mention(
                        *pointer,
                        true,
                        matches!(self.function.expressions[*pointer], Expression::LocalVariable(_)),
                    );
                }
                Statement::Call { arguments, .. } => {
                    arguments.iter().for_each(|&argument| self.mention(argument, true, false))
                }
                _ => {}
            });
        }
    }

    fn mention(&mut self, pointer: Handle<Expression>, writes: bool, is_assigned: bool) {
        if let Expression::LocalVariable(local) = root(self.function, pointer) {
            let here = self.statements.len() - 1;
            let mentions = self.mentions[local.index()].get_or_insert(Mentions {
                first: here,
                last: here,
                is_assigned,
                writes: 0,
            });
            (mentions.last, mentions.writes) = (here, mentions.writes + usize::from(writes));
        }
    }
}
