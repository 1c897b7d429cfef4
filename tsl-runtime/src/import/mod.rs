//! Brings WGSL and GLSL into the graph, through naga's IR.
//!
//! | Part | Job |
//! |---|---|
//! | `source` | Has naga parse and validate a text, within bounds that keep it from overflowing the stack |
//! | `glsl` | Rewrites GLSL as people paste it into the dialect that naga reads correctly |
//! | `signature` | Finds the function, and what each Rust parameter stands for: one of its own, or a global |
//! | `types`, `spelling` | naga's types as ours. A struct that Rust declares too becomes the Rust one |
//! | `translate` | naga's functions as ours. Globals become resources or further parameters |

mod fault;
#[cfg(feature = "glsl-in")]
mod glsl;
mod intern;
mod signature;
mod source;
mod spelling;
mod translate;
mod types;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Result;
use crate::graph::{Builder, Location, Place, ResourceView, Type, ValueId};
use fault::Attempt;
use source::ParsedSource;
use translate::{Setting, Translation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Wgsl,
    Glsl,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["WGSL", "GLSL"][*self as usize])
    }
}

/// One function of a text, as Rust declares it.
pub struct Import<'a> {
    pub language: Language,
    /// What messages call the text.
    pub file: &'a str,
    pub text: &'a str,
    pub name: &'static str,
    pub result: Type,
    pub at: Location,
}

/// What Rust passes for one parameter.
#[derive(Clone)]
pub enum Supplied {
    Value(ValueId),
    Mut(Place),
    /// A buffer or a texture, with the name of its handle.
    View(ResourceView, &'static str),
}

/// What has been translated for one shader, so that further calls cost little.
#[derive(Default)]
pub struct Translations(FxHashMap<Setting, (Arc<ParsedSource>, Translation)>);

impl Import<'_> {
    /// Calls it in `code` with these named arguments.
    pub fn call(
        &self,
        code: &mut Builder,
        arguments: &[(&'static str, Supplied)],
        known: &mut Translations,
    ) -> Result<ValueId> {
        let (text, outer) = (source::clean(self.text), code.at);
        let result = self.attempt(&text, code, arguments, known);
        code.at = outer;
        result.map_err(|fault| fault.into_error(self, &text))
    }

    fn attempt(
        &self,
        text: &str,
        code: &mut Builder,
        arguments: &[(&'static str, Supplied)],
        known: &mut Translations,
    ) -> Attempt<ValueId> {
        let source = ParsedSource::of(self.language, text, code.function(), arguments)?;
        let (plan, setting) = signature::plan(&source, self, code.function(), arguments)?;
        let (_, translation) =
            known.0.entry(setting.clone()).or_insert_with(|| (source.clone(), Translation::default()));
        translate::call(&source, &setting, translation, code, &plan, self)
    }
}
