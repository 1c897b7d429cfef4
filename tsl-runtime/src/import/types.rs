//! naga's types as ours.

use naga::common::wgsl::{ToWgsl, TypeContext};
use naga::{ArraySize, BinaryOperator, Expression, Handle, ImageClass, ImageDimension, Literal, TypeInner};
use rustc_hash::FxHashMap;

use super::fault::{Attempt, Fault};
use super::intern;
use super::source::{Global, ParsedSource, are_alike, find_named, plain_name, static_name};
use super::spelling::spell;
use crate::graph::*;

/// These keep the work on a type small. The passes have the exact limits.
const DEPTH: u32 = 16;
const SCALARS: u64 = 1 << 22;

/// What Rust has decided about a module's types.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Twins {
    /// The Rust type that each struct of this name stands for.
    structs: Vec<(&'static str, Type)>,
    /// The overrides that Rust gives, each with its value if that is a constant, for the sizes of arrays and workgroups.
    pub lengths: Vec<(Global, Option<u32>)>,
}

/// The types that have been translated under one set of [`Twins`], each with the number of its scalars.
#[derive(Default)]
pub struct KnownTypes(FxHashMap<Handle<naga::Type>, (Type, u64)>);

impl KnownTypes {
    pub fn get(&mut self, source: &ParsedSource, twins: &Twins, ty: Handle<naga::Type>) -> Attempt<Type> {
        Ok(self.within(source, twins, ty, DEPTH)?.0)
    }

    fn within(
        &mut self,
        source: &ParsedSource,
        twins: &Twins,
        handle: Handle<naga::Type>,
        depth: u32,
    ) -> Attempt<(Type, u64)> {
        let theirs = &source.module.types[handle];
        if let Some(ty) = builtin(&theirs.inner) {
            return Ok((ty, ty.words() as u64));
        }
        if let Some(&known) = self.0.get(&handle) {
            return Ok(known);
        }
        let depth = depth
            .checked_sub(1)
            .ok_or_else(|| Fault::limit("structs and arrays nest deeper than the limit of 15"))?;
        let fits = |count: u64| match count {
            ..=SCALARS => Ok(count),
            _ => Err(Fault::limit(format!("a type holds more than the limit of {SCALARS} scalars"))),
        };
        let known = match theirs.inner {
            TypeInner::Array { base, size, .. } if let Some(length) = twins.length(source, size)? => {
                let (element, count) = self.within(source, twins, base, depth)?;
                (intern::array(element, length), fits(count * u64::from(length))?)
            }
            TypeInner::Struct { ref members, .. } => {
                let (mut fields, mut count) = (Vec::new(), 0);
                for member in members {
                    let (ty, own) = self.within(source, twins, member.ty, depth)?;
                    fields.push((static_name(&member.name), ty));
                    count = fits(count + own)?;
                }
                let name = static_name(&theirs.name);
                (twins.of(name).unwrap_or_else(|| intern::structure(name, &fields)), count)
            }
            _ => {
                return Err(Fault::lacking(format_args!(
                    "a value of type `{}`",
                    source.module.to_ctx().type_to_string(handle)
                )));
            }
        };
        self.0.insert(handle, known);
        Ok(known)
    }
}

pub fn scalar(theirs: naga::Scalar) -> Option<Scalar> {
    Some(match theirs {
        naga::Scalar::F32 => Scalar::F32,
        naga::Scalar::I32 => Scalar::I32,
        naga::Scalar::U32 => Scalar::U32,
        naga::Scalar::BOOL => Scalar::Bool,
        naga::Scalar::F16 => Scalar::F16,
        naga::Scalar::I64 => Scalar::I64,
        naga::Scalar::U64 => Scalar::U64,
        _ => return None,
    })
}

