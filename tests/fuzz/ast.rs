//! A random program. Everything in it is an expression, as in Rust.

use std::rc::Rc;

use tsl_runtime::__private::graph::{AtomicOp, Op, Type};

use crate::abilities::Abilities;
use crate::arithmetic::Method;
use crate::generics::Family;
use crate::texels::{Fetch, Texture};

/// A program runs as one workgroup of so many invocations, each with an input of its own.
pub const LANES: u32 = 6;

pub struct Program {
    pub structs: Vec<Type>,
    pub functions: Vec<Rc<Function>>,
    pub memories: Vec<Memory>,
    /// Takes an [`Input`] and gives a tuple.
    pub entry: Function,
    pub inputs: Vec<Input>,
    pub abilities: Abilities,
    /// Whether it may use what is no part of WebGPU, so that Tint cannot check it.
    pub is_native: bool,
}

pub type Input = (u32, u32, i32, f32, bool);

/// A buffer, a texture or workgroup memory, and what it holds at first.
pub struct Memory {
    pub handle: Local,
    pub words: Vec<u32>,
    /// Whether it and the next are the header and the tail of one buffer.
    pub is_header: bool,
}

pub struct Function {
    pub name: &'static str,
    pub form: Form,
    /// Present if it is generic.
    pub family: Option<Family>,
    pub has_barriers: bool,
    pub params: Vec<Local>,
    pub body: Expr,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    Inline,
    Closure,
}

#[derive(Clone, Copy)]
pub struct Local {
    /// Unique in the program, which names are not.
    pub id: u32,
    pub name: &'static str,
    pub ty: Type,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Value,
    Variable,
    /// A `&mut`.
    Reference,
    /// A [`Memory`], or a parameter that refers to one. Its type is an array of the elements or texels.
    Handle(Space),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    /// A buffer, like the next.
    Readable,
    Writable,
    Workgroup,
    Texture(Texture),
}

pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    /// Picks among the ways to spell it.
    pub style: u32,
}

pub type Label = u32;

pub enum Kind {
    Const(Vec<u32>),
    Uniform(Vec<u32>),
    Local(Local),
    /// The index of the invocation.
    Lane,
    /// That of a buffer, or of a seed.
    Length(Local),
    Op(Op, Vec<Expr>),
    Method(Method, Vec<Expr>),
    /// `&&` for [`Op::And`], and `||` for [`Op::Or`].
    Lazy(Op, Box<[Expr; 2]>),
    Cast(Box<Expr>),
    Bitcast(Box<Expr>),
    Construct(Vec<Expr>),
    /// Fields by position, in the order that they run, and the value that has the rest.
    Struct(Vec<(u32, Expr)>, Option<Box<Expr>>),
    Splat(Box<Expr>),
    Part(Box<Expr>, u32),
    Index(Box<[Expr; 2]>),
    Swizzle(Box<Expr>, Vec<u8>),
    Flip(Box<Expr>, Vec<u8>),
    Set(Box<[Expr; 2]>, Vec<u8>),
    /// The last one is its value, unless that is a statement.
    Block(Option<Label>, Vec<Expr>),
    Let(Pattern, Box<Expr>),
    Closure(Rc<Function>),
    /// The place and the value.
    Assign(Option<Op>, Box<[Expr; 2]>),
    /// A place or a handle, as an argument.
    Lend(Box<Expr>),
    /// The place comes first. As a statement, it drops the value from before.
    Atomic(AtomicOp, Vec<Expr>),
    Texture(Local, Fetch, Vec<Expr>),
    Barrier(Op),
    UniformLoad(Box<Expr>),
    Call(Rc<Function>, Vec<Expr>),
    If(Box<[Expr; 3]>),
    /// The last arm takes everything.
    Match(Box<Expr>, Vec<Arm>),
    Loop(Label, Box<Turns>, Box<Expr>),
    Break(Label, Option<Box<Expr>>),
    Continue(Label),
    Return(Box<Expr>),
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

pub enum Pattern {
    Wild,
    Bind(Local),
    /// Ranges of an integer or a `bool` that do not overlap, with both ends included.
    Within(Option<Local>, Vec<[i64; 2]>),
    Parts(Vec<Pattern>),
}

pub enum Turns {
    Endless,
    While(Expr),
    Range {
        counter: Local,
        ends: [Expr; 2],
        is_inclusive: bool,
        adaptors: Vec<Adaptor>,
    },
    Each(Pattern, Expr),
    /// `for counter in host!(0..count)`.
    Unrolled(Local, u32),
}

pub enum Adaptor {
    Rev,
    StepBy(Expr),
}

impl Program {
    /// Each buffer, texture or workgroup memory, after its header.
    pub fn bindings(&self) -> impl Iterator<Item = &[Memory]> {
        self.memories.split_inclusive(|memory| !memory.is_header)
    }

    /// The memories that are a part of its result.
    pub fn outputs(&self) -> impl Iterator<Item = Local> {
        self.memories.iter().map(|memory| memory.handle).filter(|handle| match handle.role {
            Role::Handle(Space::Texture(texture)) => texture.is_written(),
            role => role == Role::Handle(Space::Writable),
        })
    }
}

impl Function {
    /// The one among `arguments` that tells the instance, if it is generic.
    pub fn seed<'a>(&self, arguments: &'a [Expr]) -> Option<&'a Expr> {
        self.params.iter().position(|param| param.name == "seed").map(|position| &arguments[position])
    }
}

impl Local {
    pub fn texture(&self) -> Texture {
        let Role::Handle(Space::Texture(texture)) = self.role else { unreachable!("it is a texture") };
        texture
    }
}

impl Expr {
    pub fn new(kind: Kind, ty: Type) -> Self {
        Self { kind, ty, style: 0 }
    }

    /// The swizzle, field, element or local that it takes a part of.
    pub fn base(&self) -> Option<&Self> {
        match &self.kind {
            Kind::Part(base, _) | Kind::Swizzle(base, _) => Some(base),
            Kind::Index(operands) => Some(&operands[0]),
            _ => None,
        }
    }

    /// Whether its end may be out of reach, if that of its operands is not.
    pub fn diverges(&self) -> bool {
        match &self.kind {
            Kind::Break(..) | Kind::Continue(_) | Kind::Return(_) => true,
            Kind::Block(_, exprs) => exprs.iter().any(Self::diverges),
            Kind::If(parts) => parts[1..].iter().all(Self::diverges),
            Kind::Match(_, arms) => arms.iter().all(|arm| arm.body.diverges()),
            _ => false,
        }
    }

    /// Itself, its base, and so on.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |expr| expr.base())
    }

    /// The local that it is, or is a part of.
    pub fn root(&self) -> Option<Local> {
        if let Kind::Local(local) = self.chain().last()?.kind { Some(local) } else { None }
    }

    /// As in Rust, `place += value` starts with the value only if it is of a primitive type.
    pub fn precedes_value(&self, op: Option<Op>) -> bool {
        op.is_some() && self.ty.parts() > 0
    }

    pub fn has_swizzle(&self) -> bool {
        self.chain().any(|step| matches!(step.kind, Kind::Swizzle(..)))
    }
}

/// The scalar type of each word of a `ty`.
pub fn scalars(ty: Type) -> Vec<Type> {
    match ty {
        Type::Scalar(scalar) | Type::Atomic(scalar) => vec![Type::Scalar(scalar); ty.words()],
        _ => (0..ty.parts()).flat_map(|part| scalars(ty.part(part))).collect(),
    }
}
