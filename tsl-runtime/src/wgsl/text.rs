//! Lines of WGSL, each with the Rust that it came from.

use crate::graph::Location;

#[derive(Default)]
pub struct Text {
    pub string: String,
    pub lines: Vec<Option<Location>>,
    pub depth: usize,
}

impl Text {
    pub fn with_capacity(lines: usize) -> Self {
        Self { string: String::with_capacity(32 * lines), lines: Vec::with_capacity(lines), depth: 0 }
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.string.push_str(text);
    }

    /// Starts an indented line.
    #[inline]
    pub fn start(&mut self, at: Location, text: &str) {
        self.lines.push(Some(at));
        (0..self.depth).for_each(|_| self.string.push_str("    "));
        self.string.push_str(text);
    }

    /// Adds whole lines, which end in a line break.
    pub fn add(&mut self, at: Option<Location>, lines: &str) {
        self.string.push_str(lines);
        let count = lines.bytes().filter(|&byte| byte == b'\n').count();
        self.lines.resize(self.lines.len() + count, at);
    }

    /// Adds a declaration, and an empty line after it.
    pub fn declare(&mut self, at: Option<Location>, lines: &str) {
        self.add(at, lines);
        self.space();
    }

    /// Adds an empty line.
    pub fn space(&mut self) {
        self.string.push('\n');
        self.lines.push(None);
    }

    /// Joins `parts`, the last of which ends in an empty line, and drops that line.
    pub fn join<const N: usize>(parts: [Self; N]) -> Self {
        let mut string = parts.each_ref().map(|part| part.string.as_str()).concat();
        let mut lines = parts.each_ref().map(|part| part.lines.as_slice()).concat();
        string.pop();
        lines.pop();
        Self { string, lines, depth: 0 }
    }
}

pub fn push_number(string: &mut String, number: u32) {
    if number >= 10 {
        push_number(string, number / 10);
    }
    string.push(char::from(b'0' + (number % 10) as u8));
}

/// `format!` is several times slower, which shows in a shader of ordinary size.
pub fn digits(number: u32) -> String {
    let mut string = String::with_capacity(10);
    push_number(&mut string, number);
    string
}
