#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/raymarch.rs"]
mod example;

use tsl_runtime::glam::{DMat3, DVec3, dvec2, dvec3};
use tsl_runtime::viewer::snapshot;

use super::*;

fn sculpture(p: DVec3, seconds: f64) -> f64 {
    let ring = dvec2(p.x.hypot(p.z) - 1.2, p.y - 0.4).length() - 0.25;
    let body = [0.0, 2.1, 4.2].map(|start| start + 0.5 * seconds).iter().fold(ring, |body, angle: &f64| {
        let ball =
            p.distance(dvec3(angle.cos(), 1.05 + 0.45 * (2.0 * angle + seconds).sin(), angle.sin())) - 0.42;
        body.min(ball) - (0.5 - (body - ball).abs()).max(0.0).powi(2) / 2.0
    });
    body.min(p.y)
}

fn ease(x: f64, low: f64, high: f64) -> f64 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The example's picture at an aspect of 1.6, with normals from central differences.
fn trace(shape: impl Fn(DVec3) -> f64, uv: Vec2) -> Vec3 {
    let (eye, sun) = (dvec3(0.0, 2.4, 5.0), dvec3(-0.6, 0.7, 0.4).normalize());
    let ray =
        DMat3::from_rotation_x(-0.31) * ((uv - 0.5) * vec2(1.6, -1.0)).as_dvec2().extend(-1.5).normalize();
    let further =
        |&t: &f64| Some(shape(eye + ray * t)).filter(|gap| *gap >= 0.001 && t <= 30.0).map(|gap| t + gap);
    let t = std::iter::successors(Some(0.0), further).take(161).last().unwrap();
    let p = eye + ray * t;
    let normal =
        DVec3::from(DVec3::AXES.map(|axis| shape(p + axis * 1e-6) - shape(p - axis * 1e-6))).normalize();

    let steps = std::iter::successors(Some(0.05), |s| Some(s + shape(p + sun * s).clamp(0.02, 0.2)));
    let shadow = steps.take_while(|s| *s < 4.0).map(|s| 8.0 * shape(p + sun * s) / s).fold(1.0, f64::min);
    let direct = dvec3(1.0, 0.9, 0.75) * normal.dot(sun).max(0.0) * ease(shadow, 0.0, 1.0);
    let ambient =
        dvec3(0.16, 0.22, 0.32) * (0.65 + 0.35 * normal.y) * ease(shape(p + normal * 0.3), -0.3, 0.3);
    let paint = dvec3(0.5, 0.5, 0.48).lerp(dvec3(0.85, 0.16, 0.05), ease(p.y, 0.02, 0.06));
    let gloss = normal.dot((sun - ray).normalize()).max(0.0).powi(60);
    (paint * (direct + ambient) + 0.6 * gloss * direct)
        .lerp(dvec3(0.55, 0.68, 0.85), ease(t, 5.0, 30.0))
        .as_vec3()
}

#[test]
fn the_sculpture_equals_plain_rust() -> Result<()> {
    let image = snapshot(gpu(), example::scene(), [64, 40], 2.0)?;
    assert_eq!(mismatches(&image, 5e-3, |uv| trace(|p| sculpture(p, 2.0), uv)), 0);
    Ok(())
}

#[test]
fn it_draws_whatever_shape_it_is_given() -> Result<()> {
    let ball = example::raymarcher(&shader!(|p: Vec3| distance(p, Vec3::Y) - 1.0));
    assert_eq!(
        mismatches(&gpu().render(&ball, 64, 40)?, 5e-3, |uv| trace(|p| p.distance(DVec3::Y) - 1.0, uv)),
        0
    );
    Ok(())
}
