//! Names, and the fields, swizzles and indices that follow them.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprUnary, Ident, Member, UnOp};

use super::expr::{anchor, bare, signed_literal};
use super::macros::host_code;
use super::scope::Local;
use super::{Body, Kind};
use crate::input::error;
use crate::items::member_name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Read,
    Write,
    /// A method is called on it, which may take `&mut self`.
    Receiver,
}

/// `root.field[index].field`, taken apart.
pub struct Chain<'e> {
    pub root: &'e Expr,
    pub steps: Vec<Step<'e>>,
    /// Whether a `*` stands before the root.
    is_dereferenced: bool,
}

#[derive(Clone, Copy)]
pub enum Step<'e> {
    Field(&'e Member),
    Index(&'e syn::ExprIndex),
}

impl<'e> Chain<'e> {
    pub fn new(expr: &'e Expr) -> Self {
        let mut chain = Self { root: bare(expr), steps: Vec::new(), is_dereferenced: false };
        loop {
            let (base, step) = match chain.root {
                Expr::Field(field) => (&field.base, Some(Step::Field(&field.member))),
                Expr::Index(index) => (&index.expr, Some(Step::Index(index))),
                Expr::Unary(ExprUnary { op: UnOp::Deref(_), expr, .. }) => (expr, None),
                _ => break,
            };
            chain.is_dereferenced = step.is_none();
            chain.steps.extend(step);
            chain.root = bare(base);
        }
        chain.steps.reverse();
        chain
    }

    /// The fields before the first index.
    fn leading_fields(&self) -> impl Iterator<Item = &'e Member> {
        self.steps.iter().map_while(|step| if let Step::Field(member) = step { Some(*member) } else { None })
    }
}

