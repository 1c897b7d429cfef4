//! Blocks and their statements.

use syn::{Pat, Stmt};

use super::expr::{anchor, bare};
use super::macros::host;
use super::types::value_type;
use super::{Parser, item, pattern};
use crate::tree::{Binder, Block, Error, Expr, Kind, Let, ShapeKind, Statement};

const NO_VALUE: &str =
    "give it a value here; `if` and `match` are values, as in `let x = if c { a } else { b };`";

impl Parser {
    pub(super) fn block(&mut self, block: &syn::Block) -> Expr {
        let (braces, mut statements, mut tail) = (block.brace_token.span, Vec::new(), None);
        let known = self.iterators.len();
        for (position, stmt) in block.stmts.iter().enumerate() {
            let (expr, semicolon) = match stmt {
                Stmt::Local(local) => {
                    let parsed = self.iterator(local).unwrap_or_else(|| {
                        let parsed = self.local(local);
                        self.hide_iterators(&local.pat);
                        parsed
                    });
                    statements.push(Statement::Let(Box::new(parsed)));
                    continue;
                }
                Stmt::Item(item) => {
                    statements.extend(item::parse(item.clone()).map(Statement::Item));
                    continue;
                }
                Stmt::Macro(call) => (
                    &syn::Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: call.mac.clone() }),
                    &call.semi_token,
                ),
                Stmt::Expr(expr, semicolon) => (expr, semicolon),
            };
            match semicolon.is_none() && position + 1 == block.stmts.len() {
                true => tail = Some(self.boxed(expr)),
                false => statements.push(Statement::Expr(self.statement(expr))),
            }
        }
        self.iterators.truncate(known);
        let span = tail.as_ref().map_or_else(|| braces.close(), |tail| tail.span);
        Expr::new(span, Kind::Block(Block { braces, statements, tail }))
    }

    fn statement(&mut self, expr: &syn::Expr) -> Expr {
        let kind = match (expr, host(expr)) {
            (_, Some(code)) => Kind::Host(code),
            (syn::Expr::Path(name), _) if name.path.is_ident("discard") => {
                Kind::Error(Error::new(anchor(expr), "`discard` is a function here: write `discard()`"))
            }
            _ => return self.expr(expr),
        };
        Expr::new(anchor(expr), kind)
    }

    fn local(&mut self, local: &syn::Local) -> Let {
        let (pattern, ty) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
            pattern => (pattern, None),
        };
        let span = local.let_token.span;
        let with = |binder, ty, value| Let { span, attributes: local.attrs.clone(), binder, ty, value };
        let refuse = |span, message| {
            let binder = Binder::Refused(pattern.clone(), Error::new(span, message));
            with(binder, None, Expr::new(span, Kind::Tuple(Vec::new())))
        };
        let init = match &local.init {
            None => return refuse(span, NO_VALUE),
            Some(syn::LocalInit { diverge: Some((token, _)), .. }) => {
                return refuse(token.span, "shaders have no `let else`; use `match`");
            }
            Some(init) => bare(&init.expr),
        };
        let parsed = pattern::irrefutable(pattern);
        let has_mut = parsed.shape.has(|kind| matches!(kind, ShapeKind::Binding { mutability: Some(_), .. }));
        let binder = match (init, pattern) {
            _ if !has_mut && let Some(code) = host(init) => {
                return with(
                    Binder::Rust(pattern.clone()),
                    ty.cloned(),
                    Expr::new(anchor(init), Kind::Host(code)),
                );
            }
            (syn::Expr::Closure(closure), Pat::Ident(binding)) => {
                let kind = self.inner_closure(closure, binding.ident.clone()).unwrap_or_else(Kind::Error);
                return with(Binder::Rust(pattern.clone()), None, Expr::new(anchor(init), kind));
            }
            (syn::Expr::Reference(reference), _) if reference.mutability.is_some() => {
                pattern::reference(pattern)
            }
            _ => Binder::Pattern(parsed),
        };
        with(binder, ty.map(|ty| self.ty(value_type(ty))), self.expr(init))
    }
}
