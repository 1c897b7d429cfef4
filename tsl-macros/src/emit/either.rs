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
use crate::tree::{Body, Caller, Form, Function, Param, Role, type_path};

/// `inside` is the first of its body, `recorded` is the path of the function that records, and `bound` is one more
/// for it to have.
pub fn emit(
    runtime: &Runtime,
    function: &Function,
    inside: TokenStream,
    recorded: TokenStream,
    bound: Option<TokenStream>,
) -> TokenStream {
    let Function { visibility, ident, params, result, type_params, caller, .. } = function;
    let attributes = function.attributes.iter().filter(|attribute| is_outside(attribute, function));
    let declarations = params.iter().map(|param| parameter(runtime, function, param));
    let outcome = match (caller, &function.wide_result) {
        (Caller::Receiver, Some(wide)) => quote!(#runtime::SizeResult<__Receiver, #wide>),
        (Caller::Receiver, None) => quote!(#runtime::MethodResult<__Receiver, #result>),
        (_, wide) => wide.as_ref().unwrap_or(result).to_token_stream(),
    };
    let bounds = bound.into_iter().chain(needed_bounds(runtime, function));
    let signature = signature(runtime, function, ident, declarations, outcome, Some(quote!(#(#bounds,)*)));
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
                updates.push(quote!(__tsl::TakesMutSlice::<#element>::update(#name, #lent.1);));
                quote!(&#lent.0)
            }
            Role::Value if *caller == Caller::Receiver && param.is_receiver() => {
                let reference = (!param.is_borrowed).then(|| quote!(&));
                quote!(&__tsl::StandsFor::pass_self(#reference self, &mut #call))
            }
            Role::InOut if *caller == Caller::Receiver && param.is_receiver() => {
                updates.push(quote!(__tsl::StandsFor::update_self(self, &mut #call);));
                quote!(&__tsl::StandsFor::lend_self(self, &mut #call))
            }
            Role::Value if *caller != Caller::Rust && !param.is_receiver() => {
                quote!(&__tsl::Takes::<#ty>::pass(&#name, &mut #call))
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
    let plain = quote_spanned!(span=> #result::shader_result(#value, &mut #call));
    let finish = match (caller, &function.wide_result) {
        (Caller::Receiver, Some(wide)) => {
            quote!(<__Caller as __tsl::CallerKind>::size::<#wide>(#value, &mut #call))
        }
        (Caller::Receiver, None) => quote!(<__Caller as __tsl::CallerKind>::result(#value, &mut #call)),
        (_, Some(wide)) => quote_spanned!(span=> <#wide as __tsl::Narrow>::widen(#plain)),
        (_, None) => plain,
    };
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
    !["inline", "track_caller"].iter().any(is) && (function.owner.is_none() || !is(&"expect"))
}

/// What a trait's function needs of its types, which the trait may leave to each `impl`.
fn needed_bounds(runtime: &Runtime, function: &Function) -> Vec<TokenStream> {
    let is_param =
        |token: &TokenTree| matches!(token, TokenTree::Ident(name) if function.type_params.contains(name));
    let is_open = |ty: &&Type| matches!(function.body, Body::None) && has(ty.to_token_stream(), &is_param);
    let passed = function.params.iter().filter(|param| matches!(param.role, Role::Value | Role::InOut));
    let passed = passed.filter(|param| is_open(&&param.ty)).map(|Param { ty, form, .. }| match form {
        Form::Slice(element) => quote!(#element: #runtime::Value),
        _ => quote!(#ty: #runtime::Passable),
    });
    passed.chain(Some(&function.result).filter(is_open).map(|ty| quote!(#ty: #runtime::Value))).collect()
}

fn has(tokens: TokenStream, is_it: &dyn Fn(&TokenTree) -> bool) -> bool {
    tokens.into_iter().any(|token| match &token {
        TokenTree::Group(group) => has(group.stream(), is_it),
        token => is_it(token),
    })
}

fn name(param: &Param) -> TokenStream {
    if param.is_receiver() { quote!(self) } else { param.ident.to_token_stream() }
}

fn parameter(runtime: &Runtime, function: &Function, param: &Param) -> TokenStream {
    let (Param { ident, ty, .. }, reference) = (param, param.is_borrowed.then(|| quote!(&)));
    match (param.role, function.caller) {
        (role, caller) if let Form::Slice(element) = &param.form => match (role, caller) {
            (Role::InOut, Caller::Either) => quote!(#ident: impl #runtime::TakesMutSlice<#element>),
            (Role::InOut, Caller::Rust) => quote!(#ident: &mut [#element]),
            (Role::InOut, Caller::Receiver) => quote!(#ident: #runtime::LentSlice<'_, __Receiver, #element>),
            (_, Caller::Either) => quote!(#ident: impl #runtime::TakesSlice<#element>),
            (_, Caller::Rust) => quote!(#ident: &[#element]),
            (_, Caller::Receiver) => quote!(#ident: #runtime::GivenSlice<'_, __Receiver, #element>),
        },
        (_, caller) if let Form::Wide(wide) = &param.form => match caller {
            Caller::Either => quote!(#ident: impl #runtime::TakesSize<#wide>),
            Caller::Rust => quote!(#ident: #reference #wide),
            Caller::Receiver => quote!(#ident: #runtime::GivenSize<'_, __Receiver, #wide, #reference #wide>),
        },
        (Role::Value, _) if param.is_receiver() => quote!(#reference self),
        (Role::InOut, _) if param.is_receiver() => quote!(&mut self),
        (Role::Value, Caller::Either) => quote!(#ident: impl #runtime::Takes<#ty>),
        (Role::InOut, Caller::Either) => quote!(#ident: impl #runtime::TakesMut<#ty>),
        (Role::Value, Caller::Receiver) if param.is_borrowed => {
            quote!(#ident: #runtime::Borrowed<'_, __Receiver, #ty>)
        }
        (Role::Value, Caller::Receiver) => quote!(#ident: #runtime::Given<'_, __Receiver, #ty>),
        (Role::InOut, Caller::Receiver) => quote!(#ident: #runtime::Lent<'_, __Receiver, #ty>),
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
    let borrows =
        |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if "&'".contains(punct.as_char()));
    let is_param = |path: &syn::Path| function.type_params.iter().any(|param| path.is_ident(param));
    function.of_trait.is_none()
        && !has(ty.to_token_stream(), &borrows)
        && !type_path(ty).is_some_and(is_param)
}
