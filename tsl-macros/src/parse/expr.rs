//! Expressions, places and calls.

use proc_macro2::Span;
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprUnary, Ident, Lit, UnOp};

use super::Parser;
use super::chain::builtin_as_closure;
use super::macros::{host, is_host};
use crate::tree::{self, Arguments, Assignee, Callee, Error, Jump, Kind, Literal, Place, Root, Step, Turns};
use crate::tree::{ends_in, path_span, type_path};

impl Parser {
    pub(super) fn expr(&mut self, expr: &Expr) -> tree::Expr {
        if let Expr::Block(syn::ExprBlock { label: None, block, .. }) = bare(expr) {
            return self.block(block);
        }
        let span = anchor(expr);
        tree::Expr::new(span, self.kind(bare(expr), span).unwrap_or_else(Kind::Error))
    }

    pub(super) fn boxed(&mut self, expr: &Expr) -> Box<tree::Expr> {
        Box::new(self.expr(expr))
    }

    pub(super) fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<tree::Expr> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn kind(&mut self, expr: &Expr, span: Span) -> Result<Kind, Error> {
        let refuse = |message| Err(Error::new(span, message));
        let jump = |label: &Option<_>| Jump { label: label.clone(), target: 0 };
        Ok(match expr {
            Expr::Lit(literal) => Kind::Literal(Literal { minus: None, token: literal.lit.clone() }),
            Expr::Const(block) => Kind::Constant(block.to_token_stream(), None),
            Expr::Macro(call) if !is_host(expr) => self.macro_call(&call.mac)?,
            Expr::Path(_) if self.is_iterator(expr) => return refuse(super::chain::UNUSED),
            Expr::Macro(_) | Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => Kind::Read(self.place(expr)),
            Expr::Unary(ExprUnary { op, expr: operand, .. }) => match (op, bare(operand)) {
                (UnOp::Deref(_), _) => Kind::Read(self.place(expr)),
                (UnOp::Not(_), _) => Kind::Not(self.boxed(operand)),
                (UnOp::Neg(minus), Expr::Lit(literal)) => {
                    Kind::Literal(Literal { minus: Some(*minus), token: literal.lit.clone() })
                }
                _ => Kind::Negate(self.boxed(operand)),
            },
            Expr::Reference(reference) if reference.mutability.is_some() => {
                Kind::Lend(self.place(&reference.expr))
            }
            Expr::Reference(reference) => Kind::Borrow(self.boxed(&reference.expr)),
            Expr::Closure(closure) => self.inner_closure(closure, Ident::new("closure", span))?,
            Expr::Binary(update) if assigns(update) => {
                Kind::Update(self.place(&update.left), update.op, self.boxed(&update.right))
            }
            Expr::Binary(last) => {
                let chain = operator_chain(last);
                let first = self.boxed(&chain[0].left);
                Kind::Operators(
                    first,
                    chain.iter().map(|binary| (binary.op, self.expr(&binary.right))).collect(),
                )
            }
            Expr::Assign(assign) => Kind::Assign(self.assignee(&assign.left), self.boxed(&assign.right)),
            Expr::Cast(cast) => self.cast(cast),
            Expr::Tuple(tuple) => Kind::Tuple(self.all(&tuple.elems)),
            Expr::Array(array) => Kind::Array(self.all(&array.elems)),
            Expr::Repeat(repeat) => Kind::Repeat(self.boxed(&repeat.expr), repeat.len.clone()),
            Expr::Struct(literal) => self.literal(literal),
            Expr::Call(call) => Kind::Call(callee(&call.func)?, self.arguments(call.paren_token, &call.args)),
            Expr::MethodCall(call) if self.is_of_iterator(call) => self.consumed(call)?,
            Expr::MethodCall(call) => {
                let mut list = Vec::from_iter(&call.args);
                let closure = list.last().and_then(|last| builtin_as_closure(&call.method, last));
                list.last_mut().into_iter().zip(&closure).for_each(|(last, closure)| *last = closure);
                let (receiver, arguments) =
                    (self.place(&call.receiver), self.arguments(call.paren_token, list));
                Kind::Method(receiver, call.method.clone(), call.turbofish.clone(), arguments)
            }
            Expr::If(branch) => self.branch(branch)?,
            Expr::Match(matched) => self.matched(matched),
            Expr::Block(block) => self.repeated(&block.label, Turns::Once, &block.block),
            Expr::Loop(repeat) => self.repeated(&repeat.label, Turns::Endless, &repeat.body),
            Expr::While(repeat) => self.while_loop(repeat)?,
            Expr::ForLoop(repeat) => self.for_loop(repeat)?,
            Expr::Break(leave) => {
                Kind::Break(jump(&leave.label), leave.expr.as_ref().map(|value| self.boxed(value)))
            }
            Expr::Continue(next) => Kind::Continue(jump(&next.label)),
            Expr::Return(leave) => Kind::Return(leave.expr.as_ref().map(|value| self.boxed(value))),
            Expr::Range(_) => return refuse(super::chain::UNUSED),
            Expr::Let(_) => return refuse("`let` can only be a condition, or be joined to others by `&&`"),
            Expr::Try(attempt) => Kind::Question(self.boxed(&attempt.expr)),
            Expr::Async(_) | Expr::Await(_) => {
                return refuse("shaders have no `async`; await inside `host!(..)`");
            }
            Expr::Unsafe(_) => return refuse("shaders have no `unsafe`; use it inside `host!(..)`"),
            // rustc knows better what is wrong with it.
            Expr::Verbatim(tokens) => return Err(Error(tokens.clone())),
            _ => return refuse("shaders do not have this kind of expression"),
        })
    }

