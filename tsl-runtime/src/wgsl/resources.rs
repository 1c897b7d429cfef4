//! Declares the variables behind resources, and describes their bindings.

use super::layout::Extent;
use super::names::Name;
use super::printer::Printer;
use super::stored::uniform_alignment;
use super::text::digits;
use super::types::{StructBody, spell_access, spell_texture};
use super::*;
use crate::graph::*;
use crate::passes::{Code, Stages, Usage};

/// The WGSL names of everything outside the functions.
#[derive(Default)]
pub struct GlobalNames {
    /// In the order of the program's resources.
    pub resources: Vec<Variables>,
    pub uniforms: Name,
    /// A member of `uniforms`.
    pub screen_size: String,
    /// Another: [`Program::part`], if there is one.
    pub part: String,
    pub frag_depth: Name,
    pub sample_mask: Name,
    pub clip_distances: Name,
    /// The length of that array.
    pub clip_planes: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Variables {
    /// The variable, unless the resource is a uniform.
    pub name: Name,
    /// A uniform's position in the block.
    pub member: usize,
    /// Whether it holds a stand-in for its type.
    pub converts: bool,
    pub sampler: Name,
    pub comparison: Name,
}

impl From<Stages> for Visibility {
    fn from(stages: Stages) -> Self {
        let [vertex, fragment, compute] =
            [Stage::Vertex, Stage::Fragment, Stage::Compute].map(|stage| stages.contains(stage));
        Self { vertex, fragment, compute }
    }
}

impl Printer<'_> {
    pub fn bind(&mut self, program: &Program) {
        let (code, first_group) = (self.code, program.first_group);
        self.bound.resources = vec![Variables::default(); code.resources.len()];
        self.bind_uniforms(first_group, program.part.as_ref());
        let group = first_group.saturating_add(u32::from(self.interface.uniforms.is_some()));
        for (position, usage) in code.resources.iter().enumerate() {
            self.bound.resources[position] = match usage.resource.kind() {
                ResourceKind::Uniform(_) => continue,
                ResourceKind::Buffer(element) => self.bind_buffer(usage, element, group),
                ResourceKind::Texture(ty) => self.bind_texture(usage, ty, group),
                ResourceKind::Workgroup(ty) => self.unbound("workgroup", wish(usage, "memory"), ty, usage.at),
                ResourceKind::Varying(ty) => self.unbound("private", wish(usage, "varying"), ty, usage.at),
                ResourceKind::Attribute { ty, .. } => {
                    self.unbound("private", wish(usage, "attribute"), ty, usage.at)
                }
            };
        }
        if let Some((_, at)) = self.find(Reach::Outcome(Outcome::Depth)) {
            self.bound.frag_depth = self.unbound("private", "frag_depth", Type::F32, at).name;
        }
        if let Some((_, at)) = self.find(Reach::Outcome(Outcome::SampleMask)) {
            self.bound.sample_mask = self.unbound("private", "frag_mask", Type::U32, at).name;
            self.interface.invalid_spirv = Some(("set_sample_mask", at));
        }
        if let Some(need) = self.interface.needs.iter().find(|need| need.feature == Feature::ClipDistances) {
            let (at, planes) = (need.at, clip_planes(code));
            self.bound.clip_planes = planes;
            self.bound.clip_distances =
                self.unbound("private", "clip_distances", Type::Array(&Type::F32, planes), at).name;
        }
        if !self.globals.lines.is_empty() {
            self.globals.space();
        }
    }

    /// The stages that have this `reach`, and the first place where one does.
    fn find(&self, reach: Reach) -> Option<(Stages, Location)> {
        let mut found: Option<(Stages, Location)> = None;
        for routine in &self.code.routines {
            if let Some(&(_, at)) = routine.actions.iter().find(|(action, _)| action.reach == reach) {
                found.get_or_insert((routine.stages, at)).0.extend(routine.stages);
            }
        }
        found
    }

    fn bind_uniforms(&mut self, group: u32, part: Option<&Resource>) {
        let code = self.code;
        let handles =
            code.resources.iter().enumerate().filter_map(|(position, usage)| match usage.resource.kind() {
                ResourceKind::Uniform(ty) => Some((
                    Some(position),
                    Some(&usage.resource),
                    wish(usage, "uniform"),
                    ty,
                    usage.stages,
                    usage.at,
                )),
                _ => None,
            });
        let input = Input::ScreenSize;
        let screen = self
            .find(Reach::Input(input))
            .map(|(stages, at)| (None, None, input.name(), input.ty(), stages, at));
        let part = part.map(|part| {
            let root = &code.routines[code.roots[code.roots.len() - 1].1];
            (None, Some(part), "part", part.kind().ty(), root.stages, root.function.at)
        });

        let (mut declared, mut members) = (StructBody::default(), Vec::new());
        let (mut extent, mut all_stages, mut previous) = (Extent::EMPTY, Stages::default(), None);
        let mut names = names::Names::for_fields();
        for (position, resource, wish, ty, stages, at) in handles.chain(screen).chain(part) {
            let name = names.global(wish);
            let name = names[name].to_owned();
            declared.add(uniform_alignment(previous, ty), &name, &self.spell_stored(ty, Memory::Uniform));
            if let Some(position) = position {
                let converts = !Memory::Uniform.takes(ty);
                self.bound.resources[position] =
                    Variables { member: members.len(), converts, ..Variables::default() };
            } else if resource.is_some() {
                self.bound.part.clone_from(&name);
            } else {
                self.bound.screen_size.clone_from(&name);
            }
            let (offset, layout) =
                (extent.append(Memory::Uniform.extent(ty)), Layout::new(ty, Memory::Uniform));
            let resource = resource.cloned();
            members.push(UniformMember { name, offset, size: layout.size(), resource, layout, at });
            all_stages.extend(stages);
            previous = Some(ty);
        }
        if members.is_empty() {
            return;
        }
        let (ty, variable) = (self.names.global("Uniforms"), self.names.global("uniforms"));
        self.bound.uniforms = variable;
        let (ty, variable) = (&self.names[ty], &self.names[variable]);
        declared.declare(ty, &mut self.types);
        self.globals.add(None, &declaration(group, 0, "<uniform>", variable, ty));
        let (visibility, size) = (all_stages.into(), extent.padded(16));
        self.interface.uniforms = Some(UniformBlock { group, binding: 0, visibility, size, members });
    }

