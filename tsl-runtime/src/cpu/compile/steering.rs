//! Finds where the path of one invocation may depend on what others write. A scout runs alone, and
//! can say nothing beyond that point.

use super::{Activation, Compiler};
use crate::cpu::code::Instr;
use crate::graph::*;

impl Compiler {
    /// For each value, whether it may reach a branch. Only what is stored straight to shared memory cannot.
    pub(super) fn steering(&self, function: &Function) -> Vec<bool> {
        let is_workgroup = |used: &ResourceUse| matches!(used.resource.kind(), ResourceKind::Workgroup(_));
        if !self.code.writes_data() && !function.resources.iter().any(is_workgroup) {
            return Vec::new();
        }
        let (mut steers, mut blocks) = (vec![false; function.values.len()], vec![&function.body]);
        while let Some(block) = blocks.pop() {
            for stmt in block {
                blocks.extend(stmt.blocks());
                if shared(function, stmt.properties(function)).is_none() {
                    stmt.operands(|id| steers[id.index()] = true);
                }
            }
        }
        for (position, value) in function.values.iter().enumerate().rev() {
            if steers[position] || matches!(value.expr, Expr::Call(..)) {
                value.expr.operands(|id| steers[id.index()] = true);
            }
        }
        steers
    }

    /// Comes before the instructions of each value.
    pub(super) fn stop_scouts(
        &mut self,
        &Activation { function, ref steers, .. }: &Activation<'_>,
        id: ValueId,
    ) {
        if steers.get(id.index()) == Some(&true)
            && let Some(resource) = shared(function, function[id].expr.properties())
        {
            self.instrs.push(Instr::Consult { slot: self.slot(function, resource) });
        }
    }
}

/// The memory that something touches, if other invocations can too.
fn shared(function: &Function, properties: Properties) -> Option<ResourceId> {
    let (id, _) = properties.resource().filter(|&(_, touch)| touch != Touch::Measure)?;
    match function[id].resource.kind() {
        ResourceKind::Buffer(_) | ResourceKind::Workgroup(_) | ResourceKind::Texture(_) => Some(id),
        ResourceKind::Uniform(_)
        | ResourceKind::Attribute { .. }
        | ResourceKind::Varying(_)
        | ResourceKind::Private(_) => None,
    }
}
