//! Packing normals, and bending them by maps.

use super::TINY;
use crate::prelude::*;

/// A unit vector as a colour in 0..=1.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(pack_normal_to_rgb(Vec3::Z), vec3(0.5, 0.5, 1.0));
/// ```
#[shader_item]
#[doc(alias = "packNormalToRGB", alias = "directionToColor")]
pub fn pack_normal_to_rgb(normal: Vec3) -> Vec3 {
    normal * 0.5 + 0.5
}

/// Undoes [`pack_normal_to_rgb`]. It does not normalise.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(unpack_rgb_to_normal(vec3(0.5, 0.5, 1.0)), Vec3::Z);
/// ```
#[shader_item]
#[doc(alias = "unpackRGBToNormal", alias = "colorToDirection")]
pub fn unpack_rgb_to_normal(color: Vec3) -> Vec3 {
    color * 2.0 - 1.0
}

/// A direction as two numbers in -1..=1, ready for `pack2x16snorm`. A zero vector counts as +z.
///
/// From Meyer and others, "On Floating-Point Normal Vectors" (2010).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(pack_normal_to_octahedral(Vec3::Z), Vec2::ZERO);
/// assert_eq!(pack_normal_to_octahedral(vec3(1.0, -1.0, 0.0)), vec2(0.5, -0.5));
/// ```
#[shader_item]
#[doc(alias = "packNormalToOctahedral")]
pub fn pack_normal_to_octahedral(normal: Vec3) -> Vec2 {
    let flat = normal.xy / max(abs(normal).element_sum(), TINY);
    select(flat, fold_corners(flat), normal.z < 0.0)
}

/// The unit vector that [`pack_normal_to_octahedral`] takes to `packed`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let normal = vec3(0.6, 0.0, -0.8);
/// assert!(unpack_octahedral_to_normal(pack_normal_to_octahedral(normal)).abs_diff_eq(normal, 1e-6));
/// ```
#[shader_item]
#[doc(alias = "unpackOctahedralToNormal")]
pub fn unpack_octahedral_to_normal(packed: Vec2) -> Vec3 {
    let z = 1.0 - abs(packed).element_sum();
    normalize(vec3(select(packed, fold_corners(packed), z < 0.0), z))
}

/// Mirrors a point in the nearest edge of the diamond `|x| + |y| = 1`.
#[shader_item]
#[inline(always)]
fn fold_corners(point: Vec2) -> Vec2 {
    let size = 1.0 - abs(point.yx);
    select(size, -size, point < 0.0)
}

/// The unit normal that a texel of a normal map stands for. A `strength` of 0 is flat, and 1 is as drawn.
///
/// `frame` comes from [`tangent_frame`] or [`cotangent_frame`]. Green points up in the map, as in
/// glTF; for a DirectX map pass `texel.flipG()`. Load the map with `from_linear`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let leaning_right = vec3(0.8, 0.5, 0.9);
/// assert!(normal_map(Mat3::IDENTITY, leaning_right, 1.0).abs_diff_eq(vec3(0.6, 0.0, 0.8), 1e-6));
/// ```
#[shader_item]
#[doc(alias = "normalMap")]
pub fn normal_map(frame: Mat3, texel: Vec3, strength: f32) -> Vec3 {
    normalize(frame * (unpack_rgb_to_normal(texel) * vec3(strength, strength, 1.0)))
}

/// The axes of a normal map, from a mesh's normal and tangent, which need not be unit vectors or
/// at right angles. As in glTF, `tangent.w` is -1 where the map is mirrored, and else 1.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let floor = tangent_frame(Vec3::Y, vec4(1.0, 0.0, 0.0, 1.0));
/// assert_eq!(floor, mat3(Vec3::X, Vec3::NEG_Z, Vec3::Y));
/// ```
#[shader_item]
#[doc(alias = "TBN")]
pub fn tangent_frame(normal: Vec3, tangent: Vec4) -> Mat3 {
    let outward = normalize(normal);
    let across = cross(outward, tangent.xyz);
    let up = across / max(length(across), TINY);
    mat3(cross(up, outward), up * tangent.w, outward)
}

/// In the fragment stage, the axes of a normal map on a mesh without tangents. `normal` is a unit
/// vector, and the map's top row is at v = 0. An axis is zero where its coordinate is constant.
///
/// From Christian Schüler, "Normal Mapping Without Precomputed Tangents" (2013).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let map_up = shader!(|uv: Vec2| {
///     let position = vec3(uv.x, -uv.y, 0.0);
///     vec4(cotangent_frame(Vec3::Z, position, uv)[1], 0.0)
/// });
/// assert_eq!(Cpu::new().render(&map_up, 2, 2)?.pixel(0, 0), Vec4::Y);
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
pub fn cotangent_frame(normal: Vec3, position: Vec3, uv: Vec2) -> Mat3 {
    let axes = pixel_axes(normal, position);
    let (right, down) = (axes * change(uv.x), axes * change(uv.y));
    let scale = 1.0 / max(max(length(right), length(down)), TINY);
    mat3(right * scale, down * -scale, normal)
}

/// In the fragment stage, the unit normal of a surface raised along its unit `normal` by `height`,
/// which is in the units of `position`. It varies by blocks of pixels; [`bump_normal`] is exact.
///
/// From Morten Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU" (2010).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let slope = shader!(|uv: Vec2| vec4(bump_map(Vec3::Z, vec3(uv, 0.0), 0.75 * uv.x), 0.0));
/// assert!(Cpu::new().render(&slope, 2, 2)?.pixel(0, 0).abs_diff_eq(vec4(-0.6, 0.0, 0.8, 0.0), 1e-6));
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
#[doc(alias = "bumpMap")]
pub fn bump_map(normal: Vec3, position: Vec3, height: f32) -> Vec3 {
    normalize(normal - pixel_axes(normal, position) * vec2(dpdx(height), dpdy(height)))
}

/// The unit normal of a surface raised along its unit `normal` by a height with this gradient in space.
///
/// From Morten Mikkelsen, "Surface Gradient-Based Bump Mapping Framework" (2020).
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let hammered = shader!(|position: Vec3, normal: Vec3| {
///     bump_normal(normal, gradient(|p: Vec3| 0.02 * mx_noise_float(p * 10.0), position))
/// });
/// assert!(hammered.eval((Vec3::splat(0.33), Vec3::Y))?.is_normalized());
/// # Ok::<(), tsl_runtime::Error>(())
/// ```
#[shader_item]
pub fn bump_normal(normal: Vec3, height_gradient: Vec3) -> Vec3 {
    normalize(normal - (height_gradient - normal * dot(normal, height_gradient)))
}

/// From one pixel to the next, or zero if that is no more than interpolating a constant may round by.
#[shader_item]
fn change(value: f32) -> Vec2 {
    let change = vec2(dpdx(value), dpdy(value));
    if abs(change).max_element() > 5e-7 * abs(value) { change } else { Vec2::ZERO }
}

/// The gradients along the surface of the pixel's x and y, which turn changes from one pixel to
/// the next into a gradient. They are zero where the surface is seen edge on.
#[shader_item]
fn pixel_axes(normal: Vec3, position: Vec3) -> Mat2x3 {
    let (along_x, along_y) = (dpdx(position), dpdy(position));
    let axes = mat2x3(cross(along_y, normal), cross(normal, along_x));
    let area = dot(along_x, axes[0]);
    axes * if area == 0.0 { 0.0 } else { 1.0 / area }
}
