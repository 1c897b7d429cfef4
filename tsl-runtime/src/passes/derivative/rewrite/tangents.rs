//! The tangents of values, variables and calls.

use std::sync::Arc;

use super::{PerDirection, Rewriter, tangent_name};
use crate::graph::*;
use crate::passes::derivative::rules::{Point, rule};
use crate::passes::derivative::term::Term;
use crate::passes::derivative::texture;

impl<'a> Rewriter<'a> {
    pub(super) fn tangent(&self, id: ValueId, direction: usize) -> Term<'a> {
        self.tangents[id.index()].get(direction).copied().unwrap_or(self.term(None))
    }

    pub(super) fn tangent_roots(&self, root: Root) -> PerDirection<Root> {
        match root {
            Root::Variable(id) => {
                self.variables[id.index()][1..].iter().map(|&id| Root::Variable(id)).collect()
            }
            Root::Resource(id) => {
                let echoes = self.pass.echoes.get(&self.old[id].resource).into_iter().flatten();
                echoes
                    .enumerate()
                    .map(|(axis, echo)| {
                        Root::Resource(self.resource(id, echo, tangent_name(self.old[id].name, axis)))
                    })
                    .collect()
            }
        }
    }

    pub(super) fn declare_tangents(&mut self, id: VariableId, copy: VariableId, starts: &[Term<'a>]) {
        let Variable { name, ty, .. } = self.old[id];
        let tangents = self.directions(self.flow.variable(id)).map(|direction| {
            let start = starts[direction].saturated().to_value(ty);
            self.build().declare(tangent_name(name, direction), start)
        });
        self.variables[id.index()] = [copy].into_iter().chain(tangents).collect();
    }

    pub(super) fn define(&mut self, id: ValueId) {
        let ValueData { ref expr, ty, name, at, .. } = self.old[id];
        self.build().at = at;
        let (copy, mut tangents) = if let Expr::Call(callee, arguments) = expr {
            self.call(id, &self.old[*callee], arguments)
        } else {
            let copy = self.value(id);
            let directions = self.directions(self.flow.value(id));
            let is_f32 = ty.feature().is_none();
            let tangents =
                is_f32.then(|| self.of_square(id).or_else(|| self.through_exponentials(id, copy))).flatten();
            let by_rule = || directions.map(|direction| self.change(id, copy, direction)).collect();
            (copy, tangents.unwrap_or_else(by_rule))
        };
        self.keep(id, copy);
        for (direction, tangent) in tangents.iter_mut().enumerate() {
            *tangent = tangent.map(|builder, value| {
                let value = builder.splat(ty, value);
                // A constant stays nameless, so that it still folds.
                name.filter(|_| builder.as_constant(value).is_none())
                    .map_or(value, |name| builder.name(value, tangent_name(name, direction)))
            });
        }
        self.tangents[id.index()] = tangents;
    }

    /// The change of `result`, the copy of an operation, when each operand changes by `tangent`.
    pub(super) fn by_rule(
        &self,
        (op, operands): (Op, &[ValueId]),
        result: ValueId,
        tangent: impl Fn(ValueId) -> Term<'a>,
    ) -> Term<'a> {
        let (operands, zero) = ([0, 1, 2].map(|position| operands.get(position).copied()), self.term(None));
        let [a, b, c] = operands.map(|id| self.term(id.map(|id| self.value(id))).widened());
        let [da, db, dc] = operands.map(|id| id.map_or(zero, &tangent).widened());
        let y = self.term(Some(result));
        rule(op).map_or(zero, |rule| rule(Point { a, b, c, y: y.widened(), da, db, dc }).narrowed(y.ty()))
    }

    /// The tangent of the active value `id`, whose copy is `result`.
    fn change(&self, id: ValueId, result: ValueId, direction: usize) -> Term<'a> {
        let (ty, zero) = (self.old[id].ty, self.term(None));
        let value = |id: Option<ValueId>| self.term(id.map(|id| self.value(id)));
        let tangent = |id: Option<ValueId>| id.map_or(zero, |id| self.tangent(id, direction));
        match self.old[id].expr {
            Expr::Op(op, ref operands) => self.by_rule((op, operands), result, |id| tangent(Some(id))),
            Expr::Construct(ref parts) => {
                let part = |&part: &ValueId| tangent(Some(part)).saturated().to_value(self.old[part].ty);
                let parts: Operands = parts.iter().map(part).collect();
                zero.build(|builder| builder.construct(ty, &parts))
            }
            Expr::Splat(part) if matches!(ty, Type::Array(..)) => tangent(Some(part)).saturated(),
            Expr::Splat(part) => tangent(Some(part)),
            Expr::Part(base, index) => tangent(Some(base)).part(index),
            Expr::Index(base, index) => {
                let index = self.value(index);
                tangent(Some(base)).map(|builder, base| builder.index(base, index))
            }
            Expr::Swizzle(base, ref components) => {
                tangent(Some(base)).map(|builder, base| builder.swizzle(base, components))
            }
            Expr::Load(ref place) => {
                let place = Place { root: self.tangent_roots(place.root)[direction], ..self.place(place) };
                zero.build(|builder| builder.load(place))
            }
            Expr::Texture(ref call) => {
                let ResourceKind::Texture(texture) = self.old[call.texture].resource.kind() else {
                    return zero;
                };
                let operands = texture::smooth_operands(call);
                texture::change(
                    &self.texture_call(call),
                    texture.dimension,
                    operands.map(value),
                    operands.map(tangent),
                )
            }
            Expr::Cast(source) => tangent(Some(source)).widened().narrowed(ty),
            // Flat, or given their tangents elsewhere.
            Expr::Const(_) | Expr::Param(_) | Expr::Input(_) | Expr::Uniform(_) | Expr::BufferLength(_) => {
                zero
            }
            Expr::Counter | Expr::Bitcast(_) | Expr::Atomic(..) | Expr::UniformLoad(_) => zero,
            Expr::Call(..) => zero,
        }
    }

    fn call(
        &self,
        id: ValueId,
        callee: &Arc<Function>,
        arguments: &[Param],
    ) -> (ValueId, PerDirection<Term<'a>>) {
        let copy = |argument: &Param| match *argument {
            Param::Value(id) => Argument::Value(self.value(id)),
            Param::Mut(id) => Argument::Mut(self.variables[id.index()][0].into()),
        };
        let needs_tangents = self.flow.value(id)
            || arguments
                .iter()
                .any(|&argument| matches!(argument, Param::Mut(_)) && self.flow.param(argument))
            || callee
                .resources
                .iter()
                .any(|used| used.written && self.pass.echoes.contains_key(&used.resource));
        if !needs_tangents {
            let arguments: Vec<_> = arguments.iter().map(copy).collect();
            return (self.build().call(callee, &arguments), PerDirection::new());
        }
        let theirs = self.pass.activity.flow(callee);
        let scratch = |ty, direction| {
            let mut builder = self.build();
            let zero = builder.zero(ty);
            builder.declare(tangent_name(callee.name, direction), zero)
        };
        let mut passed = Vec::new();
        for (argument, &param) in arguments.iter().zip(&callee.params) {
            passed.push(copy(argument));
            passed.extend(self.directions(theirs.param(param)).map(|direction| match *argument {
                Param::Value(id) => {
                    Argument::Value(self.tangent(id, direction).saturated().to_value(self.old[id].ty))
                }
                Param::Mut(id) => {
                    let tangent = self.variables[id.index()].get(1 + direction).copied();
                    Argument::Mut(tangent.unwrap_or_else(|| scratch(self.old[id].ty, direction)).into())
                }
            }));
        }
        let outputs: PerDirection<_> =
            self.directions(theirs.result()).map(|direction| scratch(callee.result, direction)).collect();
        passed.extend(outputs.iter().map(|&output| Argument::Mut(output.into())));
        let derived = self.pass.derived(callee);
        let result = self.build().call(&derived, &passed);
        let outputs = outputs.into_iter().filter(|_| self.flow.value(id));
        (result, outputs.map(|output| self.term(None).build(|builder| builder.load(output))).collect())
    }
}
