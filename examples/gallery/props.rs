//! Things for the library's functions to act on, and ways to show what they give.

use tsl_runtime::prelude::*;

/// The size of a tile in pixels.
pub const TILE: UVec2 = uvec2(208, 130);
const ASPECT: f32 = TILE.x as f32 / TILE.y as f32;

pub const NIGHT: Vec3 = vec3(0.012, 0.016, 0.03);
pub const AMBER: Vec3 = vec3(1.0, 0.5, 0.08);
pub const TEAL: Vec3 = vec3(0.03, 0.55, 0.6);
const ROSE: Vec3 = vec3(0.9, 0.12, 0.3);
pub const SUN: Vec3 = vec3(-0.48, 0.64, 0.6);

shader! {
    /// The place in a tile, from its middle, with y from -1 at the bottom to 1 at the top.
    pub fn centered(uv: Vec2) -> Vec2 {
        (uv.flipT() * 2.0 - 1.0) * vec2(ASPECT, 1.0)
    }

    pub fn pixel(uv: Vec2) -> Vec2 {
        floor(uv * TILE as Vec2) + 0.5
    }

    /// Graphs of up to three curves over `across`, from `up.x` to `up.y`.
    pub fn plot(uv: Vec2, across: Vec2, up: Vec2, curves: impl Fn(f32) -> Vec3) -> Vec3 {
        let span = vec2(across.y - across.x, (up.y - up.x) * 1.2);
        let at = vec2(across.x + across.y, up.x + up.y) / 2.0 + (uv.flipT() - 0.5) * span;
        let step = span / TILE as Vec2;
        let axes = 1.0 - saturate(abs(at / step).min_element());
        // The curves' heights a pixel to either side also join their jumps.
        let (left, right) = (curves(at.x - step.x), curves(at.x + step.x));
        let gaps = abs((left + right) / 2.0 - at.y) - abs(right - left) / 2.0;
        let ink = saturate(1.5 - gaps / step.y);
        mix(mix(mix(NIGHT + 0.1 * axes, ROSE, ink.z), TEAL, ink.y), AMBER, ink.x)
    }

    /// Hills under an evening sun.
    pub fn landscape(uv: Vec2) -> Vec3 {
        let p = centered(uv);
        let sky = mix(vec3(1.0, 0.45, 0.12), vec3(0.05, 0.2, 0.7), smoothstep(-0.3, 0.9, p.y));
        let mut color = if distance(p, vec2(0.6, 0.3)) < 0.28 { vec3(1.0, 0.9, 0.5) } else { sky };
        for ridge in 0..3 {
            let near = ridge as f32;
            let height = -0.28 * near + 0.14 * sin(p.x * 2.3 + near * 2.6) + 0.05 * sin(p.x * 6.1 + near);
            if p.y < height {
                color = mix(vec3(0.25, 0.12, 0.3), vec3(0.03, 0.22, 0.06), near / 2.0) * (1.0 + 1.5 * (p.y - height));
            }
        }
        max(color, 0.0)
    }

    /// Every hue from top to bottom, and 14 stops of light from left to right.
    pub fn lamps(uv: Vec2) -> Vec3 {
        mx_hsvtorgb(vec3(floor(uv.y * 9.0) / 9.0, 0.97, exp2(uv.x * 14.0 - 6.0)))
    }

    /// Stripes from black to white, for a blend mode to apply.
    pub fn greys(uv: Vec2) -> Vec3 {
        vec3(0.1 + 0.8 * floor(uv.x * 5.0) / 4.0)
    }

    /// A disc that is opaque in the middle and clear at the rim.
    pub fn glow(uv: Vec2, center: Vec2, color: Vec3) -> Vec4 {
        vec4(color, 1.0 - smoothstep(0.3, 0.9, distance(centered(uv), center)))
    }

    /// A premultiplied colour over a chessboard.
    pub fn matted(uv: Vec2, color: Vec4) -> Vec3 {
        color.rgb + (1.0 - color.a) * (0.04 + 0.06 * checker(centered(uv) * 2.5))
    }

    /// A chessboard whose colours tell its corners apart.
    pub fn chart(uv: Vec2) -> Vec3 {
        mix(mix(TEAL, AMBER, saturate(uv.x)), ROSE, saturate(uv.y) * 0.7) * (0.15 + 0.85 * checker(uv * 3.0))
    }

    /// A number in 0..=1 as a colour.
    pub fn heat(t: f32) -> Vec3 {
        mix(mix(NIGHT, TEAL * 0.6, smoothstep(0.1, 0.55, t)), vec3(1.0, 0.75, 0.35), pow2(smoothstep(0.4, 1.0, t)))
    }

    /// Lines of equal distance, warm inside and cool outside.
    pub fn contours(distance: f32) -> Vec3 {
        let tint = if distance < 0.0 { AMBER * 0.8 } else { TEAL * 0.4 * exp(-2.5 * distance) + NIGHT };
        mix(Vec3::ONE, tint * (0.6 + 0.4 * osc_sine(distance * 9.0)), smoothstep(0.008, 0.025, abs(distance)))
    }

    /// A ball that faces +z, painted by its normal.
    pub fn ball(uv: Vec2, paint: impl Fn(Vec3) -> Vec3) -> Vec3 {
        let p = centered(uv) / 0.9;
        let depth = 1.0 - length_squared(p);
        select(NIGHT, paint(normalize(vec3(p, sqrt(max(depth, 0.0))))), depth > 0.0)
    }

    /// Glossy paint under the sun and the sky, seen from +z.
    pub fn lit(normal: Vec3, albedo: Vec3) -> Vec3 {
        let (n_dot_l, half) = (saturate(dot(normal, SUN)), normalize(SUN + Vec3::Z));
        let gloss = d_ggx(0.15, saturate(dot(normal, half))) * v_ggx_smith_correlated(0.15, n_dot_l, saturate(normal.z));
        let sky = albedo * vec3(0.07, 0.1, 0.16) * (1.0 + 0.7 * normal.y);
        sky + (brdf_lambert(albedo) + gloss * f_schlick(0.04, 1.0, half.z)) * 2.8 * n_dot_l
    }

    /// A distance field, traced from above and to one side.
    pub fn solid(uv: Vec2, field: impl Fn(Vec3) -> f32) -> Vec3 {
        let turned = |p: Vec3| field(rotate(rotate(p, vec3(-0.5, 0.0, 0.0)), vec3(0.0, 0.6, 0.0)));
        let (mut point, direction) = (vec3(0.0, 0.0, 5.0), normalize(vec3(centered(uv), -4.4)));
        for _ in 0..96 {
            let distance = turned(point);
            if distance < 0.002 {
                return lit(normalize(gradient(turned, point)), AMBER);
            } else if point.z < -3.0 {
                break;
            }
            point += direction * distance;
        }
        NIGHT
    }

    /// The height of a sheet of round studs.
    pub fn studs(p: Vec2) -> f32 {
        0.06 * (1.0 - smoothstep(0.15, 0.42, length(fract(p * 2.0) - 0.5)))
    }

    /// What a normal map of [`studs`] would hold.
    pub fn stud_texel(p: Vec2) -> Vec3 {
        pack_normal_to_rgb(normalize(vec3(-gradient(studs, p), 1.0)))
    }
}