    pub(super) fn inner_closure(&mut self, closure: &syn::ExprClosure, name: Ident) -> Result<Kind, Error> {
        self.closure(closure, name, false).map(Kind::Closure)
    }

    pub(super) fn place(&mut self, expr: &Expr) -> Place {
        let (root, path) = steps(expr);
        let (span, root_span, is_dereferenced) =
            (anchor(expr), anchor(root), matches!(path.last(), Some(Expr::Unary(_))));
        let root = match (root, host(root)) {
            (Expr::Path(path), _) => Root::Path(path.clone()),
            (_, Some(code)) => Root::Host(code),
            _ => Root::Temporary(self.boxed(root)),
        };
        let steps = path.into_iter().rev().filter_map(|step| match step {
            Expr::Field(field) => Some(Step::Field(field.member.clone())),
            Expr::Index(index)
                if let Expr::Range(syn::ExprRange { start, end, limits, .. }) = bare(&index.index) =>
            {
                let ends = [start, end].map(|end| end.as_ref().map(|end| self.boxed(end)));
                let bounds = Kind::Bounds(ends, matches!(limits, syn::RangeLimits::Closed(_)));
                Some(Step::Index(anchor(step), tree::Expr::new(anchor(&index.index), bounds)))
            }
            Expr::Index(index) => Some(Step::Index(anchor(step), self.expr(&index.index))),
            _ => None,
        });
        Place { span, root, root_span, is_dereferenced, steps: steps.collect() }
    }

    fn assignee(&mut self, left: &Expr) -> Assignee {
        match bare(left) {
            Expr::Infer(_) => Assignee::Ignored,
            Expr::Tuple(tuple) => Assignee::Tuple(
                anchor(left),
                tuple.elems.iter().map(|part| (anchor(part), self.assignee(part))).collect(),
            ),
            Expr::Array(_) | Expr::Struct(_) => {
                self.refuse(
                    anchor(left),
                    "in a shader, only a tuple can assign several places, as in `(a, b) = (b, a)`",
                );
                Assignee::Ignored
            }
            _ => Assignee::Place(self.place(left)),
        }
    }

    fn cast(&mut self, cast: &syn::ExprCast) -> Kind {
        let is = |name| type_path(&cast.ty).is_some_and(|path| path.is_ident(name));
        let ty = self.ty(&cast.ty);
        match bare(&cast.expr) {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(literal), .. })
                if literal.suffix().is_empty()
                    && ["u32", "usize", "i32", "u64", "i64"].into_iter().any(is) =>
            {
                Kind::Constant(literal.to_token_stream(), Some(ty))
            }
            value => Kind::Cast(self.boxed(value), ty),
        }
    }

    fn literal(&mut self, syn::ExprStruct { path, fields, rest, .. }: &syn::ExprStruct) -> Kind {
        let fields = fields.iter().map(|field| (field.member.clone(), self.expr(&field.expr))).collect();
        let mut base = rest.as_ref().map(|base| self.boxed(base));
        if let Some(tree::Expr { kind: Kind::Call(callee, arguments), span, .. }) = base.as_deref_mut()
            && arguments.list.is_empty()
            && matches!(callee, Callee::Path(function) if function.qself.is_none() && ends_in(&function.path, &["Default", "default"]))
        {
            *callee = Callee::Default(quote_spanned!(*span=> #path::default));
        }
        Kind::Struct(path.clone(), fields, base)
    }

    fn arguments<'e>(
        &mut self,
        parentheses: syn::token::Paren,
        list: impl IntoIterator<Item = &'e Expr>,
    ) -> Arguments {
        let list = list
            .into_iter()
            .map(|argument| (self.expr(argument), [first_token(argument), last_token(argument)]));
        Arguments { parentheses: parentheses.span.join(), list: list.collect() }
    }
}

