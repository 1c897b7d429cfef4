//! The parameters and result of a function or closure, as the shader sees them and as Rust does.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, FnArg, GenericArgument, GenericParam, Generics, Ident, Pat, PathArguments, ReceiverKind,
};
use syn::{ReturnType, Signature, Type, TypeParamBound, WherePredicate, parse_quote};

use crate::input::{Runtime, error};

pub struct Param {
    /// Its name in the Rust signature.
    pub ident: Ident,
    /// Its name in WGSL.
    pub name: String,
    /// None for `self`.
    pub pattern: Option<Pat>,
    pub role: Role,
    pub ty: Type,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Value,
    /// `mut self`.
    OwnCopy,
    /// `&mut T`.
    InOut,
    Host,
    Function,
}

impl Param {
    pub fn new(
        position: usize,
        pattern: Pat,
        ty: &Type,
        mut attributes: Vec<Attribute>,
        generics: &Generics,
        errors: &mut TokenStream,
    ) -> Self {
        let is_host = attributes.extract_if(.., |attribute| attribute.path().is_ident("host")).count() > 0;
        let ty = &if is_host { ty.clone() } else { shader_type(ty, errors) };
        let (role, ty) = match (ungrouped(ty), function_type(ty, generics)) {
            _ if is_host => (Role::Host, ty.clone()),
            (_, Some(function)) => (Role::Function, function),
            (Type::Reference(reference), _) if reference.mutability.is_some() => {
                (Role::InOut, (*reference.elem).clone())
            }
            _ => (Role::Value, value_type(ty).clone()),
        };
        let (ident, name) = match &pattern {
            Pat::Ident(binding) => (binding.ident.clone(), binding.ident.unraw().to_string()),
            _ => (format_ident!("argument{position}", span = Span::mixed_site()), "argument".to_owned()),
        };
        Self { ident, name, pattern: Some(pattern), role, ty, attributes }
    }

    /// `self`, which WGSL knows by the name of its type.
    fn receiver(receiver: &syn::Receiver, owner: &str, errors: &mut TokenStream) -> Self {
        let role = match receiver.kind {
            ReceiverKind::Reference(_, _, Some(_)) => Role::InOut,
            ReceiverKind::Value if receiver.mutability.is_some() => Role::OwnCopy,
            ReceiverKind::Value | ReceiverKind::Reference(..) => Role::Value,
            _ => {
                errors.extend(error(receiver.self_token.span, "write `self`, `&self` or `&mut self`"));
                Role::Value
            }
        };
        let (ident, name) = (Ident::new("this", Span::mixed_site()), owner.to_lowercase());
        Self { ident, name, pattern: None, role, ty: parse_quote!(Self), attributes: Vec::new() }
    }

