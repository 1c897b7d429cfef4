//! Items: functions, methods, operators and traits.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericParam, Generics, Ident, ItemImpl, PathArguments, TraitItem, parse_quote};

use super::function::declaration;
use super::{Emitter, Runtime, allowances, either, structure};
use crate::tree::{Body, Function, Impl, Item, OperatorImpl, Role, in_shader, type_path};

pub fn all(runtime: &Runtime, items: &[Item]) -> TokenStream {
    items.iter().map(|item| emit(runtime, item)).collect()
}

pub fn emit(runtime: &Runtime, item: &Item) -> TokenStream {
    match item {
        Item::Function(defined) => function(runtime, defined),
        Item::Struct(declared) if declared.is_group => super::group::emit(runtime, declared),
        Item::Struct(declared) => structure::emit(runtime, declared),
        Item::Enum(declared) => super::enums::emit(runtime, declared),
        Item::Impl(methods) => implementation(runtime, methods),
        Item::Trait(header, members) => {
            let item = syn::ItemTrait {
                items: vec![TraitItem::Verbatim(all(runtime, members))],
                ..(**header).clone()
            };
            quote!(#item)
        }
        Item::Rust(tokens) => tokens.clone(),
    }
}

/// A `fn` is two in Rust: one that records its body, and one under its own name.
fn function(runtime: &Runtime, function: &Function) -> TokenStream {
    let Function { attributes, visibility, ident, .. } = function;
    // The runtime's methods need no second one.
    if attributes.iter().any(|attribute| attribute.path().is_ident("__only_in_shaders")) {
        let (recorded, allowances) = (recording(runtime, function, ident), allowances());
        return quote!(#allowances #[inline] #recorded);
    }
    let name = if function.is_member { in_shader(ident) } else { Ident::new("__in_shader", ident.span()) };
    let recorded = recording(runtime, function, &name);
    if !function.is_member {
        return either::emit(runtime, function, recorded, quote!(#name));
    }
    let attributes = attributes.iter().filter(|attribute| !attribute.path().is_ident("doc"));
    let of_trait = function.of_trait.iter();
    let path = quote!(<Self #(as #of_trait)*>::#name);
    let (named, allowances) = (either::emit(runtime, function, quote!(), path), allowances());
    quote!(#named #allowances #(#attributes)* #[doc(hidden)] #visibility #recorded)
}

/// The `fn` called `name` that records the body of `function`.
fn recording(runtime: &Runtime, function: &Function, name: &Ident) -> TokenStream {
    let Function { ident, params, result, .. } = function;
    let declarations = params.iter().map(|param| declaration(runtime, param));
    let signature = signature(function, name, declarations, quote!(#runtime::Node<#result>), None);
    let body = match &function.body {
        Body::None => return quote!(#signature;),
        Body::Error(error) => {
            let params = params.iter().map(|param| &param.ident);
            quote!(let _ = (#(#params,)*); #error)
        }
        Body::Code(_) | Body::Wgsl(_) => {
            Emitter::run(runtime, &function.type_params, |emitter| emitter.function(function))
        }
    };
    quote_spanned!(ident.span()=> #signature { #body })
}

pub fn signature(
    Function { ident, generics, .. }: &Function,
    name: &Ident,
    params: impl Iterator<Item = TokenStream>,
    result: impl ToTokens,
    bound: Option<TokenStream>,
) -> TokenStream {
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let keyword = quote_spanned!(ident.span()=> fn);
    quote!(#keyword #name #generics(#(#params),*) -> #result where #(#predicates,)* #bound)
}

/// `::<T, N>`, which passes `generics` on.
pub fn generic_arguments(generics: &Generics) -> TokenStream {
    let names = generics.params.iter().filter_map(|param| match param {
        GenericParam::Type(param) => Some(&param.ident),
        GenericParam::Const(param) => Some(&param.ident),
        GenericParam::Lifetime(_) => None,
    });
    quote!(::<#(#names),*>)
}

/// An operator's function is for shaders alone, under the name that the runtime's trait has for it.
fn operator_member(runtime: &Runtime, member: &Item) -> TokenStream {
    let Item::Function(function) = member else { return emit(runtime, member) };
    let (attributes, allowances) = (&function.attributes, allowances());
    let recorded = recording(runtime, function, &function.ident);
    quote!(#allowances #(#attributes)* #recorded)
}

fn implementation(runtime: &Runtime, Impl { header, operator, members, methods }: &Impl) -> TokenStream {
    let ItemImpl { attrs, generics, self_ty, .. } = header;
    let (import, implemented) = match (operator, &header.trait_) {
        (Some(OperatorImpl { named, left, output }), _) => {
            let name: Option<&Ident> = named.segments.last().map(|last| &last.ident);
            let left = name.filter(|&name| name != "Neg").map(|_| quote!(#left,));
            // The trait that the user named stays in use.
            let import = quote!(const _: () = { #[allow(unused_imports)] use #named as _; };);
            (Some(import), Some(quote!(#runtime::operators::#name<#left #output> for)))
        }
        (None, implemented) => (None, implemented.as_ref().map(|(path, _)| quote!(#path for))),
    };
    let members = match operator {
        Some(_) => members.iter().map(|member| operator_member(runtime, member)).collect(),
        None => all(runtime, members),
    };
    let (proxy, bounds) = (proxy_impl(runtime, header, methods), &generics.where_clause);
    quote!(#import #(#attrs)* impl #generics #implemented #self_ty #bounds { #members } #proxy)
}

/// Gives the struct's proxy these methods.
fn proxy_impl(runtime: &Runtime, header: &ItemImpl, methods: &[Function]) -> Option<TokenStream> {
    let owner = type_path(&header.self_ty).filter(|_| !methods.is_empty())?;
    let mut path = owner.clone();
    let last = path.segments.last_mut()?;
    last.ident = structure::proxy_name(&last.ident);
    let arguments = match std::mem::take(&mut last.arguments) {
        PathArguments::AngleBracketed(arguments) => Some(arguments.args),
        _ => None,
    };
    let mut generics = header.generics.clone();
    generics.params.push(parse_quote!(__Access));
    let (bounds, methods) =
        (&generics.where_clause, methods.iter().map(|method| forwarder(runtime, &header.self_ty, method)));
    Some(
        quote_spanned!(owner.span()=> #[doc(hidden)] impl #generics #path<__Access, #arguments> #bounds { #(#methods)* }),
    )
}

fn forwarder(runtime: &Runtime, owner: &syn::Type, method: &Function) -> TokenStream {
    let Function { attributes, visibility, ident, generics, params, result, .. } = method;
    let (this, bound) = match params[0].role {
        Role::InOut => (quote!(#runtime::lend(self.0)), Some(quote!(__Access: #runtime::IsMutable))),
        _ => (quote!(self.0), None),
    };
    let declared = params[1..].iter().map(|param| declaration(runtime, param));
    let declared = [quote!(self)].into_iter().chain(declared);
    let signature = signature(method, ident, declared, quote!(#runtime::Node<#result>), bound);
    let (name, generics) = (in_shader(ident), generic_arguments(generics));
    let arguments = params[1..].iter().map(|param| &param.ident);
    let is_kept = |attribute: &&syn::Attribute| {
        ["doc", "deprecated", "must_use"].iter().any(|name| attribute.path().is_ident(name))
    };
    let (attributes, allowances) = (attributes.iter().filter(is_kept), allowances());
    quote! {
        #(#attributes)*
        #allowances
        #[allow(deprecated, non_snake_case)]
        #[track_caller]
        #visibility #signature {
            #runtime::returned(<#owner>::#name #generics(&#this, #(#arguments),*))
        }
    }
}
