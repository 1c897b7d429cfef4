//! The light that comes through a surface, as in glTF's `KHR_materials_transmission` and `KHR_materials_volume`.

use std::sync::LazyLock;

use super::values::Interior;
use crate::material::behind::{BEHIND, blurred_behind};
use crate::prelude::*;

/// The lengths of the mesh's axes in the world, which the vertex stage writes for a material that transmits.
pub(super) static SCALE: LazyLock<Varying<Vec3>> = LazyLock::new(Varying::new);

/// What lies behind the point where the refracted ray leaves, less what it loses on its way (Beer and Lambert).
#[shader_item]
pub(super) fn refracted(at: Surface, ior: f32, roughness: f32, interior: Interior) -> Vec3 {
    // In glTF, an index of 0 stands for an endless one.
    let ior = select(ior, 1e4, ior <= 0.0);
    let way = refract(-at.view.to_vec3(), at.normal.to_vec3(), 1.0 / ior);
    let ray = way * max(interior.thickness, 0.0) * host!(&*SCALE);
    let camera = at.camera();
    let clip = camera.projection * (camera.to_view.to_mat4() * vec4(at.position.to_vec3() + ray, 1.0));
    let uv = clip.xy / max(clip.w, 1e-6) * vec2(0.5, -0.5) + 0.5;

    // Roughness bends nothing where the index is 1.
    let level = log2(host!(&BEHIND.color_behind).size().x as f32) * roughness * saturate(2.0 * ior - 2.0);
    let depth = length(ray) / max(interior.attenuation_distance, 1e-9);
    blurred_behind(saturate(uv), level)
        * pow(clamp(interior.attenuation_color, vec3(1e-30), Vec3::ONE), vec3(depth))
}