    fn bind_buffer(&mut self, usage: &Usage, element: Type, group: u32) -> Variables {
        let access = if usage.is_writable() { Access::ReadWrite } else { Access::Read };
        let space = format!("<storage, {}>", spell_access(access));
        let mut ty = format!("array<{}>", self.spell_stored(element, Memory::Storage));
        if let Some(header) = usage.resource.header() {
            let mut members = StructBody::default();
            members.add("", "header", &self.spell_stored(header, Memory::Storage));
            members.add("", "tail", &ty);
            ty = self.global("Headed");
            members.declare(&ty, &mut self.types);
        }
        let kind = BindingKind::Buffer { access, stride: Memory::Storage.stride(element) };
        let name = self.binding(usage, wish(usage, "buffer"), &space, &ty, kind, group);
        let converts = !usage.resource.types().all(|ty| Memory::Storage.takes(ty));
        Variables { name, converts, ..Variables::default() }
    }

    fn bind_texture(&mut self, usage: &Usage, ty: TextureType, group: u32) -> Variables {
        let access = texture_access(usage, ty);
        let kind = BindingKind::Texture { ty, access, sampled: usage.sampled };
        let stem = wish(usage, "texture");
        let name = self.binding(usage, stem, "", &spell_texture(ty, access), kind, group);
        let mut sampler = |is_used: bool, ty: &str, comparison| {
            let kind = BindingKind::Sampler { comparison };
            if is_used {
                self.binding(usage, &[stem, "_", ty].concat(), "", ty, kind, group)
            } else {
                Name::default()
            }
        };
        let (sampler, comparison) =
            (sampler(usage.sampled, "sampler", false), sampler(usage.compared, "sampler_comparison", true));
        Variables { name, sampler, comparison, ..Variables::default() }
    }

    fn binding(
        &mut self,
        usage: &Usage,
        wish: &str,
        space: &str,
        ty: &str,
        kind: BindingKind,
        group: u32,
    ) -> Name {
        let (claimed, binding) = (self.names.global(wish), self.interface.bindings.len() as u32);
        let (name, at) = (self.names[claimed].to_owned(), usage.at);
        self.globals.add(Some(at), &declaration(group, binding, space, &name, ty));
        let (visibility, resource) = (usage.stages.into(), usage.resource.clone());
        let layout = matches!(kind, BindingKind::Buffer { .. }).then(|| BufferLayout::of(&resource));
        let (header_size, least_size) = layout.map_or((0, 0), |layout| (layout.offset, layout.least_size));
        self.interface.bindings.push(Binding {
            name,
            group,
            binding,
            visibility,
            kind,
            header_size,
            least_size,
            measured: usage.measured,
            resource,
            at,
        });
        claimed
    }

    fn unbound(&mut self, space: &str, wish: &str, ty: Type, at: Location) -> Variables {
        let (name, ty) = (self.names.global(wish), self.spell(ty));
        self.globals.add(Some(at), &format!("var<{space}> {}: {ty};\n", &self.names[name]));
        Variables { name, ..Variables::default() }
    }
}

/// One more than the last plane that `code` sets a distance to.
fn clip_planes(code: &Code) -> u32 {
    let planes = code.routines.iter().map(|routine| &routine.function).flat_map(|function| {
        function.values.iter().filter_map(|value| {
            let Expr::Op(Op::SetClipDistance, operands) = &value.expr else { return None };
            if let Expr::Const(plane) = &function[operands[1]].expr { Some(plane[0] + 1) } else { None }
        })
    });
    planes.max().unwrap_or(1)
}

fn declaration(group: u32, binding: u32, space: &str, name: &str, ty: &str) -> String {
    ["@group(", &digits(group), ") @binding(", &digits(binding), ") var", space, " ", name, ": ", ty, ";\n"]
        .concat()
}

pub fn texture_access(usage: &Usage, ty: TextureType) -> Access {
    match (ty.class, usage.read.is_empty(), usage.written.is_empty()) {
        _ if usage.atomic => Access::Atomic,
        (TextureClass::Storage { .. }, false, false) => Access::ReadWrite,
        // Every format can be written, and only some can be read; but a vertex shader may not write.
        (TextureClass::Storage { .. }, true, _) if !usage.stages.contains(Stage::Vertex) => Access::Write,
        _ => Access::Read,
    }
}

fn wish(usage: &Usage, fallback: &'static str) -> &'static str {
    if usage.name.is_empty() { fallback } else { usage.name }
}
