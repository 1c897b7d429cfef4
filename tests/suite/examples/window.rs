#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/window.rs"]
mod example;

use super::*;

fn rings(p: Vec2, seconds: f32) -> Vec3 {
    let ring = |n: f32| {
        let radius = n * (0.05 + 0.002 * (n * (p.to_angle() + 0.4 * seconds)).sin());
        let hue = vec3(0.0, 2.0, 4.0).map(|phase| 0.55 + 0.45 * (0.7 * n - seconds + phase).cos());
        hue * hue / (1.0 + ((p.length() - radius) / 0.004).powi(2))
    };
    vec3(0.002, 0.002, 0.008) + (2..9).map(|n| ring(n as f32)).sum::<Vec3>()
}

#[test]
fn the_rings_follow_the_time_and_the_size() -> Result<()> {
    let time = Uniform::new(0.0);
    let shader = example::rings(&time);
    for (size, seconds) in [(uvec2(96, 60), 1.0), (uvec2(50, 90), 2.5)] {
        time.set(seconds);
        let image = gpu().render(&shader, size.x, size.y)?;
        let scale = size.as_vec2() / size.min_element() as f32;
        assert_eq!(mismatches(&image, 2e-3, |uv| rings((uv - 0.5) * scale, seconds)), 0);
    }
    Ok(())
}
