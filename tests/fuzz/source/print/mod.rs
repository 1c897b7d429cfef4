//! A program as source: for `shader!`, and as plain Rust.
//!
//! Both have the same names, patterns, borrows and control flow, so that rustc says what those mean.
//! Plain Rust has arrays for vectors and matrices, and calls [`crate::arithmetic`] to compute.

mod control;
mod memory;

use tsl_runtime::__private::graph::{Op, Scalar, Struct, Type};

use crate::arithmetic::{Method, integer};
use crate::ast::*;
use crate::generate::VALUES;
use crate::generics::{Family, N, arguments};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Shader,
    Rust,
}

pub struct Printer<'a> {
    program: &'a Program,
    dialect: Dialect,
    /// What a jump without a label would name.
    innermost: Option<Label>,
    indent: usize,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

fn tuple(items: impl IntoIterator<Item = String>) -> String {
    format!("({},)", list(items))
}

fn is_method(function: &Function) -> bool {
    function.params.first().is_some_and(|first| first.name == "self")
}

/// The function in `tsl_runtime::builtins`.
fn builtin(op: Op) -> String {
    let name = op.name().replace("I8", "i8").replace("U8", "u8");
    let letter = |letter: char| match letter.is_ascii_uppercase() {
        true => format!("_{}", letter.to_ascii_lowercase()),
        false => letter.to_string(),
    };
    name.chars().map(letter).collect()
}

/// A name that no local or function hides.
fn unhidden(name: &str) -> String {
    if VALUES.contains(&name) { format!("tsl_runtime::builtins::{name}") } else { name.to_owned() }
}

fn letters(mask: &[u8], style: u32) -> String {
    let alphabet = [b"xyzw", b"rgba", b"stpq"][style as usize % 3];
    mask.iter().map(|&component| char::from(alphabet[usize::from(component)])).collect()
}

fn masked(verb: &str, mask: &[u8], style: u32) -> String {
    let letters = letters(mask, style);
    if style.is_multiple_of(2) {
        format!("{verb}{}", letters.to_uppercase())
    } else {
        format!("{verb}_{letters}")
    }
}

fn number(ty: Type, value: i64) -> String {
    if ty == Type::BOOL { (value == 1).to_string() } else { format!("{value}{ty}") }
}

fn length(length: u32) -> String {
    if length == N { "N".to_owned() } else { length.to_string() }
}

/// Generic parameters or arguments, if there are any.
fn angled(items: [Option<String>; 2]) -> String {
    if items == [None, None] { String::new() } else { format!("<{}>", list(items.into_iter().flatten())) }
}

impl<'a> Printer<'a> {
    pub fn new(program: &'a Program, dialect: Dialect) -> Self {
        Self { program, dialect, innermost: None, indent: 0 }
    }

    fn is_rust(&self) -> bool {
        self.dialect == Dialect::Rust
    }

    pub fn ty(&self, ty: Type) -> String {
        match ty {
            Type::Struct(Struct { name: "", fields }) => tuple(fields.iter().map(|field| self.ty(field.ty))),
            Type::Vector(..) | Type::Matrix { .. } if !self.is_rust() => ty.to_string(),
            Type::Vector(..) | Type::Matrix { .. } | Type::Array(..) => {
                format!("[{}; {}]", self.ty(ty.part(0)), length(ty.parts()))
            }
            Type::Atomic(scalar) if self.is_rust() => Type::Scalar(scalar).to_string(),
            Type::Struct(Struct { name, .. })
                if let Some(&generic) =
                    self.program.structs.iter().find(|known| known.to_string() == *name) =>
            {
                let (argument, count) = arguments(generic, ty);
                format!("{name}{}", angled([argument.map(|ty| self.ty(ty)), count.map(length)]))
            }
            _ => ty.to_string(),
        }
    }

    /// Declares `T` and `N`, or the one that is `wanted`.
    fn generics(&self, family: Family, wanted: [bool; 2]) -> String {
        let bound = match family {
            Family::Value if self.is_rust() => "Copy".to_owned(),
            _ if self.is_rust() => "tsl_runtime::Value".to_owned(),
            _ => format!("{family:?}"),
        };
        angled([wanted[0].then(|| format!("T: {bound}")), wanted[1].then(|| "const N: usize".to_owned())])
    }

