//! What stands for `live` without that feature. It adds nothing.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::Pat;

use crate::tree::Function;

#[derive(Default)]
pub struct Tracer(());

pub fn function(_: &Function) -> Option<TokenStream> {
    None
}

pub fn closure_entrance(
    _: &TokenStream,
    _: Span,
    _: u64,
    _: impl FnOnce(&Function, Tracer) -> TokenStream,
) -> Option<TokenStream> {
    None
}

impl Tracer {
    pub fn start(&mut self) {}

    pub fn closure(&self, _: Span) -> Option<TokenStream> {
        None
    }

    pub fn skeleton(&self) -> u64 {
        0
    }

    pub fn note(&mut self, _: &impl ToTokens) {}

    pub fn statement<'p>(&mut self, _: impl IntoIterator<Item = &'p Pat>) -> Option<TokenStream> {
        None
    }

    pub fn branch(
        &mut self,
        _: Span,
        arms: Vec<(Vec<&Pat>, TokenStream)>,
        choose: impl FnOnce(Vec<TokenStream>) -> TokenStream,
    ) -> TokenStream {
        choose(arms.into_iter().map(|(_, body)| body).collect())
    }

    pub fn unrolled(
        &mut self,
        _: Span,
        (pattern, sequence, body): (&Pat, &TokenStream, TokenStream),
        repeat: impl FnOnce(&dyn ToTokens, &TokenStream, TokenStream) -> TokenStream,
    ) -> TokenStream {
        repeat(pattern, sequence, body)
    }
}
