#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/effects.rs"]
mod example;

use tsl_runtime::viewer::snapshot;

use super::*;

#[test]
fn the_orange_line_goes_from_one_shape_to_the_next() -> Result<()> {
    let mut scene = example::scene(gpu())?;
    let middles = [0.0, 1.0, 2.0].map(|seconds| {
        let image = snapshot(gpu(), &mut scene, [121, 75], seconds).unwrap();
        let orange = pixels(&image).filter(|(_, color)| color.abs_diff_eq(vec3(1.0, 0.4, 0.0), 0.02));
        let across = Vec::from_iter(orange.map(|(uv, _)| uv.x));
        across.iter().sum::<f32>() / across.len() as f32
    });
    assert!(middles[0] < 0.35 && (middles[1] - 0.5).abs() < 0.03 && middles[2] > 0.65, "{middles:?}");
    Ok(())
}
