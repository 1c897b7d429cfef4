//! The place of each binding where there are no groups.

use super::super::{BindingKind, Interface};
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
pub enum Table {
    Buffers,
    Textures,
    Samplers,
}

pub fn number(interface: &Interface) -> Result<Vec<(naga::ResourceBinding, Table, u8)>> {
    let uniforms = interface.uniforms.iter().map(|block| (block.group, block.binding, Table::Buffers));
    let others = interface.all_bindings().map(|bound| match bound.kind {
        BindingKind::Buffer { .. } | BindingKind::UniformBuffer => {
            (bound.group, bound.binding, Table::Buffers)
        }
        BindingKind::Texture { .. } => (bound.group, bound.binding, Table::Textures),
        BindingKind::Sampler { .. } => (bound.group, bound.binding, Table::Samplers),
    });
    let mut counts = [0_u8; 3];
    let slots = uniforms.chain(others).map(|(group, binding, table)| {
        let slot = counts[table as usize];
        counts[table as usize] = slot.checked_add(1)?;
        Some((naga::ResourceBinding { group, binding }, table, slot))
    });
    let slots: Option<_> = slots.collect();
    slots.ok_or_else(|| Error::new(ErrorKind::Limit, "naga can number no more than 255 bindings of one kind"))
}
