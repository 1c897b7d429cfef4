//! The function under the user's own name, which a shader or plain Rust calls.
//!
//! It passes its arguments on to the one that records the body. A free function has that inside it, and
//! tells its caller by the types of its arguments. That of a type has it beside it, where shaders find it by
//! [`in_shader`], and so has just the signature that the user wrote.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Ident, Type};

use super::function::{declaration, declared};
use super::item::{generic_arguments, signature};
use super::{Runtime, allowances};
use crate::tree::{Binder, Body, Caller, Form, Function, Param, Role, type_path};

/// `inside` is the first of its body, and `recorded` is the path of the function that records.
pub fn emit(
    runtime: &Runtime,
    function: &Function,
    inside: TokenStream,
    recorded: TokenStream,
) -> TokenStream {
    let Function { visibility, ident, params, result, type_params, .. } = function;
    let attributes = function.attributes.iter().filter(|attribute| is_outside(attribute, function));
    let declarations = params.iter().map(|param| parameter(runtime, function, param));
    let signature =
        signature(function, ident, declarations, function.wide_result.as_ref().unwrap_or(result), None);
    if let Body::None = function.body {
        return quote!(#(#attributes)* #signature;);
    }
    let [call, value] = ["__tsl_call", "__tsl_result"].map(|name| Ident::new(name, Span::mixed_site()));
    let (mut arguments, mut lendings, mut updates) = (Vec::new(), Vec::new(), Vec::new());
    for param @ Param { ty, .. } in params {
        let (name, span) = (name(param), ty.span());
        arguments.push(match param.role {
            Role::Value if let Form::Wide(wide) = &param.form => {
                quote!(&__tsl::TakesSize::<#wide>::pass(&#name, &mut #call))
            }
            Role::Value if let Form::Slice(element) = &param.form => {
                quote!(&__tsl::TakesSlice::<#element>::pass(&#name, &mut #call))
            }
            Role::InOut if let Form::Slice(element) = &param.form => {
                let lent = quote::format_ident!("__tsl_lent{}", lendings.len(), span = Span::mixed_site());
                lendings
                    .push(quote!(let #lent = __tsl::TakesMutSlice::<#element>::lend(&#name, &mut #call);));
                updates.push(quote!(__tsl::TakesMutSlice::update(#name, #lent.1);));
                quote!(&#lent.0)
            }
            Role::Value if function.caller == Caller::Either && !is_receiver(param) => {
                quote!(&__tsl::Takes::pass(&#name, &mut #call))
            }
            Role::Value => {
                let ty = declared(type_params, ty, "EitherParameter", span);
                quote_spanned!(span=> &#ty::shader_pass(&#name, &mut #call))
            }
            Role::InOut => {
                updates.push(quote!(__tsl::TakesMut::<#ty>::update(#name, &mut #call);));
                quote!(&__tsl::TakesMut::<#ty>::lend(&#name, &mut #call))
            }
            Role::Host if is_for_rust(function, ty) => quote!(&__tsl::TakesHost::value(#name, &mut #call)),
            Role::Host => quote!(#name),
            Role::Function => quote!(#call.function(#name)),
        });
    }
    let (span, generics) = (ident.span(), generic_arguments(&function.generics));
    let begin = match params.is_empty() {
        true => quote!(without_arguments(#recorded #generics as *const (), ::core::line!())),
        false => quote!(new(#recorded #generics as *const ())),
    };
    let result = declared(type_params, result, "EitherResult", span);
    let mut finish = quote_spanned!(span=> #result::shader_result(#value, &mut #call));
    if let Some(wide) = &function.wide_result {
        finish = quote_spanned!(span=> <#wide as __tsl::Narrow>::widen(#finish));
    }
    let body = quote! {
        #[allow(unused_imports)]
        use #runtime::{self as __tsl, EitherParameter as _, EitherResult as _};
        #inside
        let mut #call = __tsl::EitherCall::#begin;
        #(#lendings)*
        let #value = #recorded #generics(#(#arguments),*);
        let #value = #finish;
        #(#updates)*
        #value
    };
    let (body, allowances) = (quote_spanned!(span=> { #body }), allowances());
    let beside = inside.is_empty().then(|| quote!(#[allow(dead_code, deprecated, non_snake_case)]));
    quote!(#allowances #beside #(#attributes)* #[inline] #[track_caller] #visibility #signature #body)
}

/// Whether `attribute` belongs on the function that has the name.
fn is_outside(attribute: &Attribute, function: &Function) -> bool {
    let is = |name: &&str| attribute.path().is_ident(name);
    !["inline", "track_caller"].iter().any(is) && (!function.is_member || !is(&"expect"))
}

fn is_receiver(param: &Param) -> bool {
    matches!(param.binder, Binder::Receiver(..))
}

fn name(param: &Param) -> TokenStream {
    if is_receiver(param) { quote!(self) } else { param.ident.to_token_stream() }
}

fn parameter(runtime: &Runtime, function: &Function, param: &Param) -> TokenStream {
    let (Param { ident, ty, .. }, reference) = (param, param.is_borrowed.then(|| quote!(&)));
    match (param.role, function.caller) {
        (role, caller) if let Form::Slice(element) = &param.form => match (role, caller) {
            (Role::InOut, Caller::Either) => quote!(#ident: impl #runtime::TakesMutSlice<#element>),
            (Role::InOut, Caller::Rust) => quote!(#ident: &mut [#element]),
            (_, Caller::Either) => quote!(#ident: impl #runtime::TakesSlice<#element>),
            (_, Caller::Rust) => quote!(#ident: &[#element]),
        },
        (_, Caller::Either) if let Form::Wide(wide) = &param.form => {
            quote!(#ident: impl #runtime::TakesSize<#wide>)
        }
        (_, Caller::Rust) if let Form::Wide(wide) = &param.form => quote!(#ident: #reference #wide),
        (Role::Value, _) if is_receiver(param) => quote!(#reference self),
        (Role::InOut, _) if is_receiver(param) => quote!(&mut self),
        (Role::Value, Caller::Either) => quote!(#ident: impl #runtime::Takes<#ty>),
        (Role::InOut, Caller::Either) => quote!(#ident: impl #runtime::TakesMut<#ty>),
        (Role::Value, _) => quote!(#ident: #reference #ty),
        (Role::InOut, _) => quote!(#ident: &mut #ty),
        (Role::Host, _) if is_for_rust(function, ty) => quote!(#ident: impl #runtime::TakesHost<#ty>),
        (Role::Host | Role::Function, _) => declaration(runtime, param),
    }
}

/// Whether Rust can give a `#[host]` parameter of this type. rustc allows no unnamed lifetime in an
/// `impl Trait`, and could not infer a type parameter from one that takes anything. A trait and its impls
/// have to agree however they spell the type.
fn is_for_rust(function: &Function, ty: &Type) -> bool {
    fn borrows(tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(group) => borrows(group.stream()),
            TokenTree::Punct(punct) => "&'".contains(punct.as_char()),
            _ => false,
        })
    }
    let is_param = |path: &syn::Path| function.type_params.iter().any(|param| path.is_ident(param));
    function.of_trait.is_none() && !borrows(ty.to_token_stream()) && !type_path(ty).is_some_and(is_param)
}
