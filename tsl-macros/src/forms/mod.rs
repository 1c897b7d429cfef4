//! What comes before parsing: the attribute becomes an invocation, and a module one for each of its items.

pub mod attribute;
mod derives;
pub mod modules;
