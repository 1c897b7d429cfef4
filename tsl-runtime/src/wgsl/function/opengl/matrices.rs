//! Reads the matrices that a uniform holds [as columns](Memory::Std140).

use super::super::super::Memory;
use super::super::super::stored::join_columns;
use super::super::Body;
use crate::graph::*;

impl Body<'_, '_> {
    /// Whether the part `id` of `base` must be taken from a converted copy of `base`.
    pub fn needs_whole(&self, id: ValueId, base: ValueId) -> bool {
        let (memory, whole) = (self.module.uniform_memory, self.function[base].ty);
        // The path is printed for each column, and must not repeat an effect.
        memory.splits(whole)
            || memory.splits(self.function[id].ty)
                && matches!(whole, Type::Struct(_))
                && self.plan.tree(base).eager
    }

    /// Prints the stand-in `id` if it is a matrix whose columns are fields of the block or of a struct, and says
    /// whether it did.
    pub fn joined_columns(&mut self, id: ValueId) -> bool {
        let ValueData { expr, ty, .. } = &self.function[id];
        let is_element = match *expr {
            Expr::Part(base, _) | Expr::Index(base, _) => matches!(self.function[base].ty, Type::Array(..)),
            _ => false,
        };
        if is_element || !Memory::Std140.splits(*ty) {
            return false;
        }
        let field = self.text(|this| this.select(id));
        self.push(&join_columns(*ty, &field));
        true
    }
}
