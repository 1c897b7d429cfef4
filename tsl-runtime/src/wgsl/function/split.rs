//! Spreads a huge function, such as a long unrolled loop, over several.
//!
//! naga's time to parse a function grows with the square of its size. So runs of statements move into
//! functions of their own, called pieces, which drivers inline again. A piece takes the values and
//! variables that it mentions under their own names, and hands back through pointers those of its
//! own that are needed later. If a jump can leave it, it returns a number that says which did.

use std::mem::{replace, take};

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::names::Name;
use super::{Body, Local, passed_inputs};
use crate::graph::*;
use crate::passes::limits::{self, size};

/// A function of more statements than this is split.
pub const THRESHOLD: usize = 2_000;
const LARGEST_PIECE: usize = 256;
const SMALLEST_PIECE: usize = 24;

/// Something with a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Slot {
    Value(ValueId),
    Variable(VariableId),
}

/// The jumps that leave the piece being printed.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Exits {
    breaks: Option<Label>,
    continues: Option<Label>,
    returns: bool,
    /// The pointer that takes the function's result.
    result: Name,
}

impl Exits {
    // What a piece returns after each kind of jump. After running to its end, it returns zero.
    const BREAK: u32 = 1;
    const CONTINUE: u32 = 2;
    const RETURN: u32 = 3;

    fn add(&mut self, stmt: &Stmt, in_loop: bool, in_switch: bool) {
        match *stmt {
            Stmt::Break(label) if !in_loop && !in_switch => self.breaks = Some(label),
            Stmt::Continue(label) if !in_loop => self.continues = Some(label),
            Stmt::Return(_) => self.returns = true,
            _ => {
                let in_loop = in_loop || matches!(stmt, Stmt::Loop { .. });
                let in_switch = in_switch || matches!(stmt, Stmt::Switch { .. });
                stmt.blocks().flatten().for_each(|inner| self.add(inner, in_loop, in_switch));
            }
        }
    }
}

/// What a run of statements shares with the rest of its function.
#[derive(Default)]
struct Interface {
    taken: FxHashSet<Slot>,
    given: FxHashSet<Slot>,
}

