//! Reading, assigning and lending locals and their parts.

use tsl_runtime::__private::graph::{Op, Scalar, Type};

use super::{Generator, binary, constant, read};
use crate::ast::*;

/// Whether a `whole` has a part or a swizzle of type `wanted`.
fn reaches(whole: Type, wanted: Type) -> bool {
    whole.contains(&|ty| match (ty, wanted) {
        (Type::Vector(scalar, width), Type::Vector(other, needed)) => scalar == other && width >= needed,
        _ => ty == wanted,
    })
}

impl Generator {
    fn is_lent(&self, local: &Local) -> bool {
        self.scope.lent.iter().any(|&(id, _)| id == local.id)
    }

    pub(super) fn readable(&self) -> Vec<Local> {
        self.scope.locals.iter().filter(|local| !self.is_lent(local)).copied().collect()
    }

    fn can_change(&self, local: &Local) -> bool {
        local.role != Role::Value && !self.scope.frozen.contains(&local.id)
    }

    pub(super) fn free_trace(&self) -> Option<Local> {
        self.scope.trace.filter(|trace| !self.is_lent(trace))
    }

    pub(super) fn read_local(&mut self, ty: Type) -> Option<Expr> {
        let mut locals = self.readable();
        locals.retain(|local| reaches(local.ty, ty));
        // The later of two, because new locals hold the most work.
        let local = [self.try_pick(&locals)?, self.pick(&locals)].into_iter().max_by_key(|local| local.id)?;
        Some(self.descend(read(local), Some(ty)))
    }

    /// A part of any value.
    pub(super) fn extract(&mut self, ty: Type) -> Expr {
        let whole = match (self.ty(), ty.scalar()) {
            (whole, _) if reaches(whole, ty) => whole,
            (_, Some(scalar)) if !matches!(ty, Type::Matrix { .. }) => {
                let base = self.pick(&[1, 2, 3, 4]);
                let mask = (0..ty.width()).map(|_| self.below(base.into()) as u8).collect();
                let base = self.expr(Type::vector(scalar, base));
                return self.styled(Kind::Swizzle(Box::new(base), mask), ty);
            }
            _ => Type::Array(Box::leak(Box::new(ty)), 2),
        };
        let whole = self.expr(whole);
        self.descend(whole, Some(ty))
    }

    /// `count` different components of `width`, in any order.
    pub(super) fn mask(&mut self, width: u8, count: u8) -> Vec<u8> {
        let mut left: Vec<_> = (0..width).collect();
        (0..count).map(|_| left.remove(self.chooser.below(left.len()))).collect()
    }

    /// Takes parts of `expr` until it has the type `wanted`, or for a while.
    fn descend(&mut self, mut expr: Expr, wanted: Option<Type>) -> Expr {
        loop {
            let whole = expr.ty;
            let is_done =
                wanted.map_or_else(|| whole.parts() == 0 || !self.one_in(2), |wanted| wanted == whole);
            if let Type::Vector(scalar, width) = whole
                && (!is_done || self.one_in(4))
            {
                let count = wanted.map_or_else(|| 1 + self.below(width.into()) as u8, Type::width);
                if count > 1 || self.one_in(2) {
                    let mask = self.mask(width, count);
                    expr = self.styled(Kind::Swizzle(Box::new(expr), mask), Type::vector(scalar, count));
                    continue;
                }
            } else if is_done {
                return expr;
            }
            let fits = |&part: &u32| wanted.is_none_or(|wanted| reaches(whole.part(part), wanted));
            let position = self.pick(&(0..whole.parts()).filter(fits).collect::<Vec<_>>());
            let is_fixed = matches!(whole, Type::Struct(_)) || matches!(expr.kind, Kind::Swizzle(..));
            let kind = match !is_fixed && self.one_in(2) {
                true => Kind::Index(Box::new([expr, self.index(whole.parts())])),
                false => Kind::Part(Box::new(expr), position),
            };
            expr = self.styled(kind, whole.part(position));
        }
    }

    fn index(&mut self, length: u32) -> Expr {
        if self.is_wild && self.one_in(6) {
            // In a block, because a literal that is out of range is an error.
            let ty = self.pick(&[Type::U32, Type::I32]);
            return self.block(ty, 0);
        }
        let index = binary(Op::Rem, self.expr(Type::U32), constant(Type::U32, length));
        if self.one_in(3) { Expr::new(Kind::Cast(Box::new(index)), Type::I32) } else { index }
    }

    fn place(&mut self, ty: Option<Type>) -> Option<Expr> {
        let mut roots = Vec::new();
        for local in self.scope.locals.iter().filter(|local| self.can_change(local)) {
            let is_free = |field| {
                self.scope
                    .lent
                    .iter()
                    .all(|&(id, lent)| id != local.id || lent.is_some_and(|lent| lent != field))
            };
            match local.ty {
                _ if !self.is_lent(local) => roots.push((*local, None)),
                Type::Struct(_) => {
                    roots.extend(
                        (0..local.ty.parts())
                            .filter(|&field| is_free(field))
                            .map(|field| (*local, Some(field))),
                    );
                }
                _ => {}
            }
        }
        let root = |(local, field): (Local, Option<u32>)| field.into_iter().fold(read(local), super::part);
        roots.retain(|&candidate| ty.is_none_or(|ty| reaches(root(candidate).ty, ty)));
        let root = root(self.try_pick(&roots)?);
        Some(self.descend(root, ty))
    }

    /// `&mut place`, which nothing else may use from here on.
    pub(super) fn lend(&mut self, ty: Option<Type>, allows_swizzle: bool) -> Option<Expr> {
        let place = self.place(ty)?;
        let chain: Vec<_> = place.chain().collect();
        if !allows_swizzle && chain.iter().any(|step| matches!(step.kind, Kind::Swizzle(..))) {
            return None;
        }
        let Kind::Local(root) = chain.last()?.kind else { return None };
        let field = match (root.ty, chain.iter().rev().nth(1).map(|step| &step.kind)) {
            (Type::Struct(_), Some(&Kind::Part(_, field))) => Some(field),
            _ => None,
        };
        self.scope.lent.push((root.id, field));
        let ty = place.ty;
        Some(self.styled(Kind::Lend(Box::new(place)), ty))
    }

    pub(super) fn lend_trace(&mut self) -> Option<Expr> {
        let trace = self.free_trace()?;
        self.scope.lent.push((trace.id, None));
        Some(self.styled(Kind::Lend(Box::new(read(trace))), trace.ty))
    }

    pub(super) fn assignment(&mut self) -> Option<Expr> {
        use Op::*;
        let place = self.place(None)?;
        let ops: &[Op] = match (place.ty, place.ty.scalar()) {
            (Type::Matrix { .. }, _) => &[Add, Sub],
            (_, Some(Scalar::F32)) => &[Add, Sub, Mul],
            (_, Some(Scalar::Bool)) => &[And, Or, Xor],
            (_, Some(_)) => &[Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr],
            (_, None) => &[],
        };
        let op = self.try_pick(ops).filter(|_| self.one_in(2));
        let value = match (op, place.ty) {
            (Some(_), Type::Scalar(_) | Type::Vector(..)) => self.operand(place.ty),
            _ => self.expr(place.ty),
        };
        Some(Expr::new(Kind::Assign(op, Box::new([place, value])), Type::Unit))
    }
}
