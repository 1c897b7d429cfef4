//! Functions, and the order that naga needs them in.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::declaration::Specifier;
use super::token::Token;
use super::{Adapter, Denoted, escaped};
use crate::import::fault::Attempt;
use crate::import::intern;
use crate::import::source::{NOWHERE, START};

#[derive(Default)]
pub struct Definition<'a> {
    /// Its name, and the types of its parameters.
    signature: Vec<&'a str>,
    pub result: Vec<Token<'a>>,
    /// Up to its opening brace.
    pub head: Vec<Token<'a>>,
    pub body: Vec<Token<'a>>,
    pub callees: BTreeSet<&'a str>,
    /// The textures that it names, with their types, and without one the names that nothing declares.
    pub samplers: BTreeMap<&'a str, Option<&'a str>>,
    /// Integers that its rewritten expressions need.
    pub temporaries: Vec<&'a str>,
}

impl<'a> Definition<'a> {
    /// What comes before its body. `undeclared` has the types of the textures that the text does not declare.
    pub fn preamble(&self, undeclared: &FxHashMap<&str, &'a str>) -> Vec<Token<'a>> {
        // naga remembers for the whole function which sampler a texture was last joined with.
        let joined = self.samplers.iter().filter_map(|(name, ty)| {
            let ty = ty.or(undeclared.get(name).copied())?;
            Some([
                ty,
                "(",
                escaped(name),
                if ty.ends_with("Shadow") { ", __comparer);" } else { ", __sampler);" },
            ])
        });
        let temporaries = self.temporaries.iter().flat_map(|name| ["int", name, ";"]);
        joined.flatten().chain(temporaries).map(|text| Token::new(text, NOWHERE)).collect()
    }
}

impl<'a> Adapter<'a> {
    /// A prototype or a definition, from its name on.
    pub(super) fn function(&mut self, result: &Specifier<'a>, is_global: bool) -> Attempt<()> {
        let name = self.name()?;
        self.functions.entry(name.text).or_default();
        let own = Definition {
            signature: vec![name.text],
            result: result.tokens().collect(),
            ..Definition::default()
        };
        let outer = std::mem::replace(&mut self.current, own);
        self.scoped(|this| {
            this.current.head = this.aside(|this| this.head(name, result))?;
            if this.peek(0) == ";" || !is_global {
                this.prototypes.entry(this.current.signature.clone()).or_insert(this.definitions.len());
                return this.aside(|this| this.expect(";")).map(drop);
            }
            let brace = this.aside(|this| this.expect("{"))?;
            this.current.head.extend(brace);
            this.current.body = this.aside(Self::statements)?;
            // GLSL lets a path end without a result.
            if this.is_thorough && result.name.text != "void" {
                let end = this.current.body.pop().map(|brace| brace.saying("__none; return __none; }"));
                this.current.body.extend(result.tokens().chain(end));
            }
            this.definitions.push(std::mem::take(&mut this.current));
            Ok(())
        })?;
        self.current = outer;
        Ok(())
    }

    fn head(&mut self, name: Token<'a>, result: &Specifier<'a>) -> Attempt<()> {
        self.write_variable(name, result);
        self.expect("(")?;
        if self.peek(0) == ")" || self.peek(1) == ")" && self.skip("void") {
            return self.expect(")");
        }
        for position in 0.. {
            let (storage, mut ty) = (self.qualifiers()?.storage, self.specifier()?);
            if let "out" | "inout" = storage {
                self.out.push(ty.name.saying(storage));
                *self.functions.entry(name.text).or_default() |= 1_u64.unbounded_shl(position);
            }
            if self.is_word(0) {
                let parameter;
                (parameter, ty) = self.declarator(&ty)?;
                self.write_variable(parameter, &ty);
                self.declare(parameter.text, ty.sampler.map_or(Denoted::Variable, Denoted::Sampler));
                self.current.samplers.extend(ty.sampler.map(|ty| (parameter.text, Some(ty))));
            } else {
                // naga loses a last parameter that has no name.
                let unused = ty.name.saying(self.invent("unused"));
                self.out.extend(ty.tokens().chain([unused]));
            }
            self.current.signature.extend(ty.tokens().map(|token| token.text));
            if !self.copies(",") {
                break;
            }
        }
        self.expect(")")
    }

    /// The function that gives the first `value` of a global.
    pub(super) fn define_start(&mut self, name: Token<'a>, ty: &Specifier<'a>, value: Vec<Token<'a>>) {
        let function = intern::name(&[START, escaped(name.text)].concat());
        let head = ty.tokens().chain([function, "() {"].map(|text| name.saying(text))).collect();
        let body = ty
            .tokens()
            .chain([name.saying("__value =")])
            .chain(value)
            .chain([name.saying("; return __value; }")]);
        let parsed = std::mem::take(&mut self.current);
        self.definitions.push(Definition { signature: vec![function], head, body: body.collect(), ..parsed });
    }
}

/// naga refuses a call of a function that is defined later, even with a prototype.
pub fn callees_first<'d, 'a>(
    definitions: &'d [Definition<'a>],
    prototypes: &FxHashMap<Vec<&'a str>, usize>,
) -> Vec<&'d Definition<'a>> {
    // The definitions of each name, each with the first that may call it.
    let mut named: FxHashMap<&str, Vec<(usize, usize)>> = FxHashMap::default();
    for (position, Definition { signature, .. }) in definitions.iter().enumerate() {
        let known_from =
            prototypes.get(signature).map_or(position + 1, |&prototype| prototype.min(position + 1));
        named.entry(signature[0]).or_default().push((position, known_from));
    }
    let (mut ordered, mut is_seen) = (Vec::new(), vec![false; definitions.len()]);
    let mut stack = Vec::from_iter((0..definitions.len()).rev().map(|position| (position, false)));
    while let Some((position, is_ready)) = stack.pop() {
        if is_ready {
            ordered.push(&definitions[position]);
        } else if !std::mem::replace(&mut is_seen[position], true) {
            stack.push((position, true));
            let callees = definitions[position].callees.iter().filter_map(|name| named.get(name)).flatten();
            let waiting = callees.filter(|&&(callee, known_from)| known_from <= position && !is_seen[callee]);
            stack.extend(waiting.rev().map(|&(callee, _)| (callee, false)));
        }
    }
    ordered
}
