//! What faces the camera: sprites and points.

use super::layout::OBJECT;
use crate::prelude::*;

/// `to_world` with its position and its scale, and the camera's rotation in place of its own.
#[shader_item]
#[inline(always)]
pub(super) fn sprite_to_world(to_world: Mat4) -> Mat4 {
    let sprite = host!(&OBJECT.sprite);
    let growth = dot(sprite.growth, to_world[3]);
    let (cosine, sine) = (sprite.rotation.x, sprite.rotation.y);
    let right = sprite.facing * vec3(cosine, sine, 0.0) * (growth * length(to_world[0].xyz));
    let up = sprite.facing * vec3(-sine, cosine, 0.0) * (growth * length(to_world[1].xyz));
    let back = sprite.facing[2] * (growth * length(to_world[2].xyz));
    let origin = to_world[3].xyz - right * sprite.anchor.x - up * sprite.anchor.y;
    mat4(vec4(right, 0.0), vec4(up, 0.0), vec4(back, 0.0), vec4(origin, 1.0))
}

/// This vertex's corner of the square around `centre`. WebGPU's own points are always one pixel.
#[shader_item]
#[inline(always)]
pub(super) fn point_corner(centre: Vec4) -> Vec4 {
    let size = host!(&OBJECT.point_size);
    let corner = vec2((vertex_index & 1) as f32 - 0.5, 0.5 - (vertex_index >> 1 & 1) as f32);
    centre + vec4(corner * (2.0 * centre.w * size.xy / screen_size + size.zw), 0.0, 0.0)
}
