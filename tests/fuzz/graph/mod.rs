//! A program as a graph, without the macro or the typed layer.

mod control;

use std::collections::HashMap;
use std::panic::Location;
use std::sync::Arc;

use tsl_runtime::__private::graph::{self, Argument, Builder, Closed, Op, Place, Scalar, Step, Type};
use tsl_runtime::__private::graph::{Contents, Resource, ResourceKind, ValueId, VariableId};
use tsl_runtime::{Shader, Value};

use crate::ast::*;
use crate::generate::RESULT_WORDS;

/// Runs the program at a position, and gives the words of its result, each XOR the first input.
/// Without that, Mesa 22.3 takes the choice between one program's -1.0 and another's integer 0 for
/// arithmetic on floats, and gives the bits of -0.0.
pub type Batch = Shader<fn(u32, Input) -> [u32; RESULT_WORDS]>;

/// The results that `words` stand for.
pub fn decode(words: Vec<[u32; RESULT_WORDS]>, inputs: &[(u32, Input)]) -> Vec<Vec<u32>> {
    words.iter().zip(inputs).map(|(words, (_, input))| words.map(|word| word ^ input.0).into()).collect()
}

pub fn batch(programs: &[&Program]) -> Batch {
    let (mut code, ty) = (Builder::new("batch", Location::caller()), <[u32; RESULT_WORDS]>::TYPE);
    let (position, input) = (code.param("position", Type::U32), code.param("input", Input::TYPE));
    let (label, zero) = (code.label(), code.zero(ty));
    let output = code.declare("output", zero);
    let case = |(position, program): (u32, &&Program)| {
        code.open();
        let arguments =
            Vec::from_iter((0..Input::TYPE.parts()).map(|part| Argument::Value(code.part(input, part))));
        let result = code.call(&function(&program.entry, &mut HashMap::new()), &arguments);
        let mut words = flatten(&mut code, result);
        let key = code.part(input, 0);
        words.iter_mut().for_each(|word| *word = code.op(Op::Xor, &[*word, key]));
        words.resize(RESULT_WORDS, code.zero(Type::U32));
        let words = code.construct(ty, &words);
        code.store(output, words);
        (vec![position], code.close())
    };
    let cases = (0..).zip(programs).map(case).collect();
    code.switch(label, position, cases, Closed::default());
    let output = code.load(output);
    code.return_(Some(output));
    Shader::from_function(Ok(code.finish(ty)))
}

fn flatten(code: &mut Builder, value: ValueId) -> Vec<ValueId> {
    let parts = 0..code.ty(value).parts();
    match code.ty(value) {
        Type::BOOL => vec![code.cast(value, Scalar::U32)],
        Type::Scalar(_) => vec![code.bitcast(value, Scalar::U32)],
        _ => Vec::from_iter(parts.map(|part| code.part(value, part)))
            .into_iter()
            .flat_map(|part| flatten(code, part))
            .collect(),
    }
}

type Functions = HashMap<&'static str, Arc<graph::Function>>;

fn function(function: &Function, functions: &mut Functions) -> Arc<graph::Function> {
    let code = Builder::new(unraw(function.name), Location::caller());
    let mut lowering =
        Lowering { code, functions, locals: HashMap::new(), exits: HashMap::new(), inlined: None };
    for &param in &function.params {
        let passed = match param.role {
            Role::Reference => {
                Bound::Place(lowering.code.mut_param(unraw(param.name), param.ty).into(), Vec::new())
            }
            _ => Bound::Value(lowering.code.param(unraw(param.name), param.ty)),
        };
        lowering.bind(param, passed);
    }
    let result = lowering.value(&function.body);
    lowering.code.return_(result);
    lowering.code.finish(function.body.ty)
}

fn unraw(name: &str) -> &str {
    name.trim_start_matches("r#")
}

struct Lowering<'a> {
    code: Builder,
    functions: &'a mut Functions,
    locals: HashMap<u32, Bound>,
    exits: HashMap<Label, Exit>,
    /// Where `return` goes in a closure or an inlined function.
    inlined: Option<Exit>,
}

#[derive(Clone)]
enum Bound {
    Value(ValueId),
    /// With the components of a swizzle, if it is one.
    Place(Place, Vec<u8>),
}

/// The end of a construct, and the variable for its value.
#[derive(Clone, Copy)]
struct Exit(graph::Label, Option<VariableId>);