    /// How the Rust function declares it.
    pub fn declaration(&self, runtime: &Runtime) -> TokenStream {
        let Self { ident, ty, .. } = self;
        match self.role {
            Role::Value | Role::OwnCopy => quote!(#ident: #runtime::In<'_, #ty>),
            Role::InOut => quote!(#ident: #runtime::InOut<'_, #ty>),
            Role::Host => quote!(#ident: #runtime::Host<'_, #ty>),
            Role::Function => quote!(#ident: #runtime::InFn<'_, #ty>),
        }
    }

    /// Whether the body may write through it although it is not `mut`.
    pub fn is_buffer(&self) -> bool {
        matches!(&self.ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "Buffer"))
    }
}

/// A `fn`'s signature in shader terms.
pub struct Function {
    pub ident: Ident,
    pub generics: Generics,
    pub params: Vec<Param>,
    pub result: Type,
}

impl Function {
    /// `owner` names the type of `self`.
    pub fn new(signature: Signature, owner: &str, errors: &mut TokenStream) -> Self {
        let qualifiers = [
            (
                signature.constness.as_ref().map(Spanned::span),
                "`const`: it is recorded when the program runs",
            ),
            (signature.asyncness.as_ref().map(Spanned::span), "`async`"),
            (
                signature.abi.as_ref().map(Spanned::span),
                "`extern`; to call WGSL, write `#[wgsl(SOURCE)] fn name(..);`",
            ),
            (signature.variadic.as_ref().map(Spanned::span), "variadic"),
            (
                (!matches!(signature.safety, syn::Safety::Default)).then(|| signature.safety.span()),
                "`unsafe`",
            ),
        ];
        for (span, what) in qualifiers {
            errors.extend(span.map(|span| error(span, format!("a shader function cannot be {what}"))));
        }
        let mut generics = signature.generics;
        let param = |(position, input)| match input {
            FnArg::Receiver(receiver) => Param::receiver(&receiver, owner, errors),
            FnArg::Typed(typed) => {
                Param::new(position, *typed.pat, &typed.ty, typed.attrs, &generics, errors)
            }
        };
        let params = signature.inputs.into_iter().enumerate().map(param).collect();
        remove_function_params(&mut generics);
        make_static(&mut generics);
        let result = result_type(&signature.output, errors).unwrap_or_else(|| parse_quote!(()));
        Self { ident: signature.ident, generics, params, result }
    }

    /// The Rust signature, with `first` in place of the first parameter if it is given.
    pub fn declaration(
        &self,
        runtime: &Runtime,
        first: Option<TokenStream>,
        also: Option<TokenStream>,
    ) -> TokenStream {
        let Self { ident, generics, result, .. } = self;
        let rest = self.params.iter().skip(first.iter().len()).map(|param| param.declaration(runtime));
        let params = first.clone().into_iter().chain(rest);
        let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let keyword = quote_spanned!(ident.span()=> fn);
        quote!(#keyword #ident #generics(#(#params),*) -> #runtime::Node<#result> where #(#predicates,)* #also)
    }
}

/// The declared result, if there is one.
pub fn result_type(output: &ReturnType, errors: &mut TokenStream) -> Option<Type> {
    let ReturnType::Type(_, ty) = output else { return None };
    if let Type::Reference(reference) = ungrouped(ty)
        && reference.mutability.is_some()
    {
        errors.extend(error(
            reference.and_token.span,
            "a shader function cannot return `&mut`; return the value",
        ));
    }
    Some(shader_type(value_type(ty), errors))
}

/// `ty`, with an error for each part that shaders plainly lack. The nearest type that they have takes
/// its place, so that its uses cause no further errors.
pub fn shader_type(ty: &Type, errors: &mut TokenStream) -> Type {
    let mut ty = ty.clone();
    Nearest(errors).visit_type_mut(&mut ty);
    ty
}

struct Nearest<'a>(&'a mut TokenStream);

impl VisitMut for Nearest<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        match ty {
            Type::Slice(syn::TypeSlice { bracket_token, elem, .. }) => {
                let message = "shaders have no slices: write `[T; N]` or `Buffer<T>`";
                self.0.extend(error(bracket_token.span.join(), message));
                *ty = parse_quote!([#elem; 1]);
            }
            Type::Path(named) if let Some(name) = named.path.get_ident() => {
                let nearest = match name.to_string().as_str() {
                    "usize" | "u8" | "u16" | "u64" | "u128" => "u32",
                    "isize" | "i8" | "i16" | "i64" | "i128" => "i32",
                    "f64" => "f32",
                    _ => return,
                };
                self.0.extend(error(name.span(), format!("shaders have no `{name}`: write `{nearest}`")));
                named.path = Ident::new(nearest, name.span()).into();
            }
            _ => {}
        }
    }

    // A marker such as `PhantomData<u8>` and the length of an array are Rust's.
    fn visit_generic_argument_mut(&mut self, _: &mut GenericArgument) {}
    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}
}

/// Shaders have no shared references: `&T` is a `T`.
pub fn value_type(ty: &Type) -> &Type {
    match ungrouped(ty) {
        Type::Reference(reference) => value_type(&reference.elem),
        ty => ty,
    }
}

fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        Type::Paren(paren) => ungrouped(&paren.elem),
        ty => ty,
    }
}

