//! The derivative of a texture sample, by differences at the size of a texel.

use super::term::Term;
use crate::graph::*;

/// The operands that a call's result changes smoothly with: its coordinate, and its level or bias.
pub fn smooth_operands(call: &TextureCall) -> [Option<ValueId>; 2] {
    match call.op {
        TextureOp::SampleLevel(level) | TextureOp::SampleBias(level) => [call.coordinate, Some(level)],
        TextureOp::Sample | TextureOp::SampleGrad(..) => [call.coordinate, None],
        TextureOp::SampleCompare(_) | TextureOp::SampleCompareLevel(_) => [call.coordinate, None],
        TextureOp::Gather(_)
        | TextureOp::GatherCompare(_)
        | TextureOp::Load(_)
        | TextureOp::Store(_)
        | TextureOp::Atomic(..) => [None; 2],
        TextureOp::Size(_) | TextureOp::Levels | TextureOp::Layers | TextureOp::Samples => [None; 2],
    }
}

/// The change of `call` when its [`smooth_operands`] change by `d_coordinate` and `d_level`.
pub fn change<'b>(
    call: &TextureCall,
    dimension: Dimension,
    [coordinate, level]: [Term<'b>; 2],
    [d_coordinate, d_level]: [Term<'b>; 2],
) -> Term<'b> {
    let sample = |coordinate: Term<'b>, level: Term<'b>| {
        let mut call = TextureCall { coordinate: coordinate.value, ..call.clone() };
        if let (Some(level), [Some(operand), _]) = (level.value, call.op.operands_mut()) {
            *operand = level;
        }
        coordinate.build(|builder| builder.texture(call))
    };
    let (ty, texel) = (coordinate.ty(), texel_size(call, dimension, coordinate, level));
    let along_axes = (0..ty.width()).fold(coordinate.zero(), |sum, axis| {
        let unit = (0..ty.width()).map(|component| f32::from(component == axis).to_bits()).collect();
        let size = texel.part(axis.into());
        let step = coordinate.build(|builder| builder.constant(ty, unit)) * size;
        let slope = if call.exact_slopes {
            let past_centre = (-0.5 + coordinate.part(axis.into()) / size).apply(Op::Fract);
            let centre = coordinate - step * past_centre;
            (sample(centre + step, level) - sample(centre, level)) / size
        } else {
            (sample(coordinate + step, level) - sample(coordinate - step, level)) / (2.0 * size)
        };
        sum + d_coordinate.part(axis.into()) * slope
    });
    if d_level.value.is_none() {
        return along_axes;
    }
    along_axes + d_level * (sample(coordinate, 0.5 + level) - sample(coordinate, -0.5 + level))
}

/// How far apart texels are, in the units of `coordinate`: at the level that the call names, or else
/// at the first.
fn texel_size<'b>(
    call: &TextureCall,
    dimension: Dimension,
    coordinate: Term<'b>,
    level: Term<'b>,
) -> Term<'b> {
    let ask = |op| {
        let question = TextureCall::new(call.texture, op, None);
        coordinate.build(|builder| builder.texture(question)).to_float()
    };
    let mut size = ask(TextureOp::Size(None));
    if let TextureOp::SampleLevel(_) = call.op
        && level.simplified().value.is_some()
    {
        let level = level.to_float().op(Op::Clamp, [level.number(0.0), -1.0 + ask(TextureOp::Levels)]);
        size = (size / level.apply(Op::Exp2)).apply(Op::Floor).compare(Op::Max, 1.0);
    }
    if let Dimension::Cube | Dimension::CubeArray = dimension {
        // A face is twice as wide as it is far from the centre.
        let [x, y, z] = [0, 1, 2].map(|axis| coordinate.apply(Op::Abs).part(axis));
        return 2.0 * x.op(Op::Max, [y]).op(Op::Max, [z]) / size.part(0);
    }
    size.number(1.0) / size
}
