//! Refuses what wgpu cannot run on OpenGL, where it would fail without a line of Rust, or in silence.

mod flat;

use std::fmt::Display;

pub use flat::FlatVaryings;
use rustc_hash::FxHashSet;

use super::{Code, Routine, Usage};
use crate::graph::*;
use crate::{Error, ErrorKind, Result};

/// GLSL ES 3.00 nests structs no deeper in a browser.
const STRUCT_LEVELS: u32 = 4;

/// An error for `what`, with which a sentence starts.
fn lacks(what: impl Display, capability: &str, platform: &str, advice: &str) -> Error {
    let colon = if advice.is_empty() { "" } else { ": " };
    Error::new(ErrorKind::Usage, format!("{what} needs {capability}, which {platform} lacks{colon}{advice}"))
}

/// As [`lacks`], for what no version has as wgpu drives it.
pub fn opengl_lacks(what: impl Display, capability: &str, advice: &str) -> Error {
    lacks(what, capability, "wgpu's OpenGL", advice)
}

fn webgl_lacks(what: impl Display, capability: &str, advice: &str) -> Error {
    lacks(what, capability, "WebGL2", advice)
}

/// Checks `code` for every version of OpenGL.
pub fn check(code: &Code, placement: &Placement) -> Result<()> {
    for routine in &code.routines {
        for &(Properties { name, reach, .. }, at) in &routine.actions {
            // naga writes GLSL's masks as numbers, though they are arrays.
            if let Reach::Input(Input::SampleMask) | Reach::Outcome(Outcome::SampleMask) = reach {
                return Err(opengl_lacks(format_args!("`{name}`"), "sample masks", "").at(at));
            }
        }
        for (call, ty, at) in texture_calls(routine) {
            // naga passes a level to `imageSize`.
            if let (TextureOp::Layers, TextureClass::Storage { .. }) = (call.op, ty.class) {
                let capability = "a count of the layers of a storage texture";
                return Err(opengl_lacks("`layers`", capability, "pass it in a uniform").at(at));
            }
        }
    }
    for (position, usage) in code.resources.iter().enumerate() {
        // wgpu works out their offsets anew, without our padding.
        if placement.is_immediate(&usage.resource) && usage.resource.kind().ty().contains(&is_padded) {
            let advice = "give each field a `Uniform`, or add a `Vec4`";
            return Err(opengl_lacks(usage, "padded structs as immediates", advice).at(usage.at));
        }
        let ResourceKind::Texture(TextureType { dimension, class }) = usage.resource.kind() else { continue };
        let (capability, advice) = match (dimension, class) {
            // wgpu allocates them as plain 2D textures, which fails.
            (
                _,
                TextureClass::Color { multisampled: true, .. } | TextureClass::Depth { multisampled: true },
            ) => ("multisampled textures in shaders", "resolve it first"),
            // wgpu binds the first slice alone.
            (Dimension::D3, TextureClass::Storage { .. }) => ("3D storage textures", "use a 2D array"),
            _ if usage.compared
                && placement.pin_of(&usage.resource, Facet::Itself).is_some()
                && is_read(code, position) =>
            {
                ("one binding to both read and compare with", "do not pin it")
            }
            _ => continue,
        };
        return Err(opengl_lacks(usage, capability, advice).at(usage.at));
    }
    Ok(())
}

/// Whether it is a struct that no field aligns to 16 bytes, as a uniform must be.
fn is_padded(ty: Type) -> bool {
    let is_wide = |part| matches!(part, Type::Vector(_, 3..) | Type::Matrix { rows: 3.., .. });
    matches!(ty, Type::Struct(_)) && !ty.contains(&is_wide)
}

