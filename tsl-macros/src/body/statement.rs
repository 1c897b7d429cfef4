//! Blocks and their statements.

use std::borrow::Cow;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Attribute, Block, Expr, Item, Local, Pat, Stmt, Type};

use super::expr::{anchor, bare};
use super::macros::host_code;
use super::{Body, Kind};
use crate::input::error;
use crate::signature::{shader_type, value_type};

impl Body<'_> {
    pub(super) fn block(&mut self, block: &Block) -> TokenStream {
        let mark = self.scope.mark();
        for stmt in &block.stmts {
            if let Stmt::Item(Item::Fn(item)) = stmt {
                self.scope.declare(&item.sig.ident, Kind::Host);
            }
        }
        let (statements, tail) = match &block.stmts[..] {
            [statements @ .., Stmt::Expr(tail, None)] => (statements, Some(Cow::Borrowed(tail))),
            [statements @ .., Stmt::Macro(tail)] if tail.semi_token.is_none() => (
                statements,
                Some(Cow::Owned(Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: tail.mac.clone() }))),
            ),
            statements => (statements, None),
        };
        let statements: TokenStream = statements.iter().map(|stmt| self.statement(stmt)).collect();
        let tail = match tail {
            Some(tail) => Some(self.flow(&tail)),
            None => (!self.diverged).then(|| quote_spanned!(block.brace_token.span.close()=> __tsl::unit())),
        };
        self.scope.restore(mark);
        quote_spanned!(block.brace_token.span.join()=> { #statements #tail })
    }

    fn statement(&mut self, stmt: &Stmt) -> TokenStream {
        let (expr, span) = match stmt {
            Stmt::Local(local) => return self.local(local),
            Stmt::Item(item) => return crate::items::expand(self.runtime, item.clone()),
            Stmt::Macro(stmt) => match host_code(&stmt.mac) {
                Some(code) => (self.host(code), stmt.mac.bang_token.span),
                None => (self.macro_call(&stmt.mac), stmt.mac.bang_token.span),
            },
            Stmt::Expr(Expr::Path(path), _) if path.path.is_ident("discard") => {
                let span = anchor(&Expr::Path(path.clone()));
                (error(span, "`discard` is a function here: write `discard()`"), span)
            }
            Stmt::Expr(expr, _) => (self.flow(expr), anchor(expr)),
        };
        quote_spanned!(span=> #expr;)
    }

    fn local(&mut self, local: &Local) -> TokenStream {
        let (pattern, ty) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
            pattern => (pattern, None),
        };
        let (span, attributes) = (local.let_token.span, &local.attrs[..]);
        let init = match &local.init {
            None => Err(error(
                span,
                "give it a value here; `if` and `match` are values, as in `let x = if c { a } else { b };`",
            )),
            Some(syn::LocalInit { diverge: Some((token, _)), .. }) => {
                Err(error(token.span, "shaders have no `let else`; use `match`"))
            }
            Some(init) => Ok(bare(&init.expr)),
        };
        match init {
            Err(error) => {
                let bound = self.bind_host(pattern, None, error, attributes);
                quote!(#[allow(unused_mut, unused_variables)] #bound)
            }
            Ok(Expr::Macro(call))
                if let Some(code) = host_code(&call.mac).filter(|_| !super::pattern::has_mut(pattern)) =>
            {
                let code = self.host(code);
                self.bind_host(pattern, ty, code, attributes)
            }
            Ok(Expr::Closure(closure)) if let Pat::Ident(binding) = pattern => {
                let closure = self.closure(closure, &binding.ident);
                self.bind_host(pattern, None, closure, attributes)
            }
            Ok(Expr::Reference(reference)) if reference.mutability.is_some() => {
                let place = self.place(&reference.expr);
                let place = self.expecting(ty, place, &reference.expr);
                self.bind_reference(pattern, quote_spanned!(span=> __tsl::lend(#place)), attributes)
            }
            Ok(init) => {
                let value = self.expr(init);
                let value = self.expecting(ty, value, init);
                self.bind(pattern, value, attributes)
            }
        }
    }

    /// Binds Rust values.
    pub(super) fn bind_host(
        &mut self,
        pattern: &Pat,
        ty: Option<&Type>,
        source: TokenStream,
        attributes: &[Attribute],
    ) -> TokenStream {
        self.declare_host(pattern);
        let ty = ty.iter();
        quote!(#(#attributes)* let #pattern #(: #ty)* = #source;)
    }

    /// Binds a `&mut`.
    pub(super) fn bind_reference(
        &mut self,
        pattern: &Pat,
        source: TokenStream,
        attributes: &[Attribute],
    ) -> TokenStream {
        match pattern {
            Pat::Wild(_) => quote!(let _ = #source;),
            Pat::Ident(syn::PatIdent { ident, by_ref: None, mutability: None, subpat: None, .. }) => {
                self.scope.declare(ident, Kind::Reference);
                quote!(#(#attributes)* #[allow(unused_mut)] let mut #ident = #source;)
            }
            _ => {
                let error = error(syn::spanned::Spanned::span(pattern), "bind a `&mut` to one plain name");
                let bound = self.bind_host(pattern, None, error, attributes);
                quote!(let _ = #source; #[allow(unused_mut, unused_variables)] #bound)
            }
        }
    }

    /// `node`, which `source` gave, checked against the type that the user declared, if any.
    fn expecting(&mut self, ty: Option<&Type>, node: TokenStream, source: &Expr) -> TokenStream {
        match ty.map(|ty| shader_type(value_type(ty), &mut self.errors)) {
            Some(ty) => quote_spanned!(anchor(source)=> __tsl::expect::<#ty>(#node)),
            None => node,
        }
    }
}
