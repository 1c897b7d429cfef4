//! The verifier names each way to break a graph. All other tests show that it accepts sound ones.

use std::panic::Location;

use tsl_runtime::__private::graph::*;
use tsl_runtime::ErrorKind;

/// `fn sound(x: f32) -> f32 { let mut sum = sin(x); loop { if sum > x { break; } sum = dpdx(sum); } sum }`
fn sound() -> Function {
    let mut code = Builder::new("sound", Location::caller());
    let x = code.param("x", Type::F32);
    let sine = code.op(Op::Sin, &[x]);
    let (sum, label) = (code.declare("sum", sine), code.label());
    code.open_loop();
    let loaded = code.load(sum);
    let is_done = code.op(Op::Gt, &[loaded, x]);
    code.open();
    code.break_(label);
    let then = code.close();
    code.branch(is_done, then, Closed::default());
    let slope = code.op(Op::Dpdx, &[loaded]);
    code.store(sum, slope);
    let body = code.close();
    code.repeat(label, None, body);
    let result = code.load(sum);
    code.return_(Some(result));
    Function::clone(&code.finish(Type::F32))
}

const X: ValueId = ValueId(0);
const SINE: ValueId = ValueId(1);
const LOADED: ValueId = ValueId(2);

fn turn(function: &mut Function) -> &mut Block {
    function.body[2].blocks_mut().next().unwrap()
}

#[test]
fn each_broken_invariant_is_named() {
    verify(&sound(), Form::Unnested).unwrap();
    type Damage = fn(&mut Function);
    let cases: [(Damage, &str); 16] = [
        (|f| f.values[1].expr = Expr::Op(Op::Sin, [LOADED][..].into()), "later operand"),
        (|f| f.body[4] = Stmt::Return(Some(LOADED)), "value 2 is out of scope"),
        (|f| f.body[4] = Stmt::Return(Some(ValueId(99))), "value 99 is out of scope"),
        (|f| f.body.insert(1, Stmt::Let(SINE)), "defined twice"),
        (|f| _ = f.body.remove(1), "variable 0 is out of scope"),
        (|f| f.body.push(Stmt::Return(Some(X))), "follows one that cannot complete"),
        (|f| _ = f.body.pop(), "without a result"),
        (|f| f.result = Type::U32, "a result is `f32`, and should be `u32`"),
        (|f| f.values[1].expr = Expr::Op(Op::ReverseBits, [X][..].into()), "no `reverseBits(f32)`"),
        (|f| f.values[1].expr = Expr::Op(Op::Pow, [X][..].into()), "no `pow(f32)`"),
        (|f| f.values[1].expr = Expr::Part(X, 1), "no part 1"),
        (|f| f.values[1].ty = Type::I32, "a value is `i32`, and should be `f32`"),
        (|f| f.values[2].uses = 1, "claims 1 uses, and has 2"),
        (|f| turn(f).push(Stmt::Continue(Label(7))), "no statement around a jump"),
        (|f| f.effects.needs_neighbours = false, "its effects are"),
        (|f| f.values[1].expr = Expr::Input(Input::FrontFacing), "inputs leave out FrontFacing"),
    ];
    for (damage, words) in cases {
        let mut function = sound();
        damage(&mut function);
        let error = verify(&function, Form::Recorded).expect_err(words);
        assert!(error.kind() == ErrorKind::Internal && error.message().contains(words), "{words}: {error}");
    }
}

#[test]
fn a_jump_may_pass_a_loop_only_until_jumps_are_unnested() {
    let mut function = sound();
    let body = std::mem::take(turn(&mut function));
    turn(&mut function).push(Stmt::Loop {
        label: Label(1),
        range: None,
        body,
        at: Location::caller().into(),
    });
    verify(&function, Form::Pruned).unwrap();
    assert!(verify(&function, Form::Unnested).unwrap_err().message().contains("a jump passes"));
}

#[test]
fn the_tests_verify_what_they_compile_and_evaluate() {
    let mut function = sound();
    function.values[2].uses = 1;
    let shader = tsl_runtime::Shader::<fn(f32) -> f32>::from_function(Ok(function.into()));
    // A release build is verified only with `TSL_VERIFY=always`.
    let is_on = cfg!(debug_assertions) || std::env::var("TSL_VERIFY").is_ok_and(|when| when == "always");
    for error in [shader.wgsl().err(), shader.eval(1.0).err()] {
        assert_eq!(error.is_some_and(|error| error.message().starts_with("after recording")), is_on);
    }
}
