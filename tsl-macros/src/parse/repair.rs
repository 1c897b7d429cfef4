//! Makes half-typed code parse.
//!
//! An editor understands only what a macro expands to, so the rest of a shader must expand while one
//! line is unfinished. Each repair holds the same error, which rustc shows once.

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Block, Expr, Pat, Stmt, Token, Type};

use super::is_punct;
use crate::tree::{Error, UNFINISHED, unfinished};

/// `source`, which failed to parse with `cause`, with the error in place of what is wrong.
pub fn repair(source: TokenStream, cause: &syn::Error, is_items: bool) -> TokenStream {
    let mut repairs = Repairs { error: Error::new(cause.span(), cause), has_found_dot: false };
    let source = map_groups(source, &mut |tokens, _| repairs.wgsl_habits(tokens));
    let source = map_groups(source, &mut |tokens, _| repairs.dots(tokens));
    map_groups(source, &mut |tokens, delimiter| match delimiter {
        Some(Delimiter::Brace) if !is_valid_in_braces(&tokens) => repairs.statements(tokens),
        None if is_items => repairs.statements(tokens),
        _ => tokens,
    })
}

/// The whole of a body that [`without_broken_bodies`] has taken out.
const BROKEN: &str = "__broken";

/// The items, with nothing to say about any function whose body does not parse.
pub fn without_broken_bodies(source: TokenStream) -> TokenStream {
    let mut in_function = false;
    let replace = |token: TokenTree| match token {
        TokenTree::Group(group) if matches!(group.delimiter(), Delimiter::Brace | Delimiter::None) => {
            let inside = match group.delimiter() == Delimiter::Brace && std::mem::take(&mut in_function) {
                true if Block::parse_within.parse2(group.stream()).is_ok() => return group.into(),
                true => Ident::new(BROKEN, group.span()).into_token_stream(),
                false => without_broken_bodies(group.stream()),
            };
            let mut replaced = Group::new(group.delimiter(), inside);
            replaced.set_span(group.span());
            replaced.into()
        }
        token => {
            in_function |= matches!(&token, TokenTree::Ident(word) if word == "fn");
            token
        }
    };
    source.into_iter().map(replace).collect()
}

/// What stands for such a body. It runs only if rustc knows syntax that syn does not.
pub fn broken_body(block: &Block) -> Option<Error> {
    matches!(&block.stmts[..], [Stmt::Expr(Expr::Path(only), None)] if only.path.is_ident(BROKEN))
        .then(|| Error(quote!(::core::panic!("`#[shader_item]` cannot parse this function"))))
}