/// A function is told from its other instantiations by a `TypeId`, which needs `'static`.
pub fn make_static(generics: &mut Generics) {
    generics.type_params_mut().for_each(|param| param.bounds.push(parse_quote!('static)));
}

/// The `fn(..) -> ..` type behind any way to say that a parameter is a function.
fn function_type(ty: &Type, generics: &Generics) -> Option<Type> {
    match value_type(ty) {
        Type::FnPtr(pointer) => {
            Some(pointer_type(pointer.inputs.iter().map(|input| &input.ty), &pointer.output))
        }
        Type::ImplTrait(ty) => bounded_function(&ty.bounds),
        Type::TraitObject(ty) => bounded_function(&ty.bounds),
        Type::Path(ty) => match ty.path.segments.last()? {
            syn::PathSegment { ident, arguments: PathArguments::AngleBracketed(arguments) }
                if ident == "Shader" =>
            {
                let GenericArgument::Type(signature) = arguments.args.first()? else { return None };
                Some(signature.clone())
            }
            _ => generic_function(ty.path.get_ident()?, generics),
        },
        _ => None,
    }
}

fn generic_function(name: &Ident, generics: &Generics) -> Option<Type> {
    let inline = generics.type_params().filter(|param| param.ident == *name).flat_map(|param| &param.bounds);
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    bounded_function(inline.chain(predicates.filter_map(|predicate| bounds_of(name, predicate)).flatten()))
}

fn bounds_of<'a>(
    name: &Ident,
    predicate: &'a WherePredicate,
) -> Option<impl Iterator<Item = &'a TypeParamBound> + use<'a>> {
    let WherePredicate::Type(predicate) = predicate else { return None };
    matches!(&predicate.bounded_ty, Type::Path(ty) if ty.path.is_ident(name)).then(|| predicate.bounds.iter())
}

fn bounded_function<'a>(bounds: impl IntoIterator<Item = &'a TypeParamBound>) -> Option<Type> {
    bounds.into_iter().find_map(|bound| {
        let TypeParamBound::Trait(bound) = bound else { return None };
        let PathArguments::Parenthesized(arguments) = &bound.path.segments.last()?.arguments else {
            return None;
        };
        Some(pointer_type(arguments.inputs.iter().map(|input| &input.ty), &arguments.output))
    })
}

fn pointer_type<'a>(inputs: impl Iterator<Item = &'a Type>, output: &ReturnType) -> Type {
    let inputs = inputs.map(|input| match ungrouped(input) {
        Type::Reference(reference) if reference.mutability.is_some() => error(
            reference.and_token.span,
            "a function that is passed cannot take `&mut`; have it return the new value",
        ),
        _ => value_type(input).to_token_stream(),
    });
    Type::Verbatim(quote!(fn(#(#inputs),*) #output))
}

/// Drops each `F: Fn(..)`, whose parameters have a type of ours instead.
fn remove_function_params(generics: &mut Generics) {
    let names = generics.type_params().map(|param| param.ident.clone());
    let functions: Vec<_> = names.filter(|name| generic_function(name, generics).is_some()).collect();
    let is_kept = |param: &GenericParam| !matches!(param, GenericParam::Type(param) if functions.contains(&param.ident));
    generics.params = std::mem::take(&mut generics.params).into_iter().filter(is_kept).collect();
    if let Some(clause) = &mut generics.where_clause {
        let is_kept =
            |predicate: &WherePredicate| functions.iter().all(|name| bounds_of(name, predicate).is_none());
        clause.predicates = std::mem::take(&mut clause.predicates).into_iter().filter(is_kept).collect();
    }
}
