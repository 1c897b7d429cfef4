//! Directives and macros.
//!
//! naga's own preprocessor has no `##`, no bound on its time, memory or recursion, and blames a macro's definition for
//! a mistake in its use.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::token::{self, Token, TokenKind};
use super::{condition, invalid};
use crate::graph::with_room;
use crate::import::fault::{Attempt, Fault};
use crate::import::intern;

/// The most tokens that macros may give and take in all.
const TOKENS: usize = 1 << 20;
/// Macros in the arguments of macros.
const DEPTH: usize = 256;

struct Macro<'a> {
    /// None for one that takes no parentheses.
    parameters: Option<Vec<&'a str>>,
    body: Vec<Token<'a>>,
}

/// An open `#if`.
struct Conditional {
    at: u32,
    is_on: bool,
    /// Whether no later arm may be on.
    is_decided: bool,
    has_else: bool,
}

#[derive(Clone, Copy)]
enum Unexpanded<'a> {
    Token(Token<'a>),
    /// The end of this macro's body.
    End(&'a str),
}

#[derive(Default)]
struct Preprocessor<'a> {
    macros: FxHashMap<&'a str, Rc<Macro<'a>>>,
    conditionals: Vec<Conditional>,
    /// The macros that are being expanded.
    active: FxHashSet<&'a str>,
    work: usize,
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
                    preprocessor.expand(&std::mem::take(&mut waiting), &mut out, 0)?;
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
    preprocessor.expand(&waiting, &mut out, 0)?;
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
        self.macros.extend([
            ("__VERSION__", number(version)),
            ("GL_FRAGMENT_PRECISION_HIGH", number("1")),
            ("GL_ES", number("1")),
        ]);
        self.macros.retain(|&name, _| is_es || name != "GL_ES");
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
                        self.macros.contains_key(subject()?.text) == (name == "ifdef")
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
            "undef" => _ = self.macros.remove(subject()?.text),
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
                    [word] if word.kind == TokenKind::Word && end <= 2 * DEPTH => Ok(word.text),
                    _ => Err(malformed()),
                }
            });
            (parameters, body) = (Some(names.collect::<Attempt<_>>()?), &rest[end + 1..]);
        }
        let new = Rc::new(Macro { parameters, body: body.to_vec() });
        let texts = |of: &Macro<'a>| Vec::from_iter(of.body.iter().map(|token| token.text));
        match self.macros.insert(name.text, new.clone()) {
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
                    let answer = if self.macros.contains_key(name.text) { "1" } else { "0" };
                    (Token { kind: TokenKind::Number, ..first.saying(answer) }, rest)
                }
                _ => (first, rest),
            };
            tokens.push(token);
            line = rest;
        }
        self.expand(&tokens, &mut expanded, 0)?;
        condition::holds(&expanded).ok_or_else(|| invalid("this condition is no expression of integers", at))
    }

    fn spend(&mut self, tokens: usize, at: u32) -> Attempt<()> {
        self.work += tokens + 1;
        if self.work > TOKENS {
            Err(Fault::limit(format!("macros expand to more than the limit of {TOKENS} tokens")).at(at))
        } else {
            Ok(())
        }
    }

    fn expand(&mut self, tokens: &[Token<'a>], out: &mut Vec<Token<'a>>, depth: usize) -> Attempt<()> {
        let mut stack = Vec::from_iter(tokens.iter().rev().copied().map(Unexpanded::Token));
        while let Some(token) = self.pop(&mut stack) {
            let found = self
                .macros
                .get(token.text)
                .filter(|_| token.kind == TokenKind::Word && !token.is_final)
                .cloned();
            let Some(found) = found.as_ref().filter(|_| !self.active.contains(token.text)) else {
                out.push(Token { is_final: token.is_final || found.is_some(), ..token });
                continue;
            };
            let mut arguments = Vec::new();
            if let Some(parameters) = &found.parameters {
                match self.pop(&mut stack) {
                    Some(Token { text: "(", .. }) => {
                        arguments = self.arguments(&mut stack, token, parameters.len())?
                    }
                    other => {
                        stack.extend(other.map(Unexpanded::Token));
                        out.push(token);
                        continue;
                    }
                }
            }
            if depth == DEPTH {
                return Err(
                    Fault::limit(format!("macros nest deeper than the limit of {DEPTH}")).at(token.at)
                );
            }
            let body = with_room(|| self.substitute(found, &arguments, token.at, depth))?;
            self.active.insert(token.text);
            stack.push(Unexpanded::End(token.text));
            stack.extend(body.into_iter().rev().map(Unexpanded::Token));
        }
        Ok(())
    }

    fn pop(&mut self, stack: &mut Vec<Unexpanded<'a>>) -> Option<Token<'a>> {
        loop {
            match stack.pop()? {
                Unexpanded::Token(token) => return Some(token),
                Unexpanded::End(name) => self.active.remove(name),
            };
        }
    }

    /// Those of the macro `name`, after its parenthesis.
    fn arguments(
        &mut self,
        stack: &mut Vec<Unexpanded<'a>>,
        name: Token,
        count: usize,
    ) -> Attempt<Vec<Vec<Token<'a>>>> {
        let (mut arguments, mut last, mut open) = (Vec::new(), Vec::new(), 0);
        loop {
            let token = self
                .pop(stack)
                .ok_or_else(|| invalid(format!("the arguments of `{}` never end", name.text), name.at))?;
            self.spend(0, name.at)?;
            match token.text {
                ")" if open == 0 => break,
                "," if open == 0 => arguments.push(std::mem::take(&mut last)),
                text => {
                    open += i32::from(text == "(") - i32::from(text == ")");
                    last.push(token);
                }
            }
        }
        if count > 0 || !last.is_empty() || !arguments.is_empty() {
            arguments.push(last);
        }
        if arguments.len() != count {
            return Err(invalid(
                format!(
                    "the macro `{}` takes {count} arguments, and is given {}",
                    name.text,
                    arguments.len()
                ),
                name.at,
            ));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        of: &Macro<'a>,
        arguments: &[Vec<Token<'a>>],
        at: u32,
        depth: usize,
    ) -> Attempt<Vec<Token<'a>>> {
        let (mut out, mut expanded) = (Vec::<Token>::new(), vec![None; arguments.len()]);
        let is_paste = |position: usize| of.body.get(position).is_some_and(|token| token.text == "##");
        // Where the left side of a `##` would start.
        let mut left = 0;
        for (position, token) in of.body.iter().enumerate().filter(|&(position, _)| !is_paste(position)) {
            let (start, follows_paste) = (out.len(), is_paste(position.wrapping_sub(1)));
            match of.parameters.iter().flatten().position(|&parameter| parameter == token.text) {
                None => out.push(Token { at, ..*token }),
                Some(parameter) if follows_paste || is_paste(position + 1) => {
                    out.extend(&arguments[parameter])
                }
                Some(parameter) => {
                    if expanded[parameter].is_none() {
                        self.expand(
                            &arguments[parameter],
                            expanded[parameter].insert(Vec::new()),
                            depth + 1,
                        )?;
                    }
                    out.extend(expanded[parameter].iter().flatten());
                }
            }
            self.spend(out.len() - start, at)?;
            if !follows_paste {
                left = start;
            } else if left < start && start < out.len() {
                let joined = [out[start - 1].text, out.remove(start).text].concat();
                self.spend(joined.len(), at)?;
                out[start - 1] = match *token::split(intern::name(&joined)).unwrap_or_default() {
                    [token] => Token { at, ..token },
                    _ => return Err(invalid(format!("`##` makes `{joined}`, which is not one token"), at)),
                };
            }
        }
        self.spend(0, at).map(|()| out)
    }
}
