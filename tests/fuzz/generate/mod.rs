//! Makes programs that rustc's type and borrow checkers accept.

mod control;
mod names;
mod operations;
mod places;
mod values;

use std::rc::Rc;

use tsl_runtime::__private::graph::{Op, Scalar, Type};
use tsl_runtime::Value;

use crate::ast::*;
use crate::choices::{Choices, Chooser};
pub use names::VALUES;

/// How many words the result of a program has at most.
pub const RESULT_WORDS: usize = 16;

/// Sums up what a program has seen: integers in x, and floats, which may be open, in y.
const TRACE: Type = Type::Vector(Scalar::U32, 2);

pub fn program(chooser: Chooser) -> (Program, Choices) {
    let mut generator = Generator {
        chooser,
        is_wild: false,
        ids: 0,
        structs: Vec::new(),
        functions: Vec::new(),
        // The macro takes a call of this name for a constructor, and so refuses the function.
        function_names: vec!["vec3"],
        scope: Scope::default(),
    };
    generator.is_wild = generator.one_in(4);
    let inputs = (0..6).map(|_| generator.nested(Generator::input)).collect();
    let entry = generator.entry();
    let Generator { chooser, structs, functions, .. } = generator;
    (Program { structs, functions, entry, inputs }, chooser.finish())
}

struct Generator {
    chooser: Chooser,
    /// Whether it often makes what has no one right answer, which tests the compilers more than
    /// the results.
    is_wild: bool,
    ids: u32,
    structs: Vec<Type>,
    functions: Vec<Rc<Function>>,
    function_names: Vec<&'static str>,
    scope: Scope,
}

/// What the code at one point may use.
#[derive(Clone, Default)]
struct Scope {
    locals: Vec<Local>,
    closures: Vec<Rc<Function>>,
    /// Locals that may only be read.
    frozen: Vec<u32>,
    /// Locals that are lent, whole or by one field.
    lent: Vec<(u32, Option<u32>)>,
    trace: Option<Local>,
    targets: Vec<control::Target>,
    /// What `return` takes.
    result: Option<Type>,
}

