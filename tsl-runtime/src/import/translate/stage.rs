//! What an entry point has to do with its stage.

use naga::{Binding, BuiltIn, Handle, TypeInner};

use super::{Translatable, Translator};
use crate::graph::*;
use crate::import::Language;
use crate::import::fault::{Attempt, Fault};
use crate::import::source::{GlobalFacts, GlobalRole};

impl Translator<'_> {
    /// What the stage gives for a parameter of an entry point.
    pub(super) fn stage_input(
        &mut self,
        ty: Handle<naga::Type>,
        binding: &Option<Binding>,
    ) -> Attempt<ValueId> {
        if let TypeInner::Struct { members, .. } = &self.source.module.types[ty].inner {
            let parts = members
                .iter()
                .map(|member| self.stage_input(member.ty, &member.binding))
                .collect::<Attempt<Vec<_>>>()?;
            return self.ty(ty).map(|ty| self.code.construct(ty, &parts));
        }
        let builtin = if let Some(Binding::BuiltIn(builtin)) = binding { Some(*builtin) } else { None };
        Ok(self.code.input(match builtin {
            Some(BuiltIn::VertexIndex) => Input::VertexIndex,
            Some(BuiltIn::InstanceIndex) => Input::InstanceIndex,
            Some(BuiltIn::Position { .. }) => Input::FragCoord,
            Some(BuiltIn::FrontFacing) => Input::FrontFacing,
            Some(BuiltIn::SampleIndex) => Input::SampleIndex,
            Some(BuiltIn::SampleMask) => Input::SampleMask,
            Some(BuiltIn::PrimitiveIndex) => Input::PrimitiveIndex,
            Some(BuiltIn::GlobalInvocationId) => Input::GlobalInvocationId,
            Some(BuiltIn::LocalInvocationId) => Input::LocalInvocationId,
            Some(BuiltIn::LocalInvocationIndex) => Input::LocalInvocationIndex,
            Some(BuiltIn::WorkGroupId) => Input::WorkgroupId,
            Some(BuiltIn::NumWorkGroups) => Input::NumWorkgroups,
            Some(BuiltIn::SubgroupSize) => Input::SubgroupSize,
            Some(BuiltIn::SubgroupInvocationId) => Input::SubgroupInvocationId,
            Some(BuiltIn::SubgroupId) => Input::SubgroupId,
            Some(BuiltIn::NumSubgroups) => Input::NumSubgroups,
            other => {
                let name = other.map(|builtin| format!("{builtin:?}")).unwrap_or_default();
                return Err(Fault::new(format!(
                    "no stage here has the builtin {name}; declare that parameter in Rust"
                )));
            }
        }))
    }

    pub(super) fn glsl_input(&mut self, input: Input, ty: Type) -> ValueId {
        let value = self.code.input(input);
        if input != Input::FragCoord {
            return self.code.cast(value, ty.scalar().unwrap_or(Scalar::U32));
        }
        // OpenGL counts rows from the bottom.
        let size = self.code.input(Input::ScreenSize);
        let (mut parts, height) =
            ([0, 1, 2, 3].map(|part| self.code.part(value, part)), self.code.part(size, 1));
        parts[1] = self.code.op(Op::Sub, &[height, parts[1]]);
        self.code.construct(ty, &parts)
    }

    /// What Rust's function gives: `value`, or the one output of GLSL's `main` that no parameter names.
    pub(super) fn output(&mut self, value: ValueId, result: Type) -> Attempt<ValueId> {
        if !self.setting.gives_output {
            return Ok(value);
        }
        let is_loose = |facts: &&GlobalFacts| {
            facts.role == GlobalRole::Outgoing
                && self.globals.contains_key(&facts.global)
                && self.setting.ties.iter().all(|(tied, _)| *tied != facts.global)
        };
        let mut outputs = Vec::from_iter(self.source.globals.iter().filter(is_loose));
        outputs.sort_by_key(|facts| !matches!(facts.name, "gl_Position" | "gl_FragColor"));
        match outputs[..] {
            [] => Err(Fault::new(format!("it has no output for the `{result}` that it returns in Rust"))),
            [only] => {
                let value = self.global(only.global).and_then(|output| self.load(output))?;
                let (name, ty) = (only.name, self.code.ty(value));
                (ty == result).then_some(value).ok_or_else(|| {
                    Fault::new(format!("its output `{name}` is a `{ty}`, but it returns `{result}` in Rust"))
                })
            }
            [_, second, ..] => Err(self.unbound(second)),
        }
    }

    /// The size that `function`, which has been written, declares for its workgroups, if it can tell another from that.
    pub(super) fn workgroup_size(&self, function: Translatable) -> Option<[u32; 3]> {
        let (source, ours) = (self.source, self.code.function());
        let entry = match function {
            Translatable::Entry(position) => &source.module.entry_points[position],
            // That of our empty `main`, which has one invocation unless the text says more.
            _ if source.language == Language::Glsl && ours.name == "main" => {
                source.module.entry_points.first().filter(|entry| entry.workgroup_size != [1; 3])?
            }
            Translatable::Function(_) => return None,
        };
        let is_local = |binding: &Option<Binding>| {
            use BuiltIn::{LocalInvocationId, LocalInvocationIndex, NumWorkGroups, WorkGroupId};
            matches!(
                binding,
                Some(Binding::BuiltIn(
                    LocalInvocationId | LocalInvocationIndex | WorkGroupId | NumWorkGroups
                ))
            )
        };
        let takes_local = |argument: &naga::FunctionArgument| match &source.module.types[argument.ty].inner {
            TypeInner::Struct { members, .. } => members.iter().any(|member| is_local(&member.binding)),
            _ => is_local(&argument.binding),
        };
        let reads_local = |facts: &GlobalFacts| {
            use Input::{LocalInvocationId, LocalInvocationIndex, NumWorkgroups, WorkgroupId};
            matches!(
                facts.role,
                GlobalRole::Builtin(LocalInvocationId | LocalInvocationIndex | WorkgroupId | NumWorkgroups)
            )
        };
        let shares =
            ours.resources.iter().any(|used| matches!(used.resource.kind(), ResourceKind::Workgroup(_)));
        let depends = shares
            || self.function.arguments.iter().any(takes_local)
            || source.globals.iter().any(reads_local);
        let mut size =
            Some(entry.workgroup_size).filter(|_| depends && entry.stage == naga::ShaderStage::Compute)?;
        for (axis, overridden) in size.iter_mut().zip(entry.workgroup_size_overrides.unwrap_or_default()) {
            *axis =
                overridden.map_or(Some(*axis), |expression| self.setting.twins.size(source, expression))?;
        }
        Some(size)
    }
}