    /// The structs and functions.
    pub fn items(&mut self) -> String {
        let (program, mut text) = (self.program, String::new());
        let uses = |ty| {
            let (argument, count) = arguments(ty, ty);
            [argument.is_some(), count.is_some()]
        };
        for ty in &program.structs {
            let Type::Struct(Struct { name, fields }) = ty else { continue };
            let fields = match fields[0].name {
                "0" => format!("{};", tuple(fields.iter().map(|field| format!("pub {}", self.ty(field.ty))))),
                _ => format!(
                    " {{ {} }}",
                    list(fields.iter().map(|field| format!("pub {}: {}", field.name, self.ty(field.ty))))
                ),
            };
            let generics = self.generics(Family::Value, uses(*ty));
            text += &format!("#[derive(Clone, Copy)] pub struct {name}{generics}{fields}\n");
        }
        for function in &program.functions {
            let inline = if function.form == Form::Inline { "#[inline(always)] " } else { "" };
            let (params, result, body) = self.signature_and_body(function);
            let receiver = is_method(function).then(|| function.params[0].ty);
            let outer = receiver.map_or([false; 2], uses);
            let [outer, own] = [outer, outer.map(|is_declared| !is_declared)].map(|wanted| {
                function.family.map(|family| self.generics(family, wanted)).unwrap_or_default()
            });
            let item = format!("{inline}fn {}{own}({params}) -> {result} {body}", function.name);
            text += &match receiver {
                Some(ty) => format!("impl{outer} {} {{ {item} }}\n", self.ty(ty)),
                None => format!("{item}\n"),
            };
        }
        text
    }

    pub fn closure(&mut self, function: &Function) -> String {
        let (params, result, body) = self.signature_and_body(function);
        format!("|{params}| -> {result} {body}")
    }

    fn signature_and_body(&mut self, function: &Function) -> (String, String, String) {
        let param = |param: &Local| match (param.name, param.role) {
            ("self", Role::Reference) => "&mut self".to_owned(),
            ("self", _) => binding(param),
            (name, Role::Reference) => format!("{name}: &mut {}", self.ty(param.ty)),
            (name, Role::Handle(_)) if self.is_rust() => format!("{name}: *mut {}", self.ty(param.ty)),
            (name, Role::Handle(space)) => format!("{name}: &{}", self.handle_type(space, param.ty)),
            _ => format!("{}: {}", binding(param), self.ty(param.ty)),
        };
        (
            list(function.params.iter().map(param)),
            self.ty(function.body.ty),
            self.within(None, &function.body),
        )
    }

    fn within(&mut self, innermost: Option<Label>, expr: &Expr) -> String {
        let outside = std::mem::replace(&mut self.innermost, innermost);
        let text = self.expr(expr);
        self.innermost = outside;
        text
    }

    /// An array, tuple or struct of `parts`, as an expression or a pattern.
    fn aggregate(&self, ty: Type, style: u32, parts: Vec<String>) -> String {
        match ty {
            Type::Struct(Struct { name: "", .. }) => tuple(parts),
            Type::Struct(Struct { name, fields }) if fields[0].name == "0" => {
                format!("{name}{}", tuple(parts))
            }
            Type::Struct(Struct { name, fields }) => {
                format!(
                    "{name} {{ {} }}",
                    list(fields.iter().zip(parts).map(|(field, part)| format!("{}: {part}", field.name)))
                )
            }
            Type::Vector(..) | Type::Matrix { .. } if !self.is_rust() => {
                let function = ty.to_string().to_lowercase();
                match ty {
                    _ if style.is_multiple_of(2) && !VALUES.contains(&&*function) => {
                        format!("{function}({})", list(parts))
                    }
                    Type::Vector(..) => format!("{ty}::new({})", list(parts)),
                    _ => format!("{ty}::from_cols({})", list(parts)),
                }
            }
            _ => format!("[{}]", list(parts)),
        }
    }

