//! Functions, structs, enums, impls and traits.

use proc_macro2::TokenStream;
use syn::{
    Attribute, Generics, Ident, ItemImpl, ItemStruct, ItemTrait, Member, Path, TraitItem, Type, Visibility,
};

use super::{Binder, Error, Expr};

pub enum Item {
    Function(Box<Function>),
    Struct(Box<Struct>),
    Enum(Box<Enum>),
    Impl(Box<Impl>),
    Trait(Box<Trait>),
    /// Plain Rust, or an error.
    Rust(TokenStream),
}

/// A `fn` or a closure.
pub struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub ident: Ident,
    pub generics: Generics,
    /// Those of the `impl` or trait around it too.
    pub type_params: Vec<Ident>,
    pub params: Vec<Param>,
    /// `_` if a closure leaves it out.
    pub result: Type,
    /// That of plain Rust, if it has a `usize` there.
    pub wide_result: Option<Type>,
    pub body: Body,
    pub is_inline: bool,
    /// Whether it is a `move` closure.
    pub is_move: bool,
    /// The type of the `impl` or the trait that it is in.
    pub owner: Option<Owner>,
    /// The trait that it is in, or in an `impl` of.
    pub of_trait: Option<Path>,
    pub caller: Caller,
    /// A `const fn` as it is written, which is what plain Rust calls.
    pub constant: Option<TokenStream>,
    /// Set by `check`.
    pub host_code: HostCode,
}

impl Function {
    /// Whether it leaves out the type of a parameter.
    pub fn infers(&self) -> bool {
        self.params.iter().any(|param| matches!(param.ty, Type::Infer(_)))
    }
}

/// The type that WGSL names a function after.
#[derive(Clone)]
pub enum Owner {
    Named(String),
    /// `Self` is a type parameter, or has no name.
    Unknown,
}

/// Who calls a function under its own name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Either,
    /// Shaders call it by [`in_shader`](super::in_shader).
    Rust,
    /// It is in a trait with methods, which is implemented both for values and for nodes.
    Receiver,
}

pub enum Body {
    Code(Expr),
    /// The attribute's name, `wgsl` or `glsl`, and the expression that gives the text.
    Imported(Ident, syn::Expr),
    /// A trait leaves it to each `impl`.
    None,
    Error(Error),
}

/// How far plain Rust decides what a function records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum HostCode {
    #[default]
    None,
    Computes,
    Chooses,
}

pub struct Param {
    /// Its name in the Rust signature.
    pub ident: Ident,
    /// Its name in WGSL.
    pub name: String,
    pub binder: Binder,
    pub role: Role,
    pub ty: Type,
    pub form: Form,
    /// Whether it is written as `&ty`.
    pub is_borrowed: bool,
    pub attributes: Vec<Attribute>,
}

impl Param {
    pub fn is_receiver(&self) -> bool {
        matches!(self.binder, Binder::Receiver(..))
    }
}

/// How the type that a parameter is written with differs from the one that it has in the shader.
pub enum Form {
    Same,
    /// With the type of its elements.
    Slice(Type),
    /// It has a `usize`, and this is what plain Rust passes.
    Wide(Type),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Value,
    /// `&mut T`.
    InOut,
    Host,
    Function,
}

pub struct Struct {
    /// As Rust has it.
    pub item: ItemStruct,
    pub fields: Vec<Field>,
    /// The fields of `PhantomData`, which shaders do not store.
    pub markers: Vec<Member>,
    pub is_transparent: bool,
    /// Whether it holds resources.
    pub is_group: bool,
}

pub struct Field {
    pub member: Member,
    pub ty: Type,
    /// The arguments of `@interpolate`.
    pub interpolation: String,
}

pub struct Enum {
    /// As Rust has it.
    pub item: syn::ItemEnum,
    /// The type of its discriminants.
    pub discriminant: TokenStream,
    /// Whether `as` gives its discriminant.
    pub can_be_cast: bool,
    pub derives_order: bool,
}

pub struct Trait {
    /// Without its members.
    pub header: ItemTrait,
    pub functions: Vec<Function>,
    /// Its constants and types.
    pub others: Vec<TraitItem>,
    /// Whether any function takes `self`.
    pub has_methods: bool,
}

pub struct Impl {
    /// Without its members.
    pub header: ItemImpl,
    pub operator: Option<OperatorImpl>,
    /// For a trait of std's such as `From`, the name of the runtime's.
    pub standard: Option<syn::PathSegment>,
    pub members: Vec<Item>,
    /// The signature of each method, with `Self` spelled out.
    pub methods: Vec<Function>,
}

/// What `impl Add<B> for A` says besides `B`, for which the runtime's trait is implemented.
pub struct OperatorImpl {
    pub named: Path,
    pub left: Type,
    pub output: Type,
}
