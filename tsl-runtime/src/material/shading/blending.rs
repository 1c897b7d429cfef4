//! What each way of blending asks of the fragment stage.

use crate::material::Blending;
use crate::material::recipe::Recipe;
use crate::prelude::*;

/// What goes to the colour target, for [`Blending`]'s factors.
#[shader_item]
#[inline(always)]
pub(super) fn written(color: Vec3, alpha: f32, #[host] recipe: &Recipe) -> Vec4 {
    if host!(!recipe.features.blend) {
        return vec4(color, 1.0);
    }
    let alpha = saturate(alpha);
    match host!(recipe.features.blending) {
        Blending::Alpha | Blending::Premultiplied => vec4(color, alpha),
        Blending::Multiply => vec4(color * alpha, alpha),
        // With the material's own alpha, black would darken whatever the picture is later laid over.
        Blending::Additive => vec4(color * alpha, saturate((color * alpha).max_element())),
    }
}

/// What a surface turns into deep in fog of this `color`. What is behind it has the fog's light already.
#[shader_item]
#[inline(always)]
pub(super) fn fog_color(color: Vec3, alpha: f32, #[host] recipe: &Recipe) -> Vec3 {
    match host!(recipe.features.blending) {
        Blending::Alpha => color,
        Blending::Additive => Vec3::ZERO,
        Blending::Multiply => Vec3::ONE,
        Blending::Premultiplied => color * saturate(alpha),
    }
}
