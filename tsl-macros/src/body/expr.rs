//! Expressions: the dispatch, literals, operators and aggregates.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprCast, ExprUnary, Ident, Lit, LitInt, Member, Path, Type, UnOp};

use super::Body;
use crate::input::error;
use crate::items::{is_phantom, member_name};
use crate::signature::shader_type;

/// How many operators of a chain expand inside one another.
pub const NESTED_OPERATORS: usize = 8;
const UNSUPPORTED: &str = "shaders do not have this kind of expression";

impl Body<'_> {
    /// An expression whose value is needed.
    pub(super) fn expr(&mut self, expr: &Expr) -> TokenStream {
        match self.apart(|body| body.flow(expr)) {
            (_, true) => {
                error(anchor(expr), "this never gives a value, so it can only be a statement or an arm")
            }
            (value, false) => value,
        }
    }

    /// An expression that may diverge instead.
    pub(super) fn flow(&mut self, expr: &Expr) -> TokenStream {
        let span = anchor(expr);
        if let Some(literal) = literal(expr) {
            return match literal {
                Ok(literal) => quote_spanned!(span=> __tsl::constant(#literal)),
                Err(error) => error,
            };
        }
        let refuse = |message| error(span, message);
        match expr {
            Expr::Paren(inner) => self.flow(&inner.expr),
            Expr::Group(inner) => self.flow(&inner.expr),
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => self.read(expr),
            Expr::Unary(ExprUnary { op: UnOp::Deref(_), .. }) => self.read(expr),
            Expr::Unary(ExprUnary { op, expr: operand, .. }) => match (op, self.expr(operand)) {
                (UnOp::Not(_), operand) => quote_spanned!(span=> __tsl::operators::not(#operand)),
                (_, operand) => quote_spanned!(span=> __tsl::operators::Neg::apply(#operand)),
            },
            Expr::Binary(binary) => self.chain(binary),
            Expr::Assign(assign) => {
                let value = self.expr(&assign.right);
                self.assign(&assign.left, value, anchor(&assign.right))
            }
            Expr::Reference(reference) if reference.mutability.is_none() => self.expr(&reference.expr),
            Expr::Reference(_) => refuse("a `&mut` can only be an argument, or the whole value of a `let`"),
            Expr::Cast(cast) => self.cast(cast),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Macro(call) => self.macro_call(&call.mac),
            Expr::Tuple(tuple) if tuple.elems.is_empty() => quote_spanned!(span=> __tsl::unit()),
            Expr::Tuple(tuple) => {
                let parts = self.all(&tuple.elems);
                quote_spanned!(span=> __tsl::tuple((#(#parts,)*)))
            }
            Expr::Array(array) if array.elems.is_empty() => refuse("an array in a shader cannot be empty"),
            Expr::Array(array) => {
                let elements = self.all(&array.elems);
                quote_spanned!(span=> __tsl::array([#(#elements),*]))
            }
            Expr::Repeat(repeat) => {
                let (element, length) = (self.expr(&repeat.expr), &repeat.len);
                let length =
                    if let Expr::Infer(_) = **length { quote!(#length) } else { quote!({ #length }) };
                quote_spanned!(span=> __tsl::repeat::<_, #length>(#element))
            }
            Expr::Struct(literal) => {
                let fields = literal.fields.iter().map(|field| (field.member.clone(), &field.expr));
                self.structure(&literal.path, fields, literal.rest.as_deref())
            }
            Expr::Const(block) => quote_spanned!(span=> __tsl::constant(#block)),
            Expr::Block(block) => match &block.label {
                Some(label) => self.labelled(label, &block.block),
                None => self.block(&block.block),
            },
            Expr::If(branch) => self.branch(branch),
            Expr::Match(matched) => self.matched(matched),
            Expr::Loop(repeat) => self.endless_loop(repeat),
            Expr::While(repeat) => self.while_loop(repeat),
            Expr::ForLoop(repeat) => self.for_loop(repeat),
            Expr::Break(jump) => self.jump(span, jump.label.as_ref(), Some(jump.expr.as_deref())),
            Expr::Continue(jump) => self.jump(span, jump.label.as_ref(), None),
            Expr::Return(jump) => self.return_(span, jump.expr.as_deref()),
            Expr::Closure(_) => refuse("a closure can only be an argument, or the whole value of a `let`"),
            Expr::Range(_) => refuse("a range can only follow `for .. in`"),
            Expr::Let(_) => refuse("in a shader, `let` can only be the whole condition of an `if`"),
            Expr::Try(_) => refuse("shaders have no `?`; use it inside `host!(..)`"),
            Expr::Async(_) | Expr::Await(_) => refuse("shaders have no `async`; await inside `host!(..)`"),
            Expr::Unsafe(_) => refuse("shaders have no `unsafe`; use it inside `host!(..)`"),
            Expr::Verbatim(tokens) => tokens.clone(),
            _ => refuse(UNSUPPORTED),
        }
    }

    pub(super) fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<TokenStream> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn chain(&mut self, last: &ExprBinary) -> TokenStream {
        let (span, mut earlier, mut so_far) = (last.op.span(), TokenStream::new(), None);
        for nested in operator_chain(last).chunks(NESTED_OPERATORS) {
            if let Some(value) = &mut so_far {
                let temporary = self.temporary(span);
                earlier.extend(quote!(let #temporary = #value;));
                *value = temporary.into_token_stream();
            }
            so_far = nested.iter().fold(so_far, |left, binary| Some(self.binary(binary, left)));
        }
        if earlier.is_empty() { quote!(#so_far) } else { quote_spanned!(span=> { #earlier #so_far }) }
    }

    /// `left` is the left operand, if that is lowered already.
    fn binary(&mut self, binary: &ExprBinary, left: Option<TokenStream>) -> TokenStream {
        let span = binary.op.span();
        let (name, assigns) = match binary.op {
            BinOp::And(_) | BinOp::Or(_) => {
                let left = left.unwrap_or_else(|| self.expr(&binary.left));
                return self.lazy(span, matches!(binary.op, BinOp::And(_)), left, &binary.right);
            }
            op if let Some(operator) = operator(op) => operator,
            _ => return error(span, UNSUPPORTED),
        };
        let function = name.split("::").map(|segment| Ident::new(segment, span));
        let function = quote_spanned!(span=> #(#function)::*);
        let is_arithmetic =
            ["Add", "Sub", "Mul", "Div", "Rem"].iter().any(|arithmetic| name.starts_with(arithmetic));
        // Only beside a typed operand can an integer literal take that operand's type.
        let adapted = |operand, other| integer(operand).filter(|_| is_arithmetic && integer(other).is_none());
        if assigns {
            let value = adapted(&binary.right, &binary.left).unwrap_or_else(|| self.expr(&binary.right));
            let (place, [right, left]) = (self.place(&binary.left), [(); 2].map(|()| self.temporary(span)));
            let result = quote_spanned!(span=> __tsl::operators::#function(#left, #right));
            return quote_spanned!(span=> { let #right = #value; let #left = #place; __tsl::assign(#left, #result) });
        }
        let mut operand = |operand, other| adapted(operand, other).unwrap_or_else(|| self.expr(operand));
        let left = left.unwrap_or_else(|| operand(&binary.left, &binary.right));
        let right = operand(&binary.right, &binary.left);
        quote_spanned!(span=> __tsl::operators::#function(#left, #right))
    }

    /// As in Rust, the value comes before the place.
    fn assign(&mut self, left: &Expr, value: TokenStream, span: Span) -> TokenStream {
        let right = self.temporary(span);
        let assignment = match bare(left) {
            Expr::Infer(_) => quote_spanned!(span=> __tsl::unit()),
            Expr::Tuple(tuple) => {
                let blanks = tuple.elems.iter().map(|_| quote!(_));
                let mut parts =
                    quote_spanned!(anchor(left)=> __tsl::check_patterns(#right, |(#(#blanks,)*)| ()););
                for (index, target) in (0..).zip(&tuple.elems) {
                    let span = anchor(target);
                    let part =
                        self.member(quote!(#right), &Member::Unnamed(syn::Index { index, span }), false);
                    parts.extend(self.assign(target, part, span).into_iter().chain(quote!(;)));
                }
                quote_spanned!(span=> #parts __tsl::unit())
            }
            _ => {
                let place = self.place(left);
                quote_spanned!(anchor(left)=> __tsl::assign(#place, #right))
            }
        };
        quote_spanned!(span=> { let #right = #value; #assignment })
    }

    fn cast(&mut self, cast: &ExprCast) -> TokenStream {
        let span = cast.as_token.span;
        let is = |name| type_path(&cast.ty).is_some_and(|path| path.is_ident(name));
        // Habit writes `a[i as usize]`, and a shader's index is a `u32`.
        let ty = if is("usize") {
            quote_spanned!(span=> u32)
        } else {
            shader_type(&cast.ty, &mut self.errors).to_token_stream()
        };
        if let (Expr::Lit(syn::ExprLit { lit: Lit::Int(literal), .. }), true) =
            (bare(&cast.expr), is("u32") || is("i32"))
            && literal.suffix().is_empty()
        {
            return quote_spanned!(span=> __tsl::constant::<#ty>(#literal));
        }
        let value = self.expr(&cast.expr);
        quote_spanned!(span=> __tsl::cast::<#ty, _>(#value))
    }

    /// A struct literal, with named or numbered fields.
    pub(super) fn structure<'e>(
        &mut self,
        path: &Path,
        fields: impl Iterator<Item = (Member, &'e Expr)>,
        base: Option<&Expr>,
    ) -> TokenStream {
        let span = path_span(path);
        let (mut values, mut checked, mut given) = (TokenStream::new(), TokenStream::new(), Vec::new());
        let mut evaluate = |body: &mut Self, expr: &Expr, is_base: bool| {
            let span = anchor(expr);
            let value = match is_base && is_call_of(expr, &["Default", "default"]) {
                true => body.default(quote_spanned!(span=> #path::default), span),
                false => body.expr(expr),
            };
            let temporary = body.temporary(span);
            values.extend(quote_spanned!(span=> let #temporary = #value;));
            (quote_spanned!(span=> __tsl::stand_in(#temporary)), quote!(__tsl::handle(#temporary)))
        };
        for (member, expr) in fields {
            if matches!(expr, Expr::Path(marker) if is_phantom(&marker.path)) {
                checked.extend(quote!(#member: #expr,));
                continue;
            }
            let ((stand_in, handle), name) = (evaluate(self, expr, false), member_name(&member));
            checked.extend(quote!(#member: #stand_in,));
            given.push(quote!((#name, #handle)));
        }
        let base = match base.map(|base| evaluate(self, base, true)) {
            Some((stand_in, handle)) => {
                checked.extend(quote!(..#stand_in));
                quote!(::core::option::Option::Some(#handle))
            }
            None => quote!(::core::option::Option::None),
        };
        quote_spanned!(span=> { #values __tsl::structure(|| #path { #checked }, &[#(#given),*], #base).0 })
    }
}

/// `a + b - c` as `a + b` and the whole.
pub fn operator_chain(last: &ExprBinary) -> Vec<&ExprBinary> {
    let assigns = |binary: &ExprBinary| operator(binary.op).is_some_and(|(_, assigns)| assigns);
    let chain = std::iter::successors(Some(last), |binary| match &*binary.left {
        Expr::Binary(left) if !assigns(binary) => Some(left),
        _ => None,
    });
    chain.collect::<Vec<_>>().into_iter().rev().collect()
}

/// The runtime's function for an operator, and whether the operator assigns.
fn operator(op: BinOp) -> Option<(&'static str, bool)> {
    macro_rules! operators {
        ($($name:literal $plain:ident $($assign:ident)?;)*) => {
            match op {
                $(BinOp::$plain(_) => Some(($name, false)), $(BinOp::$assign(_) => Some(($name, true)),)?)*
                _ => None,
            }
        };
    }
    operators! {
        "Add::apply" Add AddAssign;
        "Sub::apply" Sub SubAssign;
        "Mul::apply" Mul MulAssign;
        "Div::apply" Div DivAssign;
        "Rem::apply" Rem RemAssign;
        "BitAnd::apply" BitAnd BitAndAssign;
        "BitOr::apply" BitOr BitOrAssign;
        "BitXor::apply" BitXor BitXorAssign;
        "shl" Shl ShlAssign;
        "shr" Shr ShrAssign;
        "Equatable::eq" Eq;
        "Equatable::ne" Ne;
        "Ordered::lt" Lt;
        "Ordered::le" Le;
        "Ordered::gt" Gt;
        "Ordered::ge" Ge;
    }
}

/// The literal that `expr` is, and its minus sign.
pub fn signed_literal(expr: &Expr) -> Option<(Option<syn::Token![-]>, &Lit)> {
    match bare(expr) {
        Expr::Lit(literal) => Some((None, &literal.lit)),
        Expr::Unary(ExprUnary { op: UnOp::Neg(minus), expr, .. }) if let Expr::Lit(literal) = bare(expr) => {
            Some((Some(*minus), &literal.lit))
        }
        _ => None,
    }
}

/// A literal as a Rust value of a shader's type, or an error.
fn literal(expr: &Expr) -> Option<Result<TokenStream, TokenStream>> {
    let (minus, literal) = signed_literal(expr)?;
    let refuse = |message| Some(Err(error(literal.span(), message)));
    match (literal, literal.suffix()) {
        (Lit::Float(float), "") => {
            let typed = syn::LitFloat::new(
                &format!("{}f32", float.base10_digits().trim_end_matches('.')),
                float.span(),
            );
            Some(Ok(quote!(#minus #typed)))
        }
        (Lit::Bool(_), _) | (Lit::Int(_) | Lit::Float(_), "" | "f32" | "i32" | "u32") => {
            Some(Ok(quote!(#minus #literal)))
        }
        (Lit::Int(_) | Lit::Float(_), _) => refuse("a number in a shader is an `f32`, an `i32` or a `u32`"),
        _ => refuse("shaders have no text; use it inside `host!(..)`, or pass it to a `#[host]` parameter"),
    }
}

/// An integer literal with no suffix, as an operand that takes the type of the other one.
fn integer(expr: &Expr) -> Option<TokenStream> {
    let (minus, Lit::Int(literal)) = signed_literal(expr)? else { return None };
    let span = Some(literal.span()).filter(|_| literal.suffix().is_empty())?;
    let value = LitInt::base10_parse::<u32>(literal)
        .map(|value| if minus.is_some() { -i64::from(value) } else { value.into() });
    let (class, value) = match value {
        Ok(value @ 0..=0x7fff_ffff) => ("IntegerLiteral", value),
        Ok(value @ -0x8000_0000..0) => ("NegativeLiteral", value),
        Ok(value @ 0..) => ("LargeLiteral", value),
        _ => return Some(error(span, "this integer does not fit in 32 bits; for a float, add `.0`")),
    };
    let class = Ident::new(class, span);
    Some(quote_spanned!(span=> __tsl::operators::literal::<__tsl::operators::#class>(#value)))
}

/// The expression inside any parentheses.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        expr => expr,
    }
}

/// Whether it calls, with no arguments, a path that ends in these names.
pub fn is_call_of(expr: &Expr, names: &[&str]) -> bool {
    let Expr::Call(call) = bare(expr) else { return false };
    let Expr::Path(syn::ExprPath { qself: None, path, .. }) = bare(&call.func) else { return false };
    call.args.is_empty() && ends_in(path, names)
}

pub fn ends_in(path: &Path, names: &[&str]) -> bool {
    let mut segments = path.segments.iter().rev();
    names.iter().rev().all(|name| segments.next().is_some_and(|segment| segment.ident == name))
}

/// The path that `ty` is, also if it comes from a `$ty` of a `macro_rules!`.
pub fn type_path(ty: &Type) -> Option<&Path> {
    match ty {
        Type::Group(inner) => type_path(&inner.elem),
        Type::Path(ty) if ty.qself.is_none() => Some(&ty.path),
        _ => None,
    }
}

pub fn path_span(path: &Path) -> Span {
    path.segments.last().map_or_else(Span::call_site, |last| last.ident.span())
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