/// A type that is made of no others.
pub fn builtin(theirs: &TypeInner) -> Option<Type> {
    match *theirs {
        TypeInner::Scalar(theirs) => scalar(theirs).map(Type::Scalar),
        TypeInner::Vector { size, scalar: theirs } => Some(Type::Vector(scalar(theirs)?, size as u8)),
        TypeInner::Matrix { columns, rows, scalar: naga::Scalar::F32 } => {
            Some(Type::Matrix { columns: columns as u8, rows: rows as u8 })
        }
        TypeInner::Atomic(theirs @ (naga::Scalar::I32 | naga::Scalar::U32)) => {
            scalar(theirs).map(Type::Atomic)
        }
        _ => None,
    }
}

pub fn texture(theirs: &TypeInner) -> Option<TextureType> {
    let &TypeInner::Image { dim, arrayed, class } = theirs else { return None };
    let dimension = match (dim, arrayed) {
        (ImageDimension::D1, false) => Dimension::D1,
        (ImageDimension::D2, false) => Dimension::D2,
        (ImageDimension::D2, true) => Dimension::D2Array,
        (ImageDimension::D3, false) => Dimension::D3,
        (ImageDimension::Cube, false) => Dimension::Cube,
        (ImageDimension::Cube, true) => Dimension::CubeArray,
        (ImageDimension::D1 | ImageDimension::D3, true) => return None,
    };
    let class = match class {
        ImageClass::Sampled { kind, multi } => {
            TextureClass::Color { scalar: scalar(naga::Scalar { kind, width: 4 })?, multisampled: multi }
        }
        ImageClass::Depth { multi } => TextureClass::Depth { multisampled: multi },
        ImageClass::Storage { format, .. } => {
            TextureClass::Storage { scalar: scalar(format.into())?, format: format.to_wgsl() }
        }
        ImageClass::External => return None,
    };
    Some(TextureType { dimension, class })
}

/// The position of the field that goes with a member called `name`.
pub fn field_named(ours: &Struct, name: &str) -> Option<u32> {
    find_named(ours.fields.iter().map(|field| field.name.trim_start_matches("r#")).zip(0..), name)
}

impl Twins {
    /// As [`Self::fits`], but a failure leaves no trace.
    pub fn try_fit(&mut self, source: &ParsedSource, ours: Type, theirs: Handle<naga::Type>) -> bool {
        let mut twins = self.clone();
        twins.fits(source, ours, theirs).unwrap_or(false).then(|| *self = twins).is_some()
    }

    /// Whether `ours` fits, or is a struct that has all members of `theirs` among its fields.
    pub fn covers(&mut self, source: &ParsedSource, ours: Type, theirs: Handle<naga::Type>) -> bool {
        self.try_fit(source, ours, theirs)
            || matches!((ours, &source.module.types[theirs].inner), (Type::Struct(ty), TypeInner::Struct { members, .. })
            if members.iter().all(|member| {
                field_named(ty, plain_name(&member.name)).is_some_and(|field| self.covers(source, ours.part(field), member.ty))
            }))
    }

    fn of(&self, name: &str) -> Option<Type> {
        self.structs.iter().find(|(other, _)| *other == name).map(|&(_, ty)| ty)
    }

    /// The same lengths, and no structs of Rust's.
    pub fn without_structs(&self) -> Self {
        Self { structs: Vec::new(), lengths: self.lengths.clone() }
    }

    /// None for an array whose length is the buffer's.
    pub fn length(&self, source: &ParsedSource, size: ArraySize) -> Attempt<Option<u32>> {
        match size {
            ArraySize::Constant(length) => Ok(Some(length.get())),
            ArraySize::Dynamic => Ok(None),
            ArraySize::Pending(length) => match self.overridden(source, length, DEPTH).map(u32::try_from) {
                Some(Ok(length @ 1..)) => Ok(Some(length)),
                _ => Err(Fault::new(
                    "the length of an array depends on an override; pass a positive constant for that",
                )),
            },
        }
    }

