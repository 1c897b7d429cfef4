//! Signed distances to shapes: negative inside, and exact everywhere, so that the gradient is the
//! normal. Most follow the constructions in Inigo Quilez's articles on distance functions.

use std::f32::consts::{PI, TAU};

use super::TINY;
use super::math::angle_of;
use crate::prelude::*;

/// The signed distance to a circle about the origin.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(sd_circle(vec2(3.0, 4.0), 2.0), 3.0);
/// ```
#[shader_item]
#[inline(always)]
pub fn sd_circle(point: Vec2, radius: f32) -> f32 {
    length(point) - radius
}

/// The signed distance to a sphere about the origin.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(sd_sphere(vec3(0.0, 0.5, 0.0), 2.0), -1.5);
/// ```
#[shader_item]
#[inline(always)]
pub fn sd_sphere(point: Vec3, radius: f32) -> f32 {
    length(point) - radius
}

/// The signed distance to a line or plane that is `offset` from the origin along its unit `normal`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(sd_plane(vec3(7.0, 3.0, 7.0), Vec3::Y, 1.0), 2.0);
/// ```
#[shader_item]
#[inline(always)]
pub fn sd_plane<V: Float>(point: V, normal: V, offset: f32) -> f32 {
    dot(point, normal) - offset
}

/// The signed distance to a rectangle or box from `-half_size` to `half_size`, after Inigo Quilez.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(sd_box(vec2(5.0, 5.0), vec2(2.0, 1.0)), 5.0);
/// assert_eq!(sd_box(Vec3::ZERO, vec3(2.0, 1.0, 3.0)), -1.0);
/// ```
#[shader_item]
pub fn sd_box<V: Float>(point: V, half_size: V) -> f32 {
    past_faces(abs(point) - half_size)
}

/// As [`sd_box`], with the corners rounded off by `radius`, which is at most the least half size.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // The corner is a circle about (1, 1).
/// assert_eq!(sd_rounded_box(vec2(4.0, 5.0), vec2(1.5, 1.5), 0.5), 4.5);
/// ```
#[shader_item]
pub fn sd_rounded_box<V: Float>(point: V, half_size: V, radius: f32) -> f32 {
    sd_box(point, half_size - radius) - radius
}

/// The signed distance to all that is within `radius` of the segment from `start` to `end`, in the
/// plane or in space.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(sd_capsule(vec2(1.0, 2.0), Vec2::ZERO, vec2(4.0, 0.0), 0.5), 1.5);
/// ```
#[shader_item]
#[doc(alias = "sd_segment")]
pub fn sd_capsule<V: Float>(point: V, start: V, end: V, radius: f32) -> f32 {
    length(from_segment(point, start, end)) - radius
}

/// The signed distance to all that is within `thickness` of an arc about the origin, which reaches
/// `half_angle` radians, at most π, to either side of +y.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(sd_arc(vec2(0.0, 3.0), 2.0, 1.0, 0.25), 0.75);
/// ```
#[shader_item]
pub fn sd_arc(point: Vec2, radius: f32, half_angle: f32, thickness: f32) -> f32 {
    let (mirrored, to_end) = (vec2(abs(point.x), point.y), vec2(sin(half_angle), cos(half_angle)));
    let is_past_end = point.y < to_end.y * length(point);
    select(abs(length(point) - radius), distance(mirrored, to_end * radius), is_past_end) - thickness
}

