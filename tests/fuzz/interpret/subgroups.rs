//! What the invocations of a subgroup give each other. They wait for each other as at a barrier.

use tsl_runtime::__private::graph::Op::{self, *};
use tsl_runtime::__private::graph::Type;

use super::{Construct, Flow, Machine};
use crate::arithmetic::{Data, Word, apply};
use crate::ast::LANES;

pub fn construct(op: Op) -> Option<Construct> {
    Some(match op {
        SubgroupAll | SubgroupAny | SubgroupBallot => Construct::Vote,
        SubgroupAdd | SubgroupMul | SubgroupMin | SubgroupMax => Construct::Reduction,
        SubgroupAnd | SubgroupOr | SubgroupXor => Construct::Reduction,
        SubgroupInclusiveAdd | SubgroupInclusiveMul | SubgroupExclusiveAdd | SubgroupExclusiveMul => {
            Construct::Scan
        }
        SubgroupBroadcast | SubgroupBroadcastFirst | SubgroupShuffle => Construct::Shuffle,
        SubgroupShuffleXor | SubgroupShuffleUp | SubgroupShuffleDown => Construct::Shuffle,
        QuadBroadcast | QuadSwapX | QuadSwapY | QuadSwapDiagonal => Construct::Quad,
        _ => return None,
    })
}

impl Machine<'_> {
    pub(super) fn across_subgroup(&mut self, op: Op, operands: &[Data], ty: Type) -> Flow<Vec<Word>> {
        let (phase, own) = (self.phase, self.lane % self.subgroup_size);
        self.shared.offered.insert((phase, self.lane), operands[0].clone());
        self.barrier(op)?;
        let lanes = (self.lane - own..LANES as usize).take(self.subgroup_size);
        let all = Vec::from_iter(lanes.map(|lane| self.shared.offered[&(phase, lane)].clone()));
        let operand = operands.get(1).and_then(|operand| operand.at(0)).map(|word| word as usize);
        Ok(gives(op, &all, own, operand, ty).unwrap_or(vec![None; ty.words()]))
    }
}

/// What the invocation at `own` gets of `all`. It is open if that would come from one that is not there.
fn gives(op: Op, all: &[Data], own: usize, operand: Option<usize>, ty: Type) -> Option<Vec<Word>> {
    let fold = |op, values: &[Data]| {
        let neutral = Data { ty: Type::U32, words: vec![Some((op == Mul).into()); ty.words()] }.cast(ty);
        Some(values.iter().cloned().reduce(|a, b| apply(op, &[a, b], ty)).unwrap_or(neutral).words)
    };
    let from = |position: usize| Some(all.get(position)?.words.clone());
    let in_quad = |position| all.get(own | 3).and_then(|_| from(position));
    match op {
        SubgroupAll | SubgroupAnd => fold(And, all),
        SubgroupAny | SubgroupOr => fold(Or, all),
        SubgroupBallot => {
            let bits = all.iter().try_rfold(0, |bits, vote| Some(bits << 1 | vote.at(0)?));
            Some(vec![bits, Some(0), Some(0), Some(0)])
        }
        SubgroupXor => fold(Xor, all),
        SubgroupMin => fold(Min, all),
        SubgroupMax => fold(Max, all),
        SubgroupAdd => fold(Add, all),
        SubgroupMul => fold(Mul, all),
        SubgroupInclusiveAdd => fold(Add, &all[..=own]),
        SubgroupInclusiveMul => fold(Mul, &all[..=own]),
        SubgroupExclusiveAdd => fold(Add, &all[..own]),
        SubgroupExclusiveMul => fold(Mul, &all[..own]),
        SubgroupBroadcastFirst => from(0),
        SubgroupBroadcast | SubgroupShuffle => from(operand?),
        SubgroupShuffleXor => from(own ^ operand?),
        SubgroupShuffleUp => from(own.checked_sub(operand?)?),
        SubgroupShuffleDown => from(own + operand?),
        QuadBroadcast => in_quad(own & !3 | operand?),
        QuadSwapX => in_quad(own ^ 1),
        QuadSwapY => in_quad(own ^ 2),
        QuadSwapDiagonal => in_quad(own ^ 3),
        _ => unreachable!("it is an operation of a subgroup"),
    }
}
