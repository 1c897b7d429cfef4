//! Runs a program on jets.

use tsl_runtime::__private::graph::Type;
use tsl_runtime::glam::Vec2;

use super::jet::Jet;
use super::meaning::{apply, truth};
use super::program::*;

/// `None` if rounding may decide which way it branches.
pub fn run(program: &Program, (point, held): (Vec2, Vec2)) -> Option<Jet> {
    let point = Vec::from_iter((0..2).map(|axis| Jet::variable(point[axis].into(), axis)));
    let held = held.to_array().map(|number| f64::from(number).into()).into();
    Some(call(&program.functions, vec![point, held])?[0][0])
}

type Scalars = Vec<Jet>;

/// Calls the last of `functions`. Gives its result and its first parameter.
fn call(functions: &[Function], arguments: Vec<Scalars>) -> Option<[Scalars; 2]> {
    let function = functions.last()?;
    let mut frame = Frame { functions, locals: function.params.iter().copied().zip(arguments).collect() };
    let result = match frame.statements(&function.body) {
        Ok(()) => frame.value(&function.result).ok()?,
        Err(Exit::Return(result)) => result,
        Err(Exit::Break | Exit::Undecided) => return None,
    };
    Some([result, frame.locals.swap_remove(0).1])
}

struct Frame<'a> {
    functions: &'a [Function],
    locals: Vec<(Type, Scalars)>,
}

enum Exit {
    Break,
    Return(Scalars),
    Undecided,
}

fn span(ty: Type, part: u32) -> std::ops::Range<usize> {
    ty.word_offset(part)..ty.word_offset(part) + ty.part(part).words()
}

impl Frame<'_> {
    fn block(&mut self, block: &[Stmt]) -> Result<(), Exit> {
        let (outer, end) = (self.locals.len(), self.statements(block));
        self.locals.truncate(outer);
        end
    }

    fn statements(&mut self, block: &[Stmt]) -> Result<(), Exit> {
        for stmt in block {
            match stmt {
                Stmt::Let { value, .. } => {
                    let local = (value.ty, self.value(value)?);
                    self.locals.push(local);
                }
                Stmt::Assign(place, value) => {
                    let value = self.value(value)?;
                    self.place(*place).copy_from_slice(&value);
                }
                Stmt::If(condition, then, otherwise) => {
                    let taken = if self.holds(condition)? { then } else { otherwise };
                    self.block(taken)?;
                }
                Stmt::Repeat(turns, body) => match (0..*turns).try_for_each(|_| self.block(body)) {
                    Err(Exit::Break) => {}
                    end => end?,
                },
                Stmt::BreakIf(condition) if self.holds(condition)? => return Err(Exit::Break),
                Stmt::ReturnIf(condition, value) if self.holds(condition)? => {
                    return Err(Exit::Return(self.value(value)?));
                }
                Stmt::BreakIf(_) | Stmt::ReturnIf(..) => {}
            }
        }
        Ok(())
    }

    fn holds(&mut self, condition: &Expr) -> Result<bool, Exit> {
        truth(self.value(condition)?[0]).ok_or(Exit::Undecided)
    }

    fn place(&mut self, Place(local, part): Place) -> &mut [Jet] {
        let (ty, whole) = &mut self.locals[local];
        &mut whole[part.map_or(0..ty.words(), |part| span(*ty, part))]
    }

    fn value(&mut self, expr: &Expr) -> Result<Scalars, Exit> {
        let types = Vec::from_iter(expr.operands.iter().map(|operand| operand.ty));
        let operands: Vec<_> =
            expr.operands.iter().map(|operand| self.value(operand)).collect::<Result<_, _>>()?;
        Ok(match &expr.kind {
            Kind::Const(words) if expr.ty == Type::I32 => vec![f64::from(words[0] as i32).into()],
            Kind::Const(words) => words.iter().map(|&word| f64::from(f32::from_bits(word)).into()).collect(),
            Kind::Local(local) => self.locals[*local].1.clone(),
            Kind::Op(op) => apply(*op, &operands, &types),
            Kind::Construct => operands.concat(),
            Kind::Part(part) => operands[0][span(types[0], *part)].into(),
            Kind::Index => vec![operands[0][usize::from(truth(operands[1][0]).ok_or(Exit::Undecided)?)]],
            Kind::Swizzle(mask) => {
                mask.iter().map(|&component| operands[0][usize::from(component)]).collect()
            }
            Kind::Call(function, lent) => {
                let arguments =
                    lent.map(|place| self.place(place).to_vec()).into_iter().chain(operands).collect();
                let [result, first] =
                    call(&self.functions[..=*function], arguments).ok_or(Exit::Undecided)?;
                lent.iter().for_each(|&place| self.place(place).copy_from_slice(&first));
                result
            }
        })
    }
}
