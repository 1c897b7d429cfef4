//! Parts of values, places in memory, and textures.

use std::fmt::Write;

use super::super::Memory;
use super::super::resources::Variables;
use super::super::stored::PADDED_FIELD;
use super::super::text::push_number;
use super::Body;
use super::expr::Precedence;
use crate::graph::*;

impl Body<'_, '_> {
    pub fn resource(&self, id: ResourceId) -> Variables {
        self.module.bound.resources[self.routine.resource(id)]
    }

    /// Prints a uniform, an attribute, or a part of any value.
    pub fn selection(&mut self, id: ValueId) {
        let (memory, is_stand_in) = (self.module.uniform_memory, self.is_stand_in(id));
        if is_stand_in && memory == Memory::Std140 && self.joined_columns(id) {
            return;
        }
        let loader = is_stand_in.then(|| self.module.loader(self.function[id].ty, memory)).flatten();
        self.converted(loader.as_deref(), |this| this.select(id));
    }

    /// As [`Self::selection`], but leaves a uniform as it is stored, to convert only what is used.
    pub fn select(&mut self, id: ValueId) {
        let (base, step) = match self.function[id].expr {
            Expr::Part(base, index) => (base, Step::Part(index)),
            Expr::Index(base, index) => (base, Step::Index(index)),
            Expr::Uniform(resource) => {
                let (Variables { name, member, .. }, module) = (self.resource(resource), &mut *self.module);
                module.push_name(name);
                if !member.is_empty() {
                    module.out.string.extend([".", &module.bound.members[member]]);
                }
                return;
            }
            _ => return,
        };
        let (whole, is_stand_in) = (self.function[base].ty, self.is_stand_in(id));
        if is_stand_in {
            self.select(base);
        } else {
            self.base(id, base);
        }
        self.step(whole, step);
        if is_stand_in
            && matches!(whole, Type::Array(&element, _) if self.module.uniform_memory.pads(element))
        {
            self.module.out.string.extend([".", PADDED_FIELD]);
        }
    }

    /// Whether `id` is printed as a path into a uniform that holds a stand-in for its type.
    fn is_stand_in(&self, id: ValueId) -> bool {
        match self.function[id].expr {
            Expr::Uniform(resource) => self.resource(resource).converts,
            Expr::Part(base, _) | Expr::Index(base, _) => {
                self.plan.tree(base).deferred && self.is_stand_in(base) && !self.needs_whole(id, base)
            }
            _ => false,
        }
    }

    pub fn step(&mut self, whole: Type, step: Step) {
        match (step, whole) {
            (Step::Part(index), Type::Struct(ty)) => {
                self.module.out.string.extend([".", self.module.structs.field(ty, index)]);
            }
            (Step::Part(index), Type::Vector(..)) => {
                self.push(".");
                self.push_component(index);
            }
            (Step::Part(index), _) => {
                self.push("[");
                push_number(&mut self.module.out.string, index);
                self.push("]");
            }
            (Step::Index(index), _) => self.index(index, whole.parts()),
        }
    }

    fn index(&mut self, index: ValueId, length: u32) {
        self.push("[");
        if self.module.dialect.is_glsl() {
            self.clamped(index, length - 1);
        } else {
            self.operand(index, self.plan.may_show(index, &|lane| lane >= length), |_| true);
        }
        self.push("]");
    }

    /// Prints `index` as a `u32` that is at most `last`.
    pub fn clamped(&mut self, index: ValueId, last: u32) {
        if self.plan.is_within(index, 0.0, last.into()) {
            return self.unsigned(index);
        }
        self.push("min(");
        self.unsigned(index);
        _ = write!(self.module.out.string, ", {last}u)");
    }

    fn unsigned(&mut self, index: ValueId) {
        let cast = (self.function[index].ty != Type::U32).then_some("u32");
        self.converted(cast, |this| _ = this.value(index));
    }

    /// Prints the subscript of an element of `buffer`.
    fn element(&mut self, buffer: ResourceId, element: Type, index: ValueId) {
        if !self.module.dialect.is_glsl() {
            // No buffer is larger, and a constant offset beyond it overflows in backends.
            return self.index(index, i32::MAX.cast_unsigned() / Memory::Storage.stride(element));
        }
        self.push("[min(");
        self.unsigned(index);
        self.push(", arrayLength(&");
        self.elements(buffer);
        self.push(") - 1u)]");
    }

    /// Prints the array in `buffer`.
    pub fn elements(&mut self, buffer: ResourceId) {
        self.module.push_name(self.resource(buffer).name);
        if self.function[buffer].resource.header().is_some() {
            self.push(".tail");
        }
    }

    pub fn push_component(&mut self, component: u32) {
        self.module.out.string.push(['x', 'y', 'z', 'w'][component as usize]);
    }

