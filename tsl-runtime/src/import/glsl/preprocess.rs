//! Directives.
//!
//! naga's own preprocessor has no `##`, no bound on its time, memory or recursion, and blames a macro's definition for
//! a mistake in its use.

use std::rc::Rc;

use super::macros::{Macro, Macros};
use super::token::{self, Token, TokenKind};
use super::{condition, invalid};
use crate::import::fault::{Attempt, Fault};

/// Of one macro.
const PARAMETERS: usize = 256;

/// An open `#if`.
struct Conditional {
    at: u32,
    is_on: bool,
    /// Whether no later arm may be on.
    is_decided: bool,
    has_else: bool,
}

#[derive(Default)]
struct Preprocessor<'a> {
    macros: Macros<'a>,
    conditionals: Vec<Conditional>,
}

pub fn run(text: &str) -> Attempt<Vec<Token<'_>>> {
    let (tokens, mut preprocessor) = (token::split(text)?, Preprocessor::default());
    let (mut out, mut waiting) = (Vec::with_capacity(tokens.len()), Vec::with_capacity(tokens.len()));
    preprocessor.set_version("300", true);
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        match line {
            [Token { text: "#", .. }, directive @ ..] => {
                // The arguments of a macro may go on past other directives.
                if let [Token { text: "define" | "undef", .. }, ..] = directive {
                    preprocessor.macros.expand(&std::mem::take(&mut waiting), &mut out, 0)?;
                }
                preprocessor.directive(directive, text).map_err(|fault| fault.at(line[0].at))?;
            }
            _ if preprocessor.is_on() => waiting.extend(line),
            _ => {}
        }
    }
    if let Some(open) = preprocessor.conditionals.last() {
        return Err(invalid("this has no `#endif`", open.at));
    }
    preprocessor.macros.expand(&waiting, &mut out, 0)?;
    Ok(out)
}

impl<'a> Preprocessor<'a> {
    fn is_on(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.is_on)
    }

    fn set_version(&mut self, version: &'a str, is_es: bool) {
        let number = |text| {
            Rc::new(Macro {
                parameters: None,
                body: vec![Token { kind: TokenKind::Number, ..Token::new(text, 0) }],
            })
        };
        self.macros.defined.extend([
            ("__VERSION__", number(version)),
            ("GL_FRAGMENT_PRECISION_HIGH", number("1")),
            ("GL_ES", number("1")),
        ]);
        self.macros.defined.retain(|&name, _| is_es || name != "GL_ES");
    }

    fn directive(&mut self, line: &[Token<'a>], text: &str) -> Attempt<()> {
        let Some((&Token { text: name, at, .. }, rest)) = line.split_first() else { return Ok(()) };
        let subject = || {
            rest.first()
                .filter(|token| token.kind == TokenKind::Word)
                .ok_or_else(|| invalid(format!("`#{name}` needs a name"), at))
        };
        match name {
            "if" | "ifdef" | "ifndef" => {
                let is_on = self.is_on()
                    && if name == "if" {
                        self.holds(rest, at)?
                    } else {
                        self.macros.defined.contains_key(subject()?.text) == (name == "ifdef")
                    };
                self.conditionals.push(Conditional {
                    at,
                    is_on,
                    is_decided: is_on || !self.is_on(),
                    has_else: false,
                });
            }
            "elif" | "else" | "endif" => {
                let open = self.conditionals.pop().filter(|open| name == "endif" || !open.has_else);
                let open = open.ok_or_else(|| invalid(format!("this `#{name}` belongs to no `#if`"), at))?;
                if name != "endif" {
                    let is_on = !open.is_decided && (name == "else" || self.holds(rest, at)?);
                    self.conditionals.push(Conditional {
                        is_on,
                        is_decided: open.is_decided || is_on,
                        has_else: name == "else",
                        ..open
                    });
                }
            }
            _ if !self.is_on() => {}
            "define" => self.define(*subject()?, &rest[1..], text)?,
            "undef" => _ = self.macros.defined.remove(subject()?.text),
            "version" if let [number, profile @ ..] = rest => {
                self.set_version(
                    number.text,
                    number.text == "100" || profile.first().is_some_and(|profile| profile.text == "es"),
                );
            }
            "extension" | "pragma" | "line" => {}
            "include" => {
                return Err(Fault::new(
                    "`#include` cannot find files; paste the text, or join the files with `concat!`",
                ));
            }
            "error" => return Err(Fault::new("it reaches an `#error`")),
            _ => return Err(invalid(format!("there is no directive `#{name}`"), at)),
        }
        Ok(())
    }

    fn define(&mut self, name: Token<'a>, rest: &[Token<'a>], text: &str) -> Attempt<()> {
        let (mut parameters, mut body) = (None, rest);
        if text[name.at as usize + name.text.len()..].starts_with('(') {
            let malformed = || invalid("the parameters of a macro are names between commas", name.at);
            let end = rest.iter().position(|token| token.text == ")").ok_or_else(malformed)?;
            let names = rest[1..end].split(|token| token.text == ",").filter(|_| end > 1).map(|parameter| {
                match parameter {
                    [word] if word.kind == TokenKind::Word && end <= 2 * PARAMETERS => Ok(word.text),
                    _ => Err(malformed()),
                }
            });
            (parameters, body) = (Some(names.collect::<Attempt<_>>()?), &rest[end + 1..]);
        }
        let new = Rc::new(Macro { parameters, body: body.to_vec() });
        let texts = |of: &Macro<'a>| Vec::from_iter(of.body.iter().map(|token| token.text));
        match self.macros.defined.insert(name.text, new.clone()) {
            Some(old) if old.parameters != new.parameters || texts(&old) != texts(&new) => Err(invalid(
                format!("the macro `{}` is defined already, as something else", name.text),
                name.at,
            )),
            _ => Ok(()),
        }
    }

    fn holds(&mut self, mut line: &[Token<'a>], at: u32) -> Attempt<bool> {
        let (mut tokens, mut expanded) = (Vec::new(), Vec::new());
        while let Some((&first, rest)) = line.split_first() {
            let (token, rest) = match (first.text, rest) {
                (
                    "defined",
                    [Token { text: "(", .. }, name, Token { text: ")", .. }, rest @ ..] | [name, rest @ ..],
                ) => {
                    let answer = if self.macros.defined.contains_key(name.text) { "1" } else { "0" };
                    (Token { kind: TokenKind::Number, ..first.saying(answer) }, rest)
                }
                _ => (first, rest),
            };
            tokens.push(token);
            line = rest;
        }
        self.macros.expand(&tokens, &mut expanded, 0)?;
        condition::holds(&expanded).ok_or_else(|| invalid("this condition is no expression of integers", at))
    }
}
