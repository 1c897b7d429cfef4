//! A text that naga has parsed and validated.

mod globals;
mod measure;
mod wgsl;
mod wording;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

pub use globals::{Global, GlobalFacts, GlobalRole, root, statements};

use super::fault::{Attempt, Fault};
use super::{Language, Supplied, intern};
use crate::graph::{Function, lock};

/// The most bytes of a text.
const SIZE: usize = 1 << 20;
/// How many parsed texts are kept for further imports.
const KEPT: usize = 32;

pub struct ParsedSource {
    pub language: Language,
    pub digest: u128,
    pub module: naga::Module,
    pub info: ModuleInfo,
    pub globals: Vec<GlobalFacts>,
    /// The bytes of stack that a walk of it needs.
    pub stack: usize,
    adapted: Adapted,
    /// The offset of each line of the user's text.
    lines: Vec<u32>,
}

/// The text that naga reads, where that is not quite the user's.
#[derive(Default)]
pub struct Adapted {
    pub text: String,
    /// Offsets in `text`, in order, each with the one in the user's that the text from there on comes from.
    pub origins: Vec<(u32, u32)>,
    /// Whether the text after each is the user's, letter for letter.
    pub is_copy: bool,
    /// The globals that naga takes for plain variables, and that are more.
    pub roles: Vec<(&'static str, GlobalRole)>,
    /// The names that the text uses without declaring them, each with the type that Rust gave it.
    pub undeclared: Vec<(&'static str, Option<String>)>,
}

impl Adapted {
    /// The offset in the user's text.
    fn origin(&self, offset: u32) -> Option<u32> {
        let after = self.origins.partition_point(|&(start, _)| start <= offset);
        let (start, origin) = self.origins[after.checked_sub(1)?];
        (origin != NOWHERE).then(|| if self.is_copy { origin + offset - start } else { origin })
    }

    fn start_of(&self, span: naga::Span) -> Option<u32> {
        self.origin(span.to_range()?.start as u32)
    }
}

/// Without the line ends and byte order marks that Windows writes, and the spaces that come from web pages.
pub fn clean(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.len() > 2 * SIZE || text.is_ascii() && !text.contains('\r') {
        return text.into();
    }
    text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{feff}'], " ").into()
}

/// The origin of text that is ours alone.
pub const NOWHERE: u32 = u32::MAX;
/// Marks the names that we add to a text. Both languages reserve it.
pub const OURS: &str = "__";
/// Comes before a name of the user's that naga would take for something else.
pub const ESCAPED: &str = "__word_";
/// Comes before the name of a global in that of the function that gives its first value.
pub const START: &str = "__start_";

/// What the user calls something of this name in naga's module.
pub fn plain_name(name: &Option<String>) -> &str {
    let name = name.as_deref().unwrap_or_default();
    let name = name.strip_prefix(START).unwrap_or(name);
    name.strip_prefix(ESCAPED).or(name.strip_prefix(OURS)).unwrap_or(name)
}

/// Whether something of this name comes from the user's text.
pub fn is_users(name: &Option<String>) -> bool {
    name.as_ref().is_some_and(|name| !name.starts_with(OURS) || name.starts_with(ESCAPED))
}

pub fn static_name(name: &Option<String>) -> &'static str {
    intern::name(plain_name(name))
}

/// Whether two names differ at most in case and underscores, as `iTime` and `i_time` do.
pub fn are_alike(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|&letter| letter != '_').map(|letter| letter.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// The item that is called `name`, or else the first whose name [is alike](are_alike).
pub fn find_named<'n, T>(items: impl Iterator<Item = (&'n str, T)> + Clone, name: &str) -> Option<T> {
    let exact = items.clone().find(|(other, _)| *other == name);
    exact.or_else(|| items.into_iter().find(|(other, _)| are_alike(other, name))).map(|(_, item)| item)
}

