//! Assignments, in Rust's order of evaluation.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Ident, Member};

use super::Emitter;
use super::expr::apply;
use super::place::Access;
use crate::tree::{Assignee, Constructor, Expr, Kind, Place, Root, Storage};

/// How far it matters when an expression is evaluated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    None,
    Reads,
    Changes,
}

impl Emitter<'_> {
    /// The value comes before the place.
    pub(super) fn assign(&mut self, assignee: &Assignee, value: TokenStream, span: Span) -> TokenStream {
        let right = self.temporary(span);
        let assignment = match assignee {
            Assignee::Ignored => quote_spanned!(span=> __tsl::unit()),
            Assignee::Place(place) => {
                let left = self.written(place);
                quote_spanned!(place.span=> __tsl::assign(#left, #right))
            }
            Assignee::Tuple(whole, parts) => {
                let blanks = parts.iter().map(|_| quote!(_));
                let check = quote_spanned!(*whole=> __tsl::check_patterns(#right, |(#(#blanks,)*)| ()););
                let parts = (0..).zip(parts).map(|(index, &(span, ref part))| {
                    let value =
                        self.member(&quote!(#right), &Member::Unnamed(syn::Index { index, span }), false);
                    self.assign(part, value, span)
                });
                quote_spanned!(span=> #check #(#parts;)* __tsl::unit())
            }
        };
        quote_spanned!(span=> { let #right = #value; #assignment })
    }

    /// The value comes before the indices of the place only if both sides are primitive. That shows in their
    /// types, afterwards, so where it matters the indices stand on both sides of the value.
    pub(super) fn update(&mut self, place: &Place, op: BinOp, value: &Expr) -> TokenStream {
        let (span, effects) = (op.span(), [most(place.indices()), effect(value)]);
        let whole = if let Kind::Whole(whole) = value.kind { Some(whole) } else { None };
        let ([right, left], value) = ([(); 2].map(|()| self.temporary(span)), self.expr(value));
        let updated = updated(op, &left, &right, whole);
        if !effects.contains(&Effect::Changes) || effects.contains(&Effect::None) {
            let place = self.written(place);
            return quote_spanned!(span=> { let #right = #value; let #left = #place; #updated });
        }
        let [order, early] = [(); 2].map(|()| self.temporary(span));
        let (names, indices) = self.indices(place);
        let (place, indices) = (self.reach(place, Access::Write, &names), quote!((#(#indices,)*)));
        quote_spanned!(span=> {
            let #order = __tsl::Order::unknown();
            let #early = if #order.is_place_first() { ::core::option::Option::Some(#indices) } else { ::core::option::Option::None };
            let #right = #value;
            let (#(#names,)*) = if let ::core::option::Option::Some(#early) = #early { #early } else { #indices };
            let #left = #place;
            #order.is(__tsl::Sides(#left, #right).order());
            #updated
        })
    }
}

/// `left op= right`, where `right` may be the literal `whole`.
fn updated(op: BinOp, left: &Ident, right: &Ident, whole: Option<i64>) -> TokenStream {
    let span = op.span();
    let method = match op {
        BinOp::AddAssign(_) => "plus",
        BinOp::SubAssign(_) => "minus",
        BinOp::MulAssign(_) => "times",
        BinOp::DivAssign(_) => "over",
        BinOp::RemAssign(_) => "modulo",
        BinOp::BitAndAssign(_) => "and",
        BinOp::BitOrAssign(_) => "or",
        BinOp::BitXorAssign(_) => "xor",
        _ => {
            let shifted = apply(op, left, right);
            return quote_spanned!(span=> __tsl::assign(#left, #shifted));
        }
    };
    let method = Ident::new(method, span);
    match whole.map(|whole| proc_macro2::Literal::i64_unsuffixed(whole.signum())) {
        Some(sign) => {
            quote_spanned!(span=> __tsl::operators::update_by_whole(#left, #right, #sign).#method())
        }
        None => quote_spanned!(span=> __tsl::operators::update(#left, #right).#method()),
    }
}

fn effect(expr: &Expr) -> Effect {
    match &expr.kind {
        Kind::Literal(..) | Kind::Whole(_) | Kind::Constant(..) => Effect::None,
        Kind::Borrow(inner) | Kind::Negate(inner) | Kind::Not(inner) | Kind::Cast(inner, _) => effect(inner),
        Kind::Operators(first, rest) => effect(first).max(most(rest.iter().map(|(_, right)| right))),
        Kind::Build(Constructor::Default | Constructor::From(_), _) => Effect::Changes,
        Kind::Build(_, parts) => most(parts.iter()),
        Kind::Read(place) => most(place.indices()).max(match &place.root {
            // An element may be in a buffer.
            Root::Local(local) if local.storage == Storage::Value && !place.is_in_element() => Effect::None,
            Root::Temporary(value) => effect(value).max(Effect::Reads),
            _ => Effect::Reads,
        }),
        _ => Effect::Changes,
    }
}

fn most<'e>(exprs: impl Iterator<Item = &'e Expr>) -> Effect {
    exprs.map(effect).max().unwrap_or(Effect::None)
}