/// Applies `change` to the inside of each group, innermost first, and then to the whole. What other
/// macros take is theirs.
fn map_groups(
    source: TokenStream,
    change: &mut impl FnMut(TokenStream, Option<Delimiter>) -> TokenStream,
) -> TokenStream {
    fn inside(
        source: TokenStream,
        change: &mut impl FnMut(TokenStream, Option<Delimiter>) -> TokenStream,
    ) -> TokenStream {
        let mut tokens: Vec<_> = source.into_iter().collect();
        for position in 0..tokens.len() {
            let is_macro = matches!(&tokens[..position], [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') && is_name(name));
            if let (TokenTree::Group(group), false) = (&mut tokens[position], is_macro) {
                let stream = inside(group.stream(), change);
                let mut changed = Group::new(group.delimiter(), change(stream, Some(group.delimiter())));
                changed.set_span(group.span());
                *group = changed;
            }
        }
        tokens.into_iter().collect()
    }
    let source = inside(source, change);
    change(source, None)
}

fn is_name(ident: &Ident) -> bool {
    syn::parse2::<Ident>(ident.to_token_stream()).is_ok()
}

/// Whether it is a block, the arms of a `match`, or fields that are declared, given or matched.
fn is_valid_in_braces(tokens: &TokenStream) -> bool {
    let wrappers = [
        quote!({ #tokens }),
        quote!(match a { #tokens }),
        quote!(A { #tokens }),
        quote!({ struct A { #tokens } }),
    ];
    let mut wrappers =
        wrappers.into_iter().chain([quote!({ let A { #tokens } = a; }), quote!({ use a::{ #tokens }; })]);
    wrappers.any(|wrapped| syn::parse2::<Expr>(wrapped).is_ok())
}

struct Repairs {
    error: Error,
    has_found_dot: bool,
}

impl Repairs {
    /// Rewrites `var x` and `x++`, which pasted WGSL is full of, each with an error of its own.
    fn wgsl_habits(&mut self, source: TokenStream) -> TokenStream {
        let tokens: Vec<_> = source.into_iter().collect();
        let (mut repaired, mut rest) = (TokenStream::new(), &tokens[..]);
        loop {
            rest = match rest {
                [TokenTree::Ident(var), TokenTree::Ident(name), after @ ..]
                    if var == "var" && is_name(name) =>
                {
                    self.error = Error::new(var.span(), "write `let mut` for a variable");
                    let error = &self.error;
                    repaired.extend(quote!(#error; #[allow(unused_mut)] let mut #name));
                    after
                }
                [TokenTree::Punct(sign), again, end, after @ ..]
                    if matches!(sign.as_char(), '+' | '-')
                        && is_punct(again, sign.as_char())
                        && is_punct(end, ';') =>
                {
                    self.error = Error::new(sign.span(), format!("write `{sign}= 1`"));
                    let error = &self.error;
                    repaired.extend(quote!(= #error #end));
                    after
                }
                [token, after @ ..] => {
                    repaired.extend([token.clone()]);
                    after
                }
                [] => return repaired,
            };
        }
    }

    /// Finishes each `.` that no name follows.
    fn dots(&mut self, source: TokenStream) -> TokenStream {
        let tokens: Vec<_> = source.into_iter().collect();
        let mut repaired = TokenStream::new();
        for (position, token) in tokens.iter().enumerate() {
            repaired.extend([token.clone()]);
            let ends_range = matches!(&tokens[..position], [.., TokenTree::Punct(dot)] if dot.as_char() == '.' && dot.spacing() == Spacing::Joint);
            let is_finished = match tokens.get(position + 1) {
                Some(TokenTree::Ident(name)) => is_name(name) || name == "await",
                Some(TokenTree::Literal(_)) => true,
                next => next.is_some_and(|next| is_punct(next, '.')),
            };
            if is_punct(token, '.') && !ends_range && !is_finished {
                if !std::mem::replace(&mut self.has_found_dot, true) {
                    self.error = unfinished(token.span());
                }
                repaired.extend([Ident::new(UNFINISHED, token.span())]);
            }
        }
        repaired
    }

    /// Keeps the statements that parse, ends those that lack a `;`, and replaces the others.
    fn statements(&self, source: TokenStream) -> TokenStream {
        let Error(error) = &self.error;
        let repair = |input: ParseStream| {
            let mut repaired = TokenStream::new();
            while !input.is_empty() {
                if input.parse::<Option<Token![;]>>()?.is_some() {
                    continue;
                }
                if let Some(whole) = attempt(input, |input| input.parse::<Stmt>()) {
                    repaired.extend(whole.into_token_stream());
                    continue;
                }
                let binding = attempt(input, binding);
                let value = attempt(input, |input| input.parse::<Expr>());
                repaired.extend(match (binding, value) {
                    (None, Some(tail)) if input.is_empty() => tail.into_token_stream(),
                    (binding, Some(value)) if starts_statement(input) => quote!(#binding #value; #error),
                    (binding, value) => {
                        skip_statement(input, binding.is_none() && value.is_none())?;
                        if let Some(binding) = binding {
                            quote!(#binding #error; #error)
                        } else {
                            error.clone()
                        }
                    }
                });
            }
            Ok(repaired)
        };
        let repaired = repair.parse2(source).unwrap_or_else(|_| error.clone());
        if Block::parse_within.parse2(repaired.clone()).is_ok() { repaired } else { error.clone() }
    }
}

/// Parses, or leaves `input` as it is.
fn attempt<T>(input: ParseStream, parse: fn(ParseStream) -> syn::Result<T>) -> Option<T> {
    let fork = input.fork();
    // A parse can succeed with tokens left over inside a group, which syn reports only at the end.
    let parsed = parse(&fork).ok()?;
    let mut taken = TokenStream::new();
    let mut cursor = input.cursor();
    while cursor < fork.cursor() {
        let (token, next) = cursor.token_tree()?;
        taken.extend([token]);
        cursor = next;
    }
    parse.parse2(taken).ok()?;
    input.advance_to(&fork);
    Some(parsed)
}

/// `let pattern: Type =`, so that the names stay known.
fn binding(input: ParseStream) -> syn::Result<TokenStream> {
    let (keyword, pattern) = (input.parse::<Token![let]>()?, Pat::parse_single(input)?);
    let colon = input.parse::<Option<Token![:]>>()?;
    let ty = colon.map(|_| input.parse::<Type>()).transpose()?;
    let equals = input.parse::<Option<Token![=]>>()?.unwrap_or_default();
    Ok(quote!(#keyword #pattern #colon #ty #equals))
}

fn starts_statement(input: ParseStream) -> bool {
    input.is_empty() || input.cursor().ident().is_some() || input.cursor().literal().is_some()
}

/// Skips through a `;` or a block, or up to a `let`.
fn skip_statement(input: ParseStream, mut must_advance: bool) -> syn::Result<()> {
    while !input.is_empty() && (std::mem::take(&mut must_advance) || !input.peek(Token![let])) {
        let token: TokenTree = input.parse()?;
        if is_punct(&token, ';')
            || matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
        {
            break;
        }
    }
    Ok(())
}
