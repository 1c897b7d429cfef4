//! GLSL for OpenGL.

use naga::back::glsl;

use super::super::{Access, Binding, BindingKind, Dialect, Interface, compile};
use super::{Compiled, Export, Module, bounds_checks, slots};
use crate::graph::Dimension;
use crate::{Error, ErrorKind, Result};

/// What naga asks for to compare with an array of cubes at a stated level, and needlessly to gather from one.
const SHADOW_LOD: &str = "#extension GL_EXT_texture_shadow_lod : require\n";
/// What naga asks for only if there is an operation on subgroups, though their inputs need it too.
const SUBGROUPS: &str = "#extension GL_KHR_shader_subgroup_basic : require\n";

impl Compiled {
    /// GLSL 4.50 for OpenGL, which holds one entry point: `vs_main`, `fs_main` or `cs_main`.
    ///
    /// Buffers and textures are each numbered from zero in the order of the
    /// [interface](Self::interface), the uniform block first. A vertex shader ends by negating y and by
    /// taking z to -1..1; [`Export`] gives the choice. If it reads `instance_index`, set the uniform
    /// `naga_vs_first_instance` to the draw's first instance.
    ///
    /// Call `glProvokingVertex(GL_FIRST_VERTEX_CONVENTION)` for flat varyings.
    ///
    /// These are errors: both comparing with a depth texture and reading it; `sample_compare_level` in an
    /// array of cubes; `f16`; 64-bit integers; and atomics on an array of textures.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let compiled = RenderProgram::fullscreen(&shader!(|uv: Vec2| uv.xyxy)).compile()?;
    /// assert!(compiled.glsl("fs_main")?.starts_with("#version 450"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    pub fn glsl(&self, entry_point: &str) -> Result<String> {
        self.export().glsl(entry_point)
    }
}

impl Export<'_> {
    /// As [`Compiled::glsl`].
    pub fn glsl(self, entry_point: &str) -> Result<String> {
        let Module { naga: module, info, interface, .. } = compile(&self.module.program, Dialect::Glsl)?;
        let Some(position) = module.entry_points.iter().position(|entry| entry.name == entry_point) else {
            let names: Vec<_> = module.entry_points.iter().map(|entry| &entry.name).collect();
            let message = format!("there is no entry point {entry_point:?}; the module has {names:?}");
            return Err(Error::new(ErrorKind::Usage, message));
        };
        check_depth(&interface)?;
        check_atomics(&interface)?;

        let mut writer_flags = glsl::WriterFlags::ADJUST_COORDINATE_SPACE;
        writer_flags.set(glsl::WriterFlags::FORCE_POINT_SIZE, self.points);
        let options = glsl::Options {
            version: glsl::Version::Desktop(450),
            writer_flags,
            binding_map: slots::number(&interface)?
                .into_iter()
                .map(|(binding, _, slot)| (binding, slot))
                .collect(),
            ..Default::default()
        };
        let shader_stage = module.entry_points[position].stage;
        let pipeline =
            glsl::PipelineOptions { shader_stage, entry_point: entry_point.into(), multiview: None };
        let mut text = String::new();
        self.translate("GLSL", || {
            glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, bounds_checks())?.write()
        })?;
        if text.contains(SHADOW_LOD) && text.contains("textureLod") {
            let cause = "GLSL 4.50 has no `sample_compare_level` for an array of cubes; use `sample_compare`";
            return self.translate("GLSL", || Err(cause));
        }
        Ok(self.repair(text))
    }

    /// Corrects what naga 31 has no option for, or writes so that no compiler takes it. Only naga's own
    /// code can match, since names that start with `gl_` and those of builtins are reserved.
    fn repair(self, mut text: String) -> String {
        let y = if self.flip_y { "-gl_Position.y" } else { "gl_Position.y" };
        let z = if self.remap_z { "gl_Position.z * 2.0 - gl_Position.w" } else { "gl_Position.z" };
        let conversion = if self.flip_y || self.remap_z {
            format!("gl_Position.yz = vec2({y}, {z});")
        } else {
            String::new()
        };
        let edits = [
            ("gl_Position.yz = vec2(-gl_Position.y, gl_Position.z * 2.0 - gl_Position.w);", &*conversion),
            (SHADOW_LOD, ""),
            // The masks are arrays of signed integers.
            ("= gl_SampleMaskIn;", "= uint(gl_SampleMaskIn[0]);"),
        ];
        for (old, new) in edits {
            text = text.replace(old, new);
        }
        if (text.contains("gl_Subgroup") || text.contains("gl_NumSubgroups")) && !text.contains(SUBGROUPS) {
            text = text.replacen('\n', &format!("\n{SUBGROUPS}"), 1);
        }
        text = edit_between(&text, "gl_SampleMask = ", ';', |mask| format!("gl_SampleMask[0] = int({mask})"));
        text = edit_between(&text, "= textureGather", ';', |call| {
            format!("= textureGather{}", without_gradients(call))
        });
        // A storage texture has no levels.
        edit_between(&text, "(imageSize(", ')', |inner| {
            format!("(imageSize({}", inner.trim_end_matches(", 0"))
        })
    }
}

/// naga passes two gradients, last or before the offset, to a gather from a depth array or cube.
fn without_gradients(call: &str) -> String {
    let splits = [", vec2(0.0), vec2(0.0)", ", vec3(0.0), vec3(0.0)"].map(|zeros| call.rsplit_once(zeros));
    let split = splits.into_iter().flatten().find(|&(_, rest)| rest == ")" || rest.starts_with(", ivec2("));
    split.map_or_else(|| call.to_owned(), |(start, rest)| [start, rest].concat())
}

/// Replaces each `start`, and what follows it up to `end`, by what `edit` makes of the latter.
fn edit_between(text: &str, start: &str, end: char, edit: impl Fn(&str) -> String) -> String {
    let mut parts = text.split(start);
    let mut edited = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (inner, rest) = part.split_at(part.find(end).unwrap_or(0));
        edited.extend([&edit(inner), rest]);
    }
    edited
}

/// naga 31 leaves no room for the layer in the coordinate of an atomic operation.
fn check_atomics(interface: &Interface) -> Result<()> {
    let is_layered = |bound: &&Binding| {
        matches!(bound.kind,
        BindingKind::Texture { ty, access: Access::Atomic, .. } if ty.dimension == Dimension::D2Array)
    };
    interface.all_bindings().find(is_layered).map_or(Ok(()), |Binding { name, at, .. }| {
        let message =
            format!("naga cannot write atomics on `{name}`, an array of textures, as GLSL; use a 3D texture");
        Err(Error::new(ErrorKind::Shader, message).at(*at))
    })
}

/// A texture unit either compares or does not, and the app's interface has one binding for both.
fn check_depth(interface: &Interface) -> Result<()> {
    let textures = interface.all_bindings().filter(|bound| matches!(bound.kind, BindingKind::Texture { .. }));
    let mut pairs = textures.clone().zip(textures.skip(1));
    pairs.find(|(first, next)| first.resource == next.resource).map_or(
        Ok(()),
        |(Binding { name, at, .. }, _)| {
            let message = format!(
                "`{name}` is a depth texture, which GLSL can either compare with or read; give it two handles"
            );
            Err(Error::new(ErrorKind::Shader, message).at(*at))
        },
    )
}
