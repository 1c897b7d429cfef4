//! Bounds naga's work on a text before it starts.
//!
//! naga recurses once for each operator of a chain and each `else if`, and its time grows with the square of the
//! statements in a function and of the declarations.

use crate::import::Language;
use crate::import::fault::{Attempt, Fault};

/// Levels of recursion, in those of one operator of WGSL.
const HEIGHT: usize = 20_000;
const GLSL_OPERATOR: usize = 4;
const BRACKET: usize = 16;
const ELSE: usize = 8;
const STATEMENTS: usize = 20_000;
const DECLARATIONS: usize = 10_000;

/// What is between two brackets.
#[derive(Default)]
struct Bracketed {
    /// The operators since the last comma or statement.
    chain: usize,
    /// The height of the highest brackets among those.
    inner: usize,
    /// Of what came before.
    height: usize,
}

impl Bracketed {
    fn end_chain(&mut self) {
        *self = Self { height: self.height.max(self.chain + self.inner), ..Self::default() };
    }
}

/// The bytes of stack that naga needs for `text`.
pub fn stack_for(text: &str, language: Language) -> Attempt<usize> {
    let (bytes, mut position) = (text.as_bytes(), 0);
    let (mut open, mut here) = (Vec::new(), Bracketed::default());
    let (mut statements, mut declarations, mut highest, mut follows_block) = (0, 0, 0, false);
    let operator = if language == Language::Glsl { GLSL_OPERATOR } else { 1 };
    while let Some(&byte) = bytes.get(position) {
        let (start, rest) = (position as u32, &bytes[position..]);
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        let length =
            comment(&text[text.floor_char_boundary(position)..]).or(byte.is_ascii_whitespace().then_some(1));
        if let Some(length) = length {
            position += length;
            continue;
        }
        let word = &rest[..rest.iter().take_while(is_word).count()];
        position += word.len().max(1);
        if std::mem::take(&mut follows_block) && word != b"else" {
            here.end_chain();
        }
        match byte {
            b'(' | b'[' | b'{' => open.push(std::mem::take(&mut here)),
            b')' | b']' | b'}' => {
                here.end_chain();
                let outer = open.pop().unwrap_or_default();
                here = Bracketed { inner: outer.inner.max(here.height + BRACKET), ..outer };
                follows_block = byte == b'}';
            }
            b',' | b';' => here.end_chain(),
            _ if word == b"else" => here.chain += ELSE,
            _ => here.chain += operator * usize::from(word.is_empty()),
        }
        if let b';' | b'}' = byte {
            (statements, declarations) =
                if open.is_empty() { (0, declarations + 1) } else { (statements + 1, declarations) };
        }
        highest = highest.max(open.len() * BRACKET + here.chain + here.inner);
        let exceeded = match () {
            () if highest > HEIGHT => {
                format!(
                    "this nests or chains too deep: the limit is {} operators in a row",
                    HEIGHT / operator
                )
            }
            () if statements > STATEMENTS => {
                format!("this function passes the limit of {STATEMENTS} statements")
            }
            () if declarations > DECLARATIONS => {
                format!("the text passes the limit of {DECLARATIONS} declarations")
            }
            () => continue,
        };
        return Err(Fault::limit(exceeded).at(start));
    }
    // What is never closed is still parsed.
    let unclosed: usize = open.iter().map(|outer| outer.chain + outer.inner).sum();
    let (base, level) = if cfg!(debug_assertions) { (8 << 20, 12 << 10) } else { (512 << 10, 3 << 10) };
    Ok(base + level * (highest + unclosed.min(HEIGHT) + declarations / 4))
}

/// The length of the comment that `text` starts with. They nest.
pub fn comment(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(
            text.find(['\n', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}']).unwrap_or(text.len()),
        );
    }
    let (mut depth, mut position) = (0, 0);
    text.starts_with("/*").then_some(())?;
    while let Some(pair) = text.as_bytes().get(position..position + 2) {
        let step = i32::from(pair == b"/*") - i32::from(pair == b"*/");
        depth += step;
        position += if step == 0 { 1 } else { 2 };
        if depth == 0 {
            return Some(position);
        }
    }
    Some(text.len())
}
