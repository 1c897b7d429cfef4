//! Runs a graph on the CPU, with WGSL's meaning.
//!
//! [`compile`] turns the graph, once, into flat instructions on scalar registers. A machine then
//! runs them as a GPU would: many invocations in lockstep, one in each *lane* of every register,
//! with a mask for those that a branch leaves out. That spreads the cost of interpreting over the
//! lanes, puts a pixel next to its neighbours, and makes barriers free.

mod bindings;
mod budget;
mod code;
mod compile;
mod launch;
mod machine;
mod registers;
mod sampling;

use std::sync::Arc;

pub use code::Bytecode;
pub use compile::{Checks, compile};
#[cfg(feature = "viewer")]
pub use machine::Notes;

use crate::graph::{Resource, Words};

/// What a run needs besides its code and its input.
#[derive(Clone)]
pub struct RunSettings {
    /// The most loop turns that one invocation may take.
    pub loop_budget: u32,
    /// A power of two, from 4 to 128.
    pub subgroup_size: u32,
    /// Takes the lines of `dbg!`, which otherwise go to standard error.
    pub log: Option<Arc<Log>>,
    /// The values of attributes and varyings. The last for each counts.
    pub given: Vec<(Resource, Words)>,
}

type Log = dyn Fn(&str) + Send + Sync;

impl RunSettings {
    fn log(&self, line: &str) {
        match &self.log {
            Some(log) => log(line),
            None => eprintln!("{line}"),
        }
    }
}
