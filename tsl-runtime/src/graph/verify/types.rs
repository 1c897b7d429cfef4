//! The types of values and places. What they refer to is known to exist.

use super::{Checked, require};
use crate::graph::*;

pub fn agree(what: &str, found: Type, wanted: Type) -> Checked {
    require!(found == wanted, "{what} is `{found}`, and should be `{wanted}`");
    Ok(())
}

pub fn integer(what: &str, ty: Type) -> Checked {
    require!(matches!(ty, Type::I32 | Type::U32), "{what} is `{ty}`, and should be an integer");
    Ok(())
}

pub fn check(function: &Function, &ValueData { ref expr, ty, .. }: &ValueData) -> Checked {
    let of = |id: ValueId| function[id].ty;
    let kind = |id: ResourceId| function[id].resource.kind();
    let wanted = match *expr {
        Expr::Const(ref words) => {
            require!(words.len() == ty.words(), "a constant `{ty}` has {} words", words.len());
            ty
        }
        Expr::Param(position) => match function.params.get(position as usize) {
            Some(&Param::Value(id)) => of(id),
            _ => return Err(format!("parameter {position} is no value")),
        },
        Expr::Input(input) => input.ty(),
        Expr::Uniform(id) => match kind(id) {
            ResourceKind::Uniform(ty) | ResourceKind::Attribute { ty, .. } => ty,
            _ => return Err(format!("{} is read as a uniform", function[id])),
        },
        Expr::BufferLength(id) => {
            require!(matches!(kind(id), ResourceKind::Buffer(_)), "{} has no length", function[id]);
            Type::U32
        }
        Expr::Counter => ty,
        Expr::Op(op, ref operands) => of_op(op, &operands.iter().map(|&id| of(id)).collect::<Vec<_>>())?,
        Expr::Construct(ref parts) => {
            let fits = if let Type::Vector(scalar, width) = ty {
                parts.iter().all(|&part| of(part) == Type::vector(scalar, of(part).width()))
                    && parts.iter().map(|&part| usize::from(of(part).width())).sum::<usize>()
                        == usize::from(width)
            } else {
                parts.iter().map(|&part| of(part)).eq((0..ty.parts()).map(|index| ty.part(index)))
            };
            require!(fits && !parts.is_empty(), "a `{ty}` is built from the wrong parts");
            ty
        }
        Expr::Splat(part) => {
            require!(matches!(ty, Type::Vector(..) | Type::Array(..)), "a `{ty}` cannot be filled");
            return agree("a repeated part", of(part), ty.part(0));
        }
        Expr::Part(base, index) => of_step(function, of(base), Step::Part(index))?,
        Expr::Index(base, index) => of_step(function, of(base), Step::Index(index))?,
        Expr::Swizzle(base, ref components) => match of(base) {
            Type::Vector(scalar, width @ 2..) if components.iter().all(|&component| component < width) => {
                require!((2..=4).contains(&components.len()), "a swizzle has {} letters", components.len());
                Type::Vector(scalar, components.len() as u8)
            }
            base => return Err(format!("a `{base}` lacks one of the components {components:?}")),
        },
        Expr::Cast(source) | Expr::Bitcast(source) => {
            let takes = if let Expr::Cast(_) = expr { OperandRule::Any } else { OperandRule::Numbers };
            let fits =
                takes.admits(of(source), ty) && takes.admits(ty, ty) && of(source).width() == ty.width();
            let bits = |ty: Type| ty.scalar().map(Scalar::bits);
            let fits = fits && (matches!(expr, Expr::Cast(_)) || bits(of(source)) == bits(ty));
            require!(fits, "a `{}` cannot become a `{ty}`", of(source));
            ty
        }
        Expr::Load(ref place) => of_place(function, place)?,
        Expr::UniformLoad(ref place) => {
            let is_shared =
                matches!(place.root, Root::Resource(id) if matches!(kind(id), ResourceKind::Workgroup(_)));
            require!(is_shared, "a uniform load reads something else than workgroup memory");
            of_place(function, place)?
        }
        Expr::Atomic(op, ref place, ref operands) => return atomic(function, op, place, operands, ty),
        Expr::Texture(ref call) => of_texture_call(function, call)?,
        Expr::Call(callee, ref arguments) => {
            let callee = &function[callee];
            let passed = arguments.iter().map(|&param| (param.lent().is_some(), function.param_type(param)));
            let taken = callee.params.iter().map(|&param| (param.lent().is_some(), callee.param_type(param)));
            require!(passed.eq(taken), "`{}` is called with the wrong arguments", callee.name);
            callee.result
        }
    };
    agree("a value", ty, wanted)
}

fn of_op(op: Op, operands: &[Type]) -> Checked<Type> {
    let [first, last] = [operands.first(), operands.last()].map(|end| end.unwrap_or(&Type::Unit));
    let fits = operands.len() == op.takes().len()
        && operands.iter().zip(op.takes()).all(|(&ty, takes)| takes.admits(ty, *first));
    require!(
        fits,
        "there is no `{}`",
        op.applied_to(&operands.iter().map(Type::to_string).collect::<Vec<_>>())
    );
    Ok(op.gives().result(first, last))
}

