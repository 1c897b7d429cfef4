//! What is refused before it is expanded: above all, what would overflow the compiler's stack.

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Item, Pat, Type, UseTree};

use super::control::else_ifs;
use super::expr::{anchor, operator_chain};
use super::is_punct;
use crate::tree::NESTED_OPERATORS;

/// Levels of syntax. Far above what people write, and about half of what rustc can take once expanded.
const MAX_DEPTH: usize = 128;
/// Tokens in a row that could each open a level, which is all that is known before parsing.
const MAX_RUN: usize = 10_000;
/// Several times what a level of syn's parser takes in a debug build. Unused pages cost nothing.
const STACK_PER_TOKEN: usize = 48 << 10;

/// Runs `expand` on a stack that is large enough for `source`.
pub fn with_room<T>(source: &TokenStream, expand: impl FnOnce() -> T) -> syn::Result<T> {
    let longest = longest_run(source.clone(), 0, 0)?;
    Ok(stacker::grow((4 << 20) + longest * STACK_PER_TOKEN, expand))
}

/// An upper bound on how deep `tokens` parse, inside `groups` groups and a run of `outside` tokens.
fn longest_run(tokens: TokenStream, outside: usize, groups: usize) -> syn::Result<usize> {
    // The run that stays open at a `,`, because of a `<` or `|`, and the run at the latest `if`.
    let (mut run, mut in_list, mut at_if, mut longest) = (outside, outside, outside, outside);
    let mut previous: Option<TokenTree> = None;
    for token in tokens {
        if previous.as_ref().is_some_and(|previous| ends_all(previous, &token)) {
            (run, in_list, at_if) = (outside, outside, outside);
        }
        match (&previous, &token) {
            (_, TokenTree::Punct(punct)) if punct.as_char() == ',' => run = in_list,
            (_, TokenTree::Punct(punct)) if matches!(punct.as_char(), '<' | '|') => in_list = run + 1,
            (Some(TokenTree::Ident(first)), TokenTree::Ident(second))
                if first == "else" && second == "if" =>
            {
                run = at_if + 1;
            }
            _ => {}
        }
        if let TokenTree::Ident(ident) = &token {
            match ident.to_string() {
                name if name == "if" => at_if = run,
                // They have the user's spans, for the sake of errors, and so no hygiene.
                name if name.trim_start_matches("r#").starts_with("__tsl") => {
                    return Err(syn::Error::new(
                        ident.span(),
                        "`shader!` keeps names that start with `__tsl` for itself",
                    ));
                }
                _ => {}
            }
        }
        run += 1;
        if run > MAX_RUN {
            let message =
                format!("this has more than {MAX_RUN} tokens in a row; name parts of it with `let`");
            return Err(syn::Error::new(token.span(), message));
        }
        longest = longest.max(match &token {
            TokenTree::Group(group) if groups == MAX_DEPTH => return Err(too_deep(group.span_open())),
            TokenTree::Group(group) => longest_run(group.stream(), run, groups + 1)?,
            _ => run,
        });
        previous = Some(token);
    }
    Ok(longest)
}

/// Whether nothing in their group can stay open across these tokens: `;`, `=>`, or a block and the start
/// of the next statement or item.
fn ends_all(first: &TokenTree, second: &TokenTree) -> bool {
    match (first, second) {
        (TokenTree::Punct(first), _) if (first.as_char(), first.spacing()) == ('=', Spacing::Joint) => {
            is_punct(second, '>')
        }
        (TokenTree::Group(block), _) if block.delimiter() == Delimiter::Brace => match second {
            TokenTree::Ident(name) => name != "else" && name != "as" && name != "in",
            _ => is_punct(second, '#'),
        },
        _ => is_punct(first, ';'),
    }
}

fn too_deep(span: Span) -> syn::Error {
    syn::Error::new(span, format!("this is nested more than {MAX_DEPTH} deep; name parts of it with `let`"))
}

/// Refuses syntax whose expansion would nest too deep.
pub fn check(visit: impl FnOnce(&mut Depth)) -> syn::Result<()> {
    let mut depth = Depth { levels: 0, exceeded: None };
    visit(&mut depth);
    depth.exceeded.map_or(Ok(()), |span| Err(too_deep(span)))
}

pub struct Depth {
    levels: usize,
    exceeded: Option<Span>,
}

impl Depth {
    fn enter(&mut self, span: impl FnOnce() -> Span, visit: impl FnOnce(&mut Self)) {
        if self.levels >= MAX_DEPTH {
            self.exceeded.get_or_insert_with(span);
            return;
        }
        self.levels += 1;
        visit(self);
        self.levels -= 1;
    }
}

macro_rules! levels {
    ($($visit:ident $node:ident;)*) => {$(
        fn $visit(&mut self, node: &$node) {
            self.enter(|| node.span(), |this| visit::$visit(this, node));
        }
    )*};
}

impl Visit<'_> for Depth {
    levels! {
        visit_item Item;
        visit_pat Pat;
        visit_type Type;
        visit_use_tree UseTree;
    }

    /// Chains of operators and of `else if` expand side by side, so their length hardly counts.
    fn visit_expr(&mut self, expr: &Expr) {
        let inside = |this: &mut Self| match expr {
            Expr::Binary(last) => {
                let chain = operator_chain(last);
                let nested = chain.len().min(NESTED_OPERATORS) - 1;
                this.levels += nested;
                this.visit_expr(&chain[0].left);
                chain.iter().for_each(|binary| this.visit_expr(&binary.right));
                this.levels -= nested;
            }
            Expr::If(first) => {
                let (chain, otherwise) = else_ifs(first);
                for branch in [first].into_iter().chain(chain) {
                    this.visit_expr(&branch.cond);
                    this.visit_block(&branch.then_branch);
                }
                otherwise.into_iter().for_each(|otherwise| this.visit_expr(otherwise));
            }
            _ => visit::visit_expr(this, expr),
        };
        self.enter(|| anchor(expr), inside);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}