impl Lowering<'_> {
    fn bind(&mut self, local: Local, bound: Bound) {
        let bound = match (local.role, bound) {
            (Role::Value, Bound::Value(value)) => Bound::Value(self.code.name(value, unraw(local.name))),
            (_, Bound::Value(value)) => {
                Bound::Place(self.code.declare(unraw(local.name), value).into(), Vec::new())
            }
            (_, place) => place,
        };
        self.locals.insert(local.id, bound);
    }

    fn load(&mut self, bound: &Bound) -> ValueId {
        match bound {
            Bound::Value(value) => *value,
            Bound::Place(place, mask) => {
                let whole = self.code.load(place.clone());
                if mask.is_empty() { whole } else { self.code.swizzle(whole, mask) }
            }
        }
    }

    fn store(&mut self, bound: Bound, value: ValueId) {
        let Bound::Place(place, mask) = bound else { unreachable!("only places are assigned") };
        if mask.is_empty() {
            return self.code.store(place, value);
        }
        for (from, to) in (0..).zip(mask) {
            let part = self.code.part(value, from);
            self.code.store(place.clone().then(Step::Part(to.into())), part);
        }
    }

    fn place(&mut self, expr: &Expr) -> Bound {
        let Some(base) = expr.base() else {
            return if let Kind::Local(local) = expr.kind {
                self.locals[&local.id].clone()
            } else {
                Bound::Value(self.get(expr))
            };
        };
        let whole = match self.place(base) {
            scalar if base.ty.parts() == 0 => Bound::Value(self.load(&scalar)),
            whole => whole,
        };
        match (whole, &expr.kind) {
            (Bound::Place(place, outer), Kind::Swizzle(_, mask)) => {
                let within =
                    |&component: &u8| outer.get(usize::from(component)).copied().unwrap_or(component);
                Bound::Place(place, mask.iter().map(within).collect())
            }
            (Bound::Place(place, outer), &Kind::Part(_, part)) => {
                let part = outer.get(part as usize).map_or(part, |&component| component.into());
                Bound::Place(place.then(Step::Part(part)), Vec::new())
            }
            (Bound::Place(place, _), Kind::Index(operands)) => {
                Bound::Place(place.then(Step::Index(self.get(&operands[1]))), Vec::new())
            }
            (Bound::Value(base), Kind::Swizzle(_, mask)) => Bound::Value(self.code.swizzle(base, mask)),
            (Bound::Value(base), &Kind::Part(_, part)) => Bound::Value(self.code.part(base, part)),
            (Bound::Value(base), Kind::Index(operands)) => {
                let index = self.get(&operands[1]);
                Bound::Value(self.code.index(base, index))
            }
            _ => unreachable!("nothing else has a base"),
        }
    }

    fn pass(&mut self, expr: &Expr) -> Bound {
        if let Kind::Lend(place) = &expr.kind { self.place(place) } else { Bound::Value(self.get(expr)) }
    }

    /// What ends in a jump has no value, and any will do.
    fn get(&mut self, expr: &Expr) -> ValueId {
        self.value(expr).unwrap_or_else(|| self.code.zero(expr.ty))
    }

    fn all(&mut self, exprs: &[Expr]) -> Vec<ValueId> {
        exprs.iter().map(|expr| self.get(expr)).collect()
    }

    fn op(&mut self, op: Op, mut operands: Vec<ValueId>) -> ValueId {
        if matches!(op, Op::Shl | Op::Shr) {
            operands[1] = self.code.cast(operands[1], Scalar::U32);
        }
        self.code.op(op, &operands)
    }

    fn value(&mut self, expr: &Expr) -> Option<ValueId> {
        let (ty, scalar) = (expr.ty, expr.ty.scalar().unwrap_or(Scalar::U32));
        let operands = match &expr.kind {
            Kind::Op(_, operands) | Kind::Construct(operands) => self.all(operands),
            Kind::Set(operands, _) => self.all(&**operands),
            Kind::Cast(value) | Kind::Bitcast(value) | Kind::Splat(value) | Kind::Flip(value, _) => {
                vec![self.get(value)]
            }
            _ => Vec::new(),
        };
        Some(match &expr.kind {
            Kind::Const(words) => self.code.constant(ty, words[..].into()),
            Kind::Uniform(words) => {
                let uniform = Resource::new(ResourceKind::Uniform(ty), Contents::Value(words[..].into()));
                let uniform =
                    self.code.resource(&uniform, unraw(crate::generate::VALUES[expr.style as usize]));
                self.code.read(uniform)
            }
            Kind::Local(_) | Kind::Part(..) | Kind::Index(_) | Kind::Swizzle(..) => {
                let place = self.place(expr);
                self.load(&place)
            }
            Kind::Op(op, _) => self.op(*op, operands),
            Kind::Cast(_) => self.code.cast(operands[0], scalar),
            Kind::Bitcast(_) => self.code.bitcast(operands[0], scalar),
            Kind::Construct(_) => self.code.construct(ty, &operands),
            Kind::Splat(_) => self.code.splat(ty, operands[0]),
            Kind::Flip(_, mask) => {
                let flipped = [self.code.float(1.0), self.code.swizzle(operands[0], mask)];
                let flipped = self.code.op(Op::Sub, &flipped);
                self.replace(operands[0], mask, flipped)
            }
            Kind::Set(_, mask) => self.replace(operands[0], mask, operands[1]),
            Kind::Struct(fields, base) => {
                let given: HashMap<_, _> =
                    fields.iter().map(|(position, field)| (*position, self.get(field))).collect();
                let base = base.as_ref().map(|base| self.get(base));
                let part = |position| {
                    given.get(&position).copied().or_else(|| Some(self.code.part(base?, position)))
                };
                let parts: Vec<_> = (0..ty.parts()).filter_map(part).collect();
                self.code.construct(ty, &parts)
            }
            _ => return self.control(expr),
        })
    }

    fn replace(&mut self, base: ValueId, mask: &[u8], value: ValueId) -> ValueId {
        let ty = self.code.ty(base);
        let part = |component: u8| match mask.iter().position(|&masked| masked == component) {
            Some(from) => self.code.part(value, from as u32),
            None => self.code.part(base, component.into()),
        };
        let parts: Vec<_> = (0..ty.width()).map(part).collect();
        self.code.construct(ty, &parts)
    }
}
