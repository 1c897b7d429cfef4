//! GLSL's tokens.

use super::invalid;
use crate::import::fault::Attempt;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Its offset in the user's text, or that of the use of the macro that it comes from.
    pub at: u32,
    pub kind: TokenKind,
    pub starts_line: bool,
    /// It is the name of a macro within that macro, and so stays as it is.
    pub is_final: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Mark,
    /// Something that GLSL has only in comments and skipped lines.
    Stray,
}

impl<'a> Token<'a> {
    /// Any text, for the output.
    pub fn new(text: &'a str, at: u32) -> Self {
        Self { text, at, kind: TokenKind::Mark, starts_line: false, is_final: false }
    }

    #[must_use]
    pub fn saying(self, text: &'a str) -> Self {
        Self { text, ..self }
    }
}

pub fn split(text: &str) -> Attempt<Vec<Token<'_>>> {
    let (mut tokens, mut position, mut starts_line) = (Vec::with_capacity(text.len() / 3), 0, true);
    while position < text.len() {
        let (rest, at) = (&text[position..], position as u32);
        let (length, kind) = match rest.as_bytes() {
            [b'\\', b'\n', ..] => (2, None),
            [b' ' | b'\t'..=b'\r', ..] => (1, None),
            [b'/', b'/', ..] => {
                let mut ends = rest.match_indices('\n').map(|(end, _)| end);
                (ends.find(|&end| !rest[..end].ends_with('\\')).unwrap_or(rest.len()), None)
            }
            [b'/', b'*', ..] => {
                (rest[2..].find("*/").ok_or_else(|| invalid("this comment never ends", at))? + 4, None)
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (number(rest.as_bytes()), Some(TokenKind::Number)),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                (rest.bytes().take_while(|&byte| is_word(byte)).count(), Some(TokenKind::Word))
            }
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (3, Some(TokenKind::Mark)),
            [first, second, ..] if first == second && b"+-&|^<>#".contains(first) => {
                (2, Some(TokenKind::Mark))
            }
            [first, b'=', ..] if b"+-*/%&|^<>=!".contains(first) => (2, Some(TokenKind::Mark)),
            [first, ..] if b"+-*/%&|^<>=!~?:;,.()[]{}#".contains(first) => (1, Some(TokenKind::Mark)),
            _ => (rest.ceil_char_boundary(1), Some(TokenKind::Stray)),
        };
        tokens.extend(kind.map(|kind| Token {
            text: &rest[..length],
            at,
            kind,
            starts_line,
            is_final: false,
        }));
        starts_line = kind.is_none() && (starts_line || rest.starts_with('\n'));
        position += length;
    }
    Ok(tokens)
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn number(text: &[u8]) -> usize {
    let is_hex = matches!(text, [b'0', b'x' | b'X', ..]);
    let goes_on = |&position: &usize| match text[position] {
        b'+' | b'-' => !is_hex && matches!(text[position - 1], b'e' | b'E'),
        byte => is_word(byte) || byte == b'.',
    };
    (1..text.len()).take_while(goes_on).count() + 1
}

/// The value of an integer literal.
pub fn integer(text: &str) -> Option<u32> {
    match text.strip_suffix(['u', 'U']).unwrap_or(text).as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok(),
        digits @ [b'0', ..] => u32::from_str_radix(str::from_utf8(digits).ok()?, 8).ok(),
        digits => str::from_utf8(digits).ok()?.parse().ok(),
    }
}

/// The value of a float literal.
pub fn float(text: &str) -> Option<f32> {
    text.contains(['.', 'e', 'E']).then(|| text.strip_suffix(['f', 'F']).unwrap_or(text).parse().ok())?
}

/// How tightly a binary operator binds.
pub fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "^^" => 2,
        "&&" => 3,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "==" | "!=" => 7,
        "<" | ">" | "<=" | ">=" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => return None,
    })
}
