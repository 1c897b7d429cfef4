//! Structs that group resources, which shaders capture and pass but do not store.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::Runtime;
use super::structure::with_proxy;
use crate::tree::{Field, Struct, member_name};

pub fn emit(runtime: &Runtime, Struct { item, fields, .. }: &Struct) -> TokenStream {
    let (ident, mut generics) = (&item.ident, item.generics.clone());
    if !generics.params.is_empty() {
        let bounds = fields
            .iter()
            .map(|Field { ty, .. }| -> syn::WherePredicate { syn::parse_quote!(#ty: __tsl::Grouped) });
        generics.make_where_clause().predicates.extend(bounds);
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let parts = fields.iter().map(|Field { member, ty, .. }| {
        let (name, grouped) = (member_name(member), quote_spanned!(ty.span()=> <#ty as __tsl::Grouped>));
        quote!((#name, #grouped::part(&self.#member, #name, at)))
    });
    let header = |name| quote!(#[automatically_derived] #[diagnostic::do_not_recommend] impl #parameters __tsl::#name for #ident #arguments #bounds);
    let [capture, grouped, passable, writable, needs_no_mut] = [
        quote!(Capture<__tsl::AsResource>),
        quote!(Grouped),
        quote!(Passable),
        quote!(Writable<__tsl::AsResource>),
        quote!(NeedsNoMut),
    ]
    .map(header);
    let impls = quote! {
        #capture {
            type Output = Self;

            fn capture(&self, _: &'static str, at: __tsl::graph::Location) -> __tsl::Node<Self> {
                __tsl::group(&[#(#parts),*], at)
            }
        }

        #grouped {
            type Output = Self;

            fn part(&self, _: &'static str, at: __tsl::graph::Location) -> __tsl::Handle {
                __tsl::Passable::as_resource(self, at)
            }
        }

        #passable {
            fn as_resource(&self, at: __tsl::graph::Location) -> __tsl::Handle {
                __tsl::handle(<Self as __tsl::Capture<__tsl::AsResource>>::capture(self, "", at))
            }
        }

        #writable {}
        #needs_no_mut {}
    };
    let members = quote!(
        type Kind = __tsl::GroupFields;
    );
    let declared = with_proxy(runtime, (ident, &item.vis), [&item.generics, &generics], members, impls);
    quote!(#item #declared)
}
