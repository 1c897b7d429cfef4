#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/bloom.rs"]
mod example;

use tsl_runtime::viewer::snapshot;

use super::*;

/// Bilinear, and clamped to the edge.
fn sample(image: &Image, uv: Vec2) -> Vec3 {
    let size = uvec2(image.width(), image.height()).as_vec2();
    let at = (uv * size - 0.5).clamp(Vec2::ZERO, size - 1.0);
    let (low, high, t) = (at.floor().as_uvec2(), at.ceil().as_uvec2(), at.fract());
    let row = |y| image.pixel(low.x, y).lerp(image.pixel(high.x, y), t.x);
    row(low.y).lerp(row(high.y), t.y).truncate()
}

#[test]
fn equals_a_convolution_also_after_a_resize() -> Result<()> {
    let signs = example::signs(&Uniform::new(1.0));
    let mut scene = example::bloom(gpu(), signs.clone())?;
    for size in [uvec2(160, 100), uvec2(64, 72)] {
        let half = |color: &dyn Fn(Vec2) -> Vec3| {
            let uv = |x, y| (uvec2(x, y).as_vec2() + 0.5) * 2.0 / size.as_vec2();
            Image::from_fn(size.x / 2, size.y / 2, |x, y| color(uv(x, y)).extend(1.0))
        };
        let sharp = gpu().render(&signs, size.x, size.y)?;
        let mut glow = half(&|uv| 0.4 * (sample(&sharp, uv) - 1.0).max(Vec3::ZERO))?;
        for stride in [1.0, 2.0, 3.0, 5.0, 10.0].into_iter().flat_map(|n| [n * Vec2::X, n * Vec2::Y]) {
            let taps = [(-2.0, 1.0), (-1.0, 4.0), (0.0, 6.0), (1.0, 4.0), (2.0, 1.0)];
            let step = stride * 2.0 / size.as_vec2();
            glow = half(&|uv| taps.iter().map(|(n, w)| sample(&glow, uv + n * step) * w / 16.0).sum())?;
        }
        assert!(glow.pixels().any(|color| color.x > 0.05), "nothing glows");

        let image = snapshot(gpu(), &mut scene, size.into(), 0.0)?;
        let expected = |uv| 1.0 - (-sample(&sharp, uv) - sample(&glow, uv)).exp();
        assert_eq!(mismatches(&image, 4e-3, expected), 0);
    }
    Ok(())
}
