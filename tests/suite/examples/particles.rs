#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/particles.rs"]
mod example;

use tsl_runtime::viewer::snapshot;

use super::*;

#[test]
fn they_follow_the_flow_and_each_lights_its_pixel() -> Result<()> {
    const COUNT: usize = 5_001;
    let (size, particles) = (uvec2(96, 60), Buffer::zeroed(COUNT));
    let mut scene = example::scene(gpu(), particles.clone())?;
    snapshot(gpu(), &mut scene, size.into(), 1.0)?;
    let before = particles.read(gpu())?;
    let image = snapshot(gpu(), &mut scene, size.into(), 1.025)?;

    let camera = example::camera(1.6, 1.025);
    let mut expected = vec![Vec3::ZERO; size.element_product() as usize];
    for (before, after) in before.iter().zip(particles.read(gpu())?) {
        let Vec3 { x, y, z } = before.position;
        let velocity = vec3(y.sin(), z.sin(), x.sin()) - 0.185 * before.position;
        assert!(after.position.abs_diff_eq(before.position + 0.025 * velocity, 1e-4));

        let t = ((velocity.length() - 0.4) / 0.9).clamp(0.0, 1.0);
        let hue = vec3(0.05, 0.25, 1.0).lerp(vec3(1.0, 0.3, 0.06), t * t * (3.0 - 2.0 * t));
        let uv = camera.project_point3(after.position).truncate() * vec2(0.5, -0.5) + 0.5;
        if uv.cmpge(Vec2::ZERO).all() && uv.cmplt(Vec2::ONE).all() {
            let pixel = (uv * size.as_vec2()).as_uvec2();
            expected[(pixel.y * size.x + pixel.x) as usize] += hue * 0.15 * 60.0 * 60.0 / COUNT as f32;
        }
    }
    assert!(expected.iter().filter(|light| light.z > 0.0).count() > 500, "they are not spread out");

    // A particle within the rasteriser's precision of a pixel's edge may light the neighbour.
    let error: Vec3 = pixels(&image).zip(&expected).map(|((_, color), light)| (color - light).abs()).sum();
    let share = error / expected.iter().sum::<Vec3>();
    assert!(share.max_element() < 0.03, "{share} of the light is misplaced");
    Ok(())
}
