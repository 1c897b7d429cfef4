//! How large a shader may be. `docs/limits.md` gives the reasons.

use rustc_hash::FxHashSet;

use super::Code;
use crate::graph::*;
use crate::{Error, ErrorKind, Result};

/// Levels of `if`, `match` and loops in one function. A `match` counts one and a half.
pub const NESTING: u32 = 60;
/// Arms of one `else if` chain, which the recorder nests.
pub const CHAIN: u32 = 1_000;
pub const CALL_DEPTH: u32 = 256;
/// Operations in one function.
pub const OPERATIONS: usize = 250_000;
/// Operations of one function that cannot be spread over several. naga's time grows with their square.
pub const UNSPLIT_OPERATIONS: usize = 20_000;
/// Operations in a stage once a driver has inlined every call.
pub const INLINED_OPERATIONS: usize = 2_000_000;
/// Functions in one program. naga's time grows with their square, and with that of the next two.
pub const FUNCTIONS: usize = 4_096;
/// Structs, tables and generated helpers in one program.
pub const DECLARATIONS: usize = 4_096;
/// Resources in one program, other than uniforms.
pub const RESOURCES: usize = 1_000;
/// WGSL's 255, less the most inputs that a function may have to hand on.
pub const PARAMETERS: usize = 240;
pub const CASES: usize = 16_383;
pub const FIELDS: usize = 1_023;
/// Levels of structs and arrays in one type.
pub const TYPE_DEPTH: u32 = 15;
pub const ARRAY_LENGTH: u32 = 65_535;
/// Elements of an array that is written out, or captured from Rust.
pub const LISTED_ELEMENTS: u32 = 2_047;
/// Scalars in a local value or variable.
pub const LOCAL_SCALARS: u64 = 65_536;
/// Scalars in one element of a buffer, or in any other resource.
pub const RESOURCE_SCALARS: u64 = 1 << 22;
/// Scalars, vectors and matrix columns that enter or leave a stage.
pub const LOCATIONS: usize = 128;

/// Not a limit on shaders: more conditional jumps than this are printed in another way, because Mesa
/// nests what follows each inside it, and its software driver goes wrong beyond 80 levels.
pub const JUMPS_IN_A_ROW: usize = 24;

pub fn exceeded(at: Location, message: String) -> Error {
    Error::new(ErrorKind::Limit, message).at(at)
}

pub fn check_call_depth(&Function { name, at, call_depth, .. }: &Function) -> Result<()> {
    if call_depth > CALL_DEPTH {
        return Err(exceeded(
            at,
            format!("calls from `{name}` go {call_depth} deep; the limit is {CALL_DEPTH}"),
        ));
    }
    Ok(())
}

/// Bounds the recursion of every pass.
pub(super) fn check_recorded_nesting(function: &Function) -> Result<()> {
    check_nesting(&function.body, 2 * (CHAIN + NESTING))
}

/// `budget` is in Tint's units, of which it grants a function 127.
fn check_nesting(block: &Block, budget: u32) -> Result<()> {
    for stmt in block.iter().filter(|stmt| !matches!(stmt, Stmt::Let(_))) {
        let (cost, at) = match *stmt {
            Stmt::If { at, .. } | Stmt::Loop { at, .. } => (2, at),
            Stmt::Switch { at, ref cases, .. } => {
                let count: usize = cases.iter().map(|case| case.selectors.len()).sum();
                if count >= CASES {
                    return Err(exceeded(
                        at,
                        format!("this `match` has {} cases; the limit is {CASES}", count + 1),
                    ));
                }
                (3, at)
            }
            _ => continue,
        };
        let Some(budget) = budget.checked_sub(cost) else {
            return Err(exceeded(
                at,
                format!(
                    "branches and loops nest too deep here: the limit is {NESTING} levels, and {CHAIN} arms of \
                     `else if`; move the inner ones into a function"
                ),
            ));
        };
        stmt.blocks().try_for_each(|block| check_nesting(block, budget))?;
    }
    Ok(())
}

