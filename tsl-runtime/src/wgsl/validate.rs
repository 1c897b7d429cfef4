//! Has naga parse and validate WGSL.

use naga::front::wgsl::{Frontend, Options};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::graph::Feature;

/// What naga found wrong.
pub struct Problem {
    /// The message, with the lines that it points at.
    pub report: String,
    /// Counted from 1.
    pub line: Option<usize>,
}

pub fn run(text: &str, features: &[Feature]) -> Result<(naga::Module, ModuleInfo), Problem> {
    // What WebGPU always has. naga would accept much more.
    let core = Capabilities::default() | Capabilities::LINEAR_INTERPOLATION;
    let capabilities = features.iter().fold(core, |all, &feature| all | capability(feature));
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

fn capability(feature: Feature) -> Capabilities {
    match feature {
        Feature::F16 => Capabilities::SHADER_FLOAT16,
        Feature::Int64 => Capabilities::SHADER_INT64,
        Feature::Subgroups => Capabilities::SUBGROUP,
        Feature::PrimitiveIndex => Capabilities::PRIMITIVE_INDEX,
        Feature::ClipDistances => Capabilities::CLIP_DISTANCES,
        Feature::DualSourceBlending => Capabilities::DUAL_SOURCE_BLENDING,
        Feature::TextureAtomics => Capabilities::TEXTURE_ATOMIC,
        Feature::Immediates => Capabilities::IMMEDIATES,
    }
}
