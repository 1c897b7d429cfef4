//! `#[cfg]`.
//!
//! A macro cannot evaluate a predicate. So it has rustc choose between two more invocations, one
//! with the predicate replaced by `true` and one with `false`, until only those are left.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};

use super::is_punct;

/// The choice over the first predicate in `source` that is still open, if there is one.
pub fn select(source: &TokenStream, invoke: impl Fn(TokenStream) -> TokenStream) -> Option<TokenStream> {
    let predicate = first_open(source.clone())?;
    let [on, off] = [true, false].map(|value| invoke(decide(source.clone(), &predicate.to_string(), value)));
    Some(quote!(::core::cfg_select! { #predicate => { #on } _ => { #off } }))
}

/// The predicate, if `group` is the brackets of a `#[cfg(..)]`.
fn predicate(group: &Group, follows_pound: bool) -> Option<TokenStream> {
    if !follows_pound || group.delimiter() != Delimiter::Bracket {
        return None;
    }
    let list: syn::MetaList = syn::parse2(group.stream()).ok()?;
    list.path.is_ident("cfg").then_some(list.tokens)
}

fn first_open(source: TokenStream) -> Option<TokenStream> {
    let mut follows_pound = false;
    source.into_iter().find_map(|token| {
        let followed = std::mem::replace(&mut follows_pound, is_punct(&token, '#'));
        let TokenTree::Group(group) = token else { return None };
        match predicate(&group, followed) {
            Some(predicate) => syn::parse2::<syn::LitBool>(predicate.clone()).is_err().then_some(predicate),
            None => first_open(group.stream()),
        }
    })
}

fn decide(source: TokenStream, decided: &str, value: bool) -> TokenStream {
    let mut follows_pound = false;
    let replace = |token: TokenTree| {
        let followed = std::mem::replace(&mut follows_pound, is_punct(&token, '#'));
        let TokenTree::Group(group) = &token else { return token };
        let stream = match predicate(group, followed) {
            Some(predicate) if predicate.to_string() == decided => quote!(cfg(#value)),
            _ => decide(group.stream(), decided, value),
        };
        let mut replaced = Group::new(group.delimiter(), stream);
        replaced.set_span(group.span());
        replaced.into()
    };
    source.into_iter().map(replace).collect()
}

/// Removes what stands under `#[cfg(false)]`, and then each `#[cfg(true)]`.
pub struct Strip;

impl Strip {
    /// Whether `source` has anything to strip.
    pub fn is_needed(source: &TokenStream) -> bool {
        source.clone().into_iter().any(|token| match token {
            TokenTree::Group(group) => predicate(&group, true).is_some() || Self::is_needed(&group.stream()),
            _ => false,
        })
    }
}

fn is_on(node: &impl ToTokens) -> bool {
    let attributes = |input: ParseStream| {
        let attributes = input.call(syn::Attribute::parse_outer)?;
        input.parse::<TokenStream>().map(|_| attributes)
    };
    let is_off = |attribute: &syn::Attribute| {
        attribute.path().is_ident("cfg") && attribute.parse_args().is_ok_and(|on: syn::LitBool| !on.value)
    };
    !attributes.parse2(node.to_token_stream()).is_ok_and(|attributes| attributes.iter().any(is_off))
}

trait List {
    fn strip(&mut self);
}

impl<T: ToTokens> List for Vec<T> {
    fn strip(&mut self) {
        self.retain(is_on);
    }
}

impl<T: ToTokens, P: Default> List for Punctuated<T, P> {
    fn strip(&mut self) {
        if !self.iter().all(is_on) {
            *self = std::mem::take(self).into_iter().filter(is_on).collect();
        }
    }
}

macro_rules! lists {
    ($($visit:ident $node:ident $list:ident;)*) => {$(
        fn $visit(&mut self, node: &mut syn::$node) {
            node.$list.strip();
            visit_mut::$visit(self, node);
        }
    )*};
}

impl VisitMut for Strip {
    lists! {
        visit_file_mut File items;
        visit_item_enum_mut ItemEnum variants;
        visit_item_impl_mut ItemImpl items;
        visit_item_trait_mut ItemTrait items;
        visit_fields_named_mut FieldsNamed named;
        visit_fields_unnamed_mut FieldsUnnamed unnamed;
        visit_signature_mut Signature inputs;
        visit_block_mut Block stmts;
        visit_expr_array_mut ExprArray elems;
        visit_expr_call_mut ExprCall args;
        visit_expr_closure_mut ExprClosure inputs;
        visit_expr_match_mut ExprMatch arms;
        visit_expr_method_call_mut ExprMethodCall args;
        visit_expr_struct_mut ExprStruct fields;
        visit_expr_tuple_mut ExprTuple elems;
        visit_pat_struct_mut PatStruct fields;
    }

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        attributes.retain(|attribute| !attribute.path().is_ident("cfg"));
    }
}