/// `checked` holds the structs that have passed already.
pub(super) fn check_function(function: &Function, checked: &mut FxHashSet<*const Struct>) -> Result<()> {
    let Function { name, at, .. } = *function;
    check_nesting(&function.body, 2 * NESTING)?;
    let count = function.params.len();
    if count > PARAMETERS {
        return Err(exceeded(at, format!("`{name}` has {count} parameters; the limit is {PARAMETERS}")));
    }
    let count = size(&function.body);
    if count > OPERATIONS {
        let advice = "use a loop or a function in place of unrolling";
        return Err(exceeded(
            at,
            format!("`{name}` has {count} operations; the limit is {OPERATIONS}: {advice}"),
        ));
    }

    let mut check = |ty: Type, at| match ty {
        Type::Struct(fields) if !checked.insert(std::ptr::from_ref(fields)) => Ok(()),
        Type::Struct(_) | Type::Array(..) | Type::Atomic(_) => check_local(ty, at),
        _ => Ok(()),
    };
    check(function.result, at)?;
    for param in &function.params {
        check(function.param_type(*param), at)?;
    }
    let may_fail = |ty: Type| matches!(ty, Type::Struct(_) | Type::Array(..) | Type::Atomic(_));
    for value in function.values.iter().filter(|value| may_fail(value.ty) && value.uses > 0) {
        check(value.ty, value.at)?;
        match &value.expr {
            Expr::Const(words) => check_listed(value.ty, words, value.at)?,
            Expr::Construct(_) => check_length(value.ty, value.at)?,
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn check_program(code: &Code) -> Result<()> {
    let count = code.routines.len();
    if count > FUNCTIONS {
        let advice = "pass what differs between them as a parameter, in place of `#[host]` or a capture";
        return Err(exceeded_by(code, format!("{count} functions; the limit is {FUNCTIONS}: {advice}")));
    }
    let count = code
        .resources
        .iter()
        .filter(|usage| !matches!(usage.resource.kind(), ResourceKind::Uniform(_)))
        .count();
    if count > RESOURCES {
        return Err(exceeded_by(
            code,
            format!("{count} buffers, textures and other resources; the limit is {RESOURCES}"),
        ));
    }
    for usage in &code.resources {
        usage.resource.types().try_for_each(|ty| check_type(ty, RESOURCE_SCALARS, usage.at).map(drop))?;
    }
    let mut inlined: Vec<usize> = Vec::with_capacity(code.routines.len());
    for routine in &code.routines {
        let own = routine.function.values.len();
        let total = routine.calls().fold(own, |total, (callee, _)| total.saturating_add(inlined[callee]));
        if total > INLINED_OPERATIONS && routine.stages.iter().next().is_some() {
            let Function { name, at, .. } = *routine.function;
            let message = format!(
                "drivers inline every call, which gives `{name}` {total} operations; the limit is \
                 {INLINED_OPERATIONS}"
            );
            return Err(exceeded(at, message));
        }
        inlined.push(total);
    }
    Ok(())
}

/// `count` is the number of structs, tables and helpers that the printer has declared.
pub fn check_declarations(code: &Code, count: usize) -> Result<()> {
    if count > DECLARATIONS {
        let message = format!("{count} types and tables of constants; the limit is {DECLARATIONS}");
        return Err(exceeded_by(code, message));
    }
    Ok(())
}

/// Says that the program as a whole uses `too_much`.
fn exceeded_by(code: &Code, too_much: String) -> Error {
    let root = &code.routines[code.roots[code.roots.len() - 1].1].function;
    exceeded(root.at, format!("this shader uses {too_much}"))
}

/// `count` is the number of expressions that the printer could not move out of `function`.
pub fn check_unsplit(&Function { name, at, .. }: &Function, count: usize) -> Result<()> {
    if count > UNSPLIT_OPERATIONS {
        let message = format!(
            "`{name}` is too large to compile in one piece, and barriers or too many live values keep it from being split: {count} operations must stay \
             together, and the limit is {UNSPLIT_OPERATIONS}; use a loop or a function in place of unrolling"
        );
        return Err(exceeded(at, message));
    }
    Ok(())
}

/// The number of statements, nested ones included. Each operation has one.
pub fn size(block: &[Stmt]) -> usize {
    let nested = block.iter().filter(|stmt| !matches!(stmt, Stmt::Let(_))).flat_map(Stmt::blocks);
    block.len() + nested.map(|block| size(block)).sum::<usize>()
}

fn check_local(ty: Type, at: Location) -> Result<()> {
    check_type(ty, LOCAL_SCALARS, at)?;
    if ty.contains(&|part| matches!(part, Type::Atomic(_))) {
        let message = format!(
            "a `{ty}` cannot be copied, because atomics live only in buffers and workgroup memory; work on \
             it in place, with `load`, `store` and the like"
        );
        return Err(super::stages::refuse(at, message));
    }
    Ok(())
}

pub(super) fn check_type(ty: Type, most: u64, at: Location) -> Result<()> {
    scalars(ty, TYPE_DEPTH, most).map(drop).map_err(|problem| exceeded(at, format!("`{ty}` {problem}")))
}

/// Gives up beyond `most`, so that no type takes long.
fn scalars(ty: Type, depth: u32, most: u64) -> Result<u64, String> {
    let fits = |count: u64| {
        if count <= most { Ok(count) } else { Err(format!("holds more than the limit of {most} scalars")) }
    };
    match ty {
        Type::Array(..) | Type::Struct(_) if depth == 0 => {
            Err(format!("nests structs and arrays deeper than the limit of {TYPE_DEPTH}"))
        }
        Type::Array(_, length) if length > ARRAY_LENGTH => {
            Err(format!("has {length} elements in an array; the limit is {ARRAY_LENGTH}, so use a `Buffer`"))
        }
        Type::Array(element, length) => fits(scalars(*element, depth - 1, most)? * u64::from(length)),
        Type::Struct(Struct { fields, .. }) if fields.len() > FIELDS => {
            Err(format!("has {} fields in a struct; the limit is {FIELDS}", fields.len()))
        }
        Type::Struct(Struct { fields, .. }) => {
            fields.iter().try_fold(0, |sum, field| fits(sum + scalars(field.ty, depth - 1, most)?))
        }
        _ => Ok(ty.words() as u64),
    }
}

/// Zeros are not written out.
fn check_listed(ty: Type, mut words: &[u32], at: Location) -> Result<()> {
    if !matches!(ty, Type::Array(..) | Type::Struct(_)) || words.iter().all(|&word| word == 0) {
        return Ok(());
    }
    check_length(ty, at)?;
    (0..ty.parts()).try_for_each(|index| {
        let part;
        (part, words) = words.split_at(ty.part(index).words());
        check_listed(ty.part(index), part, at)
    })
}

fn check_length(ty: Type, at: Location) -> Result<()> {
    if ty.parts() > LISTED_ELEMENTS {
        let message =
            format!("this `{ty}` lists more than the limit of {LISTED_ELEMENTS} elements; use a `Buffer`");
        return Err(exceeded(at, message));
    }
    Ok(())
}
