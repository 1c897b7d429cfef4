//! Gives the names that Bevy's prelude has too their shader meaning, inside `shader!` alone.

use proc_macro::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};

const GLAM_TYPES: [&str; 16] = [
    "BVec2", "BVec3", "BVec4", "IVec2", "IVec3", "IVec4", "UVec2", "UVec3", "UVec4", "Vec2", "Vec3", "Vec4",
    "Mat2", "Mat3", "Mat4", "Quat",
];

/// `tsl_runtime::shader!`, for a file that has Bevy's prelude.
///
/// Inside it, `Vec3`, `vec3`, `Mat4`, `Quat` and their kin are those of shaders. So are `Local` and `World`
/// between angle brackets, and `Transform` and `Shader` before them. A path, such as `bevy::math::Vec3`, is
/// left as it is.
#[proc_macro]
pub fn shader(source: TokenStream) -> TokenStream {
    let mut call = path(&["tsl", "shader"], Span::call_site());
    call.push(Punct::new('!', Spacing::Alone).into());
    call.push(Group::new(Delimiter::Brace, qualify(source)).into());
    call.into_iter().collect()
}

fn qualify(source: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(source);
    let mut qualified = Vec::with_capacity(tokens.len());
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), qualify(group.stream()));
                inner.set_span(group.span());
                qualified.push(inner.into());
            }
            TokenTree::Ident(name)
                if let Some(module) = home(name, &tokens[..index], &tokens[index + 1..]) =>
            {
                qualified.extend(path(&["tsl", module, &name.to_string()], name.span()));
            }
            _ => qualified.push(token.clone()),
        }
    }
    qualified.into_iter().collect()
}

/// The module that has the shader's meaning of `name`, if it has one where it stands.
fn home(name: &Ident, before: &[TokenTree], after: &[TokenTree]) -> Option<&'static str> {
    let follows =
        |text: &str| before.len().checked_sub(text.len()).is_some_and(|at| spells(&before[at..], text));
    let is_declared = matches!(before.last(), Some(TokenTree::Ident(word))
        if matches!(&*word.to_string(), "struct" | "enum" | "type" | "fn"));
    if is_declared || follows("::") || (follows(".") && !follows("..")) {
        return None;
    }
    let is_called =
        matches!(after.first(), Some(TokenTree::Group(list)) if list.delimiter() == Delimiter::Parenthesis);
    let builds = |name: &str| {
        !name.contains(char::is_uppercase) && GLAM_TYPES.iter().any(|ty| ty.eq_ignore_ascii_case(name))
    };
    match &*name.to_string() {
        "Local" | "World" => (follows("<") || spells(after, ">")).then_some("prelude"),
        "Transform" | "Shader" => (spells(after, "<") || spells(after, "::<")).then_some("prelude"),
        // A type's name that is called is a variant of the user's, as in `enum Field { Vec3(Vec3) }`.
        name if is_called => builds(name).then_some("glam"),
        name => GLAM_TYPES.contains(&name).then_some("glam"),
    }
}

/// Whether `tokens` start with the punctuation in `text`. Only a joint `:` is the first half of `::`.
fn spells(tokens: &[TokenTree], text: &str) -> bool {
    text.chars().enumerate().all(|(index, wanted)| {
        matches!(tokens.get(index), Some(TokenTree::Punct(found))
            if *found == wanted && (index > 0 || text.len() == 1 || found.spacing() == Spacing::Joint))
    })
}

/// `::tsl_bevy::..`, all at `span`, so that errors point at the user's word.
fn path(segments: &[&str], span: Span) -> Vec<TokenTree> {
    let segment = |name: &&str| -> [TokenTree; 3] {
        [
            Punct::new(':', Spacing::Joint).into(),
            Punct::new(':', Spacing::Alone).into(),
            Ident::new(name, span).into(),
        ]
    };
    let mut tokens = Vec::from_iter(["tsl_bevy"].iter().chain(segments).flat_map(segment));
    tokens.iter_mut().for_each(|token| token.set_span(span));
    tokens
}
