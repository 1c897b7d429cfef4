//! The `shader!` macro. Depend on `tsl-runtime`, which documents and exports it.
//!
//! This crate knows syntax only. It rewrites each expression into a call of the runtime's typed
//! layer, on the user's own spans, and leaves every question about types to rustc.

mod body;
mod cfg;
mod input;
mod items;
mod limits;
mod repair;
mod signature;
mod swizzle;
#[cfg(test)]
mod torture;

/// What `tsl_runtime::shader!` forwards to, after the path of that crate and a `;`.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    input::expand(input.into()).into()
}