impl Generator {
    fn below(&mut self, count: u32) -> u32 {
        self.chooser.below(count as usize) as u32
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == count - 1
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.chooser.below(options.len())].clone()
    }

    fn try_pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| self.pick(options))
    }

    /// One that is not among `taken`.
    fn new_name(&mut self, names: &[&'static str], taken: &[&str]) -> Option<&'static str> {
        let start = self.chooser.below(names.len());
        names[start..].iter().chain(names).find(|name| !taken.contains(name)).copied()
    }

    fn nested<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.chooser.enter();
        let made = make(self);
        self.chooser.leave(outside);
        made
    }

    fn scoped<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.scope.clone();
        let made = make(self);
        self.scope = outside;
        made
    }

    fn id(&mut self) -> u32 {
        self.ids += 1;
        self.ids
    }

    fn styled(&mut self, kind: Kind, ty: Type) -> Expr {
        Expr { kind, ty, style: self.below(60) }
    }

    /// Names are few, so that many locals hide others.
    fn local(&mut self, ty: Type, role: Role, taken: &[&str]) -> Local {
        let names = if self.one_in(2) { VALUES } else { &VALUES[..4] };
        let name = self.new_name(names, taken).or_else(|| self.new_name(VALUES, taken));
        Local { id: self.id(), name: name.expect("enough names"), ty, role }
    }

    fn declare(&mut self, local: Local) {
        self.hide(local.name);
        self.scope.locals.push(local);
    }

    fn hide(&mut self, name: &str) {
        self.scope.locals.retain(|local| local.name != name);
        self.scope.closures.retain(|closure| closure.name != name);
    }

    fn input(&mut self) -> Input {
        let words = crate::ast::scalars(Input::TYPE).into_iter().map(|ty| self.scalar_bits(ty));
        Input::read(&mut &words.collect::<Vec<_>>()[..])
    }

    /// Gives the trace, a variable and a value.
    fn entry(&mut self) -> Function {
        let mut named = |name, ty, role| Local { id: self.id(), name, ty, role };
        let types = crate::ast::scalars(Input::TYPE);
        let params = ["m", "n", "k", "f", "p"].into_iter().zip(types);
        let params: Vec<_> = params.map(|(name, ty)| named(name, ty, Role::Value)).collect();
        let trace = named("trace", TRACE, Role::Variable);
        self.scope = Scope { locals: params.clone(), trace: Some(trace), ..Scope::default() };

        let [state, result] = [8, RESULT_WORDS - 10].map(|words| self.ty_within(words));
        let state = Local { id: self.id(), name: "state", ty: state, role: Role::Variable };
        let mut body = vec![bind(trace, constant(TRACE, 0)), bind(state, self.expr(state.ty))];
        self.declare(state);
        let result = Local { id: self.id(), name: "last", ty: result, role: Role::Value };
        body.push(bind(result, self.block(result.ty, 8)));
        let ty = values::tuple([TRACE, state.ty, result.ty]);
        body.push(Expr::new(Kind::Construct([trace, state, result].map(read).into()), ty));
        Function { name: "shader", form: Form::Plain, params, body: Expr::new(Kind::Block(None, body), ty) }
    }

    fn call(&mut self, ty: Option<Type>) -> Option<Expr> {
        let known = self.functions.iter().chain(&self.scope.closures).chain(&self.scope.closures);
        let known: Vec<_> = known.filter(|known| ty.is_none_or(|ty| known.body.ty == ty)).cloned().collect();
        let Some(function) = self.try_pick(&known).filter(|_| !self.one_in(3)) else {
            return self.call_new(ty.unwrap_or(Type::Unit));
        };
        let argument = |this: &mut Self, param: &Local| match param.role {
            Role::Reference if param.name == "trace" => this.lend_trace(),
            Role::Reference => this.lend(Some(param.ty), true),
            _ => Some(this.expr(param.ty)),
        };
        let arguments = self
            .scoped(|this| function.params.iter().map(|param| argument(this, param)).collect::<Option<_>>());
        Some(self.styled(Kind::Call(function.clone(), arguments?), function.body.ty))
    }

    fn call_new(&mut self, result: Type) -> Option<Expr> {
        let name = self.new_name(VALUES, &self.function_names.clone())?;
        self.function_names.push(name);
        let (arguments, has_trace) = self.scoped(|this| {
            let argument = |this: &mut Self| {
                let lent = this.one_in(3).then(|| this.lend(None, true)).flatten();
                lent.unwrap_or_else(|| this.any_expr())
            };
            let mut arguments: Vec<_> = (0..this.below(4)).map(|_| argument(this)).collect();
            let trace = (!this.one_in(3)).then(|| this.lend_trace()).flatten();
            let has_trace = trace.is_some();
            arguments.extend(trace);
            (arguments, has_trace)
        });
        let form = if self.one_in(3) { Form::Inline } else { Form::Plain };
        let params = arguments.iter().map(|argument| (argument.ty, matches!(argument.kind, Kind::Lend(_))));
        let function = self.scoped(|this| {
            this.scope = Scope::default();
            this.function(name, form, params.collect(), has_trace, result)
        });
        self.functions.push(function.clone());
        Some(self.styled(Kind::Call(function, arguments), result))
    }

    /// `params` has the type of each, and whether it is a `&mut`. The trace comes last.
    fn function(
        &mut self,
        name: &'static str,
        form: Form,
        params: Vec<(Type, bool)>,
        has_trace: bool,
        result: Type,
    ) -> Rc<Function> {
        let mut locals: Vec<Local> = Vec::new();
        for (position, &(ty, is_lent)) in params.iter().enumerate() {
            let role = if is_lent { Role::Reference } else { self.pick(&[Role::Value, Role::Variable]) };
            let mut local = self.local(ty, role, &Vec::from_iter(locals.iter().map(|local| local.name)));
            if position == 0 && form != Form::Closure && self.structs.contains(&ty) && self.one_in(2) {
                local.name = "self";
            }
            if has_trace && position == params.len() - 1 {
                local.name = "trace";
                self.scope.trace = Some(local);
            } else {
                self.declare(local);
            }
            locals.push(local);
        }
        self.scope.result = Some(result);
        Rc::new(Function { name, form, params: locals, body: self.block(result, 4) })
    }

    /// It may read any local, so none can change while it is in scope.
    fn closure(&mut self) -> Expr {
        let (name, result) = (self.pick(VALUES), self.ty());
        let params = (0..self.below(3)).map(|_| (self.ty(), self.one_in(5))).collect();
        self.scope.frozen.extend(self.scope.locals.iter().map(|local| local.id));
        let closure = self.scoped(|this| {
            (this.scope.trace, this.scope.targets) = (None, Vec::new());
            this.function(name, Form::Closure, params, false, result)
        });
        self.hide(name);
        self.scope.closures.push(closure.clone());
        Expr::new(Kind::Closure(closure), Type::Unit)
    }

    /// Mixes one scalar of `value` into the trace.
    fn observe(&mut self, mut value: Expr) -> Option<Expr> {
        let trace = self.free_trace()?;
        while value.ty.parts() > 0 {
            let position = self.below(value.ty.parts());
            value = part(value, position);
        }
        let slot = || part(read(trace), (value.ty == Type::F32).into());
        let (place, old) = (slot(), slot());
        if value.ty == Type::F32 {
            value = Expr::new(Kind::Cast(Box::new(value)), Type::I32);
        }
        let seen = Expr::new(Kind::Cast(Box::new(value)), Type::U32);
        let mixed = binary(Op::Add, seen, binary(Op::Mul, old, constant(Type::U32, 31)));
        Some(Expr::new(Kind::Assign(None, Box::new([place, mixed])), Type::Unit))
    }
}

fn read(local: Local) -> Expr {
    Expr::new(Kind::Local(local), local.ty)
}

fn bind(local: Local, value: Expr) -> Expr {
    Expr::new(Kind::Let(Pattern::Bind(local), Box::new(value)), Type::Unit)
}

fn constant(ty: Type, bits: u32) -> Expr {
    Expr::new(Kind::Const(vec![bits; ty.words()]), ty)
}

fn part(base: Expr, position: u32) -> Expr {
    let ty = base.ty.part(position);
    Expr::new(Kind::Part(Box::new(base), position), ty)
}

fn binary(op: Op, left: Expr, right: Expr) -> Expr {
    let ty = if matches!(op, Op::Lt | Op::Gt | Op::Eq) { Type::BOOL } else { left.ty };
    Expr::new(Kind::Op(op, vec![left, right]), ty)
}
