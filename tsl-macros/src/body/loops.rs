//! Loops, labelled blocks and the jumps out of them, on the GPU and under `host!`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Block, Expr, ExprForLoop, ExprLoop, ExprWhile, Ident, Label, Lifetime, Pat, RangeLimits};

use super::Body;
use super::control::{first_let, is_host_condition};
use super::expr::{anchor, bare};
use super::macros::host_code_in;
use crate::input::error;

const LOOP_OVER_INDICES: &str = "to change the elements, write `for i in 0..a.len()` and assign to `a[i]`";
const ADAPTORS: &str =
    "a loop in a shader takes `.rev()` and `.step_by(n)`, or `.enumerate()` alone on an array or buffer";

/// What `break` and `continue` can name.
pub struct Target {
    label: Option<Lifetime>,
    kind: TargetKind,
    /// The runtime's `Loop`, or the label of a Rust loop.
    handle: Ident,
    is_broken: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TargetKind {
    /// `loop`, which can give a value.
    Endless,
    Bounded,
    Block,
    /// An unrolled loop, inside this many arms.
    Host(usize),
}

impl Body<'_> {
    /// Lowers the inside of a loop or labelled block, and tells whether a `break` leaves it.
    fn targeted<T>(
        &mut self,
        label: Option<&Label>,
        kind: TargetKind,
        handle: &Ident,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> (T, bool) {
        let (label, mark) = (label.map(|label| label.name.clone()), self.scope.mark());
        self.targets.push(Target { label, kind, handle: handle.clone(), is_broken: false });
        let lowered = lower(self);
        self.scope.restore(mark);
        (lowered, self.targets.pop().is_some_and(|target| target.is_broken))
    }

    pub(super) fn labelled(&mut self, label: &Label, block: &Block) -> TokenStream {
        let span = label.name.ident.span();
        let construct = self.temporary(span);
        let ((inside, diverges), is_broken) =
            self.targeted(Some(label), TargetKind::Block, &construct, |body| {
                body.arm(block, &construct, "give")
            });
        self.construct(
            &construct,
            |ty| quote_spanned!(span=> __tsl::Loop::<#ty>::block()),
            inside,
            diverges && !is_broken,
        )
    }

    pub(super) fn endless_loop(&mut self, repeat: &ExprLoop) -> TokenStream {
        let span = repeat.loop_token.span;
        let construct = self.temporary(span);
        let ((inside, _), is_broken) =
            self.targeted(repeat.label.as_ref(), TargetKind::Endless, &construct, |body| {
                body.arm(&repeat.body, &construct, "turn")
            });
        self.construct(
            &construct,
            |ty| quote_spanned!(span=> __tsl::Loop::<#ty>::begin()),
            inside,
            !is_broken,
        )
    }

    pub(super) fn while_loop(&mut self, repeat: &ExprWhile) -> TokenStream {
        let span = repeat.while_token.span;
        if is_host_condition(&repeat.cond) {
            return error(span, "`while` cannot be unrolled; write `for x in host!(..)`");
        }
        if let Some(span) = first_let(&repeat.cond) {
            return error(span, "shaders have no `while let`; write a `loop` around a `match`");
        }
        let construct = self.temporary(span);
        let (inside, _) = self.targeted(repeat.label.as_ref(), TargetKind::Bounded, &construct, |body| {
            [
                body.arm(&*repeat.cond, &construct, "leave_unless").0,
                body.arm(&repeat.body, &construct, "turn").0,
            ]
        });
        self.construct(
            &construct,
            |_| quote_spanned!(span=> __tsl::Loop::<()>::begin()),
            inside.into_iter().collect(),
            false,
        )
    }

    pub(super) fn for_loop(&mut self, repeat: &ExprForLoop) -> TokenStream {
        if let Some(code) = host_code_in(&repeat.expr) {
            let source = self.host(code);
            return self.host_loop(repeat, source);
        }
        let span = repeat.for_token.span;
        let [construct, counter] = [(); 2].map(|()| self.temporary(span));
        let (begin, item) = match self.iteration(&repeat.expr, &counter, span) {
            Ok(iteration) => iteration,
            Err(error) => return error,
        };
        let (inside, _) = self.targeted(repeat.label.as_ref(), TargetKind::Bounded, &construct, |body| {
            let pattern =
                if let Pat::Reference(reference) = &*repeat.pat { &reference.pat } else { &repeat.pat };
            [body.bind(pattern, item, &[]), body.arm(&repeat.body, &construct, "turn").0]
        });
        let (before, begin) = begin;
        quote_spanned!(span=> { #before let (#construct, #counter) = #begin; #(#inside)* #construct.end() })
    }

    /// For what follows `in`: statements to run first, the call that opens the loop, and the item.
    fn iteration(
        &mut self,
        source: &Expr,
        counter: &Ident,
        span: Span,
    ) -> Result<((TokenStream, TokenStream), TokenStream), TokenStream> {
        let (mut source, mut adaptors, mut is_enumerated) = (bare(source), Vec::new(), None);
        loop {
            source = bare(match source {
                Expr::Reference(reference) if reference.mutability.is_none() => &reference.expr,
                Expr::Reference(_) => return Err(error(anchor(source), LOOP_OVER_INDICES)),
                Expr::MethodCall(call) => {
                    match (call.method.to_string().as_str(), call.args.len()) {
                        ("rev", 0) | ("step_by", 1) => adaptors.push(call),
                        ("enumerate", 0) if adaptors.is_empty() && is_enumerated.is_none() => {
                            is_enumerated = Some(call)
                        }
                        ("iter" | "into_iter" | "copied", 0) => {}
                        ("iter_mut", 0) => return Err(error(call.method.span(), LOOP_OVER_INDICES)),
                        (name, _)
                            if name == "enumerate" || matches!(bare(&call.receiver), Expr::Range(_)) =>
                        {
                            return Err(error(call.method.span(), ADAPTORS));
                        }
                        _ => break,
                    }
                    &call.receiver
                }
                _ => break,
            });
        }
        let (before, bounds, item) = match source {
            Expr::Range(syn::ExprRange { start: Some(start), end: Some(end), limits, .. }) => {
                let (start, end, inclusive) =
                    (self.expr(start), self.expr(end), matches!(limits, RangeLimits::Closed(_)));
                (TokenStream::new(), quote!(#start, #end, #inclusive), quote!(#counter))
            }
            Expr::Range(_) => return Err(error(anchor(source), "give the range both ends, or write `loop`")),
            _ => {
                let (whole, span) = (self.expr(source), anchor(source));
                let [count, cursor] = [(); 2].map(|()| self.temporary(span));
                let before = quote_spanned!(span=> let (#count, #cursor) = __tsl::elements(#whole););
                (
                    before,
                    quote_spanned!(span=> __tsl::constant(0_u32), #count, false),
                    quote_spanned!(span=> #cursor.at(#counter)),
                )
            }
        };
        if let Some(call) = is_enumerated.filter(|_| !adaptors.is_empty() || before.is_empty()) {
            return Err(error(call.method.span(), ADAPTORS));
        }
        let item = if is_enumerated.is_some() {
            quote_spanned!(span=> __tsl::tuple((#counter, #item)))
        } else {
            item
        };
        let adaptors =
            adaptors.iter().rev().map(|call| match call.args.first().map(|step| self.expr(step)) {
                Some(step) => quote_spanned!(call.method.span()=> __tsl::step_by(#step)),
                None => quote!(__tsl::Adaptor::Rev),
            });
        let adaptors: Vec<_> = adaptors.collect();
        Ok(((before, quote_spanned!(span=> __tsl::range(#bounds, &[#(#adaptors),*]))), item))
    }

    fn host_loop(&mut self, repeat: &ExprForLoop, source: TokenStream) -> TokenStream {
        let (span, pattern) = (repeat.for_token.span, &repeat.pat);
        let handle = self.temporary(span);
        let ((inside, _), _) =
            self.targeted(repeat.label.as_ref(), TargetKind::Host(self.arms), &handle, |body| {
                body.declare_host(pattern);
                body.apart(|body| body.block(&repeat.body))
            });
        let label = Lifetime { apostrophe: span, ident: handle };
        quote_spanned!(span=> {
            #label: for #pattern in #source {
                if !__tsl::is_recording() { break #label; }
                #inside;
            }
            __tsl::unit()
        })
    }

    /// `break` with its optional value, or `continue` for a `value` of none.
    pub(super) fn jump(
        &mut self,
        span: Span,
        label: Option<&Lifetime>,
        value: Option<Option<&Expr>>,
    ) -> TokenStream {
        let keyword = if value.is_some() { "break" } else { "continue" };
        let is_named = |target: &Target| {
            label.map_or(target.kind != TargetKind::Block, |_| target.label.as_ref() == label)
        };
        let Some(position) = self.targets.iter().rposition(is_named) else {
            return match label {
                Some(label) => error(
                    label.ident.span(),
                    format!("no loop or block around this in the shader has the label `{label}`"),
                ),
                None => error(span, format!("`{keyword}` belongs in a loop of the shader")),
            };
        };
        let target = &mut self.targets[position];
        target.is_broken |= value.is_some();
        let handle = target.handle.clone();
        match (target.kind, value) {
            (TargetKind::Block, None) => error(span, "`continue` needs a loop, and this label names a block"),
            (TargetKind::Bounded | TargetKind::Host(_), Some(Some(_))) => {
                error(span, "only `loop` can `break` with a value")
            }
            (TargetKind::Host(arms), _) if arms != self.arms => {
                let message = format!(
                    "a `{keyword}` that the GPU decides cannot leave a `host!` loop, which is unrolled; remove the `host!`"
                );
                error(span, message)
            }
            (TargetKind::Host(_), _) => {
                self.diverged = true;
                let (keyword, label) =
                    (Ident::new(keyword, span), Lifetime { apostrophe: handle.span(), ident: handle });
                quote!(#keyword #label)
            }
            (_, Some(value)) => self.leave(span, &handle, "break_", value),
            (_, None) => {
                self.diverged = true;
                let label = self.arm_label();
                quote_spanned!(span=> { #handle.continue_(); break #label })
            }
        }
    }
}
