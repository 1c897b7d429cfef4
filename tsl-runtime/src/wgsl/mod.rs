//! Turns a graph into WGSL text, and has naga parse and validate it.

mod compiled;
mod entry;
#[cfg(any(feature = "spirv", feature = "msl", feature = "hlsl", feature = "glsl"))]
mod export;
mod foreign;
mod function;
#[cfg_attr(not(feature = "wgpu"), allow(dead_code, reason = "pipelines need more of it than users see"))]
mod interface;
#[cfg_attr(not(feature = "wgpu"), allow(dead_code, reason = "only a device needs bytes"))]
mod layout;
mod literal;
mod names;
mod printer;
mod resources;
mod stored;
mod text;
mod types;
mod validate;

pub use compiled::Compiled;
pub use interface::*;
pub use layout::{Layout, Memory};

use std::path::PathBuf;
use std::sync::LazyLock;

use crate::graph::{Location, Program};
use crate::{Error, ErrorKind, Result, passes};

/// A program as valid WGSL.
#[derive(Debug)]
pub struct Module {
    pub text: String,
    /// What naga parsed from `text`. Hand it to wgpu, under [`with_stack`], to spare a second parse.
    #[cfg_attr(not(feature = "wgpu"), allow(dead_code, reason = "the exports are optional too"))]
    pub naga: naga::Module,
    #[allow(dead_code, reason = "only the exports need it, and they are optional")]
    pub info: naga::valid::ModuleInfo,
    pub interface: Interface,
    /// The Rust behind each line of `text`, from the first on.
    pub source_map: Vec<Option<Location>>,
}

/// Checks, prints, parses and validates.
pub fn compile(program: &Program) -> Result<Module> {
    with_stack(|| {
        let mut code = passes::Code::gather(&program.entry)?;
        let imports = foreign::Imports::new(&mut code)?;
        passes::check(&code)?;
        let (text::Text { string: text, lines: source_map, .. }, interface) =
            printer::print(program, &code, &imports)?;
        drop(code);
        dump(&text)?;
        let (naga, info) = validate::run(&text).map_err(|problem| {
            let message = format!(
                "naga refuses the generated WGSL, which is a bug in tsl-runtime:\n{}",
                problem.report
            );
            let error = Error::new(ErrorKind::Internal, message);
            match problem.line.and_then(|line| *source_map.get(line - 1)?) {
                Some(at) => error.at(at),
                None => error,
            }
        })?;
        Ok(Module { text, naga, info, interface, source_map })
    })
}

/// Runs `job` with enough stack for naga, and so for wgpu, to walk any module within our limits.
pub fn with_stack<T>(job: impl FnOnce() -> T) -> T {
    // A new stack costs as much as a small shader, so an ordinary thread's must do in a release build.
    const NEEDED: usize = if cfg!(debug_assertions) { 32 << 20 } else { 1 << 20 };
    stacker::maybe_grow(NEEDED, NEEDED.max(8 << 20), job)
}

/// Saves `text` in the folder that `TSL_DUMP_WGSL` names, if that is set.
fn dump(text: &str) -> Result<()> {
    static FOLDER: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| std::env::var_os("TSL_DUMP_WGSL").map(PathBuf::from));
    let Some(folder) = &*FOLDER else { return Ok(()) };
    let path = folder.join(format!("{:016x}.wgsl", xxhash_rust::xxh3::xxh3_64(text.as_bytes())));
    std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text)).map_err(|error| {
        Error::new(ErrorKind::Usage, format!("cannot write {} for TSL_DUMP_WGSL: {error}", path.display()))
    })
}
