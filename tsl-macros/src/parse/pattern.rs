//! Patterns.

use proc_macro2::Span;
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Ident, Member, Pat, PatIdent, PatStruct, PatTupleStruct, RangeLimits, parse_quote, parse_quote_spanned,
};

use crate::tree::{Binder, Error, PICKED, Part, Pattern, Shape, ShapeKind, is_capitalized, is_std_variant};

/// That of a `let`, a `for` or a parameter, in which every name is a binding.
pub fn irrefutable(pattern: &Pat) -> Pattern {
    Names { can_be_constants: false, can_be_variants: false }.pattern(pattern)
}

/// That of an arm, in which a name that starts with a capital is a constant.
pub fn refutable(pattern: &Pat) -> Pattern {
    Names { can_be_constants: true, can_be_variants: true }.pattern(pattern)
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
    /// Whether `Name(..)` can be. `Enum::Name(..)` and `Some(..)` always can.
    can_be_variants: bool,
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
        self.can_be_constants && is_plain(binding) && is_capitalized(&binding.ident)
    }

    fn shape(self, pattern: &Pat) -> Shape {
        let span = pattern.span();
        let kind = match pattern {
            Pat::Wild(_) | Pat::Rest(_) => ShapeKind::Any,
            Pat::Paren(inner) => return self.shape(&inner.pat),
            Pat::Reference(inner) => ShapeKind::Copied(Box::new(self.shape(&inner.pat))),
            Pat::Lit(_) => ShapeKind::Literal(pattern.to_token_stream()),
            Pat::Path(_) => ShapeKind::Constant(pattern.to_token_stream()),
            // `const` refuses a Rust variable, which the pattern would hide and not compare with.
            Pat::Ident(name) if self.is_constant(name) => {
                ShapeKind::Constant(quote_spanned!(span=> const { #name }))
            }
            Pat::Ident(binding) => self.binding(binding),
            Pat::Range(range) => ShapeKind::Range {
                start: range.start.as_ref().map(ToTokens::to_token_stream),
                end: range.end.as_ref().map(ToTokens::to_token_stream),
                is_inclusive: matches!(range.limits, RangeLimits::Closed(_)),
            },
            Pat::Struct(_) | Pat::TupleStruct(_) | Pat::Tuple(_) | Pat::Slice(_) => self.parts(pattern),
            // Only the variants of an enum give `|` a use where a pattern must match.
            Pat::Or(alternatives) => {
                let inside = Self { can_be_variants: true, ..self };
                ShapeKind::Or(alternatives.cases.iter().map(|case| inside.shape(case)).collect())
            }
            _ => ShapeKind::Refused(
                Error::new(span, "shaders do not have this kind of pattern"),
                Box::new(Shape { span, kind: ShapeKind::Any }),
            ),
        };
        Shape { span, kind }
    }

    fn binding(self, PatIdent { ident, by_ref, mutability, subpat, .. }: &PatIdent) -> ShapeKind {
        let inner = subpat.as_ref().map(|(_, inner)| Box::new(self.shape(inner)));
        let binding = |mutability, inner| ShapeKind::Binding { ident: ident.clone(), mutability, inner };
        let span = ident.span();
        match (by_ref, mutability) {
            (None, _) => binding(*mutability, inner),
            (Some(_), None) => ShapeKind::Copied(Box::new(Shape { span, kind: binding(None, inner) })),
            (Some(_), Some(_)) => ShapeKind::Lent(ident.clone(), inner),
        }
    }

    fn parts(self, pattern: &Pat) -> ShapeKind {
        let mut own = pattern.clone();
        let inside = Vec::from_iter(subpatterns(&mut own).into_iter().map(|part| {
            let blank =
                if is_rest(part) { parse_quote_spanned!(part.span()=> ..) } else { wild(part.span()) };
            std::mem::replace(part, blank)
        }));
        let may_be_variant = match pattern {
            Pat::Struct(PatStruct { path, .. }) | Pat::TupleStruct(PatTupleStruct { path, .. }) => {
                let owner = path.segments.iter().nth_back(1);
                self.can_be_variants
                    || is_std_variant(path)
                    || owner.is_some_and(|owner| is_capitalized(&owner.ident))
            }
            _ => false,
        };
        let rest = inside.iter().position(is_rest).unwrap_or(usize::MAX);
        let parts = inside.iter().enumerate().map(|(position, part)| {
            let (shape, index, after) = (self.shape(part), position as u32, inside.len() - 1 - position);
            let pick = || {
                let (mut pick, name) = (own.clone(), Ident::new(PICKED, shape.span));
                *subpatterns(&mut pick)[position] = match position == rest {
                    true => parse_quote_spanned!(shape.span=> #name @ ..),
                    false => parse_quote!(#name),
                };
                pick
            };
            let member = match pattern {
                Pat::Struct(pattern) => pattern.fields[position].member.clone(),
                _ => Member::Unnamed(syn::Index { index, span: shape.span }),
            };
            let part = match pattern {
                Pat::Slice(_) if position == rest => Part::Elements(pick(), index),
                Pat::Slice(_) if position > rest => Part::ElementFromEnd(after),
                Pat::Slice(_) => Part::Element(index),
                _ if position > rest => Part::FieldFromEnd(pick(), after),
                _ if may_be_variant => Part::Payload(pick(), member),
                _ => Part::Field(member),
            };
            (part, shape)
        });
        let parts = parts.collect();
        ShapeKind::Parts(may_be_variant.then_some(own), parts)
    }
}

/// What is directly inside a struct, a tuple or an array. Fields lose their shorthand.
fn subpatterns(pattern: &mut Pat) -> Vec<&mut Pat> {
    match pattern {
        Pat::Struct(pattern) => Vec::from_iter(pattern.fields.iter_mut().map(|field| {
            field.colon_token.get_or_insert(syn::Token![:](field.member.span()));
            &mut *field.pat
        })),
        Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(PatTupleStruct { elems, .. })
        | Pat::Slice(syn::PatSlice { elems, .. }) => elems.iter_mut().collect(),
        _ => Vec::new(),
    }
}

/// Whether it is `..`, with or without a name.
fn is_rest(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) => is_rest(inner),
        _ => matches!(pattern, Pat::Rest(_)),
    }
}

fn wild(span: Span) -> Pat {
    Pat::Wild(syn::PatWild { attrs: Vec::new(), underscore_token: syn::Token![_](span) })
}

/// Erases the bindings, so that none can be unused.
impl VisitMut for Names {
    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        visit_mut::visit_pat_mut(self, pattern);
        match pattern {
            Pat::Ident(binding) if !self.is_constant(binding) => {
                *pattern = binding.subpat.take().map_or(wild(binding.ident.span()), |(_, inner)| *inner);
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