pub fn of_place(function: &Function, place: &Place) -> Checked<Type> {
    let (root, path) = match place.root {
        Root::Variable(id) => (function[id].ty, &place.path[..]),
        Root::Resource(id) => match (function[id].resource.kind(), &place.path[..]) {
            (ResourceKind::Buffer(element), &[Step::Index(index), ref path @ ..]) => {
                integer("an index", function[index].ty)?;
                (element, path)
            }
            (_, [Step::Part(0), path @ ..]) if let Some(header) = function[id].resource.header() => {
                (header, path)
            }
            (ResourceKind::Workgroup(ty) | ResourceKind::Varying(ty) | ResourceKind::Private(ty), path) => {
                (ty, path)
            }
            _ => return Err(format!("{} is used as a place", function[id])),
        },
    };
    path.iter().try_fold(root, |whole, &step| of_step(function, whole, step))
}

fn of_step(function: &Function, whole: Type, step: Step) -> Checked<Type> {
    match step {
        Step::Part(index) => {
            require!(index < whole.parts(), "a `{whole}` has no part {index}");
            Ok(whole.part(index))
        }
        Step::Index(index) => {
            integer("an index", function[index].ty)?;
            require!(whole.parts() > 0 && !matches!(whole, Type::Struct(_)), "a `{whole}` is indexed");
            Ok(whole.part(0))
        }
    }
}

fn atomic(function: &Function, op: AtomicOp, place: &Place, operands: &[ValueId], ty: Type) -> Checked {
    use AtomicOp::*;
    let Type::Atomic(scalar) = of_place(function, place)? else {
        return Err(format!("an atomic {op:?} works on something else"));
    };
    let number = Type::Scalar(scalar);
    let (count, gives) = match op {
        Load => (0, ty == number),
        Store => (1, ty == Type::Unit),
        Add | Sub | Min | Max | And | Or | Xor | Exchange => (1, ty == number),
        CompareExchangeWeak => (2, (0..ty.parts()).map(|index| ty.part(index)).eq([number, Type::BOOL])),
    };
    let takes = operands.len() == count && operands.iter().all(|&id| function[id].ty == number);
    require!(takes && gives, "an atomic {op:?} takes or gives the wrong types");
    Ok(())
}

fn of_texture_call(function: &Function, call: &TextureCall) -> Checked<Type> {
    use TextureOp::*;
    let ResourceKind::Texture(texture) = function[call.texture].resource.kind() else {
        return Err(format!("{} is used as a texture", function[call.texture]));
    };
    let of = |id: ValueId| function[id].ty;
    let width = match texture.dimension {
        Dimension::D1 => 1,
        Dimension::D2 | Dimension::D2Array => 2,
        Dimension::D3 | Dimension::Cube | Dimension::CubeArray => 3,
    };
    let floats = Type::vector(Scalar::F32, width);
    let (is_depth, texel) = match texture.class {
        TextureClass::Color { .. } => (false, None),
        TextureClass::Depth { .. } => (true, None),
        TextureClass::Storage { scalar, .. } => (false, Some(Type::Vector(scalar, 4))),
    };
    let is_integer = |id: ValueId| integer("", of(id)).is_ok();
    let at_point = call.coordinate.map(of) == Some(floats) && texel.is_none();
    let at_texel = call
        .coordinate
        .is_some_and(|id| OperandRule::Integers.admits(of(id), floats) && of(id).width() == width);
    let fits = match call.op {
        Sample | Gather(..4) => at_point,
        Gather(4..) => false,
        SampleLevel(level) if is_depth => at_point && is_integer(level),
        SampleBias(level) | SampleLevel(level) => at_point && !is_depth && of(level) == Type::F32,
        SampleGrad(x, y) => at_point && of(x) == floats && of(y) == floats,
        SampleCompare(depth) | SampleCompareLevel(depth) | GatherCompare(depth) => {
            at_point && is_depth && of(depth) == Type::F32
        }
        Load(level) => {
            at_texel && level.map_or(texel.is_some(), |level| is_integer(level) && texel.is_none())
        }
        Store(value) => at_texel && Some(of(value)) == texel,
        Atomic(_, value) => at_texel && Some(of(value)) == texel.map(|texel| texel.part(0)),
        Size(level) => call.coordinate.is_none() && level.is_none_or(is_integer),
        Levels | Layers | Samples => call.coordinate.is_none(),
    };
    let has_layers = matches!(texture.dimension, Dimension::D2Array | Dimension::CubeArray);
    let fits = fits
        && call.layer.map(is_integer) == (has_layers && call.coordinate.is_some()).then_some(true)
        && call.offset.iter().all(|offset| (-8..=7).contains(offset));
    require!(fits, "{:?} has the wrong operands for {texture:?}", call.op);
    Ok(call.result(texture))
}
