//! Modules, and the items among shader code that stay plain Rust.
//!
//! Items are told apart by their tokens alone. So plain Rust reaches rustc exactly as it was written, and a
//! mistake in one item does not touch the others.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;
use syn::Meta;
use syn::punctuated::Punctuated;

use super::attribute;
use crate::parse::is_punct;
use crate::tree::{Error, ends_in};

/// `source` with an invocation for each item of shader code, unless all of it can be parsed as one.
pub fn distribute(source: &TokenStream, invoke: &impl Fn(TokenStream) -> TokenStream) -> Option<TokenStream> {
    let pieces = split(source.clone());
    let is_special = |piece: &Piece| piece.keyword == "mod" || piece.is_host() || piece.has(is_ours);
    let is_needed = pieces.iter().any(is_special);
    is_needed.then(|| pieces.into_iter().map(|piece| piece.expand(invoke)).collect())
}

/// `item` as rustc takes it, if it is marked as plain Rust.
pub fn plain(item: TokenStream) -> Option<TokenStream> {
    split(item).pop().filter(Piece::is_host).map(|piece| piece.expand(&|source| source))
}

/// What the first item starts with, after its attributes and its visibility.
pub fn keyword(item: &TokenStream) -> Option<String> {
    split(item.clone()).into_iter().next().map(|piece| piece.keyword)
}

/// An item, or an inner attribute.
#[derive(Default)]
struct Piece {
    /// The `#` and the brackets of each outer attribute.
    attributes: Vec<(TokenTree, Group)>,
    /// `const` only for a constant, and `extern` only for a crate or a block.
    keyword: String,
    rest: Vec<TokenTree>,
}

fn split(source: TokenStream) -> Vec<Piece> {
    // What a `macro_rules!` took as an `item` or a `vis` is in a group without delimiters.
    let tokens = Vec::from_iter(source.into_iter().flat_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None && starts_item(&group) => {
            group.stream()
        }
        token => token.into(),
    }));
    let (mut pieces, mut tokens) = (Vec::new(), &tokens[..]);
    while !tokens.is_empty() {
        let mut attributes = Vec::new();
        while let [pound, TokenTree::Group(brackets), after @ ..] = tokens
            && is_punct(pound, '#')
        {
            attributes.push((pound.clone(), brackets.clone()));
            tokens = after;
        }
        let keyword = keyword_of(tokens);
        let (rest, after) = tokens.split_at(length(tokens, &keyword));
        pieces.push(Piece { attributes, keyword, rest: rest.to_vec() });
        tokens = after;
    }
    pieces
}

fn starts_item(group: &Group) -> bool {
    let words = [
        "pub",
        "fn",
        "struct",
        "enum",
        "impl",
        "trait",
        "mod",
        "use",
        "const",
        "static",
        "type",
        "macro_rules",
    ];
    group.stream().into_iter().next().is_none_or(|first| match first {
        TokenTree::Ident(word) => words.iter().any(|known| word == known),
        first => is_punct(&first, '#'),
    })
}

fn keyword_of(tokens: &[TokenTree]) -> String {
    let start = tokens.iter().take_while(|token| !matches!(token, TokenTree::Punct(_))).take(7);
    let words = start.filter(|token| matches!(token, TokenTree::Ident(word) if word != "pub"));
    let words = Vec::from_iter(words.map(TokenTree::to_string));
    let is_qualifier = |word: &&String| ["const", "async", "unsafe", "extern"].contains(&word.as_str());
    let keyword =
        words.iter().find(|word| !is_qualifier(word)).filter(|word| *word == "fn").or(words.first());
    keyword.cloned().unwrap_or_else(|| tokens.first().map(TokenTree::to_string).unwrap_or_default())
}

/// How many of `tokens` make the first item.
fn length(tokens: &[TokenTree], keyword: &str) -> usize {
    if keyword == "#" {
        return tokens.len().min(3);
    }
    let ends_with_block = !["use", "const", "static", "type"].contains(&keyword);
    let is_last = |position: usize| match &tokens[position] {
        // But for a constant argument, as in `Ring<{ N + 1 }>`.
        TokenTree::Group(block) if block.delimiter() == Delimiter::Brace && ends_with_block => {
            !tokens.get(position + 1).is_some_and(|next| is_punct(next, '>') || is_punct(next, ','))
        }
        token => is_punct(token, ';'),
    };
    (0..tokens.len()).find(|&position| is_last(position)).map_or(tokens.len(), |last| last + 1)
}

impl Piece {
    fn has(&self, test: fn(&Meta) -> bool) -> bool {
        self.attributes.iter().any(|(_, brackets)| is(brackets, test))
    }

    fn is_host(&self) -> bool {
        self.has(is_host)
            || self.has(|meta| ends_in(meta.path(), &["test"]))
            || self.keyword == "mod" && self.has(is_for_tests)
    }

    fn expand(mut self, invoke: &impl Fn(TokenStream) -> TokenStream) -> TokenStream {
        let is_plain = self.is_host();
        self.attributes.retain(|(_, brackets)| !is(brackets, is_host) && !is(brackets, is_ours));
        match (is_plain, &*self.keyword, self.rest.last_mut()) {
            (true, ..) => self.into_tokens(),
            (_, "mod", Some(TokenTree::Group(body))) => {
                let inside = split(body.stream()).into_iter().map(|piece| piece.expand_in_module(invoke));
                let mut expanded = Group::new(body.delimiter(), inside.collect());
                expanded.set_span(body.span());
                *body = expanded;
                self.into_tokens()
            }
            (_, "mod", Some(end)) => {
                let message = "a macro cannot see into another file; put `#[shader_item]` on the items there";
                let (error, module) = (Error::new(end.span(), message), self.into_tokens());
                quote!(#error #module)
            }
            _ => invoke(self.into_tokens()),
        }
    }

    /// There, what cannot be shader code is plain Rust without being told.
    fn expand_in_module(mut self, invoke: &impl Fn(TokenStream) -> TokenStream) -> TokenStream {
        let is_code = ["fn", "struct", "enum", "impl", "trait", "mod"].contains(&&*self.keyword);
        if is_code || self.has(is_host) {
            return self.expand(invoke);
        }
        self.attributes.retain(|(_, brackets)| !is(brackets, is_ours));
        self.into_tokens()
    }

    fn into_tokens(self) -> TokenStream {
        let attributes = self.attributes.into_iter().flat_map(|(pound, brackets)| [pound, brackets.into()]);
        attributes.chain(self.rest).collect()
    }
}

fn is(brackets: &Group, test: fn(&Meta) -> bool) -> bool {
    syn::parse2(brackets.stream()).is_ok_and(|meta| test(&meta))
}

fn is_host(meta: &Meta) -> bool {
    meta.path().is_ident("host")
}

/// It says again what is so already.
fn is_ours(meta: &Meta) -> bool {
    ends_in(meta.path(), &[attribute::NAME])
}

/// `cfg(test)`, or `cfg(all(test, ..))`.
fn is_for_tests(meta: &Meta) -> bool {
    let Meta::List(list) = meta else { return false };
    let terms = list.parse_args_with(Punctuated::<Meta, syn::Token![,]>::parse_terminated);
    (list.path.is_ident("cfg") || list.path.is_ident("all"))
        && terms.iter().flatten().any(|term| term.path().is_ident("test") || is_for_tests(term))
}
