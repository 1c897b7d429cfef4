//! Patterns, and the other ways to bind a name.

use proc_macro2::{Span, TokenStream};
use syn::{Ident, Member, Pat};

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

#[derive(Clone)]
pub struct Shape {
    pub span: Span,
    pub kind: ShapeKind,
}

#[derive(Clone)]
pub enum ShapeKind {
    Any,
    /// A name, and what follows its `@`.
    Binding {
        ident: Ident,
        mutability: Option<syn::Token![mut]>,
        inner: Option<Box<Shape>>,
    },
    /// A name that is a `&mut`: one after `ref mut`, or one that `check` found to be matched through a `&mut`.
    Lent(Ident, Option<Box<Shape>>),
    /// `&mut pattern` or `ref name`, whose names are values whatever is matched.
    Copied(Box<Shape>),
    Literal(TokenStream),
    /// A constant, or a variant with no fields.
    Constant(TokenStream),
    Range {
        start: Option<TokenStream>,
        end: Option<TokenStream>,
        is_inclusive: bool,
    },
    /// A tuple or an array; or a struct or a variant, as a Rust pattern that tests nothing inside it.
    Parts(Option<Pat>, Vec<(Part, Shape)>),
    Or(Vec<Shape>),
    /// The shape still binds its names.
    Refused(Error, Box<Shape>),
}

/// What each [`Pat`] of a [`Part`] calls it.
pub const PICKED: &str = "__tsl_part";

#[derive(Clone)]
pub enum Part {
    /// Of a tuple, or of what must be a struct.
    Field(Member),
    /// Of what may be a variant.
    Payload(Pat, Member),
    /// A field after `..`, and how many come after it.
    FieldFromEnd(Pat, usize),
    Element(u32),
    ElementFromEnd(usize),
    /// `name @ ..`, and where it starts.
    Elements(Pat, u32),
}

pub fn is_std_variant(path: &syn::Path) -> bool {
    ["Some", "Ok", "Err"].iter().any(|name| super::ends_in(path, &[name]))
}

impl ShapeKind {
    /// The name that it binds itself.
    pub fn name(&self) -> Option<(&Ident, Storage)> {
        match self {
            Self::Binding { ident, mutability: None, .. } => Some((ident, Storage::Value)),
            Self::Binding { ident, .. } => Some((ident, Storage::Variable)),
            Self::Lent(ident, _) => Some((ident, Storage::Reference)),
            _ => None,
        }
    }
}

impl Shape {
    pub fn inner(&self) -> Vec<&Self> {
        match &self.kind {
            ShapeKind::Binding { inner, .. } | ShapeKind::Lent(_, inner) => Vec::from_iter(inner.as_deref()),
            ShapeKind::Copied(inner) | ShapeKind::Refused(_, inner) => vec![inner],
            ShapeKind::Parts(_, parts) => parts.iter().map(|(_, part)| part).collect(),
            ShapeKind::Or(cases) => cases.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn inner_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            ShapeKind::Binding { inner, .. } | ShapeKind::Lent(_, inner) => {
                Vec::from_iter(inner.as_deref_mut())
            }
            ShapeKind::Copied(inner) | ShapeKind::Refused(_, inner) => vec![inner],
            ShapeKind::Parts(_, parts) => parts.iter_mut().map(|(_, part)| part).collect(),
            ShapeKind::Or(cases) => cases.iter_mut().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether `test` holds for it or for any shape inside it.
    pub fn has(&self, test: fn(&ShapeKind) -> bool) -> bool {
        test(&self.kind) || self.inner().iter().any(|inner| inner.has(test))
    }

    pub fn binds(&self) -> bool {
        self.has(|kind| kind.name().is_some())
    }

    pub fn lends(&self) -> bool {
        self.has(|kind| matches!(kind, ShapeKind::Lent(..)))
    }

    /// Whether it binds or tests anything.
    pub fn reads(&self) -> bool {
        self.has(|kind| {
            !matches!(
                kind,
                ShapeKind::Any | ShapeKind::Parts(None, _) | ShapeKind::Or(_) | ShapeKind::Copied(_)
            )
        })
    }
}
