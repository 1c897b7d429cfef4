//! Methods, operators and traits.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericArgument, Generics, Ident, ImplItem, ImplItemFn, ItemImpl, ItemTrait, Path, PathArguments};
use syn::{TraitItem, Type, Visibility, parse_quote};

use super::function::define;
use super::structure::proxy_name;
use crate::body::{is_builtin_type, type_path};
use crate::input::{Runtime, error};
use crate::signature::{Function, Role, make_static};

const OPERATORS: [&str; 9] = ["Add", "Sub", "Mul", "Div", "Rem", "Neg", "BitAnd", "BitOr", "BitXor"];
const NOT_A_STRUCT: &str = "only a struct declared in `shader!` can have methods; write a function";
const SELF_IN_TRAIT: &str =
    "a trait in a shader has no methods: write `value: Self`, and call it as `T::name(value)`";

pub fn expand(runtime: &Runtime, mut item: ItemImpl) -> TokenStream {
    if let Some(name) =
        item.trait_.as_ref().and_then(|(path, _)| path.segments.last()).map(|last| &last.ident)
        && name == "Default"
    {
        // The item stays, so that its uses cause no further errors.
        let error =
            error(name.span(), "`Default` is plain Rust: derive it, or implement it outside `shader!`");
        return quote!(#error #item);
    }
    make_static(&mut item.generics);
    let owner =
        type_path(&item.self_ty).and_then(|path| path.segments.last()).map(|last| last.ident.to_string());
    if item.trait_.is_none() && owner.as_deref().is_none_or(is_builtin_type) {
        return error(item.self_ty.span(), NOT_A_STRUCT);
    }
    let mut errors = TokenStream::new();
    let operator = as_operator(runtime, &mut item, &mut errors);
    let (mut items, mut forwarders) = (TokenStream::new(), TokenStream::new());
    for member in std::mem::take(&mut item.items) {
        let ImplItem::Fn(method) = member else {
            items.extend(member.into_token_stream());
            continue;
        };
        match (method.sig.receiver(), &item.trait_) {
            (Some(_), None) => forwarders.extend(forwarder(runtime, &item.self_ty, method.clone())),
            (Some(receiver), Some(_)) if operator.is_none() => {
                errors.extend(error(receiver.self_token.span, SELF_IN_TRAIT))
            }
            _ => {}
        }
        let mut function = Function::new(method.sig, owner.as_deref().unwrap_or("value"), &mut errors);
        if let (Some((_, left)), Some(first)) = (&operator, function.params.first_mut()) {
            first.ty = left.clone();
        }
        let outer = type_params(&item.generics);
        items.extend(define(runtime, method.attrs, &method.vis, &function, Some(method.block), &outer));
    }

    let ItemImpl { attrs, generics, self_ty, .. } = &item;
    let (implemented, bounds) = (item.trait_.iter().map(|(path, _)| path), &generics.where_clause);
    let proxy = (!forwarders.is_empty()).then(|| proxy_impl(&item, forwarders));
    let import = operator.map(|(import, _)| import);
    quote!(#errors #import #(#attrs)* impl #generics #(#implemented for)* #self_ty #bounds { #items } #proxy)
}

/// Turns `impl Add<B> for A` into the runtime's `impl Add<A, Output> for B`. Gives a use of the trait that
/// the user named, and `A`.
fn as_operator(
    runtime: &Runtime,
    item: &mut ItemImpl,
    errors: &mut TokenStream,
) -> Option<(TokenStream, Type)> {
    let mut named = item.trait_.as_ref()?.0.clone();
    let last = named.segments.last_mut()?;
    let (name, arguments) = (last.ident.clone(), std::mem::take(&mut last.arguments));
    if name.to_string().strip_suffix("Assign").is_some_and(|plain| OPERATORS.contains(&plain)) {
        errors.extend(error(
            name.span(),
            "in a shader `a += b` is `a = a + b`: implement the plain operator only",
        ));
        (item.trait_, item.items) = (None, Vec::new());
    }
    if !OPERATORS.iter().any(|operator| name == operator) {
        return None;
    }
    let left = (*item.self_ty).clone();
    let output = item
        .items
        .iter()
        .find_map(|member| if let ImplItem::Type(output) = member { Some(output.ty.clone()) } else { None });
    let mut replace = ReplaceSelf { ty: &left, output: None };
    let output = output.map(|output| replace.applied(output));
    if let PathArguments::AngleBracketed(arguments) = arguments
        && let Some(GenericArgument::Type(right)) = arguments.args.into_iter().next()
    {
        *item.self_ty = replace.applied(right);
    }
    replace.output = output;
    item.items.iter_mut().for_each(|member| replace.visit_impl_item_mut(member));
    item.items.retain(|member| !matches!(member, ImplItem::Type(_)));
    let arguments = (name != "Neg").then_some(&left).into_iter();
    let Some(output) = replace.output else {
        errors.extend(error(name.span(), "give the result's type as `type Output = ..;`"));
        (item.trait_, item.items) = (None, Vec::new());
        return None;
    };
    item.trait_.as_mut()?.0 = parse_quote!(#runtime::operators::#name<#(#arguments,)* #output>);
    Some((quote!(const _: () = { #[allow(unused_imports)] use #named as _; };), left))
}

/// The method as the struct's proxy has it.
fn forwarder(runtime: &Runtime, owner: &Type, mut method: ImplItemFn) -> TokenStream {
    let receiver = method.sig.inputs.first().cloned();
    ReplaceSelf { ty: owner, output: None }.visit_signature_mut(&mut method.sig);
    method.sig.inputs.iter_mut().zip(receiver).for_each(|(first, receiver)| *first = receiver);
    let function = Function::new(method.sig, "", &mut TokenStream::new());
    let (ident, visibility) = (&function.ident, method.vis);
    let (this, bound) = match function.params[0].role {
        Role::InOut => (quote!(#runtime::lend(self.0)), Some(quote!(__Access: #runtime::IsMutable))),
        _ => (quote!(self.0), None),
    };
    let declaration = function.declaration(runtime, Some(quote!(self)), bound);
    let generics = function.generics.params.iter().filter_map(|param| match param {
        syn::GenericParam::Type(param) => Some(&param.ident),
        syn::GenericParam::Const(param) => Some(&param.ident),
        syn::GenericParam::Lifetime(_) => None,
    });
    let arguments = function.params[1..].iter().map(|param| &param.ident);
    let is_kept = |attribute: &&syn::Attribute| {
        ["doc", "deprecated", "must_use"].iter().any(|name| attribute.path().is_ident(name))
    };
    let (attributes, allowances) = (method.attrs.iter().filter(is_kept), super::allowances());
    quote! {
        #(#attributes)*
        #allowances
        #[allow(deprecated, non_snake_case)]
        #[track_caller]
        #visibility #declaration {
            #runtime::returned(<#owner>::#ident::<#(#generics),*>(&#this, #(#arguments),*))
        }
    }
}

fn proxy_impl(item: &ItemImpl, forwarders: TokenStream) -> TokenStream {
    let Some(owner) = type_path(&item.self_ty) else { return TokenStream::new() };
    let mut path = owner.clone();
    let Some(last) = path.segments.last_mut() else { return TokenStream::new() };
    last.ident = proxy_name(&last.ident);
    let arguments = match std::mem::take(&mut last.arguments) {
        PathArguments::AngleBracketed(arguments) => Some(arguments.args),
        _ => None,
    };
    let mut generics = item.generics.clone();
    generics.params.push(parse_quote!(__Access));
    let bounds = &generics.where_clause;
    quote_spanned!(owner.span()=> #[doc(hidden)] impl #generics #path<__Access, #arguments> #bounds { #forwarders })
}

/// A trait's functions are overloads for generic shader functions to choose from.
pub fn expand_trait(runtime: &Runtime, mut item: ItemTrait) -> TokenStream {
    make_static(&mut item.generics);
    let (mut errors, mut outer) = (TokenStream::new(), type_params(&item.generics));
    outer.push(Ident::new("Self", item.ident.span()));
    for member in &mut item.items {
        let TraitItem::Fn(declared) = member.clone() else { continue };
        errors.extend(declared.sig.receiver().map(|receiver| error(receiver.self_token.span, SELF_IN_TRAIT)));
        let (function, attributes) = (Function::new(declared.sig, "value", &mut errors), declared.attrs);
        *member = TraitItem::Verbatim(match declared.default {
            Some(block) => {
                define(runtime, attributes, &Visibility::Inherited, &function, Some(block), &outer)
            }
            None => {
                let declaration = function.declaration(runtime, None, None);
                quote!(#(#attributes)* #declaration;)
            }
        });
    }
    item.colon_token.get_or_insert_default();
    item.supertraits.extend::<[syn::TypeParamBound; 2]>([parse_quote!(Sized), parse_quote!('static)]);
    quote!(#errors #item)
}

fn type_params(generics: &Generics) -> Vec<Ident> {
    generics.type_params().map(|param| param.ident.clone()).collect()
}

/// Spells out `Self` and `Self::Output`, for code that moves to another type's `impl`.
struct ReplaceSelf<'a> {
    ty: &'a Type,
    output: Option<Type>,
}

impl ReplaceSelf<'_> {
    fn applied(&mut self, mut ty: Type) -> Type {
        self.visit_type_mut(&mut ty);
        ty
    }
}

impl VisitMut for ReplaceSelf<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let Type::Path(named) = ty else { return visit_mut::visit_type_mut(self, ty) };
        match (
            named.path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>(),
            &self.output,
        ) {
            (path, _) if path == ["Self"] => *ty = self.ty.clone(),
            (path, Some(output)) if path == ["Self", "Output"] => *ty = output.clone(),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_path_mut(&mut self, path: &mut Path) {
        visit_mut::visit_path_mut(self, path);
        if let (Type::Path(owner), Some(first)) = (self.ty, path.segments.first())
            && first.ident == "Self"
        {
            let mut spelled = owner.path.clone();
            for segment in &mut spelled.segments {
                if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                    arguments.colon2_token.get_or_insert_default();
                }
            }
            spelled.segments.extend(path.segments.iter().skip(1).cloned());
            *path = spelled;
        }
    }
}
