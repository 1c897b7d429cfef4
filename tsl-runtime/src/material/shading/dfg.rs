//! The split-sum table of GGX (Karis, "Real Shading in Unreal Engine 4", 2013).

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::{Image, Texture2d};

const SIZE: u32 = 16;
const SAMPLES: u32 = 512;

/// At (roughness, N·V), the lobe reflects `f0 * x + f90 * y` of uniform light.
pub static DFG: LazyLock<Texture2d> = LazyLock::new(|| {
    let centre = |index: u32| (index as f32 + 0.5) / SIZE as f32;
    let table = Image::from_fn(SIZE, SIZE, |x, y| integrate(centre(x), centre(y)).extend(0.0).extend(1.0));
    // An image gets a format that every device can filter, which exact texels do not.
    Texture2d::from_linear(&table.expect("the table is small, and not empty"))
});

/// Samples the normals that the view can see (Dupuy and Benyoub, 2023) at Hammersley points. Each
/// then weighs the share of it that the light sees too, which keeps the variance low.
fn integrate(roughness: f32, n_dot_v: f32) -> Vec2 {
    let alpha = roughness * roughness;
    let view = vec3((1.0 - n_dot_v * n_dot_v).sqrt(), 0.0, n_dot_v);
    let stretch = vec3(alpha, alpha, 1.0);
    let stretched = (view * stretch).normalize();
    // One plus twice Smith's lambda.
    let masking = |cosine: f32| (alpha * alpha * (1.0 / (cosine * cosine) - 1.0) + 1.0).sqrt();

    let sample = |index: u32| {
        let z = 1.0 - (index as f32 + 0.5) / SAMPLES as f32 * (1.0 + stretched.z);
        let angle = TAU * index.reverse_bits() as f32 / u32::MAX as f32;
        let on_cap: Vec3 = (Vec2::from_angle(angle) * (1.0 - z * z).sqrt()).extend(z);
        let half = ((on_cap + stretched) * stretch).normalize();
        let v_dot_h = view.dot(half);
        let n_dot_l = 2.0 * v_dot_h * half.z - n_dot_v;
        if n_dot_l <= 0.0 {
            return Vec2::ZERO;
        }
        let fresnel = (1.0 - v_dot_h).powi(5);
        vec2(1.0 - fresnel, fresnel) * (1.0 + masking(n_dot_v)) / (masking(n_dot_v) + masking(n_dot_l))
    };
    (0..SAMPLES).map(sample).sum::<Vec2>() / SAMPLES as f32
}