impl<'a> Body<'a, '_> {
    pub fn split(&mut self, block: &'a [Stmt]) {
        let mut last_mention = FxHashMap::default();
        let mentions: Vec<_> = block.iter().map(|stmt| self.free_slots(stmt)).collect();
        for (position, slots) in mentions.iter().enumerate() {
            last_mention.extend(slots.iter().map(|&slot| (slot, position)));
        }
        let mut start = 0;
        while start < block.len() {
            let (mut end, mut total, mut shared) = (start, 0, Interface::default());
            // The last statement stays, so that WGSL compilers still see whether the block returns.
            while end + 1 < block.len()
                && total + size(&block[end..=end]) <= LARGEST_PIECE
                && shared.taken.len() + shared.given.len() + mentions[end].len() + 2 <= limits::PARAMETERS
            {
                for slot in &mentions[end] {
                    if !shared.given.contains(slot) {
                        shared.taken.insert(*slot);
                    } else if last_mention[slot] == end {
                        shared.given.remove(slot);
                    }
                }
                shared.given.extend(self.defined(&block[end]).filter(|slot| last_mention.contains_key(slot)));
                total += size(&block[end..=end]);
                end += 1;
            }
            end = end.max(start + 1);
            if total < SMALLEST_PIECE {
                self.unsplit(&block[start..end]);
            } else {
                self.piece(&block[start..end], shared);
            }
            start = end;
        }
    }

    fn defined(&self, stmt: &Stmt) -> Option<Slot> {
        match *stmt {
            Stmt::Let(value) if !self.plan.tree(value).deferred => Some(Slot::Value(value)),
            Stmt::Declare(variable, _) => Some(Slot::Variable(variable)),
            Stmt::Loop { range, .. } => range.map(|range| Slot::Value(range.counter)),
            _ => None,
        }
    }

    /// What the text of `stmt` names but does not define.
    fn free_slots(&self, stmt: &Stmt) -> Vec<Slot> {
        let (mut named, mut defined) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![stmt];
        while let Some(stmt) = pending.pop() {
            defined.extend(self.defined(stmt));
            match *stmt {
                Stmt::Let(value) if !self.plan.tree(value).deferred => self.list_slots(value, &mut named),
                Stmt::Store { place: Place { root: Root::Variable(id), .. }, .. } => {
                    named.push(Slot::Variable(id))
                }
                _ => {}
            }
            stmt.operands(|operand| self.list_operand(operand, &mut named));
            pending.extend(stmt.blocks().flatten());
        }
        named.retain(|slot| !defined.contains(slot));
        named.sort_unstable();
        named.dedup();
        named
    }

    fn list_slots(&self, value: ValueId, slots: &mut Vec<Slot>) {
        let expr = &self.function[value].expr;
        expr.operands(|operand| self.list_operand(operand, slots));
        match expr {
            Expr::Load(Place { root: Root::Variable(id), .. }) => slots.push(Slot::Variable(*id)),
            Expr::Call(_, arguments) => {
                slots.extend(arguments.iter().filter_map(|argument| argument.lent().map(Slot::Variable)));
            }
            _ => {}
        }
    }

    fn list_operand(&self, operand: ValueId, slots: &mut Vec<Slot>) {
        if self.plan.tree(operand).deferred {
            self.list_slots(operand, slots);
        } else {
            slots.push(Slot::Value(operand));
        }
    }

    fn piece(&mut self, run: &'a [Stmt], shared: Interface) {
        let [taken, given] = [shared.taken, shared.given].map(|slots| {
            let mut slots = Vec::from_iter(slots);
            slots.sort_unstable();
            slots
        });
        let mut exits = Exits::default();
        run.iter().for_each(|stmt| exits.add(stmt, false, false));
        let (function, jumps) = (self.function, exits != Exits::default());

        let (mut params, mut arguments) = (Vec::new(), Vec::new());
        let mut owned = Vec::new();
        for slot in taken {
            let (Local { name, is_pointer }, ty) = self.local(slot);
            let (ty, name) = (self.module.spell(ty), &self.module.names[name]);
            if let Slot::Variable(id) = slot {
                params.push(format!("{name}: ptr<function, {ty}>"));
                arguments.push([if is_pointer { "" } else { "&" }, name].concat());
                owned.push((id, replace(&mut self.variables[id.index()].is_pointer, true)));
            } else {
                params.push(format!("{name}: {ty}"));
                arguments.push(name.to_owned());
            }
        }
        for input in passed_inputs(self.routine) {
            let (ty, name) = (self.module.spell(input.ty()), &self.module.names[self.inputs[input as usize]]);
            params.push(format!("{name}: {ty}"));
            arguments.push(name.to_owned());
        }

        // Each thing handed back is a variable outside, and a pointer of the same name inside.
        let mut handed: Vec<_> = given.iter().map(|&slot| (self.wish(slot), self.local(slot).1)).collect();
        handed
            .extend((exits.returns && function.result != Type::Unit).then_some(("result", function.result)));
        let mut outside = Vec::new();
        for (wish, ty) in handed {
            let name = self.module.names.temporary(wish);
            self.module.out.start(function.at, "var ");
            self.module.out.string.extend([&self.module.names[name], " = "]);
            self.module.push_zero(ty);
            self.push(";\n");
            let (ty, text) = (self.module.spell(ty), &self.module.names[name]);
            params.push(format!("{text}: ptr<function, {ty}>"));
            arguments.push(format!("&{text}"));
            outside.push(name);
        }
        exits.result = outside.get(given.len()).copied().unwrap_or_default();

        let name = self.module.global(&format!("{}_part", function.name));
        let head = format!("fn {name}({}){}", params.join(", "), if jumps { " -> u32" } else { "" });
        self.print_piece(
            &head,
            run,
            jumps.then_some(exits),
            given.iter().copied().zip(outside.iter().copied()),
        );
        for (id, is_pointer) in owned {
            self.variables[id.index()].is_pointer = is_pointer;
        }
        self.size += arguments.len();
        self.call_piece(&format!("{name}({});\n", arguments.join(", ")), jumps.then_some(exits));
    }

    fn print_piece(
        &mut self,
        head: &str,
        run: &'a [Stmt],
        exits: Option<Exits>,
        given: impl Iterator<Item = (Slot, Name)>,
    ) {
        let (at, scope) = (self.function.at, self.module.names.open());
        let caller = take(&mut self.module.out);
        let (size, guards) = (self.size, self.guards);
        (self.splits, self.exits, self.guards) = (false, exits, guards + u32::from(caller.depth > 1));
        self.module.out.start(at, head);
        self.push(" {\n");
        self.module.out.depth = 1;
        self.unsplit(run);
        for (slot, outside) in given {
            let inside = match slot {
                Slot::Value(id) => &mut self.values[id.index()],
                Slot::Variable(id) => &mut self.variables[id.index()].name,
            };
            let (inside, names) = (replace(inside, outside), &self.module.names);
            self.module.out.start(at, &format!("*{} = {};\n", &names[outside], &names[inside]));
        }
        if exits.is_some() {
            self.module.out.start(at, "return 0u;\n");
        }
        self.module.out.declare(Some(at), "}\n");
        self.module.names.close(scope);
        (self.splits, self.exits, self.guards, self.size) = (true, None, guards, size);
        let piece = replace(&mut self.module.out, caller);
        self.module.helpers.push(&piece.string);
        self.module.helpers.lines.extend(piece.lines);
    }

    fn call_piece(&mut self, call: &str, exits: Option<Exits>) {
        let at = self.function.at;
        let Some(Exits { breaks, continues, returns, result }) = exits else {
            return self.module.out.start(at, call);
        };
        let exit = self.module.names.temporary("exit");
        let (out, names) = (&mut self.module.out, &self.module.names);
        out.start(at, &format!("let {} = {call}", &names[exit]));
        let give = format!("return {}", &names[result]);
        let jumps = [
            breaks.map(|_| (Exits::BREAK, "break")),
            continues.map(|_| (Exits::CONTINUE, "continue")),
            returns.then_some((Exits::RETURN, give.trim_end())),
        ];
        for (code, jump) in jumps.into_iter().flatten() {
            out.start(at, &format!("if {} == {code}u {{ {jump}; }}\n", &names[exit]));
        }
    }

    /// Prints `stmt` if it is a jump that leaves the current piece.
    pub fn exit(&mut self, stmt: &Stmt, at: Location) -> bool {
        let Some(exits) = self.exits else { return false };
        let code = match *stmt {
            Stmt::Break(label) if exits.breaks == Some(label) => Exits::BREAK,
            Stmt::Continue(label) if exits.continues == Some(label) => Exits::CONTINUE,
            Stmt::Return(_) => Exits::RETURN,
            _ => return false,
        };
        if let Stmt::Return(Some(value)) = *stmt {
            self.module.out.start(at, &format!("*{} = ", &self.module.names[exits.result]));
            self.end_with(value);
        }
        self.module.out.start(at, &format!("return {code}u;\n"));
        true
    }

    fn local(&self, slot: Slot) -> (Local, Type) {
        match slot {
            Slot::Value(id) => {
                (Local { name: self.values[id.index()], is_pointer: false }, self.function[id].ty)
            }
            Slot::Variable(id) => (self.variables[id.index()], self.function[id].ty),
        }
    }

    fn wish(&self, slot: Slot) -> &'static str {
        match slot {
            Slot::Value(id) => self.function[id].name.unwrap_or("value"),
            Slot::Variable(id) => self.function[id].name,
        }
    }
}
