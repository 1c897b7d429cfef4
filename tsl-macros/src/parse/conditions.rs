//! `let` in a condition: `if let`, `while let`, chains, and guards.

use syn::{BinOp, Expr, ExprIf, ExprWhile, parse_quote_spanned};

use super::expr::{anchor, bare};
use super::macros::host;
use super::{Parser, pattern};
use crate::tree::{self, Arm, Block, Branch, Jump, Kind, LetElse, Loop, Match, Statement, Test, Turns};

impl Parser {
    /// Each operand of `let .. && ..`, or else the one condition.
    pub(super) fn tests(&mut self, condition: &Expr) -> Vec<Test> {
        let operands = chain(condition).unwrap_or_else(|| vec![condition]);
        operands.into_iter().map(|operand| self.operand(operand)).collect()
    }

    fn operand(&mut self, operand: &Expr) -> Test {
        match bare(operand) {
            Expr::Let(test) => self.let_test(&test.pat, &test.expr),
            _ => Test::Holds(self.expr(operand)),
        }
    }

    pub(super) fn let_test(&mut self, pattern: &syn::Pat, value: &Expr) -> Test {
        match host(value) {
            Some(code) => Test::Host(pattern.clone(), code),
            None => Test::Matches(pattern::refutable(pattern), self.expr(value)),
        }
    }

    /// An `if` whose condition has these `operands`. With an `else`, it is a `match` with them for a guard.
    pub(super) fn chained(&mut self, first: &ExprIf, operands: &[&Expr], last: Option<tree::Expr>) -> Kind {
        let (span, then) = (first.if_token.span, self.block(&first.then_branch));
        if let Some(otherwise) = last {
            let any = || pattern::refutable(&parse_quote_spanned!(span=> _));
            let arm = |guard, body| Arm { attributes: Vec::new(), pattern: any(), guard, body };
            let arms = vec![arm(Some(self.tests(&first.cond)), then), arm(None, otherwise)];
            let scrutinee = self.expr(&parse_quote_spanned!(span=> true));
            let matched =
                Match { braces: span, end: span, scrutinee, arms, is_test: true, runs_host_code: false };
            return Kind::Match(Box::new(matched));
        }
        let nest = |then: tree::Expr, operand: &&Expr| {
            let kind = match bare(operand) {
                Expr::Let(test) => {
                    let nothing = tree::Expr::new(span, Kind::Tuple(Vec::new()));
                    self.test(span, &test.expr, (&test.pat, None), [then, nothing])
                }
                _ => Kind::If(vec![Branch { span, condition: self.expr(operand), then }], None),
            };
            tree::Expr::new(span, kind)
        };
        operands.iter().rev().fold(then, nest).kind
    }

    /// A `loop` that starts with a `let .. else { break }` for each test.
    pub(super) fn while_let(&mut self, repeat: &ExprWhile) -> Kind {
        let span = anchor(&repeat.cond);
        let statements = self.tests(&repeat.cond).into_iter().map(|test| {
            let otherwise = tree::Expr::new(span, Kind::Break(Jump { label: None, target: 0 }, None));
            Statement::LetElse(Box::new(LetElse { span, attributes: Vec::new(), test, ty: None, otherwise }))
        });
        let (statements, body) = (statements.collect(), self.block(&repeat.body));
        let (at, braces) = (body.span, repeat.body.brace_token.span);
        let body = tree::Expr::new(at, Kind::Block(Block { braces, statements, tail: Some(Box::new(body)) }));
        let label = repeat.label.as_ref().map(|label| label.name.clone());
        Kind::Loop(Box::new(Loop { label, turns: Turns::Endless, body }))
    }
}

/// The operands of `a && b && ..`, if one is a `let`. That alone is one too.
pub fn chain(condition: &Expr) -> Option<Vec<&Expr>> {
    let (mut operands, mut left) = (Vec::new(), bare(condition));
    while let Expr::Binary(syn::ExprBinary { left: earlier, op: BinOp::And(_), right, .. }) = left {
        operands.push(&**right);
        left = earlier;
    }
    operands.push(left);
    operands.reverse();
    operands.iter().any(|operand| matches!(bare(operand), Expr::Let(_))).then_some(operands)
}
