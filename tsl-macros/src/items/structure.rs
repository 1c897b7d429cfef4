//! Structs: the user's own, made a shader value.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Field, Ident, ItemStruct, Member, Path, Token, Type, parse_quote};

use crate::input::{Runtime, error};
use crate::signature::shader_type;

/// The hidden struct that has a struct's methods as shaders call them.
pub fn proxy_name(name: &Ident) -> Ident {
    format_ident!("{name}InShader", span = name.span())
}

pub fn expand(runtime: &Runtime, mut item: ItemStruct) -> TokenStream {
    let mut errors = TokenStream::new();
    item.fields.iter_mut().for_each(|field| field.ty = shader_type(&field.ty, &mut errors));
    let interpolations: Vec<_> =
        item.fields.iter_mut().map(|field| interpolation(field, &mut errors)).collect();
    let missing = ["Clone", "Copy"]
        .into_iter()
        .filter(|name| !derives(&item.attrs, name))
        .map(|name| format_ident!("{name}"));
    let missing: Vec<_> = missing.collect();
    item.attrs.push(parse_quote!(#[derive(#(#missing),*)]));

    let fields = item.fields.members().zip(&item.fields).zip(interpolations);
    let (markers, stored): (Vec<_>, Vec<_>) = fields.partition(|((_, field), _)| is_marker(&field.ty));
    if stored.is_empty() {
        errors.extend(error(
            item.ident.span(),
            "a struct in a shader needs a field; declare markers outside `shader!`",
        ));
    }
    if let Some(param) = item.generics.lifetimes().next() {
        errors.extend(error(
            param.lifetime.span(),
            "a struct in a shader cannot borrow; hold the value itself",
        ));
    }
    if !errors.is_empty() && (stored.is_empty() || item.generics.lifetimes().count() > 0) {
        return quote!(#errors #item);
    }

    let (ident, visibility, proxy) = (&item.ident, &item.vis, proxy_name(&item.ident));
    let name = ident.unraw().to_string();
    let markers = markers.iter().map(|((member, _), _)| member);
    let members: Vec<_> = stored.iter().map(|((member, _), _)| member).collect();
    // All three uses of a field's type have its span, so that rustc reports a bad one once.
    let values: Vec<_> = stored
        .iter()
        .map(|((_, Field { ty, .. }), _)| quote_spanned!(ty.span()=> <#ty as __tsl::Value>))
        .collect();
    let descriptions = stored.iter().zip(&values).map(|(((member, _), interpolate), value)| {
        let name = member_name(member);
        quote!(__tsl::graph::Field { name: #name, ty: __tsl::stored(#value::TYPE), interpolate: #interpolate })
    });
    let is_transparent = is_transparent(&item.attrs);
    let ty = match is_transparent {
        true => quote!(#(#values::TYPE)*),
        false => quote! {
            __tsl::graph::Type::Struct(&const { __tsl::graph::Struct { name: #name, fields: &const { [#(#descriptions),*] } } })
        },
    };

    let mut generics = item.generics.clone();
    if !generics.params.is_empty() {
        let types = stored.iter().map(|((_, field), _)| &field.ty);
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
        #errors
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

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

pub fn is_phantom(path: &Path) -> bool {
    path.segments.last().is_some_and(|last| last.ident == "PhantomData")
}

fn is_marker(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if is_phantom(&ty.path))
}

fn listed(attributes: &[Attribute], list: &str) -> impl Iterator<Item = Path> {
    let lists = attributes.iter().filter(move |attribute| attribute.path().is_ident(list));
    lists
        .filter_map(|list| list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated).ok())
        .flatten()
}

fn derives(attributes: &[Attribute], name: &str) -> bool {
    listed(attributes, "derive").any(|path| path.segments.last().is_some_and(|last| last.ident == name))
}

fn is_transparent(attributes: &[Attribute]) -> bool {
    listed(attributes, "repr").any(|path| path.is_ident("transparent"))
}

/// Takes `#[interpolate(..)]` off a field, and gives its arguments as WGSL spells them.
fn interpolation(field: &mut Field, errors: &mut TokenStream) -> String {
    let attributes: Vec<_> =
        field.attrs.extract_if(.., |attribute| attribute.path().is_ident("interpolate")).collect();
    let Some(attribute) = attributes.last() else { return String::new() };
    let words = listed(std::slice::from_ref(attribute), "interpolate");
    let words: Vec<_> =
        words.map(|word| word.get_ident().map(Ident::to_string).unwrap_or_default()).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["flat" | "perspective" | "linear"]
        | ["flat", "first" | "either"]
        | ["perspective" | "linear", "center" | "centroid" | "sample"] => words.join(", "),
        _ => {
            let message = "expected `flat`, or `perspective` or `linear` with an optional `center`, `centroid` or `sample`";
            errors.extend(error(attribute.path().span(), message));
            String::new()
        }
    }
}
