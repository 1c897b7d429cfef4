//! Variables and constants.
//!
//! Uniforms, inputs and outputs become plain global variables, and only their roles tell them apart.

use super::declaration::{Qualifiers, Specifier};
use super::token::{Token, TokenKind};
use super::{Adapter, Denoted, Tallies, builtins, invalid};
use crate::import::fault::Attempt;
use crate::import::intern;
use crate::import::source::GlobalRole;

impl<'a> Adapter<'a> {
    /// What follows `=`, if that comes next, and what it has. naga does not take the length of an array from it.
    fn initializer(&mut self, ty: &mut Specifier<'a>) -> Attempt<Option<(Vec<Token<'a>>, Tallies)>> {
        if !self.skip("=") {
            return Ok(None);
        }
        let before = std::mem::take(&mut self.tallies);
        let value = self.aside(Self::listed)?;
        if let [open, Token { text: "]", .. }] = ty.dimensions[..] {
            let (mut depth, mut length) = (0, 1);
            for (position, token) in value.iter().enumerate() {
                depth += token.text.matches(['(', '{']).count();
                depth -= token.text.matches([')', '}']).count();
                length += usize::from(depth == 1 && token.text == "," && value[position + 1].text != "}");
            }
            ty.dimensions.insert(1, open.saying(intern::name(&length.to_string())));
        }
        Ok(Some((value, std::mem::replace(&mut self.tallies, before))))
    }

    fn listed(&mut self) -> Attempt<()> {
        if !self.copies("{") {
            return self.assignment();
        }
        self.nested(Self::listed)?;
        while self.copies(",") && self.peek(0) != "}" {
            self.nested(Self::listed)?;
        }
        self.expect("}")
    }

    pub(super) fn local(
        &mut self,
        qualifiers: &Qualifiers,
        name: Token<'a>,
        mut ty: Specifier<'a>,
    ) -> Attempt<()> {
        if !qualifiers.storage.is_empty() || builtins::is_opaque_type(ty.name.text) {
            return Err(invalid(format!("`{}` cannot be declared in a function", name.text), name.at));
        }
        let outer = std::mem::replace(
            &mut self.needs_constant,
            qualifiers.is_const && matches!(ty.name.text, "int" | "uint"),
        );
        let mut value = self.initializer(&mut ty)?;
        self.needs_constant = outer;
        // WebGL zeroes it in each turn, and people rely on that. naga does so once.
        if value.is_none() && self.loops > 0 {
            let zero = Token::new(self.invent("zero"), name.at);
            self.out.extend(ty.tokens().chain([zero, name.saying(";")]));
            value = Some((vec![zero], Tallies { variables: 1, ..Tallies::default() }));
        }
        self.out.extend(qualifiers.is_const.then(|| name.saying("const")));
        self.write_variable(name, &ty);
        self.out.extend(
            value.iter().flat_map(|(value, _)| [name.saying("=")].into_iter().chain(value.iter().copied())),
        );
        self.say(";");
        // Constants that are made of each other could double in length with each.
        const LONGEST: usize = 256;
        let constant =
            value.filter(|(value, has)| qualifiers.is_const && has.variables == 0 && value.len() <= LONGEST);
        let constant = constant
            .map(|(value, _)| [vec![ty.name, name.saying("(")], value, vec![name.saying(")")]].concat());
        self.declare(
            name.text,
            constant.filter(|_| ty.dimensions.is_empty()).map_or(Denoted::Variable, Denoted::LocalConstant),
        );
        Ok(())
    }

    pub(super) fn global(
        &mut self,
        qualifiers: &Qualifiers<'a>,
        name: Token<'a>,
        mut ty: Specifier<'a>,
    ) -> Attempt<()> {
        if self.names.contains_key(name.text) {
            return Err(invalid(format!("`{}` is declared already", name.text), name.at));
        }
        if builtins::is_opaque_type(ty.name.text) {
            self.out
                .extend(qualifiers.kept.iter().copied().chain([name.saying("layout(binding = 0) uniform")]));
            self.write_variable(name, &ty);
            self.say(";");
            self.declare(name.text, ty.sampler.map_or(Denoted::Variable, Denoted::Sampler));
            return Ok(());
        }
        let value = self.initializer(&mut ty)?;
        let is_integer = matches!(ty.name.text, "int" | "uint");
        let is_evaluated =
            |has: &Tallies| qualifiers.is_const && has.variables == 0 && (is_integer || has.builtins == 0);
        if let Some((value, _)) = value.as_ref().filter(|(_, has)| is_evaluated(has)) {
            self.out.push(name.saying("const"));
            self.write_variable(name, &ty);
            self.out.extend([name.saying("=")].iter().chain(value));
            self.say(";");
            self.declare(name.text, Denoted::Constant);
            return Ok(());
        }
        let role = match qualifiers.storage {
            "uniform" | "in" | "attribute" => Some(GlobalRole::Incoming),
            "out" | "varying" => Some(GlobalRole::Outgoing),
            _ => None,
        };
        self.roles.extend(role.map(|role| (intern::name(name.text), role)));
        self.out.extend((qualifiers.storage == "shared").then(|| name.saying("shared")));
        self.write_variable(name, &ty);
        match value {
            Some((value, _)) if value.len() == 1 && value[0].kind == TokenKind::Number => {
                self.out.extend([name.saying("="), value[0]]);
            }
            // naga drops a first value that it cannot evaluate, without a word.
            Some((value, _)) => self.define_start(name, &ty, value),
            None => {}
        }
        self.say(";");
        self.declare(name.text, Denoted::Variable);
        Ok(())
    }
}
