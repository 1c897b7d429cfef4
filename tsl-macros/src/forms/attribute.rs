//! `#[shader_item]`.
//!
//! An attribute has no `$crate`. So the runtime has a hidden module of the same name, which comes along
//! wherever the attribute is imported, and the path that the user wrote leads to both.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Ident;

use super::{derives, modules};
use crate::tree::Error;

pub const NAME: &str = "shader_item";

pub fn expand(arguments: TokenStream, item: TokenStream, site: proc_macro::Span) -> TokenStream {
    // An editor may give no text, and then wants all that `repair` can save.
    let text = site.source_text();
    let (krate, parsed) =
        (text.as_deref().and_then(path).unwrap_or_else(|| name(NAME)), text.map(|_| quote!(@)));
    let error = arguments
        .into_iter()
        .next()
        .map(|first| Error::new(first.span(), "`#[shader_item]` takes no arguments"));
    let expanded = match modules::keyword(&item).as_deref() {
        // In place: the helper attributes of a derive above, such as `#[default]`, do not reach into another macro.
        Some("struct" | "enum") => {
            let derives = derives::above(site);
            crate::expansion(quote!(#krate; #derives #item))
        }
        _ => quote!(#krate::shader! { #parsed #item }),
    };
    quote!(#error #expanded)
}

/// The path in `#[a::b(..)]`, or in the `a::b` of a `cfg_attr`.
fn path(text: &str) -> Option<TokenStream> {
    let path = text.trim_start_matches(['#', '[']).split([']', '(']).next()?.trim();
    let (root, path) = path.strip_prefix("::").map_or((None, path), |path| (Some(quote!(::)), path));
    let segment = |text: &str| match text.trim() {
        keyword @ ("$crate" | "crate" | "self" | "super") => Some(name(keyword)),
        text => syn::parse_str::<Ident>(text).ok().map(ToTokens::into_token_stream),
    };
    let segments = path.split("::").map(segment).collect::<Option<Vec<_>>>()?;
    Some(quote!(#root #(#segments)::*))
}

fn name(text: &str) -> TokenStream {
    Ident::new(text, Span::call_site()).into_token_stream()
}