    /// Prints a reference. One that `continues` is followed by a selection.
    pub fn place(&mut self, root: Root, mut path: &[Step], continues: bool) {
        let mut ty = match root {
            Root::Variable(id) => {
                let local = self.variables[id.index()];
                let (open, close) = match (local.is_pointer, continues || !path.is_empty()) {
                    (true, true) => ("(*", ")"),
                    (true, false) => ("*", ""),
                    (false, _) => ("", ""),
                };
                self.module.out.string.extend([open, &self.module.names[local.name], close]);
                self.function[id].ty
            }
            Root::Resource(id) => match (self.function[id].resource.kind(), path) {
                (ResourceKind::Buffer(element), [Step::Index(index), rest @ ..]) => {
                    self.elements(id);
                    self.element(id, element, *index);
                    path = rest;
                    element
                }
                (kind, _) => {
                    self.module.push_name(self.resource(id).name);
                    self.function[id].resource.header().map_or(kind.ty(), |header| {
                        self.push(".header");
                        path = &path[1..];
                        header
                    })
                }
            },
        };
        for &step in path {
            self.step(ty, step);
            ty = ty.part(if let Step::Part(index) = step { index } else { 0 });
        }
    }

    /// Whether `place` is in a buffer that holds a stand-in for its elements.
    pub fn converts(&self, place: &Place) -> bool {
        matches!(place.root, Root::Resource(id) if self.resource(id).converts)
    }

    pub fn load(&mut self, place: &Place, ty: Type) -> Precedence {
        let loader = self.converts(place).then(|| self.module.loader(ty, Memory::Storage)).flatten();
        self.converted(loader.as_deref(), |this| this.place(place.root, &place.path, false));
        match place.root {
            Root::Variable(id) if place.path.is_empty() && self.variables[id.index()].is_pointer => {
                Precedence::Prefix
            }
            _ => Precedence::Primary,
        }
    }

    /// Prints `inner` as the argument of `function`, if there is one.
    pub fn converted(&mut self, function: Option<&str>, inner: impl FnOnce(&mut Self)) {
        if let Some(function) = function {
            self.module.out.string.extend([function, "("]);
        }
        inner(self);
        if function.is_some() {
            self.push(")");
        }
    }

    pub fn atomic(&mut self, op: AtomicOp, place: &Place, operands: &[ValueId]) {
        // The variants have WGSL's names.
        self.through_pointer(&format!("atomic{op:?}"), place, operands);
    }

    pub fn through_pointer(&mut self, function: &str, place: &Place, operands: &[ValueId]) {
        // WGSL has no pointers to components of vectors.
        let (path, component) = match place.path.split_last() {
            Some((&last, path)) if self.is_vector(place.root, path) => (path, Some(last)),
            _ => (&place.path[..], None),
        };
        self.module.out.string.extend([function, "(&"]);
        self.place(place.root, path, false);
        for &operand in operands {
            self.push(", ");
            self.value(operand);
        }
        self.push(")");
        if let Some(step) = component {
            self.step(self.function.place_type(&Place { root: place.root, path: path.into() }), step);
        }
    }

    fn is_vector(&self, root: Root, path: &[Step]) -> bool {
        let is_whole_buffer = matches!(root, Root::Resource(id)
            if path.is_empty() && matches!(self.function[id].resource.kind(), ResourceKind::Buffer(_)));
        !is_whole_buffer && self.function.place_type(&Place { root, path: path.into() }).width() > 1
    }

    pub fn texture(&mut self, call: &TextureCall, at: Location) {
        use TextureOp::*;
        let ResourceKind::Texture(ty) = self.function[call.texture].resource.kind() else { return };
        if self.module.dialect.is_glsl() && self.glsl_texture(call, ty) {
            return;
        }
        let Variables { name, sampler, comparison, .. } = self.resource(call.texture);
        let (function, sampler) = match call.op {
            Sample => ("textureSample(", Some(sampler)),
            SampleBias(_) => ("textureSampleBias(", Some(sampler)),
            SampleLevel(_) => ("textureSampleLevel(", Some(sampler)),
            SampleGrad(..) => ("textureSampleGrad(", Some(sampler)),
            Gather(_) => ("textureGather(", Some(sampler)),
            SampleCompare(_) => ("textureSampleCompare(", Some(comparison)),
            SampleCompareLevel(_) => ("textureSampleCompareLevel(", Some(comparison)),
            GatherCompare(_) => ("textureGatherCompare(", Some(comparison)),
            Load(_) => ("textureLoad(", None),
            Store(_) => ("textureStore(", None),
            Atomic(..) => ("textureAtomic", None),
            Size(_) => ("textureDimensions(", None),
            Levels => ("textureNumLevels(", None),
            Layers => ("textureNumLayers(", None),
            Samples => ("textureNumSamples(", None),
        };
        if let (Layers, TextureClass::Storage { .. }) = (call.op, ty.class) {
            self.module.interface.invalid_spirv = Some(("layers", at));
        }
        self.push(function);
        if let Atomic(op, _) = call.op {
            _ = write!(self.module.out.string, "{op:?}(");
        }
        if let (Gather(component), TextureClass::Color { .. }) = (call.op, ty.class) {
            _ = write!(self.module.out.string, "{component}, ");
        }
        self.module.push_name(name);
        if let Some(sampler) = sampler {
            self.push(", ");
            self.module.push_name(sampler);
        }
        for operand in call.operands() {
            self.push(", ");
            self.value(operand);
        }
        let [x, y, z] = call.offset;
        _ = match ty.dimension {
            _ if call.offset == [0; 3] => write!(self.module.out.string, ")"),
            Dimension::D3 => write!(self.module.out.string, ", vec3i({x}, {y}, {z}))"),
            _ => write!(self.module.out.string, ", vec2i({x}, {y}))"),
        };
    }
}
