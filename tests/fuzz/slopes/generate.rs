//! Makes a differentiable program from choices.

use tsl_runtime::__private::graph::{Op, Scalar, Type};
use tsl_runtime::Value;
use tsl_runtime::glam::{Mat2, Mat3, Vec2, Vec3, Vec4, vec2};
use tsl_runtime::prelude::{Mat2x3, shader};

use super::program::*;
use crate::choices::{Choices, Chooser};

shader! {
    struct Hit { reach: f32, normal: Vec3, uv: Vec2 }
}

const F32: Type = Type::F32;
const VECTORS: [Type; 6] = [F32, F32, F32, Vec2::TYPE, Vec3::TYPE, Vec4::TYPE];
const COMPOUNDS: [Type; 5] = [Mat2::TYPE, Mat3::TYPE, Mat2x3::TYPE, Hit::TYPE, <[f32; 3]>::TYPE];

const ORDINARY: [f32; 8] = [1.0, 2.0, 0.5, 3.0, 0.3, 1.7, 0.9, 0.1];
const EXTREME: [f32; 12] = [0.0, 0.0, 0.0, 100.0, 87.0, 1e-4, 1e-10, 1e-20, 1e-30, 1e10, 1e20, 1e30];
const INPUTS: usize = 24;

/// With the number of operands, which are all of the result's type. The common ones are listed twice.
#[rustfmt::skip]
const COMPONENTWISE: &[(Op, usize)] = {
    use Op::*;
    &[
        (Add, 2), (Sub, 2), (Mul, 2), (Div, 2), (Add, 2), (Mul, 2), (Mul, 2), (Div, 2), (Exp, 1), (Pow, 2),
        (Rem, 2), (Neg, 1), (Abs, 1), (Sign, 1), (Floor, 1), (Ceil, 1), (Round, 1), (Trunc, 1), (Fract, 1),
        (Saturate, 1), (Min, 2), (Max, 2), (Clamp, 3), (Mix, 3), (Step, 2), (Smoothstep, 3), (Fma, 3),
        (Radians, 1), (Degrees, 1), (Sin, 1), (Cos, 1), (Tan, 1), (Asin, 1), (Acos, 1), (Atan, 1), (Atan2, 2),
        (Sinh, 1), (Cosh, 1), (Tanh, 1), (Asinh, 1), (Acosh, 1), (Atanh, 1), (Exp, 1), (Exp2, 1), (Log, 1),
        (Log2, 1), (Pow, 2), (Sqrt, 1), (InverseSqrt, 1), (Ldexp, 1), (FrexpFraction, 1), (QuantizeToF16, 1),
        (Select, 2),
    ]
};

pub fn program(chooser: Chooser) -> (Program, Choices) {
    let mut generator = Generator {
        chooser,
        functions: Vec::new(),
        locals: Vec::new(),
        result: F32,
        in_loop: false,
        depth: 0,
    };
    for is_entry in [false, false, true] {
        let function = generator.part(|generator| generator.function(is_entry));
        generator.functions.extend(function);
    }
    let input = |generator: &mut Generator| {
        // Half of the inputs have no extreme number.
        let odds = generator.pick(&[0, 2]);
        let [x, y, z, w] = [(); 4].map(|()| generator.number(odds));
        (vec2(x, y), vec2(z, w))
    };
    let inputs = (0..INPUTS).map(|_| generator.part(input)).collect();
    (Program { functions: generator.functions, inputs }, generator.chooser.finish())
}

struct Generator {
    chooser: Chooser,
    functions: Vec<Function>,
    /// With whether each is mutable.
    locals: Vec<(Type, bool)>,
    result: Type,
    in_loop: bool,
    /// How many expressions and blocks are open.
    depth: usize,
}

fn expr(ty: Type, kind: Kind, operands: impl Into<Vec<Expr>>) -> Expr {
    Expr { ty, kind, operands: operands.into() }
}

fn op(ty: Type, op: Op, operands: impl Into<Vec<Expr>>) -> Expr {
    expr(ty, Kind::Op(op), operands)
}

fn is_vector(ty: Type) -> bool {
    matches!(ty, Type::Scalar(_) | Type::Vector(..))
}

