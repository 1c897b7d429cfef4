//! A Rust struct, for a parameter that has only some of its fields.

use rustc_hash::FxHashSet;

use crate::graph::*;
use crate::import::types::field_named;

/// Gives `arguments` the types that `callee` takes. Returns each place that it has replaced, with its stand-in.
pub fn arguments(
    code: &mut Builder,
    callee: &Function,
    arguments: &mut [Argument],
) -> Vec<(Place, VariableId)> {
    let mut copies = Vec::new();
    for (argument, &param) in arguments.iter_mut().zip(&callee.params) {
        let ty = callee.param_type(param);
        match (&mut *argument, param) {
            (Argument::Value(whole), Param::Value(param)) if code.ty(*whole) != ty => {
                // A material asks its mesh for each field that a patch reads.
                *whole = narrowed(code, *whole, ty, &fields_read(callee, param));
            }
            (Argument::Mut(place), _) if code.function().place_type(place) != ty => {
                let whole = code.load(place.clone());
                let value = narrowed(code, whole, ty, &None);
                let copy = code.declare("lent", value);
                copies.push((std::mem::replace(place, copy.into()), copy));
            }
            _ => {}
        }
    }
    copies
}

/// Stores the fields that `value` has.
pub fn store(code: &mut Builder, place: Place, value: ValueId) {
    let (whole, ty) = (code.function().place_type(&place), code.ty(value));
    if whole == ty {
        return code.store(place, value);
    }
    for index in 0..ty.parts() {
        let part = code.part(value, index);
        store(code, place.clone().then(Step::Part(position(whole, ty, index))), part);
    }
}

/// With zeros for the fields that are not `wanted`, if that is known.
fn narrowed(code: &mut Builder, whole: ValueId, ty: Type, wanted: &Option<FxHashSet<u32>>) -> ValueId {
    if code.ty(whole) == ty {
        return whole;
    }
    let field = |index| match wanted {
        Some(wanted) if !wanted.contains(&index) => code.zero(ty.part(index)),
        _ => {
            let part = code.part(whole, position(code.ty(whole), ty, index));
            narrowed(code, part, ty.part(index), &None)
        }
    };
    let fields = Vec::from_iter((0..ty.parts()).map(field));
    code.construct(ty, &fields)
}

/// Where `whole` has the field that `ty` has at `index`.
fn position(whole: Type, ty: Type, index: u32) -> u32 {
    let (Type::Struct(whole), Type::Struct(ty)) = (whole, ty) else { return index };
    field_named(whole, ty.fields[index as usize].name).unwrap_or(index)
}

/// Those of `param` that `function` and its callees read, unless one of them takes it whole.
fn fields_read(function: &Function, param: ValueId) -> Option<FxHashSet<u32>> {
    let (mut fields, mut seen, mut open) =
        (FxHashSet::default(), FxHashSet::default(), vec![(function, param)]);
    while let Some((function, param)) = open.pop() {
        let mut uses = 0;
        for value in &function.values {
            match &value.expr {
                &Expr::Part(whole, index) if whole == param && value.uses > 0 => {
                    fields.insert(index);
                    uses += 1;
                }
                Expr::Call(callee, passed)
                    if value.uses > 0
                        || function[*callee].effects.writes
                        || value.expr.lent().count() > 0 =>
                {
                    let callee = &*function[*callee];
                    for (_, theirs) in
                        passed.iter().zip(&callee.params).filter(|(ours, _)| **ours == Param::Value(param))
                    {
                        let &Param::Value(theirs) = theirs else { return None };
                        open.extend(
                            seen.insert((std::ptr::from_ref(callee), theirs)).then_some((callee, theirs)),
                        );
                        uses += 1;
                    }
                }
                _ => {}
            }
        }
        if uses != function[param].uses {
            return None;
        }
    }
    Some(fields)
}
