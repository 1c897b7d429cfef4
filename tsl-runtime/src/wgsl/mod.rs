//! Turns a graph into WGSL text, and has naga parse and validate it.

mod interface;
mod layout;

pub use interface::*;
pub use layout::{Layout, Memory};

use crate::graph::{Location, Program};
use crate::{Error, ErrorKind, Result};

/// A program as valid WGSL.
#[derive(Debug)]
pub struct Module {
    pub text: String,
    /// What naga parsed from `text`. Hand it to wgpu, under [`with_stack`], to spare a second parse.
    pub naga: naga::Module,
    pub info: naga::valid::ModuleInfo,
    pub interface: Interface,
    /// The Rust behind each line of `text`, from the first on.
    pub source_map: Vec<Option<Location>>,
}

/// Checks, prints, parses and validates.
pub fn compile(_program: &Program) -> Result<Module> {
    Err(Error::new(ErrorKind::Internal, "there is no WGSL printer"))
}

/// Runs `job` with enough stack for naga, and so for wgpu, to walk any module within our limits.
pub fn with_stack<T>(job: impl FnOnce() -> T) -> T {
    const NEEDED: usize = if cfg!(debug_assertions) { 32 << 20 } else { 4 << 20 };
    stacker::maybe_grow(NEEDED, NEEDED, job)
}
