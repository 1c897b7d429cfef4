//! Patterns: what they bind, and when they match.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Attribute;
use syn::ext::IdentExt;

use super::Emitter;
use crate::tree::{Binder, Part, Pattern, Shape, ShapeKind};

/// A pattern, taken apart.
#[derive(Default)]
pub struct Apart<'a> {
    /// Those that each binding gets.
    attributes: &'a [Attribute],
    pub bindings: TokenStream,
    /// All must hold.
    conditions: Vec<TokenStream>,
}

impl Apart<'_> {
    pub fn condition(&mut self, span: Span) -> TokenStream {
        let both = |left, right| quote_spanned!(span=> __tsl::operators::BitAnd::apply(#left, #right));
        self.conditions.drain(..).reduce(both).unwrap_or_else(|| quote_spanned!(span=> __tsl::constant(true)))
    }
}

impl Emitter<'_> {
    pub(super) fn bind(
        &mut self,
        binder: &Binder,
        source: TokenStream,
        attributes: &[Attribute],
    ) -> TokenStream {
        match binder {
            Binder::Pattern(pattern) => self.bind_pattern(pattern, source, attributes),
            Binder::Reference(None) => quote!(let _ = #source;),
            Binder::Reference(Some(name)) => {
                quote!(#(#attributes)* #[allow(unused_mut)] let mut #name = #source;)
            }
            Binder::Receiver(name, _) => {
                quote!(#[allow(unused_mut, unused_variables)] let mut #name = #source;)
            }
            Binder::Rust(pattern) => quote!(#(#attributes)* let #pattern = #source;),
            Binder::Refused(pattern, error) => {
                quote!(let _ = #source; #[allow(unused_mut, unused_variables)] let #pattern = #error;)
            }
        }
    }

    /// Binds a pattern that always matches.
    pub(super) fn bind_pattern(
        &mut self,
        Pattern { shape, rust }: &Pattern,
        source: TokenStream,
        attributes: &[Attribute],
    ) -> TokenStream {
        let mut apart = Apart { attributes, ..Apart::default() };
        if let ShapeKind::Binding { inner: None, .. } = shape.kind {
            self.take_apart(shape, &source, &mut apart);
            return apart.bindings;
        }
        let whole = self.temporary(shape.span);
        self.take_apart(shape, &quote!(#whole), &mut apart);
        let bindings = apart.bindings;
        quote_spanned!(shape.span=> let #whole = #source; __tsl::check_patterns(#whole, |#whole| { let #rust = #whole; }); #bindings)
    }

    pub(super) fn take_apart(&mut self, shape: &Shape, source: &TokenStream, apart: &mut Apart) {
        let span = shape.span;
        match &shape.kind {
            ShapeKind::Any | ShapeKind::Rest => {}
            ShapeKind::Binding { ident, mutability, inner } => {
                inner.iter().for_each(|inner| self.take_apart(inner, source, apart));
                let (span, name, attributes) = (ident.span(), ident.unraw().to_string(), apart.attributes);
                let function = syn::Ident::new(if mutability.is_some() { "declare" } else { "bind" }, span);
                apart.bindings.extend(quote_spanned!(span=> #(#attributes)* let #mutability #ident = __tsl::#function(#source, #name);));
            }
            ShapeKind::Constant(value) => {
                apart
                    .conditions
                    .push(quote_spanned!(span=> __tsl::operators::equals(#source, __tsl::constant(#value))));
            }
            ShapeKind::Range { start, end, is_inclusive } => {
                for (bound, test) in
                    [(start, "is_from"), (end, if *is_inclusive { "is_up_to" } else { "is_below" })]
                {
                    let test = syn::Ident::new(test, span);
                    apart.conditions.extend(
                        bound.iter().map(|bound| quote_spanned!(span=> __tsl::#test(#source, #bound))),
                    );
                }
            }
            ShapeKind::Parts(parts) => {
                for (part, shape) in parts.iter().filter(|(_, shape)| shape.reads()) {
                    let part = match part {
                        Part::Field(member) => self.member(source, member, false),
                        Part::Element(index) => {
                            quote_spanned!(shape.span=> __tsl::Indexable::index(#source, __tsl::constant(#index), false))
                        }
                    };
                    self.take_apart(shape, &part, apart);
                }
            }
            ShapeKind::Or(cases) => {
                let conditions = cases.iter().map(|case| {
                    let mut inner = Apart::default();
                    self.take_apart(case, source, &mut inner);
                    apart.bindings.extend(std::mem::take(&mut inner.bindings));
                    inner.condition(span)
                });
                let either = conditions.reduce(
                    |left, right| quote_spanned!(span=> __tsl::operators::BitOr::apply(#left, #right)),
                );
                apart.conditions.extend(either);
            }
            // rustc shows equal errors once.
            ShapeKind::Refused(error, inner) => {
                apart.bindings.extend(quote!(#error;));
                self.take_apart(inner, &error.0, apart);
            }
        }
    }
}
