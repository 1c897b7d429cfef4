//! Declarations, and the types, structs and blocks in them.

use super::token::Token;
use super::{Adapter, Denoted, builtins, escaped, invalid};
use crate::import::fault::{Attempt, Fault};

#[derive(Default)]
pub struct Qualifiers<'a> {
    /// Such as `uniform` or `inout`.
    pub storage: &'a str,
    pub is_const: bool,
    /// Those that matter to buffers and images.
    pub kept: Vec<Token<'a>>,
}

/// A type, as naga spells it.
#[derive(Clone)]
pub struct Specifier<'a> {
    pub name: Token<'a>,
    /// What the user wrote, if that is `sampler2D` or one of its kin.
    pub sampler: Option<&'a str>,
    pub dimensions: Vec<Token<'a>>,
}

impl<'a> Specifier<'a> {
    pub fn tokens(&self) -> impl Iterator<Item = Token<'a>> {
        [self.name].into_iter().chain(self.dimensions.iter().copied())
    }
}

impl<'a> Adapter<'a> {
    pub(super) fn is_value_type(&self, word: &str) -> bool {
        builtins::is_value_type(word) || self.structs.contains(word) && !self.names.contains_key(word)
    }

    /// No expression starts with two words.
    pub(super) fn starts_declaration(&self) -> bool {
        self.is_word(0) && self.is_word(1)
            || self.peek(0) == "struct"
            || self.is_value_type(self.peek(0)) && self.peek(1) != "("
    }

    pub(super) fn external(&mut self) -> Attempt<()> {
        if self.skip(";") { Ok(()) } else { self.declaration(true) }
    }

