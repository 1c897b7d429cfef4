//! Functions, wherever they are declared.

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::{Attribute, Block, Expr, Ident, Signature, Visibility};

use super::allowances;
use crate::body::{self, Definition};
use crate::input::{Runtime, error};
use crate::signature::Function;

pub fn free(
    runtime: &Runtime,
    attributes: Vec<Attribute>,
    visibility: Visibility,
    signature: Signature,
    block: Option<Block>,
) -> TokenStream {
    let mut errors = TokenStream::new();
    if let Some(receiver) = signature.receiver() {
        return error(receiver.self_token.span, "`self` belongs in an `impl`");
    }
    if let Some(ty) = body::constructed(&signature.ident.to_string()) {
        let message = format!("in a shader a call of this name always builds a `{ty}`; rename the function");
        errors.extend(error(signature.ident.span(), message));
    }
    let function = Function::new(signature, "", &mut errors);
    let defined = define(runtime, attributes, &visibility, &function, block, &[]);
    quote!(#errors #defined)
}

/// The Rust function that records `block`, or imports the WGSL that an attribute names.
pub fn define(
    runtime: &Runtime,
    mut attributes: Vec<Attribute>,
    visibility: &Visibility,
    function: &Function,
    block: Option<Block>,
    outer_generics: &[Ident],
) -> TokenStream {
    let wgsl = attributes.extract_if(.., |attribute| attribute.path().is_ident("wgsl")).last();
    let is_inline = attributes.iter().any(|attribute| {
        attribute.path().is_ident("inline") && attribute.parse_args().is_ok_and(|how: Ident| how == "always")
    });
    let definition = match (block, wgsl) {
        (Some(block), None) => Ok(Definition::Rust { block, is_inline }),
        (None, Some(wgsl)) => wgsl.parse_args::<Expr>().map(Definition::Wgsl).map_err(|_| {
            error(wgsl.path().span(), "name the WGSL text, as in `#[wgsl(include_str!(\"noise.wgsl\"))]`")
        }),
        (Some(block), Some(_)) => {
            Err(error(block.brace_token.span.open(), "a `#[wgsl]` function has `;` for a body"))
        }
        (None, None) => {
            Err(error(function.ident.span(), "give this function a body, or `#[wgsl(SOURCE)]` to import one"))
        }
    };
    let body = match definition {
        Ok(definition) => body::function(runtime, function, definition, outer_generics),
        Err(error) => {
            let params = function.params.iter().map(|param| &param.ident);
            quote!(let _ = (#(#params,)*); #error)
        }
    };
    let (declaration, allowances) = (function.declaration(runtime, None, None), allowances());
    let body = quote::quote_spanned!(function.ident.span()=> { #body });
    quote!(#allowances #(#attributes)* #visibility #declaration #body)
}
