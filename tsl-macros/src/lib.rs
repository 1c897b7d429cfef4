//! `shader!` and `#[shader_item]`. Depend on `tsl-runtime`, which documents and exports them.
//!
//! This crate knows syntax only, and leaves every question about types to rustc. It `parse`s to a
//! `tree`, `check`s that, and `emit`s calls of the runtime's typed layer on the user's own spans.
//! A mistake stops nothing: its error takes its place in the tree, so an editor still knows the rest.

mod check;
mod emit;
mod forms;
#[cfg_attr(not(feature = "live"), path = "not_live.rs")]
mod live;
mod parse;
mod swizzle;
#[cfg(test)]
mod torture;
mod tree;

use proc_macro2::TokenStream;
use quote::quote;

/// What `tsl_runtime::shader!` forwards to, after the path of that crate and a `;`.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expansion(input.into()).into()
}

#[proc_macro_attribute]
pub fn shader_item(
    arguments: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    forms::attribute::expand(arguments.into(), item.into(), proc_macro::Span::call_site()).into()
}

/// What ends the names of the files that rustc makes of the calling crate.
#[cfg(feature = "live")]
#[doc(hidden)]
#[proc_macro]
pub fn extra_filename(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    proc_macro::TokenTree::from(proc_macro::Literal::string(live::extra_filename())).into()
}

fn expansion(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter().peekable();
    let krate: TokenStream = tokens.by_ref().take_while(|token| !parse::is_punct(token, ';')).collect();
    // The attribute's way to say that rustc has parsed the source.
    let parsed = tokens.next_if(|token| parse::is_punct(token, '@'));
    let (source, runtime) = (tokens.collect(), quote!(#krate::__private));
    let invoke = |source| quote!(#runtime::expand! { #krate; #parsed #source });
    let expand = || {
        let deferred =
            forms::modules::distribute(&source, &invoke).or_else(|| parse::cfg::select(&source, invoke));
        deferred.unwrap_or_else(|| {
            let mut tree = parse::parse(&source, parsed.is_some());
            check::check(&mut tree);
            emit::emit(&runtime, &tree, &source)
        })
    };
    parse::limits::with_room(&source, expand).unwrap_or_else(syn::Error::into_compile_error)
}
