//! Calls of functions, methods and constructors.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprCall, ExprMethodCall, ExprPath, Ident, Member, Path};

use super::access::{Chain, Purpose, Step, is_plain, is_rust};
use super::expr::{anchor, bare, ends_in, path_span, signed_literal, type_path};
use super::macros::host_code;
use super::masks::method_fallback;
use super::{Body, Kind};
use crate::input::error;

const SCALARS: [&str; 4] = ["f32", "i32", "u32", "bool"];
const CONSTRUCTED: [&str; 21] = [
    "Vec2", "Vec3", "Vec4", "IVec2", "IVec3", "IVec4", "UVec2", "UVec3", "UVec4", "BVec2", "BVec3", "BVec4",
    "Mat2", "Mat3", "Mat4", "Mat2x3", "Mat2x4", "Mat3x2", "Mat3x4", "Mat4x2", "Mat4x3",
];
/// The constructors of glam's that the runtime has on `Node`.
const TRANSFORMS: [&str; 7] = [
    "from_angle",
    "from_rotation_x",
    "from_rotation_y",
    "from_rotation_z",
    "from_scale",
    "from_diagonal",
    "from_translation",
];
const NO_ITERATORS: &str =
    "a shader has no iterator methods; write a loop, as in `for i in 0..a.len() { sum += a[i] * b[i]; }`";