    fn constant(&self, ty: Type, style: u32, words: &[u32]) -> String {
        let part = |part| self.constant(ty.part(part), style, &words[ty.word_offset(part)..]);
        match (ty, f32::from_bits(words[0])) {
            (Type::F32, value) if value.is_nan() => "f32::NAN".to_owned(),
            (Type::F32, f32::INFINITY) => "f32::INFINITY".to_owned(),
            (Type::F32, f32::NEG_INFINITY) => "f32::NEG_INFINITY".to_owned(),
            (Type::F32, value) => format!("{value:?}{}", if self.is_rust() { "f32" } else { "" }),
            (Type::F16, _) => format!("f16::from_bits({:#x})", words[0]),
            (Type::Scalar(Scalar::I64 | Scalar::U64), _) => {
                format!("{:#x}_{:08x}_u64 as {ty}", words[1], words[0])
            }
            (Type::Scalar(scalar) | Type::Atomic(scalar), _) => {
                number(Type::Scalar(scalar), integer(scalar, words[0]))
            }
            _ => self.aggregate(ty, style, (0..ty.parts()).map(part).collect()),
        }
    }

    fn pattern(&self, pattern: &Pattern, ty: Type) -> String {
        match pattern {
            Pattern::Wild => "_".to_owned(),
            Pattern::Bind(local) => binding(local),
            Pattern::Within(local, ranges) => {
                let range = |&[low, high]: &[i64; 2]| match high - low {
                    0 => number(ty, low),
                    1..4 if high < 100 => format!("{}..{}", number(ty, low), number(ty, high + 1)),
                    _ => format!("{}..={}", number(ty, low), number(ty, high)),
                };
                let ranges = Vec::from_iter(ranges.iter().map(range)).join(" | ");
                match local {
                    Some(local) => format!("{} @ ({ranges})", local.name),
                    None if ranges.contains("..") => format!("({ranges})"),
                    None => ranges,
                }
            }
            Pattern::Parts(parts) => self.aggregate(
                ty,
                0,
                (0..).zip(parts).map(|(part, pattern)| self.pattern(pattern, ty.part(part))).collect(),
            ),
        }
    }

    /// In parentheses unless it binds tightly.
    fn operand(&mut self, expr: &Expr) -> String {
        let text = self.expr(expr);
        let is_tight = text.chars().all(|letter| letter.is_alphanumeric() || "_.#".contains(letter));
        if is_tight && !matches!(expr.kind, Kind::Const(_)) { text } else { format!("({text})") }
    }

