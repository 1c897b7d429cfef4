//! Expressions.

use naga::{
    BinaryOperator, DerivativeAxis, DerivativeControl, Expression, Handle, Literal, RelationalFunction,
    UnaryOperator,
};

use super::{Meaning, Translator};
use crate::graph::*;
use crate::import::fault::{Attempt, Fault};
use crate::import::source::{Global, static_name};
use crate::import::{Language, intern, types};

impl Translator<'_> {
    /// Computes it here.
    pub(super) fn emit(&mut self, handle: Handle<Expression>) -> Attempt<()> {
        // In GLSL, each function starts with a pointer to each member of each block, whether it uses that or not.
        if let Expression::AccessIndex { base, .. } = self.function.expressions[handle]
            && let Expression::GlobalVariable(_) = self.function.expressions[base]
        {
            return Ok(());
        }
        self.move_to(self.function.expressions.get_span(handle));
        let meaning = self.evaluate(handle)?;
        self.define(handle, meaning);
        Ok(())
    }

    pub(super) fn define(&mut self, handle: Handle<Expression>, mut meaning: Meaning) {
        if let (Meaning::Value(value), Some(name)) =
            (&mut meaning, self.function.named_expressions.get(&handle))
        {
            *value = self.code.name(*value, intern::name(name));
        }
        self.meanings[handle.index()] = Some(meaning);
    }

    pub(super) fn is_visible(&self, meaning: &Meaning) -> bool {
        match meaning {
            Meaning::Value(value) => self.code.is_visible(*value),
            Meaning::Place(place) => place.indices().all(|index| self.code.is_visible(index)),
            _ => true,
        }
    }

    /// What it was when it was computed. What is the same anywhere may not have been yet.
    pub(super) fn meaning(&mut self, handle: Handle<Expression>) -> Attempt<Meaning> {
        if self.in_module {
            return self.constant(handle).map(Meaning::Value);
        }
        match (&self.meanings[handle.index()], &self.function.expressions[handle]) {
            (Some(known), _) if self.is_visible(known) => Ok(known.clone()),
            (_, Expression::Load { .. } | Expression::ImageLoad { .. }) => Err(skipped()),
            _ => with_room(|| self.evaluate(handle)),
        }
    }

    pub(super) fn value(&mut self, handle: Handle<Expression>) -> Attempt<ValueId> {
        self.meaning(handle).and_then(|meaning| self.load(meaning))
    }

    /// One of the module's expressions.
    pub(super) fn constant(&mut self, handle: Handle<Expression>) -> Attempt<ValueId> {
        if let Some(&known) = self.constants.get(&handle).filter(|&&known| self.code.is_visible(known)) {
            return Ok(known);
        }
        let outer = std::mem::replace(&mut self.in_module, true);
        let value = with_room(|| self.evaluate(handle)).and_then(|meaning| self.load(meaning));
        self.in_module = outer;
        value.inspect(|&value| _ = self.constants.insert(handle, value))
    }

    fn evaluate(&mut self, handle: Handle<Expression>) -> Attempt<Meaning> {
        self.spend(1)?;
        let module = &self.source.module;
        let expressions =
            if self.in_module { &module.global_expressions } else { &self.function.expressions };
        Ok(Meaning::Value(match expressions[handle] {
            Expression::FunctionArgument(position) => return Ok(self.arguments[position as usize].clone()),
            Expression::GlobalVariable(variable) => return self.global(Global::Variable(variable)),
            Expression::Override(constant) => return self.global(Global::Override(constant)),
            Expression::LocalVariable(local) => match &self.locals[local.index()] {
                Some(declared) => return Ok(declared.clone()),
                None => self.initial(local)?,
            },
            Expression::Access { base, index } => return self.element(base, index),
            Expression::AccessIndex { base, index } => {
                return self.meaning(base).and_then(|base| self.part(base, index));
            }

            Expression::Literal(literal) => self.literal(literal)?,
            Expression::Constant(constant) => {
                let (value, name) =
                    (self.constant(module.constants[constant].init)?, &module.constants[constant].name);
                match self.code.as_constant(value).filter(|_| name.is_some()).map(Words::from_slice) {
                    Some(words) => {
                        self.spend(words.len() / 16)?;
                        self.code.named_constant(static_name(name), self.code.ty(value), words)
                    }
                    None => value,
                }
            }
            Expression::ZeroValue(ty) => self.ty(ty).and_then(|ty| self.zero(ty))?,
            Expression::Compose { ty, ref components } => {
                let (ty, parts) = (
                    self.ty(ty)?,
                    components.iter().map(|&part| self.value(part)).collect::<Attempt<Vec<_>>>()?,
                );
                self.spend(ty.words() / 16)?;
                self.code.construct(ty, &parts)
            }
            Expression::Splat { size, value } => {
                let value = self.value(value)?;
                self.code.swizzle(value, &[0; 4][..size as usize])
            }
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.value(vector)?;
                self.code.swizzle(vector, &pattern.map(|component| component as u8)[..size as usize])
            }
            Expression::Load { pointer } => {
                self.value(pointer).and_then(|value| self.as_declared(value, handle))?
            }
            Expression::ArrayLength(array) => match self.meaning(array)? {
                Meaning::Elements(buffer) => self.code.value(Expr::BufferLength(buffer), Type::U32),
                _ => return Err(Fault::lacking("the length of this")),
            },
            Expression::ImageSample { .. } | Expression::ImageLoad { .. } | Expression::ImageQuery { .. } => {
                self.image(&expressions[handle])?
            }
            Expression::Unary { op: UnaryOperator::Negate, expr } => {
                let value = self.value(expr)?;
                let ty = self.code.ty(value);
                match ty.scalar().is_some_and(Scalar::is_signed) {
                    true => self.code.op(Op::Neg, &[value]),
                    false => self.zero(ty).map(|zero| self.code.op(Op::Sub, &[zero, value]))?,
                }
            }
            Expression::Unary { expr, .. } => self.apply(Op::Not, &[expr])?,
            Expression::Binary { op, left, right } => {
                let operands = [self.value(left)?, self.value(right)?];
                let is_float =
                    |&operand: &ValueId| self.code.ty(operand).scalar().is_some_and(Scalar::is_float);
                if op == BinaryOperator::Modulo
                    && self.source.language == Language::Glsl
                    && operands.iter().any(is_float)
                {
                    return Err(Fault::new("GLSL has `%` only for integers; write `mod`"));
                }
                self.code.op(binary(op), &operands)
            }
            Expression::Select { condition, accept, reject } => {
                self.apply(Op::Select, &[reject, accept, condition])?
            }
            Expression::Derivative { axis, ctrl, expr } => {
                let slope = self.apply(derivative(axis, ctrl), &[expr])?;
                // OpenGL's y points up.
                let is_flipped = axis == DerivativeAxis::Y && self.source.language == Language::Glsl;
                if is_flipped { self.code.op(Op::Neg, &[slope]) } else { slope }
            }
            Expression::Relational { fun: RelationalFunction::All, argument } => {
                self.apply(Op::All, &[argument])?
            }
            Expression::Relational { fun: RelationalFunction::Any, argument } => {
                self.apply(Op::Any, &[argument])?
            }
            Expression::Relational { fun, argument } => {
                // By the bits, since a GPU may assume that every float is finite.
                let bits = self.value(argument).map(|value| self.code.bitcast(value, Scalar::U32))?;
                let [mask, infinity] =
                    [u32::MAX >> 1, f32::INFINITY.to_bits()].map(|bits| self.code.scalar(Scalar::U32, bits));
                let magnitude = self.code.op(Op::And, &[bits, mask]);
                self.code.op(
                    if fun == RelationalFunction::IsNan { Op::Gt } else { Op::Eq },
                    &[magnitude, infinity],
                )
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let operands =
                    [Some(arg), arg1, arg2, arg3].into_iter().flatten().map(|operand| self.value(operand));
                let operands = operands.collect::<Attempt<Operands>>()?;
                self.math(fun, &operands, handle)?
            }
            Expression::As { expr, target } => match (self.value(expr)?, types::scalar(target)) {
                (value, scalar) if self.code.ty(value).scalar() == scalar => value,
                (value, Some(scalar)) if !matches!(self.code.ty(value), Type::Matrix { .. }) => {
                    self.code.cast(value, scalar)
                }
                _ => return Err(Fault::lacking("a conversion to this type")),
            },
            Expression::Bitcast { expr, ty } => {
                let (value, ty) = (self.value(expr)?, self.ty(ty)?);
                match ty.scalar() {
                    Some(scalar) if ty.width() == self.code.ty(value).width() => {
                        self.code.bitcast(value, scalar)
                    }
                    _ => return Err(Fault::lacking("a `bitcast` that changes the number of components")),
                }
            }

            Expression::CallResult(_)
            | Expression::AtomicResult { .. }
            | Expression::WorkGroupUniformLoadResult { .. } => {
                return Err(skipped());
            }
            Expression::SubgroupBallotResult | Expression::SubgroupOperationResult { .. } => {
                return Err(skipped());
            }
            Expression::RayQueryVertexPositions { .. }
            | Expression::RayQueryProceedResult
            | Expression::RayQueryGetIntersection { .. }
            | Expression::HitObjectQuery { .. } => return Err(Fault::lacking("ray tracing")),
            Expression::CooperativeLoad { .. } | Expression::CooperativeMultiplyAdd { .. } => {
                return Err(Fault::lacking("a cooperative matrix"));
            }
        }))
    }

    fn apply(&mut self, op: Op, operands: &[Handle<Expression>]) -> Attempt<ValueId> {
        let operands = operands.iter().map(|&operand| self.value(operand)).collect::<Attempt<_>>()?;
        Ok(self.code.apply(op, operands))
    }

    fn literal(&mut self, literal: Literal) -> Attempt<ValueId> {
        Ok(match literal {
            Literal::F32(number) => self.code.float(number),
            Literal::F16(number) => self.code.scalar(Scalar::F16, number.to_bits().into()),
            Literal::U32(number) => self.code.scalar(Scalar::U32, number),
            Literal::I32(number) => self.code.scalar(Scalar::I32, number.cast_unsigned()),
            Literal::U64(number) => self.code.whole(Scalar::U64, number.cast_signed()),
            Literal::I64(number) => self.code.whole(Scalar::I64, number),
            Literal::Bool(is_true) => self.code.scalar(Scalar::Bool, is_true.into()),
            Literal::F64(_) | Literal::AbstractFloat(_) => return Err(Fault::lacking("a float of 64 bits")),
            Literal::U16(_) | Literal::I16(_) | Literal::AbstractInt(_) => {
                return Err(Fault::lacking("an integer of this width"));
            }
        })
    }

    /// The type that naga gives an expression of the function, if that is a struct or an array.
    pub(super) fn aggregate_type(&mut self, handle: Handle<Expression>) -> Attempt<Option<Type>> {
        let ty = self.info.filter(|_| !self.in_module).and_then(|info| info[handle].ty.handle());
        ty.map(|ty| self.ty(ty)).transpose()
    }
}

