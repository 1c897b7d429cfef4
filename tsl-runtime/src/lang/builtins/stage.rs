//! What only one stage has.

use glam::{UVec3, Vec2, Vec4};

use crate::graph::{Expr, Input, Op, ResourceKind, Root};
use crate::lang::recorder::{apply, mistake, record};
use crate::lang::*;

macro_rules! inputs {
    ($($(#[$meta:meta])* $name:ident: $ty:ty = $input:expr;)*) => {$(
        $(#[$meta])*
        pub const fn $name() -> StageInput<$ty> {
            StageInput::new($input)
        }
    )*};
}

inputs! {
    /// In the vertex stage, the index of the vertex.
    #[doc(alias = "vertexIndex")]
    vertex_index: u32 = Some(Input::VertexIndex);
    /// In the vertex stage, the index of the instance.
    #[doc(alias = "instanceIndex")]
    instance_index: u32 = Some(Input::InstanceIndex);
    /// In the fragment stage, the centre of the pixel from the top left, its depth, and `1 / w`.
    #[doc(alias = "screenCoordinate")]
    frag_coord: Vec4 = Some(Input::FragCoord);
    /// In the fragment stage, whether the triangle faces the viewer.
    #[doc(alias = "frontFacing")]
    front_facing: bool = Some(Input::FrontFacing);
    /// In the fragment stage, the index of the sample. The shader then runs for each.
    sample_index: u32 = Some(Input::SampleIndex);
    /// In the fragment stage, a bit for each sample that the triangle covers.
    sample_mask: u32 = Some(Input::SampleMask);
    /// In the vertex and fragment stages, the size of the target in pixels.
    #[doc(alias = "screenSize")]
    screen_size: Vec2 = Some(Input::ScreenSize);
    /// In the fragment stage, the position in the target, from (0, 0) at the top left to (1, 1).
    #[doc(alias = "screenUV")]
    screen_uv: Vec2 = None;
    /// In the compute stage, the position of the invocation in the whole dispatch.
    #[doc(alias = "globalId")]
    global_invocation_id: UVec3 = Some(Input::GlobalInvocationId);
    /// In the compute stage, the position of the invocation in its workgroup.
    #[doc(alias = "localId")]
    local_invocation_id: UVec3 = Some(Input::LocalInvocationId);
    /// In the compute stage, `local_invocation_id` as one number, x fastest.
    #[doc(alias = "invocationLocalIndex")]
    local_invocation_index: u32 = Some(Input::LocalInvocationIndex);
    /// In the compute stage, the position of the workgroup in the dispatch.
    #[doc(alias = "workgroupId")]
    workgroup_id: UVec3 = Some(Input::WorkgroupId);
    /// In the compute stage, the size of the dispatch in workgroups.
    #[doc(alias = "numWorkgroups")]
    num_workgroups: UVec3 = Some(Input::NumWorkgroups);
}

unary! { Float:
    /// In the fragment stage, the change from one pixel to the next on its right.
    #[doc(alias = "dFdx")]
    dpdx = Dpdx;
    /// `dpdx`, once for each 2 by 2 pixels.
    #[doc(alias = "dpdxCoarse")]
    dpdx_coarse = DpdxCoarse;
    /// `dpdx`, for each row of pixels.
    #[doc(alias = "dpdxFine")]
    dpdx_fine = DpdxFine;
    /// In the fragment stage, the change from one pixel to the next below it.
    #[doc(alias = "dFdy")]
    dpdy = Dpdy;
    /// `dpdy`, once for each 2 by 2 pixels.
    #[doc(alias = "dpdyCoarse")]
    dpdy_coarse = DpdyCoarse;
    /// `dpdy`, for each column of pixels.
    #[doc(alias = "dpdyFine")]
    dpdy_fine = DpdyFine;
    /// In the fragment stage, `abs(dpdx(x)) + abs(dpdy(x))`.
    fwidth = Fwidth;
    /// `fwidth` from the coarse changes.
    #[doc(alias = "fwidthCoarse")]
    fwidth_coarse = FwidthCoarse;
    /// `fwidth` from the fine changes.
    #[doc(alias = "fwidthFine")]
    fwidth_fine = FwidthFine;
}

builtins! {
    /// In the fragment stage, throws the fragment away. As in WGSL, the code after it still runs,
    /// and writes nothing.
    #[doc(alias = "Discard")]
    fn discard[]() -> () = Discard;

    /// In the fragment stage, replaces the fragment's depth.
    #[doc(alias = "frag_depth")]
    fn set_frag_depth[](depth: f32) -> () = SetFragDepth;

    /// In the fragment stage, keeps only the samples whose bits are set.
    fn set_sample_mask[](mask: u32) -> () = SetSampleMask;

    /// In the compute stage, waits for the whole workgroup and its writes to workgroup memory.
    #[doc(alias = "workgroupBarrier")]
    fn workgroup_barrier[]() -> () = WorkgroupBarrier;

    /// In the compute stage, waits for the whole workgroup and its writes to buffers.
    #[doc(alias = "storageBarrier")]
    fn storage_barrier[]() -> () = StorageBarrier;

    /// In the compute stage, waits for the whole workgroup and its writes to storage textures.
    #[doc(alias = "textureBarrier")]
    fn texture_barrier[]() -> () = TextureBarrier;

    /// In the compute stage, reads workgroup memory between two barriers. All invocations get the
    /// same value, so further barriers may depend on it.
    #[doc(alias = "workgroupUniformLoad")]
    fn workgroup_uniform_load[T](place: T) -> T where [T: Value] = {
        record(|recorder| {
            let (target, function) = (recorder.target(place), recorder.function());
            let target = target.ok().filter(|target| {
                let in_workgroup = matches!(target.place.root, Root::Resource(id)
                    if matches!(function[id].resource.kind(), ResourceKind::Workgroup(_)));
                in_workgroup && target.components.is_empty()
            });
            let target = target.ok_or_else(|| mistake("this takes workgroup memory, or a field or element of it"))?;
            Ok(recorder.frame.builder.value(Expr::UniformLoad(target.place), T::TYPE))
        })
    };
}
