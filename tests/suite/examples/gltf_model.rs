#[expect(dead_code, reason = "its `main`")]
#[path = "../../../examples/gltf_model/main.rs"]
mod example;

use example::import::import;
use tsl_runtime::viewer::snapshot;

use super::*;
use crate::support::scratch;

#[test]
fn only_the_patched_copy_is_snowed_on() -> Result<()> {
    let model = import(example::TOADSTOOLS, None).unwrap();
    assert_eq!(model.objects.len(), 3 * 3 + 1);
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

#[test]
fn a_text_file_with_its_buffer_beside_it_is_read() {
    let square: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0], [2.0, 1.0, 0.0]];
    std::fs::write(scratch("a square.bin"), bytemuck::cast_slice(&square)).unwrap();
    let text = "\u{feff}".to_owned()
        + r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1], "translation": [0, 0, 5]}, {"mesh": 0, "scale": [3, 3, 3]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [2, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}], "buffers": [{"uri": "a%20square.bin", "byteLength": 48}]}"#;
    let read = |text: &str| import(text.as_bytes(), Some(&scratch("")));
    let model = read(&text).unwrap();
    assert_eq!(
        (model.objects[0].mesh.vertex_count(), model.bounds),
        (6, [vec3(0.0, 0.0, 5.0), vec3(6.0, 3.0, 5.0)])
    );

    for (from, to, words) in [
        ("[1]", "[0]", "own ancestor"),
        ("a%20square", "gone", "buffer"),
        ("\"mode\": 5", "\"mode\": 1", "no triangles"),
    ] {
        assert!(read(&text.replace(from, to)).err().unwrap().to_string().contains(words));
    }
}
