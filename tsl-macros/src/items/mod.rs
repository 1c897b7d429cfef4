//! The item form: functions, structs, impls and traits.

mod function;
mod impls;
mod structure;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{ForeignItemFn, Item};

pub use structure::{is_phantom, member_name};

use crate::input::{Runtime, error};

pub fn expand(runtime: &Runtime, item: Item) -> TokenStream {
    // The item stays, so that its uses cause no further errors.
    let refuse = |span, message| [error(span, message), item.to_token_stream()].into_iter().collect();
    match item {
        Item::Fn(item) => function::free(runtime, item.attrs, item.vis, item.sig, Some(*item.block)),
        Item::Struct(item) => structure::expand(runtime, item),
        Item::Impl(item) => impls::expand(runtime, item),
        Item::Trait(item) => impls::expand_trait(runtime, item),
        Item::Const(_) | Item::Static(_) | Item::Type(_) | Item::Use(_) => item.into_token_stream(),
        Item::Macro(ref call)
            if call.mac.path.segments.last().is_some_and(|last| last.ident == "compile_error") =>
        {
            item.into_token_stream()
        }
        Item::Enum(ref item) => refuse(
            item.enum_token.span,
            "shaders have no enums: use `u32` constants, or declare it outside `shader!` and pass it as `#[host]`",
        ),
        Item::Union(ref item) => refuse(item.union_token.span, "shaders have no unions: use `bitcast`"),
        Item::Mod(ref item) => refuse(item.mod_token.span, "put `shader!` inside the module, not around it"),
        Item::Verbatim(ref tokens) if let Ok(item) = syn::parse2::<ForeignItemFn>(tokens.clone()) => {
            function::free(runtime, item.attrs, item.vis, item.sig, None)
        }
        item => error(
            item.span(),
            "`shader!` takes functions, structs, impls, traits and constants; move this outside",
        ),
    }
}

/// The expansion has the user's spans, so that lints would blame them for our style.
pub fn allowances() -> TokenStream {
    quote! {
        #[allow(clippy::style, clippy::complexity, clippy::perf, clippy::suspicious, clippy::correctness)]
        #[allow(clippy::pedantic, clippy::nursery, clippy::restriction)]
        #[allow(unused_braces, unused_parens, unused_labels, unused_qualifications, unused_results)]
    }
}
