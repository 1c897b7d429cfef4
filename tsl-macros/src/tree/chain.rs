//! Iterators.

use proc_macro2::Span;
use syn::{Ident, Type};

use super::{Expr, Function, Pattern, Place};

/// `source.link(..).link(..)`.
pub struct Chain {
    pub span: Span,
    pub source: Source,
    /// Whether the source is a bare name. If that is a `&mut`, so is each item.
    pub is_bare: bool,
    pub links: Vec<Link>,
}

pub enum Source {
    Range {
        start: Expr,
        end: Option<Expr>,
        is_inclusive: bool,
    },
    /// `whole.iter()`.
    Elements(Expr),
    /// `whole.iter_mut()`.
    Places(Place),
    /// The name that a `let` gave an iterator.
    Named(Ident),
}

pub struct Link {
    pub method: Ident,
    /// That of `sum::<f32>()`.
    pub result: Option<Type>,
    pub operands: Vec<Operand>,
}

pub enum Operand {
    Value(Expr),
    Chain(Chain),
    Closure(Box<Function>),
    /// The closure of `flat_map`. Its body ends in a chain, whose last link takes `Rest`.
    Nested {
        item: Pattern,
        body: Expr,
        is_move: bool,
    },
    Rest,
}
