//! The copies of values, places and resources in the new function.

use super::Rewriter;
use crate::graph::*;

impl Rewriter<'_> {
    /// The copy of a value. Leaves are copied when first used.
    pub(super) fn value(&self, id: ValueId) -> ValueId {
        self.values[id.index()].unwrap_or_else(|| {
            let ValueData { expr, ty, at, .. } = &self.old[id];
            let expr = self.expr(expr);
            let mut builder = self.build();
            let outer = std::mem::replace(&mut builder.at, *at);
            let value = match (self.old.constant_name(id), expr) {
                (Some(name), Expr::Const(words)) => builder.named_constant(name, *ty, words),
                (_, expr) => builder.value(expr, *ty),
            };
            builder.at = outer;
            value
        })
    }

    pub(super) fn resource(&self, id: ResourceId, resource: &Resource, name: &'static str) -> ResourceId {
        let mut builder = self.build();
        let outer = std::mem::replace(&mut builder.at, self.old[id].at);
        let id = builder.resource(resource, name);
        builder.at = outer;
        id
    }

    fn same_resource(&self, id: ResourceId) -> ResourceId {
        self.resource(id, &self.old[id].resource, self.old[id].name)
    }

    pub(super) fn place(&self, place: &Place) -> Place {
        let root = match place.root {
            Root::Variable(id) => Root::Variable(self.variables[id.index()][0]),
            Root::Resource(id) => Root::Resource(self.same_resource(id)),
        };
        let step =
            |step: &Step| if let Step::Index(index) = step { Step::Index(self.value(*index)) } else { *step };
        Place { root, path: place.path.iter().map(step).collect() }
    }

    /// `expr` on the copies of its operands. Calls are not copied this way.
    fn expr(&self, expr: &Expr) -> Expr {
        let values = |ids: &Operands| ids.iter().map(|&id| self.value(id)).collect();
        match expr {
            Expr::Const(_) | Expr::Param(_) | Expr::Input(_) | Expr::Counter | Expr::Call(..) => expr.clone(),
            Expr::Uniform(id) => Expr::Uniform(self.same_resource(*id)),
            Expr::BufferLength(id) => Expr::BufferLength(self.same_resource(*id)),
            Expr::Op(op, operands) => Expr::Op(*op, values(operands)),
            Expr::Construct(parts) => Expr::Construct(values(parts)),
            Expr::Splat(part) => Expr::Splat(self.value(*part)),
            Expr::Part(base, index) => Expr::Part(self.value(*base), *index),
            Expr::Index(base, index) => Expr::Index(self.value(*base), self.value(*index)),
            Expr::Swizzle(base, components) => Expr::Swizzle(self.value(*base), components.clone()),
            Expr::Cast(source) => Expr::Cast(self.value(*source)),
            Expr::Bitcast(source) => Expr::Bitcast(self.value(*source)),
            Expr::Load(place) => Expr::Load(self.place(place)),
            Expr::Atomic(op, place, operands) => Expr::Atomic(*op, self.place(place), values(operands)),
            Expr::UniformLoad(place) => Expr::UniformLoad(self.place(place)),
            Expr::Texture(call) => Expr::Texture(Box::new(self.texture_call(call))),
        }
    }

    pub(super) fn texture_call(&self, call: &TextureCall) -> TextureCall {
        let mut copy = TextureCall { texture: self.same_resource(call.texture), ..call.clone() };
        let ids = [copy.coordinate.as_mut(), copy.layer.as_mut()].into_iter().chain(copy.op.operands_mut());
        ids.flatten().for_each(|id| *id = self.value(*id));
        copy
    }

    /// Makes `copy` stand for `id`, under the same name.
    pub(super) fn keep(&mut self, id: ValueId, copy: ValueId) {
        self.values[id.index()] = Some(self.old[id].name.map_or(copy, |name| self.build().name(copy, name)));
    }
}
