//! Makes private memory a variable of the outermost function, which lends it to those that use it.
//!
//! No later pass and no back end then needs rules for it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::limits;
use crate::Result;
use crate::graph::*;

/// `root` with its private memory in variables, unless it has none.
pub fn declare(root: &Function) -> Result<Option<Arc<Function>>> {
    let Some((lent, kept)) = lend(root)? else { return Ok(None) };
    let mut function = Arc::unwrap_or_clone(lent);
    for variable in function
        .params
        .split_off(function.params.len() - kept.len())
        .iter()
        .rev()
        .flat_map(|param| param.lent())
    {
        let zero = function.add_constant(function[variable].ty, 0, function.at);
        function.body.insert(0, Stmt::Declare(variable, zero));
    }
    finish(function, "declare private memory").map(Some)
}

/// `function` with one more `&mut` parameter for each private memory that it uses, and those, unless there is none.
pub fn lend(function: &Function) -> Result<Option<(Arc<Function>, Vec<ResourceUse>)>> {
    let kept = Vec::from_iter(function.resources.iter().filter(|used| is_kept(used)).cloned());
    if kept.is_empty() {
        return Ok(None);
    }
    limits::check_call_depth(function)?;
    Ok(Some((with_parameters(function, &mut FxHashMap::default())?, kept)))
}

fn is_kept(used: &ResourceUse) -> bool {
    matches!(used.resource.kind(), ResourceKind::Private(_)) && (used.read || used.written)
}

fn with_parameters(
    recorded: &Function,
    done: &mut FxHashMap<*const Function, Arc<Function>>,
) -> Result<Arc<Function>> {
    if let Some(function) = done.get(&std::ptr::from_ref(recorded)) {
        return Ok(function.clone());
    }
    let (mut function, mut variables) = (recorded.clone(), FxHashMap::default());
    for (position, used) in recorded.resources.iter().enumerate().filter(|(_, used)| is_kept(used)) {
        let variable = function.add_variable(used.name, used.resource.kind().ty(), used.at);
        function.params.push(Param::Mut(variable));
        function.resources[position] = ResourceUse { read: false, written: false, ..used.clone() };
        variables.insert(&used.resource, variable);
    }
    // A callee of dropped code may use memory that nothing else does.
    let arguments = |callee: &Function| {
        let kept = callee.resources.iter().filter(|used| is_kept(used));
        kept.map(|used| variables.get(&used.resource).copied().map(Param::Mut)).collect::<Option<Vec<_>>>()
    };
    let arguments =
        Vec::from_iter(recorded.callees.iter().map(|callee| arguments(callee).unwrap_or_default()));
    for (callee, _) in function.callees.iter_mut().zip(&arguments).filter(|(_, more)| !more.is_empty()) {
        *callee = with_room(|| with_parameters(callee, done))?;
    }
    let redirect = |place: &mut Place| {
        if let Root::Resource(id) = place.root
            && let Some(&variable) = variables.get(&recorded[id].resource)
        {
            place.root = Root::Variable(variable);
        }
    };
    for value in &mut function.values {
        match &mut value.expr {
            Expr::Load(place) => redirect(place),
            Expr::Call(callee, passed) => passed.extend_from_slice(&arguments[callee.index()]),
            _ => {}
        }
    }
    let mut open = vec![&mut function.body];
    while let Some(block) = open.pop() {
        for stmt in block {
            match stmt {
                Stmt::Store { place, .. } => redirect(place),
                _ => open.extend(stmt.blocks_mut()),
            }
        }
    }
    let function = finish(function, "lend private memory")?;
    done.insert(recorded, function.clone());
    Ok(function)
}

fn finish(mut function: Function, step: &str) -> Result<Arc<Function>> {
    function.fingerprint = Fingerprint::of(&(function.fingerprint, step));
    verify_after("making private memory a variable", &function, Form::Recorded)?;
    Ok(Arc::new(function))
}
