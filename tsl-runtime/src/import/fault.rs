//! Why a text cannot be imported, and where in it.

use std::fmt::Write;

use super::Import;
use crate::{Error, ErrorKind};

pub type Attempt<T> = Result<T, Fault>;

pub struct Fault {
    pub kind: ErrorKind,
    pub message: String,
    /// In bytes.
    pub offset: Option<u32>,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Shader, message: message.into(), offset: None }
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Limit, ..Self::new(message) }
    }

    pub fn lacking(what: impl std::fmt::Display) -> Self {
        Self::new(format!("{what} cannot be imported"))
    }

    /// Blames `offset`, unless it knows better already.
    #[must_use]
    pub fn at(self, offset: impl Into<Option<u32>>) -> Self {
        Self { offset: self.offset.or(offset.into()), ..self }
    }

    /// Blames both the line of `text`, which it quotes, and the line of Rust.
    pub fn into_error(self, import: &Import, text: &str) -> Error {
        /// Minified code is one line.
        const CONTEXT: usize = 60;
        let mut message = format!("cannot import `{}`: {}", import.name, self.message);
        let Some(offset) = self.offset else { return Error::new(self.kind, message).at(import.at) };
        let (before, after) = text.split_at(text.floor_char_boundary(offset as usize));
        let line = before.matches('\n').count() + 1;
        let (before, after) =
            (before.rsplit('\n').next().unwrap_or(""), after.split('\n').next().unwrap_or(""));
        let column = before.chars().count() + 1;
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT))..];
        let (before, after) = (before.trim_start(), &after[..after.floor_char_boundary(CONTEXT)]);
        let gutter = format!("  line {line} | ");
        let indent = gutter.len() + before.chars().count();
        _ = write!(message, "\n{gutter}{}\n{:indent$}^", [before, after].concat().replace('\t', " "), "");
        Error::new(self.kind, message)
            .at(import.at.importing(import.file).moved_to(line as u32, column as u32))
    }
}
