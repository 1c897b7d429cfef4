//! Arithmetic on graph values in ordinary notation, with a zero that costs nothing and an infinity
//! that makes no NaN.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::graph::{Builder, Op, Scalar, Type, ValueId};

/// From here up a number counts as infinite. A GPU compiler may assume that there is no infinity, and
/// then drops a comparison with one, or with `f32::MAX`.
const HUGE: f32 = 3e38;

/// A value in the function being built, or a zero of any type.
///
/// The builder shares equal values and drops unused ones, so a formula may be written out again for
/// each direction, with the factors of its zero terms.
#[derive(Clone, Copy)]
pub struct Term<'b> {
    builder: &'b RefCell<Builder>,
    pub value: Option<ValueId>,
    /// It may be infinite for ordinary inputs, so it saturates before it meets a zero or its like.
    is_steep: bool,
}

impl<'b> Term<'b> {
    pub fn new(builder: &'b RefCell<Builder>, value: Option<ValueId>) -> Self {
        Self { builder, value, is_steep: false }
    }

    pub fn zero(self) -> Self {
        Self::new(self.builder, None)
    }

    /// A constant in the same function.
    pub fn number(self, number: f32) -> Self {
        self.zero().build(|builder| builder.float(number))
    }

    pub fn ty(self) -> Type {
        self.value.map_or(Type::F32, |value| self.builder.borrow().ty(value))
    }

    /// Any other value in the same function, as steep as this one.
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
        self.is_constant_and(|component| component.to_bits() == number.to_bits())
    }

    fn is_constant_and(self, test: impl Fn(f32) -> bool) -> bool {
        let builder = self.builder.borrow();
        let words = self.value.and_then(|value| builder.as_constant(value));
        words.is_some_and(|words| words.iter().all(|&word| test(f32::from_bits(word))))
    }

    /// Zero included.
    pub fn is_constant(self) -> bool {
        self.value.is_none() || self.is_constant_and(|_| true)
    }

    /// The constant that is in each of its components.
    pub fn as_number(self) -> Option<f32> {
        let first = f32::from_bits(self.builder.borrow().as_constant(self.value?)?[0]);
        self.is(first).then_some(first)
    }

    /// `op` on this and `others`. It is zero if any of them is, as suits products.
    pub fn op<const N: usize>(self, op: Op, others: [Self; N]) -> Self {
        let operands: Option<Vec<_>> = [self].into_iter().chain(others).map(|term| term.value).collect();
        let result = self.as_steep_as(others);
        operands.map_or(self.zero(), |operands| result.build(|builder| builder.op(op, &operands)))
    }

    /// [`Self::op`] for one that multiplies or divides by `other`.
    pub fn product(self, op: Op, other: Self) -> Self {
        if self.value.is_none() || other.value.is_none() {
            return self.zero();
        }
        let is_harmless = |factor: Self| factor.is_constant_and(f32::is_normal) && factor.ty() == Type::F32;
        let guarded = |term: Self, factor| if is_harmless(factor) { term } else { term.saturated() };
        guarded(self, other).op(op, [guarded(other, self)]).as_steep_as([self, other])
    }

    fn sum(self, op: Op, other: Self) -> Self {
        if self.is_steep && other.is_steep {
            self.saturated().op(op, [other.saturated()]).steep()
        } else {
            self.op(op, [other])
        }
    }

    /// Marks a slope that can overflow long before the value does.
    pub fn steep(self) -> Self {
        Self { is_steep: self.value.is_some(), ..self }
    }

    pub fn as_steep_as(self, others: impl IntoIterator<Item = Self>) -> Self {
        if others.into_iter().any(|other| other.is_steep) { self.steep() } else { self }
    }

    /// Finite even if it is steep. Choosing zero where the other factor of a product is zero would lose
    /// that factor's slope from the next derivative, and this does not.
    pub fn saturated(self) -> Self {
        let (plain, ty) = (Self::new(self.builder, self.value), self.ty());
        match ty {
            _ if !self.is_steep => self,
            Type::Matrix { .. } => {
                let column = |index| self.part(index).saturated().to_value(ty.part(0));
                let columns: Vec<_> = (0..ty.parts()).map(column).collect();
                plain.build(|builder| builder.construct(ty, &columns))
            }
            _ => plain.op(Op::Clamp, [self.number(-HUGE), self.number(HUGE)]),
        }
    }

    /// Zero where `operand` has overflowed, and so has no tangent worth the name.
    pub fn while_finite(self, operand: Self) -> Self {
        if operand.is_constant() { self } else { self.only_if(operand.is_below(HUGE)) }
    }

    pub fn only_if(self, condition: Self) -> Self {
        condition.choose(self, self.zero())
    }

    /// Whether its magnitude is.
    pub fn is_below(self, bound: f32) -> Self {
        self.apply(Op::Abs).compare(Op::Lt, bound)
    }

    /// Subnormal numbers count, since a GPU may flush them in one operation and not in another.
    pub fn is_zero(self) -> Self {
        self.is_below(f32::MIN_POSITIVE)
    }

    /// The same number, which the next derivative takes for a constant.
    pub fn held(self) -> Self {
        self.map(|builder, value| {
            let bits = builder.bitcast(value, Scalar::U32);
            builder.bitcast(bits, Scalar::F32)
        })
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
            None => self.product(Op::Dot, other),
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

    /// An `f16` as an `f32`, in which the rules are stated. Anything else stays.
    pub fn widened(self) -> Self {
        if self.ty().scalar() == Some(Scalar::F16) { self.to_float() } else { self }
    }

    /// A tangent as that of a value of type `ty`. For `f16`s it stops at the greatest of them.
    pub fn narrowed(self, ty: Type) -> Self {
        if ty.scalar() != Some(Scalar::F16) {
            return self;
        }
        let greatest = half::f16::MAX.to_f32();
        let within = if self.is_constant_and(|slope| slope.abs() <= greatest) {
            self
        } else {
            self.op(Op::Clamp, [self.number(-greatest), self.number(greatest)])
        };
        Self::new(self.builder, within.value).map(|builder, value| builder.cast(value, Scalar::F16))
    }

    /// `1 / self`, but zero at zero, and with no infinity on the way.
    pub fn finite_reciprocal(self) -> Self {
        let regular = self.compare(Op::Ne, 0.0);
        regular.to_float() / regular.choose(self, self.number(1.0))
    }

    /// `self / divisor`, but zero where that is zero, and with no infinity on the way.
    pub fn over(self, divisor: Self) -> Self {
        if divisor.is_constant_and(f32::is_normal) {
            return self / divisor;
        }
        let is_zero = divisor.is_zero();
        is_zero.choose(self.zero(), self / is_zero.choose(self.number(1.0), divisor))
    }
}

impl Add for Term<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self.value, other.value) {
            (None, _) => other,
            (_, None) => self,
            _ => self.sum(Op::Add, other),
        }
    }
}

impl Sub for Term<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        match (self.value, other.value) {
            (None, _) => -other,
            (_, None) => self,
            _ => self.sum(Op::Sub, other),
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
            _ if let (Type::Matrix { .. }, Type::Vector(..)) = (self.ty(), other.ty())
                && let Some(column) = other.axis() =>
            {
                self.part(column)
            }
            _ => self.product(Op::Mul, other),
        }
    }
}

impl Div for Term<'_> {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.product(Op::Div, other)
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
