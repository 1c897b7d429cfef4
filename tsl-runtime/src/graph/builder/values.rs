//! Pure values: constants, operations, and putting values together and taking them apart.

use super::Builder;
use crate::graph::*;

/// In one function, where they are searched in turn. Any more are just their numbers.
const MOST_NAMED_CONSTANTS: usize = 64;

impl Builder {
    pub fn constant(&mut self, ty: Type, words: Words) -> ValueId {
        self.value(Expr::Const(words), ty)
    }

    /// The Rust `const` called `name`. It is a value of its own, since not every `2.0` is the user's `SCALE`.
    pub fn named_constant(&mut self, name: &'static str, ty: Type, words: Words) -> ValueId {
        let (function, expr) = (&self.function, Expr::Const(words));
        let is_it = |&&(id, other): &&(ValueId, &str)| {
            let value = &function[id];
            other == name && value.name.is_none() && value.ty == ty && value.expr == expr
        };
        match function.constants.iter().find(is_it) {
            Some(&(known, _)) => known,
            None if function.constants.len() == MOST_NAMED_CONSTANTS => self.value(expr, ty),
            None => {
                let value = self.fresh(expr, ty, 0);
                self.name_constant(value, name);
                value
            }
        }
    }

    pub(super) fn name_constant(&mut self, value: ValueId, name: &'static str) {
        if self.function.constants.len() < MOST_NAMED_CONSTANTS {
            self.function.constants.push((value, name));
        }
    }

    pub fn float(&mut self, value: f32) -> ValueId {
        self.scalar(Scalar::F32, value.to_bits())
    }

    pub fn scalar(&mut self, scalar: Scalar, bits: u32) -> ValueId {
        self.constant(Type::Scalar(scalar), Words::from_slice(&[bits]))
    }

    /// A whole number as a scalar of any type.
    pub fn whole(&mut self, scalar: Scalar, number: i64) -> ValueId {
        self.constant(
            Type::Scalar(scalar),
            scalar.words_of(Scalar::I64.convert(number.cast_unsigned(), scalar)),
        )
    }

    pub fn zero(&mut self, ty: Type) -> ValueId {
        self.constant(ty, Words::from_elem(0, ty.words()))
    }

    /// The words of `value`, if it is a constant.
    pub fn as_constant(&self, value: ValueId) -> Option<&[u32]> {
        if let Expr::Const(words) = &self.function[value].expr { Some(words) } else { None }
    }

    /// As [`Self::as_constant`], but a constant that the user named keeps its name. A `const` of integers
    /// does not, since WGSL wants a texture's offset as one constant.
    fn foldable(&self, value: ValueId) -> Option<&[u32]> {
        let ValueData { name, ty, .. } = &self.function[value];
        let is_const = || self.function.constant_name(value).is_some() && ty.scalar() == Some(Scalar::F32);
        self.as_constant(value).filter(|_| name.is_none() && !is_const())
    }

    pub fn input(&mut self, input: Input) -> ValueId {
        self.value(Expr::Input(input), input.ty())
    }

    /// Applies `op`, after widening the scalars that its row wants as vectors.
    pub fn op(&mut self, op: Op, operands: &[ValueId]) -> ValueId {
        self.apply(op, Operands::from_slice(operands))
    }

    /// As [`Self::op`].
    pub fn apply(&mut self, op: Op, mut operands: Operands) -> ValueId {
        if let [first, _, ..] = op.takes()
            && first.widens()
            && let Some(width @ 2..) = operands.iter().map(|&operand| self.ty(operand).width()).max()
        {
            for (operand, takes) in operands.iter_mut().zip(op.takes()) {
                if let Type::Scalar(scalar) = self.ty(*operand)
                    && takes.widens()
                {
                    *operand = self.splat(Type::Vector(scalar, width), *operand);
                }
            }
        }
        // Most results have an operand's type, and copying that is much quicker than building it again.
        let ty = |end: Option<&ValueId>| end.map_or(&Type::Unit, |&end| &self.function[end].ty);
        let ty = op.gives().result(ty(operands.first()), ty(operands.last()));
        self.value(Expr::Op(op, operands), ty)
    }

    /// A vector or array of type `ty` with `value` in every part. A `value` of type `ty` stays.
    pub fn splat(&mut self, ty: Type, value: ValueId) -> ValueId {
        match (ty, self.foldable(value)) {
            _ if self.ty(value) == ty => value,
            (Type::Vector(_, width), Some(&[word])) => {
                self.constant(ty, Words::from_elem(word, width.into()))
            }
            // WGSL spells this in a word, where any other array needs a loop.
            (Type::Array(..), Some(words)) if ty.words() <= 1024 && words.iter().all(|&word| word == 0) => {
                self.zero(ty)
            }
            _ => self.value(Expr::Splat(value), ty),
        }
    }

