//! WGSL for naga, which reads nearly all of it as it is.

use naga::front::wgsl::{Frontend, Options};
use naga::valid::Capabilities;

use super::Adapted;
use super::measure::comment;

pub fn adapt(text: &str) -> Adapted {
    // WGSL demands this line. naga 31 has subgroups without it, and refuses it.
    let text = text.replace("enable subgroups;", "                 ");
    let mut adapted = Adapted { origins: vec![(0, 0)], is_copy: true, ..Adapted::default() };
    let mut copied = 0;
    for (position, addition) in additions(&text) {
        adapted.text.extend([&text[copied..position], addition]);
        adapted.origins.push((adapted.text.len() as u32, position as u32));
        copied = position;
    }
    adapted.text.push_str(&text[copied..]);
    adapted
}

/// What to insert where, so that naga 31 folds constant vectors correctly. None of it changes their meaning.
fn additions(text: &str) -> Vec<(usize, &'static str)> {
    // For each open parenthesis, whether it is within `select`, and what to add after its end.
    let (mut additions, mut open, mut position) = (Vec::new(), Vec::<(bool, &str)>::new(), 0);
    while let Some(found) = text[position..].find(['(', ')', '/']) {
        let (before, rest) = (&text[position..position + found], &text[position + found..]);
        position += found + comment(rest).unwrap_or(1);
        if rest.starts_with(')') {
            additions.extend(
                open.pop().filter(|(_, after)| !after.is_empty()).map(|(_, after)| (position, after)),
            );
        } else if rest.starts_with('(') {
            let is_part = |letter: char| letter.is_alphanumeric() || "_<>".contains(letter);
            let name = before.rsplit(|letter| !is_part(letter)).next().unwrap_or("");
            let (vector, in_select) = (vector(name), open.last().is_some_and(|&(in_select, _)| in_select));
            // It folds `vec4f(vec2f(), 5, 6).y` to 5.
            if let (Some((_, zero)), Some(after)) = (vector, rest.strip_prefix("()"))
                && after.trim_start().starts_with([',', ')', ';'])
            {
                additions.push((position, zero));
            }
            // It panics at `select(vec3f(vec2f(1, 2), 3), b, true)`. A swizzle flattens that.
            let swizzle = vector.filter(|_| in_select).map_or("", |(width, _)| &".xyzw"[..=width]);
            open.push((in_select || name == "select", swizzle));
        }
    }
    additions
}

/// The width of the vector type `name`, and a zero for it.
fn vector(name: &str) -> Option<(usize, &'static str)> {
    let [b'v', b'e', b'c', width @ b'2'..=b'4', component @ ..] = name.as_bytes() else { return None };
    let zero = match component {
        b"<bool>" => "false",
        b"" | b"f" | b"i" | b"u" | b"h" | b"<f32>" | b"<i32>" | b"<u32>" | b"<f16>" => "0",
        _ => return None,
    };
    Some((usize::from(width - b'0'), zero))
}

pub fn parse(text: &str) -> Result<naga::Module, (String, naga::Span)> {
    let options = Options { capabilities: Capabilities::all(), ..Options::new() };
    Frontend::new_with_options(options).parse(text).map_err(|error| {
        let message = Vec::from_iter([error.message()].into_iter().chain(error.notes())).join("; ");
        (message, error.labels().map(|(span, _)| span).find(naga::Span::is_defined).unwrap_or_default())
    })
}
