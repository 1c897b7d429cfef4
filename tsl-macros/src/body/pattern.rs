//! Patterns: what they bind, and when they match.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Member, Pat, PatIdent, RangeLimits, parse_quote};

use super::{Body, Kind};
use crate::input::error;

/// A pattern, taken apart.
#[derive(Default)]
pub struct Parts {
    pub bindings: TokenStream,
    /// All must hold.
    conditions: Vec<TokenStream>,
}

impl Parts {
    pub fn condition(&self, span: Span) -> TokenStream {
        let both = |left, right| quote_spanned!(span=> __tsl::operators::BitAnd::apply(#left, #right));
        self.conditions
            .iter()
            .cloned()
            .reduce(both)
            .unwrap_or_else(|| quote_spanned!(span=> __tsl::constant(true)))
    }
}

/// How names in a pattern are read.
#[derive(Clone, Copy)]
pub enum Context<'a> {
    /// All are bindings, with these attributes.
    Let(&'a [Attribute]),
    /// Those that start with a capital are constants.
    Match,
}

impl Body<'_> {
    /// Binds a pattern that always matches.
    pub(super) fn bind(
        &mut self,
        pattern: &Pat,
        source: TokenStream,
        attributes: &[Attribute],
    ) -> TokenStream {
        let (mut parts, context) = (Parts::default(), Context::Let(attributes));
        if let Pat::Ident(PatIdent { subpat: None, .. }) = pattern {
            self.take_apart(pattern, source, context, &mut parts);
            return parts.bindings;
        }
        let span = pattern.span();
        let (whole, checked) = (self.temporary(span), without_bindings(pattern, context));
        self.take_apart(pattern, quote!(#whole), context, &mut parts);
        let bindings = parts.bindings;
        quote_spanned!(span=> let #whole = #source; __tsl::check_patterns(#whole, |#whole| { let #checked = #whole; }); #bindings)
    }

    pub(super) fn take_apart(
        &mut self,
        pattern: &Pat,
        source: TokenStream,
        context: Context,
        parts: &mut Parts,
    ) {
        let span = pattern.span();
        if let Some(constant) = constant(pattern, context) {
            return parts
                .conditions
                .push(quote_spanned!(span=> __tsl::operators::equals(#source, #constant)));
        }
        match pattern {
            Pat::Wild(_) | Pat::Rest(_) => {}
            Pat::Paren(inner) => self.take_apart(&inner.pat, source, context, parts),
            Pat::Reference(inner) if inner.mutability.is_none() => {
                self.take_apart(&inner.pat, source, context, parts)
            }
            Pat::Ident(binding) => {
                binding
                    .subpat
                    .iter()
                    .for_each(|(_, inner)| self.take_apart(inner, source.clone(), context, parts));
                parts.bindings.extend(self.bind_name(binding, source, context));
            }
            Pat::Struct(pattern) => {
                for field in pattern.fields.iter().filter(|field| !matches!(*field.pat, Pat::Wild(_))) {
                    let part = self.member(source.clone(), &field.member, false);
                    self.take_apart(&field.pat, part, context, parts);
                }
            }
            Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
            | Pat::Slice(syn::PatSlice { elems, .. }) => {
                let is_rest = |element: &Pat| matches!(element, Pat::Rest(_));
                for (position, element) in (0_u32..).zip(elems) {
                    let span = element.span();
                    let mut part = match pattern {
                        Pat::Slice(_) => {
                            quote_spanned!(span=> __tsl::Indexable::index(#source, __tsl::constant(#position), false))
                        }
                        _ => self.member(
                            source.clone(),
                            &Member::Unnamed(syn::Index { index: position, span }),
                            false,
                        ),
                    };
                    let is_named_rest = matches!(element, Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) if is_rest(inner));
                    if is_named_rest || elems.iter().take(position as usize).any(is_rest) {
                        part = error(
                            span,
                            "in a shader, `..` ends a pattern and has no name; write `_` for each part",
                        );
                    }
                    self.take_apart(element, part, context, parts);
                }
            }
            Pat::Range(range) => {
                let upper =
                    if matches!(range.limits, RangeLimits::Closed(_)) { quote!(le) } else { quote!(lt) };
                for (bound, comparison) in [(&range.start, quote!(ge)), (&range.end, upper)] {
                    let compare = |bound| quote_spanned!(span=> __tsl::operators::Ordered::#comparison(#source, __tsl::constant(#bound)));
                    parts.conditions.extend(bound.as_ref().map(compare));
                }
            }
            Pat::Or(alternatives) => {
                let mut either = None;
                for case in &alternatives.cases {
                    let mut inner = Parts::default();
                    self.take_apart(case, source.clone(), context, &mut inner);
                    let condition = inner.condition(span);
                    if !inner.bindings.is_empty() && either.is_none() {
                        let error = error(
                            case.span(),
                            "in a shader, `|` in a pattern cannot bind names; write an arm for each",
                        );
                        parts.bindings.extend(quote!(#error;).into_iter().chain(inner.bindings));
                    }
                    either = Some(match either {
                        Some(so_far) => {
                            quote_spanned!(span=> __tsl::operators::BitOr::apply(#so_far, #condition))
                        }
                        None => condition,
                    });
                }
                parts.conditions.extend(either);
            }
            _ => {
                let error = error(span, "shaders do not have this kind of pattern");
                parts.bindings.extend(self.bind_host(pattern, None, error, &[]));
            }
        }
    }

    fn bind_name(&mut self, binding: &PatIdent, source: TokenStream, context: Context) -> TokenStream {
        let PatIdent { ident, mutability, .. } = binding;
        let (span, name) = (ident.span(), ident.unraw().to_string());
        let (kind, value) = match (binding.by_ref, mutability) {
            (Some(token), Some(_)) => (
                Kind::Variable,
                error(token.span, "shaders have no `ref mut`; write `let part = &mut whole.part;`"),
            ),
            (_, Some(_)) => (Kind::Variable, quote_spanned!(span=> __tsl::declare(#source, #name))),
            (_, None) => (Kind::Value, quote_spanned!(span=> __tsl::bind(#source, #name))),
        };
        self.scope.declare(ident, kind);
        let attributes = if let Context::Let(attributes) = context { attributes } else { &[] };
        quote_spanned!(span=> #(#attributes)* let #mutability #ident = #value;)
    }

    /// Notes that the names in `pattern` are Rust values from here on.
    pub(super) fn declare_host(&mut self, pattern: &Pat) {
        bindings(pattern).iter().for_each(|binding| self.scope.declare(&binding.ident, Kind::Host));
    }
}

/// The node that a pattern must equal, if it is a literal or a named constant.
pub fn constant(pattern: &Pat, context: Context) -> Option<TokenStream> {
    let is_constant = match pattern {
        Pat::Lit(_) | Pat::Path(_) => true,
        Pat::Ident(binding) => names_constant(binding, context),
        _ => false,
    };
    // `const` refuses a Rust variable, which the pattern would hide and not compare with.
    let keyword = matches!(pattern, Pat::Ident(_)).then(|| syn::Token![const](pattern.span()));
    let value = keyword
        .map_or_else(|| quote!(#pattern), |keyword| quote_spanned!(keyword.span=> #keyword { #pattern }));
    is_constant.then(|| quote_spanned!(pattern.span()=> __tsl::constant(#value)))
}

/// If this guess is wrong, the expansion does not compile: the name is then unknown as a value, or
/// cannot be bound.
fn names_constant(binding: &PatIdent, context: Context) -> bool {
    let is_plain = binding.by_ref.is_none() && binding.mutability.is_none() && binding.subpat.is_none();
    matches!(context, Context::Match)
        && is_plain
        && binding.ident.unraw().to_string().starts_with(char::is_uppercase)
}

pub fn has_mut(pattern: &Pat) -> bool {
    bindings(pattern).iter().any(|binding| binding.mutability.is_some())
}

fn bindings(pattern: &Pat) -> Vec<&PatIdent> {
    struct Bindings<'a>(Vec<&'a PatIdent>);

    impl<'a> Visit<'a> for Bindings<'a> {
        fn visit_pat_ident(&mut self, binding: &'a PatIdent) {
            self.0.push(binding);
            visit::visit_pat_ident(self, binding);
        }
    }

    let mut bindings = Bindings(Vec::new());
    bindings.visit_pat(pattern);
    bindings.0
}

/// The pattern for rustc to check, in which no name can be unused.
pub fn without_bindings(pattern: &Pat, context: Context) -> Pat {
    struct Erase<'a>(Context<'a>);

    impl VisitMut for Erase<'_> {
        fn visit_pat_mut(&mut self, pattern: &mut Pat) {
            visit_mut::visit_pat_mut(self, pattern);
            match pattern {
                Pat::Ident(binding) if !names_constant(binding, self.0) => {
                    let underscore = syn::Token![_](binding.ident.span());
                    *pattern =
                        binding.subpat.take().map_or_else(|| parse_quote!(#underscore), |(_, inner)| *inner);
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

    let mut pattern = pattern.clone();
    Erase(context).visit_pat_mut(&mut pattern);
    pattern
}
