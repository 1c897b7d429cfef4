//! Enums: the user's own, made a shader value.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Member, Type, Variant};

use super::Runtime;
use super::structure::{Declared, as_value, declare};
use crate::tree::{Enum, is_marker, is_wide, member_name};

pub fn emit(runtime: &Runtime, declared: &Enum) -> TokenStream {
    let item = &declared.item;
    let (ident, name) = (&item.ident, item.ident.unraw().to_string());
    let (mut descriptions, mut writes, mut reads) = (Vec::new(), Vec::new(), Vec::new());
    for (position, variant) in item.variants.iter().enumerate() {
        let (own, full_name) = (&variant.ident, format!("{name}::{}", variant.ident.unraw()));
        let payloads = fields(variant).map(|(member, ty)| {
            let (name, member) = (member_name(&member), wgsl_name(variant, &member));
            let held = if is_marker(ty) {
                quote!(())
            } else if is_wide(ty) {
                quote!(<#ty as __tsl::Narrow>::InShader)
            } else {
                quote!(#ty)
            };
            let value = quote_spanned!(ty.span()=> <#held as __tsl::Value>);
            quote!(__tsl::Payload { name: #name, member: #member, ty: #value::TYPE, enums: #value::ENUMS })
        });
        descriptions.push(
            quote!(__tsl::EnumVariant { name: #full_name, tag: tags[#position], fields: &const { [#(#payloads),*] } }),
        );
        let markers = fields(variant).filter(|(_, ty)| is_marker(ty)).map(|(member, _)| member);
        let (members, values): (Vec<_>, Vec<_>) = fields(variant)
            .filter(|(_, ty)| !is_marker(ty))
            .map(|(member, ty)| (member, as_value(ty)))
            .unzip();
        let names = Vec::from_iter((0..members.len()).map(|index| format_ident!("__field{index}")));
        writes.push(quote!(Self::#own { #(#members: #names,)* .. } => { #(#values::write(#names, words);)* #position }));
        let pattern = if position + 1 == item.variants.len() { quote!(_) } else { quote!(#position) };
        reads.push(quote! {
            #pattern => Self::#own { #(#members: #values::read(words),)* #(#markers: ::core::marker::PhantomData,)* }
        });
    }
    let types =
        Vec::from_iter(item.variants.iter().flat_map(fields).map(|(_, ty)| ty).filter(|ty| !is_marker(ty)));
    let (room, discriminants) = (types.len() + 1, discriminants(declared));
    let tags = quote_spanned!(ident.span()=> __tsl::tags([#(#discriminants),*]));
    let (ty, enums) = (quote!(<Self as __tsl::Value>::TYPE), quote!(<Self as __tsl::Value>::ENUMS));
    let value = quote! {
        const TYPE: __tsl::graph::Type =
            __tsl::enum_type(&const { __tsl::enum_struct(#name, &const { __tsl::lay_out::<#room>(#enums) }) });
        const ENUMS: __tsl::Enums = __tsl::Enums::Whole(&const { let tags = #tags; [#(#descriptions),*] });

        #[allow(unused_variables)]
        fn write(&self, words: &mut __tsl::graph::Words) {
            __tsl::write_enum(#ty, #enums, words, &|words| match self { #(#writes)* });
        }

        #[allow(unused_variables, clippy::init_numbered_fields, clippy::match_single_binding)]
        fn read(words: &mut &[u32]) -> Self {
            let (position, fields) = __tsl::read_enum(#ty, #enums, words);
            let words = &mut &fields[..];
            match position { #(#reads,)* }
        }
    };
    let casts = declared.can_be_cast.then(|| as_number(runtime, declared));
    let (visibility, generics, attributes) = (&item.vis, &item.generics, &item.attrs);
    let declared = Declared { ident, visibility, generics, attributes, types, value, members: quote!() };
    let declared = declare(runtime, declared);
    quote!(#item #declared #casts)
}

/// `as`, and `<` and its kin, for an enum that is just its tag.
fn as_number(runtime: &Runtime, declared: &Enum) -> TokenStream {
    let (ident, (generics, arguments, bounds)) =
        (&declared.item.ident, declared.item.generics.split_for_impl());
    let casts = [quote!(u32), quote!(i32)].map(|ty| quote! {
        #[diagnostic::do_not_recommend]
        impl #generics __tsl::Cast<#ty> for #ident #arguments #bounds {
            const SCALAR: ::core::option::Option<__tsl::graph::Scalar> = <#ty as __tsl::Value>::TYPE.scalar();
        }
    });
    let order = declared.derives_order.then(|| {
        let (names, discriminants) = (["lt", "le", "gt", "ge"].map(|name| format_ident!("{name}")), discriminants(declared));
        let ops = ["Lt", "Le", "Gt", "Ge"].map(|op| format_ident!("{op}"));
        let discriminants = quote!(&[#(#discriminants),*]);
        quote! {
            #[automatically_derived]
            #[diagnostic::do_not_recommend]
            impl #generics __tsl::operators::Ordered<Self, bool> for #ident #arguments #bounds {#(
                fn #names(left: __tsl::Node<Self>, right: __tsl::Node<Self>) -> __tsl::Node<bool> {
                    __tsl::compare_tags(__tsl::graph::Op::#ops, [left, right].map(__tsl::handle), #discriminants)
                }
            )*}
        }
    });
    quote!(const _: () = { use #runtime as __tsl; #(#casts)* #order };)
}

fn fields(variant: &Variant) -> impl Iterator<Item = (Member, &Type)> {
    variant.fields.members().zip(variant.fields.iter().map(|field| &field.ty))
}

/// A field of a tuple variant is called after the variant.
fn wgsl_name(variant: &Variant, member: &Member) -> String {
    let own = variant.ident.unraw().to_string().to_lowercase();
    match member {
        Member::Named(_) => member_name(member),
        Member::Unnamed(_) if variant.fields.len() == 1 => own,
        Member::Unnamed(index) => format!("{own}_{}", index.index),
    }
}

/// Each as an `i128`. Rust has no way to ask for that of a variant with fields.
fn discriminants(Enum { item, discriminant, .. }: &Enum) -> Vec<TokenStream> {
    let (mut latest, mut since) = (quote!(0), 0_i128);
    Vec::from_iter(item.variants.iter().map(|variant| {
        if let Some((_, value)) = &variant.discriminant {
            (latest, since) = (quote!(::core::convert::identity::<#discriminant>(#value) as i128), 0);
        }
        let offset = since;
        since += 1;
        if offset == 0 { latest.clone() } else { quote!(#latest + #offset) }
    }))
}
