//! Distance functions, against a search of each shape's boundary.

use std::f32::consts::PI;

use tsl_runtime::glam::{Vec3Swizzles, Vec4Swizzles};

use super::*;

type Field = Shader<fn(Vec3) -> f32>;

/// The signed distance to a polygon: to the nearest of many points on its edges, and negative if they
/// wind round `point`.
fn to_outline(point: Vec2, corners: &[Vec2]) -> f32 {
    let (mut nearest, mut winding) = (f32::MAX, 0.0);
    for (&start, &end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        nearest = nearest.min(least(0.0, 1.0, &|t| start.lerp(end, t).distance(point)));
        winding += (start - point).perp_dot(end - point).atan2((start - point).dot(end - point));
    }
    if winding.abs() > PI { -nearest } else { nearest }
}

/// The least value of a convex function, by ternary search.
fn least(mut low: f32, mut high: f32, function: &dyn Fn(f32) -> f32) -> f32 {
    for _ in 0..32 {
        let third = (high - low) / 3.0;
        if function(low + third) < function(high - third) { high -= third } else { low += third }
    }
    function(low)
}

fn star(outer: f32, inner: f32, tips: u32) -> Vec<Vec2> {
    let corner =
        |i: u32| Vec2::from_angle(i as f32 * PI / tips as f32).perp() * [outer, inner][i as usize % 2];
    (0..2 * tips).map(corner).collect()
}

fn rectangle(x: f32, y: f32) -> [Vec2; 4] {
    [vec2(x, y), vec2(-x, y), vec2(-x, -y), vec2(x, -y)]
}

/// The signed distance to a polygon that is spun about the y axis.
fn to_spun(point: Vec3, corners: &[Vec2]) -> f32 {
    to_outline(vec2(point.xz().length(), point.y), corners)
}

/// Checks distances, on the axes too. Also checks that a step back along the gradient lands on the
/// surface, which only a unit normal does.
#[track_caller]
fn measures(field: Field, expected: &dyn Fn(Vec3) -> f32) {
    let on_axes = grid(&[-0.7, 0.0, 1.3], 0.0).into_iter();
    let points: Vec<_> = scattered(60, -1.6, 1.6).into_iter().map(|p| p.with_w(1.0)).chain(on_axes).collect();
    let probe = shader!(|p: Vec4| {
        let (distance, normal) = value_and_jacobian(&field, p.xyz);
        // On an axis several points can be nearest, and the gradient need only be finite.
        vec4(
            distance,
            p.w * field(p.xyz - normal * distance),
            p.w * (length(normal) - 1.0),
            normal.is_finite() as u32 as f32,
        )
    });
    agrees(&probe, &points, 5e-4, &|p| vec4(expected(p.xyz()), 0.0, 0.0, 1.0));
}

#[test]
fn flat_shapes() {
    measures(shader!(|p: Vec3| sd_circle(p.xy, 0.8)), &|p| p.x.hypot(p.y) - 0.8);
    measures(shader!(|p: Vec3| sd_box(p.xy, vec2(1.0, 0.6))), &|p| to_outline(p.xy(), &rectangle(1.0, 0.6)));
    measures(shader!(|p: Vec3| sd_rounded_box(p.xy, vec2(1.0, 0.6), 0.2)), &|p| {
        to_outline(p.xy(), &rectangle(0.8, 0.4)) - 0.2
    });
    measures(shader!(|p: Vec3| sd_star(p.xy, 1.4, 0.5, 5)), &|p| to_outline(p.xy(), &star(1.4, 0.5, 5)));
    measures(shader!(|p: Vec3| sd_star(p.xy, 0.6, 1.5, 2)), &|p| to_outline(p.xy(), &star(0.6, 1.5, 2)));
    for sides in [3_u32, 6] {
        let corners: Vec<_> = star(1.2, 0.0, sides).into_iter().step_by(2).collect();
        measures(shader!(|p: Vec3| sd_regular_polygon(p.xy, 1.2, sides)), &|p| to_outline(p.xy(), &corners));
    }
    measures(shader!(|p: Vec3| sd_arc(p.xy, 1.0, 2.0, 0.2)), &|p| {
        let to_circle = |angle: f32| vec2(angle.sin(), angle.cos()).distance(p.xy());
        (-4..4).map(|i| least(i as f32 / 2.0, (i + 1) as f32 / 2.0, &to_circle)).fold(f32::MAX, f32::min)
            - 0.2
    });
}

