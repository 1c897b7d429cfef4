//! Differentiable programs, and how they are shown.

use std::fmt::{self, Display, Formatter};

use tsl_runtime::__private::graph::{Op, Type};
use tsl_runtime::glam::Vec2;

pub struct Program {
    /// Each calls only those before it. The last is `fn(point: Vec2, held: Vec2) -> f32`.
    pub functions: Vec<Function>,
    pub inputs: Vec<(Vec2, Vec2)>,
}

/// Its locals are numbered as a stack: the parameters, and then each `Let` that is in scope.
pub struct Function {
    pub params: Vec<Type>,
    /// Whether the first parameter is a `&mut`.
    pub borrows: bool,
    pub body: Vec<Stmt>,
    pub result: Expr,
}

pub enum Stmt {
    Let { mutable: bool, value: Expr },
    Assign(Place, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Repeat(u32, Vec<Stmt>),
    BreakIf(Expr),
    ReturnIf(Expr, Expr),
}

/// A variable, or one part of it.
#[derive(Clone, Copy)]
pub struct Place(pub usize, pub Option<u32>);

#[derive(Clone)]
pub struct Expr {
    pub ty: Type,
    pub kind: Kind,
    pub operands: Vec<Expr>,
}

#[derive(Clone)]
pub enum Kind {
    Const(Vec<u32>),
    Local(usize),
    Op(Op),
    Construct,
    Part(u32),
    /// Part 1 if the second operand is true, and else part 0, by an index.
    Index,
    Swizzle(Vec<u8>),
    /// With the place that it lends, if the function borrows.
    Call(usize, Option<Place>),
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (position, Function { params, borrows, body, result }) in self.functions.iter().enumerate() {
            let param = |(n, ty)| format!("v{n}: {}{ty}", if n == 0 && *borrows { "&mut " } else { "" });
            let list = Vec::from_iter(params.iter().enumerate().map(param)).join(", ");
            writeln!(f, "fn f{position}({list}) -> {} {{", result.ty)?;
            write_block(f, body, params.len(), "    ")?;
            writeln!(f, "    {result}\n}}")?;
        }
        Ok(())
    }
}

fn write_block(f: &mut Formatter<'_>, block: &[Stmt], mut locals: usize, indent: &str) -> fmt::Result {
    let inner = format!("{indent}    ");
    for stmt in block {
        f.write_str(indent)?;
        match stmt {
            Stmt::Let { mutable, value } => {
                writeln!(f, "let {}v{locals} = {value};", if *mutable { "mut " } else { "" })?;
                locals += 1;
            }
            Stmt::Assign(place, value) => writeln!(f, "{place} = {value};")?,
            Stmt::If(condition, then, otherwise) => {
                writeln!(f, "if {condition} {{")?;
                write_block(f, then, locals, &inner)?;
                writeln!(f, "{indent}}} else {{")?;
                write_block(f, otherwise, locals, &inner)?;
                writeln!(f, "{indent}}}")?;
            }
            Stmt::Repeat(turns, body) => {
                writeln!(f, "for _ in 0..{turns} {{")?;
                write_block(f, body, locals, &inner)?;
                writeln!(f, "{indent}}}")?;
            }
            Stmt::BreakIf(condition) => writeln!(f, "if {condition} {{ break; }}")?,
            Stmt::ReturnIf(condition, value) => writeln!(f, "if {condition} {{ return {value}; }}")?,
        }
    }
    Ok(())
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)?;
        self.1.map_or(Ok(()), |part| write!(f, "[{part}]"))
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let operands = Vec::from_iter(self.operands.iter().map(Self::to_string));
        let list = operands.join(", ");
        match &self.kind {
            Kind::Const(words) => {
                write!(f, "{:?}", tsl_runtime::__private::graph::Shown(self.ty, words))
            }
            Kind::Local(local) => write!(f, "v{local}"),
            Kind::Op(op) if op.name().len() < 3 && operands.len() == 2 => {
                write!(f, "({} {} {})", operands[0], op.name(), operands[1])
            }
            Kind::Op(op) => write!(f, "{}({list})", op.name()),
            Kind::Construct => write!(f, "{}({list})", self.ty),
            Kind::Part(part) => write!(f, "{list}[{part}]"),
            Kind::Index => write!(f, "{}[{} as u32]", operands[0], operands[1]),
            Kind::Swizzle(mask) => {
                write!(
                    f,
                    "{list}.{}",
                    String::from_iter(mask.iter().map(|&k| ['x', 'y', 'z', 'w'][usize::from(k)]))
                )
            }
            Kind::Call(function, None) => write!(f, "f{function}({list})"),
            Kind::Call(function, Some(place)) => write!(f, "f{function}(&mut {place}, {list})"),
        }
    }
}
