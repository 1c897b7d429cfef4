//! Statements.

use super::expr::Precedence;
use super::{Body, LocalName, breaks};
use crate::graph::*;
use crate::passes::limits::JUMPS_IN_A_ROW;

impl<'a> Body<'a, '_> {
    pub fn unsplit(&mut self, block: &'a [Stmt]) {
        // A jump has no line of its own in the graph.
        let mut at = self.module.out.lines.last().copied().flatten().unwrap_or(self.function.at);
        for stmt in block {
            match *stmt {
                Stmt::Let(value) => {
                    at = self.function[value].at;
                    if !self.plan.tree(value).deferred {
                        self.define(value);
                    }
                }
                _ if self.exit(stmt, at) => {}
                Stmt::Declare(variable, value) => {
                    self.module.out.start(self.function[variable].at, "var ");
                    let name = self.declare(self.function[variable].name, " = ");
                    self.variables[variable.index()] = LocalName { name, is_pointer: false };
                    self.end_with(value);
                }
                Stmt::Store { ref place, value, at } => self.store(place, value, at),
                Stmt::If { condition, ref then, ref otherwise, at } => {
                    self.module.out.start(at, "");
                    self.branch(condition, then, otherwise, at);
                }
                Stmt::Switch { selector, ref cases, ref default, at, .. }
                    if self.module.dialect.is_glsl() && cases.len() > JUMPS_IN_A_ROW =>
                {
                    self.row_of_switches(selector, cases, default, at)
                }
                Stmt::Switch { selector, ref cases, ref default, at, .. } => {
                    self.switch(selector, cases, default, at)
                }
                Stmt::Loop { range, ref body, at, .. } => self.repeat(range, body, breaks(stmt), at),
                Stmt::Break(_) => self.module.out.start(at, "break;\n"),
                Stmt::Continue(_) => self.module.out.start(at, "continue;\n"),
                Stmt::Return(None) => self.module.out.start(at, "return;\n"),
                Stmt::Return(Some(value)) => {
                    self.module.out.start(at, "return ");
                    self.end_with(value);
                }
                Stmt::Debug { .. } | Stmt::Assert { .. } => {}
            }
            self.has_returned |= matches!(stmt, Stmt::Return(_));
        }
    }

    pub fn end_with(&mut self, value: ValueId) {
        self.value(value);
        self.push(";\n");
    }

    pub fn define(&mut self, id: ValueId) {
        let value = &self.function[id];
        if value.uses == 0 {
            let is_ours = matches!(value.expr, Expr::Call(..));
            self.module.out.start(value.at, if value.ty == Type::Unit || is_ours { "" } else { "_ = " });
            self.compute(id);
            return self.push(";\n");
        }
        let exchange = matches!(value.expr, Expr::Atomic(AtomicOp::CompareExchangeWeak, ..)).then(|| {
            let name = self.module.names.temporary("exchange");
            self.module.out.start(value.at, "let ");
            self.module.out.string.extend([&self.module.names[name], " = "]);
            self.compute(id);
            self.push(";\n");
            name
        });
        let name = match value.name {
            Some(name) => self.module.names.local(name),
            None => self.module.names.temporary(describe(self.function, value)),
        };
        self.module.out.start(value.at, "let ");
        self.module.push_name(name);
        self.push(" = ");
        if let Some(exchange) = exchange {
            self.module.push_type(value.ty);
            let exchange = &self.module.names[exchange];
            self.module.out.string.extend(["(", exchange, ".old_value, ", exchange, ".exchanged)"]);
        } else {
            self.compute(id);
        }
        self.push(";\n");
        self.values[id.index()] = name;
    }

    /// Prints ` { block }`, and leaves the last line open.
    fn braces(&mut self, block: &'a [Stmt], at: Location) {
        let scope = self.module.names.open();
        self.push(" {\n");
        self.module.out.depth += 1;
        self.statements(block);
        self.module.out.depth -= 1;
        self.module.out.start(at, "}");
        self.module.names.close(scope);
    }

    /// What is left of `block` without the values that are printed where they are used.
    fn printed(&self, block: &'a [Stmt]) -> &'a [Stmt] {
        let is_silent = |stmt: &&Stmt| matches!(**stmt, Stmt::Let(value) if self.plan.tree(value).deferred);
        &block[block.iter().take_while(is_silent).count()..]
    }

    fn branch(&mut self, condition: ValueId, then: &'a [Stmt], otherwise: &'a [Stmt], at: Location) {
        self.push("if ");
        if then.is_empty() {
            self.negated(condition);
            self.braces(otherwise, at);
            return self.push("\n");
        }
        self.value(condition);
        self.braces(then, at);
        match self.printed(otherwise) {
            [] => {}
            [Stmt::If { condition, then, otherwise, at }] => {
                self.module.out.lines.pop();
                self.module.out.lines.push(Some(*at));
                self.push(" else ");
                self.guards += 1;
                self.branch(*condition, then, otherwise, *at);
                self.guards -= 1;
                return;
            }
            _ => {
                self.push(" else");
                self.braces(otherwise, at);
            }
        }
        self.push("\n");
    }

    fn negated(&mut self, condition: ValueId) {
        if let Some(Expr::Op(Op::Not, operands)) = self.plan.deferred(condition) {
            self.value(operands[0]);
        } else {
            self.push("!");
            self.operand(condition, false, |binding| binding == Precedence::Primary);
        }
    }

    fn switch(&mut self, selector: ValueId, cases: &'a [SwitchCase], default: &'a [Stmt], at: Location) {
        self.module.out.start(at, "switch ");
        self.value(selector);
        self.push(" {\n");
        self.module.out.depth += 1;
        self.cases(selector, cases, at);
        self.module.out.start(at, "default");
        self.arm(default, at);
        self.module.out.depth -= 1;
        self.module.out.start(at, "}\n");
    }

    pub fn cases(&mut self, selector: ValueId, cases: &'a [SwitchCase], at: Location) {
        let scalar = self.function[selector].ty.scalar().unwrap_or(Scalar::I32);
        for case in cases {
            self.module.out.start(at, "case ");
            for (position, &bits) in case.selectors.iter().enumerate() {
                self.push(if position == 0 { "" } else { ", " });
                self.module.push_scalar(scalar, &[bits]);
            }
            self.arm(&case.body, at);
        }
    }

    /// Prints the body of a case, and ends the line.
    pub fn arm(&mut self, block: &'a [Stmt], at: Location) {
        self.braces(if let [rest @ .., Stmt::Break(_)] = block { rest } else { block }, at);
        self.push("\n");
    }

    fn repeat(&mut self, range: Option<Range>, mut body: &'a [Stmt], breaks: bool, at: Location) {
        let scope = self.module.names.open();
        if let Some(Range { counter, start, end }) = range {
            self.module.out.start(at, "for (var ");
            self.values[counter.index()] = self.declare(self.function[counter].name.unwrap_or("i"), " = ");
            self.value(start);
            self.push("; ");
            self.value(counter);
            self.push(" < ");
            self.operand(end, false, |binding| binding > Precedence::Comparison);
            self.push("; ");
            self.value(counter);
            self.push("++)");
        } else if self.module.dialect.is_glsl() {
            self.bounded_loop(at);
        } else if let [Stmt::If { condition, then, otherwise, .. }, rest @ ..] = self.printed(body)
            && let ([], [Stmt::Break(_)]) = (&then[..], &otherwise[..])
        {
            self.module.out.start(at, "while ");
            self.guards += 1;
            self.value(*condition);
            self.guards -= 1;
            body = rest;
        } else {
            // Tint refuses a `loop` without a way out.
            self.module.out.start(at, if breaks { "loop" } else { "while true" });
        }
        self.braces(body, at);
        self.push("\n");
        self.module.names.close(scope);
    }
}

/// A word for a value that the user did not name.
fn describe(function: &Function, value: &ValueData) -> &'static str {
    let field = |whole: Type, index: u32| match whole {
        Type::Struct(ty) if !ty.name.is_empty() => ty.fields[index as usize].name,
        _ => "part",
    };
    match &value.expr {
        Expr::Op(Op::Add, _) => "sum",
        Expr::Op(Op::Sub, _) => "difference",
        Expr::Op(Op::Mul, _) => "product",
        Expr::Op(Op::Div, _) => "quotient",
        Expr::Op(op, _) if op.name().starts_with(char::is_alphabetic) => op.name(),
        Expr::Part(base, index) => field(function[*base].ty, *index),
        Expr::Load(Place { root: Root::Variable(id), .. }) => function[*id].name,
        Expr::Load(Place { root: Root::Resource(id), .. }) => function[*id].name,
        Expr::Texture(_) => "texel",
        Expr::Call(callee, _) => function[*callee].name,
        _ => "value",
    }
}
