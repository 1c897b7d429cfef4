//! WGSL for naga, which reads nearly all of it as it is.

use naga::front::wgsl::{Frontend, Options};
use naga::valid::Capabilities;

use super::Adapted;

pub fn adapt(text: &str) -> Adapted {
    // WGSL demands this line. naga 31 has subgroups without it, and refuses it.
    let text = text.replace("enable subgroups;", "                 ");
    let (mut adapted, mut copied) =
        (Adapted { origins: vec![(0, 0)], is_copy: true, ..Adapted::default() }, 0);
    // naga 31 folds `vec4f(vec2f(), 5, 6).y` to 5, and gets it right with a zero between the parentheses.
    for (open, _) in text.match_indices("()") {
        let is_part = |letter: char| letter.is_alphanumeric() || "_<>".contains(letter);
        let zero = match text[copied..open].rsplit(|letter| !is_part(letter)).next().map(str::as_bytes) {
            Some([b'v', b'e', b'c', b'2'..=b'4', component @ ..]) => match component {
                b"<bool>" => "false",
                b"" | b"f" | b"i" | b"u" | b"h" | b"<f32>" | b"<i32>" | b"<u32>" | b"<f16>" => "0",
                _ => "",
            },
            _ => "",
        };
        // It may be the name of a function that is declared here.
        let zero = if text[open + 2..].trim_start().starts_with([',', ')', ';']) { zero } else { "" };
        adapted.text.extend([&text[copied..=open], zero]);
        copied = open + 1;
        adapted.origins.extend((!zero.is_empty()).then_some((adapted.text.len() as u32, copied as u32)));
    }
    adapted.text.push_str(&text[copied..]);
    adapted
}

pub fn parse(text: &str) -> Result<naga::Module, (String, naga::Span)> {
    let options = Options { capabilities: Capabilities::all(), ..Options::new() };
    Frontend::new_with_options(options).parse(text).map_err(|error| {
        let message = Vec::from_iter([error.message()].into_iter().chain(error.notes())).join("; ");
        (message, error.labels().map(|(span, _)| span).find(naga::Span::is_defined).unwrap_or_default())
    })
}
