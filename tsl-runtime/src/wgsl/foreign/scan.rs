//! Finds the declarations of a valid WGSL module, and the names by which they refer to each other.

use std::ops::Range;

pub struct Declaration<'a> {
    /// The keyword, such as `fn`.
    pub kind: &'a str,
    pub name: &'a str,
    /// Its text, with the comments before it.
    pub span: Range<usize>,
    /// Its own name, and each name in it that is neither a member nor a local.
    pub globals: Vec<Range<usize>>,
}

/// Directives and assertions have no name, and are left out.
pub fn declarations(source: &str) -> Vec<Declaration<'_>> {
    let tokens: Vec<_> = tokens(source).collect();
    let (mut all, mut first, mut start, mut depth) = (Vec::new(), 0, 0, 0_u32);
    for (position, token) in tokens.iter().enumerate() {
        let text = &source[token.clone()];
        depth = depth + u32::from(text == "{") - u32::from(text == "}");
        if depth == 0 && matches!(text, "}" | ";") {
            all.extend(declaration(source, &tokens[first..=position], start..token.end));
            (first, start) = (position + 1, token.end);
        }
    }
    all
}

fn declaration<'a>(source: &'a str, tokens: &[Range<usize>], span: Range<usize>) -> Option<Declaration<'a>> {
    let text = |position: usize| tokens.get(position).map_or("", |token| &source[token.clone()]);
    let past = |from: usize, end: &str| {
        (from..tokens.len()).find(|&at| text(at) == end).map_or(tokens.len(), |at| at + 1)
    };
    let name_after = |keyword: usize| if text(keyword + 1) == "<" { past(keyword, ">") } else { keyword + 1 };
    let keyword = (0..tokens.len())
        .find(|&at| matches!(text(at), "fn" | "struct" | "alias" | "const" | "override" | "var"))?;
    let name = name_after(keyword);

    // Each local with the depth of its scope. Its name means nothing until its declaration ends.
    let (mut locals, mut pending) = (Vec::<(&str, u32)>::new(), Vec::new());
    let (mut depth, mut in_for, mut in_case) = (0, false, false);
    let (mut globals, mut position) = (Vec::new(), 0);
    while position < tokens.len() {
        let token = text(position);
        match token {
            "@" if matches!(text(position + 1), "builtin" | "interpolate" | "diagnostic") => {
                position = past(position, ")") - 1;
            }
            "@" | "." => position += 1,
            "let" | "var" | "const" if depth > 0 => {
                position = name_after(position);
                pending.push((text(position), depth + u32::from(in_for)));
            }
            "for" => in_for = true,
            "case" => in_case = true,
            ";" => locals.append(&mut pending),
            "{" => {
                (depth, in_for, in_case) = (depth + 1, false, false);
                locals.append(&mut pending);
            }
            "}" => {
                locals.retain(|&(_, scope)| scope < depth);
                depth -= 1;
            }
            // A parameter, or else a member.
            _ if text(position + 1) == ":" && !in_case && position != name => {
                pending.extend((depth == 0).then_some((token, 1)));
            }
            _ if token.starts_with(starts_word) && locals.iter().all(|&(local, _)| local != token) => {
                globals.push(tokens[position].clone());
            }
            _ => {}
        }
        position += 1;
    }
    Some(Declaration { kind: text(keyword), name: text(name), span, globals })
}

fn starts_word(letter: char) -> bool {
    letter == '_' || letter.is_ascii_alphabetic() || !letter.is_ascii() && !is_blank(letter)
}

fn is_blank(letter: char) -> bool {
    is_line_break(letter) || matches!(letter, ' ' | '\t' | '\u{200e}' | '\u{200f}')
}

fn is_line_break(letter: char) -> bool {
    matches!(letter, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Words, numbers and single punctuation marks.
pub fn tokens(source: &str) -> impl Iterator<Item = Range<usize>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &source[position..];
            let first = rest.chars().next()?;
            let until = |ends: &dyn Fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
            let (length, is_token) = match first {
                '/' if rest.starts_with("//") => (until(&is_line_break), false),
                '/' if rest.starts_with("/*") => (block_comment(rest), false),
                '0'..='9' => (until(&|letter| !letter.is_ascii_alphanumeric() && letter != '.'), true),
                _ if starts_word(first) => {
                    (until(&|letter| !starts_word(letter) && !letter.is_ascii_digit()), true)
                }
                _ => (first.len_utf8(), !is_blank(first)),
            };
            position += length;
            if is_token {
                return Some(position - length..position);
            }
        }
    })
}

/// The length of the comment that `text` starts with. They nest.
fn block_comment(text: &str) -> usize {
    let (mut depth, mut position) = (0, 0);
    while let Some(pair) = text.as_bytes().get(position..position + 2) {
        let step = i32::from(pair == b"/*") - i32::from(pair == b"*/");
        depth += step;
        position += if step == 0 { 1 } else { 2 };
        if depth == 0 {
            return position;
        }
    }
    text.len()
}