/// The signed distance to a triangle or any other polygon that does not cross itself, with its
/// corners in either order.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let triangle = [vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(0.0, 4.0)];
/// assert_eq!(sd_polygon(vec2(1.0, 0.5), triangle), -0.5);
/// ```
#[shader_item]
#[doc(alias = "sd_triangle")]
pub fn sd_polygon<const N: usize>(point: Vec2, corners: [Vec2; N]) -> f32 {
    let (mut least, mut nearest, mut is_inside, mut area) = (f32::MAX, Vec4::ZERO, false, 0.0);
    let mut start = corners[host!(N as u32 - 1)];
    for end in corners {
        let squared = length_squared(from_segment(point, start, end));
        (least, nearest) = (min(least, squared), select(nearest, vec4(start, end), squared < least));
        // A ray from inside crosses an odd number of edges.
        let (along, offset) = (end - start, point - start);
        let turn = along.x * offset.y - along.y * offset.x;
        is_inside ^= ((start.y > point.y) != (end.y > point.y)) & ((turn > 0.0) == (along.y > 0.0));
        area += (start.x + end.x) * along.y;
        start = end;
    }
    // Beside an edge, the distance to its line has a gradient even where it is zero.
    let edge = from_edge(point, nearest.xy, nearest.zw);
    let is_beside = (edge.y == 0.0) & (area != 0.0) & any(nearest.xy != nearest.zw);
    select(select(1.0, -1.0, is_inside) * length(edge), sign(area) * edge.x, is_beside)
}

/// The signed distance to a polygon with three or more equal `sides`, whose corners are `radius`
/// from the origin, one of them on +y.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // A triangle's sides are half as far from its centre as its corners.
/// assert!((sd_regular_polygon(Vec2::ZERO, 2.0, 3) + 1.0).abs() < 1e-6);
/// ```
#[shader_item]
#[doc(alias = "sd_hexagon")]
pub fn sd_regular_polygon(point: Vec2, radius: f32, sides: u32) -> f32 {
    sd_star(point, radius, radius * cos(PI / sides as f32), sides)
}

/// The signed distance to a star with two or more `tips` at `outer_radius` from the origin, one of
/// them on +y, and notches at `inner_radius`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!((sd_star(vec2(0.0, 3.0), 2.0, 1.0, 5) - 1.0).abs() < 1e-6);
/// ```
#[shader_item]
pub fn sd_star(point: Vec2, outer_radius: f32, inner_radius: f32, tips: u32) -> f32 {
    // By symmetry, one edge is enough: from the tip on +x to the notch above it.
    let sector = TAU / tips as f32;
    let turned = rotate(point.yx, -sector * round(angle_of(point.yx) / sector));
    let notch = inner_radius * vec2(cos(0.5 * sector), sin(0.5 * sector));
    let edge = from_edge(vec2(turned.x, abs(turned.y)), vec2(outer_radius, 0.0), notch);
    select(select(1.0, -1.0, edge.x < 0.0) * length(edge), edge.x, edge.y == 0.0)
}

/// The signed distance to a ring about the y axis, whose tube has its middle `radius` from the origin.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(sd_torus(vec3(2.0, 1.0, 0.0), 2.0, 0.25), 0.75);
/// ```
#[shader_item]
pub fn sd_torus(point: Vec3, radius: f32, tube_radius: f32) -> f32 {
    sd_circle(vec2(length(point.xz) - radius, point.y), tube_radius)
}

/// The signed distance to a cylinder about the y axis, from `-half_height` to `half_height`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// // 3 beside its rim, and 4 above.
/// assert_eq!(sd_cylinder(vec3(4.0, 6.0, 0.0), 1.0, 2.0), 5.0);
/// ```
#[shader_item]
pub fn sd_cylinder(point: Vec3, radius: f32, half_height: f32) -> f32 {
    past_faces(vec2(length(point.xz) - radius, abs(point.y) - half_height))
}

/// The signed distance to a cone about the y axis, with a base of this `radius` at `-half_height`
/// and its tip at `half_height`.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert!((sd_cone(vec3(0.0, 5.0, 0.0), 1.0, 2.0) - 3.0).abs() < 1e-6);
/// ```
#[shader_item]
pub fn sd_cone(point: Vec3, radius: f32, half_height: f32) -> f32 {
    let profile = vec2(length(point.xz), point.y);
    let side = from_edge(profile, vec2(radius, -half_height), vec2(0.0, half_height));
    let base = vec2(-half_height - profile.y, max(profile.x - radius, 0.0));
    let past = max(side.x, base.x);
    select(min(length(side), length(base)), past, past <= 0.0)
}