impl Body<'_> {
    pub(super) fn call(&mut self, call: &ExprCall) -> TokenStream {
        let (span, arguments) = (anchor(&call.func), call.args.iter().collect::<Vec<_>>());
        let root = Chain::new(&call.func).root;
        if let Some((ident, _)) = self.local_at(root) {
            let error = error(
                anchor(root),
                format!("`{}` is a shader value here, not a function", root.to_token_stream()),
            );
            return quote!({ let _ = &#ident; #error });
        }
        let function = match bare(&call.func) {
            Expr::Path(path) if path.qself.is_none() && ends_in(&path.path, &["Default", "default"]) => {
                return error(span, "name the type, as in `Vec3::default()`");
            }
            Expr::Path(path) if arguments.is_empty() && is_default(path) => return self.default(path, span),
            Expr::Path(path) if let Some(built) = self.constructor(&unqualified(path), &arguments) => {
                return built;
            }
            Expr::Macro(call) if let Some(code) = host_code(&call.mac) => self.host(code),
            _ if matches!(root, Expr::Path(_)) => call.func.to_token_stream(),
            _ => return error(span, "call a function by its name, or as `host!(..)(arguments)`"),
        };
        let arguments = self.arguments(&arguments);
        let arguments = quote_spanned!(call.paren_token.span.join()=> (#(#arguments),*));
        quote_spanned!(span=> __tsl::returned(#function #arguments))
    }

    /// A call that builds a value, or that names a method by its type.
    fn constructor(&mut self, path: &Path, arguments: &[&Expr]) -> Option<TokenStream> {
        let span = path_span(path);
        let names: Vec<_> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let (ty, function) = match names[..] {
            [.., last] if last.starts_with(char::is_uppercase) && last.contains(char::is_lowercase) => {
                let numbered = |(index, &argument)| {
                    (Member::Unnamed(syn::Index { index, span: anchor(argument) }), argument)
                };
                return Some(self.structure(path, (0..).zip(arguments).map(numbered), None));
            }
            [name] if self.scope.has(name) => return None,
            ["bool"] => return Some(error(span, "to get a `bool`, compare, as in `x != 0`")),
            [ty] if SCALARS.contains(&ty) => {
                return Some(error(span, format!("to convert, write `x as {ty}`")));
            }
            [name] | [.., "glam", name] => {
                let ty = Ident::new(constructed(name)?, span);
                (quote_spanned!(span=> __tsl::types::#ty), "new")
            }
            [.., ty, function] if is_builtin_type(ty) => (owner(path), function),
            [ty, "splat"] if self.type_params.iter().any(|param| param == ty) => (owner(path), "splat"),
            _ => return None,
        };
        Some(match (function, arguments) {
            ("new" | "from_cols", _) if !SCALARS.contains(&names[0]) => {
                let parts = self.all(arguments.iter().copied());
                quote_spanned!(span=> __tsl::construct::<#ty>((#(#parts,)*)))
            }
            ("from" | "from_array", [only])
                if let Expr::Tuple(syn::ExprTuple { elems, .. })
                | Expr::Array(syn::ExprArray { elems, .. }) = bare(only) =>
            {
                let parts = self.all(elems);
                quote_spanned!(span=> __tsl::construct::<#ty>((#(#parts,)*)))
            }
            ("select", _) => error(span, "write `select(if_false, if_true, condition)`, in WGSL's order"),
            ("splat" | "from_bits" | "from_mat4" | "from", [only]) => {
                let value = self.expr(only);
                match function {
                    "splat" => quote_spanned!(span=> __tsl::splat::<#ty>(#value)),
                    "from_bits" => {
                        quote_spanned!(span=> __tsl::bitcast::<#ty>(&__tsl::expect::<u32>(#value)))
                    }
                    "from_mat4" => quote_spanned!(span=> __tsl::expect::<#ty>(__tsl::upper_left(#value))),
                    _ => quote_spanned!(span=> __tsl::cast::<#ty, _>(#value)),
                }
            }
            _ if TRANSFORMS.contains(&function) => {
                let (function, arguments) = (path.segments.last()?, self.arguments(arguments));
                quote_spanned!(span=> __tsl::Node::<#ty>::#function(#(#arguments),*))
            }
            (_, [first, rest @ ..]) if !function.starts_with("from_") => {
                let (method, first, rest) = (path.segments.last()?, self.expr(first), self.arguments(rest));
                quote_spanned!(span=> __tsl::expect::<#ty>(#first).#method(#(#rest),*))
            }
            _ => error(
                span,
                format!(
                    "shaders have no `{function}`: build the value from its parts, or write `host!(..)` around the call if Rust knows the arguments"
                ),
            ),
        })
    }

    /// A call of `function`, which is Rust's `Default` or a shader function of that name.
    pub(super) fn default(&mut self, function: impl ToTokens, span: Span) -> TokenStream {
        self.runs_host_code = true;
        quote_spanned!(span=> __tsl::defaulted(#function()))
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> TokenStream {
        if let Some(error) = iterator_error(call) {
            return error;
        }
        // A fallback also serves the receiver and the arguments, where a second would be ambiguous.
        let fallback = (!self.methods.contains(&call.method)).then(|| method_fallback(&call.method));
        self.methods.push(call.method.clone());
        let called = self.called_method(call);
        self.methods.pop();
        match fallback.flatten() {
            Some(fallback) => quote_spanned!(call.method.span()=> { #fallback #called }),
            None => called,
        }
    }

    fn called_method(&mut self, call: &ExprMethodCall) -> TokenStream {
        let ExprMethodCall { method, turbofish, .. } = call;
        let (span, (receiver, is_mutable)) = (method.span(), self.access(&call.receiver, Purpose::Receiver));
        let access = Ident::new(if is_mutable { "Mutable" } else { "Immutable" }, span);
        let arguments = self.arguments(&call.args.iter().collect::<Vec<_>>());
        let arguments = quote_spanned!(call.paren_token.span.join()=> (#(#arguments),*));
        quote_spanned!(span=> __tsl::Receiver(#receiver, __tsl::#access).methods().#method #turbofish #arguments)
    }

    /// Each argument as a reference that coerces to whatever kind of parameter awaits it.
    fn arguments(&mut self, arguments: &[&Expr]) -> Vec<TokenStream> {
        let last_effect = arguments.iter().rposition(|argument| !is_plain(argument));
        let mut lent: Vec<Chain> = Vec::new();
        let mut passed = Vec::new();
        for (position, &argument) in arguments.iter().enumerate() {
            let span = anchor(argument);
            let mut value = self.argument(argument, span, last_effect > Some(position));
            if let Expr::Reference(syn::ExprReference { mutability: Some(_), expr, .. }) = bare(argument) {
                let chain = Chain::new(expr);
                if lent.iter().any(|other| overlap(other, &chain)) {
                    value = error(span, "this overlaps another `&mut` argument of the call; pass a copy");
                }
                lent.push(chain);
            }
            passed.push(quote_spanned!(span=> &#value));
        }
        passed
    }

    fn argument(&mut self, argument: &Expr, span: Span, precedes_effect: bool) -> TokenStream {
        if let Some((minus, literal)) = signed_literal(argument) {
            return quote_spanned!(span=> __tsl::Literal(#minus #literal));
        }
        let (inner, borrow) = match bare(argument) {
            Expr::Closure(closure) => {
                let closure = self.closure(closure, &Ident::new("closure", span));
                return quote_spanned!(span=> __tsl::captured(&#closure, ""));
            }
            Expr::Reference(reference) if reference.mutability.is_some() => {
                let place = match self.local_at(&reference.expr) {
                    Some((ident, local)) if local.kind == Kind::Reference => {
                        quote_spanned!(span=> #ident.get_mut())
                    }
                    _ => self.place(&reference.expr),
                };
                return quote_spanned!(span=> __tsl::lend(#place));
            }
            Expr::Reference(reference) => (&*reference.expr, true),
            argument => (argument, false),
        };
        match self.local_at(inner) {
            Some((ident, local)) if local.kind == Kind::Reference => {
                let method = Ident::new(
                    if borrow || self.scope.is_outside(&local) { "get" } else { "reborrow" },
                    span,
                );
                return quote_spanned!(span=> #ident.#method());
            }
            Some(_) => return self.expr(inner),
            None => {}
        }
        let chain = Chain::new(inner);
        let is_captured = self.local_at(chain.root).is_none() && is_rust(chain.root);
        if !is_captured || chain.steps.iter().any(|step| matches!(step, Step::Index(_))) {
            return self.expr(inner);
        }
        if borrow && chain.steps.is_empty() {
            // The reference stays, for a `#[host]` parameter that takes one.
            let (source, name) = self.source(chain.root);
            return quote_spanned!(span=> __tsl::captured(&&#source, #name));
        }
        let captured = self.captured(&chain, Purpose::Read);
        if precedes_effect { quote_spanned!(span=> #captured.now()) } else { captured }
    }
}

/// The one error for a chain of methods on a range or on `.iter()`.
fn iterator_error(call: &ExprMethodCall) -> Option<TokenStream> {
    let receiver = bare(&call.receiver);
    let message = match receiver {
        Expr::Range(_) if call.method == "contains" => "compare with both ends, as in `low <= x && x < high`",
        Expr::Range(_) => NO_ITERATORS,
        Expr::MethodCall(inner) if inner.method == "iter" || inner.method == "into_iter" => NO_ITERATORS,
        Expr::MethodCall(inner) => return iterator_error(inner),
        _ => return None,
    };
    Some(error(call.method.span(), message))
}

/// Whether it names a scalar, a vector or a matrix.
pub fn is_builtin_type(name: &str) -> bool {
    SCALARS.contains(&name) || CONSTRUCTED.contains(&name)
}

/// The type that a function of this name builds, such as `Vec3` for `vec3`.
pub fn constructed(name: &str) -> Option<&'static str> {
    CONSTRUCTED.into_iter().find(|ty| ty.to_lowercase() == name)
}

/// Whether it is `T::default` in any spelling.
fn is_default(ExprPath { qself, path, .. }: &ExprPath) -> bool {
    ends_in(path, &["default"]) && (qself.is_some() || path.segments.len() > 1)
}

/// `<Vec3>::splat`, as macros must write it, without the angle brackets.
fn unqualified(ExprPath { qself, path, .. }: &ExprPath) -> Path {
    match qself.as_ref().filter(|qself| qself.position == 0).and_then(|qself| type_path(&qself.ty)) {
        Some(ty) if ty.segments.iter().all(|segment| segment.arguments.is_none()) => {
            Path { segments: ty.segments.iter().chain(&path.segments).cloned().collect(), ..ty.clone() }
        }
        _ => path.clone(),
    }
}

/// The path without its last segment.
fn owner(path: &Path) -> TokenStream {
    let (leading, segments) = (path.leading_colon, path.segments.iter().take(path.segments.len() - 1));
    quote!(#leading #(#segments)::*)
}

/// Whether the borrow checker would refuse to lend both. Names that may be swizzles of one vector
/// are left to the runtime.
fn overlap(first: &Chain, second: &Chain) -> bool {
    let apart = |steps| matches!(steps, (&Step::Field(a), &Step::Field(b)) if crate::items::member_name(a) != crate::items::member_name(b));
    let spelled = |chain: &Chain| chain.root.to_token_stream().to_string();
    spelled(first) == spelled(second) && !first.steps.iter().zip(&second.steps).any(apart)
}
