//! Iterators, as the same chain of methods on the runtime's `Iter`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Ident;

use super::Emitter;
use crate::tree::{Chain, Link, Operand, Source};

impl Emitter<'_> {
    pub(super) fn chain(&mut self, Chain { span, source, links, .. }: &Chain) -> TokenStream {
        let mut chain = match source {
            Source::Range { start, end: Some(end), is_inclusive } => {
                let (start, end) = (self.expr(start), self.expr(end));
                quote_spanned!(*span=> __tsl::range(#start, #end, #is_inclusive))
            }
            Source::Range { start, .. } => {
                let start = self.expr(start);
                quote_spanned!(*span=> __tsl::range_from(#start))
            }
            Source::Elements(whole) => {
                let (span, whole) = (whole.span, self.expr(whole));
                quote_spanned!(span=> __tsl::elements(#whole))
            }
            Source::Places(whole) => {
                let whole = self.written(whole);
                quote_spanned!(*span=> __tsl::places(#whole))
            }
            Source::Named(name) => name.to_token_stream(),
        };
        for Link { method, result, operands } in links {
            let (span, operands) = (method.span(), operands.iter().map(|operand| self.operand(operand)));
            chain.extend(quote_spanned!(span=> .#method(#(#operands),*)));
            if let Some(ty) = result {
                chain = quote_spanned!(span=> __tsl::expect::<#ty>(#chain));
            }
        }
        chain
    }

    fn operand(&mut self, operand: &Operand) -> TokenStream {
        let [given, rest] = ["__tsl_item", "__tsl_rest"].map(|name| Ident::new(name, Span::mixed_site()));
        match operand {
            Operand::Value(value) => self.expr(value),
            Operand::Chain(other) => self.chain(other),
            Operand::Closure(function) => self.closure(function.ident.span(), function),
            Operand::Nested { item, body, .. } => self.enclosed(|this| {
                let (bindings, recorded) = (this.bind_pattern(item, quote!(#given), &[]), this.expr(body));
                quote_spanned!(body.span=> |#given, #rest| { #bindings #recorded })
            }),
            Operand::Rest => rest.into_token_stream(),
        }
    }
}
