//! Blocks, branches and loops, on the GPU and under `host!`.

use proc_macro2::extra::DelimSpan;
use proc_macro2::{Span, TokenStream};
use syn::{Attribute, Ident, Lifetime, Type};

use super::{Binder, Chain, Expr, Host, Item, Pattern};

pub struct Block {
    pub braces: DelimSpan,
    pub statements: Vec<Statement>,
    pub tail: Option<Box<Expr>>,
}

pub enum Statement {
    Let(Box<Let>),
    LetElse(Box<LetElse>),
    Declaration(Declaration),
    Item(Item),
    Expr(Expr),
}

pub struct Let {
    pub span: Span,
    pub attributes: Vec<Attribute>,
    pub binder: Binder,
    pub ty: Option<Type>,
    pub value: Expr,
}

/// Each link of a `while let` is one too.
pub struct LetElse {
    pub span: Span,
    pub attributes: Vec<Attribute>,
    pub test: Test,
    pub ty: Option<Type>,
    pub otherwise: Expr,
}

/// `let` with no value.
pub struct Declaration {
    pub attributes: Vec<Attribute>,
    /// Each with whether it is `mut`, and its type.
    pub names: Vec<(Ident, bool, Option<Type>)>,
}

/// One link of `let .. && ..`.
pub enum Test {
    Holds(Expr),
    Matches(Pattern, Expr),
    Host(syn::Pat, Host),
}

pub struct Branch {
    pub span: Span,
    pub condition: Expr,
    pub then: Expr,
}

/// `if let` and `matches!` are one too.
pub struct Match {
    pub braces: Span,
    /// The last token of the last arm, after which rustc suggests those that are missing.
    pub end: Span,
    pub scrutinee: Expr,
    pub arms: Vec<Arm<Pattern, Vec<Test>>>,
    /// Whether it was not written as a `match`.
    pub is_test: bool,
    /// Whether any of the arms has `host!` code. Set by `check`.
    pub runs_host_code: bool,
}

pub struct Arm<P, Guard> {
    pub attributes: Vec<Attribute>,
    pub pattern: P,
    pub guard: Option<Guard>,
    pub body: Expr,
}

pub type HostArm = Arm<syn::Pat, TokenStream>;

pub struct HostIf {
    pub condition: TokenStream,
    /// Those of each `let` in the condition.
    pub patterns: Vec<syn::Pat>,
    pub then: Expr,
    pub otherwise: Option<Expr>,
}

/// Whatever `break` can leave.
pub struct Loop {
    pub label: Option<Lifetime>,
    pub turns: Turns,
    pub body: Expr,
}

pub enum Turns {
    /// A labelled block.
    Once,
    Endless,
    While(Expr),
    For(Pattern, Chain),
    Unrolled(syn::Pat, Host),
}

pub struct Jump {
    pub label: Option<Lifetime>,
    /// How many loops of its function are around the one that it names. Set by `check`.
    pub target: usize,
}