impl ParsedSource {
    /// `arguments`, which are `caller`'s, give their types to the names that GLSL uses without declaring them.
    pub fn of(
        language: Language,
        text: &str,
        caller: &Function,
        arguments: &[(&'static str, Supplied)],
    ) -> Attempt<Arc<Self>> {
        static RECENT: Mutex<VecDeque<Arc<ParsedSource>>> = Mutex::new(VecDeque::new());
        if text.len() > SIZE {
            return Err(Fault::limit(format!(
                "the {language} has {} bytes; the limit is {SIZE}",
                text.len()
            )));
        }
        let digest = xxhash_rust::xxh3::xxh3_128(text.as_bytes());
        let type_of = |name: &str| {
            let supplied = find_named(arguments.iter().map(|(name, supplied)| (*name, supplied)), name)?;
            super::spelling::spell_supplied(caller, supplied)
        };
        let is_it = |source: &&Arc<Self>| {
            (source.language, source.digest) == (language, digest)
                && source.adapted.undeclared.iter().all(|(name, ty)| type_of(name) == *ty)
        };
        if let Some(source) = lock(&RECENT).iter().find(is_it) {
            return Ok(source.clone());
        }
        let (adapted, stack, module, info) = match language {
            Language::Wgsl => read(language, wgsl::adapt(text))?,
            // Few texts need the rewrites that would slow naga down for all.
            #[cfg(feature = "glsl-in")]
            Language::Glsl => read(language, super::glsl::adapt(text, &type_of, false)?)
                .or_else(|_| read(language, super::glsl::adapt(text, &type_of, true)?))?,
            #[cfg(not(feature = "glsl-in"))]
            Language::Glsl => return Err(Fault::new("GLSL needs the feature `glsl-in` of tsl-runtime")),
        };
        let lines = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end as u32 + 1)).collect();
        let globals = globals::facts(&module, &adapted.roles);
        let adapted = Adapted { text: String::new(), ..adapted };
        let source = Arc::new(Self { language, digest, module, info, globals, stack, adapted, lines });
        let mut recent = lock(&RECENT);
        recent.truncate(KEPT - 1);
        recent.push_front(source.clone());
        Ok(source)
    }

    /// Where `span` starts in the user's text.
    pub fn offset(&self, span: naga::Span) -> Option<u32> {
        self.adapted.start_of(span)
    }

    pub fn offset_of(&self, line: u32, column: u32) -> u32 {
        self.lines[line as usize - 1] + column - 1
    }

    /// Both from 1.
    pub fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let line = self.lines.partition_point(|&start| start <= offset);
        (line as u32, offset - self.lines[line - 1] + 1)
    }
}

/// With the bytes of stack that it took.
fn read(language: Language, adapted: Adapted) -> Attempt<(Adapted, usize, naga::Module, ModuleInfo)> {
    let in_users_text =
        |fault: Fault| Fault { offset: fault.offset.and_then(|offset| adapted.origin(offset)), ..fault };
    let stack = measure::stack_for(&adapted.text, language).map_err(in_users_text)?;
    let parsed =
        catch_unwind(AssertUnwindSafe(|| stacker::maybe_grow(stack, stack, || parse(language, &adapted))));
    let (module, info) = parsed.unwrap_or_else(|panic| {
        let said =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Fault::new(format!("naga fails on this {language}: {}", said.unwrap_or("it panics"))))
    })?;
    Ok((adapted, stack, module, info))
}

fn parse(language: Language, adapted: &Adapted) -> Attempt<(naga::Module, ModuleInfo)> {
    let parsed = match language {
        #[cfg(feature = "glsl-in")]
        Language::Glsl => super::glsl::parse(&adapted.text),
        _ => wgsl::parse(&adapted.text),
    };
    let invalid = |(message, span): (String, naga::Span)| {
        let message = wording::plain(message, language);
        Fault::new(format!("its {language} is not valid: {message}")).at(adapted.start_of(span))
    };
    #[cfg_attr(not(feature = "glsl-in"), allow(unused_mut))]
    let mut module = parsed.map_err(invalid)?;
    // What we cannot take is refused only if the imported function reaches it, and we number bindings ourselves.
    let flags = ValidationFlags::all() - ValidationFlags::BINDINGS;
    let validate = |module: &naga::Module| Validator::new(flags, Capabilities::all()).validate(module);
    let verdict = match language {
        #[cfg(feature = "glsl-in")]
        Language::Glsl => super::glsl::repair::around(&mut module, validate),
        _ => validate(&module),
    };
    let info = verdict.map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
        // The outer causes only say which function and which expression, by naga's numbers.
        let message = causes.last().map(ToString::to_string).unwrap_or_default();
        let span = error.spans().map(|&(span, _)| span).filter(naga::Span::is_defined).last();
        invalid((message, span.unwrap_or_default()))
    })?;
    Ok((module, info))
}
