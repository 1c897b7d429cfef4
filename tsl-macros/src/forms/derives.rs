//! The `#[derive]`s above `#[shader_item]`.
//!
//! rustc has expanded and removed those, and only the source file still tells of them. Without that, a type
//! would get `Copy` twice, and lose the `==` and `<` that it derives.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Attribute;
use syn::parse::Parser as _;

/// Each as an attribute that rustc drops and [`derived`](crate::tree::derives) reads.
pub fn above(site: proc_macro::Span) -> TokenStream {
    let file = site.local_file().and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
    let attributes = attributes_before(&file, site.line(), site.column());
    let derives = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let derives = derives.filter(|list| list.path.is_ident("derive")).map(|list| &list.tokens);
    quote!(#(#[cfg_attr(false, derived(#derives))])*)
}

/// Those that lead up to this place, which is counted from 1.
fn attributes_before(file: &str, line: usize, column: usize) -> Vec<Attribute> {
    let mut lines = Vec::from_iter(file.lines().take(line));
    let start = String::from_iter(lines.pop().unwrap_or_default().chars().take(column.saturating_sub(1)));
    lines.retain(|line| !line.trim_start().starts_with("//"));
    let first =
        lines.iter().rposition(|line| line.trim_end().ends_with([';', '{', '}'])).map_or(0, |end| end + 1);
    let text = format!("{}\n{start}", lines[first..].join("\n"));
    let mut runs =
        text.match_indices("#[").map(|(start, _)| Attribute::parse_outer.parse_str(&text[start..]));
    runs.find_map(Result::ok).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use quote::ToTokens;

    fn names_before_the_end(file: &str) -> Vec<String> {
        let column = file.split('\n').next_back().unwrap().chars().count() + 1;
        let attributes =
            super::attributes_before(&format!("{file}#[here]"), file.split('\n').count(), column);
        Vec::from_iter(attributes.iter().map(|attribute| attribute.path().to_token_stream().to_string()))
    }

    #[test]
    fn only_the_attributes_of_the_same_item_are_found() {
        assert_eq!(
            names_before_the_end("#[a]\nstruct A;\n#[b(\n  B,\n)] // why\n/// Ends;\n#[c]\n    "),
            ["b", "c"]
        );
        assert_eq!(names_before_the_end("#[a] struct A; // é\n/* é */ #[b] "), ["b"]);
        assert_eq!(names_before_the_end("fn f() { #[a] "), ["a"]);
        assert_eq!(names_before_the_end("#[a]\r\n// #[b]\r\n"), ["a"]);
        assert_eq!(names_before_the_end("#[a]\nstruct A(u32); // ends\n"), [""; 0]);
        assert_eq!(names_before_the_end(""), [""; 0]);
    }
}