#[test]
fn polygons_can_be_concave_go_either_way_and_repeat_a_corner() {
    let mut corners =
        [vec2(-1.2, -1.0), vec2(1.5, -1.0), vec2(0.2, 0.0), vec2(0.2, 0.0), vec2(1.0, 1.3), vec2(-1.0, 0.9)];
    for _ in 0..2 {
        measures(shader!(|p: Vec3| sd_polygon(p.xy, corners)), &|p| to_outline(p.xy(), &corners));
        corners.reverse();
    }
}

#[test]
fn solids() {
    let (start, end, normal) = (vec3(-0.5, 0.2, 0.1), vec3(0.9, -0.4, 0.6), vec3(0.6, 0.0, -0.8));
    measures(shader!(|p: Vec3| sd_sphere(p, 0.9)), &|p| p.length() - 0.9);
    measures(shader!(|p: Vec3| sd_plane(p, normal, 0.5)), &|p| (p - normal * 0.5).dot(normal));
    measures(shader!(|p: Vec3| sd_capsule(p, start, end, 0.6)), &|p| {
        least(0.0, 1.0, &|t| start.lerp(end, t).distance(p)) - 0.6
    });
    measures(shader!(|p: Vec3| sd_capsule(p, start, start, 0.6)), &|p| start.distance(p) - 0.6);
    measures(shader!(|p: Vec3| sd_cylinder(p, 1.1, 0.9)), &|p| to_spun(p, &rectangle(1.1, 0.9)));
    measures(shader!(|p: Vec3| sd_cone(p, 1.5, 1.1)), &|p| {
        to_spun(p, &[vec2(-1.5, -1.1), vec2(1.5, -1.1), vec2(0.0, 1.1)])
    });
    measures(shader!(|p: Vec3| sd_torus(p, 1.0, 0.5)), &|p| {
        p.distance(p.with_y(0.0).normalize_or(Vec3::X)) - 0.5
    });
    let half_size = vec3(1.2, 0.8, 1.0);
    measures(shader!(|p: Vec3| sd_box(p, half_size)), &|p| {
        let outside = p.distance(p.clamp(-half_size, half_size));
        if outside > 0.0 { outside } else { -(half_size - p.abs()).min_element() }
    });
    measures(shader!(|p: Vec3| sd_octahedron(p, 1.5)), &|p| {
        let on_face = |x: f32, y: f32| vec3(x, y, 1.5 - x - y).distance(p.abs());
        least(0.0, 1.5, &|x| least(0.0, 1.5 - x, &|y| on_face(x, y))).copysign(p.abs().element_sum() - 1.5)
    });
}

#[test]
fn faces_have_a_normal_exactly_on_the_surface() {
    let normals = shader!(|p: Vec4| {
        let of_box = gradient(|q: Vec2| sd_box(q, vec2(1.0)), p.xy);
        let of_polygon = gradient(|q: Vec2| sd_polygon(q, host!(rectangle(1.0, 1.0))), p.xy);
        vec4(of_box, of_polygon)
    });
    gives(
        &normals,
        &[([1.0, 0.5, 0.0, 0.0], [1.0, 0.0, 1.0, 0.0]), ([0.5, -1.0, 0.0, 0.0], [0.0, -1.0, 0.0, -1.0])],
    );
}

#[test]
fn smooth_combinations_are_the_polynomial_minimum() {
    let smooth_min = |a: f32, b: f32, width: f32| {
        let share =
            if width == 0.0 { f32::from(a < b) } else { (0.5 + 0.5 * (b - a) / width).clamp(0.0, 1.0) };
        (a * share + b * (1.0 - share) - width * share * (1.0 - share), share)
    };
    let combined = shader!(|p: Vec4| {
        let (union, slope) = value_and_jacobian(|a: f32| smooth_union(a, p.y, p.w), p.x);
        vec4(union, slope, smooth_intersection(p.x, p.y, p.w), smooth_subtraction(p.x, p.y, p.w))
    });
    // The grids have equal distances, where each counts half, and the huge one that a search starts from.
    let inputs =
        [scattered(100, 0.0, 1.0), grid(&[-0.1, 0.0, 0.3, 1e30], 0.5), grid(&[-0.1, 0.3], 0.0)].concat();
    agrees(&combined, &inputs, 1e-5, &|p| {
        let (union, slope) = smooth_min(p.x, p.y, p.w);
        vec4(union, slope, -smooth_min(-p.x, -p.y, p.w).0, -smooth_min(-p.x, p.y, p.w).0)
    });
}
