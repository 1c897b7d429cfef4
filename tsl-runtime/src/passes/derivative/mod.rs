//! Forward-mode differentiation.
//!
//! The derivative of a function is a copy of it in which each active value has *tangents* beside
//! it: how it changes in each direction, that is, with each component of the differentiated
//! parameter. So values are computed and effects happen once, whatever the number of directions.

mod activity;
mod rewrite;
mod rules;
mod term;
mod texture;

use std::sync::Arc;

use crate::Result;
use crate::graph::{Argument, Builder, Function, Param, Scalar, Type, ValueId};
use activity::Activity;

/// Calls `function`, and gives its result and its derivative with respect to its first parameter.
///
/// That parameter and the result must be floats or vectors of them. If both are vectors, the
/// derivative is a matrix with a column for each component of the parameter. Otherwise it has the
/// type of the wider one.
pub fn call_with_derivative(
    builder: &mut Builder,
    function: &Arc<Function>,
    arguments: &[Argument],
) -> Result<[ValueId; 2]> {
    // Imported WGSL has no body to rewrite, and the call is where its error belongs.
    let caller = function.foreign.is_some().then(|| {
        let mut caller = Builder::new(function.name, builder.at);
        let arguments = caller.params_like(function);
        let result = caller.call(function, &arguments);
        caller.return_(Some(result));
        caller.finish(function.result)
    });
    let function = caller.as_ref().unwrap_or(function);
    let (derived, ty) = rewrite::differentiate(function, &Activity::of(function)?);
    let zero = builder.zero(ty);
    let derivative = builder.declare("derivative", zero);
    let value = builder.call(&derived, &[arguments, &[Argument::Mut(derivative.into())]].concat());
    Ok([value, builder.load(derivative)])
}

/// The derivative of `function`, as a function of the same parameters.
pub fn derivative_of(function: &Arc<Function>) -> Result<Arc<Function>> {
    let mut builder = Builder::new("derivative", function.at);
    let arguments = builder.params_like(function);
    let [_, derivative] = call_with_derivative(&mut builder, function, &arguments)?;
    builder.return_(Some(derivative));
    let ty = builder.ty(derivative);
    Ok(builder.finish(ty))
}

fn derivative_type(parameter: Type, result: Type) -> Type {
    match (parameter.width(), result.width()) {
        (1, width) | (width, 1) => Type::vector(Scalar::F32, width),
        (columns, rows) => Type::Matrix { columns, rows },
    }
}

impl Builder {
    /// Adds the parameters that `function` has, and gives the arguments that pass them on.
    fn params_like(&mut self, function: &Function) -> Vec<Argument> {
        let copy = |param: &Param| match *param {
            Param::Value(id) => {
                Argument::Value(self.param(function[id].name.unwrap_or_default(), function[id].ty))
            }
            Param::Mut(id) => Argument::Mut(self.mut_param(function[id].name, function[id].ty).into()),
        };
        function.params.iter().map(copy).collect()
    }
}
