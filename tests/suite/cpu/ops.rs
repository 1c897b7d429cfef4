//! Every operation against its reference, on the CPU and on the GPU.

use std::panic::Location;

use tsl_runtime::__private::graph::{Builder, Op, Scalar, Shown, Type, ValueId};
use tsl_runtime::{Cpu, Shader, Value};

use super::reference::Case;

/// The number of a case, and the words of its operands.
type Input = (u32, [u32; 20]);
type Output = [u32; 9];

/// A value of type `ty` whose scalars `scalar` makes, one after another.
pub fn assemble(
    builder: &mut Builder,
    ty: Type,
    scalar: &mut impl FnMut(&mut Builder, Scalar) -> ValueId,
) -> ValueId {
    if let Type::Scalar(kind) = ty {
        return scalar(builder, kind);
    }
    let parts: Vec<_> = (0..ty.parts()).map(|index| assemble(builder, ty.part(index), scalar)).collect();
    builder.construct(ty, &parts)
}

pub fn scalars(builder: &mut Builder, value: ValueId) -> Vec<ValueId> {
    match builder.ty(value).parts() {
        0 => vec![value],
        count => (0..count)
            .flat_map(|index| {
                let part = builder.part(value, index);
                scalars(builder, part)
            })
            .collect(),
    }
}

/// One shader for many, because a pipeline for each would take a minute.
fn shader_of(cases: &[Case]) -> Shader<fn(u32, [u32; 20]) -> Output> {
    let mut builder = Builder::new("operations", Location::caller());
    let (selector, words) = (builder.param("number", Type::U32), builder.param("words", <[u32; 20]>::TYPE));
    let (label, zero) = (builder.label(), builder.zero(Type::U32));
    let mut arms = Vec::new();
    for (number, case) in (0..).zip(cases) {
        builder.open();
        let mut positions = 0..;
        let mut next = |builder: &mut Builder, scalar| {
            let word = builder.part(words, positions.next().unwrap());
            if scalar == Scalar::Bool { builder.cast(word, scalar) } else { builder.bitcast(word, scalar) }
        };
        let operands: Vec<_> =
            case.operands.iter().map(|&ty| assemble(&mut builder, ty, &mut next)).collect();
        let result = builder.op(case.op, &operands);
        assert_eq!(builder.ty(result), case.result, "{:?} of {:?}", case.op, case.operands);
        let mut output = [zero; 9];
        for (word, scalar) in output.iter_mut().zip(scalars(&mut builder, result)) {
            let is_bool = builder.ty(scalar) == Type::BOOL;
            *word = if is_bool {
                builder.cast(scalar, Scalar::U32)
            } else {
                builder.bitcast(scalar, Scalar::U32)
            };
        }
        let output = builder.construct(Output::TYPE, &output);
        builder.return_(Some(output));
        arms.push((vec![number], builder.close()));
    }
    builder.switch(label, selector, arms, Default::default());
    let nothing = builder.zero(Output::TYPE);
    builder.return_(Some(nothing));
    Shader::from_function(Ok(builder.finish(Output::TYPE)))
}

/// Floats may be off by `tolerance`, and all else must be equal.
fn check(
    cases: &[Case],
    run: impl Fn(&Shader<fn(u32, [u32; 20]) -> Output>, &[Input]) -> Vec<Output>,
    tolerance: f32,
) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut inputs = Vec::new();
    for (number, case) in (0..).zip(cases) {
        for _ in 0..64 {
            let mut words = case.random_operands(&mut random);
            words.resize(20, 0);
            inputs.push((number, words.try_into().unwrap()));
        }
    }
    let mut failures = Vec::new();
    for ((number, words), output) in inputs.iter().zip(run(&shader_of(cases), &inputs)) {
        let case = &cases[*number as usize];
        let expected = (case.expected)(words);
        let agree = |(&expected, &found): (&u32, &u32)| {
            let [a, b] = [expected, found].map(f32::from_bits);
            let close = (a - b).abs() <= tolerance * a.abs().clamp(1.0, f32::MAX) || a.is_nan() && b.is_nan();
            expected == found || case.result.scalar() == Some(Scalar::F32) && close
        };
        if !expected.iter().zip(&output).all(agree) {
            let [expected, found] = [&expected[..], &output].map(|words| Shown(case.result, words));
            failures.push(format!(
                "{:?} of {:?}, {words:x?}: {found:?}, not {expected:?}",
                case.op, case.operands
            ));
        }
    }
    assert!(
        failures.is_empty(),
        "{} differ:\n{}",
        failures.len(),
        failures[..failures.len().min(40)].join("\n")
    );
}

#[test]
fn every_operation_means_what_its_reference_does() {
    check(&Case::all(), |shader, inputs| Cpu::new().map(shader, inputs).unwrap(), 1e-5);
}

#[test]
fn one_lane_gives_what_many_do() {
    let run = |shader: &Shader<_>, inputs: &[Input]| {
        inputs.iter().map(|&input| Shader::eval(shader, input).unwrap()).collect()
    };
    let cases: Vec<_> =
        Case::all().into_iter().filter(|case| matches!(case.op, Op::Mul | Op::Pow | Op::Select)).collect();
    check(&cases, run, 1e-5);
}

/// So the reference is WGSL's meaning, and not only ours. WGSL promises little for `asin` and the like.
#[test]
fn the_gpu_agrees_with_the_reference_too() {
    // Mesa's software driver nests the arms that return, and gives up silently at a depth of 80.
    for cases in Case::all().chunks(60) {
        check(cases, |shader, inputs| crate::support::gpu().map(shader, inputs).unwrap(), 1e-3);
    }
}
