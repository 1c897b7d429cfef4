//! A raymarcher that takes its distance function as a parameter, and gets exact normals by
//! differentiating it.
//!
//! `cargo run --example raymarch`, or `cargo run --example raymarch -- OUT.png` to save a frame.

use tsl_runtime::prelude::*;

const FAR: f32 = 30.0;

shader! {
    /// How far a ray goes to a surface, or at least `FAR`.
    fn march(shape: impl Fn(Vec3) -> f32, origin: Vec3, ray: Vec3) -> f32 {
        let mut t = 0.0;
        for _ in 0..160 {
            let gap = shape(origin + ray * t);
            if gap < 0.001 || t > FAR {
                break;
            }
            t += gap;
        }
        t
    }

    /// How much light comes along a ray. The narrower its closest miss, the deeper the shadow.
    fn soft_shadow(shape: impl Fn(Vec3) -> f32, origin: Vec3, ray: Vec3) -> f32 {
        let (mut t, mut light) = (0.05, 1.0);
        while t < 4.0 && light > 0.0 {
            let gap = shape(origin + ray * t);
            light = min(light, 8.0 * gap / t);
            t += clamp(gap, 0.02, 0.2);
        }
        light.smoothstep(0.0, 1.0)
    }

    /// The union of two shapes, with a fillet. It is Quilez's quadratic smooth minimum.
    fn melt(a: f32, b: f32, fillet: f32) -> f32 {
        let overlap = max(fillet - abs(a - b), 0.0);
        min(a, b) - overlap * overlap / (4.0 * fillet)
    }
}

/// A picture of whatever `shape` gives the signed distance to.
pub fn raymarcher(shape: &Shader<fn(Vec3) -> f32>) -> Shader<fn(Vec2) -> Vec4> {
    let (eye, sun) = (vec3(0.0, 2.4, 5.0), vec3(-0.6, 0.7, 0.4).normalize());
    let pitch = Mat3::from_rotation_x(-0.31);
    shader!(|uv: Vec2| {
        let ray = pitch * normalize(vec3((uv.flipY() - 0.5) * screen_size / screen_size.y, -1.5));
        let t = march(shape, eye, ray);
        let p = eye + ray * t;
        let normal = normalize(gradient(shape, p));

        let paint = mix(vec3(0.5, 0.5, 0.48), vec3(0.85, 0.16, 0.05), p.y.smoothstep(0.02, 0.06));
        let direct = vec3(1.0, 0.9, 0.75) * normal.dot(sun).saturate() * soft_shadow(shape, p, sun);
        let openness = shape(p + normal * 0.3).smoothstep(-0.3, 0.3);
        let ambient = vec3(0.16, 0.22, 0.32) * (0.65 + 0.35 * normal.y) * openness;
        let gloss = pow(normal.dot(normalize(sun - ray)).saturate(), 60.0);
        let color = paint * (direct + ambient) + 0.6 * gloss * direct;
        vec4(mix(color, vec3(0.55, 0.68, 0.85), t.smoothstep(5.0, FAR)), 1.0)
    })
}

/// A ring on a floor, and three balls that bob through it.
pub fn sculpture(seconds: &Uniform<f32>) -> Shader<fn(Vec3) -> f32> {
    shader!(|p: Vec3| {
        let mut body = length(vec2(length(p.xz) - 1.2, p.y - 0.4)) - 0.25;
        for ball in 0..3 {
            let angle = 0.5 * seconds + 2.1 * ball as f32;
            let centre = vec3(cos(angle), 1.05 + 0.45 * sin(2.0 * angle + seconds), sin(angle));
            body = melt(body, distance(p, centre) - 0.42, 0.5);
        }
        min(body, p.y)
    })
}

pub fn scene() -> Shader<fn(Vec2) -> Vec4> {
    raymarcher(&sculpture(&Uniform::new(0.0)))
}

fn main() -> tsl_runtime::Result<()> {
    tsl_runtime::viewer::show(scene())
}
