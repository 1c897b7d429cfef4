//! Blocks, branches, loops and jumps.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Ident, Lifetime};

use super::{Emitter, item};
use crate::tree::*;

/// What a jump names.
#[derive(Clone)]
pub enum Target {
    /// The runtime's `Loop`.
    Recorded(Ident),
    /// The label of a Rust loop.
    Unrolled(Lifetime),
}

impl Emitter<'_> {
    pub(super) fn block(&mut self, block: &Block, diverges: bool) -> TokenStream {
        let statements = block.statements.iter().map(|statement| match statement {
            Statement::Let(local) => self.local(local),
            Statement::Expr(Expr { kind: Kind::Host(_), .. })
                if let Some(replayed) = self.tracer.statement([]) =>
            {
                replayed
            }
            Statement::LetElse(local) => self.let_else(local),
            Statement::Declaration(declaration) => self.declaration(declaration),
            Statement::Item(item) => item::emit(self.runtime, item),
            Statement::Expr(expr) => {
                let recorded = self.expr(expr);
                quote_spanned!(expr.span=> #recorded;)
            }
        });
        let statements: TokenStream = statements.collect();
        let tail = match &block.tail {
            Some(tail) => Some(self.expr(tail)),
            None => (!diverges).then(|| quote_spanned!(block.braces.close()=> __tsl::unit())),
        };
        quote_spanned!(block.braces.join()=> { #statements #tail })
    }

    fn local(&mut self, Let { span, attributes, binder, ty, value }: &Let) -> TokenStream {
        if let (Binder::Rust(pattern), Kind::Host(_)) = (binder, &value.kind)
            && let Some(replayed) = self.tracer.statement([pattern])
        {
            return replayed;
        }
        let expecting = |node, span| match ty {
            Some(ty) if let Kind::Panic(..) = value.kind => {
                quote!(::core::convert::identity::<__tsl::Node<#ty>>(#node))
            }
            Some(ty) => quote_spanned!(span=> __tsl::expect::<#ty>(#node)),
            None => node,
        };
        let source = match (binder, &value.kind, ty) {
            (Binder::Rust(pattern), Kind::Host(Host { code, .. }), Some(ty)) => {
                return quote!(#(#attributes)* let #pattern: #ty = #code;);
            }
            (Binder::Pattern(_), ..) => expecting(self.scrutinee(value), value.span),
            (_, Kind::Lend(place), _) => {
                let place = expecting(self.written(place), place.span);
                quote_spanned!(*span=> __tsl::lend(#place))
            }
            _ => expecting(self.expr(value), value.span),
        };
        self.bind(binder, source, attributes)
    }

    /// A statement that records `code` and hands its value, if it has one, to `construct.method`.
    pub(super) fn arm(&mut self, code: &Expr, construct: &Ident, method: &str) -> TokenStream {
        self.arms += 1;
        let (span, mut recorded, label) = (code.span, self.expr(code), self.arm_label());
        self.arms -= 1;
        if method == "give" && !code.diverges && code.discards() {
            self.discards.insert(construct.clone(), span);
        } else if !code.diverges {
            let method = Ident::new(method, span);
            recorded = quote_spanned!(span=> #construct.#method(#recorded));
        }
        quote_spanned!(span=> #label: { #recorded; })
    }

    /// A whole construct: `begin`, given the type of its value, then `inside`, then its value.
    pub(super) fn construct(
        &mut self,
        construct: &Ident,
        begin: impl FnOnce(TokenStream) -> TokenStream,
        inside: TokenStream,
        diverges: bool,
    ) -> TokenStream {
        let (span, label) = (construct.span(), self.arm_label());
        let begin = begin(if diverges { quote!(()) } else { quote!(_) });
        let leave = diverges.then(|| quote_spanned!(span=> ; break #label));
        // An arm that discards is checked after the others, so that it is the one to be blamed.
        let check =
            self.discards.remove(construct).map(|span| quote_spanned!(span=> #construct.check_discard();));
        quote_spanned!(span=> { let #construct = #begin; #inside #check #construct.end() #leave })
    }

    /// The arms stand side by side, however long the chain of `else if` is.
    pub(super) fn branches(&mut self, expr: &Expr, branches: &[Branch], last: Option<&Expr>) -> TokenStream {
        let (span, first, chain) = (expr.span, &branches[0], &branches[1..]);
        let (condition, construct) = (self.expr(&first.condition), self.temporary(span));
        let (then, mut rest) = (self.arm(&first.then, &construct, "give"), TokenStream::new());
        // A jump in a later condition leaves the rest of the chain, which so is an arm itself.
        let is_chain = usize::from(!chain.is_empty());
        self.arms += is_chain;
        for Branch { span, condition, then } in chain {
            let (condition, then) = (self.expr(condition), self.arm(then, &construct, "give"));
            rest.extend(
                quote_spanned!(*span=> #construct.else_if(#condition); #then #construct.otherwise();),
            );
        }
        rest.extend(last.map(|last| self.arm(last, &construct, "give")));
        if let (Some(second), label) = (chain.first(), self.arm_label()) {
            rest = quote_spanned!(second.span=> #label: { #rest });
        }
        self.arms -= is_chain;
        let begin = |ty| {
            let ty = if last.is_some() { ty } else { quote!(()) };
            quote_spanned!(span=> __tsl::If::<#ty>::begin(#condition))
        };
        self.construct(
            &construct,
            begin,
            quote_spanned!(span=> #then #construct.otherwise(); #rest),
            expr.diverges,
        )
    }

    pub(super) fn host_branch(
        &mut self,
        span: Span,
        HostIf { condition, patterns, then, otherwise }: &HostIf,
    ) -> TokenStream {
        let then = self.expr(then);
        let otherwise =
            otherwise.as_ref().map_or_else(|| quote_spanned!(span=> __tsl::unit()), |last| self.expr(last));
        self.tracer.note(condition);
        self.tracer.branch(span, vec![(patterns.iter().collect(), then), (Vec::new(), otherwise)], |arms| {
            let (then, otherwise) = (&arms[0], &arms[1]);
            quote_spanned!(span=> (if #condition #then else { #otherwise }))
        })
    }

    /// `left && right` or `left || right`, as `function` is `and` or `or`.
    pub(super) fn lazy(&mut self, function: Ident, left: TokenStream, right: &Expr) -> TokenStream {
        let (span, construct) = (function.span(), self.temporary(function.span()));
        let inside = self.arm(right, &construct, "give");
        self.construct(&construct, |_| quote_spanned!(span=> __tsl::Lazy::#function(#left)), inside, false)
    }

    pub(super) fn repeated(&mut self, expr: &Expr, Loop { label, turns, body }: &Loop) -> TokenStream {
        let span = label
            .as_ref()
            .filter(|_| matches!(turns, Turns::Once))
            .map_or(expr.span, |label| label.ident.span());
        let construct = self.temporary(span);
        let label = Lifetime { apostrophe: span, ident: construct.clone() };
        self.targets.push(match turns {
            Turns::Unrolled(..) => Target::Unrolled(label.clone()),
            _ => Target::Recorded(construct.clone()),
        });
        let recorded = match turns {
            Turns::Once => {
                let inside = self.arm(body, &construct, "give");
                self.construct(
                    &construct,
                    |ty| quote_spanned!(span=> __tsl::Loop::<#ty>::block()),
                    inside,
                    expr.diverges,
                )
            }
            Turns::Endless => {
                let inside = self.arm(body, &construct, "turn");
                self.construct(
                    &construct,
                    |ty| quote_spanned!(span=> __tsl::Loop::<#ty>::begin()),
                    inside,
                    expr.diverges,
                )
            }
            Turns::While(condition) => {
                let inside =
                    [self.arm(condition, &construct, "leave_unless"), self.arm(body, &construct, "turn")];
                self.construct(
                    &construct,
                    |_| quote_spanned!(span=> __tsl::Loop::<()>::begin()),
                    quote!(#(#inside)*),
                    false,
                )
            }
            Turns::For(pattern, chain) => {
                // The sequence is outside the loop.
                let target = self.targets.pop();
                let (chain, item) = (self.chain(chain), self.temporary(span));
                self.targets.extend(target);
                let (bindings, body) = (
                    self.bind_pattern(pattern, item.to_token_stream(), &[]),
                    self.arm(body, &construct, "turn"),
                );
                quote_spanned!(span=> { let (#construct, #item) = #chain.open(); #bindings #body #construct.end() })
            }
            Turns::Unrolled(pattern, Host { code, .. }) => {
                let body = self.expr(body);
                let repeated = self.tracer.unrolled(span, (pattern, code, body), |pattern, code, body| {
                    quote_spanned!(span=> #label: for #pattern in #code {
                        if !__tsl::is_recording() { break #label; }
                        #body;
                    })
                });
                quote_spanned!(span=> { #repeated __tsl::unit() })
            }
        };
        self.targets.pop();
        recorded
    }

    pub(super) fn break_(&mut self, span: Span, jump: &Jump, value: Option<&Expr>) -> TokenStream {
        match self.targets[jump.target].clone() {
            Target::Recorded(construct) => self.leave(span, &construct, "break_", value),
            Target::Unrolled(label) => {
                self.tracer.note(&jump.target);
                quote_spanned!(span=> break #label)
            }
        }
    }

    pub(super) fn continue_(&self, span: Span, jump: &Jump) -> TokenStream {
        match (&self.targets[jump.target], self.arm_label()) {
            (Target::Recorded(construct), arm) => {
                quote_spanned!(span=> { #construct.continue_(); break #arm })
            }
            (Target::Unrolled(label), _) => quote_spanned!(span=> continue #label),
        }
    }

    /// Hands `value` to `construct.method`, and leaves the arm.
    pub(super) fn leave(
        &mut self,
        span: Span,
        construct: &Ident,
        method: &str,
        value: Option<&Expr>,
    ) -> TokenStream {
        let recorded = value.map_or_else(|| quote_spanned!(span=> __tsl::unit()), |value| self.expr(value));
        let (method, label) = (Ident::new(method, span), self.arm_label());
        match value.is_some_and(|value| value.diverges) {
            true => recorded,
            false => quote_spanned!(span=> { #construct.#method(#recorded); break #label }),
        }
    }
}