fn callee(function: &Expr) -> Result<Callee, Error> {
    match (steps(function), host(function)) {
        (_, Some(code)) => Ok(Callee::Host(code)),
        ((Expr::Path(path), steps), _) if steps.is_empty() => Ok(Callee::Path(path.clone())),
        ((Expr::Path(root), steps), _) => {
            let is_indexed = steps.iter().any(|step| matches!(step, Expr::Index(_)));
            Ok(Callee::Part { code: function.to_token_stream(), root: root.clone(), is_indexed })
        }
        _ => Err(Error::new(anchor(function), "call a function by its name, or as `host!(..)(arguments)`")),
    }
}

/// The root of `*root.field[index]`, and each expression around it, outermost first.
pub fn steps(expr: &Expr) -> (&Expr, Vec<&Expr>) {
    let (mut root, mut steps) = (bare(expr), Vec::new());
    while let Expr::Field(syn::ExprField { base, .. })
    | Expr::Index(syn::ExprIndex { expr: base, .. })
    | Expr::Unary(ExprUnary { op: UnOp::Deref(_), expr: base, .. }) = root
    {
        steps.push(std::mem::replace(&mut root, bare(base)));
    }
    (root, steps)
}

/// `a + b - c` as `a + b` and the whole.
pub fn operator_chain(last: &ExprBinary) -> Vec<&ExprBinary> {
    let chain = std::iter::successors(Some(last), |binary| match &*binary.left {
        Expr::Binary(left) if !assigns(binary) => Some(left),
        _ => None,
    });
    chain.collect::<Vec<_>>().into_iter().rev().collect()
}

fn assigns(binary: &ExprBinary) -> bool {
    use BinOp::*;
    matches!(binary.op, AddAssign(_) | SubAssign(_) | MulAssign(_) | DivAssign(_) | RemAssign(_))
        || matches!(
            binary.op,
            BitAndAssign(_) | BitOrAssign(_) | BitXorAssign(_) | ShlAssign(_) | ShrAssign(_)
        )
}

/// The expression inside any parentheses.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        expr => expr,
    }
}

fn first_token(expr: &Expr) -> Span {
    match expr {
        Expr::Binary(last) => first_token(&operator_chain(last)[0].left),
        Expr::Call(syn::ExprCall { func: start, .. })
        | Expr::MethodCall(syn::ExprMethodCall { receiver: start, .. })
        | Expr::Field(syn::ExprField { base: start, .. }) => first_token(start),
        _ => expr.to_token_stream().into_iter().next().map_or_else(Span::call_site, |token| token.span()),
    }
}

pub fn last_token(expr: &Expr) -> Span {
    match expr {
        Expr::Binary(binary) => last_token(&binary.right),
        Expr::Block(block) => block.block.brace_token.span.join(),
        Expr::Call(syn::ExprCall { paren_token, .. })
        | Expr::MethodCall(syn::ExprMethodCall { paren_token, .. }) => paren_token.span.join(),
        Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Lit(_) => anchor(expr),
        _ => expr.to_token_stream().into_iter().last().map_or_else(Span::call_site, |token| token.span()),
    }
}

/// The token that stands for an expression in errors and source maps.
pub fn anchor(expr: &Expr) -> Span {
    match bare(expr) {
        Expr::Array(array) => array.bracket_token.span.join(),
        Expr::Assign(assign) => assign.eq_token.span,
        Expr::Await(wait) => wait.await_token.span,
        Expr::Binary(binary) => binary.op.span(),
        Expr::Block(block) => match block.block.stmts.last() {
            Some(syn::Stmt::Expr(tail, None)) => anchor(tail),
            _ => block.block.brace_token.span.close(),
        },
        Expr::Break(jump) => jump.break_token.span,
        Expr::Call(call) => anchor(&call.func),
        Expr::Cast(cast) => cast.as_token.span,
        Expr::Closure(closure) => closure.inputs_begin.span,
        Expr::Field(field) => field.member.span(),
        Expr::ForLoop(repeat) => repeat.for_token.span,
        Expr::If(branch) => branch.if_token.span,
        Expr::Index(index) => index.bracket_token.span.join(),
        Expr::Lit(literal) => literal.lit.span(),
        Expr::Loop(repeat) => repeat.loop_token.span,
        Expr::Macro(call) => path_span(&call.mac.path),
        Expr::Match(matched) => matched.match_token.span,
        Expr::MethodCall(call) => call.method.span(),
        Expr::Path(path) => path_span(&path.path),
        Expr::Range(range) => range.limits.span(),
        Expr::Reference(reference) => reference.and_token.span,
        Expr::Return(jump) => jump.return_token.span,
        Expr::Struct(literal) => path_span(&literal.path),
        Expr::Try(attempt) => attempt.question_token.span,
        Expr::Tuple(tuple) => tuple.paren_token.span.join(),
        Expr::Unary(unary) => unary.op.span(),
        Expr::While(repeat) => repeat.while_token.span,
        expr => expr.span(),
    }
}
