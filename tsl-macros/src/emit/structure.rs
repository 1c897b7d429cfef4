//! Structs: the user's own, made a shader value.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Ident, Token, parse_quote};

use super::Runtime;
use crate::tree::{Field, Struct, member_name};

/// The hidden struct that has a struct's methods as shaders call them.
pub fn proxy_name(name: &Ident) -> Ident {
    format_ident!("{name}InShader", span = name.span())
}

pub fn emit(runtime: &Runtime, Struct { item, fields, markers, is_transparent }: &Struct) -> TokenStream {
    let (ident, visibility, proxy) = (&item.ident, &item.vis, proxy_name(&item.ident));
    let name = ident.unraw().to_string();
    let members: Vec<_> = fields.iter().map(|field| &field.member).collect();
    // All three uses of a field's type have its span, so that rustc reports a bad one once.
    let values: Vec<_> =
        fields.iter().map(|Field { ty, .. }| quote_spanned!(ty.span()=> <#ty as __tsl::Value>)).collect();
    let descriptions = fields.iter().zip(&values).map(|(Field { member, interpolation, .. }, value)| {
        let name = member_name(member);
        quote!(__tsl::graph::Field { name: #name, ty: __tsl::stored(#value::TYPE), interpolate: #interpolation })
    });
    let ty = match is_transparent {
        true => quote!(#(#values::TYPE)*),
        false => quote! {
            __tsl::graph::Type::Struct(&const { __tsl::graph::Struct { name: #name, fields: &const { [#(#descriptions),*] } } })
        },
    };

    let mut generics = item.generics.clone();
    if !generics.params.is_empty() {
        let types = fields.iter().map(|field| &field.ty);
        let bounds: Punctuated<syn::WherePredicate, Token![,]> =
            parse_quote!(Self: Copy + Send + Sync + 'static, #(#types: __tsl::Value),*);
        generics.make_where_clause().predicates.extend(bounds);
    }
    let (impl_generics, arguments, bounds) = generics.split_for_impl();
    let own_bounds = &item.generics.where_clause;
    let mut extended = item.generics.clone();
    extended.params.insert(0, parse_quote!(__Extra));
    let (extended, extended_arguments, _) = extended.split_for_impl();

    quote! {
        #item

        #[doc(hidden)]
        #[allow(dead_code, missing_copy_implementations, missing_debug_implementations, non_camel_case_types)]
        #visibility struct #proxy #extended(pub #runtime::Node<#ident #arguments>, ::core::marker::PhantomData<__Extra>) #own_bounds;

        const _: () = {
            use #runtime as __tsl;

            #[automatically_derived]
            #[diagnostic::do_not_recommend]
            impl #impl_generics __tsl::Value for #ident #arguments #bounds {
                const TYPE: __tsl::graph::Type = #ty;

                #[inline]
                fn write(&self, words: &mut __tsl::graph::Words) {
                    #(#values::write(&self.#members, words);)*
                }

                #[inline]
                #[allow(clippy::init_numbered_fields)]
                fn read(words: &mut &[u32]) -> Self {
                    Self { #(#members: #values::read(words),)* #(#markers: ::core::marker::PhantomData,)* }
                }
            }

            #[automatically_derived]
            #[diagnostic::do_not_recommend]
            impl #extended __tsl::Members<__Extra> for #ident #arguments #own_bounds {
                type View = Self;
                type Kind = __tsl::Fields;
                const IS_TRANSPARENT: bool = #is_transparent;
            }

            // After the struct's own methods come those of its node: traits, and the hints for mistakes.
            #[automatically_derived]
            impl #extended ::core::ops::Deref for #proxy #extended_arguments #own_bounds {
                type Target = __tsl::Node<#ident #arguments>;

                #[inline]
                fn deref(&self) -> &Self::Target {
                    &self.0
                }
            }

            #[automatically_derived]
            #[diagnostic::do_not_recommend]
            impl #impl_generics __tsl::Record for #ident #arguments #bounds {
                type Methods<__Extra> = #proxy #extended_arguments;

                #[inline]
                fn methods<__Extra>(node: __tsl::Node<Self>) -> Self::Methods<__Extra> {
                    #proxy(node, ::core::marker::PhantomData)
                }
            }
        };
    }
}
