//! The words in which the table of operations states what each takes and gives.

use super::{Scalar, Type};

/// What one operand may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandRule {
    /// A scalar or a vector, like the next six.
    Any,
    Floats,
    Signed,
    Numbers,
    Integers,
    /// Integers or bools.
    Bits,
    Bools,
    /// A vector, and not a scalar, like the next.
    FloatVector,
    NumberVector,
    Matrix,
    SquareMatrix,
    /// The first operand's type.
    Same,
    /// The first operand's width, with these components.
    SameWidth(Scalar),
    SameOrScalar,
    /// One component of the first operand.
    ItsScalar,
    /// One `bool`, or one for each component of the first operand.
    Condition,
    /// Numbers or a matrix.
    Arithmetic,
    /// What can be added to the first operand: its type, or a scalar on either side of a vector.
    Addend,
    /// As `Addend`, but not a matrix.
    Divisor,
    /// As `Divisor`, or the other side of a matrix product.
    Factor,
    Exactly(Type),
}

/// The type of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultRule {
    /// That of the first operand.
    First,
    /// That of the wider operand, or the shape of a matrix product.
    Wider,
    /// The first operand's width, with these components.
    Each(Scalar),
    /// One component of the first operand.
    Component,
    Transposed,
    Just(Type),
}

impl OperandRule {
    /// Whether the builder widens a scalar here to the widest operand.
    #[inline]
    pub(super) const fn widens(self) -> bool {
        match self {
            Self::Any | Self::Floats | Self::Signed | Self::Numbers | Self::Integers | Self::Bits => true,
            Self::Bools | Self::FloatVector | Self::NumberVector | Self::Same | Self::SameWidth(_) => true,
            Self::Matrix | Self::SquareMatrix | Self::SameOrScalar | Self::ItsScalar | Self::Condition => {
                false
            }
            Self::Arithmetic | Self::Addend | Self::Divisor | Self::Factor | Self::Exactly(_) => false,
        }
    }

    /// Whether an operand of type `ty` fits, in an operation whose first operand has the type `first`.
    pub(super) fn admits(self, ty: Type, first: Type) -> bool {
        let of =
            |test: fn(Scalar) -> bool| matches!(ty, Type::Scalar(kind) | Type::Vector(kind, _) if test(kind));
        let is = |other: Self| other.admits(ty, first);
        match self {
            Self::Any => of(|_| true),
            Self::Floats => of(Scalar::is_float),
            Self::Signed => of(Scalar::is_signed),
            Self::Numbers => is(Self::Floats) || is(Self::Integers),
            Self::Integers => of(Scalar::is_integer),
            Self::Bits => is(Self::Integers) || is(Self::Bools),
            Self::Bools => of(|kind| kind == Scalar::Bool),
            Self::FloatVector => is(Self::Floats) && ty.width() > 1,
            Self::NumberVector => is(Self::Numbers) && ty.width() > 1,
            Self::Matrix => matches!(ty, Type::Matrix { .. }),
            Self::SquareMatrix => matches!(ty, Type::Matrix { columns, rows } if columns == rows),
            Self::Same => ty == first,
            Self::SameWidth(scalar) => ty == Type::vector(scalar, first.width()),
            Self::SameOrScalar => ty == first || is(Self::ItsScalar),
            Self::ItsScalar => Some(ty) == first.scalar().map(Type::Scalar),
            Self::Condition => ty == Type::BOOL || is(Self::SameWidth(Scalar::Bool)),
            Self::Arithmetic => is(Self::Numbers) || is(Self::Matrix),
            Self::Addend => ty == first || is(Self::Divisor),
            Self::Divisor => {
                let either_way = is(Self::SameOrScalar) || Self::SameOrScalar.admits(first, ty);
                either_way && is(Self::Numbers) && Self::Numbers.admits(first, first)
            }
            Self::Factor => match (first, ty) {
                (Type::Matrix { .. }, Type::F32) | (Type::F32, Type::Matrix { .. }) => true,
                (
                    Type::Matrix { columns, .. } | Type::Vector(Scalar::F32, columns),
                    Type::Matrix { rows, .. } | Type::Vector(Scalar::F32, rows),
                ) => columns == rows,
                _ => is(Self::Divisor),
            },
            Self::Exactly(wanted) => ty == wanted,
        }
    }
}

impl ResultRule {
    /// The result's type, given the types of the first and the last operand.
    #[inline]
    pub(super) fn result(self, first: &Type, last: &Type) -> Type {
        use Type::{Matrix, Vector};
        match (self, first, last) {
            (Self::Wider, &Matrix { rows, .. }, &Matrix { columns, .. }) => Matrix { columns, rows },
            (Self::Wider, &Matrix { rows: width, .. }, Vector(..))
            | (Self::Wider, Vector(..), &Matrix { columns: width, .. }) => Vector(Scalar::F32, width),
            (Self::Wider, Type::Scalar(_), _) => *last,
            (Self::Transposed, &Matrix { columns, rows }, _) => Matrix { columns: rows, rows: columns },
            (Self::First | Self::Wider | Self::Transposed, ..) => *first,
            (Self::Each(scalar), ..) => Type::vector(scalar, first.width()),
            (Self::Component, ..) => first.scalar().map_or(*first, Type::Scalar),
            (Self::Just(ty), ..) => ty,
        }
    }
}
