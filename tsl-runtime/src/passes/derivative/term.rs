//! Arithmetic on graph values in ordinary notation, with a zero that costs nothing.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::graph::{Builder, Op, Scalar, Type, ValueId};

/// A value in the function being built, or a zero of any type.
///
/// The builder shares equal values and drops unused ones, so a formula may be written out again for
/// each direction, with the factors of its zero terms.
#[derive(Clone, Copy)]
pub struct Term<'b> {
    builder: &'b RefCell<Builder>,
    pub value: Option<ValueId>,
}

impl<'b> Term<'b> {
    pub fn new(builder: &'b RefCell<Builder>, value: Option<ValueId>) -> Self {
        Self { builder, value }
    }

    pub fn zero(self) -> Self {
        Self { value: None, ..self }
    }

    /// A constant in the same function.
    pub fn number(self, number: f32) -> Self {
        self.build(|builder| builder.float(number))
    }

    pub fn ty(self) -> Type {
        self.value.map_or(Type::F32, |value| self.builder.borrow().ty(value))
    }

    /// Any other value in the same function.
    pub fn build(self, build: impl FnOnce(&mut Builder) -> ValueId) -> Self {
        Self { value: Some(build(&mut self.builder.borrow_mut())), ..self }
    }

    /// The result of something that takes zero to zero.
    pub fn map(self, linear: impl FnOnce(&mut Builder, ValueId) -> ValueId) -> Self {
        self.value.map_or(self, |value| self.build(|builder| linear(builder, value))).simplified()
    }

    /// As a value of type `ty`, which may be wider than a scalar term.
    pub fn to_value(self, ty: Type) -> ValueId {
        let mut builder = self.builder.borrow_mut();
        match self.value {
            Some(value) => builder.splat(ty, value),
            None => builder.zero(ty),
        }
    }

    /// Recognises a constant zero.
    pub fn simplified(self) -> Self {
        if self.is(0.0) { self.zero() } else { self }
    }

    fn is(self, number: f32) -> bool {
        let builder = self.builder.borrow();
        let words = self.value.and_then(|value| builder.as_constant(value));
        words.is_some_and(|words| words.iter().all(|&word| word == number.to_bits()))
    }

    /// `op` on this and `others`. It is zero if any of them is, as suits products.
    pub fn op<const N: usize>(self, op: Op, others: [Self; N]) -> Self {
        let operands: Option<Vec<_>> = [self].into_iter().chain(others).map(|term| term.value).collect();
        operands.map_or(self.zero(), |operands| self.build(|builder| builder.op(op, &operands)))
    }

    pub fn apply(self, op: Op) -> Self {
        self.op(op, [])
    }

    pub fn compare(self, op: Op, number: f32) -> Self {
        self.op(op, [self.number(number)])
    }

    pub fn part(self, index: u32) -> Self {
        self.map(|builder, whole| builder.part(whole, index))
    }

    /// On scalars too.
    pub fn dot(self, other: Self) -> Self {
        match other.axis() {
            _ if self.ty().width() == 1 => self * other,
            Some(axis) => self.part(axis),
            None => self.op(Op::Dot, [other]),
        }
    }

    /// The axis that it is the constant unit vector of, as the parameter's tangents are.
    fn axis(self) -> Option<u32> {
        let builder = self.builder.borrow();
        let words = builder.as_constant(self.value?)?;
        let axis = words.iter().position(|&word| word == 1_f32.to_bits())?;
        (words.iter().filter(|&&word| word != 0).count() == 1).then_some(axis as u32)
    }

    /// `yes` where this condition holds, and `no` elsewhere.
    pub fn choose(self, yes: Self, no: Self) -> Self {
        if yes.value.is_none() && no.value.is_none() {
            return yes;
        }
        let [no, yes] = [no, yes].map(|term| if term.value.is_some() { term } else { term.number(0.0) });
        no.op(Op::Select, [yes, self])
    }

    pub fn to_float(self) -> Self {
        self.map(|builder, value| builder.cast(value, Scalar::F32))
    }

    /// `1 / self`, but zero at zero, and with no infinity on the way.
    pub fn finite_reciprocal(self) -> Self {
        let regular = self.compare(Op::Ne, 0.0);
        regular.to_float() / regular.choose(self, self.number(1.0))
    }
}

impl Add for Term<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self.value, other.value) {
            (None, _) => other,
            (_, None) => self,
            _ => self.op(Op::Add, [other]),
        }
    }
}

impl Sub for Term<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        match (self.value, other.value) {
            (None, _) => -other,
            (_, None) => self,
            _ => self.op(Op::Sub, [other]),
        }
    }
}

impl Mul for Term<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let is_one = |term: Self| term.ty() == Type::F32 && term.is(1.0);
        match (is_one(self), is_one(other)) {
            (true, _) => other,
            (_, true) => self,
            _ => self.op(Op::Mul, [other]),
        }
    }
}

impl Div for Term<'_> {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.op(Op::Div, [other])
    }
}

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        if let Type::Matrix { .. } = self.ty() { -1.0 * self } else { self.apply(Op::Neg) }
    }
}

macro_rules! number_on_the_left {
    ($($operator:ident $method:ident),*) => {$(
        impl<'b> $operator<Term<'b>> for f32 {
            type Output = Term<'b>;

            fn $method(self, term: Term<'b>) -> Term<'b> {
                term.number(self).$method(term)
            }
        }
    )*};
}

number_on_the_left!(Add add, Sub sub, Mul mul);
