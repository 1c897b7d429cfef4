//! Arms, branches and `return`, on the GPU and under `host!`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{BinOp, Block, Expr, ExprIf, Ident};

use super::expr::{anchor, bare, is_call_of, operator_chain};
use super::macros::host_code_in;
use super::{Body, call_ident};
use crate::input::error;

/// Code that an arm records: an expression or a block.
pub trait Arm {
    fn lower(&self, body: &mut Body) -> (TokenStream, Span);

    /// Whether its value is that of `discard()`.
    fn discards(&self) -> bool;
}

impl Arm for Expr {
    fn lower(&self, body: &mut Body) -> (TokenStream, Span) {
        (body.flow(self), anchor(self))
    }

    fn discards(&self) -> bool {
        match self {
            Expr::Block(block) => block.label.is_none() && block.block.discards(),
            _ => is_call_of(self, &["discard"]),
        }
    }
}

impl Arm for Block {
    fn lower(&self, body: &mut Body) -> (TokenStream, Span) {
        let span = match self.stmts.last() {
            Some(syn::Stmt::Expr(tail, None)) => anchor(tail),
            _ => self.brace_token.span.close(),
        };
        (body.block(self), span)
    }

    fn discards(&self) -> bool {
        matches!(self.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if tail.discards())
    }
}

