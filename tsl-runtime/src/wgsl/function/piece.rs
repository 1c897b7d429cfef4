//! Prints a run of statements as a function of its own, which drivers inline again.
//!
//! Such a piece takes the values and variables that it mentions under their own names, and hands back
//! through pointers those of its own that are needed later. If a jump can leave it, it returns a
//! number that says which did.

use std::mem::{replace, take};

use rustc_hash::FxHashSet;

use super::super::names::Name;
use super::split::Cuts;
use super::{Body, LocalName, passed_inputs};
use crate::graph::*;

// What a piece returns after each kind of jump. After running to its end, it returns zero.
const BREAK: u32 = 1;
const CONTINUE: u32 = 2;
const RETURN: u32 = 3;

/// Something with a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symbol {
    Value(ValueId),
    Variable(VariableId),
}

/// What a run of statements shares with the rest of its function.
#[derive(Default)]
pub struct Shared {
    pub taken: FxHashSet<Symbol>,
    pub given: FxHashSet<Symbol>,
}

/// The jumps that leave some statements.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub count: usize,
    breaks: Option<Label>,
    continues: Option<Label>,
    returns: bool,
    /// The variable that takes the function's result, and the pointer to it.
    result: Name,
}

/// The variable that says how the latest pieces ended, and the jumps that it may stand for.
pub type PendingJumps = Option<(Name, Exits)>;

impl Exits {
    pub fn of(block: &[Stmt]) -> Self {
        let mut exits = Self::default();
        exits.add(block, false, false);
        exits
    }

    fn add(&mut self, block: &[Stmt], in_loop: bool, in_switch: bool) {
        for stmt in block {
            match *stmt {
                Stmt::Break(label) if !in_loop && !in_switch => self.breaks = Some(label),
                Stmt::Continue(label) if !in_loop => self.continues = Some(label),
                Stmt::Return(_) => self.returns = true,
                _ => {
                    let in_loop = in_loop || matches!(stmt, Stmt::Loop { .. });
                    let in_switch = in_switch || matches!(stmt, Stmt::Switch { .. });
                    stmt.blocks().for_each(|inner| self.add(inner, in_loop, in_switch));
                    continue;
                }
            }
            self.count += 1;
        }
    }
}

