//! Patterns.

use quote::{ToTokens, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Member, Pat, PatIdent, RangeLimits};

use crate::tree::{Binder, Error, Part, Pattern, Shape, ShapeKind};

/// That of a `let`, a `for` or a parameter, in which every name is a binding.
pub fn irrefutable(pattern: &Pat) -> Pattern {
    Names { can_be_constants: false }.pattern(pattern)
}

/// That of an arm, in which a name that starts with a capital is a constant.
pub fn refutable(pattern: &Pat) -> Pattern {
    Names { can_be_constants: true }.pattern(pattern)
}

/// That of a `&mut`.
pub fn reference(pattern: &Pat) -> Binder {
    match pattern {
        Pat::Wild(_) => Binder::Reference(None),
        Pat::Ident(binding) if is_plain(binding) => Binder::Reference(Some(binding.ident.clone())),
        _ => Binder::Refused(pattern.clone(), Error::new(pattern.span(), "bind a `&mut` to one plain name")),
    }
}

fn is_plain(binding: &PatIdent) -> bool {
    binding.by_ref.is_none() && binding.mutability.is_none() && binding.subpat.is_none()
}

#[derive(Clone, Copy)]
struct Names {
    can_be_constants: bool,
}

impl Names {
    fn pattern(mut self, pattern: &Pat) -> Pattern {
        let mut rust = pattern.clone();
        self.visit_pat_mut(&mut rust);
        Pattern { shape: self.shape(pattern), rust }
    }

    /// If this guess is wrong, the expansion does not compile: the name is then unknown as a value, or
    /// cannot be bound.
    fn is_constant(self, binding: &PatIdent) -> bool {
        self.can_be_constants
            && is_plain(binding)
            && binding.ident.unraw().to_string().starts_with(char::is_uppercase)
    }

    fn shape(self, pattern: &Pat) -> Shape {
        let span = pattern.span();
        let refused =
            |at, message, kind| ShapeKind::Refused(Error::new(at, message), Box::new(Shape { span, kind }));
        let unsupported = |kind| refused(span, "shaders do not have this kind of pattern", kind);
        let kind = match pattern {
            Pat::Wild(_) => ShapeKind::Any,
            Pat::Rest(_) => ShapeKind::Rest,
            Pat::Paren(inner) => return self.shape(&inner.pat),
            Pat::Reference(inner) if inner.mutability.is_none() => return self.shape(&inner.pat),
            Pat::Reference(inner) => unsupported(self.shape(&inner.pat).kind),
            Pat::Lit(_) | Pat::Path(_) => ShapeKind::Constant(pattern.to_token_stream()),
            // `const` refuses a Rust variable, which the pattern would hide and not compare with.
            Pat::Ident(name) if self.is_constant(name) => {
                ShapeKind::Constant(quote_spanned!(span=> const { #name }))
            }
            Pat::Ident(PatIdent { ident, by_ref, mutability, subpat, .. }) => {
                let inner = subpat.as_ref().map(|(_, inner)| Box::new(self.shape(inner)));
                let binding = ShapeKind::Binding { ident: ident.clone(), mutability: *mutability, inner };
                match by_ref.filter(|_| mutability.is_some()) {
                    Some(token) => refused(
                        token.span,
                        "shaders have no `ref mut`; write `let part = &mut whole.part;`",
                        binding,
                    ),
                    None => binding,
                }
            }
            Pat::Range(range) => ShapeKind::Range {
                start: range.start.as_ref().map(ToTokens::to_token_stream),
                end: range.end.as_ref().map(ToTokens::to_token_stream),
                is_inclusive: matches!(range.limits, RangeLimits::Closed(_)),
            },
            Pat::Struct(pattern) => ShapeKind::Parts(
                pattern
                    .fields
                    .iter()
                    .map(|field| (Part::Field(field.member.clone()), self.shape(&field.pat)))
                    .collect(),
            ),
            Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
            | Pat::Slice(syn::PatSlice { elems, .. }) => {
                let part = |(index, shape): (u32, Shape)| match pattern {
                    Pat::Slice(_) => (Part::Element(index), shape),
                    _ => (Part::Field(Member::Unnamed(syn::Index { index, span: shape.span })), shape),
                };
                ShapeKind::Parts(
                    (0..).zip(elems.iter().map(|element| self.shape(element))).map(part).collect(),
                )
            }
            Pat::Or(alternatives) => {
                ShapeKind::Or(alternatives.cases.iter().map(|case| self.shape(case)).collect())
            }
            _ => unsupported(ShapeKind::Any),
        };
        Shape { span, kind }
    }
}

/// Erases the bindings, so that none can be unused.
impl VisitMut for Names {
    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        visit_mut::visit_pat_mut(self, pattern);
        match pattern {
            Pat::Ident(binding) if !self.is_constant(binding) => {
                let wild = syn::PatWild {
                    attrs: Vec::new(),
                    underscore_token: syn::Token![_](binding.ident.span()),
                };
                *pattern = binding.subpat.take().map_or(Pat::Wild(wild), |(_, inner)| *inner);
            }
            Pat::Reference(reference) => *pattern = (*reference.pat).clone(),
            _ => {}
        }
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert(syn::Token![:](field.member.span()));
        visit_mut::visit_field_pat_mut(self, field);
    }
}
