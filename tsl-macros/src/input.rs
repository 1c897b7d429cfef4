//! Tells the macro's two forms apart.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{ExprClosure, Item};

use crate::repair::repair;
use crate::{body, cfg, items, limits};

/// The path of the runtime's `__private` module, which works whatever the user calls the crate.
pub type Runtime = TokenStream;

pub fn expand(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let krate: TokenStream = tokens.by_ref().take_while(|token| !is_punct(token, ';')).collect();
    let source: TokenStream = tokens.collect();
    limits::with_room(&source, || expand_source(&krate, source.clone()))
        .unwrap_or_else(syn::Error::into_compile_error)
}

fn expand_source(krate: &TokenStream, source: TokenStream) -> TokenStream {
    let runtime = quote!(#krate::__private);
    if let Some(selection) = cfg::select(&source, |source| quote!(#runtime::expand! { #krate; #source })) {
        return selection;
    }
    let is_items = !is_closure(&source);
    let form = if is_items { items } else { closure };
    form(&runtime, source.clone()).unwrap_or_else(|cause| {
        form(&runtime, repair(source, &cause, is_items)).unwrap_or_else(|_| error(cause.span(), cause))
    })
}

fn closure(runtime: &Runtime, source: TokenStream) -> syn::Result<TokenStream> {
    let parse = |input: ParseStream| {
        let closure: ExprClosure = input.parse()?;
        input.parse::<Option<syn::Token![,]>>().map(|_| closure)
    };
    let mut closure = parse.parse2(source.clone())?;
    limits::check(|depth| depth.visit_expr_closure(&closure))?;
    if cfg::Strip::is_needed(&source) {
        cfg::Strip.visit_expr_closure_mut(&mut closure);
    }
    Ok(body::shader(runtime, closure))
}

fn items(runtime: &Runtime, source: TokenStream) -> syn::Result<TokenStream> {
    let parse = |input: ParseStream| {
        let mut items: Vec<Item> = Vec::new();
        while !input.is_empty() {
            let hint = "expected `fn`, `struct` or `impl`, or one closure such as `|uv: Vec2| ..`";
            let start = input.cursor();
            items.push(input.parse().map_err(|error| match input.cursor() == start {
                true => input.error(hint),
                false => error,
            })?);
        }
        Ok(items)
    };
    let mut file = syn::File { items: parse.parse2(source.clone())?, ..syn::parse_quote!() };
    limits::check(|depth| depth.visit_file(&file))?;
    if cfg::Strip::is_needed(&source) {
        cfg::Strip.visit_file_mut(&mut file);
    }
    Ok(file.items.into_iter().map(|item| items::expand(runtime, item)).collect())
}

fn is_closure(source: &TokenStream) -> bool {
    match source.clone().into_iter().next() {
        Some(TokenTree::Ident(keyword)) => keyword == "move",
        Some(TokenTree::Group(group)) => is_closure(&group.stream()),
        token => token.is_some_and(|token| is_punct(&token, '|')),
    }
}

pub fn is_punct(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

/// An error that stands for an item or an expression. As an expression it has every type, so it
/// causes no further errors.
pub fn error(span: proc_macro2::Span, message: impl std::fmt::Display) -> TokenStream {
    syn::Error::new(span, message).into_compile_error()
}
