#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/path_tracer.rs"]
mod example;

use example::{Object, Ray, Scene, Shape, Surface};
use tsl_runtime::glam::DVec3;

use super::*;

/// How far a ray goes to `shape` from outside it, by stepping along its distance field.
fn march(shape: Shape, origin: Vec3, direction: Vec3) -> Option<f64> {
    let gap = |p: DVec3| match shape {
        Shape::Ball { centre, radius } => p.distance(centre.into()) - f64::from(radius),
        Shape::Block { min, max } => p.distance(p.clamp(min.into(), max.into())),
    };
    let gap = |t: f64| gap(origin.as_dvec3() + t * direction.as_dvec3());
    std::iter::successors(Some(0.0), |&t| Some(t + gap(t))).take_while(|&t| t < 50.0).find(|&t| gap(t) < 1e-7)
}

#[test]
fn the_tree_finds_the_nearest_of_all_objects() -> Result<()> {
    let (scene, origin) = (Scene::still_life(), vec3(3.0, 4.0, 8.0));
    let aim =
        |n: i32| (vec3((n % 23) as f32 * 0.7 - 7.7, 0.2, (n / 23) as f32 * 0.9 - 8.0) - origin).normalize();
    let directions = Vec::from_iter((0..400).map(aim));
    let hits = gpu().map(&shader!(|direction: Vec3| scene.hit(&Ray { origin, direction })), &directions)?;
    let (objects, mut seen) = (scene.objects.get()?, std::collections::HashSet::new());
    for (direction, hit) in directions.into_iter().zip(hits) {
        let each =
            objects.iter().enumerate().filter_map(|(n, it)| Some((march(it.shape, origin, direction)?, n)));
        let nearest = each.min_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(hit.map(|hit| hit.object), nearest.map(|nearest| nearest.1), "along {direction}");
        assert!(hit.zip(nearest).is_none_or(|(hit, (t, _))| (f64::from(hit.t) - t).abs() < 1e-3));
        seen.insert(hit.map(|hit| hit.object));
    }
    assert!(seen.len() > 20 && seen.contains(&None), "{seen:?}");
    Ok(())
}

/// In an even light, a convex body is as bright as what it does not absorb.
#[test]
fn a_ball_inside_a_lamp_has_its_own_colour() -> Result<()> {
    let ball = |radius, surface| Object { shape: Shape::Ball { centre: Vec3::ZERO, radius }, surface };
    let (tint, camera) = (vec3(0.25, 0.5, 0.75), Uniform::new(Mat4::from_translation(Vec3::Z * 5.0)));
    for (surface, color) in [
        (Surface::Matte(tint), tint),
        (Surface::Metal { tint, roughness: 0.0 }, tint),
        (Surface::Glass { index: 1.5 }, Vec3::ONE),
    ] {
        let scene = Scene::new(vec![ball(1.0, 0), ball(20.0, 1)], &[surface, Surface::Lamp(Vec3::ONE)]);
        let image = gpu().render(&example::path_tracer(&scene, &camera, 2), 24, 24)?;
        // The ball's outline has a radius of 1.5 / sqrt(24) = 0.306.
        for (uv, seen) in pixels(&image) {
            match uv.distance(Vec2::splat(0.5)) {
                ..0.25 => assert!(seen.abs_diff_eq(color, 1e-3), "{seen} at {uv}"),
                0.35.. => assert_eq!(seen, Vec3::ONE),
                _ => {}
            }
        }
    }
    Ok(())
}
