//! Numbers in `f64` that know how far their `f32` counterparts may be from them.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// Within a few steps of `f32::MAX`, so that a sum in another order could overflow.
pub const NEAR_OVERFLOW: f64 = 1e37;
/// Two units in the last place.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ball {
    pub middle: f64,
    /// Infinite if nothing is known.
    pub radius: f64,
    /// Whether it comes from a number that is too large for an `f32`.
    pub overflowed: bool,
    /// If it is a sum, its greatest term. WGSL lets a GPU regroup sums, and products too.
    pub greatest_term: f64,
    /// If it is a product, that of its factors beyond 1. For a sum, the greatest such of a term.
    pub large_factors: f64,
}

impl Ball {
    pub const UNKNOWN: Self = Self {
        middle: 0.0,
        radius: f64::INFINITY,
        overflowed: false,
        greatest_term: 0.0,
        large_factors: 0.0,
    };

    pub fn exact(middle: f64) -> Self {
        Self { middle, ..Self::default() }
    }

    /// The result of a computation whose terms were as large as `scale`. A GPU may flush it to zero.
    pub fn rounded(middle: f64, radius: f64, scale: f64, overflowed: bool) -> Self {
        let is_exact = radius == 0.0 && f64::from(middle as f32) == middle && !(middle as f32).is_subnormal();
        let radius = if is_exact { 0.0 } else { radius + ROUNDING * scale + f64::from(f32::MIN_POSITIVE) };
        // Far beyond an `f32` only the sign matters, and so an `f64` never overflows.
        let shrink = (1e100 / middle.abs()).min(1.0);
        Self {
            middle: if middle.is_nan() { 0.0 } else { middle.clamp(-1e100, 1e100) },
            radius: if middle.is_nan() || (radius * shrink).is_nan() {
                f64::INFINITY
            } else {
                radius * shrink
            },
            overflowed: overflowed || middle.abs() > NEAR_OVERFLOW,
            ..Self::default()
        }
    }

    /// The greatest magnitude that it is known to be able to have.
    pub fn reach(self) -> f64 {
        self.middle.abs() + if self.radius.is_finite() { self.radius } else { 0.0 }
    }

    pub fn is_zero(self) -> bool {
        self.middle == 0.0 && self.radius == 0.0
    }

    pub fn widened(self, by: f64) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    /// `None` if rounding could decide, or the order of a product's factors.
    pub fn is_below(self, other: Self) -> Option<bool> {
        if self.large_factors.max(other.large_factors) > NEAR_OVERFLOW {
            return None;
        }
        let radius = self.radius + other.radius;
        (radius == 0.0 || (self.middle - other.middle).abs() > 2.0 * radius)
            .then_some(self.middle < other.middle)
    }

    /// One that holds both.
    pub fn or(self, other: Self) -> Self {
        Self {
            middle: (self.middle + other.middle) / 2.0,
            radius: (self.middle - other.middle).abs() / 2.0 + self.radius.max(other.radius),
            overflowed: self.overflowed || other.overflowed,
            ..Self::default()
        }
    }
}

impl Add for Ball {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let [a, b] = [self, other].map(|term| term.middle.abs().max(term.greatest_term));
        let (middle, scale) = (self.middle + other.middle, a.max(b));
        // A compiler may add three terms in any order, so a sum that is exact here need not be there.
        let has_one_term = [self, other].iter().any(|term| term.is_zero() && term.greatest_term == 0.0);
        let radius = self.radius + other.radius + if has_one_term { 0.0 } else { ROUNDING * scale };
        Self {
            greatest_term: scale,
            large_factors: self.large_factors.max(other.large_factors),
            ..Self::rounded(middle, radius, scale, self.overflowed || other.overflowed)
        }
    }
}

impl Neg for Ball {
    type Output = Self;

    fn neg(self) -> Self {
        Self { middle: -self.middle, ..self }
    }
}

impl Sub for Ball {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Ball {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let overflowed = self.overflowed || other.overflowed;
        let large = |factor: Self| factor.middle.abs().max(factor.large_factors).max(1.0);
        let large_factors = large(self) * large(other);
        if self.is_zero() || other.is_zero() {
            return Self { overflowed, large_factors, ..Self::default() };
        }
        let middle = self.middle * other.middle;
        let radius = self.radius * (other.middle.abs() + other.radius) + other.radius * self.middle.abs();
        Self { large_factors, ..Self::rounded(middle, radius, middle.abs(), overflowed) }
    }
}

impl Div for Ball {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let (overflowed, least) = (self.overflowed || other.overflowed, other.middle.abs() - other.radius);
        if self.is_zero() {
            return Self { overflowed, ..self };
        }
        let middle = self.middle / other.middle;
        let radius =
            if least > 0.0 { (self.radius + middle.abs() * other.radius) / least } else { f64::INFINITY };
        // A GPU's division is never exact.
        Self::rounded(middle, radius + ROUNDING * middle.abs(), middle.abs(), overflowed)
    }
}
