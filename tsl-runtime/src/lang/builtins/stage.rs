//! What only one stage has.

use glam::{UVec3, Vec2, Vec4};

use super::example::example;
use crate::graph::{Expr, Input, Op, ResourceKind, Root};
use crate::lang::recorder::{apply, mistake, record};
use crate::lang::*;

macro_rules! inputs {
    ($($(#[$meta:meta])* $([$($example:tt)*])? $name:ident: $ty:ty = $input:expr;)*) => {$(
        $(#[$meta])*
        $(#[doc = example!($($example)*)])?
        pub const fn $name() -> StageInput<$ty> {
            StageInput::new($input)
        }
    )*};
}

inputs! {
    /// In the vertex stage, the index of the vertex.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let corners = [vec2(0.0, 0.5), vec2(-0.5, -0.5), vec2(0.5, -0.5)];
    /// let triangle = shader!(|| vec4(corners[vertex_index], 0.0, 1.0));
    /// assert!(RenderProgram::depth_only(&triangle).wgsl()?.contains("@builtin(vertex_index)"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[doc(alias = "vertexIndex")]
    vertex_index: u32 = Some(Input::VertexIndex);
    /// In the vertex stage, the index of the instance.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let in_a_row = shader!(|position: Vec3| vec4(position + Vec3::X * instance_index as f32, 1.0));
    /// assert!(RenderProgram::depth_only(&in_a_row).wgsl()?.contains("@builtin(instance_index)"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[doc(alias = "instanceIndex")]
    instance_index: u32 = Some(Input::InstanceIndex);
    /// In the fragment stage, the centre of the pixel from the top left, its depth, and `1 / w`.
    #[doc(alias = "screenCoordinate")]
    [pixel: frag_coord.y => 2.5]
    frag_coord: Vec4 = Some(Input::FragCoord);
    /// In the fragment stage, whether the triangle faces the viewer.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let red_behind = shader!(|_uv: Vec2| if front_facing { Vec4::ONE } else { vec4(1.0, 0.0, 0.0, 1.0) });
    /// assert!(RenderProgram::fullscreen(&red_behind).wgsl()?.contains("@builtin(front_facing)"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[doc(alias = "frontFacing")]
    front_facing: bool = Some(Input::FrontFacing);
    /// In the fragment stage, the index of the sample. The shader then runs for each.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let per_sample = shader!(|_uv: Vec2| vec4(sample_index as f32 / 4.0));
    /// assert!(RenderProgram::fullscreen(&per_sample).wgsl()?.contains("@builtin(sample_index)"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    sample_index: u32 = Some(Input::SampleIndex);
    /// In the fragment stage, a bit for each sample that the triangle covers.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let coverage = shader!(|_uv: Vec2| vec4(sample_mask.count_ones() as f32 / 4.0));
    /// assert!(RenderProgram::fullscreen(&coverage).wgsl()?.contains("@builtin(sample_mask)"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    sample_mask: u32 = Some(Input::SampleMask);
    /// In the vertex and fragment stages, the size of the target in pixels.
    #[doc(alias = "screenSize")]
    [pixel: screen_size.x => 4.0]
    screen_size: Vec2 = Some(Input::ScreenSize);
    /// In the fragment stage, the position in the target, from (0, 0) at the top left to (1, 1).
    #[doc(alias = "screenUV")]
    [pixel: screen_uv.y => 2.5 / 4.0]
    screen_uv: Vec2 = None;
    /// In the compute stage, the position of the invocation in the whole dispatch.
    #[doc(alias = "globalId")]
    [invocations: global_invocation_id.x => [0, 1, 2, 3, 4, 5]]
    global_invocation_id: UVec3 = Some(Input::GlobalInvocationId);
    /// In the compute stage, the position of the invocation in its workgroup.
    #[doc(alias = "localId")]
    [invocations: local_invocation_id.x => [0, 1, 2, 0, 1, 2]]
    local_invocation_id: UVec3 = Some(Input::LocalInvocationId);
    /// In the compute stage, `local_invocation_id` as one number, x fastest.
    #[doc(alias = "invocationLocalIndex")]
    [invocations: local_invocation_index => [0, 1, 2, 0, 1, 2]]
    local_invocation_index: u32 = Some(Input::LocalInvocationIndex);
    /// In the compute stage, the position of the workgroup in the dispatch.
    #[doc(alias = "workgroupId")]
    [invocations: workgroup_id.x => [0, 0, 0, 1, 1, 1]]
    workgroup_id: UVec3 = Some(Input::WorkgroupId);
    /// In the compute stage, the size of the dispatch in workgroups.
    #[doc(alias = "numWorkgroups")]
    [invocations: num_workgroups.x => [2; 6]]
    num_workgroups: UVec3 = Some(Input::NumWorkgroups);
}

unary! { Float:
    /// In the fragment stage, the change from one pixel to the next on its right.
    #[doc(alias = "dFdx")]
    [pixel: dpdx(uv.x) => 0.25]
    dpdx = Dpdx;
    /// `dpdx`, once for each 2 by 2 pixels.
    #[doc(alias = "dpdxCoarse")]
    [pixel: dpdx_coarse(uv.x) => 0.25]
    dpdx_coarse = DpdxCoarse;
    /// `dpdx`, for each row of pixels.
    #[doc(alias = "dpdxFine")]
    [pixel: dpdx_fine(frag_coord.x * frag_coord.y) => 2.5]
    dpdx_fine = DpdxFine;
    /// In the fragment stage, the change from one pixel to the next below it.
    #[doc(alias = "dFdy")]
    [pixel: dpdy(uv.y) => 0.25]
    dpdy = Dpdy;
    /// `dpdy`, once for each 2 by 2 pixels.
    #[doc(alias = "dpdyCoarse")]
    [pixel: dpdy_coarse(uv.y) => 0.25]
    dpdy_coarse = DpdyCoarse;
    /// `dpdy`, for each column of pixels.
    #[doc(alias = "dpdyFine")]
    [pixel: dpdy_fine(frag_coord.x * frag_coord.y) => 1.5]
    dpdy_fine = DpdyFine;
    /// In the fragment stage, `abs(dpdx(x)) + abs(dpdy(x))`.
    [pixel: fwidth(uv.x - uv.y) => 0.5]
    fwidth = Fwidth;
    /// `fwidth` from the coarse changes.
    #[doc(alias = "fwidthCoarse")]
    [pixel: fwidth_coarse(uv.x - uv.y) => 0.5]
    fwidth_coarse = FwidthCoarse;
    /// `fwidth` from the fine changes.
    #[doc(alias = "fwidthFine")]
    [pixel: fwidth_fine(frag_coord.x * frag_coord.y) => 2.5 + 1.5]
    fwidth_fine = FwidthFine;
}

builtins! {
    /// In the fragment stage, throws the fragment away. As in WGSL, the code after it still runs,
    /// and writes nothing.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let left_half = shader!(|uv: Vec2| {
    ///     if uv.x > 0.5 { discard(); }
    ///     Vec4::ONE
    /// });
    /// assert_eq!(Vec::from_iter(Cpu::new().render(&left_half, 2, 1)?.pixels()), [Vec4::ONE, Vec4::ZERO]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[doc(alias = "Discard")]
    fn discard[]() -> () = Discard;

    /// In the fragment stage, replaces the fragment's depth.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let slanted = shader!(|uv: Vec2| {
    ///     set_frag_depth(uv.y);
    ///     Vec4::ONE
    /// });
    /// assert!(RenderProgram::fullscreen(&slanted).wgsl()?.contains("@builtin(frag_depth)"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[doc(alias = "frag_depth")]
    fn set_frag_depth[](depth: f32) -> () = SetFragDepth;

    /// In the fragment stage, keeps only the samples whose bits are set.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let two_samples = shader!(|_uv: Vec2| {
    ///     set_sample_mask(0b0101);
    ///     Vec4::ONE
    /// });
    /// assert!(RenderProgram::fullscreen(&two_samples).wgsl()?.contains("@builtin(sample_mask)"));
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    fn set_sample_mask[](mask: u32) -> () = SetSampleMask;

    /// In the compute stage, waits for the whole workgroup and its writes to workgroup memory.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let (shared, numbers) = (Workgroup::<[u32; 3]>::new(), Buffer::new(&[1_u32, 2, 3]));
    /// let reverse = shader!(|| {
    ///     shared[local_invocation_index] = numbers[local_invocation_index];
    ///     workgroup_barrier();
    ///     numbers[local_invocation_index] = shared[2 - local_invocation_index];
    /// });
    /// Cpu::new().dispatch(&ComputeProgram::new(&reverse, [3, 1, 1]), [1, 1, 1])?;
    /// assert_eq!(numbers.get()?, [3, 2, 1]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[doc(alias = "workgroupBarrier")]
    fn workgroup_barrier[]() -> () = WorkgroupBarrier;

    /// In the compute stage, waits for the whole workgroup and its writes to buffers.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let numbers = Buffer::new(&[1_u32, 2, 3]);
    /// let reverse = shader!(|| {
    ///     let opposite = numbers[2 - local_invocation_index];
    ///     storage_barrier();
    ///     numbers[local_invocation_index] = opposite;
    /// });
    /// Cpu::new().dispatch(&ComputeProgram::new(&reverse, [3, 1, 1]), [1, 1, 1])?;
    /// assert_eq!(numbers.get()?, [3, 2, 1]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[doc(alias = "storageBarrier")]
    fn storage_barrier[]() -> () = StorageBarrier;

    /// In the compute stage, waits for the whole workgroup and its writes to storage textures.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// # use tsl_runtime::texture::D2;
    /// let texels = Texture::<D2, UVec4>::from_integers([2, 1], &[1, 2])?.storage()?;
    /// let mirror = shader!(|| {
    ///     let opposite = texels.load(uvec2(1 - local_invocation_index, 0));
    ///     texture_barrier();
    ///     texels.store(local_invocation_id.xy, opposite);
    /// });
    /// Cpu::new().dispatch(&ComputeProgram::new(&mirror, [2, 1, 1]), [1, 1, 1])?;
    /// assert_eq!(shader!(|| texels.load(uvec2(0, 0)).r).eval(())?, 2);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
    #[doc(alias = "textureBarrier")]
    fn texture_barrier[]() -> () = TextureBarrier;

    /// In the compute stage, reads workgroup memory between two barriers. All invocations get the
    /// same value, so further barriers may depend on it.
    ///
    /// ```
    /// # use tsl_runtime::prelude::*;
    /// let (chosen, seen) = (Workgroup::<u32>::new(), Buffer::<u32>::zeroed(3));
    /// let share = shader!(|| {
    ///     if local_invocation_index == 0 { chosen = 7; }
    ///     seen[local_invocation_index] = workgroup_uniform_load(chosen);
    /// });
    /// Cpu::new().dispatch(&ComputeProgram::new(&share, [3, 1, 1]), [1, 1, 1])?;
    /// assert_eq!(seen.get()?, [7, 7, 7]);
    /// # Ok::<(), tsl_runtime::Error>(())
    /// ```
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
