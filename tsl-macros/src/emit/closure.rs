//! Closures: as arguments, and the variables around them that they change.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Ident;

use super::Emitter;
use super::function::declaration;
use super::place::Access;
use crate::tree::{Function, Local, Storage};

/// A use of a variable from outside the closure, which may change it.
pub struct Change {
    ident: Ident,
    /// How many of the open closures it is outside of.
    closures: usize,
    /// Whether a read that comes before it must see the change. If not, the runtime notices in time.
    is_announced: bool,
}

impl Emitter<'_> {
    /// A closure inside a body, as a Rust closure that records a function at each call.
    pub(super) fn closure(&mut self, span: Span, closure: &Function) -> TokenStream {
        let recorded = self.enclosed(|this| this.call_of(closure, false));
        let params = closure.params.iter().map(|param| declaration(self.runtime, param));
        quote_spanned!(span=> |#(#params),*| { #recorded })
    }

    /// Runs `emit` for code that Rust has in a closure.
    pub(super) fn enclosed(&mut self, emit: impl FnOnce(&mut Self) -> TokenStream) -> TokenStream {
        let (targets, changes) = (std::mem::take(&mut self.targets), std::mem::take(&mut self.changes));
        let emitted = emit(self);
        self.targets = targets;
        let inner =
            std::mem::replace(&mut self.changes, changes).into_iter().filter(|change| change.closures > 1);
        self.changes.extend(inner.map(|change| Change {
            closures: change.closures - 1,
            is_announced: true,
            ..change
        }));
        emitted
    }

    /// An argument that gets the types of its parameters from what rustc expects in its place.
    pub(super) fn inferred_closure(&mut self, span: Span, closure: &Function) -> TokenStream {
        let (code, blanks) = (self.closure(span, closure), closure.params.iter().map(|_| quote!(_)));
        quote_spanned!(span=> __tsl::as_expected(&__tsl::Closure::<fn(#(#blanks),*) -> _>(&#code)))
    }

    /// Notes a use of `local`, if it is from inside a closure.
    pub(super) fn note_use(&mut self, local: &Local, access: Access) {
        if local.closures > 0 && local.storage != Storage::Value && access != Access::Read {
            let is_announced = access == Access::Write || !self.targets.is_empty();
            self.changes.push(Change { ident: local.ident.clone(), closures: local.closures, is_announced });
            self.hides_mut = true;
        }
    }

    /// The statements that start `closure`, once its body is emitted.
    pub(super) fn announcements(&self, closure: &Function) -> TokenStream {
        let changes = self.changes.iter().filter(|change| change.is_announced || closure.is_inline);
        changes.map(|Change { ident, .. }| quote_spanned!(ident.span()=> #ident.may_change();)).collect()
    }
}
