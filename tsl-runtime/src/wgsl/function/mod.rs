//! Prints one function.

mod bounds;
mod constant;
mod expr;
mod guard;
mod memory;
mod opengl;
mod operator;
mod piece;
mod plan;
mod split;
mod stmt;
mod store;

use super::names::Name;
use super::printer::Printer;
use crate::Result;
use crate::graph::*;
use crate::passes::{Code, Routine, limits};
use plan::Plan;

pub struct Body<'a, 'p> {
    module: &'p mut Printer<'a>,
    routine: &'a Routine,
    function: &'a Function,
    plan: Plan<'a>,
    /// The name of each value that has one so far.
    values: Vec<Name>,
    variables: Vec<LocalName>,
    inputs: [Name; Input::ALL.len()],
    /// Whether some `return` has been printed.
    has_returned: bool,
    /// How many `else if` and `while` conditions are being printed.
    guards: u32,
    cuts: split::Cuts,
    /// The jumps that leave the piece being printed.
    exits: Option<piece::Exits>,
    /// The expressions printed so far, without those in other functions.
    size: usize,
}

#[derive(Clone, Copy, Default)]
struct LocalName {
    name: Name,
    is_pointer: bool,
}

/// The inputs that a routine takes after its own parameters. Private variables would be shorter, but
/// Tint takes those for non-uniform, and would refuse a barrier that depends on `workgroup_id`.
pub fn passed_inputs(routine: &Routine, code: &Code) -> impl Iterator<Item = Input> + use<> {
    let is_spliced = code.is_spliced;
    routine.inputs.iter().filter(move |&input| input != Input::ScreenSize || is_spliced)
}

impl<'a, 'p> Body<'a, 'p> {
    pub fn new(module: &'p mut Printer<'a>, routine: &'a Routine) -> Self {
        let function = &*routine.function;
        Self {
            cuts: split::Cuts::of(function, module.has_barriers),
            plan: Plan::new(function),
            module,
            routine,
            function,
            values: vec![Name::default(); function.values.len()],
            variables: vec![LocalName::default(); function.variables.len()],
            inputs: Default::default(),
            has_returned: false,
            guards: 0,
            exits: None,
            size: 0,
        }
    }

    pub fn print(mut self, position: usize) -> Result<()> {
        let function = self.function;
        self.module.names.restart_suffixes();
        let scope = self.module.names.open();
        self.module.out.start(function.at, "fn ");
        self.module.push_name(self.module.functions[position]);
        self.signature();
        self.push(" {\n");

        self.module.out.depth = 1;
        match &function.body[..] {
            [body @ .., Stmt::Return(None)] => self.statements(body),
            body => self.statements(body),
        }
        if function.result != Type::Unit && !ends_in_return(&function.body) {
            // Never reached, but WGSL compilers cannot tell.
            self.module.out.start(function.at, "return ");
            self.module.push_zero(function.result);
            self.push(";\n");
        }
        self.module.out.depth = 0;
        self.module.out.start(function.at, "}\n");
        self.module.out.space();
        self.module.names.close(scope);
        limits::check_unsplit(function, self.size)
    }

    fn signature(&mut self) {
        let function = self.function;
        self.push("(");
        let mut separator = "";
        for &param in &function.params {
            self.push(std::mem::replace(&mut separator, ", "));
            match param {
                Param::Value(id) => {
                    self.values[id.index()] = self.declare(function[id].name.unwrap_or_default(), ": ");
                    self.module.push_type(function[id].ty);
                }
                Param::Mut(id) => {
                    let name = self.declare(function[id].name, ": ptr<function, ");
                    self.variables[id.index()] = LocalName { name, is_pointer: true };
                    self.module.push_type(function[id].ty);
                    self.push(">");
                }
            }
        }
        for input in passed_inputs(self.routine, self.module.code) {
            self.push(std::mem::replace(&mut separator, ", "));
            self.inputs[input as usize] = self.declare(input.name(), ": ");
            self.module.push_type(input.ty());
        }
        self.push(")");
        if function.result != Type::Unit {
            self.push(" -> ");
            self.module.push_type(function.result);
        }
    }

    /// Claims a local name, and prints it with `after`.
    fn declare(&mut self, wish: &str, after: &str) -> Name {
        let name = self.module.names.local(wish);
        self.module.push_name(name);
        self.push(after);
        name
    }

    #[inline]
    fn push(&mut self, text: &str) {
        self.module.out.push(text);
    }
}

/// Whether naga sees that `block` returns. It does not look into loops.
fn ends_in_return(block: &Block) -> bool {
    match block.last() {
        Some(Stmt::Return(_)) => true,
        Some(stmt @ (Stmt::If { .. } | Stmt::Switch { .. })) => {
            stmt.blocks().all(ends_in_return) && !breaks(stmt)
        }
        _ => false,
    }
}

/// Whether a `break` leaves the loop or switch `stmt`.
fn breaks(stmt: &Stmt) -> bool {
    fn has_break(stmt: &Stmt) -> bool {
        match stmt {
            Stmt::If { .. } => stmt.blocks().flatten().any(has_break),
            _ => matches!(stmt, Stmt::Break(_)),
        }
    }
    stmt.blocks().flatten().any(has_break)
}
