//! Patterns: what they bind, and when they match.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Ident, Pat};

use super::Emitter;
use crate::tree::{Binder, PICKED, Part, Pattern, Shape, ShapeKind, member_name};

/// A pattern, taken apart.
pub struct Apart {
    /// What it is matched against.
    whole: Ident,
    names: Vec<(Ident, Name, TokenStream)>,
    /// All must hold.
    conditions: Vec<TokenStream>,
    errors: TokenStream,
}

/// How a name is bound.
#[derive(Clone, Copy)]
enum Name {
    Copy(Option<syn::Token![mut]>),
    Lent,
}

impl Apart {
    fn new(whole: &Ident) -> Self {
        Self { whole: whole.clone(), names: Vec::new(), conditions: Vec::new(), errors: TokenStream::new() }
    }

    pub fn condition(&self, span: Span) -> TokenStream {
        let both = |left, right| quote_spanned!(span=> __tsl::both(#left, #right));
        let conditions = self.conditions.iter().cloned();
        conditions.reduce(both).unwrap_or_else(|| quote_spanned!(span=> __tsl::constant(true)))
    }

    pub fn tests_anything(&self) -> bool {
        !self.conditions.is_empty()
    }

    /// Each `let` gets the `attributes`.
    pub fn bindings(&self, attributes: &[Attribute]) -> TokenStream {
        let bindings = self.names.iter().map(|(ident, name, source)| {
            let (span, text) = (ident.span(), ident.unraw().to_string());
            let binding = match name {
                Name::Copy(None) => quote_spanned!(span=> let #ident = __tsl::bind(#source, #text);),
                Name::Copy(token) => {
                    quote_spanned!(span=> let #token #ident = __tsl::declare(#source, #text);)
                }
                Name::Lent => {
                    quote_spanned!(span=> #[allow(unused_mut)] let mut #ident = __tsl::lend(#source);)
                }
            };
            quote!(#(#attributes)* #binding)
        });
        [self.errors.clone()].into_iter().chain(bindings).collect()
    }

    /// A closure that gives `found` for what matches `pattern`, and else `missing`. It is spelled as the
    /// check of the whole pattern is, so that rustc shows a mistake in both once.
    fn matcher(&self, span: Span, pattern: &Pat, found: TokenStream, missing: TokenStream) -> TokenStream {
        let whole = &self.whole;
        quote_spanned!(span=> |#whole| match #whole { #pattern => #found, #[allow(unreachable_patterns)] _ => #missing })
    }

    fn picker(&self, span: Span, pattern: &Pat) -> TokenStream {
        let part = Ident::new(PICKED, span);
        self.matcher(
            span,
            pattern,
            quote!(::core::option::Option::Some(#part)),
            quote!(::core::option::Option::None),
        )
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
        let whole = self.temporary(shape.span);
        if let ShapeKind::Binding { inner: None, .. } = shape.kind {
            let mut apart = Apart::new(&whole);
            self.take_apart(shape, &source, &mut apart);
            return apart.bindings(attributes);
        }
        let bindings = self.apart(shape, &whole).bindings(attributes);
        quote_spanned!(shape.span=> let #whole = #source; __tsl::check_patterns(#whole, |#whole| { let #rust = #whole; }); #bindings)
    }

    /// `shape` as it is matched against the node `whole`.
    pub(super) fn apart(&mut self, shape: &Shape, whole: &Ident) -> Apart {
        let mut apart = Apart::new(whole);
        self.take_apart(shape, &quote!(#whole), &mut apart);
        apart
    }

    fn take_apart(&mut self, shape: &Shape, source: &TokenStream, apart: &mut Apart) {
        let span = shape.span;
        match &shape.kind {
            ShapeKind::Any => {}
            ShapeKind::Binding { ident, mutability, inner } => {
                inner.iter().for_each(|inner| self.take_apart(inner, source, apart));
                apart.names.push((ident.clone(), Name::Copy(*mutability), source.clone()));
            }
            ShapeKind::Lent(ident, inner) => {
                inner.iter().for_each(|inner| self.take_apart(inner, source, apart));
                apart.names.push((ident.clone(), Name::Lent, source.clone()));
            }
            ShapeKind::Copied(inner) => self.take_apart(inner, source, apart),
            ShapeKind::Literal(value) => {
                apart
                    .conditions
                    .push(quote_spanned!(span=> __tsl::operators::equals(#source, __tsl::constant(#value))));
            }
            ShapeKind::Constant(value) => {
                apart.conditions.push(quote_spanned!(span=> __tsl::is_constant(#source, #value)));
            }
            ShapeKind::Range { start, end, is_inclusive } => {
                for (bound, test) in
                    [(start, "is_from"), (end, if *is_inclusive { "is_up_to" } else { "is_below" })]
                {
                    let test = Ident::new(test, span);
                    apart.conditions.extend(
                        bound.iter().map(|bound| quote_spanned!(span=> __tsl::#test(#source, #bound))),
                    );
                }
            }
            ShapeKind::Parts(own, parts) => {
                if let Some(own) = own {
                    let matches = apart.matcher(span, own, quote!(true), quote!(false));
                    apart.conditions.push(quote_spanned!(span=> __tsl::has_path(#source, #matches)));
                }
                for (part, shape) in parts.iter().filter(|(_, shape)| shape.reads()) {
                    let part = self.part(shape.span, part, source, apart);
                    self.take_apart(shape, &part, apart);
                }
            }
            ShapeKind::Or(cases) => self.alternatives(span, cases, source, apart),
            // rustc shows equal errors once.
            ShapeKind::Refused(error, inner) => {
                apart.errors.extend(quote!(#error;));
                self.take_apart(inner, &error.0, apart);
            }
        }
    }

    fn part(&mut self, span: Span, part: &Part, source: &TokenStream, apart: &Apart) -> TokenStream {
        match part {
            Part::Field(member) => self.member(source, member, false),
            Part::Payload(pattern, member) => {
                let (pick, name) = (apart.picker(span, pattern), member_name(member));
                quote_spanned!(span=> __tsl::picked(#source, #pick, __tsl::FieldAt::Name(#name)))
            }
            Part::FieldFromEnd(pattern, after) => {
                let pick = apart.picker(span, pattern);
                quote_spanned!(span=> __tsl::picked(#source, #pick, __tsl::FieldAt::FromEnd(#after)))
            }
            Part::Element(index) => {
                quote_spanned!(span=> __tsl::Indexable::index(#source, __tsl::constant(#index), false))
            }
            Part::ElementFromEnd(after) => quote_spanned!(span=> __tsl::element_from_end(#source, #after)),
            Part::Elements(pattern, start) => {
                let pick = apart.picker(span, pattern);
                quote_spanned!(span=> __tsl::elements_from(#source, #pick, #start))
            }
        }
    }

    /// A name is what the first case that matches makes it.
    fn alternatives(&mut self, span: Span, cases: &[Shape], source: &TokenStream, apart: &mut Apart) {
        let mut cases = Vec::from_iter(cases.iter().map(|case| {
            let mut inner = Apart::new(&apart.whole);
            self.take_apart(case, source, &mut inner);
            apart.errors.extend(std::mem::take(&mut inner.errors));
            (inner.condition(span), inner.names)
        }));
        let either = |left, right| quote_spanned!(span=> __tsl::operators::BitOr::apply(#left, #right));
        apart.conditions.extend(cases.iter().map(|(condition, _)| condition.clone()).reduce(either));
        let Some((_, mut names)) = cases.pop() else { return };
        for (condition, earlier) in cases.into_iter().rev() {
            for (ident, _, source) in &mut names {
                if let Some((first, _, own)) = earlier.iter().find(|(other, ..)| other == ident) {
                    *source = quote_spanned!(ident.span()=> __tsl::either(#condition, #own, #source));
                    ident.clone_from(first);
                }
            }
        }
        apart.names.extend(names);
    }
}
