//! Methods, operators and traits.

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericArgument, Generics, Ident, ImplItem, ImplItemFn, ItemImpl, ItemTrait, Path, PathArguments};
use syn::{TraitItem, Type, Visibility, parse_quote};

use super::Parser;
use super::types::make_static;
use crate::tree::{
    Caller, Error, Function, Impl, Item, OperatorImpl, is_builtin_type, is_capitalized, last_name, path_span,
    type_path,
};

const OPERATORS: [&str; 9] = ["Add", "Sub", "Mul", "Div", "Rem", "Neg", "BitAnd", "BitOr", "BitXor"];
const NOT_A_STRUCT: &str = "only a struct declared in `shader!` can have methods; write a function";
const SELF_IN_TRAIT: &str =
    "a trait in a shader has no methods: write `value: Self`, and call it as `T::name(value)`";

impl Parser {
    pub(super) fn implementation(&mut self, mut header: ItemImpl) -> Item {
        if let Some((path, _)) = header.trait_.as_ref().filter(|(path, _)| last_name(path) == "Default") {
            self.refuse(
                path_span(path),
                "`Default` is plain Rust: derive it, or implement it outside `shader!`",
            );
            return Item::Rust(header.into_token_stream());
        }
        make_static(&mut header.generics);
        let owner = type_path(&header.self_ty).map(last_name);
        if header.trait_.is_none() && owner.as_deref().is_none_or(is_builtin_type) {
            return Item::Rust(Error::new(header.self_ty.span(), NOT_A_STRUCT).0);
        }
        let (operator, mut members, mut methods) = (self.operator(&mut header), Vec::new(), Vec::new());
        for member in std::mem::take(&mut header.items) {
            let ImplItem::Fn(method) = member else {
                members.push(Item::Rust(member.into_token_stream()));
                continue;
            };
            match (method.sig.receiver(), &header.trait_) {
                (Some(_), None) => methods.push(spelled_out(&header.self_ty, &method)),
                (Some(receiver), Some(_)) if operator.is_none() => {
                    self.refuse(receiver.self_token.span, SELF_IN_TRAIT)
                }
                _ => {}
            }
            let mut function =
                self.signature(method.attrs, method.vis, method.sig, owner.as_deref().unwrap_or("value"));
            if let (Some(operator), Some(first)) = (&operator, function.params.first_mut()) {
                first.ty = operator.left.clone();
            }
            function.type_params.extend(type_params(&header.generics));
            let is_lower_case = owner.as_ref().is_some_and(|owner| owner.starts_with(char::is_lowercase));
            make_member(&mut function, header.trait_.as_ref().map(|(path, _)| path.clone()), is_lower_case);
            members.push(self.define(function, Some(&method.block)));
        }
        Item::Impl(Box::new(Impl { header, operator, members, methods }))
    }

    /// Makes `impl Add<B> for A` an `impl` for `B`.
    fn operator(&mut self, item: &mut ItemImpl) -> Option<OperatorImpl> {
        let output = item.items.iter().find_map(|member| match member {
            ImplItem::Type(output) => Some(output.ty.clone()),
            _ => None,
        });
        // With neither of these, it is a trait of the user's, whatever its name.
        let takes_self =
            |member: &ImplItem| matches!(member, ImplItem::Fn(method) if method.sig.receiver().is_some());
        let mut named =
            item.trait_.as_ref().filter(|_| output.is_some() || item.items.iter().any(takes_self))?.0.clone();
        let (name, arguments) =
            (last_name(&named), std::mem::take(&mut named.segments.last_mut()?.arguments));
        if !OPERATORS.contains(&name.strip_suffix("Assign").unwrap_or(&name)) {
            return None;
        }
        let Some(output) = output.filter(|_| !name.ends_with("Assign")) else {
            let message = match name.ends_with("Assign") {
                true => "in a shader `a += b` is `a = a + b`: implement the plain operator only",
                false => "give the result's type as `type Output = ..;`",
            };
            self.refuse(path_span(&named), message);
            (item.trait_, item.items) = (None, Vec::new());
            return None;
        };
        let left = (*item.self_ty).clone();
        let mut replace = ReplaceSelf { ty: &left, output: None };
        let output = replace.applied(output);
        if let PathArguments::AngleBracketed(arguments) = arguments
            && let Some(GenericArgument::Type(right)) = arguments.args.into_iter().next()
        {
            *item.self_ty = replace.applied(right);
        }
        replace.output = Some(&output);
        item.items.retain(|member| !matches!(member, ImplItem::Type(_)));
        item.items.iter_mut().for_each(|member| replace.visit_impl_item_mut(member));
        Some(OperatorImpl { named, left, output })
    }

    /// A trait's functions are overloads for generic shader functions to choose from.
    pub(super) fn overloads(&mut self, mut header: ItemTrait) -> Item {
        make_static(&mut header.generics);
        header.colon_token.get_or_insert_default();
        header.supertraits.extend::<[syn::TypeParamBound; 2]>([parse_quote!(Sized), parse_quote!('static)]);
        let members = std::mem::take(&mut header.items).into_iter().map(|member| {
            let TraitItem::Fn(declared) = member else { return Item::Rust(member.into_token_stream()) };
            if let Some(receiver) = declared.sig.receiver() {
                self.refuse(receiver.self_token.span, SELF_IN_TRAIT);
            }
            let mut function = self.signature(declared.attrs, Visibility::Inherited, declared.sig, "value");
            function
                .type_params
                .extend(type_params(&header.generics).chain([Ident::new("Self", header.ident.span())]));
            let (name, (_, arguments, _)) = (&header.ident, header.generics.split_for_impl());
            make_member(&mut function, Some(parse_quote!(#name #arguments)), false);
            match &declared.default {
                Some(block) => self.define(function, Some(block)),
                None => Item::Function(Box::new(function)),
            }
        });
        let members = members.collect();
        Item::Trait(Box::new(header), members)
    }
}

/// Shaders know a function of a type by the capital in `Type::function`. Other spellings they call as
/// they would a free function.
fn make_member(function: &mut Function, of_trait: Option<Path>, has_lower_case_owner: bool) {
    if !is_capitalized(&function.ident) && (of_trait.is_some() || !has_lower_case_owner) {
        function.caller = Caller::Rust;
    }
    (function.is_member, function.of_trait) = (true, of_trait);
}

/// The signature of `method`, for another type than `owner` to have.
fn spelled_out(owner: &Type, method: &ImplItemFn) -> Function {
    let mut signature = method.sig.clone();
    ReplaceSelf { ty: owner, output: None }.visit_signature_mut(&mut signature);
    signature.inputs[0] = method.sig.inputs[0].clone();
    Parser::default().signature(method.attrs.clone(), method.vis.clone(), signature, "")
}

pub fn type_params(generics: &Generics) -> impl Iterator<Item = Ident> {
    generics.type_params().map(|param| param.ident.clone())
}

/// Spells out `Self` and `Self::Output`, for code that moves to another type's `impl`.
struct ReplaceSelf<'a> {
    ty: &'a Type,
    output: Option<&'a Type>,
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
            self.output,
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
