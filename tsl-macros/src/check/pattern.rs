//! Patterns, and the names that they declare.

use syn::visit::{self, Visit};

use super::Checker;
use crate::tree::{Binder, Error, Shape, ShapeKind, Storage};

impl Checker {
    pub(super) fn binder(&mut self, binder: &mut Binder) {
        match binder {
            Binder::Pattern(pattern) => self.shape(&mut pattern.shape),
            Binder::Reference(name) => {
                name.iter().for_each(|name| self.scope.declare(name, Some(Storage::Reference)))
            }
            Binder::Receiver(renamed, storage) => self.scope.declare_self(renamed, *storage),
            Binder::Rust(pattern) | Binder::Refused(pattern, _) => self.visit_pat(pattern),
        }
    }

    pub(super) fn shape(&mut self, shape: &mut Shape) {
        match &mut shape.kind {
            ShapeKind::Any | ShapeKind::Rest | ShapeKind::Constant(_) | ShapeKind::Range { .. } => {}
            ShapeKind::Refused(_, inner) => self.shape(inner),
            ShapeKind::Binding { ident, mutability, inner } => {
                inner.iter_mut().for_each(|inner| self.shape(inner));
                self.scope.declare(ident, Some(mutability.map_or(Storage::Value, |_| Storage::Variable)));
            }
            ShapeKind::Parts(parts) => {
                let mut is_past_rest = false;
                for (_, part) in parts {
                    let inner = if let ShapeKind::Binding { inner: Some(inner), .. } = &part.kind {
                        inner
                    } else {
                        &*part
                    };
                    is_past_rest |= matches!(inner.kind, ShapeKind::Rest);
                    if is_past_rest && part.reads() {
                        refuse(
                            part,
                            "in a shader, `..` ends a pattern and has no name; write `_` for each part",
                        );
                    }
                    self.shape(part);
                }
            }
            ShapeKind::Or(cases) if cases[0].has(|kind| matches!(kind, ShapeKind::Binding { .. })) => {
                *shape = cases.swap_remove(0);
                refuse(shape, "in a shader, `|` in a pattern cannot bind names; write an arm for each");
                self.shape(shape);
            }
            ShapeKind::Or(cases) => cases.iter_mut().for_each(|case| self.shape(case)),
        }
    }
}

fn refuse(shape: &mut Shape, message: &str) {
    let inner = Shape { span: shape.span, kind: std::mem::replace(&mut shape.kind, ShapeKind::Any) };
    shape.kind = ShapeKind::Refused(Error::new(shape.span, message), Box::new(inner));
}

/// Declares the names in a pattern of Rust's.
impl Visit<'_> for Checker {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.scope.declare(&binding.ident, None);
        visit::visit_pat_ident(self, binding);
    }
}
