//! The expansion of macros.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::invalid;
use super::token::{self, Token, TokenKind};
use crate::graph::with_room;
use crate::import::fault::{Attempt, Fault};
use crate::import::intern;

/// The most tokens that macros may give and take in all.
const TOKENS: usize = 1 << 20;
/// Macros in the arguments of macros.
const DEPTH: usize = 256;

pub struct Macro<'a> {
    /// None for one that takes no parentheses.
    pub parameters: Option<Vec<&'a str>>,
    pub body: Vec<Token<'a>>,
}

#[derive(Clone, Copy)]
enum Unexpanded<'a> {
    Token(Token<'a>),
    /// The end of this macro's body.
    End(&'a str),
}

#[derive(Default)]
pub struct Macros<'a> {
    pub defined: FxHashMap<&'a str, Rc<Macro<'a>>>,
    /// Those that are being expanded.
    active: FxHashSet<&'a str>,
    work: usize,
}

impl<'a> Macros<'a> {
    fn spend(&mut self, tokens: usize, at: u32) -> Attempt<()> {
        self.work += tokens + 1;
        if self.work > TOKENS {
            Err(Fault::limit(format!("macros expand to more than the limit of {TOKENS} tokens")).at(at))
        } else {
            Ok(())
        }
    }

    pub fn expand(&mut self, tokens: &[Token<'a>], out: &mut Vec<Token<'a>>, depth: usize) -> Attempt<()> {
        let mut stack = Vec::from_iter(tokens.iter().rev().copied().map(Unexpanded::Token));
        while let Some(token) = self.pop(&mut stack) {
            let found = self
                .defined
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
