//! `match`.

use std::borrow::Cow;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Ident;

use super::expr::typed;
use super::{Emitter, call_ident};
use crate::tree::{Arm, Expr, Host, HostArm, Kind, Literal, Match, Pattern, Shape, ShapeKind, Test};

/// rustc's analyses take time with the square of a function's length. So with more arms than this, those
/// that give a literal become tables, and the others go into closures of this many.
const LONG: usize = 64;

/// An arm, or one of the ways that it can match.
struct Case<'a> {
    shape: Cow<'a, Shape>,
    guard: &'a [Test],
    body: &'a Expr,
}

/// How the arms are told apart. Each has a constructor of the runtime's `Match`.
enum Choice {
    OnConstants,
    /// With the name of the array of them.
    OnTests(Ident),
    InTurn,
}

impl Emitter<'_> {
    pub(super) fn matched(&mut self, expr: &Expr, matched: &Match) -> TokenStream {
        let (span, value) = (expr.span, self.scrutinee(&matched.scrutinee));
        let names @ [_, scrutinee] = &[span, matched.scrutinee.span].map(|span| self.temporary(span));
        let recorded = match &cases(matched)[..] {
            [case, _] if let Some(is_matched) = self.as_condition(matched, case, scrutinee) => is_matched,
            // rustc checks that the arms are exhaustive, so the last one needs no test.
            [tested @ .., last] => self.chosen(expr, matched, names, tested, last),
            [] => TokenStream::new(),
        };
        let checked =
            matched.arms.iter().map(|Arm { attributes, pattern: Pattern { shape, rust }, guard, .. }| {
                let guard = guard.as_ref().map(|_| quote_spanned!(shape.span=> if true));
                let unit = quote_spanned!(matched.end=> ());
                quote_spanned!(shape.span=> #(#attributes)* #rust #guard => #unit,)
            });
        let checked = quote_spanned!(matched.braces=> { #(#checked)* });
        quote_spanned!(span=> {
            let #scrutinee = #value;
            __tsl::check_patterns(#scrutinee, |#scrutinee| match #scrutinee #checked);
            #recorded
        })
    }

    /// `matches!`, which is just the test of its first arm.
    fn as_condition(&mut self, matched: &Match, case: &Case, scrutinee: &Ident) -> Option<TokenStream> {
        let gives = |arm: &Arm<_, _>, expected| matches!(&arm.body.kind, Kind::Literal(Literal { token: syn::Lit::Bool(given), .. }) if given.value == expected);
        (!is_chain(case) && matches!(&matched.arms[..], [yes, no] if gives(yes, true) && gives(no, false)))
            .then(|| {
                let (bindings, condition) = self.guarded(case, scrutinee);
                quote!(#bindings #condition)
            })
    }

    fn chosen(
        &mut self,
        expr: &Expr,
        matched: &Match,
        names @ [construct, scrutinee]: &[Ident; 2],
        tested: &[Case],
        last: &Case,
    ) -> TokenStream {
        let (span, count, is_long) = (expr.span, tested.len(), tested.len() > LONG);
        let has_path = |case: &Case| {
            case.shape.has(|kind| matches!(kind, ShapeKind::Constant(_) | ShapeKind::Parts(Some(_), _)))
        };
        let choice = if matched.is_test || tested.iter().any(|case| !case.guard.is_empty()) {
            Choice::InTurn
        } else if tested.iter().all(|case| constants(case).is_some() && (is_long || !has_path(case))) {
            Choice::OnConstants
        } else if tested.iter().any(has_path) {
            Choice::OnTests(self.temporary(span))
        } else {
            Choice::InTurn
        };
        let (before, begin) = match &choice {
            Choice::OnConstants => (None, quote_spanned!(span=> on_constants(#scrutinee, #count))),
            Choice::OnTests(name) => {
                let tests =
                    tested.iter().map(|case| self.apart(&case.shape, scrutinee).condition(case.shape.span));
                (
                    Some(quote_spanned!(span=> let #name = [#(#tests),*];)),
                    quote_spanned!(span=> on_tests(&#name)),
                )
            }
            Choice::InTurn => {
                let tests = count + tested.iter().filter(|case| is_chain(case)).count();
                (None, quote_spanned!(span=> in_turn(#tests)))
            }
        };

        let has_tables = is_long && !matches!(choice, Choice::OnTests(_));
        let table_kind = |case: &Case| row(case).filter(|_| has_tables).map(|(_, returns)| returns);
        let mut arms = Vec::new();
        for run in tested.chunk_by(|a, b| table_kind(a).is_some() && table_kind(a) == table_kind(b)) {
            arms.push(match table_kind(&run[0]) {
                Some(returns) => table(names, run, returns),
                None => self.tested_arm(names, &run[0], &choice, arms.len()),
            });
        }
        // A `return` or a `?` in `host!` code would leave the closure.
        let mut inside: TokenStream = match is_long && !matched.runs_host_code {
            true => arms.chunks(LONG).map(|arms| quote_spanned!(span=> (|| { #(#arms)* })();)).collect(),
            false => arms.into_iter().collect(),
        };
        let (bindings, body) =
            (self.apart(&last.shape, scrutinee).bindings(&[]), self.arm(last.body, construct, "give"));
        inside.extend(quote_spanned!(last.shape.span=> { #construct.open_last_arm(); #bindings #body }));
        let begin = |ty| quote_spanned!(span=> __tsl::Match::<#ty>::#begin);
        let recorded = self.construct(construct, begin, inside, expr.diverges);
        quote!(#before #recorded)
    }

    fn tested_arm(
        &mut self,
        names: &[Ident; 2],
        case: &Case,
        choice: &Choice,
        position: usize,
    ) -> TokenStream {
        let ([construct, scrutinee], span) = (names, case.shape.span);
        if is_chain(case) {
            return self.chained_arm(names, case);
        }
        let open = match (choice, constants(case)) {
            (Choice::OnConstants, Some(constants)) => {
                quote_spanned!(span=> #construct.open_case(#scrutinee, &[#(#constants),*]);)
            }
            _ if case.guard.is_empty() => {
                let apart = self.apart(&case.shape, scrutinee);
                let condition = match choice {
                    Choice::OnTests(tests) => quote!(#tests[#position]),
                    _ => apart.condition(span),
                };
                let bindings = apart.bindings(&[]);
                quote_spanned!(span=> #construct.open_arm(#condition); #bindings)
            }
            _ => {
                let (bindings, condition) = self.guarded(case, scrutinee);
                quote_spanned!(span=> #bindings #construct.open_arm(#condition);)
            }
        };
        let body = self.arm(case.body, construct, "give");
        quote_spanned!(span=> { #open #body #construct.close_arm(); })
    }

    /// The bindings of an arm with no chain, and then whether it is taken.
    fn guarded(&mut self, case: &Case, scrutinee: &Ident) -> (TokenStream, TokenStream) {
        let (span, apart) = (case.shape.span, self.apart(&case.shape, scrutinee));
        let condition = match case.guard {
            [Test::Holds(guard)] => self.lazy(Ident::new("and", span), apart.condition(span), guard),
            _ => apart.condition(span),
        };
        (apart.bindings(&[]), condition)
    }

    fn chained_arm(&mut self, [construct, scrutinee]: &[Ident; 2], case: &Case) -> TokenStream {
        let (span, apart) = (case.shape.span, self.apart(&case.shape, scrutinee));
        let (condition, bindings) = (apart.condition(span), apart.bindings(&[]));
        let open = apart.tests_anything().then(|| quote_spanned!(span=> #construct.open_arm(#condition);));
        self.arms += 1;
        let (rest, label) = (self.links(span, construct, case.guard, case.body), self.arm_label());
        self.arms -= 1;
        quote_spanned!(span=> #label: { #open #bindings #rest } #construct.close_tests();)
    }

    pub(super) fn host_match(
        &mut self,
        span: Span,
        Host { code, .. }: &Host,
        arms: &[HostArm],
    ) -> TokenStream {
        let bodies = arms.iter().map(|arm| (vec![&arm.pattern], self.expr(&arm.body))).collect();
        arms.iter().for_each(|arm| self.tracer.note(&arm.guard.is_some()));
        self.tracer.branch(span, bodies, |bodies| {
            let arms = arms.iter().zip(bodies).map(|(Arm { attributes, pattern, guard, .. }, body)| {
                let guard = guard.iter();
                quote!(#(#attributes)* #pattern #(if #guard)* => #body,)
            });
            quote_spanned!(span=> (match #code { #(#arms)* }))
        })
    }
}

fn cases(matched: &Match) -> Vec<Case<'_>> {
    let cases =
        matched.arms.iter().flat_map(|Arm { pattern: Pattern { shape, .. }, guard, body, .. }| {
            // A guard is tried for each side of a `|`, and a `&mut` cannot be chosen while the shader runs.
            let shapes = match guard.is_some() || shape.lends() {
                true => ways(shape).into_iter().map(Cow::Owned).collect(),
                false => vec![Cow::Borrowed(shape)],
            };
            shapes.into_iter().map(move |shape| Case {
                shape,
                guard: guard.as_deref().unwrap_or_default(),
                body,
            })
        });
    cases.collect()
}

/// `shape` with each choice of sides for the `|`s that bind names.
fn ways(shape: &Shape) -> Vec<Shape> {
    match &shape.kind {
        _ if !shape.binds() => vec![shape.clone()],
        ShapeKind::Or(cases) => cases.iter().flat_map(ways).collect(),
        _ => shape.inner().into_iter().enumerate().fold(vec![shape.clone()], |so_far, (position, inner)| {
            let choices = ways(inner);
            let pairs =
                so_far.iter().flat_map(|whole| choices.iter().map(move |choice| (whole.clone(), choice)));
            Vec::from_iter(pairs.map(|(mut whole, choice)| {
                whole.inner_mut()[position].clone_from(choice);
                whole
            }))
        }),
    }
}

/// Whether its guard has a `let`.
fn is_chain(case: &Case) -> bool {
    !matches!(case.guard, [] | [Test::Holds(_)])
}

/// Arms that each are a [`row`].
fn table([construct, scrutinee]: &[Ident; 2], arms: &[Case], returns: bool) -> TokenStream {
    let (span, call) = (arms[0].body.span, call_ident());
    let constants: Vec<_> = arms.iter().filter_map(constants).collect();
    let (counts, constants) = (constants.iter().map(Vec::len), constants.iter().flatten());
    let literals = arms.iter().filter_map(row).map(|(literal, _)| typed(literal));
    let action =
        if returns { quote_spanned!(span=> #call.return_) } else { quote_spanned!(span=> #construct.give) };
    quote_spanned!(span=> #construct.table(#scrutinee, &[#(#constants),*], &[#(#counts),*], &[#(#literals),*], |__tsl_value| #action(__tsl_value));)
}

/// The literal that an arm of constants has for a body, and whether it returns that.
fn row<'a>(arm: &Case<'a>) -> Option<(&'a Literal, bool)> {
    fn only_literal(expr: &Expr) -> Option<(&Literal, bool)> {
        match &expr.kind {
            Kind::Literal(literal) => Some((literal, false)),
            Kind::Return(Some(value)) => Some((only_literal(value)?.0, true)),
            Kind::Block(block) if block.statements.is_empty() => only_literal(block.tail.as_ref()?),
            _ => None,
        }
    }
    constants(arm).and(only_literal(arm.body))
}

/// The Rust values that an arm lists, if it tests nothing else.
fn constants<'a>(arm: &'a Case) -> Option<Vec<&'a TokenStream>> {
    let cases = match &arm.shape.kind {
        _ if !arm.guard.is_empty() => return None,
        ShapeKind::Or(cases) => cases,
        _ => std::slice::from_ref(&*arm.shape),
    };
    let value = |case: &'a Shape| match &case.kind {
        ShapeKind::Literal(value) | ShapeKind::Constant(value) => Some(value),
        _ => None,
    };
    cases.iter().map(value).collect()
}
