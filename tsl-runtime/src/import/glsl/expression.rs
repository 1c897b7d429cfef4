//! Expressions.

use super::token::{self, Token, TokenKind, precedence};
use super::{Adapter, Denoted, builtins, escaped, invalid};
use crate::import::fault::{Attempt, Fault};
use crate::import::intern;

/// Rewriting an operator may move all that comes before it.
const CHAIN: usize = 5_000;
/// Beyond this many tokens, local constants are no longer written out.
const SUBSTITUTED: usize = 1 << 20;

impl<'a> Adapter<'a> {
    pub(super) fn expression(&mut self) -> Attempt<()> {
        self.assignment()?;
        while self.copies(",") {
            self.tallies.variables += 1;
            self.assignment()?;
        }
        Ok(())
    }

    /// The length of an array, or the label of a case.
    pub(super) fn constant_expression(&mut self) -> Attempt<()> {
        let (at, before, outer) =
            (self.here(), self.tallies.variables, std::mem::replace(&mut self.needs_constant, true));
        self.assignment()?;
        (self.needs_constant, self.contexts) = (outer, self.contexts + 1);
        if self.tallies.variables > before {
            return Err(Fault::new(
                "this must be a constant, made of literals, operators and other such constants",
            )
            .at(at));
        }
        Ok(())
    }

    pub(super) fn assignment(&mut self) -> Attempt<()> {
        let start = self.out.len();
        self.binary(0)?;
        match self.peek(0) {
            "?" => {
                self.copy();
                self.nested(Self::expression)?;
                self.expect(":")?;
                self.nested(Self::assignment)?;
                self.tallies.variables += 1;
            }
            operator @ ("=" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "^=" | "|=") => {
                let is_hoisted = operator != "=" && self.hoist_indices(start);
                if self.is_in_column && !is_hoisted {
                    self.assign_in_column(start, operator)?;
                } else {
                    self.copy();
                    self.nested(Self::assignment)?;
                }
                self.say(if is_hoisted { ")" } else { "" });
                self.note_effect();
            }
            _ => {}
        }
        Ok(())
    }

    /// naga cannot assign to `m[3].xy`, which is what has been written from `start` on. A function of ours does.
    fn assign_in_column(&mut self, start: usize, operator: &'a str) -> Attempt<()> {
        let (target, dot) = (self.out[start..].to_vec(), self.out.len() - 2);
        let setter = intern::name(&[builtins::SETTER, self.out[dot + 1].text].concat());
        self.called.insert(setter);
        self.out.truncate(dot);
        self.next += 1;
        self.say_before(start, "(");
        self.say_before(start, setter);
        self.say(",");
        if operator != "=" {
            self.out.extend(target);
            self.say(&operator[..operator.len() - 1]);
        }
        self.say("(");
        self.nested(Self::assignment)?;
        self.say("))");
        Ok(())
    }

    pub(super) fn note_effect(&mut self) {
        self.tallies.effects += 1;
        self.tallies.hazards += 1;
        self.tallies.variables += 1;
    }

    /// naga evaluates the left side of `a[i++] += x` twice. This starts `(k = i++, a[k] += x)` in its place.
    fn hoist_indices(&mut self, start: usize) -> bool {
        let indices = std::mem::take(&mut self.indices);
        let mut hoisted = Vec::new();
        for index in indices.iter().rev().filter(|index| index.start >= start) {
            let (name, at) = (self.invent("index"), self.out[index.start].at);
            self.current.temporaries.push(name);
            let value = self.out.splice(index.clone(), [Token::new(name, at)]);
            let [name, assigns, end] = [name, "= int(", "),"].map(|text| Token::new(text, at));
            hoisted.splice(..0, [name, assigns].into_iter().chain(value).chain([end]));
        }
        let is_any = !hoisted.is_empty();
        if is_any {
            self.out.splice(start..start, hoisted);
            self.say_before(start, "(");
        }
        is_any
    }

