//! Traits.
//!
//! A trait provides each function under its own name, and an `impl` has only the one that records the body.
//! A trait with methods is implemented for nodes too; the runtime's `shader/callers.rs` says how.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Ident, ItemTrait, TraitItem, TypeParamBound, parse_quote};

use super::function::declaration;
use super::item::{self, generic_arguments, recording, signature};
use super::{Runtime, allowances, either};
use crate::tree::{Body, Function, Role, Trait, bounds_on, in_shader, is_named};

pub fn emit(runtime: &Runtime, declared: &Trait) -> TokenStream {
    let Trait { header, functions, others, has_methods } = declared;
    if *has_methods {
        return with_methods(runtime, declared);
    }
    let functions = functions.iter().map(|function| item::function(runtime, function));
    let items = vec![TraitItem::Verbatim(quote!(#(#others)* #(#functions)*))];
    ItemTrait { items, ..header.clone() }.into_token_stream()
}

/// What is written here has the user's `Self`, and `__Receiver` for that of Rust, until [`hidden`] swaps them.
fn with_methods(
    runtime: &Runtime,
    declared @ Trait { header, functions, others, .. }: &Trait,
) -> TokenStream {
    let ItemTrait { attrs, vis, ident, generics, supertraits, .. } = header;
    let (own, bounds) = (own_params(header), quote!(#runtime::Passable + #supertraits));
    let predicates = Vec::from_iter(generics.where_clause.iter().flat_map(|clause| &clause.predicates));
    let (arguments, params) = (arguments(header), generics.params.iter());
    let implemented = quote!(#ident<#(#arguments),*>);

    let (mut members, mut on_nodes) = (TokenStream::new(), TokenStream::new());
    for function in functions {
        let bound = quote!(Self: #implemented);
        let recorded = recorded_signature(runtime, function, bound.clone());
        let body = match function.body {
            Body::None => {
                on_nodes.extend(hidden(quote!(#recorded { ::core::unreachable!() })));
                quote!(;)
            }
            _ => provided(runtime, declared, function),
        };
        let named = either::emit(runtime, function, quote!(), item::recorded_path(function), Some(bound));
        let (attributes, allowances) = (item::recorded_attributes(function), allowances());
        members.extend(hidden(quote!(#named #allowances #(#attributes)* #[doc(hidden)] #recorded)));
        members.extend(body);
    }
    for other in others {
        let mut other = other.clone();
        match &mut other {
            TraitItem::Const(syn::TraitItemConst { ident, ty, .. }) => {
                *ty = syn::Type::Verbatim(hidden(ty.to_token_stream()));
                on_nodes.extend(quote!(const #ident: #ty = <__Self as #implemented>::#ident;));
            }
            TraitItem::Type(syn::TraitItemType { ident, bounds, .. }) => {
                *bounds =
                    bounds.iter().map(|bound| TypeParamBound::Verbatim(hidden(quote!(#bound)))).collect();
                on_nodes.extend(quote!(type #ident = <__Self as #implemented>::#ident;));
            }
            _ => {}
        }
        other.to_tokens(&mut members);
    }
    let (bounds, predicates) = (hidden(bounds), hidden(quote!(#(#predicates,)*)));
    let own = hidden(quote!(#(#own,)*));
    quote! {
        #(#attrs)*
        #vis trait #ident<#(#params,)* __Self = Self, __Caller: #runtime::CallerKind = #runtime::FromRust>:
            #runtime::StandsFor<Stood = __Self, Caller = __Caller, Stood: #bounds>
        where __Self: #bounds, #predicates
        { #members }

        #[doc(hidden)]
        #[allow(unused_variables, deprecated)]
        #[diagnostic::do_not_recommend]
        impl<#own __Self: #implemented> #ident<#(#arguments,)* __Self, #runtime::FromShader> for #runtime::Node<__Self>
        where #predicates
        { #on_nodes }
    }
}

/// That of the function which records the body. Its receiver tells rustc whose `Trait::method(x)` is meant.
fn recorded_signature(runtime: &Runtime, function: &Function, bound: TokenStream) -> TokenStream {
    let Function { ident, params, result, .. } = function;
    let declarations = params.iter().map(|param| match (param.is_receiver(), param.role, &param.ident) {
        (true, Role::InOut, name) => quote!(#name: #runtime::InOut<'_, __Receiver>),
        (true, _, name) => quote!(#name: #runtime::In<'_, __Receiver>),
        _ => declaration(runtime, param),
    });
    signature(
        runtime,
        function,
        &in_shader(ident),
        declarations,
        quote!(#runtime::Node<#result>),
        Some(bound),
    )
}

/// The block of a default method. Its code is in a trait of its own, where `Self` is what the user means by it.
fn provided(runtime: &Runtime, Trait { header, .. }: &Trait, function: &Function) -> TokenStream {
    let ItemTrait { ident, generics: syn::Generics { where_clause, .. }, supertraits, .. } = header;
    let (own, arguments) = (own_params(header), arguments(header));
    let name = Ident::new("__in_shader", function.ident.span());
    let (recorded, generics) = (recording(runtime, function, &name), generic_arguments(&function.generics));
    let passed = function.params.iter().map(|param| match (param.is_receiver(), param.role, &param.ident) {
        (true, Role::InOut, name) => quote!(&<Self as #runtime::StandsFor>::as_stood_mut(#name)),
        (true, _, name) => quote!(&<Self as #runtime::StandsFor>::as_stood(#name)),
        (.., name) => quote!(#name),
    });
    let predicates = where_clause.iter().flat_map(|clause| &clause.predicates);
    let for_any = hidden(
        quote!(impl<#(#own,)* Self: #ident<#(#arguments),*>> __Provided<#(#arguments),*> for Self where #(#predicates),* {}),
    );
    quote!({
        trait __Provided<#(#own),*>: #ident<#(#arguments),*> + #supertraits #where_clause { #recorded }
        #for_any
        <__Self as __Provided<#(#arguments),*>>::#name #generics(#(#passed),*)
    })
}

/// What a parameter `impl Into<B>` asks of a shader: the conversion that `shader!` declares with Rust's.
pub fn implied_bounds(runtime: &Runtime, Function { generics, params, .. }: &Function) -> TokenStream {
    let mut implied = TokenStream::new();
    for name in generics.type_params().map(|param| &param.ident) {
        let is_passed = params.iter().any(|param| param.role == Role::Value && is_named(&param.ty, name));
        for bound in bounds_on(name, generics).filter(|_| is_passed) {
            if let TypeParamBound::Trait(bound) = bound
                && let Some(syn::PathSegment { ident, arguments }) = bound.path.segments.last()
                && ident == "Into"
            {
                implied
                    .extend(quote!(#name: #runtime::Passable + #runtime::standard::IntoInShader #arguments,));
            }
        }
    }
    implied
}

/// Its generic parameters, without their defaults.
fn own_params(header: &ItemTrait) -> Vec<TokenStream> {
    let (params, ..) = header.generics.split_for_impl();
    let params: syn::Generics = parse_quote!(#params);
    params.params.iter().map(ToTokens::to_token_stream).collect()
}

fn arguments(header: &ItemTrait) -> Vec<TokenStream> {
    let argument = |param: &syn::GenericParam| match param {
        syn::GenericParam::Lifetime(param) => param.lifetime.to_token_stream(),
        syn::GenericParam::Type(param) => param.ident.to_token_stream(),
        syn::GenericParam::Const(param) => param.ident.to_token_stream(),
    };
    header.generics.params.iter().map(argument).collect()
}

/// `Self` as the hidden parameter that stands for it, and `__Receiver` as `Self`.
fn hidden(tokens: TokenStream) -> TokenStream {
    let swap = |token| match token {
        TokenTree::Ident(name) if name == "Self" => Ident::new("__Self", name.span()).into(),
        TokenTree::Ident(name) if name == "__Receiver" => Ident::new("Self", Span::call_site()).into(),
        TokenTree::Group(group) => {
            let mut swapped = Group::new(group.delimiter(), hidden(group.stream()));
            swapped.set_span(group.span());
            TokenTree::Group(swapped)
        }
        token => token,
    };
    tokens.into_iter().map(swap).collect()
}
