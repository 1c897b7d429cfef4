//! A number with its first and second derivatives by two variables.
//!
//! Sums, products and quotients follow from algebra. The slopes of every other function are finite
//! differences of its `f64` version, with a step that suits its own operand. No one step would suit a
//! whole program that holds both 1e-30 and 1e30.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::ball::{Ball, NEAR_OVERFLOW};

/// The two variables of each second derivative.
pub const PAIRS: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

#[derive(Clone, Copy, Debug, Default)]
pub struct Jet {
    pub value: Ball,
    pub first: [Ball; 2],
    pub second: [Ball; 4],
    /// Whether it comes from an operation outside its domain, which may give anything on a GPU.
    pub undefined: bool,
    /// The lowest order at which a finite value on the way had a derivative too large for an `f32`.
    pub too_steep: Option<u8>,
}

impl From<f64> for Jet {
    fn from(number: f64) -> Self {
        Self { value: Ball::exact(number), ..Self::default() }
    }
}

impl Jet {
    pub fn variable(number: f64, axis: usize) -> Self {
        Self { first: from_fn(|k| Ball::exact((k == axis).into())), ..number.into() }
    }

    pub fn is_flat(self) -> bool {
        self.first.iter().chain(&self.second).all(|slope| slope.is_zero())
    }

    /// As an `f32`, and not just on one side of a choice that rounding decides.
    pub fn is_infinite(&self) -> bool {
        let Ball { middle, radius, .. } = self.value;
        middle.abs() > 1e39 && (radius.is_infinite() || radius < 0.9 * middle.abs())
    }

    /// An infinity that a sum or a product cancels is NaN, unless a compiler finds a way round it.
    fn unless_cancelled(self, operands: [Self; 2]) -> Self {
        self.undefined_if(operands.iter().any(Self::is_infinite) && !self.is_infinite())
    }

    pub fn flat(self, value: Ball) -> Self {
        Self { value, undefined: self.undefined, ..Self::default() }
    }

    pub fn undefined_if(self, undefined: bool) -> Self {
        Self { undefined: self.undefined || undefined, ..self }
    }

    pub fn with_error(self, error: f64) -> Self {
        Self { value: self.value.widened(error), ..self }
    }

    /// Where its slope is infinite, or there is none.
    pub fn singular(self, value: Ball) -> Self {
        self.chain([value, Ball::UNKNOWN, Ball::UNKNOWN])
    }

    /// Notes what it inherits from `operands`, and whether it is too steep itself.
    fn after(mut self, operands: &[Self]) -> Self {
        // Its terms may be too large even if they cancel.
        let value_fits = !self.value.overflowed;
        let is_large = |ball: &Ball| ball.reach() > NEAR_OVERFLOW || ball.overflowed && value_fits;
        if operands.iter().any(Self::is_infinite) && !self.is_infinite() {
            // What follows must hold for a slope of zero, and no more is asked.
            let lost = Ball { overflowed: true, ..Ball::UNKNOWN };
            (self.first, self.second) = ([lost; 2], [lost; 4]);
        }
        let orders = [(1, &self.first[..]), (2, &self.second[..])];
        let own = orders.iter().find(|(_, slopes)| !self.is_infinite() && slopes.iter().any(is_large));
        let too_steep = operands.iter().filter_map(|jet| jet.too_steep).chain(own.map(|own| own.0)).min();
        Self { undefined: operands.iter().any(|jet| jet.undefined), too_steep, ..self }
    }

    /// The chain rule, for a function with this value, slope and curvature.
    fn chain(self, [value, slope, curvature]: [Ball; 3]) -> Self {
        let second =
            from_fn(|k| curvature * self.first[PAIRS[k].0] * self.first[PAIRS[k].1] + slope * self.second[k]);
        Self { value, first: self.first.map(|first| slope * first), second, ..self }.after(&[self])
    }

