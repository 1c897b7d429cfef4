//! The rule of every operation against central differences of its reference.

use std::panic::Location;

use tsl_runtime::__private::graph::{Builder, Op, Scalar, Type};
use tsl_runtime::glam::{Vec2, vec2};
use tsl_runtime::{Cpu, Shader, Value};

use crate::cpu::ops::{assemble, scalars};
use crate::cpu::reference::Case;

/// The words of the operands, how each moves with a point in the plane, and a weight for each
/// scalar of the result.
type Setting = ([u32; 20], [Vec2; 20], [f32; 9]);
type Weighted = Shader<fn(Vec2, [u32; 20], [Vec2; 20], [f32; 9]) -> f32>;

fn is_float(ty: Type) -> bool {
    ty.scalar() == Some(Scalar::F32)
}

/// The weighted sum of the result, with only the operands in `moving` depending on the point.
fn weighted(case: &Case, moving: &[bool]) -> Weighted {
    let mut builder = Builder::new("weighted", Location::caller());
    let point = builder.param("point", Vec2::TYPE);
    let [words, slopes, weights] = [0, 1, 2].map(|index| builder.param("setting", Setting::TYPE.part(index)));
    let mut positions = 0..;
    let operands = case.operands.iter().zip(moving).map(|(&ty, &moves)| {
        assemble(&mut builder, ty, &mut |builder, scalar| {
            let position = positions.next().unwrap();
            let [word, slope] = [words, slopes].map(|array| builder.part(array, position));
            let start = if scalar == Scalar::Bool {
                builder.cast(word, scalar)
            } else {
                builder.bitcast(word, scalar)
            };
            let shift = builder.op(Op::Dot, &[slope, point]);
            if moves { builder.op(Op::Add, &[start, shift]) } else { start }
        })
    });
    let operands: Vec<_> = operands.collect();
    let (result, mut sum) = (builder.op(case.op, &operands), builder.float(0.0));
    for (position, scalar) in (0..).zip(scalars(&mut builder, result)) {
        let weight = builder.part(weights, position);
        sum = builder.op(Op::Fma, &[scalar, weight, sum]);
    }
    builder.return_(Some(sum));
    Shader::from_function(Ok(builder.finish(Type::F32)))
}

/// The same sum by the reference, unless the point is so near a kink or a pole that differences
/// do not settle.
fn differences(case: &Case, moving: &[bool], (words, slopes, weights): &Setting) -> Option<Vec2> {
    let step = 1.0 / 256.0;
    let moves: Vec<_> =
        case.operands.iter().zip(moving).flat_map(|(ty, &moves)| vec![moves; ty.words()]).collect();
    let at = |point: Vec2| {
        let moved = |k: usize| {
            if moves[k] { (f32::from_bits(words[k]) + slopes[k].dot(point)).to_bits() } else { words[k] }
        };
        let result = (case.expected)(&(0..moves.len()).map(moved).collect::<Vec<_>>());
        result
            .iter()
            .zip(weights)
            .map(|(&word, &weight)| f64::from(f32::from_bits(word) * weight))
            .sum::<f64>()
    };
    let slope = |direction: Vec2| {
        let [back, here, ahead] = [-step, 0.0, step].map(|distance| at(direction * distance));
        let [left, right] = [here - back, ahead - here].map(|rise| (rise / f64::from(step)) as f32);
        ((left - right).abs() < 0.01 * left.abs().max(1.0)).then_some((left + right) / 2.0)
    };
    Some(vec2(slope(Vec2::X)?, slope(Vec2::Y)?))
}

#[test]
fn every_rule_agrees_with_central_differences() {
    const POINTS: usize = 40;
    let mut random = fastrand::Rng::with_seed(2);
    // Rounding to half precision is a fine staircase, and has a test of its own.
    for case in Case::all().iter().filter(|case| is_float(case.result) && case.op != Op::QuantizeToF16) {
        let floats: Vec<_> = case.operands.iter().map(|&ty| is_float(ty)).collect();
        // Each subset of the operands, since a constant one takes another path through the rule.
        for subset in 1..1_u32 << floats.len() {
            let moving: Vec<_> = (0..floats.len()).map(|operand| subset >> operand & 1 == 1).collect();
            if moving.iter().zip(&floats).any(|(&moves, &is_float)| moves && !is_float) {
                continue;
            }
            let setting = |_| {
                let mut words = case.random_operands(&mut random);
                words.resize(20, 0);
                let mut signed = || random.f32() * 2.0 - 1.0;
                let slopes = std::array::from_fn(|_| vec2(signed(), signed()));
                (Vec2::ZERO, words.try_into().unwrap(), slopes, std::array::from_fn(|_| signed()))
            };
            let inputs: Vec<_> = (0..POINTS).map(setting).collect();
            let gradient = weighted(case, &moving).gradient();
            let found = Cpu::new().checked().map(&gradient, &inputs).unwrap();
            let name = format!("{:?} of {:?} moving {moving:?}", case.op, case.operands);
            let mut compared = 0;
            for (&(_, words, slopes, weights), found) in inputs.iter().zip(found) {
                let Some(expected) = differences(case, &moving, &(words, slopes, weights)) else { continue };
                let tolerance = 0.01 * expected.length().max(1.0);
                assert!(
                    found.distance(expected) < tolerance,
                    "{name} at {words:x?}: {found}, not {expected}"
                );
                compared += 1;
            }
            assert!(compared >= POINTS / 4, "{name}: only {compared} points were smooth");
        }
    }
}