    fn binary(&mut self, least: u8) -> Attempt<()> {
        let start = self.out.len();
        self.nested(Self::unary)?;
        for count in 0.. {
            let operator = self.peek(0);
            let Some(binding) = precedence(operator).filter(|&binding| binding >= least) else { break };
            if count == CHAIN {
                return Err(Fault::limit(format!("this chains more than the limit of {CHAIN} operators"))
                    .at(self.here()));
            }
            let (position, before) = (self.out.len(), self.tallies.hazards);
            self.copy();
            self.binary(binding + 1)?;
            (self.indices, self.is_in_column) = (Vec::new(), false);
            match (operator, &self.out[position + 1..]) {
                // naga evaluates both sides.
                ("&&" | "||", _) if self.tallies.hazards > before => {
                    let (middle, end) = if operator == "&&" { ("?", ": false )") } else { ("? true :", ")") };
                    self.out[position].text = middle;
                    self.say(end);
                    self.say_before(start, "(");
                    self.tallies.variables += 1;
                }
                // naga refuses `1.0 / 0.0`, which is how people write infinity.
                ("/", [divisor]) if token::float(divisor.text) == Some(0.0) => {
                    self.say_before(position + 1, "__unfolded(");
                    self.say(")");
                    self.called.insert("__unfolded");
                    self.tallies.variables += 1;
                }
                // Nor does it let `1 << 31` lose a bit.
                ("<<", [count])
                    if position == start + 1
                        && let (Some(bits), Some(count @ ..32)) =
                            (token::integer(self.out[start].text), token::integer(count.text)) =>
                {
                    self.out.truncate(position);
                    self.out[start].text = literal(bits << count, self.out[start].text);
                }
                _ => {}
            }
            self.tallies.hazards += u32::from(matches!(operator, "/" | "%"));
        }
        Ok(())
    }

    fn unary(&mut self) -> Attempt<()> {
        match self.peek(0) {
            "++" | "--" => self.note_effect(),
            // naga has no `-1u`.
            "-" if self.peek(1).ends_with(['u', 'U'])
                && let Some(bits) = token::integer(self.peek(1)) =>
            {
                self.next += 2;
                self.say(literal(bits.wrapping_neg(), "u"));
                return Ok(());
            }
            "+" | "-" | "!" | "~" => {}
            _ => return self.postfix(),
        }
        self.copy();
        self.nested(Self::unary)
    }

    fn postfix(&mut self) -> Attempt<()> {
        let (mut indices, mut name, mut is_in_column) = (Vec::new(), self.peek(0), false);
        self.primary()?;
        loop {
            match self.peek(0) {
                "[" => {
                    self.copy();
                    let (start, before) = (self.out.len(), self.tallies.effects);
                    self.expression()?;
                    indices.extend((self.tallies.effects > before).then_some(start..self.out.len()));
                    self.expect("]")?;
                    is_in_column = false;
                    self.tallies.hazards += 1;
                    self.tallies.variables += 1;
                }
                "." => {
                    is_in_column = self.input[self.next - 1].text == "]" && self.matrices.contains(name);
                    self.copy();
                    let field = self.name()?;
                    (name, is_in_column) =
                        (field.text, is_in_column && builtins::least_width(field.text).is_some());
                    self.out.push(field.saying(escaped(field.text)));
                    if field.text == "length" && self.copies("(") {
                        self.expect(")")?;
                    }
                }
                "++" | "--" => {
                    is_in_column = false;
                    self.copy();
                    self.note_effect();
                }
                _ => break,
            }
        }
        (self.indices, self.is_in_column) = (indices, is_in_column);
        Ok(())
    }

    fn primary(&mut self) -> Attempt<()> {
        match self.input.get(self.next).copied() {
            Some(Token { kind: TokenKind::Number, text, at, .. }) => {
                if token::integer(text).is_none() && !token::float(text).is_some_and(f32::is_finite) {
                    return Err(invalid(format!("`{text}` is no number of 32 bits"), at));
                }
                self.copy();
            }
            Some(Token { text: "true" | "false", .. }) => self.copy(),
            Some(Token { text: "(", .. }) => {
                self.copy();
                self.expression()?;
                self.expect(")")?;
            }
            Some(token) if self.is_value_type(token.text) => self.constructor()?,
            Some(token) if token.kind == TokenKind::Word && !builtins::is_keyword(token.text) => {
                self.next += 1;
                if self.peek(0) == "(" { self.call(token)? } else { self.variable(token) }
            }
            _ => return Err(self.unexpected("an expression")),
        }
        Ok(())
    }

    fn variable(&mut self, name: Token<'a>) {
        match self.names.get(name.text) {
            // naga has constants only outside functions.
            Some(Denoted::LocalConstant(value)) if self.needs_constant && self.substituted < SUBSTITUTED => {
                self.substituted += value.len();
                return self.out.extend(value);
            }
            Some(Denoted::Constant) => {}
            Some(Denoted::Variable | Denoted::LocalConstant(_)) => self.tallies.variables += 1,
            Some(&Denoted::Sampler(ty)) => {
                self.current.samplers.entry(name.text).or_insert(Some(ty));
                self.tallies.variables += 1;
            }
            None => {
                self.undeclared.push(name.text);
                self.current.samplers.entry(name.text).or_insert(None);
                self.tallies.variables += 1;
            }
        }
        self.out.push(name.saying(escaped(name.text)));
    }
}

/// One with these bits, and the type of `like`.
fn literal(bits: u32, like: &str) -> &'static str {
    intern::name(&format!("{bits:#x}{}", if like.ends_with(['u', 'U']) { "u" } else { "" }))
}
