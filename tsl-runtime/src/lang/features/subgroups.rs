//! Subgroups: the invocations that a GPU runs side by side.

use glam::UVec4;

use crate::graph::{Feature, Input, LARGEST_SUBGROUP, Op, Scalar};
use crate::lang::builtins::example::example;
use crate::lang::operators::unsigned;
use crate::lang::recorder::{apply, mistake, record};
use crate::lang::*;

macro_rules! inputs {
    ($($(#[$doc:meta])* $([$($example:tt)*])? $name:ident = $input:ident;)*) => {$(
        $(#[$doc])*
        $(#[doc = example!($($example)*)])?
        pub const fn $name() -> StageInput<u32> {
            StageInput::new(Some(Input::$input))
        }
    )*};
}

inputs! {
    /// How many invocations a subgroup has room for: a power of two from 4 to 128.
    [subgroups: subgroup_size => [4; 8]]
    subgroup_size = SubgroupSize;
    /// The position of the invocation in its subgroup.
    [subgroups: subgroup_invocation_id => [0, 1, 2, 3, 0, 1, 2, 3]]
    subgroup_invocation_id = SubgroupInvocationId;
    /// In the compute stage, the position of the subgroup in its workgroup.
    [subgroups: subgroup_id => [0, 0, 0, 0, 1, 1, 1, 1]]
    subgroup_id = SubgroupId;
    /// In the compute stage, how many subgroups the workgroup has.
    [subgroups: num_subgroups => [2; 8]]
    num_subgroups = NumSubgroups;
}

/// Declares functions of a value, each with any more parameters and the second operand that they make.
macro_rules! exchanges {
    ($(
        $(#[$doc:meta])* $([$($example:tt)*])?
        $name:ident[$($generic:tt)*]($($param:ident: $ty:ty)?) = $op:ident $(, $operand:expr)?;
    )*) => {$(
        $(#[$doc])*
        $(#[doc = example!($($example)*)])?
        #[track_caller]
        pub fn $name<$($generic)*>(x: In<T> $(, $param: $ty)?) -> Node<T> {
            exchange(Op::$op, &[x.node().handle $(, $operand)?])
        }
    )*};
}

exchanges! {
    /// The sum of `x` over the subgroup.
    ///
    /// Like all these functions it needs a device with `SUBGROUP`, and the whole subgroup must reach it together.
    ///
    /// ```
    /// use tsl_runtime::{features::*, prelude::*};
    ///
    /// let total = Buffer::new(&[Atomic(0_u32)]);
    /// let add_up = shader!(|| {
    ///     let sum = subgroup_add(local_invocation_index);
    ///     if subgroup_elect() {
    ///         total[0].fetch_add(sum);
    ///     }
    /// });
    /// Cpu::new().dispatch(&ComputeProgram::new(&add_up, [100, 1, 1]), [1, 1, 1])?;
    /// assert_eq!(total.get()?, [Atomic(4950)]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    subgroup_add[T: Numeric]() = SubgroupAdd;
    /// The product of `x` over the subgroup.
    [exchange: subgroup_mul(x[i]) => [3 * 7 * 2 * 6; 4]]
    subgroup_mul[T: Numeric]() = SubgroupMul;
    /// The least `x` in the subgroup.
    [exchange: subgroup_min(x[i]) => [2; 4]]
    subgroup_min[T: Numeric]() = SubgroupMin;
    /// The greatest `x` in the subgroup.
    [exchange: subgroup_max(x[i]) => [7; 4]]
    subgroup_max[T: Numeric]() = SubgroupMax;
    /// The bits that every `x` in the subgroup has.
    [exchange: subgroup_and(x[i]) => [3 & 7 & 2 & 6; 4]]
    subgroup_and[T: Integer]() = SubgroupAnd;
    /// The bits that some `x` in the subgroup has.
    [exchange: subgroup_or(x[i]) => [3 | 7 | 2 | 6; 4]]
    subgroup_or[T: Integer]() = SubgroupOr;
    /// The bits that an odd number of the subgroup's `x` have.
    [exchange: subgroup_xor(x[i]) => [3 ^ 7 ^ 2 ^ 6; 4]]
    subgroup_xor[T: Integer]() = SubgroupXor;
    /// The sum of `x` over the invocations up to this one.
    [exchange: subgroup_inclusive_add(x[i]) => [3, 10, 12, 18]]
    subgroup_inclusive_add[T: Numeric]() = SubgroupInclusiveAdd;
    /// The product of `x` over the invocations up to this one.
    [exchange: subgroup_inclusive_mul(x[i]) => [3, 21, 42, 252]]
    subgroup_inclusive_mul[T: Numeric]() = SubgroupInclusiveMul;
    /// The sum of `x` over the invocations before this one.
    [exchange: subgroup_exclusive_add(x[i]) => [0, 3, 10, 12]]
    subgroup_exclusive_add[T: Numeric]() = SubgroupExclusiveAdd;
    /// The product of `x` over the invocations before this one.
    [exchange: subgroup_exclusive_mul(x[i]) => [1, 3, 21, 42]]
    subgroup_exclusive_mul[T: Numeric]() = SubgroupExclusiveMul;
    /// The `x` of the first invocation.
    [exchange: subgroup_broadcast_first(x[i]) => [3; 4]]
    subgroup_broadcast_first[T: Numeric]() = SubgroupBroadcastFirst;
    /// The `x` of the invocation `id`, which is known while the shader is recorded.
    [exchange: subgroup_broadcast(x[i], 1) => [7; 4]]
    subgroup_broadcast[T: Numeric](id: Host<u32>) = SubgroupBroadcast, known(id, LARGEST_SUBGROUP);
    /// The `x` of the invocation `id`. If there is none it is any value, as for all shuffles.
    [exchange: subgroup_shuffle(x[i], 3 - i) => [6, 2, 7, 3]]
    subgroup_shuffle[T: Numeric, N: Counter](id: In<N>) = SubgroupShuffle, unsigned(id.node().handle);
    /// The `x` of the invocation `subgroup_invocation_id ^ mask`. All must give the same `mask`.
    [exchange: subgroup_shuffle_xor(x[i], 1) => [7, 3, 6, 2]]
    subgroup_shuffle_xor[T: Numeric, N: Counter](mask: In<N>) = SubgroupShuffleXor, unsigned(mask.node().handle);
    /// The `x` of the invocation `subgroup_invocation_id - delta`. All must give the same `delta`.
    [exchange: select(0, subgroup_shuffle_up(x[i], 1), i > 0) => [0, 3, 7, 2]]
    subgroup_shuffle_up[T: Numeric, N: Counter](delta: In<N>) = SubgroupShuffleUp, unsigned(delta.node().handle);
    /// The `x` of the invocation `subgroup_invocation_id + delta`. All must give the same `delta`.
    [exchange: select(0, subgroup_shuffle_down(x[i], 1), i < 3) => [7, 2, 6, 0]]
    subgroup_shuffle_down[T: Numeric, N: Counter](delta: In<N>) = SubgroupShuffleDown, unsigned(delta.node().handle);
    /// The `x` at position `id` of the quad, which is 2 by 2 pixels or four invocations in a row. `id` is
    /// known while the shader is recorded.
    [exchange: quad_broadcast(x[i], 2) => [2; 4]]
    quad_broadcast[T: Numeric](id: Host<u32>) = QuadBroadcast, known(id, 4);
    /// The `x` beside this one in the quad.
    [exchange: quad_swap_x(x[i]) => [7, 3, 6, 2]]
    quad_swap_x[T: Numeric]() = QuadSwapX;
    /// The `x` above or below this one in the quad.
    [exchange: quad_swap_y(x[i]) => [2, 6, 3, 7]]
    quad_swap_y[T: Numeric]() = QuadSwapY;
    /// The `x` in the opposite corner of the quad.
    [exchange: quad_swap_diagonal(x[i]) => [6, 2, 7, 3]]
    quad_swap_diagonal[T: Numeric]() = QuadSwapDiagonal;
}

/// Whether `condition` holds in the whole subgroup.
#[doc = example!(exchange: subgroup_all(x[i] > 2) as u32 => [0; 4])]
#[track_caller]
pub fn subgroup_all(condition: In<bool>) -> Node<bool> {
    exchange(Op::SubgroupAll, &[condition.node().handle])
}

/// Whether `condition` holds anywhere in the subgroup.
#[doc = example!(exchange: subgroup_any(x[i] > 6) as u32 => [1; 4])]
#[track_caller]
pub fn subgroup_any(condition: In<bool>) -> Node<bool> {
    exchange(Op::SubgroupAny, &[condition.node().handle])
}

/// A bit for each invocation in which `condition` holds, from the lowest of `x` on.
#[doc = example!(exchange: subgroup_ballot(x[i] > 5).x => [0b1010; 4])]
#[track_caller]
pub fn subgroup_ballot(condition: In<bool>) -> Node<UVec4> {
    exchange(Op::SubgroupBallot, &[condition.node().handle])
}

/// Whether this is the first invocation of its subgroup.
// naga 31 has no `subgroupElect`.
#[doc = example!(subgroups: subgroup_elect() as u32 => [1, 0, 0, 0, 1, 0, 0, 0])]
#[track_caller]
pub fn subgroup_elect() -> Node<bool> {
    apply(Op::Eq, &[subgroup_exclusive_add::<u32>(&constant(1_u32)).handle, Handle::Literal(0)])
}

#[track_caller]
fn exchange<T>(op: Op, operands: &[Handle]) -> Node<T> {
    record(|recorder| {
        let mut operands = recorder.values(operands)?;
        match recorder.ty(operands[0]).feature() {
            None => Ok(recorder.apply(op, operands)),
            // On Vulkan, wgpu 31 does not enable `shaderSubgroupExtendedTypes`.
            Some(Feature::F16) => {
                operands[0] = recorder.cast(operands[0], Scalar::F32);
                let wide = recorder.apply(op, operands);
                Ok(recorder.cast(wide, Scalar::F16))
            }
            Some(_) => {
                Err(mistake("subgroups exchange no 64-bit integers: pass `x as u32` and `(x >> 32) as u32`"))
            }
        }
    })
}

/// The position of an invocation among `count`.
#[track_caller]
fn known(id: Host<u32>, count: u32) -> Handle {
    let id = id.value();
    let constant = record::<u32>(|recorder| match id < count {
        true => Ok(recorder.scalar(Scalar::U32, id)),
        false => Err(mistake(format!("the invocation to read from must be below {count}, and this is {id}"))),
    });
    constant.handle
}