    /// The value of one of the module's expressions, if the overrides in it are constants.
    pub fn size(&self, source: &ParsedSource, expression: Handle<Expression>) -> Option<u32> {
        self.integer(source, expression, DEPTH)?.try_into().ok()
    }

    fn overridden(&self, source: &ParsedSource, handle: Handle<naga::Override>, depth: u32) -> Option<i64> {
        match self.lengths.iter().find(|(global, _)| *global == Global::Override(handle)) {
            Some(&(_, length)) => length.map(|length| length.cast_signed().into()),
            None => self.integer(source, source.module.overrides[handle].init?, depth),
        }
    }

    fn integer(&self, source: &ParsedSource, handle: Handle<Expression>, depth: u32) -> Option<i64> {
        let inner = |handle| self.integer(source, handle, depth.checked_sub(1)?);
        match source.module.global_expressions[handle] {
            Expression::Literal(Literal::I32(number)) => Some(number.into()),
            Expression::Literal(Literal::U32(number)) => Some(number.into()),
            Expression::Constant(constant) => inner(source.module.constants[constant].init),
            Expression::Override(other) => self.overridden(source, other, depth.checked_sub(1)?),
            Expression::As { expr, .. } => inner(expr),
            Expression::Binary { op, left, right } => {
                let (left, right) = (inner(left)?, inner(right)?);
                match op {
                    BinaryOperator::Add => left.checked_add(right),
                    BinaryOperator::Subtract => left.checked_sub(right),
                    BinaryOperator::Multiply => left.checked_mul(right),
                    BinaryOperator::Divide => left.checked_div(right),
                    BinaryOperator::ShiftLeft => left.checked_shl(right.try_into().ok()?),
                    BinaryOperator::ShiftRight => left.checked_shr(right.try_into().ok()?),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Whether `ours` can stand for `theirs`, as its structs then do. An error says what differs inside a struct.
    pub fn fits(&mut self, source: &ParsedSource, ours: Type, theirs: Handle<naga::Type>) -> Attempt<bool> {
        let theirs = &source.module.types[theirs];
        Ok(match (ours, &theirs.inner) {
            (Type::Array(element, length), &TypeInner::Array { base, size, .. }) => {
                self.length(source, size)? == Some(length) && self.fits(source, *element, base)?
            }
            (Type::Struct(ty), TypeInner::Struct { members, .. }) => {
                let name = static_name(&theirs.name);
                match self.of(name) {
                    None => {
                        self.fields(source, ty, members).map_err(|fault| Fault {
                            message: format!("`{ours}` differs from struct `{name}`: {}", fault.message),
                            ..fault
                        })?;
                        self.structs.push((name, ours));
                    }
                    Some(other) if other != ours => {
                        return Err(Fault::new(format!(
                            "struct `{name}` stands for both `{other}` and `{ours}`"
                        )));
                    }
                    Some(_) => {}
                }
                true
            }
            (_, theirs) => builtin(theirs) == Some(ours),
        })
    }

    pub fn fields(
        &mut self,
        source: &ParsedSource,
        ours: &Struct,
        theirs: &[naga::StructMember],
    ) -> Attempt<()> {
        let (language, count) = (source.language, ours.fields.len());
        if count != theirs.len() {
            return Err(Fault::new(format!(
                "it has {count} fields in Rust and {} in the {language}",
                theirs.len()
            )));
        }
        for (Field { name, ty, .. }, member) in ours.fields.iter().zip(theirs) {
            let theirs = plain_name(&member.name);
            let is_numbered = name.starts_with(|letter: char| letter.is_ascii_digit());
            if !(is_numbered || are_alike(name.trim_start_matches("r#"), theirs))
                || !self.fits(source, *ty, member.ty)?
            {
                let spelling = spell(source, member.ty);
                return Err(Fault::new(format!(
                    "Rust has `{name}: {ty}` where the {language} has `{theirs}: {spelling}`"
                )));
            }
        }
        Ok(())
    }
}
