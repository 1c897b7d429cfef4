//! Patterns, and the other ways to bind a name.

use proc_macro2::{Span, TokenStream};
use syn::{Ident, Member};

use super::Error;

/// What takes the value of a `let` or a parameter.
pub enum Binder {
    Pattern(Pattern),
    /// The name of a `&mut`, or `_`.
    Reference(Option<Ident>),
    /// `self`, under another name.
    Receiver(Ident, Storage),
    /// It binds Rust values.
    Rust(syn::Pat),
    /// Its names get the error for a value.
    Refused(syn::Pat, Error),
}

/// What the expansion holds for a local of the shader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// A `Node`.
    Value,
    /// A `mut` local, as a `Var`.
    Variable,
    /// A `&mut`, as a `Var`.
    Reference,
}

pub struct Pattern {
    pub shape: Shape,
    /// The same without its names, for rustc to check against the Rust type.
    pub rust: syn::Pat,
}

pub struct Shape {
    pub span: Span,
    pub kind: ShapeKind,
}

pub enum ShapeKind {
    Any,
    /// `..`.
    Rest,
    /// A name, and what follows its `@`.
    Binding {
        ident: Ident,
        mutability: Option<syn::Token![mut]>,
        inner: Option<Box<Shape>>,
    },
    /// The Rust value that it must equal.
    Constant(TokenStream),
    Range {
        start: Option<TokenStream>,
        end: Option<TokenStream>,
        is_inclusive: bool,
    },
    /// A struct, a tuple or an array.
    Parts(Vec<(Part, Shape)>),
    Or(Vec<Shape>),
    /// The shape still binds its names.
    Refused(Error, Box<Shape>),
}

pub enum Part {
    Field(Member),
    Element(u32),
}

impl Shape {
    /// Whether `test` holds for it or for any shape inside it.
    pub fn has(&self, test: fn(&ShapeKind) -> bool) -> bool {
        test(&self.kind)
            || match &self.kind {
                ShapeKind::Binding { inner: Some(inner), .. } | ShapeKind::Refused(_, inner) => {
                    inner.has(test)
                }
                ShapeKind::Parts(parts) => parts.iter().any(|(_, part)| part.has(test)),
                ShapeKind::Or(cases) => cases.iter().any(|case| case.has(test)),
                _ => false,
            }
    }

    /// Whether it binds or tests anything.
    pub fn reads(&self) -> bool {
        self.has(|kind| {
            !matches!(kind, ShapeKind::Any | ShapeKind::Rest | ShapeKind::Parts(_) | ShapeKind::Or(_))
        })
    }
}
