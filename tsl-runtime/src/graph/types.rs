//! The types of shader values.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Feature;

/// A value as its scalars in declaration order, matrices by column, each in whole words and with no padding.
/// Floats are their bits and bools are 0 or 1. An `f16` has a word to itself, and a 64-bit integer has two,
/// the low one first.
pub type Words = SmallVec<[u32; 4]>;

/// The type of one component.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// # use tsl_runtime::reflect::Scalar;
/// let compiled = RenderProgram::fullscreen(&shader!(|uv: Vec2| uv.x as u32)).compile()?;
/// assert_eq!(compiled.interface().fragment.as_ref().unwrap().targets[0].scalar, Scalar::U32);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// `f32`.
    F32,
    /// `i32`.
    I32,
    /// `u32`.
    U32,
    /// `bool`.
    Bool,
    /// `f16`.
    F16,
    /// `i64`.
    I64,
    /// `u64`.
    U64,
}

/// A row of the table of scalars.
pub(crate) struct Traits {
    pub name: &'static str,
    /// What glam puts before `Vec3`.
    pub prefix: &'static str,
    /// Its width in GPU memory, where a `bool` is stored as a `u32`.
    pub bytes: u32,
    class: ScalarClass,
}

enum ScalarClass {
    Float,
    Signed,
    Unsigned,
    Bool,
}

impl Scalar {
    #[inline]
    pub(crate) const fn traits(self) -> Traits {
        let (name, prefix, bytes, class) = match self {
            Self::F32 => ("f32", "", 4, ScalarClass::Float),
            Self::I32 => ("i32", "I", 4, ScalarClass::Signed),
            Self::U32 => ("u32", "U", 4, ScalarClass::Unsigned),
            Self::Bool => ("bool", "B", 4, ScalarClass::Bool),
            Self::F16 => ("f16", "F16", 2, ScalarClass::Float),
            Self::I64 => ("i64", "I64", 8, ScalarClass::Signed),
            Self::U64 => ("u64", "U64", 8, ScalarClass::Unsigned),
        };
        Traits { name, prefix, bytes, class }
    }

    pub(crate) const fn bits(self) -> u32 {
        8 * self.traits().bytes
    }

    pub(crate) const fn is_long(self) -> bool {
        self.bits() == 64
    }

    /// What a device needs for it. That is nothing for just those of 32 bits.
    #[inline]
    pub(crate) const fn feature(self) -> Option<Feature> {
        match self {
            Self::F32 | Self::I32 | Self::U32 | Self::Bool => None,
            Self::F16 => Some(Feature::F16),
            Self::I64 | Self::U64 => Some(Feature::Int64),
        }
    }

    pub(crate) const fn is_float(self) -> bool {
        matches!(self.traits().class, ScalarClass::Float)
    }

    pub(crate) const fn is_integer(self) -> bool {
        matches!(self.traits().class, ScalarClass::Signed | ScalarClass::Unsigned)
    }

    /// Whether it has negative values, as floats do too.
    pub(crate) const fn is_signed(self) -> bool {
        matches!(self.traits().class, ScalarClass::Float | ScalarClass::Signed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The result of something that only has effects. No variable, field or parameter has it.
    Unit,
    Scalar(Scalar),
    Vector(Scalar, u8),
    Matrix {
        columns: u8,
        rows: u8,
    },
    /// Never of length zero.
    Array(&'static Type, u32),
    /// Tuples too. Never without fields.
    Struct(&'static Struct),
    /// Only meaningful in a buffer or in workgroup memory.
    Atomic(Scalar),
}

#[derive(Debug, Eq, Hash)]
#[allow(clippy::derived_hash_with_manual_eq, reason = "equality only takes a short cut")]
pub struct Struct {
    /// The Rust name without generic arguments, so not unique. Empty for a tuple.
    pub name: &'static str,
    pub fields: &'static [Field],
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.name == other.name && self.fields == other.fields
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The Rust name: digits in a tuple or tuple struct.
    pub name: &'static str,
    pub ty: Type,
    /// The arguments of WGSL's `@interpolate` when the field is a varying, or empty for the default.
    pub interpolate: &'static str,
}

impl Type {
    pub const F32: Self = Self::Scalar(Scalar::F32);
    pub const F16: Self = Self::Scalar(Scalar::F16);
    pub const I32: Self = Self::Scalar(Scalar::I32);
    pub const U32: Self = Self::Scalar(Scalar::U32);
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);

    /// A vector of `width` components, or the scalar itself for a width of one.
    pub const fn vector(scalar: Scalar, width: u8) -> Self {
        if width == 1 { Self::Scalar(scalar) } else { Self::Vector(scalar, width) }
    }

    /// A tuple whose parts are known only at run time. Types are `'static`, so each is made once.
    pub fn tuple(parts: Vec<Self>) -> Self {
        static MADE: Mutex<Option<FxHashMap<Vec<Type>, Type>>> = Mutex::new(None);
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        *made.get_or_insert_default().entry(parts).or_insert_with_key(|parts| {
            let field = |(position, &ty): (usize, _)| Field {
                name: position.to_string().leak(),
                ty,
                interpolate: "",
            };
            let fields = Vec::from_iter(parts.iter().enumerate().map(field)).leak();
            Type::Struct(Box::leak(Box::new(Struct { name: "", fields })))
        })
    }

    /// The component type of a scalar, vector, matrix or atomic.
    pub const fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) | Self::Atomic(scalar) => Some(scalar),
            Self::Matrix { .. } => Some(Scalar::F32),
            Self::Unit | Self::Array(..) | Self::Struct(_) => None,
        }
    }