impl Body<'_> {
    pub(super) fn read(&mut self, expr: &Expr) -> TokenStream {
        self.access(expr, Purpose::Read).0
    }

    /// Reads what is about to be assigned or lent.
    pub(super) fn place(&mut self, expr: &Expr) -> TokenStream {
        self.access(expr, Purpose::Write).0
    }

    /// The node of `expr`, and whether it may be changed.
    pub(super) fn access(&mut self, expr: &Expr, purpose: Purpose) -> (TokenStream, bool) {
        let chain = Chain::new(expr);
        let local = self.local_at(chain.root);
        let is_captured = local.is_none() && is_rust(chain.root);
        if let Some(error) = self.refusal(&chain, local.as_ref(), is_captured, purpose) {
            return (error, true);
        }

        // As in Rust, a place is read after its indices, which may change it.
        let is_named = local.is_some() || is_captured;
        let indices = chain
            .steps
            .iter()
            .filter_map(|step| if let Step::Index(index) = step { Some(&*index.index) } else { None });
        let hoists = is_named && !indices.clone().all(is_plain);
        let mut hoisted = TokenStream::new();
        let mut positions = Vec::new();
        for index in indices.filter(|_| hoists) {
            let (temporary, value) = (self.temporary(anchor(index)), self.expr(index));
            hoisted.extend(quote!(let #temporary = #value;));
            positions.push(temporary.into_token_stream());
        }

        let (mut node, is_mutable, taken) = match local {
            Some((ident, local)) => {
                let is_mutable = local.kind != Kind::Value
                    && (local.kind == Kind::Buffer || !self.scope.is_outside(&local));
                (read_local(&ident, &local, purpose), is_mutable, 0)
            }
            None if is_captured => {
                (self.captured_node(&chain, purpose), true, chain.leading_fields().count())
            }
            None => (self.expr(chain.root), false, 0),
        };
        let mut positions = positions.into_iter();
        for step in &chain.steps[taken..] {
            node = match step {
                Step::Field(member) => self.member(node, member, purpose == Purpose::Write),
                Step::Index(index) => {
                    let position = positions.next().unwrap_or_else(|| self.expr(&index.index));
                    let is_literal = signed_literal(&index.index).is_some();
                    quote_spanned!(index.bracket_token.span.join()=> __tsl::Indexable::index(#node, #position, #is_literal))
                }
            };
        }
        (if hoists { quote_spanned!(anchor(expr)=> { #hoisted #node }) } else { node }, is_mutable)
    }

    /// The shader local that `expr` names, and the name that the expansion has for it.
    pub(super) fn local_at(&mut self, expr: &Expr) -> Option<(Ident, Local)> {
        let Expr::Path(path) = bare(expr) else { return None };
        let ident = path.path.get_ident().filter(|_| path.qself.is_none())?;
        let local = self.scope.find(ident)?;
        let mut named = local.renamed.clone().unwrap_or_else(|| ident.clone());
        named.set_span(named.span().located_at(ident.span()));
        Some((named, local))
    }

    fn refusal(
        &mut self,
        chain: &Chain,
        local: Option<&(Ident, Local)>,
        is_captured: bool,
        purpose: Purpose,
    ) -> Option<TokenStream> {
        let (span, name) = (anchor(chain.root), local.map(|_| chain.root.to_token_stream()));
        let is_whole = chain.steps.is_empty() && !chain.is_dereferenced;
        let message = match (local, &name, purpose) {
            (Some((_, local)), Some(name), Purpose::Read | Purpose::Write)
                if local.kind == Kind::Reference && is_whole =>
            {
                format!("`{name}` is a `&mut`: write `*{name}`")
            }
            (.., Purpose::Read | Purpose::Receiver) => return None,
            (Some((_, local)), Some(name), _) => match local.kind {
                Kind::Value if name.to_string() == "self" => {
                    "cannot change `self`: take `&mut self` or `mut self`".to_owned()
                }
                Kind::Value => {
                    format!("cannot change `{name}`, which is not `mut`: declare it as `mut {name}`")
                }
                Kind::Buffer => return None,
                _ if self.scope.is_outside(local) => {
                    format!("a closure in a shader cannot change `{name}`; return the new value")
                }
                _ => return None,
            },
            _ if is_captured => return None,
            _ => "this is a temporary value, which cannot be changed; put it in a `let mut` first".to_owned(),
        };
        // The name stays in use, so that the error is the only message.
        let (used, error) = (local.map(|(ident, _)| ident).into_iter(), error(span, message));
        Some(quote_spanned!(span=> { #(let _ = &#used;)* #error }))
    }

    fn captured_node(&mut self, chain: &Chain, purpose: Purpose) -> TokenStream {
        let span = anchor(chain.root);
        let suffixed = |name: &str, span| {
            Ident::new(&format!("{name}{}", if purpose == Purpose::Write { "_mut" } else { "" }), span)
        };
        let Some(last) = chain.leading_fields().last() else {
            let (function, (source, name)) = (suffixed("capture", span), self.source(chain.root));
            let is_item = matches!(chain.root, Expr::Path(_)) && name.starts_with(char::is_uppercase);
            let source = match is_item {
                true if purpose != Purpose::Write => quote_spanned!(span=> __tsl::Item(&#source).source()),
                _ => quote_spanned!(span=> &#source),
            };
            return quote_spanned!(span=> __tsl::#function(#source, #name));
        };
        let (captured, finish) = (self.captured(chain, purpose), suffixed("finish", last.span()));
        quote_spanned!(last.span()=> #captured.#finish())
    }

    /// The root of `chain` and its leading fields, as something whose role types will decide.
    pub(super) fn captured(&mut self, chain: &Chain, purpose: Purpose) -> TokenStream {
        let (mut span, (source, name)) = (anchor(chain.root), self.source(chain.root));
        let mut captured = quote_spanned!(span=> __tsl::captured(&#source, #name));
        for member in chain.leading_fields() {
            let subject = Ident::new(if purpose == Purpose::Write { "subject_mut" } else { "subject" }, span);
            span = member.span();
            let arguments = self.masks.arguments(member, purpose == Purpose::Write);
            captured = quote_spanned!(span=> #captured.#subject().field(#arguments));
        }
        captured
    }

    /// A path or `host!` as Rust, and the name to give a resource that it holds.
    pub(super) fn source(&mut self, root: &Expr) -> (TokenStream, String) {
        let name = |expr: &Expr| match (Chain::new(expr), expr) {
            (_, Expr::Field(field)) => member_name(&field.member),
            (Chain { root: Expr::Path(path), .. }, _) => {
                path.path.segments.last().map(|last| last.ident.unraw().to_string()).unwrap_or_default()
            }
            _ => String::new(),
        };
        match root {
            Expr::Macro(call) if let Some(code) = host_code(&call.mac) => {
                let name = syn::parse2(call.mac.tokens.clone()).map(|expr| name(&expr)).unwrap_or_default();
                (self.host(code), name)
            }
            _ => (root.to_token_stream(), name(root)),
        }
    }

    /// `base.member`, on a node.
    pub(super) fn member(&mut self, base: TokenStream, member: &Member, is_assigned: bool) -> TokenStream {
        let arguments = self.masks.arguments(member, is_assigned);
        quote_spanned!(member.span()=> __tsl::member(#base, #arguments))
    }
}

fn read_local(ident: &Ident, local: &Local, purpose: Purpose) -> TokenStream {
    let method = match (local.kind, purpose) {
        (Kind::Value | Kind::Buffer | Kind::Host, _) => return ident.to_token_stream(),
        (_, Purpose::Write) => "get_mut",
        (_, Purpose::Receiver) if !local.is_borrowed => "get_receiver",
        _ => "get",
    };
    let method = Ident::new(method, ident.span());
    quote_spanned!(ident.span()=> #ident.#method())
}

/// Whether it is a path or `host!`, and so Rust's unless a shader local has that name.
pub fn is_rust(root: &Expr) -> bool {
    matches!(root, Expr::Path(_)) || matches!(root, Expr::Macro(call) if host_code(&call.mac).is_some())
}

/// Whether it plainly changes nothing.
pub fn is_plain(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Field(field) => is_plain(&field.base),
        Expr::Cast(cast) => is_plain(&cast.expr),
        expr => is_rust(expr) || signed_literal(expr).is_some(),
    }
}