    fn all(&mut self, exprs: &[Expr]) -> Vec<String> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &Expr) -> String {
        let (ty, style) = (expr.ty, expr.style);
        match (self.dialect, &expr.kind) {
            _ if let Some(text) = self.memory(expr) => text,
            (Dialect::Shader, Kind::Const(words)) if style % 5 == 4 => {
                format!("host!(crate::read::<{}>(&{words:?}))", self.ty(ty))
            }
            (Dialect::Shader, Kind::Uniform(words)) => {
                format!("host!(Uniform::new(crate::read::<{}>(&{words:?})))", self.ty(ty))
            }
            (_, Kind::Const(words) | Kind::Uniform(words)) => self.constant(ty, style, words),
            (_, Kind::Local(Local { name, role: Role::Reference, .. })) => format!("*{name}"),
            (_, Kind::Local(local)) => local.name.to_owned(),
            (_, Kind::Lazy(op, operands)) => {
                format!(
                    "{} {} {}",
                    self.operand(&operands[0]),
                    op.name().repeat(2),
                    self.operand(&operands[1])
                )
            }
            (_, Kind::Construct(parts)) if !(self.is_rust() && ty.width() > 1) => {
                let parts = self.all(parts);
                self.aggregate(ty, style, parts)
            }
            (_, Kind::Struct(given, base)) => {
                let Type::Struct(Struct { name, fields }) = ty else { unreachable!("it is a struct") };
                let field = |(position, value): &(u32, Expr)| {
                    format!("{}: {}", fields[*position as usize].name, self.expr(value))
                };
                let mut parts: Vec<_> = given.iter().map(field).collect();
                parts.extend(base.as_ref().map(|base| format!("..{}", self.operand(base))));
                format!("{name} {{ {} }}", list(parts))
            }
            (Dialect::Shader, Kind::Splat(value)) if ty.width() > 1 => {
                format!("{ty}::splat({})", self.expr(value))
            }
            (_, Kind::Splat(value)) => format!("[{}; {}]", self.expr(value), length(ty.parts())),
            (_, Kind::Part(base, position)) => match base.ty {
                Type::Struct(Struct { fields, .. }) => {
                    format!("{}.{}", self.operand(base), fields[*position as usize].name)
                }
                Type::Matrix { .. } if !self.is_rust() && style % 2 == 1 => {
                    format!("{}.{}_axis", self.operand(base), letters(&[*position as u8], 0))
                }
                _ => format!("{}[{position}]", self.operand(base)),
            },
            (_, Kind::Index(operands)) => {
                let cast = if self.is_rust() { " as usize" } else { "" };
                format!("{}[{}{cast}]", self.operand(&operands[0]), self.operand(&operands[1]))
            }
            (Dialect::Shader, _) if let Some(text) = self.in_shader(expr) => text,
            (Dialect::Rust, _) if let Some(text) = self.in_rust(expr) => text,
            _ => self.control(expr),
        }
    }

    fn in_shader(&mut self, expr: &Expr) -> Option<String> {
        let (ty, style) = (expr.ty, expr.style);
        Some(match &expr.kind {
            Kind::Op(op, operands) if op.name().starts_with(char::is_alphabetic) => {
                let has_method = !matches!(op, Op::Mix | Op::Step | Op::Select | Op::Smoothstep);
                match style % 2 == 1 && has_method {
                    true => format!(
                        "{}.{}({})",
                        self.operand(&operands[0]),
                        builtin(*op),
                        list(self.all(&operands[1..]))
                    ),
                    false => format!("{}({})", unhidden(&builtin(*op)), list(self.all(operands))),
                }
            }
            Kind::Op(op, operands) => {
                let [left, right] = &operands[..] else {
                    return Some(format!("{}{}", op.name(), self.operand(&operands[0])));
                };
                let adapts = matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem) && style % 2 == 1;
                let right = match (&right.kind, right.ty) {
                    (Kind::Const(words), Type::Scalar(scalar @ (Scalar::I32 | Scalar::U32))) if adapts => {
                        integer(scalar, words[0]).to_string()
                    }
                    _ => self.operand(right),
                };
                format!("{} {} {right}", self.operand(left), op.name())
            }
            Kind::Method(method, operands) => {
                let [left, right] = [0, 1].map(|side| self.operand(&operands[side]));
                match method {
                    Method::RotateLeft => format!("{left}.rotate_left({right})"),
                    Method::RotateRight => format!("{left}.rotate_right({right})"),
                    Method::AllLess => format!("{}({left} < {right})", unhidden("all")),
                    Method::AnyEqual => format!("{}({left} == {right})", unhidden("any")),
                }
            }
            Kind::Cast(value) => format!("{} as {ty}", self.operand(value)),
            Kind::Bitcast(value) => format!("{}::<{ty}>({})", unhidden("bitcast"), self.expr(value)),
            Kind::Swizzle(base, mask) => format!("{}.{}", self.operand(base), letters(mask, style)),
            Kind::Flip(base, mask) => format!("{}.{}()", self.operand(base), masked("flip", mask, style)),
            Kind::Set(operands, mask) => {
                format!(
                    "{}.{}({})",
                    self.operand(&operands[0]),
                    masked("set", mask, style),
                    self.expr(&operands[1])
                )
            }
            Kind::Assign(op, operands) => {
                format!(
                    "{} {}= {}",
                    self.expr(&operands[0]),
                    op.map_or("", Op::name),
                    self.expr(&operands[1])
                )
            }
            Kind::Lend(place) => match place.kind {
                Kind::Local(Local { name, role: Role::Reference, .. })
                    if name == "trace" && style % 2 == 1 =>
                {
                    name.to_owned()
                }
                _ => format!("&mut {}", self.expr(place)),
            },
            _ => return None,
        })
    }

    fn data(&mut self, expr: &Expr) -> String {
        format!("crate::data({})", self.expr(expr))
    }

    /// What has no swizzle in it, and the components that the swizzles of `place` pick from that.
    fn unswizzled(place: &Expr) -> (&Expr, Vec<u8>) {
        let (base, mask) = match &place.kind {
            Kind::Swizzle(base, mask) => (base, mask.clone()),
            Kind::Part(base, part) if matches!(base.kind, Kind::Swizzle(..)) => (base, vec![*part as u8]),
            _ => return (place, Vec::new()),
        };
        let (whole, outer) = Self::unswizzled(base);
        (
            whole,
            mask.iter()
                .map(|&component| outer.get(usize::from(component)).copied().unwrap_or(component))
                .collect(),
        )
    }

    fn borrowed(&mut self, place: &Expr) -> String {
        match Self::unswizzled(place) {
            (whole, mask) if mask.is_empty() => format!("&mut {}", self.expr(whole)),
            (whole, mask) => {
                format!(
                    "&mut crate::Swizzle::<_, {}>::new(&mut {}, &{mask:?}).part",
                    self.ty(place.ty),
                    self.expr(whole)
                )
            }
        }
    }

    fn in_rust(&mut self, expr: &Expr) -> Option<String> {
        let mut all = |exprs: &[Expr]| list(exprs.iter().map(|expr| self.data(expr)));
        let data = match &expr.kind {
            Kind::Op(op, operands) => format!("crate::apply(crate::Op::{op:?}, &[{}], ty)", all(operands)),
            Kind::Method(method, operands) => {
                format!("crate::call(crate::Method::{method:?}, &[{}], ty)", all(operands))
            }
            Kind::Construct(parts) => format!("crate::join(&[{}], ty)", all(parts)),
            Kind::Cast(value) => format!("{}.cast(ty)", self.data(value)),
            Kind::Bitcast(value) => format!("{}.bitcast(ty)", self.data(value)),
            Kind::Swizzle(base, mask) => format!("{}.pick(&{mask:?})", self.data(base)),
            Kind::Flip(base, mask) => format!("{}.flip(&{mask:?})", self.data(base)),
            Kind::Set(operands, mask) => {
                format!("{}.set(&{mask:?}, &{})", self.data(&operands[0]), self.data(&operands[1]))
            }
            Kind::Lend(place) => return Some(self.borrowed(place)),
            Kind::Assign(op, operands) => {
                let [place, value] = &**operands;
                let is_native = matches!(place.ty, Type::I32 | Type::U32 | Type::BOOL)
                    && !matches!(op, Some(Op::Div | Op::Rem));
                return Some(match op {
                    Some(op) if place.precedes_value(Some(*op)) => {
                        let (whole, mask) = Self::unswizzled(place);
                        let (whole, value) = (self.expr(whole), self.data(value));
                        format!(
                            "crate::update_parts(&raw mut {whole}, &{mask:?}, crate::Op::{op:?}, {value})"
                        )
                    }
                    Some(op) if !is_native => {
                        format!(
                            "crate::update({}, crate::Op::{op:?}, {})",
                            self.data(value),
                            self.borrowed(place)
                        )
                    }
                    _ => format!(
                        "*({}) {}= {}",
                        self.borrowed(place),
                        op.map_or("", Op::name),
                        self.expr(value)
                    ),
                });
            }
            _ => return None,
        };
        let ty = self.ty(expr.ty);
        let data =
            data.strip_suffix("ty)").map(|call| format!("{call}crate::shape::<{ty}>())")).unwrap_or(data);
        Some(format!("crate::value::<{ty}>({data})"))
    }
}

fn binding(local: &Local) -> String {
    format!("{}{}", if local.role == Role::Variable { "mut " } else { "" }, local.name)
}

/// An expression for each scalar of the plain Rust value `path`.
pub fn scalars_of(path: &str, ty: Type) -> Vec<String> {
    let part = |part: u32| match ty {
        Type::Struct(Struct { fields, .. }) => {
            scalars_of(&format!("{path}.{}", fields[part as usize].name), ty.part(part))
        }
        _ => scalars_of(&format!("{path}[{part}]"), ty.part(part)),
    };
    if ty.parts() == 0 { vec![path.to_owned()] } else { (0..ty.parts()).flat_map(part).collect() }
}
