//! GLSL as people paste it, rewritten for naga.
//!
//! naga reads only whole shaders in Vulkan's dialect, and takes some valid code to mean something else. So the text is
//! preprocessed and parsed here first, without types, and written out again in forms that naga gets right. Each rewrite
//! says what it is for. Syntax errors and runaway nesting end here, and never reach naga.

mod builtins;
mod call;
mod condition;
mod declaration;
mod expression;
mod function;
mod macros;
mod preprocess;
pub mod repair;
mod statement;
mod token;
mod variable;

use naga::front::glsl::{ErrorKind, Frontend, Options};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::{Attempt, Fault};
use super::intern;
use super::source::{Adapted, ESCAPED, GlobalRole, NOWHERE, OURS};
use function::Definition;
use token::{Token, TokenKind};

/// What a name stands for.
#[derive(Clone)]
enum Denoted<'a> {
    Variable,
    /// One that naga evaluates.
    Constant,
    /// A local constant, with its value.
    LocalConstant(Vec<Token<'a>>),
    /// A texture with its sampler, of this type.
    Sampler(&'a str),
}

/// How often the expressions so far have had each of these. The difference tells what one of them has.
#[derive(Clone, Copy, Default)]
struct Tallies {
    /// Assignments, and calls of the text's functions.
    effects: u32,
    /// What a checked run on the CPU could stop at.
    hazards: u32,
    /// What naga cannot evaluate outside a function.
    variables: u32,
    builtins: u32,
}

#[derive(Default)]
struct Adapter<'a> {
    input: Vec<Token<'a>>,
    next: usize,
    /// Whether to make the rewrites too that naga refuses a text without, and never misreads it.
    is_thorough: bool,
    /// The declarations, or the function at hand.
    out: Vec<Token<'a>>,
    depth: usize,
    tallies: Tallies,

    structs: FxHashSet<&'a str>,
    /// The names that anything has had as a matrix.
    matrices: FxHashSet<&'a str>,
    names: FxHashMap<&'a str, Denoted<'a>>,
    /// What the open scopes hide.
    hidden: Vec<(&'a str, Option<Denoted<'a>>)>,
    /// Each function so far, with a bit for each parameter that is an output.
    functions: FxHashMap<&'a str, u64>,
    definitions: Vec<Definition<'a>>,
    /// The signatures that are declared ahead, each with the number of definitions before it.
    prototypes: FxHashMap<Vec<&'a str>, usize>,
    roles: Vec<(&'static str, GlobalRole)>,
    undeclared: Vec<&'a str>,
    called: FxHashSet<&'a str>,
    /// How many names have been made up.
    invented: u32,
    /// The constant expressions so far. naga declares every global anew for each, as it does for each function.
    contexts: usize,
    /// The tokens that have taken the place of local constants.
    substituted: usize,

    current: Definition<'a>,
    /// The parts of `out` that are indices with effects, in the latest variable with fields and indices.
    indices: Vec<std::ops::Range<usize>>,
    /// Whether that ends in components of a matrix's column.
    is_in_column: bool,
    loops: usize,
    /// Whether an expression must be one that naga evaluates.
    needs_constant: bool,
}

/// `type_of` gives the type of the Rust parameter that goes with a name.
pub fn adapt(text: &str, type_of: &dyn Fn(&str) -> Option<String>, is_thorough: bool) -> Attempt<Adapted> {
    let mut adapter = Adapter { input: preprocess::run(text)?, is_thorough, ..Adapter::default() };
    while adapter.next < adapter.input.len() {
        adapter.external()?;
        adapter.check_size()?;
    }
    let mut adapted = Adapted { roles: std::mem::take(&mut adapter.roles), ..Adapted::default() };
    let mut write = |tokens: &[Token]| {
        for token in tokens {
            adapted.origins.push((adapted.text.len() as u32, token.at));
            adapted.text.extend([token.text, " "]);
        }
    };
    let mut ours = String::new();
    let (mut undeclared, mut samplers) = (Vec::new(), FxHashMap::default());
    adapter.undeclared.sort_unstable();
    adapter.undeclared.dedup();
    for &name in adapter.undeclared.iter().filter(|name| !adapter.names.contains_key(*name)) {
        let (given, known) = (type_of(name), builtins::variable(name));
        if let Some(ty) = given.as_deref().or(known.map(|(ty, _)| ty)) {
            let (ty, texture) = (intern::name(ty), builtins::texture_of(ty));
            let qualifier = if texture.is_some() { "layout(binding = 0) uniform" } else { "" };
            ours += &format!("{qualifier} {} {};\n", texture.unwrap_or(ty), escaped(name));
            samplers.extend(texture.map(|_| (name, ty)));
            adapted.roles.push((intern::name(name), known.map_or(GlobalRole::Incoming, |(_, role)| role)));
        }
        undeclared.push((intern::name(name), given));
    }
    let mut textures =
        adapter.definitions.iter().flat_map(|definition| definition.samplers.values().flatten());
    if textures.next().is_some() || !samplers.is_empty() {
        ours += builtins::SAMPLERS;
    }
    let mut missing =
        Vec::from_iter(adapter.called.iter().filter(|name| !adapter.functions.contains_key(*name)));
    missing.sort_unstable();
    ours.extend(missing.into_iter().map(|name| builtins::definitions(name, is_thorough)));

    write(&[Token::new("#version 460\n", NOWHERE)]);
    write(&adapter.out);
    write(&[Token::new(&ours, NOWHERE)]);
    for definition in function::callees_first(&adapter.definitions, &adapter.prototypes) {
        write(&definition.head);
        write(&definition.preamble(&samplers));
        write(&definition.body);
    }
    write(&[Token::new("void main() {}", NOWHERE)]);
    Ok(Adapted { undeclared, ..adapted })
}

pub fn parse(text: &str) -> Result<naga::Module, (String, naga::Span)> {
    // The stage is only that of the empty `main`.
    Frontend::default().parse(&Options::from(naga::ShaderStage::Compute), text).map_err(|errors| {
        let Some(error) = errors.errors.first() else { return Default::default() };
        let message = match &error.kind {
            ErrorKind::UnknownVariable(name) => {
                format!("`{name}` is not declared; declare it, or give Rust a parameter of that name")
            }
            ErrorKind::SemanticError(message)
                if let Some(name) = message.strip_prefix("Unknown function ") =>
            {
                format!(
                    "no function `{}` takes these arguments, among those that come before",
                    name.trim_matches('\'')
                )
            }
            kind => kind.to_string(),
        };
        (message, error.meta)
    })
}

/// `name`, in a form that naga takes for a plain one.
fn escaped(name: &str) -> &str {
    let is_taken = name == "main" || name.starts_with(OURS) || builtins::is_keyword_elsewhere(name);
    if is_taken { intern::name(&[ESCAPED, name].concat()) } else { name }
}

impl<'a> Adapter<'a> {
    /// The text of the token this far ahead, or nothing at the end.
    fn peek(&self, ahead: usize) -> &'a str {
        self.input.get(self.next + ahead).map_or("", |token| token.text)
    }

    fn is_word(&self, ahead: usize) -> bool {
        self.input.get(self.next + ahead).is_some_and(|token| token.kind == TokenKind::Word)
    }

    fn here(&self) -> u32 {
        self.input.get(self.next).or(self.input.last()).map_or(0, |token| token.at)
    }

    /// Passes over `text`, if it comes next.
    fn skip(&mut self, text: &str) -> bool {
        let is_next = self.peek(0) == text;
        self.next += usize::from(is_next);
        is_next
    }

    /// Copies the next token.
    fn copy(&mut self) {
        self.out.extend(self.input.get(self.next));
        self.next += 1;
    }

    /// Copies `text`, if it comes next.
    fn copies(&mut self, text: &str) -> bool {
        (self.peek(0) == text).then(|| self.copy()).is_some()
    }

    fn expect(&mut self, text: &str) -> Attempt<()> {
        if self.copies(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn name(&mut self) -> Attempt<Token<'a>> {
        if !self.is_word(0) || builtins::is_keyword(self.peek(0)) {
            return Err(self.unexpected("a name"));
        }
        self.next += 1;
        Ok(self.input[self.next - 1])
    }

    fn unexpected(&self, wanted: &str) -> Fault {
        let found = match self.input.get(self.next) {
            Some(token) if token.kind == TokenKind::Stray => format!("`{}`", token.text.escape_default()),
            Some(token) => format!("`{}`", token.text),
            None => "the end".into(),
        };
        // What is missing belongs after the token before.
        let previous = self.input.get(self.next.wrapping_sub(1)).filter(|_| wanted == "`;`");
        invalid(format!("expected {wanted}, found {found}"), previous.map_or(self.here(), |token| token.at))
    }

    /// Writes code of our own.
    fn say(&mut self, text: &'a str) {
        let at = self.input.get(self.next.wrapping_sub(1)).map_or(0, |token| token.at);
        self.out.push(Token::new(text, at));
    }

    /// The same, before what has been written from `start` on.
    fn say_before(&mut self, start: usize, text: &'a str) {
        let at = self.out.get(start).map_or(self.here(), |token| token.at);
        self.out.insert(start, Token::new(text, at));
    }

    fn invent(&mut self, stem: &str) -> &'static str {
        self.invented += 1;
        intern::name(&format!("{OURS}{stem}_{}", self.invented))
    }

    /// What `parse` writes, instead of it.
    fn aside(&mut self, parse: impl FnOnce(&mut Self) -> Attempt<()>) -> Attempt<Vec<Token<'a>>> {
        let start = self.out.len();
        parse(self)?;
        Ok(self.out.split_off(start))
    }

    /// naga's time and memory grow with these products.
    fn check_size(&self) -> Attempt<()> {
        const FUNCTIONS: usize = 4_096;
        const PAIRS: usize = 2_000_000;
        let exceeded = if self.definitions.len() > FUNCTIONS {
            format!("the text passes the limit of {FUNCTIONS} functions")
        } else if self.names.len().saturating_mul(self.definitions.len() + self.contexts) > PAIRS {
            format!("the text's globals, times its functions, cases and arrays, pass the limit of {PAIRS}")
        } else {
            return Ok(());
        };
        Err(Fault::limit(exceeded).at(self.here()))
    }

    /// One more level of recursion.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        const DEPTH: usize = 2_000;
        if self.depth == DEPTH {
            return Err(
                Fault::limit(format!("this nests deeper than the limit of {DEPTH} levels")).at(self.here())
            );
        }
        self.depth += 1;
        let parsed = crate::graph::with_room(|| parse(self));
        self.depth -= 1;
        parsed
    }

    fn declare(&mut self, name: &'a str, denoted: Denoted<'a>) {
        self.hidden.push((name, self.names.insert(name, denoted)));
    }

    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        let mark = self.hidden.len();
        let parsed = parse(self);
        for (name, outer) in self.hidden.drain(mark..).rev() {
            match outer {
                Some(outer) => self.names.insert(name, outer),
                None => self.names.remove(name),
            };
        }
        parsed
    }
}

fn invalid(message: impl std::fmt::Display, at: u32) -> Fault {
    Fault::new(format!("its GLSL is not valid: {message}")).at(at)
}