impl<'a> Body<'a, '_> {
    pub fn piece(&mut self, run: &'a [Stmt], shared: Shared, pending: &mut PendingJumps) {
        let [taken, given] = [shared.taken, shared.given].map(|slots| {
            let mut slots = Vec::from_iter(slots);
            slots.sort_unstable();
            slots
        });
        let function = self.function;
        let mut exits = pending.map_or_else(Exits::default, |(_, exits)| exits);
        exits.add(run, false, false);
        let has_result = exits.returns && function.result != Type::Unit;
        if has_result && exits.result.is_empty() {
            exits.result = self.outside("result", function.result);
        }
        let outside: Vec<_> =
            given.iter().map(|&slot| self.outside(self.wish(slot), self.local(slot).1)).collect();

        // Each argument, its type, and whether it is passed by pointer.
        let plain = |name| LocalName { name, is_pointer: false };
        let mut passed = Vec::new();
        passed.extend(taken.iter().map(|&slot| (self.local(slot), matches!(slot, Symbol::Variable(_)))));
        passed.extend(
            passed_inputs(self.routine, self.module.code)
                .map(|input| ((plain(self.inputs[input as usize]), input.ty()), false)),
        );
        passed.extend(
            given.iter().zip(&outside).map(|(&slot, &name)| ((plain(name), self.local(slot).1), true)),
        );
        passed.extend(has_result.then_some(((plain(exits.result), function.result), true)));
        let (mut params, mut arguments) = (Vec::new(), Vec::new());
        for &((local, ty), by_pointer) in &passed {
            let (ty, name) = (self.module.spell(ty), &self.module.names[local.name]);
            params.push(if by_pointer {
                format!("{name}: ptr<function, {ty}>")
            } else {
                format!("{name}: {ty}")
            });
            arguments.push([if by_pointer && !local.is_pointer { "&" } else { "" }, name].concat());
        }

        let jumps = (exits.count > 0).then_some(exits);
        let name = self.module.global(&format!("{}_part", function.name));
        let head = format!("fn {name}({}){}", params.join(", "), jumps.map_or("", |_| " -> u32"));
        let lend = |this: &mut Self, is_inside: bool| {
            for (&slot, &((local, _), _)) in taken.iter().zip(&passed) {
                if let Symbol::Variable(id) = slot {
                    this.variables[id.index()].is_pointer = is_inside || local.is_pointer;
                }
            }
        };
        lend(self, true);
        self.print_piece(&head, run, jumps, given.into_iter().zip(outside));
        lend(self, false);

        self.size += arguments.len();
        let call = format!("{name}({});", arguments.join(", "));
        let line = match *pending {
            _ if jumps.is_none() => format!("{call}\n"),
            Some((exit, _)) => format!("if {0} == 0u {{ {0} = {call} }}\n", &self.module.names[exit]),
            None => {
                let (exit, _) = *pending.insert((self.module.names.temporary("exit"), exits));
                format!("var {} = {call}\n", &self.module.names[exit])
            }
        };
        self.module.out.start(function.at, &line);
        *pending = pending.map(|(exit, _)| (exit, exits));
    }

    /// Declares a variable for a piece to write.
    fn outside(&mut self, wish: &str, ty: Type) -> Name {
        let name = self.module.names.temporary(wish);
        self.module.out.start(self.function.at, "var ");
        self.module.out.string.extend([&self.module.names[name], " = "]);
        self.module.push_zero(ty);
        self.push(";\n");
        name
    }

    fn print_piece(
        &mut self,
        head: &str,
        run: &'a [Stmt],
        exits: Option<Exits>,
        given: impl Iterator<Item = (Symbol, Name)>,
    ) {
        let (at, scope) = (self.function.at, self.module.names.open());
        let caller = take(&mut self.module.out);
        let (size, guards) = (self.size, self.guards);
        let cuts = replace(&mut self.cuts, Cuts::None);
        (self.exits, self.guards) = (exits, guards + u32::from(caller.depth > 1 || exits.is_some()));
        self.module.out.start(at, head);
        self.push(" {\n");
        self.module.out.depth = 1;
        self.unsplit(run);
        for (slot, outside) in given {
            let inside = match slot {
                Symbol::Value(id) => &mut self.values[id.index()],
                Symbol::Variable(id) => &mut self.variables[id.index()].name,
            };
            let (inside, names) = (replace(inside, outside), &self.module.names);
            self.module.out.start(at, &format!("*{} = {};\n", &names[outside], &names[inside]));
        }
        if exits.is_some() {
            self.module.out.start(at, "return 0u;\n");
        }
        self.module.out.declare(Some(at), "}\n");
        self.module.names.close(scope);
        (self.cuts, self.exits, self.guards, self.size) = (cuts, None, guards, size);
        let piece = replace(&mut self.module.out, caller);
        self.module.helpers.push(&piece.string);
        self.module.helpers.lines.extend(piece.lines);
    }

    /// Carries out the jump that left the latest pieces, if one did.
    pub fn finish_jumps(&mut self, pending: PendingJumps) {
        let Some((exit, Exits { breaks, continues, returns, result, .. })) = pending else { return };
        let (out, names) = (&mut self.module.out, &self.module.names);
        let give = format!("return {}", &names[result]);
        let jumps = [
            breaks.map(|_| (BREAK, "break")),
            continues.map(|_| (CONTINUE, "continue")),
            returns.then_some((RETURN, give.trim_end())),
        ];
        for (code, jump) in jumps.into_iter().flatten() {
            out.start(self.function.at, &format!("if {} == {code}u {{ {jump}; }}\n", &names[exit]));
        }
    }

    /// Prints `stmt` if it is a jump that leaves the current piece.
    pub fn exit(&mut self, stmt: &Stmt, at: Location) -> bool {
        let Some(exits) = self.exits else { return false };
        let code = match *stmt {
            Stmt::Break(label) if exits.breaks == Some(label) => BREAK,
            Stmt::Continue(label) if exits.continues == Some(label) => CONTINUE,
            Stmt::Return(_) => RETURN,
            _ => return false,
        };
        if let Stmt::Return(Some(value)) = *stmt {
            self.module.out.start(at, &format!("*{} = ", &self.module.names[exits.result]));
            self.end_with(value);
        }
        self.module.out.start(at, &format!("return {code}u;\n"));
        true
    }

    fn local(&self, slot: Symbol) -> (LocalName, Type) {
        match slot {
            Symbol::Value(id) => {
                (LocalName { name: self.values[id.index()], is_pointer: false }, self.function[id].ty)
            }
            Symbol::Variable(id) => (self.variables[id.index()], self.function[id].ty),
        }
    }

    fn wish(&self, slot: Symbol) -> &'static str {
        match slot {
            Symbol::Value(id) => self.function[id].name.unwrap_or("value"),
            Symbol::Variable(id) => self.function[id].name,
        }
    }
}
