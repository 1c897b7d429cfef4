//! Has naga parse and validate WGSL.

use naga::front::wgsl::{Frontend, Options};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// What naga found wrong.
pub struct Problem {
    /// The message, with the lines that it points at.
    pub report: String,
    /// Counted from 1.
    pub line: Option<usize>,
}

pub fn run(text: &str) -> Result<(naga::Module, ModuleInfo), Problem> {
    // What WebGPU always has. naga would accept much more, such as 64-bit numbers.
    let capabilities = Capabilities::default() | Capabilities::LINEAR_INTERPOLATION;
    let line = |location: naga::SourceLocation| location.line_number as usize;
    let module = Frontend::new_with_options(Options { capabilities, ..Options::new() }).parse(text).map_err(
        |error| Problem { report: error.emit_to_string(text), line: error.location(text).map(line) },
    )?;
    let info =
        Validator::new(ValidationFlags::all(), capabilities).validate(&module).map_err(|error| Problem {
            report: error.emit_to_string(text),
            line: error.spans().last().map(|(span, _)| line(span.location(text))),
        })?;
    Ok((module, info))
}
