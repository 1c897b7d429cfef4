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

use super::privates;
use crate::Result;
use crate::graph::*;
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
    if let Some((lending, kept)) = privates::lend(function)? {
        #[cfg(feature = "live")]
        function.lineage.follows.then(|| builder.absorb(function));
        let kept = kept.iter().map(|used| Argument::Mut(builder.resource(&used.resource, used.name).into()));
        let arguments = Vec::from_iter(arguments.iter().cloned().chain(kept));
        return call_with_derivative(builder, &lending, &arguments);
    }
    if let Some((callee, arguments)) = forwarded(function, arguments) {
        #[cfg(feature = "live")]
        (!matches!(function.lineage.provenance, Provenance::Fixed)).then(|| builder.absorb(function));
        return with_room(|| call_with_derivative(builder, callee, &arguments));
    }
    let (derived, ty) = with_tangents(function)?;
    let zero = builder.zero(ty);
    let derivative = builder.declare("derivative", zero);
    let value = builder.call(&derived, &[arguments, &[Argument::Mut(derivative.into())]].concat());
    Ok([value, builder.load(derivative)])
}

/// `function` with one more parameter, a `&mut` for its derivative, and the type of that.
pub fn with_tangents(function: &Arc<Function>) -> Result<(Arc<Function>, Type)> {
    let (derived, ty) = rewrite::differentiate(function, &Activity::of(function)?);
    #[cfg(feature = "live")]
    let derived = Provenance::Differentiated(function.clone()).of(derived);
    Ok((derived, ty))
}

/// The call that `function` merely passes its parameters on to, the first one first and only once.
/// Differentiating that instead makes the directions constants in it, which fold.
fn forwarded<'f>(
    function: &'f Function,
    arguments: &[Argument],
) -> Option<(&'f Arc<Function>, Vec<Argument>)> {
    let [Stmt::Let(call), Stmt::Return(Some(result))] = function.body[..] else { return None };
    let Expr::Call(callee, passed) = &function[call].expr else { return None };
    let argument = |(position, passed)| {
        let source = function.params.iter().position(|param| param == passed)?;
        ((source == 0) == (position == 0)).then(|| arguments[source].clone())
    };
    let arguments: Vec<_> = passed.iter().enumerate().map(argument).collect::<Option<_>>()?;
    let callee = &function[*callee];
    (call == result && !arguments.is_empty()).then_some((callee, arguments))
}

/// The derivative of `function`, as a function of the same parameters.
pub fn derivative_of(function: &Arc<Function>) -> Result<Arc<Function>> {
    let mut builder = Builder::new("derivative", function.at);
    let arguments = builder.params_like(function);
    let [_, derivative] = call_with_derivative(&mut builder, function, &arguments)?;
    builder.return_(Some(derivative));
    let ty = builder.ty(derivative);
    let derivative = builder.finish(ty);
    #[cfg(feature = "live")]
    let derivative = Provenance::Gradient(function.clone()).of(derivative);
    Ok(derivative)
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
