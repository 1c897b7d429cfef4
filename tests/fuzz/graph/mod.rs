//! A program as a graph, without the macro or the typed layer.

mod batch;
mod control;
mod memory;
mod round_trip;

use std::collections::HashMap;
use std::panic::Location;
use std::sync::Arc;

use tsl_runtime::__private::graph::{self, Builder, Op, Place, Scalar, Step, Type};
use tsl_runtime::__private::graph::{Contents, Resource, ResourceKind, ValueId, VariableId};

use crate::arithmetic::Method;
use crate::ast::*;
use crate::generate::VALUES;
use crate::generics::instance;
pub use batch::{Batch, dispatch};
pub use memory::Readers;

/// By the id of the memory, with whether that is its header.
type Resources = HashMap<u32, (Resource, bool)>;
/// By name and seed.
type Functions = HashMap<(&'static str, Type), Arc<graph::Function>>;

fn function(
    function: &Function,
    seed: Type,
    resources: &Resources,
    functions: &mut Functions,
) -> Arc<graph::Function> {
    let code = Builder::new(unraw(function.name), Location::caller());
    let mut lowering = Lowering {
        code,
        resources,
        functions,
        seed,
        locals: HashMap::new(),
        exits: HashMap::new(),
        inlined: None,
    };
    for &param in &function.params {
        let ty = instance(param.ty, seed);
        let passed = match param.role {
            Role::Reference => {
                Bound::Place(lowering.code.mut_param(unraw(param.name), ty).into(), Vec::new())
            }
            _ => Bound::Value(lowering.code.param(unraw(param.name), ty)),
        };
        lowering.bind(param, passed);
    }
    let result = lowering.value(&function.body);
    lowering.code.return_(result);
    lowering.code.finish(instance(function.body.ty, seed))
}

fn unraw(name: &str) -> &str {
    name.trim_start_matches("r#")
}

struct Lowering<'a> {
    code: Builder,
    resources: &'a Resources,
    functions: &'a mut Functions,
    /// That of the generic function that is lowered.
    seed: Type,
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
    fn ty(&self, expr: &Expr) -> Type {
        instance(expr.ty, self.seed)
    }

    fn local(&mut self, local: Local) -> Bound {
        let Some((resource, is_header)) = self.resources.get(&local.id) else {
            return self.locals[&local.id].clone();
        };
        let whole =
            Place::from(self.code.resource(resource, unraw(VALUES[local.id as usize * 7 % VALUES.len()])));
        Bound::Place(if *is_header { whole.then(Step::Part(0)) } else { whole }, Vec::new())
    }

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
                self.local(local)
            } else {
                Bound::Value(self.get(expr))
            };
        };
        let whole = match self.place(base) {
            scalar if self.ty(base).parts() == 0 => Bound::Value(self.load(&scalar)),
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
        self.value(expr).unwrap_or_else(|| self.code.zero(self.ty(expr)))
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
        let (ty, scalar) = (self.ty(expr), expr.ty.scalar().unwrap_or(Scalar::U32));
        let operands = match &expr.kind {
            Kind::Op(_, operands) | Kind::Method(_, operands) | Kind::Construct(operands) => {
                self.all(operands)
            }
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
                let uniform = self.code.resource(&uniform, unraw(VALUES[expr.style as usize]));
                self.code.read(uniform)
            }
            Kind::Local(_) | Kind::Part(..) | Kind::Index(_) | Kind::Swizzle(..) => {
                let place = self.place(expr);
                self.load(&place)
            }
            Kind::Lane => self.code.input(graph::Input::LocalInvocationIndex),
            Kind::Length(local) if local.role == Role::Value => {
                self.code.scalar(Scalar::U32, self.seed.parts())
            }
            Kind::Length(header) if matches!(self.local(*header), Bound::Place(place, _) if !place.path.is_empty()) => {
                self.code.scalar(Scalar::U32, header.ty.parts())
            }
            Kind::Length(buffer) => {
                let length = graph::Expr::BufferLength(self.resource(*buffer));
                self.code.value(length, ty)
            }
            Kind::Atomic(op, operands) => {
                return Some(self.atomic(*op, operands, ty)).filter(|_| ty != Type::Unit);
            }
            Kind::Texture(handle, fetch, operands) => {
                return Some(self.texture(*handle, *fetch, operands)).filter(|_| ty != Type::Unit);
            }
            Kind::Barrier(op) => {
                self.code.op(*op, &[]);
                return None;
            }
            Kind::UniformLoad(place) => self.uniform_load(place),
            Kind::Op(op, _) => self.op(*op, operands),
            Kind::Method(method, _) => self.method(*method, &operands),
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

    fn method(&mut self, method: Method, operands: &[ValueId]) -> ValueId {
        let [first, second] = match method {
            Method::RotateLeft => [Op::Shl, Op::Shr],
            Method::RotateRight => [Op::Shr, Op::Shl],
            Method::AllLess => [Op::Lt, Op::All],
            Method::AnyEqual => [Op::Eq, Op::Any],
        };
        let (value, bits) = (self.code.op(first, operands), self.code.scalar(Scalar::U32, 32));
        match self.code.ty(value) {
            Type::BOOL => value,
            Type::U32 => {
                let back = self.code.op(Op::Sub, &[bits, operands[1]]);
                let rest = self.code.op(second, &[operands[0], back]);
                self.code.op(Op::Or, &[value, rest])
            }
            _ => self.code.op(second, &[value]),
        }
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
