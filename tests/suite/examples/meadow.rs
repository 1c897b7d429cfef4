#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/meadow.rs"]
mod example;

use tsl_runtime::viewer::snapshot;

use super::*;

#[test]
fn grass_moves_and_burns_under_a_still_sky() -> Result<()> {
    assert_eq!(example::plant()?.concat().len(), 10_000);
    let mut scene = example::scene(gpu())?;
    let first = snapshot(gpu(), &mut scene, [160, 100], 0.0)?;
    let later = snapshot(gpu(), &mut scene, [160, 100], 0.4)?;
    assert!(first.pixels().all(Vec4::is_finite));

    let share = |from: Vec2, to: Vec2, is: &dyn Fn(Vec3, Vec3) -> bool| {
        let inside = pixels(&first)
            .zip(pixels(&later))
            .filter(|((uv, _), _)| uv.cmpge(from).all() && uv.cmplt(to).all());
        let found: Vec<_> = inside.map(|((_, first), (_, later))| is(first, later)).collect();
        found.iter().filter(|&&is| is).count() as f32 / found.len() as f32
    };
    let (moves, burns) =
        (|a: Vec3, b: Vec3| !a.abs_diff_eq(b, 0.01), |a: Vec3, _| a.x > 0.3 && a.x > 2.0 * a.y);
    let (near_left, under_wisp) = ((vec2(0.0, 0.7), vec2(0.35, 1.0)), (vec2(0.55, 0.65), vec2(0.85, 0.9)));
    assert!(share(Vec2::ZERO, vec2(1.0, 0.15), &moves) < 0.01);
    assert!(share(near_left.0, near_left.1, &moves) > 0.5);
    assert!(share(near_left.0, near_left.1, &|a, _| a.y > a.z) > 0.9);
    assert!(
        share(near_left.0, near_left.1, &burns) == 0.0 && share(under_wisp.0, under_wisp.1, &burns) > 0.02
    );
    Ok(())
}
