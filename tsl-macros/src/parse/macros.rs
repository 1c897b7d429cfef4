//! The macros that a shader can use: `host!`, `dbg!`, `matches!`, the assertions and the panics.

use proc_macro2::Span;
use quote::{ToTokens, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, LitStr, Macro, Token};

use super::Parser;
use super::expr::{anchor, bare, steps};
use crate::tree::{self, Assertion, Error, Host, Kind, Literal, ends_in, last_name, member_name, path_span};

pub fn is_host(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Macro(call) if ends_in(&call.mac.path, &["host"]))
}

pub fn host(expr: &Expr) -> Option<Host> {
    let (Expr::Macro(call), true) = (bare(expr), is_host(expr)) else { return None };
    let (span, code) = (call.mac.delimiter.span().join(), &call.mac.tokens);
    let Ok(expr) = syn::parse2::<Expr>(code.clone()) else {
        return Some(Host { code: quote_spanned!(span=> ({ #code })), name: String::new() });
    };
    let name = match (&expr, steps(&expr).0) {
        (Expr::Field(field), _) => member_name(&field.member),
        (_, Expr::Path(root)) => last_name(&root.path),
        _ => String::new(),
    };
    Some(Host { code: quote_spanned!(span=> (#code)), name })
}

impl Parser {
    /// Any but `host!`.
    pub(super) fn macro_call(&mut self, call: &Macro) -> Result<Kind, Error> {
        let (span, name) = (path_span(&call.path), last_name(&call.path));
        let malformed = |error: syn::Error| Error::new(error.span(), error);
        let arguments =
            || call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).map_err(malformed);
        let message = match name.strip_prefix("debug_").unwrap_or(&name) {
            "compile_error" => return Err(Error(call.to_token_stream())),
            "matches" => {
                let (value, pattern, guard) = call.parse_body_with(matches_arguments).map_err(malformed)?;
                let [yes, no] = [true, false].map(|value| {
                    tree::Expr::new(
                        span,
                        Kind::Literal(Literal {
                            minus: None,
                            token: Lit::Bool(syn::LitBool { value, span }),
                        }),
                    )
                });
                return Ok(self.test(span, &value, (&pattern, guard.as_ref()), [yes, no]));
            }
            "dbg" => return self.debug(span, arguments()?.iter()),
            kind @ ("assert" | "assert_eq" | "assert_ne") => {
                return self.assertion(span, kind, &Vec::from_iter(&arguments()?));
            }
            kind @ ("panic" | "unreachable" | "todo" | "unimplemented") => {
                return self.panic(span, kind, &Vec::from_iter(&arguments()?));
            }
            "println" | "print" | "eprintln" | "eprint" => {
                "a shader cannot print; write `dbg!(value)`, which `eval` shows"
            }
            "shader" => "this is a shader already; write a closure or a `fn`",
            _ => &format!("a shader cannot use `{name}!`; write `host!(..)` around it to run it in Rust"),
        };
        Err(Error::new(span, message))
    }

    fn debug<'e>(&mut self, span: Span, values: impl Iterator<Item = &'e Expr>) -> Result<Kind, Error> {
        let show = |value| tree::Expr::new(span, Kind::Debug(self.boxed(value), source_text(value)));
        let mut shown: Vec<_> = values.map(show).collect();
        match shown.len() {
            0 => Err(Error::new(span, "give `dbg!` a value to show")),
            1 => Ok(shown.remove(0).kind),
            _ => Ok(Kind::Tuple(shown)),
        }
    }

    fn assertion(&mut self, span: Span, kind: &str, arguments: &[&Expr]) -> Result<Kind, Error> {
        let (condition, compared, failure, rest) = match (kind, arguments) {
            ("assert", [condition, rest @ ..]) => (condition, None, source_text(condition), rest),
            ("assert_eq" | "assert_ne", [first, second, rest @ ..]) => {
                let (is_eq, [left, right]) = (kind == "assert_eq", [*first, *second].map(source_text));
                let failure = format!("{left} {} {right}", if is_eq { "==" } else { "!=" });
                (first, Some((self.expr(second), is_eq)), failure, rest)
            }
            _ => return Err(Error::new(span, format!("`{kind}!` needs something to check"))),
        };
        let (message, values) =
            formatted(rest)?.unwrap_or_else(|| (format!("assertion failed: {failure}"), Vec::new()));
        let (condition, values) = (self.expr(condition), self.all(&values));
        Ok(Kind::Assert(Box::new(Assertion { condition, compared, message, values })))
    }

    fn panic(&mut self, span: Span, kind: &str, arguments: &[&Expr]) -> Result<Kind, Error> {
        let cause = match kind {
            "panic" => "explicit panic",
            "unreachable" => "entered unreachable code",
            "todo" => "not yet implemented",
            _ => "not implemented",
        };
        let (message, values) = match formatted(arguments)? {
            Some((message, values)) if kind != "panic" => (format!("{cause}: {message}"), values),
            given => given.unwrap_or_else(|| (cause.to_owned(), Vec::new())),
        };
        let (condition, values) = (self.expr(&syn::parse_quote_spanned!(span=> false)), self.all(&values));
        Ok(Kind::Panic(
            Box::new(Assertion { condition, compared: None, message, values }),
            kind != "unreachable",
        ))
    }
}

/// The message that these arguments give, if there are any, and its values.
fn formatted(arguments: &[&Expr]) -> Result<Option<(String, Vec<Expr>)>, Error> {
    match arguments {
        [] => Ok(None),
        [Expr::Lit(ExprLit { lit: Lit::Str(message), .. }), values @ ..] => {
            placeholders(message, values).map(Some).ok_or_else(|| {
                Error::new(message.span(), "each `{}` in this message needs a value, and each value a `{}`")
            })
        }
        [other, ..] => Err(Error::new(anchor(other), "the message must be a string literal")),
    }
}

fn matches_arguments(input: ParseStream) -> syn::Result<(Expr, syn::Pat, Option<Expr>)> {
    let (value, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
    let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>().map(|_| (value, pattern, guard))
}

/// A message such as `"{x:.2} is above {}"` with a plain `{}` in each place, and the value for each.
fn placeholders(message: &LitStr, arguments: &[&Expr]) -> Option<(String, Vec<Expr>)> {
    let (source, mut text, mut values) = (message.value(), String::new(), Vec::new());
    let (mut rest, mut positions, mut is_used) = (&*source, 0.., vec![false; arguments.len()]);
    while let Some(brace) = rest.find(['{', '}']) {
        let (before, from_brace) = rest.split_at(brace);
        text += before;
        if from_brace.starts_with("{{") || from_brace.starts_with("}}") {
            text += &from_brace[..1];
            rest = &from_brace[2..];
            continue;
        }
        let (inside, after) = from_brace.strip_prefix('{')?.split_once('}')?;
        let key = inside.split(':').next()?;
        let position = match key {
            "" => positions.next(),
            _ => key.parse().ok().or_else(|| arguments.iter().position(|argument| named(argument).0 == key)),
        };
        values.push(match position {
            Some(position) => {
                *is_used.get_mut(position)? = true;
                named(arguments[position]).1.clone()
            }
            None => Expr::Path(LitStr::new(key, message.span()).parse().ok()?),
        });
        text += "{}";
        rest = after;
    }
    (!is_used.contains(&false)).then(|| (text + rest, values))
}

/// The name and the value of a format argument. Only `name = value` has a name.
fn named(argument: &Expr) -> (String, &Expr) {
    match argument {
        Expr::Assign(assign) => (assign.left.to_token_stream().to_string(), &assign.right),
        _ => (String::new(), argument),
    }
}

/// An expression, spaced about as people write it.
fn source_text(expr: &Expr) -> String {
    let text = expr.to_token_stream().to_string().replace('\n', " ");
    [(" . ", "."), (" ,", ","), (" :: ", "::")]
        .iter()
        .fold(text, |text, (wide, narrow)| text.replace(wide, narrow))
}
