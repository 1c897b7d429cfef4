//! `match`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Arm, Expr, ExprMatch, Pat};

use super::Body;
use super::macros::host_code_in;
use super::pattern::{Context, Parts, constant, without_bindings};
use crate::input::error;

impl Body<'_> {
    pub(super) fn matched(&mut self, matched: &ExprMatch) -> TokenStream {
        if let Some(code) = host_code_in(&matched.expr) {
            let source = self.host(code);
            return self.host_match(matched, source);
        }
        let span = matched.match_token.span;
        let Some((_, tested)) = matched.arms.split_last() else {
            return error(span, "this `match` has no arms");
        };
        let constants: Option<Vec<_>> = tested.iter().map(|arm| constants(&arm.pat)).collect();
        let (value, construct) = (self.expr(&matched.expr), self.temporary(span));
        let scrutinee = self.temporary(super::expr::anchor(&matched.expr));

        let (mut inside, mut checked, mut all_diverge) = (TokenStream::new(), TokenStream::new(), true);
        for (position, arm) in matched.arms.iter().enumerate() {
            let ((pattern, guard), mark) = (split(arm), self.scope.mark());
            let (span, mut parts) = (pattern.span(), Parts::default());
            self.take_apart(pattern, quote!(#scrutinee), Context::Match, &mut parts);
            let condition = match guard {
                Some(guard) => self.lazy(span, true, parts.condition(span), guard),
                None => parts.condition(span),
            };
            let is_last = position == tested.len();
            let test = match &constants {
                // rustc checks that the arms are exhaustive, so the last one needs no test.
                _ if is_last => None,
                Some(constants) => Some(
                    constants[position]
                        .iter()
                        .map(|constant| quote_spanned!(span=> #construct.add_constant(#constant);))
                        .collect(),
                ),
                None => Some(quote_spanned!(span=> #construct.require(#condition);)),
            };
            let (body, diverges) = self.arm(&*arm.body, &construct, "give");
            let (bindings, close) =
                (parts.bindings, (!is_last).then(|| quote_spanned!(span=> #construct.close_arm();)));
            inside.extend(match is_last {
                true => quote_spanned!(span=> { #construct.open_arm(); #bindings #body }),
                false => quote_spanned!(span=> { #bindings #test #construct.open_arm(); #body #close }),
            });
            all_diverge &= diverges;
            self.scope.restore(mark);

            let (attributes, pattern) = (&arm.attrs, without_bindings(pattern, Context::Match));
            let guard = guard.map(|_| quote_spanned!(span=> if true));
            checked.extend(quote_spanned!(span=> #(#attributes)* #pattern #guard => (),));
        }
        let has_only_constants = constants.is_some();
        let begin = |ty| quote_spanned!(span=> __tsl::Match::<#ty>::begin(#scrutinee, #has_only_constants));
        let recorded = self.construct(&construct, begin, inside, all_diverge);
        let checked = quote_spanned!(matched.brace_token.span.join()=> { #checked });
        quote_spanned!(span=> {
            let #scrutinee = #value;
            __tsl::check_patterns(#scrutinee, |#scrutinee| match #scrutinee #checked);
            #recorded
        })
    }

    fn host_match(&mut self, matched: &ExprMatch, source: TokenStream) -> TokenStream {
        let (mut arms, mut all_diverge) = (TokenStream::new(), true);
        for arm in &matched.arms {
            let ((pattern, guard), mark) = (split(arm), self.scope.mark());
            self.declare_host(pattern);
            let guard = guard.map(|guard| match host_code_in(guard) {
                Some(code) => self.host(code),
                None => error(
                    super::expr::anchor(guard),
                    "a guard in `match host!(..)` runs in Rust too; write `host!(..)` around it",
                ),
            });
            let (body, diverges) = self.apart(|body| body.flow(&arm.body));
            let (attributes, guard) = (&arm.attrs, guard.iter());
            arms.extend(quote!(#(#attributes)* #pattern #(if #guard)* => #body,));
            all_diverge &= diverges;
            self.scope.restore(mark);
        }
        self.diverged |= all_diverge;
        quote_spanned!(matched.match_token.span=> (match #source { #arms }))
    }
}

fn split(arm: &Arm) -> (&Pat, Option<&Expr>) {
    match &arm.pat {
        Pat::Guard(guarded) => (&guarded.pat, Some(&guarded.guard)),
        pattern => (pattern, None),
    }
}

/// The nodes that a pattern lists, if it is nothing but constants.
fn constants(pattern: &Pat) -> Option<Vec<TokenStream>> {
    match pattern {
        Pat::Or(alternatives) => {
            alternatives.cases.iter().map(|case| constant(case, Context::Match)).collect()
        }
        pattern => Some(vec![constant(pattern, Context::Match)?]),
    }
}
