#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/gltf_model/main.rs"]
mod example;

use tsl_runtime::gltf::Gltf;
use tsl_runtime::viewer::snapshot;

use super::*;

#[test]
fn only_the_patched_copy_is_snowed_on() -> Result<()> {
    let model = Gltf::decode(example::TOADSTOOLS)?;
    assert_eq!(model.rest()?.objects.len(), 3 * 3 + 1);
    let image = snapshot(gpu(), example::scene(gpu(), &model)?, [160, 100], 1.0)?;
    let count = |is: fn(Vec3) -> bool| {
        [false, true].map(|is_right| {
            pixels(&image).filter(|&(uv, color)| (uv.x > 0.5) == is_right && is(color)).count()
        })
    };
    let (moss, snow) = (count(|c| c.y > 2.0 * c.x.max(c.z)), count(|c| c.min_element() > 0.5 && c.z >= c.x));
    let caps = count(|c| c.x > 4.0 * c.y);
    assert!(
        moss[0] > 4 * moss[1] && snow[1] > 500 && snow[0] < 20 && caps[1] > 200,
        "{moss:?} {snow:?} {caps:?}"
    );
    Ok(())
}