impl Generator {
    fn part<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.chooser.enter();
        let made = make(self);
        self.chooser.leave(outer);
        made
    }

    fn deeper<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let made = make(self);
        self.depth -= 1;
        made
    }

    /// Less likely further in, so that every statement gets its share.
    fn grows(&mut self) -> bool {
        self.chooser.below(10) >= [1, 4, 7, 10][self.depth.min(3)]
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.chooser.below(options.len())]
    }

    /// It is extreme `odds` times in five.
    fn number(&mut self, odds: usize) -> f32 {
        let magnitude =
            if self.chooser.below(5) + odds >= 5 { self.pick(&EXTREME) } else { self.pick(&ORDINARY) };
        magnitude * self.pick(&[1.0, 1.0, -1.0])
    }

    fn any_type(&mut self) -> Type {
        if self.chooser.below(4) == 3 { self.pick(&COMPOUNDS) } else { self.pick(&VECTORS) }
    }

    fn function(&mut self, is_entry: bool) -> Option<Function> {
        let (params, borrows, result) = match is_entry {
            true => (vec![Vec2::TYPE; 2], false, F32),
            false if self.chooser.below(3) < 2 => return None,
            false => (vec![self.any_type(), self.any_type()], self.pick(&[false, true]), self.any_type()),
        };
        self.locals =
            params.iter().enumerate().map(|(position, &ty)| (ty, position == 0 && borrows)).collect();
        self.result = result;
        let body = self.statements(if is_entry { 3 } else { 1 });
        let mut result = self.value(result);
        if is_vector(result.ty) {
            // So that the statements count.
            let last = if is_entry && self.locals.len() == 2 { 0 } else { self.locals.len() - 1 };
            let last = self.part(|this| this.read(result.ty, last));
            result = op(result.ty, self.pick(&[Op::Add, Op::Mul, Op::Mul]), [result, last]);
        }
        Some(Function { params, borrows, body, result })
    }

    fn statements(&mut self, count: usize) -> Vec<Stmt> {
        (0..count).filter_map(|_| self.part(Self::statement)).collect()
    }

    fn block(&mut self, in_loop: bool) -> Vec<Stmt> {
        let outer = (self.locals.len(), std::mem::replace(&mut self.in_loop, in_loop));
        let block = self.deeper(|this| this.statements(2));
        self.locals.truncate(outer.0);
        self.in_loop = outer.1;
        block
    }

    fn statement(&mut self) -> Option<Stmt> {
        if self.depth > 2 || self.chooser.below(6) == 0 {
            return None;
        }
        let (places, kind) = (self.places(), self.chooser.below(10));
        Some(match kind {
            2..=5 if !places.is_empty() => {
                let (place, ty) = self.pick(&places);
                Stmt::Assign(place, self.value(ty))
            }
            6 if !places.is_empty() => {
                Stmt::If(self.condition(F32), self.block(self.in_loop), self.block(self.in_loop))
            }
            7 | 8 if self.in_loop => Stmt::BreakIf(self.condition(F32)),
            7 | 8 if !places.is_empty() => Stmt::Repeat(self.pick(&[2, 3]), self.block(true)),
            9 => Stmt::ReturnIf(self.condition(F32), self.value(self.result)),
            _ => {
                let ty = self.any_type();
                let (mutable, value) = (kind > 0, self.value(ty));
                self.locals.push((ty, mutable));
                Stmt::Let { mutable, value }
            }
        })
    }

    fn places(&self) -> Vec<(Place, Type)> {
        let variables = self.locals.iter().enumerate().filter(|(_, (_, mutable))| *mutable);
        let parts = |(local, &(ty, _)): (usize, &(Type, bool))| {
            (0..ty.parts())
                .map(move |part| (Place(local, Some(part)), ty.part(part)))
                .chain([(Place(local, None), ty)])
        };
        variables.flat_map(parts).collect()
    }

    fn condition(&mut self, ty: Type) -> Expr {
        // Small, since all is lost where a condition has no value.
        let operands = [self.deeper(|this| this.value(ty)), self.part(|this| this.leaf(ty))];
        op(Type::vector(Scalar::Bool, ty.width()), Op::Lt, operands)
    }

    fn value(&mut self, ty: Type) -> Expr {
        self.part(|this| if this.grows() { this.deeper(|this| this.compound(ty)) } else { this.leaf(ty) })
    }

    fn leaf(&mut self, ty: Type) -> Expr {
        let local = match self.chooser.below(6) {
            0 => {
                return expr(
                    ty,
                    Kind::Const((0..ty.words()).map(|_| self.number(1).to_bits()).collect()),
                    [],
                );
            }
            1 | 2 => 0,
            3 => self.locals.len() - 1,
            _ => self.chooser.below(self.locals.len()),
        };
        self.read(ty, local)
    }

    fn read(&mut self, ty: Type, local: usize) -> Expr {
        self.convert(expr(self.locals[local].0, Kind::Local(local), []), ty)
    }

    /// A value of type `ty` from the parts of `from`.
    fn convert(&mut self, from: Expr, ty: Type) -> Expr {
        match (from.ty, ty) {
            _ if from.ty == ty => from,
            (Type::Vector(_, have), Type::Vector(_, width)) => expr(
                ty,
                Kind::Swizzle((0..width).map(|_| self.chooser.below(have.into()) as u8).collect()),
                [from],
            ),
            (F32, _) => {
                let active = self.chooser.below(ty.parts() as usize) as u32;
                let part = |part| {
                    if part == active {
                        self.convert(from.clone(), ty.part(part))
                    } else {
                        self.part(|this| this.leaf(ty.part(part)))
                    }
                };
                expr(ty, Kind::Construct, Vec::from_iter((0..ty.parts()).map(part)))
            }
            _ => {
                let part = self.chooser.below(from.ty.parts() as usize) as u32;
                self.convert(expr(from.ty.part(part), Kind::Part(part), [from]), ty)
            }
        }
    }

    fn compound(&mut self, ty: Type) -> Expr {
        match (self.chooser.below(12), ty) {
            (11, _) | (10, F32) if !self.functions.is_empty() => self.call(ty),
            (9, F32) => {
                let whole = self.pick(&[Vec3::TYPE, <[f32; 3]>::TYPE]);
                expr(ty, Kind::Index, [self.value(whole), self.condition(F32)])
            }
            (7 | 8, F32) => self.reduction(),
            (6..=8, Type::Vector(_, width)) => self.geometry(ty, width),
            (0..=8, Type::Matrix { columns, rows }) => self.matrix(ty, columns, rows),
            (0..=8, _) | (_, F32) if is_vector(ty) => self.componentwise(ty),
            _ => expr(
                ty,
                Kind::Construct,
                Vec::from_iter((0..ty.parts()).map(|part| self.value(ty.part(part)))),
            ),
        }
    }

    fn call(&mut self, ty: Type) -> Expr {
        let position = self.chooser.below(self.functions.len());
        let Function { params, borrows, result, .. } = &self.functions[position];
        let (params, borrows, result) = (params.clone(), *borrows, result.ty);
        let places = Vec::from_iter(self.places().into_iter().filter(|place| place.1 == params[0]));
        if borrows && places.is_empty() {
            return self.leaf(ty);
        }
        let lent = borrows.then(|| self.pick(&places).0);
        let arguments = Vec::from_iter(params[usize::from(borrows)..].iter().map(|&ty| self.value(ty)));
        self.convert(expr(result, Kind::Call(position, lent), arguments), ty)
    }

    fn componentwise(&mut self, ty: Type) -> Expr {
        use Op::*;
        let (which, count) = self.pick(COMPONENTWISE);
        let mut operands = vec![self.value(ty)];
        let takes_scalar = matches!(which, Add | Mul | Div | Pow | Min | Max) && self.pick(&[false, true]);
        operands.extend((1..count).map(|_| self.value(if takes_scalar { F32 } else { ty })));
        // Most operands are led into the domain.
        let lead = match which {
            Log | Log2 | Pow | Sqrt | InverseSqrt => Some(Abs),
            Asin | Acos | Atanh => Some(Sin),
            Acosh => Some(Cosh),
            _ => None,
        };
        if let Some(lead) = lead.filter(|_| self.chooser.below(4) > 0) {
            operands[0] = op(ty, lead, [operands[0].clone()]);
        }
        match which {
            Select => operands.push(self.condition(ty)),
            Ldexp => {
                operands.push(expr(Type::I32, Kind::Const(vec![self.pick(&[1_i32, -3, 60]) as u32]), []))
            }
            // WGSL leaves the result open if the bounds are the wrong way round.
            Clamp => operands[2] = op(ty, Max, [operands[1].clone(), operands[2].clone()]),
            _ => {}
        }
        op(ty, which, operands)
    }

    fn reduction(&mut self) -> Expr {
        let (vector, square) = (self.pick(&VECTORS[3..]), self.pick(&COMPOUNDS[..2]));
        let (which, ty, count) = self.pick(&[
            (Op::Length, vector, 1),
            (Op::Distance, vector, 2),
            (Op::Dot, vector, 2),
            (Op::Determinant, square, 1),
        ]);
        op(F32, which, Vec::from_iter((0..count).map(|_| self.value(ty))))
    }

    fn geometry(&mut self, ty: Type, width: u8) -> Expr {
        let matrix = |columns, rows| Type::Matrix { columns, rows };
        let options: [(Op, &[Type]); 7] = [
            (Op::Normalize, &[ty]),
            (Op::Reflect, &[ty, ty]),
            (Op::Refract, &[ty, ty, F32]),
            (Op::FaceForward, &[ty, ty, ty]),
            (Op::Mul, &[matrix(2, width), Vec2::TYPE]),
            (Op::Mul, &[Vec3::TYPE, matrix(width, 3)]),
            (if width == 3 { Op::Cross } else { Op::Mul }, &[ty, ty]),
        ];
        let (which, types) = self.pick(&options);
        op(ty, which, Vec::from_iter(types.iter().map(|&ty| self.value(ty))))
    }

    fn matrix(&mut self, ty: Type, columns: u8, rows: u8) -> Expr {
        let matrix = |columns, rows| Type::Matrix { columns, rows };
        let options: [(Op, &[Type]); 5] = [
            (Op::Add, &[ty, ty]),
            (Op::Sub, &[ty, ty]),
            (Op::Mul, &[ty, F32]),
            (Op::Mul, &[matrix(2, rows), matrix(columns, 2)]),
            (Op::Transpose, &[matrix(rows, columns)]),
        ];
        let (which, types) = self.pick(&options);
        op(ty, which, Vec::from_iter(types.iter().map(|&ty| self.value(ty))))
    }
}
