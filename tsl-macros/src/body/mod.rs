//! The bodies of functions and closures.
//!
//! Each expression becomes Rust that records it and gives its `Node`. All tokens get the span of
//! the user's token that caused them, which is how type errors and `#[track_caller]` find it.

mod access;
mod call;
mod control;
mod expr;
mod loops;
mod macros;
mod masks;
mod matching;
mod pattern;
mod scope;
mod statement;

use std::collections::HashMap;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Block, Expr, ExprClosure, Generics, Ident, Lifetime, Pat, Stmt, Type, parse_quote};

use crate::input::{Runtime, error};
use crate::signature::{Function, Param, Role, result_type};
pub use call::{constructed, is_builtin_type};
use control::Arm;
pub use control::else_ifs;
pub use expr::{NESTED_OPERATORS, anchor, operator_chain, type_path};
use masks::Masks;
use scope::{Kind, Scope};

pub enum Definition {
    Rust { block: Block, is_inline: bool },
    Wgsl(Expr),
}

struct Body<'a> {
    runtime: &'a Runtime,
    scope: Scope,
    masks: Masks,
    /// The method calls around this point.
    methods: Vec<Ident>,
    /// The loops and labelled blocks around this point, outermost first.
    targets: Vec<loops::Target>,
    /// How many arms that the GPU chooses between are open.
    arms: usize,
    /// Whether control cannot get here, as rustc will judge it in the expansion.
    diverged: bool,
    /// The open constructs with an arm that ends in `discard()`, and where that is.
    discards: HashMap<Ident, Span>,
    /// Whether anything gives the result a type.
    returns: bool,
    runs_host_code: bool,
    type_params: Vec<Ident>,
    temporaries: usize,
    /// Errors that stand for no expression.
    errors: TokenStream,
}

