//! The types of generic code.
//!
//! Each generic function has a type parameter `T`, a length `N`, and a parameter `seed: [T; N]`. So
//! the type of the seed that a call passes says which instance it is.

use tsl_runtime::__private::graph::{Field, Scalar, Struct, Type};

/// It has no parts, so that nothing looks into it.
pub const T: Type = Type::Struct(&Struct { name: "T", fields: &[] });
/// The length that stands for `N`.
pub const N: u32 = 0;
pub const SEED: Type = Type::Array(&T, N);

/// The bound of `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Value,
    Vector,
    Numeric,
    Signed,
    Float,
    Integer,
    Boolean,
}

impl Family {
    pub const ALL: [Self; 7] =
        [Self::Value, Self::Vector, Self::Numeric, Self::Signed, Self::Float, Self::Integer, Self::Boolean];

    /// Its members are these and their vectors. Those of `Value` are anything else too.
    pub fn scalars(self) -> &'static [Scalar] {
        use Scalar::*;
        match self {
            Self::Value | Self::Vector => &[U32, I32, F32, Bool],
            Self::Numeric => &[U32, I32, F32],
            Self::Signed => &[I32, F32],
            Self::Float => &[F32],
            Self::Integer => &[U32, I32],
            Self::Boolean => &[Bool],
        }
    }

    pub fn implies(self, other: Self) -> bool {
        let is_within = self.scalars().iter().all(|scalar| other.scalars().contains(scalar));
        other == Self::Value || self != Self::Value && is_within
    }
}

/// What `T` and `N` stand for in `instance`, for each of them that `generic` has.
pub fn arguments(generic: Type, instance: Type) -> (Option<Type>, Option<u32>) {
    match generic {
        _ if generic == T => (Some(instance), None),
        Type::Array(element, length) => {
            let (ty, inner) = arguments(*element, instance.part(0));
            (ty, if length == N { Some(instance.parts()) } else { inner })
        }
        Type::Struct(_) => (0..generic.parts())
            .map(|field| arguments(generic.part(field), instance.part(field)))
            .fold((None, None), |(ty, length), found| (ty.or(found.0), length.or(found.1))),
        _ => (None, None),
    }
}

pub fn is_generic(ty: Type) -> bool {
    arguments(ty, ty) != (None, None)
}

/// `ty` in the instance whose seed is of type `seed`.
pub fn instance(ty: Type, seed: Type) -> Type {
    match ty {
        _ if !is_generic(ty) => ty,
        _ if ty == T => seed.part(0),
        Type::Array(element, length) => {
            array(instance(*element, seed), if length == N { seed.parts() } else { length })
        }
        Type::Struct(Struct { name, fields }) => {
            structure(name, fields.iter().map(|field| (field.name, instance(field.ty, seed))))
        }
        _ => ty,
    }
}

pub fn array(element: Type, length: u32) -> Type {
    Type::Array(Box::leak(Box::new(element)), length)
}

pub fn structure(name: &'static str, fields: impl IntoIterator<Item = (&'static str, Type)>) -> Type {
    let fields = Vec::from_iter(fields.into_iter().map(|(name, ty)| Field { name, ty, interpolate: "" }));
    Type::Struct(Box::leak(Box::new(Struct { name, fields: fields.leak() })))
}
