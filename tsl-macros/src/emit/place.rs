//! Names, and the fields, swizzles and indices that follow them.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Member};

use super::Emitter;
use crate::tree::{Expr, Kind, Local, Place, Root, Step, Storage, is_builtin_type, last_name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// A method is called on it, which may take `&mut self`.
    Receiver,
}

impl Emitter<'_> {
    pub(super) fn read(&mut self, place: &Place) -> TokenStream {
        self.access(place, Access::Read)
    }

    /// Reads what is about to be assigned or lent.
    pub(super) fn written(&mut self, place: &Place) -> TokenStream {
        self.access(place, Access::Write)
    }

    /// As in Rust, a place is read after its indices, which may change it.
    pub(super) fn access(&mut self, place: &Place, access: Access) -> TokenStream {
        if matches!(place.root, Root::Temporary(_)) || place.indices().all(is_plain) {
            return self.reach(place, access, &[]);
        }
        let (names, indices) = self.indices(place);
        let node = self.reach(place, access, &names);
        quote_spanned!(place.span=> { #(let #names = #indices;)* #node })
    }

    /// Each index of `place`, with a name to keep it under.
    pub(super) fn indices(&mut self, place: &Place) -> (Vec<Ident>, Vec<TokenStream>) {
        place.indices().map(|index| (self.temporary(index.span), self.expr(index))).unzip()
    }

    /// The node of `place`. `indices` names those that are known already: all or none.
    pub(super) fn reach(&mut self, place: &Place, access: Access, indices: &[Ident]) -> TokenStream {
        let (mut node, taken) = match &place.root {
            Root::Local(local) => {
                self.note_use(local, access);
                (read_local(local, access), 0)
            }
            Root::Temporary(value) => (self.expr(value), 0),
            Root::Path(_) | Root::Host(_) => {
                (self.captured_node(place, access), leading_fields(place).count())
            }
        };
        let mut indices = indices.iter().map(ToTokens::to_token_stream);
        for step in &place.steps[taken..] {
            node = match step {
                Step::Field(member) => self.member(&node, member, access == Access::Write),
                Step::Index(span, index) => {
                    let position = indices.next().unwrap_or_else(|| self.expr(index));
                    let is_literal = matches!(index.kind, Kind::Literal(..));
                    match (&index.kind, access) {
                        (Kind::Bounds(..), _) => quote_spanned!(*span=> __tsl::sub_slice(#node, #position)),
                        (_, Access::Write) => {
                            quote_spanned!(*span=> __tsl::Indexable::index(#node, #position, #is_literal))
                        }
                        _ => quote_spanned!(*span=> __tsl::Indexing(#node, #position).element(#is_literal)),
                    }
                }
            };
        }
        node
    }

    fn captured_node(&mut self, place: &Place, access: Access) -> TokenStream {
        let span = place.root_span;
        let Some(last) = leading_fields(place).last() else {
            let (function, (source, name)) =
                (suffixed("capture", access, span), borrowed_source(place, access));
            return quote_spanned!(span=> __tsl::#function(#source, #name));
        };
        let (captured, finish) = (self.captured(place, access), suffixed("finish", access, last.span()));
        quote_spanned!(last.span()=> #captured.#finish())
    }

    /// The root of `place` and its leading fields, as something whose role types will decide.
    pub(super) fn captured(&mut self, place: &Place, access: Access) -> TokenStream {
        let (mut span, (source, name)) = (place.root_span, borrowed_source(place, access));
        let mut captured = quote_spanned!(span=> __tsl::captured(#source, #name));
        for member in leading_fields(place) {
            let subject = suffixed("subject", access, std::mem::replace(&mut span, member.span()));
            let arguments = self.masks.arguments(member, access == Access::Write);
            captured = quote_spanned!(span=> #captured.#subject().field(#arguments));
        }
        captured
    }

    /// `base.member`, on a node.
    pub(super) fn member(&mut self, base: &TokenStream, member: &Member, is_assigned: bool) -> TokenStream {
        let arguments = self.masks.arguments(member, is_assigned);
        quote_spanned!(member.span()=> __tsl::member(#base, #arguments))
    }
}

fn suffixed(name: &str, access: Access, span: proc_macro2::Span) -> Ident {
    Ident::new(&format!("{name}{}", if access == Access::Write { "_mut" } else { "" }), span)
}

/// The fields before the first index.
fn leading_fields(place: &Place) -> impl Iterator<Item = &Member> {
    place.steps.iter().map_while(|step| if let Step::Field(member) = step { Some(member) } else { None })
}

/// A path or `host!` as Rust, and the name to give a resource that it holds.
pub fn source(root: &Root) -> (TokenStream, String) {
    match root {
        Root::Path(path) => (path.to_token_stream(), last_name(&path.path)),
        Root::Host(host) => (host.code.clone(), host.name.clone()),
        Root::Local(_) | Root::Temporary(_) => Default::default(),
    }
}

/// The [`source`] of `place` behind a reference. What is spelled like a constant may be a `usize`.
fn borrowed_source(place: &Place, access: Access) -> (TokenStream, String) {
    let (span, (source, name)) = (place.root_span, source(&place.root));
    let is_item = matches!(place.root, Root::Path(_)) && name.starts_with(char::is_uppercase);
    // `Vec3::ONE` reads best as its numbers.
    let is_builtin = |path: &syn::ExprPath| {
        let owner = path.path.segments.iter().rev().nth(1).map(|owner| owner.ident.to_string());
        owner.is_some_and(|owner| is_builtin_type(&owner) || owner == "usize")
    };
    let name = if matches!(&place.root, Root::Path(path) if is_builtin(path)) { String::new() } else { name };
    match is_item && access != Access::Write && leading_fields(place).next().is_none() {
        true => (quote_spanned!(span=> __tsl::Item(&#source).source()), name),
        false => (quote_spanned!(span=> &#source), name),
    }
}

fn read_local(Local { ident, storage, closures, is_borrowed, .. }: &Local, access: Access) -> TokenStream {
    let span = ident.span();
    match (storage, access) {
        (Storage::Value, Access::Write) => quote_spanned!(span=> __tsl::without_mut(#ident)),
        (Storage::Value, _) => quote!(#ident),
        (_, Access::Write) if *closures == 0 => quote_spanned!(span=> #ident.get_mut()),
        (_, Access::Receiver) if !is_borrowed => quote_spanned!(span=> #ident.get_receiver()),
        _ => quote_spanned!(span=> #ident.get()),
    }
}

/// Whether it plainly changes nothing, and takes no step to compute.
pub fn is_plain(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Literal(..) | Kind::Constant(..) => true,
        Kind::Cast(value, _) => is_plain(value),
        Kind::Read(place) => !matches!(place.root, Root::Temporary(_)) && place.indices().next().is_none(),
        _ => false,
    }
}
