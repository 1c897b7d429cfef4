//! A graph as the machine runs it.

use super::machine::Machine;
use super::registers::{Reg, Registers, Regs};
use crate::Result;
use crate::graph::{Input, Location, ResourceKind, ResourceUse};

/// Flat instructions on registers. Nothing recurses, so each function has one fixed set of them.
#[derive(Default)]
pub struct Bytecode {
    /// Callees before their callers, so execution starts in the last.
    pub(super) functions: Vec<Vec<Instr>>,
    pub(super) registers: u32,
    pub(super) constants: Vec<(Reg, u32)>,
    /// The words of all parameters, in order.
    pub(super) params: Regs,
    pub(super) result: Regs,
    pub(super) inputs: Vec<(Input, Regs, Location)>,
    pub(super) resources: Vec<UsedResource>,
    /// Where each loop is.
    pub(super) loops: Vec<Location>,
    /// Whether a pixel may look at the others of its 2 x 2 quad.
    pub(super) uses_quads: bool,
    /// Whether invocations exchange values in subgroups.
    pub(super) uses_subgroups: bool,
    /// Whether it holds a `dbg!`.
    pub(super) logs: bool,
}

impl Bytecode {
    /// Whether it may change a buffer or a texture.
    pub(super) fn writes_data(&self) -> bool {
        let is_data = |kind| matches!(kind, ResourceKind::Buffer(_) | ResourceKind::Texture(_));
        self.resources.iter().any(|UsedResource { used, .. }| used.written && is_data(used.resource.kind()))
    }
}

/// A resource that the code uses.
pub(super) struct UsedResource {
    pub used: ResourceUse,
    /// Where a uniform, an attribute, a varying or the length of a buffer is.
    pub regs: Regs,
    /// Whether it is a texture that the code samples and neither loads nor gathers.
    pub only_sampled: bool,
}

/// Branches never jump over a lane: they *park* it in a register, and a later `Join` wakes it.
/// Such a register is all zeros outside the statement that owns it.
pub(super) enum Instr {
    Compute(Box<dyn Fn(&mut Registers) + Send + Sync>),
    /// Touches memory, or may fail.
    Act(Box<Action>),
    /// Parks the active lanes in which `condition` is false. Goes to `idle` if none is left.
    Keep {
        condition: Reg,
        parked: Reg,
        idle: usize,
    },
    /// Parks all active lanes.
    Park(Reg),
    /// Wakes the parked lanes. Goes to `idle` if none is active even so.
    Join {
        parked: Reg,
        idle: usize,
    },
    /// Ends a turn of loop `id`, and goes back to `start` if any lane is active.
    Repeat {
        id: usize,
        start: usize,
    },
    /// A branch may depend on this resource, so a scout gives up here if anyone writes to it.
    Consult {
        slot: usize,
    },
    Call {
        function: usize,
        at: Location,
    },
}

pub(super) type Action = dyn Fn(&mut Machine<'_>) -> Result<()> + Send + Sync;