    /// `function` changes notably over a distance of `reach`, and a GPU's version of it may be off by
    /// `error`, besides a relative one.
    pub fn apply(self, function: impl Fn(f64) -> f64, reach: f64, error: f64) -> Self {
        let Ball { middle, radius, overflowed, .. } = self.value;
        let (step, radius) = (1e-4 * reach, radius + 2e-7 * middle.abs());
        let differences = |at: f64| {
            let [back, here, ahead] = [at - step, at, at + step].map(|at| function(at).clamp(-1e100, 1e100));
            [here, (ahead - back) / (2.0 * step), (ahead - 2.0 * here + back) / (step * step)]
        };
        let [low, here, high] = [middle - radius, middle, middle + radius].map(differences);
        let noise = 1e-15 * (here[0].abs() + here[1].abs() * (middle.abs() + step));
        self.chain(from_fn(|order| {
            let spread = (low[order] - here[order]).abs().max((high[order] - here[order]).abs());
            let errors =
                error / reach.powi(order as i32) + noise / step.powi(order as i32) + 1e-5 * here[order].abs();
            let radius = if radius < 0.1 * reach { spread + errors } else { f64::INFINITY };
            let ball = Ball::rounded(here[order], radius, 0.0, overflowed);
            // A slope may be out of range where its product with the operand's is not. What a rule
            // must compute is how far the operand moves in units of `reach`.
            let is_too_fast = |slope: &Ball| (slope.reach() / reach).powi(order as i32) > NEAR_OVERFLOW;
            let own = if order == 0 { ball.overflowed } else { self.first.iter().any(is_too_fast) };
            Ball { overflowed: overflowed || own, ..ball }
        }))
    }

    /// `yes` if `condition` holds, and anything between the two if rounding decides.
    pub fn choose(condition: Option<bool>, yes: Self, no: Self) -> Self {
        match condition {
            Some(true) => yes,
            Some(false) => no,
            None => yes.zip(no, Ball::or),
        }
    }

    fn zip(self, other: Self, each: fn(Ball, Ball) -> Ball) -> Self {
        let (first, second) = (
            from_fn(|k| each(self.first[k], other.first[k])),
            from_fn(|k| each(self.second[k], other.second[k])),
        );
        Self { value: each(self.value, other.value), first, second, ..self }.after(&[self, other])
    }
}

impl Add for Jet {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, Ball::add).unless_cancelled([self, other])
    }
}

impl Sub for Jet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Jet {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            value: -self.value,
            first: self.first.map(Ball::neg),
            second: self.second.map(Ball::neg),
            ..self
        }
    }
}

#[allow(clippy::suspicious_arithmetic_impl, reason = "the product rule")]
impl Mul for Jet {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let (a, b) = (self, other);
        let second = |k: usize| {
            let (i, j) = PAIRS[k];
            a.second[k] * b.value + a.first[i] * b.first[j] + a.first[j] * b.first[i] + a.value * b.second[k]
        };
        let first = from_fn(|k| a.first[k] * b.value + a.value * b.first[k]);
        let product = Self { value: a.value * b.value, first, second: from_fn(second), ..a }.after(&[a, b]);
        // A slope of unknown size may overflow beside a huge factor.
        let is_risky = |a: Self, b: Self| {
            a.first.iter().any(|slope| slope.radius.is_infinite())
                && b.value.middle.abs() > NEAR_OVERFLOW.sqrt()
        };
        let too_steep = if is_risky(a, b) || is_risky(b, a) { Some(1) } else { product.too_steep };
        Self { too_steep, ..product }.unless_cancelled([a, b])
    }
}

impl Div for Jet {
    type Output = Self;

    /// Solves `quotient * other = self`, one order after another.
    fn div(self, other: Self) -> Self {
        let (a, b) = (self, other);
        let value = a.value / b.value;
        let first: [Ball; 2] = from_fn(|k| (a.first[k] - value * b.first[k]) / b.value);
        let second = |k: usize| {
            let (i, j) = PAIRS[k];
            (a.second[k] - first[i] * b.first[j] - first[j] * b.first[i] - value * b.second[k]) / b.value
        };
        let may_be_zero = b.value.middle.abs() <= b.value.radius;
        Self { value, first, second: from_fn(second), ..a }
            .after(&[a, b])
            .undefined_if(may_be_zero)
            .unless_cancelled([a, a])
    }
}
