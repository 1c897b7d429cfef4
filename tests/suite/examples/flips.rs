#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/flips/main.rs"]
mod example;

use std::collections::BTreeMap;

use example::stage::{self, Face, MIRROR, SUN};
use tsl_runtime::viewer::snapshot;

use super::*;

/// The first face whose front a ray meets, and where.
fn cast(faces: &[Face], origin: Vec3, ray: Vec3) -> Option<(&Face, Vec3)> {
    let distance = |face: &Face| {
        let system = Mat3::from_cols(face.right, face.up, -ray);
        let Vec3 { x, y, z } = system.inverse() * (origin - face.origin);
        let inside = [x, y].iter().all(|part| (0.0..=1.0).contains(part));
        (system.determinant() > 0.0 && inside && z > 0.0).then_some(z)
    };
    let hits = faces.iter().filter_map(|face| Some((face, distance(face)?)));
    hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(face, t)| (face, origin + ray * t))
}

/// The ray through a point of a camera's picture, from the near plane to the far.
fn ray_through(camera: Mat4, uv: Vec2) -> (Vec3, Vec3) {
    let [near, far] =
        [0.0, 1.0].map(|z| camera.inverse().project_point3(((uv - 0.5) * vec2(2.0, -2.0)).extend(z)));
    (near, far - near)
}

fn shade(faces: &[Face], face: &Face, at: Vec3) -> (&'static str, Vec3) {
    let (ambient, facing) = (vec3(0.2, 0.22, 0.3), face.right.cross(face.up).normalize().dot(SUN));
    let first_lit = cast(faces, at + 20.0 * SUN, -SUN);
    if first_lit.is_some_and(|(_, lit)| lit.distance(at) < 0.01) {
        ("sunlight", face.color * (ambient + vec3(1.1, 0.95, 0.75) * facing))
    } else {
        (if facing > 0.0 { "cast shadow" } else { "shade" }, face.color * ambient)
    }
}

#[test]
fn each_part_equals_a_ray_tracer() -> Result<()> {
    let image = snapshot(gpu(), example::scene(gpu())?, [160, 100], 1.0)?;
    let (faces, sunrise) = (stage::faces(), &stage::sunrise()?[1]);
    let expected = |uv: Vec2| {
        let [left, right] = [0.02, 1.3].map(|x| (uv * vec2(1.6, 1.0) - vec2(x, 0.7)) / 0.28);
        let inside = |uv: Vec2| uv.floor() == Vec2::ZERO;
        if inside(left) {
            let (origin, ray) = ray_through(stage::sun_camera(), left);
            return match cast(&faces, origin, ray) {
                Some((_, at)) => ("shadow map", Vec3::splat(1.0 - at.distance(origin) / ray.length())),
                None => ("empty shadow map", Vec3::ZERO),
            };
        }
        if inside(right) {
            return ("layer", sunrise.pixel((right.x * 128.0) as u32, (right.y * 128.0) as u32).truncate());
        }
        let sky = vec3(0.05, 0.15, 0.5).lerp(vec3(0.9, 0.5, 0.3), uv.y);
        let (origin, ray) = ray_through(stage::camera(1.6, 1.0), uv);
        match (cast(&faces, origin, ray), cast(&[MIRROR], origin, ray)) {
            (Some((face, at)), _) => shade(&faces, face, at),
            (None, None) => ("background", sky),
            (None, Some((_, at))) => match cast(&faces, at, ray.reflect(Vec3::Z)) {
                Some((face, at)) => ("mirror", MIRROR.color * shade(&faces, face, at).1),
                None => ("sky in the mirror", MIRROR.color * sky),
            },
        }
    };

    let mut parts = BTreeMap::<_, (u32, u32)>::new();
    for (uv, color) in pixels(&image) {
        let (part, expected) = expected(uv);
        let (wrong, all) = parts.entry(part).or_default();
        *wrong += u32::from(!color.abs_diff_eq(expected, 0.02));
        *all += 1;
    }
    // Filtering blurs the edges of shadows and of pictures.
    let agree = parts.values().all(|&(wrong, all)| all > 100 && wrong * 10 < all);
    assert!(agree && parts.len() == 9, "wrong pixels and all pixels: {parts:?}");
    Ok(())
}
