//! Expressions, with the parentheses that WGSL demands and no others.

use super::super::printer::Generated;
use super::super::stored::fill_array;
use super::super::types::stem;
use super::{Body, passed_inputs};
use crate::graph::*;

/// How tightly an expression holds together. WGSL gives bitwise operators and shifts no precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Bits,
    Logical,
    Comparison,
    Sum,
    Product,
    Prefix,
    Primary,
}

impl Body<'_, '_> {
    /// Prints a use of `id`.
    #[inline]
    pub fn value(&mut self, id: ValueId) -> Precedence {
        let name = self.values[id.index()];
        if name.is_empty() {
            return self.compute(id);
        }
        self.module.push_name(name);
        Precedence::Primary
    }

    /// Prints `id`, in parentheses unless its binding `fits`, and out of the compiler's sight if
    /// it is `hidden`.
    #[inline]
    pub fn operand(&mut self, id: ValueId, hidden: bool, fits: impl FnOnce(Precedence) -> bool) {
        if hidden {
            let runtime = self.module.runtime(self.function[id].ty);
            return self.apply(&runtime, &[id], None);
        }
        let start = self.module.out.string.len();
        if !fits(self.value(id)) {
            self.module.out.string.insert(start, '(');
            self.push(")");
        }
    }

    /// Prints an argument. `f(a < b, c > d)` would read as a template, hence the parentheses.
    pub fn argument(&mut self, id: ValueId, hidden: bool, is_last: bool) {
        self.operand(id, hidden, |binding| {
            is_last || !matches!(binding, Precedence::Logical | Precedence::Comparison)
        });
        if !is_last {
            self.push(", ");
        }
    }

    /// Prints `function(arguments)`.
    pub fn apply(&mut self, function: &str, arguments: &[ValueId], hidden: Option<usize>) {
        self.push(function);
        self.push("(");
        for (position, &argument) in arguments.iter().enumerate() {
            self.argument(argument, hidden == Some(position), position + 1 == arguments.len());
        }
        self.push(")");
    }

    /// Prints the expression that defines `id`.
    pub fn compute(&mut self, id: ValueId) -> Precedence {
        let ValueData { expr, ty, at, .. } = &self.function[id];
        self.size += 1;
        let may_diverge = self.module.out.depth > 1 || self.guards > 0 || self.has_returned;
        if may_diverge && self.plan.needs_neighbours(expr) {
            self.module.diverges = true;
        }
        match expr {
            Expr::Const(words) => {
                let start = self.module.out.string.len();
                self.module.push_constant(self.function.constant_name(id), *ty, words);
                if self.module.out.string[start..].starts_with('-') {
                    return Precedence::Prefix;
                }
            }
            Expr::Param(position) => {
                if let Param::Value(param) = self.function.params[*position as usize] {
                    self.module.push_name(self.values[param.index()]);
                }
            }
            Expr::Counter => {}
            Expr::Input(Input::ScreenSize) if !self.module.code.is_spliced => {
                self.module.push_name(self.module.bound.uniforms);
                self.module.out.string.extend([".", &self.module.bound.screen_size]);
            }
            Expr::Input(input) => {
                if *input == Input::SampleMask {
                    self.module.interface.invalid_spirv = Some((input.name(), *at));
                }
                self.module.push_name(self.inputs[*input as usize]);
            }
            Expr::Op(_, operands) if let Some(guard) = self.guard(id) => self.guarded(id, guard, operands),
            Expr::Cast(source) if let Some(guard) = self.guard(id) => self.guarded(id, guard, &[*source]),
            Expr::Op(op, operands) => return self.operation(id, *op, operands),
            Expr::Construct(parts) => {
                let ty = self.module.spell(*ty);
                self.apply(&ty, parts, None);
            }
            Expr::Splat(part) => {
                let function =
                    if let Type::Array(..) = ty { self.repeater(*ty).into() } else { self.module.spell(*ty) };
                self.apply(&function, &[*part], None);
            }
            Expr::Cast(source) => {
                let ty = self.module.spell(*ty);
                self.apply(&ty, &[*source], self.plan.hidden_operand(id));
            }
            Expr::Bitcast(source) => {
                let function = format!("bitcast<{}>", self.module.spell(*ty));
                self.apply(&function, &[*source], self.plan.hidden_operand(id));
            }
            Expr::Swizzle(base, components) => {
                self.base(id, *base);
                self.push(".");
                components.iter().for_each(|&component| self.push_component(component.into()));
            }
            Expr::Uniform(_) | Expr::Part(..) | Expr::Index(..) => self.selection(id),
            Expr::BufferLength(buffer) => {
                self.push("arrayLength(&");
                self.elements(*buffer);
                self.push(")");
            }
            Expr::Load(place) => return self.load(place, *ty),
            Expr::Atomic(op, place, operands) => self.atomic(*op, place, operands),
            Expr::UniformLoad(place) => self.through_pointer("workgroupUniformLoad", place, &[]),
            Expr::Texture(call) => self.texture(call, *at),
            Expr::Call(callee, arguments) => self.call(*callee, arguments),
        }
        Precedence::Primary
    }

    /// Prints `base` as what `id` selects from.
    pub fn base(&mut self, id: ValueId, base: ValueId) {
        if let Some(Expr::Load(Place { root: Root::Variable(variable), path })) = self.plan.deferred(base) {
            return self.place(Root::Variable(*variable), path, true);
        }
        self.operand(base, self.plan.hidden_operand(id).is_some(), |binding| binding == Precedence::Primary);
    }

    fn call(&mut self, callee: CalleeId, arguments: &[Param]) {
        let position = self.routine.callee(callee);
        let routine = &self.module.code.routines[position];
        self.module.push_name(self.module.functions[position]);
        self.push("(");
        let inputs = passed_inputs(routine, self.module.code).map(|input| self.inputs[input as usize]);
        let inputs = Vec::from_iter(inputs);
        let count = arguments.len() + inputs.len();
        for index in 0..count {
            let is_last = index + 1 == count;
            match arguments.get(index) {
                Some(&Param::Value(value)) => {
                    self.argument(value, false, is_last);
                    continue;
                }
                Some(&Param::Mut(variable)) => {
                    let local = self.variables[variable.index()];
                    self.push(if local.is_pointer { "" } else { "&" });
                    self.module.push_name(local.name);
                }
                None => self.module.push_name(inputs[index - arguments.len()]),
            }
            self.push(if is_last { "" } else { ", " });
        }
        self.push(")");
    }

    /// The function that fills an array of type `ty` with its argument.
    fn repeater(&mut self, ty: Type) -> String {
        self.module.generate(Generated::Repeat(ty), &format!("repeat_{}", stem(ty)), |module, name| {
            let (array, element) = (module.spell(ty), module.spell(ty.part(0)));
            let [value, result, i] = module.scratch(["value", "result", "i"]);
            let body = fill_array(&array, ty.parts(), &result, &i, &value);
            module.helpers.declare(None, &format!("fn {name}({value}: {element}) -> {array} {{\n{body}}}\n"));
        })
    }
}
