//! Values, operations and resources as text, for messages.

use std::fmt;

use super::{Op, ResourceKind, ResourceUse, Scalar, Type};

/// The value of type `.0` that has the words `.1`, as Rust's `Debug` would show it.
#[derive(Clone, Copy)]
pub struct Shown<'a>(pub Type, pub &'a [u32]);

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(ty, words) = *self;
        let parts = (0..ty.parts()).map(|index| Shown(ty.part(index), &words[ty.word_offset(index)..]));
        match ty {
            Type::Unit => f.write_str("()"),
            Type::Scalar(scalar) | Type::Atomic(scalar) => match scalar {
                Scalar::F32 => f32::from_bits(words[0]).fmt(f),
                Scalar::I32 => (words[0] as i32).fmt(f),
                Scalar::U32 => words[0].fmt(f),
                Scalar::Bool => (words[0] != 0).fmt(f),
                Scalar::F16 => half::f16::from_bits(words[0] as u16).fmt(f),
                Scalar::I64 | Scalar::U64 => scalar.whole(scalar.bits_in(words)).fmt(f),
            },
            Type::Array(..) => f.debug_list().entries(parts).finish(),
            Type::Struct(named) if !named.fields[0].name.starts_with(|c: char| c.is_ascii_digit()) => {
                let mut list = f.debug_struct(named.name);
                named.fields.iter().zip(parts).for_each(|(field, part)| _ = list.field(field.name, &part));
                list.finish()
            }
            Type::Struct(_) | Type::Vector(..) | Type::Matrix { .. } => {
                let name = if let Type::Struct(tuple) = ty { tuple.name.to_owned() } else { ty.to_string() };
                let mut list = f.debug_tuple(&name);
                parts.for_each(|part| _ = list.field(&part));
                list.finish()
            }
        }
    }
}

impl Op {
    /// The operator or the call as it would be written.
    pub fn applied_to(self, operands: &[String]) -> String {
        match (self.name(), operands) {
            (name, [left, right]) if !name.starts_with(char::is_alphabetic) => {
                format!("{left} {name} {right}")
            }
            (name, _) => format!("{name}({})", operands.join(", ")),
        }
    }
}

impl fmt::Display for ResourceUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.resource.kind() {
            ResourceKind::Uniform(_) => "uniform",
            ResourceKind::Buffer(_) => "buffer",
            ResourceKind::Workgroup(_) => "workgroup memory",
            ResourceKind::Texture(_) => "texture",
            ResourceKind::Varying(_) => "varying",
            ResourceKind::Private(_) => "global variable",
            ResourceKind::Attribute { .. } => "attribute",
        };
        if self.name.is_empty() {
            write!(f, "an unnamed {kind}")
        } else {
            write!(f, "the {kind} `{}`", self.name)
        }
    }
}
