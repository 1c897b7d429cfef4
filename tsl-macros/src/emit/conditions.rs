//! `let else`, `let` with no value, and the chains in guards.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Ident, Type};

use super::Emitter;
use super::pattern::Apart;
use crate::tree::{Declaration, Expr, Host, Kind, LetElse, Pattern, Test};

impl Emitter<'_> {
    /// The node that patterns are matched against. A `&mut` is its place.
    pub(super) fn scrutinee(&mut self, value: &Expr) -> TokenStream {
        match &value.kind {
            Kind::Lend(place) => self.written(place),
            // The graph finds the place of a part of it again.
            Kind::Tuple(parts) if !parts.is_empty() => {
                let parts = parts.iter().map(|part| self.scrutinee(part));
                quote_spanned!(value.span=> __tsl::tuple((#(#parts,)*)))
            }
            _ => self.expr(value),
        }
    }

    /// The statements that compute `value`, and `pattern` as it is matched against that.
    fn tried(
        &mut self,
        Pattern { shape, rust }: &Pattern,
        value: &Expr,
        ty: Option<&Type>,
    ) -> (TokenStream, Apart) {
        let (span, mut node, whole) = (shape.span, self.scrutinee(value), self.temporary(value.span));
        if let Some(ty) = ty {
            node = quote_spanned!(value.span=> __tsl::expect::<#ty>(#node));
        }
        let check = quote_spanned!(span=> |#whole| match #whole { #rust => (), #[allow(unreachable_patterns)] _ => () });
        (
            quote_spanned!(span=> let #whole = #node; __tsl::check_patterns(#whole, #check);),
            self.apart(shape, &whole),
        )
    }

    pub(super) fn let_else(
        &mut self,
        LetElse { span, attributes, test, ty, otherwise }: &LetElse,
    ) -> TokenStream {
        let (before, condition, bindings) = match test {
            Test::Host(pattern, Host { code, .. }) => {
                let (ty, otherwise) = (ty.iter(), self.expr(otherwise));
                return quote_spanned!(*span=> #(#attributes)* let #pattern #(: #ty)* = #code else { #otherwise };);
            }
            Test::Holds(condition) => (None, self.expr(condition), None),
            Test::Matches(pattern, value) => {
                let (before, apart) = self.tried(pattern, value, ty.as_ref());
                (Some(before), apart.condition(*span), Some(apart.bindings(attributes)))
            }
        };
        let construct = self.temporary(*span);
        let otherwise = self.arm(otherwise, &construct, "give");
        quote_spanned!(*span=>
            #before
            let #construct = __tsl::If::<()>::begin(#condition);
            #construct.otherwise();
            #otherwise
            #construct.end();
            #bindings
        )
    }

    pub(super) fn declaration(&mut self, Declaration { attributes, names }: &Declaration) -> TokenStream {
        let declared = names.iter().map(|(ident, is_mut, ty)| {
            let (name, ty, allow) = (ident.unraw().to_string(), ty.iter(), (!is_mut).then(|| quote!(#[allow(unused_mut)])));
            quote_spanned!(ident.span()=> #(#attributes)* #allow let mut #ident = __tsl::declare(__tsl::undefined::<#(#ty)*>(), #name);)
        });
        declared.collect()
    }

    /// The rest of an arm of the `match` that is `construct`, whose guard is the chain `tests`.
    pub(super) fn links(
        &mut self,
        span: Span,
        construct: &Ident,
        tests: &[Test],
        body: &Expr,
    ) -> TokenStream {
        let Some((test, later)) = tests.split_first() else {
            let body = self.arm(body, construct, "give");
            return quote_spanned!(span=> #body #construct.leave(););
        };
        let first = match test {
            Test::Holds(condition) => {
                let node = self.expr(condition);
                quote_spanned!(condition.span=> #construct.open_arm(#node);)
            }
            Test::Matches(pattern, value) => {
                let (before, apart) = self.tried(pattern, value, None);
                let (condition, bindings) = (apart.condition(span), apart.bindings(&[]));
                quote_spanned!(pattern.shape.span=> #before #construct.open_arm(#condition); #bindings)
            }
            Test::Host(pattern, Host { code, .. }) => {
                let later = self.links(span, construct, later, body);
                return quote_spanned!(span=> if let #pattern = #code { #later });
            }
        };
        [first, self.links(span, construct, later, body)].into_iter().collect()
    }
}
