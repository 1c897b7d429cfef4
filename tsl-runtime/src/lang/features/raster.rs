//! Optional parts of the vertex and fragment stages.

use crate::graph::{Input, Op, Scalar};
use crate::lang::recorder::{mistake, record};
use crate::lang::{Host, In, Node, StageInput};

/// In the fragment stage, the index of the triangle, line or point in its instance. On the CPU it is 0.
///
/// It needs a device with `PRIMITIVE_INDEX`.
///
/// ```
/// use tsl_runtime::{features::primitive_index, prelude::*};
///
/// let patchwork = shader!(|_uv: Vec2| vec4(vec3(hash(primitive_index)), 1.0));
/// assert!(RenderProgram::fullscreen(&patchwork).wgsl()?.contains("@builtin(primitive_index)"));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
pub const fn primitive_index() -> StageInput<u32> {
    StageInput::new(Some(Input::PrimitiveIndex))
}

/// In the vertex stage, gives the distance to one of eight planes. Whatever lies where the interpolated
/// distance is negative is cut off. `plane` is known while the shader is recorded.
///
/// It needs a device with `CLIP_DISTANCES`.
///
/// ```
/// use tsl_runtime::{features::set_clip_distance, prelude::*};
///
/// let above_water = shader!(|position: Vec3| {
///     set_clip_distance(0, position.y);
///     vec4(position, 1.0)
/// });
/// assert!(RenderProgram::depth_only(&above_water).wgsl()?.contains("@builtin(clip_distances)"));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[doc(alias = "clip_distances")]
#[track_caller]
pub fn set_clip_distance(plane: Host<u32>, distance: In<f32>) -> Node<()> {
    let (plane, distance) = (plane.value(), distance.node().handle);
    record(|recorder| {
        if plane >= 8 {
            return Err(mistake(format!("the planes to clip by are numbered 0 to 7, and this is {plane}")));
        }
        let operands = [recorder.value(distance)?, recorder.scalar(Scalar::U32, plane)];
        Ok(recorder.op(Op::SetClipDistance, &operands))
    })
}
