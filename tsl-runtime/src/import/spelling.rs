//! Types as WGSL and GLSL spell them.

use naga::common::wgsl::TypeContext;
use naga::{Handle, TypeInner};

use super::source::ParsedSource;
use super::types::{KnownTypes, Twins, texture};
use super::{Language, Supplied};
use crate::graph::*;

/// As the source's language does.
pub fn spell(source: &ParsedSource, ty: Handle<naga::Type>) -> String {
    let in_glsl = || match source.module.types[ty].inner {
        TypeInner::Pointer { base, .. } => Some(format!("inout {}", spell(source, base))),
        ref inner if let Some(ty) = texture(inner) => Some(spell_texture(Language::Glsl, ty)),
        _ => spell_in_glsl(KnownTypes::default().get(source, &Twins::default(), ty).ok()?),
    };
    (source.language == Language::Glsl)
        .then(in_glsl)
        .flatten()
        .unwrap_or_else(|| source.module.to_ctx().type_to_string(ty))
}

/// The type in GLSL of what `caller` passes.
pub fn spell_supplied(caller: &Function, supplied: &Supplied) -> Option<String> {
    match supplied {
        Supplied::Value(value) => spell_in_glsl(caller[*value].ty),
        Supplied::Mut(place) => spell_in_glsl(caller.place_type(place)),
        Supplied::View(view, _) => match view.resource.kind() {
            ResourceKind::Texture(ty) => Some(spell_texture(Language::Glsl, ty)),
            _ => None,
        },
    }
}

/// A scalar, a vector or a matrix.
pub fn spell_builtin(language: Language, ty: Type) -> Option<String> {
    match (language, ty) {
        (Language::Glsl, _) => spell_in_glsl(ty),
        (Language::Wgsl, Type::Vector(scalar, width)) => {
            Some(format!("vec{width}<{}>", Type::Scalar(scalar)))
        }
        (Language::Wgsl, Type::Matrix { columns, rows }) => Some(format!("mat{columns}x{rows}<f32>")),
        (Language::Wgsl, _) => Some(ty.to_string()),
    }
}

fn spell_in_glsl(ty: Type) -> Option<String> {
    let (scalar, prefix) = match ty.scalar() {
        None | Some(Scalar::F32) => ("float", ""),
        Some(Scalar::I32) => ("int", "i"),
        Some(Scalar::U32) => ("uint", "u"),
        Some(Scalar::Bool) => ("bool", "b"),
        Some(Scalar::F16 | Scalar::I64 | Scalar::U64) => return None,
    };
    Some(match ty {
        Type::Scalar(_) => scalar.into(),
        Type::Vector(_, width) => format!("{prefix}vec{width}"),
        Type::Matrix { columns, rows } if columns == rows => format!("mat{columns}"),
        Type::Matrix { columns, rows } => format!("mat{columns}x{rows}"),
        Type::Array(element, length) => format!("{}[{length}]", spell_in_glsl(*element)?),
        Type::Struct(ty) => ty.name.into(),
        Type::Unit | Type::Atomic(_) => return None,
    })
}

/// Without the access to a storage texture.
pub fn spell_texture(language: Language, TextureType { dimension, class }: TextureType) -> String {
    let shapes = [
        ("1d", "1D"),
        ("2d", "2D"),
        ("2d_array", "2DArray"),
        ("3d", "3D"),
        ("cube", "Cube"),
        ("cube_array", "CubeArray"),
    ];
    let (shape, in_glsl) = shapes[dimension as usize];
    let (scalar, is_multisampled) = match class {
        TextureClass::Color { scalar, multisampled } => (scalar, multisampled),
        TextureClass::Depth { multisampled } => (Scalar::F32, multisampled),
        TextureClass::Storage { scalar, .. } => (scalar, false),
    };
    let prefix = match scalar {
        Scalar::I32 => "i",
        Scalar::U32 => "u",
        _ => "",
    };
    let (many, suffix) = if is_multisampled { ("multisampled_", "MS") } else { ("", "") };
    match (language, class) {
        (Language::Wgsl, TextureClass::Color { .. }) => {
            format!("texture_{many}{shape}<{}>", Type::Scalar(scalar))
        }
        (Language::Wgsl, TextureClass::Depth { .. }) => format!("texture_depth_{many}{shape}"),
        (Language::Wgsl, TextureClass::Storage { format, .. }) => {
            format!("texture_storage_{shape}<{format}>")
        }
        (Language::Glsl, TextureClass::Color { .. }) => format!("{prefix}sampler{in_glsl}{suffix}"),
        (Language::Glsl, TextureClass::Depth { .. }) => format!("sampler{in_glsl}{suffix}Shadow"),
        (Language::Glsl, TextureClass::Storage { format, .. }) => {
            format!("{prefix}image{in_glsl} of {format}")
        }
    }
}