/// Checks what GLSL ES 3.00 lacks besides.
pub fn check_webgl(code: &Code) -> Result<()> {
    if let Some(&(_, root)) = code.roots.iter().find(|(stage, _)| *stage == Some(Stage::Compute)) {
        let at = code.routines[root].function.at;
        return Err(webgl_lacks("a compute shader", "`COMPUTE_SHADERS`", "").at(at));
    }
    let mut types = Nesting::default();
    for usage in &code.resources {
        check_resource(usage).map_err(|error| error.at(usage.at))?;
        usage.resource.types().try_for_each(|ty| types.check(ty, usage.at))?;
    }
    for routine in &code.routines {
        let function = &*routine.function;
        function.params.iter().try_for_each(|&param| types.check(function.param_type(param), function.at))?;
        let mut values = function.values.iter().filter(|value| value.uses > 0);
        values.try_for_each(|value| types.check(value.ty, value.at))?;
        for (call, ty, at) in texture_calls(routine) {
            check_call(call, ty).map_err(|error| error.at(at))?;
        }
    }
    Ok(())
}

fn check_resource(usage: &Usage) -> Result<()> {
    let (capability, advice) = match usage.resource.kind() {
        ResourceKind::Buffer(_) => ("storage buffers", "use a `Uniform` or a texture"),
        ResourceKind::Workgroup(_) => ("`COMPUTE_SHADERS`", ""),
        ResourceKind::Texture(TextureType { class: TextureClass::Storage { .. }, .. }) => {
            ("storage textures", "draw into it")
        }
        ResourceKind::Texture(TextureType { dimension: Dimension::CubeArray, .. }) => {
            ("`CUBE_ARRAY_TEXTURES`", "")
        }
        _ => return Ok(()),
    };
    Err(webgl_lacks(usage, capability, advice))
}

/// Other gathers are made of four samples.
fn check_call(call: &TextureCall, ty: TextureType) -> Result<()> {
    let gathers = matches!(call.op, TextureOp::Gather(_) | TextureOp::GatherCompare(_));
    match ty.class {
        _ if call.op == TextureOp::Levels => {
            Err(webgl_lacks("`levels`", "a count of mip levels", "pass it in a uniform"))
        }
        _ if gathers && ty.dimension == Dimension::Cube => {
            Err(webgl_lacks("a gather from a cube", "`textureGather`", ""))
        }
        TextureClass::Color { scalar: Scalar::I32 | Scalar::U32, .. } if gathers => {
            Err(webgl_lacks("a gather of integers", "`textureGather`", "`load` them"))
        }
        _ => Ok(()),
    }
}

/// The structs that have passed.
#[derive(Default)]
struct Nesting(FxHashSet<(*const Struct, u32)>);

impl Nesting {
    fn check(&mut self, ty: Type, at: Location) -> Result<()> {
        match self.missing(ty, 0) {
            Some((capability, advice)) => Err(webgl_lacks(format_args!("`{ty}`"), capability, advice).at(at)),
            None => Ok(()),
        }
    }

    fn missing(&mut self, ty: Type, level: u32) -> Option<(&'static str, &'static str)> {
        match ty {
            Type::Array(Type::Array(..), _) => Some(("arrays of arrays", "put the inner one in a struct")),
            Type::Array(element, _) => self.missing(*element, level),
            Type::Struct(_) if level == STRUCT_LEVELS => Some(("more than four levels of structs", "")),
            Type::Struct(ty) if self.0.insert((ty, level)) => {
                ty.fields.iter().find_map(|field| self.missing(field.ty, level + 1))
            }
            _ => None,
        }
    }
}

/// The texture operations of `routine` itself that are needed.
fn texture_calls(routine: &Routine) -> impl Iterator<Item = (&TextureCall, TextureType, Location)> {
    let function = &*routine.function;
    function.values.iter().filter_map(|value| {
        let Expr::Texture(call) = &value.expr else { return None };
        let ResourceKind::Texture(ty) = function[call.texture].resource.kind() else { return None };
        (value.uses > 0 || value.ty == Type::Unit).then_some((&**call, ty, value.at))
    })
}

/// Whether the texture at `position` is read other than by comparing.
pub fn is_read(code: &Code, position: usize) -> bool {
    let usage = &code.resources[position];
    let loads = |routine: &Routine| {
        texture_calls(routine).any(|(call, ..)| {
            matches!(call.op, TextureOp::Load(_)) && routine.function[call.texture].resource == usage.resource
        })
    };
    usage.sampled || code.routines.iter().any(loads)
}
