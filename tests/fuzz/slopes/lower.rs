//! A program as a shader.

use std::panic::Location;
use std::sync::Arc;

use tsl_runtime::__private::graph::{
    self, Argument, Builder, Closed, Label, Scalar, Step, Type, ValueId, VariableId,
};
use tsl_runtime::Shader;
use tsl_runtime::glam::Vec2;

use super::program::*;

pub type Field = Shader<fn(Vec2, Vec2) -> f32>;

pub fn shader(program: &Program) -> Field {
    let mut functions = Vec::new();
    for function in &program.functions {
        let mut code = Builder::new("f", Location::caller());
        let param = |(position, &ty)| match position == 0 && function.borrows {
            true => Local::Variable(code.mut_param("v", ty)),
            false => Local::Value(code.param("v", ty)),
        };
        let locals = function.params.iter().enumerate().map(param).collect();
        let mut lowering = Lowering { code, functions: &functions, locals, loops: Vec::new() };
        function.body.iter().for_each(|stmt| lowering.statement(stmt));
        let result = lowering.value(&function.result);
        lowering.code.return_(Some(result));
        functions.push(lowering.code.finish(function.result.ty));
    }
    Shader::from_function(Ok(functions.pop().unwrap()))
}

#[derive(Clone, Copy)]
enum Local {
    Value(ValueId),
    Variable(VariableId),
}

struct Lowering<'a> {
    code: Builder,
    functions: &'a [Arc<graph::Function>],
    locals: Vec<Local>,
    loops: Vec<Label>,
}

impl Lowering<'_> {
    /// Fills and closes the block that is open.
    fn close_with(&mut self, block: &[Stmt]) -> Closed {
        let outer = self.locals.len();
        block.iter().for_each(|stmt| self.statement(stmt));
        self.locals.truncate(outer);
        self.code.close()
    }

    fn only_if(&mut self, condition: &Expr, jump: impl FnOnce(&mut Self)) {
        let condition = self.value(condition);
        self.code.open();
        jump(self);
        let then = self.code.close();
        self.code.branch(condition, then, Closed::default());
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let { mutable, value } => {
                let value = self.value(value);
                self.locals.push(if *mutable {
                    Local::Variable(self.code.declare("v", value))
                } else {
                    Local::Value(value)
                });
            }
            Stmt::Assign(place, value) => {
                let value = self.value(value);
                self.code.store(self.place(*place), value);
            }
            Stmt::If(condition, then, otherwise) => {
                let condition = self.value(condition);
                let [then, otherwise] = [then, otherwise].map(|block| {
                    self.code.open();
                    self.close_with(block)
                });
                self.code.branch(condition, then, otherwise);
            }
            Stmt::Repeat(turns, body) => {
                let [start, end] = [0, *turns].map(|bound| self.code.scalar(Scalar::U32, bound));
                let (label, range) = (self.code.label(), self.code.open_range(start, end));
                self.loops.push(label);
                let body = self.close_with(body);
                self.loops.pop();
                self.code.repeat(label, Some(range), body);
            }
            Stmt::BreakIf(condition) => {
                self.only_if(condition, |this| this.code.break_(this.loops[this.loops.len() - 1]))
            }
            Stmt::ReturnIf(condition, value) => self.only_if(condition, |this| {
                let value = this.value(value);
                this.code.return_(Some(value));
            }),
        }
    }

    fn place(&self, Place(local, part): Place) -> graph::Place {
        let Local::Variable(variable) = self.locals[local] else { unreachable!("only variables are places") };
        part.into_iter().fold(variable.into(), |place, part| graph::Place::then(place, Step::Part(part)))
    }

    fn value(&mut self, Expr { ty, kind, operands }: &Expr) -> ValueId {
        let (ty, operands): (Type, Vec<_>) =
            (*ty, operands.iter().map(|operand| self.value(operand)).collect());
        match kind {
            Kind::Const(words) => self.code.constant(ty, words[..].into()),
            Kind::Local(local) => match self.locals[*local] {
                Local::Value(value) => value,
                Local::Variable(variable) => self.code.load(variable),
            },
            Kind::Op(op) => self.code.op(*op, &operands),
            Kind::Construct => self.code.construct(ty, &operands),
            Kind::Part(part) => self.code.part(operands[0], *part),
            Kind::Index => {
                let index = self.code.cast(operands[1], Scalar::U32);
                self.code.index(operands[0], index)
            }
            Kind::Swizzle(mask) => self.code.swizzle(operands[0], mask),
            Kind::Call(function, lent) => {
                let lent = lent.map(|place| Argument::Mut(self.place(place)));
                let arguments =
                    Vec::from_iter(lent.into_iter().chain(operands.into_iter().map(Argument::Value)));
                self.code.call(&self.functions[*function], &arguments)
            }
        }
    }
}
