//! Calls and constructors.

use super::token::{Token, TokenKind};
use super::{Adapter, builtins, escaped, invalid};
use crate::import::fault::{Attempt, Fault};
use crate::import::source::OURS;

impl<'a> Adapter<'a> {
    pub(super) fn constructor(&mut self) -> Attempt<()> {
        let (start, ty) = (self.out.len(), self.input[self.next]);
        self.next += 1;
        self.out.push(ty.saying(escaped(ty.text)));
        self.dimensions()?;
        let is_plain = self.out.len() == start + 1;
        let count = self.arguments(0)?;
        let is_number =
            |token: &Token| token.kind == TokenKind::Number || matches!(token.text, "-" | "(" | ")");
        if !is_plain || count != 1 || self.out[start + 1..].iter().all(is_number) {
            return Ok(());
        }
        if let "mat2" | "mat2x2" = ty.text {
            // naga makes each column of `mat2(v)` the whole `vec4`.
            self.out[start].text = "__mat2";
            self.called.insert("__mat2");
            self.tallies.variables += 1;
        } else if builtins::is_value_type(ty.text) && ty.text.contains("vec") {
            // naga gives `vec3(b)` the size of the bools. A second constructor sees numbers.
            self.say_before(start, "(");
            self.say_before(start, ty.text);
            self.say(")");
        }
        Ok(())
    }

    pub(super) fn call(&mut self, name: Token<'a>) -> Attempt<()> {
        let outputs = self.functions.get(name.text).copied();
        if outputs.is_some() {
            self.out.push(name.saying(escaped(name.text)));
            self.current.callees.insert(name.text);
            self.note_effect();
        } else {
            if name.text.starts_with(OURS) {
                return Err(invalid(format!("there is no function `{}`", name.text), name.at));
            }
            self.out.push(name.saying(builtins::modern_name(name.text)));
            self.tallies.builtins += 1;
            self.tallies.hazards += 1;
            // Some of them are functions of ours.
            self.tallies.variables +=
                u32::from(matches!(name.text, "modf" | "dot" | "normalize" | "reflect"));
            self.tallies.effects += u32::from(name.text == "modf");
        }
        self.called.insert(name.text);
        self.arguments(outputs.unwrap_or(if name.text == "modf" { 0b10 } else { 0 })).map(drop)
    }

    /// Gives their number. `outputs` has a bit for each that may be changed.
    fn arguments(&mut self, outputs: u64) -> Attempt<u32> {
        self.expect("(")?;
        let mut count = 0;
        if self.peek(0) != ")" && !(self.peek(1) == ")" && self.skip("void")) {
            loop {
                let at = self.here();
                self.assignment()?;
                // naga evaluates it twice.
                if !self.indices.is_empty() && outputs.unbounded_shr(count) & 1 == 1 {
                    return Err(Fault::new(
                        "the index of an `out` argument cannot have effects or calls; compute it first",
                    )
                    .at(at));
                }
                count += 1;
                if !self.copies(",") {
                    break;
                }
            }
        }
        self.expect(")").map(|()| count)
    }
}
