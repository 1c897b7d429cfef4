//! `match`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Ident;

use super::expr::typed;
use super::pattern::Apart;
use super::{Emitter, call_ident};
use crate::tree::{Arm, Expr, Host, HostArm, Kind, Literal, Match, Pattern, ShapeKind};

/// rustc's analyses take time with the square of a function's length. So with more arms than this, those
/// that give a literal become tables, and the others go into closures of this many.
const LONG: usize = 64;

type GpuArm = Arm<Pattern, Expr>;

impl Emitter<'_> {
    pub(super) fn matched(&mut self, expr: &Expr, matched: &Match) -> TokenStream {
        let (span, value) = (expr.span, self.expr(&matched.scrutinee));
        let names @ [construct, scrutinee] = &[span, matched.scrutinee.span].map(|span| self.temporary(span));
        // rustc checks that the arms are exhaustive, so the last one needs no test.
        let (tested, last) = (&matched.arms[..matched.arms.len() - 1], &matched.arms[matched.arms.len() - 1]);
        let has_only_constants = tested.iter().all(|arm| constants(arm).is_some());
        let is_long = tested.len() > LONG;
        let table_kind = |arm: &GpuArm| row(arm).filter(|_| is_long).map(|(_, returns)| returns);

        let mut arms = Vec::new();
        for run in tested.chunk_by(|a, b| table_kind(a).is_some() && table_kind(a) == table_kind(b)) {
            arms.push(match table_kind(&run[0]) {
                Some(returns) => table(names, run, returns),
                None => self.tested_arm(names, &run[0], has_only_constants),
            });
        }
        // A `return` or a `?` in `host!` code would leave the closure.
        let mut inside: TokenStream = match is_long && !matched.runs_host_code {
            true => arms.chunks(LONG).map(|arms| quote_spanned!(span=> (|| { #(#arms)* })();)).collect(),
            false => arms.into_iter().collect(),
        };
        let (shape, mut apart) = (&last.pattern.shape, Apart::default());
        self.take_apart(shape, &quote!(#scrutinee), &mut apart);
        let (bindings, body) = (apart.bindings, self.arm(&last.body, construct, "give"));
        inside.extend(quote_spanned!(shape.span=> { #construct.open_last_arm(); #bindings #body }));

        let begin = |ty| quote_spanned!(span=> __tsl::Match::<#ty>::begin(#scrutinee, #has_only_constants));
        let recorded = self.construct(construct, begin, inside, expr.diverges);
        let checked =
            matched.arms.iter().map(|Arm { attributes, pattern: Pattern { shape, rust }, guard, .. }| {
                let guard = guard.as_ref().map(|_| quote_spanned!(shape.span=> if true));
                quote_spanned!(shape.span=> #(#attributes)* #rust #guard => (),)
            });
        let checked = quote_spanned!(matched.braces=> { #(#checked)* });
        quote_spanned!(span=> {
            let #scrutinee = #value;
            __tsl::check_patterns(#scrutinee, |#scrutinee| match #scrutinee #checked);
            #recorded
        })
    }

    fn tested_arm(
        &mut self,
        [construct, scrutinee]: &[Ident; 2],
        arm: &GpuArm,
        is_case: bool,
    ) -> TokenStream {
        let (span, mut apart) = (arm.pattern.shape.span, Apart::default());
        let test = if let Some(constants) = constants(arm).filter(|_| is_case) {
            quote_spanned!(span=> #construct.open_case(#scrutinee, &[#(#constants),*]))
        } else {
            self.take_apart(&arm.pattern.shape, &quote!(#scrutinee), &mut apart);
            let mut condition = apart.condition(span);
            if let Some(guard) = &arm.guard {
                condition = self.lazy(Ident::new("and", span), condition, guard);
            }
            quote_spanned!(span=> #construct.open_arm(#condition))
        };
        let (bindings, body) = (apart.bindings, self.arm(&arm.body, construct, "give"));
        quote_spanned!(span=> { #bindings #test; #body #construct.close_arm(); })
    }

    pub(super) fn host_match(
        &mut self,
        span: Span,
        Host { code, .. }: &Host,
        arms: &[HostArm],
    ) -> TokenStream {
        let arms = arms.iter().map(|Arm { attributes, pattern, guard, body }| {
            let (guard, body) = (guard.iter(), self.expr(body));
            quote!(#(#attributes)* #pattern #(if #guard)* => #body,)
        });
        quote_spanned!(span=> (match #code { #(#arms)* }))
    }
}

/// Arms that each are a [`row`].
fn table([construct, scrutinee]: &[Ident; 2], arms: &[GpuArm], returns: bool) -> TokenStream {
    let (span, call) = (arms[0].body.span, call_ident());
    let constants: Vec<_> = arms.iter().filter_map(constants).collect();
    let (counts, constants) = (constants.iter().map(Vec::len), constants.iter().flatten());
    let literals = arms.iter().filter_map(row).map(|(literal, _)| typed(literal));
    let action =
        if returns { quote_spanned!(span=> #call.return_) } else { quote_spanned!(span=> #construct.give) };
    quote_spanned!(span=> #construct.table(#scrutinee, &[#(#constants),*], &[#(#counts),*], &[#(#literals),*], |__tsl_value| #action(__tsl_value));)
}

/// The literal that an arm of constants has for a body, and whether it returns that.
fn row(arm: &GpuArm) -> Option<(&Literal, bool)> {
    fn only_literal(expr: &Expr) -> Option<(&Literal, bool)> {
        match &expr.kind {
            Kind::Literal(literal) => Some((literal, false)),
            Kind::Return(Some(value)) => Some((only_literal(value)?.0, true)),
            Kind::Block(block) if block.statements.is_empty() => only_literal(block.tail.as_ref()?),
            _ => None,
        }
    }
    constants(arm).and(only_literal(&arm.body))
}

/// The Rust values that an arm lists, if it tests nothing else.
fn constants(arm: &GpuArm) -> Option<Vec<&TokenStream>> {
    let cases = match &arm.pattern.shape.kind {
        _ if arm.guard.is_some() => return None,
        ShapeKind::Or(cases) => cases,
        _ => std::slice::from_ref(&arm.pattern.shape),
    };
    cases
        .iter()
        .map(|case| if let ShapeKind::Constant(value) = &case.kind { Some(value) } else { None })
        .collect()
}