impl Body<'_> {
    /// Lowers code that may or may not run, and tells whether it diverges.
    pub(super) fn apart<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = std::mem::replace(&mut self.diverged, false);
        let lowered = lower(self);
        (lowered, std::mem::replace(&mut self.diverged, before))
    }

    /// A statement that records `code` and hands its value to `construct.method`, and whether
    /// `code` diverges instead.
    pub(super) fn arm(&mut self, code: &impl Arm, construct: &Ident, method: &str) -> (TokenStream, bool) {
        self.arms += 1;
        let ((value, span), diverges) = self.apart(|body| code.lower(body));
        let (label, method) = (self.arm_label(), Ident::new(method, span));
        self.arms -= 1;
        let discards = !diverges && method == "give" && code.discards();
        if discards {
            self.discards.insert(construct.clone(), span);
        }
        let recorded =
            if diverges || discards { value } else { quote_spanned!(span=> #construct.#method(#value)) };
        (quote_spanned!(span=> #label: { #recorded; }), diverges)
    }

    /// A whole construct: `begin`, given the type of its value, then `inside`, then its value.
    pub(super) fn construct(
        &mut self,
        construct: &Ident,
        begin: impl FnOnce(TokenStream) -> TokenStream,
        inside: TokenStream,
        diverges: bool,
    ) -> TokenStream {
        let (span, label) = (construct.span(), self.arm_label());
        let begin = begin(if diverges { quote!(()) } else { quote!(_) });
        self.diverged |= diverges;
        let leave = diverges.then(|| quote_spanned!(span=> ; break #label));
        // An arm that discards is checked after the others, so that it is the one to be blamed.
        let check =
            self.discards.remove(construct).map(|span| quote_spanned!(span=> #construct.check_discard();));
        quote_spanned!(span=> { let #construct = #begin; #inside #check #construct.end() #leave })
    }

    pub(super) fn branch(&mut self, branch: &ExprIf) -> TokenStream {
        let (span, otherwise) =
            (branch.if_token.span, branch.else_branch.as_ref().map(|(_, otherwise)| &**otherwise));
        if is_host_condition(&branch.cond) {
            return self.host_branch(branch, otherwise);
        }
        if let Expr::Let(test) = bare(&branch.cond) {
            let (pattern, scrutinee, then) = (&test.pat, &test.expr, &branch.then_branch);
            let otherwise = otherwise.map_or_else(|| quote_spanned!(span=> {}), ToTokens::to_token_stream);
            let matched = quote_spanned!(span=> match (#scrutinee) { #pattern => #then, #[allow(unreachable_patterns)] _ => #otherwise });
            return syn::parse2(matched)
                .map_or_else(syn::Error::into_compile_error, |matched| self.matched(&matched));
        }
        if let Some(span) = first_let(&branch.cond) {
            return error(
                span,
                "shaders have no `let` chains; write a `match` with a guard, or one `if` inside another",
            );
        }
        let (condition, construct) = (self.expr(&branch.cond), self.temporary(span));
        let (then, then_diverges) = self.arm(&branch.then_branch, &construct, "give");
        let (chain, otherwise) = else_ifs(branch);
        let (rest, rest_diverges) = self.else_arms(&construct, &chain, otherwise);
        let begin = |ty| {
            let ty = if otherwise.is_some() { ty } else { quote!(()) };
            quote_spanned!(span=> __tsl::If::<#ty>::begin(#condition))
        };
        let inside = quote_spanned!(span=> #then #construct.otherwise(); #rest);
        self.construct(&construct, begin, inside, then_diverges && rest_diverges)
    }

    /// All that follows the first `else`, side by side, and whether every arm of it diverges.
    fn else_arms(
        &mut self,
        construct: &Ident,
        chain: &[&ExprIf],
        last: Option<&Expr>,
    ) -> (TokenStream, bool) {
        let Some((first, _)) = chain.split_first() else {
            return last.map(|last| self.arm(last, construct, "give")).unwrap_or_default();
        };
        // A jump in a condition leaves the rest of the chain.
        self.arms += 1;
        let (label, mut arms, mut all_diverge) = (self.arm_label(), TokenStream::new(), true);
        for branch in chain {
            let condition = self.expr(&branch.cond);
            let (then, diverges) = self.arm(&branch.then_branch, construct, "give");
            let span = branch.if_token.span;
            arms.extend(quote_spanned!(span=> #construct.else_if(#condition); #then #construct.otherwise();));
            all_diverge &= diverges;
        }
        let (last, diverges) = self.else_arms(construct, &[], last);
        self.arms -= 1;
        (quote_spanned!(first.if_token.span=> #label: { #arms #last }), all_diverge && diverges)
    }

    fn host_branch(&mut self, branch: &ExprIf, otherwise: Option<&Expr>) -> TokenStream {
        let (span, mark) = (branch.if_token.span, self.scope.mark());
        let condition = self.host_condition(&branch.cond);
        let (then, then_diverges) = self.apart(|body| body.block(&branch.then_branch));
        self.scope.restore(mark);
        let (otherwise, diverges) = match otherwise {
            Some(otherwise) => self.apart(|body| body.flow(otherwise)),
            None => (quote_spanned!(span=> __tsl::unit()), false),
        };
        self.diverged |= then_diverges && diverges;
        quote_spanned!(span=> (if #condition #then else { #otherwise }))
    }

    fn host_condition(&mut self, condition: &Expr) -> TokenStream {
        match (bare(condition), host_code_in(condition)) {
            (_, Some(code)) => self.host(code),
            (Expr::Let(test), _) => {
                let (token, pattern, source) = (test.let_token, &test.pat, self.host_condition(&test.expr));
                self.declare_host(pattern);
                quote!(#token #pattern = #source)
            }
            (Expr::Binary(both), _) => {
                let (left, op, right) =
                    (self.host_condition(&both.left), both.op, self.host_condition(&both.right));
                quote!(#left #op #right)
            }
            (Expr::Unary(not), _) => {
                [not.op.to_token_stream(), self.host_condition(&not.expr)].into_iter().collect()
            }
            (condition, _) => condition.to_token_stream(),
        }
    }

    /// `left && right` or `left || right`.
    pub(super) fn lazy(&mut self, span: Span, is_and: bool, left: TokenStream, right: &Expr) -> TokenStream {
        let (construct, function) =
            (self.temporary(span), Ident::new(if is_and { "and" } else { "or" }, span));
        let (inside, _) = self.arm(right, &construct, "give");
        self.construct(&construct, |_| quote_spanned!(span=> __tsl::Lazy::#function(#left)), inside, false)
    }

    pub(super) fn return_(&mut self, span: Span, value: Option<&Expr>) -> TokenStream {
        match value {
            Some(value) if value.discards() => error(
                anchor(value),
                "`discard()` gives no value, and does not return: write `discard();` as a statement",
            ),
            _ => self.leave(span, &call_ident(), "return_", value),
        }
    }

    /// Hands `value` to `construct.method`, and leaves the arm.
    pub(super) fn leave(
        &mut self,
        span: Span,
        construct: &Ident,
        method: &str,
        value: Option<&Expr>,
    ) -> TokenStream {
        let (value, diverges) = match value {
            Some(value) => self.apart(|body| body.flow(value)),
            None => (quote_spanned!(span=> __tsl::unit()), false),
        };
        self.diverged = true;
        self.returns |= !diverges && *construct == call_ident();
        let (method, label) = (Ident::new(method, span), self.arm_label());
        if diverges { value } else { quote_spanned!(span=> { #construct.#method(#value); break #label }) }
    }
}

/// The `else if`s that the GPU tests in a row with `first`, and the `else` after them.
pub fn else_ifs(first: &ExprIf) -> (Vec<&ExprIf>, Option<&Expr>) {
    let is_plain = |branch: &ExprIf| !is_host_condition(&branch.cond) && first_let(&branch.cond).is_none();
    let (mut chain, mut latest, is_chain) = (Vec::new(), first, is_plain(first));
    loop {
        match latest.else_branch.as_ref().map(|(_, otherwise)| &**otherwise) {
            Some(Expr::If(next)) if is_chain && is_plain(next) => latest = next,
            otherwise => return (chain, otherwise),
        }
        chain.push(latest);
    }
}

/// The `let` that a condition is, or the first of those that it joins with `&&`.
pub fn first_let(condition: &Expr) -> Option<Span> {
    match bare(condition) {
        Expr::Let(test) => Some(test.let_token.span),
        Expr::Binary(last) => {
            let chain = operator_chain(last);
            let mut operands = [&chain[0].left].into_iter().chain(chain.iter().map(|binary| &binary.right));
            operands.find_map(
                |operand| if let Expr::Let(test) = &**operand { Some(test.let_token.span) } else { None },
            )
        }
        _ => None,
    }
}

/// Whether Rust decides it while the shader is recorded.
pub fn is_host_condition(condition: &Expr) -> bool {
    match bare(condition) {
        Expr::Let(test) => host_code_in(&test.expr).is_some(),
        Expr::Binary(both) => {
            matches!(both.op, BinOp::And(_))
                && is_host_condition(&both.left)
                && is_host_condition(&both.right)
        }
        Expr::Unary(not) => matches!(not.op, syn::UnOp::Not(_)) && host_code_in(&not.expr).is_some(),
        condition => host_code_in(condition).is_some(),
    }
}
