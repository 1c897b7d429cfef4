//! What naga's front end makes of valid GLSL, and its validator would refuse.

use naga::{BinaryOperator, Expression, Module, TypeInner, UnaryOperator};
use rustc_hash::FxHashMap;

/// Runs `validate` on `module` as it would like to see it.
pub fn around<T>(module: &mut Module, validate: impl FnOnce(&Module) -> T) -> T {
    restore_strides(module);
    // It has no `%` of a vector and a scalar, and no `-` of a `uint`. A product has the same type.
    let mut hidden = Vec::new();
    for (owner, function) in module.functions.iter_mut() {
        for (handle, expression) in function.expressions.iter_mut() {
            let (left, right) = match *expression {
                Expression::Binary { op: BinaryOperator::Modulo, left, right } => (left, right),
                Expression::Unary { op: UnaryOperator::Negate, expr } => (expr, expr),
                _ => continue,
            };
            let product = Expression::Binary { op: BinaryOperator::Multiply, left, right };
            hidden.push((owner, handle, std::mem::replace(expression, product)));
        }
    }
    let verdict = validate(module);
    hidden
        .into_iter()
        .for_each(|(owner, handle, expression)| module.functions[owner].expressions[handle] = expression);
    verdict
}

/// An array in a struct gets the stride of a uniform block, and so another type than the same array elsewhere.
fn restore_strides(module: &mut Module) {
    let (mut arrays, mut restored) = (FxHashMap::default(), Vec::new());
    for (handle, ty) in module.types.iter() {
        let mut ty = ty.clone();
        match &mut ty.inner {
            TypeInner::Array { base, size, .. } => _ = arrays.entry((*base, *size)).or_insert(handle),
            TypeInner::Struct { members, .. } => {
                for member in members {
                    if let TypeInner::Array { base, size, .. } = module.types[member.ty].inner {
                        member.ty = arrays[&(base, size)];
                    }
                }
                restored.push((handle, ty));
            }
            _ => {}
        }
    }
    for (handle, ty) in restored {
        if module.types.get(&ty).is_none() {
            module.types.replace(handle, ty);
        }
    }
}