    /// What a device needs for a scalar or a vector.
    #[inline]
    pub const fn feature(self) -> Option<Feature> {
        if let Self::Scalar(scalar) | Self::Vector(scalar, _) = self { scalar.feature() } else { None }
    }

    /// The number of components of a vector, and one for anything else.
    pub const fn width(self) -> u8 {
        if let Self::Vector(_, width) = self { width } else { 1 }
    }

    /// How many components, columns, elements or fields it has.
    pub const fn parts(self) -> u32 {
        match self {
            Self::Vector(_, count) | Self::Matrix { columns: count, .. } => count as u32,
            Self::Array(_, length) => length,
            Self::Struct(ty) => ty.fields.len() as u32,
            Self::Unit | Self::Scalar(_) | Self::Atomic(_) => 0,
        }
    }

    /// The type of one component, column, element or field.
    pub const fn part(self, index: u32) -> Self {
        match self {
            Self::Vector(scalar, _) => Self::Scalar(scalar),
            Self::Matrix { rows, .. } => Self::Vector(Scalar::F32, rows),
            Self::Array(element, _) => *element,
            Self::Struct(ty) => ty.fields[index as usize].ty,
            Self::Unit | Self::Scalar(_) | Self::Atomic(_) => self,
        }
    }

    /// The length of its [`Words`].
    pub fn words(self) -> usize {
        match self {
            Self::Unit => 0,
            Self::Scalar(scalar) | Self::Atomic(scalar) => scalar.traits().bytes.div_ceil(4) as usize,
            _ => self.word_offset(self.parts()),
        }
    }

    /// Where a part starts in its [`Words`].
    pub fn word_offset(self, index: u32) -> usize {
        match self {
            Self::Struct(ty) => ty.fields[..index as usize].iter().map(|field| field.ty.words()).sum(),
            _ => self.part(0).words().saturating_mul(index as usize),
        }
    }

    /// Whether `test` holds for the type or for any type inside it.
    pub fn contains(self, test: &impl Fn(Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Struct(ty) => ty.fields.iter().any(|field| field.ty.contains(test)),
                _ => self.parts() > 0 && self.part(0).contains(test),
            }
    }
}

/// The Rust spelling, for messages.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unit => f.write_str("()"),
            Self::Scalar(scalar) => f.write_str(scalar.traits().name),
            Self::Vector(scalar, width) => write!(f, "{}Vec{width}", scalar.traits().prefix),
            Self::Matrix { columns, rows } if columns == rows => write!(f, "Mat{columns}"),
            Self::Matrix { columns, rows } => write!(f, "Mat{columns}x{rows}"),
            Self::Array(element, length) => write!(f, "[{element}; {length}]"),
            Self::Struct(Struct { name: "", fields }) => {
                let fields: Vec<_> = fields.iter().map(|field| field.ty.to_string()).collect();
                write!(f, "({})", fields.join(", "))
            }
            Self::Struct(ty) => f.write_str(ty.name),
            Self::Atomic(scalar) => write!(f, "Atomic<{}>", scalar.traits().name),
        }
    }
}
