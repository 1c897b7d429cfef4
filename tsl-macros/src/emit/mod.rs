//! A checked [`Tree`] to Rust. Nothing here can fail.
//!
//! Each expression becomes Rust that records it and gives its `Node`. All tokens get the span of
//! the user's token that caused them, which is how type errors and `#[track_caller]` find it.

mod assign;
mod call;
mod chain;
mod closure;
mod conditions;
mod control;
mod either;
mod enums;
mod expr;
mod function;
mod group;
mod item;
mod masks;
mod matching;
mod pattern;
mod place;
mod structure;
mod traits;
mod whole;

use std::collections::HashMap;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Ident, Lifetime};

use crate::live::{self, Tracer};
use crate::tree::Tree;

/// The path of the runtime's `__private` module, which works whatever the user calls the crate.
type Runtime = TokenStream;

/// The state of one `fn` or `Shader`, with the closures in it.
struct Emitter<'a> {
    runtime: &'a Runtime,
    type_params: &'a [Ident],
    masks: masks::Masks,
    /// The methods that have a fallback at this point.
    fallbacks: Vec<Ident>,
    /// The loops and labelled blocks around this point, outermost first.
    targets: Vec<control::Target>,
    /// How many arms that the GPU chooses between are open.
    arms: usize,
    /// The open constructs with an arm that ends in `discard()`, and where that is.
    discards: HashMap<Ident, Span>,
    /// What the innermost closure may change around it.
    changes: Vec<closure::Change>,
    /// Whether a closure may change a variable, which rustc then does not see.
    hides_mut: bool,
    temporaries: usize,
    tracer: Tracer,
}

pub fn emit(runtime: &Runtime, tree: &Tree, source: &TokenStream) -> TokenStream {
    match tree {
        Tree::Items(items) => item::all(runtime, items),
        Tree::Shader(closure, errors) => {
            let again = |closure: &_, tracer| {
                Emitter::run(runtime, &[], |emitter| {
                    emitter.tracer = tracer;
                    emitter.shader(closure)
                })
            };
            let recorded = Emitter::run(runtime, &[], |emitter| {
                let (recorded, skeleton) = (emitter.shader(closure), emitter.tracer.skeleton());
                let entrance = live::closure_entrance(source, closure.ident.span(), skeleton, again);
                quote!(#entrance #recorded)
            });
            quote!({ #(#errors)* #recorded })
        }
        Tree::Error(error) => error.to_token_stream(),
    }
}

impl<'a> Emitter<'a> {
    /// What `code` emits, with the items that it names. A path from `$crate` would not have the user's span.
    fn run(
        runtime: &'a Runtime,
        type_params: &'a [Ident],
        code: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let (masks, fallbacks, targets, discards, changes, hides_mut) = Default::default();
        let mut emitter = Self {
            runtime,
            type_params,
            masks,
            fallbacks,
            targets,
            arms: 0,
            discards,
            changes,
            hides_mut,
            temporaries: 0,
            tracer: Tracer::default(),
        };
        let (code, masks) = (code(&mut emitter), emitter.masks.declarations(runtime));
        let (result, allowances) = (Ident::new("__tsl_result", Span::mixed_site()), allowances());
        let unused_mut = emitter.hides_mut.then(|| quote!(#[allow(unused_mut)]));
        quote! {
            #[allow(unused_imports)]
            use #runtime::{self as __tsl, fallbacks::*};
            #allowances
            #unused_mut
            let #result = { #code };
            #masks
            #result
        }
    }

    /// The Rust block of the innermost arm, which every jump leaves once it is recorded.
    fn arm_label(&self) -> Lifetime {
        Lifetime::new(&format!("'arm{}", self.arms), Span::mixed_site())
    }

    fn temporary(&mut self, span: Span) -> Ident {
        self.temporaries += 1;
        Ident::new(&format!("__tsl{}", self.temporaries), span)
    }
}

/// The runtime's `Call` of the innermost function.
fn call_ident() -> Ident {
    Ident::new("__tsl_call", Span::mixed_site())
}

/// The expansion has the user's spans, so that lints would blame them for our style.
fn allowances() -> TokenStream {
    quote! {
        #[allow(clippy::style, clippy::complexity, clippy::perf, clippy::suspicious, clippy::correctness)]
        #[allow(clippy::pedantic, clippy::nursery, clippy::restriction)]
        #[allow(unused_braces, unused_parens, unused_labels, unused_qualifications, unused_results)]
    }
}