/// The closure form, as an expression of type `Shader`.
pub fn shader(runtime: &Runtime, closure: ExprClosure) -> TokenStream {
    let mut body = Body::new(runtime, Vec::new());
    let (span, call) = (closure.inputs_begin.span, call_ident());
    let (params, result) = match closure_signature(&closure, &mut body.errors) {
        Ok(signature) => signature,
        Err(error) => return error,
    };
    if let Some(param) = params.iter().find(|param| param.role != Role::Value) {
        let message =
            "the parameters of a `Shader` are plain values; capture anything else, or declare a `fn`";
        return error(param.ident.span(), message);
    }
    if let Some(param) = params.get(MAX_SHADER_PARAMS) {
        return error(param.ident.span(), "a `Shader` takes at most twelve parameters; put some in a struct");
    }
    let (mut bindings, mut nodes) = (TokenStream::new(), Vec::new());
    for param @ Param { ty, name, .. } in &params {
        let node = body.temporary(ty.span());
        bindings.extend(quote_spanned!(ty.span()=> let #node = <#ty>::shader_parameter(#name);));
        bindings.extend(body.bind_param(param, quote!(#node)));
        nodes.push(node);
    }
    let recorded = body.returning(*closure.body, true);
    let result = if body.returns || !matches!(result, Type::Infer(_)) { result } else { parse_quote!(()) };
    let result = body.declared(&result, "DeclaredResult", span);
    let root = quote_spanned!(span=> #result::shader_root());
    let recorded = body.with_items(quote! {
        let #call = #root;
        #bindings
        #recorded
        __tsl::Parameters::into_shader((#(#nodes,)*), #call)
    });
    quote!({ #recorded })
}

const MAX_SHADER_PARAMS: usize = 12;

/// The statements of the Rust function that stands for `function`.
pub fn function(
    runtime: &Runtime,
    function: &Function,
    definition: Definition,
    outer_generics: &[Ident],
) -> TokenStream {
    let own_generics = function.generics.type_params().map(|param| &param.ident);
    let mut body = Body::new(runtime, outer_generics.iter().chain(own_generics).cloned().collect());
    let is_fixed = function.params.iter().all(|param| !matches!(param.role, Role::Host | Role::Function));
    let identity =
        if is_fixed { quote!(__tsl::identity(|| ())) } else { quote!(::core::option::Option::None) };
    let recorded = body.callee(&function.ident, identity, &function.params, &function.result, definition);
    body.with_items(recorded)
}

/// The parameters of a closure, and its result or `_`.
fn closure_signature(
    closure: &ExprClosure,
    errors: &mut TokenStream,
) -> Result<(Vec<Param>, Type), TokenStream> {
    if let Some(span) =
        closure.asyncness.map(|token| token.span).or(closure.constness.map(|token| token.span))
    {
        return Err(error(span, "a closure in a shader takes no qualifier"));
    }
    let param = |(position, input): (usize, &Pat)| match input {
        Pat::Type(typed) => Ok(Param::new(
            position,
            (*typed.pat).clone(),
            &typed.ty,
            typed.attrs.clone(),
            &Generics::default(),
            errors,
        )),
        _ => Err(error(
            input.span(),
            format!("give this parameter a type, as in `{}: Vec2`", input.to_token_stream()),
        )),
    };
    let params = closure.inputs.iter().enumerate().map(param).collect::<Result<_, _>>()?;
    Ok((params, result_type(&closure.output, errors).unwrap_or_else(|| parse_quote!(_))))
}

fn call_ident() -> Ident {
    Ident::new("__tsl_call", Span::mixed_site())
}

impl<'a> Body<'a> {
    fn new(runtime: &'a Runtime, type_params: Vec<Ident>) -> Self {
        Self {
            runtime,
            scope: Scope::default(),
            masks: Masks::default(),
            methods: Vec::new(),
            targets: Vec::new(),
            arms: 0,
            diverged: false,
            discards: HashMap::new(),
            returns: false,
            runs_host_code: false,
            type_params,
            temporaries: 0,
            errors: TokenStream::new(),
        }
    }

    /// `code`, with the items that it names. A path from `$crate` would not have the user's span.
    fn with_items(&self, code: TokenStream) -> TokenStream {
        let (runtime, masks) = (self.runtime, self.masks.declarations(self.runtime));
        let result = Ident::new("__tsl_result", Span::mixed_site());
        let (allowances, errors) = (crate::items::allowances(), &self.errors);
        quote! {
            #[allow(unused_imports)]
            use #runtime::{self as __tsl, fallbacks::*};
            #allowances
            let #result = { #code };
            #masks
            #errors
            #result
        }
    }

    /// The Rust block of the innermost arm, which every jump leaves once it is recorded.
    fn arm_label(&self) -> Lifetime {
        Lifetime::new(&format!("'arm{}", self.arms), Span::mixed_site())
    }

    fn temporary(&mut self, span: Span) -> Ident {
        self.temporaries += 1;
        Ident::new(&format!("__tsl{}", self.temporaries), span)
    }

    /// Records a function that other shader code calls, and gives its result.
    fn callee(
        &mut self,
        ident: &Ident,
        identity: TokenStream,
        params: &[Param],
        result: &Type,
        definition: Definition,
    ) -> TokenStream {
        let (call, span, name) = (call_ident(), ident.span(), ident.unraw().to_string());
        let (mut passed, mut bindings) = (Vec::new(), TokenStream::new());
        for param @ Param { ident, name, ty, .. } in params {
            let (position, span) = (passed.len(), ty.span());
            let ty = self.declared(ty, "DeclaredParameter", span);
            let source = match param.role {
                Role::Host => quote!(#ident.value()),
                Role::Function => quote!(#ident.callable()),
                Role::InOut => {
                    passed.push(quote!((#name, #ident.target())));
                    quote_spanned!(span=> #ty::shader_mut_argument(&#call, #position, #ident))
                }
                Role::Value | Role::OwnCopy => {
                    passed.push(quote!((#name, __tsl::handle(#ident.node()))));
                    quote_spanned!(span=> #ty::shader_argument(&#call, #position, #ident))
                }
            };
            bindings.extend(self.bind_param(param, source));
        }
        let (recorded, inline) = match definition {
            Definition::Wgsl(source) => (quote!(#call.finish_foreign(&#source)), false),
            Definition::Rust { block, is_inline } => {
                let returns_early =
                    !is_inline && !matches!(result, Type::Tuple(unit) if unit.elems.is_empty());
                let block = Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block });
                let recorded = self.returning(block, returns_early);
                (quote!(if #call.needs_body() { #bindings #recorded } #call.finish()), is_inline)
            }
        };
        let runs_host_code = self.runs_host_code;
        let callee = quote!(__tsl::Callee { name: #name, identity: #identity, runs_host_code: #runs_host_code, inline: #inline });
        let result = self.declared(result, "DeclaredResult", span);
        let enter = quote_spanned!(span=> #result::shader_call(#callee, &[#(#passed),*]));
        quote!(let #call = #enter; #recorded)
    }

    /// `ty` as the owner of the functions of the runtime's trait `name`. rustc looks for them, and has
    /// the right message if they are missing, only on a concrete type.
    fn declared(&self, ty: &Type, name: &str, span: Span) -> TokenStream {
        let is_param = |path: &syn::Path| self.type_params.iter().any(|param| path.is_ident(param));
        if matches!(ty, Type::Infer(_)) || type_path(ty).is_some_and(is_param) {
            let name = Ident::new(name, span);
            return quote_spanned!(span=> <#ty as __tsl::#name>);
        }
        quote_spanned!(span=> <#ty>)
    }

    fn bind_param(&mut self, param: &Param, source: TokenStream) -> TokenStream {
        let Param { ident, name, attributes, .. } = param;
        let Some(pattern) = &param.pattern else {
            let (kind, source) = match param.role {
                Role::InOut => (Kind::Reference, source),
                Role::OwnCopy => (Kind::Variable, quote!(__tsl::declare(#source, #name))),
                _ => (Kind::Value, source),
            };
            self.scope.declare_as("self", ident, kind);
            return quote!(#[allow(unused_mut, unused_variables)] let mut #ident = #source;);
        };
        match (param.role, pattern) {
            (Role::Host | Role::Function, _) => self.bind_host(pattern, None, source, attributes),
            (Role::InOut, _) => self.bind_reference(pattern, source, attributes),
            (_, Pat::Ident(binding)) if binding.mutability.is_none() && binding.subpat.is_none() => {
                self.scope.declare(ident, if param.is_buffer() { Kind::Buffer } else { Kind::Value });
                quote!(#(#attributes)* let #ident = #source;)
            }
            _ => self.bind(pattern, source, attributes),
        }
    }

    /// Records `body` and returns its value. With `returns_early`, each arm at its end returns its
    /// own, which spares the WGSL a variable.
    fn returning(&mut self, mut body: Expr, returns_early: bool) -> TokenStream {
        let mut ends = Vec::new();
        collect_ends(&mut body, &mut ends);
        if returns_early && !ends.iter().any(|end| end.discards()) {
            for end in ends {
                let return_token = syn::Token![return](anchor(end));
                let expr = Some(Box::new(std::mem::replace(end, Expr::PLACEHOLDER)));
                *end = Expr::Return(syn::ExprReturn { attrs: Vec::new(), return_token, expr });
            }
        }
        let call = call_ident();
        let (recorded, diverges) = self.arm(&body, &call, "return_");
        self.returns |= !diverges;
        recorded
    }

    /// A closure inside a body, as a Rust closure that records a function at each call.
    fn closure(&mut self, closure: &ExprClosure, name: &Ident) -> TokenStream {
        if let Some(token) = closure.capture {
            return error(token.span, "a closure in a shader borrows what it uses; remove `move`");
        }
        let (params, result) = match closure_signature(closure, &mut self.errors) {
            Ok(signature) => signature,
            Err(error) => return error,
        };
        let outside = (std::mem::take(&mut self.targets), self.diverged, self.scope.enter_closure());
        let body = &closure.body;
        let block = Block {
            brace_token: syn::token::Brace(expr::anchor(body)),
            stmts: vec![Stmt::Expr((**body).clone(), None)],
        };
        let definition = Definition::Rust { block, is_inline: false };
        let recorded = self.callee(name, quote!(::core::option::Option::None), &params, &result, definition);
        self.scope.leave_closure(outside.2);
        (self.targets, self.diverged) = (outside.0, outside.1);
        let params = params.iter().map(|param| param.declaration(self.runtime));
        quote_spanned!(closure.inputs_begin.span=> |#(#params),*| { #recorded })
    }
}

/// The expressions that give `expr` its value.
fn collect_ends<'e>(expr: &'e mut Expr, ends: &mut Vec<&'e mut Expr>) {
    let in_block = |block: &'e mut Block, ends: &mut _| {
        if let Some(Stmt::Expr(tail, None)) = block.stmts.last_mut() {
            collect_ends(tail, ends);
        }
    };
    match expr {
        Expr::Block(syn::ExprBlock { label: None, block, .. }) => in_block(block, ends),
        Expr::If(syn::ExprIf { then_branch, else_branch: Some((_, otherwise)), .. }) => {
            in_block(then_branch, ends);
            collect_ends(otherwise, ends);
        }
        Expr::Match(matched) => matched.arms.iter_mut().for_each(|arm| collect_ends(&mut arm.body, ends)),
        Expr::If(_) | Expr::While(_) | Expr::ForLoop(_) | Expr::Assign(_) | Expr::Return(_) => {}
        _ => ends.push(expr),
    }
}