    pub(super) fn qualifiers(&mut self) -> Attempt<Qualifiers<'a>> {
        let mut qualifiers = Qualifiers::default();
        loop {
            match self.peek(0) {
                "layout" if self.peek(1) == "(" => {
                    qualifiers.kept.extend(self.aside(Self::layout)?);
                    continue;
                }
                "const" => qualifiers.is_const = true,
                storage @ ("uniform" | "in" | "out" | "inout") => qualifiers.storage = storage,
                "highp" | "mediump" | "lowp" | "invariant" => {}
                // The others may be names.
                _ if !self.is_word(1) => return Ok(qualifiers),
                storage @ ("attribute" | "varying" | "buffer" | "shared") => qualifiers.storage = storage,
                "readonly" | "writeonly" => qualifiers.kept.push(self.input[self.next]),
                "flat" | "smooth" | "noperspective" | "centroid" | "sample" | "precise" | "restrict"
                | "coherent" | "volatile" => {}
                _ => return Ok(qualifiers),
            }
            self.next += 1;
        }
    }

    fn layout(&mut self) -> Attempt<()> {
        self.copy();
        self.copy();
        loop {
            let name = self.name()?;
            self.out.push(name);
            if self.copies("=") {
                self.constant_expression()?;
            }
            if !self.copies(",") {
                return self.expect(")");
            }
        }
    }

    pub(super) fn dimensions(&mut self) -> Attempt<()> {
        while self.copies("[") {
            if self.peek(0) != "]" {
                self.constant_expression()?;
            }
            self.expect("]")?;
        }
        Ok(())
    }

    /// The definition of a struct goes to the output, as a declaration of its own.
    pub(super) fn specifier(&mut self) -> Attempt<Specifier<'a>> {
        let (word, at) = (self.peek(0), self.here());
        let name = match word {
            "struct" => {
                self.next += 1;
                let name = if self.peek(0) == "{" { None } else { Some(self.name()?.text) };
                self.structs.extend(name);
                let name = name.map_or_else(|| self.invent("Struct"), escaped);
                self.structure(Token::new(name, at))?;
                name
            }
            _ if builtins::is_opaque_type(word) || self.is_value_type(word) => {
                self.next += 1;
                builtins::texture_of(word).unwrap_or(if self.structs.contains(word) {
                    escaped(word)
                } else {
                    word
                })
            }
            _ if self.is_word(0) && self.is_word(1) && !builtins::is_keyword(word) => {
                return Err(invalid(format!("there is no type `{word}`"), at));
            }
            _ => return Err(self.unexpected("a type")),
        };
        let sampler = builtins::texture_of(word).map(|_| word);
        Ok(Specifier { name: Token::new(name, at), sampler, dimensions: self.aside(Self::dimensions)? })
    }

    /// A name, and `ty` with the dimensions that follow it.
    pub(super) fn declarator(&mut self, ty: &Specifier<'a>) -> Attempt<(Token<'a>, Specifier<'a>)> {
        let name = self.name()?;
        let mut dimensions = self.aside(Self::dimensions)?;
        dimensions.extend(&ty.dimensions);
        // naga takes their dimensions in the wrong order.
        if dimensions.iter().filter(|token| token.text == "[").count() > 1 {
            return Err(Fault::lacking("an array of arrays").at(name.at));
        }
        if builtins::is_opaque_type(ty.name.text) && !dimensions.is_empty() {
            return Err(Fault::lacking("an array of textures").at(name.at));
        }
        if ty.name.text.starts_with("mat") && builtins::is_value_type(ty.name.text) {
            self.matrices.insert(name.text);
        }
        Ok((name, Specifier { dimensions, ..ty.clone() }))
    }

    /// Those between braces.
    fn members(&mut self) -> Attempt<Vec<(Token<'a>, Specifier<'a>)>> {
        self.aside(|this| this.expect("{"))?;
        let mut members = Vec::new();
        while members.is_empty() || !self.skip("}") {
            self.qualifiers()?;
            let ty = self.nested(Self::specifier)?;
            members.push(self.declarator(&ty)?);
            while self.skip(",") {
                members.push(self.declarator(&ty)?);
            }
            self.aside(|this| this.expect(";"))?;
        }
        Ok(members)
    }

    fn write_members(&mut self, members: &[(Token<'a>, Specifier<'a>)]) {
        self.say("{");
        for (name, ty) in members {
            self.write_variable(*name, ty);
            self.say(";");
        }
        self.say("}");
    }

    pub(super) fn write_variable(&mut self, name: Token<'a>, ty: &Specifier<'a>) {
        self.out.extend(ty.tokens().chain([name.saying(escaped(name.text))]));
    }

    fn structure(&mut self, name: Token<'a>) -> Attempt<()> {
        let members = self.members()?;
        if let Some((member, _)) = members.iter().find(|(_, ty)| builtins::is_opaque_type(ty.name.text)) {
            return Err(Fault::lacking("a texture in a struct").at(member.at));
        }
        self.out.extend([name.saying("struct"), name]);
        self.write_members(&members);
        self.say(";");
        Ok(())
    }

    /// With its semicolon, or the body of its function.
    pub(super) fn declaration(&mut self, is_global: bool) -> Attempt<()> {
        if self.skip("precision") {
            return self
                .aside(|this| this.qualifiers().and_then(|_| this.specifier()).and_then(|_| this.expect(";")))
                .map(drop);
        }
        let start = self.next;
        let qualifiers = self.qualifiers()?;
        let is_qualified = is_global && self.next > start;
        // As in `layout(local_size_x = 64) in;` and `invariant gl_Position;`.
        if is_qualified && (self.peek(0) == ";" || self.peek(1) == ";" && !self.is_value_type(self.peek(0))) {
            if qualifiers.kept.iter().any(|token| token.text.starts_with("local_size_")) {
                self.out.extend(qualifiers.kept);
                self.say("in;");
            }
            self.next += if self.peek(0) == ";" { 1 } else { 2 };
            return Ok(());
        }
        if is_qualified && self.peek(0) != "struct" && self.peek(1) == "{" {
            return self.block(&qualifiers);
        }
        let ty = self.specifier()?;
        if self.peek(1) == "(" {
            return self.function(&ty, is_global);
        }
        while self.peek(0) != ";" {
            let (name, ty) = self.declarator(&ty)?;
            if is_global {
                self.global(&qualifiers, name, ty)?
            } else {
                self.local(&qualifiers, name, ty)?
            }
            if !self.skip(",") {
                break;
            }
        }
        self.aside(|this| this.expect(";")).map(drop)
    }

    fn block(&mut self, qualifiers: &Qualifiers<'a>) -> Attempt<()> {
        let block = self.name().map(|name| name.saying(escaped(name.text)))?;
        let ty = Specifier { name: block, sampler: None, dimensions: Vec::new() };
        let members = self.members()?;
        let instance = (self.peek(0) != ";").then(|| self.declarator(&ty)).transpose()?;
        match (qualifiers.storage, instance) {
            ("buffer", instance) => {
                self.out.extend(&qualifiers.kept);
                self.out.extend([block.saying("layout(binding = 0) buffer"), block]);
                self.write_members(&members);
                self.out.extend(instance.iter().map(|(name, _)| name.saying(escaped(name.text))));
                self.say(";");
                instance
                    .map_or(members, |instance| vec![instance])
                    .iter()
                    .for_each(|(name, _)| self.declare(name.text, Denoted::Variable));
            }
            (_, Some((name, ty))) => {
                self.out.extend([block.saying("struct"), block]);
                self.write_members(&members);
                self.say(";");
                self.global(qualifiers, name, ty)?;
            }
            (_, None) => members.into_iter().try_for_each(|(name, ty)| self.global(qualifiers, name, ty))?,
        }
        self.aside(|this| this.expect(";")).map(drop)
    }
}
