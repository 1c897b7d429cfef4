//! The macros that a shader can use: `host!`, `dbg!`, `matches!` and the assertions.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, ExprMatch, Lit, LitStr, Macro, Token};

use super::Body;
use super::expr::{anchor, bare, path_span};
use crate::input::error;

/// The Rust inside a `host!`, in parentheses.
pub struct HostCode(TokenStream);

pub fn host_code(call: &Macro) -> Option<HostCode> {
    let (span, code) = (call.delimiter.span().join(), &call.tokens);
    let is_expression = || syn::parse2::<Expr>(code.clone()).is_ok();
    call.path.is_ident("host").then(|| {
        HostCode(if is_expression() {
            quote_spanned!(span=> (#code))
        } else {
            quote_spanned!(span=> ({ #code }))
        })
    })
}

pub fn host_code_in(expr: &Expr) -> Option<HostCode> {
    if let Expr::Macro(call) = bare(expr) { host_code(&call.mac) } else { None }
}

impl Body<'_> {
    pub(super) fn host(&mut self, code: HostCode) -> TokenStream {
        self.runs_host_code = true;
        code.0
    }

    pub(super) fn macro_call(&mut self, call: &Macro) -> TokenStream {
        let span = path_span(&call.path);
        let name = call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let arguments = || call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        let lowered = match name.strip_prefix("debug_").unwrap_or(&name) {
            _ if call.path.is_ident("host") => {
                Ok(self.read(&Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: call.clone() })))
            }
            "compile_error" => Ok(call.to_token_stream()),
            "matches" => call
                .parse_body_with(|input: ParseStream| as_match(input, span))
                .map(|test| self.matched(&test)),
            "dbg" => arguments().map(|arguments| self.debug(span, arguments.iter().collect())),
            kind @ ("assert" | "assert_eq" | "assert_ne") => {
                arguments().map(|arguments| self.assertion(span, kind, arguments.iter().collect()))
            }
            "panic" | "unreachable" | "todo" | "unimplemented" => Ok(error(
                span,
                "a shader cannot panic; write `assert!(false, \"..\")`, which `eval` checks, and give a value",
            )),
            "println" | "print" | "eprintln" | "eprint" => {
                Ok(error(span, "a shader cannot print; write `dbg!(value)`, which `eval` shows"))
            }
            "shader" => Ok(error(span, "this is a shader already; write a closure or a `fn`")),
            _ => Ok(error(
                span,
                format!("a shader cannot use `{name}!`; write `host!(..)` around it to run it in Rust"),
            )),
        };
        lowered.unwrap_or_else(|error| crate::input::error(error.span(), error))
    }

    fn debug(&mut self, span: Span, arguments: Vec<&Expr>) -> TokenStream {
        let mut shown = Vec::new();
        for argument in arguments {
            let (value, text) = (self.expr(argument), source_text(argument));
            shown.push(quote_spanned!(span=> __tsl::debug(#value, #text)));
        }
        match &shown[..] {
            [] => error(span, "give `dbg!` a value to show"),
            [only] => only.clone(),
            _ => quote_spanned!(span=> __tsl::tuple((#(#shown,)*))),
        }
    }

    fn assertion(&mut self, span: Span, kind: &str, arguments: Vec<&Expr>) -> TokenStream {
        let [left, right] = [(); 2].map(|()| self.temporary(span));
        let (before, condition, failure, mut shown, rest) = match (kind, &arguments[..]) {
            ("assert", [condition, rest @ ..]) => {
                (None, self.expr(condition), source_text(condition), Vec::new(), rest)
            }
            ("assert_eq" | "assert_ne", [first, second, rest @ ..]) => {
                let (values, is_eq) = (self.all([*first, *second]), kind == "assert_eq");
                let equal = quote_spanned!(anchor(second)=> __tsl::operators::equals(#left, #right));
                let condition =
                    if is_eq { equal } else { quote_spanned!(span=> __tsl::operators::not(#equal)) };
                let failure = format!(
                    "{} {} {}",
                    source_text(first),
                    if is_eq { "==" } else { "!=" },
                    source_text(second)
                );
                (
                    Some(quote!(let (#left, #right) = (#(#values),*);)),
                    condition,
                    failure,
                    vec![quote!(#left), quote!(#right)],
                    rest,
                )
            }
            _ => return error(span, format!("`{kind}!` needs something to check")),
        };
        let message = match rest {
            [] => format!("assertion failed: {failure}"),
            [Expr::Lit(ExprLit { lit: Lit::Str(message), .. }), values @ ..] => {
                let Some((text, values)) = placeholders(message, values) else {
                    return error(
                        message.span(),
                        "each `{}` in this message needs a value, and each value a `{}`",
                    );
                };
                shown.splice(..0, self.all(&values));
                text
            }
            [other, ..] => return error(anchor(other), "the message must be a string literal"),
        };
        quote_spanned!(span=> { #before __tsl::assert(#condition, #message, &[#(__tsl::shown(#shown)),*]) })
    }
}

/// The `match` that the arguments of `matches!` stand for.
fn as_match(input: ParseStream, span: Span) -> syn::Result<ExprMatch> {
    let (value, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
    let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?.into_iter();
    input.parse::<Option<Token![,]>>()?;
    syn::parse2(
        quote_spanned!(span=> match (#value) { #pattern #(if #guard)* => true, #[allow(unreachable_patterns)] _ => false }),
    )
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
