//! What the invocations of a subgroup do together.

use naga::{CollectiveOperation, Direction, Expression, GatherMode, Handle, Statement, SubgroupOperation};

use super::Translator;
use crate::graph::*;
use crate::import::fault::{Attempt, Fault};

impl Translator<'_> {
    pub(super) fn across_subgroup(&mut self, statement: &Statement) -> Attempt<ValueId> {
        match *statement {
            Statement::SubgroupBallot { predicate, .. } => {
                let votes = match predicate {
                    Some(predicate) => self.value(predicate)?,
                    None => self.code.scalar(Scalar::Bool, 1),
                };
                Ok(self.code.op(Op::SubgroupBallot, &[votes]))
            }
            Statement::SubgroupGather { mode, argument, .. } => {
                let ((op, other), mut operands) = (gather_op(mode), vec![self.value(argument)?]);
                if let Some(other) = other {
                    let other = self.value(other)?;
                    // Some take only a constant.
                    operands.push(match self.code.as_constant(other) {
                        Some(&[bits]) => self.code.scalar(Scalar::U32, bits),
                        _ => self.code.cast(other, Scalar::U32),
                    });
                }
                Ok(self.code.op(op, &operands))
            }
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, .. } => {
                let value = self.value(argument)?;
                Ok(self.code.op(collective(op, collective_op), &[value]))
            }
            _ => Err(Fault::lacking("this use of a subgroup")),
        }
    }
}

fn gather_op(mode: GatherMode) -> (Op, Option<Handle<Expression>>) {
    match mode {
        GatherMode::BroadcastFirst => (Op::SubgroupBroadcastFirst, None),
        GatherMode::Broadcast(other) => (Op::SubgroupBroadcast, Some(other)),
        GatherMode::Shuffle(other) => (Op::SubgroupShuffle, Some(other)),
        GatherMode::ShuffleDown(other) => (Op::SubgroupShuffleDown, Some(other)),
        GatherMode::ShuffleUp(other) => (Op::SubgroupShuffleUp, Some(other)),
        GatherMode::ShuffleXor(other) => (Op::SubgroupShuffleXor, Some(other)),
        GatherMode::QuadBroadcast(other) => (Op::QuadBroadcast, Some(other)),
        GatherMode::QuadSwap(Direction::X) => (Op::QuadSwapX, None),
        GatherMode::QuadSwap(Direction::Y) => (Op::QuadSwapY, None),
        GatherMode::QuadSwap(Direction::Diagonal) => (Op::QuadSwapDiagonal, None),
    }
}

/// naga scans only sums and products.
fn collective(op: SubgroupOperation, over: CollectiveOperation) -> Op {
    match (op, over) {
        (SubgroupOperation::Add, CollectiveOperation::InclusiveScan) => Op::SubgroupInclusiveAdd,
        (SubgroupOperation::Add, CollectiveOperation::ExclusiveScan) => Op::SubgroupExclusiveAdd,
        (SubgroupOperation::Mul, CollectiveOperation::InclusiveScan) => Op::SubgroupInclusiveMul,
        (SubgroupOperation::Mul, CollectiveOperation::ExclusiveScan) => Op::SubgroupExclusiveMul,
        (SubgroupOperation::Add, _) => Op::SubgroupAdd,
        (SubgroupOperation::Mul, _) => Op::SubgroupMul,
        (SubgroupOperation::All, _) => Op::SubgroupAll,
        (SubgroupOperation::Any, _) => Op::SubgroupAny,
        (SubgroupOperation::Min, _) => Op::SubgroupMin,
        (SubgroupOperation::Max, _) => Op::SubgroupMax,
        (SubgroupOperation::And, _) => Op::SubgroupAnd,
        (SubgroupOperation::Or, _) => Op::SubgroupOr,
        (SubgroupOperation::Xor, _) => Op::SubgroupXor,
    }
}
