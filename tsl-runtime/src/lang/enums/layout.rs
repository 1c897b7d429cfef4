//! What an enum is made of, and the type that the graph has for it.
//!
//! After the tag come the members that hold the payloads. A variant's nth field of some type lies in the
//! nth member of that type, so variants share what they can, and a float stays a float for derivatives.

use crate::graph::{Field, Struct, Type};

/// Where the enums are in a value, which its [`Type`] does not tell.
#[derive(Clone, Copy)]
pub enum Enums {
    Nowhere,
    /// It is one.
    Whole(&'static [EnumVariant]),
    Fields(&'static [Enums]),
    Elements(&'static Enums),
}

pub struct EnumVariant {
    /// As in `Shape::Circle`.
    pub name: &'static str,
    /// The bits of its discriminant.
    pub tag: u32,
    pub fields: &'static [Payload],
}

/// One field of a variant.
pub struct Payload {
    /// The Rust name: digits in a tuple variant.
    pub name: &'static str,
    /// What to call its member, if it is the first to need that.
    pub member: &'static str,
    pub ty: Type,
    pub enums: Enums,
}

impl Enums {
    pub const fn in_fields(fields: &'static [Self]) -> Self {
        let mut position = 0;
        while position < fields.len() {
            if !matches!(fields[position], Self::Nowhere) {
                return Self::Fields(fields);
            }
            position += 1;
        }
        Self::Nowhere
    }

    pub const fn in_elements(element: &'static Self) -> Self {
        if let Self::Nowhere = element { Self::Nowhere } else { Self::Elements(element) }
    }

    /// Those of one field or element.
    pub(crate) fn part(self, index: u32) -> Self {
        match self {
            Self::Fields(fields) => fields[index as usize],
            Self::Elements(element) => *element,
            Self::Nowhere | Self::Whole(_) => Self::Nowhere,
        }
    }

    /// Empty unless it is an enum itself.
    pub const fn variants(self) -> &'static [EnumVariant] {
        if let Self::Whole(variants) = self { variants } else { &[] }
    }
}

impl EnumVariant {
    /// The member of `whole` that holds the field at `position`. A `()` has none.
    pub(crate) fn member(&self, whole: Type, position: usize) -> Option<u32> {
        let ty = self.fields[position].ty;
        let earlier = self.fields[..position].iter().filter(|field| field.ty == ty).count();
        (1..whole.parts()).filter(|&member| whole.part(member) == ty).nth(earlier)
    }

    /// Each field that takes room, with its member.
    pub(crate) fn members(&self, whole: Type) -> impl Iterator<Item = (&Payload, u32)> {
        let placed = move |(position, field)| Some((field, self.member(whole, position)?));
        self.fields.iter().enumerate().filter_map(placed)
    }
}

/// The tag of each discriminant.
pub const fn tags<const N: usize>(discriminants: [i128; N]) -> [u32; N] {
    let (mut tags, mut position, mut are_signed, mut are_unsigned) = ([0; N], 0, true, true);
    while position < N {
        let discriminant = discriminants[position];
        are_signed &= discriminant == discriminant as i32 as i128;
        are_unsigned &= discriminant == discriminant as u32 as i128;
        tags[position] = discriminant as u32;
        position += 1;
    }
    assert!(
        are_signed || are_unsigned,
        "in a shader, the discriminants of an enum must fit in a `u32` or an `i32`"
    );
    tags
}

/// The members of an enum, and how many there are. `N` is one more than it has fields.
pub const fn lay_out<const N: usize>(enums: Enums) -> ([Field; N], usize) {
    let (mut members, mut count) = ([const { Field { name: "tag", ty: Type::U32, interpolate: "" } }; N], 1);
    let mut variants = enums.variants();
    while let [variant, later @ ..] = variants {
        let (mut fields, mut is_taken) = (variant.fields, [false; N]);
        while let [field, later @ ..] = fields {
            let mut member = 1;
            while member < count && (is_taken[member] || !is_same(members[member].ty, field.ty)) {
                member += 1;
            }
            if member == count && !matches!(field.ty, Type::Unit) {
                (members[member].name, members[member].ty) = (field.member, field.ty);
                count += 1;
            }
            is_taken[member] = member < count;
            fields = later;
        }
        variants = later;
    }
    (members, count)
}

/// The struct of what [`lay_out`] gave.
pub const fn enum_struct<const N: usize>(
    name: &'static str,
    members: &'static ([Field; N], usize),
) -> Struct {
    Struct { name, fields: members.0.split_at(members.1).0 }
}

/// An enum with no payloads is just its tag.
pub const fn enum_type(members: &'static Struct) -> Type {
    if members.fields.len() == 1 { Type::U32 } else { Type::Struct(members) }
}

/// `a == b`, which a constant cannot call.
const fn is_same(a: Type, b: Type) -> bool {
    match (a, b) {
        (Type::Scalar(a), Type::Scalar(b)) | (Type::Atomic(a), Type::Atomic(b)) => a as u8 == b as u8,
        (Type::Vector(..), Type::Vector(..))
        | (Type::Matrix { .. }, Type::Matrix { .. })
        | (Type::Array(..), Type::Array(..)) => a.parts() == b.parts() && is_same(a.part(0), b.part(0)),
        (Type::Struct(Struct { name, fields }), Type::Struct(other)) => {
            let (mut ours, mut theirs) = (*fields, other.fields);
            while let ([Field { name, ty, interpolate }, rest @ ..], [other, others @ ..]) = (ours, theirs)
                && is_same_text(name, other.name)
                && is_same_text(interpolate, other.interpolate)
                && is_same(*ty, other.ty)
            {
                (ours, theirs) = (rest, others);
            }
            ours.is_empty() && theirs.is_empty() && is_same_text(name, other.name)
        }
        _ => false,
    }
}

const fn is_same_text(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([first, rest @ ..], [other, others @ ..]) = (a, b)
        && *first == *other
    {
        (a, b) = (rest, others);
    }
    a.is_empty() && b.is_empty()
}