/// The signed distance to an octahedron with its corners on the axes, `radius` from the origin.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(sd_octahedron(vec3(3.0, 0.0, 0.0), 1.0), 2.0);
/// ```
#[shader_item]
pub fn sd_octahedron(point: Vec3, radius: f32) -> f32 {
    let folded = abs(point);
    let excess = (folded.element_sum() - radius) / 3.0;
    if excess <= folded.min_element() {
        return excess * host!(3.0_f32.sqrt());
    }
    // Past the face, the nearest edge is the one in the plane of the two greater components.
    let turned = select(folded, folded.zxy, folded.y < folded.z);
    let turned = select(turned, folded.yzx, folded.x < turned.z);
    length(from_segment(turned, vec3(radius, 0.0, 0.0), vec3(0.0, radius, 0.0)))
}

/// Both shapes, melted together where their distances are within `width` of each other. With a
/// `width` of 0 it is `min(a, b)`.
///
/// This is Inigo Quilez's quadratic smooth minimum. The result is a bound on the distance.
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(smooth_union(1.0, 5.0, 2.0), 1.0);
/// // Halfway between them, the surface swells by a quarter of the width.
/// assert_eq!(smooth_union(1.0, 1.0, 2.0), 0.5);
/// ```
#[shader_item]
#[doc(alias = "smin", alias = "smooth_min")]
pub fn smooth_union(a: f32, b: f32, width: f32) -> f32 {
    // Where they are equal, `min` and `abs` would give the gradient of one, and not the mean.
    let sorted = select(vec2(b, a), vec2(a, b), a < b);
    let overlap = max(width - (sorted.y - sorted.x), 0.0);
    sorted.x - pow2(overlap) / max(4.0 * width, TINY)
}

/// What is in both shapes, with the crease rounded as by [`smooth_union`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// assert_eq!(smooth_intersection(1.0, 5.0, 2.0), 5.0);
/// assert_eq!(smooth_intersection(1.0, 1.0, 2.0), 1.5);
/// ```
#[shader_item]
#[doc(alias = "smax", alias = "smooth_max")]
pub fn smooth_intersection(a: f32, b: f32, width: f32) -> f32 {
    -smooth_union(-a, -b, width)
}

/// `shape` with `hole` taken out of it, and the rim rounded as by [`smooth_union`].
///
/// ```
/// # use tsl_runtime::prelude::*;
/// let washer = |p: Vec2| smooth_subtraction(sd_circle(p, 3.0), sd_circle(p, 1.0), 0.1);
/// assert_eq!(washer(Vec2::ZERO), 1.0);
/// assert_eq!(washer(vec2(2.5, 0.0)), -0.5);
/// ```
#[shader_item]
pub fn smooth_subtraction(shape: f32, hole: f32, width: f32) -> f32 {
    -smooth_union(-shape, hole, width)
}

/// The signed distance to a corner, from how far a point is past each of its square faces.
#[shader_item]
#[inline(always)]
fn past_faces<V: Float>(past: V) -> f32 {
    length(max(past, 0.0)) + min(past.max_element(), 0.0)
}

/// From the nearest point of a segment to `point`.
#[shader_item]
#[inline(always)]
fn from_segment<V: Float>(point: V, start: V, end: V) -> V {
    let (along, offset) = (end - start, point - start);
    offset - along * saturate(dot(offset, along) / max(length_squared(along), TINY))
}

/// How far `point` is to the right of an edge, and how far past its ends.
#[shader_item]
fn from_edge(point: Vec2, start: Vec2, end: Vec2) -> Vec2 {
    let (span, offset) = (distance(start, end), point - start);
    let forward = select((end - start) / max(span, TINY), Vec2::Y, span < TINY);
    let along = dot(offset, forward);
    vec2(offset.x * forward.y - offset.y * forward.x, along - clamp(along, 0.0, span))
}
