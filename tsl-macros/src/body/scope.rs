//! Which names are the shader's own. Every other name is captured from Rust.

use std::collections::HashMap;

use syn::Ident;
use syn::ext::IdentExt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A `Node`.
    Value,
    /// A `Node` of a buffer, whose elements can be assigned.
    Buffer,
    /// A `mut` local, as a `Var`.
    Variable,
    /// A `&mut`, as a `Var`.
    Reference,
    /// A Rust value that hides any shader local of its name.
    Host,
}

#[derive(Clone)]
pub struct Local {
    pub kind: Kind,
    /// What the expansion calls it, if not what the user does.
    pub renamed: Option<Ident>,
    /// How many closures were open where it was declared.
    closures: usize,
    /// Whether a closure uses it, and so borrows it.
    pub is_borrowed: bool,
}

#[derive(Default)]
pub struct Scope {
    locals: HashMap<String, Vec<Local>>,
    declared: Vec<String>,
    closures: usize,
}

/// A point to return to.
pub struct Mark(usize);

impl Scope {
    pub fn declare(&mut self, ident: &Ident, kind: Kind) {
        self.push(ident.unraw().to_string(), None, kind);
    }

    pub fn declare_as(&mut self, name: &str, ident: &Ident, kind: Kind) {
        self.push(name.to_owned(), Some(ident.clone()), kind);
    }

    fn push(&mut self, name: String, renamed: Option<Ident>, kind: Kind) {
        let local = Local { kind, renamed, closures: self.closures, is_borrowed: false };
        self.locals.entry(name.clone()).or_default().push(local);
        self.declared.push(name);
    }

    /// The shader local that `ident` names.
    pub fn find(&mut self, ident: &Ident) -> Option<Local> {
        let local = self.locals.get_mut(&ident.unraw().to_string())?.last_mut()?;
        local.is_borrowed |= local.closures < self.closures;
        (local.kind != Kind::Host).then(|| local.clone())
    }

    /// Whether the shader has declared `name`, for any kind of value.
    pub fn has(&self, name: &str) -> bool {
        self.locals.get(name).is_some_and(|locals| !locals.is_empty())
    }

    /// Whether the innermost closure has `local` from outside.
    pub fn is_outside(&self, local: &Local) -> bool {
        local.closures < self.closures
    }

    pub fn mark(&self) -> Mark {
        Mark(self.declared.len())
    }

    pub fn restore(&mut self, mark: Mark) {
        for name in self.declared.drain(mark.0..) {
            self.locals.get_mut(&name).and_then(Vec::pop);
        }
    }

    pub fn enter_closure(&mut self) -> Mark {
        self.closures += 1;
        self.mark()
    }

    pub fn leave_closure(&mut self, mark: Mark) {
        self.closures -= 1;
        self.restore(mark);
    }
}
