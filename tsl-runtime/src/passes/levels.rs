//! Gives a level to the samples that may be [in any stage](TextureCall::in_any_stage), where no neighbours imply one.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Result;
use crate::graph::*;

/// For the root of a vertex or a compute stage.
pub fn run(root: &mut Arc<Function>) -> Result<()> {
    *root = with_levels(root, &mut FxHashMap::default())?;
    Ok(())
}

fn with_levels(
    recorded: &Arc<Function>,
    done: &mut FxHashMap<*const Function, Arc<Function>>,
) -> Result<Arc<Function>> {
    if !recorded.effects.needs_neighbours {
        return Ok(recorded.clone());
    }
    if let Some(function) = done.get(&Arc::as_ptr(recorded)) {
        return Ok(function.clone());
    }
    let mut function = recorded.clone();
    for (position, callee) in recorded.callees.iter().enumerate() {
        let changed = with_room(|| with_levels(callee, done))?;
        if !Arc::ptr_eq(&changed, callee) {
            Arc::make_mut(&mut function).callees[position] = changed;
        }
    }
    for (position, value) in recorded.values.iter().enumerate() {
        let Expr::Texture(call) = &value.expr else { continue };
        let op = match call.op {
            TextureOp::SampleBias(level) if call.in_any_stage => TextureOp::SampleLevel(level),
            TextureOp::SampleCompare(depth) if call.in_any_stage => TextureOp::SampleCompareLevel(depth),
            _ => continue,
        };
        Arc::make_mut(&mut function).values[position].expr =
            Expr::Texture(Box::new(TextureCall { op, ..**call }));
    }
    if let Some(changed) = Arc::get_mut(&mut function) {
        changed.fingerprint = Fingerprint::of(&(changed.fingerprint, "stated levels"));
        verify_after("stating levels", changed, Form::Recorded)?;
    }
    done.insert(Arc::as_ptr(recorded), function.clone());
    Ok(function)
}