fn skipped() -> Fault {
    Fault::new("`continuing` uses a value whose declaration a `continue` jumps over")
}

fn binary(op: BinaryOperator) -> Op {
    match op {
        BinaryOperator::Add => Op::Add,
        BinaryOperator::Subtract => Op::Sub,
        BinaryOperator::Multiply => Op::Mul,
        BinaryOperator::Divide => Op::Div,
        BinaryOperator::Modulo => Op::Rem,
        BinaryOperator::Equal => Op::Eq,
        BinaryOperator::NotEqual => Op::Ne,
        BinaryOperator::Less => Op::Lt,
        BinaryOperator::LessEqual => Op::Le,
        BinaryOperator::Greater => Op::Gt,
        BinaryOperator::GreaterEqual => Op::Ge,
        // What must not be evaluated is behind a branch by now.
        BinaryOperator::And | BinaryOperator::LogicalAnd => Op::And,
        BinaryOperator::InclusiveOr | BinaryOperator::LogicalOr => Op::Or,
        BinaryOperator::ExclusiveOr => Op::Xor,
        BinaryOperator::ShiftLeft => Op::Shl,
        BinaryOperator::ShiftRight => Op::Shr,
    }
}

fn derivative(axis: DerivativeAxis, control: DerivativeControl) -> Op {
    let [plain, coarse, fine] = match axis {
        DerivativeAxis::X => [Op::Dpdx, Op::DpdxCoarse, Op::DpdxFine],
        DerivativeAxis::Y => [Op::Dpdy, Op::DpdyCoarse, Op::DpdyFine],
        DerivativeAxis::Width => [Op::Fwidth, Op::FwidthCoarse, Op::FwidthFine],
    };
    match control {
        DerivativeControl::None => plain,
        DerivativeControl::Coarse => coarse,
        DerivativeControl::Fine => fine,
    }
}