    /// See [`Expr::Construct`].
    pub fn construct(&mut self, ty: Type, parts: &[ValueId]) -> ValueId {
        if let [whole] = *parts
            && self.ty(whole) == ty
        {
            return whole;
        }
        if parts.iter().all(|&part| self.foldable(part).is_some()) {
            let words = parts.iter().filter_map(|&part| self.foldable(part)).flatten().copied().collect();
            return self.constant(ty, words);
        }
        self.value(Expr::Construct(Operands::from_slice(parts)), ty)
    }

    /// The component, column, element or field at `index`, which must be in range. A scalar is its
    /// own component 0.
    pub fn part(&mut self, base: ValueId, index: u32) -> ValueId {
        let whole = self.ty(base);
        let ty = whole.part(index);
        if let Some(place) = self.current_place(base).filter(|_| whole.parts() > 0) {
            return self.load(place.then(Step::Part(index)));
        }
        match &self.function[base] {
            _ if whole.parts() == 0 => base,
            _ if let Some(words) = self.foldable(base) => {
                let words = Words::from_slice(&words[whole.word_offset(index)..][..ty.words()]);
                self.constant(ty, words)
            }
            ValueData { expr: Expr::Construct(parts), name: None, .. }
                if parts.len() == whole.parts() as usize =>
            {
                parts[index as usize]
            }
            ValueData { expr: Expr::Swizzle(source, components), name: None, .. } => {
                self.part(*source, components[index as usize].into())
            }
            _ => self.value(Expr::Part(base, index), ty),
        }
    }

    /// The component, column or element at an integer position.
    pub fn index(&mut self, base: ValueId, index: ValueId) -> ValueId {
        if let Some(&[position]) = self.foldable(index)
            && position < self.ty(base).parts()
        {
            return self.part(base, position);
        }
        match self.current_place(base) {
            Some(place) => self.load(place.then(Step::Index(index))),
            None => self.value(Expr::Index(base, index), self.ty(base).part(0)),
        }
    }

    /// One to four components of a vector or a scalar.
    pub fn swizzle(&mut self, base: ValueId, components: &[u8]) -> ValueId {
        let whole = self.ty(base);
        let ty = Type::vector(whole.scalar().unwrap_or(Scalar::F32), components.len() as u8);
        match *components {
            [component] => self.part(base, component.into()),
            _ if whole.width() == 1 => self.splat(ty, base),
            _ if components.iter().copied().eq(0..whole.width()) => base,
            _ => self.value(Expr::Swizzle(base, components.into()), ty),
        }
    }

    /// Converts each component to `scalar` by value.
    pub fn cast(&mut self, value: ValueId, scalar: Scalar) -> ValueId {
        let ty = Type::vector(scalar, self.ty(value).width());
        match self.ty(value).scalar() {
            _ if self.ty(value) == ty => value,
            Some(from) if from.feature().or(scalar.feature()).is_some() => self.resize(value, from, scalar),
            _ => self.value(Expr::Cast(value), ty),
        }
    }

    /// A cast from or to a scalar that is not 32 bits wide.
    fn resize(&mut self, value: ValueId, from: Scalar, to: Scalar) -> ValueId {
        use Scalar::*;
        let ty = Type::vector(to, self.ty(value).width());
        if let Some(words) = self.foldable(value) {
            let parts = words.chunks(Type::Scalar(from).words());
            let words = parts.flat_map(|part| to.words_of(from.convert(from.bits_in(part), to))).collect();
            return self.constant(ty, words);
        }
        // One step changes either the width or the sign: languages differ on which comes first.
        let between = match (from, to) {
            (I32, U64) => I64,
            (U32, I64) => U64,
            (I64, U32) => I32,
            (U64, I32) | (Bool, I64 | U64) => U32,
            (F16, I32 | U32 | I64 | U64) | (I64 | U64, F16) => F32,
            _ => return self.value(Expr::Cast(value), ty),
        };
        let halfway = self.cast(value, between);
        self.cast(halfway, to)
    }

    /// Reads the bits of each component as `scalar`.
    pub fn bitcast(&mut self, value: ValueId, scalar: Scalar) -> ValueId {
        let ty = Type::vector(scalar, self.ty(value).width());
        if self.ty(value) == ty { value } else { self.value(Expr::Bitcast(value), ty) }
    }
}
