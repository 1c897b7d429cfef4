//! Statements.

use super::Adapter;
use super::token::Token;
use crate::import::fault::Attempt;

impl<'a> Adapter<'a> {
    /// Those of a block, with its closing brace.
    pub(super) fn statements(&mut self) -> Attempt<()> {
        while self.peek(0) != "}" && self.next < self.input.len() {
            self.nested(Self::statement)?;
        }
        self.expect("}")
    }

    fn statement(&mut self) -> Attempt<()> {
        match self.peek(0) {
            "{" => {
                self.copy();
                self.scoped(Self::statements)
            }
            "if" => {
                self.copy();
                self.condition()?;
                self.branch()?;
                match (self.copies("else"), self.peek(0)) {
                    (true, "if") => self.nested(Self::statement),
                    (true, _) => self.branch(),
                    (false, _) => Ok(()),
                }
            }
            "while" => {
                self.copy();
                self.condition()?;
                self.turns()
            }
            "do" => self.do_while(),
            "for" => self.scoped(Self::for_loop),
            "switch" => {
                self.copy();
                self.condition()?;
                self.expect("{")?;
                self.scoped(Self::statements)
            }
            "case" | "default" => {
                if !self.copies("default") {
                    self.copy();
                    self.constant_expression()?;
                }
                self.expect(":")
            }
            "return" if self.peek(1) != ";" => self.result(),
            "return" | "break" | "continue" | "discard" => {
                self.copy();
                self.expect(";")
            }
            _ => self.simple_statement(),
        }
    }

    /// A declaration, an expression or nothing, with its semicolon.
    fn simple_statement(&mut self) -> Attempt<()> {
        if self.starts_declaration() {
            return self.declaration(false);
        }
        if self.peek(0) != ";" {
            self.assignment()?;
            // Between naga's commas, each must have a value.
            while self.skip(",") {
                self.say(";");
                self.assignment()?;
            }
        }
        self.expect(";")
    }

    fn condition(&mut self) -> Attempt<()> {
        self.expect("(")?;
        self.expression()?;
        self.expect(")")
    }

    /// A statement within another. It gets braces, as it may become several.
    fn branch(&mut self) -> Attempt<()> {
        let is_block = self.peek(0) == "{";
        self.say(if is_block { "" } else { "{" });
        self.nested(|this| this.scoped(Self::statement))?;
        self.say(if is_block { "" } else { "}" });
        Ok(())
    }

    fn turns(&mut self) -> Attempt<()> {
        self.loops += 1;
        self.branch()?;
        self.loops -= 1;
        Ok(())
    }

    fn for_loop(&mut self) -> Attempt<()> {
        let keyword = self.aside(|this| this.expect("for").and_then(|()| this.expect("(")))?;
        self.say("{");
        self.simple_statement()?;
        self.out.extend(keyword);
        self.say(";");
        for end in [";", ")"] {
            if self.peek(0) != end {
                self.expression()?;
            }
            self.expect(end)?;
        }
        self.turns()?;
        self.say("}");
        Ok(())
    }

    /// In naga's `do`, `continue` skips the condition.
    fn do_while(&mut self) -> Attempt<()> {
        let (at, first) = (self.here(), self.invent("first"));
        self.next += 1;
        let body = self.aside(Self::turns)?;
        self.aside(|this| this.expect("while"))?;
        self.out.extend(["for (bool", first, "= true;", first, "? true :"].map(|text| Token::new(text, at)));
        self.condition()?;
        self.expect(";")?;
        self.out.extend([first, "= false)"].map(|text| Token::new(text, at)));
        self.out.extend(body);
        Ok(())
    }

    /// naga converts an integer to a float where it is assigned, but not where it is returned.
    fn result(&mut self) -> Attempt<()> {
        let (keyword, ty) = (self.input[self.next], self.current.result.first().map_or("", |ty| ty.text));
        if !self.is_thorough
            || self.current.result.len() > 1
            || !matches!(ty, "float" | "uint" | "vec2" | "vec3" | "vec4")
        {
            self.copy();
            self.expression()?;
            return self.expect(";");
        }
        self.next += 1;
        self.out.extend(["{", ty, "__result = ("].map(|text| keyword.saying(text)));
        self.expression()?;
        self.say(")");
        self.expect(";")?;
        self.out.extend(["return", "__result; }"].map(|text| keyword.saying(text)));
        Ok(())
    }
}
