//! What each source file of `tsl-runtime` imports and declares.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Ident, Item, ItemUse, Token, UseTree};

#[derive(Default)]
pub struct Outline {
    /// From `src`, as `lang/mod.rs`.
    pub file: String,
    /// Each path that it spells. One that starts at `crate`, `self` or `super` starts at `crate` here,
    /// and a glob ends in `*`.
    pub paths: Vec<Vec<String>>,
    /// Its types and traits, but for those inside functions and those whose name a macro takes.
    pub types: Vec<String>,
    pub identifiers: BTreeSet<String>,
    /// Where the visit is.
    module: Vec<String>,
    blocks: usize,
}

pub fn of_the_runtime() -> Vec<Outline> {
    fn walk(root: &Path, path: &Path) -> Vec<Outline> {
        if path.is_dir() {
            return fs::read_dir(path)
                .unwrap()
                .flat_map(|entry| walk(root, &entry.unwrap().path()))
                .collect();
        }
        let file = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
        Vec::from_iter(file.ends_with(".rs").then(|| Outline::new(&file, &fs::read_to_string(path).unwrap())))
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tsl-runtime/src");
    walk(&root, &root)
}

impl Outline {
    pub fn new(file: &str, source: &str) -> Self {
        let module = file.trim_end_matches(".rs").split('/').filter(|name| !["mod", "lib"].contains(name));
        let module = ["crate"].into_iter().chain(module).map(String::from).collect();
        let mut outline = Self { file: file.into(), module, ..Self::default() };
        outline.visit_file(&syn::parse_file(source).unwrap_or_else(|error| panic!("{file}: {error}")));
        outline
    }

    /// The module of the crate's root that it is in.
    pub fn room(&self) -> &str {
        self.module.get(1).map_or("lib", String::as_str)
    }

    fn add_path(&mut self, spelled: &[String]) {
        let is_relative = ["self", "super"].contains(&&*spelled[0]);
        let mut path = if is_relative { self.module.clone() } else { Vec::new() };
        for segment in spelled {
            match &**segment {
                "self" => {}
                "super" => drop(path.pop()),
                _ => path.push(segment.clone()),
            }
        }
        self.paths.push(path);
    }

    fn add_tree(&mut self, before: &[String], tree: &UseTree) {
        let then = |name: &dyn ToString| [before, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&then(&path.ident), &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(before, tree)),
            UseTree::Name(name) => self.add_path(&then(&name.ident)),
            UseTree::Rename(rename) => self.add_path(&then(&rename.ident)),
            UseTree::Glob(_) => self.add_path(&then(&"*")),
        }
    }

    /// The input of a macro has no grammar, so this tries at each token.
    fn scan(&mut self, input: ParseStream) -> syn::Result<()> {
        while !input.is_empty() {
            let starts_path = input.peek(Token![crate]) || input.peek(Token![super]);
            let starts_type =
                input.peek(Token![struct]) || input.peek(Token![enum]) || input.peek(Token![trait]);
            if input.peek(Token![pub]) {
                input.parse::<syn::Visibility>()?;
            } else if starts_path && input.fork().parse::<UseTree>().is_ok() {
                self.add_tree(&[], &input.parse()?);
            } else if starts_path {
                let mut path = vec![input.parse::<TokenTree>()?.to_string()];
                while input.parse::<Option<Token![::]>>()?.is_some() {
                    path.push(input.parse::<TokenTree>()?.to_string());
                }
                self.add_path(&path);
            } else if starts_type && input.peek2(Ident) {
                input.parse::<TokenTree>()?;
                self.add_type(&input.parse()?);
            } else {
                match input.parse()? {
                    TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                    TokenTree::Ident(ident) => self.visit_ident(&ident),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn add_type(&mut self, name: &Ident) {
        self.types.extend((self.blocks == 0).then(|| name.to_string()));
    }
}

impl Visit<'_> for Outline {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Struct(item) => self.add_type(&item.ident),
            Item::Enum(item) => self.add_type(&item.ident),
            Item::Trait(item) => self.add_type(&item.ident),
            Item::Type(item) => self.add_type(&item.ident),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.module.push(item.ident.to_string());
        visit::visit_item_mod(self, item);
        self.module.pop();
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.blocks += 1;
        visit::visit_block(self, block);
        self.blocks -= 1;
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_path(&Vec::from_iter(path.segments.iter().map(|segment| segment.ident.to_string())));
        visit::visit_path(self, path);
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        (|input: ParseStream| self.scan(input)).parse2(tokens.clone()).unwrap();
    }

    fn visit_ident(&mut self, ident: &Ident) {
        self.identifiers.insert(ident.to_string());
    }

    /// `pub(in crate::gpu)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}
